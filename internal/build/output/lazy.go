package output

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/build/page"
	"github.com/esvue/esvue/internal/build/urls"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/loaders"
	"github.com/esvue/esvue/internal/media"
	"github.com/esvue/esvue/internal/metafile"
	"github.com/esvue/esvue/internal/pipeline"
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
func lazyOwners(pages []*page.Page, metafileText string) map[string]string {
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
	for _, input := range pages {
		visit(page.Namespace+":"+input.Name, input.Name)
	}
	owners := map[string]string{}
	for module := range lazy {
		if len(reachedBy[module]) == 1 && len(graph.Inputs[module].Imports) > 0 {
			owners[strings.TrimPrefix(module, pipeline.VirtualNamespace+":")] = reachedBy[module][0]
		}
	}
	return owners
}

// inlinesLazy reports whether an import() stays inside the file that makes it.
func (o *output) inlinesLazy() bool {
	return o.Config.Esbuild.Bundle && !o.Config.Esbuild.Splitting
}

func (o *output) wrapsLazy() bool { return o.lazy.importsPages() || o.inlinesLazy() }

// isLeaf reports whether a module surely imports nothing, as messages, icons and grammars do. It shares nothing with
// the page and needs no wrapper. That matters for hundreds of them: esbuild walks the page's modules for each wrapper.
func (o *output) isLeaf(target api.OnResolveResult) bool {
	module, q := &plugin.Module{Path: target.Path, Suffix: target.Suffix}, urls.Query(target.Suffix)
	switch loader := loaders.OfFile(target.Path); {
	case target.Namespace != "file":
		return false
	case q.Has("raw") || q.Has("url"):
		return true
	case len(o.Config.ModulePlugins(false)) > 0:
		return false
	case loader == api.LoaderJS || loader == api.LoaderTS:
		if pipeline.ReadText(module) != nil {
			return false
		}
		mentions := func(text string) bool { return strings.Contains(module.Code, text) }
		signs := []string{`from"`, `from'`, `from "`, `from '`, `import"`, `import'`, `import "`, `import '`, "import.meta", "require(", "exports"}
		return mentions("export") && !slices.ContainsFunc(signs, mentions)
	default:
		return loader == api.LoaderJSON || media.Type(target.Path) != ""
	}
}

func (o *output) loadLazy(args api.OnLoadArgs) api.OnLoadResult {
	// esbuild resolves a file again, and so learns what package.json and tsconfig.json say of it.
	target := args.PluginData.(api.OnResolveResult)
	from := js.Quote("./" + filepath.Base(target.Path) + target.Suffix)

	// The target may have no default export, or be CommonJS. import() follows a "then", which can hand over either.
	code := "import * as module from " + from + `
export function then(resolve) { resolve(Object.defineProperty(module, Symbol.toStringTag, { value: "Module" })) }`
	if filepath.Ext(args.Path) == ".vue" && !o.inlinesLazy() {
		code = "export * from " + from + "; export { default } from " + from
	}
	if owner := o.lazy.pageOf(args.Path); owner != "" {
		code = "import " + js.Quote(page.Namespace+":"+owner) + "\n" + code
	}
	return api.OnLoadResult{Contents: &code, Loader: api.LoaderJS, ResolveDir: filepath.Dir(target.Path), PluginData: target}
}

// awaitsAtTopLevel reports whether a build failed on top-level await. A page that awaits a lazy module which imports
// the page would wait for ever, so builds with wrappers forbid it, and are then repeated without them.
func awaitsAtTopLevel(errors []api.Message) bool {
	return slices.ContainsFunc(errors, func(message api.Message) bool {
		return strings.HasPrefix(message.Text, "Top-level await is not available")
	})
}

// setUpLazy redirects each import() to its wrapper.
func (o *output) setUpLazy(build api.PluginBuild) {
	build.OnResolve(api.OnResolveOptions{Filter: "^"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		if args.Namespace == lazyNamespace && !strings.HasPrefix(args.Path, page.Namespace+":") {
			return args.PluginData.(api.OnResolveResult), nil
		}
		if args.Kind != api.ResolveJSDynamicImport || !o.wrapsLazy() || len(args.With) > 0 {
			return api.OnResolveResult{}, nil
		}
		target := o.ResolveForEsbuild(pipeline.ImportOf(args))
		if target.Path == "" || target.External {
			return target, nil
		}
		name := target.Path
		if target.Namespace == "file" {
			name = o.Config.Relative(name)
		}
		if name += target.Suffix; !o.inlinesLazy() && (o.lazy.pageOf(name) == "" || o.isLeaf(target)) {
			return target, nil
		}
		return api.OnResolveResult{Path: name, Namespace: lazyNamespace, PluginData: target}, nil
	})
	build.OnLoad(api.OnLoadOptions{Filter: "^", Namespace: lazyNamespace}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		return o.loadLazy(args), nil
	})
}
