package compiler

import "strings"

// splitLoop cuts the value of a v-for into its parts. It returns nil if there is no "in" or "of".
func (a *arena) splitLoop(exp *Expr) *Loop {
	text := exp.Content
	part := func(start, end int) *Expr {
		content, offset := trimSpace(text[start:end])
		if content == "" {
			return nil
		}
		at := int(exp.Start) + start + offset
		return a.code(content).at(spanOf(min(at, int(exp.End)), min(at+len(content), int(exp.End))))
	}
	keyword := findLoopKeyword(text)
	if keyword < 0 {
		return nil
	}
	loop := a.loops.New()
	loop.Source = part(keyword+2, len(text))

	aliases, start := trimSpace(text[:keyword])
	end := start + len(aliases)
	if strings.HasPrefix(aliases, "(") {
		start++
	}
	if end > start && text[end-1] == ')' {
		end--
	}
	// The last two commas that no pattern encloses set off the key and the index.
	tail := start + strings.LastIndexAny(text[start:end], "}]") + 1
	if last := tail + strings.LastIndexByte(text[tail:end], ','); last >= tail {
		if first := tail + strings.LastIndexByte(text[tail:last], ','); first >= tail {
			loop.Key, loop.Index, end = part(first+1, last), part(last+1, end), first
		} else {
			loop.Key, end = part(last+1, end), last
		}
	}
	loop.Value = part(start, end)
	return loop
}

func findLoopKeyword(text string) int {
	for i := 1; i+3 < len(text); i++ {
		if isSpace(text[i-1]) && isSpace(text[i+2]) && (text[i:i+2] == "in" || text[i:i+2] == "of") && !isAllSpace(text[i+2:]) {
			return i
		}
	}
	return -1
}

// parts yields the loop's expressions that are there, each with what it is to JavaScript.
func (l *Loop) parts(yield func(*Expr, syntax) bool) {
	if !yield(l.Source, asExpression) {
		return
	}
	for _, alias := range [...]*Expr{l.Value, l.Key, l.Index} {
		if alias != nil && !yield(alias, asParams) {
			return
		}
	}
}

// loopOf returns the parts of a v-for with their identifiers prefixed, or nil after an error.
func (c *walker) loopOf(dir *Prop) *Loop {
	if dir.Exp == nil {
		c.fail(&errForNoExp, dir.Span)
		return nil
	}
	if dir.Loop == nil { // a user's transform may have made the directive
		if dir.Loop = c.splitLoop(dir.Exp); dir.Loop == nil {
			c.fail(&errForMalformed, dir.Span)
			return nil
		}
	}
	for part, form := range dir.Loop.parts {
		c.process(part, form)
	}
	return dir.Loop
}

func (c *walker) enterLoopScope(loop *Loop) {
	c.declare(loop.Value)
	c.declare(loop.Key)
	c.declare(loop.Index)
}

// enterFor wraps an element in a For node and returns that, or nil after an error.
func (c *walker) enterFor(n *Node, dir *Prop) *Node {
	loop := c.loopOf(dir)
	if loop == nil {
		return nil
	}
	forNode := c.wrapNode(For, n)
	forNode.Loop = loop
	if n.TagType == Template {
		forNode.Children = n.Children
	}
	c.Replace(forNode)
	c.depths.For++
	c.enterLoopScope(loop)

	// The walk will not come to a <template> again, so its own expressions are due now.
	if n.TagType == Template && !c.ssr {
		for _, p := range n.Props {
			if p.Exp != nil && (p.Name == "memo" || p.binds("key")) {
				c.process(p.Exp, asExpression)
			}
		}
	}
	return forNode
}

func (c *walker) exitFor(forNode, n *Node) {
	source := forNode.Loop.Source
	stable := source.Kind == SimpleExpression && source.ConstType > NotConstant
	keyProp := n.Prop("key")
	key := c.valueOf(keyProp)
	body := c.loopBody(forNode, n, key, stable)

	list := c.call(hRenderList, source)
	if memo := n.directiveWithValue("memo"); memo != nil {
		c.push(list, c.loopFunction(forNode.Loop, c.raw("_cached"), c.memoizedItem(body, memo.Exp, key)))
		c.push(list, c.raw("_cache"))
		c.push(list, c.raw(c.number(int(c.nextCacheSlot()))))
	} else {
		c.push(list, c.loopFunction(forNode.Loop, nil, body).with(returnsInBlock))
	}

	switch {
	case stable:
		forNode.Codegen = c.fragment(nil, list, patchStable)
	case keyProp != nil:
		forNode.Codegen = c.fragment(nil, list, patchKeyed).with(disablesTracking)
	default:
		forNode.Codegen = c.fragment(nil, list, patchUnkeyed).with(disablesTracking)
	}
	forNode.Codegen.Span = n.Span
}

// valueOf returns the value of an attribute or of a v-bind, or nil.
func (c *walker) valueOf(p *Prop) *Expr {
	switch {
	case p == nil || !p.IsDirective && !p.HasValue:
		return nil
	case p.IsDirective:
		return p.Exp
	}
	return c.str(p.Value).at(p.ValueSpan)
}

// loopBody is what one item of the loop on element n renders.
func (c *walker) loopBody(forNode, n *Node, key *Expr, stable bool) *Expr {
	if n.TagType == Template {
		for _, child := range forNode.Children {
			if misplaced := child.propWithValue("key"); child.Type == Element && misplaced != nil {
				c.fail(&errForKeyPlacement, misplaced.Span)
			}
		}
	}
	if len(forNode.Children) != 1 || forNode.Children[0].Type != Element {
		var props *Expr
		if key != nil {
			props = c.keyObject(key)
		}
		return c.fragment(props, c.ref(ChildList, forNode), patchStable)
	}
	child := forNode.Children[0]
	if n.TagType == Template && key != nil {
		c.injectKey(child, child.Codegen, key)
	}
	if block := child.Codegen; block.isKind(VNodeCall) {
		if !stable || block.has(requiresBlock) {
			block.flags |= isBlock
		} else if block.flags &^= isBlock; block.has(needsPatch) {
			block.number |= patchNeedPatch
		}
	}
	return c.codegenOf(child)
}

// loopFunction makes renderList's callback. Parameters that the loop leaves out get names of underscores.
func (c *walker) loopFunction(loop *Loop, fourth, body *Expr) *Expr {
	items := [...]*Expr{loop.Value, loop.Key, loop.Index, fourth, nil}
	count := 4
	for count > 0 && items[count-1] == nil {
		count--
	}
	for i := range count {
		if items[i] == nil {
			items[i] = c.raw("___"[:i+1])
		}
	}
	items[count] = body
	return c.expr(FunctionExpression, items[:count+1]...)
}
