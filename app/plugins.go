package app

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/metafile"
	"github.com/esvue/esvue/internal/viteconfig"
	"github.com/esvue/esvue/plugin"
)

// A bridge runs the plugins of a Vite config as the build's hooks.
type bridge struct {
	*Project
	plugins   *viteconfig.Plugins
	jsxPlugin bool

	mu   sync.Mutex
	said []api.Message // the warnings of this build that belong to no module
}

// joinPlugins sets only the hooks that some plugin needs, since each costs the loader time.
func (c configured) joinPlugins() {
	plugins, h := c.config.Plugins, &c.hooks
	if plugins.None() {
		return
	}
	b := &bridge{Project: c.Project, plugins: plugins, jsxPlugin: c.config.Vue.JSXPlugin}
	h.start, h.generate, h.end, h.warnings = b.start, b.generate, b.end, b.takeWarnings
	h.wants, h.wantsCompiled = b.wants, b.wantsCompiled
	if plugins.Has("resolveId") {
		h.resolve, h.resolveFilter = b.resolve, plugins.ResolveFilter()
	}
	if plugins.Has("load") {
		h.load = b.load
	}
	if plugins.Has("transform") {
		h.transform = b.transform
	}
	if plugins.Has("transformIndexHtml") {
		h.html = b.html
	}
	if plugins.Has("writeBundle") {
		h.written = func() error { return b.noting(plugins.Written) }
	}
}

// resolveForPlugins is the build's own part of this.resolve.
func (p *Project) resolveForPlugins(specifier, importer string) (*viteconfig.Resolved, error) {
	if p.loader == nil {
		return nil, nil // the config is still being read
	}
	if importer, _, _ = strings.Cut(importer, "?"); !filepath.IsAbs(importer) {
		importer = p.absolute("index.html")
	}
	found := p.resolver.resolve(specifier, filepath.FromSlash(importer), api.ResolveJSImportStatement)
	if found.path == "" {
		return nil, nil
	}
	return &viteconfig.Resolved{ID: filepath.ToSlash(found.path) + found.suffix, External: found.external}, nil
}

// noting runs hooks that work on no module, and keeps their notes for the build.
func (b *bridge) noting(run func(*viteconfig.Notes) error) error {
	var notes viteconfig.Notes
	err := run(&notes)
	b.watch(notes.WatchFiles, nil)
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, warning := range notes.Warnings {
		if message := plugin.Message(warning); !slices.ContainsFunc(b.said, func(m api.Message) bool { return m.Text == message.Text }) {
			b.said = append(b.said, message)
		}
	}
	return err
}

func (b *bridge) takeWarnings() []api.Message {
	b.mu.Lock()
	defer b.mu.Unlock()
	said := b.said
	b.said = nil
	return said
}

func (b *bridge) start() error {
	if b.dev == nil {
		return b.noting(b.plugins.Start)
	}
	// A development server starts once, so what a plugin reads then is as good as config.
	err := b.noting(func(notes *viteconfig.Notes) error {
		defer func() { b.configFiles = append(b.configFiles, notes.WatchFiles...) }()
		return b.plugins.Start(notes)
	})
	b.warnings = append(b.warnings, b.takeWarnings()...)
	return err
}

func (b *bridge) resolve(specifier, importer string) (id string, external bool, err error) {
	err = b.noting(func(notes *viteconfig.Notes) error {
		found, err := b.plugins.Resolve(specifier, filepath.ToSlash(importer), notes)
		if found != nil {
			id, external = found.ID, found.External
		}
		return err
	})
	return id, external, err
}

// idOf is the module's id. Vite keeps a component's JSX in a module of its own, and Vue's JSX plugin knows it by that.
func (b *bridge) idOf(module *plugin.Module) string {
	if b.jsxPlugin && module.Component != nil && module.Block == nil && (module.Loader == api.LoaderJSX || module.Loader == api.LoaderTSX) {
		return module.ID() + "?vue&type=script&lang." + typeOf(module)
	}
	return module.ID()
}

func (b *bridge) wants(module *plugin.Module) bool {
	return isCustomBlock(module) || b.plugins.Wants(b.idOf(module))
}

func isCustomBlock(module *plugin.Module) bool {
	return module.Block != nil && module.Block.Type != "style" && module.Block.Type != "template"
}

func (b *bridge) wantsCompiled(module *plugin.Module) bool {
	id := b.idOf(module)
	return b.plugins.Transforms(viteconfig.Normal, id) || b.plugins.Transforms(viteconfig.Post, id)
}

func (b *bridge) load(module *plugin.Module) (bool, error) {
	var notes viteconfig.Notes
	id := module.ID()
	if isCustomBlock(module) { // in Vite it is an import, which a plugin may send elsewhere
		found, err := b.plugins.Resolve(id, filepath.ToSlash(module.Path), &notes)
		if err != nil {
			return false, err
		}
		if found != nil {
			id = found.ID
		}
	}
	change, err := b.plugins.Load(id, &notes)
	if addNotes(module, notes); change != nil {
		module.Maps = nil
		applyChange(module, *change)
	}
	return change != nil, err
}

