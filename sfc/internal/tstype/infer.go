package tstype

import (
	"slices"

	"github.com/esvue/esvue/internal/js"
)

// A runtimeType is what a prop's "type" option can name.
type runtimeType uint8

const (
	isUnknown runtimeType = iota
	isNull
	isString
	isNumber
	isBoolean
	isSymbol
	isObject
	isFunction
	isArray
	isSet
	isMap
	isWeakSet
	isWeakMap
	isDate
	isPromise
	isError
	runtimeTypeCount
)

var runtimeNames = [runtimeTypeCount]string{
	Unknown, "null", "String", "Number", "Boolean", "Symbol", "Object", "Function",
	"Array", "Set", "Map", "WeakSet", "WeakMap", "Date", "Promise", "Error",
}

// A typeSet holds runtime types in the order in which they came, which decides whether Boolean or String casting wins.
type typeSet struct {
	size  uint8
	types [runtimeTypeCount]runtimeType
}

func setOf(types ...runtimeType) (s typeSet) {
	s.add(types...)
	return s
}

func (s *typeSet) add(types ...runtimeType) {
	for _, t := range types {
		if !slices.Contains(s.types[:s.size], t) {
			s.types[s.size] = t
			s.size++
		}
	}
}

func (s *typeSet) addAll(other typeSet) { s.add(other.types[:other.size]...) }

func (s typeSet) without(unwanted runtimeType) (rest typeSet) {
	for _, t := range s.types[:s.size] {
		if t != unwanted {
			rest.add(t)
		}
	}
	return rest
}

func (s typeSet) appendNames(names []string) []string {
	for _, t := range s.types[:s.size] {
		names = append(names, runtimeNames[t])
	}
	return names
}

func (r *Resolver) inferMember(m *member) typeSet {
	switch {
	case m.absent, m.signature != nil && m.value.scope.source.ignores(m.signature):
		return setOf(isUnknown)
	case m.signature.Is(js.TSMethodSignature):
		return setOf(isFunction)
	}
	return r.infer(m.value, false)
}

// infer finds what a value of t, or with keyOf a key of t, can be at run time. Whatever goes wrong makes it unknown.
func (r *Resolver) infer(t typ, keyOf bool) typeSet {
	if t.node == nil && t.merge == nil || r.exhausted() || r.enter(t) != nil {
		return setOf(isUnknown)
	}
	was := r.inferring
	r.inferring = true
	types := r.inferKind(t, keyOf)
	r.inferring = was
	r.leave()
	return types
}

func (r *Resolver) inferKind(t typ, keyOf bool) (types typeSet) {
	node := t.node
	if node == nil {
		for i := range t.merge.members {
			types.addAll(r.inferMember(&t.merge.members[i]))
		}
		return joined(t.merge.kind, types)
	}
	if t.scope.source.ignores(node) {
		return setOf(isUnknown)
	}
	if t.scope.isShallow && !keepsArguments(node) {
		t.scope = t.scope.parent
	}
	switch node.Kind {
	case js.TSKeyword:
		return inferKeyword(node.Text, keyOf)
	case js.TSLiteralType:
		return setOf(inferLiteral(node.Left))
	case js.TSFunctionType:
		return setOf(isFunction)
	case js.TSArrayType, js.TSTupleType:
		return setOf(isArray)
	case js.ClassDeclaration:
		return setOf(isObject)
	case js.TSEnumDeclaration:
		return r.inferEnum(t)
	case js.TSTypeLiteral, js.TSInterfaceDeclaration:
		return r.inferObject(t, keyOf)
	case js.TSParenthesizedType:
		return r.infer(t.with(node.Type), keyOf && !r.asVapor())
	case js.TSTypeOperator:
		return r.infer(t.with(node.Type), node.Text == "keyof")
	case js.TSUnionType, js.TSIntersectionType:
		for _, part := range node.List {
			types.addAll(r.infer(t.with(part), keyOf))
		}
		return joined(node.Kind, types)
	case js.TSMappedType:
		return r.infer(copiedType(t), false)
	case js.TSIndexedAccessType:
		return r.inferIndexed(t, keyOf)
	case js.TSTypeReference, js.TSImportType:
		return r.inferReference(t, keyOf)
	case js.TSTypeQuery:
		return r.infer(r.visible(t.scope.findValue(plainName(node))), keyOf)
	}
	return setOf(isUnknown)
}

// joined drops what is unknown from an intersection, where the other parts still say enough.
func joined(kind js.Kind, types typeSet) typeSet {
	if kind == js.TSIntersectionType {
		return types.without(isUnknown)
	}
	return types
}

func inferKeyword(word string, keyOf bool) typeSet {
	switch word {
	case "string":
		return setOf(isString)
	case "number":
		return setOf(isNumber)
	case "boolean":
		return setOf(isBoolean)
	case "object":
		return setOf(isObject)
	case "symbol":
		return setOf(isSymbol)
	case "null":
		return setOf(isNull)
	case "any":
		if keyOf {
			return setOf(isString, isNumber, isSymbol)
		}
	}
	return setOf(isUnknown)
}

func inferLiteral(literal *js.Node) runtimeType {
	switch literal.Kind {
	case js.StringLiteral:
		return isString
	case js.BooleanLiteral:
		return isBoolean
	case js.NumericLiteral, js.BigIntLiteral:
		return isNumber
	}
	return isUnknown
}

