package vapor

import (
	"slices"
	"strings"

	"github.com/esvue/esvue/compiler/internal/core"
	"github.com/esvue/esvue/compiler/internal/htmlspec"
	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/js"
)

func (l *lowerer) addDirective(b *propsBuilder, dir *core.Prop, all []*core.Prop) {
	switch name := dir.Name; {
	case dir.Arg == nil && (name == "bind" || name == "on"):
		b.addObject(dir, all)
	case l.HasUsers && l.Options.DirectiveTransforms[name] != nil:
		l.addUserDirective(b, l.Options.DirectiveTransforms[name], dir)
	case name == "bind":
		l.addBind(b, dir)
	case name == "on":
		l.addListener(b, dir)
	case name == "model":
		l.addModel(b, dir)
	case name == "show", name == "html", name == "text", !core.IsBuiltInDirective(name):
		l.addElementDirective(b, dir)
	}
}

// addElementDirective adds a directive that needs a node to work on.
func (l *lowerer) addElementDirective(b *propsBuilder, dir *core.Prop) {
	at, n := b.at, b.at.source
	switch {
	case n.TagType == core.SlotOutlet:
		l.Fail(&core.ErrSlotDirective, dir.Span)
	case dir.Name == "text":
		l.addText(b, l.adopt(l.ContentOf(n, dir, &core.ErrTextNoExp, &core.ErrTextWithChildren), core.AsExpression))
	case dir.Name == "html":
		html := l.adopt(l.ContentOf(n, dir, &core.ErrHTMLNoExp, &core.ErrHTMLWithChildren), core.AsExpression)
		if n.TagType == core.Component {
			b.add(l.newProp(l.str("innerHTML", dir.Span), html))
			return
		}
		op := l.operateOn(at, opSetHTML)
		op.value = html
		l.track(op, l.one(html))
	case dir.Name != "show":
		l.addCustomDirective(at, dir, "")
	case dir.Exp == nil || dir.Exp.IsBlank():
		l.Fail(&core.ErrShowNoExp, dir.Span)
	default:
		l.run(l.operateOn(at, opShow)).value = l.adopt(dir.Exp, core.AsExpression)
	}
}

func (l *lowerer) addBind(b *propsBuilder, dir *core.Prop) {
	value := l.valueOf(dir)
	if value.isBlank() && !value.isString() {
		l.Fail(&core.ErrBindNoExp, dir.Span)
		return
	}
	key := l.folded(l.adopt(dir.Arg, core.AsExpression), false)
	if key.isString() && isReservedProp(key.text) {
		return
	}
	asAttribute := slices.Contains(dir.Modifiers, "attr")
	if value.tree != nil && value.tree.Kind.IsLiteral() {
		value = l.folded(value, !key.isString() || l.keepsNumber(b.at.source, key.text, asAttribute))
	}
	p := l.newProp(key, value)
	if p.camelize = slices.Contains(dir.Modifiers, "camel"); p.camelize && key.isString() {
		key.text = l.Camelize(key.text)
	}
	if slices.Contains(dir.Modifiers, "prop") {
		p.mode = '.'
	} else if asAttribute {
		p.mode = '^'
	}
	b.add(p)
}

// keepsNumber reports a prop for which 0 and "0" are not the same.
func (l *lowerer) keepsNumber(n *core.Node, name string, asAttribute bool) bool {
	switch name {
	case "itemscope", "allowfullscreen", "formnovalidate", "ismap", "nomodule", "novalidate", "readonly":
		return true
	}
	isModelValue := name == "value" && (n.Tag == "input" || n.Tag == "option" || n.Tag == "textarea" || n.Tag == "select")
	return n.TagType != core.PlainElement || l.Options.IsCustomTag(n.Tag) || isCheckboxValue(n, name) ||
		!asAttribute && (isModelValue || isBooleanAttribute(name))
}

// listenerOf gives a v-on's event and modifiers.
func (l *lowerer) listenerOf(dir *core.Prop) *prop {
	p := l.props.New()
	event := l.folded(l.adopt(dir.Arg, core.AsExpression), false)
	p.key, p.isHandler = event, true
	if hook, isHook := strings.CutPrefix(event.text, "vue:"); isHook && event.isString() {
		event.text = l.Concat("vnode-", hook)
	}
	if len(dir.Modifiers) == 0 {
		return p
	}
	modifiers := slices.DeleteFunc(l.Names.Copy(dir.Modifiers), func(name string) bool { return name == "delegate" })
	p.events = l.SortModifiers(modifiers, event.isString(), core.IsKeyboardEvent(l.Concat("on", event.text)))
	if instead := clickReplacement(p); instead != "" && event.isString() && strings.EqualFold(event.text, "click") {
		event.text = instead
	}
	return p
}

// clickReplacement gives the event that browsers send for a button that makes no click.
func clickReplacement(p *prop) string {
	switch {
	case slices.Contains(p.events.Guards, "right"):
		return "contextmenu"
	case slices.Contains(p.events.Guards, "middle"):
		return "mouseup"
	}
	return ""
}

