package vnode

import (
	"slices"

	"github.com/esvue/esvue/compiler/internal/core"
)

func TransformBind(c *core.Walker, _ *core.Node, dir *core.Prop) core.DirectiveResult {
	if dir.Exp == nil || dir.Exp.IsBlank() {
		c.Fail(&core.ErrBindNoExp, dir.Span)
		return core.DirectiveResult{}
	}
	key := dir.Arg
	switch {
	case key.Static:
	case key.Kind != core.SimpleExpression:
		key = c.Wrap("(", key, `) || ""`)
	case key.Content == "":
		key = c.Code(`""`)
	default:
		key = c.Code(c.Concat(key.Content, ` || ""`)).At(key.Span).Constant(key.ConstType)
	}
	if len(dir.Modifiers) > 0 {
		key = modifyKey(c, key, dir.Modifiers)
	}
	dir.Arg = key
	return OneProp(c, key, dir.Exp)
}

func modifyKey(c *core.Walker, key *core.Expr, modifiers []string) *core.Expr {
	if slices.Contains(modifiers, "camel") {
		if key.Static {
			key.Content = c.Camelize(key.Content)
		} else {
			key = wrapKey(c, c.Concat(c.Use(core.HelperCamelize), "("), key, ")")
		}
	}
	// The runtime reads a leading "." as "set the property" and "^" as "set the attribute".
	for _, mode := range [...]struct{ modifier, mark string }{{"prop", "."}, {"attr", "^"}} {
		switch {
		case c.Options.SSR || !slices.Contains(modifiers, mode.modifier):
		case key.Static:
			key.Content = c.Concat(mode.mark, key.Content)
		case key.Kind == core.SimpleExpression:
			key = wrapKey(c, c.Concat("`", mode.mark, "${"), key, "}`")
		default:
			key = wrapKey(c, c.Concat("'", mode.mark, "' + ("), key, ")")
		}
	}
	return key
}

// wrapKey is Wrap for a dynamic key, whose kind later steps still look at.
func wrapKey(c *core.Walker, before string, key *core.Expr, after string) *core.Expr {
	if key.Kind != core.SimpleExpression {
		return c.Wrap(before, key, after)
	}
	key.Content = c.Concat(before, key.Content, after)
	return key
}

func OneProp(c *core.Walker, key, value *core.Expr) core.DirectiveResult {
	props := c.Properties.Make(1)
	props[0] = core.Property{Key: key, Value: value}
	return core.DirectiveResult{Props: props}
}
