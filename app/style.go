package app

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/paths"
	"github.com/esvue/esvue/internal/preprocess"
	"github.com/esvue/esvue/internal/splice"
	"github.com/esvue/esvue/plugin"
	"github.com/esvue/esvue/sfc"
)

// A sheet is the finished CSS of a style file or block. The scripts that esbuild bundles only mark its place.
type sheet struct {
	imports, css string     // its @import rules that stay, and the rest
	scope        string     // for a scoped block, the id of its component
	file         *diag.File // where it was written, from offset on
	offset       int32
}

// preprocessed is what the tools made of a text.
type preprocessed struct {
	input string
	preprocess.Result
}

func (p preprocessed) dependsOn(path string) bool {
	return slices.Contains(p.Files, path) || slices.ContainsFunc(p.Dirs, func(dir string) bool { return paths.Within(dir, path) })
}

func (p *Project) startStyles() {
	options := p.styleOptions
	options.Root, options.SassPrelude, options.Production = p.options.Root, p.options.Vue.SassPrelude, p.production
	p.styles = preprocess.New(options)
	p.styles.Warm()
	p.configFiles = append(p.configFiles, p.styles.ConfigFiles()...)
	p.closers = append(p.closers, func() error {
		p.styles.Close()
		return nil
	})
}

// runTools turns a module into plain CSS without @import rules, or a template into HTML.
func (l *loader) runTools(module *plugin.Module, language string) error {
	source := preprocess.Source{Path: module.Path, Lang: language, Text: module.Code, InlineImports: true}
	if !filepath.IsAbs(source.Path) {
		source.Path = filepath.Join(l.options.Root, safeName(source.Path))
	}
	source.SourceMap = module.WantsMap && l.buildsEntries()
	run := l.styles.Style
	if block := module.Block; block != nil {
		source.File, source.Offset = block.File, block.Offset
		if block.Type == "template" {
			run = l.styles.Template
		}
	}
	if !l.styles.Needed(source) {
		return nil
	}
	source.Resolve = l.resolver.resolveForTools

	key := strconv.FormatBool(source.SourceMap) + module.ID()
	result, ok := l.store.preprocessed.get(key)
	if !ok || result.input != source.Text {
		if result = (preprocessed{source.Text, run(source)}); len(result.Diagnostics) == 0 && (l.dev != nil || l.store.steady.Load()) {
			l.store.preprocessed.set(key, result)
		}
	}
	if len(result.Dirs) > 0 {
		// Tailwind scans folders, and may have come upon earlier output. That does not make it a source.
		prefix := l.options.Outdir + string(filepath.Separator)
		result.Files = slices.DeleteFunc(slices.Clone(result.Files), func(file string) bool { return strings.HasPrefix(file, prefix) })
	}
	module.Code, module.Maps = result.Code, append(module.Maps, result.Maps...)
	module.WatchFiles, module.WatchDirs = append(module.WatchFiles, result.Files...), append(module.WatchDirs, result.Dirs...)
	return report(module, result.Diagnostics)
}

// preprocessBlock is the part of a block's way that comes before Vue scopes it.
func (l *loader) preprocessBlock(module *plugin.Module) error {
	if err := l.transform(phasePre, module); err != nil {
		return err
	}
	return l.runTools(module, module.Block.Lang)
}

// finishStyleBlock is the part that comes after.
func (l *loader) finishStyleBlock(module *plugin.Module) error {
	if module.Loader != api.LoaderCSS {
		return nil // the caller's own step has taken it over
	}
	if module.Block.Inline {
		return l.exportCSS(module)
	}
	if err := l.transformCSS(module); err != nil {
		return err
	}
	if l.buildsEntries() && !l.options.SSR {
		return nil // the plugin hands it to esbuild
	}
	found := &sheet{file: module.Block.File, offset: module.Block.Offset}
	if _, scoped := module.Block.Attrs["scoped"]; scoped {
		found.scope = module.Component.ID
	}
	return l.addSheet(module, l.relative(module.Component.Path)+module.Suffix, found)
}

