package compiler

import (
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/sourcemap"
)

// enterDirectives prefixes the expressions of an element's directives.
func (c *walker) enterDirectives(n *Node) {
	if n.TagType == Template && c.prefixes {
		if dir := n.Directive("for"); dir != nil && n.isSlotTemplate() && c.loopOf(dir) != nil {
			c.enterLoopScope(dir.Loop)
		}
	}
	for _, p := range n.Props {
		if !p.IsDirective || p.Name == "for" {
			continue
		}
		switch {
		case p.Exp == nil:
		case p.Name == "slot":
			c.process(p.Exp, asParams)
		case p.Name != "on" || p.Arg == nil: // a handler waits until v-on knows whether it has $event
			c.transformExpression(p.Exp, asExpression)
		}
		if p.Arg != nil {
			c.process(p.Arg, asExpression)
		}
	}
}

func (c *walker) transformExpression(e *Expr, form syntax) {
	if c.opts.VueFilters {
		c.rewriteFilters(e)
	}
	c.process(e, form)
}

// An edit replaces source[start:end] of an expression with before + name + after.
type edit struct {
	start, end          int32
	before, name, after string
	// value is, for an assignment to a variable that may hold a ref, the right side, which is repeated after before.
	value *js.Node
}

// process prefixes the identifiers of an expression, and notes how constant it is and which local variables it mentions.
func (c *walker) process(e *Expr, form syntax) *Expr {
	if !c.prefixes || c.opts.isVapor() || e.Kind != SimpleExpression || e.Static || e.has(isProcessed) {
		return e
	}
	c.parseExpression(e, form, &c.reporter)
	e.flags |= isProcessed
	c.edits = c.edits[:0]
	switch {
	case e.ast != nil:
		c.processTree(e)
	case e.has(isInvalid) || isBlank(e.source):
	case strings.IndexByte(e.source, '.') < 0:
		c.processName(e, form)
	default:
		c.processPath(e)
	}
	if len(c.edits) > 0 {
		c.applyEdits(e)
	}
	return e
}

func (c *walker) processName(e *Expr, form syntax) {
	name := e.source
	if e.scopeRef = c.scope.find(name); e.scopeRef != 0 {
		return
	}
	binding := c.bindings[name]
	switch {
	case name == "true" || name == "false" || name == "null" || name == "this":
		e.ConstType = CanStringify
	case form == asParams || binding == 0 && isAllowedGlobal(name):
		e.ConstType = CanCache
	default:
		if binding.isConst() {
			e.ConstType = CanSkipPatch
		}
		c.addEdit(c.read(name, binding), 0, len(name))
	}
}

func (c *walker) processPath(e *Expr) {
	e.Kind = CompoundExpression
	first, _, _ := strings.Cut(e.source, ".")
	if c.scope.count() > 0 {
		for name := range strings.SplitSeq(e.source, ".") {
			c.noteMention(e, name)
		}
	}
	if canPrefix(first) && !c.InScope(first) {
		c.addEdit(c.read(first, c.bindings[first]), 0, len(first))
	}
}

func (c *walker) processTree(e *Expr) {
	e.ConstType = CanStringify
	c.jsWalker.Identifiers(e.ast, func(id js.Ident) {
		if js.IsStaticPropertyKey(id.Node, id.Parent) || strings.HasPrefix(id.Text, "_filter_") {
			return
		}
		e.Kind = CompoundExpression
		inScope := c.noteMention(e, id.Text)
		variable := id.Reference && canPrefix(id.Text)
		if variable || id.Parent.Is(js.CallExpression) || id.Parent.Is(js.NewExpression) || id.Parent.Is(js.MemberExpression) {
			e.ConstType = NotConstant
		}
		if variable && !id.Local && !inScope {
			c.rewriteIdentifier(id)
		} else if id.Type != nil || id.Has(js.Optional) { // so a typed parameter works beside a plain script too
			c.edits = append(c.edits, edit{start: id.Start, end: id.End, name: id.Text})
		}
	})
}

// noteMention records a name in e, and reports whether a local variable has it. Vue errs on the side of updating:
// it counts the names of properties too and, in the vnodes that SSR makes of slots, those that every object has.
func (c *walker) noteMention(e *Expr, name string) (inScope bool) {
	ref := c.scope.find(name)
	e.scopeRef = max(e.scopeRef, ref)
	if c.opts.SSR && !c.ssr && js.IsInheritedKey(name) {
		e.scopeRef = scopeRefAt(0)
	}
	return ref != 0
}

func (c *walker) addEdit(change edit, start, end int) {
	if change.before != "" || change.after != "" {
		change.start, change.end = int32(start), int32(end)
		c.edits = append(c.edits, change)
	}
}

// read gives the code that reads a name which is no local variable.
func (c *walker) read(name string, binding BindingType) edit {
	switch {
	case binding == BindingPropsAliased:
		return c.readProp(c.opts.Bindings.PropAliases[name])
	case binding == 0:
	case !c.opts.Inline:
		return edit{before: bindingOwners[min(binding, BindingSetupLet)], name: name}
	case binding == BindingProps:
		return c.readProp(name)
	case binding == BindingSetupRef:
		return edit{name: name, after: ".value"}
	case binding.mayBeRef():
		c.use(hUnref)
		return edit{before: "_unref(", name: name, after: ")"}
	case binding >= BindingSetupConst:
		return edit{name: name}
	}
	return edit{before: "_ctx.", name: name}
}

