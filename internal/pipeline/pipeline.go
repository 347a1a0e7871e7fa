// Package pipeline takes each module of a build through ordered hooks, as Vite does. Built-in steps, users' Go plugins and
// the bridge to a config's plugins all implement the interfaces of package plugin, and run in this order:
//
//	resolve:   aliases, Pre, files and packages, the others
//	load:      Pre, workers, WebAssembly and assets, the others, the file itself
//	transform: Pre, preprocessors, TypeScript, JSON, BeforeVue, Vue, Normal, style sheets, globs and URLs, Post
package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/base/timing"
	"github.com/esvue/esvue/internal/build/asset"
	"github.com/esvue/esvue/internal/build/config"
	"github.com/esvue/esvue/internal/build/resolve"
	"github.com/esvue/esvue/internal/node/preprocess"
	"github.com/esvue/esvue/internal/project/fscache"
	"github.com/esvue/esvue/plugin"
)

// A Pipeline serves any number of esbuild's builds of one project, also at once.
type Pipeline struct {
	*shared
	workers []string // the workers being bundled, outermost first; empty for pages and entries

	plugins             []plugin.Plugin // the users'
	resolvers           []plugin.Plugin
	loaders             []plugin.Plugin
	beforeVue, afterVue []plugin.Plugin // the transformers
	vue                 api.Plugin

	traces  sync.Map // by module, the function that Trace records it with
	latest  atomic.Pointer[run]
	barrels atomic.Pointer[fscache.Memo[string, *barrel]] // by id; set from Start to End
	loaded  atomic.Pointer[loadMemo]                      // set during a Build in which plugins take part
}

// shared is what a project's pipeline has in common with those of its workers.
type shared struct {
	Config *config.Config
	Assets *asset.Store

	ctx       context.Context
	dev       DevStages
	styles    *preprocess.Runner
	resolver  atomic.Pointer[resolve.Resolver]
	styleView atomic.Pointer[preprocess.View]
	linking   atomic.Bool // a Build is under way, whose modules go to the linker
	records
}

// DevStages end each module's way in a development server.
type DevStages struct {
	Script plugin.Step
	Style  func(module *plugin.Module, id, css string) string
}

// New returns the pipeline of a project, which fails all work once ctx has ended. The caller must Close it.
func New(ctx context.Context, c *config.Config, dev DevStages, builtIn ...plugin.Plugin) *Pipeline {
	s := &shared{Config: c, Assets: asset.NewStore(c), ctx: ctx, dev: dev, styles: preprocess.New(c.Styles)}
	s.styles.Warm()
	s.forgetDisk()
	p := s.newPipeline(slices.Concat(c.ModulePlugins(false), builtIn), nil)
	c.ConnectPlugins(p)
	return p
}

// Close ends the preprocessors.
func (p *Pipeline) Close() { p.styles.Close() }

// ConfigFiles lists the files that configure PostCSS, or would.
func (p *Pipeline) ConfigFiles() []string { return p.styles.ConfigFiles() }

func (s *shared) newPipeline(plugins []plugin.Plugin, workers []string) *Pipeline {
	p := &Pipeline{shared: s, plugins: plugins, workers: workers}
	pre, early := withOrder(plugins, plugin.Pre), withOrder(plugins, plugin.BeforeVue)
	normal, post := withOrder(plugins, plugin.Normal), withOrder(plugins, plugin.Post)

	beforeVue := slices.Concat(pre, []plugin.Plugin{
		resolveStep(p.resolveFile),
		loadStep(p.loadBuiltIn),
		transformStep(p.compileStyle),
		transformStep(p.compileScript),
		transformStep(p.compileJSON),
	}, early)
	afterVue := slices.Concat(normal, []plugin.Plugin{
		transformStep(p.finishStyle),
		transformStep(p.parseRuntimeAhead),
		transformStep(p.expand),
	}, post)

	all := slices.Concat(beforeVue, afterVue)
	p.resolvers, p.loaders = having[plugin.Resolver](all), having[plugin.Loader](all)
	p.beforeVue, p.afterVue = having[plugin.Transformer](beforeVue), having[plugin.Transformer](afterVue)
	p.vue = plugin.New(p.vueOptions())
	return p
}

func orderOf(p plugin.Plugin) plugin.Order {
	if enforcer, ok := p.(plugin.Enforcer); ok {
		return enforcer.Enforce()
	}
	return plugin.Normal
}

