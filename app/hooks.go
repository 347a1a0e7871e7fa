package app

import (
	"regexp"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin"
)

// A phase is a place in the loader's order, as a Vite plugin's enforce chooses it.
type phase int

const (
	phasePre    phase = iota // on the text as loaded, before Vue and before preprocessors
	phaseNormal              // after Vue; for a sheet, on its finished CSS
	phasePost                // after globs, workers and new URL()
)

// virtualNamespace holds the modules that hooks.resolve names and that are no files.
const virtualNamespace = "virtual"

// hooks are where a config's plugins join the build. Any of them may be nil. Those that see modules are
// called from many goroutines.
type hooks struct {
	// start runs before a production build, and once for a development server.
	start func() error

	// resolve sees import paths that match resolveFilter (nil: all), after aliases and before esbuild. An id is an
	// absolute path with an optional query, or anything else for a virtual module; "" leaves the path to esbuild.
	resolveFilter *regexp.Regexp
	resolve       func(path, importer string) (id string, external bool, err error)

	// wants says whether load or transform may act on a module. If not, plain scripts go to esbuild unread.
	// wantsCompiled says whether transform may do so after phasePre. Both are set whenever load or transform is.
	wants, wantsCompiled func(module *plugin.Module) bool

	// load may supply a module's Code, before the file is read. The module's id is Path + Suffix.
	load func(module *plugin.Module) (loaded bool, err error)

	// transform changes a module's Code in place, and appends to its Maps. A module of a type that the loader does not
	// know has LoaderNone, and is taken as JavaScript if a hook loads or changes it.
	transform func(at phase, module *plugin.Module) error

	// html changes a page: at phasePre before it is read for scripts and assets, at phasePost when it is finished.
	html func(at phase, file, text string) (string, error)

	// pattern, in place of the options' patterns, gives the one for a file. Its kind is "entry", "chunk" or "asset", and
	// its name that of outputFile. "" leaves it to the options.
	pattern func(kind, name, source string) (string, error)

	// inline says whether an asset becomes a data URL; nil leaves it to the limit on size.
	inline func(file string) (*bool, error)

	// builtURL says how the output file host refers to another file of the output, or of the public folder.
	builtURL func(file, host string, public bool) (builtURL, error)

	// generate sees the finished output before it is written, and returns it with its changes.
	generate func(files []outputFile, metafile string) ([]outputFile, error)

	// written runs after the output is in place.
	written func() error

	// end runs last in every production build, with its errors.
	end func(errors []api.Message) error

	// warnings returns, once, what the hooks have said that belongs to no module.
	warnings func() []api.Message
}

// A builtURL is the way to a file. The zero value goes by Base.
type builtURL struct {
	url      string // as it is to be written
	runtime  string // an expression, for a script alone
	relative bool
}

// An outputFile is a File with what Rollup's bundle says of it.
type outputFile struct {
	File
	name   string // before the pattern was applied: "index", "logo.png"
	source string // the absolute path of its asset, or of a chunk's entry module; may be ""

	bundledAs string // the base name that esbuild gave it, if it made it

	isChunk, isEntry, isDynamicEntry bool
	imports, dynamicImports, css     []string // a chunk's, as paths inside Outdir
}
