package compiler

// mergeText joins adjacent text and interpolations, and makes a vnode of each run unless it can be its element's textContent.
func (c *walker) mergeText(n *Node) {
	if n.Type == If || len(n.Children) == 0 {
		return
	}
	children, count, hasText := n.Children, 0, false
	for i := 0; i < len(children); count++ {
		child, end := children[i], i+1
		if child.isText() {
			for hasText = true; end < len(children) && children[end].isText(); {
				end++
			}
			if end > i+1 {
				child = c.node(CompoundText, spanOfAll(children[i:end]))
				child.Children = c.nodeLists.Copy(children[i:end])
			}
		}
		children[count], i = child, end
	}
	n.Children = children[:count]
	if !hasText || count == 1 && (n.Type == Root || c.takesTextContent(n)) {
		return
	}
	for i, child := range n.Children {
		if child.isText() || child.Type == CompoundText {
			n.Children[i] = c.textCall(child)
		}
	}
}

// takesTextContent is false where a custom directive might add nodes that textContent would wipe out.
func (c *walker) takesTextContent(n *Node) bool {
	for _, p := range n.Props {
		if p.IsDirective && c.directiveTransform(p.Name) == nil {
			return false
		}
	}
	return n.is(PlainElement) && n.Tag != "template"
}

func (c *walker) textCall(text *Node) *Node {
	call := c.wrapNode(TextCall, text)
	switch {
	case text.Type == Text && text.Content == " ": // the default
		call.Codegen = c.call(hCreateText)
	case c.constantType(text) == NotConstant:
		call.Codegen = c.call(hCreateText, c.ref(NodeReference, text), c.raw("1"))
	default:
		call.Codegen = c.call(hCreateText, c.ref(NodeReference, text))
	}
	return call
}
