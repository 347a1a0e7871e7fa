package viteconfig

import "github.com/esvue/esvue/internal/node"

// Build holds the options for production builds. js/build.mjs fills them in.
type Build struct {
	Inputs            []Input
	OutDir, AssetsDir string
	KeepOutDir        bool
	EmptyOutDir       bool // emptyOutDir is true, or the config names an OutDir that Vite would empty
	NoWrite           bool
	SkipPublicDir     bool
	InlineLimit       int
	Inline            node.Handle // a file to true, false or null, if assetsInlineLimit is a function

	Manifest, SSRManifest, License string // paths in the output

	SingleCSS       bool
	NoModulePreload bool
	Preloads        node.Handle // modulePreload.resolveDependencies
	BuiltURL        node.Handle // (file, Vite's description of its host) to {url, runtime, relative}
	Signature       string      // preserveEntrySignatures, as text; "" if not set

	Library *Library
	SSR     *SSR
	Outputs []Output // the app's, and last that of its workers
}

// An Input is a page or script to build. Name is "" unless the config gives it one.
type Input struct{ Name, Path string }

// Library holds build.lib. Its entries are the Inputs, and its formats are those of the Outputs.
type Library struct {
	Name, FileName, CSSFileName string
	NamedEntries                bool // the entries are a list or a table, even if of one
}

// SSR holds the options of a build for a server. "*" stands for all packages.
type SSR struct {
	External, NoExternal  []string
	NoExternalPatterns    []*Pattern
	WebWorker, EmitAssets bool
}

// An Output holds Rollup's options for one output. js/outputs.mjs fills them in.
type Output struct {
	Index  int // its place among the config's
	Worker bool
	Dir    string
	Format string // "es", "cjs", "iife" or "umd"

	EntryNames, ChunkNames, AssetNames string
	HashCharacters                     string

	Inline                              bool // inlineDynamicImports
	Groups                              []Group
	PreserveModules                     bool
	PreserveModulesRoot, VirtualDirname string

	Name, Exports, AMDID string
	Extend, NoStrict     bool
	ESModule             *bool
	Minify, ShortExports *bool // nil if not set

	SourcemapBaseURL  string
	SourcemapDebugIDs bool

	// Fixed marks the patterns that the caller chose, and that no function of the config overrules.
	Fixed struct{ Entries, Chunks bool }
	// Asks says which methods of its Renderer have anything to tell.
	Asks struct{ ChunkNames, AssetNames, Addons, Externals, Sources bool }
}

// A Group is one of codeSplitting.groups, less its name and test.
type Group struct {
	Priority, MinShareCount                        float64
	MinModuleSize, MaxModuleSize, MinSize, MaxSize float64
	LeaveDependencies, OnlyInitial, EntriesAware   bool
}
