package vnode

import (
	"slices"

	"github.com/esvue/esvue/compiler/internal/constant"
	"github.com/esvue/esvue/compiler/internal/core"
	"github.com/esvue/esvue/compiler/internal/htmlspec"
	"github.com/esvue/esvue/diag"
)

// DirectiveTransform finds the transform of a directive, or nil if the directive is left to run time or to another transform.
func DirectiveTransform(c *core.Walker, name string) core.PropsTransform {
	if c.HasUsers {
		if c.Options.DirectiveTransforms[name] != nil {
			return transformByUser
		}
	}
	return c.Backend.Directive(c, name)
}

func transformByUser(c *core.Walker, n *core.Node, dir *core.Prop) core.DirectiveResult {
	return c.Options.DirectiveTransforms[dir.Name](c.Context(), n, dir)
}

func domDirective(name string) core.PropsTransform {
	switch name {
	case "model":
		return transformDOMModel
	case "show":
		return transformShow
	case "html":
		return transformHTML
	case "text":
		return transformVText
	case "cloak":
		return func(*core.Walker, *core.Node, *core.Prop) core.DirectiveResult { return core.DirectiveResult{} }
	}
	return nil
}

func transformShow(c *core.Walker, _ *core.Node, dir *core.Prop) core.DirectiveResult {
	if dir.Exp == nil {
		c.Fail(&core.ErrShowNoExp, dir.Span)
	}
	return core.DirectiveResult{NeedRuntime: true, Runtime: c.Use(core.HelperVShow)}
}

func transformHTML(c *core.Walker, n *core.Node, dir *core.Prop) core.DirectiveResult {
	return OneProp(c, c.Str("innerHTML"), c.ContentOf(n, dir, &core.ErrHTMLNoExp, &core.ErrHTMLWithChildren))
}

func transformVText(c *core.Walker, n *core.Node, dir *core.Prop) core.DirectiveResult {
	text := c.ContentOf(n, dir, &core.ErrTextNoExp, &core.ErrTextWithChildren)
	if text.ConstType == core.NotConstant {
		text = c.Call(core.HelperToDisplayString, text)
	}
	return OneProp(c, c.Str("textContent"), text)
}

func enterDOMElement(c *core.Walker, n *core.Node) {
	if n.Marks&core.IsVPre != 0 {
		c.Depths.Pre++
	}
	if n.TagType == core.PlainElement && !c.Options.SSR {
		if n.Tag == "script" || n.Tag == "style" {
			if !c.Options.Production {
				c.Fail(&core.ErrSideEffectTag, n.Span)
			}
			c.Drop(c.Index, &core.DroppedTag)
			return
		}
		if !c.Options.Production && c.Parent.Is(core.PlainElement) && !htmlspec.MayContain(c.Parent.Tag, n.Tag) {
			c.Report(diag.Diagnostic{
				Span: core.SpanOf(int(n.Start), int(n.Start)+1+len(n.Tag)), Code: "INVALID_NESTING", Warning: true,
				Message: "HTML does not allow <" + n.Tag + "> inside <" + c.Parent.Tag + ">; hydration would not match",
			})
		}
	}
	BindStaticStyle(c, n)
}

// BindStaticStyle turns style="a: b" into :style="{a: 'b'}", which can be merged with other styles.
func BindStaticStyle(c *core.Walker, n *core.Node) {
	for _, p := range n.Props {
		if !p.IsDirective && p.HasValue && p.Name == "style" {
			c.BindInstead(p, c.Code(constant.JSON(constant.ParseStyle(p.Value))).Constant(core.CanStringify))
		}
	}
}

func exitTransition(c *core.Walker, n *core.Node) {
	if len(n.Children) == 0 {
		return
	}
	span := core.SpanOfAll(n.Children)
	if !holdsOneNode(n) && !c.Options.Production {
		c.Fail(&core.ErrTransition, span)
	}
	if len(n.Children) == 0 {
		c.Fail(&core.ErrTransition, span)
	} else if child := n.Children[0]; child.Type == core.Element && child.Directive("show") != nil {
		n.Props = append(n.Props, &core.Prop{Name: "persisted"})
	}
}

// holdsOneNode drops the comments and white space in n, and reports whether one vnode is left however it renders.
func holdsOneNode(n *core.Node) bool {
	if n.Type == core.IfBranch && n.Codegen != nil { // its fragment is made, and goes on rendering them
		n.Codegen.Items[core.VNodeChildren].Node = &core.Node{Children: slices.Clone(n.Children)}
	}
	n.Children = slices.DeleteFunc(n.Children, (*core.Node).IsFiller)
	if len(n.Children) != 1 || n.Children[0].Type == core.For {
		return false
	}
	return n.Children[0].Type != core.If || !slices.ContainsFunc(n.Children[0].Children, func(branch *core.Node) bool { return !holdsOneNode(branch) })
}
