//go:build production

package main

import (
	"embed"
	"io/fs"

	"github.com/esvue/esvue/devserver/tags"
	"github.com/esvue/esvue/site"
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
	files := site.New(dist, site.Options{Base: staticBase})
	return &frontend{Handler: files, tags: fromManifest, close: func() error { return nil }}, nil
}
