package core

import (
	"slices"
	"strings"

	"github.com/esvue/esvue/compiler/internal/htmlspec"
)

// IsNativeTag reports whether a tag names an element of HTML, SVG or MathML.
func IsNativeTag(tag string) bool {
	return htmlspec.IsHTMLTag(tag) || htmlspec.IsSVGTag(tag) || htmlspec.IsMathMLTag(tag)
}

func (p *parser) tagTypeOf(n *Node) TagType {
	switch {
	case n.Tag == "slot":
		return SlotOutlet
	case n.Tag == "template" && p.hasFragmentDirective(n):
		return Template
	case p.opts.IsCustomTag(n.Tag):
		return PlainElement
	case 'A' <= n.Tag[0] && n.Tag[0] <= 'Z',
		p.html && !IsNativeTag(n.Tag),
		!p.html && (n.Tag == "component" || CoreComponent(n.Tag) != 0),
		p.opts.BuiltInComponent != nil && p.opts.BuiltInComponent(n.Tag) != "":
		return Component
	}
	for _, prop := range n.Props {
		if prop.Name == "is" && !prop.IsDirective && strings.HasPrefix(prop.Value, "vue:") {
			return Component
		}
	}
	return PlainElement
}

func (p *parser) hasFragmentDirective(n *Node) bool {
	return slices.ContainsFunc(n.Props, func(prop *Prop) bool {
		switch prop.Name {
		case "if", "else-if", "else", "for", "slot":
			return prop.IsDirective
		}
		return prop.IsDirective && p.opts.StructuralDirectives[prop.Name] != nil
	})
}

func CoreComponent(tag string) Helper {
	switch tag {
	case "Teleport", "teleport":
		return HelperTeleport
	case "Suspense", "suspense":
		return HelperSuspense
	case "KeepAlive", "keep-alive":
		return HelperKeepAlive
	case "BaseTransition", "base-transition":
		return HelperBaseTransition
	}
	return 0
}

func DomComponent(tag string) Helper {
	switch tag {
	case "Transition", "transition":
		return HelperTransition
	case "TransitionGroup", "transition-group":
		return HelperTransitionGroup
	}
	return 0
}

func namespaceOf(tag string, parent *Node) Namespace {
	switch {
	case parent.Namespace != HTML && !HoldsHTML(parent, tag):
		return parent.Namespace
	case tag == "svg":
		return SVG
	case tag == "math":
		return MathML
	}
	return HTML
}

// HoldsHTML reports whether a foreign element is a point at which HTML's rules apply again to a child.
func HoldsHTML(parent *Node, child string) bool {
	switch parent.Tag {
	case "foreignObject", "desc", "title":
		return parent.Namespace == SVG
	case "mi", "mo", "mn", "ms", "mtext":
		return parent.Namespace == MathML && child != "mglyph" && child != "malignmark"
	case "annotation-xml":
		encoding := parent.Prop("encoding")
		isHTML := encoding != nil && !encoding.IsDirective && (encoding.Value == "text/html" || encoding.Value == "application/xhtml+xml")
		return parent.Namespace == MathML && (isHTML || child == "svg")
	}
	return false
}
