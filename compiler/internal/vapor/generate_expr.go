package vapor

import (
	"slices"
	"strings"

	"github.com/esvue/esvue/compiler/internal/core"
	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/js"
)

// A scope holds the local variables at a point of the code, innermost last.
type scope struct {
	variables []variable
	innermost map[string]int // one more than the index in variables
}

// A variable is a local name, and the code that reads it.
type variable struct {
	name, code string
	value      *expr // instead of code, if that has identifiers of its own
	shadowed   int
}

func (s *scope) count() int { return len(s.variables) }

func (s *scope) declare(name, code string, value *expr) {
	if s.innermost == nil {
		s.innermost = map[string]int{}
	}
	s.variables = append(s.variables, variable{name, code, value, s.innermost[name]})
	s.innermost[name] = len(s.variables)
}

// keep forgets all but the outermost count.
func (s *scope) keep(count int) {
	for _, v := range slices.Backward(s.variables[count:]) {
		if v.shadowed == 0 {
			delete(s.innermost, v.name)
		} else {
			s.innermost[v.name] = v.shadowed
		}
	}
	s.variables = s.variables[:count]
}

func (s *scope) find(name string) *variable {
	if at := s.innermost[name]; at > 0 {
		return &s.variables[at-1]
	}
	return nil
}

// An ident is an identifier of an expression that may need other code in its place.
type ident struct {
	node, parent *js.Node
	inPattern    bool // of an assignment
	isCallee     bool // of a new expression
}

func (g *generator) writeExpr(e *expr) {
	switch e = e.current(); {
	case g.isFull():
	case e.isString():
		g.writeAt(g.Quote(e.text), e.Span)
	case e.kind == exprVerbatim && e.isBlank():
		g.write("undefined")
	case e.kind == exprVerbatim, e.kind == exprName && e.isLiteral():
		g.writeAt(e.text, e.Span)
	case e.kind == exprName:
		g.writeVariable(e.text, e.spanAt(e.offset))
	case e.is(js.SequenceExpression):
		g.write("(")
		g.writeTree(e)
		g.write(")")
	default:
		g.writeTree(e)
		if e.is(js.Program) && strings.Contains(e.text, "//") { // a last comment must not swallow what follows
			g.write("\n")
		}
	}
}

// spanAt gives the place in the file of an offset in the expression's source.
func (e *expr) spanAt(offset int32) diag.Span {
	if e.isExact {
		return diag.Span{Start: e.Start + offset, End: e.End}
	}
	return e.Span
}

// writeTree copies an expression, with other code for the variables that it does not declare itself.
func (g *generator) writeTree(e *expr) {
	first := len(g.idents)
	g.JSWalker.Identifiers(e.tree, func(id js.Ident) {
		isTypedAlias := id.Parent.Is(js.Params) && (id.Type != nil || id.Has(js.Optional))
		if id.Reference && !id.Local || isTypedAlias {
			g.idents = append(g.idents, ident{id.Node, id.Parent, id.InDestructureAssignment(), id.InNewExpression()})
		}
	})
	g.writeRange(e, e.offset, e.offset+int32(len(e.text)), g.idents[first:])
	g.idents = g.idents[:first]
}

