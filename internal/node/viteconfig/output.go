package viteconfig

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/esvue/esvue/internal/node"
	"github.com/esvue/esvue/plugin"
)

// A File is one file of a build's output.
type File struct {
	Path     string `json:"path"` // inside the output folder
	Contents []byte `json:"contents"`
	Name     string `json:"name"`
	Source   string `json:"source"`
	Streamed bool   `json:"streamed"` // Contents is left out, and is that of Source
	IsPage   bool   `json:"isPage"`
	Chunk    *Chunk `json:"chunk,omitempty"`
	Map      string `json:"map,omitempty"` // a chunk's
}

// A Module is what Rollup says of one.
type Module struct {
	ID             string   `json:"id"`
	IsEntry        bool     `json:"isEntry"`
	IsExternal     bool     `json:"isExternal"`
	IsIncluded     bool     `json:"isIncluded"`
	SideEffects    bool     `json:"moduleSideEffects"`
	Imports        []string `json:"importedIds"`
	DynamicImports []string `json:"dynamicallyImportedIds"`
}

// An EmittedChunk is an entry that a plugin has added.
type EmittedChunk struct {
	Reference                    int
	ID, Importer, Name, FileName string
	PreserveSignature            string // as Build.Signature
}

// A Bundler is the build that is under way, as plugins can ask it. Outputs are known by their Index. Node waits for
// each answer, so no method may call it.
type Bundler interface {
	EmitChunk(EmittedChunk)
	Modules(output int) []Module
	ModuleCode(output int, id string) string
	RenderedCode(output int, preliminaryFileName, id string) string
	EmittedChunkName(output, reference int) (string, error)
	NameEmittedAsset(output int, name string, contents []byte, chosen FileName) string
}

// Serve makes a build answer the plugins, until it is called with nil.
func (p *Plugins) Serve(bundler Bundler) { p.bundler.Store(&bundler) }

// A question is what a plugin asks of the Bundler.
type question struct {
	Output, Reference int
	ID, Chunk, Name   string
	Contents          []byte
	Chosen            FileName
}

func (p *Plugins) handleQuestions() {
	handle(p, "emitChunk", func(b Bundler, chunk EmittedChunk) (any, error) { b.EmitChunk(chunk); return nil, nil })
	handle(p, "modules", func(b Bundler, output int) (any, error) { return b.Modules(output), nil })
	handle(p, "moduleCode", func(b Bundler, q question) (any, error) { return b.ModuleCode(q.Output, q.ID), nil })
	handle(p, "renderedCode", func(b Bundler, q question) (any, error) { return b.RenderedCode(q.Output, q.Chunk, q.ID), nil })
	handle(p, "emittedChunkName", func(b Bundler, q question) (any, error) { return b.EmittedChunkName(q.Output, q.Reference) })
	handle(p, "nameEmittedAsset", func(b Bundler, q question) (any, error) {
		return b.NameEmittedAsset(q.Output, q.Name, q.Contents, q.Chosen), nil
	})
}

func handle[Args any](p *Plugins, name string, answer func(Bundler, Args) (any, error)) {
	p.node.Handle(name, node.Typed(func(args Args) (any, error) {
		if bundler := p.bundler.Load(); bundler != nil && *bundler != nil {
			return answer(*bundler, args)
		}
		return nil, errors.New("that can be asked only during a build")
	}))
}

// ModuleNotes are what hooks have said of a module, for shaking.
type ModuleNotes struct {
	NoSideEffects bool
	Scoped        bool   // it is CSS that only its importer needs, by meta.vite.cssScopeTo
	ScopeExport   string // and then only this export, if any
}

// ModuleNotes returns them by id.
func (p *Plugins) ModuleNotes(c plugin.Context) (notes map[string]ModuleNotes, err error) {
	if p.Has("resolveId", "load", "transform") {
		err = p.call(c, "moduleNotes", nil, &notes)
	}
	return notes, err
}

// Loaded runs moduleParsed and buildEnd.
func (p *Plugins) Loaded(c plugin.Context) error {
	if p.None() {
		return nil
	}
	return p.call(c, "loaded", nil, nil)
}

// Edits are what plugins did to an output.
type Edits struct {
	Written []File          // new or changed; only Path and Contents are set
	Removed map[string]bool // by path
}

// Generate runs the late transformIndexHtml hooks and generateBundle, and collects emitted files. It calls describe
// only if a hook will see the output.
func (r *Renderer) Generate(describe func() []File) (Edits, error) {
	files := []File{}
	if r.Has("transformBuiltHtml", "generateBundle", "writeBundle") {
		files = describe()
	} else if r == nil || r.plugins.None() || r.output.Worker {
		return Edits{}, nil
	}
	edits, err := ask[Edits](r, "generate", files)
	for _, file := range edits.Written {
		if !filepath.IsLocal(file.Path) {
			return Edits{}, fmt.Errorf("a plugin adds the file %q, which is not inside the output folder", file.Path)
		}
	}
	return edits, err
}

// Written runs writeBundle.
func (r *Renderer) Written() (err error) {
	if r.Has("writeBundle") {
		_, err = ask[any](r, "written", nil)
	}
	return err
}

// End runs closeBundle, and first buildEnd if Loaded has not. failure is nil after a good build.
func (p *Plugins) End(c plugin.Context, failure error) error {
	if p.None() || c.Err() != nil {
		return nil
	}
	text := ""
	if failure != nil {
		text = failure.Error()
	}
	return p.call(c, "end", text, nil)
}
