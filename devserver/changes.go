package devserver

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/esvue/esvue/devserver/internal/graph"
	"github.com/esvue/esvue/internal/project/fscache"
	"github.com/esvue/esvue/internal/project/install"
	"github.com/esvue/esvue/internal/project/paths"
	"github.com/esvue/esvue/internal/project/watch"
)

// chores is work that needs Server.mu, from those who must not wait for that: a build may be waiting for them.
type chores struct {
	mu      sync.Mutex
	waiting []func()
	added   chan struct{}
}

func (c *chores) take() (waiting []func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	waiting, c.waiting = c.waiting, nil
	return waiting
}

// later has a chore done, before any further build, unless the project has been replaced by then.
func (s *Server) later(p *project, chore func()) {
	s.chores.mu.Lock()
	s.chores.waiting = append(s.chores.waiting, func() {
		if s.project == p {
			chore()
		}
	})
	s.chores.mu.Unlock()
	s.wake()
}

// wake has run catch up with what has been built, and update the tabs.
func (s *Server) wake() {
	select {
	case s.chores.added <- struct{}{}:
	default:
	}
}

// run makes the first build, then follows the project's files until the server closes.
func (s *Server) run() {
	s.update(func() {
		s.watchProject()
		s.warmUp()
	})
	for {
		select {
		case batch, open := <-s.watcher.Changes():
			if !open {
				return
			}
			s.update(func() { s.apply(batch) })
		case <-s.chores.added:
			s.update(func() {})
		}
	}
}

// locked does a piece of work after the chores, unless the server has been closed.
func (s *Server) locked(work func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() == nil {
		s.doChores()
		work()
	}
}

func (s *Server) doChores() {
	for _, chore := range s.chores.take() {
		chore()
	}
}

// update does a piece of work, and brings the tabs up to date with it.
func (s *Server) update(work func()) {
	s.locked(func() {
		work()
		s.doChores()
		s.updateTabs()
		s.watchInputs()
	})
}

// installMarks are the files that package managers write last.
func installMarks(root string) (marks []string) {
	for dir := range fscache.Ancestors(root) {
		if modules := filepath.Join(dir, "node_modules"); dir == root || paths.Exists(modules) {
			for _, name := range []string{".package-lock.json", ".modules.yaml", ".yarn-integrity", ".yarn-state.yml", install.StampName} {
				marks = append(marks, filepath.Join(modules, name))
			}
		}
	}
	return marks
}

// watchProject watches all of the root, because a new file may match a glob or matter to a plugin.
func (s *Server) watchProject() {
	site := s.site.Load()
	s.watchTree(site, s.options.App.Root)
	s.config = append(s.config, installMarks(s.options.App.Root)...)
	s.config = append(s.config, filepath.Join(s.options.App.Root, "package.json"))
	if config := s.options.App.Config; filepath.IsAbs(config) {
		s.config = append(s.config, config)
	}
	slices.Sort(s.config)
	s.config = slices.Compact(s.config)
	s.log.problem(s.watcher.Files(s.config...))
	if s.project == nil {
		return
	}
	if site.settings.Root != s.options.App.Root {
		s.watchTree(site, site.settings.Root)
	}
	if public := site.settings.PublicDir; public != "" {
		s.log.problem(s.watcher.Tree(public, nil))
	}
}

func (s *Server) watchTree(site *site, dir string) {
	s.log.problem(s.watcher.Tree(dir, site.isUnwatched))
	if p := s.project; p != nil && p.listing != nil {
		p.listing.Add(dir, site.isUnwatched)
	}
}

func (s *site) isUnwatched(dir string) bool { return dir == s.settings.Outdir || s.isIgnored(dir) }

func (s *site) isIgnored(path string) bool {
	ignored := s.settings.Server.Watch.Ignored
	return ignored != nil && s.project != nil && ignored(path)
}

// watchInputs watches what builds have read or looked for.
func (s *Server) watchInputs() {
	p, site := s.project, s.site.Load()
	if p == nil {
		return
	}
	news := p.graph.TakeInputs()
	root := site.settings.Root
	s.watchFiles(slices.DeleteFunc(news.Files, func(file string) bool { return isAroundRoot(root, file) }))
	for _, dir := range news.Trees {
		if !p.Config.Resolve.InPackage(dir) {
			s.watchTree(site, dir)
		}
	}
	if len(news.Missed) > 0 {
		s.later(p, func() { s.changeGraph(news.Missed) })
	}
}

