package script

import (
	"strings"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/text/casing"
)

// analyzeTemplate lets the script depend on the template in the two ways that it does.
func (c *Compiler) analyzeTemplate() {
	root := c.in.Template
	switch {
	case c.in.Inline:
	case root != nil && c.in.Language.TS && !c.in.ExposeAllImports:
		// In TypeScript any import may be only a type, which setup() must not return.
		usedByChildren(root, c.expose)
	default:
		for i := range c.imports.Entries {
			c.imports.Entries[i].Value.exposed = true
		}
	}
	if root != nil && c.markModelTargets(root) {
		c.demoteConstants()
	}
}

func (c *Compiler) expose(name string) {
	if found := c.imports.Find(name); found != nil {
		found.exposed = true
	}
}

func usedByExpr(e *compiler.Expr, use func(name string)) {
	if e != nil && !e.Static {
		e.References(use)
	}
}

// usedByChildren calls use for each name by which a template may mean a binding.
func usedByChildren(parent *compiler.Node, use func(name string)) {
	for _, n := range parent.Children {
		if n.Type == compiler.Interpolation {
			usedByExpr(n.Exp, use)
		}
		if n.Type != compiler.Element {
			continue
		}
		if tag, _, _ := strings.Cut(n.Tag, "."); !compiler.IsNativeTag(tag) && !isTransition(tag) {
			name := casing.Camelize(tag)
			use(name)
			use(casing.Capitalize(name))
		}
		for _, p := range n.Props {
			usedByProp(p, use)
		}
		usedByChildren(n, use)
	}
}

func isTransition(tag string) bool {
	return tag == "Transition" || tag == "transition" || tag == "TransitionGroup" || tag == "transition-group"
}

func usedByProp(p *compiler.Prop, use func(name string)) {
	if !p.IsDirective {
		if p.Name == "ref" {
			use(p.Value)
		}
		return
	}
	if !compiler.IsBuiltInDirective(p.Name) {
		use("v" + casing.Capitalize(casing.Camelize(p.Name)))
	}
	usedByExpr(p.Arg, use)
	switch {
	case p.Loop != nil:
		usedByExpr(p.Loop.Source, use)
	case p.Exp != nil:
		usedByExpr(p.Exp, use)
	case p.Name == "bind" && p.Arg != nil:
		use(casing.Camelize(p.Arg.Content))
	}
}

// markModelTargets marks each reactive constant that v-model assigns to, and reports whether there is one.
func (c *Compiler) markModelTargets(parent *compiler.Node) (found bool) {
	for _, n := range parent.Children {
		for _, p := range n.Props {
			if !p.IsDirective || p.Name != "model" || p.Exp == nil {
				continue
			}
			if d := c.declared.Find(strings.TrimSpace(p.Exp.Content)); d != nil && d.inSetup && d.kind == compiler.BindingSetupReactiveConst {
				d.isModelTarget, found = true, true
			}
		}
		if len(n.Children) > 0 && c.markModelTargets(n) {
			found = true
		}
	}
	return found
}

// demoteConstants turns const into let where v-model must be able to assign.
func (c *Compiler) demoteConstants() {
	for _, n := range c.setup.program.List {
		if n.Kind != js.VariableDeclaration || n.Text != "const" || n.Has(js.Declare) {
			continue
		}
		demoted := false
		for _, declarator := range n.List {
			name := declarator.Left
			if d := c.declared.Find(name.Text); d != nil && d.isModelTarget {
				d.kind, demoted = compiler.BindingSetupLet, true
				c.warn(name, codeSetup, "v-model assigns to the constant "+js.Quote(name.Text)+", so it was compiled as let: declare it with ref() instead")
			}
		}
		if demoted {
			c.edits.Replace(n.Start, n.Start+int32(len("const")), "let")
		}
	}
}
