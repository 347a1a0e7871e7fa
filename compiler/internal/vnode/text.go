package vnode

import (
	"github.com/esvue/esvue/compiler/internal/core"
)

// mergeText joins adjacent text and interpolations, and makes a vnode of each run unless it can be its element's textContent.
func mergeText(c *core.Walker, n *core.Node) {
	if n.Type == core.If || len(n.Children) == 0 {
		return
	}
	children, count, hasText := n.Children, 0, false
	for i := 0; i < len(children); count++ {
		child, end := children[i], i+1
		if child.IsText() {
			for hasText = true; end < len(children) && children[end].IsText(); {
				end++
			}
			if end > i+1 {
				child = c.Node(core.CompoundText, core.SpanOfAll(children[i:end]))
				child.Children = c.NodeLists.Copy(children[i:end])
			}
		}
		children[count], i = child, end
	}
	n.Children = children[:count]
	if !hasText || count == 1 && (n.Type == core.Root || takesTextContent(c, n)) {
		return
	}
	for i, child := range n.Children {
		if child.IsText() || child.Type == core.CompoundText {
			n.Children[i] = textCall(c, child)
		}
	}
}

// takesTextContent is false where a custom directive might add nodes that textContent would wipe out.
func takesTextContent(c *core.Walker, n *core.Node) bool {
	for _, p := range n.Props {
		if p.IsDirective && DirectiveTransform(c, p.Name) == nil {
			return false
		}
	}
	return n.Is(core.PlainElement) && n.Tag != "template"
}

func textCall(c *core.Walker, text *core.Node) *core.Node {
	call := c.WrapNode(core.TextCall, text)
	switch {
	case text.Type == core.Text && text.Content == " ": // the default
		call.Codegen = c.Call(core.HelperCreateText)
	case constantType(c, text) == core.NotConstant:
		call.Codegen = c.Call(core.HelperCreateText, c.Ref(core.NodeReference, text), c.Raw("1"))
	default:
		call.Codegen = c.Call(core.HelperCreateText, c.Ref(core.NodeReference, text))
	}
	return call
}
