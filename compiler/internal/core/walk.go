package core

import (
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/text/casing"
)

// componentName derives "TreeItem" from "src/tree-item.vue".
func (c *Walker) componentName(filename string) string {
	filename, _, _ = strings.Cut(filename, "?")
	filename = filename[strings.LastIndexAny(filename, `/\`)+1:]
	return casing.Capitalize(c.Camelize(filename[:max(0, strings.LastIndexByte(filename, '.'))]))
}

// Structure holds the structural built-in transforms that have entered an element, and whose exit steps are due.
type Structure struct {
	Element      *Node
	Once         bool
	Memo         *Prop
	IfNode, Loop *Node
}

// Visit runs the transforms on a node and all below it.
//
// The built-in ones are direct calls in Vue's order: same-name v-bind, once, if, memo, for; filters, slot scopes of
// v-for, expression, slot outlet, element, slot scopes, text; side-effect tags, style, <Transition>. Exit steps run in
// the opposite order. v-if and v-for wrap their element in a new node, and the walk meets the element again inside that.
func (c *Walker) Visit(n *Node) {
	if !c.HasUsers && n.Type != Element && n.Type != Root && n.Type != IfBranch {
		if n.Type == Interpolation {
			c.transformExpression(n.Exp, AsExpression)
		}
		return
	}
	c.Current = n
	scope, depths, exits := c.Scope.Count(), c.Depths, len(c.exits)
	s := Structure{Element: n}
	if n.Type == Element && len(n.Props) > 0 {
		c.enterStructure(&s)
	}
	if c.Current != nil {
		c.visitContent(c.Current)
	}
	c.Scope.Keep(scope)
	if c.Current != nil && s != (Structure{Element: s.Element}) {
		c.Backend.ExitStructure(c, s)
	}
	c.runExits(exits)
	depths.Once = c.Depths.Once // as in Vue, a v-once on a v-else is never left
	c.Depths = depths
}

func (c *Walker) enterStructure(s *Structure) {
	n := s.Element
	if !c.Options.IsVapor() {
		c.expandSameNameBinds(n)
	}
	if len(c.Options.StructuralDirectives) > 0 && !n.IsSlotTemplate() {
		if n = c.enterUserStructure(n); n == nil || n.Type != Element {
			return
		}
		s.Element = n
	}
	if c.Options.IsVapor() { // it makes blocks of the directives themselves, after the walk
		return
	}
	var once, branch, memo, loop, slot *Prop
	for _, p := range slices.Backward(n.Props) {
		if !p.IsDirective {
			continue
		}
		switch p.Name {
		case "once":
			once = p
		case "if", "else-if", "else":
			branch = p
		case "memo":
			memo = p
		case "for":
			loop = p
		case "slot":
			slot = p
		}
	}
	if slot != nil && n.TagType == Template {
		branch, loop = nil, nil
	}
	s.Once = once != nil && c.enterOnce(n)
	if branch != nil {
		s.IfNode = c.enterIf(n, TakeProp(n, branch))
		return
	}
	if memo != nil && c.enterMemo(n, memo) {
		s.Memo = memo
	}
	if loop != nil {
		s.Loop = c.enterFor(n, TakeProp(n, loop))
	}
}

func TakeProp(n *Node, p *Prop) *Prop {
	at := slices.Index(n.Props, p)
	n.Props = slices.Delete(n.Props, at, at+1)
	return p
}

// enterUserStructure returns the node that the user's directives leave in the element's place.
func (c *Walker) enterUserStructure(n *Node) *Node {
	for i := 0; i < len(n.Props) && c.Current == n; i++ {
		if directive := c.Options.StructuralDirectives[n.Props[i].Name]; directive != nil && n.Props[i].IsDirective {
			c.deferExit(directive(c.Context(), n, TakeProp(n, n.Props[i])))
			i = -1
		}
	}
	return c.Current
}

func (c *Walker) deferExit(exit func()) {
	if exit != nil {
		c.exits = append(c.exits, exit)
	}
}

// runExits runs the users' exit steps past the first keep, last first, while their node is in the tree.
func (c *Walker) runExits(keep int) {
	for i := len(c.exits) - 1; i >= keep && c.Current != nil; i-- {
		c.exits[i]()
	}
	c.exits = c.exits[:keep]
}

// visitContent runs the transforms that follow the structural ones.
func (c *Walker) visitContent(n *Node) {
	scope, slotDepth, exits := c.Scope.Count(), c.Depths.Slot, len(c.exits)
	var saved *Node
	switch n.Type {
	case Interpolation:
		c.transformExpression(n.Exp, AsExpression)
	default:
		saved = c.Backend.Enter(c, n)
	}
	for _, transform := range c.Options.NodeTransforms {
		if c.Current != nil {
			c.deferExit(transform(c.Context(), c.Current))
		}
	}
	if n = c.Current; n != nil {
		c.visitChildren(n)
		c.Current = n
	}
	c.runExits(exits)
	if n = c.Current; n == nil {
		return
	}
	c.Scope.Keep(scope)
	c.Depths.Slot = slotDepth
	c.Backend.Exit(c, n, saved)
}

func (c *Walker) visitChildren(n *Node) {
	if n.Type == If {
		for _, branch := range n.Children {
			c.Visit(branch)
		}
		return
	}
	if len(n.Children) == 0 {
		return
	}
	outer := c.frame
	c.frame = frame{Parent: n, Grandparent: outer.Parent}
	for ; c.Index < len(n.Children); c.Index++ {
		c.Visit(n.Children[c.Index])
	}
	if c.hasRemoved {
		n.Children = slices.DeleteFunc(n.Children, func(child *Node) bool { return child.Type == removed })
	}
	c.frame = outer
}

// These stand where a v-else or a <script> was, so that a long list of siblings is not moved up once for each.
var movedBranch, DroppedTag = Node{Type: removed}, Node{Type: removed}

// Drop takes the current node, and its siblings from index first on, out of the tree.
func (c *Walker) Drop(first int, placeholder *Node) {
	c.Current = nil
	if c.HasUsers { // they must not meet a placeholder
		c.deleteSiblings(first, c.Index+1)
		c.Index = first - 1
		return
	}
	for i := first; i <= c.Index; i++ {
		c.Parent.Children[i] = placeholder
	}
	c.hasRemoved = true
}

// OnlyContent returns the one node that is no comment, or nil.
func OnlyContent(nodes []*Node) (only *Node) {
	for _, n := range nodes {
		if n.Type != Comment {
			if only != nil {
				return nil
			}
			only = n
		}
	}
	return only
}

// VisitApart walks a copy of some content with the vnode back end, for a server's slot, and then goes on as before.
func (c *Walker) VisitApart(n *Node, target Backend) {
	outer, current, cacheSlots, server := c.frame, c.Current, c.cacheSlots, c.Backend
	c.SSR, c.cacheSlots, c.Backend = false, 0, target
	c.frame = frame{Parent: c.WrapNode(Root, n)}
	c.Visit(n)
	c.SSR, c.frame, c.Current, c.cacheSlots, c.Backend = true, outer, current, cacheSlots, server
}
