// Package graph keeps a project's modules as the pipeline last loaded them, and links any part of them into a script.
//
// A module is loaded once, and again only after something that it was made from has changed. esbuild finds its imports
// while it links. Each linked module enters itself in a registry in the page, from which later scripts take what the page
// already has: so a first load, a dynamic import and a hot update are all one kind of [Job].
//
// A Graph is for one goroutine at a time.
package graph

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/build/page"
	"github.com/esvue/esvue/internal/bundler/messages"
	"github.com/esvue/esvue/internal/project/paths"
)

// A Graph holds the modules that a project's entries have been seen to reach.
type Graph struct {
	pages   *page.Pages
	stages  *Stages
	options api.BuildOptions
	hooks   hooks
	linkers map[int]api.BuildContext // by number of entry points
	job     *job                     // the one that is being linked

	mu      sync.Mutex // guards modules, and what a load writes outside its module
	modules map[string]*Module
	inputs
	news map[*Module]bool // loaded, or given other imports, since TakeNews

	// Revision counts the changes to imports.
	Revision int
}

// A Module is a file, a block of a component, or a virtual module.
type Module struct {
	ID       string // its name in the page: a path from the root, with a query or after a namespace
	PluginID string // its id for plugins
	Kind     Kind
	Version
	InPackage bool
	Imports   []*Edge

	// Quiet is set while pages are not to hear of its latest change.
	Quiet bool
	// Relinked is set when the names that it imports or exports have changed, until Check has passed.
	Relinked bool

	loading sync.Mutex
	args    api.OnLoadArgs
	content
	loaded    bool
	stale     bool
	redirects int // how often one of its imports has come to lead elsewhere
	edges     map[request]*Edge
	importers map[*Module]bool
}

// A Kind is a way of taking a hot update.
type Kind uint8

// The kinds.
const (
	Opaque Kind = iota // esbuild reads it itself, so the page's registry does not know it
	Script
	Component
	Sheet
)

// A Version identifies a module's code. If two have one Shape, the page can swap them and keep all state: they differ
// only in a component's template, or in a sheet's rules.
type Version struct {
	Hash  string `json:"hash"`
	Shape string `json:"shape"`
}

// An Edge is one import.
type Edge struct {
	To *Module // nil if it stays an import, or leads nowhere

	args   api.OnResolveArgs
	result api.OnResolveResult
	broken bool // it led to To, and leads nowhere now
}

type request struct {
	specifier string
	kind      api.ResolveKind
}

func (e *Edge) isLazy() bool { return e.args.Kind == api.ResolveJSDynamicImport }

// New returns the empty graph of a project whose pipeline ends in stages. The caller must Close it.
func New(pages *page.Pages, stages *Stages) (*Graph, error) {
	g := &Graph{
		pages: pages, stages: stages, linkers: map[int]api.BuildContext{},
		modules: map[string]*Module{}, news: map[*Module]bool{}, inputs: newInputs(),
	}
	if problems := g.setUp(); problems != nil {
		return nil, messages.Error(problems)
	}
	g.begin()
	return g, nil
}

// Close frees esbuild's contexts.
func (g *Graph) Close() {
	for _, linker := range g.linkers {
		linker.Dispose()
	}
	for _, dispose := range g.hooks.disposers {
		dispose()
	}
}

// Get returns the module that has an ID, or nil.
func (g *Graph) Get(id string) *Module { return g.modules[id] }

// Entry returns the module that imports the scripts and sheets of an input which the pages have read.
func (g *Graph) Entry(name string) *Module {
	return g.add(api.OnLoadArgs{Namespace: page.Namespace, Path: name})
}

// Find returns the module that a page would get for a specifier, or nil if the graph does not have it. With add, it
// then joins the graph.
func (g *Graph) Find(specifier string, add bool) *Module {
	root := g.pages.Config.Root
	found := g.hooks.resolve(api.OnResolveArgs{Path: specifier, ResolveDir: root, Kind: api.ResolveJSImportStatement})
	args, ok := targetOf(found, nil)
	switch {
	case !ok:
		return nil
	case add:
		return g.add(args)
	}
	return g.modules[g.idOf(args)]
}

// WithPluginIDs returns the modules that plugins know by some ids.
func (g *Graph) WithPluginIDs(ids []string) (found []*Module) {
	for _, m := range g.modules {
		if slices.Contains(ids, m.PluginID) {
			found = append(found, m)
		}
	}
	return found
}

// TakeNews returns, once, the modules that have been loaded for the first time or have other imports.
func (g *Graph) TakeNews() []*Module {
	news := slices.Collect(maps.Keys(g.news))
	clear(g.news)
	return news
}

// All returns the modules, in no order.
func (g *Graph) All() []*Module { return slices.Collect(maps.Values(g.modules)) }

func (g *Graph) idOf(args api.OnLoadArgs) string {
	id := args.Namespace + ":" + args.Path + args.Suffix
	if args.Namespace == "file" {
		id = g.pages.Config.Relative(args.Path) + args.Suffix
	}
	if kind := args.With["type"]; kind != "" {
		id += " with " + kind
	}
	return id
}

