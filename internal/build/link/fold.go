package link

import (
	"strings"

	"github.com/esvue/esvue/internal/js"
)

// Libraries guard features with flags that only the feature's own code sets:
//
//	var isHydrating = false
//	function hydrate() { isHydrating = true; ... }
//	function insert() { if (isHydrating) adopt(); ... }
//
// Shaking takes such a variable to stay falsy, and skips the code behind it, until it finds an assignment in use. Only
// falsy values count, since any variable is undefined before its module runs.

// A branch is an if statement, a conditional or a logical expression whose test mentions top-level names.
type branch struct {
	test                *condition
	whenTrue, whenFalse *remainder // nil where all of it stays
	end                 int32
}

// A remainder is what is left of a branch once its test is known.
type remainder struct {
	start, end    int32
	before, after string
}

// A condition is a test, as far as it can be known.
type condition struct {
	operator    string // "!", "&&" or "||"; for a leaf "name", or "local" for any other read
	name        int32
	left, right *condition // nil for what may have an effect
}

type truth uint8

const (
	unknown truth = iota // and it may have an effect
	varies               // without an effect
	falsy
	truthy
)

// conditionOf returns nil for a test that no flag can decide.
func (s *scanner) conditionOf(n *js.Node) *condition {
	switch {
	case n.Kind == js.Identifier:
		if _, isLocal := s.scopes.visible[n.Text]; !isLocal {
			return &condition{operator: "name", name: s.nameIndex(n.Text)}
		}
	case n.Kind == js.UnaryExpression && n.Text == "!":
		if operand := s.conditionOf(n.Left); operand != nil {
			return &condition{operator: "!", left: operand}
		}
	case n.Kind == js.LogicalExpression && n.Text != "??" && s.logicalDepth < maxLogicalDepth:
		s.logicalDepth++
		defer func() { s.logicalDepth-- }()
		left := s.conditionOf(n.Left)
		if left == nil && n.Left.Kind != js.Identifier {
			return nil
		}
		right := s.conditionOf(n.Right)
		if left == nil && right != nil {
			left = &condition{operator: "local"}
		}
		if left != nil {
			return &condition{operator: n.Text, left: left, right: right}
		}
	}
	return nil
}

// maxLogicalDepth keeps a long chain, each link of which is a branch, from taking quadratic time.
const maxLogicalDepth = 8

// evaluate asks isFalsy about the names that the result depends on.
func (c *condition) evaluate(isFalsy func(name int32) bool) truth {
	switch {
	case c == nil:
		return unknown
	case c.operator == "name" && isFalsy(c.name):
		return falsy
	case c.left == nil:
		return varies
	}
	left := c.left.evaluate(isFalsy)
	decisive, neutral := falsy, truthy
	switch {
	case c.operator == "!" && left >= falsy:
		return falsy + truthy - left
	case c.operator == "!":
		return left
	case c.operator == "||":
		decisive, neutral = truthy, falsy
	}
	if left == unknown || left == decisive {
		return left
	}
	right := c.right.evaluate(isFalsy)
	if left == varies && right == neutral {
		return varies
	}
	return right
}

// branch marks n if a flag may decide its test.
func (s *scanner) branch(n *js.Node) {
	if !s.graph.options.Build.MinifySyntax || s.piece.isAdded {
		return
	}
	b := branch{end: n.End}
	switch n.Kind {
	case js.IfStatement:
		if b.test = s.conditionOf(n.Left); b.test == nil || len(appendVars(nil, n)) > 0 {
			return
		}
		b.whenTrue, b.whenFalse = s.statementLeft(n, n.Right), s.statementLeft(n, n.Body)
	case js.ConditionalExpression:
		if b.test = s.conditionOf(n.Left); b.test != nil {
			b.whenTrue, b.whenFalse = s.expressionLeft(n, n.Right), s.expressionLeft(n, n.Body)
		}
	case js.LogicalExpression:
		if b.test = s.conditionOf(n.Left); b.test != nil && n.Text == "&&" {
			b.whenTrue, b.whenFalse = s.expressionLeft(n, n.Right), s.expressionLeft(n, n.Left)
		} else if b.test != nil && n.Text == "||" {
			b.whenTrue, b.whenFalse = s.expressionLeft(n, n.Left), s.expressionLeft(n, n.Right)
		}
	case js.ExpressionStatement:
		if logical := n.Left; logical.Kind == js.LogicalExpression && logical.Text == "&&" {
			b.test, b.whenFalse = s.conditionOf(logical.Left), s.statementLeft(n, nil)
		}
	}
	if b.test == nil {
		return
	}
	s.mark(markBranch, n.Start, n.Start, int32(len(s.piece.branches)), 0)
	s.piece.branches = append(s.piece.branches, b)
}

