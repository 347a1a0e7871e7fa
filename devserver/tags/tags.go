// Package tags writes the HTML that loads a built app, for pages that a Go server renders.
//
// It is the production counterpart of the development server's Tags method. It imports neither esbuild nor the
// compiler, so a binary that only serves built files stays small.
package tags

import (
	"encoding/json"
	"fmt"
	"html/template"
	"io/fs"
	"net/url"
	"path"
	"strings"
)

// A Func returns the tags for entries, given by their paths from the project's root. It fits in a template.FuncMap.
type Func func(entries ...string) (template.HTML, error)

// A chunk is what the tags need of an entry in Vite's manifest.
type chunk struct {
	File    string
	Imports []string
	CSS     []string
}

// FromManifest reads .vite/manifest.json of a build's output. Base is the URL that the output is served under.
func FromManifest(output fs.FS, base string) (Func, error) {
	text, err := fs.ReadFile(output, ".vite/manifest.json")
	if err != nil {
		return nil, fmt.Errorf(`%w (build with --manifest, and embed the output with "all:")`, err)
	}
	var manifest map[string]chunk
	if err := json.Unmarshal(text, &manifest); err != nil {
		return nil, fmt.Errorf(".vite/manifest.json: %w", err)
	}
	base = strings.TrimSuffix(base, "/") + "/"
	return func(entries ...string) (template.HTML, error) {
		w := writer{manifest: manifest, base: base, written: map[string]bool{}, visited: map[string]bool{}}
		for _, entry := range entries {
			if err := w.entry(path.Clean(entry)); err != nil {
				return "", err
			}
		}
		return template.HTML(w.sheets.String() + w.scripts.String() + w.preloads.String()), nil
	}, nil
}

type writer struct {
	manifest map[string]chunk
	base     string

	sheets, scripts, preloads strings.Builder
	written, visited          map[string]bool
}

const (
	sheetTag   = `<link rel="stylesheet" href="%s">`
	scriptTag  = `<script type="module" src="%s"></script>`
	preloadTag = `<link rel="modulepreload" href="%s">`
)

func (w *writer) entry(name string) error {
	c, ok := w.manifest[name]
	switch {
	case !ok:
		return fmt.Errorf("the manifest has no entry %q: add it to the build's inputs", name)
	case path.Ext(c.File) == ".css":
		w.tag(&w.sheets, sheetTag, c.File)
	default:
		w.tag(&w.scripts, scriptTag, c.File)
		w.visit(name)
	}
	return nil
}

// visit links the sheets of a chunk's imports ahead of its own, which is the order of the cascade.
func (w *writer) visit(name string) {
	c, ok := w.manifest[name]
	if !ok || w.visited[name] {
		return
	}
	w.visited[name] = true
	for _, imported := range c.Imports {
		w.visit(imported)
		w.tag(&w.preloads, preloadTag, w.manifest[imported].File)
	}
	for _, sheet := range c.CSS {
		w.tag(&w.sheets, sheetTag, sheet)
	}
}

func (w *writer) tag(to *strings.Builder, format, file string) {
	if file != "" && !w.written[format+file] {
		w.written[format+file] = true
		fmt.Fprintf(to, format, template.HTMLEscapeString(w.base+(&url.URL{Path: file}).EscapedPath()))
	}
}
