package app

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/evanw/esbuild/pkg/cli"
)

// defaultFlags come before the caller's. They are flags because esbuild's options cannot tell "off" from "not set".
func (p *Project) defaultFlags() []string {
	flags := []string{"--bundle", "--format=esm", "--splitting", "--jsx=automatic", "--jsx-import-source=vue"}
	flags = append(flags, "--outdir="+cmp.Or(p.options.Outdir, "dist"))
	switch {
	case p.dev != nil:
		return flags
	case p.options.SSR:
		return append(flags, "--platform=node", "--packages=external")
	case p.buildsEntries():
		return append(flags, "--minify")
	}
	return append(flags, "--minify", "--target=chrome111,edge111,firefox114,safari16.4,ios16.4")
}

// configureEsbuild settles p.esbuild, and those of the options that esbuild's flags may set too.
func (p *Project) configureEsbuild() error {
	o := &p.options
	build, err := cli.ParseBuildOptions(append(p.defaultFlags(), o.EsbuildFlags...))
	if err != nil {
		return err
	}
	build.AbsWorkingDir = o.Root
	build.Metafile = build.Metafile || o.Metafile != ""
	if build.Platform == api.PlatformDefault {
		build.Platform = api.PlatformBrowser
	}
	if o.Esbuild != nil {
		o.Esbuild(&build)
	}
	build.Write, build.LogLevel = false, api.LogLevelSilent
	if err := p.configureOutput(&build); err != nil {
		return err
	}
	p.define(&build)
	p.configureResolution(&build)
	p.esbuild, p.sheetBuild = build, build
	if !p.buildsEntries() {
		forbidTopLevelAwait(&p.sheetBuild) // see finishCSS
	}
	return p.configureSheets()
}

// configureSheets gives sheets a minifying and targets of their own, if the config asks for that.
func (p *Project) configureSheets() error {
	if p.sheetFlags == nil {
		return nil
	}
	if p.buildsEntries() {
		p.warnings = append(p.warnings, api.Message{Text: "build.cssMinify and build.cssTarget are not applied to entries: their sheets follow --minify and --target"})
		return nil
	}
	own, err := cli.ParseBuildOptions(append(p.defaultFlags(), p.sheetFlags...))
	p.sheetBuild.MinifyWhitespace, p.sheetBuild.MinifySyntax, p.sheetBuild.Engines = own.MinifyWhitespace, own.MinifySyntax, own.Engines
	return err
}

func (p *Project) configureOutput(build *api.BuildOptions) error {
	o := &p.options
	if build.Format != api.FormatESModule || build.Outfile != "" || !build.Bundle {
		build.Splitting = false
	}
	if o.Base == "" {
		o.Base = normalizeBase(cmp.Or(build.PublicPath, "/"), p.dev != nil)
		p.anywhere = p.buildsEntries() && build.PublicPath == "" && !o.SSR
	}
	o.Outdir = p.absolute(build.Outdir)
	build.Outdir = o.Outdir
	if build.Outfile != "" && p.buildsEntries() {
		build.Outfile, build.Outdir = p.absolute(build.Outfile), ""
		o.Outdir = filepath.Dir(build.Outfile)
	}

	hashed := path.Join(o.AssetsDir, "[name]-[hash]")
	pattern := func(flag, own, ext string) string {
		if flag != "" {
			return strings.ReplaceAll(flag, "[dir]/", "") + ext
		}
		return cmp.Or(own, hashed+ext)
	}
	o.EntryNames = pattern(build.EntryNames, o.EntryNames, ".js")
	o.ChunkNames = pattern(build.ChunkNames, o.ChunkNames, ".js")
	o.AssetNames = pattern(build.AssetNames, o.AssetNames, "[extname]")

	switch {
	case p.dev != nil:
		build.MinifyWhitespace, build.MinifyIdentifiers, build.MinifySyntax = false, false, false
		build.Format, build.Splitting, build.Sourcemap = api.FormatESModule, true, api.SourceMapLinked
		build.EntryNames, build.ChunkNames, build.PublicPath, build.Outfile = "", "", "", ""
	case p.buildsEntries():
		if len(o.Entries) == 1 && !strings.Contains(o.Entries[0], "*") {
			build.EntryNames = cmp.Or(build.EntryNames, "[name]")
		}
	case build.Format != api.FormatESModule || build.Outfile != "" || !build.Bundle:
		return errors.New("a page is built as ES modules in a folder: for another --format or an --outfile, name its scripts as entries")
	}
	return nil
}

