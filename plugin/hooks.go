package plugin

import (
	"context"

	"github.com/evanw/esbuild/pkg/api"
)

// A Plugin takes part in the builds of package app, as a Rollup plugin does in Vite's. Its hooks are those of [Starter],
// [Resolver], [Loader], [Transformer] and [PageTransformer] that it implements. Builds, watching and hot updates all run
// them, from many goroutines at once.
//
// A module is known by its id: an absolute path with forward slashes and perhaps a query, or any other text for a
// virtual module, which by convention starts with "\x00".
type Plugin interface {
	// Name stands in the plugin's error messages.
	Name() string
}

// An Order is a plugin's place among the built-in ones, as Vite's "enforce" chooses it.
type Order int

// The orders, first to last.
const (
	Pre       Order = iota - 2 // before the built-in resolver and loaders; it sees each file as it was written
	BeforeVue                  // it sees TypeScript as JavaScript and Sass as CSS, but components as they were written
	Normal                     // it sees components compiled
	Post                       // it sees all as JavaScript, with globs and new URL() expanded
)

// An Enforcer is a plugin with another order than Normal.
type Enforcer interface {
	Enforce() Order
}

// A Starter has a hook that runs before each build, and once for a development server.
type Starter interface {
	BuildStart(Context) error
}

// A Resolver says which module an import leads to. The zero Resolved leaves the import to the plugins after it.
type Resolver interface {
	ResolveID(Context, Import) (Resolved, error)
}

// A Loader may supply a module's Code, in place of its file's text. Unless the hook sets the module's Loader, the id's
// extension tells the language, and an unknown one means JavaScript.
type Loader interface {
	Load(Context, *Module) (loaded bool, err error)
}

// A Transformer may change a module's Code, and then appends a source map to Maps if WantsMap is set.
type Transformer interface {
	Transform(Context, *Module) error
}

// A TransformFilter is a Transformer that wants only some modules. The others are spared work that is done for its
// sake, such as stripping their types ahead of the bundler.
type TransformFilter interface {
	WantsTransform(id string) bool
}

// A PageTransformer may change an HTML page. With the order Pre it sees the page as it was written, and otherwise with
// its bundle's tags.
type PageTransformer interface {
	TransformIndexHTML(c Context, file, html string) (string, error)
}

// An Import is a request for a module.
type Import struct {
	Specifier string // as written, or as an alias rewrote it
	Importer  string // the id of the module that has it; "" for an entry
	Kind      api.ResolveKind
}

// A Resolved is the module that an import leads to.
type Resolved struct {
	ID          string
	External    bool            // it stays an import of ID
	SideEffects api.SideEffects // api.SideEffectsFalse lets a module be dropped if none of its exports is used
}

// A Context is what a hook can ask of the build. It ends when the build is stopped.
type Context interface {
	context.Context

	// Resolve asks aliases, the other plugins and the built-in resolver. It returns the zero value if none knows.
	Resolve(Import) (Resolved, error)

	// AddWatchFile makes the module at hand, or else the whole build, depend on a file.
	AddWatchFile(path string)

	Warn(api.Message)
}
