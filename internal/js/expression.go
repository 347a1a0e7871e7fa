package js

// A position says what follows an expression, where that changes how far the expression reaches.
type position uint8

const (
	beforeIn    position = 1 << iota // in the head of a for loop
	beforeColon                      // between the ? and the : of a conditional
)

func (p *Parser) parseExpression(pos position) *Node {
	start := p.start
	first := p.parseAssignment(pos)
	if p.tok != tComma {
		return first
	}
	n, base := p.node(SequenceExpression, start), len(p.pending)
	for p.push(first); p.eat(tComma); {
		p.push(p.parseAssignment(pos))
	}
	n.List = p.collect(base)
	return p.finish(n)
}

// parseAssignment parses an expression that has no comma at its top level.
func (p *Parser) parseAssignment(pos position) *Node {
	outer, start := p.descend(), p.start
	n, complete := p.parseHead(pos)
	// Most expressions are one operand in a list: none of the operators below can follow.
	if !complete && p.tok != tComma && p.tok != tCloseParen {
		n = p.parseBinary(start, n, 0, pos)
		switch p.tok {
		case tQuestion:
			n = p.parseConditional(start, n, pos)
		case tAssign, tOperatorAssign:
			n = p.parseAssigned(start, n, pos)
		}
	}
	p.ascend(outer)
	return n
}

// parseHead parses the first operand of an expression, or all of an arrow function or a yield.
func (p *Parser) parseHead(pos position) (n *Node, complete bool) {
	start := p.start
	switch {
	case p.tok == tYield && p.in(canYield):
		return p.parseYield(pos), true
	case p.tok == tAwait && p.in(canAwait):
		return p.parseUnary(), false
	case p.tok == tAsync:
		n = p.parseAsyncHead(pos)
	case p.tok.isIdentifier():
		if n = p.parseReference(); p.tok == tArrow {
			n = p.parseBareArrow(p.node(ArrowFunctionExpression, start), n, pos)
		}
	case p.tok == tOpenParen:
		n = p.parseGroupOrArrow(pos)
	case p.tok == tLess && p.ts:
		if n = p.tryGenericArrow(start, 0, pos); n == nil {
			return p.parseUnary(), false
		}
	default:
		return p.parseUnary(), false
	}
	if n.Kind == ArrowFunctionExpression && !n.Has(Parenthesized) {
		return n, true
	}
	return p.parsePostfix(start, n), false
}

func (p *Parser) parseYield(pos position) *Node {
	n := p.open(YieldExpression)
	if !p.newline {
		p.eatFlag(tStar, n, Generator)
		if n.Has(Generator) || p.tok.startsExpression() || p.atWord("/=") {
			n.Left = p.parseAssignment(pos)
		}
	}
	return p.finish(n)
}

func (p *Parser) parseConditional(start int, test *Node, pos position) *Node {
	if p.ts && p.atOptionalMark() {
		return test
	}
	n := p.link(ConditionalExpression, start, test)
	p.next()
	n.Right = p.parseAssignment(beforeColon)
	p.expect(tColon)
	n.Body = p.parseAssignment(pos)
	return p.finish(n)
}

// atOptionalMark reports whether the current ? belongs to a parameter of an arrow function.
func (p *Parser) atOptionalMark() bool {
	next := p.peek().tok
	return next == tColon || next == tComma || next == tCloseParen || next == tAssign
}

func (p *Parser) parseAssigned(start int, target *Node, pos position) *Node {
	if p.tok == tAssign && !isBareCast(target) {
		p.toPattern(target, false)
	} else {
		p.checkTarget(target)
	}
	n := p.link(AssignmentExpression, start, target)
	n.Text = p.text()
	p.next()
	n.Right = p.parseAssignment(pos)
	return p.finish(n)
}

