package tstype

import (
	"slices"

	"github.com/esvue/esvue/internal/js"
)

// A space tells types from the values that typeof names.
type space bool

const (
	typeSpace  space = false
	valueSpace space = true
)

// reference finds what a type reference, an extends clause, a typeof or an import() type names.
// A name that nothing declares is not found; a file that cannot be read on the way is a failure.
func (r *Resolver) reference(t typ) (typ, *failure) {
	switch {
	case t.node.Kind == js.TSImportType:
		return r.importType(t, typeSpace)
	case t.node.Kind != js.TSTypeQuery:
		return r.entity(t.scope, t.node.Left, typeSpace)
	case t.node.Left.Kind != js.TSImportType:
		return r.entity(t.scope, t.node.Left, valueSpace)
	case r.beyondVue:
		return r.importType(t.with(t.node.Left), valueSpace)
	}
	return typ{}, nil
}

// plainName returns the name in a reference, or "" if it is qualified.
func plainName(reference *js.Node) string {
	if reference.Left.Is(js.Identifier) {
		return reference.Left.Text
	}
	return ""
}

// entity finds a plain or a qualified name. A chain of indexed values, as in typeof a.b, is not found.
func (r *Resolver) entity(s *scope, name *js.Node, in space) (typ, *failure) {
	return r.qualified(s, name, in, func(first string, in space) (typ, *failure) { return r.lookUp(s, first, in) })
}

// qualified finds the leftmost part of name with first, and each further part in the namespace before it.
func (r *Resolver) qualified(s *scope, name *js.Node, in space, first func(string, space) (typ, *failure)) (typ, *failure) {
	if name.Kind != js.TSQualifiedName {
		return first(name.Text, in)
	}
	if failed := r.enter(s.at(name)); failed != nil {
		return typ{}, failed
	}
	defer r.leave()
	outer, failed := r.qualified(s, name.Left, space(bool(in) && !r.beyondVue), first)
	if outer.decl == nil {
		return typ{}, failed
	}
	if outer.node.Is(js.TSEnumDeclaration) && r.beyondVue {
		if value := r.enumMember(outer, name.Right.Text); value.found() {
			return value, nil
		}
	}
	if outer.decl.namespace == nil {
		return typ{}, nil
	}
	return r.inNamespace(outer.decl.namespace, name.Right.Text, in)
}

// enumMember returns the initializer of a member.
func (r *Resolver) enumMember(enum typ, name string) typ {
	for _, part := range r.parts(enum) {
		for _, m := range part.List {
			if m.Right != nil && js.StringValue(m.Left) == name {
				return enum.with(m.Right)
			}
		}
	}
	return typ{}
}

func (r *Resolver) inNamespace(namespace *scope, name string, in space) (typ, *failure) {
	if namespace.parent == nil {
		return r.exported(namespace.source, name, in)
	}
	declared := namespace.declared()
	if r.beyondVue {
		return r.visible(pick(in, declared.types, declared.values)[name]), nil
	}
	if _, shadowed := namespace.findImport(name); shadowed || declared.ambient {
		return r.lookUp(namespace, name, in)
	}
	if t := r.visible(pick(in, declared.exportedTypes, declared.exportedValues)[name]); t.found() {
		return t, nil
	}
	return r.global(name, in)
}

func pick(in space, types, values map[string]*decl) map[string]*decl {
	if in == valueSpace {
		return values
	}
	return types
}

// visible returns what d, which may be nil, declares, unless this pass cannot see it.
func (r *Resolver) visible(d *decl) typ {
	if d == nil || d.beyondVue && !r.beyondVue {
		return typ{}
	}
	return d.typ()
}

// lookUp finds a name as written in s. Outside a generic type, Vue prefers an import to a declaration.
func (r *Resolver) lookUp(s *scope, name string, in space) (typ, *failure) {
	r.scanned(s.paramCount())
	var local typ
	if in == typeSpace {
		local = s.findType(name)
	} else {
		local = r.visible(s.findValue(name))
	}
	if local.found() && (r.beyondVue || in == typeSpace && s.isGeneric()) {
		return local, nil
	}
	if l, ok := s.findImport(name); ok {
		return r.follow(s.source, l, in)
	}
	if local.found() {
		return local, nil
	}
	return r.global(name, in)
}

func (r *Resolver) path(s *source) string {
	if s == &r.own {
		return r.view.absolute(s.file.Name)
	}
	return s.file.Name
}

// open reads the file that a specifier names.
func (r *Resolver) open(from typ) (*source, *failure) {
	result := r.view.resolveImport(r.path(from.scope.source), js.StringValue(from.node), r.beyondVue)
	known := len(r.files)
	r.dependOn(result.files...)
	r.steps += fileCost * (len(r.files) - known)
	if failed := result.failure(from); failed != nil {
		return nil, r.blameConfig(from, result, failed)
	}
	if !r.beyondVue && result.source.top.declared().hasStars {
		if b := r.view.barrel(result.source, false); b.broken != nil {
			r.dependOn(b.files...)
			return nil, b.broken
		}
	}
	return result.source, nil
}

// blameConfig adds a fault in tsconfig to the failure to find a module, as it is the likely cause.
func (r *Resolver) blameConfig(from typ, result *imported, failed *failure) *failure {
	if result.source != nil || !r.beyondVue {
		return failed
	}
	if config := r.view.paths.Config(r.path(from.scope.source)); config != nil && len(config.Errors) > 0 {
		return fail(from, "%s", "cannot find the module "+failed.detail+", perhaps because of "+config.Errors[0].Error())
	}
	return failed
}

