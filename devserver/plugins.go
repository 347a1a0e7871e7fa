package devserver

import (
	"encoding/json"
	"errors"
	"net"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/devserver/internal/graph"
	"github.com/esvue/esvue/internal/bundler/loaders"
	"github.com/esvue/esvue/internal/bundler/messages"
	"github.com/esvue/esvue/internal/node"
	"github.com/esvue/esvue/internal/project/watch"
)

// closeTime is how long plugins may take over their hooks for a server that closes.
const closeTime = 2 * time.Second

// startPlugins gives the config's plugins their server, if any may use it: see js/dev-server.mjs of package viteconfig.
func (s *Server) startPlugins(site *site) error {
	p := site.project
	child, plugins := p.Config.Node, p.Config.VitePlugins
	if plugins == nil {
		return nil
	}
	child.OnExit(func(cause error) {
		p.routes.Store(nil)
		s.later(p, func() {
			s.errors = messages.Of(cause)
			s.report(s.errors)
		})
	})
	if !plugins.UseServer() {
		return nil
	}
	child.Handle("act", node.Typed(func(actions []action) (any, error) {
		for _, a := range actions {
			s.act(site, a)
		}
		return nil, nil
	}))
	child.Handle("transformRequest", node.Typed(p.transformRequest))
	child.Handle("transformPage", node.Typed(func(args pageForPlugin) (string, error) { return s.transformForPlugin(site, args) }))
	child.Handle("ssrResolve", node.Typed(p.resolveForSSR))
	child.Handle("ssrModule", node.Typed(func(id string) (*ssrModule, error) { return s.compileForSSR(p, id) }))
	child.Handle("findProxy", node.Typed(site.findProxy))
	child.Handle("rewriteForProxy", node.Typed(site.rewriteForProxy))

	p.listing = watch.Listing{}
	var warnings []string
	if err := plugins.CallServer("configure", map[string]string{"token": s.backdoor.token()}, &warnings); err != nil {
		return err
	}
	p.hasPlugins.Store(true)
	for _, text := range warnings {
		s.warn([]api.Message{{Text: text}})
	}
	return nil
}

// callPlugins runs an export of js/dev-server.mjs, if the plugins have a server and their process lives.
func (p *project) callPlugins(export string, args, result any) error {
	if p == nil || !p.hasPlugins.Load() || p.routes.Load() == nil {
		return nil
	}
	return p.Config.VitePlugins.CallServer(export, args, result)
}

func (p *project) closePlugins() {
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		_ = p.callPlugins("close", nil, nil) // there is nothing left that an error could stop
	}()
	select {
	case <-closed:
	case <-time.After(closeTime):
	}
	p.routes.Store(nil)
}

// announce tells a project's plugins, once, where the server listens.
func (s *Server) announce(site *site) {
	at, p := s.address.Load(), site.project
	if at == nil || p == nil || !p.hasPlugins.Load() {
		return
	}
	p.announced.Do(func() {
		link := url.URL{Scheme: "http", Host: at.String(), Path: site.base}
		if at.secure {
			link.Scheme = "https"
		}
		if at.IP.IsUnspecified() {
			link.Host = net.JoinHostPort("localhost", strconv.Itoa(at.Port))
		}
		family := "IPv6"
		if at.IP.To4() != nil {
			family = "IPv4"
		}
		address := map[string]any{"address": at.IP.String(), "family": family, "port": at.Port}
		s.log.problem(p.callPlugins("listening", map[string]any{"address": address, "url": link.String()}, nil))
	})
}

// An action is one thing that a plugin has asked of the server.
type action struct {
	Send   json.RawMessage // one of Vite's payloads, for the tab Client, or with 0 for all
	Client int64

	Invalidate []string // ids; with Update, open pages get the new modules
	Update     bool

	Watch   []string // files, folders and globs
	Touch   []string // files to take for changed
	Routes  *routes
	Restart bool
}