func (g *generator) writeRange(e *expr, from, to int32, idents []ident) {
	for i, id := range idents {
		if id.node.Start >= to || g.isFull() {
			break
		}
		if id.node.Start < from {
			continue
		}
		name, span := id.node.Text, e.spanAt(id.node.Start)
		binding := g.refBinding(name)
		isAssigned := id.parent.Is(js.AssignmentExpression) && id.parent.Left == id.node
		isUpdated := id.parent.Is(js.UpdateExpression)
		replaced := id.node
		if isUpdated && binding == core.BindingSetupLet {
			replaced = id.parent
		}
		g.copy(e, from, replaced.Start)
		from = replaced.End
		if id.parent.Is(js.ObjectProperty) && id.parent.Has(js.Shorthand) {
			g.write(name, ": ")
		}
		switch {
		case binding == 0, !isAssigned && !isUpdated && !id.inPattern && !id.isCallee:
			g.writeVariable(name, span)
		case binding == core.BindingSetupMaybeRef && !id.isCallee: // a constant that is written to must be a ref
			g.writeAt(name, span)
			g.write(".value")
		case isAssigned:
			g.write(g.use(hIsRef), "(", name, ") ? ", name, ".value ", id.parent.Text, " (")
			g.writeRange(e, id.parent.Right.Start, id.parent.Right.End, idents[i+1:])
			g.write(") : ")
			g.writeAt(name, span)
		case isUpdated:
			prefix, postfix := id.parent.Text, ""
			if !id.parent.Has(js.Prefix) {
				prefix, postfix = postfix, prefix
			}
			g.writeAt(g.use(hIsRef), span)
			g.write("(", name, ") ? ", prefix, name, ".value", postfix, " : ", prefix, name, postfix)
		case id.inPattern:
			g.writeAt(name, span)
		default:
			g.write("(")
			g.writeVariable(name, span)
			g.write(")")
		}
	}
	g.copy(e, from, to)
}

// refBinding gives the binding of a name if only at run time it is known whether that holds a ref.
func (g *generator) refBinding(name string) core.BindingType {
	if !g.options.Inline {
		return 0
	}
	if binding := g.bindings[name]; (binding == core.BindingSetupLet || binding == core.BindingSetupMaybeRef) && g.scope.find(name) == nil {
		return binding
	}
	return 0
}

func (g *generator) copy(e *expr, from, to int32) {
	switch {
	case from >= to:
	case g.out.Mapped && e.isExact:
		start := e.Start + from
		if end := e.Start + to; int(end) <= len(g.File.Text) && g.File.Text[start:end] == e.source[from:to] {
			g.out.Copy(g.File.Text, start, end)
			return
		}
		fallthrough
	default:
		g.writeAt(e.source[from:to], e.Span)
	}
}

// writeVariable writes the code that reads a name.
func (g *generator) writeVariable(name string, span diag.Span) {
	if local := g.scope.find(name); local != nil {
		if value := local.value; value == nil {
			g.writeAt(local.code, span)
		} else { // its default may name what it shadows
			at := g.scope.innermost[name]
			g.scope.innermost[name] = local.shadowed
			g.writeExpr(value)
			g.scope.innermost[name] = at
		}
		return
	}
	before, after := "", ""
	switch binding, inline := g.bindings[name], g.options.Inline; {
	case binding == core.BindingPropsAliased:
		before, name = "$props", g.member(g.options.Bindings.PropAliases[name], inline)
		if inline {
			before = "__props"
		}
	case inline && binding == core.BindingProps:
		before = "__props."
	case inline && binding == core.BindingSetupRef:
		after = ".value"
	case inline && binding.MayBeRef():
		before, after = g.Concat(g.use(hUnref), "("), ")"
	case inline, g.isAmbient(name):
	case binding == core.BindingProps:
		before = "$props."
	default:
		before = "_ctx."
	}
	if g.out.Mapped {
		g.writeAt(g.Concat(before, name, after), span)
	} else {
		g.write(before, name, after)
	}
}

func (g *generator) member(name string, prefersDot bool) string {
	if prefersDot && core.IsSimpleIdentifier(name) {
		return g.Concat(".", name)
	}
	return g.Concat("[", g.Quote(name), "]")
}

// isAmbient reports a name that a render function has without its component: a global, a parameter or an import.
func (g *generator) isAmbient(name string) bool {
	switch name {
	case "require", "$props", "$emit", "$attrs", "$slots":
		return true
	}
	if name[0] != '_' {
		return core.IsAllowedGlobal(name)
	}
	return g.bindings[name] == 0 && (strings.HasPrefix(name, "_imports_") || strings.HasPrefix(name, "_component_") ||
		strings.HasPrefix(name, "_directive_") || slices.Contains(g.ast.UserHelpers, name[1:]) || g.ast.Helpers.Has(core.HelperNamed(name[1:])))
}

