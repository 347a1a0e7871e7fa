//go:build ignore

// Build writes the app to web/dist, for production.go to embed.
package main

import (
	"log"

	"github.com/esvue/esvue/app"
)

func main() {
	result := app.Build(app.Options{
		Root: "web", Inputs: []string{"src/main.ts"}, Base: "/static/", Manifest: app.DefaultManifest, Install: true,
	})
	if err := result.Err(); err != nil {
		log.Fatal(err)
	}
}
