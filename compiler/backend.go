package compiler

import (
	"slices"

	"github.com/esvue/esvue/diag"
)

// A backend turns the nodes that the walk comes to into code.
type backend interface {
	// Enter runs ahead of the users' node transforms. What it returns is handed to Exit.
	Enter(c *walker, n *Node) (saved *Node)
	// Exit runs after the node's children and the users' exit steps.
	Exit(c *walker, n, saved *Node)
	// ExitStructure finishes an element's v-for, v-memo, v-if and v-once.
	ExitStructure(c *walker, s structure)
	// ExitBranch finishes a v-else-if or a v-else.
	ExitBranch(c *walker, ifNode, branch *Node)
	// Directive returns the built-in transform of a directive, or nil.
	Directive(c *walker, name string) propsTransform
}

// A propsTransform turns a directive into props of its element.
type propsTransform func(c *walker, n *Node, dir *Prop) DirectiveResult

// start claims the tree for this walk and checks the options. It reports false if the tree was transformed before.
func (c *walker) start() bool {
	switch opts := c.opts; {
	case c.ast.transformed:
		c.fail(&errTransformed, diag.Span{})
		return false
	case opts.CacheHandlers && !c.prefixes:
		c.fail(&errCacheHandlers, diag.Span{})
	case opts.ScopeID != "" && !opts.Module && !opts.SSR && !opts.Vapor:
		c.fail(&errScopeID, diag.Span{})
	}
	c.ast.transformed, c.ast.selfName = true, c.componentName(c.opts.Filename)
	return true
}

// rewriteExpression gives, as Code, one expression with its identifiers prefixed as a template's would be.
func rewriteExpression(code string, opts Options) (result Result) {
	ast := &AST{File: &diag.File{Name: opts.Filename, Text: code}, arena: newArena()}
	defer diag.Recover(&result.Diagnostics, ast.File)
	ast.Root = ast.arena.node(Root, spanOf(0, len(code)))
	opts.PrefixIdentifiers = true
	c := newWalker(ast, &opts, nil)
	e := c.process(c.code(code).at(ast.Root.Span), asExpression)
	result = Result{Code: string([]byte(e.Content)), Diagnostics: c.diagnostics, helpers: ast.helpers}
	if e.marks != nil {
		result.Mappings = slices.Clone(*e.marks)
	}
	ast.Release()
	return result
}
