package app

import (
	"encoding/base64"
	"mime"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/build/dist"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/nocopy"
	"github.com/esvue/esvue/plugin"
)

// publicNamespace holds the modules that stand for files of the public folder.
const publicNamespace = "public"

// An asset is a file that the output refers to by URL. It is written only if something that is left in does.
type asset struct {
	name      string // "logo.png"; for a file of the public folder, its path in there
	source    string
	contents  string
	hash      string // in place of contents, for a large file that is copied from source
	public    bool
	compiled  bool   // a worker's bundle or a sheet, whose contents may hold placeholders
	sourceMap []byte // a worker's
}

// inlining says whether an asset becomes a data URL.
type inlining int

const (
	inlineIfSmall inlining = iota
	inlineAlways
	inlineNever
)

// assetType returns the media type of the kinds of file that are assets by their extension, and "" for others.
func assetType(file string) string {
	switch extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(file), ".")); extension {
	case "apng", "avif", "bmp", "gif", "jpeg", "jxl", "png", "webp":
		return "image/" + extension
	case "jpg", "jfif", "pjpeg", "pjp":
		return "image/jpeg"
	case "svg":
		return "image/svg+xml"
	case "ico", "cur":
		return "image/x-icon"
	case "mp4", "webm":
		return "video/" + extension
	case "mov":
		return "video/quicktime"
	case "aac", "flac", "ogg", "wav":
		return "audio/" + extension
	case "opus":
		return "audio/ogg"
	case "mp3":
		return "audio/mpeg"
	case "m4a":
		return "audio/mp4"
	case "otf", "ttf", "woff", "woff2":
		return "font/" + extension
	case "eot":
		return "application/vnd.ms-fontobject"
	case "webmanifest":
		return "application/manifest+json"
	case "pdf":
		return "application/pdf"
	case "txt":
		return "text/plain"
	case "vtt":
		return "text/vtt"
	}
	return ""
}

func (l *loader) isAsset(file string, q query) bool {
	if q.has("url") {
		return true
	}
	if loader, ok := l.esbuild.Loader[filepath.Ext(file)]; ok {
		return loader == api.LoaderFile && !l.buildsEntries()
	}
	return assetType(file) != "" || l.options.AssetsInclude != nil && l.options.AssetsInclude(file)
}

func (l *loader) loadAsset(module *plugin.Module, q query) error {
	url, err := l.assetURL(module.Path, q, inlineIfSmall)
	if err != nil {
		return err
	}
	return l.exportDefault(module, l.expressionOf(url))
}

// loadWasm makes the module for "?init": a function that takes the imports, and resolves to the instance.
func (l *loader) loadWasm(module *plugin.Module) error {
	url, err := l.assetURL(module.Path, "", inlineIfSmall)
	if err != nil {
		return err
	}
	return l.exportDefault(module, "async imports => "+
		"(await WebAssembly.instantiate(await (await fetch("+l.expressionOf(url)+")).arrayBuffer(), imports)).instance")
}

// assetURL returns the URL for a file: a data URL or a placeholder, or in development its place on the server.
func (p *Project) assetURL(file string, q query, inline inlining) (string, error) {
	if p.streams(file, q, inline) {
		hash, err := dist.HashFile(file)
		if err != nil {
			return "", err
		}
		return p.addAsset(&asset{name: filepath.Base(file), source: file, hash: hash}) + q.remainder(), nil
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	contents := nocopy.String(data)
	_, fragment := q.parts()
	switch loader := p.esbuild.Loader[filepath.Ext(file)]; {
	case q.has("inline") || loader == api.LoaderDataURL:
		inline = inlineAlways
	case q.has("no-inline") || loader == api.LoaderFile || strings.HasSuffix(file, ".html"),
		fragment != "" && strings.HasSuffix(file, ".svg"),
		strings.HasPrefix(contents, "version https://git-lfs"):
		inline = inlineNever
	}
	if inline == inlineIfSmall && p.hooks.inline != nil {
		switch chosen, err := p.hooks.inline(file); {
		case err != nil:
			return "", err
		case chosen != nil && *chosen:
			inline = inlineAlways
		case chosen != nil:
			inline = inlineNever
		}
	}
	if inline == inlineAlways || inline == inlineIfSmall && len(contents) < p.options.AssetsInlineLimit {
		return dataURL(file, contents), nil
	}
	return p.addAsset(&asset{name: filepath.Base(file), source: file, contents: contents}) + q.remainder(), nil
}

// streamedSize is the size from which an asset is copied to the output without being held in memory.
const streamedSize = 8 << 20

// streams reports whether an asset is that large, and nothing needs its contents.
func (p *Project) streams(file string, q query, inline inlining) bool {
	if p.dev != nil || p.options.NoWrite || inline == inlineAlways || q.has("inline") || p.esbuild.Loader[filepath.Ext(file)] == api.LoaderDataURL {
		return false
	}
	info, err := os.Stat(file)
	if err != nil || info.Size() < max(streamedSize, int64(p.options.AssetsInlineLimit)) {
		return false
	}
	if inline == inlineNever || q.has("no-inline") || p.hooks.inline == nil {
		return true
	}
	chosen, err := p.hooks.inline(file)
	return err == nil && (chosen == nil || !*chosen)
}

func (p *Project) addAsset(a *asset) string {
	if p.dev == nil {
		id := digest(p.relative(a.source), a.name, a.contents+a.hash)[:idLength]
		p.store.assets.set(id, a)
		return placeholder(markURL, id)
	}
	// A new hash makes browsers load an edited file again. The file's earlier versions are of no more use.
	served := fillPattern("@assets/[name]-[hash][extname]", a.name, digest(p.relative(a.source), a.contents))
	p.store.assets.set(served, a)
	if earlier, ok := p.store.served.get(a.source + a.name); ok && earlier != served {
		p.store.assets.delete(earlier)
	}
	p.store.served.set(a.source+a.name, served)
	return p.options.Base + escapePath(served)
}

// publicURL returns the URL, or its placeholder, for an absolute URL that names a file of the public folder.
func (p *Project) publicURL(url string) (string, bool) {
	name, suffix := splitURL(url)
	if !strings.HasPrefix(name, "/") {
		return "", false
	}
	file, ok := p.PublicFile(name)
	if !ok {
		name = unescapePath(name)
		if file, ok = p.PublicFile(name); !ok {
			return "", false
		}
	}
	name, suffix = path.Clean(name)[1:], query(suffix).remainder()
	if p.dev != nil {
		return p.options.Base + escapePath(name) + suffix, true
	}
	return p.addAsset(&asset{name: name, source: file, public: true}) + suffix, true
}

// PublicFile returns the absolute path of the public folder's file for a URL's unescaped path after Base.
func (p *Project) PublicFile(path string) (file string, ok bool) {
	local, err := filepath.Localize(strings.TrimPrefix(path, "/"))
	if err != nil || p.options.PublicDir == "" {
		return "", false
	}
	file = filepath.Join(p.options.PublicDir, local)
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return "", false
	}
	return file, true
}

