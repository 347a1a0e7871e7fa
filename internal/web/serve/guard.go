package serve

import (
	"cmp"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/build/config"
)

// Guard keeps other sites that the browser has open from reading the project or using its proxies and plugins. It reports
// whether the request may go on, and has answered if not.
func Guard(w http.ResponseWriter, r *http.Request, server *config.Server) bool {
	if host := strings.ToLower((&url.URL{Host: r.Host}).Hostname()); !isOwnHost(host, server) {
		http.Error(w, fmt.Sprintf("the host %q is not allowed: add it to server.allowedHosts", host), http.StatusForbidden)
		return false
	}
	header := r.Header.Get("Origin")
	origin, err := url.Parse(header)
	if header == "" || err == nil && strings.EqualFold(origin.Host, r.Host) {
		return true
	}
	if allowed := allowedOrigin(header, server.CORS); allowed != "" {
		return !share(w, r, allowed, server.CORS)
	}
	if err == nil && isListed(strings.ToLower(origin.Hostname()), server) {
		return true // a proxy in front of the server has changed Host
	}
	http.Error(w, fmt.Sprintf("the origin %q is not allowed: add it to server.cors.origin", header), http.StatusForbidden)
	return false
}

// isOwnHost knows that another site can point its own name at this machine, but cannot be served from localhost or a
// bare address.
func isOwnHost(host string, server *config.Server) bool {
	_, notAddress := netip.ParseAddr(host)
	return notAddress == nil || matchesHost(host, ".localhost") || strings.EqualFold(host, server.Host) ||
		slices.Contains(server.AllowedHosts, "*") || isListed(host, server)
}

func isListed(host string, server *config.Server) bool {
	return host != "" && slices.ContainsFunc(server.AllowedHosts, func(allowed string) bool {
		return matchesHost(host, strings.ToLower(allowed))
	})
}

// matchesHost takes a pattern that starts with a dot for that name and all names under it.
func matchesHost(host, pattern string) bool {
	return host == pattern || strings.HasPrefix(pattern, ".") && strings.HasSuffix("."+host, pattern)
}

// allowedOrigin returns Access-Control-Allow-Origin, or "".
func allowedOrigin(origin string, cors config.CORS) string {
	if cors.Origin != nil {
		return cors.Origin(origin)
	}
	from, err := url.Parse(origin)
	if err != nil || from.Scheme != "http" && from.Scheme != "https" {
		return ""
	}
	if host := from.Hostname(); matchesHost(host, ".localhost") || host == "127.0.0.1" || host == "::1" {
		return origin
	}
	return ""
}

// share sets the headers that let an origin read the answer. It answers a preflight, and reports whether it has.
func share(w http.ResponseWriter, r *http.Request, origin string, cors config.CORS) (answered bool) {
	set := func(name, value string) {
		if value != "" {
			w.Header().Set("Access-Control-"+name, value)
		}
	}
	w.Header().Add("Vary", "Origin")
	set("Allow-Origin", origin)
	set("Expose-Headers", cors.ExposedHeaders)
	if cors.Credentials {
		set("Allow-Credentials", "true")
	}
	method := r.Header.Get("Access-Control-Request-Method")
	if r.Method != http.MethodOptions || method == "" {
		return false
	}
	set("Allow-Methods", cmp.Or(cors.Methods, method))
	set("Allow-Headers", cmp.Or(cors.AllowedHeaders, r.Header.Get("Access-Control-Request-Headers")))
	set("Max-Age", cors.MaxAge)
	w.WriteHeader(http.StatusNoContent)
	return true
}
