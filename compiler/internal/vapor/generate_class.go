package vapor

import (
	"strings"

	"github.com/esvue/esvue/internal/js"
)

// A toggle is a class that a condition turns on or off.
type toggle struct {
	name      string
	condition *expr
	isNegated bool
}

// maxToggles is how many bits the runtime's integer has for them.
const maxToggles = 31

// tryClassName writes a class whose names are all known as a set of bits, which is cheap to compare.
// So class="a" :class="{ b: x }" becomes setClassName(n0, (x ? 1 : 0), " b", "a").
func (g *generator) tryClassName(op *operation) bool {
	var prefix, suffix string
	var few [4]toggle
	toggles, sawToggles := few[:0], false
	for _, value := range op.prop.values {
		value = value.current()
		text, isText := value.literal(true)
		switch {
		case isText && sawToggles:
			suffix = g.joinClasses(suffix, text)
		case isText:
			prefix = g.joinClasses(prefix, text)
		case suffix != "":
			return false
		default:
			if toggles, sawToggles = g.appendToggles(toggles, value); !sawToggles {
				return false
			}
		}
	}
	if len(toggles) == 0 || len(toggles) > maxToggles {
		return false
	}

	call := g.callOn(op, hSetClassName)
	call.placeholder = `""`
	call.next()
	for i, t := range toggles {
		if i > 0 {
			g.write(" | ")
		}
		g.writeToggle(t, 1<<i)
	}
	switch {
	case len(toggles) > 1:
		names := call.next().open("", "[", "]")
		for _, t := range toggles {
			names.text(g.Quote(g.Concat(" ", t.name)))
		}
		names.end()
	case prefix != "":
		call.text(g.Quote(g.Concat(" ", toggles[0].name)))
	default:
		call.text(g.Quote(toggles[0].name))
	}
	for _, fixed := range [...]string{prefix, suffix} {
		if fixed == "" {
			call.omit()
		} else {
			call.text(g.Quote(fixed))
		}
	}
	call.end()
	return true
}

func (g *generator) joinClasses(names, more string) string {
	if more = trimSpace(more); names == "" || more == "" {
		return names + more
	}
	return g.Concat(names, " ", more)
}

func trimSpace(text string) string { return strings.TrimFunc(text, js.IsSpace) }

// appendToggles reads { name: condition } or condition ? "name" : "".
func (g *generator) appendToggles(toggles []toggle, e *expr) (_ []toggle, ok bool) {
	if e.is(js.ConditionalExpression) {
		on, knowsOn := className(e.tree.Right)
		off, knowsOff := className(e.tree.Body)
		if !knowsOn || !knowsOff || (on == "") == (off == "") {
			return nil, false
		}
		return append(toggles, toggle{on + off, g.part(e, e.tree.Left), on == ""}), true
	}
	if !e.is(js.ObjectExpression) {
		return nil, false
	}
	for _, member := range e.tree.List {
		name, isPlain := propertyName(member)
		if !isPlain {
			return nil, false
		}
		if name = trimSpace(name); name != "" {
			toggles = append(toggles, toggle{name: name, condition: g.part(e, member.Right)})
		}
	}
	return toggles, true
}

func className(n *js.Node) (name string, known bool) {
	if n.Kind == js.StringLiteral || n.Kind == js.TemplateLiteral && len(n.List) == 1 {
		name, _ = literalText(n, true)
		return trimSpace(name), true
	}
	return "", n.Kind == js.NullLiteral || n.Kind == js.BooleanLiteral && n.Text == "false"
}

func (g *generator) writeToggle(t toggle, value int) {
	if text := t.condition.text; !t.isNegated && (text == "true" || text == "false") {
		g.writeNumber(bit(text == "true", value))
		return
	}
	opening, closing := "(", " ? "
	if t.condition.is(js.ConditionalExpression) || t.condition.is(js.AssignmentExpression) || t.condition.is(js.ArrowFunctionExpression) {
		opening, closing = "((", ") ? "
	}
	g.write(opening)
	g.writeExpr(t.condition)
	g.write(closing)
	g.writeNumber(bit(!t.isNegated, value))
	g.write(" : ")
	g.writeNumber(bit(t.isNegated, value))
	g.write(")")
}
