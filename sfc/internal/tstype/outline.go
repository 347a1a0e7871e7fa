package tstype

import (
	"github.com/esvue/esvue/internal/base/slab"
	"github.com/esvue/esvue/internal/js"
)

// An outliner copies nodes out of a parser's memory. Types depend on a small part of most files, so that costs little,
// and leaves the parser free for the next file.
type outliner struct {
	nodes slab.Slab[js.Node]
	lists slab.Slab[*js.Node]
}

// bare copies a node without its children.
func (o *outliner) bare(node *js.Node) *js.Node {
	out := o.nodes.New()
	out.Kind, out.Flags, out.Start, out.End, out.Text = node.Kind, node.Flags, node.Start, node.End, node.Text
	return out
}

// kept returns a node that lasts as long as the source. Of an interface or an alias that is only its place: see whole.
func (s *source) kept(node *js.Node) *js.Node {
	switch {
	case s.outline == nil:
		return node
	case node.Kind == js.TSInterfaceDeclaration, node.Kind == js.TSTypeAliasDeclaration,
		node.Kind == js.ClassDeclaration, node.Kind == js.TSModuleDeclaration:
		return s.outline.bare(node)
	}
	return s.outline.tree(node)
}

// tree copies a node and all below it, but for parameters after the first, which alone can name an event.
func (o *outliner) tree(node *js.Node) *js.Node {
	if node == nil {
		return nil
	}
	out, list := o.bare(node), node.List
	switch node.Kind {
	case js.TSFunctionType, js.TSMethodSignature, js.TSCallSignatureDeclaration:
		list = list[:min(len(list), 1)]
	case js.TSConstructorType, js.TSConstructSignatureDeclaration:
		return out
	case js.TSDeclareFunction:
		out.Left, out.Type = o.tree(node.Left), o.tree(node.Type)
		return out
	}
	out.Left, out.TypeParams, out.Type = o.tree(node.Left), o.tree(node.TypeParams), o.tree(node.Type)
	out.Right, out.Body = o.tree(node.Right), o.tree(node.Body)
	if len(list) > 0 {
		out.List = o.lists.Make(len(list))
		for i, item := range list {
			out.List[i] = o.tree(item)
		}
	}
	return out
}
