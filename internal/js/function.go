package js

func (p *Parser) atAsyncFunction() bool {
	next := p.peek()
	return next.tok == tFunction && !next.newline
}

// parseFunction parses a function declaration or expression, from its async or function.
func (p *Parser) parseFunction(kind Kind, nameOptional bool) *Node {
	n := p.node(kind, p.start)
	p.eatFlag(tAsync, n, Async)
	p.expect(tFunction)
	p.eatFlag(tStar, n, Generator)
	if p.tok.isWord() || !nameOptional {
		n.Left = p.parseBindingName()
	}
	if p.parseFunctionRest(n, 0, kind == FunctionDeclaration); n.Body == nil {
		n.Kind = TSDeclareFunction
	}
	return n
}

// enterFunction switches to the context inside n, and returns the one to restore after it.
func (p *Parser) enterFunction(n *Node, allowed context) (outer context) {
	outer = p.context
	p.context = outer&inherited | allowed | canReturn
	if n.Has(Async) {
		p.context |= canAwait
	}
	if n.Has(Generator) {
		p.context |= canYield
	}
	return outer
}

// parseFunctionRest parses the signature and the body of a function or a method. An overload has no body.
func (p *Parser) parseFunctionRest(n *Node, allowed context, mayOverload bool) {
	outer := p.enterFunction(n, allowed|canNewTarget)
	p.parseSignature(n, tColon)
	p.checkAccessorParams(n)
	if p.ts && mayOverload && p.tok != tOpenBrace {
		p.finishStatement(n)
	} else {
		if p.in(strict) {
			p.checkDistinctParams(n)
		}
		n.Body = p.parseFunctionBody()
		p.finish(n)
	}
	p.context = outer
}

func (p *Parser) parseFunctionBody() *Node {
	outer, start, inside := p.labelBase, p.start, p.startDetail()
	p.labelBase = len(p.labels)
	body := p.parseBlock()
	p.labelBase = outer
	if p.dropDetail(inside) {
		return p.finish(p.node(BlockStatement, start))
	}
	return body
}

func (p *Parser) checkAccessorParams(n *Node) {
	params := n.List
	if len(params) > 0 && params[0].Text == "this" {
		params = params[1:]
	}
	if n.Has(Getter) && len(params) != 0 || n.Has(Setter) && (len(params) != 1 || params[0].Kind == RestElement) {
		p.failAt(n, "a getter takes no parameter, and a setter exactly one")
	}
}

// parseSignature parses type parameters, parameters, and a return type after the token returns.
func (p *Parser) parseSignature(n *Node, returns token) {
	n.TypeParams = p.tryTypeParameters()
	p.expect(tOpenParen)
	p.parseParamList(n, tCloseParen, n.Kind == ClassMethod)
	if p.ts && (p.tok == returns || returns == tArrow) {
		p.expect(returns)
		n.Type = p.parseReturnType()
	}
}

func (p *Parser) parseParamList(n *Node, closer token, ofClass bool) {
	parseItem := (*Parser).parseParam
	if ofClass && p.ts {
		parseItem = (*Parser).parseClassParam
	}
	end := n.End
	p.checkRestIsLast(p.parseList(n, closer, parseItem))
	n.End = end
}

func (p *Parser) parseParam() *Node {
	var n *Node
	switch {
	case p.tok == tEllipsis:
		n = p.parseBindingElement()
	case p.tok == tThis && p.ts:
		n = p.leaf(Identifier)
	default:
		n = p.parseBinding()
	}
	if p.ts {
		p.eatFlag(tQuestion, n, Optional)
		p.parseAnnotation(n)
	}
	if n.Kind == RestElement {
		return n
	}
	return p.parseDefault(n)
}

// parseAsyncHead parses what async starts: a function, an arrow function, a call, or just that name.
func (p *Parser) parseAsyncHead(pos position) *Node {
	if p.atAsyncFunction() {
		return p.parsePrimary()
	}
	start := p.start
	name := p.leaf(Identifier)
	switch {
	case p.tok == tArrow:
		return p.parseBareArrow(p.node(ArrowFunctionExpression, start), name, pos)
	case p.newline:
	case p.tok.isIdentifier() && p.peek().tok == tArrow:
		n := p.node(ArrowFunctionExpression, start)
		n.Flags = Async
		return p.parseBareArrow(n, p.parseIdentifier(), pos)
	case p.tok == tOpenParen:
		n := p.node(ArrowFunctionExpression, start)
		n.Flags = Async
		if !p.parseArrowOrList(n, pos) {
			n.Kind, n.Left, n.Flags = CallExpression, name, n.Flags&^Async
		}
		return n
	case p.tok == tLess && p.ts:
		if n := p.tryGenericArrow(start, Async, pos); n != nil {
			return n
		}
	}
	return name
}

