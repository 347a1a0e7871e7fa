package core

import (
	"cmp"

	"github.com/esvue/esvue/diag"
)

// A NodeTransform is called as the walk enters a node. The step that it returns, if any, runs after the node's children.
type NodeTransform func(c *Context, n *Node) (exit func())

// A StructuralDirective is called as the walk enters an element that has the directive, which is then no longer among its Props.
type StructuralDirective func(c *Context, n *Node, dir *Prop) (exit func())

// A DirectiveTransform turns a directive into props of its element's vnode.
type DirectiveTransform func(c *Context, n *Node, dir *Prop) DirectiveResult

// A DirectiveResult is what a directive compiles to.
type DirectiveResult struct {
	Props []Property
	// NeedRuntime keeps the directive for run time too.
	NeedRuntime bool
	// Runtime is the code that names the run-time directive. If empty, the directive's own name is resolved.
	Runtime string

	Markup *Expr // what SSR writes into the start tag
}

// Depths count the directives around a node.
type Depths struct{ For, Slot, Pre, Once int }

// A Context is the state of one walk over a tree. It is valid only inside the transform that is given it.
type Context struct{ walk *Walker }

// Options returns the options of this run, to read.
func (c *Context) Options() *Options { return c.walk.Options }

// AST returns the tree that is being walked.
func (c *Context) AST() *AST { return c.walk.AST }

// Node returns the current node: nil if it has been removed.
func (c *Context) Node() *Node { return c.walk.Current }

// Parent returns the node among whose Children the current one is: nil at the root. For a branch it is the parent of the If.
func (c *Context) Parent() *Node { return c.walk.Parent }

// ChildIndex returns the current node's place in its parent.
func (c *Context) ChildIndex() int { return c.walk.Index }

// Depths tells how many v-for, v-slot, v-pre and v-once enclose the walk.
func (c *Context) Depths() Depths { return c.walk.Depths }

// Replace puts n in the place of the current node. Later transforms, and the walk, go on with n.
func (c *Context) Replace(n *Node) { c.walk.Replace(n) }

// Remove takes the current node, or a sibling of it, out of the tree.
func (c *Context) Remove(n *Node) { c.walk.Remove(n) }

// Helper imports an export of Vue's runtime, such as "toDisplayString", and returns its name in generated code.
func (c *Context) Helper(name string) string { return c.walk.Helper(name) }

// Component has a registered component resolved at run time, and returns its name in generated code.
func (c *Context) Component(tag string) string { return c.walk.Component(tag) }

// Directive has a registered directive resolved at run time, and returns its name in generated code.
func (c *Context) Directive(name string) string { return c.walk.Directive(name) }

// Import imports a module, and returns its default export.
func (c *Context) Import(path string) *Expr { return c.walk.Import(path) }

// Hoist moves an expression out of the render function, and returns the constant that then holds it.
// It is an error in Vapor mode.
func (c *Context) Hoist(e *Expr) *Expr {
	if c.lacksVNodes("Context.Hoist") {
		return e
	}
	return c.walk.Hoist(e)
}

// Cache returns an expression that evaluates e once for each instance of the component. It is an error in Vapor mode.
func (c *Context) Cache(e *Expr) *Expr {
	if c.lacksVNodes("Context.Cache") {
		return e
	}
	return c.walk.Cache(e)
}

// lacksVNodes refuses, in Vapor mode, a feature that needs vnodes.
func (c *Context) lacksVNodes(feature string) bool {
	w := c.walk
	if !w.Options.IsVapor() {
		return false
	}
	w.Fail(&ErrVNodesOnly, cmp.Or(w.Current, w.AST.Root).Span, feature)
	return true
}

// AddIdentifiers declares local variables, which expressions then use without a prefix, until the walk leaves the current node.
// It is an error in Vapor mode, where a transform has no code of its own to declare them in.
func (c *Context) AddIdentifiers(names ...string) {
	if c.lacksVNodes("Context.AddIdentifiers") {
		return
	}
	for _, name := range names {
		c.walk.Scope.Declare(name)
	}
}

// InScope reports whether a name is a local variable here, as those of v-for and v-slot are.
func (c *Context) InScope(name string) bool { return c.walk.InScope(name) }

// ProcessExpression prefixes the identifiers of e by the bindings and the scope, in place, and returns it.
// It does nothing the second time, and nothing in Vapor mode, which prefixes them as it generates code.
func (c *Context) ProcessExpression(e *Expr) *Expr { return c.walk.Process(e, AsExpression) }

// BuiltInComponent gives the export of the runtime that a tag stands for, such as "KeepAlive", or "".
func (c *Context) BuiltInComponent(tag string) string {
	switch h := c.walk.BuiltInComponent(tag); h {
	case 0:
		return ""
	case HelperUserBuiltIn:
		return c.walk.Options.BuiltInComponent(tag)
	default:
		return h.export()
	}
}

// BuiltInDirective runs the built-in transform of a directive, for a DirectiveTransform to augment.
// A directive that has none is kept for run time.
func (c *Context) BuiltInDirective(n *Node, dir *Prop) DirectiveResult {
	if builtIn := c.walk.Backend.Directive(c.walk, dir.Name); builtIn != nil {
		return builtIn(c.walk, n, dir)
	}
	return DirectiveResult{NeedRuntime: !IsBuiltInDirective(dir.Name)}
}

// Error reports a problem that stops the build.
func (c *Context) Error(span diag.Span, message string) {
	c.walk.Report(diag.Diagnostic{Span: span, Message: message})
}

// Warn reports a problem that does not stop the build.
func (c *Context) Warn(span diag.Span, message string) {
	c.walk.Report(diag.Diagnostic{Span: span, Message: message, Warning: true})
}
