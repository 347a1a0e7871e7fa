package app

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// Build builds the project and, unless NoWrite is set, writes the output. It is not for projects from OpenDev.
func (p *Project) Build() *Result {
	p.building.Lock()
	defer p.building.Unlock()
	result := &Result{Outdir: p.options.Outdir, Warnings: slices.Clone(p.warnings)}
	result.Errors = Messages(p.build(result))
	if p.hooks.end != nil {
		result.Errors = append(result.Errors, Messages(p.hooks.end(result.Errors))...)
		result.Warnings = append(result.Warnings, p.hooks.warnings()...)
	}
	if len(result.Errors) > 0 {
		result.Files = nil
	}
	p.tidyMessages(result.Errors)
	p.tidyMessages(result.Warnings)
	p.disk.Store(newDisk()) // files may change before the next build
	return result
}

func (p *Project) build(result *Result) (err error) {
	defer recoverAs(&err)
	if p.dev != nil {
		return errors.New("a project that was opened for development is built through its BuildOptions")
	}
	p.store.clear()
	p.store.steady.Store(true)
	defer p.store.steady.Store(false)
	if p.hooks.start != nil {
		if err := p.hooks.start(); err != nil {
			return err
		}
	}
	out := newOutput(p, result)
	if p.buildsEntries() {
		err = out.buildEntries()
	} else {
		err = out.buildInputs()
	}
	if err = errors.Join(err, out.err); err != nil {
		return err
	}

	files := out.files
	if p.hooks.generate != nil {
		if files, err = p.hooks.generate(files, out.metafile); err != nil {
			return err
		}
	}
	for _, file := range files {
		result.Files = append(result.Files, file.File)
	}
	if err := p.addPublicFiles(result); err != nil {
		return err
	}
	slices.SortFunc(result.Files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	if p.options.NoWrite {
		return nil
	}
	if err := p.write(result); err != nil {
		return err
	}
	if p.hooks.written != nil {
		return p.hooks.written()
	}
	return nil
}

// bundle runs esbuild.
func (o *output) bundle(build api.BuildOptions) api.BuildResult {
	if build.Sourcemap != api.SourceMapNone {
		build.Sourcemap = api.SourceMapExternal // the maps are yet to be changed
	}
	return api.Build(unwatched(build))
}

func (o *output) accept(bundled api.BuildResult) error {
	o.result.Warnings = append(o.result.Warnings, bundled.Warnings...)
	if o.metafile = bundled.Metafile; o.esbuild.Metafile {
		o.result.Metafile = bundled.Metafile
	}
	return errorOf(bundled.Errors)
}

// buildEntries leaves names, chunks and CSS to esbuild.
func (o *output) buildEntries() error {
	build := o.loader.buildOptions()
	for _, entry := range o.options.Entries {
		if name, file, ok := strings.Cut(entry, "="); ok && !exists(o.absolute(entry)) {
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
	var pages []*page
	for _, name := range o.options.Inputs {
		if isHTML(name) && !filepath.IsLocal(name) {
			return fmt.Errorf("the page %s is outside the project's folder, %s", name, o.options.Root)
		}
		page, err := o.loader.readPage(name)
		if err != nil {
			return err
		}
		o.result.Warnings = append(o.result.Warnings, page.warnings...)
		o.taken[strings.ToLower(name)] = true
		pages = append(pages, page)
	}
	var plan lazyPlan
	if len(pages) == 1 && o.esbuild.Splitting {
		plan.solePage = pages[0].name
	}
	bundled := o.bundlePages(pages, plan)
	if len(pages) > 1 && o.esbuild.Splitting && len(bundled.Errors) == 0 {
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

func (o *output) bundlePages(pages []*page, plan lazyPlan) api.BuildResult {
	o.loader.lazy = plan
	build := o.loader.buildOptions()
	if plan.importsPages() {
		forbidTopLevelAwait(&build)
	}
	for i, page := range pages {
		build.EntryPointsAdvanced = append(build.EntryPointsAdvanced, api.EntryPoint{InputPath: pageNamespace + ":" + page.name, OutputPath: entryKey(i)})
	}
	build.EntryNames, build.ChunkNames, build.OutExtension = "[name]", "[hash]", nil
	build.PublicPath, build.Metafile = chunkPath(), true
	return o.bundle(build)
}

// tidyMessages names files as the user does: from Root, and without the loader's namespaces.
func (p *Project) tidyMessages(messages []api.Message) {
	for i := range messages {
		message := &messages[i]
		if message.PluginName == "app" || message.PluginName == "vue" {
			// To the user these are the build itself.
			message.PluginName = ""
			message.Notes = slices.DeleteFunc(message.Notes, func(note api.Note) bool { return strings.HasPrefix(note.Text, "The plugin ") })
		}
		at := message.Location
		if at == nil {
			continue
		}
		if name, ok := strings.CutPrefix(at.File, pageNamespace+":"); ok {
			at.File, _, _ = strings.Cut(name, "?script=")
			at.Namespace = ""
		} else if strings.HasPrefix(at.File, lazyNamespace+":") {
			message.Location = nil
		} else if filepath.IsAbs(at.File) {
			at.File = p.relative(at.File)
		}
	}
}
