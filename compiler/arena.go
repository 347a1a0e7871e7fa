package compiler

import (
	"strconv"
	"sync"
	"unsafe"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/casing"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/nocopy"
	"github.com/esvue/esvue/internal/slab"
	"github.com/esvue/esvue/internal/table"
)

// An arena owns the memory of one tree: its nodes, the strings made for it, and the stages' scratch space.
type arena struct {
	nodes      slab.Slab[Node]
	props      slab.Slab[Prop]
	exprs      slab.Slab[Expr]
	loops      slab.Slab[Loop]
	nodeLists  slab.Slab[*Node]
	propLists  slab.Slab[*Prop]
	exprLists  slab.Slab[*Expr]
	properties slab.Slab[Property]
	marks      slab.Slab[Mapping]
	markLists  slab.Slab[[]Mapping]
	names      slab.Slab[string]
	text       []byte // only ever appended to, so strings may point into it

	js       js.Parser
	jsWalker js.Walker

	pendingNodes []*Node
	pendingProps []*Prop
	openElements []openElement
	edits        []edit
	pendingMarks []Mapping
	scope        locals
	// seenNames and boundNames find the names of one element's props again: each one's place, and those that can change.
	seenNames  table.Table[int]
	boundNames table.Table[struct{}]

	// Extension is the memory of a back end that has an intermediate form of its own.
	Extension interface{ Reset() }
}

const (
	firstTextBlock = 2 << 10
	maxKeptBytes   = 1 << 20
)

var arenas = sync.Pool{New: func() any { return new(arena) }}

func newArena() *arena { return arenas.Get().(*arena) }

func (a *arena) release() {
	a.nodes.Reset()
	a.props.Reset()
	a.exprs.Reset()
	a.loops.Reset()
	a.nodeLists.Reset()
	a.propLists.Reset()
	a.exprLists.Reset()
	a.properties.Reset()
	a.names.Reset()
	a.marks.Reset()
	a.markLists.Reset()
	a.js.Reset()
	if a.Extension != nil {
		a.Extension.Reset()
	}
	a.text = a.text[:0]
	if cap(a.text) > maxKeptBytes {
		a.text = nil
	}
	arenas.Put(a)
}

func (a *arena) node(t NodeType, span diag.Span) *Node {
	n := a.nodes.New()
	n.Type, n.Span = t, span
	return n
}

// wrapNode makes a node with one child.
func (a *arena) wrapNode(t NodeType, child *Node) *Node {
	n := a.node(t, child.Span)
	n.Children = a.only(child)
	return n
}

func (a *arena) only(n *Node) []*Node {
	list := a.nodeLists.Make(1)
	list[0] = n
	return list
}

// room returns empty space for a string of up to size bytes, which keep then claims.
func (a *arena) room(size int) []byte {
	if size > cap(a.text)-len(a.text) {
		a.text = make([]byte, 0, max(firstTextBlock, 2*cap(a.text), size))
	}
	return a.text[len(a.text):len(a.text)]
}

// keep turns what was appended to room's result into a string, without a copy.
func (a *arena) keep(b []byte) string {
	if len(b) == 0 {
		return ""
	}
	// If the text outgrew its room, append has moved it to memory of its own.
	if free := a.text[len(a.text):cap(a.text)]; len(free) > 0 && &free[0] == &b[0] {
		a.text = a.text[:len(a.text)+len(b)]
	}
	return nocopy.String(b)
}

func (a *arena) concat(parts ...string) string {
	size := 0
	for _, part := range parts {
		size += len(part)
	}
	b := a.room(size)
	for _, part := range parts {
		b = append(b, part...)
	}
	return a.keep(b)
}

// extend is concat, but grows the latest string in place, so that text in many pieces takes linear time.
func (a *arena) extend(s, more string) string {
	start := len(a.text) - len(s)
	if s == "" || start < 0 || &a.text[start] != unsafe.StringData(s) || len(more) > cap(a.text)-len(a.text) {
		return a.concat(s, more)
	}
	a.text = append(a.text, more...)
	return unsafe.String(&a.text[start], len(s)+len(more))
}

func (a *arena) quote(s string) string { return a.keep(js.AppendQuoted(a.room(len(s)+8), s)) }

func (a *arena) number(n int) string { return a.keep(strconv.AppendInt(a.room(20), int64(n), 10)) }

func (a *arena) camelize(name string) string {
	for i := range len(name) {
		if name[i] == '-' {
			return a.keep(casing.AppendCamelized(a.room(len(name)), name))
		}
	}
	return name
}

// capitalized returns prefix followed by name with a capital.
func (a *arena) capitalized(prefix, name string) string {
	return a.keep(casing.AppendCapitalized(append(a.room(len(prefix)+len(name)), prefix...), name))
}

// copyNode copies a node that has not been transformed, with all below it.
func (a *arena) copyNode(n *Node) *Node {
	copied := a.nodes.New()
	*copied = *n
	copied.Exp = a.copyExpr(n.Exp)
	copied.Props = a.propLists.Make(len(n.Props))
	for i, p := range n.Props {
		prop := a.props.New()
		*prop = *p
		prop.Arg, prop.Exp = a.copyExpr(p.Arg), a.copyExpr(p.Exp)
		prop.Modifiers = a.names.Copy(p.Modifiers)
		if loop := p.Loop; loop != nil {
			prop.Loop = a.loops.New()
			*prop.Loop = Loop{a.copyExpr(loop.Source), a.copyExpr(loop.Value), a.copyExpr(loop.Key), a.copyExpr(loop.Index)}
		}
		copied.Props[i] = prop
	}
	copied.Children = a.nodeLists.Make(len(n.Children))
	for i, child := range n.Children {
		copied.Children[i] = a.copyNode(child)
	}
	return copied
}

func (a *arena) copyExpr(e *Expr) *Expr {
	if e == nil {
		return nil
	}
	copied := a.exprs.New()
	*copied = *e
	return copied
}
