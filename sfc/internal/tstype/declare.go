package tstype

import "github.com/esvue/esvue/internal/js"

// gather fills s.names from its statements. Exports come second, as they may name what is declared after them.
func (s *scope) gather() {
	n := s.names
	n.imports = make(map[string]link, countLinks(n.bodies))
	for _, body := range n.bodies {
		for _, statement := range body {
			switch statement.Kind {
			case js.ImportDeclaration:
				n.isModule = true
				s.addImports(statement)
			case js.ExportNamedDeclaration, js.ExportDefaultDeclaration, js.ExportAllDeclaration:
				n.isModule = true
				if statement.Left != nil {
					s.declare(statement.Left, false)
				}
			default:
				s.declare(statement, false)
			}
		}
	}
	for _, body := range n.bodies {
		for _, statement := range body {
			s.addExports(statement)
		}
	}
	n.bodies = nil
}

// countLinks counts the names that statements take from other files.
func countLinks(bodies [][]*js.Node) (count int) {
	for _, body := range bodies {
		for _, statement := range body {
			if statement.Kind == js.ImportDeclaration || statement.Kind == js.ExportNamedDeclaration && statement.Right != nil {
				count += len(statement.List)
			}
		}
	}
	return count
}

func put[K comparable, V any](table *map[K]V, key K, value V) {
	if *table == nil {
		*table = map[K]V{}
	}
	(*table)[key] = value
}

func (s *scope) addImports(statement *js.Node) {
	from := s.source.kept(statement.Right)
	for _, specifier := range statement.List {
		name := "default"
		switch specifier.Kind {
		case js.ImportSpecifier:
			name = js.StringValue(specifier.Left)
		case js.ImportNamespaceSpecifier:
			name = "*"
		}
		s.names.imports[specifier.Right.Text] = link{from, name}
	}
}

func declaredName(node *js.Node) string {
	if node.Left == nil {
		return "default"
	}
	return js.StringValue(node.Left)
}

func (s *scope) declare(node *js.Node, global bool) {
	switch node.Kind {
	case js.TSInterfaceDeclaration, js.TSTypeAliasDeclaration, js.TSEnumDeclaration, js.ClassDeclaration:
		s.declareType(declaredName(node), node, global)
	case js.TSModuleDeclaration:
		if node.Has(js.Global) {
			s.declareGlobals(node)
		} else {
			s.declareNamespace(node, global)
		}
	case js.TSDeclareFunction:
		put(&s.names.values, declaredName(node), &decl{scope: s, node: s.source.kept(node), global: global})
	case js.VariableDeclaration:
		for _, declarator := range node.List {
			s.declareVariable(node, declarator, global)
		}
	}
}

func (s *scope) declareType(name string, node *js.Node, global bool) {
	d, node := s.names.types[name], s.source.kept(node)
	switch {
	case d == nil:
		d = &decl{scope: s, node: node}
		put(&s.names.types, name, d)
	case d.node.Kind == js.TSModuleDeclaration, node.Kind == js.ClassDeclaration, node.Kind == js.TSTypeAliasDeclaration:
		d.node, d.more = node, nil
	case d.node.Kind == node.Kind:
		d.more = append(d.more, node)
	}
	d.global = d.global || global
}

func (s *scope) declareNamespace(node *js.Node, global bool) {
	name := declaredName(node)
	if s.names.types[name] == nil {
		s.declareType(name, node, global)
	}
	d := s.names.types[name]
	if d.namespace == nil {
		d.namespace = &scope{source: s.source, parent: s, names: &names{ambient: node.Has(js.Declare)}}
		s.source.namespaces = append(s.source.namespaces, d.namespace)
	}
	inner := d.namespace.names
	switch {
	case node.Body.Is(js.TSModuleBlock):
		inner.bodies = append(inner.bodies, node.Body.List)
	case node.Body != nil: // "namespace a.b" exports b from a
		inner.bodies = append(inner.bodies, []*js.Node{{Kind: js.ExportNamedDeclaration, Left: node.Body}})
	}
}

