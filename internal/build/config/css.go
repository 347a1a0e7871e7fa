package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/build/lowercss"
)

// FinishCSS minifies CSS, and rewrites it for the build's browsers. Even for CSS esbuild parses its own
// JavaScript helpers, unless the options for scripts are those of an earlier build: so they are.
func (c *Config) FinishCSS(css, file string) api.TransformResult {
	css, options := c.prepareCSS(css, file)
	options.Banner, options.Footer = c.sheetEsbuild.Banner["css"], c.sheetEsbuild.Footer["css"]
	return api.Transform(css, options)
}

// FinishMappedCSS is FinishCSS for one sheet of a file, with a source map.
func (c *Config) FinishMappedCSS(css, file string) api.TransformResult {
	css, options := c.prepareCSS(css, file)
	options.Sourcemap, options.SourcesContent = api.SourceMapExternal, c.sheetEsbuild.SourcesContent
	return api.Transform(css, options)
}

func (c *Config) prepareCSS(css, file string) (string, api.TransformOptions) {
	build := &c.sheetEsbuild
	engines := append(browsersOf(build.Target), build.Engines...)
	lowered := lowercss.Lower(css, lowercss.Options{
		Nesting:   anyIsOlder(engines, 120, 117, 17.2),
		LightDark: anyIsOlder(engines, 123, 120, 17.5),
	})
	if lowered != css && strings.Contains(lowered, "&{") {
		// Minifying would take the nested rules that keep declarations in their order apart again, before it lowers them.
		if flat := api.Transform(lowered, api.TransformOptions{Loader: api.LoaderCSS, Engines: engines, Charset: build.Charset}); len(flat.Errors) == 0 {
			lowered = string(flat.Code)
		}
	}
	return lowered, api.TransformOptions{
		Loader: api.LoaderCSS, Sourcefile: file,
		MinifyWhitespace: build.MinifyWhitespace, MinifySyntax: build.MinifySyntax, MinifyIdentifiers: build.MinifyIdentifiers,
		LineLimit: build.LineLimit, Engines: engines, Supported: build.Supported, Charset: build.Charset, LogOverride: build.LogOverride,
	}
}

// browsersOf returns the first browsers that had a version of JavaScript, which to esbuild says nothing of CSS.
func browsersOf(target api.Target) []api.Engine {
	browsers := func(chrome, firefox, safari string) []api.Engine {
		return []api.Engine{{Name: api.EngineChrome, Version: chrome}, {Name: api.EngineFirefox, Version: firefox}, {Name: api.EngineSafari, Version: safari}}
	}
	switch target {
	case api.ES5, api.ES2015, api.ES2016:
		return browsers("49", "43", "10")
	case api.ES2017, api.ES2018:
		return browsers("58", "52", "11")
	case api.ES2019:
		return browsers("73", "64", "12.1")
	case api.ES2020, api.ES2021:
		return browsers("80", "80", "14.1")
	case api.ES2022, api.ES2023:
		return browsers("94", "93", "16.4")
	case api.ES2024:
		return browsers("119", "145", "17.4")
	}
	return nil
}

// anyIsOlder reports whether one of the browsers precedes the given version of its family.
func anyIsOlder(engines []api.Engine, chrome, firefox, safari float64) bool {
	return slices.ContainsFunc(engines, func(engine api.Engine) bool {
		var version float64
		_, _ = fmt.Sscanf(engine.Version, "%g", &version) // it stops at a second dot
		switch engine.Name {
		case api.EngineChrome, api.EngineEdge:
			return version < chrome
		case api.EngineFirefox:
			return version < firefox
		case api.EngineSafari, api.EngineIOS:
			return version < safari
		}
		return engine.Name == api.EngineIE
	})
}
