package js

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// StringValue returns the value of a StringLiteral or a TemplateElement, with its escapes decoded.
// For any other node it returns Text, so it also gives the name of a key or of an import.
func StringValue(n *Node) string {
	switch n.Kind {
	case StringLiteral:
		return unescape(n.Text[1 : len(n.Text)-1])
	case TemplateElement:
		return unescape(strings.ReplaceAll(strings.ReplaceAll(n.Text, "\r\n", "\n"), "\r", "\n"))
	}
	return n.Text
}

// NumberValue returns the value of a NumericLiteral.
func NumberValue(n *Node) float64 {
	text := strings.ReplaceAll(n.Text, "_", "")
	base, digits := radix(text), ""
	switch {
	case base != 10:
		digits = text[2:]
	case text[0] == '0' && strings.Trim(text, "01234567") == "":
		base, digits = 8, text
	default:
		value, _ := strconv.ParseFloat(text, 64) // out of range is infinity, in JavaScript too
		return value
	}
	value := 0.0
	for i := range len(digits) {
		value = value*float64(base) + float64(digitValue(digits[i]))
	}
	return value
}

// FormatNumber writes a number as JavaScript's String does.
func FormatNumber(f float64) string {
	switch size := math.Abs(f); {
	case f == 0:
		return "0"
	case math.IsInf(f, 1):
		return "Infinity"
	case math.IsInf(f, -1):
		return "-Infinity"
	case size < 1e-6 || size >= 1e21:
		return strings.Replace(strconv.FormatFloat(f, 'e', -1, 64), "e-0", "e-", 1)
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}

// radix returns the base that the prefix of a number selects.
func radix(s string) int {
	if len(s) > 1 && s[0] == '0' {
		switch s[1] | 0x20 {
		case 'x':
			return 16
		case 'o':
			return 8
		case 'b':
			return 2
		}
	}
	return 10
}

func unescape(s string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	out := make([]byte, 0, len(s))
	for {
		plain, rest, found := strings.Cut(s, `\`)
		out = append(out, plain...)
		if !found {
			return string(out)
		}
		r, size := decodeEscape(rest)
		s = rest[size:]
		if utf16.IsSurrogate(r) && strings.HasPrefix(s, `\u`) {
			low, size := decodeEscape(s[1:])
			if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
				r, s = pair, s[1+size:]
			}
		}
		switch {
		case utf16.IsSurrogate(r):
			out = append(out, 0xed, 0x80|byte(r>>6&0x3f), 0x80|byte(r&0x3f))
		case r >= 0:
			out = utf8.AppendRune(out, r)
		}
	}
}

// What decodeEscape returns in place of a character.
const (
	lineContinuation rune = -1
	badEscape        rune = -2
)

// decodeEscape reads the escape sequence at the start of s, which follows a backslash.
func decodeEscape(s string) (r rune, size int) {
	r, size = utf8.DecodeRuneInString(s)
	switch r {
	case 'b', 't', 'n', 'v', 'f', 'r':
		return '\b' + rune(strings.IndexByte("btnvfr", s[0])), 1
	case '\r', '\n', lineSeparator, paragraphSeparator:
		if strings.HasPrefix(s, "\r\n") {
			size = 2
		}
		return lineContinuation, size
	case '0', '1', '2', '3', '4', '5', '6', '7':
		for r -= '0'; size < min(3, len(s)) && r < 0o40 && digitValue(s[size]) < 8; size++ {
			r = r*8 + rune(s[size]-'0')
		}
	case 'x':
		return decodeHex(s, 1, 3, 3)
	case 'u':
		if !strings.HasPrefix(s, "u{") {
			return decodeHex(s, 1, 5, 5)
		}
		end := 2
		for end < len(s) && digitValue(s[end]) < 16 {
			end++
		}
		if !strings.HasPrefix(s[end:], "}") {
			return badEscape, 1
		}
		return decodeHex(s, 2, end, end+1)
	}
	return r, size
}

// decodeHex reads the code point in s[start:end], of an escape sequence of the given size.
func decodeHex(s string, start, end, size int) (rune, int) {
	if end <= len(s) {
		if value, err := strconv.ParseUint(s[start:end], 16, 32); err == nil && value <= utf8.MaxRune {
			return rune(value), size
		}
	}
	return badEscape, 1
}

// ImportedName returns the export that a specifier takes from another module, or "*" for a namespace.
func ImportedName(specifier *Node) string {
	switch specifier.Kind {
	case ImportDefaultSpecifier:
		return "default"
	case ImportNamespaceSpecifier, ExportNamespaceSpecifier:
		return "*"
	}
	return StringValue(specifier.Left)
}
