package pipeline

import (
	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/node/viteconfig"
)

// ForSSR returns a pipeline for the modules that a development server's plugins run under Node. It shares p's assets and
// preprocessors, and needs no Close.
func (p *Pipeline) ForSSR() *Pipeline {
	s := &shared{Config: p.Config.ForSSR(), Assets: p.Assets, ctx: viteconfig.ForSSR(p.ctx), styles: p.styles}
	s.forgetDisk()
	return s.newPipeline(p.plugins, nil)
}

// Locate answers for an id that needs no resolving, as an OnResolve callback does.
func (p *Pipeline) Locate(id string) (found api.OnResolveResult) {
	found.Namespace, found.Path, found.Suffix = p.locate(id)
	return found
}
