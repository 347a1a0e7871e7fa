package app

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/preprocess"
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
	case isRelative(specifier):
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

// onResolve answers for the imports that esbuild would get wrong, and leaves it the rest.
func (l *loader) onResolve(args api.OnResolveArgs) (result api.OnResolveResult, err error) {
	defer recoverAs(&err)
	switch {
	case strings.HasPrefix(args.Path, placeholderPrefix):
		return l.resolveSheet(args.Path), nil
	case strings.HasPrefix(args.Path, pageNamespace+":"):
		return api.OnResolveResult{Path: args.Path[len(pageNamespace)+1:], Namespace: pageNamespace}, nil
	case args.Namespace == lazyNamespace:
		if target := args.PluginData.(api.OnResolveResult); target.Namespace != "" {
			return target, nil
		}
		return api.OnResolveResult{}, nil
	case args.Kind == api.ResolveCSSURLToken || args.Kind == api.ResolveCSSImportRule:
		return api.OnResolveResult{External: true}, nil // the style stages have dealt with those that name files
	}
	if result, err = l.resolveImport(args); err != nil {
		return result, err
	}
	if args.Kind == api.ResolveJSDynamicImport && l.soleEntry != "" {
		return l.wrapLazy(args, result), nil
	}
	return result, nil
}

func (l *loader) resolveImport(args api.OnResolveArgs) (api.OnResolveResult, error) {
	specifier, alias := applyAliases(l.options.Alias, args.Path)
	if hooks := &l.hooks; hooks.resolve != nil && (hooks.resolveFilter == nil || hooks.resolveFilter.MatchString(specifier)) {
		id, external, err := hooks.resolve(specifier, args.Importer)
		if err != nil {
			return api.OnResolveResult{Errors: Messages(err)}, nil
		}
		if id != "" {
			return l.resolveID(id, external), nil
		}
	}

	var found resolution
	switch name, _ := splitURL(specifier); {
	case preprocess.LangOf(name) != "" && args.Kind != api.ResolveEntryPoint && !l.isExternal(specifier),
		args.Namespace == pageNamespace && l.declaresSideEffects(args.ResolveDir):
		// A sheet, and a page's script, is imported for its effect, whatever package.json says of those.
		if found = l.resolver.resolveAliased(specifier, args.Importer, args.ResolveDir, args.Kind); found.external {
			found = resolution{}
		}
		found.pure = false
	case alias != nil && (alias.Pattern != nil || l.esbuild.Alias[alias.Find] == ""):
		found = l.resolver.resolveAliased(specifier, args.Importer, args.ResolveDir, args.Kind)
	case alias != nil, isRelative(specifier), args.Kind == api.ResolveEntryPoint:
	case isRemote(specifier):
	case strings.HasPrefix(specifier, "/"):
		if _, ok := l.publicURL(specifier); ok {
			return api.OnResolveResult{Path: specifier, Namespace: publicNamespace, SideEffects: api.SideEffectsFalse}, nil
		}
		found = l.resolver.probe([]string{l.options.Root + specifier})
		if found.path == "" && isServerURL(name, args.Importer) {
			warning := api.Message{Text: fmt.Sprintf("there is no file for %q, so the URL stays as it is", specifier)}
			return api.OnResolveResult{Path: specifier, Namespace: publicNamespace, Warnings: []api.Message{warning}}, nil
		}
	case l.esbuild.Platform == api.PlatformBrowser && isNodeBuiltin(specifier):
		return l.resolveBuiltin(args), nil
	case l.hasOtherTsconfig(args.Importer):
		found = l.resolver.probe(l.resolver.candidates(specifier, args.Importer, args.ResolveDir, args.Kind))
	}
	return found.result(), nil
}

// isServerURL reports whether an import of a path that is not in the project came from a template's src attribute,
// where it may well be for the server to answer.
func isServerURL(name, importer string) bool {
	return strings.HasSuffix(importer, ".vue") && (assetType(name) != "" || filepath.Ext(name) == "" && !strings.HasPrefix(name, "/src/")) && !exists(name)
}

func (l *loader) declaresSideEffects(dir string) bool {
	around := l.disk.Load().packages.Around(dir)
	return around != nil && around.Field("sideEffects").Kind() != 0
}

// hasOtherTsconfig reports whether a file's config is not the one that esbuild was told to use for all.
func (l *loader) hasOtherTsconfig(file string) bool {
	if l.esbuild.Tsconfig == "" || !filepath.IsAbs(file) || l.inPackage(file) {
		return false
	}
	config := l.disk.Load().tsconfigs.For(file)
	return config != nil && config.Path != l.esbuild.Tsconfig
}

// resolveID turns a plugin's id into a file or a virtual module.
func (l *loader) resolveID(id string, external bool) api.OnResolveResult {
	if external {
		return api.OnResolveResult{Path: id, External: true}
	}
	if file, _, _ := strings.Cut(id, "?"); filepath.IsAbs(file) && l.disk.Load().IsFile(filepath.Clean(file)) {
		return api.OnResolveResult{Path: filepath.Clean(file), Suffix: id[len(file):]}
	}
	return api.OnResolveResult{Path: id, Namespace: virtualNamespace}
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
