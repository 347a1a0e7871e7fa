package css

import (
	"iter"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/text/casing"
)

// A Var is the JavaScript expression of one v-bind().
type Var struct {
	Expr      string // without the quotes and spaces around it
	diag.Span        // the argument of v-bind() in the scanned text
}

// Vars lists each v-bind() in the text of a style block, in order and with repeats. The text may be in any style
// language: it is not parsed, and both kinds of comment are skipped.
func Vars(source string) []Var {
	if !strings.Contains(source, "v-bind") {
		return nil
	}
	text, cuts := withoutComments(source)
	var vars []Var
	removed := 0
	for call := range bindCalls(text) {
		for len(cuts) > 0 && cuts[0].at <= call.arg {
			removed, cuts = removed+cuts[0].size, cuts[1:]
		}
		span := diag.Span{Start: int32(call.arg + removed), End: int32(call.end - 1 + removed)}
		vars = append(vars, Var{Expr: call.expr(text), Span: span})
	}
	return vars
}

// UsesSlotted reports whether the text of a scoped block, in any style language, styles slot content.
func UsesSlotted(source string) bool {
	return strings.Contains(source, ":slotted(") || strings.Contains(source, "::v-slotted(")
}

// VarName names the custom property, without "--", that carries a v-bind() expression. The id has no "data-v-".
// In development the name holds backslashes, and Vue pastes it between double quotes in scripts as it is; with ssr
// they are doubled, so that they survive that.
func VarName(id, expr string, production, ssr bool) string {
	if production {
		name := hashSum(id + expr)
		if name[0] <= '9' {
			return "v" + name
		}
		return name
	}
	name := make([]byte, 0, len(id)+len(expr)+8)
	name = append(append(name, id...), '-')
	for _, c := range []byte(expr) {
		if strings.IndexByte(" !\"#$%&'()*+,./:;<=>?@[\\]^`{|}~", c) >= 0 {
			name = append(name, '\\')
			if ssr {
				name = append(name, '\\')
				if c == '"' || c == '\\' {
					name = append(name, '\\')
				}
			}
		}
		if c < ' ' { // a name in CSS cannot hold a tab or a line break
			c = '_'
		}
		name = append(name, c)
	}
	return string(name)
}

// hashSum gives what npm's hash-sum gives for a string, because Vue names production variables with it.
func hashSum(text string) string {
	var sum int64
	for _, part := range [...]string{"[object String]", "string", text} {
		if part == "" {
			continue
		}
		h := int32(sum)
		for _, unit := range utf16.Encode([]rune(part)) {
			h = h*31 + int32(unit)
		}
		if sum = int64(h); sum < 0 {
			sum *= -2
		}
	}
	hex := strconv.FormatInt(sum, 16)
	return "00000000"[min(len(hex), 8):] + hex
}

// A bindCall is text[start:end], a whole "v-bind(…)", whose argument starts at arg.
type bindCall struct{ start, arg, end int }

func (c bindCall) expr(text string) string {
	expr := strings.TrimFunc(text[c.arg:c.end-1], js.IsSpace)
	if n := len(expr); n > 0 && (expr[0] == '"' || expr[0] == '\'') && expr[n-1] == expr[0] {
		return expr[1:max(n-1, 1)]
	}
	return expr
}

// maxOpenCalls bounds the v-bind( that never close, since each costs a scan to the end of the text.
const maxOpenCalls = 64

func bindCalls(text string) iter.Seq[bindCall] {
	return func(yield func(bindCall) bool) {
		for at, open := 0, 0; open < maxOpenCalls; {
			found := strings.Index(text[at:], "v-bind")
			if found < 0 {
				return
			}
			start := at + found
			rest := strings.TrimLeftFunc(text[start+len("v-bind"):], js.IsSpace)
			if at = len(text) - len(rest); !strings.HasPrefix(rest, "(") {
				continue
			}
			size := argumentSize(rest[1:])
			if size < 0 {
				open++
				continue
			}
			call := bindCall{start: start, arg: at + 1, end: at + size + 2}
			if !yield(call) {
				return
			}
			at = call.end
		}
	}
}

// argumentSize finds the parenthesis that closes a v-bind(, or gives -1. As in Vue, a backslash escapes nothing.
func argumentSize(text string) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; c {
		case '"', '\'':
			size := strings.IndexByte(text[i+1:], c)
			if size < 0 {
				return -1
			}
			i += size + 1
		case '(':
			depth++
		case ')':
			if depth--; depth < 0 {
				return i
			}
		}
	}
	return -1
}

// A cut says that size bytes were removed at an offset of the shortened text.
type cut struct{ at, size int }

// withoutComments removes block and line comments, but not their lookalikes in strings and unquoted URLs.
// It cannot use the CSS lexer, since the text may be Sass, Less or Stylus.
func withoutComments(source string) (string, []cut) {
	var text strings.Builder
	var cuts []cut
	copied := 0
	for i := 0; i < len(source); {
		switch rest := source[i:]; rest[0] {
		case '/':
			size := commentSize(rest)
			if size > 0 {
				text.WriteString(source[copied:i])
				cuts = append(cuts, cut{text.Len(), size})
				copied = i + size
			}
			i += max(size, 1)
		case '"', '\'':
			i += 1 + skipTo(rest[1:], rest[:1]+"\r\n")
		case '\\':
			i += 2
		case '(':
			arg := strings.TrimLeft(rest[1:], spaces)
			if i++; endsInURL(source[:i-1]) && arg != "" && arg[0] != '"' && arg[0] != '\'' {
				i += skipTo(rest[1:], ")")
			}
		default:
			i++
		}
	}
	if cuts == nil {
		return source, nil
	}
	text.WriteString(source[copied:])
	return text.String(), cuts
}

const spaces = " \t\n\r\f"

// commentSize measures the comment that text starts with, and is 0 if there is none.
func commentSize(text string) int {
	switch {
	case strings.HasPrefix(text, "/*"):
		if end := strings.Index(text[2:], "*/"); end >= 0 {
			return end + 4
		}
	case strings.HasPrefix(text, "//"):
		if end := strings.IndexAny(text, "\r\n"); end >= 0 {
			return end
		}
	default:
		return 0
	}
	return len(text)
}

// skipTo gives the offset after the first unescaped byte of stops.
func skipTo(text, stops string) int {
	for i := 0; i < len(text); i++ {
		switch {
		case strings.HasPrefix(text[i:], "\\\r\n"):
			i += 2
		case text[i] == '\\':
			i++
		case strings.IndexByte(stops, text[i]) >= 0:
			return i + 1
		}
	}
	return len(text)
}

func endsInURL(text string) bool {
	n := len(text) - len("url")
	return n >= 0 && strings.EqualFold(text[n:], "url") && (n == 0 || text[n-1] != '\\' && !isNameByte(text[n-1]))
}

func isNameByte(c byte) bool { return casing.IsWord(c) || c == '-' || c >= 0x80 }

// bindVars turns each v-bind() in a declaration into a var().
func (s *sheet) bindVars() {
	for i := range s.nodes {
		n := &s.nodes[i]
		if n.kind != declarationNode || !n.edited && !strings.Contains(s.raw(n.value), "v-bind") {
			continue
		}
		value, out, copied := s.value(n), s.scratch[:0], 0
		for call := range bindCalls(value) {
			out = append(append(out, value[copied:call.start]...), "var(--"...)
			out = append(append(out, VarName(s.options.ID, call.expr(value), s.options.Production, false)...), ')')
			copied = call.end
		}
		if s.scratch = out; copied > 0 {
			n.edit(string(out) + value[copied:])
		}
	}
}
