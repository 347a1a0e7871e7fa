package tstype

import (
	"strings"

	"github.com/esvue/esvue/internal/js"
)

// An atom is one member of a union, as far as a condition can be decided on it without a type checker.
type atom struct {
	kind  string // a keyword; "object" stands for some object type
	value string // of a literal
	exact bool   // a literal, or for "object" one particular type
	typ   typ
}

// branches resolves Checked extends Bound ? Yes : No to the types that it is the union of.
// It decides between primitive types and literals only, and never guesses.
func (r *Resolver) branches(t typ) ([]typ, *failure) {
	node := t.node
	checked, failed := r.appendAtoms(nil, t.with(node.Left))
	if failed != nil {
		return nil, failed
	}
	bound, failed := r.appendAtoms(nil, t.with(node.Type))
	if failed != nil {
		return nil, failed
	}
	if failed := r.spend(t, len(checked)*(mappedCost+len(bound))); failed != nil {
		return nil, failed
	}
	// A bare type parameter is tested one member at a time.
	distributes := node.Left.Kind == js.TSTypeReference && t.scope.hasParam(plainName(node.Left))
	var types []typ
	all := true
	for _, a := range checked {
		fits, known := a.fitsAny(bound)
		if !known {
			return nil, undecided(t)
		}
		all = all && fits
		if distributes {
			types = append(types, t.scope.bind(plainName(node.Left), a.typ).at(branch(node, fits)))
		}
	}
	if !distributes {
		types = append(types, t.with(branch(node, all)))
	}
	return types, nil
}

func branch(conditional *js.Node, holds bool) *js.Node {
	if holds {
		return conditional.Right
	}
	return conditional.Body
}

func undecided(t typ) *failure {
	return failType(t, "cannot decide a conditional type on %q without a type checker")
}

func (s *scope) hasParam(name string) bool {
	for ; s.isGeneric(); s = s.parent {
		for _, param := range s.params {
			if param.name == name {
				return true
			}
		}
	}
	return false
}

// fitsAny reports whether a is assignable to one of the bounds, if that is known.
func (a atom) fitsAny(bounds []atom) (fits, known bool) {
	known = true
	for _, bound := range bounds {
		switch {
		case bound.kind == "any", bound.kind == "unknown", bound.kind == "void" && a.kind == "undefined":
			return true, true
		case a.kind == "any", bound.kind == "object" && bound.exact:
			known = false
		case a.kind == bound.kind && (!bound.exact || a.exact && a.value == bound.value):
			return true, true
		}
	}
	return false, known
}

func (r *Resolver) appendAtoms(atoms []atom, t typ) ([]atom, *failure) {
	if failed := r.enter(t); failed != nil {
		return nil, failed
	}
	defer r.leave()
	switch node := t.node; {
	case node == nil:
		return nil, undecided(t)
	case node.Kind == js.TSKeyword:
		return appendKeywordAtoms(atoms, t), nil
	case node.Kind == js.TSLiteralType && node.Left.Kind == js.BooleanLiteral:
		return append(atoms, atom{"boolean", node.Left.Text, true, t}), nil
	case node.Kind == js.TSLiteralType && node.Left.Kind == js.NumericLiteral:
		return append(atoms, atom{"number", js.FormatNumber(js.NumberValue(node.Left)), true, t}), nil
	case node.Kind == js.TSParenthesizedType:
		return r.appendAtoms(atoms, t.with(node.Type))
	case node.Kind == js.TSUnionType:
		return r.appendAtomsOfAll(atoms, t.each(node.List), nil)
	case node.Kind == js.TSConditionalType:
		types, failed := r.branches(t)
		return r.appendAtomsOfAll(atoms, types, failed)
	case node.Kind == js.TSTypeLiteral, node.Kind == js.TSInterfaceDeclaration, node.Kind == js.TSFunctionType,
		node.Kind == js.TSArrayType, node.Kind == js.TSTupleType:
		return append(atoms, atom{"object", "", true, t}), nil
	case node.Kind == js.TSTypeReference:
		target, failed := r.reference(t)
		if failed != nil {
			return nil, failed
		}
		if target.found() {
			return r.appendAtoms(atoms, r.instantiate(target, t))
		}
	case node.Kind == js.TSLiteralType, node.Kind == js.TSTypeOperator:
		return r.appendStringAtoms(atoms, t)
	}
	return nil, undecided(t)
}

func (r *Resolver) appendAtomsOfAll(atoms []atom, types []typ, failed *failure) ([]atom, *failure) {
	for i := 0; i < len(types) && failed == nil; i++ {
		atoms, failed = r.appendAtoms(atoms, types[i])
	}
	return atoms, failed
}

func appendKeywordAtoms(atoms []atom, t typ) []atom {
	switch t.node.Text {
	case "never":
		return atoms
	case "boolean":
		for value := range strings.FieldsSeq("true false") {
			literal := &js.Node{Kind: js.TSLiteralType, Left: &js.Node{Kind: js.BooleanLiteral, Text: value}}
			atoms = append(atoms, atom{"boolean", value, true, t.with(literal)})
		}
		return atoms
	}
	return append(atoms, atom{kind: t.node.Text, typ: t})
}

func (r *Resolver) appendStringAtoms(atoms []atom, t typ) ([]atom, *failure) {
	keys, failed := r.keys(t)
	if failed == nil {
		failed = r.spend(t, mappedCost*len(keys))
	}
	if failed != nil {
		return nil, failed
	}
	for _, key := range keys {
		atoms = append(atoms, atom{"string", key, true, t.literal(key)})
	}
	return atoms, nil
}
