package compiler

import (
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/esvue/esvue/internal/casing"
)

// exitElement makes the vnode of an element or a component.
func (c *walker) exitElement(n *Node) {
	vnode := c.vnode(nil, nil, nil, 0).at(n.Span)
	var builtIn helper
	if n.TagType == Component {
		vnode.Items[vnodeTag], builtIn = c.resolveComponent(n)
		vnode.flags |= isComponent
	} else {
		vnode.Items[vnodeTag] = c.str(n.Tag)
		// A block starts where the namespace changes, so that updates inside it find the right one.
		if n.Tag == "svg" || n.Tag == "foreignObject" || n.Tag == "math" {
			vnode.flags |= isBlock | requiresBlock
		}
	}
	dynamic := vnode.Items[vnodeTag].isCallOf(hResolveDynamicComponent)
	if dynamic || builtIn == hTeleport || builtIn == hSuspense {
		vnode.flags |= isBlock
	}
	if len(n.Props) > 0 {
		b := propsBuilder{walker: c, n: n, isComponent: n.TagType == Component, isDynamicComponent: dynamic}
		vnode.Items[vnodeProps] = b.build(n.Props)
		vnode.number = b.patchFlag
		vnode.flags |= b.vnodeFlags
		if len(b.dynamicNames) > 0 {
			vnode.Items[vnodeDynamicProps] = c.nameList(b.dynamicNames)
		}
		if len(b.directives) > 0 {
			list := c.expr(ArrayExpression)
			for _, dir := range b.directives {
				c.push(list, c.directiveArguments(dir))
			}
			vnode.Items[vnodeDirectives] = list
		}
	}
	if len(n.Children) > 0 {
		c.addChildren(vnode, n, builtIn)
	}
	if vnode.number&^patchNeedHydration != 0 {
		vnode.flags &^= needsPatch
	}
	n.Codegen = vnode
}

func (c *walker) addChildren(vnode *Expr, n *Node, builtIn helper) {
	children := &vnode.Items[vnodeChildren]
	switch first := n.Children[0]; {
	case builtIn == hKeepAlive:
		vnode.flags |= isBlock
		vnode.number |= patchDynamicSlots
		*children = c.ref(ChildList, n)
		if len(n.Children) > 1 && !c.opts.Production {
			c.fail(&errKeepAlive, spanOfAll(n.Children))
		}
	case n.TagType == Component && builtIn != hTeleport:
		var dynamic bool
		if *children, dynamic = c.buildSlots(n, slotFunction); dynamic {
			vnode.number |= patchDynamicSlots
		}
	case len(n.Children) == 1 && n.TagType != Component && (first.isText() || first.Type == CompoundText):
		*children = c.ref(NodeReference, first)
		if c.constantType(first) == NotConstant {
			vnode.number |= patchText
		}
	default:
		*children = c.ref(ChildList, n)
	}
}

func (c *walker) nameList(names []string) *Expr {
	list := c.expr(ArrayExpression)
	list.Items = c.exprLists.Make(len(names))
	for i, name := range names {
		list.Items[i] = c.str(name)
	}
	return list
}

func isDynamicComponentTag(tag string) bool { return tag == "component" || tag == "Component" }

func (c *walker) builtInComponent(tag string) helper {
	h := coreComponent(tag)
	if h == 0 && c.dom {
		h = domComponent(tag)
	}
	if h == 0 && c.opts.BuiltInComponent != nil && c.opts.BuiltInComponent(tag) != "" {
		h = hUserBuiltIn
	}
	return h
}

