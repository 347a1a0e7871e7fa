package devserver

import (
	"path/filepath"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/fscache"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/packagejson"
	"github.com/esvue/esvue/internal/paths"
)

// packageNamespace holds a front for each module of a package that the project imports. The front enters all of the
// module's exports in the page's registry, so that an edit may use any, and the package's own files stay untouched.
const packageNamespace = "esvue-package"

// unfronted marks the resolving that fronts does for itself.
type unfronted struct{}

// fronts redirects the project's imports of packages to their fronts.
func (r *recorder) fronts(build api.PluginBuild) {
	type key struct {
		dir, path string
	}
	var found sync.Map // key → func() api.OnResolveResult
	build.OnStart(func() (api.OnStartResult, error) {
		found.Clear()
		return api.OnStartResult{}, nil
	})

	build.OnResolve(api.OnResolveOptions{Filter: `^[^./]|node_modules`}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		isImport := args.Kind == api.ResolveJSImportStatement || args.Kind == api.ResolveJSDynamicImport
		if !isImport || args.PluginData == (unfronted{}) || args.Namespace == packageNamespace || paths.InNodeModules(args.Importer) {
			return api.OnResolveResult{}, nil
		}
		once, _ := found.LoadOrStore(key{args.ResolveDir, args.Path}, sync.OnceValue(func() api.OnResolveResult {
			return r.frontFor(build, args)
		}))
		return once.(func() api.OnResolveResult)(), nil
	})

	build.OnLoad(api.OnLoadOptions{Filter: "^", Namespace: packageNamespace}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		real := args.PluginData.(address)
		from := js.Quote("./" + filepath.Base(real.path) + real.suffix)
		code := "import * as all from " + from + "; export * from " + from + ";\n" +
			"export default __esvue.ran(" + js.Quote(packageNamespace+":"+args.Path) + ", all).default"
		return api.OnLoadResult{Contents: &code, ResolveDir: filepath.Dir(real.path)}, nil
	})
}

// frontFor leaves to the project's own resolvers all that is no script in a package, and all errors.
func (r *recorder) frontFor(build api.PluginBuild, args api.OnResolveArgs) api.OnResolveResult {
	// Asking the disk first saves resolving each alias twice.
	name, _ := packagejson.Split(args.Path)
	if !strings.Contains(args.Path, "node_modules") && packagejson.Folder(new(fscache.FS), name, args.ResolveDir) == "" {
		return api.OnResolveResult{}
	}
	real := build.Resolve(args.Path, api.ResolveOptions{
		Importer: args.Importer, Namespace: args.Namespace, ResolveDir: args.ResolveDir, Kind: args.Kind, PluginData: unfronted{},
	})
	if len(real.Errors) > 0 || real.External || real.Namespace != "file" || !paths.InNodeModules(real.Path) {
		return api.OnResolveResult{}
	}
	at := address{real.Namespace, real.Path, real.Suffix}
	return api.OnResolveResult{Namespace: packageNamespace, Path: at.id(r.root), PluginData: at}
}
