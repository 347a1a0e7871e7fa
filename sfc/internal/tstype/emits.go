package tstype

import (
	"strings"

	"github.com/esvue/esvue/internal/js"
)

func (r *Resolver) emits(t typ) ([]string, *failure) {
	found := &elements{calls: []typ{t}}
	if t.node.Kind != js.TSFunctionType {
		var failed *failure
		if found, failed = r.elements(t); failed != nil {
			return nil, failed
		}
	}
	if len(found.members) > 0 && len(found.calls) > 0 {
		return nil, fail(t, "declare events either as call signatures or as properties, not as both", "")
	}
	events := found.inKeyOrder()
	if len(found.calls) > 0 {
		called := new(elements)
		for _, call := range found.calls {
			if failed := r.addCall(called, call); failed != nil {
				return nil, failed
			}
		}
		events = called.members
	}
	names := make([]string, len(events))
	for i := range events {
		names[i] = events[i].key
	}
	return names, nil
}

// addCall adds the events that the first parameter of a signature names.
func (r *Resolver) addCall(events *elements, call typ) *failure {
	if len(call.node.List) == 0 {
		return fail(call, "this signature needs the event's name as its first parameter", "")
	}
	if first := call.node.List[0]; first.Kind == js.Identifier && first.Type != nil {
		return r.addEvents(events, call.with(first.Type))
	}
	return nil
}

// addEvents adds the literals of a union. Vue looks its names up in the component, wherever they are written,
// and follows a name only if it leads straight to a literal or a union.
func (r *Resolver) addEvents(events *elements, t typ) *failure {
	if failed := r.enter(t); failed != nil {
		return failed
	}
	defer r.leave()
	if r.beyondVue {
		if keys, failed := r.keys(t); failed == nil {
			for _, key := range keys {
				events.set(member{key: key})
			}
			return nil
		}
	}
	if t.node.Is(js.TSTypeReference) {
		home := &r.own.top
		if r.beyondVue {
			home = t.scope
		}
		var failed *failure
		if t, failed = r.entity(home, t.node.Left, typeSpace); failed != nil {
			return failed
		}
	}
	switch node := t.node; {
	case node.Is(js.TSUnionType):
		for _, part := range node.List {
			if failed := r.addEvents(events, t.with(part)); failed != nil {
				return failed
			}
		}
	case node.Is(js.TSLiteralType):
		if name, ok := literalText(node.Left); ok {
			events.set(member{key: name})
		}
	}
	return nil
}

func literalText(literal *js.Node) (string, bool) {
	switch literal.Kind {
	case js.StringLiteral, js.BooleanLiteral:
		return js.StringValue(literal), true
	case js.NumericLiteral:
		return js.FormatNumber(js.NumberValue(literal)), true
	case js.BigIntLiteral:
		return strings.TrimSuffix(literal.Text, "n"), true
	}
	return "", false
}
