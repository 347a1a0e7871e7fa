package link

import (
	"strings"

	"github.com/esvue/esvue/internal/js"
)

// writeBody writes what runs nothing first: namespace objects and deferred modules. Then come the steps.
func (r *renderer) writeBody() {
	c := r.chunk
	for _, m := range c.modules {
		r.writeParts(m, func(p *part) bool { return p.kind == partNamespace })
	}
	r.closeDeclaration()
	for _, p := range c.objects {
		if p.object == nil {
			members := make([]member, len(p.exports))
			for i, e := range p.exports {
				members[i] = member{e.name, r.nameOf(e.symbol)}
			}
			r.code("var ", r.nameOf(p.access), " = ", namespaceObject(members), ";\n")
		}
	}
	if r.once != nil && r.options.MinifyNames {
		r.code("function ", r.nameOf(r.once), onceShortener.Replace(onceSource))
	} else if r.once != nil {
		r.code("function ", r.nameOf(r.once), onceSource)
	}
	for _, m := range c.modules {
		if r.deferred[m.index] {
			r.writeDeferred(m)
		}
	}
	r.writeSteps()
}

func (r *renderer) writeSteps() {
	var pending []string
	awaitPending := func() {
		if len(pending) > 0 {
			r.closeDeclaration()
			r.code("await Promise.all([", strings.Join(pending, ", "), "]);\n")
			pending = nil
		}
	}
	for _, m := range r.chunk.steps {
		if started := r.runStartedBy(m); started != nil {
			call := r.nameOf(started.handle) + "()"
			r.closeDeclaration()
			r.code(call, ";\n")
			if m.async {
				pending = append(pending, call)
			}
		} else if !r.deferred[m.index] {
			if m.async {
				awaitPending()
			}
			r.writeComments(m)
			r.writeParts(m, func(p *part) bool { return p.kind != partNamespace })
		}
	}
	awaitPending()
	r.closeDeclaration()
}

func (r *renderer) writeComments(m *Module) {
	if r.options.NoLegalComments {
		return
	}
	for _, comment := range m.comments {
		r.closeDeclaration()
		r.line(comment)
	}
}

// writeDeferred declares a module's names, and if it starts a run, the function that gives them their values.
func (r *renderer) writeDeferred(m *Module) {
	r.writeComments(m)
	r.writeParts(m, func(p *part) bool { return p.kind == partFunction })
	for _, p := range m.parts {
		if p.kind != partFunction && p.kind != partNamespace {
			for _, index := range p.declares {
				r.openDeclaration("var")
				r.token(r.nameOf(p.symbols[index]))
			}
		}
	}
	started := r.runStartedBy(m)
	if started == nil {
		return
	}
	r.openDeclaration("var")
	r.keyword = ""
	r.code(r.nameOf(started.handle), " = /* @__PURE__ */ ")
	switch {
	case m.awaits():
		r.code(r.nameOf(r.graph.scheduler), "(async () => {\n")
	case m.async:
		r.code(r.nameOf(r.graph.scheduler), "(() => {\n")
	default:
		r.code(r.nameOf(r.once), "(() => {\n")
	}
	for _, member := range started.modules {
		r.writeAssignments(member)
	}
	if !m.async {
		r.code("});\n")
		return
	}
	var handles []string
	for _, awaited := range m.waitsFor {
		handles = appendNew(handles, r.nameOf(r.runs[awaited.index].handle))
	}
	r.code("}, () => [", strings.Join(handles, ", "), "]")
	if m.awaits() {
		r.code(", 1")
	}
	r.code(");\n")
}

// writeAssignments writes a deferred module's statements, with assignments for its declarations.
func (r *renderer) writeAssignments(m *Module) {
	start := len(r.out)
	for _, p := range m.parts {
		before, after := "", "\n"
		switch p.kind {
		case partStatement:
		case partDeclarator:
			after = ";\n"
		case partPattern:
			before, after = "(", ");\n"
		case partClass:
			before, after = r.nameOf(p.symbols[p.declares[0]])+" = ", ";\n"
		default:
			continue
		}
		r.code(before)
		r.writePart(p)
		r.code(after)
	}
	r.spans = append(r.spans, span{m.owner, start, len(r.out)})
}

