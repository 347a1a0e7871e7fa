package devserver

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/devserver/internal/graph"
	"github.com/esvue/esvue/internal/build/page"
)

// longestInline is the size of the largest patch that goes over the socket. Others are fetched, and their maps only on demand.
const longestInline = 256 << 10

func (s *Server) updateTabs() {
	links := s.changedLinks()
	for t := range s.tabs {
		if links != nil && !s.site.Load().settings.Server.HMR.Off {
			t.send(&update{Links: links})
		}
		s.updateTab(t)
	}
}

// changedLinks returns the paths of the linked sheets that have changed since pages got them.
func (s *Server) changedLinks() (paths []string) {
	if s.project == nil || len(s.errors) > 0 {
		return nil
	}
	for path, l := range s.project.links {
		s.project.graph.Refresh([]*graph.Module{l.module})
		if l.hash != l.module.Hash && !l.module.Quiet {
			l.hash, paths = l.module.Hash, append(paths, path)
		}
	}
	return paths
}

// updateTab sends a tab all that it lacks, if anything. While there are errors it keeps what it has.
func (s *Server) updateTab(t *tab) {
	if t.gone || s.ctx.Err() != nil || s.site.Load().settings.Server.HMR.Off {
		return
	}
	if t.Patched < t.patches {
		return // its report will say what the patched modules accept now
	}
	errors, obstacle, hadProblems := s.errors, "", len(t.problems) > 0
	if len(errors) == 0 {
		errors, obstacle = s.patchTab(t)
	}
	if obstacle != "" {
		t.gone = true
		t.send(&update{Reload: true})
		s.log.line("reload: %s", obstacle)
	}
	if len(errors) > 0 || hadProblems {
		s.report(errors)
	}
	if obstacle == "" {
		t.show(problemsOf(errors))
	}
}

// patchTab sends a tab the modules that have changed. It returns the errors that prevent that, or else the reason if the
// tab must reload instead.
func (s *Server) patchTab(t *tab) (errors []api.Message, obstacle string) {
	g := s.project.graph
	switch {
	case t.Epoch != s.epochName():
		return nil, "a setting, a package or a public file has changed"
	case t.hasOldPage(s.project):
		return nil, "the page has changed"
	case t.Threw != "" && !s.isCurrent(t.Threw):
		return nil, "the page has not finished running its scripts"
	}
	g.Refresh(t.unsettled(g))

	// Linking finds what the changed modules import now, which may change what there is to link.
	plan := newPlan(g, t)
	var linked *graph.Piece
	for plan.obstacle == "" && len(plan.roots) > 0 {
		revision := g.Revision
		if linked = s.link(plan.job()); g.Revision == revision {
			break
		}
		before := plan.roots
		if plan = newPlan(g, t); slices.Equal(before, plan.roots) {
			break
		}
		linked = nil
	}
	switch {
	case plan.obstacle != "":
		return nil, plan.obstacle
	case linked != nil && len(linked.Errors) > 0:
		return linked.Errors, ""
	}
	if errors := s.checkNames(plan); errors != nil {
		return errors, ""
	}
	s.commit(plan, linked)

	if errors, isMended := s.retry(t); errors != nil || !isMended {
		return errors, ""
	}
	return nil, "what the page could not load has been mended"
}

func (s *Server) isCurrent(name string) bool {
	found, ok := s.pieces.Load(name)
	return ok && s.project.graph.IsCurrent(found.(*piece).Piece)
}

// retry returns the errors of what a tab has failed to load, and of the linked sheets.
func (s *Server) retry(t *tab) (errors []api.Message, isMended bool) {
	for _, l := range s.project.links {
		errors = append(errors, l.module.Errors()...)
	}
	for _, id := range t.Failed {
		if m := s.project.graph.Get(id); !strings.HasPrefix(id, page.Namespace+":") && !t.reach.Has(m) {
			isMended = true // nothing wants it any more
			continue
		}
		_, problems := s.linkIDs([]string{id}, func(m *graph.Module) bool { return t.ran[m.ID] != nil }, "retry")
		errors, isMended = append(errors, problems...), isMended || problems == nil
	}
	return errors, isMended
}

// checkNames holds the imports and exports that an edit has changed against the modules that stay as they are.
func (s *Server) checkNames(p *plan) []api.Message {
	var relinked, around []*graph.Module
	for _, m := range p.roots {
		if m.Relinked {
			relinked = append(relinked, m)
			around = append(append(around, m), slices.DeleteFunc(m.Importers(), func(other *graph.Module) bool { return !p.tab.reach.Has(other) })...)
		}
	}
	if errors := p.graph.Check(around); len(errors) > 0 {
		return errors
	}
	for _, m := range relinked {
		m.Relinked = false
		s.project.doubted = s.project.doubted || s.project.Config.VitePlugins != nil
	}
	return nil
}

// commit sends the update for a plan, and notes its effect on the tab. linked is nil if nothing is to run.
func (s *Server) commit(p *plan, linked *graph.Piece) {
	t := p.tab
	u := update{Prune: t.prune(p.graph)}
	if linked == nil && p.notices != nil {
		u.Patch = &patch{Steps: []step{}, Notify: p.notices}
	}
	if linked != nil {
		u.Patch = s.patchOf(p, linked)
		for _, m := range p.roots {
			t.ran[m.ID].Version = m.Version
		}
	}
	if u.Patch != nil {
		t.patches++
		u.Patch.Number = t.patches
		for _, m := range p.replaced {
			t.ran[m.ID].replacedIn = t.patches
		}
	}
	t.invalidated, t.refusers = nil, append(t.refusers, p.refusers...)
	if u.Patch == nil && u.Prune == nil {
		return
	}
	if order := t.reach.Order; order.Eager != t.order.Eager || !slices.Equal(order.Sheets, t.order.Sheets) {
		t.order, u.Order = order, &order
	}
	t.show(problemsOf(nil))
	t.send(&u)
	if len(p.roots) == 1 {
		s.log.line("updated %s", p.roots[0].ID)
	} else if len(p.roots) > 1 {
		s.log.line("updated %s and %d more", p.roots[0].ID, len(p.roots)-1)
	}
}

func (s *Server) patchOf(p *plan, linked *graph.Piece) *patch {
	made := &patch{Notify: append([]notice{}, p.notices...)}
	for _, m := range p.roots {
		made.Steps = append(made.Steps, step{m.ID, p.swap[m]})
	}
	name := graph.ScriptName(0)
	if code := linked.Files[name]; linked.IsModule || len(code) > longestInline {
		made.URL = s.keep("patch", "", graph.Job{}, linked).name + "/" + name
	} else {
		// The function takes top-level await, and leaves the lines where the map has them.
		made.Code = `(async () => { "use strict";` + string(code) + "})()\n" +
			"//# sourceMappingURL=data:application/json;base64," + base64.StdEncoding.EncodeToString(linked.Files[name+".map"])
	}
	return made
}
