package app

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/merge"
	"github.com/esvue/esvue/internal/metafile"
	"github.com/esvue/esvue/plugin"
)

// esbuild splits code as if each import() could run without the page. So it moves whatever a lazy module shares with the
// page into small chunks, which then run ahead of the page's first import: a polyfill comes too late. An import()
// that only one page leads to therefore goes to a wrapper that imports the page as well. All of the page's own modules
// then land in one chunk, in their order, as they do with Vite.
//
// Without splitting, esbuild's import() gives a plain object, which Vue takes for the component itself. There the
// wrapper marks it as a module.
const lazyNamespace = "lazy"

// A lazyPlan says which page each wrapper imports. In the zero value none does.
type lazyPlan struct {
	solePage string
	owners   map[string]string // among several pages: by a lazy module's name, the only one that leads to it
}

func (p lazyPlan) importsPages() bool { return p.solePage != "" || len(p.owners) > 0 }

func (p lazyPlan) pageOf(module string) string { return cmp.Or(p.solePage, p.owners[module]) }

func (p lazyPlan) isImported(page string) bool {
	return p.solePage == page || slices.Contains(slices.Collect(maps.Values(p.owners)), page)
}

// lazyOwners finds, in a build without wrappers, the lazy modules that import something and that one page alone leads to.
func lazyOwners(pages []*page, metafileText string) map[string]string {
	graph, err := metafile.Parse(metafileText)
	if err != nil {
		return nil // linking reports it
	}
	reachedBy, lazy := map[string][]string{}, map[string]bool{}
	var visit func(module, page string)
	visit = func(module, page string) {
		if slices.Contains(reachedBy[module], page) {
			return
		}
		reachedBy[module] = append(reachedBy[module], page)
		for _, imported := range graph.Inputs[module].Imports {
			if imported.IsLazy() {
				lazy[imported.Path] = true
			}
			visit(imported.Path, page)
		}
	}
	for _, page := range pages {
		visit(pageNamespace+":"+page.name, page.name)
	}
	owners := map[string]string{}
	for module := range lazy {
		if len(reachedBy[module]) == 1 && len(graph.Inputs[module].Imports) > 0 {
			owners[strings.TrimPrefix(module, virtualNamespace+":")] = reachedBy[module][0]
		}
	}
	return owners
}

// inlinesLazy reports whether an import() stays inside the file that makes it.
func (l *loader) inlinesLazy() bool {
	return l.esbuild.Bundle && !l.esbuild.Splitting && l.dev == nil
}

func (l *loader) wrapsLazy() bool { return l.lazy.importsPages() || l.inlinesLazy() }

// wrapLazy redirects an import() to its wrapper. claimed is what the loader has resolved it to, if anything.
func (l *loader) wrapLazy(args api.OnResolveArgs, claimed api.OnResolveResult) api.OnResolveResult {
	target := claimed
	if target.Path == "" && len(target.Errors) == 0 && !l.isExternal(args.Path) {
		specifier, _ := applyAliases(l.options.Alias, args.Path)
		target = l.resolver.resolveAliased(specifier, args.Importer, args.ResolveDir, args.Kind).result()
	}
	if target.Path == "" || target.External || len(args.With) > 0 {
		return claimed
	}
	name := target.Path
	if target.Namespace == "" {
		name = l.relative(name)
	}
	if name += target.Suffix; !l.inlinesLazy() && (l.lazy.pageOf(name) == "" || l.isLeaf(target)) {
		return claimed
	}
	return api.OnResolveResult{Path: name, Namespace: lazyNamespace, PluginData: target}
}

// isLeaf reports whether a module surely imports nothing, as messages, icons and grammars do. It shares nothing with
// the page and needs no wrapper. That matters for hundreds of them: esbuild walks the page's modules for each wrapper.
func (l *loader) isLeaf(target api.OnResolveResult) bool {
	module, q := &plugin.Module{Path: target.Path, Suffix: target.Suffix}, query(target.Suffix)
	switch loader := l.loaderOf(target.Path); {
	case target.Namespace != "":
		return false
	case q.has("raw") || q.has("url"):
		return true
	case l.wanted(module):
		return false
	case loader == api.LoaderJS || loader == api.LoaderTS:
		if readText(module) != nil {
			return false
		}
		mentions := func(text string) bool { return strings.Contains(module.Code, text) }
		signs := []string{`from"`, `from'`, `from "`, `from '`, `import"`, `import'`, `import "`, `import '`, "import.meta", "require(", "exports"}
		return mentions("export") && !slices.ContainsFunc(signs, mentions)
	default:
		return loader == api.LoaderJSON || l.isAsset(target.Path, q)
	}
}

// isExternal reports whether a specifier could be one that esbuild is told to leave alone.
func (l *loader) isExternal(specifier string) bool {
	return isRemote(specifier) || slices.ContainsFunc(l.esbuild.External, func(pattern string) bool {
		prefix, suffix, _ := strings.Cut(pattern, "*")
		return strings.HasPrefix(specifier, prefix) && strings.HasSuffix(specifier, suffix)
	})
}

func (l *loader) loadLazy(args api.OnLoadArgs) api.OnLoadResult {
	// esbuild resolves a file again, and so learns what package.json and tsconfig.json say of it.
	target := args.PluginData.(api.OnResolveResult)
	from := js.Quote("./" + filepath.Base(target.Path) + target.Suffix)

	// The target may have no default export, or be CommonJS. import() follows a "then", which can hand over either.
	code := "import * as module from " + from + `
export function then(resolve) { resolve(Object.defineProperty(module, Symbol.toStringTag, { value: "Module" })) }`
	if filepath.Ext(args.Path) == ".vue" && !l.inlinesLazy() {
		code = "export * from " + from + "; export { default } from " + from
	}
	if page := l.lazy.pageOf(args.Path); page != "" {
		code = "import " + js.Quote(pageNamespace+":"+page) + "\n" + code
	}
	return api.OnLoadResult{Contents: &code, Loader: api.LoaderJS, ResolveDir: filepath.Dir(target.Path), PluginData: target}
}

func forbidTopLevelAwait(build *api.BuildOptions) {
	build.Supported = merge.With(build.Supported, "top-level-await", false)
}

// awaitsAtTopLevel reports whether a build failed on top-level await. A page that awaits a lazy module which imports
// the page would wait for ever, so builds with wrappers forbid it, and are then repeated without them.
func awaitsAtTopLevel(errors []api.Message) bool {
	return slices.ContainsFunc(errors, func(message api.Message) bool {
		return strings.HasPrefix(message.Text, "Top-level await is not available")
	})
}
