package js

func (p *Parser) parseType() *Node {
	outer, start := p.descend(), p.start
	n := p.parseUnconditionalType(false)
	if p.tok == tExtends && !p.newline {
		n = p.link(TSConditionalType, start, n)
		p.next()
		n.Type = p.parseUnconditionalType(true)
		p.expect(tQuestion)
		n.Right = p.parseType()
		p.expect(tColon)
		n.Body = p.parseType()
		p.finish(n)
	}
	p.ascend(outer)
	return n
}

// parseUnconditionalType parses any type but a conditional one. In the extends clause of a conditional
// type, inExtends is set: there the constraint of an infer cannot be the start of another conditional.
func (p *Parser) parseUnconditionalType(inExtends bool) *Node {
	switch {
	case p.tok == tLess || p.tok == tOpenParen && p.lookahead(p.atParameters):
		return p.parseFunctionType(p.node(TSFunctionType, p.start))
	case p.tok == tNew:
		return p.parseFunctionType(p.open(TSConstructorType))
	case p.atWord("abstract") && p.peek().tok == tNew:
		n := p.open(TSConstructorType)
		n.Flags |= Abstract
		p.next()
		return p.parseFunctionType(n)
	}
	return p.parseTypeList(TSUnionType, tBar, inExtends)
}

// atParameters tells a function type from a type in parentheses, at the token after the opening one.
func (p *Parser) atParameters() bool {
	switch {
	case p.tok == tCloseParen || p.tok == tEllipsis:
		return true
	case p.tok.isIdentifier() || p.tok == tThis:
		p.next()
	case p.tok == tOpenBrace || p.tok == tOpenBracket:
		p.parseBinding()
	default:
		return false
	}
	return p.tok == tColon || p.tok == tComma || p.tok == tQuestion || p.tok == tAssign || p.eat(tCloseParen) && p.tok == tArrow
}

func (p *Parser) parseFunctionType(n *Node) *Node {
	outer := p.context
	p.context |= ambient
	p.parseSignature(n, tArrow)
	p.context = outer
	return p.finish(n)
}

// parseTypeList parses a union or an intersection. As in Babel, a leading operator makes one of a single type.
func (p *Parser) parseTypeList(kind Kind, operator token, inExtends bool) *Node {
	start, base := p.start, len(p.pending)
	leading := p.eat(operator)
	for more := true; more; more = p.eat(operator) {
		var item *Node
		if kind == TSUnionType {
			item = p.parseTypeList(TSIntersectionType, tAmpersand, inExtends)
		} else {
			item = p.parseTypeOperator(inExtends)
		}
		if p.tok != operator && !leading && len(p.pending) == base {
			return item
		}
		p.push(item)
	}
	n := p.node(kind, start)
	n.List = p.collect(base)
	return p.finish(n)
}

func (p *Parser) parseTypeOperator(inExtends bool) *Node {
	var n *Node
	switch p.text() {
	case "keyof", "readonly", "unique":
		outer := p.descend()
		n = p.leaf(TSTypeOperator)
		n.Type = p.parseTypeOperator(inExtends)
		p.ascend(outer)
	case "infer":
		n = p.open(TSInferType)
		n.Left = p.parseInferred(inExtends)
	default:
		return p.parseArrayType()
	}
	return p.finish(n)
}

func (p *Parser) parseInferred(inExtends bool) *Node {
	outer := p.descend()
	n := p.parseTypeParameterName(p.start)
	if p.tok == tExtends && !p.try(guessConstraint, func() bool {
		p.next()
		n.Type = p.parseUnconditionalType(true)
		return inExtends || p.tok != tQuestion
	}) {
		n.Type = nil
	}
	p.ascend(outer)
	return p.finish(n)
}

func (p *Parser) parseArrayType() *Node {
	start := p.start
	n := p.parsePrimaryType()
	for !p.newline && p.eat(tOpenBracket) {
		n = p.link(TSIndexedAccessType, start, n)
		if p.tok == tCloseBracket {
			n.Kind, n.Left, n.Type = TSArrayType, nil, n.Left
		} else {
			n.Right = p.parseType()
		}
		p.expect(tCloseBracket)
		p.finish(n)
	}
	return n
}

