package ssr

import (
	"slices"

	"github.com/esvue/esvue/compiler/internal/core"
	"github.com/esvue/esvue/compiler/internal/vnode"
)

// exitServerComponent replaces Codegen, which names the component, with the call that renders it.
// Its slot functions wait in pending for their bodies.
func exitServerComponent(c *core.Walker, n, slotsCopy *core.Node) {
	component := n.Codegen
	n.Codegen, n.Pending = nil, c.Expr(core.ArrayExpression)
	switch n.BuiltIn {
	case 0:
	case core.HelperSuspense:
		if len(n.Children) > 0 {
			n.Codegen, _ = vnode.BuildSlots(c, n, func(_ *core.Walker, _ *core.Expr, _ *core.Prop, holder *core.Node) *core.Expr {
				return pendingSlot(c, n, holder, nil)
			})
		}
		return
	case core.HelperTransitionGroup:
		if tag := n.PropWithValue("tag"); tag != nil {
			b := vnode.PropsBuilder{Walker: c, N: n, IsComponent: true, AsHTML: true}
			n.Codegen = serverProps(&b, slices.DeleteFunc(slices.Clone(n.Props), func(p *core.Prop) bool { return p == tag }))
		}
		return
	default:
		return
	}
	if component == nil { // a user's transform put it in another node's place
		component, _ = vnode.ResolveComponent(c, n)
	}

	// The child may call a slot from a render function of its own, so each slot can also return vnodes.
	var vnodeBodies []*core.Expr
	if slotsCopy != nil {
		// Only the bodies are wanted. Building them uses up the copy's children, which must not be read afterwards.
		slotsCopy.Marks |= core.KnowsSubtree
		vnode.BuildSlots(c, slotsCopy, func(_ *core.Walker, params *core.Expr, loop *core.Prop, holder *core.Node) *core.Expr {
			vnodeBodies = c.ExprLists.Append(vnodeBodies, vnodeSlotBody(c, params, loop, holder))
			return c.Raw("")
		})
	}
	dynamic := component.IsCallOf(core.HelperResolveDynamicComponent)
	b := vnode.PropsBuilder{Walker: c, N: n, IsComponent: true, IsDynamicComponent: dynamic}
	props, slots := serverProps(&b, n.Props), c.Raw("null")
	if props == nil {
		props = c.Raw("null")
	}
	if len(n.Children) > 0 {
		slots, _ = vnode.BuildSlots(c, n, func(_ *core.Walker, params *core.Expr, _ *core.Prop, holder *core.Node) *core.Expr {
			if params == nil || params.Content == "" {
				params = c.Raw("_")
			}
			var vnodes *core.Expr
			if at := len(n.Pending.Items); at < len(vnodeBodies) {
				vnodes = vnodeBodies[at]
			}
			body := c.Expr(core.IfStatement, c.Raw("_push"), nil, vnodes)
			return pendingSlot(c, n, holder, params, c.Raw("_push, _parent, _scopeId"), c.Expr(core.BlockStatement, body)).With(core.IsSlotFunction)
		})
	}
	if dynamic {
		n.Codegen = c.Call(core.HelperSSRRenderVNode, c.Raw("_push"), c.Call(core.HelperCreateVNode, component, props, slots), c.Raw("_parent"))
	} else {
		n.Codegen = c.Call(core.HelperSSRRenderComponent, component, props, slots, c.Raw("_parent"))
	}
	n.Codegen.Span = n.Span
}

func pendingSlot(c *core.Walker, component, holder *core.Node, items ...*core.Expr) *core.Expr {
	fn := c.Expr(core.FunctionExpression, items...)
	fn.Node = holder
	c.Push(component.Pending, fn)
	return fn
}

// vnodeSlotBody compiles an untransformed copy of a slot's content as the client would.
func vnodeSlotBody(c *core.Walker, params *core.Expr, loop *core.Prop, holder *core.Node) *core.Expr {
	template := c.Node(core.Element, holder.Span)
	template.Tag, template.TagType, template.Children = "template", core.Template, slices.Clone(holder.Children)
	if params != nil || loop != nil {
		template.Props = append(template.Props, &core.Prop{IsDirective: true, Name: "slot", Exp: params})
	}
	if loop != nil {
		template.Props = append(template.Props, loop)
	}
	c.VisitApart(template, vnode.Backend{})
	return c.Expr(core.BlockStatement, c.Wrap("return ", c.Ref(core.ChildList, template), ""))
}

const (
	// copyAllowance is how many nodes and props may be copied for slots, beyond one for each byte of the file.
	copyAllowance = 500_000
	// bytesPerNode is how much text counts as one more node, since each copy's expressions are rewritten anew.
	bytesPerNode = 64
)

// affordsCopies refuses a tree whose copies would take quadratic memory: each component around n makes one of it.
func affordsCopies(c *core.Walker, n *core.Node, components int, budget *int) bool {
	if n.Type == core.Element && n.TagType == core.Component && len(n.Children) > 0 {
		components++
	}
	size := n.End - n.Start - (n.Inner.End - n.Inner.Start)
	if *budget -= components * (1 + len(n.Props) + int(size)/bytesPerNode); *budget < 0 {
		c.Fail(&core.ErrLimit, n.Span, "components nest too deep to be compiled for the server")
		return false
	}
	return !slices.ContainsFunc(n.Children, func(child *core.Node) bool { return !affordsCopies(c, child, components, budget) })
}

// enterServerSlotOutlet compiles <slot> to ssrRenderSlot(slots, name, props, fallback, push, parent, scopeId, inTransition).
func enterServerSlotOutlet(c *core.Walker, n *core.Node) {
	name, props := vnode.SlotOutletParts(c, n)
	if props == nil {
		props = c.Raw("{}")
	}
	call := c.Call(core.HelperSSRRenderSlot, c.Raw("_ctx.$slots"), name, props, c.Raw("null"), c.Raw("_push"), c.Raw("_parent")).At(n.Span)
	if id := serverScopeID(c); id != "" && !c.Options.NoSlotted {
		c.Push(call, c.Raw(c.Quote(id+"-s")))
	}
	// The only element in a transition gets no fragment around it.
	around := c.Parent
	if around.Type == core.IfBranch && c.Index == 0 {
		around = c.Grandparent
	}
	if (around.BuiltIn == core.HelperTransition || around.BuiltIn == core.HelperTransitionGroup) &&
		!hasSibling(c, func(sibling *core.Node) bool { return sibling.Type == core.Element }) {
		if call.Callee = core.HelperSSRRenderSlotInner; len(call.Items) == slotScopeArgument {
			c.Push(call, c.Raw("null"))
		}
		c.Push(call, c.Raw("true"))
	}
	n.Codegen = call
}

// Places among the arguments of ssrRenderSlot.
const (
	slotFallbackArgument = 3
	slotScopeArgument    = 6
)
