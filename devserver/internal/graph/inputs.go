package graph

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/esvue/esvue/internal/project/paths"
)

// inputs are the paths that modules were made from, and those that were looked for on the way.
type inputs struct {
	stamps  map[string]stamp
	readers map[string]map[*Module]bool // by file
	listers map[string]map[*Module]bool // by folder, for what is made from the files beneath one
	unnoted []string                    // files that have been read, and have no stamp yet

	// A pass lasts from one change on disk to the next.
	pass      int
	passStart time.Time
}

func newInputs() inputs {
	return inputs{stamps: map[string]stamp{}, readers: map[string]map[*Module]bool{}, listers: map[string]map[*Module]bool{}}
}

// A stamp tells one state of a path from another. That of a missing one is zero.
type stamp struct {
	identity
	size, modified int64 // of a file
}

// An identity is what resolving sees of a path.
type identity struct {
	isFile, isDir bool
	link          string
}

func (i identity) exists() bool { return i.isFile || i.isDir }

func stampOf(path string) (s stamp) {
	info, err := os.Lstat(path)
	if err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		s.link, _ = os.Readlink(path) // what is no link has no target
		info, err = os.Stat(path)
	}
	if err != nil {
		return s
	}
	if s.isDir = info.IsDir(); !s.isDir {
		s.isFile, s.size, s.modified = true, info.Size(), info.ModTime().UnixNano()
	}
	return s
}

// addReader never forgets a file: one too many costs only a needless load.
func (in *inputs) addReader(m *Module, files, dirs []string) {
	for _, file := range files {
		if in.readers[file] == nil {
			in.readers[file] = map[*Module]bool{}
			in.unnoted = append(in.unnoted, file)
		}
		in.readers[file][m] = true
	}
	for _, dir := range dirs {
		if in.listers[dir] == nil {
			in.listers[dir] = map[*Module]bool{}
			in.unnoted = append(in.unnoted, dir)
		}
		in.listers[dir][m] = true
	}
}

// begin starts a pass, with a fresh view of the disk.
func (g *Graph) begin() {
	g.pass++
	g.passStart = time.Now()
	g.hooks.start()
}

// NewInputs are the paths that have come to matter.
type NewInputs struct {
	Files []string // they need not exist; those inside packages are left to Verify
	Trees []string // folders in which any file may matter

	// Missed are the paths that have changed since they were read, which no watcher could tell yet.
	Missed []string
}

// TakeInputs returns, once, what has been read or looked for. Call it before Change, which forgets the latter.
func (g *Graph) TakeInputs() (news NewInputs) {
	disk := g.pages.Files().Disk
	for _, file := range g.unnoted {
		if g.listers[file] != nil {
			news.Trees = append(news.Trees, file)
		} else if real := disk.RealPath(file); real != file { // which also puts each link on the way among what was asked
			g.addAlias(real, file)
		}
	}
	g.unnoted = nil

	var note func(path string, existed bool)
	note = func(path string, existed bool) {
		// Changes are reported by real paths.
		path = filepath.Join(disk.RealPath(filepath.Dir(path)), filepath.Base(path))
		if _, known := g.stamps[path]; known {
			return
		}
		now := stampOf(path)
		g.stamps[path] = now
		// A folder on the way to a file is watched with that file.
		if _, inPackages := g.inPackages(path); !g.isInsidePackage(path) && (inPackages || !now.isDir || now.link != "") {
			news.Files = append(news.Files, path)
		}
		if existed != now.exists() || now.modified > g.passStart.UnixNano() && now.modified < time.Now().UnixNano() {
			g.stamps[path] = stamp{identity: identity{isFile: existed}}
			news.Missed = append(news.Missed, path)
		}
		if target := now.link; target != "" {
			if !filepath.IsAbs(target) {
				target = filepath.Join(filepath.Dir(path), target)
			}
			note(target, now.exists())
		}
	}
	for path, existed := range disk.Asked() {
		// What a package lacks, it lacks until it is installed anew.
		if _, known := g.stamps[path]; !known && (existed || !g.isInsidePackage(path)) {
			note(path, existed)
		}
	}
	return news
}

// addAlias lets a change to a real file reach those that read it through a link.
func (in *inputs) addAlias(real, file string) {
	if in.readers[real] == nil {
		in.readers[real] = map[*Module]bool{}
	}
	maps.Copy(in.readers[real], in.readers[file])
}

// inPackages returns what follows the last node_modules in a path. Hidden folders there hold what plugins generate.
func (g *Graph) inPackages(path string) (parts []string, ok bool) {
	path = filepath.ToSlash(strings.TrimPrefix(path, g.pages.Config.Root))
	at := strings.LastIndex(path, "/node_modules/")
	if at < 0 {
		return nil, false
	}
	rest := path[at+len("/node_modules/"):]
	return strings.Split(strings.Replace(rest, "/", "+", strings.Count(rest[:1], "@")), "/"), rest[0] != '.'
}

