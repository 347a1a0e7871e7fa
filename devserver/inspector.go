package devserver

import (
	"fmt"
	"slices"
	"strings"

	"github.com/esvue/esvue/devserver/internal/graph"
	"github.com/esvue/esvue/internal/pipeline"
	"github.com/esvue/esvue/internal/project/paths"
)

const inspectorName = "inspect"

// InspectorPath returns the escaped path of the page that shows each stage of a component's compilation.
func (s *Server) InspectorPath() string { return s.site.Load().url(inspectorName) }

// inspected is a server as its inspector sees it.
type inspected struct{ *Server }

func (s inspected) Version() (version string) {
	s.locked(func() {
		revision := 0
		if s.project != nil {
			revision = s.project.graph.Revision
		}
		version = fmt.Sprint(s.id, s.epoch, s.changes.Load(), revision)
	})
	return version
}

func (s inspected) Components() (names []string) {
	s.withComponents(func(components []*graph.Module) {
		for _, m := range components {
			names = append(names, m.ID)
		}
	})
	slices.Sort(names)
	return names
}

func (s inspected) WithComponent(name string, use func(*pipeline.Pipeline, string)) {
	s.withComponents(func(components []*graph.Module) {
		i := slices.IndexFunc(components, func(m *graph.Module) bool { return m.ID == name })
		if i < 0 {
			return
		}
		if !components[i].IsLinked() {
			// No page has followed its dynamic import yet. This finds the components that it imports in turn.
			s.pieceFor(graph.Job{Roots: components[i : i+1]}, "")
		}
		use(s.project.Pipeline, components[i].File())
	})
}

// withComponents calls use, unless the config is broken, with the app's own components that its modules import.
func (s inspected) withComponents(use func([]*graph.Module)) {
	s.locked(func() {
		if s.project == nil {
			return
		}
		site := s.site.Load()
		s.explore(site)
		use(slices.DeleteFunc(s.project.graph.All(), func(m *graph.Module) bool {
			isComponent := m.Kind == graph.Component || strings.HasSuffix(m.ID, ".vue") && !strings.Contains(m.ID, "?")
			return !isComponent || m.InPackage || !paths.Exists(m.File()) || site.isPrivate(m.ID, m.File())
		}))
	})
}
