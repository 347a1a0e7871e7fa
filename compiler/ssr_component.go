package compiler

import "slices"

// exitServerComponent replaces Codegen, which names the component, with the call that renders it.
// Its slot functions wait in pending for their bodies.
func (c *walker) exitServerComponent(n, slotsCopy *Node) {
	component := n.Codegen
	n.Codegen, n.pending = nil, c.expr(ArrayExpression)
	switch n.builtIn {
	case 0:
	case hSuspense:
		if len(n.Children) > 0 {
			n.Codegen, _ = c.buildSlots(n, func(_ *walker, _ *Expr, _ *Prop, holder *Node) *Expr { return c.pendingSlot(n, holder, nil) })
		}
		return
	case hTransitionGroup:
		if tag := n.propWithValue("tag"); tag != nil {
			b := propsBuilder{walker: c, n: n, isComponent: true, asHTML: true}
			n.Codegen = b.serverProps(slices.DeleteFunc(slices.Clone(n.Props), func(p *Prop) bool { return p == tag }))
		}
		return
	default:
		return
	}
	if component == nil { // a user's transform put it in another node's place
		component, _ = c.resolveComponent(n)
	}

	// The child may call a slot from a render function of its own, so each slot can also return vnodes.
	var vnodeBodies []*Expr
	if slotsCopy != nil {
		// Only the bodies are wanted. Building them uses up the copy's children, which must not be read afterwards.
		slotsCopy.marks |= knowsSubtree
		c.buildSlots(slotsCopy, func(_ *walker, params *Expr, loop *Prop, holder *Node) *Expr {
			vnodeBodies = c.exprLists.Append(vnodeBodies, c.vnodeSlotBody(params, loop, holder))
			return c.raw("")
		})
	}
	dynamic := component.isCallOf(hResolveDynamicComponent)
	b := propsBuilder{walker: c, n: n, isComponent: true, isDynamicComponent: dynamic}
	props, slots := b.serverProps(n.Props), c.raw("null")
	if props == nil {
		props = c.raw("null")
	}
	if len(n.Children) > 0 {
		slots, _ = c.buildSlots(n, func(_ *walker, params *Expr, _ *Prop, holder *Node) *Expr {
			if params == nil || params.Content == "" {
				params = c.raw("_")
			}
			var vnodes *Expr
			if at := len(n.pending.Items); at < len(vnodeBodies) {
				vnodes = vnodeBodies[at]
			}
			body := c.expr(IfStatement, c.raw("_push"), nil, vnodes)
			return c.pendingSlot(n, holder, params, c.raw("_push, _parent, _scopeId"), c.expr(BlockStatement, body)).with(isSlotFunction)
		})
	}
	if dynamic {
		n.Codegen = c.call(hSSRRenderVNode, c.raw("_push"), c.call(hCreateVNode, component, props, slots), c.raw("_parent"))
	} else {
		n.Codegen = c.call(hSSRRenderComponent, component, props, slots, c.raw("_parent"))
	}
	n.Codegen.Span = n.Span
}

func (c *walker) pendingSlot(component, holder *Node, items ...*Expr) *Expr {
	fn := c.expr(FunctionExpression, items...)
	fn.Node = holder
	c.push(component.pending, fn)
	return fn
}

// vnodeSlotBody compiles an untransformed copy of a slot's content as the client would.
func (c *walker) vnodeSlotBody(params *Expr, loop *Prop, holder *Node) *Expr {
	template := c.node(Element, holder.Span)
	template.Tag, template.TagType, template.Children = "template", Template, slices.Clone(holder.Children)
	if params != nil || loop != nil {
		template.Props = append(template.Props, &Prop{IsDirective: true, Name: "slot", Exp: params})
	}
	if loop != nil {
		template.Props = append(template.Props, loop)
	}
	c.visitApart(template, vnodeBackend{})
	return c.expr(BlockStatement, c.wrap("return ", c.ref(ChildList, template), ""))
}

const (
	// copyAllowance is how many nodes and props may be copied for slots, beyond one for each byte of the file.
	copyAllowance = 500_000
	// bytesPerNode is how much text counts as one more node, since each copy's expressions are rewritten anew.
	bytesPerNode = 64
)

// affordsCopies refuses a tree whose copies would take quadratic memory: each component around n makes one of it.
func (c *walker) affordsCopies(n *Node, components int, budget *int) bool {
	if n.Type == Element && n.TagType == Component && len(n.Children) > 0 {
		components++
	}
	size := n.End - n.Start - (n.Inner.End - n.Inner.Start)
	if *budget -= components * (1 + len(n.Props) + int(size)/bytesPerNode); *budget < 0 {
		c.fail(&errLimit, n.Span, "components nest too deep to be compiled for the server")
		return false
	}
	return !slices.ContainsFunc(n.Children, func(child *Node) bool { return !c.affordsCopies(child, components, budget) })
}

// enterServerSlotOutlet compiles <slot> to ssrRenderSlot(slots, name, props, fallback, push, parent, scopeId, inTransition).
func (c *walker) enterServerSlotOutlet(n *Node) {
	name, props := c.slotOutletParts(n)
	if props == nil {
		props = c.raw("{}")
	}
	call := c.call(hSSRRenderSlot, c.raw("_ctx.$slots"), name, props, c.raw("null"), c.raw("_push"), c.raw("_parent")).at(n.Span)
	if id := c.serverScopeID(); id != "" && !c.opts.NoSlotted {
		c.push(call, c.raw(c.quote(id+"-s")))
	}
	// The only element in a transition gets no fragment around it.
	around := c.parent
	if around.Type == IfBranch && c.index == 0 {
		around = c.grandparent
	}
	if (around.builtIn == hTransition || around.builtIn == hTransitionGroup) &&
		!c.hasSibling(func(sibling *Node) bool { return sibling.Type == Element }) {
		if call.callee = hSSRRenderSlotInner; len(call.Items) == slotScopeArgument {
			c.push(call, c.raw("null"))
		}
		c.push(call, c.raw("true"))
	}
	n.Codegen = call
}

// Places among the arguments of ssrRenderSlot.
const (
	slotFallbackArgument = 3
	slotScopeArgument    = 6
)
