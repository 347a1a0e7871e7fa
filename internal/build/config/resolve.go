package config

import (
	"maps"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/build/resolve"
	"github.com/esvue/esvue/internal/project/packagejson"
	"github.com/esvue/esvue/internal/project/tsconfig"
	"github.com/esvue/esvue/plugin"
)

// configureResolution settles c.Resolve, in which esbuild's flags come before the options.
func (c *Config) configureResolution(build *api.BuildOptions) {
	mode := "development"
	if c.Production {
		mode = "production"
	}
	conditions, mainFields := []string{"module", mode}, []string{"module", "jsnext:main", "jsnext"}
	var platform []string
	switch build.Platform {
	case api.PlatformBrowser:
		platform, mainFields = []string{"browser"}, slices.Insert(mainFields, 0, "browser")
	case api.PlatformNode:
		platform = []string{"node"}
	}

	c.Resolve = resolve.Options{
		Root:             c.Root,
		Extensions:       firstList(build.ResolveExtensions, c.Extensions, []string{".mjs", ".js", ".mts", ".ts", ".jsx", ".tsx", ".json"}),
		Conditions:       slices.Concat(firstList(build.Conditions, c.Conditions, conditions), platform),
		MainFields:       firstList(build.MainFields, c.MainFields, mainFields),
		FindsComponents:  build.ResolveExtensions == nil && c.Extensions == nil,
		Dedupe:           c.Dedupe,
		PreserveSymlinks: build.PreserveSymlinks || c.PreserveSymlinks,
	}
	if i := slices.Index(c.Resolve.Conditions, "development|production"); i >= 0 {
		c.Resolve.Conditions[i] = mode
	}
	// esbuild tries what we do not find, such as Yarn's zipped packages, and otherwise says what is wrong with it.
	build.ResolveExtensions, build.Conditions = c.Resolve.Extensions, c.Resolve.Conditions
	build.PreserveSymlinks = c.Resolve.PreserveSymlinks
	build.External = append(build.External, c.External...)

	// As esbuild does, the longest of its aliases goes first.
	for _, find := range slices.Backward(slices.Sorted(maps.Keys(build.Alias))) {
		c.Alias = append(c.Alias, normalizeAliases([]Alias{{Find: find, Replacement: build.Alias[find]}}, c.Root)...)
	}
	build.Alias = nil
	c.configureTypeScript(build)
}

// firstList returns the first list that is not nil.
func firstList(lists ...[]string) []string {
	return lists[slices.IndexFunc(lists, func(list []string) bool { return list != nil })]
}

// configureTypeScript tells esbuild of the tsconfig that most of the project's files have. It looks for none around a
// file that a plugin has resolved, so the pipeline compiles those that have another.
func (c *Config) configureTypeScript(build *api.BuildOptions) {
	if c.OneTsconfig = build.Tsconfig != "" || build.TsconfigRaw != ""; build.TsconfigRaw != "" {
		return
	}
	cache := tsconfig.NewCache(nil)
	configs := cache.Project(c.Root)
	if build.Tsconfig != "" {
		c.Resolve.Tsconfig = c.Absolute(build.Tsconfig)
		configs = []*tsconfig.Config{cache.Load(c.Resolve.Tsconfig)}
	}
	c.Files = append(c.Files, c.Absolute("tsconfig.json"), c.Absolute("jsconfig.json"))
	for _, config := range configs {
		c.Files = append(c.Files, config.Sources...)
		for _, problem := range config.Errors {
			c.Warnings = append(c.Warnings, plugin.Message(problem))
		}
	}
	build.Tsconfig, build.TsconfigRaw = "", "{}"
	if len(configs) == 0 {
		return
	}
	build.TsconfigRaw = configs[0].Emit
	for _, name := range slices.Concat(c.Entries, []string{"src/main.ts", "src/main.js", "main.ts"}) {
		if config := cache.For(c.Absolute(name)); config != nil && config != configs[0] && !c.OneTsconfig {
			build.TsconfigRaw = config.Emit
			return
		}
	}
}

// IsExternal reports whether the Vite config leaves an import out of the bundle. It is asked of each as it is written,
// and then of the id that it resolves to.
func (c *Config) IsExternal(request plugin.Import, isResolved bool) (bool, error) {
	if c.VitePlugins == nil || request.Importer == "" {
		return false, nil
	}
	return c.VitePlugins.IsExternal(request, isResolved)
}

// IsExternalToEsbuild reports whether one of esbuild's external patterns matches a specifier, which esbuild then keeps.
func (c *Config) IsExternalToEsbuild(specifier string) bool {
	return slices.ContainsFunc(c.Esbuild.External, func(pattern string) bool {
		if _, _, matches := packagejson.MatchStar(pattern, specifier); matches {
			return true
		}
		rest, ok := strings.CutPrefix(specifier, pattern)
		return ok && (rest == "" || rest[0] == '/')
	})
}
