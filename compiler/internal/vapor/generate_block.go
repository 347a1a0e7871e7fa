package vapor

import (
	"slices"
)

// A backlog is the operations and effects of a block that are still to be written.
type backlog struct{ operation, effect *operation }

// writeFunction writes a block as an arrow function.
func (g *generator) writeFunction(b *block, params string, row *row) {
	g.write("(", params, ") => {")
	g.indent++
	g.writeStatements(b, row)
	g.indent--
	g.line("}")
}

// writeStatements writes the body of a block, which may be the row of a loop.
func (g *generator) writeStatements(b *block, row *row) {
	if g.isFull() {
		return
	}
	outerCursors := g.cursors
	g.cursors = 0
	due := backlog{b.operations.first, b.effects.first}
	for _, n := range b.nodes {
		g.writeCreation(n, &due)
	}
	g.catchUp(&due, endOfBlock, row)

	// A form control's options and value must be there before its v-model, and all else before a custom directive.
	for op := b.operations.first; op != nil; op = op.next {
		if op.kind == opModel {
			g.line()
			g.writeModel(op)
		}
	}
	for op := b.operations.first; op != nil; op = op.next {
		if op.kind == opDirective {
			g.line()
			op = g.writeDirectives(op)
		}
	}
	g.line("return ")
	if len(b.returns) == 1 {
		g.writeNode(b.returns[0].id)
	} else {
		list := g.open("", "[", "]")
		for _, n := range b.returns {
			list.node(n.id)
		}
		list.end()
	}
	g.cursors = outerCursors
}

const endOfBlock = 1<<31 - 1

// catchUp writes what comes before a place in the source, so that components are made in the order of the template.
func (g *generator) catchUp(due *backlog, order int32, row *row) {
	for ; due.operation != nil && due.operation.order < order; due.operation = due.operation.next {
		if op := due.operation; op.kind != opModel && op.kind != opDirective {
			g.line()
			g.writeOperation(op)
		}
	}
	effects := g.repeats.effects[:0]
	for ; due.effect != nil && due.effect.order < order; due.effect = due.effect.next {
		if !due.effect.has(lifted) {
			effects = append(effects, due.effect)
		}
	}
	if g.repeats.effects = effects; len(effects) > 0 || row != nil {
		g.writeEffects(effects, row)
	}
}

// writeEffects writes one effect for many operations, and after it those that a loop has lifted from its row.
func (g *generator) writeEffects(effects []*operation, row *row) {
	outer := g.scope.count()
	declarations := g.findRepeats(effects)
	if row == nil && len(declarations) == 0 && len(effects) == 1 && effects[0].kind == opSetRef && !effects[0].has(inLoop) {
		g.line()
		g.writeRefBinding(effects[0])
		return
	}
	keyword := "const "
	if row != nil && len(declarations) > 0 {
		keyword = ""
		g.line("let ")
		names := g.open("", "", "")
		for _, d := range declarations {
			names.text(d.variable)
		}
	}
	switch {
	case len(effects) == 0:
	case len(effects) == 1 && len(declarations) == 0 && (effects[0].kind != opSetEvent || effects[0].prop.events.Options == nil):
		g.line(g.use(hRenderEffect), "(() => ")
		g.writeOperation(effects[0])
		g.write(")")
	default:
		g.line(g.use(hRenderEffect), "(() => {")
		g.indent++
		g.writeDeclarations(declarations, keyword)
		for _, op := range effects {
			g.line()
			g.writeOperation(op)
		}
		g.indent--
		g.line("})")
	}
	if row != nil {
		g.writeLifted(row)
	}
	g.scope.keep(outer)
}

// writeCreation makes a node that no parent's HTML holds, then finds the nodes in it, and then fills them.
func (g *generator) writeCreation(n *node, due *backlog) {
	if n.template != 0 {
		g.declareNode(n.id)
		g.write(g.templateNames[n.template-1], "()")
	}
	if op := n.creation; op.makesNode() {
		g.catchUp(due, n.order, nil)
		g.writeNodeOperation(op)
	} else if op != nil {
		g.line()
		g.writeOperation(op)
	}
	if n.hasDynamic {
		g.writePaths(n, &path{node: n.id})
		g.writeCreationsIn(n, due)
	}
}

