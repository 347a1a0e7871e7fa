package vapor

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/esvue/esvue/compiler/internal/core"
	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/base/table"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/text/splice"
)

// A generator prints a program. Generators are pooled for the sake of their buffers.
type generator struct {
	out, body splice.Buffer
	scope     scope
	locals    table.Table[int] // the variables that have been made up
	handlers  table.Table[int] // how many variables each event has had
	delegates table.Table[struct{}]
	repeats   repeats
	idents    []ident
	entries   []entry
	spare     []*splice.Buffer // for writeApart
	generatorState
}

// generatorState is what starts from zero for each template.
type generatorState struct {
	exprMaker
	core.Reporter
	ast      *core.AST
	options  *core.Options
	bindings bindings
	limit    int // of the output's size; past it, nothing more is written

	helpers       [helperEnd]string // the names of those in use
	templateNames []string
	needsRefs     bool
	indent        int
	scopes        int // how many loops and slots with a pattern are around
	inSlot        bool
	cursors       int // the number of cursors in the current block
	lastCursor    int
}

var generators = sync.Pool{New: func() any { return new(generator) }}

// Generate writes the body first, since only then is it known what that imports.
func Generate(ast *core.AST, options *core.Options) core.Result {
	g := generators.Get().(*generator)
	p, _ := ast.Lowered.(*program)
	g.generatorState = generatorState{
		exprMaker: exprMaker{ast.Arena, p}, Reporter: core.Reporter{File: ast.File},
		ast: ast, options: options, limit: core.CodeLimit(ast.File), indent: 1,
	}
	if options.Bindings != nil {
		g.bindings = options.Bindings.Types
	}
	if p == nil || ast.Root == nil {
		g.Fail(&core.ErrNotReady, diag.Span{})
		return core.Result{AST: ast, Diagnostics: g.Diagnostics}
	}
	g.out.Reset(options.SourceMap)
	g.writeBody()
	result := core.Result{AST: ast}
	if g.isFull() {
		g.Fail(&core.ErrLimit, ast.Root.Span, core.TooMuchCode)
	} else {
		g.assemble(&result)
	}
	result.Diagnostics = g.Diagnostics
	g.release()
	return result
}

func (g *generator) release() {
	if max(cap(g.out.Bytes), cap(g.body.Bytes)) > core.MaxKeptBytes {
		return
	}
	g.generatorState = generatorState{}
	g.locals.Reset()
	g.handlers.Reset()
	g.delegates.Reset()
	g.scope.keep(0)
	generators.Put(g)
}

func (g *generator) isFull() bool { return len(g.out.Bytes) > g.limit }

func (g *generator) writeBody() {
	number := -1
	g.templateNames = g.Names.Make(len(g.templates.Entries))
	for i := range g.templateNames {
		g.templateNames[i], number = g.numbered("t", number+1)
	}
	for _, name := range g.ast.UserHelpers {
		g.locals.Add("_"+name, 0)
	}
	for h := range core.HelperEnd {
		if g.ast.Helpers.Has(h) {
			g.locals.Add(h.Local(), 0)
		}
	}
	for _, tag := range g.ast.Components {
		if !g.isUsedOnce(tag) {
			name, isSelf := strings.CutSuffix(tag, selfSuffix)
			g.line("const ", g.AssetID("_component_", tag), " = ")
			call := g.call(hResolveComponent)
			call.text(g.Quote(name))
			call.flag(isSelf)
			call.end()
		}
	}
	for _, name := range g.ast.Directives {
		g.line("const ", g.AssetID("_directive_", name), " = ", g.use(hResolveDirective), "(", g.Quote(name), ")")
	}
	g.writeStatements(g.root, nil)
}

func (g *generator) isUsedOnce(tag string) bool {
	count := g.uses.Find(tag)
	return count != nil && *count == 1
}

// assemble puts the preamble, and the function unless that is inlined, around the body.
func (g *generator) assemble(result *core.Result) {
	g.out, g.body = g.body, g.out
	g.out.Reset(g.options.SourceMap)
	if g.needsRefs {
		g.use(hCreateTemplateRefSetter)
	}
	g.writePreamble()
	if g.options.Inline {
		result.Preamble = string(g.out.Bytes)
		g.out.Reset(g.options.SourceMap)
	} else {
		declaration := "\nexport function render"
		if name := g.options.FunctionName; name != "" {
			declaration = g.Concat("\nfunction ", name)
		}
		g.write(declaration, "(_ctx, $props, $emit, $attrs, $slots) {")
	}
	if g.needsRefs {
		g.line("const _setTemplateRef = ", g.use(hCreateTemplateRefSetter), "()")
	}
	g.out.Append(&g.body)
	if !g.options.Inline {
		g.write("\n}")
	}
	result.Code, result.Mappings = string(g.out.Bytes), slices.Clone(g.out.Mappings)
	result.Helpers = g.ast.Helpers
	for _, shared := range [...]core.Helper{core.HelperUnref, core.HelperIsRef} {
		if g.isHelper(shared.Local()) {
			result.Helpers.Use(shared)
		}
	}
}

