package js

// parsePrimary parses an operand without its subscripts.
func (p *Parser) parsePrimary() *Node {
	switch p.tok {
	case tName, tLet, tYield, tAwait, tStrictReserved:
		return p.parseReference()
	case tString:
		return p.leaf(StringLiteral)
	case tNumber:
		return p.leaf(NumericLiteral)
	case tBigInt:
		return p.leaf(BigIntLiteral)
	case tTrue, tFalse:
		return p.leaf(BooleanLiteral)
	case tNull:
		return p.leaf(NullLiteral)
	case tThis:
		return p.leaf(ThisExpression)
	case tBacktick:
		return p.parseTemplate(false, parseAnyExpression)
	case tOpenParen:
		n := p.parseParenthesized()
		n.Flags |= Parenthesized
		return n
	case tOpenBracket:
		return p.parseArray(ArrayExpression, (*Parser).parseElement)
	case tOpenBrace:
		return p.parseList(p.open(ObjectExpression), tCloseBrace, (*Parser).parseObjectMember)
	}
	outer := p.descend()
	n := p.parseRarePrimary()
	p.ascend(outer)
	return n
}

func (p *Parser) parseRarePrimary() *Node {
	switch p.tok {
	case tAsync:
		if !p.atAsyncFunction() {
			return p.parseReference()
		}
		return p.parseFunction(FunctionExpression, true)
	case tFunction:
		return p.parseFunction(FunctionExpression, true)
	case tClass, tAt:
		return p.parseClass(p.openDecorated(ClassExpression), true)
	case tNew:
		return p.parseNew()
	case tImport:
		return p.parseImportExpression()
	case tSuper:
		return p.parseSuper()
	case tPrivateName:
		n := p.parsePrivateName()
		if p.tok != tIn {
			p.expected("in")
		}
		return n
	case tSlash, tOperatorAssign:
		if p.src[p.start] == '/' {
			p.rescanRegExp()
			return p.leaf(RegExpLiteral)
		}
	case tLess:
		if p.jsx {
			n := p.parseJSXElement()
			p.next()
			return n
		}
	}
	return p.invalid()
}

// parseName parses any word, reserved or not, as after a dot.
func (p *Parser) parseName() *Node {
	if !p.tok.isWord() {
		return p.invalid()
	}
	return p.leaf(Identifier)
}

// parseIdentifier parses a word that is not reserved here.
func (p *Parser) parseIdentifier() *Node {
	tok := p.tok
	n := p.parseName()
	if tok != tName {
		p.checkNotReserved(n, tok)
	}
	return n
}

func (p *Parser) parseReference() *Node {
	n := p.parseIdentifier()
	if p.in(noArguments) && n.Text == "arguments" {
		p.failAt(n, "arguments cannot be used in a class field or a static block")
	}
	return n
}

func (p *Parser) checkNotReserved(name *Node, tok token) {
	reserved := !tok.isIdentifier()
	switch tok {
	case tLet, tStrictReserved:
		reserved = p.in(strict)
	case tYield:
		reserved = p.in(strict | canYield)
	case tAwait:
		if p.in(module|canAwait) && !p.in(ambient) {
			p.failAt(name, "await is only allowed in an async function or at the top level of a module")
		}
	}
	if reserved && !p.in(ambient) || !tok.isIdentifier() {
		p.failName(name, "unexpected reserved word")
	}
}

func (p *Parser) parsePrivateName() *Node {
	if !p.in(inClass) {
		p.fail(p.start, "a private name is only allowed in a class")
	}
	return p.leaf(PrivateName)
}

func (p *Parser) parseSuper() *Node {
	n := p.leaf(Super)
	switch p.tok {
	case tOpenParen, tLess:
		if !p.in(canSuperCall) {
			p.failAt(n, "super() is only allowed in the constructor of a class that extends another")
		}
	case tDot, tOpenBracket:
		if !p.in(canSuper) {
			p.failAt(n, "super is only allowed in a method")
		}
	default:
		p.unexpected()
	}
	return n
}

func (p *Parser) parseNew() *Node {
	start := p.start
	keyword := p.leaf(Identifier)
	if p.tok == tDot {
		if !p.in(canNewTarget) {
			p.failAt(keyword, "new.target is only allowed in a function or a class")
		}
		return p.parseMetaProperty(keyword, "target")
	}
	calleeStart := p.start
	callee := p.parsePrimary()
	if callee.Kind == CallExpression && !callee.Has(Parenthesized) {
		p.failAt(callee, "import() cannot follow new")
	}
	n := p.applied(NewExpression, start, p.parseSubscripts(calleeStart, callee, false))
	if p.tok == tOpenParen {
		p.parseArguments(n)
	}
	return p.finish(n)
}

