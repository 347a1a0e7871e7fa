// Package decorators does the work of TypeScript's emitDecoratorMetadata, which esbuild leaves out. It records the types of
// what is decorated in further decorators, which esbuild then compiles with the others:
//
//	@Inject clock: Clock
//
// becomes
//
//	@Inject @(Reflect.metadata?.("design:type", typeof Clock === "function" ? Clock : Object)) clock: Clock
package decorators

import (
	"cmp"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/text/splice"
)

// AddMetadata returns the edits to a module. One that does not parse gets none.
func AddMetadata(code string, syntax js.Options) *splice.Editor {
	m := module{editor: &splice.Editor{Source: code}, declared: map[string]string{}}
	program, err := new(js.Parser).Program(code, 0, len(code), syntax)
	if err != nil {
		return m.editor
	}
	var classes []*js.Node
	js.Walk(program, func(node, parent *js.Node) bool {
		m.declare(node, parent)
		if node.Is(js.ClassDeclaration) && !node.Has(js.Declare) {
			classes = append(classes, node)
		}
		return true
	})
	for _, class := range classes {
		m.annotateClass(class)
	}
	return m.editor
}

type module struct {
	editor   *splice.Editor
	declared map[string]string // the constructor for each type that is known to be no class
}

func (m module) declare(node, parent *js.Node) {
	switch node.Kind {
	case js.TSInterfaceDeclaration, js.TSTypeAliasDeclaration:
		m.declared[node.Left.Text] = cmp.Or(m.declared[node.Left.Text], "Object")
	case js.TSTypeParameter:
		m.declared[node.Text] = "Object"
	case js.ImportSpecifier, js.ImportDefaultSpecifier, js.ImportNamespaceSpecifier:
		if node.Has(js.TypeOnly) || parent.Has(js.TypeOnly) {
			m.declared[node.Right.Text] = "Object"
		}
	case js.TSEnumDeclaration:
		m.declared[node.Left.Text] = "Number"
		if slices.ContainsFunc(node.List, func(member *js.Node) bool { return member.Right.Is(js.StringLiteral) }) {
			m.declared[node.Left.Text] = "String"
		}
	}
}

func (m module) annotateClass(class *js.Node) {
	for _, member := range class.Body.List {
		isMethod := member.Is(js.ClassMethod)
		switch {
		case isMethod && member.Left.Text == "constructor":
			if class.Decorators != nil || hasDecoratedParameter(member) {
				m.annotate(class, "paramtypes", m.parameterTypes(member))
			}
		case member.Decorators == nil && (!isMethod || !hasDecoratedParameter(member)):
		case member.Has(js.Setter):
			m.annotate(member, "type", m.constructorOf(typeOf(member.List[0])))
			m.annotate(member, "paramtypes", m.parameterTypes(member))
		case !isMethod || member.Has(js.Getter):
			m.annotate(member, "type", m.constructorOf(member.Type))
		default:
			m.annotate(member, "type", "Function")
			m.annotate(member, "paramtypes", m.parameterTypes(member))
			m.annotate(member, "returntype", m.returnType(member))
		}
	}
}

func hasDecoratedParameter(method *js.Node) bool {
	return slices.ContainsFunc(method.List, func(parameter *js.Node) bool { return parameter.Decorators != nil })
}

// annotate adds a decorator after a node's own, which so run later and can read the metadata.
func (m module) annotate(node *js.Node, key, value string) {
	at := node.Start
	if node.Decorators != nil {
		at = node.Decorators.End
	}
	m.editor.InsertAfter(at, ` @(Reflect.metadata?.("design:`+key+`", `+value+")) ")
}

func (m module) parameterTypes(method *js.Node) string {
	var types []string
	for _, parameter := range method.List {
		if parameter.Text != "this" {
			types = append(types, m.constructorOf(typeOf(parameter)))
		}
	}
	return "[" + strings.Join(types, ", ") + "]"
}

func (m module) returnType(method *js.Node) string {
	switch {
	case method.Type != nil:
		return m.constructorOf(method.Type)
	case method.Has(js.Async):
		return "Promise"
	}
	return nothing
}

// typeOf returns a parameter's annotation, which for a rest parameter is that of its elements, or nil.
func typeOf(parameter *js.Node) *js.Node {
	switch {
	case parameter.Is(js.TSParameterProperty), parameter.Is(js.AssignmentPattern):
		return typeOf(parameter.Left)
	case parameter.Is(js.RestElement) && parameter.Type.Is(js.TSArrayType):
		return parameter.Type.Type
	}
	return parameter.Type
}

const nothing = "void 0"

// constructorOf returns an expression for what stands for a type, which may be nil, at run time.
func (m module) constructorOf(annotation *js.Node) string {
	if annotation == nil {
		return "Object"
	}
	switch annotation.Kind {
	case js.TSKeyword:
		return constructorOfKeyword(annotation.Text)
	case js.TSLiteralType:
		return constructorOfLiteral(annotation.Left)
	case js.TSArrayType, js.TSTupleType:
		return "Array"
	case js.TSFunctionType, js.TSConstructorType:
		return "Function"
	case js.TSTypePredicate:
		return "Boolean"
	case js.TSParenthesizedType:
		return m.constructorOf(annotation.Type)
	case js.TSTypeOperator:
		if annotation.Text == "readonly" {
			return m.constructorOf(annotation.Type)
		}
	case js.TSUnionType, js.TSIntersectionType:
		return m.commonConstructor(annotation.List)
	case js.TSTypeReference:
		return m.constructorOfName(annotation.Left.Source(m.editor.Source))
	}
	return "Object"
}

func constructorOfKeyword(keyword string) string {
	switch keyword {
	case "string", "number", "boolean", "symbol":
		return strings.ToUpper(keyword[:1]) + keyword[1:]
	case "bigint":
		return "BigInt"
	case "void", "undefined", "null", "never":
		return nothing
	}
	return "Object"
}

func constructorOfLiteral(literal *js.Node) string {
	switch literal.Kind {
	case js.StringLiteral, js.TemplateLiteral:
		return "String"
	case js.BooleanLiteral:
		return "Boolean"
	case js.BigIntLiteral:
		return "BigInt"
	}
	return "Number"
}

func (m module) commonConstructor(types []*js.Node) string {
	common := nothing
	for _, annotation := range types {
		switch own := m.constructorOf(annotation); {
		case common == nothing:
			common = own
		case own != nothing && own != common:
			return "Object"
		}
	}
	return common
}

// constructorOfName asks at run time whether a name is a class, since other files are not read.
func (m module) constructorOfName(name string) string {
	first, _, isQualified := strings.Cut(name, ".")
	if known := m.declared[first]; known != "" {
		return known
	}
	test := "typeof " + strings.ReplaceAll(name, ".", "?.") + ` === "function"`
	if isQualified {
		test = "typeof " + first + ` !== "undefined" && ` + test
	}
	return test + " ? " + name + " : Object"
}
