// Package urls reads and writes the URLs, bases and queries by which an app names its files.
package urls

import (
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
)

// RelativeBase is the Base of output that works under any path.
const RelativeBase = "./"

// NormalizeBase gives a base its slashes, and escapes what could end the string or attribute that it is written into.
func NormalizeBase(base string, dev bool) string {
	if parsed, err := url.Parse(base); dev && err == nil && parsed.Host != "" {
		base = parsed.Path
	}
	if base == "." || base == RelativeBase {
		if dev {
			return "/"
		}
		return RelativeBase
	}
	if !IsRemote(base) {
		base = path.Join("/", base)
	}
	return EscapeExcept(strings.TrimSuffix(base, "/")+"/", "%:")
}

// Escape makes a path safe as a URL, in any quotes of JavaScript, CSS and HTML, or in none.
func Escape(path string) string {
	return EscapeExcept(path, "")
}

// EscapeExcept is Escape, but leaves the kept characters too.
func EscapeExcept(text, kept string) string {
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

// Unescape decodes a URL's path. One with a stray "%" names a file that has it.
func Unescape(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		return decoded
	}
	return text
}

// IsRemote reports whether a URL has a scheme or a host of its own.
func IsRemote(text string) bool {
	scheme, rest, _ := strings.Cut(text, ":")
	if len(scheme) > 1 && strings.HasPrefix(rest, "//") && !strings.Contains(scheme, "/") {
		return true
	}
	return strings.HasPrefix(text, "//") || strings.EqualFold(scheme, "data") || scheme == "blob" || scheme == "about"
}

// Split divides a URL before its query or fragment.
func Split(text string) (path, suffix string) {
	if at := strings.IndexAny(text, "?#"); at >= 0 {
		return text[:at], text[at:]
	}
	return text, ""
}

// Relative leads from the output file host to another.
func Relative(host, file string) string {
	from, to := strings.Split(host, "/"), strings.Split(file, "/")
	for len(from) > 1 && len(to) > 1 && from[0] == to[0] {
		from, to = from[1:], to[1:]
	}
	up := strings.Repeat("../", len(from)-1)
	if up == "" {
		up = "./"
	}
	return up + Escape(strings.Join(to, "/"))
}

// A Query is what follows a file's name in an import or URL: "?url", "?inline#icon".
type Query string

// Parts returns the parameters, and the fragment with its "#".
func (q Query) Parts() (parameters []string, fragment string) {
	text := string(q)
	if at := strings.IndexByte(text, '#'); at >= 0 {
		text, fragment = text[:at], text[at:]
	}
	if text == "" {
		return nil, fragment
	}
	return strings.Split(text[1:], "&"), fragment
}

// Has reports whether there is a parameter without a value.
func (q Query) Has(flag string) bool {
	parameters, _ := q.Parts()
	return slices.Contains(parameters, flag) || slices.Contains(parameters, flag+"=")
}

// Remainder is the query without the flags that are meant for the build.
func (q Query) Remainder() string {
	parameters, fragment := q.Parts()
	if len(parameters) == 1 && parameters[0] == "" {
		return "?" + EscapeExcept(fragment, "%#") // as in "font.eot?#iefix"
	}
	parameters = slices.DeleteFunc(parameters, func(name string) bool {
		return name == "url" || name == "inline" || name == "no-inline"
	})
	if len(parameters) > 0 {
		fragment = "?" + strings.Join(parameters, "&") + fragment
	}
	return EscapeExcept(fragment, "%?#&=,:;")
}

// IsOwn reports whether a URL may name a file of the project.
func IsOwn(url string) bool {
	return url != "" && url[0] != '#' && !IsRemote(url) && !HasAction(url)
}

// HasAction reports whether a server's template fills in part of a text.
func HasAction(text string) bool {
	return strings.Contains(text, "{{") || strings.Contains(text, "[{[") || strings.Contains(text, "{%") ||
		strings.Contains(text, "<%") || strings.Contains(text, "<?")
}