func (s *Server) act(site *site, a action) {
	p := site.project
	switch {
	case a.Send != nil:
		s.clients.Range(func(number, client any) bool {
			if a.Client == 0 || a.Client == number {
				client.(*tab).send(&update{Payload: a.Send})
			}
			return true
		})
	case a.Routes != nil:
		p.routes.Store(a.Routes)
	case a.Invalidate != nil && a.Update:
		s.later(p, func() { p.graph.Invalidate(p.graph.WithPluginIDs(a.Invalidate)...) })
	case a.Invalidate != nil:
		s.later(p, func() { p.graph.InvalidateQuietly(p.graph.WithPluginIDs(a.Invalidate)...) })
	case a.Touch != nil:
		s.later(p, func() { s.changeGraph(a.Touch) })
	case a.Watch != nil:
		s.later(p, func() { s.watchForPlugin(site, a.Watch) })
	case a.Restart:
		s.later(p, s.reopen)
	}
}

func (s *Server) watchForPlugin(site *site, patterns []string) {
	for _, path := range patterns {
		if isFile(path) {
			s.log.problem(s.watcher.Files(path))
			site.project.listing.Add(path, nil)
			continue
		}
		if strings.ContainsAny(path, "*?{") {
			folder, _ := doublestar.SplitPattern(filepath.ToSlash(path))
			path = filepath.FromSlash(folder)
		}
		s.watchTree(site, path)
	}
}

// tellPlugins runs the watcher's listeners and the hooks for changed files, which may choose what is updated.
func (s *Server) tellPlugins(site *site, changed []string) {
	p := site.project
	if p.listing == nil {
		return
	}
	type event struct {
		watch.Event
		Modules []string `json:"modules"`
	}
	var events []event
	for _, found := range p.listing.Update(changed, site.isUnwatched) {
		events = append(events, event{found, pluginIDs(p.graph.MadeFrom(found.Path))})
	}
	if events == nil {
		return
	}
	var chosen [][]string
	if err := p.callPlugins("changed", events, &chosen); err != nil {
		s.log.messages(api.ErrorMessage, messages.Of(err))
		for t := range s.tabs {
			t.show(problemsOf(messages.Of(err)))
		}
	}
	// A module that one file's hooks have left out is still updated for another's sake.
	var left, wanted []*graph.Module
	for i, ids := range chosen {
		if made := p.graph.MadeFrom(events[i].Path); ids == nil {
			wanted = append(wanted, made...)
		} else {
			left, wanted = append(left, made...), append(wanted, p.graph.WithPluginIDs(ids)...)
		}
	}
	for _, m := range left {
		m.Quiet = true
	}
	p.graph.Invalidate(wanted...)
}

func pluginIDs(modules []*graph.Module) []string {
	ids := make([]string, len(modules))
	for i, m := range modules {
		ids[i] = m.PluginID
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// shareGraph brings the plugins' copy of the graph up to date, for the project's own modules.
func (s *Server) shareGraph() {
	type module struct {
		ID      string   `json:"id"`
		Imports []string `json:"imports"`
	}
	var modules []module
	for _, m := range s.project.graph.TakeNews() {
		if m.InPackage || !s.project.hasPlugins.Load() {
			continue
		}
		var imports []*graph.Module
		for _, e := range m.Imports {
			if e.To != nil {
				imports = append(imports, e.To)
			}
		}
		modules = append(modules, module{m.PluginID, pluginIDs(imports)})
	}
	if modules != nil {
		s.log.problem(s.project.callPlugins("syncModules", modules, nil))
	}
}

// tellOfPage passes on to the plugins a page's custom event.
func (s *Server) tellOfPage(t *tab, event string, data json.RawMessage) {
	args := map[string]any{"client": t.number, "event": event}
	if data != nil {
		args["data"] = data
	}
	if err := s.site.Load().project.callPlugins("fromPage", args, nil); s.ctx.Err() == nil && !errors.Is(err, node.ErrClosed) {
		s.log.problem(err)
	}
}

// transformRequest returns a module as JavaScript, with its imports as they were written.
func (p *project) transformRequest(id string) (string, error) {
	code, err := p.Load(id)
	if err != nil {
		return "", err
	}
	loader := api.LoaderTS // the language of a component's script is not known here, and this reads both
	if own := loaders.OfFile(id); loaders.IsScript(own) || own == api.LoaderJSON && json.Valid([]byte(code)) {
		loader = own
	}
	result := api.Transform(code, api.TransformOptions{Loader: loader, Format: api.FormatESModule, Sourcefile: id, Define: p.Config.Esbuild.Define})
	return string(result.Code), messages.Error(result.Errors)
}
