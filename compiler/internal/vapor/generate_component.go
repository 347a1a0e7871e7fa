package vapor

import (
	"slices"
	"strings"

	"github.com/esvue/esvue/compiler/internal/core"
	"github.com/esvue/esvue/internal/text/splice"
)

func (g *generator) writeComponent(op *operation) {
	// The variables that are declared ahead of a component are numbered after those inside its slots.
	var slots *splice.Buffer
	var caches []string
	if len(op.slots) > 0 && (hasInlineHandler(op) || slices.ContainsFunc(op.slots, (*slot).isCached)) {
		slots = g.writeApart(func() { g.writeSlots(op.slots, &caches) })
	}
	g.declareHandlers(op)
	if len(caches) > 0 {
		g.line("let ", strings.Join(caches, ", "))
	}

	g.declareNode(op.target)
	inPlace := op.has(asset) && op.has(inRootBlock) && g.isUsedOnce(op.name)
	call := g.callComponent(op, inPlace)
	call.props(op.groups)
	switch {
	case slots != nil:
		call.next().out.Append(slots)
		g.spare = append(g.spare, slots)
	case len(op.slots) > 0:
		call.next().writeSlots(op.slots, &caches)
	default:
		call.omit()
	}
	if op.isDynamicComponent() {
		const isRoot, isOnce, isSlotRoot, namespaceShift = 1, 2, 4, 3
		call.number(bit(op.has(singleRoot), isRoot) | bit(op.has(once), isOnce) | bit(op.has(slotRoot), isSlotRoot) | int(op.namespace)<<namespaceShift)
		call.getter(op.key)
		call.end()
		return
	}
	call.flag(op.has(singleRoot))
	call.flag(op.has(once))
	if inPlace {
		call.flag(strings.HasSuffix(op.name, selfSuffix))
	}
	if op.has(asset) || op.value != nil { // it may turn out to be an element
		call.number(int(op.namespace))
	}
	call.end()
}

// writeApart returns what write writes.
func (g *generator) writeApart(write func()) *splice.Buffer {
	var apart *splice.Buffer
	if last := len(g.spare) - 1; last >= 0 {
		apart, g.spare = g.spare[last], g.spare[:last]
	} else {
		apart = new(splice.Buffer)
	}
	apart.Reset(g.out.Mapped)
	written := len(g.out.Bytes)
	g.out, *apart, g.limit = *apart, g.out, g.limit-written
	write()
	g.out, *apart, g.limit = *apart, g.out, g.limit+written
	return apart
}

// callComponent starts the call that makes a component, up to what names it.
func (g *generator) callComponent(op *operation, inPlace bool) sequence {
	start := func(h helper) sequence {
		g.writeAt(g.use(h), op.Span)
		return g.open("", "(", ")")
	}
	var call sequence
	switch {
	case op.has(plainElement):
		call = start(hCreatePlainElement)
		call.text(g.Quote(op.name))
	case op.isDynamicComponent():
		call = start(hCreateDynamicComponent)
		call.getter(op.value)
	case op.value != nil:
		call = start(hCreateComponentWithFallback)
		call.next().write(g.use(hResolveDynamicComponent), "(", g.Quote(op.value.text), ")")
	case inPlace:
		call = start(hCreateAssetComponent)
		call.text(g.Quote(strings.TrimSuffix(op.name, selfSuffix)))
	case op.has(asset):
		call = start(hCreateComponentWithFallback)
		call.text(g.AssetID("_component_", op.name))
	default:
		call = start(hCreateComponent)
		if builtIn := builtInComponent(op.name); builtIn != 0 {
			call.text(g.use(builtIn))
		} else {
			call.next().writeVariable(op.name, op.Span)
		}
	}
	return call
}

func isInlineHandler(p *prop) bool { return p.isHandler && !p.values[0].isMember() }

func hasInlineHandler(op *operation) bool {
	return len(op.groups) > 0 && slices.ContainsFunc(op.groups[0].props, isInlineHandler)
}

// declareHandlers puts a component's inline handlers in variables, so that each getter returns the same function.
func (g *generator) declareHandlers(op *operation) {
	if len(op.groups) == 0 {
		return
	}
	for _, p := range op.groups[0].props {
		if !isInlineHandler(p) {
			continue
		}
		p.variable = g.variableName(g.Concat("_on_", p.key.text))
		count, _ := g.handlers.Add(p.variable, 0)
		if *count++; *count > 1 {
			p.variable = g.Concat(p.variable, g.Number(*count-1))
		}
		g.line("const ", p.variable, " = ")
		g.writeHandler(p.values[0], true)
	}
}

