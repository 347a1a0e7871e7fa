package vnode

import (
	"github.com/esvue/esvue/compiler/internal/core"
)

func exitMemo(c *core.Walker, n *core.Node, dir *core.Prop) {
	if !n.Codegen.IsKind(core.VNodeCall) {
		return
	}
	if n.TagType != core.Component {
		n.Codegen.Flags |= core.IsBlock
	}
	slot := c.Raw(c.Number(int(c.NextCacheSlot())))
	n.Codegen = c.Call(core.HelperWithMemo, dir.Exp, c.Expr(core.FunctionExpression, n.Codegen), c.Raw("_cache"), slot)
}

// memoizedItem is the body of a loop with v-memo, which hands back an item's last vnode while its dependencies stay the same.
func memoizedItem(c *core.Walker, item, dependencies, key *core.Expr) *core.Expr {
	check := c.Compound(c.Raw("if (_cached && _cached.el"))
	if key != nil {
		c.Push(check, c.Wrap(" && _cached.key === (", key, ")"))
	}
	c.Push(check, c.Raw(c.Concat(" && ", c.Use(core.HelperIsMemoSame), "(_cached, _memo)) return _cached")))
	return c.Expr(core.BlockStatement,
		c.Wrap("const _memo = (", dependencies, ")"),
		check,
		c.Wrap("const _item = ", item, ""),
		c.Raw("_item.memo = _memo"),
		c.Raw("return _item"),
	)
}
