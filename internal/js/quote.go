package js

import (
	"unicode/utf8"

	"github.com/esvue/esvue/internal/text/swar"
)

// Quote returns s as a string literal; see AppendQuoted.
func Quote(s string) string {
	var buf [64]byte
	return string(AppendQuoted(buf[:0], s))
}

// AppendQuoted appends s as a string literal of both JavaScript and JSON. It writes what JSON.stringify
// does, except that U+2028 and U+2029 are escaped too. Bytes that are not UTF-8 become U+FFFD, but for
// the lone surrogates that StringValue can return, which are escaped.
func AppendQuoted(dst []byte, s string) []byte {
	dst = append(dst, '"')
	done := 0
	for i := 0; i < len(s); {
		if i += plainRun(s[i:]); i == len(s) {
			break
		}
		if s[i] == '\n' { // by far the most common, and worth a way without a call
			dst = append(append(dst, s[done:i]...), '\\', 'n')
			i++
			done = i
			continue
		}
		r, size := rune(s[i]), 1
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRuneInString(s[i:])
			if size > 1 && !isLineBreak(r) {
				i += size
				continue
			}
			if surrogate, ok := loneSurrogate(s[i:]); ok {
				r, size = surrogate, 3
			}
		}
		dst = appendEscape(append(dst, s[done:i]...), r)
		i += size
		done = i
	}
	return append(append(dst, s[done:]...), '"')
}

// AppendComma readies an array literal for its next item.
func AppendComma(array []byte) []byte {
	if array[len(array)-1] == '[' {
		return array
	}
	return append(array, ',')
}

// plainRun counts the bytes at the start of s that are ASCII and need no escape.
func plainRun(s string) int {
	i := 0
	for ; i+swar.Size <= len(s); i += swar.Size {
		word := swar.Load(s[i:])
		if found := word.Below(' ') | word.Equal('"') | word.Equal('\\') | word.NotASCII(); found != 0 {
			return i + found.First()
		}
	}
	for i < len(s) && s[i]-' ' < utf8.RuneSelf-' ' && s[i] != '"' && s[i] != '\\' {
		i++
	}
	return i
}

func appendEscape(dst []byte, r rune) []byte {
	const hex = "0123456789abcdef"
	switch r {
	case '"', '\\':
		return append(dst, '\\', byte(r))
	case '\b', '\t', '\n', '\f', '\r':
		return append(dst, '\\', "btn fr"[r-'\b'])
	}
	return append(dst, '\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
}

// loneSurrogate decodes half of a surrogate pair, written as UTF-8 would write any other code point.
func loneSurrogate(s string) (rune, bool) {
	if len(s) < 3 || s[0] != 0xed || s[1]&0xe0 != 0xa0 || s[2]&0xc0 != 0x80 {
		return 0, false
	}
	return 0xd000 | rune(s[1]&0x3f)<<6 | rune(s[2]&0x3f), true
}
