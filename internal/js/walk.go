package js

// Children calls yield for each child of n in source order, until it returns false.
// Use it as: for child := range n.Children.
func (n *Node) Children(yield func(*Node) bool) {
	switch n.Kind {
	case TSTypeAssertion:
		yieldEach(yield, n.Type, n.Left)
	case TSMappedType:
		yieldEach(yield, n.Left, n.Right, n.Type)
	case TSImportType:
		yieldEach(yield, n.Left, n.Body, n.Right, n.TypeParams)
	default:
		_ = yieldEach(yield, n.Decorators, n.Left, n.TypeParams) &&
			yieldEach(yield, n.List...) &&
			yieldEach(yield, n.Type, n.Right, n.Body)
	}
}

func yieldEach(yield func(*Node) bool, nodes ...*Node) bool {
	for _, n := range nodes {
		if n != nil && !yield(n) {
			return false
		}
	}
	return true
}

// Walk calls enter for n and its descendants in source order, and skips the children of a node for
// which it returns false. The parent of n itself is nil.
func Walk(n *Node, enter func(n, parent *Node) bool) { walk(n, nil, enter) }

func walk(n, parent *Node, enter func(n, parent *Node) bool) {
	if enter(n, parent) {
		for child := range n.Children {
			walk(child, n, enter)
		}
	}
}

// Unwrap returns the expression inside any as, satisfies, !, <T> and instantiation. It passes nil on.
func Unwrap(n *Node) *Node {
	for n != nil && n.Kind.IsTSWrapper() {
		n = n.Left
	}
	return n
}

// AppendBindings appends the Identifiers that a pattern, a Params or a VariableDeclaration binds.
// Of a member expression, as the target of an assignment, it takes the object at the root.
func AppendBindings(dst []*Node, pattern *Node) []*Node {
	if pattern == nil {
		return dst
	}
	switch pattern.Kind {
	case Identifier:
		return append(dst, pattern)
	case ObjectProperty:
		return AppendBindings(dst, pattern.Right)
	case MemberExpression, RestElement, AssignmentPattern, VariableDeclarator:
		return AppendBindings(dst, pattern.Left)
	case ObjectPattern, ArrayPattern, Params, VariableDeclaration:
		for _, item := range pattern.List {
			dst = AppendBindings(dst, item)
		}
	}
	return dst
}

// IsStaticPropertyKey reports whether n is the key, not a computed one, of an object's property or method.
func IsStaticPropertyKey(n, parent *Node) bool {
	return (parent.Is(ObjectProperty) || parent.Is(ObjectMethod)) && parent.Left == n && !parent.Has(Computed)
}