func (p *Parser) parsePrimaryType() *Node {
	switch p.tok {
	case tString, tNumber, tBigInt, tTrue, tFalse, tMinus, tBacktick:
		return p.parseLiteralType()
	case tVoid, tNull:
		return p.leaf(TSKeyword)
	case tThis:
		return p.leaf(TSThisType)
	case tTypeof:
		return p.parseTypeQuery()
	case tImport:
		return p.parseImportType()
	case tOpenBrace:
		if p.lookahead(p.atMappedType) {
			return p.parseMappedType()
		}
		return p.parseTypeMembers(TSTypeLiteral)
	case tOpenBracket:
		return p.parseList(p.open(TSTupleType), tCloseBracket, (*Parser).parseTupleElement)
	case tOpenParen:
		n := p.open(TSParenthesizedType)
		n.Type = p.parseType()
		p.expect(tCloseParen)
		return p.finish(n)
	}
	switch p.text() {
	case "any", "bigint", "boolean", "never", "number", "object", "string", "symbol", "undefined", "unknown":
		if p.byteAt(p.end) != '.' {
			return p.leaf(TSKeyword)
		}
	}
	if !p.tok.isIdentifier() {
		return p.invalid()
	}
	return p.parseTypeReference(TSTypeReference)
}

func (p *Parser) parseLiteralType() *Node {
	n := p.node(TSLiteralType, p.start)
	switch p.tok {
	case tBacktick:
		n.Left = p.parseTemplate(false, (*Parser).parseType)
	case tMinus:
		if n.Left = p.leaf(UnaryExpression); p.tok != tNumber && p.tok != tBigInt {
			p.unexpected()
		}
		n.Left.Left = p.parsePrimary()
		p.finish(n.Left)
	default:
		n.Left = p.parsePrimary()
	}
	return p.finish(n)
}

func (p *Parser) parseTypeReference(kind Kind) *Node {
	n := p.node(kind, p.start)
	n.Left, n.TypeParams = p.parseEntityName(), p.tryTypeArguments()
	return p.finish(n)
}

func (p *Parser) parseEntityName() *Node {
	start := p.start
	n := p.parseName()
	for p.eat(tDot) {
		n = p.link(TSQualifiedName, start, n)
		n.Right = p.parseName()
		p.finish(n)
	}
	return n
}

func (p *Parser) parseTypeQuery() *Node {
	n := p.open(TSTypeQuery)
	if p.tok == tImport {
		n.Left = p.parseImportType()
	} else {
		n.Left = p.parseEntityName()
	}
	n.TypeParams = p.tryTypeArguments()
	return p.finish(n)
}

func (p *Parser) parseImportType() *Node {
	n := p.open(TSImportType)
	p.expect(tOpenParen)
	if n.Left = p.parseString(); p.eat(tComma) && p.tok != tCloseParen {
		n.Body = p.parseAssignment(0)
		p.eat(tComma)
	}
	if p.expect(tCloseParen); p.eat(tDot) {
		n.Right = p.parseEntityName()
	}
	n.TypeParams = p.tryTypeArguments()
	return p.finish(n)
}

func (p *Parser) eatSign() bool { return p.eat(tPlus) || p.eat(tMinus) }

// atMappedType tells a mapped type from a type literal, at the token after the opening brace.
func (p *Parser) atMappedType() bool {
	if p.eatSign() {
		return true
	}
	p.eatWord("readonly")
	return p.eat(tOpenBracket) && p.tok.isIdentifier() && p.peek().tok == tIn
}