// props writes the props of a component or an outlet: an object of getters, with other sources under "$".
func (s *sequence) props(groups []propGroup) {
	if len(groups) == 0 {
		s.omit()
		return
	}
	g := s.next()
	object := g.openLines("{", "}")
	if first := groups[0]; first.object == nil && first.computed == nil {
		g.writeProps(&object, first.props)
		groups = groups[1:]
	}
	if slices.ContainsFunc(groups, propGroup.hasContent) {
		object.text("$: ")
		sources := g.openLines("[", "]")
		for _, group := range groups {
			if group.hasContent() {
				sources.next().writePropSource(group)
			}
		}
		sources.end()
	}
	object.end()
}

func (group propGroup) hasContent() bool {
	return len(group.props) > 0 || group.computed != nil || group.object != nil
}

func (g *generator) writePropSource(group propGroup) {
	switch p := group.computed; {
	case group.isHandlers:
		g.write("() => (", g.use(hToHandlers), "(")
		g.writeExpr(group.object)
		g.write("))")
	case group.object != nil:
		g.writeGetter(group.object)
	case p == nil:
		object := g.openLines("{", "}")
		g.writeProps(&object, group.props)
		object.end()
	default:
		object := g.open("() => ", "({ ", " })")
		if object.next().writePropKey(p); p.isHandler {
			g.writeListener(p)
		} else {
			g.writeValues(p.values)
		}
		if p.isModel {
			object.text(`["onUpdate:" + (`)
			g.writeExpr(p.key)
			g.write(")]: ")
			g.writeListener(p)
		}
		if len(p.modifiers) > 0 {
			object.text("[(")
			g.writeExpr(p.key)
			g.write(`) + "Modifiers"]: `)
			g.writeNames(p.modifiers)
		}
		object.end()
	}
}

// An entry is the listener of a prop or of a v-model. Those of one name become one array, where the first stands.
type entry struct {
	prop       *prop
	name       string // empty for all but the first
	next, last int    // indexes of entries of that name
}

func (g *generator) writeProps(object *sequence, props []*prop) {
	entries := g.groupListeners(props)
	at := 0
	for _, p := range props {
		if !p.isHandler {
			object.next().writePropKey(p)
			g.writePropValue(p)
		}
		if !p.isHandler && !p.isModel {
			continue
		}
		if first := entries[at]; first.name != "" {
			object.next().writeKey(first.name)
			g.write(": () => ")
			list := g.open("", "", "")
			if first.next != 0 {
				list = g.open("", "[", "]")
			}
			list.next().writeListener(p)
			for i := first.next; i != 0; i = entries[i].next {
				list.next().writeListener(entries[i].prop)
			}
			list.end()
		}
		at++
		if len(p.modifiers) > 0 {
			object.next().writeKey(core.ModifiersProp(p.key.text, true))
			g.write(": ")
			g.writeNames(p.modifiers)
		}
	}
}

func (g *generator) groupListeners(props []*prop) []entry {
	g.entries = g.entries[:0]
	g.SeenNames.Reset()
	for _, p := range props {
		e := entry{prop: p, last: len(g.entries)}
		switch {
		case p.isHandler:
			e.name = g.handlerName(p)
		case p.isModel:
			e.name = g.updateName(p.key.text)
		default:
			continue
		}
		if at, repeated := g.SeenNames.Add(e.name, e.last); repeated {
			first := &g.entries[*at]
			g.entries[first.last].next = e.last
			first.last, e.name = e.last, ""
		}
		g.entries = append(g.entries, e)
	}
	return g.entries
}

func (g *generator) writePropValue(p *prop) {
	opening, closing := "() => (", ")"
	if len(p.values) == 1 && !p.isModel && p.values[0].isData() {
		opening, closing = "", ""
	}
	if p.isDisplay {
		opening, closing = g.Concat(opening, g.use(hToDisplayString), "("), g.Concat(")", closing)
	}
	g.write(opening)
	g.writeValues(p.values)
	g.write(closing)
}

func (g *generator) writeListener(p *prop) {
	if p.isModel {
		g.writeSetter(p.values[0])
		return
	}
	g.writeGuarded(p, hWithModifiers, hWithKeys, func() {
		if p.variable != "" {
			g.write(p.variable)
		} else {
			g.writeHandler(p.values[0], false)
		}
	})
}

// isCached reports a slot whose function is kept in a variable, so that it stays the same while its name or condition changes.
func (s *slot) isCached() bool { return !s.isStatic() && s.loop == nil }

