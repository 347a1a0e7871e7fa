package compiler

import (
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/casing"
)

// componentName derives "TreeItem" from "src/tree-item.vue".
func (c *walker) componentName(filename string) string {
	filename, _, _ = strings.Cut(filename, "?")
	filename = filename[strings.LastIndexAny(filename, `/\`)+1:]
	return casing.Capitalize(c.camelize(filename[:max(0, strings.LastIndexByte(filename, '.'))]))
}

// structure holds the structural built-in transforms that have entered an element, and whose exit steps are due.
type structure struct {
	element      *Node
	once         bool
	memo         *Prop
	ifNode, loop *Node
}

// visit runs the transforms on a node and all below it.
//
// The built-in ones are direct calls in Vue's order: same-name v-bind, once, if, memo, for; filters, slot scopes of
// v-for, expression, slot outlet, element, slot scopes, text; side-effect tags, style, <Transition>. Exit steps run in
// the opposite order. v-if and v-for wrap their element in a new node, and the walk meets the element again inside that.
func (c *walker) visit(n *Node) {
	if !c.hasUsers && n.Type != Element && n.Type != Root && n.Type != IfBranch {
		if n.Type == Interpolation {
			c.transformExpression(n.Exp, asExpression)
		}
		return
	}
	c.current = n
	scope, depths, exits := c.scope.count(), c.depths, len(c.exits)
	s := structure{element: n}
	if n.Type == Element && len(n.Props) > 0 {
		c.enterStructure(&s)
	}
	if c.current != nil {
		c.visitContent(c.current)
	}
	c.scope.keep(scope)
	if c.current != nil && s != (structure{element: s.element}) {
		c.backend.ExitStructure(c, s)
	}
	c.runExits(exits)
	depths.Once = c.depths.Once // as in Vue, a v-once on a v-else is never left
	c.depths = depths
}

func (c *walker) enterStructure(s *structure) {
	n := s.element
	if !c.opts.isVapor() {
		c.expandSameNameBinds(n)
	}
	if len(c.opts.StructuralDirectives) > 0 && !n.isSlotTemplate() {
		if n = c.enterUserStructure(n); n == nil || n.Type != Element {
			return
		}
		s.element = n
	}
	if c.opts.isVapor() { // it makes blocks of the directives themselves, after the walk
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
	s.once = once != nil && c.enterOnce(n)
	if branch != nil {
		s.ifNode = c.enterIf(n, takeProp(n, branch))
		return
	}
	if memo != nil && c.enterMemo(n, memo) {
		s.memo = memo
	}
	if loop != nil {
		s.loop = c.enterFor(n, takeProp(n, loop))
	}
}

func takeProp(n *Node, p *Prop) *Prop {
	at := slices.Index(n.Props, p)
	n.Props = slices.Delete(n.Props, at, at+1)
	return p
}

// enterUserStructure returns the node that the user's directives leave in the element's place.
func (c *walker) enterUserStructure(n *Node) *Node {
	for i := 0; i < len(n.Props) && c.current == n; i++ {
		if directive := c.opts.StructuralDirectives[n.Props[i].Name]; directive != nil && n.Props[i].IsDirective {
			c.deferExit(directive(c.context(), n, takeProp(n, n.Props[i])))
			i = -1
		}
	}
	return c.current
}

func (c *walker) deferExit(exit func()) {
	if exit != nil {
		c.exits = append(c.exits, exit)
	}
}

// runExits runs the users' exit steps past the first keep, last first, while their node is in the tree.
func (c *walker) runExits(keep int) {
	for i := len(c.exits) - 1; i >= keep && c.current != nil; i-- {
		c.exits[i]()
	}
	c.exits = c.exits[:keep]
}

// visitContent runs the transforms that follow the structural ones.
func (c *walker) visitContent(n *Node) {
	scope, slotDepth, exits := c.scope.count(), c.depths.Slot, len(c.exits)
	var saved *Node
	switch n.Type {
	case Interpolation:
		c.transformExpression(n.Exp, asExpression)
	default:
		saved = c.backend.Enter(c, n)
	}
	for _, transform := range c.opts.NodeTransforms {
		if c.current != nil {
			c.deferExit(transform(c.context(), c.current))
		}
	}
	if n = c.current; n != nil {
		c.visitChildren(n)
		c.current = n
	}
	c.runExits(exits)
	if n = c.current; n == nil {
		return
	}
	c.scope.keep(scope)
	c.depths.Slot = slotDepth
	c.backend.Exit(c, n, saved)
}

func (c *walker) visitChildren(n *Node) {
	if n.Type == If {
		for _, branch := range n.Children {
			c.visit(branch)
		}
		return
	}
	if len(n.Children) == 0 {
		return
	}
	outer := c.frame
	c.frame = frame{parent: n, grandparent: outer.parent}
	for ; c.index < len(n.Children); c.index++ {
		c.visit(n.Children[c.index])
	}
	if c.hasRemoved {
		n.Children = slices.DeleteFunc(n.Children, func(child *Node) bool { return child.Type == removed })
	}
	c.frame = outer
}

// These stand where a v-else or a <script> was, so that a long list of siblings is not moved up once for each.
var movedBranch, droppedTag = Node{Type: removed}, Node{Type: removed}

// drop takes the current node, and its siblings from index first on, out of the tree.
func (c *walker) drop(first int, placeholder *Node) {
	c.current = nil
	if c.hasUsers { // they must not meet a placeholder
		c.deleteSiblings(first, c.index+1)
		c.index = first - 1
		return
	}
	for i := first; i <= c.index; i++ {
		c.parent.Children[i] = placeholder
	}
	c.hasRemoved = true
}

// singleElementRoot returns the root's one element, comments aside, or nil.
func singleElementRoot(root *Node) *Node {
	if only := onlyContent(root.Children); only != nil && only.Type == Element && only.TagType != SlotOutlet {
		return only
	}
	return nil
}

// onlyContent returns the one node that is no comment, or nil.
func onlyContent(nodes []*Node) (only *Node) {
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

func (c *walker) finishRoot(root *Node) {
	switch len(root.Children) {
	case 0:
		root.Codegen = c.raw("null")
	case 1:
		if only := singleElementRoot(root); only != nil && only.Codegen.isKind(VNodeCall) {
			only.Codegen.flags |= isBlock
		}
		root.Codegen = c.ref(NodeReference, root.Children[0])
	default:
		root.Codegen = c.fragment(nil, c.ref(ChildList, root), patchStable|c.devRootFlag(root))
	}
}

func (c *walker) fragment(props, children *Expr, patchFlag int32) *Expr {
	return c.vnode(c.raw(c.use(hFragment)), props, children, patchFlag).with(isBlock)
}

// devRootFlag marks a fragment that is one only because development keeps comments.
func (c *walker) devRootFlag(n *Node) int32 {
	if !c.opts.Production && onlyContent(n.Children) != nil {
		return patchDevRoot
	}
	return 0
}

// visitApart walks a copy of some content with the vnode back end, for a server's slot, and then goes on as before.
func (c *walker) visitApart(n *Node, target backend) {
	outer, current, cacheSlots, server := c.frame, c.current, c.cacheSlots, c.backend
	c.ssr, c.cacheSlots, c.backend = false, 0, target
	c.frame = frame{parent: c.wrapNode(Root, n)}
	c.visit(n)
	c.ssr, c.frame, c.current, c.cacheSlots, c.backend = true, outer, current, cacheSlots, server
}
