package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/base/syncmap"
	"github.com/esvue/esvue/internal/build/asset"
	"github.com/esvue/esvue/internal/build/placeholder"
	"github.com/esvue/esvue/internal/build/urls"
	"github.com/esvue/esvue/internal/bundler/loaders"
	"github.com/esvue/esvue/internal/bundler/messages"
	"github.com/esvue/esvue/internal/bundler/stack"
	"github.com/esvue/esvue/internal/project/fscache"
	"github.com/esvue/esvue/plugin"
)

// BuildOptions returns esbuild's options for the project, with the pipeline last among the plugins.
func (p *Pipeline) BuildOptions() api.BuildOptions {
	build := p.Config.Esbuild
	build.Define, build.Banner, build.Footer = maps.Clone(build.Define), maps.Clone(build.Banner), maps.Clone(build.Footer)
	build.Supported, build.Loader = maps.Clone(build.Supported), maps.Clone(build.Loader)
	build.Plugins = append(slices.Clip(build.Plugins), api.Plugin{Name: "app", Setup: p.setUp})
	return build
}

// A run is the pipeline inside one of esbuild's builds or contexts.
type run struct {
	*Pipeline
	options *api.BuildOptions

	// The callbacks of Vue's plugin.
	resolveBlock  func(api.OnResolveArgs) (api.OnResolveResult, error)
	loadComponent func(api.OnLoadArgs) (api.OnLoadResult, error)
}

// importerData goes from a loaded module to the resolving of its imports.
type importerData struct {
	id  string
	vue any // what Vue's plugin hands on

	// Its imports are parsed only if one leads to a barrel.
	code    string
	loader  api.Loader
	once    sync.Once
	imports map[string][]string
}

func (p *Pipeline) setUp(build api.PluginBuild) {
	r := &run{Pipeline: p, options: build.InitialOptions}

	// Vue's plugin runs inside our callbacks, which are the only ones that esbuild sees.
	mounted := build
	mounted.OnResolve = func(_ api.OnResolveOptions, callback func(api.OnResolveArgs) (api.OnResolveResult, error)) {
		r.resolveBlock = callback
	}
	mounted.OnLoad = func(_ api.OnLoadOptions, callback func(api.OnLoadArgs) (api.OnLoadResult, error)) {
		r.loadComponent = callback
	}
	p.vue.Setup(mounted)

	rebuilds := false
	build.OnStart(func() (api.OnStartResult, error) {
		if rebuilds {
			p.forgetDisk()
		}
		rebuilds = true
		p.latest.Store(r)
		return api.OnStartResult{}, nil
	})
	build.OnResolve(api.OnResolveOptions{Filter: "^"}, r.onResolve)
	build.OnLoad(api.OnLoadOptions{Filter: "^"}, r.onLoad)
}

// onResolve leaves to esbuild only what nothing else finds, which it then reports, and its own external patterns.
func (r *run) onResolve(args api.OnResolveArgs) (_ api.OnResolveResult, err error) {
	defer messages.Recover(&err)
	importer, isOurs := args.PluginData.(*importerData)
	switch {
	case strings.HasPrefix(args.Path, placeholder.Prefix):
		return r.resolveSheet(args.Path), nil
	case strings.HasPrefix(args.Path, aheadNamespace+":"):
		return api.OnResolveResult{Path: args.Path[len(aheadNamespace)+1:], Namespace: aheadNamespace, SideEffects: api.SideEffectsFalse}, nil
	case args.Kind == api.ResolveCSSURLToken:
		return r.resolveURLToken(args)
	case args.Kind == api.ResolveCSSImportRule && strings.HasPrefix(args.Path, "/"):
		return api.OnResolveResult{External: true}, nil
	case strings.Contains(args.Path, "?vue&type="):
		forVue := args
		if isOurs {
			forVue.PluginData = importer.vue
		}
		if block, err := r.resolveBlock(forVue); block.Path != "" || len(block.Errors) > 0 {
			return block, err
		}
	}
	found := r.ResolveForEsbuild(ImportOf(args))
	isPureFile := found.Namespace == "file" && found.Suffix == "" && found.SideEffects == api.SideEffectsFalse
	if isOurs && isPureFile && args.Kind == api.ResolveJSImportStatement {
		found.Suffix = r.viewFor(args.Path, found.Path, importer)
	}
	return found, nil
}

// ImportOf returns the import that esbuild asks about.
func ImportOf(args api.OnResolveArgs) plugin.Import {
	return plugin.Import{Specifier: args.Path, Importer: importerOf(args), Kind: args.Kind}
}

// importerOf returns an importer's id. One that another of esbuild's plugins has loaded may have only a folder.
func importerOf(args api.OnResolveArgs) string {
	switch data, isOurs := args.PluginData.(*importerData); {
	case isOurs:
		return data.id
	case args.Kind == api.ResolveEntryPoint:
		return ""
	case args.Importer != "" && (args.Namespace == VirtualNamespace || filepath.Dir(args.Importer) == args.ResolveDir):
		return filepath.ToSlash(args.Importer)
	}
	return filepath.ToSlash(filepath.Join(args.ResolveDir, "importer"))
}

