package plugin

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/node/preprocess"
	"github.com/esvue/esvue/internal/project/fscache"
	"github.com/esvue/esvue/internal/text/sourcemap"
	"github.com/esvue/esvue/sfc"
)

const byteOrderMark = "\ufeff"

// A blockQuery names a block of a component.
type blockQuery struct {
	style bool
	index int
	sheet bool // the CSS of a CSS module, whose own module exports its class names
}

const sheetMark = "&sheet"

func parseBlockQuery(suffix string) (query blockQuery, ok bool) {
	suffix, query.sheet = strings.CutSuffix(suffix, sheetMark)
	digits := suffix[strings.LastIndexByte(suffix, '=')+1:]
	if digits == "" {
		return query, false
	}
	query.index, _ = strconv.Atoi(digits) // a wrong number fails the comparisons
	query.style = suffix == sfc.StyleQuery(query.index)
	return query, query.index >= 0 && (query.style || suffix == sfc.CustomBlockQuery(query.index))
}

// resolveBlock resolves a block to its component's file, so that url() starts there, and hands the component on.
func (b *build) resolveBlock(args api.OnResolveArgs) api.OnResolveResult {
	at := strings.LastIndexByte(args.Path, '?')
	path, suffix := args.Path[:at], args.Path[at:]
	query, ok := parseBlockQuery(suffix)
	if !ok {
		return api.OnResolveResult{}
	}
	switch from := args.PluginData.(type) {
	case *Module:
		return api.OnResolveResult{Path: args.Importer, Namespace: args.Namespace, Suffix: suffix, PluginData: from}
	case *compiled:
		if path != "./"+filepath.Base(from.component.Path) {
			break
		}
		if query.style && query.index < len(from.Styles) && isPlainImport(from, from.Styles[query.index].Block) {
			return b.resolveSrc(from.component.Path, from.File, from.Styles[query.index].Block)
		}
		found := api.OnResolveResult{Path: from.component.Path, Namespace: from.namespace, Suffix: suffix, PluginData: from}
		if query.style && b.hasQuickStyles(from) {
			return b.loadEarly(found, query)
		}
		return found
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(args.ResolveDir, path)
	}
	return api.OnResolveResult{Path: filepath.Clean(path), Suffix: suffix}
}

// hasQuickStyles asks of all blocks together, since one that stayed a module would come before the others.
func (b *build) hasQuickStyles(c *compiled) bool {
	const few = 16 // this runs for each of them
	return b.QuickStyle != nil && len(c.Styles) <= few && !slices.ContainsFunc(c.Styles, func(style sfc.Style) bool {
		return style.Src != "" || style.Module != "" || c.customElement || !b.QuickStyle(style.Lang, style.Content)
	})
}

// An externalPath is what a style's chain left in Module.External.
type externalPath string

// loadEarly runs a block's chain from OnResolve, which alone can make an import external.
func (b *build) loadEarly(found api.OnResolveResult, query blockQuery) api.OnResolveResult {
	loaded := b.loadBlock(api.OnLoadArgs{Path: found.Path, Namespace: found.Namespace, Suffix: found.Suffix, PluginData: found.PluginData}, query)
	if path, ok := loaded.PluginData.(externalPath); ok {
		return api.OnResolveResult{Path: string(path), External: true, Warnings: loaded.Warnings, WatchFiles: loaded.WatchFiles, WatchDirs: loaded.WatchDirs}
	}
	found.PluginData = loaded
	return found
}

// isPlainImport reports whether a style block only names a file, which components then share as one module.
func isPlainImport(c *compiled, style *sfc.Block) bool {
	lang := preprocess.LangOf(style.Src)
	return lang != "" && cmp.Or(style.Lang, lang) == lang && !style.Scoped && style.Module == "" && !c.customElement
}

// resolveSrc finds the file that a block's src names, as an import would: aliases and packages work.
func (b *build) resolveSrc(component string, file *diag.File, block *sfc.Block) api.OnResolveResult {
	found := b.resolve(block.Src, component, api.ResolveJSImportStatement)
	if len(found.Errors) > 0 {
		problem := diag.Diagnostic{File: file, Span: srcSpan(file, block), Message: fmt.Sprintf("Could not resolve %q", block.Src)}
		return api.OnResolveResult{Errors: []api.Message{Message(problem)}}
	}
	return api.OnResolveResult{Path: found.Path, External: found.External, Namespace: found.Namespace, Suffix: found.Suffix, PluginData: found.PluginData}
}

