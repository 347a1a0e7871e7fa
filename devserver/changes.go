package devserver

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/esvue/esvue/internal/paths"
	"github.com/esvue/esvue/internal/watch"
)

const (
	// Some time after the last change the bundle is rebuilt, so that the next page load finds it ready. A save has to wait
	// for that build to stop, so it comes late: early only if it may bring to light an import of a missing name.
	idleTime, relinkTime = 15 * time.Second, time.Second

	// With more than mostRefreshed modules to look at, a whole build is the quicker way.
	mostRefreshed = 64
)

// run makes the first build, then follows the project's files until the server closes.
func (s *Server) run() {
	s.locked(func() {
		s.watchTree()
		if s.outdated {
			s.rebuild(false)
		}
	})
	idle := time.NewTimer(idleTime)
	defer idle.Stop()
	for {
		select {
		case batch, open := <-s.watcher.Changes():
			if !open {
				return
			}
			s.interrupt()
			s.locked(func() {
				if s.apply(batch); s.relinked {
					idle.Reset(relinkTime)
				} else {
					idle.Reset(idleTime)
				}
			})
		case <-idle.C:
			s.work.Go(func() {
				s.locked(func() {
					if s.outdated {
						s.rebuild(true)
					}
				})
			})
		}
	}
}

// locked does a piece of work, and brings the tabs up to date with it.
func (s *Server) locked(work func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() == nil {
		work()
		s.updateTabs()
	}
}

// watchTree watches all of the root, because a file that does not exist yet may mend an error or match a glob.
func (s *Server) watchTree() {
	settings := s.site.Load().settings
	skip := func(dir string) bool { return dir == settings.Outdir }
	s.log.problem(s.watcher.Tree(s.options.App.Root, skip))
	if s.project != nil {
		s.log.problem(s.watcher.Tree(settings.Root, skip))
		if settings.PublicDir != "" {
			s.log.problem(s.watcher.Tree(settings.PublicDir, nil))
		}
	}
	s.log.problem(s.watcher.Files(s.config...))
	if config := s.options.App.Config; filepath.IsAbs(config) {
		s.log.problem(s.watcher.Files(config))
	}
}

// watchInputs adds what builds have read from outside the root, or from its hidden folders.
func (s *Server) watchInputs() {
	files, dirs := s.project.Watched()
	s.inputs = make(map[string]bool, len(files))
	for _, file := range files {
		s.inputs[file] = true
	}
	s.log.problem(s.watcher.Files(files...))
	s.log.problem(s.watcher.Folders(dirs...))
}

func outsidePackages(files []string) []string {
	return slices.DeleteFunc(slices.Clone(files), paths.InNodeModules)
}

// apply brings the graph up to date with changed files, by the shortest way that is sure to be right.
func (s *Server) apply(batch watch.Batch) {
	if batch.Err != nil || s.project == nil || slices.ContainsFunc(batch.Paths, s.isConfig) {
		s.log.problem(batch.Err)
		s.open()
		s.watchTree()
		s.rebuild(false)
		return
	}
	s.project.Invalidate(batch.Paths...)
	var change change
	for _, path := range batch.Paths {
		s.assess(&change, path)
	}
	if change.reload {
		s.epoch++
	}
	whole := change.reload || change.whole || len(s.errors) > 0 || s.graph == nil || len(change.modules) > mostRefreshed
	switch {
	case whole:
		s.rebuild(false)
	case len(change.modules) == 0:
	case s.refresh(change.modules):
		s.outdated = true
	default:
		s.rebuild(false)
	}
}

// isConfig also takes a change of packages for a reason to start afresh, as node_modules is not watched.
func (s *Server) isConfig(path string) bool {
	switch filepath.Base(path) {
	case "package.json", "package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock":
		if filepath.Dir(path) == s.loads.root {
			return true
		}
	}
	return slices.ContainsFunc(s.config, func(file string) bool { return paths.Within(path, file) })
}

// A change is what a batch of files calls for.
type change struct {
	modules []*module // to load again
	whole   bool      // imports may lead elsewhere now
	reload  bool      // pages may hold something that no module stands for
}

func (s *Server) assess(c *change, path string) {
	site := s.site.Load()
	info, err := os.Stat(path)
	isFile := err == nil && !info.IsDir()
	if public := site.settings.PublicDir; public != "" && paths.Within(public, path) && !isScratch(path) {
		c.reload = true
	}
	if _, known := site.pages[site.nameOf(path)]; known && isPage(path) || filepath.Base(path) == "package.json" {
		c.whole = true
	}
	if s.graph == nil || isScratch(path) && !s.isRead(path) {
		return
	}
	for _, m := range s.graph.madeFrom(path) {
		if len(c.modules) <= mostRefreshed && !slices.Contains(c.modules, m) {
			c.modules = append(c.modules, m)
		}
	}
	switch {
	case s.graph.unstaged[paths.Relative(s.loads.root, path)]:
		c.reload = true
	case isFile && s.isRead(path):
	case s.isRead(path) || s.graph.stems[stem(path)] || s.graph.stems[path]:
		c.whole = true // it has gone, or may take the place of another file
	case s.inputs[path]:
		c.whole = true // a page may refer to it
	case !isFile && !c.whole:
		c.whole = s.graph.readsBeneath(path)
	}
}

func (s *Server) isRead(file string) bool { return s.graph != nil && len(s.graph.readers[file]) > 0 }

// isScratch knows the files that editors and systems keep beside people's own.
func isScratch(path string) bool {
	name := filepath.Base(path)
	ext := filepath.Ext(name)
	return strings.HasSuffix(name, "~") || strings.HasPrefix(name, ".#") || name == ".DS_Store" || name == "4913" ||
		ext == ".swp" || ext == ".swx" || ext == ".tmp"
}
