package vapor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/esvue/esvue/compiler/internal/core"
	"github.com/esvue/esvue/internal/base/table"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/text/casing"
)

// repeats finds what one effect reads more than once, so that it can be read once into a variable:
//
//	const _user = _ctx.user, _user_name = _user.name
//	_setProp(n0, "id", _user_name); _setProp(n0, "title", _user_name + _user.age)
type repeats struct {
	effects      []*operation
	expressions  []reading
	reads        []read
	values       table.Table[value] // variables, and members of them, by their code
	declarations []declaration
	names        table.Table[int] // that rewritten expressions use
	variables    table.Table[int]
	budget       int // of comparisons. Past it values are read again, which is as right, to keep the time linear
}

// A reading is an expression, and where its reads are in the list of all.
type reading struct {
	*expr
	first, end int
}

// A read is one mention of a value.
type read struct {
	value      int // its index
	start, end int32
	reading    int
	next       int // the index of the value's next read, or zero
}

type value struct {
	index       int
	first, last int // of its reads
	count       int
	readings    int
	isVariable  bool
	isAssigned  bool
	alias       string // what stands for it in rewritten expressions
}

// A declaration keeps a value in a variable. Rewritten expressions call it by name.
type declaration struct {
	name, variable string
	code           *expr
	value          *value // nil for a whole expression
}

// findRepeats rewrites the expressions of some effects, and returns the declarations that they then need.
func (g *generator) findRepeats(effects []*operation) []declaration {
	r := &g.repeats
	r.expressions, r.reads, r.declarations = r.expressions[:0], r.reads[:0], r.declarations[:0]
	r.values.Reset()
	for _, op := range effects {
		for _, e := range op.reads {
			e.rewritten = nil
			first := len(r.reads)
			g.collectReads(e)
			r.expressions = append(r.expressions, reading{e, first, len(r.reads)})
		}
	}
	if len(r.reads) == len(r.values.Entries) {
		return nil
	}
	r.budget = 1<<16 + 64*len(r.reads)
	r.names.Reset()
	for i := range r.values.Entries {
		if v := &r.values.Entries[i]; v.Value.isVariable {
			r.names.Add(v.Name, 0)
		}
	}
	g.declareValues()
	g.declareExpressions()

	// Plain variables come first, since the others are read through them.
	slices.SortStableFunc(r.declarations, func(a, b declaration) int { return bit(b.isVariable(), 1) - bit(a.isVariable(), 1) })
	r.variables.Reset()
	for i := range r.declarations {
		d := &r.declarations[i]
		d.variable = g.freeName(g.Concat("_", d.name), &r.variables)
		r.variables.Add(d.variable, 0)
		g.locals.Add(d.variable, 0)
	}
	return r.declarations
}

func (d declaration) isVariable() bool { return d.value != nil && d.value.isVariable }

// writeDeclarations leaves the names in scope.
func (g *generator) writeDeclarations(declarations []declaration, keyword string) {
	declared := 0
	for i, d := range declarations {
		for ; !d.isVariable() && declared < i; declared++ {
			g.scope.declare(declarations[declared].name, declarations[declared].variable, nil)
		}
		g.line(keyword, d.variable, " = ")
		g.writeExpr(d.code)
	}
	for _, d := range declarations[declared:] {
		g.scope.declare(d.name, d.variable, nil)
	}
}

func (r *repeats) note(code string, n *js.Node, isVariable, isAssigned bool) {
	at, current := len(r.reads), len(r.expressions)
	v, known := r.values.Add(code, value{index: len(r.values.Entries), first: at})
	if !known || r.reads[v.last].reading != current {
		v.readings++
	}
	if known {
		r.reads[v.last].next = at
	}
	v.count++
	v.last, v.isVariable, v.isAssigned = at, v.isVariable || isVariable, v.isAssigned || isAssigned
	mention := read{value: v.index, reading: current}
	if n != nil {
		mention.start, mention.end = n.Start, n.End
	}
	r.reads = append(r.reads, mention)
}

