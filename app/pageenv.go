package app

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/splice"
)

// fillEnv replaces each %NAME% of a public variable. A value stays text: it is escaped for where it stands.
func (p *Project) fillEnv(file *diag.File) (string, diag.List) {
	text := file.Text
	editor := splice.Editor{Source: text}
	var warnings diag.List
	var places *placeFinder
	for at := 0; ; {
		skipped := strings.IndexByte(text[at:], '%')
		if skipped < 0 {
			break
		}
		start := at + skipped
		at = start + 1
		length := strings.IndexByte(text[at:], '%')
		if length < 0 {
			break
		}
		name, end := text[at:at+length], at+length+1
		if value, ok := p.env[name]; ok {
			if places == nil {
				places = &placeFinder{page: text, elements: scanElements(text)}
			}
			editor.Replace(int32(start), int32(end), places.escape(textOf(value), start))
			at = end
		} else if isName(name) && slices.ContainsFunc(p.options.EnvPrefix, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			message := fmt.Sprintf("no variable %s is set, so %%%s%% stays as it is", name, name)
			warnings = append(warnings, diag.Diagnostic{File: file, Span: spanOf(start, end), Message: message, Warning: true})
		}
	}
	text, _ = editor.Apply(false)
	return text, warnings
}

// A placeFinder tells what kind of text surrounds each of a rising series of offsets.
type placeFinder struct {
	page     string
	elements []element // those that have not ended yet

	scanned int      // how far the current script or style has been read
	closer  string   // what ends the string or comment that is open there, or ""
	braces  []string // the closer to go back to after each open brace, which may be a template's
}

func (f *placeFinder) escape(value string, at int) string {
	for len(f.elements) > 0 && f.elements[0].end <= at {
		f.elements, f.closer, f.braces = f.elements[1:], "", nil
	}
	if len(f.elements) == 0 || at < f.elements[0].start {
		return html.EscapeString(value)
	}
	current := &f.elements[0]
	if at < current.textStart || at >= current.textEnd {
		if slices.ContainsFunc(current.attributes, func(a attribute) bool { return a.quoted && a.valueStart <= at && at < a.valueEnd }) {
			return html.EscapeString(value)
		}
		return escapeRunes(value, "\"'&<> \t\r\n", "&#%d;")
	}

	format := `\u%04x`
	if current.name == "style" {
		format = `\%06x `
	}
	if f.scan(max(f.scanned, current.textStart), at, current.name == "script"); f.closer == "" {
		return escapeRunes(value, "<", format) // it stands for code, such as a number or JSON
	}
	if f.closer == "*/" {
		return escapeRunes(value, "<*", format)
	}
	return escapeRunes(value, "\"'`$\\<\t\r\n\u2028\u2029", format)
}

// scan follows the strings and comments of page[from:to].
func (f *placeFinder) scan(from, to int, isScript bool) {
	for f.scanned = from; f.scanned < to; f.scanned++ {
		switch rest := f.page[f.scanned:to]; {
		case f.closer == "" && isScript && f.scanScript(rest):
		case f.closer != "" && strings.HasPrefix(rest, f.closer), rest[0] == '\n' && (f.closer == `"` || f.closer == "'"):
			f.scanned += len(f.closer) - 1
			f.closer = ""
		case rest[0] == '\\':
			f.scanned++
		case f.closer == "`" && strings.HasPrefix(rest, "${"):
			f.scanned++
			f.closer, f.braces = "", append(f.braces, "`")
		case f.closer != "":
		case rest[0] == '"' || rest[0] == '\'' || rest[0] == '`':
			f.closer = rest[:1]
		case strings.HasPrefix(rest, "/*"):
			f.scanned++
			f.closer = "*/"
		}
	}
}

// scanScript takes what only JavaScript has from the start of some code, and reports whether there was any.
func (f *placeFinder) scanScript(code string) bool {
	switch last := len(f.braces) - 1; {
	case code[0] == '{':
		f.braces = append(f.braces, "")
	case code[0] == '}' && last >= 0:
		f.closer, f.braces = f.braces[last], f.braces[:last]
	case strings.HasPrefix(code, "//"):
		f.closer = "\n"
	case code[0] == '/' && !strings.HasPrefix(code, "/*") && wantsOperand(f.page[:f.scanned]):
		f.scanned += regexpEnd(code)
	default:
		return false
	}
	return true
}

// wantsOperand reports whether a slash after some code surely starts a regular expression.
func wantsOperand(code string) bool {
	code = strings.TrimRight(code, " \t\r\n") // the script's own tag is left
	return strings.IndexByte("(,=:[!&|?{;>", code[len(code)-1]) >= 0 || strings.HasSuffix(code, "return")
}

// regexpEnd returns the offset of the slash that ends the regular expression which code starts with, or of its line's end.
func regexpEnd(code string) int {
	inClass := false
	for i := 1; i < len(code); i++ {
		switch c := code[i]; {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '\n' || c == '/' && !inClass:
			return i
		}
	}
	return len(code) - 1
}

func escapeRunes(text, special, format string) string {
	var escaped strings.Builder
	for _, r := range text {
		if strings.ContainsRune(special, r) {
			fmt.Fprintf(&escaped, format, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}
