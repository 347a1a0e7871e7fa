package vapor

import (
	"slices"
	"strings"

	"github.com/esvue/esvue/compiler/internal/constant"
	"github.com/esvue/esvue/compiler/internal/core"
	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/js"
)

type exprKind uint8

const (
	exprString   exprKind = iota // text is its value
	exprName                     // one identifier or keyword
	exprTree                     // tree is its syntax
	exprVerbatim                 // blank or invalid code, or the URL of an asset
)

// An expr is an expression of the template, or a part of one. Its identifiers are resolved as it is printed.
type expr struct {
	kind exprKind
	// isExact says that source is in the file as it is, from Start on. Otherwise all of it maps to Start.
	isExact bool
	diag.Span
	text   string
	source string // what the offsets of tree count in
	offset int32  // of text in source
	tree   *js.Node
	// rewritten stands for the expression in an effect that keeps parts of it in variables.
	rewritten *expr
}

func (e *expr) isString() bool { return e.kind == exprString }

func (e *expr) is(kind js.Kind) bool { return e.tree.Is(kind) }

func (e *expr) isBlank() bool { return e == nil || core.IsBlank(e.text) }

func (e *expr) current() *expr {
	if e.rewritten != nil {
		return e.rewritten
	}
	return e
}

// An exprMaker makes expressions in a program's memory.
type exprMaker struct {
	*core.Arena
	*program
}

func (m exprMaker) newExpr(kind exprKind, text string, span diag.Span) *expr {
	e := m.exprs.New()
	e.kind, e.text, e.source, e.Span = kind, text, text, span
	return e
}

func (m exprMaker) str(value string, span diag.Span) *expr { return m.newExpr(exprString, value, span) }

func (m exprMaker) one(e *expr) []*expr {
	list := m.exprLists.Make(1)
	list[0] = e
	return list
}

// parse makes an expression of generated code.
func (m exprMaker) parse(code string, span diag.Span) *expr {
	e := m.newExpr(exprVerbatim, code, span)
	if tree, err := m.JS.Expression(code, 0, len(code), js.Options{TS: true}); err == nil {
		e.kind, e.tree = exprTree, tree
	}
	return e
}

// part makes an expression of a node of another.
func (m exprMaker) part(whole *expr, n *js.Node) *expr {
	e := m.exprs.New()
	*e = expr{kind: exprTree, isExact: whole.isExact, Span: whole.Span, text: n.Source(whole.source), source: whole.source, offset: n.Start, tree: n}
	if core.IsSimpleIdentifier(e.text) {
		e.kind, e.tree = exprName, nil
	}
	return e
}

// folded turns a literal into a string. Numbers stay if their type matters.
func (m exprMaker) folded(e *expr, keepNumbers bool) *expr {
	if value, ok := literalText(e.tree, keepNumbers); ok {
		return m.str(value, e.Span)
	}
	return e
}

// literal gives the text of a string, of a number unless keepNumbers, or of a template literal that holds only such.
func (e *expr) literal(keepNumbers bool) (string, bool) {
	if e.isString() {
		return e.text, true
	}
	return literalText(e.tree, keepNumbers)
}

func literalText(n *js.Node, keepNumbers bool) (string, bool) {
	if n == nil {
		return "", false
	}
	switch n.Kind {
	case js.StringLiteral, js.TemplateElement:
		return js.StringValue(n), true
	case js.NumericLiteral:
		if !keepNumbers {
			return js.FormatNumber(js.NumberValue(n)), true
		}
	case js.BigIntLiteral:
		digits := strings.TrimSuffix(n.Text, "n")
		return digits, !keepNumbers && strings.Trim(digits, "0123456789") == ""
	case js.TemplateLiteral:
		if slices.ContainsFunc(n.List, func(part *js.Node) bool { return part.Kind != js.TemplateElement && !part.Kind.IsLiteral() }) {
			return "", false
		}
		var text strings.Builder
		for _, part := range n.List {
			value, ok := literalText(part, false)
			if !ok {
				return "", false
			}
			text.WriteString(value)
		}
		return text.String(), true
	}
	return "", false
}

func isKeywordValue(name string) bool { return name == "true" || name == "false" || name == "null" }

// isLiteral reports an expression that reads no variable of the component, by its looks alone.
func (e *expr) isLiteral() bool {
	if e.kind == exprName {
		return isKeywordValue(e.text) || e.text == "this" || core.IsAllowedGlobal(e.text)
	}
	_, ok := e.literal(false)
	return ok
}

