package compiler

import (
	"cmp"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/constant"
	"github.com/esvue/esvue/internal/htmlspec"
)

// A startTag builds the template literal of an element's start tag, without its ">".
type startTag struct {
	*walker
	n      *Node
	markup *Expr
	// merged is set when some attributes are known only at run time, so that all are written there.
	merged bool

	class       *Expr // the ssrRenderClass call
	staticClass *Prop
	style       *Expr // the ssrRenderStyle call
	staticStyle *Expr
	styleIndex  int // of the static style in markup
}

func (c *walker) exitServerElement(n *Node) {
	// v-show goes last, so that its display: none wins.
	if show := n.Directive("show"); show != nil {
		n.Props = append(n.Props[:0:0], n.Props...)
		n.Props = append(n.Props, takeProp(n, show))
	}
	t := startTag{walker: c, n: n, markup: c.expr(TemplateLiteral, c.raw(c.concat("<", n.Tag)))}
	t.merged = n.hasDynamicKeys() || slices.ContainsFunc(n.Props, func(p *Prop) bool { return p.IsDirective && !IsBuiltInDirective(p.Name) })
	if t.merged {
		t.addMergedProps()
	}
	for _, p := range n.Props {
		switch {
		case n.Tag == "input" && (p.sets("true-value") || p.sets("false-value")):
		case p.IsDirective:
			t.addDirective(p)
		default:
			t.addAttribute(p)
		}
	}
	if t.class != nil && t.staticClass != nil {
		c.addToArray(&t.class.Items[0], c.str(t.staticClass.Value))
		isStatic := func(part *Expr) bool {
			return part.Kind == RawCode && strings.HasPrefix(part.Content, ` class="`) && len(part.Content) > len(` class=""`)
		}
		if at := slices.IndexFunc(t.markup.Items, isStatic); at >= 0 {
			t.markup.Items = slices.Delete(t.markup.Items, at, at+1)
		}
	}
	if id := c.serverScopeID(); id != "" {
		t.text(" ", id)
	}
	n.Codegen = t.markup
}

func (c *walker) serverScopeID() string {
	if !c.opts.Module {
		return ""
	}
	return c.opts.ScopeID
}

func (t *startTag) text(parts ...string) { t.push(t.markup, t.raw(t.concat(parts...))) }

func (a *arena) escapeHTML(text string) string {
	return a.keep(htmlspec.AppendEscaped(a.room(len(text)+16), text))
}

// withTag adds the tag as an argument where the runtime cannot name attributes right without it.
func (t *startTag) withTag(call *Expr) *Expr {
	tag := t.n.Tag
	if tag == "textarea" || strings.IndexByte(tag, '-') > 0 || htmlspec.IsSVGTag(tag) && (t.n.Namespace == SVG || !htmlspec.IsHTMLTag(tag)) {
		t.push(call, t.str(tag))
	}
	return call
}

// serverProps joins an element's props and what its run-time directives add. It is nil if there are neither.
func (b *propsBuilder) serverProps(list []*Prop) *Expr {
	props := b.build(list)
	var parts []*Expr
	if props.isKind(CallExpression) {
		parts = props.Items
	} else if props != nil {
		parts = b.exprLists.Append(parts, props)
	}
	for _, dir := range b.directives {
		call := b.call(hSSRGetDirectiveProps, b.directiveArguments(dir).Items...)
		b.prepend(call, b.raw("_ctx"))
		parts = b.exprLists.Append(parts, call)
	}
	switch len(parts) {
	case 0:
		return nil
	case 1:
		return parts[0]
	}
	return b.call(hMergeProps, parts...)
}

func (t *startTag) addMergedProps() {
	n := t.n
	t.bindStaticStyle(n)
	b := propsBuilder{walker: t.walker, n: n, asHTML: true}
	props := b.serverProps(n.Props)
	if props == nil {
		return
	}
	// The props may hold the element's content or decide its v-model, and are then kept in a variable.
	temp := ""
	keep := func() string {
		if temp == "" {
			temp = t.concat("_temp", t.number(t.ast.temps))
			t.ast.temps++
			props = t.wrap(t.concat(temp, " = "), props, "")
		}
		return temp
	}
	hasOwnContent := n.directiveWithValue("text") != nil || n.directiveWithValue("html") != nil
	if n.Tag == "textarea" {
		if !hasOwnContent && (len(n.Children) == 0 || n.Children[0].Type != Interpolation) {
			written := t.str("")
			if len(n.Children) > 0 {
				written.Content = n.Children[0].Content
			}
			n.pending = t.call(hSSRInterpolate, t.expr(ConditionalExpression, t.code(`"value" in `+keep()), t.code(temp+".value"), written))
		}
	} else {
		if model := n.directiveWithValue("model"); model != nil && (n.Tag == "input" || t.opts.isCustomElement(n.Tag)) {
			kept := t.raw(keep())
			props = t.compound(t.wrap("(", props, ", "), t.call(hMergeProps, kept, t.call(hSSRGetDynamicModelProps, kept, model.Exp)), t.raw(")"))
		}
		if n.Tag != "input" && len(b.directives) > 0 && len(n.Children) == 0 && !hasOwnContent {
			n.pending = t.expr(ConditionalExpression,
				t.code(`"textContent" in `+keep()), t.call(hSSRInterpolate, t.code(temp+".textContent")), t.code(temp+`.innerHTML ?? ""`))
		}
	}
	t.push(t.markup, t.withTag(t.call(hSSRRenderAttrs, props)))
}

