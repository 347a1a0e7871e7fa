package pipeline

import (
	"iter"

	"github.com/esvue/esvue/plugin"
)

// A group is a plugin that runs several others in one go.
type group interface {
	Members() iter.Seq2[string, plugin.Plugin]
}

// Trace takes a component through its transform hooks, apart from any build, with compile in the place of Vue's plugin.
// It calls record after each plugin that sees the module, and with "" after steps of the pipeline's own.
func (p *Pipeline) Trace(module *plugin.Module, compile func(plugin.Options) error, record func(plugin string)) error {
	p.traces.Store(module, record)
	defer p.traces.Delete(module)
	defer record("")
	vue := p.vueOptions()
	return p.watching(vue.Before, func(*plugin.Module) error { return compile(vue) }, vue.After)(module)
}

// traced puts a step that records between the transformers, if the module is being traced.
func (p *Pipeline) traced(transformers []plugin.Plugin, module *plugin.Module) []plugin.Plugin {
	record, ok := p.traces.Load(module)
	if !ok {
		return transformers
	}
	recorder := func(name string) plugin.Plugin {
		return transformStep(func(*plugin.Module) error {
			record.(func(string))(name)
			return nil
		})
	}
	steps := []plugin.Plugin{recorder("")}
	add := func(name string, transformer plugin.Plugin) {
		if _, isBuiltIn := transformer.(transformStep); isBuiltIn || wants(transformer, module.ID()) {
			steps = append(steps, transformer, recorder(name))
		}
	}
	for _, transformer := range transformers {
		if several, ok := transformer.(group); ok {
			for name, member := range several.Members() {
				add(name, member)
			}
		} else {
			add(transformer.Name(), transformer)
		}
	}
	return steps
}
