package devserver

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"mime"
	"net"
	"net/http"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/esvue/esvue/devserver/internal/inspect"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/web/serve"
)

// ownFolder holds, under the base, the server's own URLs.
const ownFolder = "@esvue/"

//go:embed client/*.js
var client embed.FS

// ServeHTTP serves the project's pages, bundle, assets and public folder under its base, and its proxies and the plugins'
// middleware at their own paths. It needs the request's whole path: do not strip the prefix that it is mounted under.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.untilClosed(w, r, func(r *http.Request) {
		s.opening.RLock()
		site := s.site.Load()
		s.opening.RUnlock()
		if !serve.Guard(w, r, &site.settings.Server) {
			return
		}
		if site.project == nil && r.Header.Get("Sec-Fetch-Dest") == "document" { // what the config lacked may be anywhere
			s.update(s.reopen)
			site = s.site.Load()
		}
		if at, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr); ok && s.address.Load() == nil {
			s.Listening(at, r.TLS != nil)
		}
		r.Header.Del(handoverHeader)
		s.route(w, r, site)
	})
}

// route takes a request down Vite's order: the plugins' middleware, proxies, files, their later middleware, and pages.
func (s *Server) route(w http.ResponseWriter, r *http.Request, site *site) {
	var plugins *routes
	if site.project != nil {
		plugins = site.project.routes.Load()
	}
	proxy := site.proxyFor(r.URL.RequestURI())
	switch {
	case serve.IsUpgrade(r) && (r.URL.Path == site.base+ownFolder+"socket" || r.Header.Get("Sec-WebSocket-Protocol") == socketProtocol):
		s.serveTab(w, r)
		return
	case proxy != nil && serve.IsUpgrade(r):
		proxy.ServeHTTP(w, r)
		return
	case plugins == nil || strings.HasPrefix(r.URL.Path, site.base+ownFolder):
	case serve.IsUpgrade(r) || isUnder(plugins.First, r.URL.EscapedPath()) || proxy != nil && slices.Contains(plugins.Proxies, proxy.Path()):
		s.passToPlugins(w, r, plugins, "first", r.URL)
		return
	}
	if proxy != nil {
		proxy.ServeHTTP(w, r)
		return
	}
	switch left := s.serveFile(w, r, site); {
	case left == nil:
	case plugins != nil && isUnder(plugins.Last, left.EscapedPath()):
		s.passToPlugins(w, r, plugins, "last", left)
	default:
		s.servePage(w, r, site, left, r.URL.RequestURI())
	}
}

func isRead(r *http.Request) bool { return r.Method == http.MethodGet || r.Method == http.MethodHead }

// untilClosed serves a request that Close ends, also while it is waiting for a stalled client.
func (s *Server) untilClosed(w http.ResponseWriter, r *http.Request, answer func(*http.Request)) {
	if !s.begin() {
		http.Error(w, "the development server has been closed", http.StatusServiceUnavailable)
		return
	}
	defer s.work.Done()
	ctx, cancel := context.WithCancel(r.Context())
	ended := make(chan struct{})
	stop := context.AfterFunc(s.ctx, func() {
		defer close(ended)
		cancel()
		control := http.NewResponseController(w)
		_, _ = control.SetReadDeadline(time.Now()), control.SetWriteDeadline(time.Now()) // not every writer has them
	})
	defer func() {
		cancel()
		if !stop() {
			<-ended // w must not be used after the handler has returned
		}
	}()
	answer(r.WithContext(ctx))
}

// serveFile answers with one of the server's own files, an asset, a public file or a module. For any other request it
// returns what is left of the URL: without the base, and leading to the page for it if there is one.
func (s *Server) serveFile(w http.ResponseWriter, r *http.Request, site *site) (left *url.URL) {
	name, inside := strings.CutPrefix(r.URL.Path, site.base)
	own, isOwn := strings.CutPrefix(name, ownFolder)
	switch {
	case !inside && (r.URL.Path == "/" || r.URL.Path+"/" == site.base):
		http.Redirect(w, r, (&url.URL{Path: site.base, RawQuery: r.URL.RawQuery}).String(), http.StatusFound)
		return nil
	case !inside && r.URL.Path == "/favicon.ico":
		name = "favicon.ico"
	case !inside:
		http.Error(w, "the app is served under "+site.base, http.StatusNotFound)
		return nil
	case isOwn:
		s.serveOwn(w, r, site, own)
		return nil
	}
	if !isRead(r) {
		return &url.URL{Path: "/" + name, RawQuery: r.URL.RawQuery}
	}
	if name == viteClient {
		site.send(w, r, "client.js", []byte("export * from "+js.Quote(site.url("client/main.js"))+"\n"))
		return nil
	}
	if site.project != nil && (site.serveAsset(w, r, name) || s.servePublic(w, r, site, name) || s.serveModule(w, r, site, name)) {
		return nil
	}
	for _, candidate := range pagesFor(name) {
		if site.hasPage(candidate) && site.settings.Server.AppType != "custom" {
			return &url.URL{Path: "/" + candidate}
		}
		if candidate != name && site.project != nil && s.servePublic(w, r, site, candidate) {
			return nil
		}
	}
	if appType := site.settings.Server.AppType; (appType == "" || appType == "spa") && wantsPage(r) {
		return &url.URL{Path: "/" + indexPage}
	}
	return &url.URL{Path: "/" + name, RawQuery: r.URL.RawQuery}
}

func (s *Server) serveOwn(w http.ResponseWriter, r *http.Request, site *site, name string) {
	folder, file, _ := strings.Cut(name, "/")
	var contents []byte
	switch found, isPiece := s.pieces.Load(folder); {
	case name == "load" && r.Method == http.MethodPost:
		s.serveLoad(w, r, site)
		return
	case name == inspectorName:
		site.setHeaders(w, r)
		inspect.Handler(inspected{s}, site.settings.Root).ServeHTTP(w, r)
		return
	case name == "entry.js":
		contents = s.entryScript(r.URL.Query().Get("name"))
	case name == "client/settings.js":
		settings, _ := json.Marshal(site.settings.Server.HMR) // plain data always can be
		contents = fmt.Appendf(nil, "export default %s\n", settings)
	case folder == "client":
		contents, _ = fs.ReadFile(client, name)
	case isPiece:
		contents = found.(*piece).files[file]
	}
	if contents == nil {
		http.NotFound(w, r)
		return
	}
	site.send(w, r, name, contents)
}

func (s *site) serveAsset(w http.ResponseWriter, r *http.Request, name string) bool {
	found, ok := s.project.Assets.Get(name)
	if ok {
		s.send(w, r, name, []byte(found.Contents))
	}
	return ok
}

func (s *Server) servePublic(w http.ResponseWriter, r *http.Request, site *site, name string) bool {
	file, ok := site.project.Assets.PublicFile(name)
	if !ok || slices.Contains(site.inputs, name) && site.hasPage(name) {
		return false
	}
	if err := site.checkFile(file, site.settings.PublicDir); err != nil {
		s.log.line("not served: %v", err)
		http.Error(w, err.Error(), http.StatusForbidden)
		return true
	}
	return site.sendFile(w, r, file)
}

func (s *site) sendFile(w http.ResponseWriter, r *http.Request, file string) bool {
	opened, err := os.Open(file)
	if err != nil {
		return false
	}
	defer func() { _ = opened.Close() }()
	setType(w, file)
	s.setHeaders(w, r)
	http.ServeContent(w, r, file, time.Time{}, opened)
	return true
}

func (s *site) send(w http.ResponseWriter, r *http.Request, name string, contents []byte) {
	setType(w, name)
	s.setHeaders(w, r)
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
