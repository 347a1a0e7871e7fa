// Package vapor is the back end for Vue 3.6's Vapor mode, which makes DOM nodes directly.
//
// [Transform] lowers the tree to blocks. A block clones its static HTML, finds the nodes in it that change, and runs
// operations on them, once or in an effect. [Generate] prints that. So <p>Hello <b :id="a"/></p> becomes:
//
//	const t0 = _template("<p>Hello <b>", 1)
//	const n1 = t0()
//	const n0 = _next(_child(n1))
//	_renderEffect(() => _setProp(n0, "id", _ctx.a))
//	return n1
package vapor

import (
	"github.com/esvue/esvue/compiler/internal/core"
	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/base/slab"
	"github.com/esvue/esvue/internal/base/table"
)

// A program is a lowered template, and the memory that it is made of.
type program struct {
	root      *block
	templates table.Table[template] // by flags, namespace and HTML
	uses      table.Table[int]      // how many elements have each tag that is resolved at run time

	blocks     slab.Slab[block]
	nodes      slab.Slab[node]
	nodeLists  slab.Slab[*node]
	operations slab.Slab[operation]
	props      slab.Slab[prop]
	propLists  slab.Slab[*prop]
	groups     slab.Slab[propGroup]
	slots      slab.Slab[slot]
	slotLists  slab.Slab[*slot]
	exprs      slab.Slab[expr]
	exprLists  slab.Slab[*expr]
	openTags   slab.Slab[openTag]
	paths      slab.Slab[path]
	places     slab.Slab[place]
	scratch    []byte
}

// Reset takes back the program's memory, along with that of its tree.
func (p *program) Reset() {
	if p.root == nil {
		return
	}
	p.root = nil
	p.templates.Reset()
	p.uses.Reset()
	p.blocks.Reset()
	p.nodes.Reset()
	p.nodeLists.Reset()
	p.operations.Reset()
	p.props.Reset()
	p.propLists.Reset()
	p.groups.Reset()
	p.slots.Reset()
	p.slotLists.Reset()
	p.exprs.Reset()
	p.exprLists.Reset()
	p.paths.Reset()
	p.places.Reset()
	p.openTags.Reset()
	if cap(p.scratch) > core.MaxKeptBytes {
		p.scratch = nil
	}
}

// A template is static HTML that the runtime parses once and then clones.
type template struct {
	html      string // as it stands between the quotes of a string literal
	flags     int
	namespace core.Namespace
	index     int32
}

// The flags of a template.
const (
	templateRoot   = 1 // it takes the component's attributes
	templateStatic = 2 // nothing in it changes
)

// A block is the body of a function that makes nodes: the root, a branch, a row of a loop, a slot or a fallback.
type block struct {
	nodes      []*node
	returns    []*node
	operations list // run once
	effects    list // run again when what they read changes
	params     *expr
	isTextOnly bool
	isStatic   bool // it is only HTML, and so needs no effect scope
}

// A list is a linked list of operations, so that an element's effects can be put ahead of those of its children.
type list struct {
	first, last *operation
	length      int
}

// insert puts op after another operation, or with nil at the start.
func (l *list) insert(op, after *operation) {
	if after == nil {
		op.next, l.first = l.first, op
	} else {
		op.next, after.next = after.next, op
	}
	if l.last == after {
		l.last = op
	}
	l.length++
}

// An id numbers the variable of a node. Zero is none, and n is the variable n(n-1).
type id int32

// A node is a place in the DOM of a block.
type node struct {
	id       id
	anchor   id    // of the comment that an inserted node goes before
	template int32 // one more than the index of the template that it is cloned from
	order    int32 // its place in the source, among all nodes

	isApart    bool // its parent's HTML has nothing for it
	isInserted bool // it is made by itself, and then put in its parent
	isText     bool
	isComment  bool
	hasDynamic bool // some code concerns a node below it
	isRoot     bool
	keepsBreak bool // HTML's parser drops a line break at the start of its content

	// open, content and close are its HTML, escaped for a string literal. Its children go before close.
	open, content, close string
	children             []*node
	creation             *operation // what makes it, if no template does, or what inserts it

	parentUses int32 // one more than the result of countParentUses, once that is known
}

