package pipeline

import (
	"slices"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/build/limits"
	"github.com/esvue/esvue/internal/bundler/loaders"
	"github.com/esvue/esvue/plugin"
)

// Transform runs all transform hooks on a module that is no component.
func (p *Pipeline) Transform(module *plugin.Module) error {
	if err := limits.CheckNesting(module); err != nil {
		return err
	}
	if err := p.runTransformers(p.beforeVue, module); err != nil {
		return err
	}
	return p.runTransformers(p.afterVue, module)
}

// finish runs the hooks that follow Vue's.
func (p *Pipeline) finish(module *plugin.Module) error {
	if err := p.runTransformers(p.afterVue, module); err != nil {
		return err
	}
	return p.DevStage(module)
}

// runTransformers runs hooks in order, up to the first that fails.
func (p *Pipeline) runTransformers(transformers []plugin.Plugin, module *plugin.Module) error {
	c := p.contextFor(module)
	for _, transformer := range p.traced(transformers, module) {
		if len(module.Errors) > 0 {
			return nil
		}
		_, isBuiltIn := transformer.(transformStep)
		if !isBuiltIn && !wants(transformer, module.ID()) {
			continue
		}
		before := module.Code
		if err := transformer.(plugin.Transformer).Transform(c, module); err != nil {
			return blame(transformer, "Transform", err)
		}
		if !isBuiltIn && module.Code != before && (module.Loader == api.LoaderNone || module.Loader == api.LoaderJSON) {
			module.Loader = loaderOfResult(module)
		}
	}
	return nil
}

func wants(p plugin.Plugin, id string) bool {
	if filter, ok := p.(plugin.TransformFilter); ok {
		return filter.WantsTransform(id)
	}
	_, transforms := p.(plugin.Transformer)
	return transforms
}

// isWanted reports whether one of the users' plugins, of an order or a later one, may transform a module.
func (p *Pipeline) isWanted(id string, from plugin.Order) bool {
	return slices.ContainsFunc(p.plugins, func(other plugin.Plugin) bool { return orderOf(other) >= from && wants(other, id) })
}

// LoadPage loads an HTML page, and runs on its text the transform hooks that precede those of the order Post.
func (p *Pipeline) LoadPage(module *plugin.Module) error {
	if p.Config.Dev {
		return ReadText(module) // Vite's server gives pages to transformIndexHtml alone
	}
	loaded, err := p.runLoaders(module)
	if err == nil && !loaded {
		err = ReadText(module)
	}
	if err != nil {
		return err
	}
	module.Loader = api.LoaderText
	return p.runTransformers(p.sourceTransformers(), module)
}

// sourceTransformers returns those that see a page or a style sheet in its own language.
func (p *Pipeline) sourceTransformers() []plugin.Plugin {
	return slices.DeleteFunc(slices.Concat(p.beforeVue, p.afterVue), func(other plugin.Plugin) bool { return orderOf(other) == plugin.Post })
}

// DevStage is the last step of a script in a development server.
func (p *Pipeline) DevStage(module *plugin.Module) error {
	if _, isTraced := p.traces.Load(module); isTraced {
		return nil // no page gets it
	}
	isScript := loaders.IsScript(module.Loader) || module.Loader == api.LoaderJSON
	if p.dev.Script == nil || len(p.workers) > 0 || !isScript || len(module.Errors) > 0 {
		return nil
	}
	if isComponent := module.Component != nil && module.Block == nil; !isComponent && p.Config.Resolve.InPackage(module.Path) {
		return nil
	}
	return p.dev.Script(module)
}

// report adds the warnings among diagnostics to a module, and returns the errors.
func report(module *plugin.Module, diagnostics diag.List) error {
	for _, diagnostic := range diagnostics {
		if diagnostic.Warning {
			module.Warnings = append(module.Warnings, plugin.Message(diagnostic))
		}
	}
	return diagnostics.Err()
}
