// Package ssr is the back end that turns a template into code that writes HTML on a server.
package ssr

import (
	"slices"

	"github.com/esvue/esvue/compiler/internal/core"
	"github.com/esvue/esvue/compiler/internal/vnode"
)

// Backend holds the transforms of the first pass.
type Backend struct{}

// Transform runs both passes, and leaves the body of the render function in the root's Codegen.
func Transform(c *core.Walker) {
	root := c.AST.Root
	body := c.Expr(core.BlockStatement)
	if vars := c.Options.SSRCSSVars; vars != "" {
		c.Push(body, c.Wrap("const _cssVars = { style: ", c.Process(c.Code(vars), core.AsExpression), "}"))
		c.Scope.Declare("_cssVars")
	}
	c.Scope.Declare("_attrs")
	if budget := copyAllowance + len(c.File.Text); !affordsCopies(c, root, 0, &budget) {
		return
	}
	c.Visit(root)
	if c.Diagnostics.HasErrors() {
		return
	}
	out := serverOutput{Walker: c, block: body}
	isFragment := len(root.Children) > 1 && slices.ContainsFunc(root.Children, func(n *core.Node) bool { return !n.IsText() })
	out.writeChildren(root, childMode{asFragment: isFragment})
	root.Codegen = body
}

// Enter returns, for a component, the untransformed copy of it that its slots need.
func (Backend) Enter(c *core.Walker, n *core.Node) (slotsCopy *core.Node) {
	if n.Type == core.Element {
		if n.Marks&core.IsVPre != 0 {
			c.Depths.Pre++
		}
		if c.EnterDirectives(n); n.TagType == core.SlotOutlet {
			enterServerSlotOutlet(c, n)
		}
	}
	injectFallthroughAttrs(c, n)
	if c.Options.SSRCSSVars != "" && c.Parent != nil && c.Parent.Type == core.Root {
		injectCSSVars(c, n, true)
	}
	if n.Type != core.Element {
		return nil
	}
	if n.TagType == core.Component {
		if n.Codegen, n.BuiltIn = vnode.ResolveComponent(c, n); n.BuiltIn == 0 && len(n.Children) > 0 {
			slotsCopy = c.CopyNode(n)
		}
	}
	vnode.EnterSlotScope(c, n)
	if n.TagType != core.PlainElement {
		vnode.BindStaticStyle(c, n)
	}
	c.TransformAssetURLs(n)
	return slotsCopy
}

// Exit makes an element's start tag or a component's call.
func (Backend) Exit(c *core.Walker, n, slotsCopy *core.Node) {
	switch {
	case n.Is(core.Component):
		exitServerComponent(c, n, slotsCopy)
	case n.Is(core.PlainElement):
		exitServerElement(c, n)
	}
}

// ExitStructure does nothing: branches and loops become statements in the second pass.
func (Backend) ExitStructure(*core.Walker, core.Structure) {}

// ExitBranch does nothing either.
func (Backend) ExitBranch(*core.Walker, *core.Node, *core.Node) {}

// soleChild returns the one child that is neither a comment nor white space, or nil.
func soleChild(n *core.Node) (only *core.Node) {
	for _, child := range n.Children {
		if !child.IsFiller() {
			if only != nil {
				return nil
			}
			only = child
		}
	}
	return only
}

// hasSibling looks outwards from the current node, so that asking at each node that matches takes linear time in all.
func hasSibling(c *core.Walker, matches func(*core.Node) bool) bool {
	for _, sibling := range slices.Backward(c.Parent.Children[:c.Index]) {
		if matches(sibling) {
			return true
		}
	}
	return slices.ContainsFunc(c.Parent.Children[c.Index+1:], matches)
}

// injectFallthroughAttrs binds the attributes that the parent passes to the node that turns out to be the root.
func injectFallthroughAttrs(c *core.Walker, n *core.Node) {
	if c.Parent == nil || c.Parent.Type != core.Root {
		return
	}
	isWrapper := n.Is(core.Component) && (core.DomComponent(n.Tag) == core.HelperTransition || core.CoreComponent(n.Tag) == core.HelperKeepAlive)
	switch {
	case n.Type == core.IfBranch && soleChild(n) != nil:
		if !c.KnowsIfChain {
			c.KnowsIfChain, c.IsOneIfChain = true, isOneIfChain(c.Parent.Children)
		}
		if !c.IsOneIfChain {
			return
		}
		n = n.Children[0]
	case n.Type != core.Element || hasSibling(c, func(sibling *core.Node) bool { return !sibling.IsFiller() }):
		return
	case isWrapper:
		if soleChild(n) == nil {
			return
		}
		n = n.Children[0]
	}
	if n.Type == core.Element && n.TagType <= core.Component && n.DirectiveWithValue("for") == nil {
		bindObject(c, n, "_attrs")
	}
}

// isOneIfChain looks at siblings of which only the first few have been transformed.
func isOneIfChain(nodes []*core.Node) bool {
	started := false
	for _, n := range nodes {
		switch {
		case n.IsFiller():
		case n.Type == core.If || n.DirectiveWithValue("if") != nil:
			if started {
				return false
			}
			started = true
		case !started || n.Directive("else") == nil && n.Directive("else-if") == nil:
			return false
		}
	}
	return true
}

func bindObject(c *core.Walker, n *core.Node, name string) {
	p := c.Props.New()
	p.IsDirective, p.Name, p.Exp = true, "bind", c.Code(name)
	n.Props = c.PropLists.Append(n.Props, p)
}

// injectCSSVars gives the variables of v-bind() in styles to each element that renders at the root.
func injectCSSVars(c *core.Walker, n *core.Node, atRoot bool) {
	switch {
	case n.Type == core.Element && n.TagType <= core.Component && core.CoreComponent(n.Tag) == 0 && core.DomComponent(n.Tag) != core.HelperTransition:
		bindObject(c, n, "_cssVars")
	case n.Type == core.Element && n.TagType != core.SlotOutlet, atRoot && (n.Type == core.IfBranch || n.Type == core.For):
		for _, child := range n.Children {
			injectCSSVars(c, child, false)
		}
	}
}
