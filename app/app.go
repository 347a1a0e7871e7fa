// Package app builds a project by Vite's conventions: HTML pages, config, env, assets, globs, workers, lazy CSS and a
// manifest.
//
// One loader runs each module through ordered stages, and one step after esbuild gives the output its names, hashes
// and maps. Build does it all once; Open and OpenDev keep a project ready for many builds.
package app

import (
	"github.com/evanw/esbuild/pkg/api"
)

// A Result is what a build made. After an error it has no Files, and nothing was written.
type Result struct {
	Outdir string // absolute
	Files  []File // sorted by path

	Errors, Warnings []api.Message

	// Metafile is esbuild's, when its Metafile option is set. Its outputs have the names they had before hashing.
	Metafile string
}

// A File is one file of the output.
type File struct {
	Path     string // inside Outdir, with forward slashes
	Contents []byte

	// Source is the absolute path of a file that is copied, whose Contents is nil: one of the public folder or, unless
	// NoWrite is set, an asset of 8 MB or more.
	Source string
	Public bool // it is from the public folder
}

// Err joins the build's errors, and is nil when it succeeded.
func (r *Result) Err() error {
	return errorOf(r.Errors)
}

// Build builds a project once.
func Build(options Options) *Result {
	project, err := Open(options)
	if err != nil {
		return &Result{Errors: Messages(err)}
	}
	result := project.Build()
	if err := project.Close(); err != nil {
		result.Warnings = append(result.Warnings, Messages(err)...)
	}
	return result
}
