package core

import (
	"errors"
	"strings"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/text/casing"
)

// Syntax is what a piece of a template is to JavaScript.
type Syntax uint8

const (
	AsExpression Syntax = iota
	AsParams
	AsStatements
)

// ParseExpression gives e the syntax tree of its Content, unless it has that, or is so plain that it needs none.
// Problems go to r, if there is one.
func (a *Arena) ParseExpression(e *Expr, form Syntax, r *Reporter) {
	if e.Has(isProcessed) || e.Has(isParsed) && e.Source == e.Content {
		return
	}
	code := e.Content
	e.Source, e.Tree, e.Flags = code, nil, e.Flags&^IsInvalid|isParsed
	isName := IsBareKey(code) || IsSimpleIdentifier(code) && js.IsIdentifier(code)
	if isName && form != AsParams || form == AsExpression && isPlainPath(code) || IsBlank(code) {
		return
	}
	var err error
	// Whatever the script's language, Vue reads templates as TypeScript.
	switch opts := (js.Options{TS: true}); {
	case isName:
		if !js.CanNameVariable(code) {
			err = &js.Error{Message: code + " is a reserved word, and cannot name a variable"}
		}
	case form == AsParams:
		e.Tree, err = a.JS.Params(code, 0, len(code), opts)
	case form == AsStatements:
		e.Tree, err = a.JS.Statements(code, 0, len(code), opts)
	default:
		e.Tree, err = a.JS.Expression(code, 0, len(code), opts)
	}
	if err == nil && !isName && form != AsStatements {
		err = refuseLastLineComment(code, a.JS.Comments())
	}
	if syntaxError, failed := errors.AsType[*js.Error](err); failed {
		e.Tree = nil
		e.Flags |= IsInvalid
		if r != nil {
			at := min(int(e.Start)+syntaxError.Offset, int(e.End))
			r.Fail(&ErrExpression, SpanOf(at, int(e.End)), syntaxError.Message)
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

func IsBlank(code string) bool {
	return code == "" || (code[0] <= ' ' || code[0] >= 0x80) && strings.TrimFunc(code, js.IsSpace) == ""
}

func isIdentifierByte(c byte) bool { return casing.IsWord(c) || c == '$' }

// IsSimpleIdentifier is Vue's loose test, which lets reserved words and all that is not ASCII pass.
func IsSimpleIdentifier(s string) bool {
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
func (e *Expr) IsIdentifier() bool { return !e.Static && IsSimpleIdentifier(e.Written()) }

// Written is the expression before its identifiers were prefixed.
func (e *Expr) Written() string {
	if e.Has(isProcessed) {
		return e.Source
	}
	return e.Content
}

// References calls use for each variable that an expression of the template reads or writes, but does not itself declare.
func (e *Expr) References(use func(name string)) {
	if e.Static {
		return
	}
	if !e.Has(isParsed) {
		new(Arena).ParseExpression(e, AsExpression, nil)
	}
	if e.Tree == nil {
		if name, _, _ := strings.Cut(e.Source, "."); !e.Has(IsInvalid) && !IsBlank(name) {
			use(name)
		}
		return
	}
	a := newArena()
	a.JSWalker.Identifiers(e.Tree, func(id js.Ident) {
		if id.Reference && !id.Local {
			use(id.Text)
		}
	})
	arenas.Put(a)
}

// IsMemberExpression reports a variable or a property: what can be assigned to, or called as a method.
func (a *Arena) IsMemberExpression(e *Expr, form Syntax) bool {
	a.ParseExpression(e, form, nil)
	if e.Tree == nil {
		prefixed := e.Content != e.Source
		return !e.Has(IsInvalid) && !IsBlank(e.Source) && (prefixed || !js.IsReservedWord(e.Source) && e.Source != "undefined")
	}
	return IsMemberNode(e.Tree)
}

// IsMemberNode is IsMemberExpression for a syntax tree, which may be nil.
func IsMemberNode(n *js.Node) bool {
	n = js.Unwrap(n)
	return n.Is(js.MemberExpression) || n.Is(js.OptionalMemberExpression) || n.Is(js.Identifier) && n.Text != "undefined"
}

// IsFunctionNode reports an expression that is a function, or statements that start with one.
func IsFunctionNode(n *js.Node) bool {
	if n.Is(js.Program) && len(n.List) > 0 && n.List[0].Kind == js.ExpressionStatement {
		n = n.List[0].Left
	}
	n = js.Unwrap(n)
	return n.Is(js.FunctionExpression) || n.Is(js.ArrowFunctionExpression)
}

// Declare brings the names that a list of parameters binds into scope.
func (c *Walker) Declare(params *Expr) {
	switch {
	case params == nil || !c.Prefixes:
	case params.Tree == nil:
		c.Scope.Declare(params.Content)
	default:
		var few [8]*js.Node
		for _, id := range js.AppendBindings(few[:0], params.Tree) {
			c.Scope.Declare(id.Text)
		}
	}
}
func IsBareKey(name string) bool {
	for i := range len(name) {
		if !isIdentifierByte(name[i]) {
			return false
		}
	}
	return name != "" && !isDigit(name[0])
}
