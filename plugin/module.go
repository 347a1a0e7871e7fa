package plugin

import (
	"cmp"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/sfc"
)

// A Step is one link in a module's chain: esbuild has none of its own, as the first OnLoad that answers wins.
// Steps are called from many goroutines. An error that is or joins diag.Diagnostic values keeps its place.
type Step func(*Module) error

// A Module is a component, or one of its blocks, on its way to esbuild. Steps change it in place.
type Module struct {
	Path      string // the .vue file, or the file that the block's src names
	Namespace string // esbuild's; "file" for what is on disk
	Suffix    string // the query that tells a file's modules apart, such as "?vue&type=style&index=0"
	Block     *Block // nil for the component itself
	WantsMap  bool   // the build has source maps

	// Component describes the compiled component that the module is or belongs to. It is nil in Before.
	Component *Component

	Code   string
	Loader api.Loader

	// Exports is the JavaScript that exports a CSS module's class names. A step that takes the sheet over includes it.
	Exports string

	// External, on a block that Options.QuickStyle let run early, is an import path that the component keeps in place
	// of the block. That spares esbuild a module. On any other it is ignored.
	External string

	// Maps holds the JSON source map of each change to Code, first change first. A step that moves code appends its
	// own when WantsMap is set, and the plugin composes them.
	Maps []string

	// A change to one of these loads the module again.
	WatchFiles, WatchDirs []string

	// An error ends the chain.
	Errors, Warnings []api.Message

	compilerMap string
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

	end int32 // of the text, in File
}

func (b *Block) span() diag.Span { return diag.Span{Start: b.Offset, End: b.end} }

// A Component holds what hot updates need to know of a compiled .vue file.
type Component struct {
	Path string
	ID   string // its __hmrId; "data-v-" + ID is its scope id

	// With Options.HMR, a hash changes when that part's output does. A change of Template alone needs a re-render,
	// one of Script a reload of the component, and one of Styles[i] a swap of that block.
	sfc.Hashes
}

// ID is what Vite's plugins know the module as, such as "/src/A.vue?vue&type=style&index=0&lang.scss".
func (m *Module) ID() string {
	path := filepath.ToSlash(m.Path)
	block := m.Block
	if block == nil {
		return path + m.Suffix
	}
	id := path + "?vue&type=" + url.QueryEscape(block.Type) + "&index=" + strconv.Itoa(block.Index)
	for _, name := range slices.Sorted(maps.Keys(block.Attrs)) {
		switch name {
		case "id", "index", "type", "lang", "module", "generic":
		case "src":
			id += "&src=true"
		default:
			id += "&" + url.QueryEscape(name) + "=" + url.QueryEscape(cmp.Or(block.Attrs[name], "true"))
		}
	}
	if block.Type == "style" {
		return id + "&lang." + cmp.Or(block.Lang, "css")
	}
	return id + "&lang." + cmp.Or(block.Lang, block.Type)
}

// Result is the module as an OnLoad callback returns it, with its Maps composed and inlined.
func (m *Module) Result() api.OnLoadResult {
	result := api.OnLoadResult{Errors: m.Errors, Warnings: m.Warnings, WatchFiles: m.WatchFiles, WatchDirs: m.WatchDirs}
	if len(m.Errors) > 0 {
		return result
	}
	code := m.Code
	if m.WantsMap && len(m.Maps) > 0 {
		comment, err := m.sourceMapComment()
		if err != nil {
			result.Warnings = append(result.Warnings, api.Message{Text: "a source map of " + m.Path + " cannot be read: " + err.Error()})
		}
		code += comment
	}
	result.Contents, result.Loader = &code, m.Loader
	if filepath.IsAbs(m.Path) {
		result.ResolveDir = filepath.Dir(m.Path)
	}
	return result
}

// run applies a step, which may be nil, unless an earlier one failed. It reports whether the chain goes on.
func (m *Module) run(step Step) bool {
	if step != nil && len(m.Errors) == 0 {
		m.fail(step(m))
	}
	return len(m.Errors) == 0
}

func (m *Module) fail(err error) {
	m.Errors = append(m.Errors, Messages(err)...)
}

func (m *Module) report(problems diag.List) {
	for _, problem := range problems {
		if problem.Warning {
			m.Warnings = append(m.Warnings, Message(problem))
		} else {
			m.Errors = append(m.Errors, Message(problem))
		}
	}
}
