package vapor

import (
	"slices"
	"strings"

	"github.com/esvue/esvue/compiler/internal/core"
	"github.com/esvue/esvue/internal/js"
)

// A propsBuilder sorts the attributes and directives of an element into groups of props, and operations.
type propsBuilder struct {
	lowerer     *lowerer
	at          *place
	asComponent bool

	groups      []propGroup
	run         []*prop
	expressions []*expr // all keys and values
	isDynamic   bool    // some names are known only at run time
	delegates   []*operation
}

func (l *lowerer) newProp(key, value *expr) *prop {
	p := l.props.New()
	p.key, p.values = key, l.one(value)
	return p
}

func isReservedProp(name string) bool {
	return name == "" || name == "key" || name == "ref" || name == "ref_for" || name == "ref_key"
}

func (b *propsBuilder) build(props []*core.Prop) {
	l := b.lowerer
	isDynamicComponent := core.IsDynamicComponentTag(b.at.source.Tag)
	for _, p := range props {
		switch {
		case isDynamicComponent && p.Sets("is"):
		case p.IsDirective:
			l.addDirective(b, p, props)
		case isReservedProp(p.Name), p.Name == "is" && strings.HasPrefix(p.Value, "vue:"):
		default:
			b.add(l.newProp(l.str(p.Name, p.Span), l.str(p.Value, p.ValueSpan)))
		}
	}
	b.endRun()
}

// add sets a prop. Of two with one name the first wins, but classes, styles and handlers add up.
func (b *propsBuilder) add(p *prop) {
	l := b.lowerer
	b.read(p.key)
	b.read(p.values[0])
	if !p.key.isString() {
		if b.isDynamic = true; b.asComponent {
			b.addGroup(propGroup{computed: p})
			return
		}
	}
	if b.run == nil {
		l.SeenNames.Reset()
		b.run = l.propLists.Make(min(len(b.at.source.Props), 16))[:0]
	}
	if name := p.key.text; p.key.isString() {
		at, repeated := l.SeenNames.Add(name, len(b.run))
		if repeated && !p.isHandler && !b.run[*at].isHandler {
			if first := b.run[*at]; name == "class" || name == "style" {
				first.values = l.exprLists.Append(first.values, p.values[0])
			}
			return
		}
		*at = len(b.run)
	}
	b.run = l.propLists.Append(b.run, p)
}

func (b *propsBuilder) read(e *expr) {
	if !b.asComponent && !e.isString() {
		b.expressions = b.lowerer.exprLists.Append(b.expressions, e)
	}
}

func (b *propsBuilder) endRun() {
	if b.run != nil {
		b.groups, b.run = b.lowerer.groups.Append(b.groups, propGroup{props: b.run}), nil
	}
}

func (b *propsBuilder) addGroup(group propGroup) {
	b.endRun()
	b.groups, b.isDynamic = b.lowerer.groups.Append(b.groups, group), true
}

// addObject adds the value of a v-bind or a v-on that has no argument.
func (b *propsBuilder) addObject(dir *core.Prop, all []*core.Prop) {
	l, isHandlers := b.lowerer, dir.Name == "on"
	object := l.adopt(dir.Exp, core.AsExpression)
	switch {
	case object.isBlank() && isHandlers:
		l.Fail(&core.ErrOnNoExp, dir.Span)
		return
	case object.isBlank():
		l.Fail(&core.ErrBindNoExp, dir.Span)
		return
	case isHandlers && !b.asComponent:
		op := l.operateOn(b.at, opSetDynamicEvents)
		op.value = object
		l.trackOwn(b.at, op, l.one(object))
		return
	}
	switch members, ok := b.spread(object, dir, all); {
	case !ok:
		b.read(object)
		b.addGroup(propGroup{object: object, isHandlers: isHandlers})
	case b.asComponent && len(b.groups) > 0:
		b.addGroup(propGroup{props: members})
	default:
		for _, p := range members {
			b.add(p)
		}
	}
}

// spread turns an object literal into props, unless a name in it needs the runtime, or another prop may have it too.
func (b *propsBuilder) spread(object *expr, dir *core.Prop, all []*core.Prop) (props []*prop, ok bool) {
	if !object.is(js.ObjectExpression) {
		return nil, false
	}
	l, names := b.lowerer, map[string]bool{}
	for _, member := range object.tree.List {
		name, isPlain := propertyName(member)
		if !isPlain || name == "__proto__" || dir.Name == "bind" && !b.isPlainName(name) {
			return nil, false
		}
		if dir.Name == "on" {
			name = l.Capitalized("on", name)
		}
		if names[name] {
			return nil, false
		}
		names[name] = true
		props = append(props, l.newProp(l.str(name, object.Span), l.folded(l.part(object, member.Right), true)))
	}
	isTaken := func(name string) bool { return names[name] }
	if b.asComponent {
		for _, p := range props {
			names[l.Camelize(p.key.text)] = true
		}
		isTaken = func(name string) bool { return names[name] || names[l.Camelize(name)] }
	}
	return props, !slices.ContainsFunc(all, func(other *core.Prop) bool { return other != dir && b.maySet(other, isTaken) })
}

func (b *propsBuilder) isPlainName(name string) bool {
	if isReservedProp(name) {
		return false
	}
	return b.asComponent || !strings.ContainsFunc(name, endsAttributeName) && !core.IsHandlerName(name) && name[0] != '.' && name[0] != '^'
}

// maySet reports whether an attribute or a directive competes for one of some names.
func (b *propsBuilder) maySet(p *core.Prop, isTaken func(string) bool) bool {
	l := b.lowerer
	switch {
	case !p.IsDirective:
		return isTaken(p.Name)
	case p.Name == "bind" && p.Arg.IsStatic() && !isReservedProp(p.Arg.Content):
		if slices.Contains(p.Modifiers, "camel") {
			return isTaken(l.Camelize(p.Arg.Content))
		}
		return isTaken(p.Arg.Content)
	case !b.asComponent:
		return p.Name == "bind"
	case p.Name == "bind" && p.Arg == nil:
		return p.Exp != nil && hasMemberNamed(p.Exp.Tree, isTaken)
	case p.Name == "on" && p.Arg.IsStatic():
		return isTaken(l.handlerName(l.listenerOf(p)))
	case p.Name != "model":
		return false
	case p.Arg != nil && !p.Arg.Static:
		return true
	}
	name := "modelValue"
	if p.Arg != nil {
		name = p.Arg.Content
	}
	return isTaken(name) || isTaken(l.updateName(name)) || len(p.Modifiers) > 0 && isTaken(core.ModifiersProp(name, true))
}

// hasMemberNamed looks only into an object literal whose keys are all known.
func hasMemberNamed(object *js.Node, isWanted func(string) bool) (found bool) {
	if !object.Is(js.ObjectExpression) {
		return false
	}
	for _, member := range object.List {
		name, isPlain := propertyName(member)
		if !isPlain {
			return false
		}
		found = found || isWanted(name)
	}
	return found
}

// handlerName gives the prop for a listener whose event is known.
func (m exprMaker) handlerName(p *prop) string {
	name := m.Capitalized("on", m.Camelize(p.key.text))
	if p.events.Options != nil {
		return m.Concat(name, m.OptionSuffix(p.events))
	}
	return name
}

func (m exprMaker) updateName(model string) string { return m.Concat("onUpdate:", m.Camelize(model)) }
