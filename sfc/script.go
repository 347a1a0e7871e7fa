package sfc

import (
	"cmp"
	"maps"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/sfc/internal/script"
)

// A ScriptResult is the compiled scripts of a component. With errors, it has only Dependencies and Diagnostics.
type ScriptResult struct {
	// Code declares the component as _sfc_main, and does not export it.
	Code string
	// Lang is how to read Code: "js", "jsx", "ts" or "tsx".
	Lang     string
	Mappings []Mapping
	// Inlined says that Code holds the render function. Otherwise, give Bindings to CompileTemplate.
	Inlined bool
	// Bindings is nil for a component without a script.
	Bindings *compiler.Bindings

	Dependencies []string
	Diagnostics  diag.List
}

// CompileScript compiles a component's <script> and <script setup>, and in production inlines its template.
// It takes the blocks and the tree as the caller left them, and changes neither, so they can be used again, also meanwhile.
// Code from a block whose Content was replaced maps to the block's start.
func CompileScript(d *Descriptor, options Options) (result ScriptResult) {
	defer diag.Recover(&result.Diagnostics, d.File)
	options.Filename = cmp.Or(options.Filename, d.File.Name)

	j := newJob(&options)
	j.Descriptor = *d
	j.File = &diag.File{Name: options.Filename, Text: d.File.Text}
	j.fillDefaults()
	j.problems = append(j.problems, j.checkBlocks()...)
	j.adoptTemplate(d.File)
	j.adoptStyles()
	moved := j.adoptScripts()

	result = j.compileScript()
	result.Dependencies, result.Diagnostics = j.dependencies, j.problems
	moved.restore(&result)
	j.finish()
	return result
}

func (j *job) compileScript() (result ScriptResult) {
	var render *compiler.Result
	if j.inlines() {
		j.loadTemplate()
	}
	if j.analyzeScript(); j.inlines() {
		render = j.compileTemplate()
	}
	if j.problems.HasErrors() {
		return result
	}
	j.script.Write(&j.out, render)
	result.Code, result.Mappings = j.output()
	result.Lang, result.Inlined = j.lang, j.inlines()
	if j.hasScript() {
		bindings := *j.script.Bindings()
		bindings.Types = maps.Clone(bindings.Types)
		result.Bindings = &bindings
	}
	return result
}

func (j *job) analyzeScript() {
	o := &j.options
	in := script.Input{
		File:              j.File,
		ID:                o.ID,
		Production:        o.Production,
		SSR:               o.SSR && j.Template != nil, // otherwise nothing else would set the CSS variables
		Vapor:             o.Vapor,
		ForServer:         o.SSR,
		Inline:            j.inlines(),
		CustomElement:     o.CustomElement,
		SourceMap:         o.SourceMap,
		RuntimeModule:     o.Template.Compiler.RuntimeModule,
		PlainDestructure:  o.PropsDestructure == DestructurePlain,
		ForbidDestructure: o.PropsDestructure == DestructureError,
	}
	var known bool
	if j.lang, known = j.scriptLang(); known {
		in.Language = js.Options{TS: j.lang[0] == 't', JSX: len(j.lang) == len("jsx")}
		in.Script, in.Setup = j.Script.code(), j.ScriptSetup.code()
	}
	if in.Language.TS {
		in.Types = o.Types.get()
	}
	if j.Script != nil {
		in.Src = j.Script.Src
	}
	if j.hasScript() || in.SSR { // without a script, Vue leaves the variables unset in the browser
		in.CSSVars = j.CSSVars
	}
	if j.AST != nil {
		in.Template, in.ExposeAllImports = j.AST.Root, j.Template.Lang != "" || j.Template.Src != ""
	}
	j.problems = append(j.problems, j.script.Analyze(in)...)
	j.dependencies = append(j.dependencies, j.script.Dependencies()...)
}

// code returns the span of a script's text, which is empty if that is in another file, and zero for a nil block.
func (b *Block) code() diag.Span {
	switch {
	case b == nil:
		return diag.Span{}
	case b.Src != "":
		return b.start()
	}
	return b.Span
}

// scriptLang returns the language of the module, and whether the scripts can be read as that.
func (j *job) scriptLang() (lang string, known bool) {
	b := cmp.Or(j.ScriptSetup, j.Script)
	if lang = j.emptyScriptLang; b != nil {
		lang = b.Lang
	}
	switch {
	case j.Script != nil && j.Script.Lang != lang:
		j.fail(j.Script.start(), "<script> and <script setup> must have the same lang")
		return "js", false
	case lang == "js", lang == "jsx", lang == "ts", lang == "tsx":
		return lang, true
	case lang != "" && b != nil && b.Src == "":
		j.fail(b.start(), "a script's lang can be js, jsx, ts or tsx, not "+js.Quote(lang))
		return "js", false
	}
	return "js", true
}
