// Package loaders says what esbuild's loaders mean to our own parser.
package loaders

import (
	"path/filepath"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
)

// IsScript reports whether a loader reads JavaScript or TypeScript.
func IsScript(loader api.Loader) bool {
	return loader == api.LoaderJS || loader == api.LoaderTS || loader == api.LoaderJSX || loader == api.LoaderTSX
}

// Syntax returns the language that a script's loader reads.
func Syntax(loader api.Loader) js.Options {
	return js.Options{TS: loader == api.LoaderTS || loader == api.LoaderTSX, JSX: loader == api.LoaderJSX || loader == api.LoaderTSX}
}

// OfFile returns the loader of a script or of JSON by its extension, and none for any other file.
func OfFile(path string) api.Loader {
	switch filepath.Ext(path) {
	case ".js", ".mjs", ".cjs":
		return api.LoaderJS
	case ".ts", ".mts", ".cts":
		return api.LoaderTS
	case ".jsx":
		return api.LoaderJSX
	case ".tsx":
		return api.LoaderTSX
	case ".json":
		return api.LoaderJSON
	}
	return api.LoaderNone
}

// TypeOf returns Rolldown's name for the kind of code that a loader reads. As in Vite, components and style sheets are "js".
func TypeOf(loader api.Loader) string {
	switch loader {
	case api.LoaderJSX:
		return "jsx"
	case api.LoaderTS:
		return "ts"
	case api.LoaderTSX:
		return "tsx"
	case api.LoaderJSON:
		return "json"
	}
	return "js"
}
