// Package core is the front end of the template compiler: the parser, the tree, expressions and their scopes, and the
// walk that runs the transforms of a back end and of the user. Package compiler gives its public names to users.
package core

import (
	"github.com/esvue/esvue/diag"
)

// An AST is one parsed template. It can be transformed once; see Clone.
type AST struct {
	File *diag.File
	Root *Node

	// Transform fills these.
	Components []string // tags that are resolved at run time
	Directives []string // likewise, without "v-"
	Filters    []string
	Imports    []string // paths; the default export of path i is _imports_i
	Hoists     []*Expr  // hoist i is _hoisted_(i+1)

	Arena       *Arena
	Helpers     HelperSet
	UserHelpers []string // exports of the runtime that only user transforms need
	SelfName    string   // of the component, which its own template may use as a tag
	Temps       int
	Lowered     any // the intermediate form, of a back end that has its own
	transformed bool
	isBlock     bool // the arena belongs to the tree of the whole file
}

// Block returns the content of a top-level block of an AST that was parsed with Options.SFC, as a template of its own.
func (a *AST) Block(block *Node) *AST {
	root := a.Arena.Node(Root, block.Inner)
	root.Children = block.Children
	return &AST{File: a.File, Root: root, Arena: a.Arena, isBlock: true}
}

// Release hands the tree's memory to later parses. It is optional. Afterwards no node of the tree or of its blocks,
// and no string taken from one, may be used; a Result's code stays valid. A second call does nothing, and nor does a
// call on a block, whose memory is its file's.
func (a *AST) Release() {
	if a.Arena != nil && !a.isBlock {
		a.Arena.release()
	}
	a.Arena, a.Root = nil, nil
}

// Clone returns a copy of a tree that can be transformed in its place, or nil if the tree has been transformed or
// released. The copy is valid only as long as the original.
func (a *AST) Clone() *AST {
	if a.transformed || a.Root == nil {
		return nil
	}
	memory := newArena()
	return &AST{File: a.File, Root: memory.CopyNode(a.Root), Arena: memory}
}

// NodeType tells which of a Node's fields are in use.
type NodeType uint8

// Parse makes the first five node types, and Transform the others.
const (
	Root          NodeType = iota // Children
	Element                       // Tag, TagType, Namespace, Props, Children
	Text                          // Content
	Comment                       // Content
	Interpolation                 // Exp
	If                            // Children: its branches
	IfBranch                      // Exp: the condition, nil for v-else; Children
	For                           // Loop, Children
	CompoundText                  // Children: adjacent Text and Interpolation nodes
	TextCall                      // Children: the one text node that becomes a vnode
	StaticRun                     // Codegen: static siblings, as one string of HTML
	removed                       // holds a node's place until its siblings have been walked
)

// TagType tells what an element is to Vue.
type TagType uint8

// The kinds of element.
const (
	PlainElement TagType = iota
	Component
	SlotOutlet // <slot>
	Template   // <template> with v-if, v-for or v-slot
)

// Namespace is the markup language of an element.
type Namespace uint8

// The namespaces.
const (
	HTML Namespace = iota
	SVG
	MathML
)

// A Node is a part of a template.
type Node struct {
	Type        NodeType
	TagType     TagType
	Namespace   Namespace
	SelfClosing bool

	Marks     nodeMarks
	ConstType ConstantType // valid with KnowsConstType
	BuiltIn   Helper       // the built-in component that the tag names, in SSR
	ScopeRef  ScopeRef     // valid with knowsSubtree

	diag.Span
	Inner diag.Span // between an element's tags

	Tag      string
	Content  string // with entities decoded
	Props    []*Prop
	Children []*Node
	Exp      *Expr
	Loop     *Loop

	// Codegen is what the node compiles to. It is set when the walk leaves the node.
	Codegen *Expr
	// Pending is what a later pass still needs. For SSR it is the content of an element or the slots of a component,
	// and for caching, the function of a <template> that always fills its slot.
	Pending *Expr
}

type nodeMarks uint16

const (
	sawOnce nodeMarks = 1 << iota
	sawMemo
	KnowsConstType
	KnowsSubtree
	HoldsSlotOutlet // valid with knowsSubtree
	IsTemplateIf
	IsVPre
)

// A Prop is an attribute or a directive of an element.
type Prop struct {
	IsDirective bool
	HasValue    bool
	diag.Span
	ValueSpan diag.Span // without quotes

	Name    string // of a directive: without "v-", and "bind", "on" or "slot" for a shorthand
	RawName string // as written, with argument and modifiers
	Value   string // as written, with entities decoded

	// Directives only.
	Arg       *Expr
	Exp       *Expr
	Modifiers []string
	Loop      *Loop // of a well-formed v-for
}

// A Loop is the parts of v-for="(Value, Key, Index) in Source". Only Source is always there.
type Loop struct {
	Source, Value, Key, Index *Expr
}

// Directive returns the element's first directive of that name, or nil.
func (n *Node) Directive(name string) *Prop {
	for _, p := range n.Props {
		if p.IsDirective && p.Name == name {
			return p
		}
	}
	return nil
}

// Prop returns the element's first attribute, or v-bind with a static argument, of that name, or nil.
func (n *Node) Prop(name string) *Prop {
	for _, p := range n.Props {
		if p.Sets(name) {
			return p
		}
	}
	return nil
}

// DirectiveWithValue is Directive for those that have an expression.
func (n *Node) DirectiveWithValue(name string) *Prop {
	for _, p := range n.Props {
		if p.IsDirective && p.Exp != nil && p.Name == name {
			return p
		}
	}
	return nil
}

// PropWithValue is Prop for those that have a value.
func (n *Node) PropWithValue(name string) *Prop {
	for _, p := range n.Props {
		if p.Sets(name) && (p.Exp != nil || !p.IsDirective && p.HasValue) {
			return p
		}
	}
	return nil
}

// HasDynamicKeys reports a v-bind whose names are known only at run time.
func (n *Node) HasDynamicKeys() bool {
	for _, p := range n.Props {
		if p.IsDirective && p.Name == "bind" && !p.Arg.IsStatic() {
			return true
		}
	}
	return false
}

func (n *Node) Is(tagType TagType) bool { return n.Type == Element && n.TagType == tagType }

func (n *Node) IsText() bool { return n.Type == Text || n.Type == Interpolation }

// IsSlotTemplate reports a <template v-slot>, whose v-if and v-for belong to its component's slots.
func (n *Node) IsSlotTemplate() bool { return n.Is(Template) && n.Directive("slot") != nil }

func (n *Node) IsWhitespace() bool {
	if n.Type == TextCall {
		n = n.Children[0]
	}
	return n.Type == Text && isAllSpace(n.Content)
}

// IsFiller reports a node that does not count as content.
func (n *Node) IsFiller() bool { return n.Type == Comment || n.Type == removed || n.IsWhitespace() }

func (p *Prop) Sets(name string) bool {
	if p.IsDirective {
		return p.Binds(name)
	}
	return p.Name == name
}

func (p *Prop) Binds(name string) bool { return p.Arg.IsName(name) && p.Name == "bind" }

// IsBuiltInDirective reports whether Vue itself defines the directive of that name.
func IsBuiltInDirective(name string) bool {
	switch name {
	case "bind", "on", "slot", "if", "else-if", "else", "for", "model", "show", "html", "text", "once", "memo", "pre", "cloak":
		return true
	}
	return false
}