// writeSetter writes the function with which a v-model stores a new value.
func (g *generator) writeSetter(e *expr) {
	g.write("_value => (")
	if inner := js.Unwrap(e.tree); inner != nil {
		e = g.part(e, inner)
	}
	switch name := e.text; {
	case e.kind == exprName && g.scope.find(name) != nil: // as in Vue, the variable of a loop or a slot stays as it is
		g.writeExpr(e)
	case e.kind == exprName && g.refBinding(name) != 0:
		g.writeAt(g.use(hIsRef), e.Span)
		g.write("(", name, ") ? (", name, ".value = _value) : ")
		if g.refBinding(name) == core.BindingSetupLet {
			g.write("(", name, " = _value)")
		} else {
			g.write("null")
		}
	default:
		g.writeExpr(e)
		g.write(" = _value")
	}
	g.write(")")
}

// An access is the way from a value to a variable that a pattern takes out of it.
type access struct {
	path       string
	helper     helper // getDefaultValue or getRestElement. As in Vue only the innermost applies, around the whole path
	argument   string
	hasOwnCode bool // it holds expressions of the template
}

// declarePattern makes each variable of a pattern a read from a value, so that it stays reactive.
// So with { a: [b] } and _slotProps0, b becomes _slotProps0.a[0].
func (g *generator) declarePattern(pattern *expr, value string) {
	if pattern.tree == nil {
		g.scope.declare(pattern.text, value, nil)
		return
	}
	for _, param := range pattern.tree.List {
		if param.Kind == js.AssignmentPattern && param.Left.Kind != js.Identifier {
			param = param.Left
		}
		g.declareTarget(pattern, param, access{path: value})
	}
}

func (g *generator) declareTarget(pattern *expr, n *js.Node, a access) {
	if g.limit -= len(a.path) + len(a.argument); g.isFull() { // each variable repeats the way to it
		return
	}
	switch n.Kind {
	case js.Identifier:
		if a.helper != 0 {
			name := g.use(a.helper)
			g.scope.declare(name, name, nil)
			a.path = g.Concat(name, "(", a.path, ", ", a.argument, ")")
		}
		if a.hasOwnCode {
			g.scope.declare(n.Text, "", g.parse(a.path, pattern.Span))
		} else {
			g.scope.declare(n.Text, a.path, nil)
		}
	case js.AssignmentPattern:
		a.helper, a.argument, a.hasOwnCode = hGetDefaultValue, g.Concat("() => (", n.Right.Source(pattern.source), ")"), true
		g.declareTarget(pattern, n.Left, a)
	case js.RestElement:
		g.declareTarget(pattern, n.Left, a)
	case js.ArrayPattern:
		for i, item := range n.List {
			if item == nil || g.isFull() {
				continue
			}
			inner := a
			if inner.path = g.Concat(a.path, "[", g.Number(i), "]"); item.Kind == js.RestElement {
				inner.path = g.Concat(a.path, ".slice(", g.Number(i), ")")
			}
			g.declareTarget(pattern, item, inner)
		}
	case js.ObjectPattern:
		g.declareMembers(pattern, n, a)
	}
}

func (g *generator) declareMembers(pattern *expr, object *js.Node, a access) {
	var few [8]string
	keys, hasComputed := few[:0], false
	for _, member := range object.List {
		if g.isFull() {
			return
		}
		inner := a
		if member.Kind == js.RestElement {
			inner.helper, inner.argument = hGetRestElement, g.Concat("[", strings.Join(keys, ", "), "]")
			inner.hasOwnCode = a.hasOwnCode || hasComputed
			g.declareTarget(pattern, member, inner)
			continue
		}
		name, isPlain := propertyName(member)
		if isPlain {
			keys, inner.path = append(keys, g.Quote(name)), g.Concat(a.path, g.member(name, member.Left.Kind == js.Identifier))
		} else {
			key := member.Left.Source(pattern.source)
			keys, inner.path = append(keys, key), g.Concat(a.path, "[", key, "]")
			inner.hasOwnCode, hasComputed = true, true
		}
		g.declareTarget(pattern, member.Right, inner)
	}
}
