package vnode

import (
	"slices"
	"strings"

	"github.com/esvue/esvue/compiler/internal/core"
)

// A PropsBuilder turns the attributes and directives of one element into its vnode's props.
type PropsBuilder struct {
	*core.Walker
	N                  *core.Node
	IsComponent        bool
	IsDynamicComponent bool
	AsHTML             bool // the props will be written as attributes, so handlers are dropped

	run        *core.Expr   // the object of the props since the last spread
	merged     []*core.Expr // the objects and spreads before that
	Directives []runtimeDirective

	patchFlag      int32
	vnodeFlags     core.ExprFlags
	dynamicNames   []string
	hasDynamicKeys bool
	hasClass       bool
	hasStyle       bool
	hasListener    bool // that hydration must attach
	hasHooks       bool // a ref or a vnode hook
}

// Build returns the props, or nil if there are none.
func (b *PropsBuilder) Build(props []*core.Prop) *core.Expr {
	b.BoundNames.Reset()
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
			result = b.Call(core.HelperMergeProps, b.merged...)
		}
	}
	if result == nil || b.Options.SSR {
		return result
	}
	return b.normalize(result)
}

// add sets a prop. Of two with one name the first wins, but classes, styles and handlers add up.
func (b *PropsBuilder) add(key, value *core.Expr) {
	if b.run == nil {
		b.SeenNames.Reset()
		b.run = b.Expr(core.ObjectExpression)
		b.run.Items = b.ExprLists.Make(2 * min(len(b.N.Props), 16))[:0]
	}
	items := b.run.Items
	if key.Static {
		at, repeated := b.SeenNames.Add(key.Content, len(items))
		if repeated && (key.Content == "class" || key.Content == "style" || core.IsHandlerName(key.Content)) {
			AddToArray(b.Arena, &items[*at+1], value)
		}
		if repeated {
			return
		}
	}
	b.run.Items = b.ExprLists.Append(b.ExprLists.Append(items, key), value)
}

// AddToArray adds a value to the array in a place, which first holds just its first element.
func AddToArray(a *core.Arena, place **core.Expr, value *core.Expr) {
	if (*place).Kind == core.ArrayExpression {
		a.Push(*place, value)
	} else {
		*place = a.Expr(core.ArrayExpression, *place, value)
	}
}

// spread ends the run of props, and adds a whole object of them if there is one.
func (b *PropsBuilder) spread(props *core.Expr) {
	if b.run != nil {
		b.merged, b.run = b.ExprLists.Append(b.merged, b.run), nil
	}
	if props != nil {
		b.merged = b.ExprLists.Append(b.merged, props)
	}
}

func (b *PropsBuilder) markRefInLoop() {
	if b.Depths.For > 0 {
		b.add(b.Str("ref_for"), b.Code("true"))
	}
}

func (b *PropsBuilder) addAttribute(p *core.Prop) {
	value := b.Str(p.Value)
	switch p.Name {
	case "ref":
		b.hasHooks = true
		b.markRefInLoop()
		// Inside setup() the variable itself can be the ref.
		if p.HasValue && b.Options.Inline && b.Bindings[p.Value].MayBeRef() {
			b.add(b.Str("ref_key"), value)
			value = b.Code(p.Value).At(p.ValueSpan)
		}
	case "is":
		if core.IsDynamicComponentTag(b.N.Tag) || strings.HasPrefix(p.Value, "vue:") {
			return
		}
	}
	b.add(b.Str(p.Name), value)
}

