package vapor

import (
	"strings"

	"github.com/esvue/esvue/internal/js"
)

// A row holds the effects that a keyed loop takes out of its block.
type row struct {
	loop *operation
	// selectors compare the key with one value, as item.id === chosen does. A change of that updates two rows, not all.
	selectors []selector
	// keyed read nothing but the key, which a row keeps for life.
	keyed []*operation
}

type selector struct {
	effect   *operation
	value    *expr
	variable string
}

func (g *generator) writeLoop(op *operation) {
	outer := g.scope.count()
	params := g.enterLoop(op.loop)
	lifted := g.liftEffects(op, outer)
	g.leaveScope(outer)
	var selectors []selector
	if lifted != nil {
		selectors = lifted.selectors
	}
	for i := range selectors {
		s := &selectors[i]
		s.variable = g.Concat("_selector", g.Number(int(op.target-1)))
		if len(selectors) > 1 {
			s.variable = g.Concat(s.variable, "_", g.Number(i))
		}
		g.line("const ", s.variable, " = ", g.use(hCreateSelector), "(")
		g.writeGetter(s.value)
		g.write(")")
	}

	g.declareNode(op.target)
	call := g.call(hCreateFor)
	call.placeholder = "undefined"
	call.getter(op.value)
	g.enterLoop(op.loop)
	call.next().writeFunction(op.body, params, lifted)
	g.leaveScope(outer)
	call.callback(op.loop, op.key)
	call.number(loopFlags(op))
	call.end()
	for _, s := range selectors {
		g.line()
		g.writeNode(op.target)
		g.write(".onReset(", s.variable, ".reset)")
	}
}

func loopFlags(op *operation) int {
	const fastRemove, isComponent, isOnce, isSingleNode, isFragment, isSlotRoot, isWrapped = 1, 2, 4, 8, 16, 32, 64
	flags := bit(op.has(onlyChild), fastRemove) | bit(op.has(componentRows), isComponent) | bit(op.has(once), isOnce) |
		bit(op.has(slotRoot), isSlotRoot) | bit(op.has(wrappedRows), isWrapped)
	if len(op.body.returns) != 1 {
		return flags
	}
	switch only := op.body.returns[0]; {
	case only.creation == nil:
		return flags | bit(!op.has(componentRows), isSingleNode)
	case only.creation.kind == opComponent:
		return flags | bit(only.creation.isDynamicComponent(), isFragment)
	case only.creation.kind == opIf && only.creation.has(once):
		return flags
	}
	return flags | isFragment
}

// enterLoop declares a loop's aliases as reads of the refs that its rows are given, and returns those parameters.
func (g *generator) enterLoop(names *aliases) (params string) {
	depth := g.Number(g.scopes)
	g.scopes++
	for i, prefix := range [...]string{"_for_item", "_for_key", "_for_index"} {
		param := g.Concat(prefix, depth)
		switch {
		case i == 0:
			params = param
		case names[i] != nil:
			params = g.Concat(params, ", ", param)
		case i == 1 && names[2] != nil:
			params = g.Concat(params, ", _")
		}
		if names[i] != nil {
			g.declareBase(names[i], param)
			g.declarePattern(names[i], g.Concat(param, ".value"))
		}
	}
	return params
}

// declareBase declares the parameter that a pattern is read from, which its defaults and computed keys come to name.
func (g *generator) declareBase(pattern *expr, param string) {
	if pattern.tree != nil {
		g.scope.declare(param, param, nil)
	}
}

func (g *generator) leaveScope(outer int) {
	g.scope.keep(outer)
	g.scopes--
}

// callback writes a function from the plain values of a loop's aliases to an expression, or omits it for nil.
func (s *sequence) callback(names *aliases, result *expr) {
	if result == nil {
		s.omit()
		return
	}
	g := s.next()
	outer := g.scope.count()
	count := 0
	for i, alias := range names {
		if alias == nil {
			continue
		}
		if count = i + 1; alias.tree == nil {
			g.scope.declare(alias.text, alias.text, nil)
		}
		for _, id := range js.AppendBindings(nil, alias.tree) {
			g.scope.declare(id.Text, id.Text, nil)
		}
	}
	params := g.open("", "(", ") => (")
	for i, alias := range names[:count] {
		if alias == nil {
			params.text("__"[:i+1])
		} else {
			params.expr(alias)
		}
	}
	params.end()
	g.writeExpr(result)
	g.write(")")
	g.scope.keep(outer)
}

// liftEffects returns nil if no effect can be lifted. The loop's own variables are those past outer in the scope.
func (g *generator) liftEffects(loop *operation, outer int) *row {
	if loop.key == nil {
		return nil
	}
	var selectors []selector
	var keyed []*operation
	for op := loop.body.effects.first; op != nil; op = op.next {
		if len(op.reads) != 1 || op.reads[0].tree == nil {
			continue
		}
		e := op.reads[0]
		if value := g.selectedValue(e, loop.key.text, outer); value != nil {
			selectors = append(selectors, selector{effect: op, value: g.part(e, value)})
			op.set(lifted, true)
		} else if readsOnly(e.tree, e.source, loop.key.text) {
			keyed = append(keyed, op)
			op.set(lifted, true)
		}
	}
	if selectors == nil && keyed == nil {
		return nil
	}
	return &row{loop, selectors, keyed}
}

// selectedValue returns what the key is compared with, if an expression depends on that one comparison alone.
func (g *generator) selectedValue(e *expr, key string, outer int) *js.Node {
	if !strings.Contains(e.text, "===") {
		return nil
	}
	var keyNode, value *js.Node
	count := 0
	js.Walk(e.tree, func(n, _ *js.Node) bool {
		if n.Kind != js.BinaryExpression || n.Text != "===" {
			return true
		}
		for _, sides := range [...][2]*js.Node{{n.Left, n.Right}, {n.Right, n.Left}} {
			if sides[0].Source(e.source) != key || readsOnly(sides[1], e.source, key) {
				continue
			}
			if !g.anyVariable(sides[1], func(id *js.Node) bool { return g.scope.innermost[id.Text] > outer }) {
				keyNode, value = sides[0], sides[1]
				count++
			}
		}
		return count < 2
	})
	if count != 1 || g.anyVariable(e.tree, func(id *js.Node) bool { return id.Start != keyNode.Start && id.Start != value.Start }) {
		return nil
	}
	return value
}

func (g *generator) anyVariable(root *js.Node, test func(id *js.Node) bool) (found bool) {
	g.JSWalker.Identifiers(root, func(id js.Ident) { found = found || id.Reference && !id.Local && test(id.Node) })
	return found
}

// readsOnly reports code that has no identifier outside of a key's.
func readsOnly(root *js.Node, source, key string) bool {
	only := true
	js.Walk(root, func(n, _ *js.Node) bool {
		if !only || n.Source(source) == key {
			return false
		}
		only = n.Kind != js.Identifier
		return true
	})
	return only
}

func (g *generator) writeLifted(r *row) {
	for _, s := range r.selectors {
		g.line(s.variable, "(")
		g.writeExpr(r.loop.key)
		g.write(", () => {")
		g.indent++
		g.line()
		g.writeOperation(s.effect)
		g.indent--
		g.line("})")
	}
	for _, op := range r.keyed {
		g.line()
		g.writeOperation(op)
	}
}