// parseBareArrow parses an arrow function whose one parameter has no parentheses.
func (p *Parser) parseBareArrow(n, param *Node, pos position) *Node {
	p.checkWritable(param)
	n.List = p.lists.Make(1)
	n.List[0] = param
	return p.parseArrowBody(n, pos)
}

func (p *Parser) tryGenericArrow(start int, flags Flags, pos position) *Node {
	n := p.node(ArrowFunctionExpression, start)
	n.Flags = flags
	if !p.try(guessGenericArrow, func() bool { p.parseSignature(n, tColon); return p.tok == tArrow }) {
		return nil
	}
	p.checkDistinctParams(n)
	return p.parseArrowBody(n, pos)
}

func (p *Parser) parseArrowBody(n *Node, pos position) *Node {
	if p.newline {
		p.fail(p.start, "=> must be on the same line as the parameters")
	}
	p.expect(tArrow)
	outer := p.enterFunction(n, p.context&lexical)
	if p.tok == tOpenBrace {
		n.Body = p.parseFunctionBody()
	} else {
		n.Body = p.parseAssignment(pos)
	}
	p.context = outer
	return p.finish(n)
}

// parseGroupOrArrow parses an expression in parentheses, or an arrow function that starts like one.
func (p *Parser) parseGroupOrArrow(pos position) *Node {
	n := p.node(ArrowFunctionExpression, p.start)
	if p.parseArrowOrList(n, pos) {
		return n
	}
	if len(n.List) == 0 || n.Has(TrailingComma) {
		p.expected("=>")
		return n
	}
	for _, item := range n.List {
		if item.Kind == SpreadElement {
			p.expected("=>")
		}
	}
	if len(n.List) == 1 {
		n = n.List[0]
	} else {
		n.Kind = SequenceExpression
	}
	n.Flags |= Parenthesized
	return n
}

// parseArrowOrList parses the parentheses that are next, as the parameters of the arrow function n if
// the rest of one follows. If not, it leaves them in n.List as expressions and returns false.
func (p *Parser) parseArrowOrList(n *Node, pos position) bool {
	p.next()
	base, typed := len(p.pending), false
	first, last := p.start, p.start
	for p.before(tCloseParen) {
		item := p.parseElement()
		if p.ts && (p.tok == tQuestion || p.tok == tColon) {
			item, typed = p.parseTypedParamRest(item), true
		}
		p.push(item)
		last = p.prevEnd
		p.separate(n, tCloseParen)
	}
	n.List = p.collect(base)
	p.expect(tCloseParen)
	p.finish(n)

	switch {
	case typed || p.tok == tArrow || len(n.List) == 0 && !n.Has(Async):
		if p.ts && p.eat(tColon) {
			n.Type = p.parseReturnType()
		}
	case !p.ts || p.tok != tColon || !couldBeParams(n.List) || !p.tryReturnType(n, pos):
		if !n.Has(Async) { // a sequence's span leaves out the parentheses
			n.Start, n.End = int32(first), int32(last)
		}
		return false
	}
	p.toPatternElements(n, true)
	p.checkDistinctParams(n)
	if n.Body == nil {
		p.parseArrowBody(n, pos)
	}
	return true
}

// parseTypedParamRest parses the ?, the type and the default of a parameter that was read as an expression.
func (p *Parser) parseTypedParamRest(item *Node) *Node {
	if item.Kind == AssignmentExpression {
		p.unexpected()
	}
	p.eatFlag(tQuestion, item, Optional)
	p.parseAnnotation(item)
	return p.parseDefault(item)
}

func couldBeParams(items []*Node) bool {
	for _, item := range items {
		switch item.Kind {
		case Identifier, ObjectExpression, ArrayExpression, AssignmentExpression, SpreadElement:
		default:
			return false
		}
	}
	return true
}

// tryReturnType decides whether the colon after (a) starts a return type. In x ? (a) : b => c it does
// only if another colon follows the body, so there the body is parsed too.
func (p *Parser) tryReturnType(n *Node, pos position) bool {
	end, g := n.End, guessReturnType
	if pos&beforeColon != 0 {
		g = guessReturnTypeBeforeColon
	}
	ok := p.try(g, func() bool {
		p.next()
		if n.Type = p.parseReturnType(); p.tok != tArrow || g == guessReturnType {
			return p.tok == tArrow
		}
		p.parseArrowBody(n, pos)
		return p.tok == tColon
	})
	if !ok {
		n.Type, n.Body, n.End = nil, nil, end
	}
	return ok
}
