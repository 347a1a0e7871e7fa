// Package lowercss does for older browsers what esbuild's lowering of CSS leaves out or gets wrong: light-dark(), and the
// order of declarations that follow a nested rule.
package lowercss

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"

	"github.com/esvue/esvue/internal/text/splice"
)

// Options say what the browsers lack.
type Options struct{ Nesting, LightDark bool }

// light-dark(a, b) becomes "var(--light, a) var(--dark, b)", and each color-scheme leaves one of the two variables without
// a value, so that its fallback counts, and the other empty. The names are those that Lightning CSS uses, since sheets
// that it has lowered may be on the same page.
const (
	light, dark = "--lightningcss-light", "--lightningcss-dark"
	lightScheme = ";" + light + ":initial;" + dark + ": "
	darkScheme  = ";" + light + ": ;" + dark + ":initial"
)

// Lower returns a sheet that means the same, with every line where it was. It may nest rules, which is for esbuild to lower.
func Lower(sheet string, options Options) string {
	options.LightDark = options.LightDark && (strings.Contains(sheet, "light-dark(") || strings.Contains(sheet, "color-scheme"))
	options.Nesting = options.Nesting && hasDeclarationAfterBlock(sheet)
	if options == (Options{}) {
		return sheet
	}
	l := lowering{Options: options, editor: splice.Editor{Source: sheet}, blocks: []block{{}}}
	lexer := css.NewLexer(parse.NewInputString(sheet))
	for at := 0; ; {
		kind, data := lexer.Next()
		if kind == css.ErrorToken {
			break
		}
		l.take(token{kind, sheet[at : at+len(data)], int32(at)})
		at += len(data)
	}
	lowered, _ := l.editor.Apply(false)
	return lowered
}

// hasDeclarationAfterBlock spares nearly all sheets the lexer: they have no "}" with a ":" and then a ";" or "}" after it.
func hasDeclarationAfterBlock(sheet string) bool {
	for after := range strings.SplitSeq(sheet, "}") {
		next, _, opensBlock := strings.Cut(after, "{")
		isSelector := opensBlock && !strings.Contains(next, ";") && !strings.HasPrefix(strings.TrimSpace(next), "--")
		if strings.Contains(next, ":") && !isSelector {
			return true
		}
	}
	return false
}

type token struct {
	kind  css.TokenType
	text  string
	start int32
}

func (t token) end() int32 { return t.start + int32(len(t.text)) }

type block struct {
	inStyleRule bool // it is a style rule's, or a conditional rule's inside one
	isKeyframes bool
	hasRule     bool
}

type lowering struct {
	Options
	editor    splice.Editor
	blocks    []block
	statement []token // so far, without space and comments
	braces    int     // open inside a custom property's value
}

func (l *lowering) take(t token) {
	isCustomProperty := len(l.statement) > 1 && strings.HasPrefix(l.statement[0].text, "--")
	switch {
	case t.kind == css.WhitespaceToken || t.kind == css.CommentToken:
	case t.kind == css.LeftBraceToken && isCustomProperty:
		l.braces++
		l.statement = append(l.statement, t)
	case l.braces > 0:
		if t.kind == css.RightBraceToken {
			l.braces--
		}
		l.statement = append(l.statement, t)
	case t.kind == css.LeftBraceToken:
		l.openBlock()
	case t.kind == css.SemicolonToken:
		l.endStatement()
	case t.kind == css.RightBraceToken:
		l.endStatement()
		l.blocks = l.blocks[:max(len(l.blocks)-1, 1)]
	default:
		l.statement = append(l.statement, t)
	}
}

func (l *lowering) openBlock() {
	outer := &l.blocks[len(l.blocks)-1]
	outer.hasRule = true
	inner := block{inStyleRule: !outer.isKeyframes}
	if len(l.statement) > 0 && l.statement[0].kind == css.AtKeywordToken {
		inner = block{inStyleRule: outer.inStyleRule, isKeyframes: strings.HasSuffix(l.statement[0].text, "keyframes")}
	}
	l.blocks, l.statement = append(l.blocks, inner), l.statement[:0]
}

func (l *lowering) endStatement() {
	declaration, around := l.statement, l.blocks[len(l.blocks)-1]
	l.statement = l.statement[:0]
	if len(declaration) < 3 || declaration[1].kind != css.ColonToken || len(l.blocks) == 1 {
		return
	}
	start, end := declaration[0].start, declaration[len(declaration)-1].end()
	var before, after string
	if l.LightDark {
		l.lowerLightDark(declaration[2:])
		if around.inStyleRule && strings.EqualFold(declaration[0].text, "color-scheme") {
			after = schemeOf(declaration[2:])
		}
	}
	// esbuild would move it ahead of the nested rules, which then win.
	if l.Nesting && around.inStyleRule && around.hasRule {
		before, after = "&{", after+"}"
	}
	if before+after != "" {
		l.editor.InsertAfter(start, before)
		l.editor.InsertBefore(end, after)
	}
}

// schemeOf returns what is to follow a value of color-scheme.
func schemeOf(value []token) string {
	has := func(keyword string) bool {
		return slices.ContainsFunc(value, func(t token) bool { return strings.EqualFold(t.text, keyword) })
	}
	switch {
	case has("light") && has("dark"):
		return lightScheme + ";@media (prefers-color-scheme:dark){" + darkScheme[1:] + "}"
	case has("light"):
		return lightScheme
	case has("dark"):
		return darkScheme
	}
	return ""
}

func (l *lowering) lowerLightDark(value []token) {
	var isLightDark []bool // for each open parenthesis
	for _, t := range value {
		switch last := len(isLightDark) - 1; {
		case t.kind == css.FunctionToken && strings.EqualFold(t.text, "light-dark("):
			isLightDark = append(isLightDark, true)
			l.editor.Replace(t.start, t.end(), "var("+light+",")
		case t.kind == css.FunctionToken || t.kind == css.LeftParenthesisToken:
			isLightDark = append(isLightDark, false)
		case last < 0:
		case t.kind == css.CommaToken && isLightDark[last]:
			l.editor.Replace(t.start, t.end(), ") var("+dark+",")
		case t.kind == css.RightParenthesisToken:
			isLightDark = isLightDark[:last]
		}
	}
}
