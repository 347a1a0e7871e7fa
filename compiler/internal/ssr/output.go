package ssr

import (
	"slices"

	"github.com/esvue/esvue/compiler/internal/core"
	"github.com/esvue/esvue/compiler/internal/htmlspec"
	"github.com/esvue/esvue/compiler/internal/vnode"
)

// A serverOutput fills one block of the server's render function. Adjacent markup goes into one _push call.
type serverOutput struct {
	*core.Walker
	block   *core.Expr
	literal *core.Expr // the template literal that is still open
	inSlot  bool       // _scopeId is in scope
}

type childMode struct {
	asFragment bool // between the comments that hydration looks for
	flat       bool // loops and branches get no such comments
	noComments bool
	slotRoot   bool
}

func (o *serverOutput) markup(part *core.Expr) {
	if o.literal == nil {
		o.literal = o.Expr(core.TemplateLiteral)
		o.Push(o.block, o.CallNamed("_push", o.literal))
	}
	o.Push(o.literal, part)
}

func (o *serverOutput) text(s string) { o.markup(o.Raw(s)) }

func (o *serverOutput) statement(e *core.Expr) {
	o.literal = nil
	o.Push(o.block, e)
}

// blockOf renders the children of a node as a block of their own.
func (o *serverOutput) blockOf(parent *core.Node, mode childMode) *core.Expr {
	inner := serverOutput{Walker: o.Walker, block: o.Expr(core.BlockStatement), inSlot: o.inSlot || mode.slotRoot}
	inner.writeChildren(parent, mode)
	return inner.block
}

func (o *serverOutput) writeChildren(parent *core.Node, mode childMode) {
	if mode.asFragment {
		o.text("<!--[-->")
	}
	for _, n := range parent.Children {
		switch {
		case n.Type == core.Text:
			o.text(escapeHTML(o.Arena, n.Content))
		case n.Type == core.Comment && !mode.noComments:
			o.text(o.Concat("<!--", n.Content, "-->"))
		case n.Type == core.Interpolation:
			o.markup(o.Call(core.HelperSSRInterpolate, n.Exp).At(n.Span))
		case n.Type == core.If:
			o.writeIf(n, mode)
		case n.Type == core.For:
			o.writeFor(n, mode)
		case n.Type != core.Element || n.TagType == core.Template:
		case n.BuiltIn != 0:
			o.writeBuiltIn(n, mode)
		case n.Codegen == nil:
			o.Fail(&core.ErrNotReady, n.Span)
		case n.TagType == core.Component:
			o.writeComponent(n)
		case n.TagType == core.SlotOutlet:
			o.writeSlotOutlet(n)
		default:
			o.writeElement(n)
		}
	}
	if mode.asFragment {
		o.text("<!--]-->")
	}
}

func holdsOnly(n *core.Node, t core.NodeType) bool {
	return len(n.Children) == 1 && n.Children[0].Type == t
}

func (o *serverOutput) writeIf(n *core.Node, mode childMode) {
	var chain *core.Expr
	next := &chain
	for _, branch := range n.Children {
		block := o.blockOf(branch, childMode{asFragment: !mode.flat && !holdsOnly(branch, core.Element) && !holdsOnly(branch, core.For)})
		if branch.Exp == nil {
			*next = block
			break
		}
		*next = o.Expr(core.IfStatement, branch.Exp, block, nil)
		next = (*next).Last()
	}
	if *next == nil && !mode.noComments {
		*next = o.Expr(core.BlockStatement, o.Raw("_push(`<!---->`)"))
	}
	o.statement(chain)
}

func (o *serverOutput) writeFor(n *core.Node, mode childMode) {
	body := o.blockOf(n, childMode{asFragment: !mode.flat && !holdsOnly(n, core.Element)})
	if !mode.flat {
		o.text("<!--[-->")
	}
	o.statement(o.Call(core.HelperSSRRenderList, n.Loop.Source, vnode.LoopFunction(o.Walker, n.Loop, nil, body)))
	if !mode.flat {
		o.text("<!--]-->")
	}
}

func (o *serverOutput) writeElement(n *core.Node) {
	for _, part := range n.Codegen.Items {
		o.markup(part)
	}
	if o.inSlot {
		o.markup(o.Code("_scopeId"))
	}
	o.text(">")
	if n.Pending != nil {
		o.markup(n.Pending)
	} else {
		o.writeChildren(n, childMode{})
	}
	if !htmlspec.IsVoidTag(n.Tag) {
		o.text(o.Concat("</", n.Tag, ">"))
	}
}

