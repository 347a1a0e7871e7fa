package vapor

import (
	"strings"

	"github.com/esvue/esvue/compiler/internal/core"
	"github.com/esvue/esvue/compiler/internal/htmlspec"
	"github.com/esvue/esvue/internal/js"
)

// writeOperation writes an operation on a node that exists, as an expression or a declaration.
func (g *generator) writeOperation(op *operation) {
	switch op.kind {
	case opSetProp:
		g.writeSetProp(op)
	case opSetDynamicProps:
		g.writeSetDynamicProps(op)
	case opSetText:
		g.writeSetText(op)
	case opGetTextChild:
		g.write("const x")
		g.writeNumber(int(op.target - 1))
		g.write(" = ")
		call := g.callOn(op, hTxt)
		call.end()
	case opSetHTML:
		g.writeSet(op, hSetHTML)
	case opSetDynamicEvents:
		g.writeSet(op, hSetDynamicEvents)
	case opSetBlockKey:
		g.writeSet(op, hSetBlockKey)
	case opSetEvent:
		g.writeSetEvent(op)
	case opSetRef:
		g.writeSetRef(op)
	case opInsert:
		call := g.callOn(op, hInsert)
		call.node(op.parent)
		call.node(op.anchor)
		call.end()
	case opShow:
		call := g.callDirective(op, hApplyVShow)
		call.getter(op.value)
		call.end()
	}
}

func (g *generator) writeSet(op *operation, setter helper) {
	call := g.callOn(op, setter)
	call.expr(op.value)
	call.end()
}

func (g *generator) writeSetText(op *operation) {
	g.writeAt(g.use(hSetText), op.Span)
	if op.has(ofTextChild) {
		g.write("(x")
	} else {
		g.write("(n")
	}
	g.writeNumber(int(op.target - 1))
	separator := ", "
	for _, part := range op.values {
		g.write(separator)
		separator = " + "
		if _, isText := part.literal(true); isText {
			g.writeExpr(part)
		} else {
			g.write(g.use(hToDisplayString), "(")
			g.writeExpr(part)
			g.write(")")
		}
	}
	g.write(")")
}

func (g *generator) writeSetProp(op *operation) {
	p, isSVG := op.prop, htmlspec.IsSVGTag(op.name)
	setter := setterOf(op.name, p.key.text, p.mode, isSVG)
	if setter == hSetClass && !isSVG && g.tryClassName(op) {
		return
	}
	call := g.callOn(op, setter)
	if setter == hSetAttr || setter == hSetProp || setter == hSetDOMProp {
		call.expr(p.key)
	}
	call.next().writeValues(p.values)
	call.flag(isSVG && (setter == hSetAttr || setter == hSetClass))
	call.end()
}

func setterOf(tag, name string, mode byte, isSVG bool) helper {
	switch {
	case mode == '^':
		return hSetAttr
	case name == "class":
		return hSetClass
	case name == "style":
		return hSetStyle
	case name == "innerHTML":
		return hSetHTML
	case name == "textContent":
		return hSetElementText
	case name == "value" && tag != "progress" && !strings.Contains(tag, "-"):
		return hSetValue
	case mode == '.', isARIAProperty(name):
		return hSetDOMProp
	case isSVG, strings.Contains(name, "-"), htmlspec.NeedsAttribute(tag, name):
		return hSetAttr
	}
	return hSetProp
}

func isARIAProperty(name string) bool {
	_, rest, _ := strings.Cut(name, "aria")
	return rest != "" && 'A' <= rest[0] && rest[0] <= 'Z'
}

func (g *generator) writeValues(values []*expr) {
	if len(values) == 1 {
		g.writeExpr(values[0])
		return
	}
	list := g.open("", "[", "]")
	for _, value := range values {
		list.expr(value)
	}
	list.end()
}

