package config

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/build/limits"
	"github.com/esvue/esvue/internal/bundler/loaders"
	"github.com/esvue/esvue/internal/node"
	"github.com/esvue/esvue/internal/node/preprocess"
	"github.com/esvue/esvue/internal/node/viteconfig"
	"github.com/esvue/esvue/internal/project/dotenv"
	"github.com/esvue/esvue/internal/project/fscache"
	"github.com/esvue/esvue/internal/text/charset"
	"github.com/esvue/esvue/plugin"
	"github.com/esvue/esvue/sfc"
)

// readConfig runs the project's Vite config, if it has one, and fills in the options that the caller left at zero.
func (c *Config) readConfig(ctx context.Context) error {
	o := &c.Options
	c.Styles.CheckConfig = checkConfigFile
	if o.NoConfig {
		return nil
	}
	file := c.Absolute(o.Config)
	if o.Config == "" {
		for _, name := range viteconfig.Names() {
			c.Files = append(c.Files, c.Absolute(name))
		}
		if file = viteconfig.Find(o.Root); file == "" {
			return nil
		}
	}

	c.Node = node.New(node.Options{Dir: o.Root, Timings: c.Timer})
	c.Node.Start()
	c.Styles.Sass = preprocess.NewSass(o.Root, c.Node)
	if !c.Styles.Cache.Holds("sass") {
		c.Styles.Sass.Warm(true) // it takes as long to load as a config with plugins
	}
	defer context.AfterFunc(ctx, c.Close)()
	var err error
	c.vite, err = viteconfig.Load(viteconfig.Options{
		Path: file, Node: c.Node, Serve: c.Dev || o.Preview, Preview: o.Preview, SSR: o.SSR, Mode: o.Mode, Skip: o.SkipPlugins,
		DefaultTargets: strings.Split(defaultTargets, ","),
		Overrides:      c.overrides(), Check: checkConfigFile, LoadEnv: loadEnvForConfig,
	})
	if c.Files = append(c.Files, c.vite.Files...); err != nil {
		return err
	}
	for _, warning := range c.vite.Warnings {
		c.Warnings = append(c.Warnings, plugin.Message(warning))
	}
	c.Styles.Node, c.Styles.Config = c.Node, c.vite.Styles
	c.takeGeneral()
	c.takeResolve()
	c.takeBuild()
	if err := c.takeServer(); err != nil {
		return err
	}
	c.takeVue()
	c.VitePlugins = c.vite.Plugins
	return nil
}

// checkConfigFile holds a part of a Vite or PostCSS config to the limits on the app's own modules.
func checkConfigFile(path, text string) error {
	if err := charset.CheckOwn(&diag.File{Name: path, Text: text}).Err(); err != nil {
		return err
	}
	return limits.CheckNesting(&plugin.Module{Path: path, Code: text, Loader: loaders.OfFile(path)})
}

// overrides returns what the caller chose of the settings that plugins act on.
func (c *Config) overrides() viteconfig.Overrides {
	o := &c.Options
	overrides := viteconfig.Overrides{Base: o.Base, OutDir: o.Outdir, PublicDir: o.PublicDir, Entries: len(o.Entries) > 0}
	if library := o.Library; library != nil {
		overrides.Library = &viteconfig.LibraryOverride{Name: library.Name, FileName: library.FileName, CSSFileName: library.CSSFileName, Formats: library.Formats, Entry: o.Inputs}
		if len(o.Inputs) == 1 {
			overrides.Library.Entry = o.Inputs[0]
		}
	}
	for _, flag := range o.EsbuildFlags {
		switch name, value, _ := strings.Cut(flag, "="); name {
		case "--outdir":
			overrides.OutDir = value
		case "--sourcemap":
			overrides.SourceMap = true
		}
	}
	return overrides
}

func loadEnvForConfig(mode, dir string, prefixes, added []string) (map[string]string, error) {
	env, err := dotenv.LoadAny(dir, mode, prefixes, added...)
	return env.Public, err
}

// fill sets what is still zero.
func fill[T comparable](option *T, value T) { *option = cmp.Or(*option, value) }

func fillList[T any](option *[]T, values []T) {
	if *option == nil {
		*option = values
	}
}

// matcher turns a filter of paths into a function, which is nil if the filter is.
func (c *Config) matcher(filter *viteconfig.Filter) func(string) bool {
	if filter == nil {
		return nil
	}
	return func(file string) bool { return filter.Match(c.Node, filepath.ToSlash(file)) }
}

func (c *Config) takeGeneral() {
	o, s := &c.Options, c.vite
	o.Root = new(fscache.FS).RealPath(filepath.Clean(s.Root))
	fill(&o.Mode, s.Mode)
	c.baseIsBare = o.Base == "" && s.Base != "" && !strings.HasSuffix(s.Base, "/")
	fill(&o.Base, s.Base)
	fill(&o.NoPublicDir, s.PublicDir == "")
	fill(&o.PublicDir, s.PublicDir)
	fill(&o.NoEnvFiles, s.EnvDir == "" && o.EnvDir == "")
	fill(&o.EnvDir, s.EnvDir)
	fillList(&o.EnvPrefix, s.EnvPrefix)
	c.viteDefine, c.CSPNonce, c.AssetSources = s.Define, s.CSPNonce, s.AssetSources
	c.viteEnv, c.NoCSSModules = s.AddedEnv, s.CSSModules.Off
	if s.SideEffects != 0 {
		c.MayHaveSideEffects = remembered[bool](c, s.SideEffects)
	}
	if s.Tsconfig != "" {
		s.EsbuildFlags = append(s.EsbuildFlags, "--tsconfig="+s.Tsconfig)
	}
	c.LegacyInterop, c.JSXInject, c.JSXPlugin = s.LegacyInterop, s.JSXInject, s.Vue.JSXPlugin
	if len(s.SheetFlags) > 0 {
		c.sheetFlags = slices.Concat(s.EsbuildFlags, s.SheetFlags, o.EsbuildFlags)
	}
	o.EsbuildFlags = slices.Concat(s.EsbuildFlags, o.EsbuildFlags)
	if o.AssetsInclude == nil {
		o.AssetsInclude = c.matcher(s.AssetsInclude)
	}
}

