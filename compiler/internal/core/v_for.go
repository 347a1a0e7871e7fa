package core

import (
	"strings"
)

// SplitLoop cuts the value of a v-for into its parts. It returns nil if there is no "in" or "of".
func (a *Arena) SplitLoop(exp *Expr) *Loop {
	text := exp.Content
	part := func(start, end int) *Expr {
		content, offset := trimSpace(text[start:end])
		if content == "" {
			return nil
		}
		at := int(exp.Start) + start + offset
		return a.Code(content).At(SpanOf(min(at, int(exp.End)), min(at+len(content), int(exp.End))))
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
func (l *Loop) parts(yield func(*Expr, Syntax) bool) {
	if !yield(l.Source, AsExpression) {
		return
	}
	for _, alias := range [...]*Expr{l.Value, l.Key, l.Index} {
		if alias != nil && !yield(alias, AsParams) {
			return
		}
	}
}

// LoopOf returns the parts of a v-for with their identifiers prefixed, or nil after an error.
func (c *Walker) LoopOf(dir *Prop) *Loop {
	if dir.Exp == nil {
		c.Fail(&ErrForNoExp, dir.Span)
		return nil
	}
	if dir.Loop == nil { // a user's transform may have made the directive
		if dir.Loop = c.SplitLoop(dir.Exp); dir.Loop == nil {
			c.Fail(&ErrForMalformed, dir.Span)
			return nil
		}
	}
	for part, form := range dir.Loop.parts {
		c.Process(part, form)
	}
	return dir.Loop
}

func (c *Walker) enterLoopScope(loop *Loop) {
	c.Declare(loop.Value)
	c.Declare(loop.Key)
	c.Declare(loop.Index)
}

// enterFor wraps an element in a For node and returns that, or nil after an error.
func (c *Walker) enterFor(n *Node, dir *Prop) *Node {
	loop := c.LoopOf(dir)
	if loop == nil {
		return nil
	}
	forNode := c.WrapNode(For, n)
	forNode.Loop = loop
	if n.TagType == Template {
		forNode.Children = n.Children
	}
	c.Replace(forNode)
	c.Depths.For++
	c.enterLoopScope(loop)

	// The walk will not come to a <template> again, so its own expressions are due now.
	if n.TagType == Template && !c.SSR {
		for _, p := range n.Props {
			if p.Exp != nil && (p.Name == "memo" || p.Binds("key")) {
				c.Process(p.Exp, AsExpression)
			}
		}
	}
	return forNode
}

// ValueOf returns the value of an attribute or of a v-bind, or nil.
func (c *Walker) ValueOf(p *Prop) *Expr {
	switch {
	case p == nil || !p.IsDirective && !p.HasValue:
		return nil
	case p.IsDirective:
		return p.Exp
	}
	return c.Str(p.Value).At(p.ValueSpan)
}
