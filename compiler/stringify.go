package compiler

import (
	"strings"

	"github.com/esvue/esvue/internal/constant"
	"github.com/esvue/esvue/internal/htmlspec"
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
func (c *walker) stringifyStatic(parent *Node) {
	allCached := parent.Type == Element && parent.Codegen.isKind(VNodeCall) && parent.Codegen.Items[vnodeChildren].isKind(CacheExpression)
	children := parent.Children
	kept := children[:0]
	for start := 0; start < len(children); {
		var size runSize
		end := start
		for end < len(children) && (allCached || isCachedAlone(children[end])) && c.measure(children[end], &size) {
			end++
		}
		run := children[start:max(end, start+1)]
		start += len(run)
		if size.nodes >= stringifyNodes || size.elements >= stringifyElements {
			if static := c.staticRun(run, allCached); static != nil {
				kept = append(kept, static)
				continue
			}
		}
		kept = append(kept, run...)
	}
	parent.Children = kept
}

func isCachedAlone(n *Node) bool {
	return (n.is(PlainElement) || n.Type == TextCall) && n.Codegen.isKind(CacheExpression)
}

// measure adds a node to the size of a run, if it can be written as HTML there.
func (c *walker) measure(n *Node, run *runSize) bool {
	switch n.Tag {
	case "caption", "colgroup", "col", "thead", "tbody", "tfoot", "tr", "th", "td": // innerHTML drops these outside a table
		return false
	}
	size := *run
	if n.Directive("once") != nil || !c.measureTree(n, &size) {
		return false
	}
	*run = size
	return true
}

func (c *walker) measureTree(n *Node, size *runSize) bool {
	size.nodes++
	if n.Type != Element {
		return true
	}
	if len(n.Props) > 0 {
		size.elements++
	}
	for _, p := range n.Props {
		if !c.isStringifiable(n, p) {
			return false
		}
	}
	for _, child := range n.Children {
		if !c.measureTree(child, size) {
			return false
		}
	}
	return true
}

func (c *walker) isStringifiable(n *Node, p *Prop) bool {
	switch {
	case !p.IsDirective:
		return isKnownAttribute(p.Name, n.Namespace)
	case p.Name != "bind":
		// What a user's directive sets is not known here.
		return !c.hasUsers || c.opts.DirectiveTransforms[p.Name] == nil
	case !p.Arg.isStatic() || p.Exp.Kind != SimpleExpression || p.Exp.ConstType < CanStringify:
		return false
	}
	name := p.Arg.Content
	keepsItsType := name == "value" && n.Tag == "option" && n.Namespace == HTML || isPresenceAttribute(name) && c.opts.isCustomElement(n.Tag)
	return isKnownAttribute(name, n.Namespace) && !keepsItsType
}

func isPresenceAttribute(name string) bool {
	return name == "hidden" || htmlspec.IsBooleanAttribute(name)
}

func isKnownAttribute(name string, ns Namespace) bool {
	return ns == HTML && htmlspec.IsHTMLAttribute(name) || ns == SVG && htmlspec.IsSVGAttribute(name) ||
		ns == MathML && htmlspec.IsMathMLAttribute(name) || strings.HasPrefix(name, "data-") || strings.HasPrefix(name, "aria-")
}

// staticRun makes the node that stands for a run, or returns nil if a constant in it takes JavaScript to work out.
func (c *walker) staticRun(run []*Node, listIsCached bool) *Node {
	w := htmlWriter{walker: c, html: make([]byte, 0, 1024)}
	for _, n := range run {
		w.writeNode(n)
	}
	if w.failed {
		return nil
	}
	static := c.node(StaticRun, spanOfAll(run))
	static.Codegen = c.call(hCreateStatic, c.raw(string(js.AppendQuoted(w.source, string(w.html)))), c.raw(c.number(len(run))))
	if !listIsCached {
		cache := run[0].Codegen
		cache.Items[0], static.Codegen = static.Codegen, cache
	}
	return static
}

// An htmlWriter writes static nodes as a JavaScript expression: source, which ends in "+" if there is any, and then html.
type htmlWriter struct {
	*walker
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

func (w *htmlWriter) writeNode(n *Node) {
	switch n.Type {
	case Element:
		w.writeElement(n)
	case Text:
		w.writeEscaped(n.Content)
	case Comment:
		w.write("<!--")
		w.writeEscaped(n.Content)
		w.write("-->")
	case Interpolation:
		w.writeEscaped(constant.Display(w.evaluate(n.Exp)))
	default:
		for _, child := range n.Children {
			w.writeNode(child)
		}
	}
}

func (w *htmlWriter) writeElement(n *Node) {
	w.write("<", n.Tag)
	var content *Prop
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
	if w.opts.ScopeID != "" {
		w.write(" ", w.opts.ScopeID)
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

func (w *htmlWriter) writeBinding(name string, e *Expr) {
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

func (w *htmlWriter) evaluate(e *Expr) constant.Value {
	tree, err := w.js.Expression(e.Content, 0, len(e.Content), js.Options{TS: true})
	if err == nil {
		if value, known := constant.Evaluate(tree, e.Content); known {
			return value
		}
	}
	w.failed = true
	return nil
}
