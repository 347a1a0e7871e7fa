package compiler

import (
	"slices"

	"github.com/esvue/esvue/internal/htmlspec"
)

// A serverOutput fills one block of the server's render function. Adjacent markup goes into one _push call.
type serverOutput struct {
	*walker
	block   *Expr
	literal *Expr // the template literal that is still open
	inSlot  bool  // _scopeId is in scope
}

type childMode struct {
	asFragment bool // between the comments that hydration looks for
	flat       bool // loops and branches get no such comments
	noComments bool
	slotRoot   bool
}

func (o *serverOutput) markup(part *Expr) {
	if o.literal == nil {
		o.literal = o.expr(TemplateLiteral)
		o.push(o.block, o.callNamed("_push", o.literal))
	}
	o.push(o.literal, part)
}

func (o *serverOutput) text(s string) { o.markup(o.raw(s)) }

func (o *serverOutput) statement(e *Expr) {
	o.literal = nil
	o.push(o.block, e)
}

// blockOf renders the children of a node as a block of their own.
func (o *serverOutput) blockOf(parent *Node, mode childMode) *Expr {
	inner := serverOutput{walker: o.walker, block: o.expr(BlockStatement), inSlot: o.inSlot || mode.slotRoot}
	inner.writeChildren(parent, mode)
	return inner.block
}

func (o *serverOutput) writeChildren(parent *Node, mode childMode) {
	if mode.asFragment {
		o.text("<!--[-->")
	}
	for _, n := range parent.Children {
		switch {
		case n.Type == Text:
			o.text(o.escapeHTML(n.Content))
		case n.Type == Comment && !mode.noComments:
			o.text(o.concat("<!--", n.Content, "-->"))
		case n.Type == Interpolation:
			o.markup(o.call(hSSRInterpolate, n.Exp).at(n.Span))
		case n.Type == If:
			o.writeIf(n, mode)
		case n.Type == For:
			o.writeFor(n, mode)
		case n.Type != Element || n.TagType == Template:
		case n.builtIn != 0:
			o.writeBuiltIn(n, mode)
		case n.Codegen == nil:
			o.fail(&errNotReady, n.Span)
		case n.TagType == Component:
			o.writeComponent(n)
		case n.TagType == SlotOutlet:
			o.writeSlotOutlet(n)
		default:
			o.writeElement(n)
		}
	}
	if mode.asFragment {
		o.text("<!--]-->")
	}
}

func holdsOnly(n *Node, t NodeType) bool { return len(n.Children) == 1 && n.Children[0].Type == t }

func (o *serverOutput) writeIf(n *Node, mode childMode) {
	var chain *Expr
	next := &chain
	for _, branch := range n.Children {
		block := o.blockOf(branch, childMode{asFragment: !mode.flat && !holdsOnly(branch, Element) && !holdsOnly(branch, For)})
		if branch.Exp == nil {
			*next = block
			break
		}
		*next = o.expr(IfStatement, branch.Exp, block, nil)
		next = (*next).last()
	}
	if *next == nil && !mode.noComments {
		*next = o.expr(BlockStatement, o.raw("_push(`<!---->`)"))
	}
	o.statement(chain)
}

func (o *serverOutput) writeFor(n *Node, mode childMode) {
	body := o.blockOf(n, childMode{asFragment: !mode.flat && !holdsOnly(n, Element)})
	if !mode.flat {
		o.text("<!--[-->")
	}
	o.statement(o.call(hSSRRenderList, n.Loop.Source, o.loopFunction(n.Loop, nil, body)))
	if !mode.flat {
		o.text("<!--]-->")
	}
}

func (o *serverOutput) writeElement(n *Node) {
	for _, part := range n.Codegen.Items {
		o.markup(part)
	}
	if o.inSlot {
		o.markup(o.code("_scopeId"))
	}
	o.text(">")
	if n.pending != nil {
		o.markup(n.pending)
	} else {
		o.writeChildren(n, childMode{})
	}
	if !htmlspec.IsVoidTag(n.Tag) {
		o.text(o.concat("</", n.Tag, ">"))
	}
}

func (o *serverOutput) writeComponent(n *Node) {
	for _, fn := range n.pending.Items {
		choice := (*fn.last()).Items[0]
		choice.Items[1] = o.blockOf(fn.Node, childMode{slotRoot: true})
	}
	if o.inSlot {
		o.push(n.Codegen, o.raw("_scopeId"))
	}
	if n.Codegen.isCallOf(hSSRRenderVNode) {
		o.statement(n.Codegen)
	} else {
		o.statement(o.callNamed("_push", n.Codegen))
	}
}

func (o *serverOutput) writeSlotOutlet(n *Node) {
	call := n.Codegen
	if len(n.Children) > 0 {
		call.Items[slotFallbackArgument] = o.expr(FunctionExpression, o.blockOf(n, childMode{}))
	}
	if o.inSlot && len(call.Items) > slotScopeArgument {
		call.Items[slotScopeArgument] = o.wrap("", call.Items[slotScopeArgument], " + _scopeId")
	} else if o.inSlot {
		o.push(call, o.raw("_scopeId"))
	}
	o.statement(call)
}

func (o *serverOutput) writeBuiltIn(n *Node, mode childMode) {
	switch n.builtIn {
	case hTeleport:
		o.writeTeleport(n)
	case hSuspense:
		for _, fn := range n.pending.Items {
			*fn.last() = o.blockOf(fn.Node, childMode{})
		}
		if n.Codegen != nil {
			o.statement(o.call(hSSRRenderSuspense, o.raw("_push"), n.Codegen))
		}
	case hTransitionGroup:
		o.writeTransitionGroup(n)
	default:
		if mode.slotRoot { // a slot that pushes nothing would show its fallback
			o.text("")
		}
		if n.builtIn == hTransition {
			o.writeTransition(n)
		} else {
			o.writeChildren(n, childMode{})
		}
	}
}

func (o *serverOutput) writeTeleport(n *Node) {
	target := o.valueOf(n.propWithValue("to"))
	if target == nil {
		o.fail(&errTeleportTarget, n.Span)
		return
	}
	disabled := o.raw("false")
	if p := n.Prop("disabled"); p != nil && !p.IsDirective {
		disabled = o.raw("true")
	} else if p != nil && p.Exp != nil {
		disabled = p.Exp
	}
	content := o.expr(FunctionExpression, o.raw("_push"), o.blockOf(n, childMode{}))
	o.statement(o.call(hSSRRenderTeleport, o.raw("_push"), content, target, disabled, o.raw("_parent")))
}

func (o *serverOutput) writeTransition(n *Node) {
	n.Children = slices.DeleteFunc(n.Children, func(child *Node) bool { return child.Type == Comment })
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
func (o *serverOutput) writeTransitionGroup(n *Node) {
	tagProp := n.propWithValue("tag")
	if tagProp == nil {
		o.writeChildren(n, childMode{asFragment: true, flat: true, noComments: true})
		return
	}
	tag := tagProp.Exp
	if !tagProp.IsDirective {
		tag = o.raw(tagProp.Value)
	}
	o.text("<")
	o.markup(tag)
	if n.Codegen != nil {
		o.markup(o.call(hSSRRenderAttrs, n.Codegen))
	}
	if id := o.serverScopeID(); id != "" {
		o.text(o.concat(" ", id))
	}
	o.text(">")
	o.writeChildren(n, childMode{flat: true, noComments: true})
	o.text("</")
	o.markup(tag)
	o.text(">")
}
