package devserver

import (
	"bytes"
	"context"
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"mime"
	"net/http"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/paths"
)

// ownFolder holds, under the base, the server's own URLs.
const ownFolder = "@esvue/"

//go:embed client/*.js
var client embed.FS

// ServeHTTP serves the project's pages, bundle, assets and public folder under its base, and its proxies at their own
// paths. It needs the request's whole path: do not strip the prefix that it is mounted under.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !s.begin() {
		http.Error(w, "the development server has been closed", http.StatusServiceUnavailable)
		return
	}
	defer s.work.Done()
	r, release := s.endWithServer(w, r)
	defer release()

	site := s.site.Load()
	if err := checkRequest(r, site.settings.Server); err != nil {
		http.Error(w, err.Error(), http.StatusForbidden)
		return
	}
	name, inside := strings.CutPrefix(r.URL.Path, site.base)
	own, isOwn := strings.CutPrefix(name, ownFolder)
	if i := slices.IndexFunc(site.proxies, func(p *proxy) bool { return p.matches(r) }); i >= 0 && !isOwn {
		site.proxies[i].ServeHTTP(w, r)
		return
	}

	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
	for key, value := range site.settings.Server.Headers {
		w.Header().Set(key, value)
	}
	switch {
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "only proxies take this method", http.StatusMethodNotAllowed)
	case !inside && (r.URL.Path == "/" || r.URL.Path+"/" == site.base):
		http.Redirect(w, r, (&url.URL{Path: site.base, RawQuery: r.URL.RawQuery}).String(), http.StatusFound)
	case !inside && r.URL.Path == "/favicon.ico":
		site.serve(w, r, "favicon.ico")
	case !inside:
		http.Error(w, "the app is served under "+site.base, http.StatusNotFound)
	case isOwn:
		s.serveOwn(w, r, site, own)
	default:
		site.serve(w, r, name)
	}
}

// endWithServer makes Close end a request, also one that is waiting for a stalled client.
func (s *Server) endWithServer(w http.ResponseWriter, r *http.Request) (_ *http.Request, release func()) {
	ctx, cancel := context.WithCancel(r.Context())
	ended := make(chan struct{})
	stop := context.AfterFunc(s.ctx, func() {
		defer close(ended)
		cancel()
		control := http.NewResponseController(w)
		_, _ = control.SetReadDeadline(time.Now()), control.SetWriteDeadline(time.Now()) // not every writer has them
	})
	return r.WithContext(ctx), func() {
		cancel()
		if !stop() {
			<-ended // w must not be used after the handler has returned
		}
	}
}

// Tags returns the HTML that loads scripts, given by their paths from the root, in a page that the caller renders.
// It is the development counterpart of tags.FromManifest. What it returns stays valid across edits.
func (s *Server) Tags(entries ...string) (template.HTML, error) {
	site := s.site.Load()
	var names []string
	for _, entry := range entries {
		name := site.nameOf(entry)
		if _, known := site.pages[name]; !known {
			if err := s.addScript(site, name); err != nil {
				return "", err
			}
		}
		names = append(names, name)
	}
	return template.HTML(site.tags(names...)), nil
}