func isMemberNode(n *js.Node) bool {
	return n.Is(js.MemberExpression) || n.Is(js.OptionalMemberExpression) || n.Is(js.TSNonNullExpression)
}

func isCall(n *js.Node) bool { return n.Is(js.CallExpression) || n.Is(js.OptionalCallExpression) }

func isAssignment(n *js.Node) bool {
	return n.Kind == js.AssignmentExpression || n.Kind == js.UpdateExpression
}

// maxMemberSize bounds the members that are looked into: each link of a[b][c]... spells all those before it again.
const maxMemberSize = 160

func (g *generator) collectReads(e *expr) {
	r := &g.repeats
	if e.kind == exprName {
		r.note(e.text, nil, true, false)
	}
	if e.tree == nil {
		return
	}
	var lastMember *js.Node
	g.JSWalker.Identifiers(e.tree, func(id js.Ident) {
		switch {
		case !id.Reference || id.Local:
		case isMemberNode(id.Parent) && id.Parent.End-id.Parent.Start > maxMemberSize:
		case isMemberNode(id.Parent) && id.Parent != lastMember:
			lastMember = id.Parent
			first := len(r.reads)
			code := g.memberCode(e, id.Parent, true)
			if code != "" && standsAlone(id.Stack) && !slices.ContainsFunc(r.reads[first:], r.isGlobal) {
				r.note(code, id.Parent, false, slices.ContainsFunc(id.Stack, isAssignment))
			}
		case !slices.ContainsFunc(id.Stack, isMemberNode):
			r.note(id.Text, id.Node, true, slices.ContainsFunc(id.Stack, isAssignment))
		}
	})
}

func (r *repeats) isGlobal(mention read) bool {
	return core.IsAllowedGlobal(r.values.Entries[mention.value].Name)
}

// standsAlone reports whether the member at the top of a stack can be replaced: it is in no call, and ends no ?. early.
func standsAlone(stack []*js.Node) bool {
	i := len(stack) - 2
	if i >= 0 && isCall(stack[i]) {
		return false
	}
	for i >= 0 && stack[i].Kind == js.TSNonNullExpression {
		i--
	}
	return i < 0 || stack[i].Kind != js.OptionalMemberExpression || stack[i].Has(js.Optional) || stack[i].Left != stack[i+1]
}

// memberCode spells a member expression in one way, or gives "" if it is too involved. It notes the variables in it.
func (g *generator) memberCode(e *expr, n *js.Node, notes bool) string {
	var parts [4]string
	switch n.Kind {
	case js.Identifier:
		if notes {
			g.repeats.note(n.Text, n, true, false)
		}
		return n.Text
	case js.StringLiteral:
		return n.Text
	case js.NumericLiteral:
		return js.FormatNumber(js.NumberValue(n))
	case js.TSNonNullExpression:
		return g.memberCode(e, n.Left, notes)
	case js.BinaryExpression:
		left, right := g.memberCode(e, n.Left, notes), g.memberCode(e, n.Right, notes)
		if left == "" || right == "" {
			return ""
		}
		if n.Has(js.Parenthesized) {
			return g.Concat("(", left, " ", n.Text, " ", right, ")")
		}
		return g.Concat(left, " ", n.Text, " ", right)
	case js.CallExpression, js.OptionalCallExpression:
		callee, arguments := g.memberCode(e, n.Left, notes), make([]string, len(n.List))
		for i, argument := range n.List {
			arguments[i] = g.memberCode(e, argument, notes)
		}
		if callee == "" || slices.Contains(arguments, "") {
			return ""
		}
		if parts = [...]string{callee, "(", strings.Join(arguments, ", "), ")"}; n.Kind == js.OptionalCallExpression {
			parts[1] = "?.("
		}
	case js.MemberExpression, js.OptionalMemberExpression:
		parts = [...]string{g.memberCode(e, n.Left, notes), ".", g.memberCode(e, n.Right, notes && n.Has(js.Computed)), ""}
		switch {
		case parts[0] == "" || parts[2] == "":
			return ""
		case n.Has(js.Computed) && n.Has(js.Optional):
			parts[1], parts[3] = "?.[", "]"
		case n.Has(js.Computed):
			parts[1], parts[3] = "[", "]"
		case n.Has(js.Optional):
			parts[1] = "?."
		}
	}
	return g.Concat(parts[:]...)
}

