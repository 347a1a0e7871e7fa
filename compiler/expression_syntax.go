package compiler

import (
	"errors"
	"strings"

	"github.com/esvue/esvue/internal/casing"
	"github.com/esvue/esvue/internal/js"
)

// syntax is what a piece of a template is to JavaScript.
type syntax uint8

const (
	asExpression syntax = iota
	asParams
	asStatements
)

// parseExpression gives e the syntax tree of its Content, unless it has that, or is so plain that it needs none.
// Problems go to r, if there is one.
func (a *arena) parseExpression(e *Expr, form syntax, r *reporter) {
	if e.has(isProcessed) || e.has(isParsed) && e.source == e.Content {
		return
	}
	code := e.Content
	e.source, e.ast, e.flags = code, nil, e.flags&^isInvalid|isParsed
	isName := isBareKey(code) || isSimpleIdentifier(code) && js.IsIdentifier(code)
	if isName && form != asParams || form == asExpression && isPlainPath(code) || isBlank(code) {
		return
	}
	var err error
	// Whatever the script's language, Vue reads templates as TypeScript.
	switch opts := (js.Options{TS: true}); {
	case isName:
		if !js.CanNameVariable(code) {
			err = &js.Error{Message: code + " is a reserved word, and cannot name a variable"}
		}
	case form == asParams:
		e.ast, err = a.js.Params(code, 0, len(code), opts)
	case form == asStatements:
		e.ast, err = a.js.Statements(code, 0, len(code), opts)
	default:
		e.ast, err = a.js.Expression(code, 0, len(code), opts)
	}
	if err == nil && !isName && form != asStatements {
		err = refuseLastLineComment(code, a.js.Comments())
	}
	if syntaxError, failed := errors.AsType[*js.Error](err); failed {
		e.ast = nil
		e.flags |= isInvalid
		if r != nil {
			at := min(int(e.Start)+syntaxError.Offset, int(e.End))
			r.fail(&errExpression, spanOf(at, int(e.End)), syntaxError.Message)
		}
	}
}

// refuseLastLineComment finds a comment that would swallow the code that is generated after it.
func refuseLastLineComment(code string, comments js.Comments) error {
	if len(comments) == 0 {
		return nil
	}
	if last := comments[len(comments)-1]; int(last.End) == len(code) && code[last.Start+1] == '/' {
		return &js.Error{Offset: int(last.Start), Message: "a // comment needs a line break after it; use /* */"}
	}
	return nil
}

func isBlank(code string) bool {
	return code == "" || (code[0] <= ' ' || code[0] >= 0x80) && strings.TrimFunc(code, js.IsSpace) == ""
}

func isIdentifierByte(c byte) bool { return casing.IsWord(c) || c == '$' }

// isSimpleIdentifier is Vue's loose test, which lets reserved words and all that is not ASCII pass.
func isSimpleIdentifier(s string) bool {
	for i := range len(s) {
		if !isIdentifierByte(s[i]) && s[i] < 0x80 {
			return false
		}
	}
	return s != "" && !isDigit(s[0])
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// isPlainPath reports code such as "item.user.name", which is most of what templates hold after bare names.
func isPlainPath(s string) bool {
	start := 0
	for i := range len(s) {
		switch c := s[i]; {
		case c == '.' && i > start:
			if start == 0 && js.IsReservedWord(s[:i]) {
				return false
			}
			start = i + 1
		case !isIdentifierByte(c) || i == start && isDigit(c):
			return false
		}
	}
	return start > 0 && start < len(s)
}

// IsIdentifier reports whether the expression, as the template has it, is one name.
func (e *Expr) IsIdentifier() bool { return !e.Static && isSimpleIdentifier(e.written()) }

// written is the expression before its identifiers were prefixed.
func (e *Expr) written() string {
	if e.has(isProcessed) {
		return e.source
	}
	return e.Content
}

// References calls use for each variable that an expression of the template reads or writes, but does not itself declare.
func (e *Expr) References(use func(name string)) {
	if e.Static {
		return
	}
	if !e.has(isParsed) {
		new(arena).parseExpression(e, asExpression, nil)
	}
	if e.ast == nil {
		if name, _, _ := strings.Cut(e.source, "."); !e.has(isInvalid) && !isBlank(name) {
			use(name)
		}
		return
	}
	a := newArena()
	a.jsWalker.Identifiers(e.ast, func(id js.Ident) {
		if id.Reference && !id.Local {
			use(id.Text)
		}
	})
	arenas.Put(a)
}

// isMemberExpression reports a variable or a property: what can be assigned to, or called as a method.
func (a *arena) isMemberExpression(e *Expr, form syntax) bool {
	a.parseExpression(e, form, nil)
	if e.ast == nil {
		prefixed := e.Content != e.source
		return !e.has(isInvalid) && !isBlank(e.source) && (prefixed || !js.IsReservedWord(e.source) && e.source != "undefined")
	}
	n := js.Unwrap(e.ast)
	return n.Kind == js.MemberExpression || n.Kind == js.OptionalMemberExpression || n.Kind == js.Identifier && n.Text != "undefined"
}

// isFunction reports a parsed expression that is a function, or statements that start with one.
func (e *Expr) isFunction() bool {
	n := e.ast
	if n.Is(js.Program) && len(n.List) > 0 && n.List[0].Kind == js.ExpressionStatement {
		n = n.List[0].Left
	}
	n = js.Unwrap(n)
	return n.Is(js.FunctionExpression) || n.Is(js.ArrowFunctionExpression)
}

// declare brings the names that a list of parameters binds into scope.
func (c *walker) declare(params *Expr) {
	switch {
	case params == nil || !c.prefixes:
	case params.ast == nil:
		c.scope.declare(params.Content)
	default:
		var few [8]*js.Node
		for _, id := range js.AppendBindings(few[:0], params.ast) {
			c.scope.declare(id.Text)
		}
	}
}
