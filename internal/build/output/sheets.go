package output

import (
	"bytes"
	"cmp"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/build/asset"
	"github.com/esvue/esvue/internal/build/link"
	"github.com/esvue/esvue/internal/build/placeholder"
	"github.com/esvue/esvue/internal/bundler/messages"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/node/preprocess"
	"github.com/esvue/esvue/internal/pipeline"
	"github.com/esvue/esvue/internal/text/sourcemap"
)

// addSheets makes the CSS files: one for each chunk that has styles, one for all, or one beside each plain entry.
func (r *rendering) addSheets() {
	switch c := r.Config; {
	case r.options.Worker || c.SSR || r.err != nil:
	case c.BuildsEntries():
		for _, entry := range r.chunks {
			if entry.Entry != nil {
				r.addEntrySheet(entry)
			}
		}
	case c.SingleCSS:
		r.addSingleSheet()
	default:
		r.addChunkSheets()
	}
}

// sheetsOf lists a chunk's own sheets, in order.
func (r *rendering) sheetsOf(c *chunk) []*pipeline.Sheet {
	var sheets []*pipeline.Sheet
	for _, m := range c.Modules {
		if sheet := r.SheetOf(m); sheet != nil {
			sheets = append(sheets, sheet)
		}
	}
	if c.addedCSS != nil {
		sheets = c.withAddedSheets(sheets)
	}
	for _, file := range r.graph.Files {
		if c.Entry != nil && link.IsBundledCSS(file.Path) && strings.HasSuffix(file.Path, ".css") {
			sheets = append(sheets, sheetOf(c.Name, string(file.Contents)))
		}
	}
	return sheets
}

func sheetOf(id, css string) *pipeline.Sheet {
	sheet := &pipeline.Sheet{ID: id, File: &diag.File{Name: id, Text: css}}
	sheet.Imports, sheet.CSS = preprocess.SplitImports(css)
	return sheet
}

// withAddedSheets puts the CSS that plugins gave a chunk among its own, or in the place of those with the same ids.
func (c *chunk) withAddedSheets(own []*pipeline.Sheet) []*pipeline.Sheet {
	byID := map[string]*pipeline.Sheet{}
	for _, sheet := range own {
		byID[sheet.ID] = sheet
	}
	var sheets []*pipeline.Sheet
	for _, id := range c.addedCSS.Order {
		if css, ok := c.addedCSS.Sheets[id]; ok {
			sheets = append(sheets, sheetOf(id, css))
		} else if byID[id] != nil {
			sheets = append(sheets, byID[id])
		}
	}
	return sheets
}

// allSheets lists the sheets of some entries, and then those of all that these import dynamically.
func (r *rendering) allSheets(entries []*link.Chunk) []*pipeline.Sheet {
	var sheets []*pipeline.Sheet
	seen, pending := map[*link.Chunk]bool{}, entries
	var visit func(*link.Chunk)
	visit = func(c *link.Chunk) {
		if seen[c] {
			return
		}
		seen[c] = true
		for _, other := range c.Imports[:c.OwnStylesAt] {
			visit(other)
		}
		sheets, pending = append(sheets, r.sheetsOf(r.chunkOf[c])...), append(pending, c.DynamicImports...)
		for _, other := range c.Imports[c.OwnStylesAt:] {
			visit(other)
		}
	}
	for i := 0; i < len(pending); i++ {
		visit(pending[i])
	}
	return sheets
}

// accept reports what esbuild had to say of some CSS, and whether there is any.
func (b *bundle) accept(css api.TransformResult) bool {
	if b == b.bundles[0] { // the others would say the same
		b.warn(css.Warnings...)
	}
	return !b.fail(messages.Error(css.Errors)) && len(css.Code) > 0
}

func (r *rendering) addChunkSheets() {
	results := make([]api.TransformResult, len(r.chunks))
	var workers sync.WaitGroup
	slots := make(chan struct{}, runtime.GOMAXPROCS(0)) // each run of esbuild takes much memory
	for i, c := range r.chunks {
		if c.sheets = r.sheetsOf(c); len(c.sheets) > 0 {
			slots <- struct{}{}
			workers.Go(func() {
				results[i] = r.joinSheets(c.sheets)
				<-slots
			})
		}
	}
	workers.Wait()
	for i, c := range r.chunks {
		isInput := c.input != nil && c.input.isStyle()
		if !r.accept(results[i]) && !isInput {
			continue
		}
		if r.options.Format == "iife" || r.options.Format == "umd" {
			r.injectSheet(c, string(results[i].Code))
			continue
		}
		sheet := &asset.Asset{Name: asset.Stem(c.Name) + ".css", Contents: string(results[i].Code), Compiled: true}
		if c.Entry != nil && !isInput {
			sheet.Name = path.Base(sheet.Name)
		}
		if c.Facade != nil {
			sheet.Source = r.sourceOf(c.Facade)
		}
		file, assets := r.addAsset(sheet)
		c.css, c.assets = []string{file}, append(c.assets, assets...)
	}
}

// sourceOf returns the file that a module was made from, or "".
func (r *rendering) sourceOf(m *link.Module) string {
	file, _, _ := strings.Cut(r.idOf(m), "?")
	if file = filepath.FromSlash(file); filepath.IsAbs(file) {
		return file
	}
	return ""
}