type bindings map[string]core.BindingType

// isConstant reports an expression whose value can never change.
func (b bindings) isConstant(e *expr) bool {
	if e.kind == exprName {
		return isKeywordValue(e.text) || b[e.text] == core.BindingLiteralConst
	}
	return e.tree != nil && b.isConstantNode(e.tree)
}

func (b bindings) isConstantNode(n *js.Node) bool {
	switch n = js.Unwrap(n); n.Kind {
	case js.Identifier:
		return b[n.Text] == core.BindingLiteralConst
	case js.RegExpLiteral:
		return true
	case js.SpreadElement:
		return b.isConstantNode(n.Left)
	case js.ObjectProperty:
		return (!n.Has(js.Computed) || b.isConstantNode(n.Left)) && b.isConstantNode(n.Right)
	case js.ObjectExpression, js.ArrayExpression:
		return every(n.List, b.isConstantNode)
	}
	return isArithmetic(n)
}

// isArithmetic reports primitive literals and operators on them.
func isArithmetic(n *js.Node) bool {
	switch n = js.Unwrap(n); n.Kind {
	case js.UnaryExpression:
		return isArithmetic(n.Left)
	case js.LogicalExpression, js.BinaryExpression:
		return isArithmetic(n.Right) && isArithmetic(n.Left)
	case js.ConditionalExpression:
		return isArithmetic(n.Left) && isArithmetic(n.Right) && isArithmetic(n.Body)
	case js.SequenceExpression, js.TemplateLiteral:
		return every(n.List, isArithmetic)
	}
	return isPrimitive(n)
}

func isPrimitive(n *js.Node) bool {
	return n.Kind == js.TemplateElement || n.Kind.IsLiteral() && n.Kind != js.RegExpLiteral && n.Kind != js.TemplateLiteral
}

// every skips the holes of an array.
func every(nodes []*js.Node, test func(*js.Node) bool) bool {
	return !slices.ContainsFunc(nodes, func(n *js.Node) bool { return n != nil && !test(n) })
}

// isData reports a value that is written out in full, and so needs no getter as a component's prop.
func (e *expr) isData() bool {
	if e.kind == exprName {
		return isKeywordValue(e.text) || e.text == "undefined"
	}
	return e.isString() || e.tree != nil && isDataNode(e.tree)
}

func isDataNode(n *js.Node) bool {
	switch n.Kind {
	case js.ArrayExpression, js.ObjectExpression:
		return every(n.List, isDataNode)
	case js.ObjectProperty:
		return !n.Has(js.Computed) && isDataNode(n.Right)
	}
	return isScalar(n)
}

func isScalar(n *js.Node) bool {
	return isPrimitive(n) || n.Kind == js.Identifier && n.Text == "undefined" || n.Kind == js.TemplateLiteral && every(n.List, isScalar)
}

// evaluate gives the value of an expression that is plain enough to be written into HTML.
func (e *expr) evaluate() (value constant.Value, known bool) {
	switch {
	case e.isString():
		return e.text, true
	case e.tree != nil:
		if !isFoldable(e.tree) {
			return nil, false
		}
		return constant.Evaluate(e.tree, e.source)
	case e.text == "true", e.text == "false":
		return e.text == "true", true
	case e.text == "null":
		return constant.Null{}, true
	}
	return nil, e.text == "undefined"
}

func isFoldable(n *js.Node) bool {
	switch n.Kind {
	case js.UnaryExpression:
		return n.Text == "void" || n.Text == "-" && n.Left.Kind == js.NumericLiteral
	case js.TemplateLiteral, js.ObjectExpression:
		return every(n.List, isFoldable)
	case js.ObjectProperty:
		return !n.Has(js.Computed) && isFoldable(n.Right)
	}
	return n.Kind != js.BigIntLiteral && isScalar(n)
}

// propertyName gives the key of an object's member, unless that is computed, a method or a spread.
func propertyName(member *js.Node) (string, bool) {
	switch {
	case member.Kind != js.ObjectProperty || member.Has(js.Computed):
		return "", false
	case member.Left.Kind == js.Identifier:
		return member.Left.Text, true
	}
	return literalText(member.Left, false)
}

// isMember reports a variable or a property: what can be assigned to, or called as a method.
func (e *expr) isMember() bool {
	if e.kind == exprName {
		return !js.IsReservedWord(e.text) && e.text != "undefined"
	}
	return core.IsMemberNode(e.tree)
}
