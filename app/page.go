package app

import (
	"errors"
	"fmt"
	"html"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/preprocess"
	"github.com/esvue/esvue/internal/splice"
	"github.com/esvue/esvue/plugin"
)

// pageNamespace holds each input's entry module, under the input's name, and a page's inline module scripts.
const pageNamespace = "page"

type pageModule struct {
	file string // the page, which its imports start from
	code string
}

// A page is an input, with its scripts and sheets taken out and its assets' URLs replaced.
type page struct {
	name, file string
	head, tail string // the text before and after the place for the bundle's tags
	indent     string // of those tags
	imports    int    // how many modules its entry imports
	async      bool   // all of its scripts are
	warnings   []api.Message
}

func isHTML(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension == ".html" || extension == ".htm"
}

// readPage reads an input, by its path from Root, and puts its entry module in the store.
func (l *loader) readPage(name string) (*page, error) {
	file := l.absolute(name)
	l.watch([]string{file}, nil)
	if !exists(file) {
		return nil, fmt.Errorf("nothing to build: %s: %w", file, fs.ErrNotExist)
	}
	if !isHTML(name) {
		l.store.pageModules.set(name, pageModule{file, "import " + js.Quote("./"+filepath.Base(file)) + "\n"})
		return &page{name: name, file: file, imports: 1}, nil
	}
	module := &plugin.Module{Path: file}
	if err := readText(module); err != nil {
		return nil, err
	}
	if l.hooks.html != nil {
		var err error
		if module.Code, err = l.hooks.html(phasePre, file, module.Code); err != nil {
			return nil, err
		}
	}
	return l.parsePage(name, module.Code)
}

// A pageReader gathers the edits to one page.
type pageReader struct {
	*loader
	page    *page
	source  *diag.File
	module  *plugin.Module // collects the files that were read, and warnings
	editor  splice.Editor
	imports []string
	errs    []error

	firstTaken int // the offset of the first tag that went into the entry module, or -1
}

func (l *loader) parsePage(name, text string) (*page, error) {
	file, written := l.absolute(name), &diag.File{Name: name, Text: text}
	if err := checkTags(written); err != nil {
		return nil, err
	}
	text, warnings := l.fillEnv(written)
	r := &pageReader{
		loader: l, page: &page{name: name, file: file, async: true}, source: &diag.File{Name: name, Text: text},
		module: &plugin.Module{Path: file, Namespace: "file"}, editor: splice.Editor{Source: text}, firstTaken: -1,
	}
	r.errs = append(r.errs, report(r.module, warnings))
	elements := scanElements(text)
	for i := range elements {
		r.element(&elements[i])
	}
	l.watch(r.module.WatchFiles, r.module.WatchDirs)
	if err := errors.Join(append(r.errs, errorOf(r.module.Errors))...); err != nil {
		return nil, err
	}

	// No page can hold its own hash, so this marks the place for the tags through the edits.
	marker := digest(text)
	r.editor.InsertAfter(int32(r.placeForTags(elements)), marker)
	text, _ = r.editor.Apply(false)
	r.page.head, r.page.tail, _ = strings.Cut(text, marker)
	r.page.imports, r.page.warnings = len(r.imports), r.module.Warnings
	var code strings.Builder
	for _, specifier := range r.imports {
		code.WriteString("import " + js.Quote(specifier) + "\n")
	}
	l.store.pageModules.set(name, pageModule{file, code.String()})
	return r.page, nil
}

// placeForTags is the end of the head. In a page without one it is the top, ahead of the sheets that lazy chunks add to
// the head; in a server's template, where the first script or sheet was. An import map must come earlier still.
func (r *pageReader) placeForTags(elements []element) int {
	text, place := r.source.Text, r.firstTaken
	if i := slices.IndexFunc(elements, func(e element) bool { return e.name == "/head" || e.name == "body" }); i >= 0 {
		place = lineStart(text, elements[i].start)
		r.page.indent = text[place:elements[i].start] + "  "
	} else if i := slices.IndexFunc(elements, followsTags); i >= 0 && !hasAction(text) {
		if top := lineStart(text, elements[i].start); place < 0 || top < place {
			place = top
		}
	}
	for _, e := range elements {
		if e.name == "script" && e.keyword("type") == "importmap" {
			place = max(place, e.end)
		}
	}
	if place < 0 {
		return len(text)
	}
	return place
}

// followsTags reports whether the bundle's tags go before an element at the top of a page.
func followsTags(e element) bool {
	return !slices.Contains([]string{"html", "head", "meta", "base", "title", "/title"}, e.name)
}

// lineStart goes back from an offset to the start of its line, if only spaces lie between.
func lineStart(text string, at int) int {
	if before := strings.TrimRight(text[:at], " \t"); before == "" || before[len(before)-1] == '\n' {
		return len(before)
	}
	return at
}