func (s *scanner) statementLeft(n, kept *js.Node) *remainder {
	switch {
	case kept != nil:
		return &remainder{start: kept.Start, end: kept.End}
	case n == s.listed:
		return &remainder{start: n.End, end: n.End}
	}
	return &remainder{start: n.End, end: n.End, before: "{}"}
}

func (s *scanner) expressionLeft(n, kept *js.Node) *remainder {
	if n.Has(js.Parenthesized) && (kept.Kind == js.MemberExpression || kept.Kind == js.OptionalMemberExpression) {
		return nil // if it is called, it would gain a "this"
	}
	text := kept.Source(s.piece.text)
	left := &remainder{start: kept.Start, end: kept.End}
	startsStatement := text[0] == '{' || strings.HasPrefix(text, "function") || strings.HasPrefix(text, "class") || strings.HasPrefix(text, "async")
	if kept.Has(js.Parenthesized) || startsStatement || n.Kind == js.ConditionalExpression && strings.Contains(text, " in ") {
		left.before, left.after = "(", ")"
	}
	return left
}

// startsFalsy reports whether a declarator gives its variable no value, or a falsy one.
func startsFalsy(value *js.Node) bool {
	if value == nil || value.Kind == js.NullLiteral {
		return true
	}
	if value.Kind == js.UnaryExpression && value.Left.Kind == js.NumericLiteral {
		return value.Text == "void" || value.Text == "!" && value.Left.Text == "1"
	}
	return value.Kind == js.NumericLiteral && value.Text == "0"
}

// isFlag reports whether a variable is falsy unless it is assigned.
func (s *symbol) isFlag() bool {
	return len(s.parts) == 1 && s.parts[0].startsFalsy && !s.module.evals
}

func (s *symbol) isAlwaysFalsy() bool { return !s.assigned && s.isFlag() }

// foldedMarks calls visit for the marks of a part that are not in dead code, and for marks that cut that code out.
func (p *part) foldedMarks(isFalsy func(*symbol) bool, visit func(mark)) {
	isFalsyName := func(name int32) bool { return isFalsy(p.symbols[name]) }
	cut := func(start, end int32, text string) mark {
		return mark{start: start, end: end, kind: markCut, value: int32(strings.Index(cutTexts, text)), floor: uint16(len(text))}
	}
	var tails []mark // to cut once what is left of their branches has been passed, innermost last
	done := p.start
	flush := func(upTo int32) {
		for ; len(tails) > 0 && tails[len(tails)-1].start <= upTo; tails = tails[:len(tails)-1] {
			visit(tails[len(tails)-1])
			done = tails[len(tails)-1].end
		}
	}
	for _, m := range p.marks {
		if flush(m.start); m.start < done {
			continue
		}
		if m.kind != markBranch {
			visit(m)
			continue
		}
		b := &p.branches[m.value]
		if len(tails) > 0 && b.end > tails[len(tails)-1].start {
			continue // it starts where the remainder does, but holds more
		}
		var left *remainder
		switch b.test.evaluate(isFalsyName) {
		case truthy:
			left = b.whenTrue
		case falsy:
			left = b.whenFalse
		}
		if left != nil {
			visit(cut(m.start, left.start, left.before))
			done, tails = left.start, append(tails, cut(left.end, b.end, left.after))
		}
	}
	flush(p.end)
}

// cutTexts holds what may stand in the place of code that is cut out. A mark's value and floor give a slice of it.
const cutTexts = "(){}"

func (m mark) cutText() string { return cutTexts[m.value:][:m.floor] }