func (g *generator) writePreamble() {
	if len(g.templates.Entries) > 0 {
		g.use(hTemplate)
	}
	if len(g.delegates.Entries) > 0 {
		g.use(hDelegateEvents)
	}
	g.writeHelperImports()
	for i, path := range g.ast.Imports {
		g.write("import _imports_", g.Number(i), " from ", g.Quote(path), "\n")
	}
	for i := range g.templates.Entries {
		t := &g.templates.Entries[i].Value
		g.write("const ", g.templateNames[i], " = ", g.use(hTemplate), `("`, t.html, `"`)
		if t.flags != 0 || t.namespace != core.HTML {
			g.write(", ", g.Number(t.flags))
		}
		if t.namespace != core.HTML {
			g.write(", ", g.Number(int(t.namespace)))
		}
		g.write(")\n")
	}
	if len(g.delegates.Entries) > 0 {
		call := g.call(hDelegateEvents)
		for _, event := range g.delegates.Entries {
			call.text(g.Quote(event.Name))
		}
		call.end()
		g.write("\n")
	}
}

func (g *generator) writeHelperImports() {
	separator := "import { "
	add := func(export, local string) {
		g.write(separator, export, " as ", local)
		separator = ", "
	}
	for h, local := range g.helpers[:] {
		if local != "" {
			add(helperNames[h][1:], local)
		}
	}
	for h := range core.HelperEnd { // those that users' transforms asked for
		if g.ast.Helpers.Has(h) {
			add(h.Local()[1:], h.Local())
		}
	}
	for _, name := range g.ast.UserHelpers {
		add(name, "_"+name)
	}
	if separator == ", " {
		g.write(" } from ", g.Quote(cmp.Or(g.options.RuntimeModule, "vue")), "\n")
	}
}

func (g *generator) write(texts ...string) { g.out.Write(texts...) }

// line starts a line. It indents only so far, or the output of a deep tree would grow with the square of its depth.
func (g *generator) line(texts ...string) {
	const indentation = "\n                                                "
	g.out.Write(indentation[:min(1+2*g.indent, len(indentation))])
	g.out.Write(texts...)
}

// writeAt writes text that stands for a part of the template.
func (g *generator) writeAt(text string, span diag.Span) {
	if span.End > 0 {
		g.out.WriteAt(text, span.Start)
	} else {
		g.out.Write(text)
	}
}

func (g *generator) writeNumber(n int) { g.out.Bytes = strconv.AppendInt(g.out.Bytes, int64(n), 10) }

func (g *generator) writeNode(n id) {
	g.write("n")
	g.writeNumber(int(n - 1))
}

func (g *generator) writeKey(name string) {
	if core.IsBareKey(name) {
		g.write(name)
	} else {
		g.out.Bytes = js.AppendQuoted(g.out.Bytes, name)
	}
}

// writeGetter writes a function that returns the value of an expression.
func (g *generator) writeGetter(e *expr) {
	g.write("() => (")
	g.writeExpr(e)
	g.write(")")
}

// A sequence writes the arguments of a call, or the items of an array or an object. Omitted ones at its end are left out.
type sequence struct {
	g           *generator
	closing     string
	placeholder string
	multiline   bool
	count       int
	omitted     int
}

func (g *generator) call(h helper) sequence { return g.open(g.use(h), "(", ")") }

// callOn starts a line with a call whose first argument is the target of an operation.
func (g *generator) callOn(op *operation, h helper) sequence {
	g.writeAt(g.use(h), op.Span)
	call := g.open("", "(", ")")
	call.node(op.target)
	return call
}

func (g *generator) open(callee, opening, closing string) sequence {
	g.write(callee, opening)
	return sequence{g: g, closing: closing, placeholder: "null"}
}

// openLines starts a sequence with a line for each item.
func (g *generator) openLines(opening, closing string) sequence {
	s := g.open("", opening, closing)
	s.multiline = true
	g.indent++
	return s
}

// next starts an item, which the caller then writes.
func (s *sequence) next() *generator {
	for ; s.omitted > 0; s.omitted-- {
		s.separate()
		s.g.write(s.placeholder)
	}
	s.separate()
	return s.g
}

func (s *sequence) separate() {
	switch s.count++; {
	case s.multiline && s.count > 1:
		s.g.write(",")
		s.g.line()
	case s.multiline:
		s.g.line()
	case s.count > 1:
		s.g.write(", ")
	}
}

func (s *sequence) omit() { s.omitted++ }

func (s *sequence) text(code string) { s.next().write(code) }

func (s *sequence) expr(e *expr) { s.next().writeExpr(e) }

// node, number, flag and getter omit their item if it is zero.
func (s *sequence) node(n id) {
	if n == 0 {
		s.omit()
	} else {
		s.next().writeNode(n)
	}
}

func (s *sequence) number(n int) {
	if n == 0 {
		s.omit()
	} else {
		s.next().writeNumber(n)
	}
}

func (s *sequence) flag(on bool) {
	if on {
		s.text("true")
	} else {
		s.omit()
	}
}

func (s *sequence) getter(e *expr) {
	if e == nil {
		s.omit()
	} else {
		s.next().writeGetter(e)
	}
}

func (s *sequence) end() {
	if s.multiline {
		s.g.indent--
		s.g.line()
	}
	s.g.write(s.closing)
}

// bit returns value if on, for the flags that the runtime takes.
func bit(on bool, value int) int {
	if on {
		return value
	}
	return 0
}
