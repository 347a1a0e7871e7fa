// Package app builds a project by Vite's conventions: HTML pages, config, env, assets, globs, workers, lazy CSS and a
// manifest.
//
// [Build] does it all once. [Open] and [OpenDev] keep a project ready for many builds. [Options] say what to build, and
// their Plugins add virtual modules and transforms in Go.
package app

import (
	"context"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/base/timing"
	"github.com/esvue/esvue/internal/build/config"
	"github.com/esvue/esvue/internal/build/output"
	"github.com/esvue/esvue/internal/bundler/messages"
)

type (
	// Options describe a build. The zero value builds index.html of the working directory into dist, for production.
	Options = config.Options

	// An Alias rewrites import paths.
	Alias = config.Alias

	// Library holds Vite's build.lib.
	Library = config.Library

	// Server holds Vite's server options.
	Server = config.Server

	// A Proxy passes some of a development server's requests to another server.
	Proxy = config.Proxy

	// CORS says which other origins may read from a development server.
	CORS = config.CORS

	// HMR holds the settings of hot updates.
	HMR = config.HMR

	// Watch says how a development server finds changed files.
	Watch = config.Watch

	// A Result is what a build made. After an error it has no Files, and nothing was written.
	Result = output.Result

	// A File is one file of the output.
	File = output.File

	// A Timing is the time of one phase, plugin or preprocessor, or a count of the cache's hits or misses for one tool.
	Timing = timing.Timing

	// A Manifest is Vite's list of what a build made of each source, by the source's path from Root.
	Manifest = output.Manifest

	// A ManifestEntry describes one file of the output.
	ManifestEntry = output.ManifestEntry
)

// Where Vite puts its manifests and its list of licenses.
const (
	DefaultManifest    = config.DefaultManifest
	DefaultSSRManifest = config.DefaultSSRManifest
	DefaultLicense     = config.DefaultLicense
)

// Build builds a project once.
func Build(options Options) *Result { return BuildContext(context.Background(), options) }

// BuildContext is Build, which stops when ctx ends, and with it Node and Sass. Earlier output then stays as it was.
func BuildContext(ctx context.Context, options Options) *Result {
	project, err := OpenContext(ctx, options)
	if err != nil {
		return &Result{Errors: Messages(err)}
	}
	result := project.Build()
	result.Warnings = append(result.Warnings, Messages(project.Close())...)
	return result
}

// Messages puts an error of this package in esbuild's form, with the places in files that it names.
func Messages(err error) []api.Message { return messages.Of(err) }
