package pipeline

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/bundler/loaders"
	"github.com/esvue/esvue/internal/bundler/messages"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/node/preprocess"
	"github.com/esvue/esvue/plugin"
)

// vueOptions puts the hooks that precede and follow Vue's around its plugin, for components and for their blocks.
func (p *Pipeline) vueOptions() plugin.Options {
	c := p.Config
	options := c.Vue
	options.Root, options.SSR, options.HMR = c.Root, c.SSR, c.Dev
	options.Mode = "development"
	if c.Production {
		options.Mode = "production"
	}
	options.AbsoluteAssets = !c.BuildsEntries() && !c.LiteralAbsoluteURLs
	options.Before = p.watching(options.Before, p.beforeComponent)
	options.After = p.watching(options.After, p.afterComponent)
	options.AfterStyle = p.watching(options.AfterStyle, p.finish)
	hasHooks := len(having[plugin.Transformer](p.plugins))+len(having[plugin.Loader](p.plugins)) > 0
	if options.Preprocess == nil {
		options.Preprocess = p.watching(p.beforeBlock)
		if !c.Dev && !hasHooks {
			options.QuickStyle = func(lang, text string) bool {
				return !p.styles.Needed(preprocess.Source{Lang: lang, Text: text, InlineImports: true})
			}
		}
	}
	if options.CustomBlock != nil || hasHooks {
		options.CustomBlock = p.watching(options.CustomBlock, p.customBlock)
	}
	return options
}

