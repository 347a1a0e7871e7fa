// Package config makes one resolved, read-only value of a caller's options, esbuild's flags, a project's vite.config and
// its .env files. The defaults live here alone.
package config

import (
	"cmp"
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/base/cache"
	"github.com/esvue/esvue/internal/base/timing"
	"github.com/esvue/esvue/internal/build/limits"
	"github.com/esvue/esvue/internal/build/resolve"
	"github.com/esvue/esvue/internal/build/urls"
	"github.com/esvue/esvue/internal/bundler/messages"
	"github.com/esvue/esvue/internal/node"
	"github.com/esvue/esvue/internal/node/preprocess"
	"github.com/esvue/esvue/internal/node/viteconfig"
	"github.com/esvue/esvue/internal/project/fscache"
	"github.com/esvue/esvue/internal/project/packagejson"
	"github.com/esvue/esvue/internal/project/paths"
	"github.com/esvue/esvue/plugin"
)

// A Config says all that a project's builds are to do. Nothing changes it after Load.
type Config struct {
	Options      // the caller's, then the Vite config's, then the defaults; folders are absolute
	Dev     bool // it is for a development server

	Production bool
	Env        map[string]string // import.meta.env, as JavaScript expressions
	Variables  map[string]string // by name, the expressions that scripts declare for Define

	Esbuild api.BuildOptions // without the pipeline and entry points
	Resolve resolve.Options
	Styles  preprocess.Options

	ComponentFilter     *regexp.Regexp // Vue.Filter; nil for the default
	LiteralAbsoluteURLs bool           // a template's absolute URLs do not become imports
	OneTsconfig         bool           // the caller gave one for all files
	LegacyInterop       bool           // the default import of CommonJS heeds __esModule, whatever imports it
	NoCSSModules        bool           // files that end in .module.css are plain sheets
	JSXInject           string         // code that each JSX file gets
	JSXPlugin           bool           // Vue's JSX plugin compiles those
	Anywhere            bool           // nothing says where the entries will be served, so they find their assets by relative URLs

	CSPNonce     string                   // for each script, style and link of a page
	AssetSources []viteconfig.AssetSource // further attributes of pages that name assets

	// MayHaveSideEffects can overrule what the packages of scripts say, by id. It may be nil.
	MayHaveSideEffects func(id string) bool

	// Inline says whether an asset becomes a data URL; its nil leaves that to the limit on size. It may be nil.
	Inline func(file string) (*bool, error)

	Outputs      []*Output
	WorkerOutput *Output
	Signature    string // Rollup's preserveEntrySignatures, as text; "" for the default
	NoAssetFiles bool   // assets get their URLs, but are left for the browser's build to write

	// Preloads chooses among the scripts that the output file host would preload for another. It may be nil.
	Preloads func(file string, dependencies []string, host string) ([]string, error)

	// BuiltURL says how the output file host refers to another file of the output, or of the public folder. It may be nil.
	BuiltURL func(file, host string, public bool) (BuiltURL, error)

	// Both are nil without a Vite config.
	Node        *node.Process
	VitePlugins *viteconfig.Plugins

	Timer *timing.Recorder // nil without Timings

	Files    []string // a change to one needs a new Config
	Warnings []api.Message

	vite           *viteconfig.Config
	viteDefine     map[string]string
	viteEnv        []string // what the Vite config added to its process's environment
	inputsFromVite bool
	ssrInWebWorker bool
	nodeEnv        string
	ownEnv         bool     // Define replaces import.meta.env as a whole
	baseIsBare     bool     // Base was given without its last slash
	sheetFlags     []string // in place of EsbuildFlags, if the Vite config treats sheets differently
	sheetEsbuild   api.BuildOptions
}

// A BuiltURL is the way to a file. The zero value goes by Base.
type BuiltURL struct {
	URL      string // as it is to be written
	Runtime  string // an expression, for a script alone
	Relative bool
}

