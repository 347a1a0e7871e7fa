package vnode

import (
	"strings"

	"github.com/esvue/esvue/compiler/internal/constant"
	"github.com/esvue/esvue/compiler/internal/core"
	"github.com/esvue/esvue/compiler/internal/htmlspec"
	"github.com/esvue/esvue/internal/js"
)

// A run of static siblings becomes one string of HTML, which mounts faster, once it has this many nodes,
// or this many elements with attributes.
const (
	stringifyNodes    = 20
	stringifyElements = 5
)

type runSize struct{ nodes, elements int }

// stringifyStatic replaces long runs of cached children with createStaticVNode.
func stringifyStatic(c *core.Walker, parent *core.Node) {
	allCached := parent.Type == core.Element && parent.Codegen.IsKind(core.VNodeCall) && parent.Codegen.Items[core.VNodeChildren].IsKind(core.CacheExpression)
	children := parent.Children
	kept := children[:0]
	for start := 0; start < len(children); {
		var size runSize
		end := start
		for end < len(children) && (allCached || isCachedAlone(children[end])) && measure(c, children[end], &size) {
			end++
		}
		run := children[start:max(end, start+1)]
		start += len(run)
		if size.nodes >= stringifyNodes || size.elements >= stringifyElements {
			if static := staticRun(c, run, allCached); static != nil {
				kept = append(kept, static)
				continue
			}
		}
		kept = append(kept, run...)
	}
	parent.Children = kept
}

func isCachedAlone(n *core.Node) bool {
	return (n.Is(core.PlainElement) || n.Type == core.TextCall) && n.Codegen.IsKind(core.CacheExpression)
}

// measure adds a node to the size of a run, if it can be written as HTML there.
func measure(c *core.Walker, n *core.Node, run *runSize) bool {
	switch n.Tag {
	case "caption", "colgroup", "col", "thead", "tbody", "tfoot", "tr", "th", "td": // innerHTML drops these outside a table
		return false
	}
	size := *run
	if n.Directive("once") != nil || !measureTree(c, n, &size) {
		return false
	}
	*run = size
	return true
}

func measureTree(c *core.Walker, n *core.Node, size *runSize) bool {
	size.nodes++
	if n.Type != core.Element {
		return true
	}
	if len(n.Props) > 0 {
		size.elements++
	}
	for _, p := range n.Props {
		if !isStringifiable(c, n, p) {
			return false
		}
	}
	for _, child := range n.Children {
		if !measureTree(c, child, size) {
			return false
		}
	}
	return true
}

func isStringifiable(c *core.Walker, n *core.Node, p *core.Prop) bool {
	switch {
	case !p.IsDirective:
		return isKnownAttribute(p.Name, n.Namespace)
	case p.Name != "bind":
		// What a user's directive sets is not known here.
		return !c.HasUsers || c.Options.DirectiveTransforms[p.Name] == nil
	case !p.Arg.IsStatic() || p.Exp.Kind != core.SimpleExpression || p.Exp.ConstType < core.CanStringify:
		return false
	}
	name := p.Arg.Content
	keepsItsType := name == "value" && n.Tag == "option" && n.Namespace == core.HTML || isPresenceAttribute(name) && c.Options.IsCustomTag(n.Tag)
	return isKnownAttribute(name, n.Namespace) && !keepsItsType
}

func isPresenceAttribute(name string) bool {
	return name == "hidden" || htmlspec.IsBooleanAttribute(name)
}

func isKnownAttribute(name string, ns core.Namespace) bool {
	return ns == core.HTML && htmlspec.IsHTMLAttribute(name) || ns == core.SVG && htmlspec.IsSVGAttribute(name) ||
		ns == core.MathML && htmlspec.IsMathMLAttribute(name) || strings.HasPrefix(name, "data-") || strings.HasPrefix(name, "aria-")
}

