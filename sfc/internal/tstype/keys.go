package tstype

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/esvue/esvue/internal/js"
)

// keys resolves a type to the strings in it, in order and with repeats. The caller may change the list.
func (r *Resolver) keys(t typ) ([]string, *failure) { return r.appendKeys(nil, t) }

func (r *Resolver) appendKeys(keys []string, t typ) ([]string, *failure) {
	if failed := r.enter(t); failed != nil {
		return nil, failed
	}
	defer r.leave()
	switch node := t.node; {
	case node == nil:
		return nil, notFinite(t)
	case node.Kind == js.StringLiteral:
		return append(keys, js.StringValue(node)), nil
	case node.Kind == js.TSLiteralType:
		return r.appendKeys(keys, t.with(node.Left))
	case node.Kind == js.TSUnionType:
		return r.appendKeysOfAll(keys, t.each(node.List), nil)
	case node.Kind == js.TemplateLiteral:
		more, failed := r.templateKeys(t)
		return append(keys, more...), failed
	case node.Kind == js.TSTypeReference, r.beyondVue && isReference(node):
		return r.appendReferencedKeys(keys, t)
	case r.beyondVue:
		return r.appendKeysBeyondVue(keys, t)
	}
	return nil, notFinite(t)
}

func notFinite(t typ) *failure { return failType(t, "cannot reduce %q to a fixed list of keys") }

// appendKeysOfAll passes on a failure to find the types.
func (r *Resolver) appendKeysOfAll(keys []string, types []typ, failed *failure) ([]string, *failure) {
	for i := 0; i < len(types) && failed == nil; i++ {
		keys, failed = r.appendKeys(keys, types[i])
	}
	return keys, failed
}

func (r *Resolver) appendReferencedKeys(keys []string, t typ) ([]string, *failure) {
	target, failed := r.reference(t)
	switch {
	case failed != nil:
		return nil, failed
	case !target.found():
		more, failed := r.utilityKeys(t)
		return append(keys, more...), failed
	case r.beyondVue:
		target = r.instantiate(target, t)
	}
	return r.appendKeys(keys, target)
}

func (r *Resolver) appendKeysBeyondVue(keys []string, t typ) ([]string, *failure) {
	node := t.node
	switch node.Kind {
	case js.NumericLiteral:
		return append(keys, js.FormatNumber(js.NumberValue(node))), nil
	case js.TSParenthesizedType:
		return r.appendKeys(keys, t.with(node.Type))
	case js.TSIndexedAccessType:
		types, failed := r.indexed(t)
		return r.appendKeysOfAll(keys, types, failed)
	case js.TSConditionalType:
		types, failed := r.branches(t)
		return r.appendKeysOfAll(keys, types, failed)
	case js.TSIntersectionType:
		more, failed := r.commonKeys(t, t.each(node.List))
		return append(keys, more...), failed
	case js.TSEnumDeclaration:
		var values []typ
		for _, part := range r.parts(t) {
			for _, m := range part.List {
				if m.Right == nil {
					return nil, notFinite(t)
				}
				values = append(values, t.with(m.Right))
			}
		}
		return r.appendKeysOfAll(keys, values, nil)
	}
	if isKeyword(node, "never") {
		return keys, nil
	}
	if node.Kind == js.TSTypeOperator && node.Text == "keyof" {
		return r.appendKeysOf(keys, t.with(node.Type))
	}
	return nil, notFinite(t)
}

func (r *Resolver) appendKeysOf(keys []string, object typ) ([]string, *failure) {
	found, failed := r.elements(object)
	if failed != nil {
		return nil, failed
	}
	for _, m := range found.members {
		if !m.partial {
			keys = append(keys, m.key)
		}
	}
	return keys, r.spend(object, len(found.members))
}

// commonKeys returns the keys that all the types hold. The type string holds every key.
func (r *Resolver) commonKeys(at typ, types []typ) ([]string, *failure) {
	types = slices.DeleteFunc(types, func(t typ) bool { return isKeyword(t.node, "string") })
	if len(types) == 0 {
		return nil, notFinite(at)
	}
	keys, failed := r.keys(types[0])
	for i := 1; i < len(types) && failed == nil; i++ {
		var others []string
		others, failed = r.keys(types[i])
		kept := newKeySet(others)
		keys = slices.DeleteFunc(keys, func(key string) bool { return !kept.has(key) })
	}
	return keys, failed
}

// utilityKeys resolves a reference that nothing declares.
func (r *Resolver) utilityKeys(t typ) ([]string, *failure) {
	name, first, second := plainName(t.node), t.argument(0), t.argument(1)
	switch {
	case name == "Extract" && second.found() && r.beyondVue:
		return r.commonKeys(t, []typ{second, first})
	case name == "Extract" && second.found():
		return r.keys(second)
	case name == "Exclude" && second.found():
		excluded, failed := r.keys(second)
		if failed != nil {
			return nil, failed
		}
		keys, failed := r.keys(first)
		return slices.DeleteFunc(keys, newKeySet(excluded).has), failed
	}
	change := caseChange(name)
	if change == nil || !first.found() {
		return nil, r.notFound(t, "cannot find the type %q, or reduce it to a fixed list of keys")
	}
	keys, failed := r.keys(first)
	for i := 0; i < len(keys) && failed == nil; i++ {
		keys[i] = change(keys[i])
		failed = r.spend(t, keyCost(len(keys[i])))
	}
	return keys, failed
}

// keyCost is the steps that making a key of that many bytes counts for.
func keyCost(size int) int { return 1 + size/16 }

func caseChange(name string) func(string) string {
	switch name {
	case "Uppercase":
		return strings.ToUpper
	case "Lowercase":
		return strings.ToLower
	case "Capitalize":
		return func(s string) string { return changeFirst(s, strings.ToUpper) }
	case "Uncapitalize":
		return func(s string) string { return changeFirst(s, strings.ToLower) }
	}
	return nil
}

func changeFirst(s string, change func(string) string) string {
	_, size := utf8.DecodeRuneInString(s)
	return change(s[:size]) + s[size:]
}

// templateKeys returns each string that a template literal type can spell.
func (r *Resolver) templateKeys(t typ) ([]string, *failure) {
	parts := t.node.List
	keys := []string{parts[0].Text}
	for i := 1; i+1 < len(parts); i += 2 {
		choices, failed := r.keys(t.with(parts[i]))
		if failed != nil {
			return nil, failed
		}
		var longer []string
		for _, start := range keys {
			for _, choice := range choices {
				if failed := r.spend(t, keyCost(len(start)+len(choice)+len(parts[i+1].Text))); failed != nil {
					return nil, failed
				}
				longer = append(longer, start+choice+parts[i+1].Text)
			}
		}
		keys = longer
	}
	return keys, nil
}

// A keySet is a sorted list of keys.
type keySet []string

// newKeySet takes over keys.
func newKeySet(keys []string) keySet {
	slices.Sort(keys)
	return keys
}

func (s keySet) has(key string) bool {
	_, found := slices.BinarySearch(s, key)
	return found
}
