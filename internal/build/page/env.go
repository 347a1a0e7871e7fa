package page

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/build/config"
	"github.com/esvue/esvue/internal/text/splice"
)

// fillEnv replaces each %NAME% of a public variable. A value stays text: it is escaped for where it stands.
func fillEnv(c *config.Config, file *diag.File) (string, diag.List) {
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
		if value, ok := c.Env[name]; ok {
			if places == nil {
				places = &placeFinder{page: text, elements: scanElements(text)}
			}
			editor.Replace(int32(start), int32(end), places.escape(config.TextOf(value), start))
			at = end
		} else if config.IsName(name) && slices.ContainsFunc(c.EnvPrefix, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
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

	code      codeScanner     // of the current script or style, or of attribute
	attribute *attribute      // the last one that held code
	decoded   strings.Builder // its value, as the browser reads it
	decodedTo int             // the offset that decoded has reached
}

func (f *placeFinder) escape(value string, at int) string {
	for len(f.elements) > 0 && f.elements[0].end <= at {
		f.elements, f.code = f.elements[1:], codeScanner{}
	}
	if len(f.elements) == 0 || at < f.elements[0].start {
		return html.EscapeString(value)
	}
	current := &f.elements[0]
	if current.textStart <= at && at < current.textEnd {
		if f.attribute != nil {
			f.attribute, f.code = nil, codeScanner{}
		}
		return f.code.escape(value, f.page[current.textStart:at], current.name == "script")
	}
	i := slices.IndexFunc(current.attributes, func(a attribute) bool { return a.valueStart <= at && at < a.valueEnd })
	if i >= 0 {
		value = f.escapeInAttribute(value, &current.attributes[i], at)
		if current.attributes[i].quoted {
			return html.EscapeString(value)
		}
	}
	return escapeRunes(value, "\"'&<> \t\r\n", "&#%d;")
}

// escapeInAttribute escapes a value for the language of an attribute, which the browser reads after decoding the HTML.
func (f *placeFinder) escapeInAttribute(value string, a *attribute, at int) string {
	if f.attribute != a {
		f.attribute, f.code, f.decodedTo = a, codeScanner{}, a.valueStart
		f.decoded.Reset()
	}
	f.decoded.WriteString(html.UnescapeString(f.page[f.decodedTo:at]))
	f.decodedTo = at
	before := f.decoded.String()
	scheme, _, hasScheme := strings.Cut(before, ":")
	switch {
	case strings.HasPrefix(a.name, "on"), a.name == "style":
		return f.code.escape(value, before, a.name != "style")
	case a.name == "srcdoc":
		return html.EscapeString(value)
	case hasScheme && strings.EqualFold(strings.TrimSpace(scheme), "javascript"):
		return strings.ReplaceAll(f.code.escape(value, before, true), "%", "%25")
	}
	return value
}

// A codeScanner follows the strings and comments of a growing piece of JavaScript or CSS.
type codeScanner struct {
	text    string
	scanned int      // how far text has been read
	closer  string   // what ends the string or comment that is open there, or ""
	braces  []string // the closer to go back to after each open brace, which may be a template's
}

// escape prepares a value to follow the code before it.
func (s *codeScanner) escape(value, before string, isScript bool) string {
	format := `\%06x `
	if isScript {
		format = `\u%04x`
	}
	s.text = before
	s.scan(isScript)
	switch s.closer {
	case "":
		return escapeRunes(value, "<", format) // it stands for code, such as a number or JSON
	case "*/":
		return escapeRunes(value, "<*", format)
	}
	return escapeRunes(value, "\"'`$\\<\t\r\n\u2028\u2029", format)
}

func (s *codeScanner) scan(isScript bool) {
	for ; s.scanned < len(s.text); s.scanned++ {
		switch rest := s.text[s.scanned:]; {
		case s.closer == "" && isScript && s.scanScript(rest):
		case s.closer != "" && strings.HasPrefix(rest, s.closer), rest[0] == '\n' && (s.closer == `"` || s.closer == "'"):
			s.scanned += len(s.closer) - 1
			s.closer = ""
		case rest[0] == '\\':
			s.scanned++
		case s.closer == "`" && strings.HasPrefix(rest, "${"):
			s.scanned++
			s.closer, s.braces = "", append(s.braces, "`")
		case s.closer != "":
		case rest[0] == '"' || rest[0] == '\'' || rest[0] == '`':
			s.closer = rest[:1]
		case strings.HasPrefix(rest, "/*"):
			s.scanned++
			s.closer = "*/"
		}
	}
}

// scanScript takes what only JavaScript has from the start of some code, and reports whether there was any.
func (s *codeScanner) scanScript(code string) bool {
	switch last := len(s.braces) - 1; {
	case code[0] == '{':
		s.braces = append(s.braces, "")
	case code[0] == '}' && last >= 0:
		s.closer, s.braces = s.braces[last], s.braces[:last]
	case strings.HasPrefix(code, "//"):
		s.closer = "\n"
	case code[0] == '/' && !strings.HasPrefix(code, "/*") && wantsOperand(s.text[:s.scanned]):
		s.scanned += regexpEnd(code)
	default:
		return false
	}
	return true
}

// wantsOperand reports whether a slash after some code surely starts a regular expression.
func wantsOperand(code string) bool {
	code = strings.TrimRight(code, " \t\r\n")
	return code == "" || strings.IndexByte("(,=:[!&|?{;>", code[len(code)-1]) >= 0 || strings.HasSuffix(code, "return")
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