// isInsidePackage reports whether a path is part of an installed package, and neither its folder nor its package.json.
func (g *Graph) isInsidePackage(path string) bool {
	parts, ok := g.inPackages(path)
	return ok && len(parts) > 1 && !slices.Equal(parts[1:], []string{"package.json"})
}

// Verify returns the inputs that are no longer as they were. It finds what no watcher reports.
func (g *Graph) Verify() (changed []string) {
	for path, known := range g.stamps {
		if stampOf(path) != known {
			changed = append(changed, path)
		}
	}
	return changed
}

// An Effect is what changes on disk mean for the graph.
type Effect struct {
	Stale       []*Module // they were made from what has changed
	Reinstalled bool      // packages have come, gone or been replaced
}

// Change takes in paths that were written, have appeared or have gone. A folder stands for all beneath it.
func (g *Graph) Change(changed []string) (effect Effect) {
	stale, moved := map[*Module]bool{}, false
	for _, path := range g.withInputsBeneath(changed) {
		maps.Copy(stale, g.readers[path])
		for dir, listers := range g.listers {
			if paths.Within(dir, path) {
				maps.Copy(stale, listers)
			}
		}
		before, known := g.stamps[path]
		if !known {
			continue
		}
		now := stampOf(path)
		g.stamps[path] = now
		// Resolving reads package.json, and tsconfig.json with what that extends.
		isSettings := filepath.Ext(path) == ".json" && (g.readers[path] == nil || filepath.Base(path) == "package.json")
		if before.identity != now.identity || isSettings && before != now {
			_, inPackages := g.inPackages(path)
			moved, effect.Reinstalled = true, effect.Reinstalled || inPackages
		}
	}

	g.pages.Invalidate(changed...)
	g.begin()
	for _, m := range g.modules {
		if len(m.result.Errors) > 0 { // what it lacked may be anywhere
			m.stale = true
		}
	}
	for m := range stale {
		m.stale, m.Quiet = true, false
		effect.Stale = append(effect.Stale, m)
	}
	if moved && !effect.Reinstalled {
		g.resolveAll()
	}
	return effect
}

func (g *Graph) withInputsBeneath(changed []string) []string {
	all := slices.Clone(changed)
	for _, path := range changed {
		if before, known := g.stamps[path]; before.isFile || !known && stampOf(path).isFile {
			continue
		}
		for input := range g.stamps {
			if input != path && paths.Within(path, input) {
				all = append(all, input)
			}
		}
	}
	return all
}

// resolveAll looks again where each import leads, and drops the modules whose files have gone.
func (g *Graph) resolveAll() {
	modules := g.All()
	imports, redirected := make([][]*Edge, len(modules)), make([]bool, len(modules))
	var work sync.WaitGroup
	for i, m := range modules {
		work.Go(func() { imports[i], redirected[i] = g.resolveAgain(m) })
	}
	work.Wait()
	for i, m := range modules {
		g.setImports(m, imports[i])
		if redirected[i] {
			m.redirects++
			m.setVersion()
		}
	}
	// Sheets, URLs and types are resolved while their modules load.
	g.InvalidateProject()
	for _, m := range modules {
		if file := m.File(); file != "" && len(m.importers) == 0 && !paths.Exists(file) {
			g.drop(m)
		}
	}
}

func (g *Graph) drop(m *Module) {
	g.setImports(m, nil)
	delete(g.modules, m.ID)
	delete(g.news, m)
	for _, index := range []map[string]map[*Module]bool{g.readers, g.listers} {
		for _, modules := range index {
			delete(modules, m)
		}
	}
}

// Invalidate makes modules stale, for open pages too.
func (g *Graph) Invalidate(modules ...*Module) {
	for _, m := range modules {
		m.stale, m.Quiet = true, false
	}
}

// InvalidateQuietly makes modules stale for the pages that load them next, and leaves open pages as they are.
func (g *Graph) InvalidateQuietly(modules ...*Module) {
	for _, m := range modules {
		m.Quiet, m.stale = m.Quiet || m.loaded && !m.stale, true
	}
}

// InvalidateProject makes all modules stale but those of packages.
func (g *Graph) InvalidateProject() {
	for _, m := range g.modules {
		m.stale = m.stale || !m.InPackage
	}
}

// MadeFrom returns the modules that have read a file.
func (g *Graph) MadeFrom(file string) []*Module { return slices.Collect(maps.Keys(g.readers[file])) }
