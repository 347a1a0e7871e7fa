package app

import (
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/expand"
	"github.com/esvue/esvue/internal/loaders"
	"github.com/esvue/esvue/internal/sourcemap"
	"github.com/esvue/esvue/plugin"
)

// expand is the stage for globs, import() of a template, new URL() and workers.
func (l *loader) expand(module *plugin.Module) error {
	if !expand.Needed(module.Code, l.isUnset) {
		return nil
	}
	options := expand.Options{
		Path: module.Path, Root: l.options.Root, SourceMap: module.WantsMap, Unset: l.isUnset,
		Syntax: loaders.Syntax(module.Loader),
		Alias:  func(pattern string) string { return l.resolver.resolvePattern(pattern, module.Path) },
	}
	if !l.options.SSR { // on a server these URLs name its own files
		options.Asset = func(specifier string) (string, error) { return l.expandAsset(module, specifier) }
		options.Worker = func(specifier string, _ bool) (string, error) { return l.expandWorker(module, specifier) }
	}
	result := expand.Module(module.Code, options)
	module.WatchDirs = append(module.WatchDirs, result.Dirs...)
	for _, problem := range result.Diagnostics {
		message := plugin.Message(problem)
		message.Detail = nil // so that, in a component, the plugin moves it out of the generated code
		if problem.Warning {
			module.Warnings = append(module.Warnings, message)
		} else {
			module.Errors = append(module.Errors, message)
		}
	}
	if result.Changed && module.WantsMap {
		source := sourcemap.Source{Name: module.Path, Text: module.Code}
		module.Maps = append(module.Maps, string(sourcemap.Encode(result.Code, result.Mappings, source)))
	}
	if result.Changed {
		module.Code = result.Code
	}
	return nil
}

func (l *loader) expandAsset(module *plugin.Module, specifier string) (string, error) {
	url, file, err := l.referenceURL(specifier, module.Path, inlineIfSmall)
	if file != "" {
		module.WatchFiles = append(module.WatchFiles, file)
	}
	if url == "" {
		return "", err
	}
	return l.expressionOf(url), err
}

func (l *loader) expandWorker(module *plugin.Module, specifier string) (string, error) {
	if url, ok := l.publicURL(specifier); ok {
		return l.expressionOf(url), nil
	}
	found := l.resolver.resolve(specifier, module.Path, api.ResolveCSSURLToken) // as a URL, it needs no "./"
	if found.path == "" || found.external {
		return "", nil
	}
	return l.workerURL(module, found.path)
}

// resolvePattern makes a glob absolute by an alias or by tsconfig paths, or returns "".
func (r *resolver) resolvePattern(pattern, importer string) string {
	if target, alias := applyAliases(r.project.options.Alias, pattern); alias != nil && filepath.IsAbs(target) {
		return target
	}
	if !filepath.IsAbs(importer) {
		return ""
	}
	disk := r.project.disk.Load()
	for _, candidate := range disk.tsconfigs.For(importer).Candidates(pattern) {
		fixed := candidate
		if at := strings.LastIndex(candidate, pattern[max(strings.IndexAny(pattern, "*{["), 0):]); at > 0 {
			fixed = candidate[:at]
		}
		if disk.IsDir(filepath.Dir(fixed)) {
			return candidate
		}
	}
	return ""
}
