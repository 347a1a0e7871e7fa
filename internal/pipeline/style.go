package pipeline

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
	"github.com/esvue/esvue/internal/build/asset"
	"github.com/esvue/esvue/internal/build/config"
	"github.com/esvue/esvue/internal/build/placeholder"
	"github.com/esvue/esvue/internal/build/resolve"
	"github.com/esvue/esvue/internal/build/urls"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/node/preprocess"
	"github.com/esvue/esvue/internal/project/paths"
	"github.com/esvue/esvue/internal/text/splice"
	"github.com/esvue/esvue/plugin"
	"github.com/esvue/esvue/sfc"
)

// preprocessed is what the tools made of a text.
type preprocessed struct {
	input string
	preprocess.Result
}

func (p preprocessed) dependsOn(path string) bool {
	return slices.Contains(p.Files, path) || slices.ContainsFunc(p.Dirs, func(dir string) bool { return paths.Within(dir, path) })
}

// compileStyle turns a style file or block into plain CSS. For a file it also does what Vue does for a block: it checks
// the CSS, and names a CSS module's classes.
func (p *Pipeline) compileStyle(module *plugin.Module) error {
	if module.Loader != api.LoaderCSS {
		return nil
	}
	if module.Block != nil {
		return p.Preprocess(module, module.Block.Lang)
	}
	file, _ := splitID(module)
	if err := p.Preprocess(module, preprocess.LangOf(file)); err != nil {
		return err
	}
	options := sfc.StyleOptions{Filename: module.Path, Source: module.Code, Production: p.Config.Production}
	if p.isCSSModule(file) {
		options.Modules = p.moduleOptions(module)
	}
	style := sfc.CompileStyle(options)
	module.WatchFiles = append(module.WatchFiles, style.Dependencies...)
	if options.Modules != nil {
		module.Code, module.Exports, module.Maps = style.Code, exportsOf(style.Classes), nil
	}
	return report(module, style.Diagnostics)
}

func (p *Pipeline) isCSSModule(file string) bool {
	return strings.HasSuffix(asset.Stem(file), ".module") && !p.Config.NoCSSModules
}

// Preprocess turns a module into plain CSS without @import rules, or a template into HTML.
func (p *Pipeline) Preprocess(module *plugin.Module, language string) error {
	source := preprocess.Source{Path: module.Path, Lang: language, Text: module.Code, InlineImports: true}
	if module.Block == nil {
		source.Query = module.Suffix
	}
	if !filepath.IsAbs(source.Path) {
		source.Path = filepath.Join(p.Config.Root, asset.SafeName(source.Path))
	}
	source.SourceMap = module.WantsMap && p.Config.BuildsEntries()
	run := p.styles.Style
	if block := module.Block; block != nil {
		source.File, source.Offset = block.File, block.Offset
		if block.Type == "template" {
			run = p.styles.Template
		}
	}
	if !p.styles.Needed(source) {
		return nil
	}
	source.Resolve, source.View = p.resolveForTools, p.styleView.Load()
	key := strconv.FormatBool(source.SourceMap) + module.ID()
	result, ok := p.preprocessed.Get(key)
	if !ok || result.input != source.Text {
		result = preprocessed{source.Text, run(source)}
		if len(result.Diagnostics) == 0 && p.Config.Dev {
			p.preprocessed.Set(key, result)
		}
	}
	if len(result.Dirs) > 0 {
		// Tailwind scans folders, and may have come upon earlier output. That does not make it a source.
		isOutput := func(file string) bool { return paths.Within(p.Config.Outdir, file) }
		result.Files = slices.DeleteFunc(slices.Clone(result.Files), isOutput)
	}
	module.Code, module.Maps = result.Code, append(module.Maps, result.Maps...)
	module.WatchFiles, module.WatchDirs = append(module.WatchFiles, result.Files...), append(module.WatchDirs, result.Dirs...)
	return report(module, result.Diagnostics)
}

// resolveForTools answers preprocessors, which try many names for each import, and find packages themselves.
func (p *Pipeline) resolveForTools(specifier, importer string) string {
	if file, ok := p.Assets.PublicFile(specifier); ok && strings.HasPrefix(specifier, "/") {
		return file
	}
	if target, alias := p.Config.ApplyAliases(specifier); alias != nil {
		return cmp.Or(p.Files().Resolve(target, importer, resolve.Style).Path, p.Files().Resolve(target, importer, resolve.Import).Path)
	}
	for _, candidate := range p.Files().TsconfigFor(importer).Candidates(specifier) {
		if found := p.Files().Resolve(candidate, importer, resolve.Import); found.Path != "" {
			return found.Path
		}
	}
	return ""
}

func (p *Pipeline) moduleOptions(module *plugin.Module) *sfc.ModuleOptions {
	options := p.Config.Vue.CSSModules
	options.Root = cmp.Or(options.Root, p.Config.Root)
	if options.Load != nil {
		return &options
	}
	options.Load = func(specifier, importer string) (path, css string, err error) {
		other := &plugin.Module{Path: p.FindFile(specifier, importer, resolve.Style).Path}
		if other.Path == "" {
			return "", "", fmt.Errorf("could not resolve %q", specifier)
		}
		if err = ReadText(other); err == nil {
			err = p.Preprocess(other, preprocess.LangOf(other.Path))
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
		if class.Name != "default" && config.IsName(class.Name) {
			fmt.Fprintf(&named, "export { c%d as %s }\n", i, class.Name)
		}
		fmt.Fprintf(&members, "%s: c%d, ", name, i)
	}
	return named.String() + "export default { " + members.String() + "}\n"
}

// RewriteURLs replaces the URLs in a module's CSS that name files. The others are for the server to answer.
func (p *Pipeline) RewriteURLs(module *plugin.Module, css string) (string, error) {
	editor := splice.Editor{Source: css}
	var errs []error
	for reference := range preprocess.References(css) {
		written := reference.URL
		isAliased := strings.HasPrefix(written, "#") && strings.Contains(written, "/") // or a package's own import
		if !urls.IsOwn(written) && !isAliased || strings.HasPrefix(written, "%23") || strings.HasPrefix(written, placeholder.Prefix) {
			continue
		}
		url, file, err := p.ReferenceURL(written, module.Path, asset.InlineIfSmall)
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
		case !p.Config.Resolve.InPackage(module.Path):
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
	if ReadText(source) != nil {
		source.Code = module.Code
	}
	problem := diag.Diagnostic{File: &diag.File{Name: module.Path, Text: source.Code}, Message: message}
	from := 0
	if module.Block != nil {
		from = min(int(module.Block.Offset), len(source.Code))
	}
	if at := strings.Index(source.Code[from:], text); at >= 0 {
		problem.Span = diag.Span{Start: int32(from + at), End: int32(from + at + len(text))}
	}
	return problem
}
