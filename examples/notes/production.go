//go:build production

package main

import (
	"embed"
	"io/fs"
	"net/http"

	"github.com/esvue/esvue/devserver/tags"
)

// Without "all:", the hidden folder that holds the manifest would be left out.
//
//go:embed all:web/dist
var embedded embed.FS

func newFrontend() (*frontend, error) {
	dist, err := fs.Sub(embedded, "web/dist")
	if err != nil {
		return nil, err
	}
	fromManifest, err := tags.FromManifest(dist, staticBase)
	if err != nil {
		return nil, err
	}
	files := http.StripPrefix(staticBase, http.FileServerFS(dist))
	return &frontend{Handler: files, tags: fromManifest, close: func() error { return nil }}, nil
}
