package compiler

import (
	"slices"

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

	markup *Expr // what SSR writes into the start tag
}

// Depths count the directives around a node.
type Depths struct{ For, Slot, Pre, Once int }

// A Context is the state of one walk over a tree. It is valid only inside the transform that is given it.
type Context struct {
	*arena
	reporter
	ast      *AST
	opts     *Options
	bindings map[string]BindingType
	prefixes bool
	hasUsers bool
	// ssr is off, though Options.SSR is on, in the vnode copy that SSR makes of each slot.
	ssr bool

	frame
	current    *Node
	depths     Depths
	exits      []func()
	cacheSlots int32
	codeRoom   int            // how many more bytes rewritten expressions may take
	seen       map[asset]int  // indexes the lists of assets that have grown long
	fragments  map[string]int // the hoist of each URL that has a fragment, by its code
}

// A frame is the walk's place in one list of siblings.
type frame struct {
	parent, grandparent *Node
	index               int
	branches            int                // v-if branches so far, which is the key of the next
	lastIf              *Node              // what any removed placeholders follow
	lastBranch          *Expr              // the end of lastIf's chain of conditionals
	branchKeys          map[branchKey]bool // of lastIf's branches, but for the last
	hasRemoved          bool
	// SSR asks each branch at the root whether its v-if is all there is.
	knowsIfChain, isOneIfChain bool
}

type asset struct {
	list *[]string
	name string
}

func newContext(ast *AST, opts *Options) *Context {
	c := &Context{
		arena: ast.arena, reporter: reporter{file: ast.File}, ast: ast, opts: opts,
		prefixes: opts.prefixes(), hasUsers: opts.HasUserTransforms(), ssr: opts.SSR, codeRoom: codeLimit(ast.File),
	}
	c.scope.keep(0)
	if opts.Bindings != nil {
		c.bindings = opts.Bindings.Types
	}
	return c
}

// Options returns the options of this run, to read.
func (c *Context) Options() *Options { return c.opts }

// AST returns the tree that is being walked.
func (c *Context) AST() *AST { return c.ast }

// Node returns the current node: nil if it has been removed.
func (c *Context) Node() *Node { return c.current }

// Parent returns the node among whose Children the current one is: nil at the root. For a branch it is the parent of the If.
func (c *Context) Parent() *Node { return c.parent }

// ChildIndex returns the current node's place in its parent.
func (c *Context) ChildIndex() int { return c.index }

// Depths tells how many v-for, v-slot, v-pre and v-once enclose the walk.
func (c *Context) Depths() Depths { return c.depths }

// Replace puts n in the place of the current node. Later transforms, and the walk, go on with n.
func (c *Context) Replace(n *Node) {
	if c.parent == nil || c.current == nil || c.parent.Children[c.index] != c.current {
		c.Error(n.Span, "a transform can replace only a child that is still in the tree")
		return
	}
	c.parent.Children[c.index], c.current, c.knowsIfChain = n, n, false
}

// Remove takes the current node, or a sibling of it, out of the tree.
func (c *Context) Remove(n *Node) {
	at := -1
	if c.parent != nil {
		if at = c.index; n != c.current || c.parent.Children[at] != n {
			at = slices.Index(c.parent.Children, n)
		}
	}
	if at < 0 {
		c.Error(n.Span, "a transform can remove only the current node or a sibling of it")
		return
	}
	if n == c.current {
		c.current = nil
	}
	if at <= c.index {
		c.index--
	}
	c.deleteSiblings(at, at+1)
	c.knowsIfChain = false
}

// deleteSiblings closes the gap from its shorter side, so that a long chain of v-else-if does not move the rest each time.
func (c *Context) deleteSiblings(from, to int) {
	siblings := c.parent.Children
	if from < len(siblings)-to {
		copy(siblings[to-from:], siblings[:from])
		c.parent.Children = siblings[to-from:]
	} else {
		c.parent.Children = slices.Delete(siblings, from, to)
	}
}

