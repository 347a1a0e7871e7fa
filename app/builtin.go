package app

import (
	"fmt"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// builtinNamespace holds the empty modules that stand for Node's own in a browser. Packages that run in both places
// import them, and check before they use them.
const builtinNamespace = "node-builtin"

func isNodeBuiltin(specifier string) bool {
	switch name, _, _ := strings.Cut(specifier, "/"); name {
	case "assert", "async_hooks", "buffer", "child_process", "cluster", "constants", "crypto", "dgram", "diagnostics_channel",
		"dns", "domain", "events", "fs", "http", "http2", "https", "inspector", "module", "net", "os", "path", "perf_hooks",
		"process", "punycode", "querystring", "readline", "repl", "stream", "string_decoder", "timers", "tls", "tty", "url",
		"util", "v8", "vm", "worker_threads", "zlib":
		return true
	}
	return strings.HasPrefix(specifier, "node:")
}

// resolveBuiltin leaves the import to esbuild if a package, or a "browser" field, provides it.
func (l *loader) resolveBuiltin(args api.OnResolveArgs) api.OnResolveResult {
	if l.resolver.resolveAliased(args.Path, args.Importer, args.ResolveDir, args.Kind).path != "" {
		return api.OnResolveResult{}
	}
	text := fmt.Sprintf("%q is part of Node, so it is an empty module in the browser", args.Path)
	return api.OnResolveResult{Path: args.Path, Namespace: builtinNamespace, Warnings: []api.Message{{Text: text}}}
}
