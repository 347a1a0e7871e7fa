package core

import (
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/text/sourcemap"
)

// EnterDirectives prefixes the expressions of an element's directives.
func (c *Walker) EnterDirectives(n *Node) {
	if n.TagType == Template && c.Prefixes {
		if dir := n.Directive("for"); dir != nil && n.IsSlotTemplate() && c.LoopOf(dir) != nil {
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
			c.Process(p.Exp, AsParams)
		case p.Name != "on" || p.Arg == nil: // a handler waits until v-on knows whether it has $event
			c.transformExpression(p.Exp, AsExpression)
		}
		if p.Arg != nil {
			c.Process(p.Arg, AsExpression)
		}
	}
}

func (c *Walker) transformExpression(e *Expr, form Syntax) {
	if c.Options.VueFilters {
		c.rewriteFilters(e)
	}
	c.Process(e, form)
}

// An edit replaces source[start:end] of an expression with before + name + after.
type edit struct {
	start, end          int32
	before, name, after string
	// value is, for an assignment to a variable that may hold a ref, the right side, which is repeated after before.
	value *js.Node
}

// Process prefixes the identifiers of an expression, and notes how constant it is and which local variables it mentions.
func (c *Walker) Process(e *Expr, form Syntax) *Expr {
	if !c.Prefixes || c.Options.IsVapor() || e.Kind != SimpleExpression || e.Static || e.Has(isProcessed) {
		return e
	}
	c.ParseExpression(e, form, &c.Reporter)
	e.Flags |= isProcessed
	c.edits = c.edits[:0]
	switch {
	case e.Tree != nil:
		c.processTree(e)
	case e.Has(IsInvalid) || IsBlank(e.Source):
	case strings.IndexByte(e.Source, '.') < 0:
		c.processName(e, form)
	default:
		c.processPath(e)
	}
	if len(c.edits) > 0 {
		c.applyEdits(e)
	}
	return e
}

func (c *Walker) processName(e *Expr, form Syntax) {
	name := e.Source
	if e.ScopeRef = c.Scope.find(name); e.ScopeRef != 0 {
		return
	}
	binding := c.Bindings[name]
	switch {
	case name == "true" || name == "false" || name == "null" || name == "this":
		e.ConstType = CanStringify
	case form == AsParams || binding == 0 && IsAllowedGlobal(name):
		e.ConstType = CanCache
	default:
		if binding.IsConst() {
			e.ConstType = CanSkipPatch
		}
		c.addEdit(c.read(name, binding), 0, len(name))
	}
}

func (c *Walker) processPath(e *Expr) {
	e.Kind = CompoundExpression
	first, _, _ := strings.Cut(e.Source, ".")
	if c.Scope.Count() > 0 {
		for name := range strings.SplitSeq(e.Source, ".") {
			c.noteMention(e, name)
		}
	}
	if canPrefix(first) && !c.InScope(first) {
		c.addEdit(c.read(first, c.Bindings[first]), 0, len(first))
	}
}

