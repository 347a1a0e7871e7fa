// Package vnode is the back end that turns a template into calls that make virtual nodes.
package vnode

import (
	"github.com/esvue/esvue/compiler/internal/core"
)

// Backend holds the transforms that make vnodes.
type Backend struct{}

// Transform walks the tree, and leaves what the render function returns in the root's Codegen.
func Transform(c *core.Walker) {
	root := c.AST.Root
	c.Visit(root)
	if c.Diagnostics.HasErrors() {
		return
	}
	if c.Options.HoistStatic {
		cacheStatic(c, root, nil, singleElementRoot(root) != nil)
	}
	finishRoot(c, root)
}

// Enter prefixes an element's expressions, and opens the scope of its slot.
func (Backend) Enter(c *core.Walker, n *core.Node) *core.Node {
	if n.Type != core.Element {
		return nil
	}
	c.EnterDirectives(n)
	if n.TagType == core.SlotOutlet {
		enterSlotOutlet(c, n)
	}
	EnterSlotScope(c, n)
	if c.DOM {
		enterDOMElement(c, n)
	}
	c.TransformAssetURLs(n)
	return nil
}

// Exit makes the vnodes of a node's text, and of the node itself.
func (Backend) Exit(c *core.Walker, n, _ *core.Node) {
	if n.Is(core.Component) && c.DOM && core.DomComponent(n.Tag) == core.HelperTransition {
		exitTransition(c, n)
	}
	mergeText(c, n)
	if n.Is(core.PlainElement) || n.Is(core.Component) {
		exitElement(c, n)
	}
}

// ExitStructure wraps an element's vnode, from the inside out.
func (Backend) ExitStructure(c *core.Walker, s core.Structure) {
	if s.Loop != nil {
		exitFor(c, s.Loop, s.Element)
	}
	if s.Memo != nil {
		exitMemo(c, s.Element, s.Memo)
	}
	if s.IfNode != nil {
		exitIf(c, s.IfNode, s.IfNode.Children[0])
	}
	if s.Once {
		exitOnce(c, c.Current)
	}
}

// ExitBranch adds a branch to its chain of conditionals.
func (Backend) ExitBranch(c *core.Walker, ifNode, branch *core.Node) { exitIf(c, ifNode, branch) }

// Directive gives the transforms that no platform owns and, with the DOM preset, those of the DOM.
func (Backend) Directive(c *core.Walker, name string) core.PropsTransform {
	switch {
	case name == "bind":
		return TransformBind
	case name == "on":
		return TransformOn
	case c.DOM:
		return domDirective(name)
	case name == "model":
		return TransformModel
	}
	return nil
}

// singleElementRoot returns the root's one element, comments aside, or nil.
func singleElementRoot(root *core.Node) *core.Node {
	if only := core.OnlyContent(root.Children); only != nil && only.Type == core.Element && only.TagType != core.SlotOutlet {
		return only
	}
	return nil
}

func finishRoot(c *core.Walker, root *core.Node) {
	switch len(root.Children) {
	case 0:
		root.Codegen = c.Raw("null")
	case 1:
		if only := singleElementRoot(root); only != nil && only.Codegen.IsKind(core.VNodeCall) {
			only.Codegen.Flags |= core.IsBlock
		}
		root.Codegen = c.Ref(core.NodeReference, root.Children[0])
	default:
		root.Codegen = fragment(c, nil, c.Ref(core.ChildList, root), core.PatchStable|devRootFlag(c, root))
	}
}

func fragment(c *core.Walker, props, children *core.Expr, patchFlag int32) *core.Expr {
	return c.VNode(c.Raw(c.Use(core.HelperFragment)), props, children, patchFlag).With(core.IsBlock)
}

// devRootFlag marks a fragment that is one only because development keeps comments.
func devRootFlag(c *core.Walker, n *core.Node) int32 {
	if !c.Options.Production && core.OnlyContent(n.Children) != nil {
		return core.PatchDevRoot
	}
	return 0
}
