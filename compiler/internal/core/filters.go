package core

import (
	"strings"

	"github.com/esvue/esvue/internal/js"
)

// rewriteFilters turns Vue 2's "value | first | second(a)" into "_filter_second(_filter_first(value), a)".
func (c *Walker) rewriteFilters(e *Expr) {
	if e.Kind != SimpleExpression || e.Static || e.Has(isProcessed) || strings.IndexByte(e.Content, '|') < 0 {
		return
	}
	c.ParseExpression(e, AsExpression, nil)
	pipes := appendPipes(nil, e.Tree, e.Source)
	if len(pipes) == 0 {
		return
	}
	parts := make([]string, 2*len(pipes)+1) // the callees, last first; the value; the rest of each call
	parts[len(pipes)] = strings.TrimSpace(e.Source[:pipes[0]])
	for i, pipe := range pipes {
		end := len(e.Source)
		if i+1 < len(pipes) {
			end = pipes[i+1]
		}
		name, args, _ := strings.Cut(strings.TrimSpace(e.Source[pipe+1:end]), "(")
		if args == "" || args == ")" {
			args = ")"
		} else {
			args = "," + args
		}
		c.enlist(&c.AST.Filters, name)
		parts[len(pipes)-1-i], parts[len(pipes)+1+i] = c.AssetID("_filter_", name)+"(", args
	}
	e.Content = strings.Join(parts, "")
}

// appendPipes finds each "|" outside all brackets. A filter binds more loosely than any operator.
func appendPipes(pipes []int, n *js.Node, source string) []int {
	if n == nil || n.Has(js.Parenthesized) {
		return pipes
	}
	switch n.Kind {
	case js.BinaryExpression, js.LogicalExpression, js.ConditionalExpression:
		pipes = appendPipes(pipes, n.Left, source)
		if n.Text == "|" {
			pipes = append(pipes, indexFrom(source, int(n.Left.End), '|'))
		}
		return appendPipes(appendPipes(pipes, n.Right, source), n.Body, source)
	}
	return pipes
}
