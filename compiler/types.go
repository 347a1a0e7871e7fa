package compiler

import "github.com/esvue/esvue/compiler/internal/core"

// The tree.
type (
	// An AST is one parsed template. It can be transformed once; see its Clone method.
	AST = core.AST
	// A Node is a part of a template.
	Node = core.Node
	// NodeType tells which of a Node's fields are in use.
	NodeType = core.NodeType
	// TagType tells what an element is to Vue.
	TagType = core.TagType
	// Namespace is the markup language of an element.
	Namespace = core.Namespace
	// A Prop is an attribute or a directive of an element.
	Prop = core.Prop
	// A Loop is the parts of v-for="(Value, Key, Index) in Source".
	Loop = core.Loop
	// An Expr is a piece of JavaScript: an expression from the template, or generated code.
	Expr = core.Expr
	// ExprKind tells which of an Expr's fields are in use.
	ExprKind = core.ExprKind
	// ConstantType tells how much work an expression's constancy can save.
	ConstantType = core.ConstantType
	// A Property is an entry of an object literal.
	Property = core.Property
)

// Options and results.
type (
	// Options configure every stage. The zero value compiles for development.
	Options = core.Options
	// Comments tells what becomes of a template's comments.
	Comments = core.Comments
	// AssetURLs turns URLs in attributes, srcset included, into imports.
	AssetURLs = core.AssetURLs
	// Bindings tell a template where the names that its script declares live.
	Bindings = core.Bindings
	// BindingType tells how a script declared a name.
	BindingType = core.BindingType
	// A Result is a compiled template. With errors it has no code.
	Result = core.Result
	// A Mapping says that the generated code from byte Generated on comes from byte Original of the file.
	Mapping = core.Mapping
)

// Users' transforms.
type (
	// A Context is the state of one walk over a tree. It is valid only inside the transform that is given it.
	Context = core.Context
	// Depths count the directives around a node.
	Depths = core.Depths
	// A NodeTransform is called as the walk enters a node. The step that it returns runs after the node's children.
	NodeTransform = core.NodeTransform
	// A StructuralDirective is called as the walk enters an element that has the directive.
	StructuralDirective = core.StructuralDirective
	// A DirectiveTransform turns a directive into props of its element.
	DirectiveTransform = core.DirectiveTransform
	// A DirectiveResult is what a directive compiles to.
	DirectiveResult = core.DirectiveResult
)

// The types of node. Parse makes the first five, and Transform the others.
const (
	Root          = core.Root
	Element       = core.Element
	Text          = core.Text
	Comment       = core.Comment
	Interpolation = core.Interpolation
	If            = core.If
	IfBranch      = core.IfBranch
	For           = core.For
	CompoundText  = core.CompoundText
	TextCall      = core.TextCall
	StaticRun     = core.StaticRun
)

// The kinds of element.
const (
	PlainElement = core.PlainElement
	Component    = core.Component
	SlotOutlet   = core.SlotOutlet
	Template     = core.Template
)

// The namespaces.
const (
	HTML   = core.HTML
	SVG    = core.SVG
	MathML = core.MathML
)

// The kinds of expression. Parse makes only SimpleExpression.
const (
	SimpleExpression      = core.SimpleExpression
	CompoundExpression    = core.CompoundExpression
	RawCode               = core.RawCode
	VNodeCall             = core.VNodeCall
	CallExpression        = core.CallExpression
	ObjectExpression      = core.ObjectExpression
	ArrayExpression       = core.ArrayExpression
	FunctionExpression    = core.FunctionExpression
	ConditionalExpression = core.ConditionalExpression
	CacheExpression       = core.CacheExpression
	NodeReference         = core.NodeReference
	ChildList             = core.ChildList
	BlockStatement        = core.BlockStatement
	IfStatement           = core.IfStatement
	TemplateLiteral       = core.TemplateLiteral
)

// The levels of constancy. Each implies those before it.
const (
	NotConstant  = core.NotConstant
	CanSkipPatch = core.CanSkipPatch
	CanCache     = core.CanCache
	CanStringify = core.CanStringify
)

// The choices for Options.Comments.
const (
	CommentsInDevelopment = core.CommentsInDevelopment
	KeepComments          = core.KeepComments
	DropComments          = core.DropComments
)

// The binding types. The zero value is a name that the script does not declare.
const (
	BindingData               = core.BindingData
	BindingProps              = core.BindingProps
	BindingPropsAliased       = core.BindingPropsAliased
	BindingOptions            = core.BindingOptions
	BindingSetupLet           = core.BindingSetupLet
	BindingSetupConst         = core.BindingSetupConst
	BindingSetupReactiveConst = core.BindingSetupReactiveConst
	BindingSetupMaybeRef      = core.BindingSetupMaybeRef
	BindingSetupRef           = core.BindingSetupRef
	BindingLiteralConst       = core.BindingLiteralConst
)

// Code makes an expression from JavaScript. Its identifiers are prefixed like those of the template
// if a structural directive puts it in a directive; otherwise pass it to Context.ProcessExpression.
func Code(code string) *Expr { return core.Code(code) }

// String makes a string literal, or a property's name.
func String(value string) *Expr { return core.String(value) }

// Call makes a call of a function, such as one that Context.Helper names.
func Call(callee string, args ...*Expr) *Expr { return core.Call(callee, args...) }

// Object makes an object literal.
func Object(properties ...Property) *Expr { return core.Object(properties...) }

// Conditional makes "test ? consequent : alternate".
func Conditional(test, consequent, alternate *Expr) *Expr {
	return core.Conditional(test, consequent, alternate)
}

// IsBuiltInDirective reports whether Vue itself defines the directive of that name.
func IsBuiltInDirective(name string) bool { return core.IsBuiltInDirective(name) }

// IsNativeTag reports whether a tag names an element of HTML, SVG or MathML.
func IsNativeTag(tag string) bool { return core.IsNativeTag(tag) }

// ModifiersProp names the prop through which a component gets the modifiers of one of its v-models.
func ModifiersProp(model string, vapor bool) string { return core.ModifiersProp(model, vapor) }
