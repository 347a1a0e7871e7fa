package devserver

import (
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/esvue/esvue/app"
	"github.com/esvue/esvue/internal/paths"
)

// A site is what requests need to know of the project. It is replaced, never changed.
type site struct {
	project  *project // nil while its config is broken
	settings app.Options
	base     string // unescaped, with a slash at each end
	proxies  []*proxy
	inputs   []string // the names of the project's pages, scripts and sheets
}

func (s *Server) newSite(settings app.Options, p *project) *site {
	next := &site{project: p, settings: settings, base: "/"}
	if base, err := url.Parse(settings.Base); err == nil {
		next.base = strings.TrimSuffix(path.Clean("/"+base.Path), "/") + "/"
	}
	for _, rule := range settings.Server.Proxy {
		next.proxies = append(next.proxies, newProxy(rule, s.log))
	}
	for _, input := range slices.Concat(settings.Inputs, settings.Entries) {
		next.inputs = append(next.inputs, next.nameOf(input))
	}
	return next
}

func (s *site) closeIdleConnections() {
	for _, proxy := range s.proxies {
		proxy.transport.CloseIdleConnections()
	}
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
func (s *site) proxyFor(uri string) *proxy {
	i := slices.IndexFunc(s.proxies, func(p *proxy) bool { return p.matches(uri) })
	if i < 0 || strings.HasPrefix(uri, s.url("")) {
		return nil
	}
	return s.proxies[i]
}

// proxyNamed returns the first proxy whose rule has a Path, or nil.
func (s *site) proxyNamed(path string) *proxy {
	if i := slices.IndexFunc(s.proxies, func(p *proxy) bool { return p.rule.Path == path }); i >= 0 {
		return s.proxies[i]
	}
	return nil
}