// parseBinary parses the operators after left that bind more tightly than floor.
func (p *Parser) parseBinary(start int, left *Node, floor uint8, pos position) *Node {
	for {
		if p.tok == tGreater {
			p.rescanGreater()
		}
		level := precedence[p.tok]
		if p.tok == tName && p.ts && floor < relational && !p.newline && (p.atWord("as") || p.atWord("satisfies")) {
			left = p.parseCast(start, left)
			continue
		}
		if level <= floor || p.tok == tIn && pos&beforeIn != 0 {
			return left
		}
		n := p.link(BinaryExpression, start, left)
		n.Text = p.text()
		op := p.tok
		p.next()
		rightStart := p.start
		if op == tPower {
			n.Right = p.parseExponent(left, pos)
		} else {
			n.Right = p.parseBinary(rightStart, p.parseUnary(), level, pos)
		}
		if op <= tAnd {
			n.Kind = LogicalExpression
			p.checkCoalesce(n)
		}
		left = p.finish(n)
	}
}

func (p *Parser) parseExponent(base *Node, pos position) *Node {
	if (base.Kind == UnaryExpression || base.Kind == AwaitExpression) && !base.Has(Parenthesized) {
		p.failAt(base, "a unary expression before ** needs parentheses")
	}
	outer, start := p.descend(), p.start
	n := p.parseBinary(start, p.parseUnary(), exponent-1, pos)
	p.ascend(outer)
	return n
}

func (p *Parser) checkCoalesce(n *Node) {
	if n.Text != "??" {
		return
	}
	for _, side := range [...]*Node{n.Left, n.Right} {
		if side.Kind == LogicalExpression && side.Text != "??" && !side.Has(Parenthesized) {
			p.failAt(side, "?? beside || or && needs parentheses")
		}
	}
}

func (p *Parser) parseCast(start int, operand *Node) *Node {
	n := p.link(TSSatisfiesExpression, start, operand)
	if p.atWord("as") {
		n.Kind = TSAsExpression
	}
	p.next()
	n.Type = p.parseCastType()
	return p.finish(n)
}

func (p *Parser) parseCastType() *Node {
	if p.tok == tConst {
		return p.parseTypeReference(TSTypeReference)
	}
	return p.parseType()
}

func (p *Parser) parseUnary() *Node {
	switch p.tok {
	case tBang, tTilde, tPlus, tMinus, tTypeof, tVoid, tDelete:
		n := p.parsePrefixed(UnaryExpression)
		if n.Text == "delete" && (n.Left.Kind == Identifier && p.in(strict) || n.Left.Right.Is(PrivateName)) {
			p.failAt(n, "a variable or a private field cannot be deleted")
		}
		return n
	case tUpdate:
		n := p.parsePrefixed(UpdateExpression)
		n.Flags |= Prefix
		p.checkTarget(n.Left)
		return n
	case tAwait:
		if p.in(canAwait) {
			return p.parsePrefixed(AwaitExpression)
		}
	case tLess:
		if p.ts && !p.jsx {
			return p.parsePrefixed(TSTypeAssertion)
		}
	}
	start := p.start
	return p.parsePostfix(start, p.parsePrimary())
}

func (p *Parser) parsePrefixed(kind Kind) *Node {
	outer := p.descend()
	n := p.leaf(kind)
	if kind == TSTypeAssertion {
		n.Text, n.Type = "", p.parseCastType()
		p.expect(tGreater)
	}
	n.Left = p.parseUnary()
	p.ascend(outer)
	return p.finish(n)
}

func (p *Parser) parsePostfix(start int, operand *Node) *Node {
	operand = p.parseSubscripts(start, operand, true)
	if p.tok != tUpdate || p.newline {
		return operand
	}
	p.checkTarget(operand)
	n := p.link(UpdateExpression, start, operand)
	n.Text = p.text()
	p.next()
	return p.finish(n)
}

