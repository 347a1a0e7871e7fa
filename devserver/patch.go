package devserver

import (
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/merge"
	"github.com/esvue/esvue/internal/metafile"
)

// Namespaces of the modules that surround a patched one. A path in the last three is a module's id and standInExt.
const (
	patchNamespace    = "esvue-patch"    // imports it, so that the output has no export statement
	importNamespace   = "esvue-import"   // an ES module with the exports that the page has for an import
	registryNamespace = "esvue-registry" // the same as CommonJS, whose names esbuild need not know
	lazyNamespace     = "esvue-lazy"     // what import() resolves to
)

// standInExt keeps esbuild from taking the end of an id, such as ".mjs", for the format of its stand-in.
const standInExt = ".js"

// A patch is one module alone, as a script that takes its imports from the page's registry.
type patch struct {
	code string

	// The graph knows every import of a settled patch. Only a whole build can tell where others lead.
	settled bool
	// A patch that imports something from outside the bundle cannot run as a script.
	runnable bool
}

// buildPatches loads modules again, and returns for each what the loader made of it and its patch. The patch of
// one that has its known hash is empty. After an error both results are nil.
func (s *Server) buildPatches(modules []*module, known map[string]string) (map[string]*load, map[string]*patch) {
	options := s.buildOptions(func(build api.PluginBuild) { isolate(build, modules) })
	for i := range modules {
		options.EntryPointsAdvanced = append(options.EntryPointsAdvanced, api.EntryPoint{
			InputPath: patchNamespace + ":" + strconv.Itoa(i), OutputPath: strconv.Itoa(i),
		})
	}
	options.Splitting, options.IgnoreAnnotations = false, true
	if options.Sourcemap != api.SourceMapNone {
		options.Sourcemap = api.SourceMapInline
	}
	options.Define = merge.With(options.Define, "import.meta.url", "__esvue.url")
	options.Supported = merge.With(options.Supported, "import-meta", false)
	options.Banner = map[string]string{"js": `(async () => { "use strict";`}
	options.Footer = map[string]string{"js": "})()"}

	var result api.BuildResult
	loads := s.loads.record(known, func() { result = api.Build(options) })
	meta, err := metafile.Parse(result.Metafile)
	if len(result.Errors) > 0 || err != nil {
		return nil, nil
	}
	code := map[string][]byte{}
	for _, file := range result.OutputFiles {
		code[filepath.Base(file.Path)] = file.Contents
	}
	patches := map[string]*patch{}
	for i, m := range modules {
		name := strconv.Itoa(i) + ".js"
		outside := meta.Outputs[path.Join(ownFolder, "out", name)].Imports
		patches[m.id] = &patch{
			code: string(code[name]),
			settled: slices.EqualFunc(m.imports, edgesOf(meta.Inputs[m.id].Imports), func(a, b edge) bool {
				return a.specifier == b.specifier && a.lazy == b.lazy
			}),
			runnable: !slices.ContainsFunc(outside, func(in metafile.Import) bool { return !in.IsLazy() }),
		}
	}
	return loads, patches
}