// loadStyle takes a style file the same way.
func (l *loader) loadStyle(module *plugin.Module, language string, q query) error {
	file, _ := splitID(module)
	written := &diag.File{Name: file, Text: module.Code}
	if q.has("url") {
		url, err := l.sheetURL(module, file)
		if err != nil {
			return err
		}
		return l.exportDefault(module, l.expressionOf(url))
	}
	if err := l.compileStyleFile(module, language); err != nil {
		return err
	}
	if q.has("inline") {
		return l.exportCSS(module)
	}
	if err := l.transformCSS(module); err != nil {
		return err
	}
	return l.addSheet(module, l.relative(module.Path)+module.Suffix, &sheet{file: written})
}

// compileStyleFile does for a file what Vue's step does for a block: it checks the CSS, and names a module's classes.
func (l *loader) compileStyleFile(module *plugin.Module, language string) error {
	module.Loader = api.LoaderCSS
	if err := l.transform(phasePre, module); err != nil {
		return err
	}
	if err := l.runTools(module, language); err != nil {
		return err
	}
	options := sfc.StyleOptions{Filename: module.Path, Source: module.Code, Production: l.production}
	if file, _ := splitID(module); strings.HasSuffix(stem(file), ".module") {
		options.Modules = l.moduleOptions(module)
	}
	style := sfc.CompileStyle(options)
	module.WatchFiles = append(module.WatchFiles, style.Dependencies...)
	if options.Modules != nil {
		module.Code, module.Exports, module.Maps = style.Code, exportsOf(style.Classes), nil
	}
	return report(module, style.Diagnostics)
}

func (l *loader) moduleOptions(module *plugin.Module) *sfc.ModuleOptions {
	options := l.options.Vue.CSSModules
	options.Root = cmp.Or(options.Root, l.options.Root)
	if options.Load != nil {
		return &options
	}
	options.Load = func(specifier, importer string) (path, css string, err error) {
		other := &plugin.Module{Path: l.resolver.resolve(specifier, importer, api.ResolveCSSImportRule).path}
		if other.Path == "" {
			return "", "", fmt.Errorf("could not resolve %q", specifier)
		}
		if err = readText(other); err == nil {
			err = l.runTools(other, preprocess.LangOf(other.Path))
		}
		module.WatchFiles = append(module.WatchFiles, other.WatchFiles...)
		return other.Path, other.Code, err
	}
	return &options
}

// exportsOf exports a CSS module's classes as one object, and each by its name.
func exportsOf(classes []sfc.ModuleClass) string {
	var named, members strings.Builder
	for i, class := range classes {
		name := js.Quote(class.Name)
		fmt.Fprintf(&named, "const c%d = %s\n", i, js.Quote(class.Value))
		if class.Name != "default" && isName(class.Name) {
			fmt.Fprintf(&named, "export { c%d as %s }\n", i, class.Name)
		}
		fmt.Fprintf(&members, "%s: c%d, ", name, i)
	}
	return named.String() + "export default { " + members.String() + "}\n"
}

// transformCSS runs the remaining plugins on plain CSS, and gives its assets their URLs.
func (l *loader) transformCSS(module *plugin.Module) (err error) {
	if err := l.transform(phaseNormal, module); err != nil {
		return err
	}
	module.Code, err = l.rewriteURLs(module, module.Code)
	return err
}

// rewriteURLs replaces the URLs in a module's CSS that name files. The others are for the server to answer.
func (l *loader) rewriteURLs(module *plugin.Module, css string) (string, error) {
	editor := splice.Editor{Source: css}
	var errs []error
	for reference := range preprocess.References(css) {
		written := reference.URL
		isAliased := strings.HasPrefix(written, "#") && strings.Contains(written, "/") // or a package's own import
		if !isOwnURL(written) && !isAliased || strings.HasPrefix(written, "%23") || strings.HasPrefix(written, placeholderPrefix) {
			continue
		}
		url, file, err := l.referenceURL(written, module.Path, inlineIfSmall)
		if file != "" {
			module.WatchFiles = append(module.WatchFiles, file)
		}
		switch {
		case err != nil:
			errs = append(errs, err)
		case url != "":
			editor.Replace(reference.Start, reference.End, reference.With(url))
		case written[0] == '/' || isAliased:
		case reference.Import:
			errs = append(errs, problemAt(module, written, fmt.Sprintf("Could not resolve %q", written)))
		case !l.inPackage(module.Path):
			problem := problemAt(module, written, fmt.Sprintf("there is no file for %q, so the URL stays as it is", written))
			module.Warnings = append(module.Warnings, plugin.Message(problem))
		}
	}
	if editor.Edited() {
		css, _ = editor.Apply(false)
	}
	return css, errors.Join(errs...)
}