// referenceURL returns what stands for a URL that a sheet or a page wrote, and the file that it names. Both are "" if
// there is no such file, as for a URL that the server answers.
func (p *Project) referenceURL(written, importer string, inline inlining) (url, file string, err error) {
	if url, ok := p.publicURL(written); ok {
		return url, "", nil
	}
	found := p.findReference(written, importer)
	if found.path == "" {
		return "", "", nil
	}
	url, err = p.assetURL(found.path, query(found.suffix), inline)
	return url, found.path, err
}

func (p *Project) findReference(written, importer string) resolution {
	rest := strings.TrimPrefix(written, "#") // at the start it begins an alias, not a fragment
	_, suffix := splitURL(rest)
	name := strings.TrimSuffix(written, suffix)
	for _, specifier := range []string{unescapePath(name), name, strings.TrimPrefix(name, "~")} {
		if specifier == "" || strings.HasSuffix(specifier, "/") {
			break
		}
		found := p.resolver.resolve(specifier, importer, api.ResolveCSSURLToken)
		// A URL gets no extension added, as an import does.
		if found.path != "" && !found.external && (filepath.Ext(found.path) == path.Ext(specifier) || assetType(found.path) != "") {
			return resolution{path: found.path, suffix: suffix}
		}
	}
	return resolution{}
}

// expressionOf returns JavaScript for a text, such as a URL or a sheet, that may hold placeholders of assets. They
// become calls, which the minifier drops when unused and never folds into other strings.
func (p *Project) expressionOf(text string) string {
	var parts []string
	done := 0
	for spot := range placeholdersIn(text) {
		if _, ok := p.store.assets.get(spot.id); !ok || spot.kind != markURL {
			continue
		}
		if spot.start > done {
			parts = append(parts, js.Quote(text[done:spot.start]))
		}
		parts = append(parts, "/* @__PURE__ */ "+placeholder(markCall, spot.id)+"()")
		done = spot.end
	}
	if done < len(text) || len(parts) == 0 {
		parts = append(parts, js.Quote(text[done:]))
	}
	return strings.Join(parts, " + ")
}

func dataURL(file, contents string) string {
	kind := assetType(file)
	if kind == "" {
		kind = otherType(filepath.Ext(file))
	}
	// Text in an SVG, and quotes within quotes, would not survive the shorter form.
	if kind == "image/svg+xml" && !strings.Contains(contents, "'") && !strings.Contains(contents, "<text") && !strings.Contains(contents, "<foreignObject") {
		compact := strings.ReplaceAll(strings.Join(strings.Fields(strings.TrimPrefix(contents, "\uFEFF")), " "), "> <", "><")
		return "data:image/svg+xml," + escapeExcept(strings.ReplaceAll(compact, `"`, "'"), "'=:;,!*()")
	}
	return "data:" + kind + ";base64," + base64.StdEncoding.EncodeToString([]byte(contents))
}

// otherType asks Go's built-in table for the extensions that it has on every machine.
func otherType(extension string) string {
	switch extension {
	case ".md":
		return "text/markdown"
	case ".csv":
		return "text/csv"
	case ".css", ".html", ".js", ".mjs", ".json", ".wasm", ".xml":
		kind, _, _ := strings.Cut(mime.TypeByExtension(extension), ";")
		return kind
	}
	return "application/octet-stream"
}
