package script

import (
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/text/splice"
)

// analyzePlain handles a component that has no <script setup>.
func (c *Compiler) analyzePlain() {
	c.bindings.OptionsAPI = true
	if c.script.program != nil {
		c.collectScriptImports()
		c.analyzeScript(Main)
	}
	if c.exported.options != nil {
		c.bindOptions(c.exported.options)
	}
	if !c.exported.exists && c.in.Src == "" {
		c.exported.epilogue, c.exported.isObject = "\nconst "+Main+" = {}", true
		if c.in.Vapor {
			c.exported.epilogue = "\nconst " + Main + " = { __vapor: true }"
		}
	}
	c.generateCSSVars(nil)
}

// analyzeScript puts the default export of <script> in a variable, and records its top-level names.
func (c *Compiler) analyzeScript(variable string) {
	c.captureDefault(variable)
	for _, n := range c.script.program.List {
		if n.Kind == js.ExportNamedDeclaration && n.Left != nil {
			n = n.Left
		}
		c.declare(n, false)
	}
}

func (c *Compiler) writePlain(out *splice.Buffer) {
	if c.in.Src != "" {
		src := js.Quote(c.in.Src)
		out.WriteAt("import "+Main+" from "+src+"\nexport * from "+src, c.in.Script.Start)
	}
	out.Write(c.exported.prologue)
	c.writeScript(out)
	if len(c.cssVars.Bytes) > 0 {
		c.writeHelperImports(out, c.helpers, "")
		out.Write("const __injectCSSVars__ = () => {\n")
		out.Append(&c.cssVars)
		out.Write("}\nconst __setup__ = " + Main + ".setup\n" +
			Main + ".setup = __setup__\n" +
			"  ? (props, ctx) => { __injectCSSVars__(); return __setup__(props, ctx) }\n" +
			"  : __injectCSSVars__\n")
	}
}

// writeScript writes the edited <script>.
func (c *Compiler) writeScript(out *splice.Buffer) {
	c.edits.Write(out, c.script.Start, c.script.End)
	out.Write(c.exported.epilogue, "\n")
}
