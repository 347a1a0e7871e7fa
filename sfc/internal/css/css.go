// Package css rewrites style sheets as Vue and Vite do: scoping, v-bind() and CSS modules.
//
// A sheet is parsed once, into flat lists of tokens and statements. Each step notes its changes on the statements,
// and printing splices them into the source.
package css

import (
	"strconv"
	"strings"
	"sync"

	lex "github.com/tdewolff/parse/v2/css"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/text/charset"
	"github.com/esvue/esvue/internal/text/sourcemap"
	"github.com/esvue/esvue/internal/text/splice"
)

// Limits on input.
const (
	// maxSize is the largest sheet, in bytes.
	maxSize = 32 << 20
	// maxNesting bounds blocks in blocks, selectors in selectors, and modules that import modules.
	maxNesting = 256
	// maxBrackets bounds brackets in brackets, which we only skip, but on which a bundler recurses.
	maxBrackets = 2000
	// maxExpansion is how many bytes split selectors, @value and composes may make, besides ten times the source.
	maxExpansion = 4 << 20
	// maxWarnings bounds those of one sheet: printing each takes a pass over the file.
	maxWarnings = 100
)

// The codes of diagnostics.
const (
	codeSyntax     diag.Code = "CSS_SYNTAX"
	codeLimit      diag.Code = "CSS_LIMIT"
	codeModule     diag.Code = "CSS_MODULE"
	codeSuspicious diag.Code = "CSS_SUSPICIOUS"
)

// Options configure Compile.
type Options struct {
	// ID is the component's scope id, without "data-v-". Without one, v-bind() stays as it is.
	ID         string
	Scoped     bool
	Production bool
	SourceMap  bool
	// Module, if not nil, makes the sheet a CSS module.
	Module *ModuleOptions
}

// A Result is a rewritten sheet. With errors, it has only Dependencies and Diagnostics.
type Result struct {
	Code         string
	Mappings     []sourcemap.Mapping
	Exports      []Export // of a CSS module
	Dependencies []string // the other files that a CSS module read
	Diagnostics  diag.List
}

// A sheet is the state of one compilation.
type sheet struct {
	file      *diag.File
	source    string
	options   Options
	attribute string // "[data-v-ID]"

	buffers
	untidy        bool // it has stray semicolons or comments that printing drops
	budget        int  // what is left of maxExpansion
	diagnostics   diag.List
	failed        bool
	warnedOldDeep bool
}

// buffers are the memory that sheets pass on to each other.
type buffers struct {
	tokens  []token
	closers []lex.TokenType // of the brackets that are open at the last token
	nodes   []node
	parts   []part // the selectors of the current rule
	pending []part // of selectors that are still being read
	scratch []byte
	out     splice.Buffer
}

var sheets = sync.Pool{New: func() any { return new(sheet) }}

// Compile checks a sheet and rewrites it. A sheet that needs no change is returned, not copied.
func Compile(file *diag.File, options Options) Result {
	s := open(file, options)
	defer s.release()
	var m *module
	if s.ok() && options.Module != nil {
		m = newModule(s, &moduleGraph{entry: file.Name, loaded: map[string]map[string][]string{}})
	}
	s.rewrite(m)
	var result Result
	if m != nil {
		result.Dependencies = m.graph.paths
	}
	if result.Diagnostics = s.diagnostics; !s.ok() {
		return result
	}
	switch {
	case m != nil:
		result.Exports = m.exportList()
		result.Code, result.Mappings = s.print(m.graph.imports.String() + m.graph.rules.String())
	case options.Scoped || options.SourceMap || s.untidy || s.bindsVars():
		result.Code, result.Mappings = s.print("")
	default:
		result.Code = s.raw(s.nodes[0].body)
	}
	return result
}

// open parses a file.
func open(file *diag.File, options Options) *sheet {
	s := sheets.Get().(*sheet)
	s.file, s.source, s.options = file, file.Text, options
	s.budget = maxExpansion + 10*len(s.source)
	if options.Scoped {
		s.attribute = "[data-v-" + options.ID + "]"
	}
	if len(s.source) > maxSize {
		s.report(codeLimit, diag.Span{}, "the style sheet is larger than the limit of "+strconv.Itoa(maxSize>>20)+" MB")
		return s
	}
	if s.diagnostics = charset.Check(file); s.diagnostics != nil {
		s.failed = true
		return s
	}
	s.parse()
	return s
}

