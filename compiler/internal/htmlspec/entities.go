package htmlspec

import (
	"html"
	"strings"
	"unicode/utf8"
)

// AppendEscaped appends text with the entities that Vue's runtime writes; html.EscapeString spells the quote otherwise.
func AppendEscaped(dst []byte, text string) []byte {
	from := 0
	for i := range len(text) {
		var entity string
		switch text[i] {
		case '"':
			entity = "&quot;"
		case '&':
			entity = "&amp;"
		case '\'':
			entity = "&#39;"
		case '<':
			entity = "&lt;"
		case '>':
			entity = "&gt;"
		default:
			continue
		}
		dst = append(append(dst, text[from:i]...), entity...)
		from = i + 1
	}
	return append(dst, text[from:]...)
}

// Unescape decodes the character references in text. In an attribute's value a name without its semicolon
// counts only where no letter, digit or "=" follows, so that query strings survive.
func Unescape(text string, inAttribute bool) string {
	var out []byte
	from := 0
	for at := 0; ; {
		next := strings.IndexByte(text[at:], '&')
		if next < 0 {
			break
		}
		at += next
		decoded, size := reference(text[at:], inAttribute)
		if size == 0 {
			at++
			continue
		}
		out = append(append(out, text[from:at]...), decoded...)
		at += size
		from = at
	}
	if from == 0 {
		return text
	}
	return string(append(out, text[from:]...))
}

// reference decodes what follows the "&" that text starts with. The size is 0 if it is no reference.
func reference(text string, inAttribute bool) (decoded string, size int) {
	if strings.HasPrefix(text, "&#") {
		return numericReference(text)
	}
	size = 1
	for size < len(text) && isAlphanumeric(text[size]) {
		size++
	}
	if size < len("&lt") {
		return "", 0
	}
	closed := strings.HasPrefix(text[size:], ";")
	if closed {
		size++
	}
	decoded = html.UnescapeString(text[:size])
	// A whole name decodes to one or two characters; more means that only its start was a name.
	characters := utf8.RuneCountInString(decoded)
	whole := closed && characters <= 2 || characters == 1 && !strings.HasPrefix(text[size:], "=")
	if decoded == text[:size] || inAttribute && !whole {
		return "", 0
	}
	return decoded, size
}

func numericReference(text string) (decoded string, size int) {
	prefix, digits := "&#", "0123456789"
	if len(text) > 2 && text[2]|0x20 == 'x' {
		prefix, digits = "&#x", "0123456789abcdefABCDEF"
	}
	size = len(text) - len(strings.TrimLeft(text[len(prefix):], digits))
	if size == len(prefix) {
		return "", 0
	}
	number := strings.TrimLeft(text[len(prefix):size], "0")
	if strings.HasPrefix(text[size:], ";") {
		size++
	}
	if len(number) > 7 { // past Unicode, and html.UnescapeString would overflow
		return string(utf8.RuneError), size
	}
	return html.UnescapeString(prefix + "0" + number + ";"), size
}

func isAlphanumeric(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' }
