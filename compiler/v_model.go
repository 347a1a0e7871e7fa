package compiler

import (
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/js"
)

// transformModel is v-model as a prop and an update handler.
func transformModel(c *walker, n *Node, dir *Prop) DirectiveResult {
	assign := c.modelAssignment(dir)
	if assign == nil {
		return DirectiveResult{}
	}
	if c.cachesHandlers() && !dir.Exp.scopeRef.within(c.scope.count()) {
		assign = c.Cache(assign)
	}
	props := c.properties.Make(3)
	value, update, modifiers := &props[0], &props[1], &props[2]
	value.Key, value.Value, update.Value = dir.Arg, dir.Exp, assign
	switch arg := dir.Arg; {
	case arg == nil:
		value.Key, update.Key, modifiers.Key = c.str("modelValue"), c.str("onUpdate:modelValue"), c.str("modelModifiers")
	case arg.Static:
		update.Key, modifiers.Key = c.str(c.concat("onUpdate:", c.camelize(arg.Content))), c.str(c.concat(arg.Content, "Modifiers"))
	default:
		if c.parseExpression(arg, asExpression, nil); bindsLooserThanPlus(arg.ast) {
			arg = c.wrap("(", arg, ")")
		}
		update.Key, modifiers.Key = c.wrap(`"onUpdate:" + `, arg, ""), c.wrap("", arg, ` + "Modifiers"`)
	}
	if len(dir.Modifiers) == 0 || n.TagType != Component {
		return DirectiveResult{Props: props[:2]}
	}
	flags, separator := c.room(32), "{"
	for _, modifier := range dir.Modifiers {
		flags = append(js.AppendQuoted(append(flags, separator...), modifier), ": true"...)
		separator = ", "
	}
	modifiers.Value = c.code(c.keep(append(flags, '}'))).constant(CanCache)
	return DirectiveResult{Props: props}
}

func bindsLooserThanPlus(n *js.Node) bool {
	if n == nil {
		return false
	}
	switch n.Kind {
	case js.BinaryExpression:
		return !slices.Contains([]string{"+", "*", "/", "%", "**"}, n.Text)
	case js.ConditionalExpression, js.LogicalExpression, js.AssignmentExpression, js.SequenceExpression:
		return true
	}
	return false
}

// modelAssignment makes the function that stores a new value, or returns nil after an error.
func (c *walker) modelAssignment(dir *Prop) *Expr {
	exp := dir.Exp
	if exp == nil {
		c.fail(&errModelNoExp, dir.Span)
		return nil
	}
	name := strings.TrimSpace(exp.written())
	binding := c.bindings[name]
	mayBeRef := c.opts.Inline && binding.mayBeRef()
	var wrong *problem
	switch {
	case binding == BindingProps || binding == BindingPropsAliased:
		wrong = &errModelOnProps
	case binding.isConst():
		wrong = &errModelOnConst
	case exp.has(isInvalid): // already reported
		return nil
	case !mayBeRef && !c.isMemberExpression(exp, asExpression), js.Unwrap(exp.ast).Is(js.OptionalMemberExpression):
		wrong = &errModelMalformed
	case c.prefixes && c.InScope(name):
		wrong = &errModelOnScope
	case !mayBeRef:
		return c.wrap("$event => ((", exp, ") = $event)")
	case binding == BindingSetupRef:
		return c.wrap("$event => ((", c.code(name).at(exp.Span), ").value = $event)")
	default:
		otherwise := "null"
		if binding == BindingSetupLet {
			otherwise = c.concat(name, " = $event")
		}
		return c.wrap(c.concat("$event => (", c.ifRef(name, "(")), c.code(name).at(exp.Span), c.concat(").value = $event : ", otherwise, ")"))
	}
	c.fail(wrong, exp.Span)
	return nil
}

// transformDOMModel hands a form control's v-model to the run-time directive for its kind.
func transformDOMModel(c *walker, n *Node, dir *Prop) DirectiveResult {
	result := transformModel(c, n, dir)
	if len(result.Props) == 0 || n.TagType == Component {
		return result
	}
	if dir.Arg != nil {
		c.fail(&errModelArg, dir.Arg.Span)
	}
	directive := c.formControl(n, dir)
	if directive == hVModelText && !c.opts.Production {
		// Vue looks at the first v-bind only.
		if bind := n.directiveWithValue("bind"); bind != nil && bind.Arg.isName("value") {
			c.fail(&errModelValue, bind.Span)
		}
	}
	return DirectiveResult{Props: result.Props[1:], NeedRuntime: true, Runtime: c.use(directive)}
}

// formControl picks the run-time directive for a v-model on an element, or none after an error.
func (c *walker) formControl(n *Node, dir *Prop) helper {
	if n.Tag != "input" && !c.opts.isCustomElement(n.Tag) {
		switch n.Tag {
		case "textarea":
			return hVModelText
		case "select":
			return hVModelSelect
		}
		c.fail(&errModelElement, dir.Span)
		return 0
	}
	switch kind := n.propWithValue("type"); {
	case kind == nil && n.hasDynamicKeys(), kind != nil && kind.IsDirective:
		return hVModelDynamic
	case kind == nil:
	case kind.Value == "radio":
		return hVModelRadio
	case kind.Value == "checkbox":
		return hVModelCheckbox
	case kind.Value == "file":
		c.fail(&errModelFile, dir.Span)
		return 0
	}
	return hVModelText
}