// watching runs steps in order, up to the first that fails, and records what the module was made from. A step may be nil.
func (p *Pipeline) watching(steps ...plugin.Step) plugin.Step {
	return func(module *plugin.Module) error {
		defer func() { p.Watch(module.WatchFiles, module.WatchDirs) }()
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

func (p *Pipeline) isComponent(path string) bool {
	if filter := p.Config.ComponentFilter; filter != nil {
		return filter.MatchString(path)
	}
	return strings.HasSuffix(path, ".vue")
}

// loadVue gives a component, or one of its blocks, to Vue's plugin. The result is empty if that leaves it to others.
func (r *run) loadVue(args api.OnLoadArgs, module *plugin.Module) api.OnLoadResult {
	result, err := r.loadComponent(args)
	result.Errors = append(result.Errors, messages.Of(err)...)
	data := &importerData{id: module.ID(), vue: result.PluginData, loader: result.Loader}
	if result.Contents != nil {
		data.code = *result.Contents
	}
	if id, ok := r.scriptIDs.Get(data.id); ok {
		data.id = id
	}
	result.PluginData = data
	return result
}

func (p *Pipeline) beforeComponent(module *plugin.Module) error {
	if len(p.plugins) == 0 {
		return nil
	}
	if _, err := p.runLoaders(module); err != nil {
		return err
	}
	if module.Code == "" {
		return nil // a virtual module that nobody loads
	}
	module.Loader = api.LoaderText // as no step but Vue's compiles it
	return p.runTransformers(p.beforeVue, module)
}

// afterComponent runs the hooks on a compiled component. In Vite, a script in JSX, and in a build one in TypeScript, is a
// module apart, whose id ends in its language, and plugins know it by that.
func (p *Pipeline) afterComponent(module *plugin.Module) error {
	id, scriptQuery := module.ID(), "?vue&type=script&setup=true&lang."+loaders.TypeOf(module.Loader)
	if module.Loader == api.LoaderJS {
		p.scriptIDs.Delete(id)
	} else {
		p.scriptIDs.Set(id, filepath.ToSlash(module.Path)+scriptQuery) // its imports mean the same in a server as in a build
	}
	if module.Loader == api.LoaderJS || module.Loader == api.LoaderTS && p.Config.Dev {
		if err := p.compileScript(module); err != nil {
			return err
		}
		return p.finish(module)
	}
	suffix := module.Suffix
	module.Suffix = scriptQuery
	err := p.runTransformers(p.beforeVue, module)
	if err == nil {
		err = p.runTransformers(p.afterVue, module)
	}
	script := *module
	if module.Suffix = suffix; err != nil {
		return err
	}
	if memo := p.loaded.Load(); memo != nil && p.isWanted(id, plugin.Normal) {
		return p.showFacade(module, &script, memo)
	}
	return p.DevStage(module)
}

// showFacade shows plugins what Vite has under a component's own id when its script is a module apart. Only if one of
// them changes that do the two become separate modules here too.
func (p *Pipeline) showFacade(module, script *plugin.Module, memo *loadMemo) error {
	from := js.Quote(script.ID())
	code := "import _sfc_main from " + from + "\nexport * from " + from + "\nexport default _sfc_main\n"
	facade := plugin.Module{Path: module.Path, Namespace: module.Namespace, Suffix: module.Suffix, Component: module.Component, Code: code, Loader: api.LoaderJS}
	if err := p.runTransformers(p.afterVue, &facade); err != nil {
		return err
	}
	module.WatchFiles, module.Warnings = append(module.WatchFiles, facade.WatchFiles...), append(module.Warnings, facade.Warnings...)
	if !hasSameStatements(facade.Code, code) {
		script.Warnings = nil
		memo.scripts.Set(script.ID(), script)
		module.Code, module.Loader, module.Maps = facade.Code, facade.Loader, nil
	}
	return nil
}

// hasSameStatements reports whether two scripts differ in no more than the comments between their statements, which
// some plugins leave on all that they have seen.
func hasSameStatements(a, b string) bool {
	statements := func(code string) (texts []string) {
		program, err := new(js.Parser).Program(code, 0, len(code), js.Options{})
		if err != nil {
			return nil
		}
		for _, statement := range program.List {
			texts = append(texts, statement.Source(code))
		}
		return texts
	}
	return a == b || slices.Equal(statements(a), statements(b))
}

// loadScriptOfComponent reports false for any module but a script that showFacade has set apart.
func (p *Pipeline) loadScriptOfComponent(module *plugin.Module) bool {
	memo := p.loaded.Load()
	if memo == nil || !strings.HasPrefix(module.Suffix, "?vue&type=script") {
		return false
	}
	script, ok := memo.scripts.Get(module.ID())
	if ok {
		*module = *script
	}
	return ok
}

// beforeBlock turns a style block into plain CSS, and a template in another language into HTML.
func (p *Pipeline) beforeBlock(module *plugin.Module) error {
	if module.Block.Type != "template" {
		return p.runTransformers(p.beforeVue, module)
	}
	module.Loader = api.LoaderText
	if err := p.runTransformers(withOrder(p.beforeVue, plugin.Pre), module); err != nil {
		return err
	}
	return p.Preprocess(module, module.Block.Lang)
}

// customBlock offers a custom block to the plugins. In Vite it is an import, which one of them may send elsewhere.
func (p *Pipeline) customBlock(module *plugin.Module) error {
	source, err := p.redirectedBlock(module)
	if err != nil {
		return err
	}
	loaded, err := p.runLoaders(source)
	if err != nil {
		return err
	}
	if loaded {
		module.Code, module.Loader, module.Maps = source.Code, cmp.Or(source.Loader, api.LoaderJS), source.Maps
	}
	if source != module {
		module.WatchFiles, module.Warnings = append(module.WatchFiles, source.WatchFiles...), append(module.Warnings, source.Warnings...)
	}
	if err := p.runTransformers(slices.Concat(p.beforeVue, p.afterVue), module); err != nil {
		return err
	}
	if module.Loader == api.LoaderNone {
		// Nothing wants the block, but a patch of its component imports it.
		module.Code, module.Loader, module.Maps = exportDefault("undefined"), api.LoaderJS, nil
	}
	return p.DevStage(module)
}

// redirectedBlock returns the module that a plugin resolves a block's id to, or else the block.
func (p *Pipeline) redirectedBlock(block *plugin.Module) (*plugin.Module, error) {
	request := plugin.Import{Specifier: block.ID(), Importer: filepath.ToSlash(block.Component.Path), Kind: api.ResolveJSImportStatement}
	found, err := p.Resolve(p.ctx, request)
	if err != nil || found.ID == "" || found.ID == request.Specifier {
		return block, err
	}
	return &plugin.Module{Path: found.ID, Namespace: VirtualNamespace, WantsMap: block.WantsMap}, nil
}
