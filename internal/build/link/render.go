package link

import (
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/nocopy"
	"github.com/esvue/esvue/internal/sourcemap"
)

// RenderOptions say how chunks are written.
type RenderOptions struct {
	Format                        Format
	MinifyWhitespace, MinifyNames bool
	NoLegalComments               bool // the caller puts the modules' elsewhere
	// ExternalPath, if not nil, gives the specifier by which a chunk imports an external. It is called concurrently.
	ExternalPath func(*Chunk, *Module) string
	// Script says how the formats other than ES meet the world.
	Script ScriptOptions
}

// A Rendered is a chunk's text.
type Rendered struct {
	Code string
	Map  *sourcemap.Map // nil without source maps. Its sources are absolute paths, where they are files

	spans []span
}

// A span is where some of a module's code went.
type span struct {
	module     *Module
	start, end int
}

// ModuleCode returns the code of each module.
func (r *Rendered) ModuleCode() map[*Module]string {
	code := map[*Module]string{}
	for _, s := range r.spans {
		code[s.module] += r.Code[s.start:s.end]
	}
	return code
}

// Render writes the chunks that are files.
func (l *Layout) Render(options RenderOptions) (map[*Chunk]*Rendered, error) {
	var renderers []*renderer
	for _, c := range l.Chunks {
		if c.IsFile() {
			renderers = append(renderers, &renderer{Layout: l, chunk: c, options: &options})
		}
	}
	inParallel(renderers, func() func(*renderer) { return (*renderer).render })
	all := map[*Chunk]*Rendered{}
	var errs []error
	for _, r := range renderers {
		all[r.chunk], errs = r.result, append(errs, r.err)
	}
	return all, errors.Join(errs...)
}

// A renderer writes one chunk.
type renderer struct {
	*Layout
	printer
	chunk   *Chunk
	options *RenderOptions

	names      *namer
	once       *symbol            // the helper that wraps a run
	importMeta *symbol            // in the formats that have none
	required   map[*Chunk]*symbol // in the formats without import statements: the variable for each import
	keyword    string             // of the declaration that is open
	spans      []span

	result *Rendered
	err    error
}

// onceSource makes a function that runs a module's code the first time, and throws what that did every time.
const onceSource = `(body, failure) {
  return () => {
    if (failure) throw failure[0];
    try {
      body && body(body = 0);
    } catch (error) {
      throw failure = [error], error;
    }
  };
}
`

var onceShortener = strings.NewReplacer("body", "e", "failure", "t", "error", "n")

func (r *renderer) render() {
	c := r.chunk
	r.minify = r.options.MinifyWhitespace
	if r.graph.mapping != nil {
		r.tracker = &tracker{mapping: r.graph.mapping}
	}
	r.nameVariables()
	if c.Entry != nil && strings.HasPrefix(c.Facade.Source(), "#!") {
		hashbang, _, _ := strings.Cut(c.Facade.Source(), "\n")
		r.line(strings.TrimSuffix(hashbang, "\r"))
	}
	r.line(c.Banner)
	if r.options.Format == ES {
		r.line(c.Intro)
		r.writeImports()
		r.writeBody()
		r.writeExports()
		r.line(c.Outro)
	} else {
		r.writeScript()
	}
	r.line(c.Footer)
	if r.endStatement(); len(r.out) > 0 && r.out[len(r.out)-1] != '\n' {
		r.raw("\n")
	}
	r.result = &Rendered{Code: nocopy.String(r.out), spans: r.spans}
	if r.tracker != nil {
		r.result.Map = r.tracker.finish(r.result.Code)
	}
}

// line writes text on lines of its own.
func (r *renderer) line(text string) {
	if text == "" {
		return
	}
	if r.endStatement(); len(r.out) > 0 && r.out[len(r.out)-1] != '\n' {
		r.raw("\n")
	}
	r.raw(text + "\n")
}

func (r *renderer) nameVariables() {
	c := r.chunk
	r.names = newNamer()
	r.eachUse(c, r.names.use)
	size, slotCount := 0, 0
	for _, m := range c.modules {
		if r.runStartedBy(m) != nil && !m.async && r.once == nil {
			r.once = &symbol{name: "__once", added: true}
			r.names.use(r.once, 0)
		}
		for _, p := range m.parts {
			size += int(p.end - p.start)
			for _, at := range p.marks {
				if at.kind == markLocal {
					slotCount = max(slotCount, int(at.value)+1)
				} else if at.kind == markImportMeta && r.options.Format != ES {
					r.useImportMeta(at.floor)
				}
			}
		}
	}
	r.out = make([]byte, 0, size+size/8)
	for _, global := range renderedGlobals {
		r.names.taken[global] = true
	}
	if r.options.Format != ES {
		r.declareRequired()
	}
	if r.options.MinifyNames {
		r.names.shorten(slotCount)
	} else {
		r.names.keepNames()
	}
	if r.options.Format != ES {
		r.nameRequired()
	}
}

func (r *renderer) nameOf(s *symbol) string { return r.names.bySymbol[s].text }

func (r *renderer) pathTo(other *Chunk) string {
	if other.external == nil {
		return RelativePath(r.chunk.FileName, other.FileName)
	}
	if r.options.ExternalPath != nil {
		return r.options.ExternalPath(r.chunk, other.external)
	}
	return other.external.Path
}

// RelativePath returns the specifier by which one file of the output imports another.
func RelativePath(from, to string) string {
	relative, _ := filepath.Rel("/"+path.Dir(from), "/"+to)
	if relative = filepath.ToSlash(relative); strings.HasPrefix(relative, "../") {
		return relative
	}
	return "./" + relative
}

// importedFiles lists what the chunk's code imports.
func (r *renderer) importedFiles() []*Chunk {
	return slices.DeleteFunc(slices.Clone(r.chunk.needs), func(other *Chunk) bool { return !other.IsFile() })
}

func (r *renderer) writeImports() {
	for _, other := range r.importedFiles() {
		from := js.Quote(r.pathTo(other))
		if other.external != nil {
			from += other.external.attributes
		}
		var named []string
		for _, s := range r.chunk.imported[other] {
			if s.imported == "*" {
				r.code("import * as ", r.nameOf(s), " from ", from, ";\n")
			} else {
				named = append(named, alias(propertyName(exportName(other, s)), r.nameOf(s)))
			}
		}
		if len(named) > 0 {
			r.code("import { ", strings.Join(named, ", "), " } from ", from, ";\n")
		} else if len(r.chunk.imported[other]) == 0 {
			r.code("import ", from, ";\n")
		}
	}
}

func exportName(home *Chunk, s *symbol) string {
	if home.external != nil {
		return s.imported
	}
	return home.aliases[s]
}

func alias(from, to string) string {
	if from == to {
		return from
	}
	return from + " as " + to
}

func (r *renderer) writeExports() {
	var named []string
	for _, e := range r.chunk.exports {
		named = append(named, alias(r.nameOf(e.symbol), propertyName(e.name)))
	}
	if len(named) > 0 {
		r.code("export { ", strings.Join(named, ", "), " };\n")
	}
	for _, star := range r.stars() {
		r.code("export * from ", js.Quote(r.pathTo(star)), ";\n")
	}
}

// stars returns the externals that the chunk exports all of.
func (r *renderer) stars() []*Chunk {
	if r.chunk.plan == nil {
		return nil
	}
	var stars []*Chunk
	for _, external := range r.chunk.plan.stars {
		stars = append(stars, r.chunkOf[external.index])
	}
	return stars
}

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
