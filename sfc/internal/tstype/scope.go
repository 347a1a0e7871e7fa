package tstype

import (
	"sync"

	"github.com/esvue/esvue/internal/js"
)

// A typ is a piece of type syntax, and the scope that gives its names their meaning. The zero typ is "none".
type typ struct {
	node  *js.Node
	scope *scope
	decl  *decl // set if node was found by name
	// isForwarded says that "export *" led to a re-export of it, where Vue 3.6 loses its type arguments.
	isForwarded bool
	merge       *merge // set, in place of node, for a member that several parts of a union or intersection declare
}

func (t typ) found() bool { return t.scope != nil }

// with returns another node in the same scope.
func (t typ) with(node *js.Node) typ { return typ{node: node, scope: t.scope} }

// argument returns a type argument of a reference, which is not found if there are fewer.
func (t typ) argument(i int) typ {
	if arguments := t.node.TypeParams; arguments != nil && i < len(arguments.List) {
		return t.with(arguments.List[i])
	}
	return typ{}
}

// A scope is a file, a namespace, or the type parameters of one use of a generic type.
type scope struct {
	source    *source
	parent    *scope
	names     *names    // of a file or a namespace
	params    []binding // of a generic type
	isShallow bool      // see inferAliasAsVapor
}

type binding struct {
	name  string
	value typ
}

func (s *scope) at(node *js.Node) typ { return typ{node: node, scope: s} }

func (s *scope) isGeneric() bool { return s.names == nil }

// paramCount counts the type parameters in scope.
func (s *scope) paramCount() (count int) {
	for ; s.isGeneric(); s = s.parent {
		count += len(s.params)
	}
	return count
}

// bind returns a scope inside s in which name stands for value.
func (s *scope) bind(name string, value typ) *scope {
	return &scope{source: s.source, parent: s, params: []binding{{name, value}}}
}

// declared returns the names of a file or a namespace, which are only gathered if needed.
func (s *scope) declared() *names {
	s.names.once.Do(func() { s.gather() })
	return s.names
}

// findType finds a type parameter or a declaration in s or around it.
func (s *scope) findType(name string) typ {
	for ; s != nil; s = s.parent {
		for i := range s.params {
			if s.params[i].name == name {
				return s.params[i].value
			}
		}
		if !s.isGeneric() {
			if d := s.declared().types[name]; d != nil {
				return d.typ()
			}
		}
	}
	return typ{}
}

func (s *scope) findValue(name string) *decl {
	for ; s != nil; s = s.parent {
		if !s.isGeneric() {
			if d := s.declared().values[name]; d != nil {
				return d
			}
		}
	}
	return nil
}

// findImport looks at the file's imports. As in Vue, these include what it exports from other files.
func (s *scope) findImport(name string) (link, bool) {
	l, ok := s.source.top.declared().imports[name]
	return l, ok
}

// names holds what a file or a namespace declares.
type names struct {
	bodies  [][]*js.Node // statements, until they are gathered; a namespace may be declared in parts
	ambient bool         // a "declare namespace", whose members need no "export"
	once    sync.Once

	types, values                 map[string]*decl
	exportedTypes, exportedValues map[string]*decl
	imports                       map[string]link
	forwards                      map[string]link // exports that lead to another file, and that Vue does not see
	exports                       []export        // in order, since for Vue the last one wins
	hasStars, isModule            bool
	globalExports                 []*js.Node // exports from other files inside "declare global"
}

// A link leads to a name in another file. The name "*" stands for the whole file.
type link struct {
	from *js.Node // the specifier's StringLiteral
	name string
}

// An export is a type's name, or else the source of an "export *".
type export struct {
	name string
	star *js.Node
}

// A decl is all that one scope declares under one name.
type decl struct {
	scope     *scope
	node      *js.Node   // a declaration; or the type itself, for a variable and, once it is read, a plain alias
	more      []*js.Node // further parts of an interface or an enum
	namespace *scope
	global    bool // inside "declare global"
	beyondVue bool // a value that Vue does not see
	read      sync.Once
}

func (d *decl) typ() typ {
	d.read.Do(d.complete)
	return typ{node: d.node, scope: d.scope, decl: d}
}

// complete reads what the outline has left out.
func (d *decl) complete() {
	for i, part := range d.more {
		d.more[i] = d.scope.source.whole(part)
	}
	switch node := d.scope.source.whole(d.node); {
	case node.Kind == js.TSTypeAliasDeclaration && node.TypeParams == nil:
		d.node = node.Type
	case node != d.node:
		d.node = node
	}
}

// parts returns each declaration of an interface or an enum, and any other node alone. It accounts for a pass over them.
func (r *Resolver) parts(t typ) []*js.Node {
	parts := []*js.Node{t.node}
	if t.decl != nil {
		parts = append(parts, t.decl.more...)
	}
	items := 0
	for _, part := range parts {
		if items += 1 + len(part.List); part.Kind == js.TSInterfaceDeclaration {
			items += len(part.Body.List)
		}
	}
	r.scanned(items)
	return parts
}
