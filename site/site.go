// Package site serves a built app from an [fs.FS], such as an embedded output folder.
//
// Files with hashed names are cached for good, and all others are revalidated by ETag. Text is sent with Brotli or gzip.
// A path that names no file gets index.html if it may be one of a router's, and status 404 if it is an asset's.
//
// It imports neither esbuild nor the compiler.
package site

import (
	"cmp"
	"errors"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"strings"
	"sync"

	"github.com/esvue/esvue/internal/project/paths"
	"github.com/esvue/esvue/internal/web/media"
)

// Options describe how an app is served. The zero value suits a build with the default settings.
type Options struct {
	// Base is the path that the app is served under, such as "/app/". The default is "/", which also suits a handler
	// behind http.StripPrefix. Of a whole URL, the path counts.
	Base string

	// Fallback is the page for a router's paths. The default is index.html. With NoFallback they get status 404.
	Fallback   string
	NoFallback bool

	// Immutable reports whether a file, by its path in the file system, never gets other contents. The default is
	// IsHashed.
	Immutable func(name string) bool
}

const (
	indexPage    = "index.html"
	assetsFolder = "assets/"
)

type handler struct {
	fsys    fs.FS
	options Options
	files   sync.Map // a *file for each name that has been served
}

// New returns a handler for the output folder at the root of fsys. The files may change while it runs, provided that
// their sizes or times do.
func New(fsys fs.FS, options Options) http.Handler {
	if base, err := url.Parse(options.Base); err == nil {
		options.Base = base.Path
	}
	options.Base = strings.TrimSuffix(path.Clean("/"+options.Base), "/") + "/"
	options.Fallback = path.Clean("/" + cmp.Or(options.Fallback, indexPage))[1:]
	if options.Immutable == nil {
		options.Immutable = IsHashed
	}
	return &handler{fsys: fsys, options: options}
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		w.Header().Set("Allow", "GET, HEAD")
		fail(w, http.StatusMethodNotAllowed)
		return
	}
	base := h.options.Base
	requested := "/" + strings.TrimPrefix(r.URL.Path, "/") // http.StripPrefix may have taken the slash
	name, inside := strings.CutPrefix(requested, base)
	switch {
	case !inside && (requested == "/" || requested+"/" == base):
		redirect(w, r, base)
	case !inside || isPrivate(name):
		fail(w, http.StatusNotFound)
	default:
		h.route(w, r, name)
	}
}

// route answers for a path after the base.
func (h *handler) route(w http.ResponseWriter, r *http.Request, name string) {
	if name == "" || strings.HasSuffix(name, "/") {
		if h.serve(w, r, name+indexPage) {
			return
		}
	} else {
		if h.serve(w, r, name) || h.serve(w, r, name+".html") {
			return
		}
		if h.stat(name+"/"+indexPage) != nil {
			redirect(w, r, "./"+path.Base(name)+"/") // relative, as the request may have lost a prefix
			return
		}
	}
	w.Header().Add("Vary", "Accept")
	isRoute := name == "" || mayBeRoute(name, r.Header.Get("Accept"))
	if h.options.NoFallback || !isRoute || !h.serve(w, r, h.options.Fallback) {
		fail(w, http.StatusNotFound)
	}
}

// serve answers with a file, and reports whether there is one of that name.
func (h *handler) serve(w http.ResponseWriter, r *http.Request, name string) bool {
	info := h.stat(name)
	if info == nil {
		return false
	}
	err := h.send(w, r, h.fileFor(name, info))
	if errors.Is(err, fs.ErrNotExist) {
		return false
	}
	if err != nil {
		fail(w, http.StatusInternalServerError)
	}
	return true
}

// stat returns nil unless name is a regular file.
func (h *handler) stat(name string) fs.FileInfo {
	if !fs.ValidPath(name) {
		return nil
	}
	info, err := fs.Stat(h.fsys, name)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	return info
}

// mayBeRoute tells a visit to "users/ada.l" from a request for a missing file.
func mayBeRoute(name, accept string) bool {
	if path.Ext(name) == "" {
		return accept == "" || accept == "*/*" || strings.Contains(accept, "text/html")
	}
	kind := media.ContentType(name)
	isAsset := strings.HasPrefix(name, assetsFolder) || kind != "" && !strings.HasPrefix(kind, "text/html")
	return !isAsset && strings.Contains(accept, "text/html")
}

// isPrivate reports whether a path leaves the folder, or leads to what an output folder holds for the server alone.
func isPrivate(name string) bool {
	for part := range strings.SplitSeq(strings.ToLower(name), "/") {
		if part == ".." || strings.HasPrefix(part, ".vite") || strings.HasPrefix(part, ".git") {
			return true
		}
	}
	return paths.IsSecret(name) || strings.EqualFold(path.Ext(name), ".go")
}

func redirect(w http.ResponseWriter, r *http.Request, to string) {
	w.Header().Set("Location", (&url.URL{Path: to, RawQuery: r.URL.RawQuery}).String())
	w.WriteHeader(http.StatusFound)
}

func fail(w http.ResponseWriter, status int) {
	w.Header().Set("Cache-Control", "no-store") // the next release may have the file
	http.Error(w, http.StatusText(status), status)
}
