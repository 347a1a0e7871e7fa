package core

import (
	"slices"
)

// A Walker is the state of one walk over a tree, which the back ends share with the users' transforms.
type Walker struct {
	*Arena
	Reporter
	AST      *AST
	Options  *Options
	Bindings map[string]BindingType
	Prefixes bool
	HasUsers bool
	DOM      bool // the DOM preset applies
	Backend  Backend
	public   Context
	// SSR is off, though Options.SSR is on, in the vnode copy that SSR makes of each slot.
	SSR bool

	frame
	Current    *Node
	Depths     Depths
	exits      []func()
	cacheSlots int32
	codeRoom   int            // how many more bytes rewritten expressions may take
	seen       map[asset]int  // indexes the lists of assets that have grown long
	fragments  map[string]int // the hoist of each URL that has a fragment, by its code
}

// A frame is the walk's place in one list of siblings.
type frame struct {
	Parent, Grandparent *Node
	Index               int
	Branches            int                // v-if branches so far, which is the key of the next
	lastIf              *Node              // what any removed placeholders follow
	LastBranch          *Expr              // the end of lastIf's chain of conditionals
	branchKeys          map[branchKey]bool // of lastIf's branches, but for the last
	hasRemoved          bool
	// SSR asks each branch at the root whether its v-if is all there is.
	KnowsIfChain, IsOneIfChain bool
}

type asset struct {
	list *[]string
	name string
}

// NewWalker starts a walk that compiles with a back end.
func NewWalker(ast *AST, opts *Options, target Backend) *Walker {
	c := &Walker{
		Arena: ast.Arena, Reporter: Reporter{File: ast.File}, AST: ast, Options: opts,
		Prefixes: opts.Prefixes(), HasUsers: opts.HasUserTransforms(), SSR: opts.SSR,
		DOM: opts.dom, Backend: target, codeRoom: CodeLimit(ast.File),
	}
	c.public.walk = c
	c.Scope.Keep(0)
	if opts.Bindings != nil {
		c.Bindings = opts.Bindings.Types
	}
	return c
}

// Replace puts n in the place of the current node. Later transforms, and the walk, go on with n.
func (c *Walker) Replace(n *Node) {
	if c.Parent == nil || c.Current == nil || c.Parent.Children[c.Index] != c.Current {
		c.Context().Error(n.Span, "a transform can replace only a child that is still in the tree")
		return
	}
	c.Parent.Children[c.Index], c.Current, c.KnowsIfChain = n, n, false
}

// deleteSiblings closes the gap from its shorter side, so that a long chain of v-else-if does not move the rest each time.
func (c *Walker) deleteSiblings(from, to int) {
	siblings := c.Parent.Children
	if from < len(siblings)-to {
		copy(siblings[to-from:], siblings[:from])
		c.Parent.Children = siblings[to-from:]
	} else {
		c.Parent.Children = slices.Delete(siblings, from, to)
	}
}

// Helper imports an export of Vue's runtime, such as "toDisplayString", and returns its name in generated code.
func (c *Walker) Helper(name string) string {
	if h := HelperNamed(name); h != 0 {
		return c.Use(h)
	}
	c.enlist(&c.AST.UserHelpers, name)
	return "_" + name
}

func (c *Walker) Use(h Helper) string { return c.AST.Helpers.Use(h) }

// Component has a registered component resolved at run time, and returns its name in generated code.
func (c *Walker) Component(tag string) string {
	c.enlist(&c.AST.Components, tag)
	return c.AssetID("_component_", tag)
}

// Directive has a registered directive resolved at run time, and returns its name in generated code.
func (c *Walker) Directive(name string) string {
	c.enlist(&c.AST.Directives, name)
	return c.AssetID("_directive_", name)
}

// Import imports a module, and returns its default export.
func (c *Walker) Import(path string) *Expr {
	return c.Code(c.Concat("_imports_", c.Number(c.enlist(&c.AST.Imports, path)))).Constant(CanStringify)
}

// enlist adds a name to a list unless it is there, and returns its index.
func (c *Walker) enlist(list *[]string, name string) int {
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
	*list = c.Names.Append(*list, name)
	return len(*list) - 1
}

// Hoist moves an expression out of the render function, and returns the constant that then holds it.
func (c *Walker) Hoist(e *Expr) *Expr {
	c.AST.Hoists = c.ExprLists.Append(c.AST.Hoists, e)
	return c.hoisted(len(c.AST.Hoists) - 1).Constant(CanCache)
}

func (c *Walker) hoisted(index int) *Expr { return c.Code(c.Concat("_hoisted_", c.Number(index+1))) }

// Cache returns an expression that evaluates e once for each instance of the component.
func (c *Walker) Cache(e *Expr) *Expr {
	cached := c.Expr(CacheExpression, e)
	cached.Number = c.NextCacheSlot()
	return cached
}

func (c *Walker) NextCacheSlot() int32 {
	c.cacheSlots++
	return c.cacheSlots - 1
}

// InScope reports whether a name is a local variable here, as those of v-for and v-slot are.
func (c *Walker) InScope(name string) bool { return c.Scope.find(name) != 0 }

// Remove takes the current node, or a sibling of it, out of the tree.
func (c *Walker) Remove(n *Node) {
	at := -1
	if c.Parent != nil {
		if at = c.Index; n != c.Current || c.Parent.Children[at] != n {
			at = slices.Index(c.Parent.Children, n)
		}
	}
	if at < 0 {
		c.Context().Error(n.Span, "a transform can remove only the current node or a sibling of it")
		return
	}
	if n == c.Current {
		c.Current = nil
	}
	if at <= c.Index {
		c.Index--
	}
	c.deleteSiblings(at, at+1)
	c.KnowsIfChain = false
}

// Context returns the walk as users see it.
func (c *Walker) Context() *Context { return &c.public }
