package tstype

import (
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/js"
)

// utilityElements resolves a reference that nothing declares, which leaves TypeScript's own utility types.
func (r *Resolver) utilityElements(t typ) (*elements, *failure) {
	name, first, second := plainName(t.node), t.argument(0), t.argument(1)
	switch {
	case !first.found() || t.node.Kind == js.TSTypeQuery:
	case name == "Readonly", r.beyondVue && (name == "NonNullable" || name == "NoInfer"):
		return r.elements(first)
	case name == "Partial", name == "Required":
		return r.withOptional(first, name == "Partial")
	case name == "ReturnType":
		return r.returnedElements(first)
	case !second.found():
	case name == "Pick", name == "Omit":
		return r.selectMembers(t, name == "Pick")
	case name == "Record" && r.beyondVue:
		return r.record(first, second)
	}
	return nil, r.notFound(t, "cannot find the type %q, or it is a built-in one whose members the compiler cannot list")
}

// notFound is the failure of a reference that leads nowhere. If its name is imported, the module is to blame.
func (r *Resolver) notFound(t typ, format string) *failure {
	l, isImported := t.scope.findImport(plainName(t.node))
	if !isImported || !r.beyondVue {
		return failType(t, format)
	}
	module := l.from.Text
	if target, _ := r.open(t.with(l.from)); target != nil && target.file.Text == "" {
		return fail(t, "%s", "the module "+module+" has no type declarations, so the type "+l.name+" cannot be read")
	}
	return fail(t, "%s", "the module "+module+" exports no type "+l.name+" that the compiler can read")
}

func (r *Resolver) withOptional(object typ, optional bool) (*elements, *failure) {
	from, failed := r.elements(object)
	if failed != nil {
		return nil, failed
	}
	members := slices.Clone(from.members)
	for i := range members {
		if members[i].absent {
			members[i].absent, members[i].value.node = false, nil
		}
		members[i].optional = optional
	}
	return &elements{members: members, calls: from.calls}, r.spend(object, len(members))
}

// selectMembers resolves Pick, in the order of its keys, or Omit.
func (r *Resolver) selectMembers(t typ, pick bool) (*elements, *failure) {
	from, failed := r.elements(t.argument(0))
	if failed != nil {
		return nil, failed
	}
	keys, failed := r.keys(t.argument(1))
	if failed != nil {
		return nil, failed
	}
	found := &elements{calls: from.calls}
	if pick {
		for _, key := range keys {
			if m := from.find(key); m != nil {
				found.set(*m)
			} else {
				found.set(member{key: key, value: t, absent: true})
			}
		}
		return found, r.spend(t, len(keys))
	}
	omitted := newKeySet(keys)
	found.members = slices.DeleteFunc(slices.Clone(from.members), func(m member) bool { return omitted.has(m.key) })
	return found, r.spend(t, len(from.members))
}

func (r *Resolver) record(keyType, value typ) (*elements, *failure) {
	found := new(elements)
	if isKeyword(value.node, "never") && isKeyword(keyType.node, "string") { // the usual way to say "nothing"
		return found, nil
	}
	keys, failed := r.keys(keyType)
	for _, key := range keys {
		found.set(member{key: key, value: value})
	}
	return found, failed
}

func isKeyword(node *js.Node, word string) bool { return node.Is(js.TSKeyword) && node.Text == word }

// returnedElements resolves ReturnType<function>. Vue reads the return type in the scope that asks for it.
func (r *Resolver) returnedElements(argument typ) (*elements, *failure) {
	function := argument
	if isReference(argument.node) {
		var failed *failure
		if function, failed = r.reference(argument); failed != nil {
			return nil, failed
		}
	}
	if r.beyondVue {
		function = r.instantiate(function, argument)
	}
	if node := function.node; !node.Is(js.TSFunctionType) && !node.Is(js.TSDeclareFunction) || node.Type == nil {
		return nil, failType(argument, "cannot find a written return type for %q")
	}
	if r.beyondVue {
		return r.elements(function.with(function.node.Type))
	}
	return r.elements(argument.with(function.node.Type))
}

func isReference(node *js.Node) bool {
	return node.Is(js.TSTypeReference) || node.Is(js.TSTypeQuery) || node.Is(js.TSImportType)
}

// isExtractPropTypes reports whether a reference is to Vue's type that turns runtime props into a type.
func isExtractPropTypes(t typ) bool {
	node := t.node
	if node.Kind == js.TSTypeQuery || !t.argument(0).found() {
		return false
	}
	if node.Kind == js.TSImportType {
		return node.Right.Is(js.Identifier) && node.Right.Text == "ExtractPropTypes" && js.StringValue(node.Left) == "vue"
	}
	name := plainName(node)
	if name != "ExtractPropTypes" && name != "ExtractPublicPropTypes" {
		return false
	}
	l, ok := t.scope.findImport(name)
	return ok && js.StringValue(l.from) == "vue"
}

// extractPropTypes reads props back from the type of their runtime declaration.
func (r *Resolver) extractPropTypes(t typ) (*elements, *failure) {
	declared, failed := r.elements(t.argument(0))
	if failed != nil {
		return nil, failed
	}
	found := &elements{members: make([]member, len(declared.members))}
	for i, m := range declared.members {
		if m.absent || m.value.node == nil && m.value.merge == nil {
			return nil, fail(t, "the prop %q has no type to extract", m.key)
		}
		home := t.scope // Vue reads each prop's type in the scope that asks for it
		if r.beyondVue {
			home = m.value.scope
		}
		value, optional := declaredProp(m.value.node, true, true)
		found.members[i] = member{key: m.key, value: home.at(value), optional: optional}
	}
	return found, r.spend(t, len(found.members))
}

// declaredProp reads the type of one runtime declaration: a constructor, a PropType or, if mayBeOptions, { type, required }.
func declaredProp(node *js.Node, optional, mayBeOptions bool) (value *js.Node, _ bool) {
	if mayBeOptions && node.Is(js.TSTypeLiteral) {
		if value := propertyType(node, "type"); value != nil {
			required := propertyType(node, "required")
			return declaredProp(value, !required.Is(js.TSLiteralType) || required.Left.Text != "true", false)
		}
	}
	name := ""
	if node.Is(js.TSTypeReference) {
		name = plainName(node)
	}
	if constructor, ok := strings.CutSuffix(name, "Constructor"); ok {
		return constructedType(constructor), optional
	}
	if (node.Is(js.TSTypeReference) || node.Is(js.TSImportType)) && node.TypeParams != nil && len(node.TypeParams.List) > 0 {
		if name == "PropType" {
			return node.TypeParams.List[0], optional
		}
		return declaredProp(node.TypeParams.List[0], optional, true)
	}
	return keyword("null"), optional
}

func propertyType(literal *js.Node, name string) *js.Node {
	for _, signature := range literal.List {
		if signature.Kind == js.TSPropertySignature && signature.Type != nil {
			if key, _ := staticKey(signature); key == name {
				return signature.Type
			}
		}
	}
	return nil
}

func constructedType(constructor string) *js.Node {
	switch constructor {
	case "String", "Number", "Boolean":
		return keyword(strings.ToLower(constructor))
	case "Array", "Function", "Object", "Set", "Map", "WeakSet", "WeakMap", "Date", "Promise":
		return &js.Node{Kind: js.TSTypeReference, Left: &js.Node{Kind: js.Identifier, Text: constructor}}
	}
	return keyword("null")
}

func keyword(word string) *js.Node { return &js.Node{Kind: js.TSKeyword, Text: word} }