// isolate answers the known imports of the patched modules from the graph, with no look at the disk.
func isolate(build api.PluginBuild, modules []*module) {
	byPath := map[string][]*module{}
	for _, m := range modules {
		byPath[m.path] = append(byPath[m.path], m)
	}
	patched := func(index string) *module {
		i, _ := strconv.Atoi(index) // written by buildPatches
		return modules[i]
	}

	build.OnResolve(api.OnResolveOptions{Filter: "^"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		switch {
		case args.Kind == api.ResolveEntryPoint:
			return api.OnResolveResult{Namespace: patchNamespace, Path: strings.TrimPrefix(args.Path, patchNamespace+":")}, nil
		case args.Namespace == importNamespace:
			return api.OnResolveResult{Namespace: registryNamespace, Path: args.Importer}, nil
		case args.Namespace == patchNamespace:
			if m := patched(args.Importer); m.namespace != "file" || m.suffix != "" {
				return m.resolved(), nil
			}
			return api.OnResolveResult{}, nil // esbuild finds a file's tsconfig only by resolving it itself
		}
		for _, m := range byPath[args.Importer] {
			if id := m.resolve(args.Path); id != "" {
				return api.OnResolveResult{Namespace: namespaceFor(args), Path: id + standInExt}, nil
			}
		}
		return api.OnResolveResult{}, nil // a new or external import, or a plugin's own question
	})

	build.OnLoad(api.OnLoadOptions{Filter: "^", Namespace: patchNamespace}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		m := patched(args.Path)
		code := "import " + js.Quote("./"+filepath.Base(m.path))
		return api.OnLoadResult{Contents: &code, ResolveDir: filepath.Dir(m.path)}, nil
	})
	standIn := func(namespace string, generate func(id string) string) {
		onLoad(build, namespace, func(path string) string { return generate(strings.TrimSuffix(path, standInExt)) })
	}
	standIn(importNamespace, func(id string) string {
		return `export * from "registry"; export default __esvue.exports(` + js.Quote(id) + ").default"
	})
	standIn(registryNamespace, func(id string) string {
		return "module.exports = __esvue.toCommonJS(" + js.Quote(id) + ")"
	})
	standIn(lazyNamespace, func(id string) string {
		return "export const then = (done, fail) => __esvue.load(" + js.Quote(id) + ").then(done, fail)"
	})
	// A new import leaves the patch unsettled, so what it leads to is not worth loading.
	build.OnLoad(api.OnLoadOptions{Filter: "^"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		if slices.ContainsFunc(byPath[args.Path], func(m *module) bool { return m.suffix == args.Suffix }) {
			return api.OnLoadResult{}, nil
		}
		return api.OnLoadResult{Contents: new("module.exports = {}")}, nil
	})
}

// namespaceFor chooses what stands for an import of a patched module. Under Node's rules, which esbuild follows for
// scripts in a package of type "module", the default export of CommonJS is the whole of it. Components are exempt, so
// they can do with one module for each import instead of two.
func namespaceFor(args api.OnResolveArgs) string {
	switch {
	case args.Kind == api.ResolveJSDynamicImport:
		return lazyNamespace
	case strings.HasSuffix(args.Importer, ".vue"):
		return registryNamespace
	}
	return importNamespace
}

// refresh is the short way from a saved file to the graph: it loads only the given modules again. It reports false,
// and leaves the graph alone, if their imports have changed or they have errors: a whole build knows which still matter.
func (s *Server) refresh(modules []*module) bool {
	known := map[string]string{}
	for _, m := range modules {
		known[m.id] = m.Hash
	}
	loads, patches := s.buildPatches(modules, known)
	for _, m := range modules {
		if loads[m.id] == nil || loads[m.id].Hash != m.Hash && !patches[m.id].settled {
			return false
		}
	}
	for _, m := range modules {
		if loads[m.id].Hash != m.Hash {
			s.revision++
			s.relinked = s.relinked || relinks(&m.load, loads[m.id])
			m.patch = patches[m.id]
		}
		s.graph.setLoad(m, loads[m.id])
		s.log.problem(s.watcher.Files(outsidePackages(m.files)...))
	}
	return true
}

// complete gives a patch to each of the modules that has none, and reports whether all can run.
func (s *Server) complete(modules []*module) bool {
	missing := slices.DeleteFunc(slices.Clone(modules), func(m *module) bool { return m.patch != nil })
	if len(missing) > 0 {
		loads, patches := s.buildPatches(missing, nil)
		for _, m := range missing {
			// Another hash comes from a change that the watcher is about to report.
			if l := loads[m.id]; l != nil && l.Hash == m.Hash {
				m.patch = patches[m.id]
			}
		}
	}
	return !slices.ContainsFunc(modules, func(m *module) bool { return m.patch == nil || !m.patch.runnable })
}
