package viteconfig

import (
	"slices"

	"github.com/esvue/esvue/plugin"
)

// A Renderer runs the hooks of one output, and the functions among its options.
type Renderer struct {
	plugins *Plugins
	context plugin.Context
	output  *Output
}

// Renderer returns the renderer of one of the config's outputs.
func (p *Plugins) Renderer(c plugin.Context, output *Output) *Renderer {
	return &Renderer{p, c, output}
}

// A Chunk is what Rollup says of one.
type Chunk struct {
	FileName            string   `json:"fileName"`
	PreliminaryFileName string   `json:"preliminaryFileName"`
	Name                string   `json:"name"`
	IsEntry             bool     `json:"isEntry"`
	IsDynamicEntry      bool     `json:"isDynamicEntry"`
	FacadeModuleID      *string  `json:"facadeModuleId"`
	Exports             []string `json:"exports"`
	Imports             []string `json:"imports"`
	DynamicImports      []string `json:"dynamicImports"`
	ModuleIDs           []string `json:"moduleIds"`
	Sizes               []int    `json:"sizes"` // of each module's code
	CSS                 []string `json:"css"`
	Assets              []string `json:"assets"`
	Code                *string  `json:"code,omitempty"` // for RenderChunks
}

// A FileName is what the config's functions chose for a file. An empty field is left to the caller.
type FileName struct {
	Pattern string
	Name    string // as sanitizeFileName made it
}

// Addons are the texts around a chunk's code. The last two stay outside what renderChunk hooks see.
type Addons struct{ Banner, Intro, Outro, Footer, PostBanner, PostFooter string }

// An External says how the output refers to one. An empty field is left to the caller.
type External struct{ Global, Path string }

// A Source is one of a source map's.
type Source struct {
	Name    string
	Ignored bool
}

// A RenderedChunk is what renderChunk hooks did to a chunk.
type RenderedChunk struct {
	Code   *string           // nil if they left it alone
	Maps   []string          // JSON, first change first
	Sheets map[string]string // the CSS that they gave it, by id
	Order  []string          // with Sheets, the ids of all of its modules
}

// Has reports whether the output has one of the named hooks. A nil Renderer has none.
func (r *Renderer) Has(names ...string) bool {
	return r != nil && slices.ContainsFunc(names, func(name string) bool {
		if r.output.Worker {
			name = workerPrefix + name
		}
		return r.plugins.Has(name)
	})
}

func ask[Result any](r *Renderer, export string, args any) (result Result, err error) {
	err = r.plugins.call(r.context, export, map[string]any{"output": r.output.Index, "args": args}, &result)
	return result, err
}

// Start runs renderStart.
func (r *Renderer) Start() (err error) {
	if r.Has("renderStart") {
		_, err = ask[any](r, "renderStart", nil)
	}
	return err
}

// NameGroups returns, for each group, the name of each module's chunk, or "".
func (r *Renderer) NameGroups(ids []string) ([][]string, error) {
	return ask[[][]string](r, "nameGroups", ids)
}

// NameChunks asks the functions that name chunks.
func (r *Renderer) NameChunks(chunks []Chunk) ([]FileName, error) {
	return ask[[]FileName](r, "nameChunks", chunks)
}

// NameAsset asks the functions that name assets. original is the path of its source from the root, or "".
func (r *Renderer) NameAsset(name, original string, contents []byte) (FileName, error) {
	return ask[FileName](r, "nameAsset", map[string]any{"name": name, "original": original, "contents": contents})
}

// NameEmitted returns the path of a file that a plugin has emitted.
func (r *Renderer) NameEmitted(reference int) (string, error) {
	return ask[string](r, "nameEmitted", reference)
}

// DescribeExternals applies the options "globals" and "paths".
func (r *Renderer) DescribeExternals(ids []string) ([]External, error) {
	return ask[[]External](r, "describeExternals", ids)
}

// DescribeSources applies the options for the sources of the map at a path.
func (r *Renderer) DescribeSources(file string, sources []string) ([]Source, error) {
	return ask[[]Source](r, "describeSources", map[string]any{"file": file, "sources": sources})
}

// Addons returns each chunk's.
func (r *Renderer) Addons(chunks []Chunk) ([]Addons, error) {
	return ask[[]Addons](r, "addons", chunks)
}

// RenderChunks runs the renderChunk hooks that Vite runs before it makes CSS files or, if late, the others.
func (r *Renderer) RenderChunks(chunks []Chunk, late, wantsMap bool) ([]RenderedChunk, error) {
	return ask[[]RenderedChunk](r, "renderChunks", map[string]any{"chunks": chunks, "late": late, "wantsMap": wantsMap})
}

// RendersChunks reports whether RenderChunks has anything to run.
func (r *Renderer) RendersChunks(late bool) bool {
	if r == nil {
		return false
	}
	list := "renderChunk"
	if r.output.Worker {
		list = workerPrefix + list
	}
	return slices.ContainsFunc(r.plugins.hooks[list], func(h hook) bool { return (h.Order == plugin.Post) == late })
}

// Salts runs augmentChunkHash for each chunk.
func (r *Renderer) Salts(chunks []Chunk) ([]string, error) { return ask[[]string](r, "salts", chunks) }
