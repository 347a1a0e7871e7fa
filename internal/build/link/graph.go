// Package link turns modules into chunks.
//
// esbuild resolves, loads, converts CommonJS, lowers and simplifies, all into one unminified file. The rest is done
// here, a step a file:
//
//	Load    bundle  runs esbuild, with each import() turned into a marker, and records the graph (observe)
//	        cut     cuts its output into modules, and those into parts (scan, scope, purity, shape, site, unused)
//	        bind    ties names to symbols, and finds namespaces, wrappers and roots
//	        shake   keeps the parts that the roots need (barrel, fold, thin)
//	Split   assign  gives each module to a chunk (group, preserve)
//	        order   defers the modules that loading their chunk would run out of turn
//	        connect settles each chunk's imports and exports
//	Render  render  prints each chunk (body, names, print, format, sourcemap)
//	Hash    hash    puts hashes into the files' names
package link

import (
	"github.com/evanw/esbuild/pkg/api"
)

// Options say what to load.
type Options struct {
	// Build holds the plugins, and the settings for single modules. Its entry points and format are not used.
	Build api.BuildOptions
	// Entries is asked again once the modules are loaded, since plugins may add some meanwhile.
	Entries func() []Entry
	// Loaded is called when all modules are loaded, and then Describe is asked about each. Both may be nil.
	Loaded   func() error
	Describe func(*Module) Traits
	// Preload, if not empty, is a function expression through which each import() goes; see Chunk.Preloads.
	Preload string
	// NameExports finds the names of every module's exports, for SplitOptions.PreserveModules. It costs a second run.
	NameExports bool
}

// An Entry is a module that is loaded from outside.
type Entry struct {
	Specifier string
	Importer  string // the file to resolve Specifier from, if not the working directory
	Name      string // of its chunk; by default the module's
	Signature Signature
	Number    int // the caller's own
}

// A Signature says which exports an entry's chunk has, as Rollup's preserveEntrySignatures does.
type Signature uint8

// The signatures.
const (
	NoExports      Signature = iota // the entry's exports are shaken out
	AllowExtension                  // the chunk may export more than the entry does
	ExportsOnly                     // Strict if the entry has exports, and AllowExtension if not
	Strict                          // the chunk exports just what the entry does
)

// Traits are what the linker cannot tell from a module's code.
type Traits struct {
	// Style marks a module, or an external, that stands for CSS. It is kept as if it had a side effect.
	Style bool
	// NoSideEffects overrules what resolving said.
	NoSideEffects bool
	// Scoped marks a style, or the module that imports one for a component, that is kept only if something uses an export of its importer.
	Scoped bool
	// ScopeExport, if not empty, is the one export that counts for Scoped.
	ScopeExport string
	// NodeInterop makes the module's default import of CommonJS always module.exports, whatever __esModule says.
	NodeInterop bool
}

// A Graph holds the modules that the entries lead to, shaken.
type Graph struct {
	// Modules lists all that was loaded, and the externals, in the order in which they run.
	Modules []*Module
	// Files are what esbuild made beside the code, for plugins that use its own loaders.
	Files []api.OutputFile

	options Options
	code    string
	mapping *mapping // nil without source maps

	all       []*Module // Modules and the helper modules, by index
	roots     []*root   // the entries, then the live targets of import()
	symbols   map[string]*symbol
	helpers   map[string]string // by its name in the code, the name that each of esbuild's helpers has in its source
	preload   *symbol
	scheduler *symbol // see schedulerSource
}

// A Module is a file, a virtual module or an external.
type Module struct {
	Path, Namespace, Suffix string
	External                bool
	SideEffects             bool
	Imports, DynamicImports []*Module
	Traits

	// What loading records.
	name     string // as in esbuild's comments
	source   *api.OnLoadResult
	requests []*request

	// What binding finds.
	index      int
	owner      *Module   // the module that a helper module is made for, or else the module itself
	children   []*Module // what runs before it, in order: its imports, with helper modules among them
	parts      []*part
	comments   []string   // legal ones
	namespace  *namespace // nil if nothing asked for it
	wrapper    *symbol    // the function that runs a module which is CommonJS, or is required
	commonJS   bool
	runner     *Module // the helper module that calls the wrapper
	openEnded  bool    // it has exports that are known only at run time
	evals      bool    // it calls eval, which can use any of its variables
	remnant    *Module // see thin.go
	imported   map[string]*symbol
	attributes string // an external's "with" clause

	// What shaking finds.
	reached, included bool
	used              bool      // another module or a root uses one of its symbols
	uses              []*Module // the modules that must be loaded wherever this one is
	scoped            []*Module // its children that are
	passes            []*Module // what the barrels that it looks through import for side effects
	hasEffects        bool
	timing            timing
	async             bool      // it awaits at the top level, or imports a module that does
	waitsFor          []*Module // the async modules that must have finished
	cycle             int       // the same for modules that import each other
	cycleSize         int
}

