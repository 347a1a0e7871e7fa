package compiler

// enterSlotOutlet compiles <slot> to renderSlot(slots, name, props, fallback, noSlotted).
func (c *walker) enterSlotOutlet(n *Node) {
	slots := "$slots"
	if c.prefixes {
		slots = "_ctx.$slots"
	}
	name, props := c.slotOutletParts(n)
	call := c.call(hRenderSlot, c.raw(slots), name).at(n.Span)
	if props != nil {
		c.push(call, props)
	}
	if len(n.Children) > 0 {
		c.padSlotArguments(call, 3)
		c.push(call, c.expr(FunctionExpression, c.ref(ChildList, n)))
	}
	if c.opts.ScopeID != "" && c.opts.NoSlotted {
		c.padSlotArguments(call, 4)
		c.push(call, c.raw("true"))
	}
	n.Codegen = call
}

func (c *walker) padSlotArguments(call *Expr, count int) {
	if len(call.Items) == 2 {
		c.push(call, c.raw("{}"))
	}
	for len(call.Items) < count {
		c.push(call, c.raw("undefined"))
	}
}

// slotOutletParts returns the name of a <slot>, and its props or nil.
func (c *walker) slotOutletParts(n *Node) (name, props *Expr) {
	var others []*Prop
	for _, p := range n.Props {
		switch {
		case !p.IsDirective && !p.HasValue:
			continue
		case p.sets("name"):
			name = c.valueOf(p)
			continue
		case !p.IsDirective:
			p.Name = c.camelize(p.Name)
		case p.Name == "bind" && p.Arg.isStatic():
			p.Arg.Content = c.camelize(p.Arg.Content)
		}
		others = c.propLists.Append(others, p)
	}
	if name == nil {
		name = c.raw(`"default"`)
	}
	if len(others) > 0 {
		b := propsBuilder{walker: c, n: n}
		if props = b.build(others); len(b.directives) > 0 {
			c.fail(&errSlotDirective, b.directives[0].Span)
		}
	}
	return name, props
}
