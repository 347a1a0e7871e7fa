package ssr

import (
	"cmp"
	"slices"
	"strings"

	"github.com/esvue/esvue/compiler/internal/constant"
	"github.com/esvue/esvue/compiler/internal/core"
	"github.com/esvue/esvue/compiler/internal/htmlspec"
	"github.com/esvue/esvue/compiler/internal/vnode"
)

// A startTag builds the template literal of an element's start tag, without its ">".
type startTag struct {
	*core.Walker
	n      *core.Node
	markup *core.Expr
	// merged is set when some attributes are known only at run time, so that all are written there.
	merged bool

	class       *core.Expr // the ssrRenderClass call
	staticClass *core.Prop
	style       *core.Expr // the ssrRenderStyle call
	staticStyle *core.Expr
	styleIndex  int // of the static style in markup
}

func exitServerElement(c *core.Walker, n *core.Node) {
	// v-show goes last, so that its display: none wins.
	if show := n.Directive("show"); show != nil {
		n.Props = append(n.Props[:0:0], n.Props...)
		n.Props = append(n.Props, core.TakeProp(n, show))
	}
	t := startTag{Walker: c, n: n, markup: c.Expr(core.TemplateLiteral, c.Raw(c.Concat("<", n.Tag)))}
	t.merged = n.HasDynamicKeys() || slices.ContainsFunc(n.Props, func(p *core.Prop) bool { return p.IsDirective && !core.IsBuiltInDirective(p.Name) })
	if t.merged {
		t.addMergedProps()
	}
	for _, p := range n.Props {
		switch {
		case n.Tag == "input" && (p.Sets("true-value") || p.Sets("false-value")):
		case p.IsDirective:
			t.addDirective(p)
		default:
			t.addAttribute(p)
		}
	}
	if t.class != nil && t.staticClass != nil {
		vnode.AddToArray(c.Arena, &t.class.Items[0], c.Str(t.staticClass.Value))
		isStatic := func(part *core.Expr) bool {
			return part.Kind == core.RawCode && strings.HasPrefix(part.Content, ` class="`) && len(part.Content) > len(` class=""`)
		}
		if at := slices.IndexFunc(t.markup.Items, isStatic); at >= 0 {
			t.markup.Items = slices.Delete(t.markup.Items, at, at+1)
		}
	}
	if id := serverScopeID(c); id != "" {
		t.text(" ", id)
	}
	n.Codegen = t.markup
}

func serverScopeID(c *core.Walker) string {
	if !c.Options.Module {
		return ""
	}
	return c.Options.ScopeID
}

func (t *startTag) text(parts ...string) { t.Push(t.markup, t.Raw(t.Concat(parts...))) }

func escapeHTML(a *core.Arena, text string) string {
	return a.Keep(htmlspec.AppendEscaped(a.Room(len(text)+16), text))
}

// withTag adds the tag as an argument where the runtime cannot name attributes right without it.
func (t *startTag) withTag(call *core.Expr) *core.Expr {
	tag := t.n.Tag
	if tag == "textarea" || strings.IndexByte(tag, '-') > 0 || htmlspec.IsSVGTag(tag) && (t.n.Namespace == core.SVG || !htmlspec.IsHTMLTag(tag)) {
		t.Push(call, t.Str(tag))
	}
	return call
}

// serverProps joins an element's props and what its run-time directives add. It is nil if there are neither.
func serverProps(b *vnode.PropsBuilder, list []*core.Prop) *core.Expr {
	props := b.Build(list)
	var parts []*core.Expr
	if props.IsKind(core.CallExpression) {
		parts = props.Items
	} else if props != nil {
		parts = b.ExprLists.Append(parts, props)
	}
	for _, dir := range b.Directives {
		call := b.Call(core.HelperSSRGetDirectiveProps, vnode.DirectiveArguments(b.Walker, dir).Items...)
		b.Prepend(call, b.Raw("_ctx"))
		parts = b.ExprLists.Append(parts, call)
	}
	switch len(parts) {
	case 0:
		return nil
	case 1:
		return parts[0]
	}
	return b.Call(core.HelperMergeProps, parts...)
}

func (t *startTag) addMergedProps() {
	n := t.n
	vnode.BindStaticStyle(t.Walker, n)
	b := vnode.PropsBuilder{Walker: t.Walker, N: n, AsHTML: true}
	props := serverProps(&b, n.Props)
	if props == nil {
		return
	}
	// The props may hold the element's content or decide its v-model, and are then kept in a variable.
	temp := ""
	keep := func() string {
		if temp == "" {
			temp = t.Concat("_temp", t.Number(t.AST.Temps))
			t.AST.Temps++
			props = t.Wrap(t.Concat(temp, " = "), props, "")
		}
		return temp
	}
	hasOwnContent := n.DirectiveWithValue("text") != nil || n.DirectiveWithValue("html") != nil
	if n.Tag == "textarea" {
		if !hasOwnContent && (len(n.Children) == 0 || n.Children[0].Type != core.Interpolation) {
			written := t.Str("")
			if len(n.Children) > 0 {
				written.Content = n.Children[0].Content
			}
			n.Pending = t.Call(core.HelperSSRInterpolate, t.Expr(core.ConditionalExpression, t.Code(`"value" in `+keep()), t.Code(temp+".value"), written))
		}
	} else {
		if model := n.DirectiveWithValue("model"); model != nil && (n.Tag == "input" || t.Options.IsCustomTag(n.Tag)) {
			kept := t.Raw(keep())
			props = t.Compound(t.Wrap("(", props, ", "), t.Call(core.HelperMergeProps, kept, t.Call(core.HelperSSRGetDynamicModelProps, kept, model.Exp)), t.Raw(")"))
		}
		if n.Tag != "input" && len(b.Directives) > 0 && len(n.Children) == 0 && !hasOwnContent {
			n.Pending = t.Expr(core.ConditionalExpression,
				t.Code(`"textContent" in `+keep()), t.Call(core.HelperSSRInterpolate, t.Code(temp+".textContent")), t.Code(temp+`.innerHTML ?? ""`))
		}
	}
	t.Push(t.markup, t.withTag(t.Call(core.HelperSSRRenderAttrs, props)))
}