// Source returns the code that the plugins gave for the module.
func (m *Module) Source() string {
	if m.source == nil || m.source.Contents == nil {
		return ""
	}
	return *m.source.Contents
}

// Included reports whether anything of the module is left after shaking.
func (m *Module) Included() bool { return m.included }

// IsHelper reports whether esbuild or the linker made the module.
func (m *Module) IsHelper() bool { return m.Namespace == helperNamespace }

// LegalComments returns the comments at the module's top level that name a license.
func (m *Module) LegalComments() []string { return m.comments }

// Entries returns the module of each entry.
func (g *Graph) Entries() []*Module {
	var modules []*Module
	for _, r := range g.roots {
		if r.entry != nil {
			modules = append(modules, r.target)
		}
	}
	return modules
}

// IsCommonJS reports whether the module is CommonJS.
func (m *Module) IsCommonJS() bool { return m.commonJS }

// A part is a top-level statement or one declarator: the unit of shaking.
type part struct {
	*piece
	module      *Module
	start, end  int32
	kind        partKind
	keyword     string  // of a declarator
	declares    []int32 // indexes of the piece's names
	marks       []mark
	shape       *shape // nil for the user's own code
	purity      purity
	function    *purity  // of a call of the function that it declares, if that may be pure
	constants   []string // see constantsOf
	startsFalsy bool     // see isFlag
	awaits      bool
	evals       bool
	live        bool
}

type partKind uint8

const (
	partStatement   partKind = iota
	partDeclarator           // a = 1
	partPattern              // {a} = b
	partVariable             // a
	partClass                // class a {}
	partFunction             // function a() {}
	partNamespace            // a declarator that depends on nothing, and goes to the top of its chunk
	partUnprintable          // an import, or a call that a helper module makes instead
)

// A symbol is a top-level name.
type symbol struct {
	name     string
	module   *Module // nil for a global
	parts    []*part
	imported string // for an external's symbol: the export's name, or "*"
	mutated  bool
	assigned bool    // by code that is in use
	watchers []*part // those that were shaken as if it were never assigned
	pinned   bool    // eval may ask for it by name
	live     bool
	added    bool // rendering declares it
}

// A namespace holds a module's exports, as far as they are known before it runs.
type namespace struct {
	symbol    *symbol
	isWritten bool // its declaration has been replaced with an object of getters
	members   []member
	stars     []*symbol // the namespaces whose members it copies at run time
}

// A member is an export, with the code for its value: mostly a symbol's name.
type member struct{ name, code string }

// A root is where loading starts: an entry, or the target of an import().
type root struct {
	entry  *Entry // nil for an import()
	target *Module
	start  *Module // the target, or the helper module that runs it

	exports []export  // the live ones, once shaking is done
	stars   []*Module // the externals that an entry exports all of
	object  *symbol   // the namespace object to give out, where a chunk's own exports will not do

	live      bool
	whole     bool // its namespace is used in ways that cannot be followed
	wanted    map[string]bool
	needs     *Module   // a stand-in that uses the exports
	importers []*Module // the modules with a live import() of it
}

type export struct {
	name   string
	symbol *symbol
}

// Load runs esbuild and shakes the result. The graph is nil if there are errors.
func Load(options Options) (graph *Graph, errors, warnings []api.Message) {
	b := newBundler(options)
	graph, pieces, result := b.bundle()
	if len(result.Errors) > 0 {
		return nil, result.Errors, result.Warnings
	}
	binder := bind(graph, b, pieces)
	shake(graph, binder)
	return graph, nil, result.Warnings
}