// declareValues declares the variables and members that are read more than once.
func (g *generator) declareValues() {
	r := &g.repeats
	for i := range r.values.Entries {
		code, v := r.values.Entries[i].Name, &r.values.Entries[i].Value
		if v.count < 2 || v.isAssigned || core.IsAllowedGlobal(code) {
			continue
		}
		span := r.expressions[r.reads[v.first].reading].Span
		if !v.isVariable {
			v.alias = g.newAlias(code)
			r.declarations = append(r.declarations, declaration{name: v.alias, code: g.parse(code, span), value: v})
		} else if r.isWorthAVariable(v) {
			r.declarations = append(r.declarations, declaration{name: code, code: g.newExpr(exprName, code, span), value: v})
		}
	}
	for _, e := range r.expressions {
		var edits []edit
		for _, mention := range r.reads[e.first:e.end] {
			if alias := r.values.Entries[mention.value].Value.alias; alias != "" {
				edits = append(edits, edit{mention.start, mention.end, alias})
			}
		}
		if edits != nil {
			e.rewritten = g.edited(e.expr, edits)
		}
	}
}

// isWorthAVariable is false for a variable whose expressions read all the same values, since those are kept whole.
func (r *repeats) isWorthAVariable(v *value) bool {
	if v.count > v.readings {
		return true
	}
	readsOf := func(i int) []read {
		e := r.expressions[r.reads[i].reading]
		return r.reads[e.first:e.end]
	}
	first := readsOf(v.first)
	differs := false
	for i := r.reads[v.first].next; i != 0; i = r.reads[i].next {
		longer, shorter := readsOf(i), first
		if len(longer) < len(shorter) {
			longer, shorter = shorter, longer
		}
		if r.budget -= len(longer) * len(shorter); r.budget < 0 {
			return false
		}
		if len(longer) == len(shorter) {
			differs = differs || !slices.EqualFunc(longer, shorter, func(a, b read) bool { return a.value == b.value })
			continue
		}
		isNew := func(a read) bool {
			return !slices.ContainsFunc(shorter, func(b read) bool { return a.value == b.value })
		}
		if differs = true; !slices.ContainsFunc(longer, isNew) {
			return false
		}
	}
	return differs || len(first) == 1
}

// declareExpressions declares the whole expressions that are there more than once, longest first.
func (g *generator) declareExpressions() {
	r := &g.repeats
	type repeated struct {
		code  string
		first *expr
		count int
	}
	var found []repeated
	g.SeenNames.Reset()
	for i, e := range r.expressions {
		if !r.canKeep(e) {
			continue
		}
		// A negative entry is the first expression with the code, and any other an index in found.
		switch at, known := g.SeenNames.Add(e.current().text, -1-i); {
		case known && *at < 0:
			found, *at = append(found, repeated{e.current().text, r.expressions[-1-*at].expr, 2}), len(found)
		case known:
			found[*at].count++
		}
	}
	slices.SortStableFunc(found, func(a, b repeated) int {
		return cmp.Or(len(b.code)-len(a.code), int(a.first.Start-b.first.Start))
	})
	for _, f := range found {
		if r.budget -= len(r.reads) + len(r.declarations); r.budget < 0 {
			return
		}
		d := declaration{code: g.absorbValues(f.first.current(), f.code, f.count)}
		d.name = g.newAlias(f.code)
		r.declarations = append(r.declarations, d)
		for _, e := range r.expressions {
			g.replaceCode(e.expr, f.code, d.name)
		}
	}
}

