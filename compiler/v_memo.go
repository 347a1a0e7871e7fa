package compiler

func (c *walker) enterMemo(n *Node, dir *Prop) bool {
	if dir.Exp == nil || n.marks&sawMemo != 0 || c.opts.SSR {
		return false
	}
	n.marks |= sawMemo
	return true
}

func (c *walker) exitMemo(n *Node, dir *Prop) {
	if !n.Codegen.isKind(VNodeCall) {
		return
	}
	if n.TagType != Component {
		n.Codegen.flags |= isBlock
	}
	slot := c.raw(c.number(int(c.nextCacheSlot())))
	n.Codegen = c.call(hWithMemo, dir.Exp, c.expr(FunctionExpression, n.Codegen), c.raw("_cache"), slot)
}

// memoizedItem is the body of a loop with v-memo, which hands back an item's last vnode while its dependencies stay the same.
func (c *walker) memoizedItem(item, dependencies, key *Expr) *Expr {
	check := c.compound(c.raw("if (_cached && _cached.el"))
	if key != nil {
		c.push(check, c.wrap(" && _cached.key === (", key, ")"))
	}
	c.push(check, c.raw(c.concat(" && ", c.use(hIsMemoSame), "(_cached, _memo)) return _cached")))
	return c.expr(BlockStatement,
		c.wrap("const _memo = (", dependencies, ")"),
		check,
		c.wrap("const _item = ", item, ""),
		c.raw("_item.memo = _memo"),
		c.raw("return _item"),
	)
}