func (c *walker) interpolateInstead(n *Node, e *Expr) {
	text := c.node(Interpolation, e.Span)
	text.Exp, n.Children = e, c.only(text)
}

func (t *startTag) addDirective(p *Prop) {
	switch {
	case p.Name == "html" && p.Exp != nil:
		t.n.pending = t.wrap("(", p.Exp, `) ?? ""`)
	case p.Name == "text" && p.Exp != nil:
		t.interpolateInstead(t.n, p.Exp)
	case p.Name == "slot":
		t.fail(&errSlotMisplaced, p.Span)
	case t.merged || p.Name == "on":
	case t.n.Tag == "textarea" && p.binds("value") && p.Exp != nil:
		t.interpolateInstead(t.n, p.Exp)
	default:
		if transform := t.directiveTransform(p.Name); transform != nil {
			result := transform(t.walker, t.n, p)
			if result.markup != nil {
				t.push(t.markup, result.markup)
			}
			for _, prop := range result.Props {
				t.addBinding(prop.Key, prop.Value)
			}
		}
	}
}

func (t *startTag) addBinding(key, value *Expr) {
	switch name := key.Content; {
	case !key.Static:
		t.push(t.markup, t.withTag(t.call(hSSRRenderDynamicAttr, key, value)))
	case name == "key" || name == "ref":
	case name == "class":
		t.class = t.call(hSSRRenderClass, value)
		t.markup.Items = append(t.markup.Items, t.raw(` class="`), t.class, t.raw(`"`))
	case name == "style":
		t.addStyleBinding(value)
	default:
		if strings.IndexByte(t.n.Tag, '-') <= 0 { // a custom element's attributes keep their case
			name = cmp.Or(htmlspec.AttributeOfProperty(name), strings.ToLower(name))
		}
		switch {
		case htmlspec.IsBooleanAttribute(name):
			t.push(t.markup, t.booleanAttribute(name, value))
		case name == "hidden":
			t.push(t.markup, t.call(hSSRRenderDynamicAttr, key, value))
		case strings.ContainsAny(name, ">/=\"'\t\n\f\r "):
			t.fail(&errUnsafeAttr, key.Span)
		default:
			t.push(t.markup, t.call(hSSRRenderAttr, key, value))
		}
	}
}

func (c *walker) booleanAttribute(name string, value *Expr) *Expr {
	return c.expr(ConditionalExpression, c.call(hSSRIncludeBooleanAttr, value), c.str(c.concat(" ", name)), c.str(""))
}

func (t *startTag) addStyleBinding(value *Expr) {
	if t.style != nil {
		t.addToArray(&t.style.Items[0], value)
		return
	}
	from, to := len(t.markup.Items), len(t.markup.Items)
	if t.staticStyle != nil {
		value, from, to = t.expr(ArrayExpression, t.staticStyle, value), t.styleIndex, t.styleIndex+1
	}
	t.style = t.call(hSSRRenderStyle, value)
	t.markup.Items = slices.Replace(t.markup.Items, from, to, t.raw(` style="`), t.style, t.raw(`"`))
}

func (t *startTag) addAttribute(p *Prop) {
	switch {
	case t.n.Tag == "textarea" && p.Name == "value" && p.HasValue:
		if t.n.pending = nil; p.Value != "" {
			t.n.pending = t.raw(t.escapeHTML(p.Value))
		}
	case t.merged || p.Name == "key" || p.Name == "ref":
	case !p.HasValue:
		t.text(" ", t.attributeName(p.Name))
	case p.Name == "style":
		style := constant.ParseStyle(p.Value)
		if t.staticStyle = t.code(constant.JSON(style)); t.style != nil {
			t.addToArray(&t.style.Items[0], t.staticStyle)
		} else {
			t.styleIndex = len(t.markup.Items)
			t.text(` style="`, t.escapeHTML(constant.Style(style)), `"`)
		}
	default:
		if p.Name == "class" {
			t.staticClass = p
		}
		t.text(" ", t.attributeName(p.Name), `="`, t.escapeHTML(p.Value), `"`)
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
		isProperty = n.Namespace != SVG
	case "for":
		isProperty = n.Namespace == HTML && (n.Tag == "label" || n.Tag == "output" || n.Tag == "script")
	case "accept-charset":
		isProperty = n.Namespace == HTML && n.Tag == "form"
	case "http-equiv":
		isProperty = n.Namespace == HTML && n.Tag == "meta"
	}
	if isProperty && !t.opts.isCustomElement(n.Tag) && n.Prop(attribute) == nil {
		return attribute
	}
	return name
}