func (b *PropsBuilder) addDirective(p *core.Prop) {
	hasChildren := len(b.N.Children) > 0
	switch p.Name {
	case "slot":
		if !b.IsComponent {
			b.Fail(&core.ErrSlotMisplaced, p.Span)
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

	transform := DirectiveTransform(b.Walker, p.Name)
	if transform == nil {
		if !core.IsBuiltInDirective(p.Name) {
			b.Directives = append(b.Directives, runtimeDirective{Prop: p})
			if hasChildren { // its beforeUpdate hook must run before theirs
				b.vnodeFlags |= core.IsBlock | core.RequiresBlock
			}
		}
		return
	}
	result := transform(b.Walker, b.N, p)
	for _, prop := range result.Props {
		if !b.AsHTML {
			b.analyze(prop)
		}
	}
	if p.Name == "on" && !p.Arg.Static { // mergeProps joins it to any handler of the same event
		b.spread(b.Object(result.Props))
	} else {
		for _, prop := range result.Props {
			b.add(prop.Key, prop.Value)
		}
	}
	if result.NeedRuntime {
		b.Directives = append(b.Directives, runtimeDirective{p, result.Runtime})
	}
}

// enterBind reports whether the v-bind still needs its directive transform.
func (b *PropsBuilder) enterBind(p *core.Prop) bool {
	switch {
	case p.Arg == nil && p.Exp == nil:
		b.Fail(&core.ErrBindNoExp, p.Span)
		return false
	case p.Arg == nil:
		b.hasDynamicKeys = true
		b.spread(nil)
		b.markRefInLoop()
		b.spread(p.Exp)
		return false
	case p.Arg.IsName("is") && core.IsDynamicComponentTag(b.N.Tag):
		return false
	case p.Arg.IsName("key"):
		b.vnodeFlags |= core.IsBlock
	case p.Arg.IsName("ref"):
		b.markRefInLoop()
	}
	if slices.Contains(p.Modifiers, "prop") {
		b.patchFlag |= core.PatchNeedHydration
	}
	return true
}

// enterOn reports whether the v-on still needs its directive transform.
func (b *PropsBuilder) enterOn(p *core.Prop, hasChildren bool) bool {
	switch {
	case b.AsHTML:
	case p.Arg != nil:
		if hasChildren && p.Arg.Static && strings.HasPrefix(p.Arg.Content, "vue:") && b.Camelize(p.Arg.Content) == "vue:beforeUpdate" {
			b.vnodeFlags |= core.IsBlock | core.RequiresBlock
		}
		return true
	case p.Exp == nil:
		b.Fail(&core.ErrOnNoExp, p.Span)
	default:
		handlers := b.Call(core.HelperToHandlers, p.Exp)
		if !b.IsComponent {
			b.Push(handlers, b.Raw("true"))
		}
		b.hasDynamicKeys = true
		b.spread(handlers)
	}
	return false
}

func isVNodeHook(name string) bool {
	switch name {
	case "onVnodeBeforeMount", "onVnodeMounted", "onVnodeBeforeUpdate", "onVnodeUpdated", "onVnodeBeforeUnmount", "onVnodeUnmounted":
		return true
	}
	return false
}

// analyze notes what a bound prop means for the patch flag.
func (b *PropsBuilder) analyze(p core.Property) {
	if !p.Key.Static {
		b.hasDynamicKeys = true
		return
	}
	name, value := p.Key.Content, p.Value
	b.hasHooks = b.hasHooks || name == "ref"
	if core.IsHandlerName(name) {
		// Hydration attaches clicks and v-model by itself.
		if isVNodeHook(name) {
			b.hasHooks = true
		} else if (!b.IsComponent || b.IsDynamicComponent) && !strings.EqualFold(name, "onClick") && name != "onUpdate:modelValue" {
			b.hasListener = true
		}
		if value.Kind == core.CallExpression && len(value.Items) > 0 {
			value = value.Items[0]
		}
	}
	if value.Kind == core.CacheExpression || value.ConstType > core.NotConstant {
		return
	}
	switch name {
	case "ref", "key":
		return
	case "class", "style":
		b.hasClass, b.hasStyle = b.hasClass || name == "class", b.hasStyle || name == "style"
		if !b.IsComponent {
			return
		}
	}
	if _, repeated := b.BoundNames.Add(name, struct{}{}); !repeated {
		b.dynamicNames = b.Names.Append(b.dynamicNames, name)
	}
}

func (b *PropsBuilder) finishFlags() {
	if b.hasDynamicKeys {
		b.patchFlag |= core.PatchFullProps
	} else {
		b.patchFlag |= flagIf(b.hasClass && !b.IsComponent, core.PatchClass) | flagIf(b.hasStyle && !b.IsComponent, core.PatchStyle) |
			flagIf(len(b.dynamicNames) > 0, core.PatchProps) | flagIf(b.hasListener, core.PatchNeedHydration)
	}
	if b.patchFlag&^core.PatchNeedHydration == 0 && (b.hasHooks || len(b.Directives) > 0) {
		b.vnodeFlags |= core.NeedsPatch
		b.patchFlag |= flagIf(b.vnodeFlags&core.IsBlock == 0, core.PatchNeedPatch)
	}
}

func flagIf(condition bool, flag int32) int32 {
	if condition {
		return flag
	}
	return 0
}

// normalize does in the render function what createVNode would do to class and style, for only the props that need it.
func (b *PropsBuilder) normalize(props *core.Expr) *core.Expr {
	switch props.Kind {
	case core.CallExpression:
		return props
	case core.ObjectExpression:
	default:
		return b.Call(core.HelperNormalizeProps, b.Call(core.HelperGuardReactiveProps, props))
	}
	var class, style **core.Expr
	for i := 0; i < len(props.Items); i += 2 {
		switch key := props.Items[i]; {
		case key.IsName("class"):
			class = &props.Items[i+1]
		case key.IsName("style"):
			style = &props.Items[i+1]
		case !key.Static && !key.Has(core.IsHandlerKey):
			return b.Call(core.HelperNormalizeProps, props)
		}
	}
	if class != nil && !(*class).Static {
		*class = b.Call(core.HelperNormalizeClass, *class)
	}
	if style != nil {
		value := *style
		if b.hasStyle || value.Kind == core.ArrayExpression || value.Kind == core.SimpleExpression && strings.HasPrefix(strings.TrimSpace(value.Content), "[") {
			*style = b.Call(core.HelperNormalizeStyle, value)
		}
	}
	return props
}
