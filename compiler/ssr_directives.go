package compiler

import "slices"

// Directive gives the transforms of the directives that show in HTML.
func (serverBackend) Directive(_ *walker, name string) propsTransform {
	switch name {
	case "bind":
		return transformBind
	case "on":
		return transformOn
	case "model":
		return transformServerModel
	case "show":
		return transformServerShow
	}
	return nil
}

func transformServerShow(c *walker, _ *Node, dir *Prop) DirectiveResult {
	if dir.Exp == nil {
		c.fail(&errShowNoExp, dir.Span)
		return DirectiveResult{}
	}
	return c.oneProp(c.str("style"), c.expr(ConditionalExpression, dir.Exp, c.raw("null"), c.raw(`{ display: "none" }`)))
}

// transformServerModel renders the state that a form control's v-model would give it.
func transformServerModel(c *walker, n *Node, dir *Prop) DirectiveResult {
	if n.TagType != PlainElement {
		return transformModel(c, n, dir)
	}
	model := dir.Exp
	if model == nil {
		c.fail(&errModelNoExp, dir.Span)
		return DirectiveResult{}
	}
	switch control := c.formControl(n, dir); control {
	case hVModelSelect:
		c.markSelectedOptions(n, model)
	case hVModelText:
		if value := n.propWithValue("value"); value != nil {
			c.fail(&errModelValue, value.Span)
		}
		if n.Tag != "textarea" {
			return c.oneProp(c.str("value"), model)
		}
		c.interpolateInstead(n, model)
	case hVModelRadio:
		return c.oneProp(c.str("checked"), c.call(hSSRLooseEqual, model, c.controlValue(n, "undefined")))
	case hVModelCheckbox, hVModelDynamic:
		// Without a type, the element's merged props decide at run time.
		if kind := n.propWithValue("type"); kind != nil {
			call := c.call(hSSRRenderDynamicModel, c.valueOf(kind), model, c.controlValue(n, "undefined"))
			if whenChecked := n.propWithValue("true-value"); whenChecked != nil {
				c.push(call, c.valueOf(whenChecked))
			}
			return DirectiveResult{markup: call}
		}
	}
	return DirectiveResult{}
}

func (c *walker) controlValue(n *Node, otherwise string) *Expr {
	if value := n.propWithValue("value"); value != nil {
		return c.valueOf(value)
	}
	return c.code(otherwise)
}

func (c *walker) markSelectedOptions(parent *Node, model *Expr) {
	for _, n := range parent.Children {
		switch {
		case n.Type != Element || n.Tag == "optgroup":
			c.markSelectedOptions(n, model)
		case n.Tag == "option" && n.Codegen.isKind(TemplateLiteral) && !slices.ContainsFunc(n.Props, func(p *Prop) bool { return p.Name == "selected" }):
			value := c.controlValue(n, "null")
			selected := c.expr(ConditionalExpression,
				c.callNamed("Array.isArray", model), c.call(hSSRLooseContain, model, value), c.call(hSSRLooseEqual, model, value))
			c.push(n.Codegen, c.booleanAttribute("selected", selected))
		}
	}
}
