package compiler

import (
	"slices"
	"strings"
)

// A propsBuilder turns the attributes and directives of one element into its vnode's props.
type propsBuilder struct {
	*walker
	n                  *Node
	isComponent        bool
	isDynamicComponent bool
	asHTML             bool // the props will be written as attributes, so handlers are dropped

	run        *Expr   // the object of the props since the last spread
	merged     []*Expr // the objects and spreads before that
	directives []runtimeDirective

	patchFlag      int32
	vnodeFlags     exprFlags
	dynamicNames   []string
	hasDynamicKeys bool
	hasClass       bool
	hasStyle       bool
	hasListener    bool // that hydration must attach
	hasHooks       bool // a ref or a vnode hook
}

// build returns the props, or nil if there are none.
func (b *propsBuilder) build(props []*Prop) *Expr {
	b.boundNames.Reset()
	for _, p := range props {
		if p.IsDirective {
			b.addDirective(p)
		} else {
			b.addAttribute(p)
		}
	}
	b.finishFlags()
	result := b.run
	if len(b.merged) > 0 {
		if b.spread(nil); len(b.merged) == 1 {
			result = b.merged[0]
		} else {
			result = b.call(hMergeProps, b.merged...)
		}
	}
	if result == nil || b.opts.SSR {
		return result
	}
	return b.normalize(result)
}

// add sets a prop. Of two with one name the first wins, but classes, styles and handlers add up.
func (b *propsBuilder) add(key, value *Expr) {
	if b.run == nil {
		b.seenNames.Reset()
		b.run = b.expr(ObjectExpression)
		b.run.Items = b.exprLists.Make(2 * min(len(b.n.Props), 16))[:0]
	}
	items := b.run.Items
	if key.Static {
		at, repeated := b.seenNames.Add(key.Content, len(items))
		if repeated && (key.Content == "class" || key.Content == "style" || isHandlerName(key.Content)) {
			b.addToArray(&items[*at+1], value)
		}
		if repeated {
			return
		}
	}
	b.run.Items = b.exprLists.Append(b.exprLists.Append(items, key), value)
}

// addToArray adds a value to the array in a place, which first holds just its first element.
func (a *arena) addToArray(place **Expr, value *Expr) {
	if (*place).Kind == ArrayExpression {
		a.push(*place, value)
	} else {
		*place = a.expr(ArrayExpression, *place, value)
	}
}

// spread ends the run of props, and adds a whole object of them if there is one.
func (b *propsBuilder) spread(props *Expr) {
	if b.run != nil {
		b.merged, b.run = b.exprLists.Append(b.merged, b.run), nil
	}
	if props != nil {
		b.merged = b.exprLists.Append(b.merged, props)
	}
}

func (b *propsBuilder) markRefInLoop() {
	if b.depths.For > 0 {
		b.add(b.str("ref_for"), b.code("true"))
	}
}

func (b *propsBuilder) addAttribute(p *Prop) {
	value := b.str(p.Value)
	switch p.Name {
	case "ref":
		b.hasHooks = true
		b.markRefInLoop()
		// Inside setup() the variable itself can be the ref.
		if p.HasValue && b.opts.Inline && b.bindings[p.Value].mayBeRef() {
			b.add(b.str("ref_key"), value)
			value = b.code(p.Value).at(p.ValueSpan)
		}
	case "is":
		if isDynamicComponentTag(b.n.Tag) || strings.HasPrefix(p.Value, "vue:") {
			return
		}
	}
	b.add(b.str(p.Name), value)
}

func (b *propsBuilder) addDirective(p *Prop) {
	hasChildren := len(b.n.Children) > 0
	switch p.Name {
	case "slot":
		if !b.isComponent {
			b.fail(&errSlotMisplaced, p.Span)
		}
		return
	case "once", "memo", "is":
		return
	case "bind":
		if !b.enterBind(p) {
			return
		}
	case "on":
		if !b.enterOn(p, hasChildren) {
			return
		}
	}

	transform := b.directiveTransform(p.Name)
	if transform == nil {
		if !IsBuiltInDirective(p.Name) {
			b.directives = append(b.directives, runtimeDirective{Prop: p})
			if hasChildren { // its beforeUpdate hook must run before theirs
				b.vnodeFlags |= isBlock | requiresBlock
			}
		}
		return
	}
	result := transform(b.walker, b.n, p)
	for _, prop := range result.Props {
		if !b.asHTML {
			b.analyze(prop)
		}
	}
	if p.Name == "on" && !p.Arg.Static { // mergeProps joins it to any handler of the same event
		b.spread(b.object(result.Props))
	} else {
		for _, prop := range result.Props {
			b.add(prop.Key, prop.Value)
		}
	}
	if result.NeedRuntime {
		b.directives = append(b.directives, runtimeDirective{p, result.Runtime})
	}
}

