// Package loaders says what esbuild's loaders mean to our own parser.
package loaders

import (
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