func (r *renderer) writeParts(m *Module, wanted func(*part) bool) {
	start := len(r.out)
	for _, p := range m.parts {
		switch {
		case !wanted(p):
		case p.keyword != "":
			r.openDeclaration(p.keyword)
			r.writePart(p)
		default:
			r.closeDeclaration()
			r.writePart(p)
			r.code("\n")
		}
	}
	if !r.minify {
		r.closeDeclaration()
	}
	if len(r.out) > start {
		r.spans = append(r.spans, span{m.owner, start, len(r.out)})
	}
}

// openDeclaration gets ready for a declarator. In minified code it joins the one before.
func (r *renderer) openDeclaration(keyword string) {
	if r.keyword == keyword && r.minify {
		r.code(",")
		return
	}
	r.closeDeclaration()
	r.code(keyword, " ")
	r.keyword = keyword
}

func (r *renderer) closeDeclaration() {
	if r.keyword != "" {
		r.code(";\n")
		r.keyword = ""
	}
}

func (r *renderer) writePart(p *part) {
	mapped := r.tracker != nil && !p.isAdded
	if mapped {
		r.tracker.seek(p.start)
	}
	done := p.start
	for _, at := range p.marks {
		r.copy(p.text, done, at.start, mapped)
		done = at.end
		switch at.kind {
		case markOptional:
			if !r.minify {
				done = at.start
			}
		case markCut:
			r.code(at.cutText())
			if r.afterBlank = true; mapped {
				r.tracker.seek(at.end)
			}
		case markVerbatim, markRegExp:
			r.verbatim(p.text, at.start, at.end, mapped)
			r.afterRegExp = at.kind == markRegExp
		default:
			r.writeMark(p, at, mapped)
		}
	}
	r.copy(p.text, done, p.end, mapped)
	if mapped {
		r.tracker.unmapped(len(r.out))
	}
}

func (r *renderer) writeMark(p *part, at mark, mapped bool) {
	written := p.text[at.start:at.end]
	text, oldName := written, ""
	switch at.kind {
	case markName, markLocal:
		if text = r.variableAt(p, at); text != written {
			oldName = written
		}
	case markReplace:
		text = p.texts[at.value]
	case markSite:
		text = r.dynamicImport(p.sites[at.value])
	case markPlaceholder:
		if fill, ok := r.chunk.Fills[p.names[at.value]]; ok {
			text = fill
		}
	case markImportMeta:
		if r.importMeta != nil {
			text = r.nameOf(r.importMeta)
		}
	}
	if at.flags&isShorthand != 0 && text != written {
		if written == "__proto__" {
			written = `["__proto__"]` // or it would set the prototype
		}
		text = written + ":" + text
	}
	r.separate(text[0])
	if mapped {
		r.tracker.replaced(at.start, at.end, len(r.out), oldName)
	}
	r.out = append(r.out, text...)
}

func (r *renderer) variableAt(p *part, at mark) string {
	if at.kind == markLocal {
		if r.options.MinifyNames {
			return r.names.slot(int(at.value))
		}
		return p.text[at.start:at.end]
	}
	text := r.nameOf(p.symbols[at.value])
	if at.flags&isCallee != 0 && r.required != nil && strings.ContainsAny(text, ".[") {
		return "(0," + text + ")" // or the import's object would be its "this"
	}
	return text
}

func (r *renderer) dynamicImport(at *site) string {
	p := r.planOf[at.root]
	var code string
	switch {
	case r.isAtHand(r.chunk, p):
		code = "Promise.resolve()" + r.inlineSteps(p) + ".then(()=>" + r.nameOf(p.access) + ")"
	case r.options.Format == ES:
		code = "import(" + js.Quote(r.pathTo(p.chunk)) + ")"
	default:
		code = "Promise.resolve().then(()=>require(" + js.Quote(r.pathTo(p.chunk)) + "))"
	}
	if p.access != nil && !r.isAtHand(r.chunk, p) {
		code += ".then(e=>e." + p.chunk.aliases[p.access] + ")"
	}
	if r.graph.preload == nil {
		return code
	}
	if arguments := r.chunk.Preloads[p.chunk]; arguments != "" {
		code += "," + arguments
	}
	return r.nameOf(r.graph.preload) + "(()=>" + code + ")"
}

// inlineSteps returns the link in a promise chain that runs a root's modules, where no chunk does.
func (r *renderer) inlineSteps(p *plan) string {
	var calls []string
	for _, handle := range r.handlesOf(p.steps) {
		calls = append(calls, r.nameOf(handle)+"()")
	}
	if !r.Layout.options.Inline || len(calls) == 0 {
		return ""
	}
	return ".then(()=>Promise.all([" + strings.Join(calls, ",") + "]))"
}