type opKind uint8

const (
	opSetProp opKind = iota
	opSetDynamicProps
	opSetText
	opGetTextChild
	opSetHTML
	opSetEvent
	opSetDynamicEvents
	opSetRef
	opSetBlockKey
	opInsert
	opShow
	opModel
	opDirective

	// These make a node.
	opComponent
	opOutlet
	opIf
	opFor
	opKey
)

// An operation is one statement of a block. Its kind tells which fields are in use.
type operation struct {
	kind   opKind
	target id
	order  int32 // that of the latest node which it follows
	next   *operation
	diag.Span

	// parent, and anchor or index, tell where a node that is made goes.
	parent, anchor id
	index          int32

	name   string  // a tag
	value  *expr   // a condition, a list, a key, a name, a dynamic component, or what is set
	values []*expr // the parts of a text
	reads  []*expr // of an effect: the expressions that can change
	key    *expr   // of a loop's rows or a dynamic component, or a directive's argument
	prop   *prop
	groups []propGroup
	slots  []*slot
	loop   *aliases

	body, otherwise *block
	elseIf          *operation
	branchKey       int32
	control         core.Helper // the kind of form control that has a v-model

	flags     opFlags
	namespace core.Namespace
}

type opFlags uint32

const (
	once opFlags = 1 << iota
	slotRoot
	singleRoot     // a component that takes the attributes of this one
	asset          // a component that is resolved at run time
	plainElement   // made with createElement, since it cannot be cloned
	inRootBlock    // not in a branch, a loop or a slot
	inLoop         // a ref that collects an array
	ofTextChild    // the text is that of the target's only child
	delegated      // an event that one listener on the document handles
	sharesDelegate // and the element has another handler for it
	onlyChild      // a loop that may empty its parent at once
	componentRows  // a loop
	wrappedRows    // a loop whose rows are fragments on the server
	multiRoot      // a v-if directly in a <template v-for>
	sharedFallback // an outlet among other roots of a slot
	lifted         // an effect that its loop runs by itself
)

func (op *operation) has(flags opFlags) bool { return op.flags&flags != 0 }

func (op *operation) set(flags opFlags, on bool) {
	if on {
		op.flags |= flags
	}
}

func (op *operation) makesNode() bool { return op != nil && op.kind >= opComponent }

// isDynamicComponent reports a <component> whose "is" can change.
func (op *operation) isDynamicComponent() bool {
	return op.kind == opComponent && op.value != nil && !op.value.isString()
}

// aliases are the value, the key and the index of a v-for. Each may be nil.
type aliases [3]*expr

// A prop is an attribute, a property or a listener.
type prop struct {
	key       *expr
	values    []*expr // more than one only for class and style
	mode      byte    // '.' for v-bind.prop, '^' for v-bind.attr
	camelize  bool    // the key, at run time
	isHandler bool
	isModel   bool
	isDisplay bool // the value is shown as text
	events    core.EventModifiers
	modifiers []string // of a v-model or a custom directive
	variable  string   // holds a component's handler
}

// A propGroup is one source of props: a run of them, one with a computed key, or an object.
type propGroup struct {
	props      []*prop
	computed   *prop
	object     *expr
	isHandlers bool // the object is that of a v-on
}

// A slot is content for a component. It is static unless it has a condition or a loop, or its name is no string.
type slot struct {
	diag.Span
	name      *expr
	body      *block
	condition *expr
	otherwise *slot
	last      *slot // of the chain that starts here
	source    *expr
	loop      *aliases
	key       *expr
}

func (s *slot) isStatic() bool { return s.name.isString() && s.condition == nil && s.loop == nil }