// follow finds what a link in the file s leads to.
func (r *Resolver) follow(s *source, l link, in space) (typ, *failure) {
	from := s.top.at(l.from)
	if failed := r.enter(from); failed != nil {
		return typ{}, failed
	}
	defer r.leave()
	target, failed := r.open(from)
	if failed != nil {
		return typ{}, failed
	}
	if l.name == "*" && r.beyondVue {
		return (&decl{scope: from.scope, node: from.node, namespace: &target.top}).typ(), nil
	}
	return r.exported(target, l.name, in)
}

// exported finds what a file exports under a name.
func (r *Resolver) exported(s *source, name string, in space) (typ, *failure) {
	if r.beyondVue {
		return r.exportedBeyondVue(s, name, in)
	}
	declared := s.top.declared()
	if l, ok := declared.imports[name]; ok {
		return r.follow(s, l, in)
	}
	if in == typeSpace && declared.hasStars {
		b := r.view.barrel(s, false)
		owner := b.owners[name]
		if owner == nil {
			r.dependOn(b.files...)
			return r.global(name, in)
		}
		r.dependOn(b.route...)
		r.dependOn(owner.file.Name)
		if declared = owner.top.declared(); declared.exportedTypes[name] == nil {
			t, failed := r.follow(owner, declared.imports[name], in)
			t.isForwarded = true
			return t, failed
		}
	}
	if t := r.visible(pick(in, declared.exportedTypes, declared.exportedValues)[name]); t.found() {
		return t, nil
	}
	return r.global(name, in)
}

// exportedBeyondVue prefers a file's own exports, and minds a broken "export *" only if the name is nowhere else.
func (r *Resolver) exportedBeyondVue(s *source, name string, in space) (typ, *failure) {
	if t, failed, ok := r.ownExport(s, name, in); ok || !s.top.declared().hasStars {
		return t, failed
	}
	b := r.view.barrel(s, true)
	r.dependOn(b.files...)
	r.steps += len(b.sources) / 8
	for _, owner := range b.sources[1:] {
		if t, failed, ok := r.ownExport(owner, name, in); ok {
			return t, failed
		}
	}
	return typ{}, b.broken
}

func (r *Resolver) ownExport(s *source, name string, in space) (t typ, failed *failure, ok bool) {
	declared := s.top.declared()
	if d := pick(in, declared.exportedTypes, declared.exportedValues)[name]; d != nil {
		return d.typ(), nil, true
	}
	l, ok := declared.forwards[name]
	if !ok {
		l, ok = declared.imports[name]
		if ok {
			r.scanned(len(declared.exports))
			ok = slices.Contains(declared.exports, export{name: name})
		}
	}
	if ok {
		t, failed = r.follow(s, l, in)
	}
	return t, failed, ok
}

// importType finds import("a").B. Vue looks B up as if it were written inside that file.
func (r *Resolver) importType(t typ, in space) (typ, *failure) {
	target, failed := r.open(t.with(t.node.Left))
	if failed != nil {
		return typ{}, failed
	}
	first := func(name string, in space) (typ, *failure) {
		if r.beyondVue {
			if found, failed := r.exported(target, name, in); found.found() || failed != nil {
				return found, failed
			}
		}
		return r.lookUp(&target.top, name, in)
	}
	if t.node.Right == nil {
		return first("default", in)
	}
	return r.qualified(t.scope, t.node.Right, in, first)
}

// global finds a name in Options.GlobalFiles.
func (r *Resolver) global(name string, in space) (typ, *failure) {
	for _, path := range r.view.cache.options.GlobalFiles {
		s := r.view.source(r.view.absolute(path))
		r.dependOn(s.file.Name)
		if s.broken != nil {
			return typ{}, s.broken
		}
		declared := s.top.declared()
		if d := pick(in, declared.types, declared.values)[name]; d != nil && (d.global || !declared.isModule) {
			return d.typ(), nil
		}
		if t, failed := r.globalExport(s, name, in); t.found() || failed != nil {
			return t, failed
		}
	}
	return typ{}, nil
}

// globalExport finds a name that "declare global" takes from another file, as generated auto-import files do.
func (r *Resolver) globalExport(s *source, name string, in space) (typ, *failure) {
	if r.inGlobalExport {
		return typ{}, nil
	}
	r.inGlobalExport = true
	defer func() { r.inGlobalExport = false }()
	for _, statement := range s.top.declared().globalExports {
		if statement.Kind == js.ExportAllDeclaration {
			if t, _ := r.follow(s, link{statement.Right, name}, in); t.found() {
				return t, nil
			}
		}
		for _, specifier := range statement.List {
			if specifier.Kind == js.ExportSpecifier && js.StringValue(specifier.Right) == name {
				return r.follow(s, link{statement.Right, js.StringValue(specifier.Left)}, in)
			}
		}
	}
	return typ{}, nil
}

// instantiate binds the type parameters of target, if it has any, to the arguments of the reference that found it.
// A generic alias gives way to its type.
func (r *Resolver) instantiate(target, reference typ) typ {
	node := target.node
	if !node.Is(js.TSTypeAliasDeclaration) && !node.Is(js.TSInterfaceDeclaration) || node.TypeParams == nil {
		return target
	}
	r.steps += len(node.TypeParams.List) / 4 // each is bound, which takes memory
	inner := &scope{source: target.scope.source, parent: target.scope, params: make([]binding, 0, len(node.TypeParams.List))}
	for i, param := range node.TypeParams.List {
		value := reference.argument(i)
		if r.asVapor() {
			value = r.argumentAsVapor(target, reference, param.Text, value)
		} else if !value.found() && param.Right != nil {
			value = inner.at(param.Right)
		}
		if value.found() {
			inner.params = append(inner.params, binding{param.Text, value})
		}
	}
	if node.Kind == js.TSTypeAliasDeclaration {
		return inner.at(node.Type)
	}
	target.scope = inner
	return target
}
