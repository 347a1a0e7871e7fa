// Package devserver serves a Vue project from memory, with hot updates, as an http.Handler.
//
// A page loads one bundle of what its scripts import, whose modules enter themselves in a registry in the browser. A
// dynamic import gets another of just the modules that the page lacks. When a file is saved, only the modules made from it
// are loaded again, and each tab gets, over its WebSocket, those that it must run again. The plugins of a Vite config see
// Vite's server API.
package devserver

import (
	"context"
	"crypto/rand"
	"io"
	"net"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/app"
	"github.com/esvue/esvue/internal/project/paths"
	"github.com/esvue/esvue/internal/project/watch"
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
	id      string // tells this server's scripts from those of an earlier run
	log     *logger
	watcher *watch.Watcher
	ctx     context.Context // ends with Close
	cancel  context.CancelFunc
	close   func() error

	// Requests and plugins use these without waiting for a build.
	site     atomic.Pointer[site]
	address  atomic.Pointer[address]
	pieces   sync.Map // by name
	clients  sync.Map // the tabs, by number
	lastTab  atomic.Int64
	changes  atomic.Int64 // counts the batches of changes on disk
	chores   chores
	backdoor backdoor
	opening  sync.RWMutex // requests wait while the project is being opened

	enter sync.RWMutex // keeps work.Add and Close apart
	work  sync.WaitGroup

	// mu is held for the whole of each build and update, and guards the rest, and the project's graph.
	mu      sync.Mutex
	project *project      // nil while its config is broken
	config  []string      // files whose change needs a new project
	scripts []string      // entries that pages of other servers load, beside the project's own
	errors  []api.Message // what stops the whole project
	logged  []api.Message // the errors that the log last showed
	epoch   int           // a tab that loaded in an earlier one must reload
	builds  int
	tabs    map[*tab]bool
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
		options: options,
		id:      rand.Text()[:10],
		log:     &logger{out: options.Log, color: options.Color},
		watcher: watcher,
		tabs:    map[*tab]bool{},
		chores:  chores{added: make(chan struct{}, 1)},
	}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	s.close = sync.OnceValue(s.shutDown)
	s.open()
	s.work.Go(s.run)
	return s, nil
}

// Settings returns the project's options as they stand, with its config and the defaults filled in.
func (s *Server) Settings() app.Options {
	site := s.site.Load()
	settings := site.settings
	settings.Base = site.base
	return settings
}

// An address is where the server can be reached.
type address struct {
	*net.TCPAddr
	secure bool
}

// Listening tells the config's plugins where the server can be reached, and whether by HTTPS. Some write that down for a
// backend to find. Without this call they learn it from the first request.
func (s *Server) Listening(at *net.TCPAddr, secure bool) {
	if s.address.CompareAndSwap(nil, &address{at, secure}) {
		s.announce(s.site.Load())
	}
}

// Close ends the server's connections, goroutines, watcher and child processes, and waits for them.
// Later requests get status 503.
func (s *Server) Close() error { return s.close() }

func (s *Server) shutDown() error {
	s.enter.Lock()
	s.cancel()
	s.enter.Unlock()
	err := s.watcher.Close()
	// Ending the child processes first frees a build that is waiting for one.
	if project := s.site.Load().project; project != nil {
		project.stop()
	}
	s.backdoor.close()
	s.work.Wait()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closeProject()
	return err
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

// report logs the outcome of a build, if it is news.
func (s *Server) report(errors []api.Message) {
	if slices.Equal(problemsOf(errors), problemsOf(s.logged)) || s.ctx.Err() != nil {
		return
	}
	s.logged = errors
	s.log.messages(api.ErrorMessage, errors)
	if len(errors) == 0 {
		s.log.line("no errors")
	}
}
