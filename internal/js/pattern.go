package js

// parseBinding parses what a declaration or a parameter binds: a name, or an array or object pattern.
func (p *Parser) parseBinding() *Node {
	if p.tok != tOpenBracket && p.tok != tOpenBrace {
		return p.parseBindingName()
	}
	outer := p.descend()
	var n *Node
	if p.tok == tOpenBracket {
		n = p.parseArray(ArrayPattern, (*Parser).parseBindingElement)
	} else {
		n = p.parseList(p.open(ObjectPattern), tCloseBrace, (*Parser).parseBindingProperty)
	}
	p.checkRestIsLast(n)
	p.ascend(outer)
	return n
}

func (p *Parser) parseBindingName() *Node {
	n := p.parseIdentifier()
	p.checkWritable(n)
	return n
}

func (p *Parser) checkWritable(name *Node) {
	if (name.Text == "eval" || name.Text == "arguments") && p.in(strict) && !p.in(ambient) {
		p.failName(name, "strict code cannot declare or assign")
	}
}

func (p *Parser) parseBindingElement() *Node {
	if p.tok != tEllipsis {
		return p.parseDefault(p.parseBinding())
	}
	n := p.open(RestElement)
	n.Left = p.parseBinding()
	return p.finish(n)
}

func (p *Parser) parseBindingProperty() *Node {
	if p.tok == tEllipsis {
		n := p.open(RestElement)
		n.Left = p.parseBindingName()
		return p.finish(n)
	}
	n := p.node(ObjectProperty, p.start)
	if keyToken := p.parseKey(n); p.eat(tColon) {
		n.Right = p.parseDefault(p.parseBinding())
	} else {
		p.parseShorthand(n, keyToken)
		p.checkWritable(n.Left)
	}
	return p.finish(n)
}

// parseDefault parses the default value of target, if it has one.
func (p *Parser) parseDefault(target *Node) *Node {
	if !p.eat(tAssign) {
		return target
	}
	n := p.node(AssignmentPattern, int(target.Start))
	n.Left, n.Right = target, p.parseAssignment(0)
	return p.finish(n)
}

// parseAnnotation parses the type of a binding, if it has one.
func (p *Parser) parseAnnotation(n *Node) {
	if p.ts && p.eat(tColon) {
		n.Type = p.parseType()
	}
	p.finish(n)
}

func (p *Parser) checkRestIsLast(n *Node) {
	for i, item := range n.List {
		if item.Is(RestElement) && (i < len(n.List)-1 || n.Has(TrailingComma) && !p.in(ambient)) {
			p.failAt(item, "a rest element must come last, with no comma after it")
		}
	}
}

const notAssignable = "this cannot be assigned to"

// checkTarget checks the operand of ++ or of an assignment that takes no pattern.
func (p *Parser) checkTarget(n *Node) {
	switch target := Unwrap(n); {
	case n.Kind == TSInstantiationExpression || p.tok == tAssign && isBareCast(n):
		p.failAt(n, notAssignable)
	case target.Kind == Identifier:
		p.checkWritable(target)
	case target.Kind != MemberExpression:
		p.failAt(n, notAssignable)
	}
}

// isBareCast reports whether n is a cast that needs parentheses before =.
func isBareCast(n *Node) bool {
	return n.Kind.IsTSWrapper() && n.Kind != TSNonNullExpression && !n.Has(Parenthesized)
}

// toPattern reinterprets an expression as the target of an assignment or, if binding, as a parameter.
// So what is in brackets is parsed once, though only the token after them shows what it is.
func (p *Parser) toPattern(n *Node, binding bool) {
	switch bare := !n.Has(Parenthesized); {
	case bare && (n.Kind == ObjectExpression || n.Kind == ObjectPattern && binding):
		for _, member := range n.List {
			p.toPatternProperty(member, n.Kind == ObjectExpression, binding)
		}
		n.Kind = ObjectPattern
		p.checkRestIsLast(n)
	case bare && (n.Kind == ArrayExpression || n.Kind == ArrayPattern && binding):
		n.Kind = ArrayPattern
		p.toPatternElements(n, binding)
	case !binding && n.Kind.IsTSWrapper() && n.Kind != TSInstantiationExpression:
		p.checkTarget(Unwrap(n))
	case !binding || bare && n.Kind == Identifier:
		p.checkTarget(n)
	default:
		p.failAt(n, "this cannot be a parameter")
	}
}

func (p *Parser) toPatternElements(n *Node, binding bool) {
	for _, item := range n.List {
		if item != nil {
			p.toPatternElement(item, binding)
		}
	}
	p.checkRestIsLast(n)
}

func (p *Parser) toPatternElement(n *Node, binding bool) {
	switch {
	case n.Kind == SpreadElement || n.Kind == RestElement:
		n.Kind = RestElement
		p.toPattern(n.Left, binding)
	case n.Kind == AssignmentPattern || n.Kind == AssignmentExpression && n.Text == "=" && !n.Has(Parenthesized):
		n.Kind, n.Text = AssignmentPattern, ""
		if binding { // as a target it has been converted already, at its =
			p.toPattern(n.Left, true)
		}
	default:
		p.toPattern(n, binding)
	}
}

func (p *Parser) toPatternProperty(n *Node, firstTime, binding bool) {
	switch {
	case n.Kind == ObjectProperty:
		if firstTime && n.Right.Kind == AssignmentPattern {
			p.looseDefaults--
		}
		p.toPatternElement(n.Right, binding)
	case n.Kind == ObjectMethod || n.Left.Kind == ObjectExpression || n.Left.Kind == ArrayExpression:
		p.failAt(n, notAssignable)
	default:
		p.toPatternElement(n, binding)
	}
}

// checkDistinctParams fails if the parameters of n bind a name twice.
func (p *Parser) checkDistinctParams(n *Node) {
	if len(n.List) == 0 || len(n.List) == 1 && n.List[0].Kind == Identifier || p.failed() {
		return
	}
	base := len(p.pending)
	for _, param := range n.List {
		p.pending = AppendBindings(p.pending, param)
	}
	p.checkDistinct(base)
}

// checkDistinct fails if a name is twice among the identifiers pushed since base, and drops them.
func (p *Parser) checkDistinct(base int) {
	names := p.pending[base:]
	if repeat := findRepeat(names); repeat != nil {
		p.failName(repeat, "second declaration of")
	}
	clear(names)
	p.pending = p.pending[:base]
}

func findRepeat(names []*Node) *Node {
	// For the few names of ordinary code, comparing each pair is quicker than a map.
	const few = 64
	if len(names) <= few {
		for i, name := range names {
			for _, earlier := range names[:i] {
				if earlier.Text == name.Text {
					return name
				}
			}
		}
		return nil
	}
	seen := make(map[string]bool, len(names))
	for _, name := range names {
		if seen[name.Text] {
			return name
		}
		seen[name.Text] = true
	}
	return nil
}
