// Package output makes a project's files from what the linker gives: chunks, style sheets, assets, pages and manifests,
// with their names, hashes and source maps.
//
// A builder loads the modules once. Each output that the config asks for is a bundle of files, and in it a rendering
// turns one graph, the app's or a worker's, into chunks.
package output

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/base/timing"
	"github.com/esvue/esvue/internal/build/link"
	"github.com/esvue/esvue/internal/build/page"
	"github.com/esvue/esvue/internal/bundler/messages"
	"github.com/esvue/esvue/internal/pipeline"
)

// A Result is what a build made. After an error it has no Files, and nothing was written.
type Result struct {
	Outdir string // absolute
	Files  []File // sorted by path

	Errors, Warnings []api.Message

	// Metafile describes the modules and the files in esbuild's form, when its Metafile option is set.
	Metafile string

	Timings []timing.Timing // with Options.Timings
}

// A File is one file of the output.
type File struct {
	// Path leads from Outdir to the file, with forward slashes. It stays inside, unless the config names several folders.
	Path     string
	Contents []byte

	// Source is the absolute path of a file that is copied, whose Contents is nil: one of the public folder or, unless
	// NoWrite is set, an asset of 8 MB or more.
	Source string
	Public bool // it is from the public folder
}

// Err joins the build's errors, and is nil when it succeeded.
func (r *Result) Err() error { return messages.Error(r.Errors) }

// A builder runs one build.
type builder struct {
	*pipeline.Pipeline
	pages  *page.Pages
	result *Result

	mutex  sync.Mutex // for what plugins' questions touch
	inputs []*input
	graph  *link.Graph

	bundles    []*bundle
	current    *bundle
	renderings map[int][]*rendering              // by the index of their options, the latest last
	sources    map[*link.Graph]map[string]string // by id, once a plugin has asked
	manifest   Manifest
	err        error // what hooks said
}

// Build builds a project and, unless NoWrite is set, writes the output. Nothing is written once ctx has ended.
func Build(ctx context.Context, pages *page.Pages) *Result {
	c := pages.Config
	result := &Result{Outdir: c.Outdir, Warnings: slices.Clone(c.Warnings)}
	b := &builder{Pipeline: pages.Pipeline, pages: pages, result: result, renderings: map[int][]*rendering{}, manifest: Manifest{}}
	b.sources = map[*link.Graph]map[string]string{}
	for _, options := range c.Outputs {
		b.bundles = append(b.bundles, b.newBundle(options))
	}
	b.current = b.bundles[0]
	if c.VitePlugins != nil {
		c.VitePlugins.Serve(b)
		defer c.VitePlugins.Serve(nil)
	}
	err := b.build(ctx)
	if c.VitePlugins != nil {
		err = errors.Join(err, c.VitePlugins.End(b.Context(), err))
	}
	b.End()
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx) // all else follows from that
	}
	result.Errors, result.Warnings = messages.Of(err), append(result.Warnings, b.TakeWarnings()...)
	if len(result.Errors) > 0 {
		result.Files = nil
	}
	b.tidyMessages(result.Errors)
	b.tidyMessages(result.Warnings)
	return result
}

func (b *builder) build(ctx context.Context) (err error) {
	defer messages.Recover(&err)
	if err := b.readInputs(); err != nil {
		return err
	}
	if err := b.load(); err != nil {
		return err
	}
	if err := b.makeBundles(); err != nil {
		return err
	}
	if b.Config.Esbuild.Metafile {
		b.result.Metafile = b.metafile()
	}
	folders, err := b.gather()
	if err != nil || b.Config.NoWrite {
		return err
	}
	defer b.Config.Timer.Phase("write")()
	if err := b.write(ctx, folders); err != nil {
		return err
	}
	for _, b.current = range b.bundles {
		if err := b.current.hooks.Written(); err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) makeBundles() error {
	defer b.Config.Timer.Phase("render")()
	for _, b.current = range b.bundles {
		if b.current.make(); b.err != nil {
			break
		}
	}
	return b.err
}

// fail notes an error, which ends the build after the present output. It reports whether there was one.
func (b *builder) fail(err error) bool {
	if err != nil && (b.err == nil || !strings.Contains(b.err.Error(), err.Error())) {
		b.err = errors.Join(b.err, err)
	}
	return err != nil
}

func (b *builder) warn(warnings ...api.Message) {
	b.result.Warnings = append(b.result.Warnings, warnings...)
}

// tidyMessages names files as the user does: from Root, and without our namespaces.
func (b *builder) tidyMessages(list []api.Message) {
	for i := range list {
		message := &list[i]
		if message.PluginName == "app" || message.PluginName == "link" {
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
		} else if strings.HasPrefix(at.File, link.KeeperNamespace+":") {
			message.Location = nil
		} else if filepath.IsAbs(at.File) {
			at.File = b.Config.Relative(at.File)
		}
	}
}
