package compiler

import "slices"

// serverBackend holds the transforms of the first pass.
type serverBackend struct{}

// transformForServer runs both passes, and leaves the body of the render function in the root's Codegen.
func transformForServer(c *walker) {
	root := c.ast.Root
	body := c.expr(BlockStatement)
	if vars := c.opts.SSRCSSVars; vars != "" {
		c.push(body, c.wrap("const _cssVars = { style: ", c.process(c.code(vars), asExpression), "}"))
		c.scope.declare("_cssVars")
	}
	c.scope.declare("_attrs")
	if budget := copyAllowance + len(c.file.Text); !c.affordsCopies(root, 0, &budget) {
		return
	}
	c.visit(root)
	if c.diagnostics.HasErrors() {
		return
	}
	out := serverOutput{walker: c, block: body}
	isFragment := len(root.Children) > 1 && slices.ContainsFunc(root.Children, func(n *Node) bool { return !n.isText() })
	out.writeChildren(root, childMode{asFragment: isFragment})
	root.Codegen = body
}

// Enter returns, for a component, the untransformed copy of it that its slots need.
func (serverBackend) Enter(c *walker, n *Node) (slotsCopy *Node) {
	if n.Type == Element {
		if n.marks&isVPre != 0 {
			c.depths.Pre++
		}
		if c.enterDirectives(n); n.TagType == SlotOutlet {
			c.enterServerSlotOutlet(n)
		}
	}
	c.injectFallthroughAttrs(n)
	if c.opts.SSRCSSVars != "" && c.parent != nil && c.parent.Type == Root {
		c.injectCSSVars(n, true)
	}
	if n.Type != Element {
		return nil
	}
	if n.TagType == Component {
		if n.Codegen, n.builtIn = c.resolveComponent(n); n.builtIn == 0 && len(n.Children) > 0 {
			slotsCopy = c.copyNode(n)
		}
	}
	c.enterSlotScope(n)
	if n.TagType != PlainElement {
		c.bindStaticStyle(n)
	}
	c.transformAssetURLs(n)
	return slotsCopy
}

// Exit makes an element's start tag or a component's call.
func (serverBackend) Exit(c *walker, n, slotsCopy *Node) {
	switch {
	case n.is(Component):
		c.exitServerComponent(n, slotsCopy)
	case n.is(PlainElement):
		c.exitServerElement(n)
	}
}

// ExitStructure does nothing: branches and loops become statements in the second pass.
func (serverBackend) ExitStructure(*walker, structure) {}

// ExitBranch does nothing either.
func (serverBackend) ExitBranch(*walker, *Node, *Node) {}

// soleChild returns the one child that is neither a comment nor white space, or nil.
func soleChild(n *Node) (only *Node) {
	for _, child := range n.Children {
		if !child.isFiller() {
			if only != nil {
				return nil
			}
			only = child
		}
	}
	return only
}

// hasSibling looks outwards from the current node, so that asking at each node that matches takes linear time in all.
func (c *walker) hasSibling(matches func(*Node) bool) bool {
	for _, sibling := range slices.Backward(c.parent.Children[:c.index]) {
		if matches(sibling) {
			return true
		}
	}
	return slices.ContainsFunc(c.parent.Children[c.index+1:], matches)
}

// injectFallthroughAttrs binds the attributes that the parent passes to the node that turns out to be the root.
func (c *walker) injectFallthroughAttrs(n *Node) {
	if c.parent == nil || c.parent.Type != Root {
		return
	}
	isWrapper := n.is(Component) && (domComponent(n.Tag) == hTransition || coreComponent(n.Tag) == hKeepAlive)
	switch {
	case n.Type == IfBranch && soleChild(n) != nil:
		if !c.knowsIfChain {
			c.knowsIfChain, c.isOneIfChain = true, isOneIfChain(c.parent.Children)
		}
		if !c.isOneIfChain {
			return
		}
		n = n.Children[0]
	case n.Type != Element || c.hasSibling(func(sibling *Node) bool { return !sibling.isFiller() }):
		return
	case isWrapper:
		if soleChild(n) == nil {
			return
		}
		n = n.Children[0]
	}
	if n.Type == Element && n.TagType <= Component && n.directiveWithValue("for") == nil {
		c.bindObject(n, "_attrs")
	}
}

// isOneIfChain looks at siblings of which only the first few have been transformed.
func isOneIfChain(nodes []*Node) bool {
	started := false
	for _, n := range nodes {
		switch {
		case n.isFiller():
		case n.Type == If || n.directiveWithValue("if") != nil:
			if started {
				return false
			}
			started = true
		case !started || n.Directive("else") == nil && n.Directive("else-if") == nil:
			return false
		}
	}
	return true
}

func (c *walker) bindObject(n *Node, name string) {
	p := c.props.New()
	p.IsDirective, p.Name, p.Exp = true, "bind", c.code(name)
	n.Props = c.propLists.Append(n.Props, p)
}

// injectCSSVars gives the variables of v-bind() in styles to each element that renders at the root.
func (c *walker) injectCSSVars(n *Node, atRoot bool) {
	switch {
	case n.Type == Element && n.TagType <= Component && coreComponent(n.Tag) == 0 && domComponent(n.Tag) != hTransition:
		c.bindObject(n, "_cssVars")
	case n.Type == Element && n.TagType != SlotOutlet, atRoot && (n.Type == IfBranch || n.Type == For):
		for _, child := range n.Children {
			c.injectCSSVars(child, false)
		}
	}
}
