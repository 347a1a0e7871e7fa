package devserver

import (
	"errors"
	"io/fs"
	"maps"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/app"
	"github.com/esvue/esvue/internal/paths"
)

const indexPage = "index.html"

// A site is what requests need to know of the project. It is replaced, never changed.
type site struct {
	project  *app.Project // nil while its config is broken
	settings app.Options
	base     string // unescaped, with a slash at each end
	proxies  []*proxy
	pages    map[string]*app.Page // pages and script entries, by name; nil for one that cannot be read
}

func (s *Server) newSite(settings app.Options) *site {
	next := &site{settings: settings, base: "/"}
	if base, err := url.Parse(settings.Base); err == nil {
		next.base = strings.TrimSuffix(path.Clean("/"+base.Path), "/") + "/"
	}
	for _, rule := range settings.Server.Proxy {
		next.proxies = append(next.proxies, newProxy(rule, s.log))
	}
	return next
}

func (s *site) with(change func(*site)) *site {
	next := *s
	change(&next)
	return &next
}

func (s *site) closeIdleConnections() {
	for _, proxy := range s.proxies {
		proxy.transport.CloseIdleConnections()
	}
}

// url returns the escaped URL of one of the server's own paths.
func (s *site) url(name string) string {
	return (&url.URL{Path: s.base + ownFolder + name}).EscapedPath()
}

// nameOf returns the name of a page or entry: its path from the root, with forward slashes.
func (s *site) nameOf(input string) string {
	if filepath.IsAbs(input) {
		input = paths.Relative(s.settings.Root, input)
	}
	return path.Clean(filepath.ToSlash(input))
}

// readPages reads the project's pages and script entries. Tabs reload if the text of one has changed.
func (s *Server) readPages() (problems []api.Message) {
	if s.project == nil {
		return nil
	}
	old := s.site.Load()
	pages := map[string]*app.Page{}
	for _, input := range slices.Concat(old.settings.Inputs, old.settings.Entries, s.scripts) {
		name := old.nameOf(input)
		page, err := s.project.Page(name)
		// A server that renders all pages itself needs no index.html.
		if name == indexPage && len(s.scripts) > 0 && errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			page, problems = nil, append(problems, app.Messages(err)...)
		}
		if before, known := old.pages[name]; known && page != nil && (before == nil || *before != *page) {
			s.epoch++
		}
		pages[name] = page
	}
	s.site.Store(old.with(func(next *site) { next.pages = pages }))
	return problems
}

func (s *site) names() []string { return slices.Sorted(maps.Keys(s.pages)) }
