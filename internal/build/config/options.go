package config

import (
	"context"
	"regexp"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/plugin"
)

// Options describe a build. The zero value builds index.html of the working directory into dist, for production.
//
// A field left at zero takes the value in the project's vite.config, if there is one, and then Vite's default.
// Relative paths start at Root.
type Options struct {
	// Root is the project's folder. The default is the working directory.
	Root string

	// Inputs are HTML pages, and scripts for pages that a server renders. They are built Vite's way, with hashed
	// names. The default is index.html.
	Inputs []string

	// InputNames gives inputs, by their paths from Root, a [name] other than that of their file.
	InputNames map[string]string

	// Entries, when given, are bundled in place of Inputs, esbuild's way: under their own names, each with all of its
	// CSS in one file beside it. The public folder is not copied.
	Entries []string

	// Outdir receives the output. The default is dist.
	Outdir string

	// Root's dist, and with EmptyOutdir any Outdir, is emptied of other files, except *.go and .git*. From any other, a
	// build removes only what earlier ones recorded writing. KeepOutdir removes nothing, as do builds of Entries.
	EmptyOutdir, KeepOutdir bool

	// Metafile is a file to write the Result's Metafile to. There is none by default.
	Metafile string

	// Report is an HTML file to write after the output: what the build made, why, and where its time went. There is
	// none by default.
	Report string

	// NoWrite keeps the output in the Result alone.
	NoWrite bool

	// Mode chooses the .env files, and is import.meta.env.MODE. The default is "production", or "development" for
	// OpenDev.
	Mode string

	// Base is the URL that the output is served under: "/" (the default), "/app/", a whole URL, or "./" for any.
	Base string

	// PublicDir holds files that are served as they are. The default is public; NoPublicDir means that there is none,
	// and NoCopyPublic that a build leaves its files out.
	PublicDir                 string
	NoPublicDir, NoCopyPublic bool

	// EnvDir holds the .env files; the default is Root. Only variables whose names start with one of EnvPrefix, by
	// default "VITE_", reach the output.
	EnvDir     string
	EnvPrefix  []string
	NoEnvFiles bool

	// Define replaces global names with JavaScript expressions.
	Define map[string]string

	// Alias rewrites import paths. The first one that matches wins.
	Alias []Alias

	// Extensions are tried, in order, on imports that have none. Conditions and MainFields choose among a package's
	// files. Dedupe names packages that always resolve from Root. External names imports that stay imports.
	Extensions, Conditions, MainFields, Dedupe, External []string
	PreserveSymlinks                                     bool

	// AssetsDir is the folder, inside Outdir, for hashed files. The default is assets.
	AssetsDir string

	// AssetsInlineLimit is the size in bytes below which an asset becomes a data URL. The default is 4096; a negative
	// number inlines nothing.
	AssetsInlineLimit int

	// AssetsInclude says, by absolute path, which further files are assets, beside images, media and fonts.
	AssetsInclude func(path string) bool

	// EntryNames, ChunkNames and AssetNames are patterns for paths inside Outdir, with [name], [hash], [hash:N], [ext]
	// and [extname]. The defaults are AssetsDir + "/[name]-[hash].js" and AssetsDir + "/[name]-[hash][extname]".
	EntryNames, ChunkNames, AssetNames string

	// Manifest is the path, inside Outdir, of Vite's manifest for servers. There is none by default; Vite's place for
	// it is DefaultManifest.
	Manifest string

	// SingleCSS puts all CSS in one file, instead of loading each lazy chunk's CSS with it.
	SingleCSS bool

	// NoModulePreload leaves out the links that fetch a chunk's imports alongside it.
	NoModulePreload bool

	// ModuleWorkers bundles workers as ES modules, instead of as classic scripts.
	ModuleWorkers bool

	// ManualChunks gives the name of the chunk for a module, by its id, or "" to leave that to the build. A chunk also
	// takes what its modules import.
	ManualChunks func(id string) string

	// PreserveModules writes a file for each module, in the folders of the sources.
	PreserveModules bool

	// Library builds the Inputs or Entries as a library: with their exports, one CSS file and inlined assets.
	Library *Library

	// Globals names, for the formats "umd" and "iife", the global variable that stands for each external.
	Globals map[string]string

	// SSR builds Entries for rendering under Node, with installed packages left as imports. SSRExternal names further
	// packages to leave, and SSRNoExternal has globs for those to bundle. In both, "*" stands for all.
	SSR                        bool
	SSRExternal, SSRNoExternal []string

	// SSRManifest is the path, inside Outdir, of the list of the files that each module needs in a browser. License
	// is that of the bundled packages' licenses, in Markdown or, by its extension, JSON. There are none by default.
	SSRManifest, License string

	// Vue configures the compiler. The build sets its Root, SSR, HMR and AbsoluteAssets, and runs its steps among its own.
	Vue plugin.Options

	// Plugins add virtual modules, transforms and the like, without Node. They run before those of the config that have
	// the same order.
	Plugins []plugin.Plugin

	// EsbuildFlags are esbuild's build flags, such as "--sourcemap" or "--minify=false". They follow the defaults, so
	// the later of two wins. Esbuild then has the last word on the options, and may add plugins.
	EsbuildFlags []string
	Esbuild      func(*api.BuildOptions)

	// Config is the Vite config to read. The default is Root's vite.config.*, if any; NoConfig reads none.
	Config   string
	NoConfig bool

	// SkipPlugins names plugins of the config that do not run.
	SkipPlugins []string

	// Timings fills in the Result's Timings. It slows plugins a little.
	Timings bool

	// Install first installs the project's packages, if they are missing: with its package manager if that is on PATH,
	// and else from package-lock.json.
	Install bool
	// StopInstall, if set, is a context whose end stops the install. Opening the project then fails.
	StopInstall context.Context
	// InstallProgress, if set, hears how many packages have arrived in an install from the lock file.
	InstallProgress func(done, total int)

	// Preview reads the config as "vite preview" does, and fills Server from its preview settings. It is for serving
	// what an earlier build wrote to Outdir, not for building.
	Preview bool

	// Server holds the settings that only a development server uses.
	Server Server
}

// Where Vite puts its manifests and its list of licenses.
const (
	DefaultManifest    = ".vite/manifest.json"
	DefaultSSRManifest = ".vite/ssr-manifest.json"
	DefaultLicense     = ".vite/license.md"
)

// Library holds Vite's build.lib.
type Library struct {
	// Formats are among "es", "cjs", "umd" and "iife". The default is es and umd or, for several entries, es and cjs.
	Formats []string
	// Name is the global variable of the formats umd and iife.
	Name string
	// FileName and CSSFileName lack the extension. The default is the name in package.json.
	FileName, CSSFileName string
}

// An Alias rewrites import paths. With Find, it matches that path and those that go on with a slash. With Pattern, it
// replaces the first match, and Replacement may hold $1. A Replacement that starts with "./" or "../" starts at Root.
type Alias struct {
	Find        string
	Pattern     *regexp.Regexp
	Replacement string

	// Rewrite, in place of the others, returns the new path and whether there is one.
	Rewrite func(path string) (string, bool)

	// Resolve, if set, is asked first where the new path leads.
	Resolve func(plugin.Context, plugin.Import) (plugin.Resolved, error)
}