// injectSheet makes a classic script add its CSS to the page itself.
func (r *rendering) injectSheet(c *chunk, css string) {
	css, _ = r.fillURLs(css, "index.html")
	code := `document.head.appendChild(document.createElement("style")).textContent=` + js.Quote(css) + ";"
	if c.isEdited {
		c.surround(code, "")
	} else {
		c.Intro = lines(c.Intro, code)
	}
}

func (r *rendering) addSingleSheet() {
	entries := slices.DeleteFunc(slices.Clone(r.layout.Chunks), func(c *link.Chunk) bool { return c.Entry == nil })
	sheets := r.allSheets(entries)
	css := r.joinSheets(sheets)
	if !r.accept(css) {
		return
	}
	file, assets := r.addAsset(&asset.Asset{Name: r.Config.SingleCSSName(), Contents: string(css.Code), Compiled: true})
	r.manifest["style.css"] = ManifestEntry{File: file, Src: "style.css"}
	for _, entry := range entries {
		c := r.chunkOf[entry]
		c.css, c.sheets, c.assets = []string{file}, sheets, append(c.assets, assets...)
	}
}

// addEntrySheet writes all of an entry's CSS beside it, under its name.
func (r *rendering) addEntrySheet(entry *chunk) {
	sheets := r.allSheets([]*link.Chunk{entry.Chunk})
	build := &r.Config.Esbuild
	pattern := asset.Stem(r.options.EntryNames) + cmp.Or(build.OutExtension[".css"], ".css")
	if entry.input.isStyle() && build.Outfile != "" {
		pattern = r.options.EntryNames
	}
	fields := asset.FieldsOf(".css", placeholder.Digest())
	fields.Dir, fields.Name = entry.input.dir, entry.Name
	host := fields.Fill(pattern)
	var css string
	var sourceMap *sourcemap.Map
	if build.Sourcemap != api.SourceMapNone {
		css, sourceMap = r.joinMappedSheets(sheets, host)
	} else if joined := r.joinSheets(sheets); r.accept(joined) {
		css, _ = r.fillURLs(string(joined.Code), host)
	}
	if css == "" && !entry.input.isStyle() {
		return
	}
	fields.Hash = asset.FieldsOf("", placeholder.Digest(css)).Hash
	file := &outputFile{File: File{Path: r.claim(fields.Fill(pattern))}, name: entry.Name + ".css"}
	entry.css, entry.sheets = []string{file.Path}, sheets
	r.files = append(append(r.files, file), r.finishFile(file, css, sourceMap)...)
}

// joinMappedSheets is joinSheets with a source map. Each sheet is finished apart, since each has a map of its own.
func (r *rendering) joinMappedSheets(sheets []*pipeline.Sheet, host string) (string, *sourcemap.Map) {
	var imports, text strings.Builder
	for _, sheet := range sheets {
		imports.WriteString(sheet.Imports)
	}
	text.WriteString(lines(r.Config.Esbuild.Banner["css"], imports.String(), ""))
	if text.Len() > 0 {
		text.WriteByte('\n')
	}
	joined := &sourcemap.Map{}
	line := strings.Count(text.String(), "\n")
	for _, sheet := range sheets {
		css := sheet.CSS
		if sheet.Mapped != nil && sheet.Imports == "" {
			css = *sheet.Mapped
		}
		css, _ = r.fillURLs(css, host)
		result := r.Config.FinishMappedCSS(css, sheet.File.Name)
		if !r.accept(result) {
			continue
		}
		own, err := sourcemap.Decode(result.Map)
		if r.fail(err) {
			break
		}
		for _, segment := range own.Segments {
			if segment.GeneratedLine += int32(line); segment.Source != sourcemap.Unmapped {
				segment.Source += int32(len(joined.Sources))
			}
			segment.Name = sourcemap.Unmapped
			joined.Segments = append(joined.Segments, segment)
		}
		for _, source := range own.Sources {
			if source.Name = strings.TrimPrefix(source.Name, "file://"); !filepath.IsAbs(source.Name) {
				source.Name = filepath.Join(filepath.Dir(sheet.File.Name), source.Name)
			}
			joined.Sources = append(joined.Sources, source)
		}
		text.Write(result.Code)
		line += bytes.Count(result.Code, []byte("\n"))
	}
	return text.String() + r.Config.Esbuild.Footer["css"], joined
}

// joinSheets makes one file of sheets. Imports of other sites' sheets go first, where browsers heed them.
func (b *bundle) joinSheets(sheets []*pipeline.Sheet) api.TransformResult {
	var text strings.Builder
	for _, sheet := range sheets {
		text.WriteString(sheet.Imports)
	}
	firstLines := make([]int, len(sheets))
	line := 1 + strings.Count(text.String(), "\n")
	for i, sheet := range sheets {
		firstLines[i] = line
		line += strings.Count(sheet.CSS, "\n") + 1
		text.WriteString(sheet.CSS)
		text.WriteByte('\n')
	}
	result := b.Config.FinishCSS(text.String(), "")
	locate := func(message api.Message) (inPackage bool) {
		at := message.Location
		if at == nil {
			return false
		}
		i, found := slices.BinarySearch(firstLines, at.Line)
		if !found {
			i = max(i-1, 0)
		}
		at.File, at.Line = sheets[i].File.Name, max(at.Line-firstLines[i], 0)+sheets[i].File.Position(sheets[i].Offset).Line
		return b.Config.Resolve.InPackage(at.File)
	}
	result.Warnings = slices.DeleteFunc(result.Warnings, locate)
	for _, message := range result.Errors {
		locate(message)
	}
	return result
}