// problemAt places a problem at the first mention of a text in a module's source.
func problemAt(module *plugin.Module, text, message string) diag.Diagnostic {
	source := &plugin.Module{Path: module.Path}
	if readText(source) != nil {
		source.Code = module.Code
	}
	problem := diag.Diagnostic{File: &diag.File{Name: module.Path, Text: source.Code}, Message: message}
	from := 0
	if module.Block != nil {
		from = min(int(module.Block.Offset), len(source.Code))
	}
	if at := strings.Index(source.Code[from:], text); at >= 0 {
		problem.Span = spanOf(from+at, from+at+len(text))
	}
	return problem
}

// addSheet replaces a module's CSS with the script that puts it on the page.
func (l *loader) addSheet(module *plugin.Module, name string, found *sheet) error {
	var code string
	switch {
	case len(l.workers) > 0 || l.options.SSR:
	case l.dev != nil && l.dev.Style != nil:
		imports, rest := preprocess.SplitImports(module.Code)
		code = l.dev.Style(module, Sheet{ID: name, CSS: imports + rest})
	case l.buildsEntries() && module.Exports == "":
		return nil
	case l.dev == nil:
		id := digest(name)[:idLength]
		found.imports, found.css = preprocess.SplitImports(module.Code)
		l.store.sheets.set(id, found)
		module.External = placeholder(markSheet, id)
		code = "import " + js.Quote(module.External)
	}
	module.Code, module.Loader, module.Maps = code+"\n"+cmp.Or(module.Exports, "export {}"), api.LoaderJS, nil
	return l.devStage(module)
}

// sheetNamespace holds, in builds of entries, the CSS of CSS modules: one module cannot be both that and a script.
const sheetNamespace = "sheet"

// resolveSheet answers for the import that marks a sheet's place.
func (l *loader) resolveSheet(specifier string) api.OnResolveResult {
	for spot := range placeholdersIn(specifier) {
		if found, ok := l.store.sheets.get(spot.id); ok && l.buildsEntries() {
			return api.OnResolveResult{Path: l.relative(found.file.Name), Namespace: sheetNamespace, PluginData: found}
		}
	}
	return api.OnResolveResult{External: true}
}

// standaloneCSS finishes a module's CSS for use apart from the page's sheets.
func (l *loader) standaloneCSS(module *plugin.Module) (string, error) {
	if err := l.transformCSS(module); err != nil {
		return "", err
	}
	imports, rest := preprocess.SplitImports(module.Code)
	result := l.finishCSS(imports+rest, module.Path)
	return string(result.Code), errorOf(result.Errors)
}

// exportCSS makes a module export its CSS as a string.
func (l *loader) exportCSS(module *plugin.Module) error {
	css, err := l.standaloneCSS(module)
	if err != nil {
		return err
	}
	return l.exportDefault(module, l.expressionOf(strings.TrimSuffix(css, "\n")))
}

// sheetURL compiles a style file into an asset, on which the importer then depends.
func (l *loader) sheetURL(importer *plugin.Module, file string) (string, error) {
	module := &plugin.Module{Path: file, Namespace: "file", WatchFiles: []string{file}}
	defer func() {
		importer.WatchFiles, importer.WatchDirs = append(importer.WatchFiles, module.WatchFiles...), append(importer.WatchDirs, module.WatchDirs...)
		importer.Warnings, importer.Errors = append(importer.Warnings, module.Warnings...), append(importer.Errors, module.Errors...)
	}()
	if err := readText(module); err != nil {
		return "", err
	}
	if err := l.compileStyleFile(module, preprocess.LangOf(file)); err != nil {
		return "", err
	}
	css, err := l.standaloneCSS(module)
	if err != nil {
		return "", err
	}
	return l.addAsset(&asset{name: stem(filepath.Base(file)) + ".css", source: file, contents: css, compiled: true}), nil
}
