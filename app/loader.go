package app

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/charset"
	"github.com/esvue/esvue/internal/fscache"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/loaders"
	"github.com/esvue/esvue/internal/preprocess"
	"github.com/esvue/esvue/internal/stack"
	"github.com/esvue/esvue/plugin"
)

// A loader owns OnLoad, and runs each module through the stages: load, pre, Vue or a preprocessor, normal, the
// expansion of globs and URLs, post, and the development server's.
type loader struct {
	*Project
	vue     api.Plugin
	workers []string // the workers being bundled, outermost first; empty for pages and entries
	lazy    lazyPlan
}

func (p *Project) newLoader(workers []string) *loader {
	l := &loader{Project: p, workers: workers}
	options := p.options.Vue
	options.Root, options.SSR, options.HMR = p.options.Root, p.options.SSR, p.dev != nil
	options.AbsoluteAssets = !p.buildsEntries() && !p.literalAbsoluteURLs
	options.Before = chain(options.Before, l.beforeComponent)
	options.After = l.watching(chain(options.After, l.finishScript))
	options.AfterStyle = l.watching(chain(options.AfterStyle, l.finishStyleBlock))
	if options.Preprocess == nil {
		options.Preprocess = l.watching(l.preprocessBlock)
		if p.dev == nil && p.hooks.transform == nil {
			options.QuickStyle = func(lang, text string) bool {
				return !l.styles.Needed(preprocess.Source{Lang: lang, Text: text, InlineImports: true})
			}
		}
	}
	if options.CustomBlock != nil || p.hooks.load != nil || p.hooks.transform != nil {
		options.CustomBlock = l.watching(chain(options.CustomBlock, l.transformCustomBlock))
	}
	l.vue = plugin.New(options)
	return l
}

// chain runs steps in order, up to the first that fails. A nil step is skipped.
func chain(steps ...plugin.Step) plugin.Step {
	return func(module *plugin.Module) error {
		for _, step := range steps {
			if step == nil {
				continue
			}
			if err := step(module); err != nil || len(module.Errors) > 0 {
				return err
			}
		}
		return nil
	}
}

// watching records what a step's module was made from, also when the step fails.
func (l *loader) watching(step plugin.Step) plugin.Step {
	return func(module *plugin.Module) error {
		err := step(module)
		l.watch(module.WatchFiles, module.WatchDirs)
		return err
	}
}

func (l *loader) setUp(build api.PluginBuild) {
	// Both callbacks see every path. Most cost a few comparisons, which is less than a selective regexp would.
	build.OnResolve(api.OnResolveOptions{Filter: "^"}, l.onResolve)
	build.OnLoad(api.OnLoadOptions{Filter: "^"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		return l.onLoad(args, build.InitialOptions.Sourcemap != api.SourceMapNone)
	})
}

func (l *loader) onLoad(args api.OnLoadArgs, wantsMap bool) (result api.OnLoadResult, err error) {
	defer recoverAs(&err)
	module := &plugin.Module{Path: args.Path, Namespace: args.Namespace, Suffix: args.Suffix, WantsMap: wantsMap}
	dir := l.options.Root
	switch args.Namespace {
	case "file":
		dir = filepath.Dir(args.Path)
		l.watch([]string{args.Path}, nil)
		if args.With["type"] == "json" {
			return api.OnLoadResult{Errors: Messages(checkAsJSON(args.Path))}, nil
		}
		if len(args.With) > 0 {
			return api.OnLoadResult{}, nil // an import attribute chooses one of esbuild's loaders
		}
		err = l.watching(l.load)(module)
	case virtualNamespace:
		err = l.watching(l.load)(module)
	case pageNamespace:
		dir, err = l.loadPageModule(module)
	case publicNamespace:
		url, _ := l.publicURL(args.Path)
		err = l.exportDefault(module, l.expressionOf(cmp.Or(url, args.Path)))
	case sheetNamespace:
		found := args.PluginData.(*sheet)
		module.Code, module.Loader = found.imports+found.css, api.LoaderCSS
	case builtinNamespace:
		module.Code, module.Loader = "module.exports = {}", api.LoaderJS
	case aheadNamespace:
		dir = l.loadAhead(module)
	case lazyNamespace:
		return l.loadLazy(args), nil
	}

	if loaders.IsScript(module.Loader) {
		stack.Grow(len(module.Code))
	}
	module.Errors = append(module.Errors, Messages(err)...)
	if result = module.Result(); module.Loader == api.LoaderNone {
		result.Contents = nil
	}
	result.ResolveDir = dir
	return result, nil
}

// load runs the stages on a file or a virtual module. It leaves Loader at none for a file that is esbuild's to read.
func (l *loader) load(module *plugin.Module) error {
	loaded, err := l.loadByHook(module)
	if err != nil {
		return err
	}
	file, query := splitID(module)
	language := preprocess.LangOf(file)
	switch {
	case loaded:
	case module.Namespace != "file":
		return fmt.Errorf("a plugin resolved %q, but none loads it", module.Path)
	case query.has("worker") || query.has("sharedworker"):
		return l.loadWorker(module, query)
	case query.has("raw"):
		return l.loadRaw(module)
	case query.has("init") && filepath.Ext(file) == ".wasm":
		return l.loadWasm(module)
	case language == "" && l.isAsset(file, query):
		return l.loadAsset(module, query)
	}

	module.Loader = l.loaderOf(file)
	if language != "" && (module.Loader == api.LoaderNone || module.Loader == api.LoaderCSS) {
		if !loaded {
			if err := readText(module); err != nil {
				return err
			}
		}
		return l.loadStyle(module, language, query)
	}
	if loaded {
		if !loaders.IsScript(module.Loader) {
			module.Loader = loaderOfResult(module)
		}
		return l.loadScript(module)
	}
	if !loaders.IsScript(module.Loader) && !l.wanted(module) && module.Loader != api.LoaderJSON {
		module.Loader = api.LoaderNone
		return nil
	}
	if err := readText(module); err != nil {
		return err
	}
	return l.loadScript(module)
}

