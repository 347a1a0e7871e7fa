package plugin

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/diag"
	diskcache "github.com/esvue/esvue/internal/base/cache"
	"github.com/esvue/esvue/internal/node/preprocess"
	"github.com/esvue/esvue/internal/project/fscache"
)

// tools are the preprocessors of one api.Build or api.Context, and what they have made.
type tools struct {
	once    sync.Once
	runner  *preprocess.Runner
	results cache[preprocess.Result]
}

func (b *build) runner() *preprocess.Runner {
	b.tools.once.Do(func() {
		b.tools.runner = preprocess.New(preprocess.Options{Root: b.root, SassPrelude: b.SassPrelude, Production: b.production, Cache: diskcache.Open(b.root)})
	})
	return b.tools.runner
}

func (t *tools) close() {
	if t.runner != nil {
		t.runner.Close()
	}
}

func (b *build) preprocessStep() Step {
	if b.Preprocess != nil {
		return b.Preprocess
	}
	return b.preprocessBlock
}

// preprocessBlock is the default of Options.Preprocess.
func (b *build) preprocessBlock(m *Module) error {
	block := m.Block
	source := b.sourceOf(m, block.Lang)
	source.File, source.Offset = block.File, block.Offset
	if block.Type == "template" {
		m.take(b.runner().Template(source))
		return nil
	}
	_, scoped := block.Attrs["scoped"]
	_, module := block.Attrs["module"]
	if source.InlineImports = scoped || module; b.runner().Needed(source) {
		m.take(b.preprocessStyle(m.Component.Path+m.Suffix+m.Path, source))
	}
	return nil
}

// loadStyleFile preprocesses a style sheet that is a file of its own, if it needs that.
func (b *build) loadStyleFile(args api.OnLoadArgs) api.OnLoadResult {
	text, err := fscache.ReadText(args.Path)
	m := &Module{Path: args.Path, WantsMap: b.sourceMap, Code: strings.TrimPrefix(text, byteOrderMark)}
	source := b.sourceOf(m, preprocess.LangOf(m.Path))
	if err != nil || isForOthers(args.Suffix) || !b.runner().Needed(source) {
		return api.OnLoadResult{}
	}
	ext := filepath.Ext(m.Path)
	switch _, chosen := b.esbuild.InitialOptions.Loader[ext]; {
	case chosen || ext == ".css":
		m.Loader = api.LoaderDefault
	case strings.HasSuffix(m.Path, ".module"+ext):
		m.Loader = api.LoaderLocalCSS
	default:
		m.Loader = api.LoaderCSS
	}
	b.remember(origin{path: m.Path, suffix: args.Suffix, file: &diag.File{Name: m.Path, Text: m.Code}, span: diag.Span{End: int32(len(m.Code))}})
	m.take(b.preprocessStyle(m.Path, source))
	return m.Result()
}

func (b *build) sourceOf(m *Module, lang string) preprocess.Source {
	return preprocess.Source{Path: m.Path, Lang: lang, Text: m.Code, SourceMap: m.WantsMap, View: &b.styleView, Resolve: func(specifier, importer string) string {
		if found := b.resolve(specifier, importer, api.ResolveCSSImportRule); found.Namespace == "file" && !found.External {
			return found.Path
		}
		return ""
	}}
}

func (b *build) preprocessStyle(id string, source preprocess.Source) preprocess.Result {
	key := cacheKey{b.settings, source.Lang, id}
	input := fmt.Sprint(source.InlineImports, source.Text)
	result, _, ok := b.tools.results.get(key, input, &b.files)
	if !ok {
		// What scans folders may change with any file in them, and a warning's place with the text around its block.
		if result = b.runner().Style(source); len(result.Dirs) == 0 && len(result.Diagnostics) == 0 {
			b.tools.results.put(key, input, result, result.Files, &b.files)
		}
	}
	return result
}

func (m *Module) take(result preprocess.Result) {
	m.Code = result.Code
	m.Maps = append(m.Maps, result.Maps...)
	m.WatchFiles = append(m.WatchFiles, result.Files...)
	m.WatchDirs = append(m.WatchDirs, result.Dirs...)
	m.report(result.Diagnostics)
}