// add returns the module at an address, which it makes if need be.
func (g *Graph) add(args api.OnLoadArgs) *Module {
	id := g.idOf(args)
	g.mu.Lock()
	defer g.mu.Unlock()
	m := g.modules[id]
	if m == nil {
		m = &Module{ID: id, PluginID: pluginID(args), args: args, stale: true, importers: map[*Module]bool{}}
		m.InPackage = args.Namespace == "file" && g.pages.Config.Resolve.InPackage(args.Path)
		g.modules[id] = m
	} else if args.PluginData != nil {
		m.args.PluginData = args.PluginData
	}
	return m
}

// setImports replaces a module's edges.
func (g *Graph) setImports(m *Module, imports []*Edge) {
	same := slices.EqualFunc(m.Imports, imports, func(a, b *Edge) bool { return a.To == b.To && a.broken == b.broken })
	for _, e := range m.Imports {
		if e.To != nil {
			delete(e.To.importers, m)
		}
	}
	m.Imports, m.edges = imports, make(map[request]*Edge, len(imports))
	for _, e := range imports {
		if e.To != nil {
			e.To.importers[m] = true
			m.edges[request{e.args.Path, e.args.Kind}] = e
		}
	}
	if !same {
		g.Revision++
		g.news[m] = true
	}
}

// Importers returns the modules that import m, in the order of their IDs.
func (m *Module) Importers() []*Module {
	return slices.SortedFunc(maps.Keys(m.importers), func(a, b *Module) int { return strings.Compare(a.ID, b.ID) })
}

// IsBroken reports whether a module has failed to load, or one of its imports has gone. Linking it says why.
func (m *Module) IsBroken() bool {
	return len(m.result.Errors) > 0 || slices.ContainsFunc(m.Imports, func(e *Edge) bool { return e.broken })
}

// IsStale reports whether a module has yet to be loaded, or loaded again.
func (m *Module) IsStale() bool { return m.stale }

// IsLinked reports whether a module's Imports are known.
func (m *Module) IsLinked() bool { return m.edges != nil }

// IsOpaque reports whether pages hold a module without knowing it, so that a change to it needs a reload.
func (m *Module) IsOpaque() bool { return m.loaded && m.Kind == Opaque }

// Errors returns those of its last load.
func (m *Module) Errors() []api.Message { return m.result.Errors }

// File returns the file that a module is or belongs to, or "".
func (m *Module) File() string {
	if m.args.Namespace != "file" {
		return ""
	}
	return m.args.Path
}

// Means reports whether a specifier that m gave to import.meta.hot.accept names one of its imports. It need not be
// spelled as in the import.
func (g *Graph) Means(m *Module, specifier string, imported *Module) bool {
	if e := m.edges[request{specifier, api.ResolveJSImportStatement}]; e != nil {
		return e.To == imported
	}
	if !paths.IsRelativeImport(specifier) && !strings.Contains(specifier, "/") {
		return false
	}
	found := g.hooks.resolve(api.OnResolveArgs{Path: specifier, Kind: api.ResolveJSImportStatement, PluginData: m.result.PluginData})
	args, ok := targetOf(found, nil)
	return ok && g.idOf(args) == imported.ID
}

// A Reach is all that some entries import, directly or not.
type Reach struct {
	Places map[*Module]int // in the order in which they are first imported
	Order  SheetOrder
}

// A SheetOrder lists sheets in the order of the cascade: first those that load with the page, then those of each
// dynamic import.
type SheetOrder struct {
	Sheets []string `json:"sheets"`
	Eager  int      `json:"eager"` // how many of them load with the page
}

// ReachOf follows the imports that linking has found so far.
func ReachOf(entries ...*Module) Reach {
	reach := Reach{Places: map[*Module]int{}, Order: SheetOrder{Sheets: []string{}}}
	queue := slices.Clone(entries)
	var visit func(*Module)
	visit = func(m *Module) {
		if reach.Has(m) {
			return
		}
		reach.Places[m] = len(reach.Places)
		for _, e := range m.Imports {
			switch {
			case e.To == nil || e.broken:
			case e.isLazy():
				queue = append(queue, e.To)
			default:
				visit(e.To)
			}
		}
		if m.Kind == Sheet {
			reach.Order.Sheets = append(reach.Order.Sheets, m.ID)
		}
	}
	for i := 0; i < len(queue); i++ {
		visit(queue[i])
		if i < len(entries) {
			reach.Order.Eager = len(reach.Order.Sheets)
		}
	}
	return reach
}

// Has reports whether a module is reached.
func (r Reach) Has(m *Module) bool {
	_, ok := r.Places[m]
	return ok
}

// PageName returns the name of the input that m is the entry module of, or "".
func (m *Module) PageName() string {
	if m.args.Namespace != page.Namespace || page.FileOf(m.args.Path) != m.args.Path {
		return ""
	}
	return m.args.Path
}

// WithInlineScripts returns an entry module, and the scripts that are written in its page.
func (m *Module) WithInlineScripts() []*Module {
	modules := []*Module{m}
	for _, e := range m.Imports {
		if e.To != nil && e.To.args.Namespace == page.Namespace {
			modules = append(modules, e.To)
		}
	}
	return modules
}