// Load resolves options, whose Root is a real, absolute path. It gives up when ctx ends. The caller must Close the
// Config, unless there is an error.
func Load(ctx context.Context, options Options, dev bool) (*Config, error) {
	c := &Config{Options: options, Dev: dev}
	if options.Timings || options.Report != "" {
		c.Timer = new(timing.Recorder)
	}
	defer c.Timer.Phase("config")()
	c.Styles.Cache, c.Styles.Timings = cache.Open(c.Root), c.Timer
	if err := c.load(ctx); err != nil {
		c.Close()
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	return c, nil
}

func (c *Config) load(ctx context.Context) (err error) {
	defer messages.Recover(&err)
	if err := packagejson.CheckVue(packagejson.NewCache(new(fscache.FS)).Installed("vue", c.Root)); err != nil {
		return err
	}
	if err := limits.CheckSettings(c.Root); err != nil {
		return err
	}
	// The Vite config appends to these, and they are the caller's.
	c.Alias, c.EsbuildFlags = slices.Clip(c.Alias), slices.Clip(c.EsbuildFlags)
	if c.Library != nil {
		c.Inputs, c.Entries = slices.Concat(c.Inputs, c.Entries), nil
	}
	if err := c.readConfig(ctx); err != nil {
		return err
	}
	if c.Root, err = paths.RealFolder(c.Root); err != nil {
		return err
	}
	if (c.Library != nil || c.SSR) && len(c.Inputs)+len(c.Entries) == 0 && !c.Dev {
		return errors.New("a library or a build for a server needs an entry: name a script, or set build.lib.entry or build.ssr")
	}
	c.fillDefaults()
	if c.Vue.Filter != "" {
		if c.ComponentFilter, err = regexp.Compile(c.Vue.Filter); err != nil {
			return err
		}
	}
	if err := c.readEnv(); err != nil {
		return err
	}
	if err := c.configureEsbuild(); err != nil {
		return err
	}
	c.Styles.Root, c.Styles.SassPrelude, c.Styles.Production = c.Root, c.Vue.SassPrelude, c.Production
	return nil
}

// Close ends the processes that the Vite config runs in.
func (c *Config) Close() {
	if c.Node != nil {
		c.Styles.Sass.Stop()
		c.Node.Close()
	}
}

// ModulePlugins returns the plugins for the modules of the app, or for those of its workers.
func (c *Config) ModulePlugins(worker bool) []plugin.Plugin {
	if c.VitePlugins == nil {
		return c.Plugins
	}
	return slices.Concat(c.Plugins, c.VitePlugins.ForModules(worker && !c.Dev))
}

// ConnectPlugins tells the Vite config's plugins whom to ask for modules.
func (c *Config) ConnectPlugins(host viteconfig.Host) {
	if c.VitePlugins != nil {
		c.VitePlugins.Connect(host)
	}
}

// baseURL is Base as import.meta.env has it: the way it was given.
func (c *Config) baseURL() string {
	if c.baseIsBare && c.Base != "/" && c.Base != urls.RelativeBase {
		return strings.TrimSuffix(c.Base, "/")
	}
	return c.Base
}

func (c *Config) fillDefaults() {
	o := &c.Options
	if c.Dev {
		o.Mode = cmp.Or(o.Mode, "development")
	}
	o.Mode = cmp.Or(o.Mode, "production")
	if o.SSR && len(o.Entries) == 0 && !c.inputsFromVite && o.Library == nil {
		o.Entries, o.Inputs = o.Inputs, nil
	}
	if len(o.Inputs) == 0 && len(o.Entries) == 0 {
		o.Inputs = []string{"index.html"}
	}
	o.Inputs = slices.Clone(o.Inputs)
	for i, input := range o.Inputs {
		o.Inputs[i] = c.Relative(c.Absolute(input))
	}
	seen := map[string]bool{}
	o.Inputs = slices.DeleteFunc(o.Inputs, func(input string) bool {
		defer func() { seen[input] = true }()
		return seen[input]
	})
	if o.EnvDir = c.Absolute(o.EnvDir); o.NoEnvFiles {
		o.EnvDir = ""
	}
	o.PublicDir = c.Absolute(cmp.Or(o.PublicDir, "public"))
	if o.NoPublicDir {
		o.PublicDir = ""
	}
	if o.EnvPrefix == nil {
		o.EnvPrefix = []string{"VITE_"}
	}
	o.AssetsDir = cmp.Or(o.AssetsDir, "assets")
	if o.Library != nil {
		// Its users could not find its assets.
		o.AssetsInlineLimit, c.Inline, o.SingleCSS = math.MaxInt, nil, o.SingleCSS || c.vite == nil
	}
	o.AssetsInlineLimit = cmp.Or(o.AssetsInlineLimit, 4096)
	o.Alias = normalizeAliases(o.Alias, o.Root)
	if o.Base != "" {
		o.Base = urls.NormalizeBase(o.Base, c.Dev)
	}
}

// BuildsEntries reports whether the output is named, and its CSS grouped, as esbuild would.
func (c *Config) BuildsEntries() bool {
	return len(c.Entries) > 0 && !c.Dev
}

// Absolute makes a path from Root absolute.
func (c *Config) Absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(c.Root, path)
}

// Relative returns the path of a file from Root, with forward slashes. It is the same on any machine.
func (c *Config) Relative(file string) string {
	if rest, ok := strings.CutPrefix(file, c.Root); ok && rest != "" && os.IsPathSeparator(rest[0]) {
		return filepath.ToSlash(rest[1:])
	}
	return paths.Relative(c.Root, file)
}
