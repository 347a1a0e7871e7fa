package js

// parseModuleItem parses a statement of a module or a namespace, where imports and exports are allowed.
func (p *Parser) parseModuleItem() *Node {
	switch {
	case p.tok == tAt:
		return p.parseDecoratedItem()
	case !p.atModuleDeclaration():
		return p.parseStatement()
	case p.tok == tImport:
		return p.parseImport()
	}
	return p.parseExport()
}

func (p *Parser) atModuleDeclaration() bool {
	if p.tok != tImport {
		return p.tok == tExport
	}
	next := p.peek().tok
	return next != tOpenParen && next != tDot
}

// parseDecoratedItem parses a class whose decorators may stand before export. As in Babel, both the
// export and its class then start at the first decorator.
func (p *Parser) parseDecoratedItem() *Node {
	class := p.openDecorated(ClassDeclaration)
	if p.tok != tExport {
		return p.parseClass(class, false)
	}
	n := p.open(ExportNamedDeclaration)
	if n.Start = class.Start; p.eat(tDefault) {
		n.Kind = ExportDefaultDeclaration
	}
	n.Left = p.parseClass(class, n.Kind == ExportDefaultDeclaration)
	return p.finish(n)
}

func (p *Parser) parseImport() *Node {
	n := p.open(ImportDeclaration)
	if p.tok == tString {
		return p.parseSource(n)
	}
	if p.ts && p.atWord("type") && p.lookahead(p.atImportClause) {
		n.Flags |= TypeOnly
		p.next()
	}
	base := len(p.pending)
	if p.tok.isWord() {
		name := p.parseBindingName()
		if p.ts && p.eat(tAssign) {
			return p.parseImportEquals(n, name)
		}
		specifier := p.node(ImportDefaultSpecifier, int(name.Start))
		specifier.Right = name
		p.push(p.finish(specifier))
	}
	if len(p.pending) == base || p.eat(tComma) {
		if p.tok == tStar {
			specifier := p.open(ImportNamespaceSpecifier)
			p.expectWord("as")
			specifier.Right = p.parseBindingName()
			p.push(p.finish(specifier))
		} else {
			p.pushSpecifiers(n, ImportSpecifier)
		}
	}
	n.List = p.collect(base)
	p.expectWord("from")
	return p.parseSource(n)
}

// atImportClause tells import type A from "a" from import type from "a", at the token after type.
func (p *Parser) atImportClause() bool {
	if p.atWord("from") {
		return p.peek().tok != tString
	}
	return p.tok == tOpenBrace || p.tok == tStar || p.tok.isWord()
}

func (p *Parser) parseImportEquals(n, name *Node) *Node {
	n.Kind, n.Left = TSImportEqualsDeclaration, name
	if p.atWord("require") && p.peek().tok == tOpenParen {
		n.Right = p.open(TSExternalModuleReference)
		p.next()
		n.Right.Left = p.parseString()
		p.expect(tCloseParen)
		p.finish(n.Right)
	} else {
		n.Right = p.parseEntityName()
	}
	return p.finishStatement(n)
}

func (p *Parser) pushSpecifiers(n *Node, kind Kind) {
	p.expect(tOpenBrace)
	for p.before(tCloseBrace) {
		p.push(p.parseSpecifier(kind))
		p.separate(n, tCloseBrace)
	}
	p.expect(tCloseBrace)
}

func (p *Parser) parseSpecifier(kind Kind) *Node {
	n := p.node(kind, p.start)
	if p.ts && p.atWord("type") && p.lookahead(p.atSpecifier) {
		n.Flags |= TypeOnly
		p.next()
	}
	tok := p.tok
	n.Left = p.parseNameOrString()
	if p.eatWord("as") {
		tok = p.tok
		n.Right = p.parseNameOrString()
	} else {
		n.Right = p.clone(n.Left)
	}
	if kind == ImportSpecifier && tok != tName {
		p.checkNotReserved(n.Right, tok)
	}
	return p.finish(n)
}

// atSpecifier reports, at the token after type, whether a whole specifier follows: type as b renames
// type, while type as and type as as b import the type named as.
func (p *Parser) atSpecifier() bool {
	words := 0
	for ; words < 3 && (p.tok.isWord() || p.tok == tString); words++ {
		p.next()
	}
	return words%2 == 1
}

