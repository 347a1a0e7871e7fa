package preprocess

import (
	"iter"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2/css"

	"github.com/esvue/esvue/diag"
)

// A Reference is a url() or a string, in plain CSS, that names another file.
type Reference struct {
	diag.Span        // the whole token
	URL       string // without CSS's escapes
	Import    bool   // it belongs to an @import rule

	isString bool
}

// With returns the token with another URL, which must hold no double quote, backslash or line break.
func (r Reference) With(url string) string {
	if r.isString {
		return `"` + url + `"`
	}
	return `url("` + url + `")`
}

// References yields the references of plain CSS, or of the declarations in a style attribute.
func References(text string) iter.Seq[Reference] {
	return func(yield func(Reference) bool) {
		// Most sheets have none, and need no lexer.
		if !strings.Contains(text, "url(") && !strings.Contains(text, "URL(") && !strings.Contains(text, "image-set(") && !mayImport(text) {
			return
		}
		for t := range urlTokens(text, false) {
			address, _ := t.address()
			reference := Reference{Span: diag.Span{Start: t.start, End: t.end()}, isString: t.kind == css.StringToken}
			reference.URL = unescape(address)
			reference.Import = strings.HasSuffix(strings.TrimRight(text[:t.start], " \t\r\n"), "@import")
			if !yield(reference) {
				return
			}
		}
	}
}

func unescape(text string) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, `\`)
		if !found && out.Len() == 0 {
			return text
		}
		if out.WriteString(before); rest == "" {
			return out.String()
		}
		digits := min(len(rest)-len(strings.TrimLeft(rest, "0123456789abcdefABCDEF")), 6)
		if code, err := strconv.ParseInt(rest[:digits], 16, 32); err == nil {
			out.WriteRune(rune(code))
			text = strings.TrimPrefix(rest[digits:], " ")
		} else {
			out.WriteByte(rest[0])
			text = rest[1:]
		}
	}
}

// SplitImports takes the @import rules off the start of plain CSS, so that it can follow other sheets in one file, and
// drops its @charset.
func SplitImports(text string) (imports, rest string) {
	if !mayImport(text) && !strings.Contains(text, "@charset") {
		return "", text
	}
	var taken, left strings.Builder
	done := int32(0)
	for _, rule := range leadingImports(text) {
		left.WriteString(text[done:rule.Start])
		if done = rule.End; rule.address != "" {
			taken.WriteString(strings.TrimSuffix(text[rule.Start:rule.End], ";") + ";\n")
		}
	}
	return taken.String(), left.String() + text[done:]
}
