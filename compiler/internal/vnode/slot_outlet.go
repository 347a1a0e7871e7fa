package vnode

import (
	"github.com/esvue/esvue/compiler/internal/core"
)

// enterSlotOutlet compiles <slot> to renderSlot(slots, name, props, fallback, noSlotted).
func enterSlotOutlet(c *core.Walker, n *core.Node) {
	slots := "$slots"
	if c.Prefixes {
		slots = "_ctx.$slots"
	}
	name, props := SlotOutletParts(c, n)
	call := c.Call(core.HelperRenderSlot, c.Raw(slots), name).At(n.Span)
	if props != nil {
		c.Push(call, props)
	}
	if len(n.Children) > 0 {
		padSlotArguments(c, call, 3)
		c.Push(call, c.Expr(core.FunctionExpression, c.Ref(core.ChildList, n)))
	}
	if c.Options.ScopeID != "" && c.Options.NoSlotted {
		padSlotArguments(c, call, 4)
		c.Push(call, c.Raw("true"))
	}
	n.Codegen = call
}

func padSlotArguments(c *core.Walker, call *core.Expr, count int) {
	if len(call.Items) == 2 {
		c.Push(call, c.Raw("{}"))
	}
	for len(call.Items) < count {
		c.Push(call, c.Raw("undefined"))
	}
}

// SlotOutletParts returns the name of a <slot>, and its props or nil.
func SlotOutletParts(c *core.Walker, n *core.Node) (name, props *core.Expr) {
	var others []*core.Prop
	for _, p := range n.Props {
		switch {
		case !p.IsDirective && !p.HasValue:
			continue
		case p.Sets("name"):
			name = c.ValueOf(p)
			continue
		case !p.IsDirective:
			p.Name = c.Camelize(p.Name)
		case p.Name == "bind" && p.Arg.IsStatic():
			p.Arg.Content = c.Camelize(p.Arg.Content)
		}
		others = c.PropLists.Append(others, p)
	}
	if name == nil {
		name = c.Raw(`"default"`)
	}
	if len(others) > 0 {
		b := PropsBuilder{Walker: c, N: n}
		if props = b.Build(others); len(b.Directives) > 0 {
			c.Fail(&core.ErrSlotDirective, b.Directives[0].Span)
		}
	}
	return name, props
}
