package sfc

import (
	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/text/sourcemap"
)

// Options configure [Compile], [CompileScript] and [Parse]. The zero value compiles for development.
type Options struct {
	// Filename is the file's path. Imported types and <template src> are found from it, diagnostics name it, and its
	// base name becomes the component's. No other part of it reaches the output.
	Filename string
	// Name is the file's path from the project's root, with forward slashes: the component's __file in development,
	// and its entry in ssrContext.modules. The default is Filename's base name.
	Name string
	// ID is the scope id, without "data-v-". The default is a hash of Project, Name and, in production, the source.
	ID string
	// Project is any name that keeps the default ids of two apps on one page apart.
	Project string

	Production bool
	// SSR compiles the template for rendering on a server.
	SSR bool
	// Vapor compiles for Vapor mode, as if the component had the vapor attribute, unless it has only a plain <script>.
	Vapor bool
	// SeparateRender keeps _sfc_render beside the script in production too, instead of inlining it in setup().
	SeparateRender bool
	// CustomElement puts the styles into the component, as strings, and keeps the props' types in production.
	CustomElement bool
	// HMR gives the component an __hmrId, which is ID, enters it in Vue's hot-update runtime, and fills Result.Hashes.
	HMR bool
	// Devtools keeps in production what Vue's devtools read: the file's base name, and bindings that are not inlined.
	Devtools bool
	// SourceMap asks for mappings.
	SourceMap bool

	// Template holds the template compiler's options, with the user's transforms, and those for asset URLs.
	Template TemplateSettings
	// PropsDestructure says what destructuring the result of defineProps does.
	PropsDestructure PropsDestructure

	// LoadTemplate returns the HTML of a <template> that has a src or is in another language; the Content of a Pug
	// block is already dedented. Without it, a src is read from disk and another language is an error.
	// An error that is or joins diag.Diagnostic values keeps its place.
	LoadTemplate func(*Block) (*diag.File, error)

	// ImportCustomBlocks makes the module import each custom block, and call its default export, if that is a
	// function, with the component. Otherwise they are only listed in the result.
	ImportCustomBlocks bool
	// SkipStyles leaves Style.CSS empty, for callers that preprocess every block and then call CompileStyle.
	SkipStyles bool

	// Types shares the files that are read for imported types among the components of one build. It may be nil.
	Types *TypeCache
}

// PropsDestructure is a way to treat const { a } = defineProps().
type PropsDestructure uint8

const (
	// DestructureReactive turns each use of a variable into a read of the prop, as Vue 3.5 does by default.
	DestructureReactive PropsDestructure = iota
	// DestructurePlain leaves the variables as constants.
	DestructurePlain
	// DestructureError forbids it.
	DestructureError
)

// A Mapping relates a byte of generated text to a byte of the source. Lists of them are in order of Generated.
type Mapping = sourcemap.Mapping

// A Result is a compiled component. It holds no nodes, so it can be cached. With errors, it has no code.
type Result struct {
	// File is the source, without a byte order mark: what mappings and blocks point into.
	File *diag.File
	// ID is Options.ID, or its default.
	ID string
	// Vapor says that this is a Vapor component, which needs Vue 3.6.
	Vapor bool

	// Module is the whole ES module, whose default export is the component. After Code it imports each style block
	// from "./Name.vue" + StyleQuery(i), and custom blocks likewise, also when the block has a src. The default
	// export of a style is the class names for a CSS module, and the text for a custom element.
	Module string
	// Code is the start of Module: the script, with the component as _sfc_main, then, unless the template is
	// inlined, _sfc_render or _sfc_ssrRender.
	Code string
	// Lang is how to read Module: "js", "jsx", "ts" or "tsx".
	Lang string
	// Mappings relate Module, and so Code, to File.
	Mappings []Mapping

	Styles       []Style
	CustomBlocks []*Block

	// Dependencies lists the other files that were read, for types or for a template. It is filled on errors too.
	Dependencies []string
	Hashes       Hashes
	Diagnostics  diag.List
}

// A Style is a <style> block of a compiled component.
type Style struct {
	*Block
	// Compiled says that the block is plain CSS in the file itself, and that CSS holds it, scoped and with v-bind()
	// replaced. The classes of a CSS module still have their own names: CompileStyle renames them.
	Compiled bool
	CSS      string
	Mappings []Mapping // from CSS to the .vue file
}

// Hashes tell hot updates what an edit changed. They come from the output, so a template edit that changes which
// imports the script exposes changes Script too.
type Hashes struct {
	// Script covers all that needs the component reloaded: scripts, custom blocks, the list of styles, and the text of
	// CSS modules and of a custom element's styles.
	Script uint64
	// Template covers the render function. If only it changed, a re-render is enough.
	Template uint64
	// Styles has one hash a block.
	Styles []uint64
}

// SourceMap returns the version 3 source map of Module, as JSON, in which the .vue file is called source.
func (r *Result) SourceMap(source string) []byte {
	return sourcemap.Encode(r.Module, r.Mappings, sourcemap.Source{Name: source, Text: r.File.Text})
}