func (b *bridge) transform(at phase, module *plugin.Module) error {
	var notes viteconfig.Notes
	changes, err := b.plugins.Transform(viteconfig.Phase(at), b.idOf(module), module.Code, typeOf(module), &notes)
	addNotes(module, notes)
	for _, change := range changes {
		applyChange(module, change)
	}
	return err
}

func addNotes(module *plugin.Module, notes viteconfig.Notes) {
	module.WatchFiles = append(module.WatchFiles, notes.WatchFiles...)
	for _, warning := range notes.Warnings {
		module.Warnings = append(module.Warnings, plugin.Message(warning))
	}
}

func applyChange(module *plugin.Module, change viteconfig.Change) {
	module.Code = change.Code
	if change.Map != "" && module.WantsMap {
		module.Maps = append(module.Maps, change.Map)
	}
	if loader, ok := moduleTypes()[change.Type]; ok {
		module.Loader = loader
	}
}

// moduleTypes holds Rolldown's names for the kinds of code that plugins may return.
var moduleTypes = sync.OnceValue(func() map[string]api.Loader {
	return map[string]api.Loader{"js": api.LoaderJS, "jsx": api.LoaderJSX, "ts": api.LoaderTS, "tsx": api.LoaderTSX, "json": api.LoaderJSON}
})

func typeOf(module *plugin.Module) string {
	for name, loader := range moduleTypes() {
		if loader == module.Loader {
			return name
		}
	}
	return "js" // as Vite says of components and style sheets too
}

func (b *bridge) html(at phase, file, text string) (string, error) {
	if at == phasePost && b.dev == nil {
		return text, nil // generate does it, when the hooks can be shown the bundle
	}
	err := b.noting(func(notes *viteconfig.Notes) (err error) {
		text, err = b.plugins.HTML(at == phasePre, file, text, notes)
		return err
	})
	return text, err
}

func (b *bridge) generate(files []outputFile, metafileText string) ([]outputFile, error) {
	var edits viteconfig.Edits
	err := b.noting(func(notes *viteconfig.Notes) (err error) {
		edits, err = b.plugins.Generate(func() viteconfig.Output { return b.describe(files, metafileText) }, notes)
		return err
	})
	places := make(map[string]int, len(files))
	for i, file := range files {
		places[file.Path] = i
	}
	for _, file := range edits.Written {
		if i, ok := places[file.Path]; ok {
			files[i].Contents, files[i].Source = file.Contents, ""
		} else {
			files = append(files, outputFile{File: File{Path: file.Path, Contents: file.Contents}})
		}
	}
	return slices.DeleteFunc(files, func(file outputFile) bool { return edits.Removed[file.Path] }), err
}

// describe shows the output to plugins.
func (b *bridge) describe(files []outputFile, metafileText string) viteconfig.Output {
	output := viteconfig.Output{Modules: map[string]viteconfig.Module{}}
	sizes := map[string]map[string]int{}     // by esbuild's name for a file, then by id
	graph, _ := metafile.Parse(metafileText) // a build of entries may have none
	for name, input := range graph.Inputs {
		var module viteconfig.Module
		for _, imported := range input.Imports {
			if imported.IsLazy() {
				module.DynamicImports = append(module.DynamicImports, b.idInMetafile(imported.Path))
			} else if !imported.External {
				module.Imports = append(module.Imports, b.idInMetafile(imported.Path))
			}
		}
		if id := b.idInMetafile(name); !strings.HasPrefix(name, lazyNamespace+":") {
			output.Modules[id] = module
		}
	}
	for name, bundled := range graph.Outputs {
		parts := map[string]int{}
		for name, part := range bundled.Inputs {
			parts[b.idInMetafile(name)] += part.BytesInOutput
		}
		sizes[path.Base(name)] = parts
	}
	for _, file := range files {
		output.Files = append(output.Files, viteconfig.File{
			Path: file.Path, Contents: file.Contents, Name: file.name, Source: file.source, Streamed: file.Source != "",
			IsPage:  !file.isChunk && slices.Contains(b.options.Inputs, file.Path),
			IsChunk: file.isChunk, IsEntry: file.isEntry, IsDynamicEntry: file.isDynamicEntry,
			Imports: file.imports, DynamicImports: file.dynamicImports, CSS: file.css, Modules: sizes[file.bundledAs],
		})
	}
	return output
}

// idInMetafile returns the id of a module that esbuild names by its namespace, or by its path from Root.
func (b *bridge) idInMetafile(name string) string {
	if id, ok := strings.CutPrefix(name, virtualNamespace+":"); ok {
		return id
	}
	for _, namespace := range []string{lazyNamespace, pageNamespace} {
		name = strings.TrimPrefix(name, namespace+":")
	}
	return filepath.ToSlash(b.absolute(name))
}

func (b *bridge) end(errors []api.Message) error {
	return b.noting(func(notes *viteconfig.Notes) error { return b.plugins.End(messageList(errors).Error(), notes) })
}
