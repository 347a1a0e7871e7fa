package vnode

import (
	"github.com/esvue/esvue/compiler/internal/core"
)

func keyObject(c *core.Walker, key *core.Expr) *core.Expr {
	return c.Expr(core.ObjectExpression, c.Str("key"), key)
}

// injectKey gives the code of n, which is a branch or the body of a loop, a key, unless it has one of its own.
func injectKey(c *core.Walker, n *core.Node, code, key *core.Expr) {
	switch {
	case code == nil:
	case code.Kind == core.VNodeCall:
		injectKeyProp(c, &code.Items[core.VNodeProps], key)
	case code.Kind == core.CallExpression:
		injectKeyArgument(c, code, key)
	default:
		c.Fail(&core.ErrOnceKey, n.Span)
	}
}

func injectKeyProp(c *core.Walker, place **core.Expr, key *core.Expr) {
	if (*place).IsCallOf(core.HelperNormalizeProps) {
		place = &(*place).Items[0]
	}
	props := *place
	if props.IsCallOf(core.HelperGuardReactiveProps) { // mergeProps makes a copy, so the guard can go
		props = props.Items[0]
	}
	if props.IsCallOf(core.HelperMergeProps) {
		if props.Items[0].Kind != core.ObjectExpression {
			c.Prepend(props, keyObject(c, key))
			return
		}
		props = props.Items[0]
	}
	switch {
	case props == nil:
		*place = keyObject(c, key)
	case props.Kind != core.ObjectExpression:
		*place = c.Call(core.HelperMergeProps, keyObject(c, key), props)
	case props.Property("key") == nil:
		c.Prepend(props, c.Str("key"), key)
	}
}

// injectKeyArgument passes a key to renderSlot, as its sixth argument.
func injectKeyArgument(c *core.Walker, call, key *core.Expr) {
	if len(call.Items) > 2 {
		props := call.Items[2]
		if props.IsCallOf(core.HelperNormalizeProps) {
			props = props.Items[0]
		}
		if props.Kind == core.ObjectExpression && props.Property("key") != nil {
			return
		}
	}
	padSlotArguments(c, call, 5)
	call.Items = c.ExprLists.Append(call.Items[:5], key)
}
