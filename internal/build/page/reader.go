package page

import (
	"errors"
	"fmt"
	"html"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/build/asset"
	"github.com/esvue/esvue/internal/build/limits"
	"github.com/esvue/esvue/internal/build/placeholder"
	"github.com/esvue/esvue/internal/build/resolve"
	"github.com/esvue/esvue/internal/build/urls"
	"github.com/esvue/esvue/internal/bundler/messages"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/node"
	"github.com/esvue/esvue/internal/node/preprocess"
	"github.com/esvue/esvue/internal/text/splice"
	"github.com/esvue/esvue/plugin"
)

// A reader gathers the edits to one page.
type reader struct {
	*Pages
	page    *Page
	source  *diag.File
	module  *plugin.Module // collects the files that were read, and warnings
	editor  splice.Editor
	imports []string
	errs    []error

	firstTaken int // the offset of the first tag that went into the entry module, or -1
}

// Parse is Read for a page's text that has been through the early hooks.
func (p *Pages) Parse(name, text string) (*Page, error) {
	file, written := p.Config.Absolute(name), &diag.File{Name: name, Text: text}
	if err := limits.CheckTags(written); err != nil {
		return nil, err
	}
	text, warnings := fillEnv(p.Config, written)
	r := &reader{
		Pages: p, page: &Page{Name: name, File: file, Async: true}, source: &diag.File{Name: name, Text: text},
		module: &plugin.Module{Path: file, Namespace: "file"}, editor: splice.Editor{Source: text}, firstTaken: -1,
	}
	for _, warning := range warnings {
		r.module.Warnings = append(r.module.Warnings, plugin.Message(warning))
	}
	elements := scanElements(text)
	for i := range elements {
		r.element(&elements[i])
	}
	p.Watch(r.module.WatchFiles, r.module.WatchDirs)
	if err := errors.Join(append(r.errs, messages.Error(r.module.Errors))...); err != nil {
		return nil, err
	}

	// No page can hold its own hash, so this marks the place for the tags through the edits.
	marker := placeholder.Digest(text)
	r.editor.InsertAfter(int32(r.placeForTags(elements)), marker)
	text, _ = r.editor.Apply(false)
	r.page.Head, r.page.Tail, _ = strings.Cut(text, marker)
	r.page.Warnings, r.page.Files = r.module.Warnings, r.module.WatchFiles
	var code strings.Builder
	for _, specifier := range r.imports {
		code.WriteString("import " + js.Quote(specifier) + "\n")
	}
	p.modules.Set(name, module{file, code.String()})
	return r.page, nil
}

