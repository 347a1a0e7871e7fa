package tstype

import (
	"slices"

	"github.com/esvue/esvue/internal/js"
)

// indexed resolves Object[Index] to the types that it is the union of.
func (r *Resolver) indexed(t typ) ([]typ, *failure) {
	object, index := t.with(t.node.Left), t.with(t.node.Right)
	if isKeyword(index.node, "number") {
		return r.arrayElements(object)
	}
	var keys []string
	everyKey := isKeyword(index.node, "string")
	if !everyKey {
		var failed *failure
		if keys, failed = r.keys(index); failed != nil {
			return nil, failed
		}
	}
	found, failed := r.elements(object)
	if failed != nil {
		return nil, failed
	}
	if everyKey {
		for _, m := range found.inKeyOrder() {
			keys = append(keys, m.key)
		}
	}
	var types []typ
	for _, key := range keys {
		m := found.find(key)
		switch {
		case m == nil || m.absent || m.value.node == nil && m.value.merge == nil:
			if r.beyondVue {
				return nil, fail(t, "the indexed type is not known to have a member %q with a type", key)
			}
		case r.beyondVue && m.signature.Is(js.TSMethodSignature) && !m.signature.Has(js.Getter):
			function := *m.signature
			function.Kind = js.TSFunctionType
			types = append(types, m.value.with(&function))
		default: // for a method, Vue takes its return type
			types = append(types, m.value)
		}
	}
	return types, r.spend(t, len(keys))
}

// arrayElements resolves List[number].
func (r *Resolver) arrayElements(t typ) ([]typ, *failure) {
	if failed := r.enter(t); failed != nil {
		return nil, failed
	}
	defer r.leave()
	switch node := t.node; {
	case node.Is(js.TSArrayType):
		return []typ{t.with(node.Type)}, nil
	case node.Is(js.TSTupleType), node.Is(js.ArrayExpression) && !slices.Contains(node.List, nil):
		types := t.each(node.List)
		for i, element := range types {
			if element.node.Kind == js.TSNamedTupleMember {
				types[i].node = element.node.Type
			}
		}
		return types, r.spend(t, len(types))
	case node.Is(js.TSTypeReference) && node.TypeParams != nil &&
		(plainName(node) == "Array" || r.beyondVue && plainName(node) == "ReadonlyArray"):
		return t.each(node.TypeParams.List), nil
	case node.Is(js.TSTypeReference), r.beyondVue && isReference(node):
		target, failed := r.reference(t)
		if failed != nil {
			return nil, failed
		}
		if r.beyondVue {
			target = r.instantiate(target, t)
		}
		if target.found() {
			return r.arrayElements(target)
		}
	case r.beyondVue && (node.Is(js.TSParenthesizedType) || node.Is(js.TSTypeOperator) && node.Text == "readonly"):
		return r.arrayElements(t.with(node.Type))
	}
	return nil, failType(t, "cannot find the type of the elements of %q")
}
