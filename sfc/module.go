package sfc

import (
	"cmp"
	"strconv"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/sfc/internal/script"
)

// StyleQuery is what follows the file's name where a module imports its style block number index.
func StyleQuery(index int) string { return "?vue&type=style&index=" + strconv.Itoa(index) }

// CustomBlockQuery is what follows the file's name where a module imports its custom block number index.
func CustomBlockQuery(index int) string { return "?vue&type=custom&index=" + strconv.Itoa(index) }

// moduleParts says where a module's script ends, and the render function after it. The lines that join them follow.
type moduleParts struct{ scriptEnd, renderEnd int }

const main = script.Main

// writeModule joins the parts. Outside development and SSR, a component that nobody uses leaves nothing in a bundle.
func (j *job) writeModule(render *compiler.Result) (parts moduleParts) {
	out := &j.out
	separate := render != nil && !j.inlines()
	if separate {
		j.script.Write(out, nil)
	} else {
		j.script.Write(out, render)
	}
	parts.scriptEnd = len(out.Bytes)
	if separate {
		out.Join(render.Code, render.Mappings)
		out.Write("\n")
	}
	parts.renderEnd = len(out.Bytes)

	j.writeStyleImports()
	if j.options.ImportCustomBlocks {
		j.writeCustomBlocks()
	}
	if j.options.HMR {
		out.Write(main + ".__hmrId = ")
		j.writeQuoted(j.options.ID)
		out.Write("\nif (typeof __VUE_HMR_RUNTIME__ !== \"undefined\") __VUE_HMR_RUNTIME__.createRecord(" + main + ".__hmrId, " + main + ")\n")
	}
	if j.options.SSR {
		j.writeSSRRecord()
	}
	j.writeExport(separate)
	return parts
}

func (j *job) writeQuoted(text string) { j.out.Bytes = js.AppendQuoted(j.out.Bytes, text) }

// writeImport imports one of the file's own blocks, as a variable unless that is empty.
func (j *job) writeImport(b *Block, variable, query string) {
	j.out.WriteAt("import ", b.Start)
	if variable != "" {
		j.out.WriteAt(variable+" from ", b.Start)
	}
	j.writeQuoted("./" + cmp.Or(baseName(j.options.Filename), "anonymous.vue") + query)
	j.out.Write("\n")
}

func styleVariable(index int) string { return "_sfc_style_" + strconv.Itoa(index) }

// writeStyleImports comes after the script, so that a component's styles follow those of the components it imports.
func (j *job) writeStyleImports() {
	for i, b := range j.Styles {
		variable := ""
		if b.Module != "" || j.options.CustomElement {
			variable = styleVariable(i)
		}
		j.writeImport(b, variable, StyleQuery(i))
	}
}

func (j *job) writeCustomBlocks() {
	for i, b := range j.CustomBlocks {
		variable := "_sfc_block_" + strconv.Itoa(i)
		j.writeImport(b, variable, CustomBlockQuery(i))
		j.out.Write("if (typeof ", variable, " === \"function\") ", variable, "("+main+")\n")
	}
}

// writeSSRRecord makes the component enter itself in ssrContext.modules, from which servers know what to preload.
func (j *job) writeSSRRecord() {
	j.out.Write("import { useSSRContext as _sfc_useSSRContext } from ")
	j.writeQuoted(cmp.Or(j.options.Template.Compiler.RuntimeModule, "vue"))
	j.out.Write("\nconst _sfc_setup = " + main + ".setup\n" +
		main + ".setup = (props, context) => {\n" +
		"  const ssrContext = _sfc_useSSRContext();\n" +
		"  (ssrContext.modules ||= new globalThis.Set()).add(")
	j.writeQuoted(j.options.Name)
	j.out.Write(")\n  return _sfc_setup?.(props, context)\n}\n")
}

// writeExport exports the component, with the options that come from outside its script, in one pure expression.
func (j *job) writeExport(hasRender bool) {
	out, o := &j.out, &j.options
	out.Write("export default ")
	attached := false
	attach := func(key string) {
		switch {
		case attached:
			out.Write(", ")
		case j.script.TakesObjectAssign():
			out.Write("/*@__PURE__*/Object.assign(" + main + ", { ")
		default: // a class component keeps its options in __vccOpts
			out.Write("/*@__PURE__*/((component, options) => (globalThis.Object.assign(component.__vccOpts || component, options), component))(" + main + ", { ")
		}
		attached = true
		out.Write(key, ": ")
	}

	if hasRender {
		attach(j.renderName()[len("_sfc_"):])
		out.Write(j.renderName())
	}
	if o.CustomElement && len(j.Styles) > 0 {
		attach("styles")
		j.writeStyleList()
	}
	if modules := j.cssModules(); len(modules) > 0 {
		attach("__cssModules")
		j.writeCSSModules(modules)
	}
	if j.hasScopedStyle() {
		attach("__scopeId")
		j.writeQuoted("data-v-" + o.ID)
	}
	if file := j.shownName(); file != "" {
		attach("__file")
		j.writeQuoted(file)
	}

	if attached {
		out.Write(" })\n")
	} else {
		out.Write(main + "\n")
	}
}

// shownName is the file's name in warnings and devtools.
func (j *job) shownName() string {
	switch o := &j.options; {
	case !o.Production:
		return o.Name
	case o.Devtools:
		return baseName(o.Name)
	}
	return ""
}

func (j *job) writeStyleList() {
	separator := "["
	for i := range j.Styles {
		j.out.Write(separator, styleVariable(i))
		separator = ", "
	}
	j.out.Write("]")
}

// cssModules returns the index of the block that each module's name stands for: of two with one name, the last.
func (j *job) cssModules() (modules map[string]int) {
	for i, b := range j.Styles {
		if b.Module == "" {
			continue
		}
		if modules == nil {
			modules = map[string]int{}
		}
		modules[b.Module] = i
	}
	return modules
}

func (j *job) writeCSSModules(modules map[string]int) {
	separator := "{ "
	for i, b := range j.Styles {
		if b.Module != "" && modules[b.Module] == i {
			j.out.Write(separator)
			j.writeQuoted(b.Module)
			j.out.Write(": ", styleVariable(i))
			separator = ", "
		}
	}
	j.out.Write(" }")
}