func (r *repeats) canKeep(e reading) bool {
	if tree := e.current().tree; tree == nil || tree.Kind == js.Identifier || e.first == e.end {
		return false
	}
	return !slices.ContainsFunc(r.reads[e.first:e.end], func(mention read) bool {
		return r.values.Entries[mention.value].Value.isAssigned || r.isGlobal(mention)
	})
}

// absorbValues drops the declarations that only the copies of one expression need, and returns that without their aliases.
func (g *generator) absorbValues(e *expr, code string, count int) *expr {
	r := &g.repeats
	var originals map[string]string
	r.declarations = slices.DeleteFunc(r.declarations, func(d declaration) bool {
		if d.value == nil || d.value.count != count {
			return false
		}
		for i, left := d.value.first, count; left > 0; i, left = r.reads[i].next, left-1 {
			if r.expressions[r.reads[i].reading].current().text != code {
				return false
			}
		}
		if originals == nil {
			originals = map[string]string{}
		}
		originals[d.name] = d.code.text
		*r.names.Find(d.name) = released
		return true
	})
	var edits []edit
	if originals != nil && e.tree != nil {
		g.JSWalker.Identifiers(e.tree, func(id js.Ident) {
			if original := originals[id.Text]; original != "" && original != id.Text && id.Reference && !id.Local {
				edits = append(edits, edit{id.Start, id.End, original})
			}
		})
	}
	if edits != nil {
		return g.edited(e, edits)
	}
	copied := g.exprs.New()
	*copied = *e
	return copied
}

// replaceCode puts a name wherever some code is an expression of its own, outside functions.
func (g *generator) replaceCode(e *expr, code, name string) {
	now := e.current()
	if now.text == code {
		e.rewritten = g.newExpr(exprName, name, e.Span)
		return
	}
	if now.tree == nil || !strings.Contains(now.text, code) || strings.Contains(code, "?.") {
		return
	}
	var edits []edit
	js.Walk(now.tree, func(n, _ *js.Node) bool {
		if n.Kind.IsFunction() || n.Kind == js.TemplateElement || n.Kind.IsTS() && !n.Kind.IsTSWrapper() {
			return false
		}
		if n.Source(now.source) == code {
			edits = append(edits, edit{n.Start, n.End, name})
		}
		return true
	})
	if edits != nil {
		e.rewritten = g.edited(now, edits)
	}
}

type edit struct {
	start, end int32
	text       string
}

// edited applies edits to an expression. Of two that overlap, the outer one wins.
func (g *generator) edited(e *expr, edits []edit) *expr {
	slices.SortStableFunc(edits, func(a, b edit) int { return int(cmp.Or(a.start-b.start, b.end-a.end)) })
	code, at := g.Room(2*len(e.text)), e.offset
	for _, change := range edits {
		if change.start >= at {
			code, at = append(append(code, e.source[at:change.start]...), change.text...), change.end
		}
	}
	return g.parse(g.Keep(append(code, e.source[at:int(e.offset)+len(e.text)]...)), e.Span)
}

// released marks a name that is free again.
const released = -1

// newAlias makes up a name for some code, such as user_name for user.name.
func (g *generator) newAlias(code string) string {
	base := cmp.Or(g.variableName(code), "exp")
	r, name := &g.repeats, base
	for number := 1; ; number++ {
		if state, taken := r.names.Add(name, 0); !taken || *state == released {
			*state = 0
			return name
		}
		if r.budget--; r.budget < 0 { // any free number will do
			number = max(number, len(r.names.Entries))
		}
		name = g.Concat(base, "_", g.Number(number))
	}
}

// variableName keeps the letters and digits of some text, with one underscore for each run of other characters.
func (m exprMaker) variableName(text string) string {
	name := m.Room(len(text))
	for i := range len(text) {
		if c := text[i]; c != '_' && casing.IsWord(c) {
			name = append(name, c)
		} else if len(name) == 0 || name[len(name)-1] != '_' {
			name = append(name, '_')
		}
	}
	return strings.TrimSuffix(m.Keep(name), "_")
}
