package tstype

import (
	"slices"

	"github.com/esvue/esvue/internal/js"
)

type elementsKey struct {
	node                 *js.Node
	beyondVue, inferring bool
}

// elements resolves an object type to its members.
func (r *Resolver) elements(t typ) (*elements, *failure) {
	if failed := r.enter(t); failed != nil {
		return nil, failed
	}
	defer r.leave()
	if t.decl == nil || t.scope.isGeneric() {
		return r.expand(t)
	}
	key := elementsKey{t.node, r.beyondVue, r.inferring}
	if known := r.resolved[key]; known != nil {
		return known, nil
	}
	found, failed := r.expand(t)
	if failed == nil && r.depth > 2 { // the type that a macro names directly is not needed again
		put(&r.resolved, key, found)
	}
	return found, failed
}

func (r *Resolver) expand(t typ) (*elements, *failure) {
	node := t.node
	if node == nil {
		return r.mergedElements(t)
	}
	isList := node.Kind == js.TSUnionType || node.Kind == js.TSIntersectionType
	if t.scope.source.ignores(node) {
		if isList { // the comment is meant for the first part only
			return r.elementsOfAll(t, node.Kind, t.each(node.List[1:]))
		}
		return new(elements), nil
	}
	switch node.Kind {
	case js.TSTypeLiteral:
		found := &elements{members: make([]member, 0, len(node.List))}
		return found, r.addMembers(found, t, node.List)
	case js.TSInterfaceDeclaration:
		return r.interfaceElements(t)
	case js.TSParenthesizedType:
		return r.elements(t.with(node.Type))
	case js.TSFunctionType:
		return &elements{calls: []typ{t}}, nil
	case js.TSUnionType, js.TSIntersectionType:
		return r.elementsOfAll(t, node.Kind, t.each(node.List))
	case js.TSMappedType:
		return r.mappedElements(t)
	case js.TSIndexedAccessType:
		types, failed := r.indexed(t)
		if failed != nil {
			return nil, failed
		}
		return r.elementsOfAll(t, js.TSUnionType, types)
	case js.TSTypeReference, js.TSExpressionWithTypeArguments, js.TSImportType, js.TSTypeQuery:
		return r.referencedElements(t)
	}
	if r.beyondVue {
		return r.expandBeyondVue(t)
	}
	return nil, noMembers(t)
}

func noMembers(t typ) *failure {
	return failType(t, "cannot list the members of %q without a type checker")
}

func (r *Resolver) expandBeyondVue(t typ) (*elements, *failure) {
	switch t.node.Kind {
	case js.TSConditionalType:
		branches, failed := r.branches(t)
		if failed != nil {
			return nil, failed
		}
		return r.elementsOfAll(t, js.TSUnionType, branches)
	case js.TSKeyword:
		switch t.node.Text {
		case "unknown", "object", "never", "undefined", "null":
			return new(elements), nil
		}
	}
	return nil, noMembers(t)
}

// mergedElements resolves (A & B)["x"] where both declare x.
func (r *Resolver) mergedElements(t typ) (*elements, *failure) {
	if t.merge == nil || !r.beyondVue {
		return nil, fail(t, "cannot list the members of a member that has no single type", "")
	}
	return r.elementsOfAll(t, t.merge.kind, t.merge.values())
}

func (m *merge) values() []typ {
	types := make([]typ, len(m.members))
	for i := range types {
		types[i] = m.members[i].value
	}
	return types
}

// each returns nodes in the scope of t.
func (t typ) each(nodes []*js.Node) []typ {
	types := make([]typ, len(nodes))
	for i, node := range nodes {
		types[i] = t.with(node)
	}
	return types
}

func (r *Resolver) elementsOfAll(at typ, kind js.Kind, types []typ) (*elements, *failure) {
	parts := make([]*elements, len(types))
	for i, t := range types {
		var failed *failure
		if parts[i], failed = r.elements(t); failed != nil {
			return nil, failed
		}
	}
	return r.mergeElements(at, kind, parts)
}

func (r *Resolver) addMembers(to *elements, owner typ, signatures []*js.Node) *failure {
	for _, signature := range signatures {
		switch signature.Kind {
		case js.TSCallSignatureDeclaration:
			to.calls = append(to.calls, owner.with(signature))
		case js.TSPropertySignature, js.TSMethodSignature:
			key, ok := staticKey(signature)
			if !ok {
				var failed *failure
				if key, failed = r.computedKey(owner.with(signature.Left)); failed != nil {
					return failed
				}
			}
			to.set(member{key: key, value: owner.with(signature.Type), signature: signature, optional: signature.Has(js.Optional)})
		}
	}
	return r.spend(owner, len(signatures))
}

// staticKey returns a member's name, if Vue can read it.
func staticKey(signature *js.Node) (string, bool) {
	key := signature.Left
	switch {
	case signature.Has(js.Computed):
		if key.Kind == js.TemplateLiteral && len(key.List) == 1 {
			return js.StringValue(key.List[0]), true
		}
	case key.Kind == js.Identifier, key.Kind == js.StringLiteral:
		return js.StringValue(key), true
	case key.Kind == js.NumericLiteral:
		return js.FormatNumber(js.NumberValue(key)), true
	}
	return "", false
}

