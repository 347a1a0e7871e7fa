package script

import "github.com/esvue/esvue/internal/js"

// shadows tells whether an inner scope declares one of a few top-level names again.
// It follows JavaScript's scopes in full, where js.Ident.Local follows the looser rules that Vue has for templates.
type shadows struct {
	names *table[string]

	// A scope is read once, when a name in it is first asked about.
	read     map[*js.Node]bool
	declares map[scopedName]bool
	found    []*js.Node
}

type scopedName struct {
	scope *js.Node
	name  string
}

// hide reports whether id means an inner declaration.
func (s *shadows) hide(id js.Ident) bool {
	for i, scope := range id.Stack {
		inner := id.Node
		if i+1 < len(id.Stack) {
			inner = id.Stack[i+1]
		}
		if !opensScope(scope, inner) {
			continue
		}
		if !s.read[scope] {
			s.readScope(scope)
		}
		if len(s.declares) > 0 && s.declares[scopedName{scope, id.Text}] {
			return true
		}
	}
	return false
}

// opensScope reports whether n has a scope that holds its child.
func opensScope(n, child *js.Node) bool {
	switch n.Kind {
	case js.BlockStatement, js.StaticBlock, js.CatchClause, js.ForStatement, js.ForInStatement, js.ForOfStatement, js.ClassExpression:
		return true
	case js.SwitchStatement, js.ObjectMethod, js.ClassMethod: // not the discriminant, nor a computed key
		return child != n.Left
	}
	return n.Kind.IsFunction()
}

func (s *shadows) readScope(scope *js.Node) {
	if s.read == nil {
		s.read, s.declares = map[*js.Node]bool{}, map[scopedName]bool{}
	}
	s.read[scope] = true
	s.found = appendDeclared(s.found[:0], scope)
	for _, name := range s.found {
		if s.names.find(name.Text) != nil {
			s.declares[scopedName{scope, name.Text}] = true
		}
	}
}

// appendDeclared appends the identifiers that a scope declares.
func appendDeclared(names []*js.Node, scope *js.Node) []*js.Node {
	switch scope.Kind {
	case js.BlockStatement:
		return appendLexical(names, scope.List...)
	case js.StaticBlock:
		return appendVars(appendLexical(names, scope.List...), scope)
	case js.SwitchStatement:
		for _, clause := range scope.List {
			names = appendLexical(names, clause.List...)
		}
		return names
	case js.ForStatement, js.ForInStatement, js.ForOfStatement:
		return appendLexical(names, scope.Left)
	case js.CatchClause, js.ClassExpression:
		return js.AppendBindings(names, scope.Left)
	case js.FunctionExpression:
		names = js.AppendBindings(names, scope.Left)
	}
	for _, param := range scope.List {
		if param.Kind == js.TSParameterProperty {
			param = param.Left
		}
		names = js.AppendBindings(names, param)
	}
	if scope.Body.Is(js.BlockStatement) {
		names = appendVars(names, scope.Body)
	}
	return names
}

func appendLexical(names []*js.Node, statements ...*js.Node) []*js.Node {
	for _, n := range statements {
		switch {
		case n == nil || n.Has(js.Declare):
		case n.Kind == js.VariableDeclaration:
			names = js.AppendBindings(names, n)
		case n.Kind == js.FunctionDeclaration, n.Kind == js.ClassDeclaration, n.Kind == js.TSEnumDeclaration:
			names = js.AppendBindings(names, n.Left)
		}
	}
	return names
}

// appendVars appends the var declarations anywhere in a function's body, outside its inner functions.
func appendVars(names []*js.Node, body *js.Node) []*js.Node {
	js.Walk(body, func(n, _ *js.Node) bool {
		if n.Kind == js.VariableDeclaration && n.Text == "var" && !n.Has(js.Declare) {
			names = js.AppendBindings(names, n)
		}
		return n == body || n.Kind >= js.BlockStatement && n.Kind <= js.ForOfStatement // only statements hold statements
	})
	return names
}