// placeForTags is the end of the head. In a page without one it is the top, ahead of the sheets that lazy chunks add to
// the head; in a server's template, where the first script or sheet was. An import map must come earlier still.
func (r *reader) placeForTags(elements []element) int {
	text, place := r.source.Text, r.firstTaken
	if i := slices.IndexFunc(elements, func(e element) bool { return e.name == "/head" || e.name == "body" }); i >= 0 {
		place = lineStart(text, elements[i].start)
		r.page.indent = text[place:elements[i].start] + "  "
	} else if i := slices.IndexFunc(elements, followsTags); i >= 0 && !urls.HasAction(text) {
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

func (r *reader) element(e *element) {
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
	inline := asset.InlineIfSmall
	if e.name == "link" || e.name == "meta" || e.name == "use" {
		inline = asset.InlineNever
	}
	for i := range e.attributes {
		a := &e.attributes[i]
		switch {
		case urls.HasAction(a.value):
		case a.name == "style":
			r.set(a, r.rewriteStyle(a.value))
		case holdsSrcset(e, a.name) || r.isListed(e, a, true):
			r.set(a, rewriteSrcset(a.value, func(url string) string { return r.assetOr(url, inline) }))
		case holdsAsset(e, a.name) || r.isListed(e, a, false):
			r.set(a, r.assetOr(a.value, inline))
		}
	}
}

// isListed reports whether html.additionalAssetSources says that an attribute holds an asset's URL, or a list of them.
func (r *reader) isListed(e *element, a *attribute, asSrcset bool) bool {
	for _, source := range r.Config.AssetSources {
		names := source.Src
		if asSrcset {
			names = source.Srcset
		}
		if !strings.EqualFold(source.Tag, e.name) || !slices.Contains(names, a.name) {
			continue
		}
		if source.Filter == 0 {
			return true
		}
		attributes := map[string]string{}
		for _, other := range e.attributes {
			attributes[other.name] = other.value
		}
		passes, err := node.Invoke[bool](r.Config.Node, source.Filter, map[string]any{"key": a.name, "value": a.value, "attributes": attributes})
		r.errs = append(r.errs, err)
		return passes
	}
	return false
}

func holdsSrcset(e *element, attribute string) bool {
	return attribute == "srcset" && (e.name == "img" || e.name == "source") || attribute == "imagesrcset" && e.name == "link"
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

func (r *reader) set(a *attribute, value string) {
	if value == a.value {
		return
	}
	value = html.EscapeString(value)
	if !a.quoted {
		value = `"` + value + `"`
	}
	r.editor.Replace(int32(a.valueStart), int32(a.valueEnd), value)
}

// assetOr returns the URL of the asset that written names. Any other URL stays as it is.
func (r *reader) assetOr(written string, inline asset.Inlining) string {
	trimmed := strings.TrimSpace(written)
	if !urls.IsOwn(trimmed) {
		return written
	}
	if url, ok := r.Assets.PublicURL(trimmed); ok {
		return url
	}
	found := r.FindReference(trimmed, r.page.File)
	if found.Path == "" || IsHTML(found.Path) {
		return written
	}
	r.module.WatchFiles = append(r.module.WatchFiles, found.Path)
	url, err := r.FileURL(r.module, found.Path, urls.Query(found.Suffix), inline)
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
func (r *reader) take(e *element, specifier string) {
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
func (r *reader) specifierOf(url string) string {
	url = strings.ReplaceAll(url, `\`, "/") // as a browser reads it
	found := r.FindReference(url, r.page.File)
	if found.Path == "" {
		found = r.FindFile(url, r.page.File, resolve.Import)
	}
	if found.Path == "" {
		return ""
	}
	if relative, err := filepath.Rel(filepath.Dir(r.page.File), found.Path); err == nil {
		return "./" + filepath.ToSlash(relative) + found.Suffix
	}
	return found.Path + found.Suffix
}

func (r *reader) script(e *element) {
	src, isModule := e.attribute("src"), e.keyword("type") == "module"
	if src == nil {
		if code := r.source.Text[e.textStart:e.textEnd]; isModule && strings.TrimSpace(code) != "" {
			// Blank lines and spaces put the script where it is in the page, for errors and maps.
			at := r.source.Position(int32(e.textStart))
			name := fmt.Sprintf("%s"+inlineQuery+"%d.js", r.page.Name, len(r.imports))
			r.modules.Set(name, module{r.page.File, strings.Repeat("\n", at.Line-1) + strings.Repeat(" ", at.Column) + code})
			r.takeScript(e, Namespace+":"+name)
		} else if kind := e.keyword("type"); kind == "" || strings.HasSuffix(kind, "javascript") {
			r.classicScript(e)
		}
		return
	}
	url := strings.TrimSpace(src.value)
	if !urls.IsOwn(url) {
		return
	}
	if public, ok := r.Assets.PublicURL(url); ok {
		r.set(src, public)
		return
	}
	problem := diag.Diagnostic{File: r.source, Span: spanOf(src.valueStart, src.valueEnd)}
	switch specifier := r.specifierOf(url); {
	case isModule && specifier != "":
		r.takeScript(e, specifier)
	case isModule && r.isVirtual(url):
		r.takeScript(e, url)
	case isModule && r.Config.Dev && r.Config.VitePlugins != nil && r.Config.VitePlugins.Has("configureServer"): // for its middleware
	case isModule:
		problem.Message = fmt.Sprintf("there is no file for %q; if the server provides it, give the tag a vite-ignore attribute", url)
		r.errs = append(r.errs, problem)
	case specifier != "":
		problem.Message = fmt.Sprintf(`%q is not in the output: give its tag type="module", or move it to the public folder`, url)
		r.module.Warnings = append(r.module.Warnings, plugin.Message(problem))
	}
}

// classicScript gives each import() of a file, in an inline script that is not bundled, the URL of that file as it is.
func (r *reader) classicScript(e *element) {
	text := r.source.Text
	if !strings.Contains(text[e.textStart:e.textEnd], "import(") {
		return
	}
	program, err := new(js.Parser).Program(text, e.textStart, e.textEnd, js.Options{})
	if err != nil {
		return // for the browser to judge
	}
	js.Walk(program, func(call, _ *js.Node) bool {
		if call.Is(js.CallExpression) && call.Left.Is(js.Import) && len(call.List) > 0 && call.List[0].Is(js.StringLiteral) {
			path := call.List[0]
			if url := r.assetOr(js.StringValue(path), asset.InlineNever); url != js.StringValue(path) {
				r.editor.Replace(path.Start, path.End, js.Quote(url))
			}
		}
		return true
	})
}

func (r *reader) takeScript(e *element, specifier string) {
	r.page.Async = r.page.Async && e.attribute("async") != nil
	r.take(e, specifier)
}

// sheetLink bundles a <link> to a sheet that always applies, and reports whether it did.
func (r *reader) sheetLink(e *element) bool {
	href := e.attribute("href")
	if href == nil || e.keyword("rel") != "stylesheet" || e.attribute("media") != nil || e.attribute("disabled") != nil {
		return false
	}
	url := strings.TrimSpace(href.value)
	if name, _ := urls.Split(url); !urls.IsOwn(url) || preprocess.LangOf(name) == "" {
		return false
	}
	if _, ok := r.Assets.PublicURL(url); ok {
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
func (r *reader) style(e *element) {
	text := r.source.Text[e.textStart:e.textEnd]
	code := text
	if kind := e.keyword("type"); (kind == "" || kind == "text/css") && !urls.HasAction(text) {
		block := *r.module
		block.Code = text
		block.Block = &plugin.Block{Type: "style", Index: e.textStart, File: r.source, Offset: int32(e.textStart)}
		r.errs = append(r.errs, r.Preprocess(&block, "css"))
		r.module.WatchFiles, r.module.WatchDirs = block.WatchFiles, block.WatchDirs
		if block.Code != text {
			code = strings.ReplaceAll(block.Code, "</", `<\/`)
		}
	}
	if code = r.rewriteStyle(code); code != text {
		r.editor.Replace(int32(e.textStart), int32(e.textEnd), code)
	}
}

func (r *reader) rewriteStyle(code string) string {
	code, err := r.RewriteURLs(r.module, code)
	r.errs = append(r.errs, err)
	return code
}

// isVirtual reports whether a plugin knows a URL.
func (r *reader) isVirtual(url string) bool {
	found, err := r.Context().Resolve(plugin.Import{Specifier: url, Importer: filepath.ToSlash(r.page.File), Kind: api.ResolveJSImportStatement})
	return found.ID != "" || err != nil
}

func spanOf(start, end int) diag.Span { return diag.Span{Start: int32(start), End: int32(end)} }