func (p *Parser) parseMappedType() *Node {
	n := p.open(TSMappedType)
	if p.eatSign() || p.atWord("readonly") {
		p.expectWord("readonly")
		n.Flags |= Readonly
	}
	p.expect(tOpenBracket)
	n.Left = p.parseTypeParameterName(p.start)
	p.expect(tIn)
	n.Left.Type = p.parseType()
	if p.finish(n.Left); p.eatWord("as") {
		n.Right = p.parseType()
	}
	p.expect(tCloseBracket)
	if p.eat(tMinus) {
		p.expect(tQuestion)
		n.Flags |= Required
	} else if p.eat(tPlus) || p.tok == tQuestion {
		p.expect(tQuestion)
		n.Flags |= Optional
	}
	p.parseAnnotation(n)
	_ = p.eat(tSemicolon) || p.eat(tComma)
	p.expect(tCloseBrace)
	return p.finish(n)
}

func (p *Parser) parseTupleElement() *Node {
	if p.tok != tEllipsis {
		return p.parseTupleMember()
	}
	n := p.open(TSRestType)
	n.Type = p.parseTupleMember()
	return p.finish(n)
}

func (p *Parser) parseTupleMember() *Node {
	start := p.start
	if p.tok.isWord() && p.lookahead(func() bool { p.eat(tQuestion); return p.tok == tColon }) {
		n := p.node(TSNamedTupleMember, start)
		n.Left = p.parseName()
		p.eatFlag(tQuestion, n, Optional)
		p.parseAnnotation(n)
		return n
	}
	element := p.parseType()
	if !p.eat(tQuestion) {
		return element
	}
	n := p.node(TSOptionalType, start)
	n.Type = element
	return p.finish(n)
}

// parseReturnType parses a type or a predicate: a is T, asserts a, asserts a is T.
func (p *Parser) parseReturnType() *Node {
	if !p.tok.isIdentifier() && p.tok != tThis {
		return p.parseType()
	}
	next := p.peek()
	named := !next.newline && (next.tok.isIdentifier() || next.tok == tThis)
	is := named && p.src[next.start:next.end] == "is"
	if !is && (!named || !p.atWord("asserts")) {
		return p.parseType()
	}
	n := p.node(TSTypePredicate, p.start)
	if !is {
		n.Flags |= Asserts
		p.next()
	}
	if n.Left = p.parseName(); n.Left.Text == "this" {
		n.Left.Kind = TSThisType
	}
	if !p.newline && p.eatWord("is") {
		n.Type = p.parseType()
	}
	return p.finish(n)
}

func (p *Parser) tryTypeArguments() *Node {
	if p.newline || p.tok != tLess && p.tok != tShiftLeft {
		return nil
	}
	// Inside a speculation, a < that has failed to start type arguments will fail again.
	start := p.start
	n := p.parseTypeArguments()
	if p.failed() {
		p.noteDeadEnd(attempt{guessTypeArguments, start})
	}
	return n
}

// parseTypeArguments parses from a <, which may be the first half of a <<.
func (p *Parser) parseTypeArguments() *Node {
	p.set(tLess, 1)
	return p.parseAngled(TSTypeParameterInstantiation, (*Parser).parseType)
}

func (p *Parser) tryTypeParameters() *Node {
	if !p.ts || p.tok != tLess {
		return nil
	}
	return p.parseAngled(TSTypeParameterDeclaration, (*Parser).parseTypeParameter)
}

func (p *Parser) parseAngled(kind Kind, parseItem func(*Parser) *Node) *Node {
	n := p.open(kind)
	if p.tok == tGreater {
		p.unexpected()
	}
	return p.parseList(n, tGreater, parseItem)
}

func (p *Parser) parseTypeParameter() *Node {
	start, flags := p.start, Flags(0)
	for p.tok == tConst || p.tok == tIn || p.atWord("out") && p.peek().tok.isIdentifier() {
		if p.tok == tConst {
			flags = Const
		}
		p.next()
	}
	n := p.parseTypeParameterName(start)
	if n.Flags = flags; p.eat(tExtends) {
		n.Type = p.parseType()
	}
	if p.eat(tAssign) {
		n.Right = p.parseType()
	}
	return p.finish(n)
}

func (p *Parser) parseTypeParameterName(start int) *Node {
	if !p.tok.isIdentifier() {
		return p.invalid()
	}
	n := p.leaf(TSTypeParameter)
	n.Start = int32(start)
	return n
}
