package tstype

import (
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/slab"
)

// An outliner copies, out of a parser's memory, the part of a file that types can depend on. That is a small part
// of most files, and leaves the parser free for the next one. Of interfaces and aliases it keeps only the names at first.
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

// filter copies a node with those of its List that keep returns a copy of.
func (o *outliner) filter(node *js.Node, keep func(*js.Node) *js.Node) *js.Node {
	out := o.bare(node)
	out.List = o.lists.Make(len(node.List))[:0]
	for _, item := range node.List {
		if kept := keep(item); kept != nil {
			out.List = append(out.List, kept)
		}
	}
	return out
}

// statement returns nil for one that declares no type.
func (o *outliner) statement(node *js.Node) *js.Node {
	if node == nil {
		return nil
	}
	switch node.Kind {
	case js.Program, js.TSModuleBlock:
		return o.filter(node, o.statement)
	case js.ExportNamedDeclaration, js.ExportDefaultDeclaration:
		out := o.filter(node, o.tree)
		out.Left, out.Right = o.statement(node.Left), o.tree(node.Right)
		return out
	case js.TSModuleDeclaration, js.ClassDeclaration:
		out := o.bare(node)
		out.Left, out.Body = o.tree(node.Left), o.statement(node.Body)
		return out
	case js.VariableDeclaration:
		return o.filter(node, o.declarator)
	case js.TSInterfaceDeclaration, js.TSTypeAliasDeclaration: // see source.whole
		out := o.bare(node)
		out.Left = o.bare(node.Left)
		return out
	case js.ImportDeclaration, js.ExportAllDeclaration, js.Identifier, js.TSEnumDeclaration, js.TSDeclareFunction:
		return o.tree(node)
	}
	return nil
}

func (o *outliner) declarator(node *js.Node) *js.Node {
	isConstant := constantType(node.Right) != nil
	if node.Left.Kind != js.Identifier || node.Left.Type == nil && !isConstant {
		return nil
	}
	out := o.bare(node)
	if out.Left = o.tree(node.Left); isConstant {
		out.Right = o.tree(node.Right)
	}
	return out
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
