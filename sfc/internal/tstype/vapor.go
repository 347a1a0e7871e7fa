package tstype

import "github.com/esvue/esvue/internal/js"

// asVapor reports that generic types are read as Vue 3.6 reads them. That knows no defaults of type parameters, and
// does not keep an argument with the scope that it was written in.
func (r *Resolver) asVapor() bool { return r.Vapor && !r.beyondVue }

// argumentAsVapor gives what a type parameter stands for in the members of a generic type.
func (r *Resolver) argumentAsVapor(target, reference typ, param string, argument typ) typ {
	if target.isForwarded || reference.node.Kind == js.TSImportType || reference.node.TypeParams == nil {
		return typ{}
	}
	// An outer parameter of the same name is passed on, but not to the base of an interface.
	if reference.node.Kind != js.TSExpressionWithTypeArguments {
		for _, outer := range reference.scope.params {
			if outer.name == param {
				return outer.value
			}
		}
	}
	if !argument.found() {
		return typ{}
	}
	return r.own.top.at(argument.node)
}

// inferAliasAsVapor reads the arguments of a generic alias beside its declaration, and only as far as keepsArguments says.
func (r *Resolver) inferAliasAsVapor(alias, reference typ, keyOf bool) typeSet {
	if alias.node.Type.Kind == js.TSFunctionType {
		return setOf(isFunction)
	}
	if alias.isForwarded || reference.node.Kind == js.TSImportType || reference.node.TypeParams == nil {
		return setOf(isUnknown)
	}
	inner := &scope{source: alias.scope.source, parent: alias.scope, isShallow: true}
	r.steps += len(alias.node.TypeParams.List) / 4
	for i, param := range alias.node.TypeParams.List {
		if argument := reference.argument(i); argument.found() {
			inner.params = append(inner.params, binding{param.Text, alias.with(argument.node)})
		}
	}
	return r.infer(inner.at(alias.node.Type), keyOf)
}

func keepsArguments(node *js.Node) bool {
	switch node.Kind {
	case js.TSUnionType, js.TSIntersectionType, js.TSMappedType:
		return true
	case js.TSTypeReference:
		return node.TypeParams == nil || plainName(node) == "MaybeRef" || plainName(node) == "MaybeRefOrGetter"
	}
	return false
}

func (s *scope) outsideGenerics() *scope {
	for s.isGeneric() {
		s = s.parent
	}
	return s
}
