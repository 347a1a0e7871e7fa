// Package plugin is the esbuild plugin for .vue files. It works in anyone's api.Build or api.Context.
//
// A component becomes one module, which imports each of its style and custom blocks as a further one, from its own
// file with a query. Both kinds pass through a chain of steps that the caller can add to; see [Options].
package plugin

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/bundler/merge"
	"github.com/esvue/esvue/internal/node/preprocess"
	"github.com/esvue/esvue/internal/project/fscache"
	"github.com/esvue/esvue/internal/project/packagejson"
	"github.com/esvue/esvue/sfc"
)

// New returns the plugin. One value may serve many builds, also at once: they share its cache of compiled files.
// It loads only paths that end in ".vue" (and, with the default Preprocess, style files), leaves "?raw" and "?url"
// imports to others, and resolves only its own "?vue&type=" imports; list it before plugins that answer for any path.
func New(options Options) api.Plugin {
	options.Template.AssetURLs.IncludeAbsolute = options.Template.AssetURLs.IncludeAbsolute || options.AbsoluteAssets
	if options.CustomElement == nil {
		options.CustomElement = func(path string) bool { return strings.HasSuffix(path, ".ce.vue") }
	}
	p := &instance{Options: options}
	return api.Plugin{Name: "vue", Setup: p.setUp}
}

// An instance is what the builds of one plugin value share.
type instance struct {
	Options
	components cache[*compiled]
}

// A build is one run of esbuild. An api.Context has a new one for each rebuild.
type build struct {
	*instance
	settings
	esbuild api.PluginBuild
	tools   *tools // nil when the caller preprocesses
	workDir string

	types     sfc.TypeCache
	files     files
	styleView preprocess.View
	packages  *packagejson.Cache
	vueCheck  sync.Once
	// turns admits one file for each processor to the compiler. More would be no faster, and each would take an arena.
	turns chan struct{}

	mu     sync.Mutex
	loaded []origin
}

// settings are what a build decides about compiled output.
type settings struct {
	root                            string
	production, devtools, sourceMap bool
}

func (p *instance) setUp(esbuild api.PluginBuild) {
	defineFeatureFlags(esbuild.InitialOptions)

	// A context runs one build at a time, and its other callbacks only after OnStart.
	var b *build
	var warm *tools
	if p.Preprocess == nil {
		warm = new(tools)
		esbuild.OnDispose(warm.close)
		esbuild.OnLoad(api.OnLoadOptions{Filter: preprocess.StyleFilter, Namespace: "file"}, func(args api.OnLoadArgs) (result api.OnLoadResult, _ error) {
			defer recoverInto(&result.Errors)
			return b.loadStyleFile(args), nil
		})
	}
	esbuild.OnStart(func() (_ api.OnStartResult, err error) {
		b, err = p.newBuild(esbuild, warm)
		return api.OnStartResult{}, err
	})
	// Both filters start with a literal, which regexp finds without running its machine.
	esbuild.OnResolve(api.OnResolveOptions{Filter: `\?vue&type=`}, func(args api.OnResolveArgs) (result api.OnResolveResult, _ error) {
		defer recoverInto(&result.Errors)
		return b.resolveBlock(args), nil
	})
	esbuild.OnLoad(api.OnLoadOptions{Filter: cmp.Or(p.Filter, `\.vue$`)}, func(args api.OnLoadArgs) (result api.OnLoadResult, _ error) {
		defer recoverInto(&result.Errors)
		if p.Exclude != nil && p.Exclude(args.Path) {
			return result, nil
		}
		return b.anchor(b.load(args), args), nil
	})
	esbuild.OnEnd(func(result *api.BuildResult) (end api.OnEndResult, _ error) {
		defer recoverInto(&end.Errors)
		b.explain(result)
		return end, nil
	})
}

// anchor lets the imports of a component that is no file start from the project, unless its name lies in a real folder.
func (b *build) anchor(result api.OnLoadResult, args api.OnLoadArgs) api.OnLoadResult {
	if args.Namespace != "file" {
		if _, err := os.Stat(result.ResolveDir); err != nil || filepath.Dir(result.ResolveDir) == result.ResolveDir {
			result.ResolveDir = b.root
		}
	}
	return result
}

// newBuild reads esbuild's options once all plugins have had their say in them.
func (p *instance) newBuild(esbuild api.PluginBuild, warm *tools) (*build, error) {
	options := esbuild.InitialOptions
	disk := new(fscache.FS)
	workDir, err := filepath.Abs(options.AbsWorkingDir)
	root := p.Root
	if !filepath.IsAbs(root) {
		root = filepath.Join(workDir, root)
	}
	production := options.MinifyWhitespace && options.MinifyIdentifiers && options.MinifySyntax
	if mode, ok := options.Define["process.env.NODE_ENV"]; ok {
		production = strings.Trim(mode, "\"'`") == "production"
	}
	if p.Mode != "" {
		production = p.Mode == "production"
	}
	if !options.PreserveSymlinks {
		root = disk.RealPath(filepath.Clean(root)) // as the paths are that esbuild hands us
	}
	return &build{
		instance: p,
		settings: settings{
			root:       root,
			production: production,
			devtools:   options.Define["__VUE_PROD_DEVTOOLS__"] == "true",
			sourceMap:  options.Sourcemap != api.SourceMapNone,
		},
		esbuild:  esbuild,
		types:    sfc.TypeCache{GlobalFiles: p.GlobalTypeFiles},
		tools:    warm,
		workDir:  workDir,
		files:    files{start: time.Now()},
		packages: packagejson.NewCache(disk),
		turns:    make(chan struct{}, runtime.GOMAXPROCS(0)),
	}, err
}

// defineFeatureFlags gives Vue's flags their defaults, so that its unused parts are shaken out.
func defineFeatureFlags(options *api.BuildOptions) {
	options.Define = merge.Maps(map[string]string{
		"__VUE_OPTIONS_API__":                     "true",
		"__VUE_PROD_DEVTOOLS__":                   "false",
		"__VUE_PROD_HYDRATION_MISMATCH_DETAILS__": "false",
	}, options.Define)
}

// recoverInto turns a panic into an error, as esbuild would let it end the process. Defer it directly.
func recoverInto(errors *[]api.Message) {
	if cause := recover(); cause != nil {
		*errors = append(*errors, Message(diag.FromPanic(cause, nil)))
	}
}

func (b *build) load(args api.OnLoadArgs) api.OnLoadResult {
	if query, ok := parseBlockQuery(args.Suffix); ok {
		return b.loadBlock(args, query)
	}
	if isForOthers(args.Suffix) {
		return api.OnLoadResult{}
	}
	return b.loadComponent(args)
}

// isForOthers reports whether an import's query asks for the file itself.
func isForOthers(suffix string) bool {
	if suffix == "" {
		return false
	}
	query, _ := url.ParseQuery(suffix[1:]) // the parts that it can read are enough
	return query.Has("raw") || query.Has("url")
}
