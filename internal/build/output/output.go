// Package output bundles a project, and makes its files: chunks, style sheets, assets, pages and a manifest, with their
// names, hashes and source maps.
package output

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/build/page"
	"github.com/esvue/esvue/internal/messages"
	"github.com/esvue/esvue/internal/pipeline"
	"github.com/esvue/esvue/internal/timing"
)

// A Result is what a build made. After an error it has no Files, and nothing was written.
type Result struct {
	Outdir string // absolute
	Files  []File // sorted by path

	Errors, Warnings []api.Message

	// Metafile is esbuild's, when its Metafile option is set. Its outputs have the names they had before hashing.
	Metafile string

	Timings []timing.Timing // with Options.Timings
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
func (r *Result) Err() error { return messages.Error(r.Errors) }

// An output is one build.
type output struct {
	*pipeline.Pipeline
	pages  *page.Pages
	result *Result
	lazy   lazyPlan

	metafile string // esbuild's, if it made one

	files  []outputFile
	taken  map[string]bool   // paths, in lower case
	assets map[string]string // by id, the path of each asset that is in use
	twins  map[string]string // by the hash of name and contents, the path of each asset
	err    error             // what hooks said
}

// Build builds a project and, unless NoWrite is set, writes the output. Nothing is written once ctx has ended.
func Build(ctx context.Context, pages *page.Pages) *Result {
	c := pages.Config
	result := &Result{Outdir: c.Outdir, Warnings: slices.Clone(c.Warnings)}
	o := &output{Pipeline: pages.Pipeline, pages: pages, result: result, taken: map[string]bool{}, assets: map[string]string{}, twins: map[string]string{}}
	err := o.build(ctx)
	if c.VitePlugins != nil {
		err = errors.Join(err, c.VitePlugins.End(o.Context(), err))
	}
	o.End()
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx) // all else follows from that
	}
	result.Errors, result.Warnings = messages.Of(err), append(result.Warnings, o.TakeWarnings()...)
	if len(result.Errors) > 0 {
		result.Files = nil
	}
	o.tidyMessages(result.Errors)
	o.tidyMessages(result.Warnings)
	return result
}

func (o *output) build(ctx context.Context) (err error) {
	defer messages.Recover(&err)
	if err := o.Start(); err != nil {
		return err
	}
	if o.Config.BuildsEntries() {
		err = o.buildEntries()
	} else {
		err = o.buildInputs()
	}
	if err = errors.Join(err, o.err); err != nil {
		return err
	}
	files, plugins := o.files, o.Config.VitePlugins
	if plugins != nil {
		if files, err = o.generate(files, o.metafile); err != nil {
			return err
		}
	}
	for _, file := range files {
		o.result.Files = append(o.result.Files, file.File)
	}
	if err := o.addPublicFiles(o.result); err != nil {
		return err
	}
	slices.SortFunc(o.result.Files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	if o.Config.NoWrite {
		return nil
	}
	if err := o.write(ctx, o.result); err != nil || plugins == nil {
		return err
	}
	return plugins.Written(o.Context())
}

func (o *output) buildOptions() api.BuildOptions {
	options := o.pages.BuildOptions()
	options.Plugins = slices.Insert(options.Plugins, len(o.Config.Esbuild.Plugins), api.Plugin{Name: "app", Setup: o.setUpLazy})
	return options
}

// tidyMessages names files as the user does: from Root, and without our namespaces.
func (o *output) tidyMessages(list []api.Message) {
	for i := range list {
		message := &list[i]
		if message.PluginName == "app" {
			// To the user this is the build itself.
			message.PluginName = ""
			message.Notes = slices.DeleteFunc(message.Notes, func(note api.Note) bool { return strings.HasPrefix(note.Text, "The plugin ") })
		}
		at := message.Location
		if at == nil {
			continue
		}
		if name, ok := strings.CutPrefix(at.File, page.Namespace+":"); ok {
			at.File, at.Namespace = page.FileOf(name), ""
		} else if strings.HasPrefix(at.File, lazyNamespace+":") {
			message.Location = nil
		} else if filepath.IsAbs(at.File) {
			at.File = o.Config.Relative(at.File)
		}
	}
}
