package tstype

import (
	"slices"

	"github.com/esvue/esvue/internal/js"
)

// A barrel is what a file offers through "export *", at any depth.
type barrel struct {
	owners  map[string]*source // for each type, the file whose export Vue takes
	sources []*source
	route   []string // the files that decide where a name leads
	files   []string // those, and all that could come to export a name
	// broken is the first "export *" that fails or leads in a circle. Vue then sees nothing at all in the file.
	broken *failure
}

type barrelKey struct {
	root  *source
	loose bool
}

func (v *view) barrel(root *source, loose bool) *barrel {
	return v.barrels.Get(barrelKey{root, loose}, func() *barrel {
		w := barrelWalk{v, &barrel{owners: map[string]*source{}}, loose, map[string]bool{}}
		w.visit(root)
		return w.barrel
	})
}

type barrelWalk struct {
	view *view
	*barrel
	loose bool
	open  map[string]bool // by real path, so that links cannot hide a circle: true while a file is being visited, false afterwards
}

// visit goes through the exports backwards, so that the first owner of a name stands and no file is needed twice.
func (w *barrelWalk) visit(s *source) {
	id := w.view.fs.RealPath(s.file.Name)
	w.open[id] = true
	w.sources = append(w.sources, s)
	declared := s.top.declared()
	if declared.hasStars {
		w.route = append(w.route, s.file.Name)
	}
	for _, e := range slices.Backward(declared.exports) {
		if e.star != nil {
			w.follow(s.top.at(e.star))
		} else if w.owners[e.name] == nil {
			w.owners[e.name] = s
		}
	}
	w.open[id] = false
}

func (w *barrelWalk) follow(from typ) {
	result := w.view.resolveImport(from.scope.source.file.Name, js.StringValue(from.node), w.loose)
	w.files = append(w.files, result.files...)
	failed := result.failure(from)
	if failed == nil {
		if open, seen := w.open[w.view.fs.RealPath(result.source.file.Name)]; open {
			failed = failType(from, "exporting all of %s leads back to this file")
		} else if !seen {
			w.visit(result.source)
		}
	}
	if w.broken == nil {
		w.broken = failed
	}
}

// failure says why the import whose specifier is from gave no types, if it did not.
func (i *imported) failure(from typ) *failure {
	if i.source == nil {
		return failType(from, "cannot find the module %s to read types from")
	}
	return i.source.broken
}
