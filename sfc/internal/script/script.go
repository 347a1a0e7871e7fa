// Package script compiles the <script> and <script setup> of a component into one object, _sfc_main.
//
// Each block is parsed once and edited by splicing. [Compiler.Analyze] finds the bindings, which the template needs;
// [Compiler.Write] then writes the code, around the render function if that is inlined.
package script

import (
	"errors"
	"slices"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/base/table"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/text/splice"
	"github.com/esvue/esvue/sfc/internal/css"
	"github.com/esvue/esvue/sfc/internal/tstype"
)

// Main is the variable that holds the component.
const Main = "_sfc_main"

// An Input is a component and the way to compile it.
type Input struct {
	File *diag.File
	// Script and Setup are the contents of the blocks. The zero Span is a block that the file lacks.
	Script, Setup diag.Span
	Src           string // of <script>
	Language      js.Options

	// Template is the root of the template before its transform, or nil.
	Template *compiler.Node
	// ExposeAllImports gives a separate render function every import, not only those that Template names.
	ExposeAllImports bool
	CSSVars          []css.Var // with spans in File

	ID            string
	Production    bool
	SSR           bool // a render function for the server sets the CSS variables
	ForServer     bool
	Vapor         bool
	Inline        bool // setup() returns the render function
	CustomElement bool
	SourceMap     bool
	RuntimeModule string // "vue" when empty

	PlainDestructure, ForbidDestructure bool

	// Types resolves the type arguments of macros.
	Types *tstype.Cache
}

// A Compiler compiles one component at a time, and keeps its memory for the next. Its zero value is ready.
type Compiler struct {
	in     Input
	source string

	parser js.Parser
	walker js.Walker
	edits  splice.Editor
	// options and cssVars are pieces of output that are made before it is known which helpers must be imported.
	options, cssVars splice.Buffer

	imports      table.Table[userImport]
	declared     table.Table[declaration]
	destructured table.Table[destructuredProp] // by the prop's key
	propLocals   table.Table[string]           // the key of each destructured prop, by its variable
	models       table.Table[model]
	defaults     table.Table[*js.Node]
	types        map[string]compiler.BindingType
	hoisted      []*js.Node

	state
}

// state is what starts from zero for each component.
type state struct {
	script, setup block
	bindings      compiler.Bindings
	vue           vueNames
	helpers       helperSet
	resolver      *tstype.Resolver
	diagnostics   diag.List

	hoistedImports int // how many of the hoisted statements, at their start, are imports
	exported       defaultExport
	props          propsMacro
	emits          emitsMacro
	definedOptions *js.Node
	hasExpose      bool
	hasSlots       bool
	isAsync        bool
	hasAwait       bool
	instanceNames  instanceNames
}

// A block is a parsed script. Its Program is nil if the file lacks it.
type block struct {
	diag.Span
	program  *js.Node
	comments js.Comments
}

// The codes of this package's diagnostics.
const (
	codeSyntax diag.Code = "SCRIPT_SYNTAX"
	codeMacro  diag.Code = "SCRIPT_MACRO"
	codeSetup  diag.Code = "SCRIPT_SETUP"
	// codeExpression is also the template compiler's.
	codeExpression diag.Code = "X_INVALID_EXPRESSION"
)

// maxDiagnostics bounds the problems of one component: printing each takes a pass over the file.
const maxDiagnostics = 100

// Analyze starts on a component, and returns its errors and warnings. After errors, Write must not be called.
func (c *Compiler) Analyze(in Input) diag.List {
	c.Reset()
	c.in, c.source = in, in.File.Text
	c.edits.Reset(c.source)
	c.options.Reset(in.SourceMap)
	c.cssVars.Reset(in.SourceMap)
	if c.types == nil {
		c.types = map[string]compiler.BindingType{}
	}
	c.bindings.Types = c.types

	c.script, c.setup = c.parse(in.Script), c.parse(in.Setup)
	switch {
	case len(c.diagnostics) > 0:
	case c.setup.program != nil:
		c.analyzeSetup()
	default:
		c.analyzePlain()
	}
	slices.SortStableFunc(c.diagnostics, func(a, b diag.Diagnostic) int { return int(a.Start - b.Start) })
	return c.diagnostics
}

// Reset lets go of the last component.
func (c *Compiler) Reset() {
	if c.in.File == nil {
		return
	}
	c.parser.Reset()
	c.edits.Reset("")
	c.imports.Reset()
	c.declared.Reset()
	c.destructured.Reset()
	c.propLocals.Reset()
	c.models.Reset()
	c.defaults.Reset()
	c.types = table.Emptied(c.types)
	c.hoisted = c.hoisted[:0]
	c.in, c.source, c.state = Input{}, "", state{}
}

// Bindings returns the names that the scripts give to the template. They are valid until Reset.
func (c *Compiler) Bindings() *compiler.Bindings { return &c.bindings }

// Dependencies returns the files that were read for types.
func (c *Compiler) Dependencies() []string {
	if c.resolver == nil {
		return nil
	}
	return c.resolver.Files()
}

// TakesObjectAssign reports that Object.assign is certain to add options to the component: that is no class, and
// Object is not the name of something else.
func (c *Compiler) TakesObjectAssign() bool {
	return (c.setup.program != nil || c.exported.isObject) && c.imports.Find("Object") == nil && c.declared.Find("Object") == nil
}

// Write adds the scripts to out. With Input.Inline, render is the compiled template, or nil if there is none.
func (c *Compiler) Write(out *splice.Buffer, render *compiler.Result) {
	if c.setup.program != nil {
		c.writeSetup(out, render)
	} else {
		c.writePlain(out)
	}
}

func (c *Compiler) parse(span diag.Span) block {
	if span == (diag.Span{}) {
		return block{}
	}
	program, err := c.parser.Program(c.source, int(span.Start), int(span.End), c.in.Language)
	if syntax, ok := errors.AsType[*js.Error](err); ok {
		at := int32(syntax.Offset)
		c.report(diag.Span{Start: at, End: at}, codeSyntax, syntax.Message, false)
	}
	return block{span, program, c.parser.Comments()}
}

func (c *Compiler) typeResolver() *tstype.Resolver {
	if c.resolver == nil {
		c.resolver = c.in.Types.Resolver(c.in.File,
			tstype.Script{Program: c.script.program, Comments: c.script.comments},
			tstype.Script{Program: c.setup.program, Comments: c.setup.comments})
		c.resolver.Vapor = c.in.Vapor
	}
	return c.resolver
}

func (c *Compiler) fail(n *js.Node, code diag.Code, message string) {
	c.report(diag.Span{Start: n.Start, End: n.End}, code, message, false)
}

func (c *Compiler) warn(n *js.Node, code diag.Code, message string) {
	c.report(diag.Span{Start: n.Start, End: n.End}, code, message, true)
}

func (c *Compiler) report(span diag.Span, code diag.Code, message string, warning bool) {
	c.add(diag.Diagnostic{File: c.in.File, Span: span, Code: code, Message: message, Warning: warning})
}

// add keeps problems up to the limit, and past it one error if the last was none.
func (c *Compiler) add(problems ...diag.Diagnostic) {
	for _, d := range problems {
		if n := len(c.diagnostics); n < maxDiagnostics || !d.Warning && c.diagnostics[n-1].Warning {
			c.diagnostics = append(c.diagnostics, d)
		}
	}
}
