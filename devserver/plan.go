package devserver

import (
	"fmt"
	"maps"
	"slices"

	"github.com/esvue/esvue/devserver/internal/graph"
)

// A plan works out which modules a tab must run again.
type plan struct {
	graph *graph.Graph
	tab   *tab

	roots    []*graph.Module        // the modules to run, in the order in which the page first imported them
	swap     map[*graph.Module]bool // for each of them, whether its shape is the same
	notices  []notice
	replaced []*graph.Module // their importers need the new exports
	refusers []*graph.Module // they have passed their update on to their importers

	obstacle string // why the tab must reload instead
}

// A holding is a module that a tab has run, and that its entries still reach.
type holding struct {
	*graph.Module
	instance *instance
}

// unsettled lists the modules of a tab that may need an update.
func (t *tab) unsettled(g *graph.Graph) (modules []*graph.Module) {
	t.follow(g)
	for _, h := range t.held {
		if !h.Quiet && (h.IsStale() || h.instance.Version != h.Version || h.IsBroken() || !h.IsLinked()) {
			modules = append(modules, h.Module)
		}
	}
	return modules
}

// follow brings up to date what the tab's entries reach, and what it holds of that. Most saves change neither.
func (t *tab) follow(g *graph.Graph) {
	if t.reach.Places == nil || t.revision != g.Revision {
		var entries []*graph.Module
		for _, id := range t.Entries {
			if m := g.Get(id); m != nil {
				entries = append(entries, m)
			}
		}
		t.revision, t.reach, t.held = g.Revision, graph.ReachOf(entries...), nil
	}
	if t.held != nil {
		return
	}
	for id, in := range t.ran {
		if m := g.Get(id); t.reach.Has(m) {
			t.held = append(t.held, holding{m, in})
		}
	}
}

// prune forgets the modules that nothing imports any more.
func (t *tab) prune(g *graph.Graph) (ids []string) {
	if len(t.held) == len(t.ran) {
		return nil
	}
	for id := range t.ran {
		if !t.reach.Has(g.Get(id)) {
			delete(t.ran, id)
			ids = append(ids, id)
		}
	}
	return ids
}

// newPlan takes in the tab's changed modules, and those that have refused an update.
func newPlan(g *graph.Graph, t *tab) *plan {
	p := &plan{graph: g, tab: t, swap: map[*graph.Module]bool{}}
	unsettled := t.unsettled(g)
	for _, m := range unsettled {
		if m.IsBroken() {
			p.swap[m] = false
		}
	}
	isBroken := len(p.swap) > 0
	for _, m := range unsettled {
		p.takeIn(m)
	}
	if len(p.swap) > 0 && len(t.invalidated) == 0 { // a new update begins
		t.refusers = nil
	}
	for _, id := range t.invalidated {
		p.invalidate(g.Get(id))
	}
	if isBroken {
		p.obstacle = "" // linking says what is wrong
	}
	p.roots = slices.SortedFunc(maps.Keys(p.swap), func(a, b *graph.Module) int { return t.reach.Places[a] - t.reach.Places[b] })
	return p
}

func (p *plan) job() graph.Job {
	return graph.Job{Roots: p.roots, Has: func(m *graph.Module) bool {
		swap, planned := p.swap[m]
		return p.tab.ran[m.ID] != nil && (swap || !planned)
	}}
}

func (p *plan) stop(format string, args ...any) {
	if p.obstacle == "" {
		p.obstacle = fmt.Sprintf(format, args...)
	}
}

func (p *plan) takeIn(m *graph.Module) {
	in := p.tab.ran[m.ID]
	_, planned := p.swap[m]
	switch {
	case !m.IsLinked(): // its file has gone and come back
		p.rerun(m)
	case in.Hash == m.Hash:
		in.Shape = m.Shape
	case m.Shape == "" || in.Shape != m.Shape:
		p.rerun(m)
	case !planned:
		p.swap[m] = true
	}
}

// rerun plans to run a module again, and all that imports it, up to the modules that accept the change.
func (p *plan) rerun(m *graph.Module) {
	if swap, planned := p.swap[m]; planned && !swap {
		return
	}
	p.swap[m] = false
	if in := p.tab.ran[m.ID]; !in.AcceptsSelf {
		p.passOn(m, in.Exports)
	}
}

// passOn hands a change to a module's importers, but for those that take only some accepted exports, if that is not nil.
func (p *plan) passOn(m *graph.Module, accepted []string) {
	p.replaced = append(p.replaced, m)
	if slices.Contains(p.tab.Entries, m.ID) && accepted == nil {
		p.stop("the change reaches %s, and nothing accepts it", m.ID)
	}
	for _, importer := range m.Importers() {
		in := p.tab.ran[importer.ID]
		switch {
		case !p.tab.reach.Has(importer):
		case importer.IsOpaque():
			p.stop("%s imports %s, and cannot be run again", importer.ID, m.ID)
		case in == nil: // it will get the new module when it runs
		case accepted != nil && importer.ImportsOnly(m, accepted):
		default:
			p.offer(importer, m)
		}
	}
}

// offer gives a changed module to an importer's handler, or else runs the importer again.
func (p *plan) offer(importer, m *graph.Module) {
	accepts := p.tab.ran[importer.ID].Accepts
	isAccepted := false
	for _, specifier := range slices.Compact(slices.Sorted(slices.Values(accepts))) {
		if p.graph.Means(importer, specifier, m) {
			isAccepted, p.notices = true, append(p.notices, notice{importer.ID, specifier, m.ID})
		}
	}
	if !isAccepted {
		p.rerun(importer)
	}
}

// invalidate passes on to its importers an update that a module has refused.
func (p *plan) invalidate(m *graph.Module) {
	if m == nil || p.tab.ran[m.ID] == nil {
		return
	}
	if slices.Contains(p.tab.refusers, m) {
		p.stop("%s has refused the same update twice", m.ID)
	}
	p.refusers = append(p.refusers, m)
	p.passOn(m, nil)
}
