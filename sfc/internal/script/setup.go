package script

import "github.com/esvue/esvue/internal/js"

// scriptDefault is the variable that holds the default export of a <script> beside <script setup>.
const scriptDefault = "__default__"

// analyzeSetup handles a component that has <script setup>. The order decides which binding of a name wins.
func (c *Compiler) analyzeSetup() {
	if c.script.program != nil {
		c.collectScriptImports()
	}
	c.hoistImports()
	c.hoistedImports = len(c.hoisted)
	if c.script.program != nil {
		c.analyzeScript(scriptDefault)
	}

	statements := c.setup.program.List
	c.guardStatement(statements, 0)
	for i := range statements {
		c.analyzeStatement(statements, i)
	}
	c.rewriteDestructuredProps()
	c.checkHoistedArguments()

	if c.exported.options != nil {
		c.bindOptions(c.exported.options)
	}
	c.analyzeTemplate()
	c.publishBindings()
	if c.in.Vapor {
		c.generateOptions()
		c.generateCSSVars(&c.bindings)
		c.bindInstanceNames()
		return
	}
	// As in Vue 3.5, styles do not see the props that types declare: they reach them through _ctx.
	c.generateCSSVars(&c.bindings)
	c.generateOptions()
}

func (c *Compiler) analyzeStatement(statements []*js.Node, i int) {
	switch n := statements[i]; {
	case n.Kind == js.ImportDeclaration:
	case isTypeOnly(n):
		c.hoist(statements, i)
	case n.Kind == js.ExportNamedDeclaration, n.Kind == js.ExportDefaultDeclaration, n.Kind == js.ExportAllDeclaration:
		c.fail(n, codeSetup, "<script setup> can export only types: move this to a plain <script> beside it")
	default:
		c.expandMacros(statements, i)
		if c.declare(n, true) && c.hoistsLiterals() {
			c.hoist(statements, i)
		}
		c.rewriteAwaits(n)
	}
}

// isTypeOnly reports the TypeScript statements that belong at the top of the module, not in setup().
func isTypeOnly(n *js.Node) bool {
	switch n.Kind {
	case js.ExportNamedDeclaration:
		return n.Has(js.TypeOnly) || n.Left.Is(js.TSInterfaceDeclaration) || n.Left.Is(js.TSTypeAliasDeclaration) ||
			n.Left != nil && n.Left.Has(js.Declare)
	case js.TSEnumDeclaration:
		return n.Has(js.Declare)
	}
	return n.Kind.IsTS() || n.Has(js.Declare)
}

// hoist moves a top-level statement of <script setup> out of setup().
func (c *Compiler) hoist(statements []*js.Node, i int) {
	c.hoisted = append(c.hoisted, statements[i])
	c.guardStatement(statements, i+1)
}
