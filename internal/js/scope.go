package js

// An Ident is one Identifier in its place in a tree.
type Ident struct {
	*Node
	// Parent is nil if the identifier is the root.
	Parent *Node
	// Stack holds the ancestors, Parent last. It is valid only during the visit.
	Stack []*Node
	// Reference tells a use of a variable, to read or to write, from a declaration, a key or a label.
	Reference bool
	// Local says that a function, block, loop, switch or catch clause around the identifier, inside the
	// walked tree, declares its name. The top level of a Program is no such scope.
	Local bool
}

// InDestructureAssignment reports whether the identifier is in the pattern of an assignment, as in [a] = b.
func (id Ident) InDestructureAssignment() bool {
	if !id.Parent.Is(ObjectProperty) && !id.Parent.Is(ArrayPattern) {
		return false
	}
	for i := len(id.Stack) - 1; i >= 0; i-- {
		switch id.Stack[i].Kind {
		case AssignmentExpression:
			return true
		case ObjectProperty, ObjectPattern, ArrayPattern, AssignmentPattern:
		default:
			return false
		}
	}
	return false
}

// InNewExpression reports whether only member expressions lie between the identifier and a new expression.
func (id Ident) InNewExpression() bool {
	for i := len(id.Stack) - 1; i >= 0; i-- {
		if kind := id.Stack[i].Kind; kind != MemberExpression {
			return kind == NewExpression
		}
	}
	return false
}

// isReference decides Ident.Reference. As in Vue, the name before a default value counts as one.
func (id Ident) isReference() bool {
	parent := id.Parent
	if parent == nil {
		return true
	}
	if id.Text == "arguments" {
		return false
	}
	first := parent.Left == id.Node
	switch parent.Kind {
	case MemberExpression, OptionalMemberExpression:
		return first || parent.Has(Computed)
	case ObjectProperty:
		if first {
			return parent.Has(Computed)
		}
		return len(id.Stack) < 2 || id.Stack[len(id.Stack)-2].Kind != ObjectPattern || id.InDestructureAssignment()
	case ArrayPattern:
		return id.InDestructureAssignment()
	case ObjectMethod, ClassMethod:
		return first && parent.Has(Computed)
	case ClassProperty:
		return !first || parent.Has(Computed)
	case VariableDeclarator:
		return !first
	case ArrowFunctionExpression:
		return parent.Body == id.Node
	case ExportSpecifier:
		return first && (len(id.Stack) < 2 || id.Stack[len(id.Stack)-2].Right == nil)
	case Params, FunctionDeclaration, FunctionExpression, ClassDeclaration, ClassExpression, CatchClause, RestElement,
		LabeledStatement, BreakStatement, ContinueStatement, MetaProperty, ExportNamespaceSpecifier,
		ImportSpecifier, ImportDefaultSpecifier, ImportNamespaceSpecifier, ImportAttribute:
		return false
	}
	return true
}

// A Walker finds the identifiers of a tree and knows their scopes, by the rules of Vue's walkIdentifiers.
// Its zero value is ready, and it allocates nothing once warm. It walks one tree at a time.
type Walker struct {
	stack    []*Node
	declared []*Node        // the names that the open scopes declare, innermost last
	counts   map[string]int // how often each name is in declared
}

// maxKeptNames keeps one large tree from slowing all later walks: clearing a map costs as much as it has ever held.
const maxKeptNames = 512

// Identifiers calls visit for each Identifier under root in source order, references or not, but for
// those in types and in TypeScript's declarations. A shorthand property has two: its key and its value.
func (w *Walker) Identifiers(root *Node, visit func(Ident)) {
	w.stack, w.declared = w.stack[:0], w.declared[:0]
	if len(w.counts) > maxKeptNames {
		w.counts = nil
	}
	clear(w.counts)
	w.walk(root, nil, visit)
}

func (w *Walker) walk(n, parent *Node, visit func(Ident)) {
	if n.Kind == Identifier {
		id := Ident{Node: n, Parent: parent, Stack: w.stack, Local: len(w.declared) > 0 && w.counts[n.Text] > 0}
		id.Reference = id.isReference()
		visit(id)
		if n.Decorators == nil {
			return
		}
	} else if n.Kind.IsTS() && !n.Kind.IsTSWrapper() {
		return
	}
	outer := len(w.declared)
	w.openScope(n, parent)
	w.stack = append(w.stack, n)
	// Children is spelled out, less the types, since every template expression comes through here.
	if n.Decorators != nil {
		w.walk(n.Decorators, n, visit)
	}
	if n.Left != nil {
		w.walk(n.Left, n, visit)
	}
	for _, item := range n.List {
		if item != nil {
			w.walk(item, n, visit)
		}
	}
	if n.Right != nil {
		w.walk(n.Right, n, visit)
	}
	if n.Body != nil {
		w.walk(n.Body, n, visit)
	}
	w.stack = w.stack[:len(w.stack)-1]
	w.closeScope(outer)
}

func (w *Walker) openScope(n, parent *Node) {
	outer := len(w.declared)
	switch n.Kind {
	case Params, FunctionExpression, ArrowFunctionExpression, FunctionDeclaration, ObjectMethod, ClassMethod:
		for _, param := range n.List {
			w.declared = AppendBindings(w.declared, param)
		}
	case BlockStatement:
		w.declareBlock(n)
	case SwitchStatement:
		if !parent.Is(BlockStatement) && !parent.Is(SwitchCase) { // which have declared its names already
			w.declareSwitch(n)
		}
	case CatchClause:
		w.declared = AppendBindings(w.declared, n.Left)
	case ForStatement, ForInStatement, ForOfStatement:
		w.declareLoop(n, false)
	default:
		return
	}
	for _, id := range w.declared[outer:] {
		if w.counts == nil {
			w.counts = map[string]int{}
		}
		w.counts[id.Text]++
	}
}

func (w *Walker) closeScope(outer int) {
	for _, id := range w.declared[outer:] {
		w.counts[id.Text]--
	}
	w.declared = w.declared[:outer]
}

func (w *Walker) declareBlock(block *Node) {
	for _, stmt := range block.List {
		if stmt.Has(Declare) {
			continue
		}
		switch stmt.Kind {
		case VariableDeclaration:
			w.declared = AppendBindings(w.declared, stmt)
		case FunctionDeclaration, ClassDeclaration:
			w.declared = AppendBindings(w.declared, stmt.Left)
		case ForStatement, ForInStatement, ForOfStatement:
			w.declareLoop(stmt, true)
		case SwitchStatement:
			w.declareSwitch(stmt)
		}
	}
}

func (w *Walker) declareSwitch(stmt *Node) {
	for _, clause := range stmt.List {
		w.declareBlock(clause)
	}
}

// declareLoop declares the variables in a loop's head: either those of a var, which belong to the
// block around the loop, or the others.
func (w *Walker) declareLoop(loop *Node, hoisted bool) {
	if head := loop.Left; head.Is(VariableDeclaration) && (head.Text == "var") == hoisted {
		w.declared = AppendBindings(w.declared, head)
	}
}
