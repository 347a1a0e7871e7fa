package compiler

import (
	"slices"
)

// A walker is the state of one walk over a tree, which the back ends share with the users' transforms.
type walker struct {
	*arena
	reporter
	ast      *AST
	opts     *Options
	bindings map[string]BindingType
	prefixes bool
	hasUsers bool
	dom      bool // the DOM preset applies
	backend  backend
	public   Context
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

// newWalker starts a walk that compiles with a back end.
func newWalker(ast *AST, opts *Options, target backend) *walker {
	c := &walker{
		arena: ast.arena, reporter: reporter{file: ast.File}, ast: ast, opts: opts,
		prefixes: opts.prefixes(), hasUsers: opts.HasUserTransforms(), ssr: opts.SSR,
		dom: opts.dom, backend: target, codeRoom: codeLimit(ast.File),
	}
	c.public.walk = c
	c.scope.keep(0)
	if opts.Bindings != nil {
		c.bindings = opts.Bindings.Types
	}
	return c
}

// Replace puts n in the place of the current node. Later transforms, and the walk, go on with n.
func (c *walker) Replace(n *Node) {
	if c.parent == nil || c.current == nil || c.parent.Children[c.index] != c.current {
		c.public.Error(n.Span, "a transform can replace only a child that is still in the tree")
		return
	}
	c.parent.Children[c.index], c.current, c.knowsIfChain = n, n, false
}

// deleteSiblings closes the gap from its shorter side, so that a long chain of v-else-if does not move the rest each time.
func (c *walker) deleteSiblings(from, to int) {
	siblings := c.parent.Children
	if from < len(siblings)-to {
		copy(siblings[to-from:], siblings[:from])
		c.parent.Children = siblings[to-from:]
	} else {
		c.parent.Children = slices.Delete(siblings, from, to)
	}
}

// Helper imports an export of Vue's runtime, such as "toDisplayString", and returns its name in generated code.
func (c *walker) Helper(name string) string {
	if h := helperNamed(name); h != 0 {
		return c.use(h)
	}
	c.enlist(&c.ast.userHelpers, name)
	return "_" + name
}

func (c *walker) use(h helper) string { return c.ast.helpers.use(h) }

// Component has a registered component resolved at run time, and returns its name in generated code.
func (c *walker) Component(tag string) string {
	c.enlist(&c.ast.Components, tag)
	return c.assetID("_component_", tag)
}

// Directive has a registered directive resolved at run time, and returns its name in generated code.
func (c *walker) Directive(name string) string {
	c.enlist(&c.ast.Directives, name)
	return c.assetID("_directive_", name)
}

// Import imports a module, and returns its default export.
func (c *walker) Import(path string) *Expr {
	return c.code(c.concat("_imports_", c.number(c.enlist(&c.ast.Imports, path)))).constant(CanStringify)
}

// enlist adds a name to a list unless it is there, and returns its index.
func (c *walker) enlist(list *[]string, name string) int {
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
func (c *walker) Hoist(e *Expr) *Expr {
	c.ast.Hoists = c.exprLists.Append(c.ast.Hoists, e)
	return c.hoisted(len(c.ast.Hoists) - 1).constant(CanCache)
}

func (c *walker) hoisted(index int) *Expr { return c.code(c.concat("_hoisted_", c.number(index+1))) }

// Cache returns an expression that evaluates e once for each instance of the component.
func (c *walker) Cache(e *Expr) *Expr {
	cached := c.expr(CacheExpression, e)
	cached.number = c.nextCacheSlot()
	return cached
}

func (c *walker) nextCacheSlot() int32 {
	c.cacheSlots++
	return c.cacheSlots - 1
}

// InScope reports whether a name is a local variable here, as those of v-for and v-slot are.
func (c *walker) InScope(name string) bool { return c.scope.find(name) != 0 }

// Remove takes the current node, or a sibling of it, out of the tree.
func (c *walker) Remove(n *Node) {
	at := -1
	if c.parent != nil {
		if at = c.index; n != c.current || c.parent.Children[at] != n {
			at = slices.Index(c.parent.Children, n)
		}
	}
	if at < 0 {
		c.public.Error(n.Span, "a transform can remove only the current node or a sibling of it")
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

// context returns the walk as users see it.
func (c *walker) context() *Context { return &c.public }