func (p *Project) configureResolution(build *api.BuildOptions) {
	o := &p.options
	mode := "development"
	if p.production {
		mode = "production"
	}
	if build.Conditions == nil {
		build.Conditions = slices.Clone(o.Conditions)
		if o.Conditions == nil {
			build.Conditions = []string{"module", mode}
		}
		if i := slices.Index(build.Conditions, "development|production"); i >= 0 {
			build.Conditions[i] = mode
		}
	}
	// esbuild's own main fields stay unless the project names others: only then does require() get a package's "main".
	if build.MainFields == nil && o.MainFields != nil {
		build.MainFields = append(slices.Clone(o.MainFields), "main")
	}
	if build.ResolveExtensions == nil {
		build.ResolveExtensions = o.Extensions
	}
	if build.ResolveExtensions == nil {
		build.ResolveExtensions = []string{".mjs", ".js", ".mts", ".ts", ".jsx", ".tsx", ".json", ".vue"}
	}
	build.PreserveSymlinks = build.PreserveSymlinks || o.PreserveSymlinks
	build.External = append(build.External, o.External...)

	for _, find := range slices.Backward(slices.Sorted(maps.Keys(build.Alias))) {
		o.Alias = append(o.Alias, normalizeAliases([]Alias{{Find: find, Replacement: build.Alias[find]}}, o.Root)...)
	}
	for _, name := range o.Dedupe {
		o.Alias = append(o.Alias, Alias{Find: name, Replacement: name}) // esbuild resolves what an alias gives from Root
	}
	build.Alias = nativeAliases(o.Alias)
	if build.Tsconfig == "" && build.TsconfigRaw == "" {
		build.Tsconfig, build.TsconfigRaw = p.chooseTsconfig(len(build.Alias) < len(o.Alias))
	}
}

// chooseTsconfig returns the path or text of the config that esbuild must be told of, or neither if it finds the right ones
// itself. It follows no references, and looks for none around a path that a plugin has resolved.
func (p *Project) chooseTsconfig(pluginResolves bool) (file, text string) {
	root, cache := p.options.Root, p.disk.Load().tsconfigs
	p.configFiles = append(p.configFiles, filepath.Join(root, "tsconfig.json"), filepath.Join(root, "jsconfig.json"))
	configs := cache.Project(root)
	for _, config := range configs {
		p.configFiles = append(p.configFiles, config.Sources...)
		p.backslashes = p.backslashes || config.Backslashes
	}
	if len(configs) == 1 && configs[0].Blank {
		return "", "{}"
	}
	if len(configs) == 0 || len(configs) == 1 && !pluginResolves {
		return "", ""
	}
	for _, name := range slices.Concat(p.options.Entries, []string{"src/main.ts", "src/main.js", "main.ts"}) {
		if config := cache.For(p.absolute(name)); config != nil && config != configs[0] {
			return config.Path, ""
		}
	}
	return configs[0].Path, ""
}

// BuildOptions returns esbuild's options for the project, with its loader among the plugins, and without entry points.
// Any number of builds may use them, also at once. For OpenDev they ask for unminified ES modules with splitting and
// linked source maps, and write nothing. To redirect imports, put a plugin of your own first.
// To follow changes, use Watched and Invalidate.
func (p *Project) BuildOptions() api.BuildOptions {
	if p.dev != nil {
		return unwatched(p.loader.buildOptions())
	}
	return p.loader.buildOptions()
}

func (l *loader) buildOptions() api.BuildOptions {
	build := l.esbuild
	build.Define, build.Banner, build.Footer = maps.Clone(build.Define), maps.Clone(build.Banner), maps.Clone(build.Footer)
	build.Supported, build.Alias, build.Loader = maps.Clone(build.Supported), maps.Clone(build.Alias), maps.Clone(build.Loader)
	build.Plugins = slices.Concat(build.Plugins, []api.Plugin{l.vue, {Name: "app", Setup: l.setUp}})
	return build
}

// unwatched keeps the plugins' watch lists from esbuild, which reads each file in them for each module, watching or not.
// The project has them on record.
func unwatched(options api.BuildOptions) api.BuildOptions {
	for i, p := range options.Plugins {
		options.Plugins[i].Setup = func(build api.PluginBuild) {
			onLoad := build.OnLoad
			build.OnLoad = func(filter api.OnLoadOptions, load func(api.OnLoadArgs) (api.OnLoadResult, error)) {
				onLoad(filter, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
					result, err := load(args)
					result.WatchFiles, result.WatchDirs = nil, nil
					return result, err
				})
			}
			p.Setup(build)
		}
	}
	return options
}