var bindingOwners = [...]string{BindingData: "$data.", BindingProps: "$props.", BindingOptions: "$options.", BindingSetupLet: "$setup."}

func (c *walker) readProp(name string) edit {
	switch {
	case !c.opts.Inline:
		return edit{before: "$props[", name: c.quote(name), after: "]"}
	case isSimpleIdentifier(name):
		return edit{before: "__props.", name: name}
	}
	return edit{before: "__props[", name: c.quote(name), after: "]"}
}

func (c *walker) rewriteIdentifier(id js.Ident) {
	binding, replaced := c.bindings[id.Text], id.Node
	change := c.read(id.Text, binding)
	if c.opts.Inline && (binding == BindingSetupMaybeRef || binding == BindingSetupLet) {
		assigned := id.Parent.Is(js.AssignmentExpression) && id.Parent.Left == id.Node
		updated := id.Parent.Is(js.UpdateExpression)
		switch {
		case !assigned && !updated && !id.InDestructureAssignment():
			if id.InNewExpression() {
				change.before, change.after = "(_unref(", "))"
			}
		case binding == BindingSetupMaybeRef: // a constant that is written to must be a ref
			change = edit{name: id.Text, after: ".value"}
		case assigned:
			change = edit{before: c.ifRef(id.Text, id.Text, ".value ", id.Parent.Text, " "), value: id.Parent.Right, name: " : ", after: id.Text}
		case updated:
			prefix, postfix := id.Parent.Text, ""
			if !id.Parent.Has(js.Prefix) {
				prefix, postfix = postfix, prefix
			}
			change, replaced = edit{before: c.ifRef(id.Text, prefix, id.Text, ".value", postfix, " : ", prefix, id.Text, postfix)}, id.Parent
		default:
			change = edit{name: id.Text}
		}
	}
	if id.Parent.Is(js.ObjectProperty) && id.Parent.Has(js.Shorthand) {
		change.before = c.concat(id.Text, ": ", change.before)
	}
	c.addEdit(change, int(replaced.Start), int(replaced.End))
}

func (c *walker) ifRef(name string, then ...string) string {
	return c.concat(c.use(hIsRef), "(", name, ") ? ", c.concat(then...))
}

// A splicer writes an expression's source with its edits.
type splicer struct {
	e     *Expr
	out   []byte
	marks []Mapping // nil without source maps
	limit int
}

func (c *walker) applyEdits(e *Expr) {
	size := len(e.source)
	for i := range c.edits {
		size += len(c.edits[i].before) + len(c.edits[i].name) + len(c.edits[i].after)
	}
	// A chain of assignments to variables that may hold refs doubles at each link.
	s := splicer{e: e, out: c.room(size), limit: min(256*size, c.codeRoom)}
	if c.opts.SourceMap && e.End > 0 {
		s.marks = slices.Grow(c.pendingMarks[:0], 16)
	}
	s.write(0, int32(len(e.source)), c.edits)
	if c.codeRoom -= len(s.out); c.codeRoom < 0 {
		c.fail(&errLimit, c.ast.Root.Span, tooMuchCode)
	} else if len(s.out) > s.limit {
		c.fail(&errLimit, e.Span, "this chain of assignments is too long")
	}
	e.Content = c.keep(s.out)
	if s.marks != nil {
		e.marks, c.pendingMarks = c.markLists.New(), s.marks
		*e.marks = c.marks.Copy(s.marks)
	}
}

func (s *splicer) write(from, to int32, edits []edit) {
	for i := range edits {
		change := &edits[i]
		if change.start >= to || len(s.out) > s.limit {
			break
		}
		if change.start < from {
			continue
		}
		s.copy(from, change.start)
		if s.marks != nil {
			s.marks = append(s.marks, Mapping{Generated: int32(len(s.out)), Original: min(s.e.Start+change.start, s.e.End)})
		}
		s.out = append(s.out, change.before...)
		if change.value != nil {
			s.out = append(s.out, '(')
			s.write(change.value.Start, change.value.End, edits[i+1:])
			s.out = append(s.out, ')')
		}
		s.out = append(append(s.out, change.name...), change.after...)
		from = change.end
	}
	s.copy(from, to)
}

func (s *splicer) copy(from, to int32) {
	if s.marks != nil && s.e.Start+to <= s.e.End {
		s.marks = sourcemap.AppendCopy(s.marks, s.e.source[from:to], len(s.out), int(s.e.Start+from))
	}
	s.out = append(s.out, s.e.source[from:to]...)
}

func canPrefix(name string) bool {
	return !isAllowedGlobal(name) && name != "require" && name != "arguments"
}

func isAllowedGlobal(name string) bool {
	switch name {
	case "undefined", "NaN", "Infinity", "console",
		"Array", "BigInt", "Boolean", "Date", "Error", "Intl", "JSON", "Map", "Math", "Number", "Object", "RegExp", "Set", "String", "Symbol",
		"decodeURI", "decodeURIComponent", "encodeURI", "encodeURIComponent", "isFinite", "isNaN", "parseFloat", "parseInt":
		return true
	}
	return false
}
