package app

import (
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/paths"
)

// A resolver finds files for the stages, and for the imports that esbuild cannot resolve alone. It tries the likely
// files itself, because each call of esbuild's Resolve reads every folder on the way again.
type resolver struct {
	project *Project
	engines [2]engine // for scripts, and for style sheets
}

// An engine is an esbuild context that only resolves. It starts on first use.
type engine struct {
	once    sync.Once
	context api.BuildContext
	resolve func(string, api.ResolveOptions) api.ResolveResult
}

type request struct {
	specifier, dir string
	kind           api.ResolveKind
}

// A resolution is a file and the query that followed its name. The zero value means that there is none.
type resolution struct {
	path, suffix string
	external     bool // it is no file
	pure         bool // its package declares it free of side effects
}

func (r *resolver) init(p *Project) {
	r.project = p
	p.closers = append(p.closers, func() error {
		for i := range r.engines {
			engine := &r.engines[i]
			if engine.once.Do(func() {}); engine.context != nil {
				engine.context.Dispose()
			}
		}
		return nil
	})
}

// resolve finds what a specifier means in the file importer: by aliases, Root, tsconfig paths and packages.
func (r *resolver) resolve(specifier, importer string, kind api.ResolveKind) resolution {
	specifier, _ = applyAliases(r.project.options.Alias, specifier)
	return r.resolveAliased(specifier, importer, filepath.Dir(importer), kind)
}

func (r *resolver) resolveAliased(specifier, importer, dir string, kind api.ResolveKind) resolution {
	candidates := r.candidates(specifier, importer, dir, kind)
	if found := r.probe(candidates); found.path != "" {
		return found
	}
	return r.project.disk.Load().resolved.Get(request{specifier, dir, kind}, func() resolution {
		if strings.HasPrefix(specifier, "/") {
			if found := r.ask(candidates[0], dir, kind); found.path != "" {
				return found
			}
		}
		return r.ask(specifier, dir, kind)
	})
}

// resolveForTools answers preprocessors, which try many names for each import and find packages themselves.
func (r *resolver) resolveForTools(specifier, importer string) string {
	specifier, alias := applyAliases(r.project.options.Alias, specifier)
	dir := filepath.Dir(importer)
	if alias != nil && !filepath.IsAbs(specifier) {
		return r.resolveAliased(specifier, importer, dir, api.ResolveCSSImportRule).path
	}
	return r.probe(r.candidates(specifier, importer, dir, api.ResolveCSSImportRule)).path
}

// candidates lists the absolute paths that a specifier may stand for, short of packages. They keep its query.
func (r *resolver) candidates(specifier, importer, dir string, kind api.ResolveKind) []string {
	join := func(dir string) string { return dir + string(filepath.Separator) + specifier }
	switch {
	case strings.HasPrefix(specifier, "/"):
		return []string{join(r.project.options.Root), specifier}
	case filepath.IsAbs(specifier):
		return []string{specifier}
	case paths.IsRelativeImport(specifier):
		return []string{join(dir)}
	}
	var paths []string
	if kind == api.ResolveCSSURLToken || kind == api.ResolveCSSImportRule {
		paths = append(paths, join(dir))
	}
	if filepath.IsAbs(importer) && !r.project.inPackage(importer) {
		paths = append(paths, r.project.disk.Load().tsconfigs.For(importer).Candidates(specifier)...)
	}
	return paths
}

// probe returns the first candidate that is a file: as it is, with an extension, or as a folder's index.
func (r *resolver) probe(candidates []string) resolution {
	for _, candidate := range candidates {
		if file := r.fileAt(candidate); file != "" {
			return resolution{path: file}
		}
		// A "?" or "#" may be part of a folder's name, so a query begins only where what precedes it is a file.
		for i := range len(candidate) {
			if candidate[i] != '?' && candidate[i] != '#' {
				continue
			}
			if file := r.fileAt(candidate[:i]); file != "" {
				return resolution{path: file, suffix: candidate[i:]}
			}
		}
	}
	return resolution{}
}

func (r *resolver) fileAt(path string) string {
	disk, build := r.project.disk.Load(), &r.project.esbuild
	path = filepath.Clean(path)
	withExtension := func(stem string) string {
		for _, extension := range build.ResolveExtensions {
			if disk.IsFile(stem + extension) {
				return stem + extension
			}
		}
		return ""
	}
	file := path
	if !disk.IsFile(path) {
		file = withExtension(path)
	}
	if file == "" && disk.IsDir(path) && !disk.IsFile(filepath.Join(path, "package.json")) {
		file = withExtension(filepath.Join(path, "index"))
	}
	if file == "" || build.PreserveSymlinks {
		return file
	}
	return disk.RealPath(file)
}

// ask puts a request to esbuild.
func (r *resolver) ask(specifier, dir string, kind api.ResolveKind) resolution {
	forStyles := kind == api.ResolveCSSImportRule
	engine := &r.engines[0]
	if forStyles {
		engine = &r.engines[1]
	}
	engine.once.Do(func() { engine.start(r.project.esbuild, forStyles) })
	if engine.context == nil {
		return resolution{} // the options are wrong, which the build itself reports
	}
	if kind == api.ResolveCSSURLToken {
		kind = api.ResolveJSImportStatement // so that "exports" has a condition to match
	}
	found := engine.resolve(specifier, api.ResolveOptions{ResolveDir: dir, Kind: kind})
	if len(found.Errors) > 0 {
		return resolution{}
	}
	return resolution{path: found.Path, suffix: found.Suffix, external: found.External || found.Namespace != "file", pure: !found.SideEffects}
}

func (e *engine) start(build api.BuildOptions, forStyles bool) {
	build.Alias, build.Define = nil, nil
	build.Plugins = []api.Plugin{{Name: "resolver", Setup: func(b api.PluginBuild) { e.resolve = b.Resolve }}}
	if forStyles {
		build.Conditions, build.MainFields = []string{"style", "import"}, []string{"style", "main"}
		build.ResolveExtensions = []string{".css"}
	}
	if context, err := api.Context(build); err == nil {
		e.context = context
	}
}

func (r resolution) result() api.OnResolveResult {
	result := api.OnResolveResult{Path: r.path, Suffix: r.suffix, External: r.external}
	if r.pure {
		result.SideEffects = api.SideEffectsFalse
	}
	return result
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