func (r *pageReader) element(e *element) {
	if ignore := e.attribute("vite-ignore"); ignore != nil {
		r.editor.Remove(int32(ignore.start), int32(ignore.end))
		return
	}
	if e.name == "script" {
		r.script(e)
		return
	}
	if e.name == "link" && r.sheetLink(e) {
		return
	}
	if e.name == "style" {
		r.style(e)
	}
	inline := inlineIfSmall
	if e.name == "link" || e.name == "meta" || e.name == "use" {
		inline = inlineNever
	}
	for i := range e.attributes {
		a := &e.attributes[i]
		switch {
		case hasAction(a.value):
		case a.name == "style":
			r.set(a, r.rewriteStyle(a.value))
		case a.name == "srcset" && (e.name == "img" || e.name == "source"), a.name == "imagesrcset" && e.name == "link":
			r.set(a, rewriteSrcset(a.value, func(url string) string { return r.assetOr(url, inline) }))
		case holdsAsset(e, a.name):
			r.set(a, r.assetOr(a.value, inline))
		}
	}
}

func holdsAsset(e *element, attribute string) bool {
	switch e.name {
	case "audio", "embed", "img", "input", "source", "track":
		return attribute == "src"
	case "video":
		return attribute == "src" || attribute == "poster"
	case "image", "use", "link":
		return attribute == "href" || attribute == "xlink:href"
	case "object":
		return attribute == "data"
	case "meta":
		name := e.keyword("name")
		kind, detail, _ := strings.Cut(strings.TrimPrefix(e.keyword("property"), "og:"), ":")
		isMedia := (kind == "image" || kind == "audio" || kind == "video") && (detail == "" || strings.HasSuffix(detail, "url"))
		isTile := strings.HasPrefix(name, "msapplication-") &&
			(strings.HasSuffix(name, "logo") || strings.HasSuffix(name, "image") || strings.HasSuffix(name, "config"))
		return attribute == "content" && (isMedia || isTile || name == "twitter:image")
	}
	return false
}

func (r *pageReader) set(a *attribute, value string) {
	if value == a.value {
		return
	}
	value = html.EscapeString(value)
	if !a.quoted {
		value = `"` + value + `"`
	}
	r.editor.Replace(int32(a.valueStart), int32(a.valueEnd), value)
}

// isOwnURL reports whether a URL may name a file of the project.
func isOwnURL(url string) bool {
	return url != "" && url[0] != '#' && !isRemote(url) && !hasAction(url)
}

// assetOr returns the URL of the asset that written names. Any other URL stays as it is.
func (r *pageReader) assetOr(written string, inline inlining) string {
	trimmed := strings.TrimSpace(written)
	if !isOwnURL(trimmed) {
		return written
	}
	if url, ok := r.publicURL(trimmed); ok {
		return url
	}
	found := r.findReference(trimmed, r.page.file)
	if found.path == "" || isHTML(found.path) {
		return written
	}
	r.module.WatchFiles = append(r.module.WatchFiles, found.path)
	var url string
	var err error
	if preprocess.LangOf(found.path) != "" {
		url, err = r.sheetURL(r.module, found.path)
	} else {
		url, err = r.assetURL(found.path, query(found.suffix), inline)
	}
	r.errs = append(r.errs, err)
	return url
}

// rewriteSrcset changes each URL of a list of image candidates.
func rewriteSrcset(list string, rewrite func(string) string) string {
	const spaces = " \t\r\n\f"
	var out strings.Builder
	for list != "" {
		rest := strings.TrimLeft(list, spaces+",")
		out.WriteString(list[:len(list)-len(rest)])
		end := strings.IndexAny(rest, spaces)
		if end < 0 {
			end = len(rest)
		}
		url := strings.TrimRight(rest[:end], ",")
		out.WriteString(rewrite(url))
		descriptor, _, _ := strings.Cut(rest[len(url):], ",")
		out.WriteString(descriptor)
		list = rest[len(url)+len(descriptor):]
	}
	return out.String()
}

// take moves an element into the entry module.
func (r *pageReader) take(e *element, specifier string) {
	text := r.source.Text
	start, end := e.start, e.end
	// A tag that has a line to itself takes the line along.
	if rest := strings.TrimLeft(text[end:], " \t\r"); strings.HasPrefix(rest, "\n") {
		if line := lineStart(text, start); line == 0 || text[line-1] == '\n' {
			start, end = line, len(text)-len(rest)+1
		}
	}
	r.editor.Remove(int32(start), int32(end))
	r.imports = append(r.imports, specifier)
	if r.firstTaken < 0 {
		r.firstTaken = start
	}
}