func (s *Server) addScript(site *site, name string) error {
	if _, err := os.Stat(site.settings.Root + string(os.PathSeparator) + name); err != nil {
		return fmt.Errorf("no entry %q: %w", name, err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Contains(s.scripts, name) {
		s.scripts = append(s.scripts, name)
		s.outdated = true
		s.readPages()
	}
	return nil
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

func (s *Server) serveOwn(w http.ResponseWriter, r *http.Request, site *site, name string) {
	folder, file, _ := strings.Cut(name, "/")
	var contents []byte
	switch found, isBundle := s.bundles.Load(folder); {
	case name == "socket":
		s.serveTab(w, r)
		return
	case name == "entry.js":
		contents = s.entryScript(site, r.URL.Query().Get("name"))
	case folder == "client":
		contents, _ = fs.ReadFile(client, name)
	case isBundle:
		contents = found.(*bundle).files[file]
	}
	if contents == nil {
		http.NotFound(w, r)
		return
	}
	send(w, r, name, contents)
}

// entryScript brings the bundle up to date, and returns a module that loads one of its entries. While there are
// errors it loads nothing, and the client shows them.
func (s *Server) entryScript(site *site, name string) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.outdated {
		s.rebuild(false)
		s.updateTabs()
	}
	script := "import " + js.Quote(site.url("client/main.js")) + "\n"
	if len(s.errors) > 0 || s.current == nil {
		return []byte(script + "__esvue.connect()\n")
	}
	entry, ok := s.current.entries[name]
	if !ok {
		return nil
	}
	s.current.served = time.Now()
	for _, file := range []string{entry.start, entry.file} {
		script += "import " + js.Quote(site.url(s.current.name+"/"+file)) + "\n"
	}
	return []byte(script)
}

// serve answers with an asset, a public file or a page, by its path after the base.
func (s *site) serve(w http.ResponseWriter, r *http.Request, name string) {
	if s.project != nil {
		if contents, ok := s.project.Asset(name); ok {
			send(w, r, name, contents)
			return
		}
	}
	if _, isPage := s.pages[name]; !isPage && s.servePublic(w, r, name) {
		return
	}
	candidates := []string{name, name + ".html"}
	if name == "" || strings.HasSuffix(name, "/") {
		candidates = []string{name + indexPage}
	}
	for _, candidate := range candidates {
		if _, ok := s.pages[candidate]; ok && isPage(candidate) {
			s.servePage(w, r, candidate)
			return
		}
		if candidate != name && s.servePublic(w, r, candidate) {
			return
		}
	}
	if _, ok := s.pages[indexPage]; (ok || s.project == nil) && wantsPage(r) {
		s.servePage(w, r, indexPage)
		return
	}
	if name == "favicon.ico" {
		w.WriteHeader(http.StatusNoContent) // browsers ask unbidden, and would log an error
		return
	}
	http.NotFound(w, r)
}

func isPage(name string) bool { return strings.EqualFold(path.Ext(name), ".html") }

// wantsPage tells a visit to one of the app's routes from a request for a missing file.
func wantsPage(r *http.Request) bool {
	accept := r.Header.Get("Accept")
	anything := accept == "" || accept == "*/*"
	return !paths.IsSecret(r.URL.Path) && (strings.Contains(accept, "text/html") || anything && path.Ext(r.URL.Path) == "")
}

func (s *site) servePage(w http.ResponseWriter, r *http.Request, name string) {
	// In place of a page that cannot be read comes one that shows why, and reloads when it is mended.
	head, tail := `<!doctype html><meta charset="utf-8"><title>Error</title>`, ""
	if page := s.pages[name]; page != nil {
		head, tail = page.Head, page.Tail
	}
	send(w, r, name, []byte(head+s.tags(name)+tail))
}

func (s *site) servePublic(w http.ResponseWriter, r *http.Request, name string) bool {
	if s.project == nil {
		return false
	}
	file, ok := s.project.PublicFile(name)
	if !ok || paths.IsSecret(name) || !staysInside(file, s.settings.PublicDir) {
		return false
	}
	opened, err := os.Open(file)
	if err != nil {
		return false
	}
	defer func() { _ = opened.Close() }()
	setType(w, name)
	http.ServeContent(w, r, name, time.Time{}, opened)
	return true
}

func send(w http.ResponseWriter, r *http.Request, name string, contents []byte) {
	setType(w, name)
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(contents))
}

// setType spares scripts and pages the system's table of types, which is slow to load and on Windows often wrong.
func setType(w http.ResponseWriter, name string) {
	var kind string
	switch ext := strings.ToLower(path.Ext(name)); ext {
	case ".js", ".mjs":
		kind = "text/javascript; charset=utf-8"
	case ".html":
		kind = "text/html; charset=utf-8"
	case ".map":
		kind = "application/json"
	default:
		kind = mime.TypeByExtension(ext)
	}
	if kind != "" {
		w.Header().Set("Content-Type", kind)
	}
}
