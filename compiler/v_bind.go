package compiler

import "slices"

// expandSameNameBinds gives :some-name the value someName.
func (c *walker) expandSameNameBinds(n *Node) {
	for _, p := range n.Props {
		if p.Exp != nil || p.Arg == nil || p.Name != "bind" {
			continue
		}
		if !p.Arg.Static {
			c.fail(&errBindSameName, p.Arg.Span)
			p.Exp = c.code("null")
		} else if name := c.camelize(p.Arg.Content); name[0] == '-' || isSimpleIdentifier(name[:1]) {
			p.Exp = c.code(name).at(p.Arg.Span)
		}
	}
}

func transformBind(c *walker, _ *Node, dir *Prop) DirectiveResult {
	if dir.Exp == nil || dir.Exp.isBlank() {
		c.fail(&errBindNoExp, dir.Span)
		return DirectiveResult{}
	}
	key := dir.Arg
	switch {
	case key.Static:
	case key.Kind != SimpleExpression:
		key = c.wrap("(", key, `) || ""`)
	case key.Content == "":
		key = c.code(`""`)
	default:
		key = c.code(c.concat(key.Content, ` || ""`)).at(key.Span).constant(key.ConstType)
	}
	if len(dir.Modifiers) > 0 {
		key = c.modifyKey(key, dir.Modifiers)
	}
	dir.Arg = key
	return c.oneProp(key, dir.Exp)
}

func (c *walker) modifyKey(key *Expr, modifiers []string) *Expr {
	if slices.Contains(modifiers, "camel") {
		if key.Static {
			key.Content = c.camelize(key.Content)
		} else {
			key = c.wrapKey(c.concat(c.use(hCamelize), "("), key, ")")
		}
	}
	// The runtime reads a leading "." as "set the property" and "^" as "set the attribute".
	for _, mode := range [...]struct{ modifier, mark string }{{"prop", "."}, {"attr", "^"}} {
		switch {
		case c.opts.SSR || !slices.Contains(modifiers, mode.modifier):
		case key.Static:
			key.Content = c.concat(mode.mark, key.Content)
		case key.Kind == SimpleExpression:
			key = c.wrapKey(c.concat("`", mode.mark, "${"), key, "}`")
		default:
			key = c.wrapKey(c.concat("'", mode.mark, "' + ("), key, ")")
		}
	}
	return key
}

// wrapKey is wrap for a dynamic key, whose kind later steps still look at.
func (c *walker) wrapKey(before string, key *Expr, after string) *Expr {
	if key.Kind != SimpleExpression {
		return c.wrap(before, key, after)
	}
	key.Content = c.concat(before, key.Content, after)
	return key
}

func (c *walker) oneProp(key, value *Expr) DirectiveResult {
	props := c.properties.Make(1)
	props[0] = Property{key, value}
	return DirectiveResult{Props: props}
}