// parseSubscripts parses the member accesses after n and, unless n is the callee of a new, the calls.
func (p *Parser) parseSubscripts(start int, n *Node, calls bool) *Node {
	member, call := MemberExpression, CallExpression
	for {
		switch p.tok {
		case tDot:
			p.next()
			n = p.parseMember(p.link(member, start, n))
		case tOpenBracket:
			n = p.parseIndex(p.link(member, start, n))
		case tQuestionDot:
			if !calls {
				p.fail(p.start, "an optional chain cannot follow new")
			}
			member, call = OptionalMemberExpression, OptionalCallExpression
			n = p.parseOptionalLink(start, n)
		case tOpenParen:
			if !calls {
				return n
			}
			n = p.parseArguments(p.applied(call, start, n))
		case tBacktick:
			if call == OptionalCallExpression {
				p.fail(p.start, "an optional chain cannot tag a template")
			}
			n = p.applied(TaggedTemplateExpression, start, n)
			n.Right = p.parseTemplate(true, parseAnyExpression)
			p.finish(n)
		case tBang, tLess, tShiftLeft:
			wrapper := p.tryTSSubscript(start, n)
			if wrapper == nil {
				return n
			}
			n = wrapper
		default:
			return n
		}
	}
}

// applied starts a call, a new or a tagged template, and takes over the type arguments just parsed.
func (p *Parser) applied(kind Kind, start int, callee *Node) *Node {
	if callee.Kind == TSInstantiationExpression && !callee.Has(Parenthesized) {
		callee.Kind, callee.Start = kind, int32(start)
		return callee
	}
	return p.link(kind, start, callee)
}

// tryTSSubscript parses the ! or the type arguments after operand.
func (p *Parser) tryTSSubscript(start int, operand *Node) *Node {
	if !p.ts || p.tok == tBang && p.newline {
		return nil
	}
	if p.eat(tBang) {
		return p.finish(p.link(TSNonNullExpression, start, operand))
	}
	var args *Node
	if !p.try(guessTypeArguments, func() bool { args = p.parseTypeArguments(); return p.canFollowTypeArguments() }) {
		return nil
	}
	n := p.link(TSInstantiationExpression, start, operand)
	n.TypeParams = args
	if p.tok == tDot || p.tok == tQuestionDot && p.peek().tok != tOpenParen {
		p.fail(p.start, "a property cannot be read right after type arguments")
	}
	return p.finish(n)
}

// canFollowTypeArguments tells f<T>(x) and f<T> from the comparisons in a < b > c.
func (p *Parser) canFollowTypeArguments() bool {
	switch {
	case p.tok == tOpenParen || p.tok == tBacktick:
		return true
	case p.tok == tGreater || p.byteAt(p.prevEnd) == '=':
		return false
	}
	return p.newline || !p.tok.startsExpression()
}

func (p *Parser) parseOptionalLink(start int, object *Node) *Node {
	n := p.link(OptionalMemberExpression, start, object)
	n.Flags = Optional
	p.next()
	switch p.tok {
	case tOpenBracket:
		return p.parseIndex(n)
	case tOpenParen, tLess, tShiftLeft:
		n.Kind = OptionalCallExpression
		if p.ts && p.tok != tOpenParen {
			n.TypeParams = p.parseTypeArguments()
		}
		return p.parseArguments(n)
	}
	return p.parseMember(n)
}

func (p *Parser) parseMember(n *Node) *Node {
	if p.tok == tPrivateName {
		n.Right = p.parsePrivateName()
	} else {
		n.Right = p.parseName()
	}
	return p.finish(n)
}

func (p *Parser) parseIndex(n *Node) *Node {
	n.Flags |= Computed
	p.next()
	n.Right = p.parseExpression(0)
	p.expect(tCloseBracket)
	return p.finish(n)
}

func (p *Parser) parseArguments(n *Node) *Node {
	p.expect(tOpenParen)
	return p.parseList(n, tCloseParen, (*Parser).parseElement)
}

// parseElement parses an argument, or an element of an array.
func (p *Parser) parseElement() *Node {
	if p.tok != tEllipsis {
		return p.parseAssignment(0)
	}
	n := p.open(SpreadElement)
	n.Left = p.parseAssignment(0)
	return p.finish(n)
}

func parseAnyExpression(p *Parser) *Node { return p.parseExpression(0) }

func (p *Parser) parseParenthesized() *Node {
	p.expect(tOpenParen)
	n := p.parseExpression(0)
	p.expect(tCloseParen)
	return n
}
