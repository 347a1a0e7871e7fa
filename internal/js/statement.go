package js

type label struct {
	name string
	loop bool
}

func (p *Parser) parseProgram(start int) *Node {
	n := p.node(Program, start)
	parseItem := (*Parser).parseStatement
	if p.in(module) {
		parseItem = (*Parser).parseModuleItem
	}
	p.parseStatements(n, parseItem)
	n.End = int32(len(p.src))
	return n
}

// parseStatements parses n's statements, up to the end of a block or of a case.
func (p *Parser) parseStatements(n *Node, parseItem func(*Parser) *Node) {
	base := len(p.pending)
	for p.before(tCloseBrace) && p.tok != tCase && p.tok != tDefault {
		p.push(parseItem(p))
	}
	n.List = p.collect(base)
	p.checkDistinctDeclarations(n)
}

// checkDistinctDeclarations fails if the statements of n declare a let, a const or a class twice, or
// import a name twice. Clashes that involve hoisting or TypeScript's merging are left to the bundler.
func (p *Parser) checkDistinctDeclarations(n *Node) {
	if p.failed() || p.in(ambient) {
		return
	}
	base := len(p.pending)
	for _, stmt := range n.List {
		if stmt.Kind == ExportNamedDeclaration && stmt.Left != nil {
			stmt = stmt.Left
		}
		switch {
		case stmt.Has(Declare):
		case stmt.Kind == VariableDeclaration && stmt.Text != "var":
			p.pending = AppendBindings(p.pending, stmt)
		case stmt.Kind == ClassDeclaration, stmt.Kind == FunctionDeclaration && n.Kind == Program && p.in(module):
			p.push(stmt.Left)
		case stmt.Kind == ImportDeclaration && !p.ts: // in TypeScript the import may be of a type
			for _, specifier := range stmt.List {
				p.push(specifier.Right)
			}
		}
	}
	p.checkDistinct(base)
}

func (p *Parser) parseBlock() *Node { return p.parseBraced(BlockStatement, (*Parser).parseStatement) }

func (p *Parser) parseBraced(kind Kind, parseItem func(*Parser) *Node) *Node {
	n := p.node(kind, p.start)
	p.expect(tOpenBrace)
	p.parseStatements(n, parseItem)
	p.expect(tCloseBrace)
	return p.finish(n)
}

func (p *Parser) parseStatement() *Node {
	outer := p.descend()
	n := p.tryDeclaration()
	if n == nil {
		n = p.parsePlainStatement()
	}
	p.ascend(outer)
	return n
}

// parseSubstatement parses the body of an if, a loop or a label.
func (p *Parser) parseSubstatement() *Node {
	n := p.parseStatement()
	if n.Kind == ClassDeclaration || n.Kind == VariableDeclaration && n.Text != "var" ||
		n.Kind == FunctionDeclaration && (p.in(strict) || n.Has(Async|Generator)) {
		p.failAt(n, "a declaration here needs braces around it")
	}
	return n
}

func (p *Parser) tryDeclaration() *Node {
	switch p.tok {
	case tFunction:
		return p.parseFunction(FunctionDeclaration, false)
	case tAsync:
		if p.atAsyncFunction() {
			return p.parseFunction(FunctionDeclaration, false)
		}
	case tClass, tAt:
		return p.parseClass(p.openDecorated(ClassDeclaration), false)
	case tVar, tConst, tLet, tAwait, tName, tStrictReserved, tEnum:
		if p.atVariables() {
			return p.parseVariableStatement()
		}
		if p.ts {
			return p.tryTSDeclaration()
		}
	}
	return nil
}

// atVariables reports whether a variable declaration starts here.
func (p *Parser) atVariables() bool {
	switch p.tok {
	case tVar:
		return true
	case tConst:
		// Only a name that starts with e can be enum, which saves most constants a look ahead.
		ahead := p.byteAt(p.end + 1)
		return !p.ts || ahead != 'e' && nameBytes[ahead] == 1 || p.peek().tok != tEnum
	case tLet:
		next := p.peek().tok
		return next.isWord() && next != tIn && next != tInstanceof || next == tOpenBracket || next == tOpenBrace
	case tAwait:
		return p.in(canAwait) && p.lookahead(func() bool { return !p.newline && p.atUsing() })
	}
	return p.atUsing()
}

func (p *Parser) atUsing() bool {
	return p.atWord("using") && p.lookahead(func() bool { return p.tok.isIdentifier() && !p.newline && !p.atWord("of") })
}