// enterBind reports whether the v-bind still needs its directive transform.
func (b *propsBuilder) enterBind(p *Prop) bool {
	switch {
	case p.Arg == nil && p.Exp == nil:
		b.fail(&errBindNoExp, p.Span)
		return false
	case p.Arg == nil:
		b.hasDynamicKeys = true
		b.spread(nil)
		b.markRefInLoop()
		b.spread(p.Exp)
		return false
	case p.Arg.isName("is") && isDynamicComponentTag(b.n.Tag):
		return false
	case p.Arg.isName("key"):
		b.vnodeFlags |= isBlock
	case p.Arg.isName("ref"):
		b.markRefInLoop()
	}
	if slices.Contains(p.Modifiers, "prop") {
		b.patchFlag |= patchNeedHydration
	}
	return true
}

// enterOn reports whether the v-on still needs its directive transform.
func (b *propsBuilder) enterOn(p *Prop, hasChildren bool) bool {
	switch {
	case b.asHTML:
	case p.Arg != nil:
		if hasChildren && p.Arg.Static && strings.HasPrefix(p.Arg.Content, "vue:") && b.camelize(p.Arg.Content) == "vue:beforeUpdate" {
			b.vnodeFlags |= isBlock | requiresBlock
		}
		return true
	case p.Exp == nil:
		b.fail(&errOnNoExp, p.Span)
	default:
		handlers := b.call(hToHandlers, p.Exp)
		if !b.isComponent {
			b.push(handlers, b.raw("true"))
		}
		b.hasDynamicKeys = true
		b.spread(handlers)
	}
	return false
}

func isHandlerName(name string) bool {
	return len(name) > 2 && name[0] == 'o' && name[1] == 'n' && (name[2] < 'a' || name[2] > 'z')
}

func isVNodeHook(name string) bool {
	switch name {
	case "onVnodeBeforeMount", "onVnodeMounted", "onVnodeBeforeUpdate", "onVnodeUpdated", "onVnodeBeforeUnmount", "onVnodeUnmounted":
		return true
	}
	return false
}

// analyze notes what a bound prop means for the patch flag.
func (b *propsBuilder) analyze(p Property) {
	if !p.Key.Static {
		b.hasDynamicKeys = true
		return
	}
	name, value := p.Key.Content, p.Value
	b.hasHooks = b.hasHooks || name == "ref"
	if isHandlerName(name) {
		// Hydration attaches clicks and v-model by itself.
		if isVNodeHook(name) {
			b.hasHooks = true
		} else if (!b.isComponent || b.isDynamicComponent) && !strings.EqualFold(name, "onClick") && name != "onUpdate:modelValue" {
			b.hasListener = true
		}
		if value.Kind == CallExpression && len(value.Items) > 0 {
			value = value.Items[0]
		}
	}
	if value.Kind == CacheExpression || value.ConstType > NotConstant {
		return
	}
	switch name {
	case "ref", "key":
		return
	case "class", "style":
		b.hasClass, b.hasStyle = b.hasClass || name == "class", b.hasStyle || name == "style"
		if !b.isComponent {
			return
		}
	}
	if _, repeated := b.boundNames.Add(name, struct{}{}); !repeated {
		b.dynamicNames = b.names.Append(b.dynamicNames, name)
	}
}

func (b *propsBuilder) finishFlags() {
	if b.hasDynamicKeys {
		b.patchFlag |= patchFullProps
	} else {
		b.patchFlag |= flagIf(b.hasClass && !b.isComponent, patchClass) | flagIf(b.hasStyle && !b.isComponent, patchStyle) |
			flagIf(len(b.dynamicNames) > 0, patchProps) | flagIf(b.hasListener, patchNeedHydration)
	}
	if b.patchFlag&^patchNeedHydration == 0 && (b.hasHooks || len(b.directives) > 0) {
		b.vnodeFlags |= needsPatch
		b.patchFlag |= flagIf(b.vnodeFlags&isBlock == 0, patchNeedPatch)
	}
}

func flagIf(condition bool, flag int32) int32 {
	if condition {
		return flag
	}
	return 0
}

// normalize does in the render function what createVNode would do to class and style, for only the props that need it.
func (b *propsBuilder) normalize(props *Expr) *Expr {
	switch props.Kind {
	case CallExpression:
		return props
	case ObjectExpression:
	default:
		return b.call(hNormalizeProps, b.call(hGuardReactiveProps, props))
	}
	var class, style **Expr
	for i := 0; i < len(props.Items); i += 2 {
		switch key := props.Items[i]; {
		case key.isName("class"):
			class = &props.Items[i+1]
		case key.isName("style"):
			style = &props.Items[i+1]
		case !key.Static && !key.has(isHandlerKey):
			return b.call(hNormalizeProps, props)
		}
	}
	if class != nil && !(*class).Static {
		*class = b.call(hNormalizeClass, *class)
	}
	if style != nil {
		value := *style
		if b.hasStyle || value.Kind == ArrayExpression || value.Kind == SimpleExpression && strings.HasPrefix(strings.TrimSpace(value.Content), "[") {
			*style = b.call(hNormalizeStyle, value)
		}
	}
	return props
}
