package compiler

// vnodeBackend holds the transforms that make vnodes.
type vnodeBackend struct{}

// transformForClient walks the tree, and leaves what the render function returns in the root's Codegen.
func transformForClient(c *walker) {
	root := c.ast.Root
	c.visit(root)
	if c.diagnostics.HasErrors() {
		return
	}
	if c.opts.HoistStatic {
		c.cacheStatic(root, nil, singleElementRoot(root) != nil)
	}
	c.finishRoot(root)
}

// Enter prefixes an element's expressions, and opens the scope of its slot.
func (vnodeBackend) Enter(c *walker, n *Node) *Node {
	if n.Type != Element {
		return nil
	}
	c.enterDirectives(n)
	if n.TagType == SlotOutlet {
		c.enterSlotOutlet(n)
	}
	c.enterSlotScope(n)
	if c.dom {
		c.enterDOMElement(n)
	}
	c.transformAssetURLs(n)
	return nil
}

// Exit makes the vnodes of a node's text, and of the node itself.
func (vnodeBackend) Exit(c *walker, n, _ *Node) {
	if n.is(Component) && c.dom && domComponent(n.Tag) == hTransition {
		c.exitTransition(n)
	}
	c.mergeText(n)
	if n.is(PlainElement) || n.is(Component) {
		c.exitElement(n)
	}
}

// ExitStructure wraps an element's vnode, from the inside out.
func (vnodeBackend) ExitStructure(c *walker, s structure) {
	if s.loop != nil {
		c.exitFor(s.loop, s.element)
	}
	if s.memo != nil {
		c.exitMemo(s.element, s.memo)
	}
	if s.ifNode != nil {
		c.exitIf(s.ifNode, s.ifNode.Children[0])
	}
	if s.once {
		c.exitOnce(c.current)
	}
}

// ExitBranch adds a branch to its chain of conditionals.
func (vnodeBackend) ExitBranch(c *walker, ifNode, branch *Node) { c.exitIf(ifNode, branch) }

// Directive gives the transforms that no platform owns and, with the DOM preset, those of the DOM.
func (vnodeBackend) Directive(c *walker, name string) propsTransform {
	switch {
	case name == "bind":
		return transformBind
	case name == "on":
		return transformOn
	case c.dom:
		return domDirective(name)
	case name == "model":
		return transformModel
	}
	return nil
}