func (p *Parser) parseVariableStatement() *Node {
	n := p.parseVariables(0)
	p.checkInitialized(n)
	return p.finishStatement(n)
}

func (p *Parser) parseVariables(pos position) *Node {
	n := p.leaf(VariableDeclaration)
	if n.Text == "await" {
		n.Text = "await using"
		p.next()
	}
	base := len(p.pending)
	for more := true; more; more = p.eat(tComma) {
		p.push(p.parseDeclarator(pos))
	}
	n.List = p.collect(base)
	return p.finish(n)
}

func (p *Parser) parseDeclarator(pos position) *Node {
	n := p.node(VariableDeclarator, p.start)
	n.Left = p.parseBinding()
	if p.ts && p.tok != tAssign {
		if !p.newline && n.Left.Kind == Identifier {
			p.eatFlag(tBang, n.Left, Definite)
		}
		p.parseAnnotation(n.Left)
	}
	if p.eat(tAssign) {
		n.Right = p.parseAssignment(pos)
	}
	return p.finish(n)
}

func (p *Parser) checkInitialized(declaration *Node) {
	for _, d := range declaration.List {
		if d.Right == nil && !p.in(ambient) && (d.Left.Kind != Identifier || declaration.Text != "var" && declaration.Text != "let") {
			p.failAt(d, "this declaration needs a value")
		}
	}
}

func (p *Parser) parsePlainStatement() *Node {
	switch p.tok {
	case tOpenBrace:
		return p.parseBlock()
	case tSemicolon:
		return p.finish(p.open(EmptyStatement))
	case tDebugger:
		return p.finishStatement(p.open(DebuggerStatement))
	case tIf:
		return p.parseIf()
	case tReturn:
		return p.parseReturn()
	case tThrow:
		return p.parseThrow()
	case tBreak:
		return p.parseJump(BreakStatement, canBreak)
	case tContinue:
		return p.parseJump(ContinueStatement, canContinue)
	case tFor:
		return p.parseFor()
	case tWhile:
		n := p.open(WhileStatement)
		n.Left, n.Body = p.parseParenthesized(), p.parseLoopBody()
		return p.finish(n)
	case tDo:
		return p.parseDoWhile()
	case tSwitch:
		return p.parseSwitch()
	case tTry:
		return p.parseTry()
	case tWith:
		return p.parseWith()
	case tExport, tImport:
		if p.atModuleDeclaration() {
			p.fail(p.start, "import and export are only allowed at the top level of a script")
		}
	}
	return p.parseExpressionStatement()
}

func (p *Parser) parseExpressionStatement() *Node {
	n := p.node(ExpressionStatement, p.start)
	n.Left = p.parseExpression(0)
	if p.tok == tColon && n.Left.Kind == Identifier && !n.Left.Has(Parenthesized) {
		return p.parseLabeled(n)
	}
	return p.finishStatement(n)
}

func (p *Parser) parseLabeled(n *Node) *Node {
	if p.findLabel(n.Left.Text) != nil {
		p.failName(n.Left, "second declaration of the label")
	}
	p.next()
	// A label before another is taken for a loop's, which spares a look ahead.
	loop := p.tok == tFor || p.tok == tWhile || p.tok == tDo || p.tok.isIdentifier()
	p.labels = append(p.labels, label{n.Left.Text, loop})
	n.Kind, n.Body = LabeledStatement, p.parseSubstatement()
	p.labels[len(p.labels)-1] = label{}
	p.labels = p.labels[:len(p.labels)-1]
	return p.finish(n)
}

func (p *Parser) findLabel(name string) *label {
	for i := len(p.labels) - 1; i >= p.labelBase; i-- {
		if p.labels[i].name == name {
			return &p.labels[i]
		}
	}
	return nil
}

func (p *Parser) parseJump(kind Kind, needs context) *Node {
	n := p.open(kind)
	allowed := p.in(needs)
	if !p.atStatementEnd() {
		n.Left = p.parseIdentifier()
		target := p.findLabel(n.Left.Text)
		allowed = target != nil && (target.loop || kind == BreakStatement)
	}
	if !allowed {
		p.failAt(n, "this break or continue has no loop, switch or label to go to")
	}
	return p.finishStatement(n)
}

func (p *Parser) parseIf() *Node {
	n := p.open(IfStatement)
	n.Left, n.Right = p.parseParenthesized(), p.parseSubstatement()
	if p.eat(tElse) {
		n.Body = p.parseSubstatement()
	}
	return p.finish(n)
}