// ResolveForEsbuild resolves an import, and answers as an OnResolve callback does.
func (p *Pipeline) ResolveForEsbuild(request plugin.Import) api.OnResolveResult {
	if request.Kind != api.ResolveEntryPoint && p.Config.IsExternalToEsbuild(request.Specifier) {
		return api.OnResolveResult{}
	}
	// The module is only a place for the hooks' warnings.
	notes := &plugin.Module{}
	found, err := p.resolveImport(hookContext{Context: p.ctx, pipeline: p, module: notes}, request)
	p.Watch(notes.WatchFiles, nil)
	result := api.OnResolveResult{Errors: messages.Of(err), Warnings: notes.Warnings, SideEffects: found.SideEffects}
	switch {
	case found.ID == "" || err != nil:
	case found.External:
		result.Path, result.External = found.ID, true
	default:
		result.Namespace, result.Path, result.Suffix = p.locate(found.ID)
	}
	return result
}

// resolveURLToken serves the CSS of the caller's own plugins and loaders. Other CSS has its URLs by now.
func (r *run) resolveURLToken(args api.OnResolveArgs) (result api.OnResolveResult, err error) {
	result.External = true
	if urls.IsOwn(args.Path) {
		result.Path, _, err = r.ReferenceURL(args.Path, args.Importer, asset.InlineIfSmall)
	}
	return result, err
}

// A loadMemo holds a build's loaded modules.
type loadMemo struct {
	modules fscache.Memo[[3]string, api.OnLoadResult] // by namespace, path and suffix
	scripts syncmap.Map[*plugin.Module]               // by id, those that are modules apart from their components
}

func (r *run) onLoad(args api.OnLoadArgs) (api.OnLoadResult, error) {
	if err := context.Cause(r.ctx); err != nil {
		return api.OnLoadResult{}, err
	}
	if memo := r.loaded.Load(); memo != nil && len(args.With) == 0 {
		return memo.modules.Get([3]string{args.Namespace, args.Path, args.Suffix}, func() api.OnLoadResult { return r.load(args) }), nil
	}
	return r.load(args), nil
}

// load answers for a module. Its result has no Contents if the file is esbuild's to read.
func (r *run) load(args api.OnLoadArgs) api.OnLoadResult {
	module := &plugin.Module{Path: args.Path, Namespace: args.Namespace, Suffix: args.Suffix}
	module.WantsMap = r.options.Sourcemap != api.SourceMapNone
	if args.Namespace == "file" {
		r.Watch([]string{args.Path}, nil)
	}
	switch {
	case args.Namespace == sheetNamespace:
		sheet := args.PluginData.(*Sheet)
		return api.OnLoadResult{Contents: new(sheet.Imports + sheet.CSS), Loader: api.LoaderCSS, ResolveDir: r.Config.Root}
	case args.Namespace == aheadNamespace:
		return r.loadAhead(args.Path)
	case args.With["type"] == "json" && args.Namespace == "file":
		return api.OnLoadResult{Errors: messages.Of(checkAsJSON(args.Path))}
	case len(args.With) > 0 && args.Namespace == "file":
		return api.OnLoadResult{} // an import attribute chooses one of esbuild's loaders
	case r.loadView(module), r.loadScriptOfComponent(module):
		return r.Result(module, nil)
	case r.isComponent(args.Path):
		if result := r.loadVue(args, module); result.Contents != nil || len(result.Errors) > 0 {
			return result
		}
	}
	if args.Namespace != "file" && args.Namespace != VirtualNamespace {
		return api.OnLoadResult{}
	}
	return r.Result(module, r.loadModule(module))
}

// Result returns a module that has been through the pipeline, and the error that ended that, as an OnLoad callback does.
func (p *Pipeline) Result(module *plugin.Module, err error) api.OnLoadResult {
	p.Watch(module.WatchFiles, module.WatchDirs)
	if loaders.IsScript(module.Loader) {
		stack.Grow(len(module.Code))
	}
	module.Errors = append(module.Errors, messages.Of(err)...)
	result := module.Result()
	if module.Loader == api.LoaderNone {
		result.Contents = nil
	}
	if result.ResolveDir == "" {
		result.ResolveDir = p.Config.Root
	}
	result.PluginData = &importerData{id: module.ID(), code: module.Code, loader: module.Loader}
	return result
}

// Load takes the module that has an id through the pipeline, for a plugin that asks for it, and returns its code.
func (p *Pipeline) Load(id string) (string, error) {
	var args api.OnLoadArgs
	args.Namespace, args.Path, args.Suffix = p.locate(id)
	r := p.latest.Load()
	if r == nil && p.isComponent(args.Path) {
		return "", fmt.Errorf("the component %s cannot be loaded before the first module is", id)
	}
	r = cmp.Or(r, &run{Pipeline: p, options: &p.Config.Esbuild})
	result, err := r.onLoad(args)
	if err = errors.Join(err, messages.Error(result.Errors)); err != nil || result.Contents == nil {
		return "", err
	}
	return *result.Contents, nil
}

// Unwatched keeps the plugins' watch lists from esbuild, which reads each file in them for each module, watching or not.
// The pipeline has them on record.
func Unwatched(options api.BuildOptions) api.BuildOptions {
	return Observed(options, func(api.OnLoadArgs, api.OnLoadResult) {})
}

// Observed is Unwatched, with a function that first sees each answer to a load.
func Observed(options api.BuildOptions, observe func(api.OnLoadArgs, api.OnLoadResult)) api.BuildOptions {
	options.Plugins = slices.Clone(options.Plugins)
	for i, p := range options.Plugins {
		options.Plugins[i].Setup = func(build api.PluginBuild) {
			onLoad := build.OnLoad
			build.OnLoad = func(filter api.OnLoadOptions, load func(api.OnLoadArgs) (api.OnLoadResult, error)) {
				onLoad(filter, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
					result, err := load(args)
					observe(args, result)
					result.WatchFiles, result.WatchDirs = nil, nil
					return result, err
				})
			}
			p.Setup(build)
		}
	}
	return options
}
