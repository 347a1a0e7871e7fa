package viteconfig

import (
	"github.com/esvue/esvue/internal/node"
	"github.com/esvue/esvue/internal/node/preprocess"
)

// Settings are what a config and its plugins ask for. Paths are absolute, and handles are functions in the child.
// js/settings.mjs fills them in.
type Settings struct {
	Root, Mode        string
	Base              string   // "" if not set
	PublicDir, EnvDir string   // "" if there is none
	AddedEnv          []string // what the config has put in its environment, as "A=b"
	EnvPrefix         []string
	Define            map[string]string
	AssetsInclude     *Filter // nil if not set

	SideEffects   node.Handle // treeshake.moduleSideEffects: an id to whether its module may have any
	LegacyInterop bool        // legacy.inconsistentCjsInterop
	JSXInject     string      // jsxInject of the "oxc" or "esbuild" options
	Tsconfig      string
	CSPNonce      string
	AssetSources  []AssetSource

	Resolve    Resolve
	Styles     preprocess.Config
	CSSModules CSSModules
	Build      Build
	Server     Server
	Vue        Vue

	// EsbuildFlags stand for the settings about targets, minifying and source maps.
	EsbuildFlags []string
	// SheetFlags follow them for style sheets alone.
	SheetFlags []string
}

// An AssetSource is an entry of html.additionalAssetSources.
type AssetSource struct {
	Tag         string
	Src, Srcset []string    // names of attributes
	Filter      node.Handle // {key, value, attributes} to whether it names an asset; may be 0
}

// Resolve holds the options for resolving imports. A nil list is the default.
type Resolve struct {
	Alias                                      []Alias
	Extensions, Conditions, MainFields, Dedupe []string
	PreserveSymlinks                           bool
}

// An Alias has either Find and Replacement, or a Pattern and the function that rewrites a path which matches it.
type Alias struct {
	Find, Replacement string
	Pattern           *Pattern
	Rewrite           node.Handle
	Resolver          int // 1 + the place of its customResolver among the hooks of that name, or 0
}

// CSSModules holds css.modules.
type CSSModules struct {
	LocalsConvention, HashPrefix string
	ScopedName                   string      // generateScopedName, if that is text
	Rename                       node.Handle // the same, if it is a function
	Global                       bool        // scopeBehaviour is "global"
	Off                          bool        // css.modules is false
	ExportName                   node.Handle // localsConvention, if that is a function
	Exported                     node.Handle // getJSON, for a file and a list of classes
	GlobalFiles                  *Filter     // globalModulePaths; nil for none
	ExportGlobals                bool
}

// Vue holds the options of @vitejs/plugin-vue.
type Vue struct {
	Components       string  // a regular expression for the files that are components; "" for .vue files
	Excluded         *Filter // the files among those that are not; nil for none
	CustomElements   *Filter // nil for the default
	Vapor            bool
	SeparateRender   bool
	PropsDestructure string // "", "false" or "error"
	GlobalTypeFiles  []string
	JSXPlugin        bool // the config has Vue's JSX plugin

	ComponentID node.Handle // features.componentIdGenerator: (path from the root, source) to an id

	IsCustomElement                node.Handle
	PreserveWhitespace             bool
	Delimiters                     [2]string
	Comments                       *bool
	NoHoistStatic, NoCacheHandlers bool
	NoAssetURLs, NoAbsoluteAssets  bool
	AssetTags                      map[string][]string
	AssetBase                      string
}
