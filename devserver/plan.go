package devserver

import (
	"fmt"
	"maps"
	"slices"
)

// mostPatched is the number of modules beyond which a reload is quicker than a hot update.
const mostPatched = 300

// A plan works out which modules a tab must run again, and in what order.
type plan struct {
	*graph
	tab *tab

	swap     map[string]bool // the modules to run, each with whether its shape is the same
	replaced map[string]bool // those whose importers need the new exports
	notices  []notice

	visited map[string]bool // false while its imports are being visited
	ordered []*module
	chunks  map[string]string

	obstacle string // why the tab must reload instead
}

// patchTab fills in an update, and notes its effect on the tab. It returns the reason if the tab must reload instead.
func (s *Server) patchTab(t *tab, invalidated []string, u *update) (obstacle string) {
	switch {
	case t.bundle == nil:
		return "the page has no bundle"
	case t.bundle.epoch != s.epoch:
		return "a page, a setting or a file that it loads has changed"
	case t.unsure && t.bundle.revision != s.revision:
		return "the page has not finished running its scripts"
	}
	if t.graph != s.graph {
		reached, order := s.graph.reach(t.entries)
		if order.Eager != t.order.Eager || !slices.Equal(order.Sheets, t.order.Sheets) {
			u.Order = &order
		}
		t.graph, t.reached, t.order = s.graph, reached, order
	}
	p := &plan{
		graph: s.graph, tab: t,
		swap: map[string]bool{}, replaced: map[string]bool{}, visited: map[string]bool{}, chunks: map[string]string{},
	}
	u.Prune = t.prune()
	p.findChanges()
	for _, id := range invalidated {
		p.invalidate(id, s.revision)
	}
	for _, id := range slices.Sorted(maps.Keys(p.swap)) {
		p.order(p.modules[id])
	}
	switch {
	case p.obstacle != "":
		return p.obstacle
	case len(p.ordered) > mostPatched:
		return fmt.Sprintf("%d modules are affected", len(p.ordered))
	case !s.complete(p.ordered):
		return "a module cannot be run apart from the bundle"
	}
	p.commit(u)
	return ""
}

// prune forgets the modules that nothing imports any more. Packages stay, since they cannot be run again.
func (t *tab) prune() (ids []string) {
	for id, in := range t.ran {
		if !t.reached[id] && in.Hash != "" {
			delete(t.ran, id)
			if t.bundle.modules[id] {
				t.retired[id] = true
			}
			ids = append(ids, id)
		}
	}
	return ids
}

func (p *plan) stop(format string, args ...any) {
	if p.obstacle == "" {
		p.obstacle = fmt.Sprintf(format, args...)
	}
}

func (p *plan) findChanges() {
	for id, in := range p.tab.ran {
		switch m := p.modules[id]; {
		case m == nil:
		case in.Hash == m.Hash && !p.tab.forced[id]:
			in.Shape = m.Shape
		case m.Shape == "" || in.Shape != m.Shape || p.tab.forced[id]:
			p.rerun(m)
		default:
			if _, planned := p.swap[id]; !planned {
				p.swap[id] = true
			}
		}
	}
}

// rerun plans to run a module again, and all that imports it, up to the modules that accept the change.
func (p *plan) rerun(m *module) {
	if swap, planned := p.swap[m.id]; planned && !swap {
		return
	}
	p.swap[m.id] = false
	if !p.tab.ran[m.id].AcceptsSelf {
		p.replace(m)
	}
}

func (p *plan) replace(m *module) {
	p.replaced[m.id] = true
	if slices.Contains(p.tab.entries, m.id) {
		p.stop("the change reaches %s, and nothing accepts it", m.id)
	}
	for _, importer := range m.importers {
		in := p.tab.ran[importer.id]
		switch {
		case !p.tab.reached[importer.id]:
		case importer.kind == kindOpaque || importer.kind == kindPackage:
			p.stop("a package imports %s", m.id)
		case in == nil: // its chunk has not loaded: see tab.note
		default:
			if i := slices.IndexFunc(in.Accepts, func(specifier string) bool { return importer.means(specifier, m) }); i >= 0 {
				p.notices = append(p.notices, notice{importer.id, in.Accepts[i], m.id})
			} else {
				p.rerun(importer)
			}
		}
	}
}

// invalidate passes on to its importers an update that a module has refused.
func (p *plan) invalidate(id string, revision int) {
	m, in := p.modules[id], p.tab.ran[id]
	if m == nil || in == nil {
		return
	}
	if in.invalidated == revision+1 {
		p.stop("%s has refused the same update twice", id)
	}
	in.invalidated = revision + 1
	p.replace(m)
}

// order puts a module after the planned ones that it imports, and after those that the page has never had.
func (p *plan) order(m *module) {
	if _, seen := p.visited[m.id]; seen {
		return
	}
	if m.kind == kindOpaque || m.kind == kindPackage {
		p.stop("the page has not loaded %s", m.id)
		return
	}
	p.visited[m.id] = false
	for _, e := range m.imports {
		_, planned := p.swap[e.id]
		has := p.tab.ran[e.id] != nil
		waiting := !has && p.tab.bundle.modules[e.id] && !p.tab.retired[e.id] // in a chunk that has not loaded
		done, seen := p.visited[e.id]
		switch {
		case has && (!planned || e.lazy):
		case e.lazy && waiting && p.tab.bundle.chunks[e.id] != "":
			p.chunks[e.id] = p.tab.bundle.chunks[e.id]
		case e.lazy || waiting:
			p.stop("the page has not loaded %s", e.id)
		case seen && !done && (!has || p.replaced[e.id]):
			p.stop("%s and %s import each other", m.id, e.id)
		default:
			p.order(p.modules[e.id])
		}
	}
	p.visited[m.id] = true
	p.ordered = append(p.ordered, m)
}

func (p *plan) commit(u *update) {
	t := p.tab
	for _, m := range p.ordered {
		u.Steps = append(u.Steps, step{m.id, m.patch.code, p.swap[m.id]})
		if t.ran[m.id] == nil {
			t.ran[m.id] = &instance{ID: m.id}
		}
		t.ran[m.id].version = m.version
	}
	for id := range p.replaced {
		if t.bundle.modules[id] {
			t.retired[id] = true
		}
	}
	clear(t.forced)
	u.Chunks, u.Notify = p.chunks, p.notices
}
