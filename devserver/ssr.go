package devserver

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/bundler/messages"
	"github.com/esvue/esvue/internal/pipeline"
	"github.com/esvue/esvue/plugin"
)

// ssrPrefix precedes the id in each import of an ssrModule that is not left to Node. js/ssr.mjs knows it too.
const ssrPrefix = "esvue-ssr:"

// An ssrModule is one module, compiled for server.ssrLoadModule.
type ssrModule struct {
	Code    string   `json:"code"`
	Imports []string `json:"imports"` // ids
	Files   []string `json:"files"`   // what it was made from
}

func (p *project) forSSR() *pipeline.Pipeline {
	ssr := p.ssr.Load()
	if ssr == nil {
		ssr = p.ForSSR()
		p.ssr.Store(ssr)
	}
	return ssr
}

func (p *project) resolveForSSR(url string) (map[string]any, error) {
	// A specifier with an importer is no entry, and so a package stays Node's to load.
	importer := filepath.ToSlash(filepath.Join(p.Config.Root, indexPage))
	found, err := p.forSSR().Resolve(p.forSSR().Context(), plugin.Import{Specifier: url, Importer: importer, Kind: api.ResolveJSImportStatement})
	if found.ID == "" {
		return nil, err
	}
	return map[string]any{"id": found.ID, "external": found.External}, err
}

// compileForSSR bundles a module with its blocks and with nothing else.
func (s *Server) compileForSSR(p *project, id string) (*ssrModule, error) {
	ssr := p.forSSR()
	var mu sync.Mutex
	imports := map[string]bool{}
	options := ssr.BuildOptions()
	options.EntryPoints, options.Outdir, options.Outfile = []string{ssrPrefix}, "", filepath.Join(filepath.Dir(p.Config.Absolute(id)), "ssr.js")
	options.Splitting, options.Sourcemap = false, api.SourceMapInline
	options.Plugins = slices.Insert(options.Plugins, 0, api.Plugin{Name: "ssr", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: "^"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			if args.Kind == api.ResolveEntryPoint {
				return ssr.Locate(id), nil
			}
			if strings.Contains(args.Path, "?vue&type=") || args.Kind == api.ResolveJSRequireCall {
				return api.OnResolveResult{}, nil
			}
			found := ssr.ResolveForEsbuild(pipeline.ImportOf(args))
			if found.Path == "" || found.External {
				return found, nil
			}
			imported := filepath.ToSlash(found.Path) + found.Suffix
			mu.Lock()
			defer mu.Unlock()
			imports[imported] = true
			return api.OnResolveResult{Path: ssrPrefix + imported, External: true}, nil
		})
	}})

	files := []string{}
	result := api.Build(pipeline.Observed(options, func(args api.OnLoadArgs, loaded api.OnLoadResult) {
		mu.Lock()
		defer mu.Unlock()
		if files = append(files, loaded.WatchFiles...); args.Namespace == "file" {
			files = append(files, args.Path)
		}
	}))
	watched := slices.DeleteFunc(slices.Clone(files), p.Config.Resolve.InPackage)
	s.later(p, func() { s.watchFiles(watched) })
	if len(result.Errors) > 0 {
		return nil, messages.Error(result.Errors)
	}
	for i, file := range files {
		files[i] = filepath.ToSlash(file)
	}
	return &ssrModule{Code: string(result.OutputFiles[0].Contents), Imports: slices.AppendSeq([]string{}, maps.Keys(imports)), Files: files}, nil
}