func (s *Server) watchFiles(files []string) {
	s.log.problem(s.watcher.Files(files...))
	if listing := s.project.listing; listing != nil {
		for _, file := range files {
			if _, known := listing[file]; !known && !paths.Within(s.project.Config.Root, file) && isFile(file) {
				listing[file] = false
			}
		}
	}
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// isAroundRoot knows what every project looks for in each folder above it. Watching the home folder for that would cost
// more than it gives.
func isAroundRoot(root, path string) bool {
	dir := filepath.Dir(path)
	if dir == root || !paths.Within(dir, root) {
		return false
	}
	isUsual := slices.Contains([]string{"node_modules", "package.json", "tsconfig.json", "jsconfig.json"}, filepath.Base(path))
	return isUsual && !paths.Exists(path)
}

// catchUp makes sure that a page which loads now gets what a fresh start would give, whatever the watcher has seen.
func (s *Server) catchUp() {
	if s.project == nil || len(s.errors) > 0 && s.project.hasPlugins.Load() {
		return // opening it again waits for a save
	}
	s.errors = nil
	if s.project.doubted {
		s.project.doubted = false
		s.project.graph.InvalidateProject()
	}
	if changed := s.project.graph.Verify(); len(changed) > 0 {
		s.changeGraph(changed)
		s.wake()
	}
}

func (s *Server) reopen() {
	s.open()
	s.watchProject()
}

// apply takes in a batch of changes on disk.
func (s *Server) apply(batch watch.Batch) {
	site := s.site.Load()
	changed := slices.DeleteFunc(batch.Paths, func(path string) bool { return isScratch(path) || site.isIgnored(path) })
	if len(changed) == 0 && batch.Err == nil {
		return
	}
	p := s.project
	hasDied := p != nil && len(s.errors) > 0 && p.hasPlugins.Load()
	if batch.Err != nil || p == nil || hasDied || slices.ContainsFunc(changed, s.isConfig) {
		s.log.problem(batch.Err)
		s.reopen()
		return
	}
	s.errors = nil
	if s.changeGraph(changed); s.project == p {
		s.tellPlugins(site, changed)
	}
}

func (s *Server) isConfig(path string) bool {
	// Plugins make node_modules for their caches, which is no reason to start afresh.
	return slices.ContainsFunc(s.config, func(file string) bool {
		return path == file || paths.Within(path, file) && (paths.Exists(file) || filepath.Base(path) != "node_modules")
	})
}

// changeGraph makes stale what was made from changed files.
func (s *Server) changeGraph(changed []string) {
	p := s.project
	s.watchInputs()
	effect := p.graph.Change(changed)
	p.ssr.Store(nil)
	if effect.Reinstalled { // the config's packages may be among them
		s.reopen()
		return
	}
	public := p.Config.PublicDir
	for _, path := range changed {
		if public != "" && paths.Within(public, path) {
			s.epoch++
			p.graph.InvalidateProject()
		}
		isSource := len(p.graph.MadeFrom(path)) > 0 || strings.HasSuffix(path, ".d.ts")
		p.doubted = p.doubted || !isSource && p.Config.VitePlugins != nil
	}
	if slices.ContainsFunc(effect.Stale, (*graph.Module).IsOpaque) {
		s.epoch++
	}
	now := s.changes.Add(1)
	for _, name := range p.read.Keys() {
		if read, _ := p.read.Get(name); slices.ContainsFunc(changed, read.dependsOn) {
			p.changedAt[name] = now
		}
	}
}

// isScratch knows the files that editors and systems keep beside people's own.
func isScratch(path string) bool {
	name := filepath.Base(path)
	ext := filepath.Ext(name)
	return strings.HasSuffix(name, "~") || strings.HasPrefix(name, ".#") || name == ".DS_Store" || name == "4913" ||
		ext == ".swp" || ext == ".swx" || ext == ".tmp"
}
