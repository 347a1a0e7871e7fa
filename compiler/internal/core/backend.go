package core

import (
	"slices"

	"github.com/esvue/esvue/diag"
)

// A Backend turns the nodes that the walk comes to into code.
type Backend interface {
	// Enter runs ahead of the users' node transforms. What it returns is handed to Exit.
	Enter(c *Walker, n *Node) (saved *Node)
	// Exit runs after the node's children and the users' exit steps.
	Exit(c *Walker, n, saved *Node)
	// ExitStructure finishes an element's v-for, v-memo, v-if and v-once.
	ExitStructure(c *Walker, s Structure)
	// ExitBranch finishes a v-else-if or a v-else.
	ExitBranch(c *Walker, ifNode, branch *Node)
	// Directive returns the built-in transform of a directive, or nil.
	Directive(c *Walker, name string) PropsTransform
}

// A PropsTransform turns a directive into props of its element.
type PropsTransform func(c *Walker, n *Node, dir *Prop) DirectiveResult

// Start claims the tree for this walk and checks the options. It reports false if the tree was transformed before.
func (c *Walker) Start() bool {
	switch opts := c.Options; {
	case c.AST.transformed:
		c.Fail(&errTransformed, diag.Span{})
		return false
	case opts.CacheHandlers && !c.Prefixes:
		c.Fail(&errCacheHandlers, diag.Span{})
	case opts.ScopeID != "" && !opts.Module && !opts.SSR && !opts.Vapor:
		c.Fail(&errScopeID, diag.Span{})
	}
	c.AST.transformed, c.AST.SelfName = true, c.componentName(c.Options.Filename)
	return true
}

// RewriteExpression gives, as Code, one expression with its identifiers prefixed as a template's would be.
func RewriteExpression(code string, opts Options) (result Result) {
	ast := &AST{File: &diag.File{Name: opts.Filename, Text: code}, Arena: newArena()}
	defer diag.Recover(&result.Diagnostics, ast.File)
	ast.Root = ast.Arena.Node(Root, SpanOf(0, len(code)))
	opts.PrefixIdentifiers = true
	c := NewWalker(ast, &opts, nil)
	e := c.Process(c.Code(code).At(ast.Root.Span), AsExpression)
	result = Result{Code: string([]byte(e.Content)), Diagnostics: c.Diagnostics, Helpers: ast.Helpers}
	if e.Marks != nil {
		result.Mappings = slices.Clone(*e.Marks)
	}
	ast.Release()
	return result
}
