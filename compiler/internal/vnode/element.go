package vnode

import (
	"strings"

	"github.com/esvue/esvue/compiler/internal/core"
)

// exitElement makes the vnode of an element or a component.
func exitElement(c *core.Walker, n *core.Node) {
	vnode := c.VNode(nil, nil, nil, 0).At(n.Span)
	var builtIn core.Helper
	if n.TagType == core.Component {
		vnode.Items[core.VNodeTag], builtIn = ResolveComponent(c, n)
		vnode.Flags |= core.IsComponent
	} else {
		vnode.Items[core.VNodeTag] = c.Str(n.Tag)
		// A block starts where the namespace changes, so that updates inside it find the right one.
		if n.Tag == "svg" || n.Tag == "foreignObject" || n.Tag == "math" {
			vnode.Flags |= core.IsBlock | core.RequiresBlock
		}
	}
	dynamic := vnode.Items[core.VNodeTag].IsCallOf(core.HelperResolveDynamicComponent)
	if dynamic || builtIn == core.HelperTeleport || builtIn == core.HelperSuspense {
		vnode.Flags |= core.IsBlock
	}
	if len(n.Props) > 0 {
		b := PropsBuilder{Walker: c, N: n, IsComponent: n.TagType == core.Component, IsDynamicComponent: dynamic}
		vnode.Items[core.VNodeProps] = b.Build(n.Props)
		vnode.Number = b.patchFlag
		vnode.Flags |= b.vnodeFlags
		if len(b.dynamicNames) > 0 {
			vnode.Items[core.VNodeDynamicProps] = nameList(c, b.dynamicNames)
		}
		if len(b.Directives) > 0 {
			list := c.Expr(core.ArrayExpression)
			for _, dir := range b.Directives {
				c.Push(list, DirectiveArguments(c, dir))
			}
			vnode.Items[core.VNodeDirectives] = list
		}
	}
	if len(n.Children) > 0 {
		addChildren(c, vnode, n, builtIn)
	}
	if vnode.Number&^core.PatchNeedHydration != 0 {
		vnode.Flags &^= core.NeedsPatch
	}
	n.Codegen = vnode
}

func addChildren(c *core.Walker, vnode *core.Expr, n *core.Node, builtIn core.Helper) {
	children := &vnode.Items[core.VNodeChildren]
	switch first := n.Children[0]; {
	case builtIn == core.HelperKeepAlive:
		vnode.Flags |= core.IsBlock
		vnode.Number |= core.PatchDynamicSlots
		*children = c.Ref(core.ChildList, n)
		if len(n.Children) > 1 && !c.Options.Production {
			c.Fail(&core.ErrKeepAlive, core.SpanOfAll(n.Children))
		}
	case n.TagType == core.Component && builtIn != core.HelperTeleport:
		var dynamic bool
		if *children, dynamic = BuildSlots(c, n, slotFunction); dynamic {
			vnode.Number |= core.PatchDynamicSlots
		}
	case len(n.Children) == 1 && n.TagType != core.Component && (first.IsText() || first.Type == core.CompoundText):
		*children = c.Ref(core.NodeReference, first)
		if constantType(c, first) == core.NotConstant {
			vnode.Number |= core.PatchText
		}
	default:
		*children = c.Ref(core.ChildList, n)
	}
}

func nameList(c *core.Walker, names []string) *core.Expr {
	list := c.Expr(core.ArrayExpression)
	list.Items = c.ExprLists.Make(len(names))
	for i, name := range names {
		list.Items[i] = c.Str(name)
	}
	return list
}

