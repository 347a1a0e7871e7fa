package script

import (
	"strings"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/text/casing"
)

// rewriteAwaits wraps each await that belongs to setup() itself, so that the current instance is restored after it.
func (c *Compiler) rewriteAwaits(statement *js.Node) {
	// Most statements cannot hold one, which their text shows without a walk.
	if !strings.Contains(statement.Source(c.source), "await") {
		return
	}
	listed := int32(-1) // where the latest expression statement in a list of statements starts
	js.Walk(statement, func(n, parent *js.Node) bool {
		switch n.Kind {
		case js.ExpressionStatement:
			if parent == nil || parent.Kind == js.BlockStatement || parent.Kind == js.SwitchCase {
				listed = n.Start
			}
		case js.AwaitExpression:
			c.rewriteAwait(n, n.Start == listed, parent.Kind == js.ExpressionStatement)
		case js.ForOfStatement:
			c.isAsync = c.isAsync || n.Has(js.Async)
		case js.VariableDeclaration:
			c.isAsync = c.isAsync || n.Text == "await using"
		}
		return !n.Kind.IsFunction()
	})
}

func (c *Compiler) rewriteAwait(n *js.Node, needsSemicolon, isStatement bool) {
	c.isAsync, c.hasAwait = true, true
	c.helpers |= helperWithAsyncContext

	opening, closing := "(\n  ([__temp,__restore] = _withAsyncContext(", ")),\n  __temp = await __temp,\n  __restore(),\n  __temp\n)"
	if needsSemicolon {
		opening = ";" + opening
	}
	if isStatement {
		closing = ")),\n  await __temp,\n  __restore()\n)"
	}
	operand := c.nextToken(&c.setup, n.Start+int32(len("await")))
	if hasWord(c.source[operand:n.End], "await") {
		opening += "async "
	}
	opening += "() => "
	if c.source[operand] == '{' {
		opening, closing = opening+"(", ")"+closing
	}
	c.edits.Replace(n.Start, operand, opening)
	c.edits.InsertAfter(n.End, closing)
}

// hasWord reports whether word is in text with no ASCII letter, digit or underscore beside it.
func hasWord(text, word string) bool {
	isLetter := func(i int) bool { return i >= 0 && i < len(text) && casing.IsWord(text[i]) }
	for at := 0; ; at += len(word) {
		i := strings.Index(text[at:], word)
		if i < 0 {
			return false
		}
		if at += i; !isLetter(at-1) && !isLetter(at+len(word)) {
			return true
		}
	}
}