func (l *lowerer) addListener(b *propsBuilder, dir *core.Prop) {
	p := l.listenerOf(dir)
	if dir.Exp != nil {
		p.values = l.one(l.adopt(dir.Exp, core.SyntaxOf(dir, dir.Exp.Content)))
		l.CheckHandler(dir.Exp)
	} else if p.values = l.one(l.str("", dir.Span)); len(dir.Modifiers) == 0 {
		l.Fail(&core.ErrOnNoExp, dir.Span)
	}
	isDelegated := slices.Contains(dir.Modifiers, "delegate") && l.canDelegate(b.at.source, dir, p)
	if b.at.source.TagType != core.PlainElement {
		b.add(p)
		return
	}
	op := l.operateOn(b.at, opSetEvent)
	op.prop = p
	if isDelegated {
		op.set(delegated, true)
		if i := slices.IndexFunc(b.delegates, func(other *operation) bool { return other.prop.key.text == p.key.text }); i >= 0 {
			op.set(sharesDelegate, true)
			b.delegates[i].set(sharesDelegate, true)
		} else {
			b.delegates = append(b.delegates, op)
		}
	}
	l.track(op, l.one(p.key))
}

// canDelegate decides on a listener with .delegate, and warns where that can never work.
func (l *lowerer) canDelegate(n *core.Node, dir *core.Prop, p *prop) bool {
	if n.TagType != core.PlainElement || !p.key.isString() || !bubbles(p.key.text) {
		l.Report(diag.Diagnostic{
			Span: dir.Span, Code: "DELEGATE_IGNORED", Warning: true,
			Message: ".delegate has no effect here: it needs an element, and the name of an event that bubbles",
		})
		return false
	}
	// A handler on the element that stops the event would keep it from the document.
	return p.events.Options == nil && !slices.ContainsFunc(n.Props, func(other *core.Prop) bool {
		if other.Name != "on" || other.Arg == nil || !slices.Contains(other.Modifiers, "stop") {
			return false
		}
		event := l.listenerOf(other).key
		return event.isString() && event.text == p.key.text
	})
}

// bubbles lists the events that Vue delegates.
func bubbles(event string) bool {
	switch event {
	case "beforeinput", "input", "click", "dblclick", "contextmenu", "focusin", "focusout", "keydown", "keyup",
		"mousedown", "mousemove", "mouseout", "mouseover", "mouseup", "touchend", "touchmove", "touchstart",
		"pointerdown", "pointermove", "pointerout", "pointerover", "pointerup":
		return true
	}
	return false
}

func (l *lowerer) addModel(b *propsBuilder, dir *core.Prop) {
	n, value := b.at.source, l.adopt(dir.Exp, core.AsExpression)
	if value == nil {
		l.Fail(&core.ErrModelNoExp, dir.Span)
		return
	}
	switch binding := l.bindings[value.text]; {
	case binding == core.BindingProps, binding == core.BindingPropsAliased:
		l.Fail(&core.ErrModelOnProps, value.Span)
		return
	case dir.Exp.Has(core.IsInvalid): // already reported
		return
	case !value.isMember(), js.Unwrap(value.tree).Is(js.OptionalMemberExpression):
		l.Fail(&core.ErrModelMalformed, value.Span)
		return
	}
	p := l.newProp(l.adopt(dir.Arg, core.AsExpression), value)
	p.isModel, p.modifiers = true, dir.Modifiers
	if n.TagType == core.Component {
		if p.key == nil {
			p.key = l.str("modelValue", dir.Span)
		}
		b.add(p)
		return
	}
	if dir.Arg != nil {
		l.Fail(&core.ErrModelArg, dir.Arg.Span)
	}
	op := l.run(l.operateOn(b.at, opModel))
	op.prop, op.control = p, l.FormControl(n, dir)
	if op.control == core.HelperVModelText {
		l.CheckModelValue(n)
	}
}

func (l *lowerer) addText(b *propsBuilder, text *expr) {
	at, n := b.at, b.at.source
	_, isLiteral := text.literal(false)
	switch {
	case htmlspec.IsVoidTag(n.Tag):
	case n.TagType == core.Component:
		p := l.newProp(l.str("textContent", text.Span), text)
		p.isDisplay = !l.isFixedText(text)
		b.add(p)
	case l.needsCreateElement(n), isLiteral && htmlspec.HoldsRawText(n.Tag):
		child, op := l.newTextChild(at, l.one(text))
		at.node.children = l.nodeLists.Append(at.node.children, child)
		if isLiteral {
			l.run(op)
		}
		insert := l.run(l.operateOn(at, opInsert))
		insert.parent, insert.target = insert.target, child.id
		if !isLiteral {
			l.track(op, op.values)
		}
	default:
		l.setContent(at, l.one(text))
	}
}

// isFixedText reports a value of v-text that a component gets as it is.
func (l *lowerer) isFixedText(e *expr) bool {
	if e.tree == nil {
		return e.isLiteral() || l.bindings[e.text].IsConst()
	}
	isFixed := true
	l.JSWalker.Identifiers(e.tree, func(id js.Ident) { isFixed = isFixed && !core.MayVary(id) })
	return isFixed
}

// addCustomDirective leaves a directive to run time. Unless code names it, the script or the app has it.
func (l *lowerer) addCustomDirective(at *place, dir *core.Prop, code string) {
	op := l.run(l.operateOn(at, opDirective))
	op.key, op.prop = l.adopt(dir.Arg, core.AsExpression), l.props.New()
	op.prop.modifiers = dir.Modifiers
	if value := l.adopt(dir.Exp, core.AsExpression); !value.isBlank() {
		op.value = value
	}
	if code != "" {
		op.prop.key = l.parse(code, dir.Span)
	} else if name := l.setupName(l.Concat("v-", dir.Name)); name != "" {
		op.prop.key = l.newExpr(exprName, name, dir.Span)
	} else {
		op.prop.key = l.newExpr(exprVerbatim, l.Directive(dir.Name), dir.Span)
	}
}
