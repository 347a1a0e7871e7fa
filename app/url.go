package app

import (
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/esvue/esvue/plugin"
)

// relativeBase is the Base of output that works under any path.
const relativeBase = "./"

// normalizeBase gives a base its slashes, and escapes what could end the string or attribute that it is written into.
func normalizeBase(base string, dev bool) string {
	if parsed, err := url.Parse(base); dev && err == nil && parsed.Host != "" {
		base = parsed.Path
	}
	if base == "." || base == relativeBase {
		if dev {
			return "/"
		}
		return relativeBase
	}
	if !isRemote(base) {
		base = path.Join("/", base)
	}
	return escapeExcept(strings.TrimSuffix(base, "/")+"/", "%:")
}

// escapePath makes a path safe as a URL, in any quotes of JavaScript, CSS and HTML, or in none.
func escapePath(path string) string {
	return escapeExcept(path, "")
}

func escapeExcept(text, kept string) string {
	var escaped strings.Builder
	for _, c := range []byte(text) {
		isWord := 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9'
		if isWord || strings.IndexByte("/-_.~@+", c) >= 0 || strings.IndexByte(kept, c) >= 0 {
			escaped.WriteByte(c)
		} else {
			fmt.Fprintf(&escaped, "%%%02X", c)
		}
	}
	return escaped.String()
}

// unescapePath decodes a URL's path. One with a stray "%" names a file that has it.
func unescapePath(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		return decoded
	}
	return text
}

// isRemote reports whether a URL has a scheme or a host of its own.
func isRemote(text string) bool {
	scheme, rest, _ := strings.Cut(text, ":")
	if len(scheme) > 1 && strings.HasPrefix(rest, "//") && !strings.Contains(scheme, "/") {
		return true
	}
	return strings.HasPrefix(text, "//") || strings.EqualFold(scheme, "data") || scheme == "blob" || scheme == "about"
}

// splitURL divides a URL before its query or fragment.
func splitURL(text string) (path, suffix string) {
	if at := strings.IndexAny(text, "?#"); at >= 0 {
		return text[:at], text[at:]
	}
	return text, ""
}

// relativeURL leads from the output file host to another.
func relativeURL(host, file string) string {
	from, to := strings.Split(host, "/"), strings.Split(file, "/")
	for len(from) > 1 && len(to) > 1 && from[0] == to[0] {
		from, to = from[1:], to[1:]
	}
	up := strings.Repeat("../", len(from)-1)
	if up == "" {
		up = "./"
	}
	return up + escapePath(strings.Join(to, "/"))
}

// A query is what follows a file's name in an import or URL: "?url", "?inline#icon".
type query string

func (q query) parts() (parameters []string, fragment string) {
	text := string(q)
	if at := strings.IndexByte(text, '#'); at >= 0 {
		text, fragment = text[:at], text[at:]
	}
	if text == "" {
		return nil, fragment
	}
	return strings.Split(text[1:], "&"), fragment
}

func (q query) has(flag string) bool {
	parameters, _ := q.parts()
	return slices.Contains(parameters, flag) || slices.Contains(parameters, flag+"=")
}

// remainder is the query without the flags that are meant for the build.
func (q query) remainder() string {
	parameters, fragment := q.parts()
	if len(parameters) == 1 && parameters[0] == "" {
		return "?" + escapeExcept(fragment, "%#") // as in "font.eot?#iefix"
	}
	parameters = slices.DeleteFunc(parameters, func(name string) bool {
		return name == "url" || name == "inline" || name == "no-inline"
	})
	if len(parameters) > 0 {
		fragment = "?" + strings.Join(parameters, "&") + fragment
	}
	return escapeExcept(fragment, "%?#&=,:;")
}

// splitID returns a module's file name and query. A virtual module has both in its path.
func splitID(module *plugin.Module) (string, query) {
	if at := strings.IndexByte(module.Path, '?'); at >= 0 && module.Namespace == virtualNamespace {
		return module.Path[:at], query(module.Path[at:])
	}
	return module.Path, query(module.Suffix)
}