// writeSlots adds the variables that it needs to caches.
func (g *generator) writeSlots(slots []*slot, caches *[]string) {
	if first := slots[0]; len(slots) == 1 && first.isStatic() && first.name.text == "default" {
		g.writeSlotFunction(first.body, true)
		return
	}
	object := g.openLines("{", "}")
	if slots = g.writeStaticSlots(&object, slots); len(slots) > 0 {
		object.text("$: ")
		sources := g.openLines("[", "]")
		for len(slots) > 0 {
			switch s := slots[0]; {
			case s.isStatic():
				run := sources.next().openLines("{", "}")
				slots = g.writeStaticSlots(&run, slots)
				run.end()
				continue
			case s.loop != nil:
				sources.next().writeSlotLoop(s)
			default:
				sources.next().writeDynamicSlot(s, caches)
			}
			slots = slots[1:]
		}
		sources.end()
	}
	object.end()
}

// writeStaticSlots writes the static slots at the start of a list, and returns the rest.
func (g *generator) writeStaticSlots(object *sequence, slots []*slot) []*slot {
	count := 0
	for count < len(slots) && slots[count].isStatic() {
		count++
	}
	sortSlots(slots[:count])
	for _, s := range slots[:count] {
		object.next().write(g.Quote(s.name.text), ": ")
		g.writeSlotFunction(s.body, true)
	}
	return slots[count:]
}

func (g *generator) writeDynamicSlot(s *slot, caches *[]string) {
	g.write("() => (")
	for ; s != nil; s = s.otherwise {
		if s.condition != nil {
			g.write("(")
			g.writeExpr(s.condition)
			g.write(") ? ")
		}
		cache := g.freeName("s", &g.locals)
		g.locals.Add(cache, 0)
		*caches = append(*caches, cache)
		g.write("{ name: ")
		g.writeExpr(s.name)
		g.write(", fn: ", cache, " || (", cache, " = ")
		g.writeSlotFunction(s.body, false)
		g.write(") }")
		if s.condition == nil {
			g.write(")")
			return
		}
		g.write(" : ")
	}
	g.write("void 0)")
}

func (g *generator) writeSlotLoop(s *slot) {
	call := g.call(hCreateForSlots)
	call.getter(s.source)
	outer := g.scope.count()
	call.next().write("(", g.enterLoop(s.loop), ") => ")
	g.writeSlotFunction(s.body, false)
	g.leaveScope(outer)
	call.callback(s.loop, s.name)
	call.callback(s.loop, s.key)
	call.end()
}

// writeSlotFunction with isStatic tells the runtime of a slot that may come out empty. It expects that of all others.
func (g *generator) writeSlotFunction(b *block, isStatic bool) {
	outer, scopes, inSlot, param := g.scope.count(), g.scopes, g.inSlot, ""
	if b.params != nil {
		if param = b.params.text; b.params.tree != nil {
			param = g.Concat("_slotProps", g.Number(g.scopes))
			g.scopes++
		}
		g.declareBase(b.params, param)
		g.declarePattern(b.params, param)
	}
	g.inSlot = true
	b.markSlotRoots(false)
	if isStatic && !b.hasStableRoot() {
		g.write(g.use(hExtend), "(")
		g.writeFunction(b, param, nil)
		g.write(", { _: 1 })")
	} else {
		g.writeFunction(b, param, nil)
	}
	g.scope.keep(outer)
	g.scopes, g.inSlot = scopes, inSlot
}

func (g *generator) writeOutlet(op *operation) {
	const noSlotted, isOnce, isForwarded, sharesFallback = 1, 2, 4, 8
	g.writeAt(g.use(hCreateSlot), op.Span)
	call := g.open("", "(", ")")
	flags := bit(g.options.ScopeID != "" && g.options.NoSlotted, noSlotted) | bit(op.has(once), isOnce) |
		bit(op.has(slotRoot), isForwarded) | bit(op.has(sharedFallback), sharesFallback)
	switch name := op.value; {
	case name != nil && !name.isString():
		call.getter(name)
	case name != nil && name.text != "default":
		call.expr(name)
	case len(op.groups) > 0 || op.body != nil || flags != 0:
		call.text(`"default"`)
	}
	call.props(op.groups)
	if op.body == nil {
		call.omit()
	} else {
		if g.inSlot {
			op.body.markSlotRoots(false)
		}
		call.next().writeFunction(op.body, "", nil)
	}
	call.number(flags)
	call.end()
}
