package vnode

import (
	"slices"
	"strings"

	"github.com/esvue/esvue/compiler/internal/core"
)

func TransformOn(c *core.Walker, n *core.Node, dir *core.Prop) core.DirectiveResult {
	if dir.Exp == nil && len(dir.Modifiers) == 0 {
		c.Fail(&core.ErrOnNoExp, dir.Span)
	}
	key := handlerKey(c, n, dir.Arg)
	handler, cached := handler(c, n, dir)
	if len(dir.Modifiers) > 0 && c.DOM && !c.SSR {
		key, handler = applyEventModifiers(c, key, handler, dir.Modifiers)
	}
	if cached {
		handler = c.Cache(handler)
	}
	return OneProp(c, key.With(core.IsHandlerKey), handler)
}

// handlerKey turns an event's name into that of its prop.
func handlerKey(c *core.Walker, n *core.Node, event *core.Expr) *core.Expr {
	if !event.Static {
		return c.Wrap(c.Concat(c.Use(core.HelperToHandlerKey), "("), event, ")")
	}
	name := event.Content
	if strings.HasPrefix(name, "vnode") && !c.Options.Production {
		c.Fail(&core.ErrVNodeHooks, event.Span)
	}
	if hook, isHook := strings.CutPrefix(name, "vue:"); isHook {
		name = c.Concat("vnode-", hook)
	}
	// A custom element's event keeps its case.
	if n.TagType == core.PlainElement && hasCapital(name) && !strings.HasPrefix(name, "vnode") {
		return c.Str(c.Concat("on:", name)).At(event.Span)
	}
	return c.Str(c.Capitalized("on", c.Camelize(name))).At(event.Span)
}

func hasCapital(s string) bool {
	for i := range len(s) {
		if 'A' <= s[i] && s[i] <= 'Z' {
			return true
		}
	}
	return false
}

// handler makes a function of a v-on's value, and tells whether that can be made once and kept.
func handler(c *core.Walker, n *core.Node, dir *core.Prop) (handler *core.Expr, cached bool) {
	exp := dir.Exp
	cached = cachesHandlers(c)
	if exp == nil || core.IsBlank(exp.Content) {
		return c.Code("() => {}"), cached
	}
	form := core.SyntaxOf(dir, exp.Content)
	isMethod := c.IsMemberExpression(exp, form)
	isStatement := !isMethod && !core.IsFunctionNode(exp.Tree)
	c.CheckHandler(exp)

	scope := c.Scope.Count()
	if isStatement {
		c.Scope.Declare("$event")
	}
	c.Process(exp, form)
	c.Scope.Keep(scope)

	// A component may look at its handler's arity, so it gets a method as it is.
	isConstant := exp.Kind == core.SimpleExpression && exp.ConstType > core.NotConstant
	cached = cached && !isConstant && (!isMethod || n.TagType != core.Component) && !exp.ScopeRef.Within(scope)
	switch {
	case isStatement && form == core.AsStatements:
		return c.Wrap("$event => {", exp, "\n}"), cached
	case isStatement:
		return c.Wrap("$event => (", exp, ")"), cached
	case isMethod && cached:
		return c.Compound(c.Raw("(...args) => ("), exp, c.Raw(" && "), exp, c.Raw("(...args))")), true
	case form == core.AsStatements && strings.Contains(exp.Source, "//"): // a last comment must not swallow what follows
		return c.Wrap("", exp, "\n"), cached
	}
	return exp, cached
}

func cachesHandlers(c *core.Walker) bool {
	return c.Options.CacheHandlers && c.Prefixes && !c.Options.SSR && c.Depths.Once == 0
}

// applyEventModifiers adds listener options to a DOM event's key, and guards to its handler.
func applyEventModifiers(c *core.Walker, key, handler *core.Expr, modifiers []string) (_, _ *core.Expr) {
	sorted := c.SortModifiers(modifiers, key.Static, core.IsKeyboardEvent(key.Content))
	// Browsers send no click for these buttons.
	if slices.Contains(sorted.Guards, "right") {
		key = replaceClick(c, key, "onContextmenu")
	}
	if slices.Contains(sorted.Guards, "middle") {
		key = replaceClick(c, key, "onMouseup")
	}
	if sorted.Guards != nil {
		handler = c.Call(core.HelperWithModifiers, handler, nameList(c, sorted.Guards))
	}
	if sorted.Keys != nil {
		handler = c.Call(core.HelperWithKeys, handler, nameList(c, sorted.Keys))
	}
	switch options := c.OptionSuffix(sorted); {
	case options == "":
	case key.Static:
		key = c.Str(c.Concat(key.Content, options)).At(key.Span)
	default:
		key = c.Wrap("(", key, c.Concat(`) + "`, options, `"`))
	}
	return key, handler
}

func replaceClick(c *core.Walker, key *core.Expr, event string) *core.Expr {
	switch {
	case !key.Static:
		return c.Compound(c.Wrap("(", key, c.Concat(`) === "onClick" ? "`, event, `" : `)), c.Wrap("(", key, ")"))
	case strings.EqualFold(key.Content, "onClick"):
		return c.Str(event)
	}
	return key
}