// resolveComponent gives the code for the component that an element names, and which built-in one that is, if any.
func (c *walker) resolveComponent(n *Node) (*Expr, helper) {
	tag := n.Tag
	if is := n.Prop("is"); is != nil {
		if value := c.valueOf(is); value != nil && isDynamicComponentTag(tag) {
			return c.call(hResolveDynamicComponent, value), 0
		}
		if name, found := strings.CutPrefix(is.Value, "vue:"); found && !is.IsDirective {
			tag = name
		}
	}
	switch builtIn := c.builtInComponent(tag); {
	case builtIn == 0:
	case c.ssr:
		return nil, builtIn
	case builtIn == hUserBuiltIn:
		return c.raw(c.Helper(c.opts.BuiltInComponent(tag))), builtIn
	default:
		return c.raw(c.use(builtIn)), builtIn
	}
	code := c.setupReference(tag)
	if dot := strings.IndexByte(tag, '.'); code == "" && dot > 0 {
		if namespace := c.setupReference(tag[:dot]); namespace != "" {
			code = c.concat(namespace, tag[dot:])
			c.parseExpression(c.code(c.concat("_", tag[dot:])).at(n.Span), asExpression, &c.reporter)
		}
	}
	if code == "" {
		code = c.Component(tag)
	}
	return c.raw(code), 0
}

// setupReference gives the code for the binding of <script setup> that a tag or a directive names, or "".
func (c *walker) setupReference(name string) string {
	if len(c.bindings) == 0 || c.opts.Bindings.OptionsAPI {
		return ""
	}
	camel := c.camelize(name)
	pascal := camel
	if camel != "" && (camel[0] < 'A' || camel[0] > 'Z') {
		pascal = c.capitalized("", camel)
	}
	var found string
	var binding BindingType
	for i, spelling := range [...]string{name, camel, pascal} {
		if i == 1 && camel == name || i == 2 && pascal == camel {
			continue
		}
		if t := c.bindings[spelling]; referenceRank[t] > referenceRank[binding] {
			found, binding = spelling, t
		}
	}
	switch {
	case binding == 0:
		return ""
	case binding == BindingProps && c.opts.Inline:
		return c.concat(c.use(hUnref), "(__props[", c.quote(found), "])")
	case binding == BindingProps:
		return c.concat(c.use(hUnref), "($props[", c.quote(found), "])")
	case !c.opts.Inline:
		return c.concat("$setup[", c.quote(found), "]")
	case binding.mayBeRef():
		return c.concat(c.use(hUnref), "(", found, ")")
	}
	return found
}

// referenceRank decides between bindings whose names differ only in spelling.
var referenceRank = [...]uint8{
	BindingProps: 1, BindingSetupMaybeRef: 2, BindingSetupRef: 3, BindingSetupLet: 4,
	BindingLiteralConst: 5, BindingSetupReactiveConst: 6, BindingSetupConst: 7,
}

// assetID makes the variable's name for a component, a directive or a filter.
func (a *arena) assetID(prefix, name string) string {
	id := append(a.room(len(prefix)+len(name)), prefix...)
	for _, r := range name {
		switch {
		case r == '-':
			id = append(id, '_')
		case r < 0x80 && casing.IsWord(byte(r)):
			id = append(id, byte(r))
		default:
			for _, unit := range utf16.AppendRune(nil, r) {
				id = strconv.AppendInt(id, int64(unit), 10)
			}
		}
	}
	return a.keep(id)
}

// A runtimeDirective is a directive that stays for run time, with the code that names it, if that is known.
type runtimeDirective struct {
	*Prop
	code string
}

// directiveArguments makes [directive, value, argument, modifiers], without what is missing at the end.
func (c *walker) directiveArguments(dir runtimeDirective) *Expr {
	if dir.code == "" {
		dir.code = c.setupReference(c.concat("v-", dir.Name))
	}
	if dir.code == "" {
		dir.code = c.Directive(dir.Name)
	}
	var modifiers *Expr
	if len(dir.Modifiers) > 0 {
		modifiers = c.expr(ObjectExpression)
		for _, modifier := range dir.Modifiers {
			c.push(modifiers, c.str(modifier))
			c.push(modifiers, c.raw("true"))
		}
	}
	args := c.expr(ArrayExpression, c.raw(dir.code), dir.Exp, dir.Arg, modifiers)
	for *args.last() == nil {
		args.Items = args.Items[:len(args.Items)-1]
	}
	for i, arg := range args.Items {
		if arg == nil {
			args.Items[i] = c.raw("void 0")
		}
	}
	return args
}