func (b *build) resolve(specifier, importer string, kind api.ResolveKind) api.ResolveResult {
	return b.esbuild.Resolve(specifier, api.ResolveOptions{Importer: importer, Namespace: "file", ResolveDir: filepath.Dir(importer), Kind: kind})
}

// srcSpan finds the value of a block's src, in the tag that ends where its content starts.
func srcSpan(file *diag.File, block *sfc.Block) diag.Span {
	if at := strings.LastIndex(file.Text[:block.Start], block.Src); at >= 0 {
		return diag.Span{Start: int32(at), End: int32(at + len(block.Src))}
	}
	return diag.Span{Start: block.Start, End: block.Start}
}

func (b *build) loadBlock(args api.OnLoadArgs, query blockQuery) api.OnLoadResult {
	switch ready := args.PluginData.(type) {
	case *Module:
		return ready.Result()
	case api.OnLoadResult:
		return ready
	}
	c, ok := args.PluginData.(*compiled)
	if !ok { // the block is built without its component, as in a hot update
		m := &Module{Path: args.Path, Namespace: args.Namespace, WantsMap: b.sourceMap}
		if c = b.compileModule(m); c == nil {
			return m.Result()
		}
	}
	var block *sfc.Block
	switch {
	case query.style && query.index < len(c.Styles):
		block = c.Styles[query.index].Block
	case !query.style && query.index < len(c.CustomBlocks):
		block = c.CustomBlocks[query.index]
	default:
		return api.OnLoadResult{Errors: []api.Message{{Text: fmt.Sprintf("%s has no block %q", args.Path, args.Suffix)}}}
	}

	m := b.openBlock(args.Path, args.Namespace, c.File, block, query.index)
	m.Suffix, m.Component = args.Suffix, &c.component
	if len(m.Errors) > 0 {
		return m.Result()
	}
	b.remember(origin{path: args.Path, suffix: args.Suffix, file: m.Block.File, span: m.Block.span()})
	if query.style {
		return b.loadStyle(m, c, block, query)
	}
	if m.run(b.CustomBlock); m.Loader == api.LoaderNone {
		m.Code, m.Loader, m.Maps = "export default undefined", api.LoaderJS, nil
	}
	return m.Result()
}

// openBlock makes the module of a block's own text, or of the file that its src names.
func (b *build) openBlock(path, namespace string, file *diag.File, block *sfc.Block, index int) *Module {
	m := &Module{Path: path, Namespace: namespace, WantsMap: b.sourceMap, Code: block.Content}
	m.Block = &Block{Type: block.Type, Index: index, Lang: block.Lang, File: file, Offset: block.Start, end: block.End}
	if len(block.Attrs) > 0 {
		m.Block.Attrs = make(map[string]string, len(block.Attrs))
		for _, attr := range block.Attrs {
			m.Block.Attrs[attr.Name] = attr.Value
		}
	}
	if block.Src == "" {
		return m
	}

	found := b.resolveSrc(path, file, block)
	if m.Errors = found.Errors; len(m.Errors) > 0 {
		return m
	}
	text, err := fscache.ReadText(found.Path)
	if err != nil {
		m.fail(diag.Diagnostic{File: file, Span: srcSpan(file, block), Message: err.Error()})
		return m
	}
	m.Path, m.Namespace = found.Path, "file"
	m.takeFile(text)
	return m
}

// takeFile makes the whole text of the file at Path a block's content.
func (m *Module) takeFile(text string) {
	m.Code, m.WatchFiles = strings.TrimPrefix(text, byteOrderMark), []string{m.Path}
	m.Block.File, m.Block.Offset, m.Block.end = &diag.File{Name: m.Path, Text: m.Code}, 0, int32(len(m.Code))
	m.Block.Lang = cmp.Or(m.Block.Lang, strings.TrimPrefix(filepath.Ext(m.Path), "."))
}

// mapBlock starts a block's maps with the one from its text to its place in its file.
func mapBlock(m *Module) {
	mappings := sourcemap.AppendCopy(nil, m.Code, 0, int(m.Block.Offset))
	m.Maps = append(m.Maps, string(sourcemap.Encode(m.Code, mappings, sourcemap.Source{Name: m.Path, Text: m.Block.File.Text})))
}
