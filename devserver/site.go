package devserver

import (
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/esvue/esvue/app"
	"github.com/esvue/esvue/internal/project/paths"
	"github.com/esvue/esvue/internal/web/serve"
)

// A site is what requests need to know of the project. It is replaced, never changed.
type site struct {
	project  *project // nil while its config is broken
	settings app.Options
	base     string // unescaped, with a slash at each end
	proxies  serve.Proxies
	inputs   []string // the names of the project's pages, scripts and sheets
}

func (s *Server) newSite(settings app.Options, p *project) *site {
	next := &site{project: p, settings: settings, base: "/", proxies: serve.NewProxies(settings.Server.Proxy, s.log.line)}
	if base, err := url.Parse(settings.Base); err == nil {
		next.base = strings.TrimSuffix(path.Clean("/"+base.Path), "/") + "/"
	}
	for _, input := range slices.Concat(settings.Inputs, settings.Entries) {
		next.inputs = append(next.inputs, next.nameOf(input))
	}
	return next
}

// url returns the escaped URL of one of the server's own paths.
func (s *site) url(name string) string { return escapePath(s.base + ownFolder + name) }

func escapePath(path string) string { return (&url.URL{Path: path}).EscapedPath() }

// nameOf returns the name of a page or entry: its path from the root, with forward slashes.
func (s *site) nameOf(input string) string {
	if filepath.IsAbs(input) {
		input = paths.Relative(s.settings.Root, input)
	}
	return path.Clean(filepath.ToSlash(input))
}

// fileOf returns the absolute path for a name.
func (s *site) fileOf(name string) string {
	return filepath.Join(s.settings.Root, filepath.FromSlash(name))
}

// proxyFor returns the proxy for a path and query, or nil. None takes the server's own URLs.
func (s *site) proxyFor(uri string) *serve.Proxy {
	if strings.HasPrefix(uri, s.url("")) {
		return nil
	}
	return s.proxies.For(uri)
}
