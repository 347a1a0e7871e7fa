package compiler

import (
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/js"
)

func transformOn(c *walker, n *Node, dir *Prop) DirectiveResult {
	if dir.Exp == nil && len(dir.Modifiers) == 0 {
		c.fail(&errOnNoExp, dir.Span)
	}
	key := c.handlerKey(n, dir.Arg)
	handler, cached := c.handler(n, dir)
	if len(dir.Modifiers) > 0 && c.dom && !c.ssr {
		key, handler = c.applyEventModifiers(key, handler, dir.Modifiers)
	}
	if cached {
		handler = c.Cache(handler)
	}
	return c.oneProp(key.with(isHandlerKey), handler)
}

// handlerKey turns an event's name into that of its prop.
func (c *walker) handlerKey(n *Node, event *Expr) *Expr {
	if !event.Static {
		return c.wrap(c.concat(c.use(hToHandlerKey), "("), event, ")")
	}
	name := event.Content
	if strings.HasPrefix(name, "vnode") && !c.opts.Production {
		c.fail(&errVNodeHooks, event.Span)
	}
	if hook, isHook := strings.CutPrefix(name, "vue:"); isHook {
		name = c.concat("vnode-", hook)
	}
	// A custom element's event keeps its case.
	if n.TagType == PlainElement && hasCapital(name) && !strings.HasPrefix(name, "vnode") {
		return c.str(c.concat("on:", name)).at(event.Span)
	}
	return c.str(c.capitalized("on", c.camelize(name))).at(event.Span)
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
func (c *walker) handler(n *Node, dir *Prop) (handler *Expr, cached bool) {
	exp := dir.Exp
	cached = c.cachesHandlers()
	if exp == nil || isBlank(exp.Content) {
		return c.code("() => {}"), cached
	}
	form := syntaxOf(dir, exp.Content)
	isMethod := c.isMemberExpression(exp, form)
	isStatement := !isMethod && !exp.isFunction()
	if !isStatement && exp.ast.Is(js.Program) && (len(exp.ast.List) > 1 || exp.source[exp.ast.List[0].End-1] == ';') {
		c.fail(&errExpression, exp.Span, `a handler that is a function cannot be followed by ";"`)
	}

	scope := c.scope.count()
	if isStatement {
		c.scope.declare("$event")
	}
	c.process(exp, form)
	c.scope.keep(scope)

	// A component may look at its handler's arity, so it gets a method as it is.
	isConstant := exp.Kind == SimpleExpression && exp.ConstType > NotConstant
	cached = cached && !isConstant && (!isMethod || n.TagType != Component) && !exp.scopeRef.within(scope)
	switch {
	case isStatement && form == asStatements:
		return c.wrap("$event => {", exp, "\n}"), cached
	case isStatement:
		return c.wrap("$event => (", exp, ")"), cached
	case isMethod && cached:
		return c.compound(c.raw("(...args) => ("), exp, c.raw(" && "), exp, c.raw("(...args))")), true
	case form == asStatements && strings.Contains(exp.source, "//"): // a last comment must not swallow what follows
		return c.wrap("", exp, "\n"), cached
	}
	return exp, cached
}

func (c *walker) cachesHandlers() bool {
	return c.opts.CacheHandlers && c.prefixes && !c.opts.SSR && c.depths.Once == 0
}

// applyEventModifiers adds listener options to a DOM event's key, and guards to its handler.
func (c *walker) applyEventModifiers(key, handler *Expr, modifiers []string) (_, _ *Expr) {
	sorted := c.sortModifiers(modifiers, key.Static, isKeyboardEvent(key.Content))
	// Browsers send no click for these buttons.
	if slices.Contains(sorted.Guards, "right") {
		key = c.replaceClick(key, "onContextmenu")
	}
	if slices.Contains(sorted.Guards, "middle") {
		key = c.replaceClick(key, "onMouseup")
	}
	if sorted.Guards != nil {
		handler = c.call(hWithModifiers, handler, c.nameList(sorted.Guards))
	}
	if sorted.Keys != nil {
		handler = c.call(hWithKeys, handler, c.nameList(sorted.Keys))
	}
	switch options := c.optionSuffix(sorted); {
	case options == "":
	case key.Static:
		key = c.str(c.concat(key.Content, options)).at(key.Span)
	default:
		key = c.wrap("(", key, c.concat(`) + "`, options, `"`))
	}
	return key, handler
}

func (c *walker) replaceClick(key *Expr, event string) *Expr {
	switch {
	case !key.Static:
		return c.compound(c.wrap("(", key, c.concat(`) === "onClick" ? "`, event, `" : `)), c.wrap("(", key, ")"))
	case strings.EqualFold(key.Content, "onClick"):
		return c.str(event)
	}
	return key
}