func (s *scope) declareGlobals(node *js.Node) {
	if node.Body == nil {
		return
	}
	for _, statement := range node.Body.List {
		isExport := statement.Kind == js.ExportNamedDeclaration || statement.Kind == js.ExportAllDeclaration
		switch {
		case !isExport:
			s.declare(statement, true)
		case statement.Left != nil:
			s.declare(statement.Left, true)
		case statement.Right != nil:
			s.names.globalExports = append(s.names.globalExports, s.source.kept(statement))
		}
	}
}

// declareVariable records a variable whose type is written down or is a literal. Vue sees only those marked "declare".
func (s *scope) declareVariable(statement, declarator *js.Node, global bool) {
	id, value := declarator.Left, declarator.Right
	if id.Kind != js.Identifier {
		return
	}
	node := id.Type
	if node == nil && statement.Text == "const" {
		node = constantType(value)
	}
	if node != nil {
		beyondVue := id.Type == nil || !statement.Has(js.Declare)
		put(&s.names.values, id.Text, &decl{scope: s, node: s.source.kept(node), global: global, beyondVue: beyondVue})
	}
}

// constantType returns a string, or an array or a string "as const", which are spelt like their own types.
func constantType(value *js.Node) *js.Node {
	if value.Is(js.TSAsExpression) && value.Type.Is(js.TSTypeReference) && value.Type.Left.Text == "const" {
		if value = value.Left; value.Kind == js.ArrayExpression {
			return value
		}
	}
	if value.Is(js.StringLiteral) {
		return value
	}
	return nil
}

func (s *scope) addExports(statement *js.Node) {
	n, declaration := s.names, statement.Left
	switch statement.Kind {
	case js.ExportAllDeclaration:
		n.exports, n.hasStars = append(n.exports, export{star: s.source.kept(statement.Right)}), true
	case js.ExportDefaultDeclaration:
		if declaration.Is(js.Identifier) {
			n.exportLocal("default", declaration.Text, true)
		} else if declaration.Is(js.ClassDeclaration) || declaration.Is(js.TSInterfaceDeclaration) {
			n.exportLocal("default", declaredName(declaration), true)
			put(&n.types, "default", n.exportedTypes["default"])
		}
	case js.ExportNamedDeclaration:
		if declaration != nil {
			n.exportDeclaration(declaration)
		}
		from := statement.Right
		if from != nil {
			from = s.source.kept(from)
		}
		for _, specifier := range statement.List {
			n.exportSpecifier(specifier, from)
		}
	}
}

func (n *names) exportDeclaration(node *js.Node) {
	switch node.Kind {
	case js.VariableDeclaration:
		for _, declarator := range node.List {
			n.exportValue(declarator.Left.Text)
		}
	case js.TSDeclareFunction:
		n.exportValue(declaredName(node))
	case js.FunctionDeclaration:
	default:
		n.exportLocal(declaredName(node), declaredName(node), false)
	}
}

func (n *names) exportValue(name string) {
	if d := n.values[name]; d != nil {
		put(&n.exportedValues, name, d)
	}
}

func (n *names) exportSpecifier(specifier, from *js.Node) {
	name := js.StringValue(specifier.Right)
	switch {
	case from == nil && specifier.Kind == js.ExportSpecifier:
		n.exportLocal(name, js.StringValue(specifier.Left), true)
	case specifier.Kind == js.ExportSpecifier:
		n.imports[name] = link{from, js.StringValue(specifier.Left)}
		n.exports = append(n.exports, export{name: name})
	case from != nil:
		put(&n.forwards, name, link{from, "*"})
	}
}

// exportLocal exports the type called local and, if the export is by name, also a value or an import of that name.
func (n *names) exportLocal(name, local string, byName bool) {
	if d := n.types[local]; d != nil {
		put(&n.exportedTypes, name, d)
		n.exports = append(n.exports, export{name: name})
	}
	if !byName {
		return
	}
	if d := n.values[local]; d != nil {
		put(&n.exportedValues, name, &decl{scope: d.scope, node: d.node, beyondVue: true})
	}
	if l, ok := n.imports[local]; ok {
		put(&n.forwards, name, l)
	}
}