func (g *generator) writeSetDynamicProps(op *operation) {
	call := g.callOn(op, hSetDynamicProps)
	sources := call.next().open("", "[", "]")
	for _, group := range op.groups {
		if group.object != nil {
			sources.expr(group.object)
			continue
		}
		object := sources.next().open("", "{ ", " }")
		for _, p := range group.props {
			object.next().writePropKey(p)
			g.writeValues(p.values)
		}
		object.end()
	}
	sources.end()
	call.flag(htmlspec.IsSVGTag(op.name))
	call.end()
}

// writePropKey writes the key of a prop in an object, and the colon.
func (g *generator) writePropKey(p *prop) {
	switch {
	case p.key.isString() && p.isHandler:
		g.writeKey(g.handlerName(p))
	case p.key.isString():
		g.writeKey(p.key.text)
	default:
		opening, closing := "(", ")"
		switch {
		case p.isHandler:
			opening = g.Concat(g.use(hToHandlerKey), "(")
			if suffix := g.OptionSuffix(p.events); suffix != "" {
				closing = g.Concat(") + ", g.Quote(suffix))
			}
		case p.camelize:
			opening, closing = g.Concat(g.use(hCamelize), "(("), `) || "")`
		case p.mode != 0:
			opening, closing = "((", `) || "")`
		}
		g.write("[")
		if p.mode != 0 {
			g.write(`"`, string(p.mode), `" + `)
		}
		g.write(opening)
		g.writeExpr(p.key)
		g.write(closing, "]")
	}
	g.write(": ")
}

func (g *generator) writeSetEvent(op *operation) {
	p, listen := op.prop, hOn
	switch {
	case !p.key.isString():
		listen = hOnBinding
	case op.has(delegated):
		listen = hDelegate
		if g.delegates.Add(p.key.text, struct{}{}); !op.has(sharesDelegate) {
			g.writeDelegate(op)
			return
		}
	}
	call := g.callOn(op, listen)
	if instead := clickReplacement(p); instead != "" && !p.key.isString() {
		call.text("(")
		g.writeExpr(p.key)
		g.write(`) === "click" ? "`, instead, `" : (`)
		g.writeExpr(p.key)
		g.write(")")
	} else {
		call.expr(p.key)
	}
	call.next().writeGuarded(p, hWithModifiers, hWithKeys, func() { g.writeHandler(p.values[0], true) })
	call.names(p.events.Options)
	call.end()
}

// writeDelegate stores a handler on its element, where the document's listener finds it.
func (g *generator) writeDelegate(op *operation) {
	p := op.prop
	g.writeNode(op.target)
	g.write(".$evt", p.key.text, " = ")
	write := func() { g.writeHandler(p.values[0], true) }
	switch {
	case p.events.Keys != nil:
		g.writeGuarded(p, hWithModifiers, hWithVaporKeys, write)
	case p.events.Guards != nil:
		g.writeGuarded(p, hWithVaporModifiers, hWithVaporKeys, write)
	default:
		g.write(g.use(hCreateInvoker), "(")
		write()
		g.write(")")
	}
}

// writeGuarded writes a handler inside the checks that its modifiers ask for.
func (g *generator) writeGuarded(p *prop, withGuards, withKeys helper, writeHandler func()) {
	if p.events.Keys != nil {
		g.write(g.use(withKeys), "(")
	}
	if p.events.Guards != nil {
		g.write(g.use(withGuards), "(")
	}
	writeHandler()
	for _, names := range [...][]string{p.events.Guards, p.events.Keys} {
		if names != nil {
			list := g.open(", ", "[", "])")
			for _, name := range names {
				list.text(g.Quote(name))
			}
			list.end()
		}
	}
}

