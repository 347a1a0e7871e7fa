package compiler

import (
	"slices"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/constant"
	"github.com/esvue/esvue/internal/htmlspec"
)

// directiveTransform finds the transform of a directive, or nil if the directive is left to run time or to another transform.
func (c *walker) directiveTransform(name string) propsTransform {
	if c.hasUsers {
		if c.opts.DirectiveTransforms[name] != nil {
			return transformByUser
		}
	}
	return c.backend.Directive(c, name)
}

func transformByUser(c *walker, n *Node, dir *Prop) DirectiveResult {
	return c.opts.DirectiveTransforms[dir.Name](c.context(), n, dir)
}

func domDirective(name string) propsTransform {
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
		return func(*walker, *Node, *Prop) DirectiveResult { return DirectiveResult{} }
	}
	return nil
}

func transformShow(c *walker, _ *Node, dir *Prop) DirectiveResult {
	if dir.Exp == nil {
		c.fail(&errShowNoExp, dir.Span)
	}
	return DirectiveResult{NeedRuntime: true, Runtime: c.use(hVShow)}
}

func transformHTML(c *walker, n *Node, dir *Prop) DirectiveResult {
	return c.oneProp(c.str("innerHTML"), c.contentOf(n, dir, &errHTMLNoExp, &errHTMLWithChildren))
}

func transformVText(c *walker, n *Node, dir *Prop) DirectiveResult {
	text := c.contentOf(n, dir, &errTextNoExp, &errTextWithChildren)
	if text.ConstType == NotConstant {
		text = c.call(hToDisplayString, text)
	}
	return c.oneProp(c.str("textContent"), text)
}

// contentOf returns the value of a directive that takes the place of an element's children.
func (c *walker) contentOf(n *Node, dir *Prop, ifEmpty, ifChildren *problem) *Expr {
	if len(n.Children) > 0 {
		c.fail(ifChildren, dir.Span)
	}
	if dir.Exp == nil {
		c.fail(ifEmpty, dir.Span)
		return c.str("")
	}
	return dir.Exp
}

func (c *walker) enterDOMElement(n *Node) {
	if n.marks&isVPre != 0 {
		c.depths.Pre++
	}
	if n.TagType == PlainElement && !c.opts.SSR {
		if n.Tag == "script" || n.Tag == "style" {
			if !c.opts.Production {
				c.fail(&errSideEffectTag, n.Span)
			}
			c.drop(c.index, &droppedTag)
			return
		}
		if !c.opts.Production && c.parent.is(PlainElement) && !htmlspec.MayContain(c.parent.Tag, n.Tag) {
			c.report(diag.Diagnostic{
				Span: spanOf(int(n.Start), int(n.Start)+1+len(n.Tag)), Code: "INVALID_NESTING", Warning: true,
				Message: "HTML does not allow <" + n.Tag + "> inside <" + c.parent.Tag + ">; hydration would not match",
			})
		}
	}
	c.bindStaticStyle(n)
}

// bindStaticStyle turns style="a: b" into :style="{a: 'b'}", which can be merged with other styles.
func (c *walker) bindStaticStyle(n *Node) {
	for _, p := range n.Props {
		if !p.IsDirective && p.HasValue && p.Name == "style" {
			c.bindInstead(p, c.code(constant.JSON(constant.ParseStyle(p.Value))).constant(CanStringify))
		}
	}
}

// bindInstead turns an attribute into a v-bind of generated code.
func (c *walker) bindInstead(p *Prop, value *Expr) {
	p.IsDirective, p.Name, p.Arg, p.Exp = true, "bind", c.str(p.Name).at(p.Span), value.with(isProcessed)
}

func (c *walker) exitTransition(n *Node) {
	if len(n.Children) == 0 {
		return
	}
	span := spanOfAll(n.Children)
	if !holdsOneNode(n) && !c.opts.Production {
		c.fail(&errTransition, span)
	}
	if len(n.Children) == 0 {
		c.fail(&errTransition, span)
	} else if child := n.Children[0]; child.Type == Element && child.Directive("show") != nil {
		n.Props = append(n.Props, &Prop{Name: "persisted"})
	}
}

// holdsOneNode drops the comments and white space in n, and reports whether one vnode is left however it renders.
func holdsOneNode(n *Node) bool {
	if n.Type == IfBranch && n.Codegen != nil { // its fragment is made, and goes on rendering them
		n.Codegen.Items[vnodeChildren].Node = &Node{Children: slices.Clone(n.Children)}
	}
	n.Children = slices.DeleteFunc(n.Children, (*Node).isFiller)
	if len(n.Children) != 1 || n.Children[0].Type == For {
		return false
	}
	return n.Children[0].Type != If || !slices.ContainsFunc(n.Children[0].Children, func(branch *Node) bool { return !holdsOneNode(branch) })
}
