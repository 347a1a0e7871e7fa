package config

import (
	"crypto/tls"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/bundler/merge"
	"github.com/esvue/esvue/internal/node"
	"github.com/esvue/esvue/internal/node/viteconfig"
)

// Server holds Vite's server options.
type Server struct {
	// These are for whoever listens, as "bundle dev" does.
	Host       string
	Port       int
	StrictPort bool        // fail if Port is taken, instead of trying the next
	Open       string      // a path to open in the browser at the start: "/" for the base
	TLS        *tls.Config // speak HTTPS

	AllowedHosts []string // "*" allows any
	Headers      map[string]string
	Proxy        []Proxy
	CORS         CORS
	HMR          HMR
	Watch        Watch

	// Origin, such as "http://localhost:5173", goes before the URLs of assets, for pages that another server renders.
	Origin string

	// AppType is "spa" (the default), in which unknown paths get index.html; "mpa", in which they do not; or "custom", in
	// which pages are left to plugins.
	AppType string

	// Allow lists the folders that links in the public folder may lead into. Deny says, by absolute path, which further
	// files are private.
	Allow []string
	Deny  func(path string) bool
}

// A Proxy passes some of a development server's requests to another server.
type Proxy struct {
	Path         string // a prefix of the request's path and query, or a regular expression when it starts with "^"
	Target       string // the other server's URL
	ChangeOrigin bool   // send the target's host as Host
	Insecure     bool   // accept any TLS certificate
	Headers      map[string]string

	// Match, when set, decides in place of Path.
	Match func(path string) bool

	// Rewrite, when set, changes the request's path and query.
	Rewrite func(path string) (string, error)

	// ProxyOptions are the less common ones.
	ProxyOptions
}

// ProxyOptions change what a Proxy sends, and what it passes back.
type ProxyOptions = viteconfig.ProxyOptions

// CORS says which other origins may read from a development server. The zero value lets in those on this machine.
type CORS struct {
	// Origin returns Access-Control-Allow-Origin for a request's origin, or "" to refuse it.
	Origin func(origin string) string

	viteconfig.CORSHeaders
}

// HMR holds the settings of hot updates.
type HMR = viteconfig.HMR

// Watch says how a development server finds changed files.
type Watch struct {
	Poll    time.Duration          // if set, look this often instead of waiting for the system's notices
	Ignored func(path string) bool // files and folders, by absolute path, whose changes update no page
}

func (c *Config) takeServer() error {
	o, s := &c.Server, c.vite.Server
	fill(&o.Host, s.Host)
	fill(&o.Port, s.Port)
	fill(&o.StrictPort, s.StrictPort)
	fill(&o.Open, s.Open)
	fill(&o.Origin, s.Origin)
	fill(&o.AppType, s.AppType)
	fill(&o.HMR, s.HMR)
	fill(&o.Watch.Poll, time.Duration(s.PollMilliseconds)*time.Millisecond)
	o.AllowedHosts = slices.Concat(o.AllowedHosts, s.AllowedHosts)
	o.Allow = slices.Concat(o.Allow, s.Allow)
	o.Headers = merge.Maps(s.Headers, o.Headers)
	if o.Deny == nil {
		o.Deny = c.matcher(s.Deny)
	}
	if o.Watch.Ignored == nil {
		o.Watch.Ignored = c.ignoredBy(s)
	}
	if o.CORS.Origin == nil && s.CORS != nil {
		o.CORS = CORS{Origin: c.allowedBy(s.CORS.Origin), CORSHeaders: s.CORS.CORSHeaders}
	}
	o.Proxy = slices.Clip(o.Proxy)
	for _, given := range s.Proxy {
		o.Proxy = append(o.Proxy, c.proxyOf(given))
	}
	if o.TLS == nil && s.Certificate != "" {
		certificate, err := tls.X509KeyPair([]byte(s.Certificate), []byte(s.Key))
		if err != nil {
			return fmt.Errorf("server.https: %w", err)
		}
		o.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}}
	}
	return nil
}

func (c *Config) ignoredBy(s viteconfig.Server) func(string) bool {
	if s.Ignored == nil && s.Ignores == 0 {
		return nil
	}
	var answers sync.Map
	return func(path string) bool {
		path = filepath.ToSlash(path)
		if s.Ignored != nil && s.Ignored.Match(c.Node, path) {
			return true
		}
		answer, known := answers.Load(path)
		if !known && s.Ignores != 0 {
			answer, _ = node.Invoke[bool](c.Node, s.Ignores, path) // after a failure it is watched
			answers.Store(path, answer)
		}
		return answer == true
	}
}

func (c *Config) allowedBy(function node.Handle) func(string) string {
	var allowed sync.Map // so that open pages still hear why, when Node has ended
	return func(origin string) string {
		if answer, known := allowed.Load(origin); known {
			return answer.(string)
		}
		answer, _ := node.Invoke[string](c.Node, function, origin) // a failure refuses it
		if answer != "" {
			allowed.Store(origin, answer)
		}
		return answer
	}
}

func (c *Config) proxyOf(given viteconfig.Proxy) Proxy {
	proxy := Proxy{
		Path: given.Path, Target: given.Target, ChangeOrigin: given.ChangeOrigin, Insecure: given.Insecure, Headers: given.Headers,
		ProxyOptions: given.ProxyOptions,
	}
	if given.Pattern != nil {
		proxy.Match = func(path string) bool { return given.Pattern.Match(c.Node, path) }
	}
	if given.Rewrite != 0 {
		proxy.Rewrite = func(path string) (string, error) { return node.Invoke[string](c.Node, given.Rewrite, path) }
	}
	return proxy
}

// ForSSR returns a development server's config for the modules that its plugins run under Node.
func (c *Config) ForSSR() *Config {
	ssr := *c
	ssr.SSR = true
	build := &ssr.Esbuild
	build.Platform, build.Packages = api.PlatformNode, api.PackagesExternal
	build.Define = merge.Maps(build.Define, map[string]string{"import.meta.env.SSR": "true", "import.meta.hot": "undefined"})
	maps.DeleteFunc(build.Define, func(name, _ string) bool { return strings.Contains(name, "process.env") && c.Define[name] == "" })
	isForBrowsers := func(name string) bool { return name == "browser" }
	ssr.Resolve.Conditions = append(slices.DeleteFunc(slices.Clone(c.Resolve.Conditions), isForBrowsers), "node")
	ssr.Resolve.MainFields = slices.DeleteFunc(slices.Clone(c.Resolve.MainFields), isForBrowsers)
	return &ssr
}
