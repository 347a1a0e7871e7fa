package resolve

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/project/fscache"
	"github.com/esvue/esvue/internal/project/packagejson"
	"github.com/esvue/esvue/internal/project/paths"
)

// resolveBare finds a "#name" among the imports of the package around dir, or any other name in a package.
func (r *Resolver) resolveBare(specifier, dir string, kind Kind) Result {
	owner := r.ownerOf(dir)
	if owner == nil {
		return r.inPackages(specifier, dir, kind)
	}
	if specifier[0] == '#' {
		targets := owner.Imported(specifier, r.conditions[kind])
		if len(targets) == 0 {
			return Result{}
		}
		return r.target(owner, targets[0], kind)
	}
	if replacement, ok := owner.browserPackages[specifier]; ok {
		return r.target(owner, replacement, kind)
	}
	if name, subpath := packagejson.Split(specifier); name == owner.Name && owner.HasExports() {
		if found := r.resultOf(r.exported(owner, subpath, kind)); found.Found() {
			return found
		}
	}
	return r.inPackages(specifier, dir, kind)
}

// target resolves what a package's imports or browser map give: one of its files, another package, or "" for nothing.
func (r *Resolver) target(owner *manifest, target string, kind Kind) Result {
	switch {
	case target == "":
		return Result{Disabled: true}
	case paths.IsRelativeImport(target):
		return r.resultOf(r.fileAt(filepath.Join(owner.Dir, target), kind))
	}
	return r.inPackages(target, owner.Dir, kind)
}

// inPackages looks through the node_modules folders in and above dir.
func (r *Resolver) inPackages(specifier, dir string, kind Kind) Result {
	name, subpath := packagejson.Split(specifier)
	if slices.Contains(r.Dedupe, name) {
		if found := r.installed(name, subpath, r.Root, kind); found.Found() {
			return found
		}
	}
	return r.installed(name, subpath, dir, kind)
}

func (r *Resolver) installed(name, subpath, dir string, kind Kind) Result {
	for at := range fscache.Ancestors(dir) {
		modules := filepath.Join(at, "node_modules")
		if !r.Disk.IsDir(modules) {
			continue
		}
		folder := filepath.Join(modules, name)
		own := r.manifestIn(folder)
		if own != nil && own.HasExports() {
			return r.resultOf(r.exported(own, subpath, kind))
		}
		if own != nil && subpath == "" {
			folder += string(filepath.Separator)
		}
		if found := r.atPath(joinKeepingSlash(folder, subpath), kind); found.Found() {
			return found
		}
	}
	return Result{}
}

func (r *Resolver) exported(own *manifest, subpath string, kind Kind) string {
	targets := own.Exported(subpath, r.conditions[kind])
	if len(targets) == 0 {
		return ""
	}
	return r.withExtension(filepath.Join(own.Dir, targets[0]), kind)
}

// entryOf returns the file that a package's folder stands for. It is the same for import and require, unless the
// package's exports tell them apart, so that an app has one instance of it.
func (r *Resolver) entryOf(own *manifest, kind Kind) string {
	if own.HasExports() {
		if file := r.exported(own, "", kind); file != "" {
			return file
		}
	}
	fields := r.MainFields
	if kind == Style {
		fields = []string{"style"}
	}
	for _, field := range append(slices.Clip(fields), "main") {
		entry := own.Field(field).Text()
		if entry == "" {
			continue
		}
		path := filepath.Join(own.Dir, entry)
		if file := r.withExtension(path, kind); file != "" {
			return file
		}
		if file := r.indexIn(path, kind); file != "" {
			return file
		}
	}
	return r.indexIn(own.Dir, kind)
}

// mapFileForBrowser looks a file up in its package's browser map. path is how it was asked for, and file what that led
// to, if anything: a map may name a file that is not there.
func (r *Resolver) mapFileForBrowser(path, file string, kind Kind) (Result, bool) {
	dir := filepath.Dir(path)
	if file != "" {
		dir = filepath.Dir(file)
	}
	owner := r.ownerOf(dir)
	if owner == nil || len(owner.browserFiles) == 0 {
		return Result{}, false
	}
	for _, key := range []string{path, file, path + ".js"} {
		if replacement, ok := owner.browserFiles[key]; ok {
			return r.target(owner, replacement, kind), true
		}
	}
	return Result{}, false
}

// OptionalPeerOf returns the name of the package around importer, if that lists a specifier's package as an optional
// peer dependency.
func (r *Resolver) OptionalPeerOf(specifier, importer string) string {
	name, _ := packagejson.Split(specifier)
	for dir := range fscache.Ancestors(filepath.Dir(importer)) {
		own := r.Packages.In(dir)
		if own == nil || own.Name == "" {
			continue // such as one that only gives a folder its type
		}
		if dir != r.Root && own.Field("peerDependenciesMeta").Get(name).Get("optional").Kind() == 't' {
			return own.Name
		}
		break
	}
	return ""
}

// IsNodeBuiltin reports whether a specifier names one of Node's own modules.
func IsNodeBuiltin(specifier string) bool {
	switch name, _, _ := strings.Cut(specifier, "/"); name {
	case "assert", "async_hooks", "buffer", "child_process", "cluster", "console", "constants", "crypto", "dgram",
		"diagnostics_channel", "dns", "domain", "events", "fs", "http", "http2", "https", "inspector", "module", "net", "os",
		"path", "perf_hooks", "process", "punycode", "querystring", "readline", "repl", "stream", "string_decoder", "sys",
		"timers", "tls", "tty", "url", "util", "v8", "vm", "wasi", "worker_threads", "zlib":
		return true
	}
	return strings.HasPrefix(specifier, "node:")
}
