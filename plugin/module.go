package plugin

import (
	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/diag"
)

// A Step is one link in a module's chain: esbuild has none of its own, as the first OnLoad that answers wins.
// Steps are called from many goroutines. An error that is or joins diag.Diagnostic values keeps its place.
type Step func(*Module) error

// A Module is a component, or one of its blocks, on its way to esbuild. Steps change it in place.
type Module struct {
	Path      string // the .vue file, or the file that the block's src names
	Namespace string // esbuild's; "file" for what is on disk
	Suffix    string // the query that tells a file's modules apart, such as "?vue&type=style&index=0&lang.scss"
	Block     *Block // nil for the component itself
	WantsMap  bool   // the build has source maps

	// Component describes the compiled component that the module is or belongs to. It is nil in Before.
	Component *Component

	Code   string
	Loader api.Loader

	// Maps holds the JSON source map of each change to Code, first change first. A step that moves code appends its
	// own when WantsMap is set, and the plugin composes them.
	Maps []string

	// A change to one of these loads the module again.
	WatchFiles, WatchDirs []string

	// An error ends the chain.
	Errors, Warnings []api.Message
}

// A Block is a top-level element of a .vue file.
type Block struct {
	Type  string            // "style", "template", or a custom block's tag
	Index int               // among the file's style blocks, or among its custom blocks
	Lang  string            // the lang attribute, or else the extension of src; "" when there is neither
	Attrs map[string]string // an attribute without a value has ""

	// The block's text begins at File.Text[Offset:]. With src, File is the file that it names.
	File   *diag.File
	Offset int32

	// Inline marks a custom element's style, which is imported as a string instead of being added to the page.
	Inline bool
}

// A Component holds what hot updates need to know of a compiled .vue file.
type Component struct {
	Path string
	ID   string // its __hmrId; "data-v-" + ID is its scope id

	// With Options.HMR, a hash changes when that part's output does. A change of Template alone needs a re-render,
	// one of Script a reload of the component, and one of Styles[i] a swap of that block.
	Script, Template uint64
	Styles           []uint64
}

// Message puts a diagnostic in esbuild's form.
func Message(d diag.Diagnostic) api.Message {
	message := api.Message{Text: d.Message, Detail: d}
	if d.File != nil {
		at := d.File.Position(d.Start)
		message.Location = &api.Location{
			File:     d.File.Name,
			Line:     at.Line,
			Column:   at.Column,
			Length:   max(0, min(int(d.End-d.Start), len(at.LineText)-at.Column)),
			LineText: at.LineText,
		}
	}
	return message
}
