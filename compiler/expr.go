package compiler

import (
	"math"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/js"
)

// ExprKind tells which of an Expr's fields are in use.
type ExprKind uint8

// Parse makes only SimpleExpression. An item marked ? may be nil.
const (
	SimpleExpression      ExprKind = iota // Content: code or, if Static, a string's value
	CompoundExpression                    // Content and then Items, side by side
	RawCode                               // Content, which no transform looks into
	VNodeCall                             // Items: tag, props?, children?, dynamic props?, directives?
	CallExpression                        // Content: the callee; Items: arguments
	ObjectExpression                      // Items: key, value, key, value, ...
	ArrayExpression                       // Items
	FunctionExpression                    // Items: parameters, then the result or a BlockStatement
	ConditionalExpression                 // Items: test, consequent, alternate
	CacheExpression                       // Items: the value
	NodeReference                         // what Node compiles to
	ChildList                             // an array of what Node's children compile to
	BlockStatement                        // Items: statements
	IfStatement                           // Items: test, block, else?
	TemplateLiteral                       // Items: text as RawCode, and expressions
)

// The places of a VNodeCall's items.
const (
	vnodeTag = iota
	vnodeProps
	vnodeChildren
	vnodeDynamicProps
	vnodeDirectives
)

// ConstantType tells how much work an expression's constancy can save. Each level implies those before it.
type ConstantType uint8

// The levels of constancy.
const (
	NotConstant ConstantType = iota
	CanSkipPatch
	CanCache
	CanStringify
)

// An Expr is a piece of JavaScript: an expression from the template, or generated code.
type Expr struct {
	Kind      ExprKind
	Static    bool
	ConstType ConstantType

	callee   helper // of a CallExpression, in place of Content
	flags    exprFlags
	scopeRef scopeRef
	number   int32 // a VNodeCall's patch flag, a CacheExpression's slot
	diag.Span

	Content string
	Items   []*Expr
	Node    *Node

	source string     // Content as it was parsed
	ast    *js.Node   // of source; nil if that is a plain path
	marks  *[]Mapping // from a rewritten Content to the file; only with source maps
}

type exprFlags uint16

const (
	isParsed exprFlags = 1 << iota
	isInvalid
	isProcessed
	isHandlerKey

	isBlock
	isComponent
	disablesTracking
	requiresBlock
	needsPatch

	isSlotFunction
	isUnscopedSlot
	returnsInBlock

	pausesTracking
	spreadsArray
)

func (e *Expr) has(flags exprFlags) bool { return e.flags&flags != 0 }

func (e *Expr) with(flags exprFlags) *Expr {
	e.flags |= flags
	return e
}

func (e *Expr) at(span diag.Span) *Expr {
	e.Span = span
	return e
}

func (e *Expr) constant(t ConstantType) *Expr {
	e.ConstType = t
	return e
}

func (e *Expr) isKind(kind ExprKind) bool { return e != nil && e.Kind == kind }

func (e *Expr) isStatic() bool { return e != nil && e.Static }

func (e *Expr) isBlank() bool { return e.Kind == SimpleExpression && !e.Static && isBlank(e.Content) }

func (e *Expr) isName(name string) bool { return e != nil && e.Static && e.Content == name }

func (e *Expr) isCallOf(h helper) bool { return e != nil && e.callee == h }

func (e *Expr) last() **Expr { return &e.Items[len(e.Items)-1] }

// A scopeRef tells the outermost variable of v-for or v-slot that some code mentions. Zero is none, and outer ones are greater.
type scopeRef uint16

func scopeRefAt(index int) scopeRef { return scopeRef(math.MaxUint16 - min(index, math.MaxUint16-1)) }

// within reports whether the variable is among the first n of the scope.
func (r scopeRef) within(n int) bool { return n > 0 && r >= scopeRefAt(n-1) }

// Code makes an expression from JavaScript. Its identifiers are prefixed like those of the template
// if a structural directive puts it in a directive; otherwise pass it to Context.ProcessExpression.
func Code(code string) *Expr { return &Expr{Content: code} }

// String makes a string literal, or a property's name.
func String(value string) *Expr { return &Expr{Content: value, Static: true, ConstType: CanStringify} }

// Call makes a call of a function, such as one that Context.Helper names.
func Call(callee string, args ...*Expr) *Expr {
	return &Expr{Kind: CallExpression, Content: callee, Items: args}
}

// Object makes an object literal.
func Object(properties ...Property) *Expr { return new(arena).object(properties) }

// Conditional makes "test ? consequent : alternate".
func Conditional(test, consequent, alternate *Expr) *Expr {
	return &Expr{Kind: ConditionalExpression, Items: []*Expr{test, consequent, alternate}}
}

// A Property is an entry of an object literal. A Key that is not Static is computed.
type Property struct{ Key, Value *Expr }

func (a *arena) expr(kind ExprKind, items ...*Expr) *Expr {
	e := a.exprs.New()
	e.Kind, e.Items = kind, a.exprLists.Copy(items)
	return e
}

func (a *arena) code(content string) *Expr {
	e := a.exprs.New()
	e.Content = content
	return e
}

func (a *arena) raw(content string) *Expr {
	e := a.exprs.New()
	e.Kind, e.Content = RawCode, content
	return e
}

func (a *arena) str(value string) *Expr {
	e := a.exprs.New()
	e.Content, e.Static, e.ConstType = value, true, CanStringify
	return e
}

func (a *arena) call(callee helper, args ...*Expr) *Expr {
	e := a.expr(CallExpression, args...)
	e.callee = callee
	return e
}

func (a *arena) callNamed(callee string, args ...*Expr) *Expr {
	e := a.expr(CallExpression, args...)
	e.Content = callee
	return e
}

// compound joins pieces of code. It is as constant as the least constant of them.
func (a *arena) compound(items ...*Expr) *Expr {
	e := a.expr(CompoundExpression, items...)
	e.ConstType = CanStringify
	for _, item := range items {
		if item.Kind != RawCode {
			e.ConstType = min(e.ConstType, item.ConstType)
			e.scopeRef = max(e.scopeRef, item.scopeRef)
		}
	}
	return e
}

func (a *arena) wrap(before string, inner *Expr, after string) *Expr {
	e := a.compound(inner, a.raw(after))
	e.Content = before
	return e
}

func (a *arena) object(properties []Property) *Expr {
	e := a.expr(ObjectExpression)
	e.Items = a.exprLists.Make(2 * len(properties))
	for i, p := range properties {
		e.Items[2*i], e.Items[2*i+1] = p.Key, p.Value
	}
	return e
}

func (a *arena) ref(kind ExprKind, n *Node) *Expr {
	e := a.exprs.New()
	e.Kind, e.Node = kind, n
	return e
}

func (a *arena) push(e *Expr, item *Expr) { e.Items = a.exprLists.Append(e.Items, item) }

// prepend puts items ahead of those that e has.
func (a *arena) prepend(e *Expr, items ...*Expr) {
	joined := a.exprLists.Make(len(items) + len(e.Items))
	copy(joined[copy(joined, items):], e.Items)
	e.Items = joined
}

func (a *arena) vnode(tag, props, children *Expr, patchFlag int32) *Expr {
	e := a.expr(VNodeCall, tag, props, children, nil, nil)
	e.number = patchFlag
	return e
}

// property finds the place of the value under a static key in an object, or nil.
func (e *Expr) property(name string) **Expr {
	for i := 0; i < len(e.Items); i += 2 {
		if e.Items[i].Kind == SimpleExpression && e.Items[i].Content == name {
			return &e.Items[i+1]
		}
	}
	return nil
}
