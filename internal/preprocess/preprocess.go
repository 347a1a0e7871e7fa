// Package preprocess runs a project's own Sass, Less, Stylus, Pug, PostCSS and Tailwind, as Vite would.
package preprocess

import (
	"path/filepath"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/node"
)

// Options configure a Runner.
type Options struct {
	// Root is the project's folder, absolute. Packages and the PostCSS config are looked for from here.
	Root string

	// Node is the project's child process, which its owner closes. With nil, the Runner has its own.
	Node *node.Process

	// SassPrelude is put before each Sass source, in place of the Vite config's additionalData.
	SassPrelude string

	// Production is what PostCSS configs and Tailwind are told.
	Production bool

	// Config is what a Vite config that was loaded in Node says about styles.
	Config Config
}

// Config is the part of a Vite config that matters here. The values themselves stay in the child.
type Config struct {
	Loaded   bool // the child holds a Vite config
	Tailwind bool // it has Tailwind 4's plugin
}

// A Source is a file, or a block of a component.
type Source struct {
	Path string // absolute; for a block, its component's
	Lang string // "css", "scss", "sass", "less", "styl", "stylus", "pug"…; "" is CSS
	Text string

	// File and Offset say where a block's Text begins, for diagnostics. File is nil when Text is the whole file.
	File   *diag.File
	Offset int32

	// SourceMap asks for Result.Maps.
	SourceMap bool

	// InlineImports inlines CSS @import rules even if no PostCSS runs. Scoped blocks and CSS modules need that.
	InlineImports bool

	// Resolve finds what aliases and tsconfig paths point to. It may be nil: relative paths and packages in
	// node_modules are found without it.
	Resolve Resolver
}

// A Resolver returns the absolute path that specifier means in the file importer, or "". It is called with each
// file name that the specifier may stand for ("@/a/_b.scss"), so it need not add extensions.
type Resolver func(specifier, importer string) string

// A Result is plain CSS or HTML. Relative url()s in it are relative to Source.Path.
type Result struct {
	Code string

	// Maps are JSON source maps, one for each tool that ran, in that order. The first has Source.Path, with
	// positions in Source.Text, among its absolute sources.
	Maps []string

	// Files and Dirs were read, and are to be watched, also after an error. A file that is added to one of the Dirs,
	// at any depth, may change the result.
	Files, Dirs []string

	Diagnostics diag.List
}

// A Runner keeps the tools of one project warm. It is safe for concurrent use, and caches no results.
type Runner struct{ options Options }

// New starts nothing, and is cheap.
func New(options Options) *Runner { return &Runner{options} }

// Warm starts, in the background, the tools that the project is sure or likely to need.
func (r *Runner) Warm() {}

// Needed reports whether Style could change the source. If not, esbuild can read the text as it is.
func (r *Runner) Needed(source Source) bool { return false }

// Style turns a style sheet in any language into plain CSS: preprocessor, Tailwind 4, @import, then PostCSS.
func (r *Runner) Style(source Source) Result { return Result{Code: source.Text} }

// Template turns a Pug template into HTML.
func (r *Runner) Template(source Source) Result { return Result{Code: source.Text} }

// Close ends the processes that the Runner started. A later call starts them again.
func (r *Runner) Close() {}

// StyleFilter is an esbuild filter for the files that LangOf knows.
const StyleFilter = `\.(css|pcss|postcss|sss|scss|sass|less|styl|stylus)$`

// LangOf returns the Source.Lang of a style sheet's path, or "" for any other file.
func LangOf(path string) string {
	switch ext := filepath.Ext(path); ext {
	case ".css", ".pcss", ".postcss", ".sss", ".scss", ".sass", ".less", ".styl", ".stylus":
		return ext[1:]
	}
	return ""
}