// specifierOf returns the import, from the page's folder, of a file that a URL names, or "".
func (r *pageReader) specifierOf(url string) string {
	url = strings.ReplaceAll(url, `\`, "/") // as a browser reads it
	found := r.findReference(url, r.page.file)
	if found.path == "" {
		found = r.resolver.resolve(url, r.page.file, api.ResolveJSImportStatement)
	}
	if found.path == "" || found.external {
		return ""
	}
	if relative, err := filepath.Rel(filepath.Dir(r.page.file), found.path); err == nil {
		return "./" + filepath.ToSlash(relative) + found.suffix
	}
	return found.path + found.suffix
}

func (r *pageReader) script(e *element) {
	src, isModule := e.attribute("src"), e.keyword("type") == "module"
	if src == nil {
		if code := r.source.Text[e.textStart:e.textEnd]; isModule && strings.TrimSpace(code) != "" {
			// Blank lines and spaces put the script where it is in the page, for errors and maps.
			at := r.source.Position(int32(e.textStart))
			name := fmt.Sprintf("%s?script=%d.js", r.page.name, len(r.imports))
			r.store.pageModules.set(name, pageModule{r.page.file, strings.Repeat("\n", at.Line-1) + strings.Repeat(" ", at.Column) + code})
			r.takeScript(e, pageNamespace+":"+name)
		}
		return
	}
	url := strings.TrimSpace(src.value)
	if !isOwnURL(url) {
		return
	}
	if public, ok := r.publicURL(url); ok {
		r.set(src, public)
		return
	}
	problem := diag.Diagnostic{File: r.source, Span: spanOf(src.valueStart, src.valueEnd)}
	switch specifier := r.specifierOf(url); {
	case isModule && specifier != "":
		r.takeScript(e, specifier)
	case isModule && r.hooks.resolve != nil:
		r.takeScript(e, url) // a plugin may know it
	case isModule:
		problem.Message = fmt.Sprintf("there is no file for %q; if the server provides it, give the tag a vite-ignore attribute", url)
		r.errs = append(r.errs, problem)
	case specifier != "":
		problem.Message = fmt.Sprintf(`%q is not in the output: give its tag type="module", or move it to the public folder`, url)
		r.module.Warnings = append(r.module.Warnings, plugin.Message(problem))
	}
}

func (r *pageReader) takeScript(e *element, specifier string) {
	r.page.async = r.page.async && e.attribute("async") != nil
	r.take(e, specifier)
}

// sheetLink bundles a <link> to a sheet that always applies, and reports whether it did.
func (r *pageReader) sheetLink(e *element) bool {
	href := e.attribute("href")
	if href == nil || e.keyword("rel") != "stylesheet" || e.attribute("media") != nil || e.attribute("disabled") != nil {
		return false
	}
	url := strings.TrimSpace(href.value)
	if name, _ := splitURL(url); !isOwnURL(url) || preprocess.LangOf(name) == "" {
		return false
	}
	if _, ok := r.publicURL(url); ok {
		return false
	}
	specifier := r.specifierOf(url)
	if specifier != "" {
		r.take(e, specifier)
	}
	return specifier != ""
}

// style changes the URLs of a <style> element. It is compiled as a whole only if it imports, or the project has PostCSS or
// Tailwind.
func (r *pageReader) style(e *element) {
	text := r.source.Text[e.textStart:e.textEnd]
	code := text
	if kind := e.keyword("type"); (kind == "" || kind == "text/css") && !hasAction(text) {
		block := *r.module
		block.Code = text
		block.Block = &plugin.Block{Type: "style", Index: e.textStart, File: r.source, Offset: int32(e.textStart)}
		r.errs = append(r.errs, r.runTools(&block, "css"))
		r.module.WatchFiles, r.module.WatchDirs = block.WatchFiles, block.WatchDirs
		if block.Code != text {
			code = strings.ReplaceAll(block.Code, "</", `<\/`)
		}
	}
	if code = r.rewriteStyle(code); code != text {
		r.editor.Replace(int32(e.textStart), int32(e.textEnd), code)
	}
}

func (r *pageReader) rewriteStyle(code string) string {
	code, err := r.rewriteURLs(r.module, code)
	r.errs = append(r.errs, err)
	return code
}

// loadPageModule loads an entry module or an inline script, and returns the folder that its imports start from.
func (l *loader) loadPageModule(module *plugin.Module) (string, error) {
	stored, ok := l.store.pageModules.get(module.Path)
	if !ok {
		return "", fmt.Errorf("there is no page %s", module.Path)
	}
	module.Code, module.Loader, module.WatchFiles = stored.code, api.LoaderJS, []string{stored.file}
	name, suffix := module.Path, module.Suffix
	if script := strings.TrimPrefix(name, l.relative(stored.file)); script != "" {
		module.Path, module.Suffix = stored.file, script
		err := l.watching(chain(checkNesting, l.transformEarly, l.transformScript))(module)
		module.Path, module.Suffix = name, suffix
		if err != nil {
			return "", err
		}
	}
	return filepath.Dir(stored.file), l.devStage(module)
}

// withTags joins a page around tags, each on a line of its own.
func (p *page) withTags(tags []string) string {
	var text strings.Builder
	text.WriteString(p.head)
	newline := "\n"
	if strings.Contains(p.head, "\r\n") {
		newline = "\r\n"
	}
	for _, tag := range tags {
		text.WriteString(p.indent + tag + newline)
	}
	return text.String() + p.tail
}
