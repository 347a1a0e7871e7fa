package pipeline

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/build/asset"
	"github.com/esvue/esvue/internal/build/placeholder"
	"github.com/esvue/esvue/internal/bundler/messages"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/node/preprocess"
	"github.com/esvue/esvue/plugin"
)

// A Sheet is the finished CSS of a style file or block. The scripts that esbuild bundles only mark its place.
type Sheet struct {
	ID           string     // its module's
	Imports, CSS string     // its @import rules that stay, and the rest
	Scope        string     // for a scoped block, the id of its component
	File         *diag.File // where it was written, from Offset on
	Offset       int32
	Mapped       *string // for entries with source maps: all of its CSS, with its map in a comment
}

// finishStyle gives the assets of plain CSS their URLs, and makes the module a script: one that exports the CSS as text,
// or one that puts it on the page.
func (p *Pipeline) finishStyle(module *plugin.Module) (err error) {
	if module.Loader != api.LoaderCSS || module.Suffix == standaloneQuery {
		return nil
	}
	block := module.Block
	if _, query := splitID(module); block == nil && query.Has("inline") || block != nil && block.Inline {
		css, err := p.standaloneCSS(module)
		module.Code = exportDefault(p.Assets.Expression(strings.TrimSuffix(css, "\n")))
		module.Loader, module.Maps = api.LoaderJS, nil
		return err
	}
	if module.Code, err = p.RewriteURLs(module, module.Code); err != nil {
		return err
	}
	if block == nil {
		file, _ := splitID(module)
		p.addSheet(module, module.Path, &Sheet{File: &diag.File{Name: file, Text: module.Code}})
		return nil
	}
	if p.leavesCSSToEsbuild() {
		return nil // Vue's plugin hands it on
	}
	sheet := &Sheet{File: block.File, Offset: block.Offset}
	if _, scoped := block.Attrs["scoped"]; scoped {
		sheet.Scope = module.Component.ID
	}
	p.addSheet(module, module.Component.Path, sheet)
	return nil
}

// addSheet replaces a module's CSS with the script that puts it on the page.
func (p *Pipeline) addSheet(module *plugin.Module, file string, sheet *Sheet) {
	name := p.Config.Relative(file) + module.Suffix
	sheet.Imports, sheet.CSS = preprocess.SplitImports(module.Code)
	var code string
	switch {
	case len(p.workers) > 0 || p.Config.SSR:
	case p.dev.Style != nil:
		code = p.dev.Style(module, name, sheet.Imports+sheet.CSS)
	case p.leavesCSSToEsbuild() && module.Exports == "":
		return
	case !p.Config.Dev:
		id := placeholder.Digest(name)[:placeholder.IDLength]
		sheet.ID = module.ID()
		if module.WantsMap && p.Config.BuildsEntries() {
			sheet.Mapped = module.Result().Contents
		}
		p.sheets.Set(id, sheet)
		module.External = placeholder.New(placeholder.Sheet, id)
		code = "import " + js.Quote(module.External)
	}
	module.Code, module.Loader, module.Maps = code+"\n"+cmp.Or(module.Exports, "export {}"), api.LoaderJS, nil
}

// leavesCSSToEsbuild reports whether entries are bundled by the caller's own run of esbuild.
func (p *Pipeline) leavesCSSToEsbuild() bool {
	return p.Config.BuildsEntries() && !p.Config.SSR && !p.linking.Load()
}

// sheetNamespace holds, where CSS is left to esbuild, the CSS of CSS modules: one module cannot be both that and a script.
const sheetNamespace = "sheet"

// resolveSheet answers for the import that marks a sheet's place.
func (p *Pipeline) resolveSheet(specifier string) api.OnResolveResult {
	for spot := range placeholder.In(specifier) {
		if sheet, ok := p.sheets.Get(spot.ID); ok && p.leavesCSSToEsbuild() {
			return api.OnResolveResult{Path: p.Config.Relative(sheet.File.Name), Namespace: sheetNamespace, PluginData: sheet}
		}
	}
	return api.OnResolveResult{External: true}
}

// standaloneCSS finishes a module's CSS for use apart from the page's sheets.
func (p *Pipeline) standaloneCSS(module *plugin.Module) (string, error) {
	css, err := p.RewriteURLs(module, module.Code)
	if err != nil {
		return "", err
	}
	imports, rest := preprocess.SplitImports(css)
	result := p.Config.FinishCSS(imports+rest, module.Path)
	return string(result.Code), messages.Error(result.Errors)
}

// standaloneQuery marks, as in Vite, a style file that goes through the hooks only to become a file of the output.
const standaloneQuery = "?transform-only"

// sheetURL compiles a style file into an asset, on which the importer then depends.
func (p *Pipeline) sheetURL(importer *plugin.Module, file string) (string, error) {
	module := &plugin.Module{Path: file, Namespace: "file", Suffix: standaloneQuery, Loader: api.LoaderCSS, WatchFiles: []string{file}}
	defer func() {
		importer.WatchFiles, importer.WatchDirs = append(importer.WatchFiles, module.WatchFiles...), append(importer.WatchDirs, module.WatchDirs...)
		importer.Warnings, importer.Errors = append(importer.Warnings, module.Warnings...), append(importer.Errors, module.Errors...)
	}()
	if err := ReadText(module); err != nil {
		return "", err
	}
	if err := p.runTransformers(p.sourceTransformers(), module); err != nil {
		return "", err
	}
	css, err := p.standaloneCSS(module)
	if err != nil {
		return "", err
	}
	return p.Assets.Add(&asset.Asset{Name: asset.Stem(filepath.Base(file)) + ".css", Source: file, Contents: css, Compiled: true}), nil
}
