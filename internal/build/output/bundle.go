package output

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/build/config"
	"github.com/esvue/esvue/internal/build/page"
	"github.com/esvue/esvue/internal/messages"
	"github.com/esvue/esvue/internal/paths"
	"github.com/esvue/esvue/internal/pipeline"
)

// bundle runs esbuild.
func (o *output) bundle(build api.BuildOptions) api.BuildResult {
	if build.Sourcemap != api.SourceMapNone {
		build.Sourcemap = api.SourceMapExternal // the maps are yet to be changed
	}
	return api.Build(pipeline.Unwatched(build))
}

func (o *output) accept(bundled api.BuildResult) error {
	o.result.Warnings = append(o.result.Warnings, bundled.Warnings...)
	if o.metafile = bundled.Metafile; o.Config.Esbuild.Metafile {
		o.result.Metafile = bundled.Metafile
	}
	return messages.Error(bundled.Errors)
}

// buildEntries leaves names, chunks and CSS to esbuild.
func (o *output) buildEntries() error {
	build := o.buildOptions()
	for _, entry := range o.Config.Entries {
		if name, file, ok := strings.Cut(entry, "="); ok && !paths.Exists(o.Config.Absolute(entry)) {
			build.EntryPointsAdvanced = append(build.EntryPointsAdvanced, api.EntryPoint{OutputPath: name, InputPath: file})
		} else {
			build.EntryPoints = append(build.EntryPoints, entry)
		}
	}
	bundled := o.bundle(build)
	if err := o.accept(bundled); err != nil {
		return err
	}
	files := o.filesOf(bundled)
	for _, file := range files {
		o.taken[strings.ToLower(file.Path)] = true
	}
	for _, file := range files {
		switch filepath.Ext(file.Path) {
		case ".js", ".mjs", ".cjs":
			file.isChunk = true
			fallthrough
		case ".css":
			o.addCode(file.outputFile, o.editAssets(file.code, file.Path, nil), file.sourceMap, "")
		default:
			o.files = append(o.files, file.outputFile)
		}
	}
	return nil
}

// buildInputs builds pages and scripts Vite's way.
func (o *output) buildInputs() error {
	var pages []*page.Page
	for _, name := range o.Config.Inputs {
		if page.IsHTML(name) && !filepath.IsLocal(name) {
			return fmt.Errorf("the page %s is outside the project's folder, %s", name, o.Config.Root)
		}
		input, err := o.pages.Read(name)
		if err != nil {
			return err
		}
		o.result.Warnings = append(o.result.Warnings, input.Warnings...)
		o.taken[strings.ToLower(name)] = true
		pages = append(pages, input)
	}
	var plan lazyPlan
	if len(pages) == 1 && o.Config.Esbuild.Splitting {
		plan.solePage = pages[0].Name
	}
	bundled := o.bundlePages(pages, plan)
	if len(pages) > 1 && o.Config.Esbuild.Splitting && len(bundled.Errors) == 0 {
		if plan.owners = lazyOwners(pages, bundled.Metafile); len(plan.owners) > 0 {
			bundled = o.bundlePages(pages, plan)
		}
	}
	if awaitsAtTopLevel(bundled.Errors) {
		bundled = o.bundlePages(pages, lazyPlan{})
	}
	if err := o.accept(bundled); err != nil {
		return err
	}
	return o.link(pages, bundled)
}

func (o *output) bundlePages(pages []*page.Page, plan lazyPlan) api.BuildResult {
	o.lazy = plan
	build := o.buildOptions()
	if plan.importsPages() {
		config.ForbidTopLevelAwait(&build)
	}
	for i, input := range pages {
		build.EntryPointsAdvanced = append(build.EntryPointsAdvanced, api.EntryPoint{InputPath: page.Namespace + ":" + input.Name, OutputPath: entryKey(i)})
	}
	build.EntryNames, build.ChunkNames, build.OutExtension = "[name]", "[hash]", nil
	build.PublicPath, build.Metafile = chunkPath(), true
	return o.bundle(build)
}
