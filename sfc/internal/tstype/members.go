package tstype

import (
	"slices"

	"github.com/esvue/esvue/internal/js"
)

// A member is a property or a method of an object type.
type member struct {
	key       string
	value     typ      // its node is nil if there is no annotation; for a method, the return type
	signature *js.Node // nil if the member is computed, not written
	optional  bool
	partial   bool // missing from some part of a union; only noted beyond Vue
	absent    bool // picked from a type that lacks it; value is then the Pick
}

func notPicked(at typ, key string) *failure {
	return fail(at, "%q is picked from a type that is not known to have it", key)
}

// A merge is the members of one name in a union or an intersection.
type merge struct {
	kind    js.Kind
	members []member
}

// elements are the members and call signatures of an object type. Once returned, they are not changed.
type elements struct {
	members []member
	calls   []typ
	index   map[string]int // of members; nil while a scan is quicker
}

const maxScanned = 24

func (e *elements) find(key string) *member {
	if e.index == nil && len(e.members) > maxScanned {
		e.index = make(map[string]int, 2*len(e.members))
		for i := range e.members {
			e.index[e.members[i].key] = i
		}
	}
	if e.index != nil {
		if i, ok := e.index[key]; ok {
			return &e.members[i]
		}
		return nil
	}
	for i := range e.members {
		if e.members[i].key == key {
			return &e.members[i]
		}
	}
	return nil
}

// add appends a member whose key is new.
func (e *elements) add(m member) {
	if e.index != nil {
		e.index[m.key] = len(e.members)
	}
	e.members = append(e.members, m)
}

// set adds a member, or replaces the one with its key in place.
func (e *elements) set(m member) {
	if old := e.find(m.key); old != nil {
		*old = m
	} else {
		e.add(m)
	}
}

// inKeyOrder returns the members as a JavaScript object lists them: array indexes first, from the lowest.
func (e *elements) inKeyOrder() []member {
	if !slices.ContainsFunc(e.members, func(m member) bool { return js.IsArrayIndex(m.key) }) {
		return e.members
	}
	sorted := slices.Clone(e.members)
	slices.SortStableFunc(sorted, func(a, b member) int { return js.CompareKeys(a.key, b.key) })
	return sorted
}

// mergeElements joins the parts of a union or an intersection. A member is optional if any part says so.
func (r *Resolver) mergeElements(at typ, kind js.Kind, parts []*elements) (*elements, *failure) {
	if len(parts) == 1 {
		return parts[0], nil
	}
	size := 0
	for _, part := range parts {
		size += len(part.members) + len(part.calls)
	}
	if failed := r.spend(at, size); failed != nil {
		return nil, failed
	}
	all := &elements{members: make([]member, 0, size)}
	var merges map[string]*merge
	for _, part := range parts {
		all.calls = append(all.calls, part.calls...)
		for _, m := range part.members {
			old := all.find(m.key)
			if old == nil {
				all.add(m)
				continue
			}
			if old.absent || m.absent && !old.optional { // Vue stumbles over just these
				return nil, notPicked(at, m.key)
			}
			if merges[m.key] == nil {
				put(&merges, m.key, &merge{kind, []member{*old}})
			}
			merged := merges[m.key]
			merged.members = append(merged.members, m)
			*old = member{key: m.key, value: typ{scope: at.scope, merge: merged}, optional: old.optional || m.optional}
		}
	}
	if kind == js.TSUnionType && r.beyondVue {
		for i := range all.members {
			merged := merges[all.members[i].key]
			all.members[i].partial = merged == nil || len(merged.members) < len(parts)
		}
	}
	return all, nil
}