func (p *Parser) parseReturn() *Node {
	if !p.in(canReturn) {
		p.fail(p.start, "return is only allowed in a function")
	}
	n := p.open(ReturnStatement)
	if !p.atStatementEnd() {
		n.Left = p.parseExpression(0)
	}
	return p.finishStatement(n)
}

func (p *Parser) parseThrow() *Node {
	n := p.open(ThrowStatement)
	if p.newline {
		p.failAt(n, "the value to throw must start on the same line")
	}
	n.Left = p.parseExpression(0)
	return p.finishStatement(n)
}

func (p *Parser) parseWith() *Node {
	if p.in(strict) {
		p.fail(p.start, "with is not allowed in strict code")
	}
	n := p.open(WithStatement)
	n.Left, n.Body = p.parseParenthesized(), p.parseSubstatement()
	return p.finish(n)
}

func (p *Parser) parseLoopBody() *Node {
	outer := p.context
	p.context |= canBreak | canContinue
	body := p.parseSubstatement()
	p.context = outer
	return body
}

func (p *Parser) parseDoWhile() *Node {
	n := p.open(DoWhileStatement)
	n.Left = p.parseLoopBody()
	p.expect(tWhile)
	n.Right = p.parseParenthesized()
	p.eat(tSemicolon)
	return p.finish(n)
}

func (p *Parser) parseFor() *Node {
	n := p.open(ForStatement)
	if p.in(canAwait) {
		p.eatFlag(tAwait, n, Async)
	}
	p.expect(tOpenParen)
	if p.atVariables() {
		n.Left = p.parseVariables(beforeIn)
	} else if p.tok != tSemicolon {
		n.Left = p.parseExpression(beforeIn)
	}
	switch {
	case n.Left != nil && (p.atWord("of") || n.Has(Async)):
		p.checkLoopVariable(n.Left)
		p.expectWord("of")
		n.Kind, n.Right = ForOfStatement, p.parseAssignment(0)
	case n.Left != nil && p.eat(tIn):
		p.checkLoopVariable(n.Left)
		n.Kind, n.Right = ForInStatement, p.parseExpression(0)
	default:
		p.parseForClauses(n)
	}
	p.expect(tCloseParen)
	n.Body = p.parseLoopBody()
	return p.finish(n)
}

func (p *Parser) checkLoopVariable(head *Node) {
	if head.Kind != VariableDeclaration {
		p.toPattern(head, false)
	} else if len(head.List) != 1 || head.List[0].Right != nil {
		p.failAt(head, "this loop takes one variable, without a value")
	}
}

func (p *Parser) parseForClauses(n *Node) {
	if n.Left.Is(VariableDeclaration) {
		p.checkInitialized(n.Left)
	}
	n.List = p.lists.Make(2)
	for i, closer := range [...]token{tSemicolon, tCloseParen} {
		if p.expect(tSemicolon); p.tok != closer {
			n.List[i] = p.parseExpression(0)
		}
	}
}

func (p *Parser) parseSwitch() *Node {
	n := p.open(SwitchStatement)
	n.Left = p.parseParenthesized()
	p.expect(tOpenBrace)
	outer, base, hasDefault := p.context, len(p.pending), false
	p.context |= canBreak
	for p.before(tCloseBrace) {
		clause := p.node(SwitchCase, p.start)
		switch {
		case p.eat(tCase):
			clause.Left = p.parseExpression(beforeColon)
		case !hasDefault && p.eat(tDefault):
			hasDefault = true
		default:
			p.unexpected()
		}
		p.expect(tColon)
		p.parseStatements(clause, (*Parser).parseStatement)
		p.push(p.finish(clause))
	}
	p.context, n.List = outer, p.collect(base)
	p.expect(tCloseBrace)
	return p.finish(n)
}

func (p *Parser) parseTry() *Node {
	n := p.open(TryStatement)
	n.Left = p.parseBlock()
	if p.tok == tCatch {
		clause := p.open(CatchClause)
		if p.eat(tOpenParen) {
			clause.Left = p.parseBinding()
			p.parseAnnotation(clause.Left)
			p.expect(tCloseParen)
		}
		clause.Body = p.parseBlock()
		n.Right = p.finish(clause)
	}
	if p.eat(tFinally) {
		n.Body = p.parseBlock()
	} else if n.Right == nil {
		p.expected("catch")
	}
	return p.finish(n)
}