func (c *Config) takeResolve() {
	o, s := &c.Options, c.vite.Resolve
	for _, alias := range s.Alias {
		o.Alias = append(o.Alias, c.aliasOf(alias))
	}
	fillList(&o.Extensions, s.Extensions)
	fillList(&o.Conditions, s.Conditions)
	fillList(&o.MainFields, s.MainFields)
	fillList(&o.Dedupe, s.Dedupe)
	fill(&o.PreserveSymlinks, s.PreserveSymlinks)
}

func (c *Config) aliasOf(alias viteconfig.Alias) Alias {
	resolve := c.vite.Plugins.CustomResolver(alias.Resolver)
	if alias.Pattern == nil {
		return Alias{Find: alias.Find, Replacement: alias.Replacement, Resolve: resolve}
	}
	// JavaScript does the replacing, so that $1, $& and functions mean what they do there.
	rewrite := remembered[string](c, alias.Rewrite)
	return Alias{Resolve: resolve, Rewrite: func(specifier string) (string, bool) {
		if !alias.Pattern.Match(c.Node, specifier) {
			return "", false
		}
		return filepath.ToSlash(rewrite(specifier)), true
	}}
}

// askConfig calls one of the config's functions for a caller that cannot return an error. It panics with the error as
// a diagnostic, which the nearest entry to the library reports.
func askConfig[R any](c *Config, function node.Handle, args ...any) R {
	result, err := node.Invoke[R](c.Node, function, args...)
	if err != nil {
		panic(c.vite.Diagnose(err))
	}
	return result
}

// remembered is askConfig for a function of one text, which it keeps the answers of.
func remembered[R any](c *Config, function node.Handle) func(string) R {
	var answers sync.Map
	return func(text string) R {
		answer, known := answers.Load(text)
		if !known {
			answer = askConfig[R](c, function, text)
			answers.Store(strings.Clone(text), answer)
		}
		return answer.(R)
	}
}

func (c *Config) takeVue() {
	o, s := &c.Vue, c.vite.Vue
	fill(&o.Filter, s.Components)
	fill(&o.Vapor, s.Vapor)
	fill(&o.SeparateRender, s.SeparateRender)
	if o.Exclude == nil {
		o.Exclude = c.matcher(s.Excluded)
	}
	if o.CustomElement == nil {
		o.CustomElement = c.matcher(s.CustomElements)
	}
	switch s.PropsDestructure {
	case "false":
		fill(&o.PropsDestructure, sfc.DestructurePlain)
	case "error":
		fill(&o.PropsDestructure, sfc.DestructureError)
	}
	fillList(&o.GlobalTypeFiles, s.GlobalTypeFiles)
	if s.ComponentID != 0 && o.ComponentID == nil {
		o.ComponentID = func(name, source string) string { return askConfig[string](c, s.ComponentID, name, source) }
	}
	c.takeTemplate(&o.Template)

	modules := c.vite.CSSModules
	fill(&o.CSSModules.LocalsConvention, modules.LocalsConvention)
	fill(&o.CSSModules.ScopedName, modules.ScopedName)
	fill(&o.CSSModules.HashPrefix, modules.HashPrefix)
	fill(&o.CSSModules.Global, modules.Global)
	fill(&o.CSSModules.ExportGlobals, modules.ExportGlobals)
	if modules.ExportName != 0 && o.CSSModules.ExportName == nil {
		o.CSSModules.ExportName = func(local, scoped, file string) string {
			return askConfig[string](c, modules.ExportName, local, scoped, file)
		}
	}
	if modules.Exported != 0 && o.CSSModules.Exported == nil {
		o.CSSModules.Exported = func(file string, classes []sfc.ModuleClass) { askConfig[any](c, modules.Exported, file, classes) }
	}
	if o.CSSModules.GlobalFile == nil {
		o.CSSModules.GlobalFile = c.matcher(modules.GlobalFiles)
	}
	if modules.Rename != 0 && o.CSSModules.Rename == nil && o.CSSModules.ScopedName == "" {
		o.CSSModules.Rename = func(local, file, css string) string { return askConfig[string](c, modules.Rename, local, file, css) }
	}
}

func (c *Config) takeTemplate(o *sfc.TemplateSettings) {
	s := c.vite.Vue
	fill(&o.NoHoistStatic, s.NoHoistStatic)
	fill(&o.NoCacheHandlers, s.NoCacheHandlers)
	fill(&o.NoAssetURLs, s.NoAssetURLs)
	fill(&o.AssetURLs.Base, s.AssetBase)
	if o.AssetURLs.Tags == nil {
		o.AssetURLs.Tags = s.AssetTags
	}
	c.LiteralAbsoluteURLs = s.NoAbsoluteAssets
	fill(&o.Compiler.PreserveWhitespace, s.PreserveWhitespace)
	fill(&o.Compiler.Delimiters, s.Delimiters)
	if s.Comments != nil && *s.Comments {
		fill(&o.Compiler.Comments, compiler.KeepComments)
	} else if s.Comments != nil {
		fill(&o.Compiler.Comments, compiler.DropComments)
	}
	if s.IsCustomElement != 0 && o.Compiler.IsCustomElement == nil {
		o.Compiler.IsCustomElement = remembered[bool](c, s.IsCustomElement)
	}
}
