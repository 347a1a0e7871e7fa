// Package casing converts names between kebab-case, camelCase and PascalCase, as Vue does.
package casing

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Camelize turns "foo-bar" into "fooBar".
func Camelize(name string) string {
	if strings.IndexByte(name, '-') < 0 {
		return name
	}
	return string(AppendCamelized(make([]byte, 0, 64), name))
}

// AppendCamelized appends Camelize(name).
func AppendCamelized(dst []byte, name string) []byte {
	for i := 0; i < len(name); i++ {
		c := name[i]
		if c == '-' && i+1 < len(name) && IsWord(name[i+1]) {
			i++
			if c = name[i]; 'a' <= c && c <= 'z' {
				c -= 'a' - 'A'
			}
		}
		dst = append(dst, c)
	}
	return dst
}

// Capitalize turns "fooBar" into "FooBar".
func Capitalize(name string) string {
	if first, _ := utf8.DecodeRuneInString(name); unicode.ToUpper(first) == first {
		return name
	}
	return string(AppendCapitalized(make([]byte, 0, 64), name))
}

// AppendCapitalized appends Capitalize(name).
func AppendCapitalized(dst []byte, name string) []byte {
	first, size := utf8.DecodeRuneInString(name)
	if first == utf8.RuneError {
		return append(dst, name...)
	}
	return append(utf8.AppendRune(dst, unicode.ToUpper(first)), name[size:]...)
}

// Hyphenate turns "fooBar" into "foo-bar".
func Hyphenate(name string) string {
	out := make([]byte, 0, 64)
	for i := range len(name) {
		if c := name[i]; 'A' <= c && c <= 'Z' && i > 0 && IsWord(name[i-1]) {
			out = append(out, '-')
		}
		out = append(out, name[i])
	}
	return strings.ToLower(string(out))
}

// IsWord reports whether c is an ASCII letter, a digit or an underscore.
func IsWord(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_'
}
