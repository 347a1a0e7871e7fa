package script

import (
	"slices"
	"strings"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/text/splice"
)

// generateOptions writes, for later, the options that come before setup().
func (c *Compiler) generateOptions() {
	if name := componentName(c.in.File.Name); name != "" && !c.exported.hasName {
		c.options.Write("\n  __name: ")
		writeQuoted(&c.options, name)
		c.options.Write(",")
	}
	if c.in.Inline && c.in.SSR && c.in.Template != nil {
		c.options.Write("\n  __ssrInlineRender: true,")
	}
	c.models.Sort(js.CompareKeys)
	c.generateProps()
	c.generateEmits()
	if c.makesDOM() && c.in.Template != nil && countRoots(c.in.Template) > 1 {
		c.options.Write("\n  __multiRoot: true,")
	}
	if c.in.Language.TS && c.makesDOM() {
		c.helpers |= helperDefineVaporComponent
		return
	}
	if c.in.Language.TS {
		c.helpers |= helperDefineComponent
	}
	if c.in.Vapor {
		c.options.Write("\n  __vapor: true,")
	}
}

// componentName returns a file's base name without its extension, and "" if it has none.
func componentName(path string) string {
	base := path[strings.LastIndexAny(path, `/\`)+1:]
	return base[:max(strings.LastIndexByte(base, '.'), 0)]
}

// generateMerged writes an option to which both a macro of its own and the models can add.
func (c *Compiler) generateMerged(option string, hasOwn bool, own, ofModels func()) {
	hasModels := len(c.models.Entries) > 0
	if !hasOwn && !hasModels {
		return
	}
	c.options.Write("\n  ", option, ": ")
	switch {
	case !hasModels:
		own()
	case !hasOwn:
		ofModels()
	default:
		c.helpers |= helperMergeModels
		c.options.Write("/*@__PURE__*/_mergeModels(")
		own()
		c.options.Write(", ")
		ofModels()
		c.options.Write(")")
	}
	c.options.Write(",")
}

func (c *Compiler) writeSetup(out *splice.Buffer, render *compiler.Result) {
	if render == nil {
		c.writeHelperImports(out, c.helpers, "")
	} else {
		c.writeHelperImports(out, c.helpers&^sharedHelpers(render), render.Preamble)
		out.Write("\n")
	}
	out.Write(c.exported.prologue)
	c.writeModuleScope(out)

	closing := c.writeOpening(out)
	out.Append(&c.options)
	c.writeSignature(out)
	out.Append(&c.cssVars)
	c.writeBody(out)
	c.writeReturn(out, render)
	out.Write("\n  }\n", closing, "\n")
}

// writeModuleScope writes <script> and what was hoisted from <script setup>.
func (c *Compiler) writeModuleScope(out *splice.Buffer) {
	write := func(statements []*js.Node) {
		for _, n := range statements {
			c.edits.Write(out, n.Start, n.End)
			out.Write("\n")
		}
	}
	beforeScript := len(c.hoisted)
	if c.script.Start > c.setup.Start {
		beforeScript = c.hoistedImports
	}
	write(c.hoisted[:beforeScript])
	if c.script.program != nil {
		c.writeScript(out)
	}
	write(c.hoisted[beforeScript:])
}

// writeOpening starts the component's object, merged with the options that the user gave, and returns what ends it.
func (c *Compiler) writeOpening(out *splice.Buffer) (closing string) {
	out.Write("\nconst " + Main + " = ")
	switch {
	case c.in.Language.TS:
		if c.makesDOM() {
			out.Write("/*@__PURE__*/_defineVaporComponent({")
		} else {
			out.Write("/*@__PURE__*/_defineComponent({")
		}
		if c.exported.exists {
			out.Write("\n  ..." + scriptDefault + ",")
		}
		if c.definedOptions != nil {
			out.Write("\n  ...")
			c.writeNode(out, c.definedOptions)
			out.Write(",")
		}
	case c.exported.exists || c.definedOptions != nil:
		out.Write("/*@__PURE__*/Object.assign(")
		if c.exported.exists {
			out.Write(scriptDefault + ", ")
		}
		if c.definedOptions != nil {
			c.writeNode(out, c.definedOptions)
			out.Write(", ")
		}
		out.Write("{")
	default:
		out.Write("{")
		return "}"
	}
	return "})"
}

func (c *Compiler) writeSignature(out *splice.Buffer) {
	out.Write("\n  ")
	if c.isAsync {
		out.Write("async ")
	}
	out.WriteAt("setup(__props", c.setup.Start)
	c.writeSetupContext(out)
	out.Write(") {\n")
	c.writeInstanceNames(out)
	if !c.hasExpose && !c.in.Inline {
		out.Write("__expose();\n") // a component is closed unless it says otherwise
	}
	if c.hasAwait {
		out.Write("let __temp, __restore\n")
	}
}

// writeSetupContext takes what is used out of setup()'s second parameter.
func (c *Compiler) writeSetupContext(out *splice.Buffer) {
	separator := ", { "
	take := func(isUsed bool, member string) {
		if isUsed {
			out.Write(separator, member)
			separator = ", "
		}
	}
	take(c.hasExpose || !c.in.Inline, "expose: __expose")
	take(c.emits.assigned, "emit: __emit")
	take(c.instanceNames.emit && !c.emits.assigned, "emit: $emit")
	take(c.instanceNames.attrs, "attrs: $attrs")
	take(c.instanceNames.slots, "slots: $slots")
	if separator == ", " {
		out.Write(" }")
	}
}

// writeBody writes <script setup> less what was hoisted.
func (c *Compiler) writeBody(out *splice.Buffer) {
	slices.SortFunc(c.hoisted, func(a, b *js.Node) int { return int(a.Start - b.Start) })
	at := c.setup.Start
	for _, n := range c.hoisted {
		c.edits.Write(out, at, n.Start)
		at = n.End
		// Its line goes with it, if it has that to itself.
		if c.source[n.Start-1] == '\n' && c.source[at] == '\n' {
			at++
		}
	}
	c.edits.Write(out, at, c.setup.End)
}

func (c *Compiler) writeReturn(out *splice.Buffer, render *compiler.Result) {
	switch {
	case !c.in.Inline:
		out.Write("\nconst __returned__ = ")
		c.writeExposed(out)
		out.Write("\nObject.defineProperty(__returned__, '__isScriptSetup', { enumerable: false, value: true })\nreturn __returned__")
	case render != nil && c.makesDOM() && c.isAsync:
		out.Write("\nreturn () => {")
		out.Join(render.Code, render.Mappings)
		out.Write("\n}")
	case render != nil && c.makesDOM():
		out.Write("\n;")
		out.Join(render.Code, render.Mappings)
	case render != nil:
		out.Write("\nreturn ")
		out.Join(render.Code, render.Mappings)
	case c.exported.hasRender:
		out.Write("\nreturn ")
		c.writeExposed(out)
	case c.makesDOM(): // as in Vue, where the statement for no template is left without its return
		out.Write("\n;() => {}")
	default:
		out.Write("\nreturn () => {}")
	}
}

// writeExposed writes the object through which a separate render function reaches the bindings.
func (c *Compiler) writeExposed(out *splice.Buffer) {
	separator := " "
	write := func(name string, isLive bool) {
		switch {
		case isLive:
			out.Write(separator, "get ", name, "() { return ", name, " }")
		case c.types[name] == compiler.BindingSetupLet:
			value := "v"
			if name == value {
				value = "_v"
			}
			out.Write(separator, "get ", name, "() { return ", name, " }, set ", name, "(", value, ") { ", name, " = ", value, " }")
		default:
			out.Write(separator, name)
		}
		separator = ", "
	}
	out.Write("{")
	for _, e := range c.declared.Entries {
		twin := c.imports.Find(e.Name)
		write(e.Name, twin != nil && twin.exposed && !twin.isType && twin.isLive())
	}
	for i := range c.imports.Entries {
		if e := &c.imports.Entries[i]; e.Value.exposed && !e.Value.isType && c.declared.Find(e.Name) == nil {
			write(e.Name, e.Value.isLive())
		}
	}
	out.Write(" }")
}