func withOrder(plugins []plugin.Plugin, order plugin.Order) []plugin.Plugin {
	return slices.DeleteFunc(slices.Clone(plugins), func(p plugin.Plugin) bool { return orderOf(p) != order })
}

// having returns the plugins that have a hook.
func having[Hook any](plugins []plugin.Plugin) []plugin.Plugin {
	return slices.DeleteFunc(slices.Clone(plugins), func(p plugin.Plugin) bool {
		_, ok := p.(Hook)
		return !ok
	})
}

// The built-in steps are functions. They have no name, since to users they are the build itself.
type (
	resolveStep   func(plugin.Import) (plugin.Resolved, error)
	loadStep      func(*plugin.Module) (bool, error)
	transformStep func(*plugin.Module) error
)

func (resolveStep) Name() string   { return "" }
func (loadStep) Name() string      { return "" }
func (transformStep) Name() string { return "" }

func (step resolveStep) ResolveID(_ plugin.Context, request plugin.Import) (plugin.Resolved, error) {
	return step(request)
}

func (step loadStep) Load(_ plugin.Context, module *plugin.Module) (bool, error) { return step(module) }

func (step transformStep) Transform(_ plugin.Context, module *plugin.Module) error {
	return step(module)
}

// blame names a plugin and its hook in an error. It returns nil for nil.
func blame(culprit plugin.Plugin, hook string, err error) error {
	if err == nil || culprit.Name() == "" || errors.Is(err, context.Canceled) {
		return err
	}
	return fmt.Errorf("plugin %q, in %s: %w", culprit.Name(), hook, err)
}

// Start forgets what earlier builds loaded, and runs the plugins' BuildStart hooks. Until End, plugins see each module
// once, however often it is asked for.
func (p *Pipeline) Start() error {
	p.clear()
	p.Assets.Clear()
	p.barrels.Store(new(fscache.Memo[string, *barrel]))
	p.forgetDisk()
	if !p.Config.Dev {
		p.loaded.Store(new(loadMemo))
		p.linking.Store(true)
	}
	for _, starter := range having[plugin.Starter](p.plugins) {
		if err := starter.(plugin.Starter).BuildStart(p.contextFor(nil)); err != nil {
			return blame(starter, "BuildStart", err)
		}
	}
	return nil
}

// End frees what Start began to keep.
func (p *Pipeline) End() {
	p.loaded.Store(nil)
	p.linking.Store(false)
	p.barrels.Store(nil)
	p.forgetDisk()
}

// Invalidate forgets what is known of files that have changed, appeared or gone.
func (p *Pipeline) Invalidate(paths ...string) {
	if p.barrels.Load() != nil && slices.ContainsFunc(paths, p.Config.Resolve.InPackage) {
		p.barrels.Store(new(fscache.Memo[string, *barrel]))
	}
	p.forgetDisk()
	p.preprocessed.DeleteFunc(func(entry preprocessed) bool { return slices.ContainsFunc(paths, entry.dependsOn) })
}

func (s *shared) forgetDisk() {
	s.resolver.Store(resolve.New(s.Config.Resolve))
	s.styleView.Store(new(preprocess.View))
}

// Timings returns where the time has gone since the last call, or nil if the config does not ask for that.
func (s *shared) Timings() []timing.Timing {
	s.styles.CollectTimings()
	return s.Config.Timer.Take()
}

// Files returns the resolver of files and packages, with its view of the disk.
func (s *shared) Files() *resolve.Resolver { return s.resolver.Load() }

// TransformPage runs the TransformIndexHTML hooks of the Pre plugins, or else those of all the others.
func (p *Pipeline) TransformPage(pre bool, file, html string) (string, error) {
	return p.TransformPageIn(p.ctx, pre, file, html)
}

// TransformPageIn is TransformPage with hooks that see the values of ctx.
func (p *Pipeline) TransformPageIn(ctx context.Context, pre bool, file, html string) (_ string, err error) {
	for _, transformer := range having[plugin.PageTransformer](p.plugins) {
		if (orderOf(transformer) == plugin.Pre) != pre {
			continue
		}
		if html, err = transformer.(plugin.PageTransformer).TransformIndexHTML(&hookContext{Context: ctx, pipeline: p}, file, html); err != nil {
			return "", blame(transformer, "TransformIndexHTML", err)
		}
	}
	return html, nil
}
