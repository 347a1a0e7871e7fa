package script

import (
	"strings"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/text/splice"
)

// calleeName returns f for a call f(), and "" for any other node.
func calleeName(n *js.Node) string {
	if n.Is(js.CallExpression) && n.Left.Kind == js.Identifier {
		return n.Left.Text
	}
	return ""
}

// argument returns a call's argument number i, or nil.
func argument(call *js.Node, i int) *js.Node {
	if i < len(call.List) {
		return call.List[i]
	}
	return nil
}

// typeArgument returns a call's first type argument, or nil.
func typeArgument(call *js.Node) *js.Node {
	if call.TypeParams == nil {
		return nil
	}
	return argument(call.TypeParams, 0)
}

// propertyKey returns the key of an object's or a pattern's member, and "" if it is not known before run time.
func propertyKey(member *js.Node) string {
	if member.Kind != js.ObjectProperty && member.Kind != js.ObjectMethod {
		return ""
	}
	switch key := member.Left; {
	case key.Kind == js.NumericLiteral:
		return js.FormatNumber(js.NumberValue(key))
	case key.Kind == js.StringLiteral, key.Kind == js.Identifier && !member.Has(js.Computed):
		return js.StringValue(key)
	}
	return ""
}

// optionName returns the key of an object's member if it is written as a name: Vue sees no others among options.
func optionName(member *js.Node) string {
	if member.Kind != js.SpreadElement && member.Left.Kind == js.Identifier {
		return member.Left.Text
	}
	return ""
}

// keysOf yields the keys of an object, or the strings of an array: the two ways to list props.
func keysOf(list *js.Node, yield func(key string)) {
	if !list.Is(js.ObjectExpression) && !list.Is(js.ArrayExpression) {
		return
	}
	for _, item := range list.List {
		if item.Is(js.StringLiteral) {
			yield(js.StringValue(item))
		} else if item != nil && propertyKey(item) != "" {
			yield(propertyKey(item))
		}
	}
}

// writeKey writes the key of a property and its colon, with quotes only if it needs them.
func writeKey(out *splice.Buffer, key string) {
	if js.IsIdentifier(key) || js.IsArrayIndex(key) {
		out.Write(key, ": ")
		return
	}
	writeQuoted(out, key)
	out.Write(": ")
}

func writeQuoted(out *splice.Buffer, text string) {
	out.Write()
	out.Bytes = js.AppendQuoted(out.Bytes, text)
}

// writeNode copies an expression as the user wrote it, without edits.
func (c *Compiler) writeNode(out *splice.Buffer, n *js.Node) {
	if n.Kind == js.SequenceExpression {
		out.Write("(")
		defer out.Write(")")
	}
	out.Copy(c.source, n.Start, n.End)
}

// nextToken returns the offset of the first token at or after offset.
func (c *Compiler) nextToken(b *block, offset int32) int32 {
	return b.comments.Skip(c.source[:b.End], offset)
}

// removeItem removes one item, and one comma, from a list of several.
func (c *Compiler) removeItem(list []*js.Node, i int) {
	if i+1 < len(list) {
		c.edits.Remove(list[i].Start, list[i+1].Start)
	} else {
		c.edits.Remove(list[i-1].End, list[i].End)
	}
}

// guardStatement keeps a statement from continuing whatever comes to stand before it, if that has no semicolon.
func (c *Compiler) guardStatement(statements []*js.Node, i int) {
	if i < len(statements) && strings.IndexByte("([`+-/<", c.source[statements[i].Start]) >= 0 {
		c.edits.InsertBefore(statements[i].Start, ";")
	}
}

// removeStatement removes one of a block's top-level statements.
func (c *Compiler) removeStatement(statements []*js.Node, i int) {
	c.edits.Remove(statements[i].Start, statements[i].End)
	c.guardStatement(statements, i+1)
}
