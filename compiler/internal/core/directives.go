package core

import "github.com/esvue/esvue/internal/js"

// expandSameNameBinds gives :some-name the value someName.
func (c *Walker) expandSameNameBinds(n *Node) {
	for _, p := range n.Props {
		if p.Exp != nil || p.Arg == nil || p.Name != "bind" {
			continue
		}
		if !p.Arg.Static {
			c.Fail(&ErrBindSameName, p.Arg.Span)
			p.Exp = c.Code("null")
		} else if name := c.Camelize(p.Arg.Content); name[0] == '-' || IsSimpleIdentifier(name[:1]) {
			p.Exp = c.Code(name).At(p.Arg.Span)
		}
	}
}
func (c *Walker) enterMemo(n *Node, dir *Prop) bool {
	if dir.Exp == nil || n.Marks&sawMemo != 0 || c.Options.SSR {
		return false
	}
	n.Marks |= sawMemo
	return true
}

// enterOnce reports whether the element's v-once takes effect: one inside another does not.
func (c *Walker) enterOnce(n *Node) bool {
	if n.Marks&sawOnce != 0 || c.Depths.Once > 0 || c.Options.SSR {
		return false
	}
	n.Marks |= sawOnce
	c.Depths.Once++
	return true
}

// FormControl picks the run-time directive for a v-model on an element, or none after an error.
func (c *Walker) FormControl(n *Node, dir *Prop) Helper {
	if n.Tag != "input" && !c.Options.IsCustomTag(n.Tag) {
		switch n.Tag {
		case "textarea":
			return HelperVModelText
		case "select":
			return HelperVModelSelect
		}
		c.Fail(&errModelElement, dir.Span)
		return 0
	}
	switch kind := n.PropWithValue("type"); {
	case kind == nil && n.HasDynamicKeys(), kind != nil && kind.IsDirective:
		return HelperVModelDynamic
	case kind == nil:
	case kind.Value == "radio":
		return HelperVModelRadio
	case kind.Value == "checkbox":
		return HelperVModelCheckbox
	case kind.Value == "file":
		c.Fail(&errModelFile, dir.Span)
		return 0
	}
	return HelperVModelText
}

// CheckHandler refuses the parsed value of a v-on that would be a function but for what follows that.
func (c *Walker) CheckHandler(exp *Expr) {
	if IsFunctionNode(exp.Tree) && exp.Tree.Is(js.Program) && (len(exp.Tree.List) > 1 || exp.Source[exp.Tree.List[0].End-1] == ';') {
		c.Fail(&ErrExpression, exp.Span, `a handler that is a function cannot be followed by ";"`)
	}
}

// CheckModelValue refuses a :value beside the v-model of a text field.
func (c *Walker) CheckModelValue(n *Node) {
	// Vue looks at the first v-bind only.
	if bind := n.DirectiveWithValue("bind"); bind != nil && bind.Arg.IsName("value") {
		c.Fail(&ErrModelValue, bind.Span)
	}
}
