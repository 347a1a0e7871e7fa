package plugin

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/project/fscache"
	"github.com/esvue/esvue/internal/text/sourcemap"
	"github.com/esvue/esvue/sfc"
)

// loadStyle takes a style block through its chain: Preprocess, Vue's own step, AfterStyle.
func (b *build) loadStyle(m *Module, c *compiled, block *sfc.Block, query blockQuery) api.OnLoadResult {
	m.Loader, m.Block.Inline = api.LoaderCSS, c.customElement
	if m.WantsMap {
		mapBlock(m)
	}
	if m.run(b.preprocessStep()) {
		b.compileStyle(m, c, block)
	}
	if !m.run(b.AfterStyle) || m.Loader != api.LoaderCSS || query.sheet {
		result := m.Result()
		if m.External != "" && len(result.Errors) == 0 {
			result.PluginData = externalPath(m.External)
		}
		return result
	}

	switch {
	case m.Block.Inline:
		b.inlineStyle(m)
	case m.Exports != "":
		// One module cannot be both CSS and JavaScript, so the exports import the sheet, which is ready.
		code := "import " + js.Quote("./"+filepath.Base(c.component.Path)+m.Suffix+sheetMark) + "\n" + m.Exports
		b.remember(origin{path: c.component.Path, suffix: m.Suffix + sheetMark, file: m.Block.File, span: m.Block.span()})
		return api.OnLoadResult{Contents: &code, Loader: api.LoaderJS, PluginData: m}
	}
	return m.Result()
}

// compileStyle scopes plain CSS, replaces its v-bind(), and renames the classes of a CSS module.
func (b *build) compileStyle(m *Module, c *compiled, block *sfc.Block) {
	options := sfc.StyleOptions{
		Filename:   m.Path,
		Source:     m.Code,
		ID:         c.ID,
		Scoped:     block.Scoped,
		Production: b.production,
		SourceMap:  m.WantsMap,
	}
	if block.Module != "" {
		options.Modules = b.moduleOptions(m)
	}
	style := sfc.CompileStyle(options)

	written := m.Block.File.Text[m.Block.Offset:m.Block.end]
	for i, problem := range style.Diagnostics {
		if problem.File == nil || problem.File.Name != m.Path {
			continue
		}
		at := diag.Span{Start: problem.Start + m.Block.Offset, End: problem.End + m.Block.Offset}
		if m.Code != written {
			at = findText(m.Block.File, m.Block.span(), m.Code[problem.Start:problem.End])
		}
		style.Diagnostics[i].File, style.Diagnostics[i].Span = m.Block.File, at
	}
	m.report(style.Diagnostics)
	m.WatchFiles = append(m.WatchFiles, style.Dependencies...)
	if m.WantsMap {
		m.Maps = append(m.Maps, string(sourcemap.Encode(style.Code, style.Mappings, sourcemap.Source{Name: m.Path, Text: m.Code})))
	}
	m.Code = style.Code
	if block.Module != "" {
		exports := []byte("export default {")
		for _, class := range style.Classes {
			exports = append(js.AppendQuoted(append(exports, "\n  "...), class.Name), ": "...)
			exports = append(js.AppendQuoted(exports, class.Value), ',')
		}
		m.Exports = string(exports) + "\n}\n"
	}
}

// moduleOptions lets a CSS module take names from any sheet that it could import.
func (b *build) moduleOptions(m *Module) *sfc.ModuleOptions {
	options := b.CSSModules
	options.Root = cmp.Or(options.Root, b.root)
	if options.Load != nil {
		return &options
	}
	options.Load = func(specifier, importer string) (path, css string, err error) {
		found := b.resolve(specifier, importer, api.ResolveCSSComposesFrom)
		if len(found.Errors) > 0 {
			return "", "", fmt.Errorf("could not resolve %q", specifier)
		}
		text, err := fscache.ReadText(found.Path)
		if err != nil {
			return "", "", err
		}
		other := &Module{Path: found.Path, Namespace: "file", Suffix: m.Suffix, Component: m.Component, Loader: api.LoaderCSS}
		other.Block = &Block{Type: "style", Index: m.Block.Index, Attrs: map[string]string{"module": ""}}
		other.takeFile(text)
		other.run(b.preprocessStep())
		m.WatchFiles = append(m.WatchFiles, other.WatchFiles...)
		m.Errors, m.Warnings = append(m.Errors, other.Errors...), append(m.Warnings, other.Warnings...)
		return other.Path, other.Code, nil
	}
	return &options
}

// inlineStyle turns a custom element's sheet into a module that exports its text. esbuild gives no CSS to scripts, so
// a build of its own inlines what the sheet refers to.
func (b *build) inlineStyle(m *Module) {
	outer := b.esbuild.InitialOptions
	const dataURL = "data-url"
	var mu sync.Mutex
	result := api.Build(api.BuildOptions{
		Stdin:            &api.StdinOptions{Contents: m.Code, Loader: api.LoaderCSS, ResolveDir: filepath.Dir(m.Path), Sourcefile: filepath.Base(m.Path)},
		AbsWorkingDir:    b.workDir,
		Bundle:           true,
		MinifyWhitespace: true, // which also leaves out comments that name files
		MinifySyntax:     outer.MinifySyntax,
		Charset:          outer.Charset,
		Target:           outer.Target,
		Engines:          outer.Engines,
		Supported:        outer.Supported,
		Plugins: []api.Plugin{{Name: "vue", Setup: func(inner api.PluginBuild) {
			inner.OnResolve(api.OnResolveOptions{Filter: `^[^#]`}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
				if strings.HasPrefix(args.Path, "/") || strings.HasPrefix(args.Path, "data:") {
					return api.OnResolveResult{External: true}, nil
				}
				found := b.esbuild.Resolve(args.Path, api.ResolveOptions{Importer: m.Path, Namespace: "file", ResolveDir: args.ResolveDir, Kind: args.Kind})
				resolved := api.OnResolveResult{Path: found.Path, Suffix: found.Suffix, External: found.External, Errors: found.Errors}
				if len(found.Errors) == 0 && !found.External {
					mu.Lock()
					defer mu.Unlock()
					m.WatchFiles = append(m.WatchFiles, found.Path)
					if args.Kind == api.ResolveCSSURLToken {
						resolved.Namespace = dataURL
					}
				}
				return resolved, nil
			})
			inner.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: dataURL}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
				contents, err := fscache.ReadText(args.Path)
				return api.OnLoadResult{Contents: &contents, Loader: api.LoaderDataURL}, err
			})
		}}},
	})
	from := origin{file: m.Block.File, span: m.Block.span()}
	for _, message := range slices.Concat(result.Errors, result.Warnings) {
		if message.Location != nil && b.absolute(message.Location.File) == m.Path {
			b.relocate(message.Location, from)
		}
	}
	m.Errors, m.Warnings = result.Errors, append(m.Warnings, result.Warnings...)
	if len(m.Errors) == 0 {
		m.Code, m.Loader, m.Maps = "export default "+js.Quote(string(result.OutputFiles[0].Contents)), api.LoaderJS, nil
	}
}
