package js

// tryTSDeclaration parses a declaration that only TypeScript has. Its first word is a keyword only if
// the right token follows on the same line.
func (p *Parser) tryTSDeclaration() *Node {
	word := p.text()
	switch word {
	case "enum", "const":
		return p.parseEnum()
	case "interface", "type", "namespace", "module", "global", "abstract", "declare":
	default:
		return nil
	}
	switch next := p.peek(); {
	case word == "global" && next.tok == tOpenBrace:
		return p.parseGlobal()
	case next.newline:
	case word == "declare" && next.tok.isWord():
		return p.tryDeclare()
	case word == "abstract" && next.tok == tClass:
		return p.parseClass(p.node(ClassDeclaration, p.start), false)
	case word == "module" && next.tok == tString:
		return p.parseAmbientModule()
	case !next.tok.isIdentifier():
	case word == "interface":
		return p.parseInterface()
	case word == "type":
		return p.parseTypeAlias()
	case word == "namespace" || word == "module":
		return p.parseNamespace(p.open(TSModuleDeclaration))
	}
	return nil
}

func (p *Parser) tryDeclare() *Node {
	c, outerContext, outerChain := p.mark(), p.context, p.descend()
	p.context |= ambient
	p.next()
	n := p.tryDeclaration()
	p.context = outerContext
	p.ascend(outerChain)
	if n == nil {
		p.rewind(c)
		return nil
	}
	n.Flags |= Declare
	n.Start = int32(c.start)
	return n
}

func (p *Parser) parseEnum() *Node {
	n := p.node(TSEnumDeclaration, p.start)
	p.eatFlag(tConst, n, Const)
	p.next()
	n.Left = p.parseIdentifier()
	p.expect(tOpenBrace)
	return p.parseList(n, tCloseBrace, (*Parser).parseEnumMember)
}

func (p *Parser) parseEnumMember() *Node {
	n := p.node(TSEnumMember, p.start)
	if n.Left = p.parseNameOrString(); p.eat(tAssign) {
		n.Right = p.parseAssignment(0)
	}
	return p.finish(n)
}

func (p *Parser) parseInterface() *Node {
	n := p.open(TSInterfaceDeclaration)
	n.Left = p.parseIdentifier()
	definition := p.startDetail()
	n.TypeParams = p.tryTypeParameters()
	if p.eat(tExtends) {
		n.List = p.parseSeries((*Parser).parseSupertype)
	}
	if n.Body = p.parseTypeMembers(TSInterfaceBody); p.dropDetail(definition) {
		n.TypeParams, n.List, n.Body = nil, nil, nil
	}
	return p.finish(n)
}

func (p *Parser) parseSupertype() *Node { return p.parseTypeReference(TSExpressionWithTypeArguments) }

func (p *Parser) parseTypeAlias() *Node {
	n := p.open(TSTypeAliasDeclaration)
	n.Left = p.parseIdentifier()
	definition := p.startDetail()
	n.TypeParams = p.tryTypeParameters()
	p.expect(tAssign)
	if p.atWord("intrinsic") && p.peek().tok != tDot {
		n.Type = p.leaf(TSKeyword)
	} else {
		n.Type = p.parseType()
	}
	if p.dropDetail(definition) {
		n.TypeParams, n.Type = nil, nil
	}
	return p.finishStatement(n)
}

// parseNamespace parses the namespace n from its name.
func (p *Parser) parseNamespace(n *Node) *Node {
	outer := p.descend()
	if n.Left = p.parseIdentifier(); p.eat(tDot) {
		n.Body = p.parseNamespace(p.node(TSModuleDeclaration, p.start))
	} else {
		n.Body = p.parseModuleBlock()
	}
	p.ascend(outer)
	return p.finish(n)
}

func (p *Parser) parseGlobal() *Node {
	n := p.node(TSModuleDeclaration, p.start)
	n.Flags |= Global
	return p.parseNamespace(n)
}

func (p *Parser) parseAmbientModule() *Node {
	n := p.open(TSModuleDeclaration)
	if n.Left = p.parseString(); p.tok != tOpenBrace {
		return p.finishStatement(n)
	}
	n.Body = p.parseModuleBlock()
	return p.finish(n)
}

func (p *Parser) parseModuleBlock() *Node {
	outer := p.context
	p.context &= inherited
	n := p.parseBraced(TSModuleBlock, (*Parser).parseModuleItem)
	p.context = outer
	return n
}

// parseTypeMembers parses the braces of an interface or a type literal.
func (p *Parser) parseTypeMembers(kind Kind) *Node {
	n, base, outer := p.node(kind, p.start), len(p.pending), p.context
	p.context |= ambient
	p.expect(tOpenBrace)
	for p.before(tCloseBrace) {
		member := p.parseTypeMember()
		p.endTypeMember()
		p.push(p.finish(member))
	}
	n.List, p.context = p.collect(base), outer
	p.expect(tCloseBrace)
	return p.finish(n)
}

func (p *Parser) endTypeMember() {
	if !p.eat(tComma) && !p.eat(tSemicolon) && !p.atStatementEnd() {
		p.unexpected()
	}
}

func (p *Parser) atSignature() bool { return p.tok == tOpenParen || p.tok == tLess }

func (p *Parser) parseTypeMember() *Node {
	n := p.node(TSPropertySignature, p.start)
	switch {
	case p.atSignature():
		n.Kind = TSCallSignatureDeclaration
	case p.tok == tNew && p.lookahead(p.atSignature):
		n.Kind = TSConstructSignatureDeclaration
		p.next()
	default:
		if p.atWord("readonly") && p.lookahead(func() bool { return !p.newline && p.tok.startsKey() }) {
			n.Flags |= Readonly
			p.next()
		}
		if p.atIndexSignature() {
			return p.parseIndexSignature(n)
		}
		p.parseAccessorWord(n)
		p.parseKey(n)
		if p.eatFlag(tQuestion, n, Optional); !p.atSignature() && !n.Has(Getter|Setter) {
			p.parseAnnotation(n)
			return n
		}
		n.Kind = TSMethodSignature
	}
	p.parseSignature(n, tColon)
	return n
}

func (p *Parser) atIndexSignature() bool {
	return p.tok == tOpenBracket && p.lookahead(func() bool { return p.tok.isIdentifier() && p.peek().tok == tColon })
}

func (p *Parser) parseIndexSignature(n *Node) *Node {
	n.Kind = TSIndexSignature
	p.next()
	n.List = p.lists.Make(1)
	n.List[0] = p.parseName()
	p.parseAnnotation(n.List[0])
	p.expect(tCloseBracket)
	p.parseAnnotation(n)
	return n
}
