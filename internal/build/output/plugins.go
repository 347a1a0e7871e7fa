package output

import (
	"cmp"
	"errors"
	"slices"

	"github.com/esvue/esvue/internal/base/nocopy"
	"github.com/esvue/esvue/internal/build/link"
	"github.com/esvue/esvue/internal/node/viteconfig"
	"github.com/esvue/esvue/internal/pipeline"
)

// generate shows files to the plugins, and returns them as those leave them.
func (b *builder) generate(hooks *viteconfig.Renderer, files []*outputFile) []*outputFile {
	edits, err := hooks.Generate(func() []viteconfig.File { return describeFiles(files) })
	b.fail(err)
	byPath := make(map[string]*outputFile, len(files))
	for _, file := range files {
		byPath[file.Path] = file
	}
	for _, edited := range edits.Written {
		if file := byPath[edited.Path]; file != nil {
			file.Contents, file.Source = edited.Contents, ""
		} else {
			files = append(files, &outputFile{File: File{Path: edited.Path, Contents: edited.Contents}})
		}
	}
	return slices.DeleteFunc(files, func(file *outputFile) bool { return edits.Removed[file.Path] })
}

func describeFiles(files []*outputFile) []viteconfig.File {
	described := make([]viteconfig.File, len(files))
	for i, file := range files {
		described[i] = viteconfig.File{
			Path: file.Path, Contents: file.Contents, Name: file.name, Source: file.source, Streamed: file.Source != "", IsPage: file.isPage,
		}
		if file.chunk != nil {
			described[i].Chunk, described[i].Map = new(file.chunk.describe()), nocopy.String(file.sourceMap)
		}
	}
	return described
}

func (r *rendering) describeAll(chunks []*chunk) []viteconfig.Chunk {
	described := make([]viteconfig.Chunk, len(chunks))
	for i, c := range chunks {
		described[i] = c.describe()
	}
	return described
}

func (c *chunk) describe() viteconfig.Chunk {
	r := c.rendering
	described := viteconfig.Chunk{
		FileName: c.FileName, PreliminaryFileName: c.preliminary, Name: c.Name, IsEntry: c.Entry != nil, IsDynamicEntry: c.IsDynamicEntry,
		Exports: append([]string{}, c.Exports...), Imports: append(c.pathsOf(c.Imports), r.idsOf(c.Externals)...),
		DynamicImports: c.pathsOf(c.DynamicImports), ModuleIDs: []string{}, CSS: c.ownCSS(), Assets: c.ownAssets(),
	}
	if c.Facade != nil {
		described.FacadeModuleID = new(r.idOf(c.Facade))
	}
	seen := map[string]bool{}
	for _, id := range r.idsOf(c.Modules) {
		if !seen[id] {
			seen[id], described.ModuleIDs = true, append(described.ModuleIDs, id)
			described.Sizes = append(described.Sizes, len(c.moduleCode(id)))
		}
	}
	return described
}

func (c *chunk) pathsOf(chunks []*link.Chunk) []string {
	names := []string{}
	for _, other := range c.filesAmong(chunks) {
		names = append(names, other.FileName)
	}
	return names
}

// moduleCode returns a module's part of the chunk, once that is rendered.
func (c *chunk) moduleCode(id string) string {
	if c.codeByID == nil && c.rendered != nil {
		c.codeByID = map[string]string{}
		code := c.rendered.ModuleCode()
		for _, m := range c.Modules {
			c.codeByID[c.rendering.idOf(m)] += code[m]
		}
	}
	return c.codeByID[id]
}

func (b *builder) idsOf(modules []*link.Module) []string {
	ids := make([]string, len(modules))
	for i, m := range modules {
		ids[i] = b.idOf(m)
	}
	return ids
}

// modulesOf lists a graph's modules that users know of.
func (b *builder) modulesOf(graph *link.Graph) []*link.Module {
	return slices.DeleteFunc(slices.Clone(graph.Modules), pipeline.IsScaffolding)
}

// importsOf lists a module's static imports that users know of. A style sheet does not import its own placeholder.
func (b *builder) importsOf(m *link.Module) []*link.Module {
	return slices.DeleteFunc(slices.Clone(m.Imports), func(other *link.Module) bool {
		return pipeline.IsScaffolding(other) || other.Style && b.idOf(other) == b.idOf(m)
	})
}

// The methods below answer the plugins' questions, while Node waits.

// EmitChunk adds an input.
func (b *builder) EmitChunk(emitted viteconfig.EmittedChunk) {
	signature := signatures[cmp.Or(emitted.PreserveSignature, b.Config.Signature, "exports-only")]
	entry := link.Entry{Specifier: emitted.ID, Importer: emitted.Importer, Name: emitted.Name, Signature: signature}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.inputs = append(b.inputs, &input{Entry: entry, emitted: &emitted})
}

func (b *builder) renderingsOf(output int) []*rendering {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.renderings[output]
}

func (b *builder) graphOf(output int) *link.Graph {
	if all := b.renderingsOf(output); len(all) > 0 {
		return all[len(all)-1].graph
	}
	return b.graph
}

// Modules describes the graph.
func (b *builder) Modules(output int) []viteconfig.Module {
	graph := b.graphOf(output)
	entries, seen := graph.Entries(), map[string]bool{}
	var described []viteconfig.Module
	// Backwards, a style sheet's own module comes before its placeholder, which has the same id.
	for _, m := range slices.Backward(b.modulesOf(graph)) {
		if id := b.idOf(m); !seen[id] {
			seen[id] = true
			described = append(described, viteconfig.Module{
				ID: id, IsEntry: slices.Contains(entries, m), IsExternal: m.External, IsIncluded: m.Included(), SideEffects: m.SideEffects,
				Imports: b.idsOf(b.importsOf(m)), DynamicImports: b.idsOf(m.DynamicImports),
			})
		}
	}
	slices.Reverse(described)
	return described
}

// ModuleCode returns a module's code as it was loaded.
func (b *builder) ModuleCode(output int, id string) string {
	graph := b.graphOf(output)
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.sources[graph] == nil {
		b.sources[graph] = map[string]string{}
		for _, m := range graph.Modules {
			b.sources[graph][b.idOf(m)] += m.Source()
		}
	}
	return b.sources[graph][id]
}

// RenderedCode returns a module's part of a chunk.
func (b *builder) RenderedCode(output int, preliminaryFileName, id string) string {
	for _, r := range slices.Backward(b.renderingsOf(output)) {
		if i := slices.IndexFunc(r.chunks, func(c *chunk) bool { return c.preliminary == preliminaryFileName }); i >= 0 {
			return r.chunks[i].moduleCode(id)
		}
	}
	return ""
}

// EmittedChunkName returns the path of a chunk that a plugin has emitted.
func (b *builder) EmittedChunkName(output, reference int) (string, error) {
	for _, r := range b.renderingsOf(output) {
		for _, c := range r.chunks {
			if c.input != nil && c.input.emitted != nil && c.input.emitted.Reference == reference && c.FileName != "" {
				return c.FileName, nil
			}
		}
	}
	return "", errors.New("an emitted chunk has no file name until the chunks are rendered")
}

// NameEmittedAsset reserves the path for an asset that a plugin has emitted.
func (b *builder) NameEmittedAsset(_ int, name string, contents []byte, chosen viteconfig.FileName) string {
	file, _ := b.current.claimAsset(name, nocopy.String(contents), chosen)
	return file
}