func (o *serverOutput) writeComponent(n *core.Node) {
	for _, fn := range n.Pending.Items {
		choice := (*fn.Last()).Items[0]
		choice.Items[1] = o.blockOf(fn.Node, childMode{slotRoot: true})
	}
	if o.inSlot {
		o.Push(n.Codegen, o.Raw("_scopeId"))
	}
	if n.Codegen.IsCallOf(core.HelperSSRRenderVNode) {
		o.statement(n.Codegen)
	} else {
		o.statement(o.CallNamed("_push", n.Codegen))
	}
}

func (o *serverOutput) writeSlotOutlet(n *core.Node) {
	call := n.Codegen
	if len(n.Children) > 0 {
		call.Items[slotFallbackArgument] = o.Expr(core.FunctionExpression, o.blockOf(n, childMode{}))
	}
	if o.inSlot && len(call.Items) > slotScopeArgument {
		call.Items[slotScopeArgument] = o.Wrap("", call.Items[slotScopeArgument], " + _scopeId")
	} else if o.inSlot {
		o.Push(call, o.Raw("_scopeId"))
	}
	o.statement(call)
}

func (o *serverOutput) writeBuiltIn(n *core.Node, mode childMode) {
	switch n.BuiltIn {
	case core.HelperTeleport:
		o.writeTeleport(n)
	case core.HelperSuspense:
		for _, fn := range n.Pending.Items {
			*fn.Last() = o.blockOf(fn.Node, childMode{})
		}
		if n.Codegen != nil {
			o.statement(o.Call(core.HelperSSRRenderSuspense, o.Raw("_push"), n.Codegen))
		}
	case core.HelperTransitionGroup:
		o.writeTransitionGroup(n)
	default:
		if mode.slotRoot { // a slot that pushes nothing would show its fallback
			o.text("")
		}
		if n.BuiltIn == core.HelperTransition {
			o.writeTransition(n)
		} else {
			o.writeChildren(n, childMode{})
		}
	}
}

func (o *serverOutput) writeTeleport(n *core.Node) {
	target := o.ValueOf(n.PropWithValue("to"))
	if target == nil {
		o.Fail(&core.ErrTeleportTarget, n.Span)
		return
	}
	disabled := o.Raw("false")
	if p := n.Prop("disabled"); p != nil && !p.IsDirective {
		disabled = o.Raw("true")
	} else if p != nil && p.Exp != nil {
		disabled = p.Exp
	}
	content := o.Expr(core.FunctionExpression, o.Raw("_push"), o.blockOf(n, childMode{}))
	o.statement(o.Call(core.HelperSSRRenderTeleport, o.Raw("_push"), content, target, disabled, o.Raw("_parent")))
}

func (o *serverOutput) writeTransition(n *core.Node) {
	n.Children = slices.DeleteFunc(n.Children, func(child *core.Node) bool { return child.Type == core.Comment })
	// Content that is to appear stays hidden in a <template> until hydration.
	appears := n.Prop("appear") != nil
	if appears {
		o.text("<template>")
	}
	o.writeChildren(n, childMode{flat: true})
	if appears {
		o.text("</template>")
	}
}

// writeTransitionGroup leaves out inner fragments and comments, as the client's <TransitionGroup> does.
func (o *serverOutput) writeTransitionGroup(n *core.Node) {
	tagProp := n.PropWithValue("tag")
	if tagProp == nil {
		o.writeChildren(n, childMode{asFragment: true, flat: true, noComments: true})
		return
	}
	tag := tagProp.Exp
	if !tagProp.IsDirective {
		tag = o.Raw(tagProp.Value)
	}
	o.text("<")
	o.markup(tag)
	if n.Codegen != nil {
		o.markup(o.Call(core.HelperSSRRenderAttrs, n.Codegen))
	}
	if id := serverScopeID(o.Walker); id != "" {
		o.text(o.Concat(" ", id))
	}
	o.text(">")
	o.writeChildren(n, childMode{flat: true, noComments: true})
	o.text("</")
	o.markup(tag)
	o.text(">")
}
