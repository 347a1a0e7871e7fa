package devserver

import (
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/build/page"
	"github.com/esvue/esvue/internal/bundler/messages"
	"github.com/esvue/esvue/internal/node/viteconfig"
	"github.com/esvue/esvue/internal/pipeline"
	"github.com/esvue/esvue/internal/project/paths"
	"github.com/esvue/esvue/plugin"
)

const indexPage = "index.html"

// A readPage is what the last reading of a page or a script entry came to.
type readPage struct {
	files []string // what its text was made from
	at    int64    // Server.changes at the time
	err   error
}

func (r readPage) dependsOn(path string) bool {
	return slices.ContainsFunc(r.files, func(file string) bool { return paths.Within(path, file) })
}

// Tags returns the HTML that loads scripts, given by their paths from the root, in a page that the caller renders.
// It is the development counterpart of tags.FromManifest. What it returns stays valid across edits.
func (s *Server) Tags(entries ...string) (template.HTML, error) {
	site := s.site.Load()
	var names []string
	for _, entry := range entries {
		name := site.nameOf(entry)
		if !slices.Contains(site.inputs, name) {
			if _, err := os.Stat(site.fileOf(name)); err != nil {
				return "", fmt.Errorf("no entry %q: %w", name, err)
			}
			s.locked(func() { s.addScript(name) })
		}
		names = append(names, name)
	}
	return template.HTML(site.tags(names...)), nil
}

// tags name the client apart, so that it loads while the bundle is being built.
func (s *site) tags(names ...string) string {
	script := func(src string) string {
		return `<script type="module" src="` + template.HTMLEscapeString(src) + `"></script>`
	}
	tags := script(s.url("client/main.js"))
	for _, name := range names {
		tags += script(s.url("entry.js") + "?" + url.Values{"name": {name}}.Encode())
	}
	return tags
}

// pagesFor lists the pages that a path after the base may stand for.
func pagesFor(name string) []string {
	if name == "" || strings.HasSuffix(name, "/") {
		return []string{name + indexPage}
	}
	return []string{name, name + ".html"}
}

// hasPage reports whether a name is that of an input, or of another HTML file of the project's own.
func (s *site) hasPage(name string) bool {
	if !page.IsHTML(name) || s.project == nil {
		return false
	}
	if slices.Contains(s.inputs, name) {
		return isFile(s.fileOf(name))
	}
	_, notLocal := filepath.Localize(name)
	isHidden := strings.Contains("/"+name, "/.") || paths.InNodeModules("/"+name)
	return notLocal == nil && !isHidden && isFile(s.fileOf(name)) && s.checkFile(s.fileOf(name), s.settings.Root) == nil
}

// wantsPage tells a visit to one of the app's routes from a request for a missing file.
func wantsPage(r *http.Request) bool {
	accept := r.Header.Get("Accept")
	anything := accept == "" || strings.Contains(accept, "*/*")
	isRoute := path.Ext(r.URL.Path) == "" || page.IsHTML(r.URL.Path)
	return !paths.IsSecret(r.URL.Path) && (strings.Contains(accept, "text/html") || anything && isRoute)
}

// servePage answers what serveFile and the middleware have left of a request.
func (s *Server) servePage(w http.ResponseWriter, r *http.Request, site *site, left *url.URL, originalURL string) {
	name := strings.TrimPrefix(left.Path, "/")
	isPage := site.hasPage(name) && site.settings.Server.AppType != "custom"
	isMissing := name == indexPage && (site.project == nil || slices.Contains(site.inputs, name))
	switch {
	case !isRead(r):
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "only proxies and plugins take this method", http.StatusMethodNotAllowed)
	case isPage || isMissing && site.settings.Server.AppType != "custom":
		site.send(w, r, name, []byte(s.renderPage(site, name, originalURL)))
	case name == "favicon.ico":
		w.WriteHeader(http.StatusNoContent) // browsers ask unbidden, and would log an error
	default:
		http.NotFound(w, r)
	}
}

// renderPage reads a page for one request. In place of one that cannot be read comes one that shows why, and reloads
// when it is mended.
func (s *Server) renderPage(site *site, name, originalURL string) string {
	if site.project != nil {
		if text, err := s.readPage(site, name, originalURL); err == nil {
			return text
		}
	}
	return `<!doctype html><meta charset="utf-8"><title>Error</title>` + site.tags(name)
}

// readPage takes an input's file through the plugins, and notes how that went. A script has no text.
func (s *Server) readPage(site *site, name, originalURL string) (text string, err error) {
	p, source := site.project, &plugin.Module{Path: site.fileOf(name)}
	switch {
	case !isFile(source.Path):
		err = fmt.Errorf("nothing to serve: %s: %w", source.Path, fs.ErrNotExist)
	case !page.IsHTML(name):
		_, err = p.Read(name)
		p.read.Set(name, readPage{})
	default:
		if err = pipeline.ReadText(source); err == nil {
			text, err = s.transformPage(site, name, pageForPlugin{"/" + name, source.Code, originalURL})
		}
	}
	if err != nil {
		p.read.Set(name, readPage{files: []string{source.Path}, err: err})
	}
	return text, err
}

// pageForPlugin holds the arguments of server.transformIndexHtml.
type pageForPlugin struct{ URL, HTML, OriginalURL string }

func (s *Server) transformForPlugin(site *site, args pageForPlugin) (string, error) {
	name, _, _ := strings.Cut(args.URL, "?")
	name = strings.TrimPrefix(path.Clean("/"+strings.TrimPrefix(name, site.base)), "/")
	if !page.IsHTML(name) {
		name = indexPage
	}
	return s.transformPage(site, name, args)
}

// namedURLs finds the modules that a page loads by URL: in a src, or in an inline script's import.
var namedURLs = regexp.MustCompile(`(?:\bsrc=|\bfrom|\bimport)\s*\(?\s*["'](/[^"'?]+)`)

// transformPage makes a page's scripts and sheets the entry module of its name, and puts in the tags that load that.
func (s *Server) transformPage(site *site, name string, args pageForPlugin) (_ string, err error) {
	defer messages.Recover(&err)
	p, file, at := site.project, site.fileOf(name), s.changes.Load()
	ctx := viteconfig.ForRequest(p.life, args.URL, args.OriginalURL)
	text, err := p.TransformPageIn(ctx, true, file, args.HTML)
	if err != nil {
		return "", err
	}
	parsed, err := p.Parse(name, text)
	if err != nil {
		return "", err
	}
	if text, err = p.TransformPageIn(ctx, false, file, parsed.Head+site.tags(name)+parsed.Tail); err != nil {
		return "", err
	}
	for _, match := range namedURLs.FindAllStringSubmatch(text, -1) {
		if !strings.Contains(args.OriginalURL, match[1]) { // a hook may have put the visitor's text in the page
			p.named.Set(strings.TrimPrefix(strings.TrimPrefix(match[1], site.base), "/"), true)
		}
	}
	files := append(parsed.Files, file)
	p.read.Set(name, readPage{files: files, at: at})
	s.later(p, func() {
		s.warn(append(parsed.Warnings, p.TakeWarnings()...))
		s.watchFiles(files)
		p.graph.InvalidateQuietly(p.graph.Entry(name).WithInlineScripts()...)
	})
	return text, nil
}
