package core

import (
	"strconv"
	"sync"
	"unsafe"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/base/nocopy"
	"github.com/esvue/esvue/internal/base/slab"
	"github.com/esvue/esvue/internal/base/table"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/text/casing"
)

// An Arena owns the memory of one tree: its nodes, the strings made for it, and the stages' scratch space.
type Arena struct {
	nodes      slab.Slab[Node]
	Props      slab.Slab[Prop]
	exprs      slab.Slab[Expr]
	loops      slab.Slab[Loop]
	NodeLists  slab.Slab[*Node]
	PropLists  slab.Slab[*Prop]
	ExprLists  slab.Slab[*Expr]
	Properties slab.Slab[Property]
	marks      slab.Slab[Mapping]
	markLists  slab.Slab[[]Mapping]
	Names      slab.Slab[string]
	text       []byte // only ever appended to, so strings may point into it

	JS       js.Parser
	JSWalker js.Walker

	pendingNodes []*Node
	pendingProps []*Prop
	openElements []openElement
	edits        []edit
	pendingMarks []Mapping
	Scope        locals
	// SeenNames and boundNames find the names of one element's props again: each one's place, and those that can change.
	SeenNames  table.Table[int]
	BoundNames table.Table[struct{}]

	// Extension is the memory of a back end that has an intermediate form of its own.
	Extension interface{ Reset() }
}

const (
	firstTextBlock = 2 << 10
	MaxKeptBytes   = 1 << 20
)

var arenas = sync.Pool{New: func() any { return new(Arena) }}

func newArena() *Arena { return arenas.Get().(*Arena) }

func (a *Arena) release() {
	a.nodes.Reset()
	a.Props.Reset()
	a.exprs.Reset()
	a.loops.Reset()
	a.NodeLists.Reset()
	a.PropLists.Reset()
	a.ExprLists.Reset()
	a.Properties.Reset()
	a.Names.Reset()
	a.marks.Reset()
	a.markLists.Reset()
	a.JS.Reset()
	if a.Extension != nil {
		a.Extension.Reset()
	}
	a.text = a.text[:0]
	if cap(a.text) > MaxKeptBytes {
		a.text = nil
	}
	arenas.Put(a)
}

func (a *Arena) Node(t NodeType, span diag.Span) *Node {
	n := a.nodes.New()
	n.Type, n.Span = t, span
	return n
}

// WrapNode makes a node with one child.
func (a *Arena) WrapNode(t NodeType, child *Node) *Node {
	n := a.Node(t, child.Span)
	n.Children = a.Only(child)
	return n
}

func (a *Arena) Only(n *Node) []*Node {
	list := a.NodeLists.Make(1)
	list[0] = n
	return list
}

// Room returns empty space for a string of up to size bytes, which Keep then claims.
func (a *Arena) Room(size int) []byte {
	if size > cap(a.text)-len(a.text) {
		a.text = make([]byte, 0, max(firstTextBlock, 2*cap(a.text), size))
	}
	return a.text[len(a.text):len(a.text)]
}

// Keep turns what was appended to Room's result into a string, without a copy.
func (a *Arena) Keep(b []byte) string {
	if len(b) == 0 {
		return ""
	}
	// If the text outgrew its room, append has moved it to memory of its own.
	if free := a.text[len(a.text):cap(a.text)]; len(free) > 0 && &free[0] == &b[0] {
		a.text = a.text[:len(a.text)+len(b)]
	}
	return nocopy.String(b)
}

func (a *Arena) Concat(parts ...string) string {
	size := 0
	for _, part := range parts {
		size += len(part)
	}
	b := a.Room(size)
	for _, part := range parts {
		b = append(b, part...)
	}
	return a.Keep(b)
}

// Extend is Concat, but grows the latest string in place, so that text in many pieces takes linear time.
func (a *Arena) Extend(s, more string) string {
	start := len(a.text) - len(s)
	if s == "" || start < 0 || &a.text[start] != unsafe.StringData(s) || len(more) > cap(a.text)-len(a.text) {
		return a.Concat(s, more)
	}
	a.text = append(a.text, more...)
	return unsafe.String(&a.text[start], len(s)+len(more))
}

func (a *Arena) Quote(s string) string { return a.Keep(js.AppendQuoted(a.Room(len(s)+8), s)) }

func (a *Arena) Number(n int) string { return a.Keep(strconv.AppendInt(a.Room(20), int64(n), 10)) }

func (a *Arena) Camelize(name string) string {
	for i := range len(name) {
		if name[i] == '-' {
			return a.Keep(casing.AppendCamelized(a.Room(len(name)), name))
		}
	}
	return name
}

// Capitalized returns prefix followed by name with a capital.
func (a *Arena) Capitalized(prefix, name string) string {
	return a.Keep(casing.AppendCapitalized(append(a.Room(len(prefix)+len(name)), prefix...), name))
}

// CopyNode copies a node that has not been transformed, with all below it.
func (a *Arena) CopyNode(n *Node) *Node {
	copied := a.nodes.New()
	*copied = *n
	copied.Exp = a.CopyExpr(n.Exp)
	copied.Props = a.PropLists.Make(len(n.Props))
	for i, p := range n.Props {
		prop := a.Props.New()
		*prop = *p
		prop.Arg, prop.Exp = a.CopyExpr(p.Arg), a.CopyExpr(p.Exp)
		prop.Modifiers = a.Names.Copy(p.Modifiers)
		if loop := p.Loop; loop != nil {
			prop.Loop = a.loops.New()
			*prop.Loop = Loop{a.CopyExpr(loop.Source), a.CopyExpr(loop.Value), a.CopyExpr(loop.Key), a.CopyExpr(loop.Index)}
		}
		copied.Props[i] = prop
	}
	copied.Children = a.NodeLists.Make(len(n.Children))
	for i, child := range n.Children {
		copied.Children[i] = a.CopyNode(child)
	}
	return copied
}

func (a *Arena) CopyExpr(e *Expr) *Expr {
	if e == nil {
		return nil
	}
	copied := a.exprs.New()
	*copied = *e
	return copied
}
