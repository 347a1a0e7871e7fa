package vnode

import (
	"github.com/esvue/esvue/compiler/internal/core"
)

// cacheStatic caches the children of n that never change, and hoists the constant props of the others.
// A lone child of the root, of a branch or of a loop is a block, and stays as it is.
func cacheStatic(c *core.Walker, n, parent *core.Node, childIsBlock bool) {
	var static []*core.Node
	for _, child := range n.Children {
		isVNode := child.Is(core.PlainElement) && child.Codegen.IsKind(core.VNodeCall)
		constancy := core.NotConstant
		if !childIsBlock && (isVNode || child.Type == core.TextCall) {
			constancy = constantType(c, child)
		}
		if constancy >= core.CanCache {
			markCached(c, child)
			static = c.NodeLists.Append(static, child)
			continue
		}
		if isVNode && constancy == core.NotConstant {
			hoistProps(c, child.Codegen)
		}
		cacheStaticBelow(c, child, n)
	}

	if len(static) < len(n.Children) || !cacheChildList(c, n, parent) {
		for _, child := range static {
			child.Codegen = c.Cache(child.Codegen)
		}
	}
	if len(static) > 0 {
		// In a slot the scope id is not known until run time.
		if c.DOM && c.Depths.Slot == 0 {
			stringifyStatic(c, n)
		}
		if c.Options.OnHoist != nil {
			c.Options.OnHoist(c.Context(), n)
		}
	}
}

func cacheStaticBelow(c *core.Walker, n, parent *core.Node) {
	switch {
	case n.Is(core.Component):
		c.Depths.Slot++
		cacheStatic(c, n, parent, false)
		c.Depths.Slot--
	case n.Type == core.Element:
		cacheStatic(c, n, parent, false)
	case n.Type == core.For:
		cacheStatic(c, n, parent, len(n.Children) == 1)
	case n.Type == core.If:
		for _, branch := range n.Children {
			cacheStatic(c, branch, parent, len(branch.Children) == 1)
		}
	}
}

func markCached(c *core.Walker, n *core.Node) {
	if n.Type == core.Element {
		n.Codegen.Number = core.PatchCached
	} else {
		n.Codegen = c.Call(core.HelperCreateText, c.Ref(core.NodeReference, n.Children[0]), c.Raw("-1"))
	}
}

func hoistProps(c *core.Walker, vnode *core.Expr) {
	props, names := &vnode.Items[core.VNodeProps], &vnode.Items[core.VNodeDynamicProps]
	if flag := vnode.Number; *props != nil && (flag == 0 || flag == core.PatchNeedPatch || flag == core.PatchText) && propsConstancy(*props) >= core.CanCache {
		*props = c.Hoist(*props)
	}
	if *names != nil {
		*names = c.Hoist(*names)
	}
}

// cacheChildList caches all the children of an element or a slot as one array, and reports whether it could.
func cacheChildList(c *core.Walker, n, parent *core.Node) bool {
	var list **core.Expr
	switch {
	case n.Is(core.PlainElement) && n.Codegen.IsKind(core.VNodeCall):
		list = &n.Codegen.Items[core.VNodeChildren]
	case hasFixedSlots(n):
		if fn := n.Codegen.Items[core.VNodeChildren].Property("default"); fn != nil {
			list = (*fn).Last()
		}
	case n.IsSlotTemplate() && hasFixedSlots(parent) && n.Pending != nil && n.Directive("slot").Arg != nil:
		list = n.Pending.Last()
	}
	if list == nil || !(*list).IsKind(core.ChildList) {
		return false
	}
	// The runtime may change the array that it is given, so each render gets a copy.
	*list = c.Cache(*list).With(core.SpreadsArray)
	return true
}

// hasFixedSlots reports a component whose slots are all always there.
func hasFixedSlots(n *core.Node) bool {
	return n.Is(core.Component) && n.Codegen.IsKind(core.VNodeCall) && n.Codegen.Items[core.VNodeChildren].IsKind(core.ObjectExpression)
}

func constantType(c *core.Walker, n *core.Node) core.ConstantType {
	switch n.Type {
	case core.Text, core.Comment:
		return core.CanStringify
	case core.Interpolation:
		return n.Exp.ConstType
	case core.TextCall, core.CompoundText:
		return childrenConstancy(c, n)
	case core.Element:
		if n.Marks&core.KnowsConstType == 0 {
			n.ConstType = elementConstancy(c, n)
			n.Marks |= core.KnowsConstType
		}
		return n.ConstType
	}
	return core.NotConstant
}

func childrenConstancy(c *core.Walker, n *core.Node) core.ConstantType {
	least := core.CanStringify
	for _, child := range n.Children {
		if least = min(least, constantType(c, child)); least == core.NotConstant {
			break
		}
	}
	return least
}

func elementConstancy(c *core.Walker, n *core.Node) core.ConstantType {
	vnode := n.Codegen
	if n.TagType != core.PlainElement || !vnode.IsKind(core.VNodeCall) || vnode.Number != 0 {
		return core.NotConstant
	}
	if vnode.Has(core.IsBlock) && n.Tag != "svg" && n.Tag != "foreignObject" && n.Tag != "math" {
		return core.NotConstant
	}
	least := propsConstancy(vnode.Items[core.VNodeProps])
	if least > core.NotConstant {
		least = min(least, childrenConstancy(c, n))
	}
	for _, p := range n.Props {
		switch {
		case p.IsDirective && vnode.Has(core.IsBlock):
			return core.NotConstant
		case p.Name == "bind" && p.Exp != nil && least > core.CanSkipPatch:
			least = min(least, p.Exp.ConstType)
		}
	}
	if least > core.NotConstant { // a constant <svg> is never patched, so it need not be a block
		vnode.Flags &^= core.IsBlock
	}
	return least
}

func propsConstancy(props *core.Expr) core.ConstantType {
	least := core.CanStringify
	if !props.IsKind(core.ObjectExpression) {
		return least
	}
	for i := 0; i < len(props.Items); i += 2 {
		value := props.Items[i+1]
		if value.IsCallOf(core.HelperNormalizeClass) || value.IsCallOf(core.HelperNormalizeStyle) {
			value = value.Items[0]
		}
		if value.Kind != core.SimpleExpression {
			return core.NotConstant
		}
		least = min(least, props.Items[i].ConstType, value.ConstType)
	}
	return least
}