func (g *generator) writeCreationsIn(parent *node, due *backlog) {
	for _, n := range parent.children {
		if n.isInserted {
			g.writeCreation(n, due)
		} else if n.hasDynamic {
			g.writeCreationsIn(n, due)
		}
	}
}

func (g *generator) declareNode(n id) {
	g.line("const ")
	g.writeNode(n)
	g.write(" = ")
}

func (g *generator) writeNodeOperation(op *operation) {
	if op.parent != 0 {
		g.line()
		call := g.call(hSetInsertionState)
		call.node(op.parent)
		if op.anchor != 0 {
			call.node(op.anchor)
		} else {
			call.number(int(op.index))
		}
		call.end()
	}
	switch op.kind {
	case opComponent:
		g.writeComponent(op)
	case opFor:
		g.writeLoop(op)
	case opOutlet:
		g.declareNode(op.target)
		g.writeOutlet(op)
	case opIf:
		g.declareNode(op.target)
		g.writeIf(op)
	default:
		g.declareNode(op.target)
		call := g.call(hCreateKeyedFragment)
		call.getter(op.value)
		call.next().writeFunction(op.body, "", nil)
		call.flag(op.has(slotRoot))
		call.end()
	}
}

func (g *generator) writeIf(op *operation) {
	call := g.call(hCreateIf)
	call.getter(op.value)
	call.next().writeFunction(op.body, "", nil)
	switch {
	case op.elseIf != nil:
		call.text("() => ")
		g.writeIf(op.elseIf)
	case op.otherwise != nil:
		call.next().writeFunction(op.otherwise, "", nil)
	default:
		call.omit()
	}
	if flags := ifFlags(op); flags != shapeSingle {
		call.next().writeNumber(flags)
	}
	call.end()
}

// The shapes of a branch.
const (
	shapeEmpty = iota
	shapeSingle
	shapeMultiple
)

func (b *block) shape() int {
	switch {
	case b == nil || len(b.returns) == 0:
		return shapeEmpty
	case len(b.returns) > 1 || b.isTextOnly:
		return shapeMultiple
	}
	return shapeSingle
}

func ifFlags(op *operation) int {
	const isOnce, thenNeedsNoScope, elseNeedsNoScope, isSlotRoot, keyShift = 16, 32, 64, 128, 8
	flags := op.body.shape() | (op.otherwise.shape()|bit(op.elseIf != nil, shapeSingle))<<2
	if op.has(multiRoot) {
		flags = shapeMultiple | shapeMultiple<<2
	} else if op.has(inRootBlock) {
		flags |= bit(op.body.isStatic, thenNeedsNoScope) | bit(op.otherwise != nil && op.otherwise.isStatic, elseNeedsNoScope)
	}
	if op.has(once) {
		return flags | isOnce
	}
	return flags | bit(op.has(slotRoot), isSlotRoot) | bit(op.elseIf != nil || op.otherwise != nil, int(op.branchKey)<<keyShift)
}

// hasStableRoot reports a slot that always renders something, so that its outlet never needs the fallback.
func (b *block) hasStableRoot() bool {
	return slices.ContainsFunc(b.returns, func(n *node) bool {
		switch op := n.creation; {
		case op == nil:
			return n.open != "" && !n.isComment || n.isInserted
		case op.kind == opKey:
			return op.body.hasStableRoot()
		default:
			return op.kind == opComponent && !op.isDynamicComponent()
		}
	})
}

// markSlotRoots marks the operations that decide whether a slot is empty.
func (b *block) markSlotRoots(isShared bool) {
	if b == nil || b.hasStableRoot() {
		return
	}
	count := 0
	for _, n := range b.returns {
		count += bit(n.creation != nil, 1)
	}
	isShared = isShared || count > 1
	for _, n := range b.returns {
		for op := n.creation; op != nil; op = op.elseIf {
			op.set(slotRoot, !op.has(once) || op.kind == opOutlet)
			if op.kind == opOutlet {
				op.set(sharedFallback, isShared)
				continue
			}
			op.body.markSlotRoots(isShared || op.kind == opFor)
			op.otherwise.markSlotRoots(isShared)
		}
	}
}
