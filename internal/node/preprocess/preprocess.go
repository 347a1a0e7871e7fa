// Package preprocess runs a project's own Sass, Less, Stylus, Pug, PostCSS and Tailwind, as Vite would.
package preprocess

import (
	"embed"
	"encoding/json"
	"path/filepath"
	"sync"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/base/cache"
	"github.com/esvue/esvue/internal/base/timing"
	"github.com/esvue/esvue/internal/node"
)

// Options configure a Runner.
type Options struct {
	// Root is the project's folder, absolute. Packages and the PostCSS config are looked for from here.
	Root string

	// Node is the project's child process, which its owner closes. With nil, the Runner has its own.
	Node *node.Process

	// Sass may be one that was started while the config loaded.
	Sass *Sass

	// SassPrelude is put before each Sass source, in place of the Vite config's additionalData.
	SassPrelude string

	// Production is what PostCSS configs and Tailwind are told.
	Production bool

	// CheckConfig, if set, may refuse the PostCSS config, or a file that it imports, before that is parsed.
	CheckConfig func(path, text string) error

	// Cache keeps what Sass and Tailwind have made, and Timings takes the times of the tools. Each may be nil.
	Cache   *cache.Cache
	Timings *timing.Recorder

	// Config is what a Vite config that was loaded in Node says about styles.
	Config Config
}

// Config is the part of a Vite config that matters here. Its handles belong to Options.Node.
type Config struct {
	Loaded     bool                // there is a Vite config
	Tailwind   bool                // it has Tailwind 4's plugin
	NoPostCSS  bool                // Lightning CSS takes its place
	PostCSS    node.Handle         // css.postcss, if that is an object
	PostCSSDir string              // css.postcss, if that is a path
	Languages  map[string]Language // css.preprocessorOptions, and plugin-vue's options for "pug"
}

// A Language holds the options of one preprocessor.
type Language struct {
	Prelude   string          // additionalData, if that is text
	Prepare   node.Handle     // additionalData, if that is a function
	LoadPaths []string        // Sass's, absolute
	Options   node.Handle     // all the others
	Plain     json.RawMessage // the same as JSON, if JSON can hold them
}

// A Source is a file, or a block of a component.
type Source struct {
	Path string // absolute; for a block, its component's
	Lang string // "css", "scss", "sass", "less", "styl", "stylus", "pug"…; "" is CSS
	Text string

	// Query is that of a file's import, which PostCSS plugins are shown.
	Query string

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

	// View may be shared by the sources of one build. Without it, the disk is seen as it is now.
	View *View
}

// A Resolver returns the absolute path that specifier means in the file importer, or "". It is called with each
// file name that the specifier may stand for ("@/a/_b.scss"), so it need not add extensions.
type Resolver func(specifier, importer string) string

// A Result is plain CSS or HTML. Relative url()s in it are relative to Source.Path.
type Result struct {
	Code string

	// Maps holds one JSON source map, if one was asked for and Code is not Source.Text. Its sources are absolute
	// paths; positions in Source.Path are those of Source.Text.
	Maps []string

	// Files and Dirs were read, and are to be watched, also after an error. A file that is added to one of the Dirs,
	// at any depth, may change the result.
	Files, Dirs []string

	Diagnostics diag.List
}

//go:embed js/*.mjs
var scriptFiles embed.FS

// A Runner keeps the tools of one project warm. It is safe for concurrent use.
type Runner struct {
	options Options
	node    *node.Process
	sass    *Sass
	batches batches

	postCSS           func() *postCSSConfig
	tailwindInstalled func() bool
}

// New starts nothing, and is cheap.
func New(options Options) *Runner {
	r := &Runner{options: options, node: options.Node, sass: options.Sass}
	r.batches.gathering = map[string]*batch{}
	if r.node == nil {
		r.node = node.New(node.Options{Dir: options.Root, Timings: options.Timings})
	}
	if r.sass == nil {
		r.sass = NewSass(options.Root, r.node)
	}
	r.postCSS = sync.OnceValue(r.findPostCSS)
	r.tailwindInstalled = sync.OnceValue(func() bool {
		return newFinder(options).installed("@tailwindcss/vite", options.Root) != ""
	})
	return r
}

// Warm starts, in the background, the tools that the project is sure or likely to need. Their failures are left for
// the first real use to report.
func (r *Runner) Warm() {
	if r.options.Config.Tailwind {
		r.node.Notify(request("tailwind", "warm", r.options.Root))
	}
	if config := r.postCSS(); config != nil {
		r.node.Notify(request("postcss", "warm", config))
	}
	if r.options.Sass == nil && !r.options.Cache.Holds("sass") {
		r.sass.Warm(false) // there is no sign yet that the project needs Node at all
	}
}

// Needed reports whether Style could change the source. If not, esbuild can read the text as it is.
func (r *Runner) Needed(source Source) bool {
	return !isPlain(source.Lang) || r.postCSS() != nil || r.wantsTailwind(source.Lang, source.Text) ||
		source.InlineImports && mayImport(source.Text)
}

// Style turns a style sheet in any language into plain CSS: preprocessor or Tailwind 4, then @import, then PostCSS.
func (r *Runner) Style(source Source) Result {
	return r.run(source, (*job).preprocess, (*job).tailwind, (*job).inlineImports, (*job).postCSS)
}

// Template turns a Pug template into HTML.
func (r *Runner) Template(source Source) Result {
	source.SourceMap = false // Pug makes none
	return r.run(source, (*job).pug)
}

// CollectTimings brings Options.Timings up to date with what the tools' processes have measured.
func (r *Runner) CollectTimings() {
	r.node.CollectTimings()
	for _, worker := range r.sass.workers {
		worker.CollectTimings()
	}
}

// Close ends the processes that the Runner started. A later call starts them again.
func (r *Runner) Close() {
	r.options.Cache.Trim()
	r.sass.Stop()
	if r.options.Node == nil {
		r.node.Restart()
	}
}

func request(module, export string, args any) node.Request {
	return node.Request{Scripts: node.Scripts{Package: "node/preprocess", Files: scriptFiles}, Module: module, Export: export, Args: args}
}

func isPlain(lang string) bool {
	return lang == "" || lang == "css" || lang == "pcss" || lang == "postcss"
}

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
