package compiler

// cacheStatic caches the children of n that never change, and hoists the constant props of the others.
// A lone child of the root, of a branch or of a loop is a block, and stays as it is.
func (c *walker) cacheStatic(n, parent *Node, childIsBlock bool) {
	var static []*Node
	for _, child := range n.Children {
		isVNode := child.is(PlainElement) && child.Codegen.isKind(VNodeCall)
		constancy := NotConstant
		if !childIsBlock && (isVNode || child.Type == TextCall) {
			constancy = c.constantType(child)
		}
		if constancy >= CanCache {
			c.markCached(child)
			static = c.nodeLists.Append(static, child)
			continue
		}
		if isVNode && constancy == NotConstant {
			c.hoistProps(child.Codegen)
		}
		c.cacheStaticBelow(child, n)
	}

	if len(static) < len(n.Children) || !c.cacheChildList(n, parent) {
		for _, child := range static {
			child.Codegen = c.Cache(child.Codegen)
		}
	}
	if len(static) > 0 {
		// In a slot the scope id is not known until run time.
		if c.dom && c.depths.Slot == 0 {
			c.stringifyStatic(n)
		}
		if c.opts.OnHoist != nil {
			c.opts.OnHoist(c.context(), n)
		}
	}
}

func (c *walker) cacheStaticBelow(n, parent *Node) {
	switch {
	case n.is(Component):
		c.depths.Slot++
		c.cacheStatic(n, parent, false)
		c.depths.Slot--
	case n.Type == Element:
		c.cacheStatic(n, parent, false)
	case n.Type == For:
		c.cacheStatic(n, parent, len(n.Children) == 1)
	case n.Type == If:
		for _, branch := range n.Children {
			c.cacheStatic(branch, parent, len(branch.Children) == 1)
		}
	}
}

func (c *walker) markCached(n *Node) {
	if n.Type == Element {
		n.Codegen.number = patchCached
	} else {
		n.Codegen = c.call(hCreateText, c.ref(NodeReference, n.Children[0]), c.raw("-1"))
	}
}

func (c *walker) hoistProps(vnode *Expr) {
	props, names := &vnode.Items[vnodeProps], &vnode.Items[vnodeDynamicProps]
	if flag := vnode.number; *props != nil && (flag == 0 || flag == patchNeedPatch || flag == patchText) && propsConstancy(*props) >= CanCache {
		*props = c.Hoist(*props)
	}
	if *names != nil {
		*names = c.Hoist(*names)
	}
}

// cacheChildList caches all the children of an element or a slot as one array, and reports whether it could.
func (c *walker) cacheChildList(n, parent *Node) bool {
	var list **Expr
	switch {
	case n.is(PlainElement) && n.Codegen.isKind(VNodeCall):
		list = &n.Codegen.Items[vnodeChildren]
	case hasFixedSlots(n):
		if fn := n.Codegen.Items[vnodeChildren].property("default"); fn != nil {
			list = (*fn).last()
		}
	case n.isSlotTemplate() && hasFixedSlots(parent) && n.pending != nil && n.Directive("slot").Arg != nil:
		list = n.pending.last()
	}
	if list == nil || !(*list).isKind(ChildList) {
		return false
	}
	// The runtime may change the array that it is given, so each render gets a copy.
	*list = c.Cache(*list).with(spreadsArray)
	return true
}

// hasFixedSlots reports a component whose slots are all always there.
func hasFixedSlots(n *Node) bool {
	return n.is(Component) && n.Codegen.isKind(VNodeCall) && n.Codegen.Items[vnodeChildren].isKind(ObjectExpression)
}

func (c *walker) constantType(n *Node) ConstantType {
	switch n.Type {
	case Text, Comment:
		return CanStringify
	case Interpolation:
		return n.Exp.ConstType
	case TextCall, CompoundText:
		return c.childrenConstancy(n)
	case Element:
		if n.marks&knowsConstType == 0 {
			n.constType = c.elementConstancy(n)
			n.marks |= knowsConstType
		}
		return n.constType
	}
	return NotConstant
}

func (c *walker) childrenConstancy(n *Node) ConstantType {
	least := CanStringify
	for _, child := range n.Children {
		if least = min(least, c.constantType(child)); least == NotConstant {
			break
		}
	}
	return least
}

func (c *walker) elementConstancy(n *Node) ConstantType {
	vnode := n.Codegen
	if n.TagType != PlainElement || !vnode.isKind(VNodeCall) || vnode.number != 0 {
		return NotConstant
	}
	if vnode.has(isBlock) && n.Tag != "svg" && n.Tag != "foreignObject" && n.Tag != "math" {
		return NotConstant
	}
	least := propsConstancy(vnode.Items[vnodeProps])
	if least > NotConstant {
		least = min(least, c.childrenConstancy(n))
	}
	for _, p := range n.Props {
		switch {
		case p.IsDirective && vnode.has(isBlock):
			return NotConstant
		case p.Name == "bind" && p.Exp != nil && least > CanSkipPatch:
			least = min(least, p.Exp.ConstType)
		}
	}
	if least > NotConstant { // a constant <svg> is never patched, so it need not be a block
		vnode.flags &^= isBlock
	}
	return least
}

func propsConstancy(props *Expr) ConstantType {
	least := CanStringify
	if !props.isKind(ObjectExpression) {
		return least
	}
	for i := 0; i < len(props.Items); i += 2 {
		value := props.Items[i+1]
		if value.isCallOf(hNormalizeClass) || value.isCallOf(hNormalizeStyle) {
			value = value.Items[0]
		}
		if value.Kind != SimpleExpression {
			return NotConstant
		}
		least = min(least, props.Items[i].ConstType, value.ConstType)
	}
	return least
}