func interpolateInstead(c *core.Walker, n *core.Node, e *core.Expr) {
	text := c.Node(core.Interpolation, e.Span)
	text.Exp, n.Children = e, c.Only(text)
}

func (t *startTag) addDirective(p *core.Prop) {
	switch {
	case p.Name == "html" && p.Exp != nil:
		t.n.Pending = t.Wrap("(", p.Exp, `) ?? ""`)
	case p.Name == "text" && p.Exp != nil:
		interpolateInstead(t.Walker, t.n, p.Exp)
	case p.Name == "slot":
		t.Fail(&core.ErrSlotMisplaced, p.Span)
	case t.merged || p.Name == "on":
	case t.n.Tag == "textarea" && p.Binds("value") && p.Exp != nil:
		interpolateInstead(t.Walker, t.n, p.Exp)
	default:
		if transform := vnode.DirectiveTransform(t.Walker, p.Name); transform != nil {
			result := transform(t.Walker, t.n, p)
			if result.Markup != nil {
				t.Push(t.markup, result.Markup)
			}
			for _, prop := range result.Props {
				t.addBinding(prop.Key, prop.Value)
			}
		}
	}
}

func (t *startTag) addBinding(key, value *core.Expr) {
	switch name := key.Content; {
	case !key.Static:
		t.Push(t.markup, t.withTag(t.Call(core.HelperSSRRenderDynamicAttr, key, value)))
	case name == "key" || name == "ref":
	case name == "class":
		t.class = t.Call(core.HelperSSRRenderClass, value)
		t.markup.Items = append(t.markup.Items, t.Raw(` class="`), t.class, t.Raw(`"`))
	case name == "style":
		t.addStyleBinding(value)
	default:
		if strings.IndexByte(t.n.Tag, '-') <= 0 { // a custom element's attributes keep their case
			name = cmp.Or(htmlspec.AttributeOfProperty(name), strings.ToLower(name))
		}
		switch {
		case htmlspec.IsBooleanAttribute(name):
			t.Push(t.markup, booleanAttribute(t.Walker, name, value))
		case name == "hidden":
			t.Push(t.markup, t.Call(core.HelperSSRRenderDynamicAttr, key, value))
		case strings.ContainsAny(name, ">/=\"'\t\n\f\r "):
			t.Fail(&core.ErrUnsafeAttr, key.Span)
		default:
			t.Push(t.markup, t.Call(core.HelperSSRRenderAttr, key, value))
		}
	}
}

func booleanAttribute(c *core.Walker, name string, value *core.Expr) *core.Expr {
	return c.Expr(core.ConditionalExpression, c.Call(core.HelperSSRIncludeBooleanAttr, value), c.Str(c.Concat(" ", name)), c.Str(""))
}

func (t *startTag) addStyleBinding(value *core.Expr) {
	if t.style != nil {
		vnode.AddToArray(t.Arena, &t.style.Items[0], value)
		return
	}
	from, to := len(t.markup.Items), len(t.markup.Items)
	if t.staticStyle != nil {
		value, from, to = t.Expr(core.ArrayExpression, t.staticStyle, value), t.styleIndex, t.styleIndex+1
	}
	t.style = t.Call(core.HelperSSRRenderStyle, value)
	t.markup.Items = slices.Replace(t.markup.Items, from, to, t.Raw(` style="`), t.style, t.Raw(`"`))
}

func (t *startTag) addAttribute(p *core.Prop) {
	switch {
	case t.n.Tag == "textarea" && p.Name == "value" && p.HasValue:
		if t.n.Pending = nil; p.Value != "" {
			t.n.Pending = t.Raw(escapeHTML(t.Arena, p.Value))
		}
	case t.merged || p.Name == "key" || p.Name == "ref":
	case !p.HasValue:
		t.text(" ", t.attributeName(p.Name))
	case p.Name == "style":
		style := constant.ParseStyle(p.Value)
		if t.staticStyle = t.Code(constant.JSON(style)); t.style != nil {
			vnode.AddToArray(t.Arena, &t.style.Items[0], t.staticStyle)
		} else {
			t.styleIndex = len(t.markup.Items)
			t.text(` style="`, escapeHTML(t.Arena, constant.Style(style)), `"`)
		}
	default:
		if p.Name == "class" {
			t.staticClass = p
		}
		t.text(" ", t.attributeName(p.Name), `="`, escapeHTML(t.Arena, p.Value), `"`)
	}
}

// attributeName gives the attribute that the client ends up setting for a name that is a DOM property of this element.
func (t *startTag) attributeName(name string) string {
	n, attribute := t.n, htmlspec.AttributeOfProperty(name)
	var isProperty bool
	switch attribute {
	case "":
		return name
	case "class":
		isProperty = n.Namespace != core.SVG
	case "for":
		isProperty = n.Namespace == core.HTML && (n.Tag == "label" || n.Tag == "output" || n.Tag == "script")
	case "accept-charset":
		isProperty = n.Namespace == core.HTML && n.Tag == "form"
	case "http-equiv":
		isProperty = n.Namespace == core.HTML && n.Tag == "meta"
	}
	if isProperty && !t.Options.IsCustomTag(n.Tag) && n.Prop(attribute) == nil {
		return attribute
	}
	return name
}
