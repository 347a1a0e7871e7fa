package js

import "strings"

// parseJSXElement parses an element or a fragment. It stops at the last >, without moving past it,
// since what follows may be text.
func (p *Parser) parseJSXElement() *Node {
	outer := p.descend()
	n := p.open(JSXFragment)
	if p.tok != tGreater {
		n.Kind, n.Left = JSXElement, p.parseJSXOpening(int(n.Start))
	}
	if n.Left == nil || !n.Left.Has(SelfClosing) {
		p.parseJSXChildren(n)
		p.parseJSXClosing(n)
	}
	n.End = int32(p.end)
	p.ascend(outer)
	return n
}

func (p *Parser) parseJSXOpening(start int) *Node {
	n := p.node(JSXOpeningElement, start)
	n.Left = p.parseJSXTagName()
	if p.ts && (p.tok == tLess || p.tok == tShiftLeft) {
		n.TypeParams = p.parseTypeArguments()
	}
	base := len(p.pending)
	for p.before(tGreater) && p.tok != tSlash {
		p.push(p.parseJSXAttribute())
	}
	n.List = p.collect(base)
	p.eatFlag(tSlash, n, SelfClosing)
	p.require(tGreater)
	n.End = int32(p.end)
	return n
}

func (p *Parser) parseJSXClosing(n *Node) {
	start := p.start
	p.expect(tSlash)
	if p.tok != tGreater {
		n.Right = p.parseJSXTagName()
	}
	var opened *Node
	if n.Left != nil {
		opened = n.Left.Left
	}
	if !sameJSXName(opened, n.Right) {
		p.fail(start, "this closing tag does not match the open one")
	}
	p.require(tGreater)
}

func sameJSXName(a, b *Node) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Kind == b.Kind && a.Text == b.Text && sameJSXName(a.Left, b.Left) && sameJSXName(a.Right, b.Right)
}

func (p *Parser) parseJSXTagName() *Node {
	start := p.start
	n := p.parseJSXName()
	for n.Kind != JSXNamespacedName && p.eat(tDot) {
		n = p.link(JSXMemberExpression, start, n)
		n.Right = p.parseJSXIdentifier()
		p.finish(n)
	}
	return n
}

func (p *Parser) parseJSXName() *Node {
	n := p.parseJSXIdentifier()
	if p.eat(tColon) {
		n = p.link(JSXNamespacedName, int(n.Start), n)
		n.Right = p.parseJSXIdentifier()
		p.finish(n)
	}
	return n
}

func (p *Parser) parseJSXIdentifier() *Node {
	if !p.tok.isWord() {
		return p.invalid()
	}
	rest := strings.TrimLeftFunc(p.src[p.end:], func(r rune) bool { return r == '-' || isNamePart(r) })
	p.end = len(p.src) - len(rest)
	return p.leaf(JSXIdentifier)
}

func (p *Parser) parseJSXAttribute() *Node {
	n := p.node(JSXAttribute, p.start)
	if p.eat(tOpenBrace) {
		p.expect(tEllipsis)
		n.Kind, n.Left = JSXSpreadAttribute, p.parseAssignment(0)
		p.expect(tCloseBrace)
		return p.finish(n)
	}
	if n.Left = p.parseJSXName(); p.tok == tAssign {
		n.Right = p.parseJSXValue()
		p.next()
	}
	return p.finish(n)
}

// parseJSXValue parses what follows the current =, and stops at its last token.
func (p *Parser) parseJSXValue() *Node {
	// A string here has no escapes and may span lines, so it is not the lexer's.
	if rest := strings.TrimLeftFunc(p.src[p.end:], IsSpace); rest != "" && (rest[0] == '"' || rest[0] == '\'') {
		n := p.node(StringLiteral, len(p.src)-len(rest))
		size := strings.IndexByte(rest[1:], rest[0])
		if size < 0 {
			p.failAt(n, unclosedString)
			return n
		}
		n.Text = rest[:size+2]
		p.end = int(n.Start) + len(n.Text)
		n.End = int32(p.end)
		return n
	}
	switch p.next(); p.tok {
	case tLess:
		return p.parseJSXElement()
	case tOpenBrace:
		n := p.parseJSXContainer()
		if n.Left == nil || n.Kind == JSXSpreadChild {
			p.failAt(n, "an attribute needs an expression between its braces")
		}
		return n
	}
	return p.invalid()
}

// parseJSXContainer parses an expression in braces, and stops at the closing one.
func (p *Parser) parseJSXContainer() *Node {
	n := p.open(JSXExpressionContainer)
	if p.eat(tEllipsis) {
		n.Kind = JSXSpreadChild
	}
	if p.tok != tCloseBrace || n.Kind == JSXSpreadChild {
		n.Left = p.parseExpression(0)
	}
	p.require(tCloseBrace)
	n.End = int32(p.end)
	return n
}

// parseJSXChildren parses from the current > to the slash of the closing tag.
func (p *Parser) parseJSXChildren(n *Node) {
	base := len(p.pending)
	for !p.failed() {
		size := strings.IndexAny(p.src[p.end:], "<{")
		if size < 0 {
			p.failAt(n, "this JSX element is never closed")
			break
		}
		if size > 0 {
			text := p.node(JSXText, p.end)
			text.End, text.Text = int32(p.end+size), p.src[p.end:p.end+size]
			p.push(text)
		}
		p.start = p.end + size
		if p.set(tLess, 1); p.src[p.start] == '{' {
			p.push(p.parseJSXContainer())
		} else if p.peek().tok != tSlash {
			p.push(p.parseJSXElement())
		} else {
			p.next()
			break
		}
	}
	n.List = p.collect(base)
}
