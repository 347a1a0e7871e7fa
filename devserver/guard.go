package devserver

import (
	"cmp"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/esvue/esvue/app"
	"github.com/esvue/esvue/internal/paths"
)

// guard keeps other sites that the browser has open from reading the project or using its proxies and plugins. It reports
// whether the request may go on, and has answered if not.
func guard(w http.ResponseWriter, r *http.Request, server *app.Server) bool {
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
func isOwnHost(host string, server *app.Server) bool {
	_, notAddress := netip.ParseAddr(host)
	return notAddress == nil || matchesHost(host, ".localhost") || strings.EqualFold(host, server.Host) ||
		slices.Contains(server.AllowedHosts, "*") || isListed(host, server)
}

func isListed(host string, server *app.Server) bool {
	return host != "" && slices.ContainsFunc(server.AllowedHosts, func(allowed string) bool {
		return matchesHost(host, strings.ToLower(allowed))
	})
}

// matchesHost takes a pattern that starts with a dot for that name and all names under it.
func matchesHost(host, pattern string) bool {
	return host == pattern || strings.HasPrefix(pattern, ".") && strings.HasSuffix("."+host, pattern)
}

// allowedOrigin returns Access-Control-Allow-Origin, or "".
func allowedOrigin(origin string, cors app.CORS) string {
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
func share(w http.ResponseWriter, r *http.Request, origin string, cors app.CORS) (answered bool) {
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

// setHeaders starts an answer with what the project holds.
func (s *site) setHeaders(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	// Without CORS, another site's page may show a picture or use a sheet, but it may not run a script.
	if !slices.Contains([]string{"image", "style", "audio", "video", "track"}, r.Header.Get("Sec-Fetch-Dest")) {
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
	}
	for key, value := range s.settings.Server.Headers {
		w.Header().Set(key, value)
	}
}

// checkFile says why a file that a URL names in a folder is not to be served, with its links followed.
func (s *site) checkFile(file, dir string) error {
	real, err := filepath.EvalSymlinks(file)
	if err != nil {
		return err
	}
	name, server := paths.Relative(dir, file), &s.settings.Server
	for _, allowed := range append([]string{dir}, server.Allow...) {
		if allowed, err = filepath.EvalSymlinks(allowed); err != nil || !paths.Within(allowed, real) {
			continue
		}
		if paths.IsSecret(name) || paths.IsSecret(real[len(allowed):]) || server.Deny != nil && (server.Deny(file) || server.Deny(real)) {
			return fmt.Errorf("%s is private", name)
		}
		return nil
	}
	return fmt.Errorf("%s is behind a link that leads out of its folder: to serve it, add the link's target to server.fs.allow", name)
}
