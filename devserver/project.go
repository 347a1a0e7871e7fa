package devserver

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/devserver/internal/graph"
	"github.com/esvue/esvue/internal/base/syncmap"
	"github.com/esvue/esvue/internal/build/config"
	"github.com/esvue/esvue/internal/build/page"
	"github.com/esvue/esvue/internal/bundler/messages"
	"github.com/esvue/esvue/internal/pipeline"
	"github.com/esvue/esvue/internal/project/install"
	"github.com/esvue/esvue/internal/project/watch"
	"github.com/esvue/esvue/plugin"
)

// A project is one reading of the config, and all that has been made under it.
type project struct {
	*page.Pages
	life context.Context
	stop func() // ends its child processes

	read  syncmap.Map[readPage] // by name
	named syncmap.Map[bool]     // the paths, after the base, of the modules that served pages load by URL

	// These are for a config whose plugins use the server.
	hasPlugins atomic.Bool
	routes     atomic.Pointer[routes]
	ssr        atomic.Pointer[pipeline.Pipeline] // nil until a plugin needs it, and again after a change on disk
	announced  sync.Once

	// Server.mu guards the rest.
	graph     *graph.Graph
	linked    map[string][]*piece // by key, the newest last
	links     map[string]*link    // by the path of their URLs
	changedAt map[string]int64    // by the name of a page, Server.changes when a file of it last changed
	warnings  map[problem]bool    // those that have been logged
	listing   watch.Listing
	warm      bool // its first page has been linked
	explored  bool // so have its other inputs
	doubted   bool // files have changed that plugins may have looked at without saying so
}

// open replaces the project with one that has read its config afresh.
func (s *Server) open() {
	s.opening.Lock()
	defer s.opening.Unlock()
	s.closeProject()
	s.epoch++
	s.errors = messages.Of(s.openProject())
	if s.errors != nil {
		s.closeProject()
		// The settings of the last config that worked keep open tabs and proxies going.
		settings := s.options.App
		if last := s.site.Load(); last != nil {
			settings = last.settings
		}
		s.site.Store(s.newSite(settings, nil))
	}
	s.report(s.errors)
	s.announce(s.site.Load())
}

func (s *Server) openProject() (err error) {
	defer messages.Recover(&err)
	options := s.options.App
	if options.Install {
		if err := install.Ensure(cmp.Or(options.StopInstall, s.ctx), options.Root, options.InstallProgress); err != nil {
			return err
		}
	}
	urls := &urlResolver{}
	options.Plugins = append([]plugin.Plugin{urls}, options.Plugins...)
	c, err := config.Load(s.ctx, options, true)
	if err != nil {
		return err
	}

	stages := new(graph.Stages)
	life, end := context.WithCancel(context.Background())
	p := &project{life: life, linked: map[string][]*piece{}, links: map[string]*link{}, changedAt: map[string]int64{}, warnings: map[problem]bool{}}
	p.Pages = page.New(life, c, pipeline.DevStages{Script: stages.Script, Style: stages.Style})
	p.stop = sync.OnceFunc(func() {
		p.closePlugins()
		end()
		p.Close()
		c.Close()
	})
	s.project, s.config = p, slices.Concat(c.Files, p.ConfigFiles())
	settings := c.Options
	settings.Plugins = s.options.App.Plugins
	site := s.newSite(settings, p)
	urls.base = site.base
	s.site.Store(site)
	s.watcher.Poll(settings.Server.Watch.Poll)
	s.warn(c.Warnings)

	if p.graph, err = graph.New(p.Pages, stages); err != nil {
		return err
	}
	if err := s.startPlugins(site); err != nil {
		return err
	}
	if err := p.Start(); err != nil {
		return err
	}
	// A development server starts once, so what a plugin reads then is as good as config.
	read, _ := p.Watched()
	s.config = append(s.config, read...)
	s.warn(p.TakeWarnings())
	return nil
}

func (s *Server) closeProject() {
	if site := s.site.Load(); site != nil {
		site.proxies.CloseIdleConnections()
	}
	s.pieces.Clear()
	if p := s.project; p != nil {
		s.project = nil
		p.stop()
		if p.graph != nil {
			p.graph.Close()
		}
	}
}

// warn logs each warning once.
func (s *Server) warn(warnings []api.Message) {
	for _, warning := range warnings {
		if key := problemOf(warning); !s.project.warnings[key] {
			s.project.warnings[key] = true
			s.log.messages(api.WarningMessage, []api.Message{warning})
		}
	}
}

// A urlResolver resolves the URLs that only a development server has.
type urlResolver struct{ base string }

const (
	idFolder   = "@id/"
	viteClient = "@vite/client"
)

func (*urlResolver) Name() string          { return "esvue:urls" }
func (*urlResolver) Enforce() plugin.Order { return plugin.Pre }

func (u *urlResolver) ResolveID(c plugin.Context, request plugin.Import) (plugin.Resolved, error) {
	name, isURL := strings.CutPrefix(request.Specifier, u.base)
	if !isURL {
		name, isURL = strings.CutPrefix(request.Specifier, "/")
	}
	id, isID := strings.CutPrefix(name, idFolder)
	switch {
	case isURL && name == viteClient:
		return plugin.Resolved{ID: u.base + viteClient, External: true}, nil
	case !isURL || !isID:
		return plugin.Resolved{}, nil
	case strings.HasPrefix(id, "__x00__"):
		return plugin.Resolved{ID: "\x00" + id[len("__x00__"):]}, nil
	}
	request.Specifier = id
	return c.Resolve(request)
}
