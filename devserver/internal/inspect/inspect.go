// Package inspect serves a page that shows a component's source beside each stage of its way to a module.
//
// Nothing is recorded until the page asks: the component is then taken through the plugins and the compiler again.
package inspect

import (
	"embed"
	"encoding/json"
	"io/fs"
	"net/http"
	"path/filepath"

	"github.com/esvue/esvue/internal/pipeline"
	"github.com/esvue/esvue/internal/web/ui"
)

//go:embed page
var page embed.FS

// A Project is what the inspector needs of a development server.
type Project interface {
	// Version changes whenever what the inspector shows may have.
	Version() string

	// Components lists those of the app, by their paths from the root.
	Components() []string

	// WithComponent calls use for one of Components, with its absolute path. For any other name it does nothing.
	WithComponent(name string, use func(p *pipeline.Pipeline, file string))
}

// Handler serves the inspector for the project in root. It goes by the query alone, so it may be mounted at any one path.
func Handler(project Project, root string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var answer any
		switch query := r.URL.Query(); query.Get("get") {
		case "":
			servePage(w, filepath.Base(root))
			return
		case "version":
			answer = project.Version()
		case "components":
			answer = append([]string{}, project.Components()...)
		case "stages":
			project.WithComponent(query.Get("name"), func(p *pipeline.Pipeline, file string) {
				answer = stagesOf(r.Context(), p, file, query.Get("target"))
			})
		}
		if answer == nil {
			http.Error(w, "the app has no such component", http.StatusNotFound)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(answer) // it fails only if the page has gone
	})
}

func servePage(w http.ResponseWriter, project string) {
	files, _ := fs.Sub(page, "page") // the name is valid
	text, err := ui.Page("Inspector: "+project, project, files, "code.js", "tree.js", "inspector.js")
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = w.Write(text)
}