// Helper imports an export of Vue's runtime, such as "toDisplayString", and returns its name in generated code.
func (c *Context) Helper(name string) string {
	if h := helperNamed(name); h != 0 {
		return c.use(h)
	}
	c.enlist(&c.ast.userHelpers, name)
	return "_" + name
}

func (c *Context) use(h helper) string { return c.ast.helpers.use(h) }

// Component has a registered component resolved at run time, and returns its name in generated code.
func (c *Context) Component(tag string) string {
	c.enlist(&c.ast.Components, tag)
	return c.assetID("_component_", tag)
}

// Directive has a registered directive resolved at run time, and returns its name in generated code.
func (c *Context) Directive(name string) string {
	c.enlist(&c.ast.Directives, name)
	return c.assetID("_directive_", name)
}

// Import imports a module, and returns its default export.
func (c *Context) Import(path string) *Expr {
	return c.code(c.concat("_imports_", c.number(c.enlist(&c.ast.Imports, path)))).constant(CanStringify)
}

// enlist adds a name to a list unless it is there, and returns its index.
func (c *Context) enlist(list *[]string, name string) int {
	const searched = 32
	if at := slices.Index((*list)[:min(len(*list), searched)], name); at >= 0 {
		return at
	}
	if len(*list) >= searched {
		if at, known := c.seen[asset{list, name}]; known {
			return at
		}
		if c.seen == nil {
			c.seen = map[asset]int{}
		}
		c.seen[asset{list, name}] = len(*list)
	}
	*list = c.names.Append(*list, name)
	return len(*list) - 1
}

// Hoist moves an expression out of the render function, and returns the constant that then holds it.
func (c *Context) Hoist(e *Expr) *Expr {
	c.ast.Hoists = c.exprLists.Append(c.ast.Hoists, e)
	return c.hoisted(len(c.ast.Hoists) - 1).constant(CanCache)
}

func (c *Context) hoisted(index int) *Expr { return c.code(c.concat("_hoisted_", c.number(index+1))) }

// Cache returns an expression that evaluates e once for each instance of the component.
func (c *Context) Cache(e *Expr) *Expr {
	cached := c.expr(CacheExpression, e)
	cached.number = c.nextCacheSlot()
	return cached
}

func (c *Context) nextCacheSlot() int32 {
	c.cacheSlots++
	return c.cacheSlots - 1
}

// AddIdentifiers declares local variables, which expressions then use without a prefix, until the walk leaves the current node.
func (c *Context) AddIdentifiers(names ...string) {
	for _, name := range names {
		c.scope.declare(name)
	}
}

// InScope reports whether a name is a local variable here, as those of v-for and v-slot are.
func (c *Context) InScope(name string) bool { return c.scope.find(name) != 0 }

// ProcessExpression prefixes the identifiers of e by the bindings and the scope, in place, and returns it.
// It does nothing the second time.
func (c *Context) ProcessExpression(e *Expr) *Expr { return c.process(e, asExpression) }

// BuiltInComponent gives the export of the runtime that a tag stands for, such as "KeepAlive", or "".
func (c *Context) BuiltInComponent(tag string) string {
	switch h := c.builtInComponent(tag); h {
	case 0:
		return ""
	case hUserBuiltIn:
		return c.opts.BuiltInComponent(tag)
	default:
		return localNames[h][1:]
	}
}

// BuiltInDirective runs the built-in transform of a directive, for a DirectiveTransform to augment.
// A directive that has none is kept for run time.
func (c *Context) BuiltInDirective(n *Node, dir *Prop) DirectiveResult {
	if builtIn := c.builtInDirective(dir.Name); builtIn != nil {
		return builtIn(c, n, dir)
	}
	return DirectiveResult{NeedRuntime: !IsBuiltInDirective(dir.Name)}
}

// Error reports a problem that stops the build.
func (c *Context) Error(span diag.Span, message string) {
	c.report(diag.Diagnostic{Span: span, Message: message})
}

// Warn reports a problem that does not stop the build.
func (c *Context) Warn(span diag.Span, message string) {
	c.report(diag.Diagnostic{Span: span, Message: message, Warning: true})
}
