//go:build !production

package main

import (
	"github.com/esvue/esvue/app"
	"github.com/esvue/esvue/devserver"
)

func newFrontend() (*frontend, error) {
	server, err := devserver.New(devserver.Options{
		App: app.Options{Root: "web", Inputs: []string{"src/main.ts"}, Base: staticBase, Install: true},
	})
	if err != nil {
		return nil, err
	}
	return &frontend{Handler: server, tags: server.Tags, close: server.Close}, nil
}
