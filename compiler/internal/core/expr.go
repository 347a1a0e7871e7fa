package core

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
	VNodeTag = iota
	VNodeProps
	VNodeChildren
	VNodeDynamicProps
	VNodeDirectives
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

	Callee   Helper // of a CallExpression, in place of Content
	Flags    ExprFlags
	ScopeRef ScopeRef
	Number   int32 // a VNodeCall's patch flag, a CacheExpression's slot
	diag.Span

	Content string
	Items   []*Expr
	Node    *Node

	Source string     // Content as it was parsed
	Tree   *js.Node   // of Source; nil if that is a plain path
	Marks  *[]Mapping // from a rewritten Content to the file; only with source maps
}

type ExprFlags uint16

const (
	isParsed ExprFlags = 1 << iota
	IsInvalid
	isProcessed
	IsHandlerKey
	IsAssetURL

	IsBlock
	IsComponent
	DisablesTracking
	RequiresBlock
	NeedsPatch

	IsSlotFunction
	IsUnscopedSlot
	ReturnsInBlock

	PausesTracking
	SpreadsArray
)

func (e *Expr) Has(flags ExprFlags) bool { return e.Flags&flags != 0 }

func (e *Expr) With(flags ExprFlags) *Expr {
	e.Flags |= flags
	return e
}

func (e *Expr) At(span diag.Span) *Expr {
	e.Span = span
	return e
}

func (e *Expr) Constant(t ConstantType) *Expr {
	e.ConstType = t
	return e
}

func (e *Expr) IsKind(kind ExprKind) bool { return e != nil && e.Kind == kind }

func (e *Expr) IsStatic() bool { return e != nil && e.Static }

func (e *Expr) IsBlank() bool { return e.Kind == SimpleExpression && !e.Static && IsBlank(e.Content) }

func (e *Expr) IsName(name string) bool { return e != nil && e.Static && e.Content == name }

func (e *Expr) IsCallOf(h Helper) bool { return e != nil && e.Callee == h }

func (e *Expr) Last() **Expr { return &e.Items[len(e.Items)-1] }

// A ScopeRef tells the outermost variable of v-for or v-slot that some code mentions. Zero is none, and outer ones are greater.
type ScopeRef uint16

func scopeRefAt(index int) ScopeRef { return ScopeRef(math.MaxUint16 - min(index, math.MaxUint16-1)) }

// Within reports whether the variable is among the first n of the scope.
func (r ScopeRef) Within(n int) bool { return n > 0 && r >= scopeRefAt(n-1) }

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
func Object(properties ...Property) *Expr { return new(Arena).Object(properties) }

// Conditional makes "test ? consequent : alternate".
func Conditional(test, consequent, alternate *Expr) *Expr {
	return &Expr{Kind: ConditionalExpression, Items: []*Expr{test, consequent, alternate}}
}

// A Property is an entry of an object literal. A Key that is not Static is computed.
type Property struct{ Key, Value *Expr }

func (a *Arena) Expr(kind ExprKind, items ...*Expr) *Expr {
	e := a.exprs.New()
	e.Kind, e.Items = kind, a.ExprLists.Copy(items)
	return e
}

func (a *Arena) Code(content string) *Expr {
	e := a.exprs.New()
	e.Content = content
	return e
}

func (a *Arena) Raw(content string) *Expr {
	e := a.exprs.New()
	e.Kind, e.Content = RawCode, content
	return e
}

func (a *Arena) Str(value string) *Expr {
	e := a.exprs.New()
	e.Content, e.Static, e.ConstType = value, true, CanStringify
	return e
}

func (a *Arena) Call(callee Helper, args ...*Expr) *Expr {
	e := a.Expr(CallExpression, args...)
	e.Callee = callee
	return e
}

func (a *Arena) CallNamed(callee string, args ...*Expr) *Expr {
	e := a.Expr(CallExpression, args...)
	e.Content = callee
	return e
}

// Compound joins pieces of code. It is as constant as the least constant of them.
func (a *Arena) Compound(items ...*Expr) *Expr {
	e := a.Expr(CompoundExpression, items...)
	e.ConstType = CanStringify
	for _, item := range items {
		if item.Kind != RawCode {
			e.ConstType = min(e.ConstType, item.ConstType)
			e.ScopeRef = max(e.ScopeRef, item.ScopeRef)
		}
	}
	return e
}

func (a *Arena) Wrap(before string, inner *Expr, after string) *Expr {
	e := a.Compound(inner, a.Raw(after))
	e.Content = before
	return e
}

func (a *Arena) Object(properties []Property) *Expr {
	e := a.Expr(ObjectExpression)
	e.Items = a.ExprLists.Make(2 * len(properties))
	for i, p := range properties {
		e.Items[2*i], e.Items[2*i+1] = p.Key, p.Value
	}
	return e
}

func (a *Arena) Ref(kind ExprKind, n *Node) *Expr {
	e := a.exprs.New()
	e.Kind, e.Node = kind, n
	return e
}

func (a *Arena) Push(e *Expr, item *Expr) { e.Items = a.ExprLists.Append(e.Items, item) }

// Prepend puts items ahead of those that e has.
func (a *Arena) Prepend(e *Expr, items ...*Expr) {
	joined := a.ExprLists.Make(len(items) + len(e.Items))
	copy(joined[copy(joined, items):], e.Items)
	e.Items = joined
}

func (a *Arena) VNode(tag, props, children *Expr, patchFlag int32) *Expr {
	e := a.Expr(VNodeCall, tag, props, children, nil, nil)
	e.Number = patchFlag
	return e
}

// Property finds the place of the value under a static key in an object, or nil.
func (e *Expr) Property(name string) **Expr {
	for i := 0; i < len(e.Items); i += 2 {
		if e.Items[i].Kind == SimpleExpression && e.Items[i].Content == name {
			return &e.Items[i+1]
		}
	}
	return nil
}
