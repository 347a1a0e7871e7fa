package viteconfig

import (
	"github.com/esvue/esvue/internal/node"
	"github.com/esvue/esvue/internal/preprocess"
)

// Settings are what a config and its plugins ask for. Paths are absolute, and handles are functions in the child.
// js/settings.mjs fills them in.
type Settings struct {
	Root, Mode, Base  string
	PublicDir, EnvDir string // "" if there is none
	EnvPrefix         []string
	Define            map[string]string
	AssetsInclude     *Filter // nil if not set

	Resolve    Resolve
	Styles     preprocess.Config
	CSSModules CSSModules
	Build      Build
	Server     Server
	Vue        Vue

	// EsbuildFlags stand for the settings about targets, minifying and source maps.
	EsbuildFlags []string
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
}

// CSSModules holds css.modules.
type CSSModules struct {
	Off              bool
	LocalsConvention string
	LocalNames       node.Handle // (name, generated name, file) to name, if localsConvention is a function
	ScopedPattern    string      // generateScopedName, if that is text
	ScopedName       node.Handle // (name, file, css) to name, if it is a function
	HashPrefix       string
	Global           bool // scopeBehaviour is "global"
	GlobalPaths      *Filter
	ExportGlobals    bool
}

// Build holds the options for production builds.
type Build struct {
	Inputs            []Input
	OutDir, AssetsDir string
	KeepOutDir        bool
	SkipPublicDir     bool
	InlineLimit       int
	Inline            node.Handle // (file, base64 content) to true, false or null, if assetsInlineLimit is a function
	Manifest          string
	SingleCSS         bool
	NoModulePreload   bool

	EntryNames, ChunkNames, AssetNames FileNames
	BuiltURL                           node.Handle // experimental.renderBuiltUrl
}

// An Input is a page or script to build. Name is "" unless the config gives it one.
type Input struct{ Name, Path string }

// FileNames is a pattern for file names, or a function that returns one for a file.
type FileNames struct {
	Pattern string
	Choose  node.Handle
}

// Server holds the options for a development server.
type Server struct {
	Host         string
	Port         int
	AllowedHosts []string // "*" allows any
	Headers      map[string]string
	Proxy        []Proxy
}

// A Proxy is one entry of server.proxy.
type Proxy struct {
	Path, Target           string
	ChangeOrigin, Insecure bool
	Headers                map[string]string
	Rewrite                node.Handle
}

// Vue holds the options of @vitejs/plugin-vue.
type Vue struct {
	Components       *Filter // the files that are components; nil for all .vue files and no others
	CustomElements   *Filter // nil for the default
	SeparateRender   bool
	PropsDestructure string // "", "false" or "error"
	GlobalTypeFiles  []string
	JSXPlugin        bool // the config has Vue's JSX plugin

	IsCustomElement            node.Handle
	Whitespace                 string
	Delimiters                 []string
	Comments                   *bool
	HoistStatic, CacheHandlers *bool
	NoAssetURLs                bool
	AssetTags                  map[string][]string
	AssetBase                  string
	AbsoluteAssets             *bool
}
