package devserver

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/metafile"
	"github.com/esvue/esvue/internal/paths"
)

// An edge is one import.
type edge struct {
	specifier, id string
	lazy          bool
}

// edgesOf leaves out external imports, and those that the server has added.
func edgesOf(imports []metafile.Import) []edge {
	edges := make([]edge, 0, len(imports))
	for _, in := range imports {
		if !in.External && !strings.HasPrefix(in.Original, selfPrefix) && !strings.HasPrefix(in.Original, hotPrefix) {
			edges = append(edges, edge{in.Original, withoutAttributes(in.Path), in.IsLazy()})
		}
	}
	return edges
}

func withoutAttributes(id string) string {
	id, _, _ = strings.Cut(id, " with { ")
	return id
}

type module struct {
	load
	id        string
	imports   []edge
	importers []*module
	patch     *patch // nil until one is needed
}

// A graph holds the modules of the project as it is now. Only a whole build changes its edges.
type graph struct {
	modules map[string]*module
	readers map[string][]*module // by file
	listers map[string][]*module // by folder, for what is made from the files beneath one
	stems   map[string]bool      // paths that an import may leave an extension or "/index" off

	// Files, by their paths from the root, of modules that the loader's stages never saw, so that no hash tells of a change.
	unstaged map[string]bool
}

func newGraph(meta *metafile.Graph, loads map[string]*load) *graph {
	g := &graph{
		modules: make(map[string]*module, len(meta.Inputs)),
		readers: map[string][]*module{}, listers: map[string][]*module{}, stems: map[string]bool{}, unstaged: map[string]bool{},
	}
	for name, input := range meta.Inputs {
		m := &module{id: withoutAttributes(name), imports: edgesOf(input.Imports)}
		if l := loads[m.id]; l != nil {
			g.setLoad(m, l)
		} else if strings.HasPrefix(m.id, packageNamespace+":") {
			m.kind = kindPackage
		} else {
			file, _, _ := strings.Cut(m.id, "?")
			g.unstaged[file] = true
		}
		g.modules[m.id] = m
	}
	for _, m := range g.modules {
		for _, e := range m.imports {
			if to := g.modules[e.id]; to != nil && (len(to.importers) == 0 || to.importers[len(to.importers)-1] != m) {
				to.importers = append(to.importers, m)
			}
		}
	}
	return g
}

// setLoad never forgets a file: one too many costs only a needless look at the module.
func (g *graph) setLoad(m *module, l *load) {
	index := func(by map[string][]*module, before, now []string) {
		if slices.Equal(before, now) {
			return
		}
		for _, path := range now {
			if len(before) == 0 || !slices.Contains(by[path], m) {
				by[path] = append(by[path], m)
			}
		}
	}
	index(g.readers, m.files, l.files)
	index(g.listers, m.dirs, l.dirs)
	for _, file := range l.files {
		g.stems[stem(file)] = true
	}
	m.load = *l
}

// stem returns what the shortest import of a file names.
func stem(file string) string {
	file = strings.TrimSuffix(strings.TrimSuffix(file, filepath.Ext(file)), ".d")
	return strings.TrimSuffix(file, string(filepath.Separator)+"index")
}

// madeFrom returns the modules that a change to a file may change.
func (g *graph) madeFrom(file string) []*module {
	modules := slices.Clone(g.readers[file])
	for dir, listers := range g.listers {
		if paths.Within(dir, file) {
			modules = append(modules, listers...)
		}
	}
	return modules
}

// reach returns all that the entries import, and the sheets among it in the order of the cascade: first the eager
// ones, which load with the entries, then those of each lazy import.
func (g *graph) reach(entries []string) (reached map[string]bool, order sheetOrder) {
	reached = map[string]bool{}
	order.Sheets = []string{}
	queue := slices.Clone(entries)
	var visit func(id string)
	visit = func(id string) {
		m := g.modules[id]
		if m == nil || reached[id] {
			return
		}
		reached[id] = true
		for _, e := range m.imports {
			if e.lazy {
				queue = append(queue, e.id)
			} else {
				visit(e.id)
			}
		}
		if m.kind == kindSheet {
			order.Sheets = append(order.Sheets, id)
		}
	}
	for i := 0; i < len(queue); i++ {
		visit(queue[i])
		if i < len(entries) {
			order.Eager = len(order.Sheets)
		}
	}
	return reached, order
}

type sheetOrder struct {
	Sheets []string `json:"sheets"`
	Eager  int      `json:"eager"` // how many of them load with the page
}

// succeed takes over from an older graph. It reports whether any module has changed, and whether one has changed in a
// way that its version does not show: the same code imports other files.
func (g *graph) succeed(old *graph) (changed, hidden bool) {
	changed = len(g.modules) != len(old.modules)
	for id, m := range g.modules {
		before := old.modules[id]
		switch {
		case before == nil || before.Hash != m.Hash:
			changed = true
			hidden = hidden || before != nil && before.Shape == m.Shape && redirected(before, m)
		case !slices.Equal(before.imports, m.imports):
			changed, hidden = true, true
		default:
			m.patch = before.patch
		}
	}
	return changed, hidden
}

// redirected reports whether an import that both versions have leads somewhere else now.
func redirected(before, now *module) bool {
	return slices.ContainsFunc(before.imports, func(e edge) bool {
		id := now.resolve(e.specifier)
		return id != "" && id != e.id
	})
}

// resolve returns the id that one of a module's imports leads to, or "".
func (m *module) resolve(specifier string) string {
	if i := slices.IndexFunc(m.imports, func(e edge) bool { return e.specifier == specifier }); i >= 0 {
		return m.imports[i].id
	}
	return ""
}

// readsBeneath reports whether any module is made from what is, or was, in a folder.
func (g *graph) readsBeneath(dir string) bool {
	for _, index := range []map[string][]*module{g.readers, g.listers} {
		for path := range index {
			if paths.Within(dir, path) {
				return true
			}
		}
	}
	return false
}

// means reports whether a specifier that a module gave to import.meta.hot.accept names one of its imports.
// It need not be spelled as in the import.
func (m *module) means(specifier string, imported *module) bool {
	path := filepath.Join(filepath.Dir(m.path), specifier)
	return m.resolve(specifier) == imported.id || path == imported.path || path == stem(imported.path)
}