func (s *sheet) release() {
	const largestPooled = 1 << 20
	if len(s.source) > largestPooled {
		return
	}
	clear(s.nodes)
	clear(s.parts[:cap(s.parts)])
	clear(s.pending[:cap(s.pending)])
	*s = sheet{buffers: s.buffers}
	sheets.Put(s)
}

func (s *sheet) bindsVars() bool { return s.options.ID != "" && strings.Contains(s.source, "v-bind") }

// rewrite runs the steps in Vite's order: the CSS module, if m is not nil, then v-bind(), then scoping.
func (s *sheet) rewrite(m *module) {
	if !s.ok() {
		return
	}
	if m != nil {
		m.readDefinitions()
	}
	if m != nil || s.options.Scoped {
		s.rewriteBlock(0, m, place{global: m != nil && m.Global})
	}
	if s.bindsVars() {
		s.bindVars()
	}
	if s.options.Scoped {
		s.scopeKeyframes()
	}
}

// A place is what a block inherits from those around it.
type place struct {
	inRule    bool
	keyframes bool // the block's rules are keyframes
	deep      bool // scoping: a rule around it has :deep
	global    bool // CSS module: animation names stay as they are
}

func (s *sheet) rewriteBlock(parent int32, m *module, in place) {
	for i := range s.children(parent) {
		if !s.ok() {
			return
		}
		n, inner := &s.nodes[i], in
		inner.keyframes = false
		switch {
		case n.kind == atRuleNode:
			inner.keyframes = unprefixed(s.name(n)) == "keyframes"
			if m != nil {
				m.rewriteAtRule(n)
				inner.global = m.Global
			}
		case n.kind == declarationNode && m != nil:
			m.rewriteDeclaration(n, in.global)
		case n.kind == ruleNode && !in.keyframes:
			inner = s.rewriteRule(i, m, in)
		}
		if n.hasBlock() && !n.removed {
			s.rewriteBlock(i, m, inner)
		}
	}
}

// rewriteRule rewrites a rule's selectors, and gives the place inside it.
func (s *sheet) rewriteRule(index int32, m *module, in place) place {
	n := &s.nodes[index]
	list := s.parseSelectors(n.value)
	if m != nil && s.ok() {
		in.global = m.rewriteRule(index, list, in.inRule)
	}
	if s.options.Scoped && s.ok() && !n.removed {
		list, in.deep = s.scopeRule(index, list, in.deep)
	}
	n.edit(s.printSelectors(list))
	in.inRule = true
	return in
}

func (s *sheet) ok() bool { return !s.failed }

// report notes the sheet's first error. Later ones would only be its consequences.
func (s *sheet) report(code diag.Code, span diag.Span, message string) {
	if s.ok() {
		s.failed = true
		s.diagnostics = append(s.diagnostics, diag.Diagnostic{File: s.file, Span: span, Code: code, Message: message})
	}
}

func (s *sheet) span(token int32) diag.Span {
	return diag.Span{Start: s.offset(token), End: s.tokens[token].end}
}

func (s *sheet) fail(token int32, message string) { s.report(codeSyntax, s.span(token), message) }

func (s *sheet) failAt(start, end int, message string) {
	s.report(codeSyntax, diag.Span{Start: int32(start), End: int32(end)}, message)
}

func (s *sheet) failNesting(token int32, what string) {
	s.report(codeLimit, s.span(token), what+" are nested deeper than the limit of "+strconv.Itoa(maxNesting))
}

func (s *sheet) warn(token int32, message string) {
	if len(s.diagnostics) >= maxWarnings {
		return
	}
	warning := diag.Diagnostic{File: s.file, Span: s.span(token), Code: codeSuspicious, Message: message, Warning: true}
	s.diagnostics = append(s.diagnostics, warning)
}

// spend accounts for bytes that the text at a token expands to, and reports whether the work may go on.
func (s *sheet) spend(token int32, size int) bool {
	if s.budget -= size; s.budget < 0 {
		s.report(codeLimit, s.span(token), "this expands the style sheet past the limit of ten times its size and 4 MB")
	}
	return s.ok()
}
