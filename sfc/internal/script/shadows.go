package script

import (
	"slices"

	"github.com/esvue/esvue/internal/base/table"
	"github.com/esvue/esvue/internal/js"
)

// shadows tells whether an inner scope declares one of a few top-level names again.
// It follows JavaScript's scopes in full, where js.Ident.Local follows the looser rules that Vue has for templates.
type shadows struct {
	names *table.Table[string]

	// The last identifier asked about, after its ancestors, and the indexes there of the scopes that declare a name.
	// Going on from it, instead of from the root, keeps a long chain of operators linear.
	path   []*js.Node
	hiding []int

	scopes map[*js.Node]map[string]bool // which of the names each scope declares; read when first needed
	found  []*js.Node
}

// hide reports whether id means an inner declaration.
func (s *shadows) hide(id js.Ident) bool {
	s.moveTo(id)
	return slices.ContainsFunc(s.hiding, func(i int) bool { return s.scopes[s.path[i]][id.Text] })
}

func (s *shadows) moveTo(id js.Ident) {
	shared := min(len(s.path), len(id.Stack))
	for shared > 0 && s.path[shared-1] != id.Stack[shared-1] {
		shared--
	}
	s.path = append(append(s.path[:shared], id.Stack[shared:]...), id.Node)
	from := max(shared-1, 0) // the last shared node now has another child
	kept, _ := slices.BinarySearch(s.hiding, from)
	s.hiding = s.hiding[:kept]
	for i := from; i < len(id.Stack); i++ {
		if opensScope(s.path[i], s.path[i+1]) && len(s.declaredBy(s.path[i])) > 0 {
			s.hiding = append(s.hiding, i)
		}
	}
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

func (s *shadows) declaredBy(scope *js.Node) map[string]bool {
	declared, known := s.scopes[scope]
	if known {
		return declared
	}
	s.found = appendDeclared(s.found[:0], scope)
	for _, name := range s.found {
		if s.names.Find(name.Text) != nil {
			if declared == nil {
				declared = map[string]bool{}
			}
			declared[name.Text] = true
		}
	}
	if s.scopes == nil {
		s.scopes = map[*js.Node]map[string]bool{}
	}
	s.scopes[scope] = declared
	return declared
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
