package js

// openDecorated starts a node at the current token, and parses the decorators there.
func (p *Parser) openDecorated(kind Kind) *Node {
	n := p.node(kind, p.start)
	n.Decorators = p.tryDecorators()
	return n
}

func (p *Parser) tryDecorators() *Node {
	if p.tok != tAt {
		return nil
	}
	if !p.ts {
		p.fail(p.start, `decorators need TypeScript: add lang="ts"`)
	}
	outer := p.descend()
	n, base := p.node(DecoratorList, p.start), len(p.pending)
	for p.eat(tAt) {
		start := p.start
		p.push(p.parseSubscripts(start, p.parsePrimary(), true))
	}
	n.List = p.collect(base)
	p.ascend(outer)
	return p.finish(n)
}

// parseClass parses the class n, from the word abstract or class.
func (p *Parser) parseClass(n *Node, nameOptional bool) *Node {
	outer := p.context
	p.context |= strict
	if p.ts && p.eatWord("abstract") {
		n.Flags |= Abstract
	}
	p.expect(tClass)
	if !nameOptional || p.tok.isIdentifier() && !p.atWord("implements") {
		n.Left = p.parseBindingName()
	}
	n.TypeParams = p.tryTypeParameters()
	if p.tok == tExtends || p.ts && p.atWord("implements") {
		n.Right = p.parseHeritage()
	}
	p.context |= inClass
	n.Body = p.parseClassBody(n.Right != nil && n.Right.Left != nil)
	p.context = outer
	return p.finish(n)
}

func (p *Parser) parseHeritage() *Node {
	n := p.node(ClassHeritage, p.start)
	if p.eat(tExtends) {
		start := p.start
		n.Left = p.parseSubscripts(start, p.parsePrimary(), true)
		if base := n.Left; base.Kind == TSInstantiationExpression && !base.Has(Parenthesized) {
			n.Left, n.TypeParams = base.Left, base.TypeParams
		} else if p.ts && (p.tok == tLess || p.tok == tShiftLeft) {
			n.TypeParams = p.parseTypeArguments()
		}
	}
	if p.ts && p.eatWord("implements") {
		n.List = p.parseSeries((*Parser).parseSupertype)
	}
	return p.finish(n)
}

func (p *Parser) parseClassBody(derived bool) *Node {
	n, base := p.node(ClassBody, p.start), len(p.pending)
	p.expect(tOpenBrace)
	constructors := 0
	for p.before(tCloseBrace) {
		if p.eat(tSemicolon) {
			continue
		}
		member := p.parseClassMember(derived)
		if member.Kind == ClassMethod && isConstructor(member) {
			if constructors++; constructors > 1 {
				p.failAt(member, "a class can have only one constructor")
			}
		}
		p.push(member)
	}
	n.List = p.collect(base)
	p.expect(tCloseBrace)
	return p.finish(n)
}

func isConstructor(member *Node) bool {
	return !member.Has(Static|Computed) && StringValue(member.Left) == "constructor"
}

func (p *Parser) parseClassMember(derived bool) *Node {
	n := p.openDecorated(ClassProperty)
	if p.atWord("static") && p.peek().tok == tOpenBrace {
		return p.parseStaticBlock(n)
	}
	p.parseModifiers(n)
	if p.ts && p.atIndexSignature() {
		p.parseIndexSignature(n)
		p.endTypeMember()
		return p.finish(n)
	}
	p.parseMethodKey(n)
	if p.ts {
		p.eatFlag(tQuestion, n, Optional)
	}
	if n.Has(Async|Generator|Getter|Setter) || p.tok == tOpenParen || p.tok == tLess {
		return p.parseClassMethod(n, derived)
	}
	return p.parseClassProperty(n)
}

func (p *Parser) parseClassMethod(n *Node, derived bool) *Node {
	n.Kind = ClassMethod
	allowed := canSuper
	if isConstructor(n) {
		if n.Has(Async | Generator | Getter | Setter) {
			p.failAt(n, "a constructor must be a plain method")
		}
		if derived {
			allowed |= canSuperCall
		}
	}
	if p.parseFunctionRest(n, allowed, true); n.Body == nil {
		n.Kind = TSDeclareMethod
	}
	return n
}

func (p *Parser) parseClassProperty(n *Node) *Node {
	if isConstructor(n) {
		p.failAt(n, "a field cannot be named constructor")
	}
	if p.ts && !p.newline {
		p.eatFlag(tBang, n, Definite)
	}
	p.parseAnnotation(n)
	if p.eat(tAssign) {
		outer := p.enterInitializer()
		n.Right = p.parseAssignment(0)
		p.context = outer
	}
	return p.finishStatement(n)
}

func (p *Parser) parseStaticBlock(n *Node) *Node {
	p.next()
	outer := p.enterInitializer()
	n.Kind, n.List = StaticBlock, p.parseFunctionBody().List
	p.context = outer
	return p.finish(n)
}

// enterInitializer is enterFunction for the value of a field and for a static block.
func (p *Parser) enterInitializer() (outer context) {
	outer = p.context
	p.context = outer&inherited | canNewTarget | canSuper | noArguments
	return outer
}

// parseModifiers parses the words before a member or a parameter that are not its name.
func (p *Parser) parseModifiers(n *Node) {
	for {
		flag := modifierFlag(p.text())
		if flag == 0 || !p.ts && flag != Static {
			return
		}
		next := p.peek()
		if next.newline && flag != Static || !next.tok.startsKey() && next.tok != tStar && next.tok != tOpenBrace {
			return
		}
		if n.Has(flag) {
			p.unexpected()
		}
		n.Flags |= flag
		p.next()
	}
}

func modifierFlag(word string) Flags {
	switch word {
	case "static":
		return Static
	case "public", "protected", "private":
		return Accessibility
	case "readonly":
		return Readonly
	case "abstract":
		return Abstract
	case "override":
		return Override
	case "declare":
		return Declare
	case "accessor":
		return Accessor
	}
	return 0
}

// parseClassParam parses a method's parameter, which may have decorators and declare a property.
func (p *Parser) parseClassParam() *Node {
	n := p.openDecorated(TSParameterProperty)
	p.parseModifiers(n)
	n.Left = p.parseParam()
	if n.Flags != 0 {
		return p.finish(n)
	}
	if param := n.Left; n.Decorators != nil {
		param.Decorators, param.Start = n.Decorators, n.Start
	}
	return n.Left
}