func (l *loader) wanted(module *plugin.Module) bool {
	return l.hooks.wants != nil && l.hooks.wants(module)
}

func (l *loader) loadByHook(module *plugin.Module) (bool, error) {
	if l.hooks.load == nil || !l.wanted(module) {
		return false, nil
	}
	return l.hooks.load(module)
}

func (l *loader) beforeComponent(module *plugin.Module) error {
	if module.Namespace == "file" {
		l.watch([]string{module.Path}, nil)
	}
	if l.hooks.load == nil && l.hooks.transform == nil {
		return nil
	}
	loader := module.Loader
	_, err := l.loadByHook(module)
	if err == nil {
		err = l.transform(phasePre, module)
	}
	module.Loader = loader
	return err
}

// transformCustomBlock offers a custom block to the plugins, under the id that Vite gives it.
func (l *loader) transformCustomBlock(module *plugin.Module) error {
	loaded, err := l.loadByHook(module)
	if err != nil {
		return err
	}
	if loaded && module.Loader == api.LoaderNone {
		module.Loader = api.LoaderJS
	}
	for _, at := range []phase{phasePre, phaseNormal, phasePost} {
		if err := l.transform(at, module); err != nil {
			return err
		}
	}
	if module.Loader == api.LoaderNone {
		return l.exportDefault(module, "undefined") // nothing wants the block, but a patch of its component imports it
	}
	return l.devStage(module)
}

func (l *loader) transformEarly(module *plugin.Module) error {
	return l.transform(phasePre, module)
}

func (l *loader) loadScript(module *plugin.Module) error {
	if err := checkNesting(module); err != nil {
		return err
	}
	if err := l.transformEarly(module); err != nil {
		return err
	}
	return l.finishScript(module)
}

// finishScript runs the stages that follow Vue's.
func (l *loader) finishScript(module *plugin.Module) error {
	if err := l.transformScript(module); err != nil {
		return err
	}
	return l.devStage(module)
}

// transformScript runs those of them that builds and the development server share.
func (l *loader) transformScript(module *plugin.Module) error {
	if l.hooks.transform != nil && l.hooks.wantsCompiled(module) {
		if err := l.stripTypes(module); err != nil {
			return err
		}
	}
	if err := l.transform(phaseNormal, module); err != nil {
		return err
	}
	if loaders.IsScript(module.Loader) {
		loosenBarrel(module)
		l.hastenRuntime(module)
		if err := l.expand(module); err != nil {
			return err
		}
	}
	return l.transform(phasePost, module)
}

func (l *loader) devStage(module *plugin.Module) error {
	if l.dev == nil || l.dev.Script == nil || len(l.workers) > 0 || !loaders.IsScript(module.Loader) && module.Loader != api.LoaderJSON {
		return nil
	}
	if isComponent := module.Component != nil && module.Block == nil; !isComponent && l.inPackage(module.Path) {
		return nil
	}
	return l.dev.Script(module)
}

// stripTypes turns TypeScript into JavaScript, which is what Vite's plugins expect after the pre phase.
func (l *loader) stripTypes(module *plugin.Module) error {
	if module.Loader != api.LoaderTS {
		return nil
	}
	options := api.TransformOptions{Loader: api.LoaderTS, Sourcefile: module.Path, Charset: api.CharsetUTF8}
	if module.WantsMap {
		options.Sourcemap = api.SourceMapExternal
	}
	if config := l.disk.Load().tsconfigs.For(module.Path); config != nil && !l.inPackage(module.Path) {
		options.TsconfigRaw = config.Emit
	}
	result := api.Transform(module.Code, options)
	if len(result.Errors) > 0 {
		return nil // the build reports them, at their place in the source
	}
	module.Code, module.Loader = string(result.Code), api.LoaderJS
	if module.WantsMap {
		module.Maps = append(module.Maps, string(result.Map))
	}
	return nil
}

// exportDefault makes a module stand for one value.
func (l *loader) exportDefault(module *plugin.Module, expression string) error {
	module.Code, module.Loader, module.Maps = "export default "+expression+"\n", api.LoaderJS, nil
	return l.devStage(module)
}

func (l *loader) loadRaw(module *plugin.Module) error {
	if err := readText(module); err != nil {
		return err
	}
	return l.exportDefault(module, js.Quote(module.Code))
}

// readText reads a module's file, without its byte order mark.
func readText(module *plugin.Module) error {
	text, err := fscache.ReadText(module.Path)
	if err != nil {
		return err
	}
	module.Code = strings.TrimPrefix(text, "\uFEFF")
	return charset.CheckOwn(&diag.File{Name: module.Path, Text: module.Code}).Err()
}

func spanOf(start, end int) diag.Span {
	return diag.Span{Start: int32(start), End: int32(end)}
}

// loaderOf returns the loader that the caller chose for a file's extension, or else its kind of script or JSON.
func (l *loader) loaderOf(file string) api.Loader {
	if loader, ok := l.esbuild.Loader[filepath.Ext(file)]; ok {
		return loader
	}
	return loaders.OfFile(file)
}
