package vnode

import (
	"slices"
	"strings"

	"github.com/esvue/esvue/compiler/internal/core"
	"github.com/esvue/esvue/internal/js"
)

// TransformModel is v-model as a prop and an update handler.
func TransformModel(c *core.Walker, n *core.Node, dir *core.Prop) core.DirectiveResult {
	assign := modelAssignment(c, dir)
	if assign == nil {
		return core.DirectiveResult{}
	}
	if cachesHandlers(c) && !dir.Exp.ScopeRef.Within(c.Scope.Count()) {
		assign = c.Cache(assign)
	}
	props := c.Properties.Make(3)
	value, update, modifiers := &props[0], &props[1], &props[2]
	value.Key, value.Value, update.Value = dir.Arg, dir.Exp, assign
	switch arg := dir.Arg; {
	case arg == nil:
		value.Key, update.Key, modifiers.Key = c.Str("modelValue"), c.Str("onUpdate:modelValue"), c.Str("modelModifiers")
	case arg.Static:
		update.Key, modifiers.Key = c.Str(c.Concat("onUpdate:", c.Camelize(arg.Content))), c.Str(c.Concat(arg.Content, "Modifiers"))
	default:
		if c.ParseExpression(arg, core.AsExpression, nil); bindsLooserThanPlus(arg.Tree) {
			arg = c.Wrap("(", arg, ")")
		}
		update.Key, modifiers.Key = c.Wrap(`"onUpdate:" + `, arg, ""), c.Wrap("", arg, ` + "Modifiers"`)
	}
	if len(dir.Modifiers) == 0 || n.TagType != core.Component {
		return core.DirectiveResult{Props: props[:2]}
	}
	flags, separator := c.Room(32), "{"
	for _, modifier := range dir.Modifiers {
		flags = append(js.AppendQuoted(append(flags, separator...), modifier), ": true"...)
		separator = ", "
	}
	modifiers.Value = c.Code(c.Keep(append(flags, '}'))).Constant(core.CanCache)
	return core.DirectiveResult{Props: props}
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
func modelAssignment(c *core.Walker, dir *core.Prop) *core.Expr {
	exp := dir.Exp
	if exp == nil {
		c.Fail(&core.ErrModelNoExp, dir.Span)
		return nil
	}
	name := strings.TrimSpace(exp.Written())
	binding := c.Bindings[name]
	mayBeRef := c.Options.Inline && binding.MayBeRef()
	var wrong *core.Problem
	switch {
	case binding == core.BindingProps || binding == core.BindingPropsAliased:
		wrong = &core.ErrModelOnProps
	case binding.IsConst():
		wrong = &core.ErrModelOnConst
	case exp.Has(core.IsInvalid): // already reported
		return nil
	case !mayBeRef && !c.IsMemberExpression(exp, core.AsExpression), js.Unwrap(exp.Tree).Is(js.OptionalMemberExpression):
		wrong = &core.ErrModelMalformed
	case c.Prefixes && c.InScope(name):
		wrong = &core.ErrModelOnScope
	case !mayBeRef:
		return c.Wrap("$event => ((", exp, ") = $event)")
	case binding == core.BindingSetupRef:
		return c.Wrap("$event => ((", c.Code(name).At(exp.Span), ").value = $event)")
	default:
		otherwise := "null"
		if binding == core.BindingSetupLet {
			otherwise = c.Concat(name, " = $event")
		}
		return c.Wrap(c.Concat("$event => (", c.IfRef(name, "(")), c.Code(name).At(exp.Span), c.Concat(").value = $event : ", otherwise, ")"))
	}
	c.Fail(wrong, exp.Span)
	return nil
}

// transformDOMModel hands a form control's v-model to the run-time directive for its kind.
func transformDOMModel(c *core.Walker, n *core.Node, dir *core.Prop) core.DirectiveResult {
	result := TransformModel(c, n, dir)
	if len(result.Props) == 0 || n.TagType == core.Component {
		return result
	}
	if dir.Arg != nil {
		c.Fail(&core.ErrModelArg, dir.Arg.Span)
	}
	directive := c.FormControl(n, dir)
	if directive == core.HelperVModelText && !c.Options.Production {
		c.CheckModelValue(n)
	}
	return core.DirectiveResult{Props: result.Props[1:], NeedRuntime: true, Runtime: c.Use(directive)}
}
