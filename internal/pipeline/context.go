package pipeline

import (
	"context"
	"slices"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin"
)

// A hookContext is the plugin.Context of the hooks that work on one module, or on none.
type hookContext struct {
	context.Context
	pipeline *Pipeline
	module   *plugin.Module
	asking   []int // the resolvers that wait for this answer, by their places
}

func (p *Pipeline) contextFor(module *plugin.Module) *hookContext {
	return &hookContext{Context: p.ctx, pipeline: p, module: module}
}

func (c *hookContext) Resolve(request plugin.Import) (plugin.Resolved, error) {
	return c.pipeline.resolveID(hookContext{Context: c.Context, pipeline: c.pipeline, asking: slices.Clip(c.asking)}, request)
}

func (c *hookContext) AddWatchFile(path string) {
	if c.module == nil {
		c.pipeline.Watch([]string{path}, nil)
		return
	}
	c.module.WatchFiles = append(c.module.WatchFiles, path)
}

func (c *hookContext) Warn(warning api.Message) {
	if c.module == nil {
		c.pipeline.warn(warning)
		return
	}
	c.module.Warnings = append(c.module.Warnings, warning)
}

// Context returns the context for hooks that work on no module.
func (p *Pipeline) Context() plugin.Context { return p.contextFor(nil) }
