// Package devserver serves a Vue project from memory, with hot updates, as an http.Handler.
//
// A page loads one esbuild bundle, whose modules enter themselves in a registry in the browser. When a file is saved,
// only the modules made from it are built again, each with its imports redirected to that registry. Each tab then gets,
// over its WebSocket, the modules that it must run again. The whole bundle is rebuilt when imports change, when a page
// asks for it, and when nothing has gone on for a while.
package devserver

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/app"
	"github.com/esvue/esvue/internal/paths"
	"github.com/esvue/esvue/internal/watch"
)

// Options describe a development server. The zero value serves index.html of the working directory at "/".
type Options struct {
	// App describes the project, as it does for app.Build. Its Base is the prefix that the handler is mounted under,
	// and its Server holds the proxies and the allowed hosts.
	App app.Options

	// Log receives errors, warnings and a line for each update. The default is os.Stderr.
	Log io.Writer

	// Color allows terminal colours in Log.
	Color bool
}

// A Server is the handler for one project. Its methods may be called from many goroutines.
type Server struct {
	options Options
	id      string // tells this server's bundles from those of an earlier run
	log     *logger
	watcher *watch.Watcher
	loads   recorder
	ctx     context.Context // ends with Close
	cancel  context.CancelFunc
	close   func() error

	// Requests read these without waiting for a build.
	site    atomic.Pointer[site]
	bundles sync.Map                         // by name
	idle    atomic.Pointer[api.BuildContext] // a rebuild that nobody waits for

	enter sync.RWMutex // keeps work.Add and Close apart
	work  sync.WaitGroup

	// mu is held for the whole of each build and update, and guards the rest.
	mu       sync.Mutex
	project  *app.Project    // nil while its config is broken
	config   []string        // files whose change needs a new project
	inputs   map[string]bool // files that builds and pages have read
	scripts  []string        // entries that Tags has added to the project's own
	bundler  *bundler
	graph    *graph  // of the last build that worked; nil before one has
	current  *bundle // likewise
	outdated bool    // files have changed since current was built
	relinked bool    // and with them the names that a module imports or exports
	errors   []api.Message
	epoch    int // a tab that loaded in an earlier one must reload
	revision int // counts changes to the graph
	builds   int
	tabs     map[*tab]bool
}

// New reads the project's config, and starts to watch and build it in the background. Errors in the project do not
// fail New: they show in the log and in the browser until they are mended. The caller must Close the server.
func New(options Options) (*Server, error) {
	if options.Log == nil {
		options.Log = os.Stderr
	}
	root, err := paths.RealFolder(options.App.Root)
	if err != nil {
		return nil, err
	}
	options.App.Root = root
	watcher, err := watch.New()
	if err != nil {
		return nil, err
	}
	s := &Server{
		options:  options,
		id:       rand.Text()[:10],
		log:      &logger{out: options.Log, color: options.Color},
		watcher:  watcher,
		tabs:     map[*tab]bool{},
		outdated: true,
	}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	s.close = sync.OnceValue(s.shutDown)
	s.open()
	s.readPages()
	s.work.Go(s.run)
	return s, nil
}

// Settings returns the project's options as they stand, with its config and the defaults filled in.
func (s *Server) Settings() app.Options {
	settings := s.site.Load().settings
	settings.Base = s.site.Load().base
	return settings
}

// Close ends the server's connections, goroutines, watcher and child processes, and waits for them.
// Later requests get status 503.
func (s *Server) Close() error { return s.close() }

func (s *Server) shutDown() error {
	s.enter.Lock()
	s.cancel()
	s.enter.Unlock()
	err := s.watcher.Close()
	s.interrupt()
	// Ending the child processes first frees a build that is waiting for one.
	if project := s.site.Load().project; project != nil {
		err = errors.Join(err, project.Close())
	}
	s.work.Wait()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.bundles.Clear()
	return errors.Join(err, s.closeProject())
}

// begin counts a request among the work that Close waits for, unless Close has been called.
func (s *Server) begin() bool {
	s.enter.RLock()
	defer s.enter.RUnlock()
	if s.ctx.Err() != nil {
		return false
	}
	s.work.Add(1)
	return true
}

// open replaces the project with one that has read its config afresh.
func (s *Server) open() {
	s.log.problem(s.closeProject())
	s.epoch++
	s.graph, s.current, s.outdated = nil, nil, true

	project, err := app.OpenDev(s.options.App, app.DevStages{Script: s.loads.script, Style: s.loads.style})
	next := s.site.Load()
	if err != nil {
		if next == nil {
			next = s.newSite(s.options.App)
		}
		// The settings of the last config that worked keep open tabs and proxies going.
		next = next.with(func(next *site) { next.project, next.pages = nil, nil })
		s.setErrors(app.Messages(err))
	} else {
		s.project, s.config = project, project.ConfigFiles()
		s.loads.root = project.Options().Root
		next = s.newSite(project.Options())
		next.project = project
		s.log.messages(api.WarningMessage, project.Warnings())
	}
	s.site.Store(next)
}

func (s *Server) closeProject() error {
	s.bundler.dispose()
	project := s.project
	s.project, s.bundler = nil, nil
	if site := s.site.Load(); site != nil {
		site.closeIdleConnections()
	}
	if project == nil {
		return nil
	}
	return project.Close()
}

// setErrors records the outcome of a build, and logs it if it is news.
func (s *Server) setErrors(messages []api.Message) {
	if !slices.Equal(problemsOf(messages), problemsOf(s.errors)) && s.ctx.Err() == nil {
		s.log.messages(api.ErrorMessage, messages)
		if len(messages) == 0 {
			s.log.line("no errors")
		}
	}
	s.errors = messages
}