func (p *Parser) parseMetaProperty(keyword *Node, property string) *Node {
	n := p.link(MetaProperty, int(keyword.Start), keyword)
	if p.next(); !p.atWord(property) {
		p.expected(property)
	}
	n.Right = p.leaf(Identifier)
	return p.finish(n)
}

func (p *Parser) parseImportExpression() *Node {
	start := p.start
	keyword := p.leaf(Identifier)
	if p.tok == tDot {
		if !p.in(module) {
			p.failAt(keyword, "import.meta is only allowed in a script block: read it there, into a variable")
		}
		return p.parseMetaProperty(keyword, "meta")
	}
	keyword.Kind = Import
	n := p.parseArguments(p.link(CallExpression, start, keyword))
	if count := len(n.List); count == 0 || count > 2 || n.List[0].Is(SpreadElement) || n.List[count-1].Is(SpreadElement) {
		p.failAt(n, "import() takes a path and, optionally, options")
	}
	return n
}

// parseTemplate parses a template literal, whose parts are expressions or types.
func (p *Parser) parseTemplate(tagged bool, parsePart func(*Parser) *Node) *Node {
	n, base := p.node(TemplateLiteral, p.start), len(p.pending)
	for {
		text := p.node(TemplateElement, p.end)
		last := p.scanTemplateText(tagged)
		text.End, text.Text = int32(p.start), p.src[text.Start:p.start]
		p.push(text)
		if p.next(); last {
			break
		}
		if p.push(parsePart(p)); p.tok != tCloseBrace {
			p.expected("}")
		}
	}
	n.List = p.collect(base)
	return p.finish(n)
}

// parseArray parses an array or an array pattern.
func (p *Parser) parseArray(kind Kind, parseItem func(*Parser) *Node) *Node {
	return p.parseList(p.open(kind), tCloseBracket, func(p *Parser) *Node {
		if p.tok == tComma {
			return nil
		}
		return parseItem(p)
	})
}

func (p *Parser) parseObjectMember() *Node {
	if p.tok == tEllipsis {
		return p.parseElement()
	}
	n := p.node(ObjectProperty, p.start)
	keyToken := p.parseMethodKey(n)
	switch {
	case n.Left.Kind == PrivateName:
		p.failAt(n.Left, "an object cannot have a private name")
	case n.Has(Async|Generator|Getter|Setter) || p.tok == tOpenParen || p.tok == tLess:
		n.Kind = ObjectMethod
		p.parseFunctionRest(n, canSuper, false)
	case p.eat(tColon):
		n.Right = p.parseAssignment(0)
	default:
		if p.parseShorthand(n, keyToken); n.Right.Kind == AssignmentPattern {
			p.looseDefaults++
		}
	}
	return p.finish(n)
}

// parseShorthand makes the key of n its value too, with a default if one follows.
func (p *Parser) parseShorthand(n *Node, keyToken token) {
	if !keyToken.isWord() {
		p.expected(":")
	} else if keyToken != tName {
		p.checkNotReserved(n.Left, keyToken)
	}
	n.Flags |= Shorthand
	n.Right = p.parseDefault(p.clone(n.Left))
}

// rejectDefaults fails if an object that is no pattern has a member such as a = 1.
func (p *Parser) rejectDefaults(object *Node) {
	for _, member := range object.List {
		if member.Has(Shorthand) && member.Right.Kind == AssignmentPattern {
			p.failAt(member, "a default value is only allowed in a pattern: use a colon to set a property")
		}
	}
}

// parseMethodKey parses the key of n and the async, *, get or set before it. It returns the key's first token.
func (p *Parser) parseMethodKey(n *Node) token {
	if p.tok == tAsync {
		if next := p.peek(); !next.newline && (next.tok.startsKey() || next.tok == tStar) {
			n.Flags |= Async
			p.next()
		}
	}
	if p.eatFlag(tStar, n, Generator); !n.Has(Async | Generator) {
		p.parseAccessorWord(n)
	}
	return p.parseKey(n)
}

func (p *Parser) parseAccessorWord(n *Node) {
	if (p.atWord("get") || p.atWord("set")) && p.peek().tok.startsKey() {
		if p.atWord("get") {
			n.Flags |= Getter
		} else {
			n.Flags |= Setter
		}
		p.next()
	}
}

// parseKey parses the key of n, and returns its first token.
func (p *Parser) parseKey(n *Node) token {
	tok := p.tok
	switch tok {
	case tOpenBracket:
		p.next()
		n.Flags |= Computed
		n.Left = p.parseAssignment(0)
		p.expect(tCloseBracket)
	case tString, tNumber, tBigInt:
		n.Left = p.parsePrimary()
	case tPrivateName:
		n.Left = p.parsePrivateName()
	default:
		n.Left = p.parseName()
	}
	return tok
}
