package app

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/paths"
	"github.com/esvue/esvue/internal/preprocess"
)

// onResolve answers for the imports that esbuild would get wrong, and leaves it the rest.
func (l *loader) onResolve(args api.OnResolveArgs) (result api.OnResolveResult, err error) {
	defer recoverAs(&err)
	switch {
	case strings.HasPrefix(args.Path, placeholderPrefix):
		return l.resolveSheet(args.Path), nil
	case strings.HasPrefix(args.Path, pageNamespace+":"):
		return api.OnResolveResult{Path: args.Path[len(pageNamespace)+1:], Namespace: pageNamespace}, nil
	case strings.HasPrefix(args.Path, aheadNamespace+":"):
		return api.OnResolveResult{Path: args.Path[len(aheadNamespace)+1:], Namespace: aheadNamespace, SideEffects: api.SideEffectsFalse}, nil
	case args.Namespace == lazyNamespace:
		if target := args.PluginData.(api.OnResolveResult); target.Namespace != "" {
			return target, nil
		}
		return api.OnResolveResult{}, nil
	case args.Kind == api.ResolveCSSURLToken:
		// The style stages have dealt with most, but not with the CSS of the caller's own plugins and loaders.
		result.External = true
		if isOwnURL(args.Path) {
			result.Path, _, err = l.referenceURL(args.Path, args.Importer, inlineIfSmall)
		}
		return result, err
	case args.Kind == api.ResolveCSSImportRule && strings.HasPrefix(args.Path, "/"):
		return api.OnResolveResult{External: true}, nil
	}
	if result, err = l.resolveImport(args); err != nil {
		return result, err
	}
	if args.Kind == api.ResolveJSDynamicImport && l.wrapsLazy() {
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
	case alias != nil, paths.IsRelativeImport(specifier), args.Kind == api.ResolveEntryPoint:
	case isRemote(specifier):
	case strings.HasPrefix(specifier, "/"):
		return l.resolveFromRoot(specifier, args.Importer), nil
	case l.esbuild.Platform == api.PlatformBrowser && isNodeBuiltin(specifier):
		return l.resolveBuiltin(args), nil
	case l.esbuildMissesPaths(args.Importer):
		found = l.resolver.probe(l.resolver.candidates(specifier, args.Importer, args.ResolveDir, args.Kind))
	}
	return found.result(), nil
}

// resolveFromRoot looks for a path that starts with "/" in the public folder, and then in Root.
func (l *loader) resolveFromRoot(specifier, importer string) api.OnResolveResult {
	name, suffix := splitURL(specifier)
	if file, ok := l.PublicFile(name); ok && query(suffix).has("raw") {
		return api.OnResolveResult{Path: file, Suffix: "?raw"}
	}
	asURL := api.OnResolveResult{Path: specifier, Namespace: publicNamespace, SideEffects: api.SideEffectsFalse}
	if _, ok := l.publicURL(specifier); ok {
		return asURL
	}
	found := l.resolver.probe([]string{l.options.Root + specifier})
	if found.path == "" && isServerURL(name, importer) {
		asURL.Warnings = []api.Message{{Text: fmt.Sprintf("there is no file for %q, so the URL stays as it is", specifier)}}
		return asURL
	}
	return found.result()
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

// esbuildMissesPaths reports whether a file's config has backslashes, or is not the one that esbuild was told to use for all.
func (l *loader) esbuildMissesPaths(file string) bool {
	if l.esbuild.Tsconfig == "" && !l.backslashes || !filepath.IsAbs(file) || l.inPackage(file) {
		return false
	}
	config := l.disk.Load().tsconfigs.For(file)
	return config != nil && (config.Backslashes || l.esbuild.Tsconfig != "" && config.Path != l.esbuild.Tsconfig)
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
