package link

import (
	"github.com/esvue/esvue/internal/js"
)

// A shape is what a part means, if it may be one that esbuild wrote to link modules.
type shape struct {
	kind    shapeKind
	subject string // the name that the table below calls a
	source  string // the one that it calls b
	members []member
	isPlain bool // a CommonJS wrapper that has no use for exports or module
}

type shapeKind uint8

const (
	shapeExports         shapeKind = iota // __export(a, { x: () => x })
	shapeStar                             // __reExport(a, b) or __reExport(a, __toESM(b()))
	shapeCommonJSWrapper                  // a = __commonJS({ ... })
	shapeESMWrapper                       // a = __esm({ ... })
	shapeCommonJSImport                   // a = __toESM(b())
	shapeCall                             // b() or await b()
)

func (p *part) is(kind shapeKind) bool { return p.shape != nil && p.shape.kind == kind }

func (s *scanner) shapeOf(n *js.Node) *shape {
	if n.Kind == js.VariableDeclarator {
		switch s.helperOf(n.Right) {
		case "__commonJS":
			body := n.Right.List[0].List[0]
			return &shape{kind: shapeCommonJSWrapper, subject: n.Left.Text, isPlain: body.Kind == js.ObjectMethod && len(body.List) == 0}
		case "__esm":
			return &shape{kind: shapeESMWrapper, subject: n.Left.Text}
		case "__toESM":
			return &shape{kind: shapeCommonJSImport, subject: n.Left.Text, source: s.sourceOf(n.Right)}
		}
	}
	if n.Kind != js.ExpressionStatement {
		return nil
	}
	call := n.Left
	if call.Kind == js.AwaitExpression {
		call = call.Left
	}
	if call.Kind != js.CallExpression || call.Left.Kind != js.Identifier {
		return nil
	}
	switch helper := s.helperOf(call); {
	case helper == "__export":
		return &shape{kind: shapeExports, subject: call.List[0].Text, members: s.membersOf(call.List[1])}
	case helper == "__reExport":
		return &shape{kind: shapeStar, subject: call.List[0].Text, source: s.sourceOf(call.List[1])}
	case len(call.List) == 0:
		return &shape{kind: shapeCall, source: call.Left.Text}
	}
	return nil
}

// A keep is a keeper's call for a root: __esvue_keep(number, namespace).
type keep struct {
	number    int
	namespace string
}

// sourceOf returns the b of b, b() or __toESM(b()).
func (s *scanner) sourceOf(n *js.Node) string {
	switch {
	case s.helperOf(n) == "__toESM":
		return s.sourceOf(n.List[0])
	case n.Kind == js.CallExpression:
		return n.Left.Text
	}
	return n.Text
}

func (s *scanner) membersOf(getters *js.Node) []member {
	members := make([]member, len(getters.List))
	for i, property := range getters.List {
		value := property.Right.Body
		if value.Kind == js.BlockStatement {
			value = value.List[0].Left
		}
		members[i] = member{keyName(property.Left), value.Source(s.piece.text)}
	}
	return members
}

// An externalImport is an import statement that is left in esbuild's output.
type externalImport struct {
	path, attributes string
	bindings         []member // each export, or "*", with its local name
}

func (s *scanner) externalImport(n *js.Node) {
	found := externalImport{path: js.StringValue(n.Right)}
	if n.Body != nil {
		attributes := map[string]string{}
		for _, attribute := range n.Body.List {
			attributes[keyName(attribute.Left)] = js.StringValue(attribute.Right)
		}
		found.attributes = attributesClause(attributes)
	}
	for _, specifier := range n.List {
		name := "default"
		switch specifier.Kind {
		case js.ImportNamespaceSpecifier:
			name = "*"
		case js.ImportSpecifier:
			name = keyName(specifier.Left)
		}
		found.bindings = append(found.bindings, member{name, specifier.Right.Text})
	}
	s.piece.externals = append(s.piece.externals, found)
}
