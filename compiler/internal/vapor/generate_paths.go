package vapor

// A path is code that gives a DOM node: a variable, or a step from another path.
//
// A node that only leads to others gets no variable if its path is needed once. Otherwise it gets a cursor, p0, which
// is used again for its later siblings.
type path struct {
	node   id
	cursor string // with from, it is assigned to on the way

	from   *path
	step   helper // hChild, hNext or hNthChild
	index  int
	isText bool
}

func (g *generator) writePath(p *path) {
	switch {
	case p.node != 0:
		g.writeNode(p.node)
	case p.from == nil:
		g.write(p.cursor)
	case p.cursor != "":
		g.write("(", p.cursor, " = ")
		g.writeStep(p)
		g.write(")")
	default:
		g.writeStep(p)
	}
}

func (g *generator) writeStep(p *path) {
	call := g.call(p.step)
	call.next().writePath(p.from)
	if p.step == hNthChild {
		call.next().writeNumber(p.index)
	}
	call.flag(p.isText)
	call.end()
}

// variable returns the variable that holds the node's place in its parent's HTML, if one does.
func (n *node) variable() id {
	if n.isInserted {
		return n.anchor
	}
	return n.id
}

// isVisited reports a node that a path must lead to or through.
func (n *node) isVisited() bool { return n.variable() != 0 || n.hasDynamic && !n.isInserted }

// isPassage reports a node without a variable, whose path is needed once.
func (n *node) isPassage() bool { return n.variable() == 0 && !n.isApart && n.countParentUses() == 1 }

// A stop is a child that a path must reach.
type stop struct {
	*node
	index     int  // in the DOM
	isNext    bool // it directly follows the last stop that has a variable
	isFirst   bool // no earlier stop has one
	isInlined bool // it gets no statement of its own
	hasCursor bool // an earlier stop's cursor is free for it
}

// stops yields the children that paths must reach.
func (n *node) stops(yield func(stop) bool) {
	index, last, hasCursor := -1, -1, false
	for i, child := range n.children {
		if !child.isApart {
			index++
		}
		if !child.isVisited() {
			continue
		}
		s := stop{node: child, index: index, isNext: last >= 0 && index == last+1, isFirst: last < 0, hasCursor: hasCursor}
		s.isInlined = child.isPassage() && (hasCursor || !startsWithStop(n.children[i+1:]))
		if !s.isInlined || hasCursor {
			last, hasCursor = index, child.variable() == 0
		}
		if !yield(s) {
			return
		}
	}
}

// startsWithStop reports whether the next sibling in the DOM may need a path. As in Vue, any sibling is taken to.
func startsWithStop(siblings []*node) bool {
	for _, n := range siblings {
		if !n.isInserted || n.anchor != 0 {
			return !n.isApart
		}
	}
	return false
}

// countParentUses counts the paths to children that start from the node itself.
func (n *node) countParentUses() int32 {
	if n.parentUses == 0 {
		n.parentUses = 1
		for s := range n.stops {
			if !s.isNext {
				n.parentUses++
			}
		}
	}
	return n.parentUses - 1
}

// writePaths declares the variables of the nodes below one.
func (g *generator) writePaths(parent *node, from *path) {
	var last *path
	for s := range parent.stops {
		p := g.paths.New()
		*p = path{from: from, step: hNthChild, index: s.index, isText: s.isText}
		switch {
		case s.isNext:
			p.from, p.step = last, hNext
		case s.isFirst && s.index == 0:
			p.step = hChild
		case s.isFirst && s.index == 1:
			p.from, p.step = g.paths.New(), hNext
			*p.from = path{from: from, step: hChild}
		}
		if !s.isInlined {
			last = g.declareStop(s, p, last)
			p = last
		} else if s.hasCursor {
			p.cursor = last.cursor
		}
		if !s.isInserted {
			g.writePaths(s.node, p)
		}
	}
}

// declareStop puts a node in a variable, and returns that.
func (g *generator) declareStop(s stop, p, last *path) *path {
	variable := g.paths.New()
	switch variable.node = s.variable(); {
	case variable.node != 0:
		g.declareNode(variable.node)
	case s.hasCursor:
		variable.cursor = last.cursor
		g.line(variable.cursor, " = ")
	default:
		// Each block starts at p0 until one has needed more. From then on the numbers only grow.
		variable.cursor, g.lastCursor = g.numbered("p", max(g.cursors, bit(g.lastCursor > 0, g.lastCursor+1)))
		g.cursors++
		g.line("let ", variable.cursor, " = ")
	}
	g.writeStep(p)
	return variable
}