func (p *Parser) parseNameOrString() *Node {
	if p.tok == tString {
		return p.leaf(StringLiteral)
	}
	return p.parseName()
}

func (p *Parser) parseString() *Node {
	if p.tok != tString {
		return p.invalid()
	}
	return p.leaf(StringLiteral)
}

// parseSource parses the path and the attributes that end an import or an export.
func (p *Parser) parseSource(n *Node) *Node {
	n.Right = p.parseString()
	if p.tok == tWith || p.atWord("assert") && !p.newline {
		n.Body = p.open(ImportAttributes)
		p.expect(tOpenBrace)
		p.parseList(n.Body, tCloseBrace, (*Parser).parseImportAttribute)
	}
	return p.finishStatement(n)
}

func (p *Parser) parseImportAttribute() *Node {
	n := p.node(ImportAttribute, p.start)
	n.Left = p.parseNameOrString()
	p.expect(tColon)
	n.Right = p.parseString()
	return p.finish(n)
}

func (p *Parser) parseExport() *Node {
	outer := p.descend()
	n := p.open(ExportNamedDeclaration)
	if p.ts && p.atWord("type") {
		if next := p.peek().tok; next == tOpenBrace || next == tStar {
			n.Flags |= TypeOnly
			p.next()
		}
	}
	switch {
	case p.eat(tDefault):
		p.parseDefaultExport(n)
	case p.tok == tStar:
		p.parseStarExport(n)
	case p.tok == tOpenBrace:
		p.parseExportList(n)
	case p.ts && p.eat(tAssign):
		n.Kind, n.Left = TSExportAssignment, p.parseExpression(0)
		p.finishStatement(n)
	case p.ts && p.eatWord("as"):
		p.expectWord("namespace")
		n.Kind, n.Left = TSNamespaceExportDeclaration, p.parseIdentifier()
		p.finishStatement(n)
	default:
		p.parseExportedDeclaration(n)
	}
	p.ascend(outer)
	return p.finish(n)
}

func (p *Parser) parseExportedDeclaration(n *Node) {
	if p.ts && p.tok == tImport {
		if n.Left = p.parseImport(); n.Left.Kind != TSImportEqualsDeclaration {
			p.failAt(n.Left, "an import cannot be exported")
		}
	} else if n.Left = p.tryDeclaration(); n.Left == nil {
		p.unexpected()
	} else if kind := n.Left.Kind; kind == TSInterfaceDeclaration || kind == TSTypeAliasDeclaration || n.Left.Has(Declare) {
		n.Flags |= TypeOnly
	}
}

func (p *Parser) parseDefaultExport(n *Node) {
	n.Kind = ExportDefaultDeclaration
	switch {
	case p.tok == tFunction || p.tok == tAsync && p.atAsyncFunction():
		n.Left = p.parseFunction(FunctionDeclaration, true)
	case p.tok == tClass || p.tok == tAt || p.ts && p.atWord("abstract") && p.peek().tok == tClass:
		n.Left = p.parseClass(p.openDecorated(ClassDeclaration), true)
	case p.ts && p.atWord("interface"):
		n.Left = p.parseInterface()
	default:
		n.Left = p.parseAssignment(0)
		p.finishStatement(n)
	}
}

func (p *Parser) parseStarExport(n *Node) {
	specifier := p.open(ExportNamespaceSpecifier)
	if p.eatWord("as") {
		specifier.Right = p.parseNameOrString()
		n.List = p.lists.Make(1)
		n.List[0] = p.finish(specifier)
	} else {
		n.Kind = ExportAllDeclaration
	}
	p.expectWord("from")
	p.parseSource(n)
}

func (p *Parser) parseExportList(n *Node) {
	base := len(p.pending)
	p.pushSpecifiers(n, ExportSpecifier)
	n.List = p.collect(base)
	if p.eatWord("from") {
		p.parseSource(n)
		return
	}
	for _, specifier := range n.List {
		if local := specifier.Left; local.Kind != Identifier || IsReservedWord(local.Text) {
			p.failAt(local, "only a variable can be exported without from")
		}
	}
	p.finishStatement(n)
}
