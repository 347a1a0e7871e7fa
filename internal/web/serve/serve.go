// Package serve holds what the development server and the preview of a build share: the guards against other sites, and
// the proxies.
package serve

import (
	"net/http"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/build/config"
)

// A Logf takes one line for the terminal.
type Logf func(format string, args ...any)

// Handler puts the guards, proxies and headers of some settings in front of next.
func Handler(settings config.Server, log Logf, next http.Handler) http.Handler {
	proxies := NewProxies(settings.Proxy, log)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !Guard(w, r, &settings) {
			return
		}
		if proxy := proxies.For(r.URL.RequestURI()); proxy != nil {
			proxy.ServeHTTP(w, r)
			return
		}
		for key, value := range settings.Headers {
			w.Header().Set(key, value)
		}
		next.ServeHTTP(w, r)
	})
}

// Proxies are tried in order.
type Proxies []*Proxy

// NewProxies logs what is wrong with a rule, and keeps the others going.
func NewProxies(rules []config.Proxy, log Logf) (proxies Proxies) {
	for _, rule := range rules {
		proxies = append(proxies, newProxy(rule, log))
	}
	return proxies
}

// For returns the proxy for a path and query, or nil.
func (proxies Proxies) For(uri string) *Proxy {
	return proxies.first(func(p *Proxy) bool { return p.matches(uri) })
}

// Named returns the proxy that has a Path, or nil.
func (proxies Proxies) Named(path string) *Proxy {
	return proxies.first(func(p *Proxy) bool { return p.Path() == path })
}

func (proxies Proxies) first(fits func(*Proxy) bool) *Proxy {
	if i := slices.IndexFunc(proxies, fits); i >= 0 {
		return proxies[i]
	}
	return nil
}

// CloseIdleConnections closes those to the targets.
func (proxies Proxies) CloseIdleConnections() {
	for _, p := range proxies {
		p.transport.CloseIdleConnections()
	}
}

// IsUpgrade reports whether a request opens a WebSocket.
func IsUpgrade(r *http.Request) bool { return strings.EqualFold(r.Header.Get("Upgrade"), "websocket") }