func (c *Walker) processTree(e *Expr) {
	e.ConstType = CanStringify
	c.JSWalker.Identifiers(e.Tree, func(id js.Ident) {
		if js.IsStaticPropertyKey(id.Node, id.Parent) || strings.HasPrefix(id.Text, "_filter_") {
			return
		}
		e.Kind = CompoundExpression
		inScope := c.noteMention(e, id.Text)
		variable := id.Reference && canPrefix(id.Text)
		if MayVary(id) {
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
func (c *Walker) noteMention(e *Expr, name string) (inScope bool) {
	ref := c.Scope.find(name)
	e.ScopeRef = max(e.ScopeRef, ref)
	if c.Options.SSR && !c.SSR && js.IsInheritedKey(name) {
		e.ScopeRef = scopeRefAt(0)
	}
	return ref != 0
}

func (c *Walker) addEdit(change edit, start, end int) {
	if change.before != "" || change.after != "" {
		change.start, change.end = int32(start), int32(end)
		c.edits = append(c.edits, change)
	}
}

// read gives the code that reads a name which is no local variable.
func (c *Walker) read(name string, binding BindingType) edit {
	switch {
	case binding == BindingPropsAliased:
		return c.readProp(c.Options.Bindings.PropAliases[name])
	case binding == 0:
	case !c.Options.Inline:
		return edit{before: bindingOwners[min(binding, BindingSetupLet)], name: name}
	case binding == BindingProps:
		return c.readProp(name)
	case binding == BindingSetupRef:
		return edit{name: name, after: ".value"}
	case binding.MayBeRef():
		c.Use(HelperUnref)
		return edit{before: "_unref(", name: name, after: ")"}
	case binding >= BindingSetupConst:
		return edit{name: name}
	}
	return edit{before: "_ctx.", name: name}
}

var bindingOwners = [...]string{BindingData: "$data.", BindingProps: "$props.", BindingOptions: "$options.", BindingSetupLet: "$setup."}

func (c *Walker) readProp(name string) edit {
	switch {
	case !c.Options.Inline:
		return edit{before: "$props[", name: c.Quote(name), after: "]"}
	case IsSimpleIdentifier(name):
		return edit{before: "__props.", name: name}
	}
	return edit{before: "__props[", name: c.Quote(name), after: "]"}
}

func (c *Walker) rewriteIdentifier(id js.Ident) {
	binding, replaced := c.Bindings[id.Text], id.Node
	change := c.read(id.Text, binding)
	if c.Options.Inline && (binding == BindingSetupMaybeRef || binding == BindingSetupLet) {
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
			change = edit{before: c.IfRef(id.Text, id.Text, ".value ", id.Parent.Text, " "), value: id.Parent.Right, name: " : ", after: id.Text}
		case updated:
			prefix, postfix := id.Parent.Text, ""
			if !id.Parent.Has(js.Prefix) {
				prefix, postfix = postfix, prefix
			}
			change, replaced = edit{before: c.IfRef(id.Text, prefix, id.Text, ".value", postfix, " : ", prefix, id.Text, postfix)}, id.Parent
		default:
			change = edit{name: id.Text}
		}
	}
	if id.Parent.Is(js.ObjectProperty) && id.Parent.Has(js.Shorthand) {
		change.before = c.Concat(id.Text, ": ", change.before)
	}
	c.addEdit(change, int(replaced.Start), int(replaced.End))
}

func (c *Walker) IfRef(name string, then ...string) string {
	return c.Concat(c.Use(HelperIsRef), "(", name, ") ? ", c.Concat(then...))
}

// A splicer writes an expression's source with its edits.
type splicer struct {
	e     *Expr
	out   []byte
	marks []Mapping // nil without source maps
	limit int
}

func (c *Walker) applyEdits(e *Expr) {
	size := len(e.Source)
	for i := range c.edits {
		size += len(c.edits[i].before) + len(c.edits[i].name) + len(c.edits[i].after)
	}
	// A chain of assignments to variables that may hold refs doubles at each link.
	s := splicer{e: e, out: c.Room(size), limit: min(256*size, c.codeRoom)}
	if c.Options.SourceMap && e.End > 0 {
		s.marks = slices.Grow(c.pendingMarks[:0], 16)
	}
	s.write(0, int32(len(e.Source)), c.edits)
	if c.codeRoom -= len(s.out); c.codeRoom < 0 {
		c.Fail(&ErrLimit, c.AST.Root.Span, TooMuchCode)
	} else if len(s.out) > s.limit {
		c.Fail(&ErrLimit, e.Span, "this chain of assignments is too long")
	}
	e.Content = c.Keep(s.out)
	if s.marks != nil {
		e.Marks, c.pendingMarks = c.markLists.New(), s.marks
		*e.Marks = c.marks.Copy(s.marks)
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
		s.marks = sourcemap.AppendCopy(s.marks, s.e.Source[from:to], len(s.out), int(s.e.Start+from))
	}
	s.out = append(s.out, s.e.Source[from:to]...)
}

func canPrefix(name string) bool {
	return !IsAllowedGlobal(name) && name != "require" && name != "arguments"
}

func IsAllowedGlobal(name string) bool {
	switch name {
	case "undefined", "NaN", "Infinity", "console",
		"Array", "BigInt", "Boolean", "Date", "Error", "Intl", "JSON", "Map", "Math", "Number", "Object", "RegExp", "Set", "String", "Symbol",
		"decodeURI", "decodeURIComponent", "encodeURI", "encodeURIComponent", "isFinite", "isNaN", "parseFloat", "parseInt":
		return true
	}
	return false
}

// MayVary reports an identifier that keeps its expression from being constant: a variable, or a part of a call or a path.
func MayVary(id js.Ident) bool {
	return id.Reference && canPrefix(id.Text) || id.Parent.Is(js.CallExpression) || id.Parent.Is(js.NewExpression) || id.Parent.Is(js.MemberExpression)
}