func (r *Resolver) inferEnum(t typ) (types typeSet) {
	for _, part := range r.parts(t) {
		for _, m := range part.List {
			if m.Right.Is(js.StringLiteral) || m.Right.Is(js.NumericLiteral) {
				types.add(inferLiteral(m.Right))
			}
		}
	}
	if types.size == 0 {
		return setOf(isNumber)
	}
	return types
}

// inferObject looks at the members that a type lists itself, and not at what it extends.
func (r *Resolver) inferObject(t typ, keyOf bool) (types typeSet) {
	for _, part := range r.parts(t) {
		if part.Kind == js.TSInterfaceDeclaration {
			part = part.Body
		}
		for _, signature := range part.List {
			switch {
			case keyOf:
				types.add(r.inferKey(t.with(signature)))
			case signature.Kind == js.TSCallSignatureDeclaration, signature.Kind == js.TSConstructSignatureDeclaration:
				types.add(isFunction)
			default:
				types.add(isObject)
			}
		}
	}
	switch {
	case keyOf && (types.size == 0 || types.without(isUnknown).size < types.size):
		return setOf(isUnknown)
	case types.size == 0:
		return setOf(isObject)
	}
	return types
}

func (r *Resolver) inferKey(signature typ) runtimeType {
	switch node := signature.node; {
	case node.Kind == js.TSPropertySignature && node.Left.Kind == js.NumericLiteral:
		return isNumber
	case node.Kind == js.TSIndexSignature:
		return r.infer(signature.with(node.List[0].Type), false).types[0]
	}
	return isString
}

// copiedType returns T for { [K in keyof T]: T[K] } inside a generic type. It is not found for any other mapped type.
func copiedType(mapped typ) typ {
	param, value := mapped.node.Left, mapped.node.Type
	keys := param.Type
	if !mapped.scope.isGeneric() || !value.Is(js.TSIndexedAccessType) || !keys.Is(js.TSTypeOperator) || keys.Text != "keyof" {
		return typ{}
	}
	name := referenceName(keys.Type)
	if name == "" || referenceName(value.Left) != name || referenceName(value.Right) != param.Text {
		return typ{}
	}
	return mapped.scope.findType(name)
}

func referenceName(node *js.Node) string {
	if node.Is(js.TSTypeReference) {
		return plainName(node)
	}
	return ""
}

func (r *Resolver) inferIndexed(t typ, keyOf bool) (types typeSet) {
	parts, failed := r.indexed(t)
	if failed != nil {
		return setOf(isUnknown)
	}
	for _, part := range parts {
		types.addAll(r.infer(part, keyOf))
	}
	return types
}

func (r *Resolver) inferReference(t typ, keyOf bool) typeSet {
	target, _ := r.reference(t)
	switch {
	case target.node.Is(js.TSTypeAliasDeclaration) && r.asVapor():
		return r.inferAliasAsVapor(target, t, keyOf)
	case target.node.Is(js.TSTypeAliasDeclaration):
		return r.infer(r.instantiate(target, t), keyOf)
	case target.found():
		return r.infer(target, keyOf && t.node.Kind != js.TSImportType)
	case keyOf:
		return r.inferBuiltInKey(t)
	}
	return r.inferBuiltIn(t)
}

// inferBuiltIn goes by the name of a type that nothing declares, or whose module is missing.
func (r *Resolver) inferBuiltIn(t typ) typeSet {
	switch name := plainName(t.node); name {
	case "Array", "Function", "Object", "Set", "Map", "WeakSet", "WeakMap", "Date", "Promise", "Error":
		return setOf(runtimeType(slices.Index(runtimeNames[:], name)))
	case "Partial", "Required", "Readonly", "Record", "Pick", "Omit", "InstanceType",
		"Ref", "ShallowRef", "ComputedRef", "WritableComputedRef":
		return setOf(isObject)
	case "Uppercase", "Lowercase", "Capitalize", "Uncapitalize":
		return setOf(isString)
	case "Parameters", "ConstructorParameters", "ReadonlyArray":
		return setOf(isArray)
	case "ReadonlyMap":
		return setOf(isMap)
	case "ReadonlySet":
		return setOf(isSet)
	case "MaybeRef", "MaybeRefOrGetter":
		types := setOf(isObject)
		if name == "MaybeRefOrGetter" {
			types.add(isFunction)
		}
		if value := t.argument(0); value.found() {
			types.addAll(r.infer(value, false))
		}
		return types
	case "NonNullable":
		return r.infer(t.argument(0), false).without(isNull)
	case "Extract":
		return r.infer(t.argument(1), false)
	case "Exclude", "OmitThisParameter":
		return r.infer(t.argument(0), false)
	}
	return setOf(isUnknown)
}

func (r *Resolver) inferBuiltInKey(t typ) typeSet {
	switch plainName(t.node) {
	case "String", "Array", "ArrayLike", "Parameters", "ConstructorParameters", "ReadonlyArray":
		return setOf(isString, isNumber)
	case "Record", "Partial", "Required", "Readonly":
		return r.infer(t.argument(0), true)
	case "Pick", "Extract":
		return r.infer(t.argument(1), false)
	case "Function", "Object", "Set", "Map", "WeakSet", "WeakMap", "Date", "Promise", "Error",
		"Uppercase", "Lowercase", "Capitalize", "Uncapitalize", "ReadonlyMap", "ReadonlySet":
		return setOf(isString)
	}
	return setOf(isUnknown)
}
