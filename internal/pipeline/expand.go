package pipeline

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/esvue/esvue/internal/build/asset"
	"github.com/esvue/esvue/internal/build/resolve"
	"github.com/esvue/esvue/internal/bundler/loaders"
	"github.com/esvue/esvue/internal/pipeline/expand"
	"github.com/esvue/esvue/internal/project/paths"
	"github.com/esvue/esvue/internal/text/sourcemap"
	"github.com/esvue/esvue/plugin"
)

// expand is the stage for globs, import() of a template, new URL() and workers.
func (p *Pipeline) expand(module *plugin.Module) error {
	if !loaders.IsScript(module.Loader) || !expand.Needed(module.Code, p.Config.IsUnset) {
		return nil
	}
	options := expand.Options{
		Path: module.Path, Root: p.Config.Root, SourceMap: module.WantsMap, Unset: p.Config.IsUnset,
		Syntax: loaders.Syntax(module.Loader),
		Alias:  func(pattern string) string { return p.resolvePattern(pattern, module.Path) },
	}
	if !p.Config.SSR { // on a server these URLs name its own files
		options.Asset = func(specifier string) (string, error) { return p.expandAsset(module, specifier) }
		options.Worker = func(specifier string, _ bool) (string, error) { return p.expandWorker(module, specifier) }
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

func (p *Pipeline) expandAsset(module *plugin.Module, specifier string) (string, error) {
	url, file, err := p.ReferenceURL(specifier, module.Path, asset.InlineIfSmall)
	if url == "" && err == nil && paths.IsRelativeImport(specifier) && !strings.HasSuffix(specifier, "/") {
		// Unlike a URL in a sheet or a page, this one may lack its extension.
		if found := p.FindFile(specifier, module.Path, resolve.URL); found.Path != "" && asset.Stem(filepath.Base(found.Path)) == path.Base(specifier) {
			file = found.Path
			url, err = p.Assets.URL(file, "", asset.InlineIfSmall)
		}
	}
	if file != "" {
		module.WatchFiles = append(module.WatchFiles, file)
	}
	if url == "" {
		return "", err
	}
	return p.Assets.Expression(url), err
}

func (p *Pipeline) expandWorker(module *plugin.Module, specifier string) (string, error) {
	if url, ok := p.Assets.PublicURL(specifier); ok {
		return p.Assets.Expression(url), nil
	}
	found := p.FindFile(specifier, module.Path, resolve.URL) // as a URL, it needs no "./"
	if found.Path == "" {
		return "", nil
	}
	return p.workerURL(module, found.Path)
}

// resolvePattern makes a glob absolute by an alias, tsconfig paths or a package's imports, or returns "".
func (p *Pipeline) resolvePattern(pattern, importer string) string {
	if target, alias := p.Config.ApplyAliases(pattern); alias != nil && filepath.IsAbs(target) {
		return target
	}
	return p.Files().Pattern(pattern, importer)
}
