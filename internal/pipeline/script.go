package pipeline

import (
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/bundler/loaders"
	"github.com/esvue/esvue/internal/pipeline/decorators"
	"github.com/esvue/esvue/internal/text/sourcemap"
	"github.com/esvue/esvue/internal/text/splice"
	"github.com/esvue/esvue/plugin"
)

// compileScript turns TypeScript into JavaScript where esbuild cannot be left to do that while it bundles: for the
// plugins that follow, which expect JavaScript, and for a file with a tsconfig of its own.
func (p *Pipeline) compileScript(module *plugin.Module) error {
	if loaders.Syntax(module.Loader).JSX && p.Config.JSXInject != "" && !p.Config.Resolve.InPackage(module.Path) {
		module.Code += "\n;" + p.Config.JSXInject
	}
	if module.Loader != api.LoaderTS && module.Loader != api.LoaderTSX {
		return nil
	}
	build := &p.Config.Esbuild
	options := api.TransformOptions{
		Loader: module.Loader, Sourcefile: module.Path, Charset: api.CharsetUTF8, TsconfigRaw: build.TsconfigRaw,
		JSX: build.JSX, JSXFactory: build.JSXFactory, JSXFragment: build.JSXFragment, JSXImportSource: build.JSXImportSource,
	}
	own := p.Files().TsconfigFor(module.Path)
	if own != nil && !p.Config.OneTsconfig {
		options.TsconfigRaw = own.Emit
	}
	if own != nil && own.DecoratorMetadata && strings.Contains(module.Code, "@") {
		applyEdits(module, decorators.AddMetadata(module.Code, loaders.Syntax(module.Loader)))
	}
	switch isWanted := p.isWanted(module.ID(), plugin.BeforeVue); {
	case module.Loader == api.LoaderTSX && isWanted && p.Config.JSXPlugin:
		return nil // it compiles the JSX, and takes types
	case !isWanted && options.TsconfigRaw == build.TsconfigRaw:
		return nil
	}
	compile(module, options)
	return nil
}

// compileJSON turns JSON into the module that the plugins which follow expect.
func (p *Pipeline) compileJSON(module *plugin.Module) error {
	if module.Loader == api.LoaderJSON && p.isWanted(module.ID(), plugin.BeforeVue) {
		compile(module, api.TransformOptions{Loader: api.LoaderJSON, Format: api.FormatESModule, Sourcefile: module.Path, Charset: api.CharsetUTF8})
	}
	return nil
}

// compile makes a module JavaScript. One with errors stays as it is: the build reports them, at their place in the source.
func compile(module *plugin.Module, options api.TransformOptions) {
	if module.WantsMap {
		options.Sourcemap = api.SourceMapExternal
	}
	result := api.Transform(module.Code, options)
	if len(result.Errors) > 0 {
		return
	}
	module.Code, module.Loader = string(result.Code), api.LoaderJS
	if module.WantsMap {
		module.Maps = append(module.Maps, string(result.Map))
	}
}

// applyEdits changes a module's code, and keeps its source map true.
func applyEdits(module *plugin.Module, edits *splice.Editor) {
	if !edits.Edited() {
		return
	}
	edited, mappings := edits.Apply(module.WantsMap)
	if module.WantsMap {
		source := sourcemap.Source{Name: module.Path, Text: module.Code}
		module.Maps = append(module.Maps, string(sourcemap.Encode(edited, mappings, source)))
	}
	module.Code = edited
}
