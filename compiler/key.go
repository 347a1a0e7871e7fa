package compiler

func (c *walker) keyObject(key *Expr) *Expr { return c.expr(ObjectExpression, c.str("key"), key) }

// injectKey gives the code of n, which is a branch or the body of a loop, a key, unless it has one of its own.
func (c *walker) injectKey(n *Node, code, key *Expr) {
	switch {
	case code == nil:
	case code.Kind == VNodeCall:
		c.injectKeyProp(&code.Items[vnodeProps], key)
	case code.Kind == CallExpression:
		c.injectKeyArgument(code, key)
	default:
		c.fail(&errOnceKey, n.Span)
	}
}

func (c *walker) injectKeyProp(place **Expr, key *Expr) {
	if (*place).isCallOf(hNormalizeProps) {
		place = &(*place).Items[0]
	}
	props := *place
	if props.isCallOf(hGuardReactiveProps) { // mergeProps makes a copy, so the guard can go
		props = props.Items[0]
	}
	if props.isCallOf(hMergeProps) {
		if props.Items[0].Kind != ObjectExpression {
			c.prepend(props, c.keyObject(key))
			return
		}
		props = props.Items[0]
	}
	switch {
	case props == nil:
		*place = c.keyObject(key)
	case props.Kind != ObjectExpression:
		*place = c.call(hMergeProps, c.keyObject(key), props)
	case props.property("key") == nil:
		c.prepend(props, c.str("key"), key)
	}
}

// injectKeyArgument passes a key to renderSlot, as its sixth argument.
func (c *walker) injectKeyArgument(call, key *Expr) {
	if len(call.Items) > 2 {
		props := call.Items[2]
		if props.isCallOf(hNormalizeProps) {
			props = props.Items[0]
		}
		if props.Kind == ObjectExpression && props.property("key") != nil {
			return
		}
	}
	c.padSlotArguments(call, 5)
	call.Items = c.exprLists.Append(call.Items[:5], key)
}