// writeHandler makes a function of a v-on's value. With isLate, a method is looked up anew at each event.
func (g *generator) writeHandler(e *expr, isLate bool) {
	switch {
	case e.isBlank():
		g.write("() => {}")
	case e.isMember() && isLate && (e.kind != exprName || g.bindings[e.text] != core.BindingSetupConst):
		if e.tree != nil && e.tree.Kind.IsTSWrapper() {
			g.write("e => (")
			g.writeExpr(e)
			g.write(")(e)")
			return
		}
		g.write("e => ")
		g.writeExpr(e)
		g.write("(e)")
	case e.isMember(), core.IsFunctionNode(e.tree):
		g.writeExpr(e)
	default:
		outer, params := g.scope.count(), "()"
		if strings.Contains(e.text, "$event") {
			params = "$event"
			g.scope.declare(params, params, nil)
		}
		opening, closing := " => (", ")"
		if e.is(js.Program) {
			opening, closing = " => {", "}"
		}
		g.write(params, opening)
		g.writeExpr(e)
		g.write(closing)
		g.scope.keep(outer)
	}
}

// names writes an object that has true for each name, or omits the item if there are none.
func (s *sequence) names(names []string) {
	if len(names) == 0 {
		s.omit()
	} else {
		s.next().writeNames(names)
	}
}

func (g *generator) writeNames(names []string) {
	object := g.open("", "{ ", " }")
	for _, name := range names {
		object.next().writeKey(name)
		g.write(": true")
	}
	object.end()
}

// refVariable gives the variable of the script that a ref names, where the code can reach it.
func (g *generator) refVariable(op *operation) string {
	if g.options.Inline && g.bindings[op.value.text].MayBeRef() {
		return op.value.text
	}
	return ""
}

func (g *generator) writeSetRef(op *operation) {
	var call sequence
	if op.value.isString() && !op.has(inLoop) {
		call = g.callOn(op, hSetStaticTemplateRef)
	} else {
		g.needsRefs = true
		call = g.open("_setTemplateRef", "(", ")")
		call.node(op.target)
	}
	call.next().writeRefArguments(op, &call)
}

func (g *generator) writeRefBinding(op *operation) {
	call := g.callOn(op, hSetTemplateRefBinding)
	call.placeholder = "undefined"
	call.text("() => ")
	g.writeRefArguments(op, &call)
}

func (g *generator) writeRefArguments(op *operation, call *sequence) {
	variable := g.refVariable(op)
	if variable == "" {
		g.write("(")
		g.writeExpr(op.value)
		g.write(")")
	} else {
		g.writeAt(variable, op.value.Span)
	}
	if call.flag(op.has(inLoop)); variable != "" {
		call.text(g.Quote(variable))
	}
	call.end()
}

// callDirective is callOn for a directive, which inside v-once must not track what it reads.
func (g *generator) callDirective(op *operation, h helper) sequence {
	if !op.has(once) {
		return g.callOn(op, h)
	}
	g.write(g.use(hWithOnce), "(() => ")
	call := g.callOn(op, h)
	call.closing = "))"
	return call
}

var modelHelpers = map[core.Helper]helper{
	core.HelperVModelText: hApplyTextModel, core.HelperVModelRadio: hApplyRadioModel, core.HelperVModelCheckbox: hApplyCheckboxModel,
	core.HelperVModelSelect: hApplySelectModel, core.HelperVModelDynamic: hApplyDynamicModel,
}

func (g *generator) writeModel(op *operation) {
	call := g.callDirective(op, modelHelpers[op.control])
	call.getter(op.prop.values[0])
	call.next().writeSetter(op.prop.values[0])
	call.names(op.prop.modifiers)
	call.end()
}

// writeDirectives applies all custom directives of one element, and returns the last of them.
func (g *generator) writeDirectives(first *operation) (last *operation) {
	call := g.callDirective(first, hWithVaporDirectives)
	list := call.next().open("", "[", "]")
	for op := first; op != nil && op.order == first.order; op = op.next {
		if op.kind != opDirective {
			continue
		}
		if op.target != first.target {
			break
		}
		item := list.next().open("", "[", "]")
		item.placeholder = "void 0"
		item.expr(op.prop.key)
		item.getter(op.value)
		item.getter(op.key)
		item.names(op.prop.modifiers)
		item.end()
		last = op
	}
	list.end()
	call.end()
	return last
}