// ResolveComponent gives the code for the component that an element names, and which built-in one that is, if any.
func ResolveComponent(c *core.Walker, n *core.Node) (*core.Expr, core.Helper) {
	tag := n.Tag
	if is := n.Prop("is"); is != nil {
		if value := c.ValueOf(is); value != nil && core.IsDynamicComponentTag(tag) {
			return c.Call(core.HelperResolveDynamicComponent, value), 0
		}
		if name, found := strings.CutPrefix(is.Value, "vue:"); found && !is.IsDirective {
			tag = name
		}
	}
	switch builtIn := c.BuiltInComponent(tag); {
	case builtIn == 0:
	case c.SSR:
		return nil, builtIn
	case builtIn == core.HelperUserBuiltIn:
		return c.Raw(c.Helper(c.Options.BuiltInComponent(tag))), builtIn
	default:
		return c.Raw(c.Use(builtIn)), builtIn
	}
	code := setupReference(c, tag)
	if dot := strings.IndexByte(tag, '.'); code == "" && dot > 0 {
		if namespace := setupReference(c, tag[:dot]); namespace != "" {
			code = c.Concat(namespace, tag[dot:])
			c.ParseExpression(c.Code(c.Concat("_", tag[dot:])).At(n.Span), core.AsExpression, &c.Reporter)
		}
	}
	if code == "" {
		code = c.Component(tag)
	}
	return c.Raw(code), 0
}

// setupReference gives the code for the binding of <script setup> that a tag or a directive names, or "".
func setupReference(c *core.Walker, name string) string {
	if len(c.Bindings) == 0 || c.Options.Bindings.OptionsAPI {
		return ""
	}
	camel := c.Camelize(name)
	pascal := camel
	if camel != "" && (camel[0] < 'A' || camel[0] > 'Z') {
		pascal = c.Capitalized("", camel)
	}
	var found string
	var binding core.BindingType
	for i, spelling := range [...]string{name, camel, pascal} {
		if i == 1 && camel == name || i == 2 && pascal == camel {
			continue
		}
		if t := c.Bindings[spelling]; referenceRank[t] > referenceRank[binding] {
			found, binding = spelling, t
		}
	}
	switch {
	case binding == 0:
		return ""
	case binding == core.BindingProps && c.Options.Inline:
		return c.Concat(c.Use(core.HelperUnref), "(__props[", c.Quote(found), "])")
	case binding == core.BindingProps:
		return c.Concat(c.Use(core.HelperUnref), "($props[", c.Quote(found), "])")
	case !c.Options.Inline:
		return c.Concat("$setup[", c.Quote(found), "]")
	case binding.MayBeRef():
		return c.Concat(c.Use(core.HelperUnref), "(", found, ")")
	}
	return found
}

// referenceRank decides between bindings whose names differ only in spelling.
var referenceRank = [...]uint8{
	core.BindingProps: 1, core.BindingSetupMaybeRef: 2, core.BindingSetupRef: 3, core.BindingSetupLet: 4,
	core.BindingLiteralConst: 5, core.BindingSetupReactiveConst: 6, core.BindingSetupConst: 7,
}

// A runtimeDirective is a directive that stays for run time, with the code that names it, if that is known.
type runtimeDirective struct {
	*core.Prop
	code string
}

// DirectiveArguments makes [directive, value, argument, modifiers], without what is missing at the end.
func DirectiveArguments(c *core.Walker, dir runtimeDirective) *core.Expr {
	if dir.code == "" {
		dir.code = setupReference(c, c.Concat("v-", dir.Name))
	}
	if dir.code == "" {
		dir.code = c.Directive(dir.Name)
	}
	var modifiers *core.Expr
	if len(dir.Modifiers) > 0 {
		modifiers = c.Expr(core.ObjectExpression)
		for _, modifier := range dir.Modifiers {
			c.Push(modifiers, c.Str(modifier))
			c.Push(modifiers, c.Raw("true"))
		}
	}
	args := c.Expr(core.ArrayExpression, c.Raw(dir.code), dir.Exp, dir.Arg, modifiers)
	for *args.Last() == nil {
		args.Items = args.Items[:len(args.Items)-1]
	}
	for i, arg := range args.Items {
		if arg == nil {
			args.Items[i] = c.Raw("void 0")
		}
	}
	return args
}