// staticRun makes the node that stands for a run, or returns nil if a constant in it takes JavaScript to work out.
func staticRun(c *core.Walker, run []*core.Node, listIsCached bool) *core.Node {
	w := htmlWriter{Walker: c, html: make([]byte, 0, 1024)}
	for _, n := range run {
		w.writeNode(n)
	}
	if w.failed {
		return nil
	}
	static := c.Node(core.StaticRun, core.SpanOfAll(run))
	static.Codegen = c.Call(core.HelperCreateStatic, c.Raw(string(js.AppendQuoted(w.source, string(w.html)))), c.Raw(c.Number(len(run))))
	if !listIsCached {
		cache := run[0].Codegen
		cache.Items[0], static.Codegen = static.Codegen, cache
	}
	return static
}

// An htmlWriter writes static nodes as a JavaScript expression: source, which ends in "+" if there is any, and then html.
type htmlWriter struct {
	*core.Walker
	source []byte
	html   []byte
	failed bool
}

func (w *htmlWriter) write(parts ...string) {
	for _, part := range parts {
		w.html = append(w.html, part...)
	}
}

func (w *htmlWriter) writeEscaped(text string) { w.html = htmlspec.AppendEscaped(w.html, text) }

func (w *htmlWriter) writeNode(n *core.Node) {
	switch n.Type {
	case core.Element:
		w.writeElement(n)
	case core.Text:
		w.writeEscaped(n.Content)
	case core.Comment:
		w.write("<!--")
		w.writeEscaped(n.Content)
		w.write("-->")
	case core.Interpolation:
		w.writeEscaped(constant.Display(w.evaluate(n.Exp)))
	default:
		for _, child := range n.Children {
			w.writeNode(child)
		}
	}
}

func (w *htmlWriter) writeElement(n *core.Node) {
	w.write("<", n.Tag)
	var content *core.Prop
	for _, p := range n.Props {
		switch {
		case !p.IsDirective && !p.HasValue:
			w.write(" ", p.Name)
		case !p.IsDirective:
			w.writeAttribute(p.Name, p.Value)
		case p.Name == "bind":
			w.writeBinding(p.Arg.Content, p.Exp)
		case p.Name == "html" || p.Name == "text":
			content = p
		}
	}
	if w.Options.ScopeID != "" {
		w.write(" ", w.Options.ScopeID)
	}
	w.write(">")
	if content == nil {
		for _, child := range n.Children {
			w.writeNode(child)
		}
	} else if value := w.evaluate(content.Exp); content.Name == "text" {
		w.writeEscaped(constant.Display(value))
	} else if !constant.IsNullish(value) {
		w.write(constant.String(value))
	}
	if !htmlspec.IsVoidTag(n.Tag) {
		w.write("</", n.Tag, ">")
	}
}

func (w *htmlWriter) writeAttribute(name, value string) {
	w.write(" ", name, `="`)
	w.writeEscaped(value)
	w.write(`"`)
}

func (w *htmlWriter) writeBinding(name string, e *core.Expr) {
	if strings.HasPrefix(e.Content, "_") { // an imported asset, whose URL is known only to the bundler
		w.write(" ", name, `="`)
		w.source = append(js.AppendQuoted(w.source, string(w.html)), " + "+e.Content+" + "...)
		w.html = append(w.html[:0], '"')
		return
	}
	switch value := w.evaluate(e); {
	case constant.IsNullish(value), isPresenceAttribute(name) && !constant.IsTruthy(value) && value != "":
	case name == "class":
		w.writeAttribute(name, constant.Class(value))
	case name == "style":
		w.writeAttribute(name, constant.Style(value))
	default:
		w.writeAttribute(name, constant.String(value))
	}
}

func (w *htmlWriter) evaluate(e *core.Expr) constant.Value {
	tree, err := w.JS.Expression(e.Content, 0, len(e.Content), js.Options{TS: true})
	if err == nil {
		if value, known := constant.Evaluate(tree, e.Content); known {
			return value
		}
	}
	w.failed = true
	return nil
}