// computedKey resolves a key in brackets that is a literal, a constant or a member of an enum.
func (r *Resolver) computedKey(key typ) (string, *failure) {
	if r.beyondVue {
		value, node := key, key.node
		switch {
		case node.Kind == js.Identifier:
			value, _ = r.lookUp(key.scope, node.Text, valueSpace)
		case node.Kind == js.MemberExpression && node.Left.Kind == js.Identifier && !node.Has(js.Computed):
			value, _ = r.entity(key.scope, &js.Node{Kind: js.TSQualifiedName, Left: node.Left, Right: node.Right}, valueSpace)
		}
		if value.found() {
			if keys, _ := r.keys(value); len(keys) == 1 {
				return keys[0], nil
			}
		}
	}
	return "", failType(key, "the key %q is not a constant that the compiler can read")
}

func (r *Resolver) interfaceElements(t typ) (*elements, *failure) {
	found := &elements{members: make([]member, 0, len(t.node.Body.List))}
	parts := r.parts(t)
	for _, part := range parts {
		if failed := r.addMembers(found, t, part.Body.List); failed != nil {
			return nil, failed
		}
	}
	if !r.beyondVue { // Vue forgets what the later parts of an interface extend
		parts = parts[:1]
	}
	for _, part := range parts {
		for _, clause := range part.List {
			if failed := r.inherit(found, t.with(clause)); failed != nil && !r.inferring {
				marked := *failed // a broken file's failure is shared
				marked.inBase = true
				return nil, &marked
			}
		}
	}
	return found, nil
}

func (r *Resolver) inherit(to *elements, clause typ) *failure {
	base, failed := r.elements(clause)
	if failed != nil {
		return failed
	}
	if failed := r.spend(clause, len(base.members)+len(base.calls)); failed != nil {
		return failed
	}
	to.members = slices.Grow(to.members, len(base.members))
	for _, m := range base.members {
		if to.find(m.key) == nil {
			to.add(m)
		}
	}
	to.calls = append(to.calls, base.calls...)
	return nil
}

func (r *Resolver) referencedElements(t typ) (*elements, *failure) {
	if isExtractPropTypes(t) {
		return r.extractPropTypes(t)
	}
	target, failed := r.reference(t)
	switch {
	case failed != nil:
		return nil, failed
	case !target.found():
		return r.utilityElements(t)
	case target.node.Is(js.TSTypeAliasDeclaration) && target.scope.source.ignores(target.node):
		return new(elements), nil
	}
	return r.elements(r.instantiate(target, t))
}

// mappedElements resolves { [K in Keys]: Value }.
func (r *Resolver) mappedElements(t typ) (*elements, *failure) {
	if r.beyondVue {
		return r.mappedBeyondVue(t)
	}
	node := t.node
	name, source := node.Left.Text, t.with(node.Left.Type)
	if node.Right != nil { // with "as", Vue lets K stand for all the keys at once
		source = t.scope.bind(name, source).at(node.Right)
	}
	keys, failed := r.keys(source)
	if failed != nil {
		return nil, failed
	}
	found := &elements{members: make([]member, 0, len(keys))}
	for _, key := range keys {
		inner := source.scope
		switch {
		case node.Right != nil:
		case r.Vapor:
			inner = t.scope.outsideGenerics()
		default:
			inner = t.scope.bind(name, t.literal(key))
		}
		// Vue takes "-?" for "?".
		found.set(member{key: key, value: inner.at(node.Type), optional: node.Has(js.Optional | js.Required)})
	}
	return found, r.spend(t, mappedCost*len(keys))
}

// mappedCost is the steps that a mapped member counts for, as it holds a scope and a literal of its own.
const mappedCost = 4

// mappedBeyondVue renames each key by itself, and lets a map over keyof T keep what is optional in T.
func (r *Resolver) mappedBeyondVue(t typ) (*elements, *failure) {
	node := t.node
	originals, failed := r.mappedOriginals(t.with(node.Left.Type))
	if failed != nil {
		return nil, failed
	}
	found := new(elements)
	for _, original := range originals {
		inner := t.scope.bind(node.Left.Text, t.literal(original.key))
		keys := []string{original.key}
		if node.Right != nil {
			if keys, failed = r.keys(inner.at(node.Right)); failed != nil {
				return nil, failed
			}
		}
		optional := node.Has(js.Optional) || original.optional && !node.Has(js.Required)
		for _, key := range keys {
			found.set(member{key: key, value: inner.at(node.Type), optional: optional, partial: original.partial})
		}
	}
	return found, r.spend(t, mappedCost*len(originals))
}

func (r *Resolver) mappedOriginals(constraint typ) ([]member, *failure) {
	if constraint.node.Kind == js.TSTypeOperator && constraint.node.Text == "keyof" {
		object, failed := r.elements(constraint.with(constraint.node.Type))
		if failed != nil {
			return nil, failed
		}
		return object.members, nil
	}
	keys, failed := r.keys(constraint)
	originals := make([]member, len(keys))
	for i, key := range keys {
		originals[i].key = key
	}
	return originals, failed
}

// literal makes the type of one string.
func (t typ) literal(value string) typ {
	pair := &[2]js.Node{{Kind: js.TSLiteralType}, {Kind: js.StringLiteral, Text: js.Quote(value)}}
	pair[0].Left = &pair[1]
	return t.with(&pair[0])
}
