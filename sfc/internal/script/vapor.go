package script

import (
	"strings"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/internal/text/splice"
)

// makesDOM reports a Vapor component in the browser. On a server it renders as any other does.
func (c *Compiler) makesDOM() bool { return c.in.Vapor && !c.in.ForServer }

// instanceNames tells which of $props, $emit, $attrs and $slots setup() declares for an inlined Vapor template, which has no _ctx.
type instanceNames struct{ props, emit, attrs, slots bool }

func (c *Compiler) bindInstanceNames() {
	root := c.in.Template
	if !c.makesDOM() || !c.in.Inline || root == nil {
		return
	}
	names := &c.instanceNames
	usedByChildren(root, func(name string) {
		if !strings.HasPrefix(name, "$") || c.types[name] != 0 {
			return
		}
		binding := compiler.BindingSetupReactiveConst
		switch name {
		case "$props":
			names.props = true
		case "$emit":
			names.emit, binding = true, compiler.BindingSetupConst
		case "$attrs":
			names.attrs = true
		case "$slots":
			names.slots = true
		default:
			return
		}
		c.types[name] = binding
	})
}

func (c *Compiler) writeInstanceNames(out *splice.Buffer) {
	if c.instanceNames.props {
		out.Write("const $props = __props;\n")
	}
	if c.instanceNames.emit && c.emits.assigned {
		out.Write("const $emit = __emit;\n")
	}
}

// countRoots counts what a template renders side by side. With more than one, a server has written a fragment around them.
func countRoots(parent *compiler.Node) (count int) {
	inChain, comments := false, 0
	for _, n := range parent.Children {
		switch {
		case n.IsWhitespace():
		case n.Type == compiler.Comment:
			comments++
		case inChain && (n.Directive("else") != nil || n.Directive("else-if") != nil):
			comments = 0
		default:
			inChain = n.Directive("if") != nil
			count, comments = count+comments, 0
			if n.Is(compiler.Template) && !inChain && n.Directive("for") == nil {
				count += countRoots(n)
			} else {
				count++
			}
		}
	}
	return count + comments
}
