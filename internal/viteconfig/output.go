package viteconfig

import (
	"fmt"
	"path/filepath"

	"github.com/esvue/esvue/plugin"
)

// A File is one file of a build's output.
type File struct {
	Path     string `json:"path"` // inside the output folder
	Contents []byte `json:"contents"`
	Name     string `json:"name"`
	Source   string `json:"source"`
	Streamed bool   `json:"streamed"` // Contents is left out, and is that of Source

	IsPage         bool           `json:"isPage"`
	IsChunk        bool           `json:"isChunk"`
	IsEntry        bool           `json:"isEntry"`
	IsDynamicEntry bool           `json:"isDynamicEntry"`
	Imports        []string       `json:"imports,omitempty"`
	DynamicImports []string       `json:"dynamicImports,omitempty"`
	CSS            []string       `json:"css,omitempty"`
	Modules        map[string]int `json:"modules,omitempty"` // the bytes that each takes, by id
}

// A Module is one of a build's inputs.
type Module struct {
	Imports        []string `json:"imports,omitempty"`
	DynamicImports []string `json:"dynamicImports,omitempty"`
}

// An Output is what a build made, and from what.
type Output struct {
	Files   []File            `json:"files,omitempty"`
	Modules map[string]Module `json:"modules,omitempty"` // by id
}

// Edits are what plugins did to a build's output.
type Edits struct {
	Written []File          // new or changed; only Path and Contents are set
	Removed map[string]bool // by path
}

// Generate runs buildEnd, the late transformIndexHtml hooks and generateBundle, and collects emitted files.
// It calls describe only if a hook will see the output.
func (p *Plugins) Generate(c plugin.Context, describe func() Output) (edits Edits, err error) {
	if p.None() {
		return Edits{}, nil
	}
	var output Output
	if p.Has("transformBuiltHtml", "generateBundle", "writeBundle") {
		output = describe()
	}
	if err := p.call(c, "generate", output, &edits); err != nil {
		return Edits{}, err
	}
	for _, file := range edits.Written {
		if !filepath.IsLocal(file.Path) {
			return Edits{}, fmt.Errorf("a plugin adds the file %q, which is not inside the output folder", file.Path)
		}
	}
	return edits, nil
}

// Written runs writeBundle.
func (p *Plugins) Written(c plugin.Context) error {
	if !p.Has("writeBundle") {
		return nil
	}
	return p.call(c, "written", nil, nil)
}

// End runs closeBundle, and first buildEnd if Generate has not. failure is nil after a good build.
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
