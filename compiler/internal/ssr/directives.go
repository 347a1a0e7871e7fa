package ssr

import (
	"slices"

	"github.com/esvue/esvue/compiler/internal/core"
	"github.com/esvue/esvue/compiler/internal/vnode"
)

// Directive gives the transforms of the directives that show in HTML.
func (Backend) Directive(_ *core.Walker, name string) core.PropsTransform {
	switch name {
	case "bind":
		return vnode.TransformBind
	case "on":
		return vnode.TransformOn
	case "model":
		return transformServerModel
	case "show":
		return transformServerShow
	}
	return nil
}

func transformServerShow(c *core.Walker, _ *core.Node, dir *core.Prop) core.DirectiveResult {
	if dir.Exp == nil {
		c.Fail(&core.ErrShowNoExp, dir.Span)
		return core.DirectiveResult{}
	}
	return vnode.OneProp(c, c.Str("style"), c.Expr(core.ConditionalExpression, dir.Exp, c.Raw("null"), c.Raw(`{ display: "none" }`)))
}

// transformServerModel renders the state that a form control's v-model would give it.
func transformServerModel(c *core.Walker, n *core.Node, dir *core.Prop) core.DirectiveResult {
	if n.TagType != core.PlainElement {
		return vnode.TransformModel(c, n, dir)
	}
	model := dir.Exp
	if model == nil {
		c.Fail(&core.ErrModelNoExp, dir.Span)
		return core.DirectiveResult{}
	}
	switch control := c.FormControl(n, dir); control {
	case core.HelperVModelSelect:
		markSelectedOptions(c, n, model)
	case core.HelperVModelText:
		if value := n.PropWithValue("value"); value != nil {
			c.Fail(&core.ErrModelValue, value.Span)
		}
		if n.Tag != "textarea" {
			return vnode.OneProp(c, c.Str("value"), model)
		}
		interpolateInstead(c, n, model)
	case core.HelperVModelRadio:
		return vnode.OneProp(c, c.Str("checked"), c.Call(core.HelperSSRLooseEqual, model, controlValue(c, n, "undefined")))
	case core.HelperVModelCheckbox, core.HelperVModelDynamic:
		// Without a type, the element's merged props decide at run time.
		if kind := n.PropWithValue("type"); kind != nil {
			call := c.Call(core.HelperSSRRenderDynamicModel, c.ValueOf(kind), model, controlValue(c, n, "undefined"))
			if whenChecked := n.PropWithValue("true-value"); whenChecked != nil {
				c.Push(call, c.ValueOf(whenChecked))
			}
			return core.DirectiveResult{Markup: call}
		}
	}
	return core.DirectiveResult{}
}

func controlValue(c *core.Walker, n *core.Node, otherwise string) *core.Expr {
	if value := n.PropWithValue("value"); value != nil {
		return c.ValueOf(value)
	}
	return c.Code(otherwise)
}

func markSelectedOptions(c *core.Walker, parent *core.Node, model *core.Expr) {
	for _, n := range parent.Children {
		switch {
		case n.Type != core.Element || n.Tag == "optgroup":
			markSelectedOptions(c, n, model)
		case n.Tag == "option" && n.Codegen.IsKind(core.TemplateLiteral) && !slices.ContainsFunc(n.Props, func(p *core.Prop) bool { return p.Name == "selected" }):
			value := controlValue(c, n, "null")
			selected := c.Expr(core.ConditionalExpression,
				c.CallNamed("Array.isArray", model), c.Call(core.HelperSSRLooseContain, model, value), c.Call(core.HelperSSRLooseEqual, model, value))
			c.Push(n.Codegen, booleanAttribute(c, "selected", selected))
		}
	}
}
