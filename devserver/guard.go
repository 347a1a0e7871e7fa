package devserver

import (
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

// checkRequest keeps other sites that the browser has open from reading the project or using its proxies.
func checkRequest(r *http.Request, server app.Server) error {
	// Another site can point its own name at this machine, but it cannot be served from localhost or a bare address.
	host := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
	_, notAddress := netip.ParseAddr(host)
	if notAddress != nil && !matchesHost(host, ".localhost") && !strings.EqualFold(host, server.Host) &&
		!slices.Contains(server.AllowedHosts, "*") && !isListed(host, server) {
		return fmt.Errorf("the host %q is not allowed: add it to server.allowedHosts", host)
	}
	if header := r.Header.Get("Origin"); header != "" {
		origin, err := url.Parse(header)
		if err != nil || !strings.EqualFold(origin.Host, r.Host) && !isListed(strings.ToLower(origin.Hostname()), server) {
			return fmt.Errorf("the origin %q is not allowed: add its host to server.allowedHosts", header)
		}
	}
	return nil
}

func isListed(host string, server app.Server) bool {
	return host != "" && slices.ContainsFunc(server.AllowedHosts, func(allowed string) bool {
		return matchesHost(host, strings.ToLower(allowed))
	})
}

// matchesHost takes a pattern that starts with a dot for that name and all names under it.
func matchesHost(host, pattern string) bool {
	return host == pattern || strings.HasPrefix(pattern, ".") && strings.HasSuffix("."+host, pattern)
}

// staysInside reports whether a file, with its links followed, is in a folder and is no secret there.
func staysInside(file, dir string) bool {
	file, fileErr := filepath.EvalSymlinks(file)
	dir, dirErr := filepath.EvalSymlinks(dir)
	return fileErr == nil && dirErr == nil && paths.Within(dir, file) && !paths.IsSecret(file[len(dir):])
}
