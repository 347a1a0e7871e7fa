package vapor

import (
	"slices"
	"strconv"
	"strings"

	"github.com/esvue/esvue/compiler/internal/core"
)

// A lowerer turns a tree into a program.
type lowerer struct {
	*core.Walker
	exprMaker
	*core.Arena
	bindings bindings
	taken    map[int]bool // the numbers of the script's variables that look like those of nodes

	block       *block
	lastID      id
	clock       int32 // the order of the latest node
	branchKey   int32
	isPastLimit bool
}

// Transform runs the users' transforms, and then leaves the program in the tree.
func Transform(c *core.Walker) {
	if c.HasUsers {
		c.Visit(c.AST.Root)
	}
	p, _ := c.Extension.(*program)
	if p == nil || p.root != nil { // another block of the same file may be using it
		p = new(program)
		c.Extension = p
	}
	l := lowerer{Walker: c, exprMaker: exprMaker{c.Arena, p}, Arena: c.Arena, bindings: c.Bindings, taken: takenNumbers(c.Bindings)}
	assignNamespaces(c.AST.Root)
	p.root = p.blocks.New()
	l.fill(p.root, &place{source: c.AST.Root, atRoot: true, isRightmost: true, isSingleRoot: true})
	c.AST.Lowered = p
}

// A place is where the lowering stands: a node of the tree, and what its surroundings mean for it.
type place struct {
	source *core.Node
	node   *node
	parent *place
	// lastEffect is the effect that the element's own go after.
	lastEffect *operation

	once, inLoop bool
	isSingleRoot bool // it is all that the component renders
	atRoot       bool // only <template> elements are around it
	isLast       bool // only components follow it
	isRightmost  bool // and that holds for all its ancestors
	open         *openTag
	branches     int // of v-if, that lead here

	// These are for the children.
	lastIf                      *operation // the end of the latest chain of branches
	chain                       int        // the length of that chain
	comments                    []*core.Node
	slots                       []*slot
	skipsText, skipsComments    bool
	skipsBlanks, repeatsContent bool
}

func (at *place) isFragment() bool {
	return at.source.Type == core.Root || at.source.TagType == core.Template || at.source.TagType == core.Component
}

func (l *lowerer) newID() id {
	for l.taken[int(l.lastID)] {
		l.lastID++
	}
	l.lastID++
	return l.lastID
}

// reference gives a node a variable.
func (l *lowerer) reference(n *node) id {
	if n.id == 0 {
		n.id = l.newID()
	}
	return n.id
}

func (l *lowerer) operateOn(at *place, kind opKind) *operation {
	op := l.operations.New()
	op.kind, op.target, op.Span = kind, l.reference(at.node), at.source.Span
	op.set(once, at.once)
	return op
}

// create starts the operation that makes the node of a place.
func (l *lowerer) create(at *place, kind opKind) *operation {
	op := l.operateOn(at, kind)
	op.set(inRootBlock, l.block == l.root)
	at.node.creation, at.node.isApart, at.node.isInserted = op, true, true
	return op
}

// run adds an operation that runs once.
func (l *lowerer) run(op *operation) *operation {
	op.order = l.clock
	l.block.operations.insert(op, l.block.operations.last)
	return op
}

// track adds an operation as an effect if one of its expressions can change, and otherwise runs it once.
func (l *lowerer) track(op *operation, expressions []*expr) {
	if l.findReads(op, expressions) {
		op.order = l.clock
		l.block.effects.insert(op, l.block.effects.last)
	}
}

// trackOwn is track for the props of an element, which are set ahead of its content.
func (l *lowerer) trackOwn(at *place, op *operation, expressions []*expr) {
	if l.findReads(op, expressions) {
		op.order = at.node.order
		l.block.effects.insert(op, at.lastEffect)
		at.lastEffect = op
	}
}

func (l *lowerer) findReads(op *operation, expressions []*expr) (isEffect bool) {
	op.reads = l.exprLists.Make(len(expressions))[:0]
	for _, e := range expressions {
		if !op.has(once) && !e.isLiteral() {
			op.reads = append(op.reads, e)
			isEffect = isEffect || !l.bindings.isConstant(e)
		}
	}
	if !isEffect {
		l.run(op)
	}
	return isEffect
}

// newBlock lowers the children of a place as a block of their own.
func (l *lowerer) newBlock(at *place) *block {
	b := l.blocks.New()
	l.fill(b, at)
	return b
}

func (l *lowerer) fill(b *block, at *place) {
	outer := l.block
	l.block = b
	b.nodes = l.lowerChildren(at)
	b.returns = l.nodeLists.Make(len(b.nodes))[:0]
	for _, n := range b.nodes {
		if !n.isApart || n.isInserted {
			b.returns = append(b.returns, n)
		}
	}
	l.block = outer
}

// lowerChildren makes a node for each child.
func (l *lowerer) lowerChildren(at *place) []*node {
	children := at.source.Children
	nodes := l.nodeLists.Make(len(children))
	isFragment := at.isFragment()
	holdsRoot := at.isSingleRoot && !at.inLoop && passesRoot(at.source) && hasSingleRoot(children)
	atRoot := at.atRoot && (at.source.Type == core.Root || at.source.TagType == core.Template)
	last := len(children) - 1
	for last > 0 && children[last].Is(core.Component) {
		last--
	}
	var open *openTag
	if !isFragment {
		open = l.tagsOpenIn(at)
	}
	textEnd, nextContent := 0, 0
	child := l.places.New()
	for i, source := range children {
		l.clock++
		n := l.nodes.New()
		n.order, nodes[i] = l.clock, n
		*child = place{
			source: source, node: n, parent: at, lastEffect: l.block.effects.last, branches: at.branches,
			once: at.once && !at.source.Is(core.Component), inLoop: at.inLoop,
			isSingleRoot: holdsRoot, atRoot: atRoot, isLast: i >= last, isRightmost: at.isRightmost && i >= last,
		}
		before := l.block.effects.length + l.block.operations.length
		switch source.Type {
		case core.Element:
			child.open = open
			l.lowerElement(child, children[:i])
		case core.Comment:
			for nextContent = max(nextContent, i); nextContent < len(children)-1 && children[nextContent].IsFiller(); {
				nextContent++
			}
			l.lowerComment(child, children[nextContent])
		case core.Text, core.Interpolation:
			if n.isApart = i < textEnd || at.skipsText; !n.isApart {
				textEnd = l.lowerText(child, i)
			}
		default:
			l.Fail(&core.ErrVNodesOnly, source.Span, "a node of type ", source.Type.String())
		}
		isUntouched := before == l.block.effects.length+l.block.operations.length
		l.settle(child, isFragment, isUntouched)
	}
	return nodes
}

// settle decides how a node comes to be in its parent.
func (l *lowerer) settle(at *place, inFragment, isUntouched bool) {
	n := at.node
	exists := n.open != "" || n.id != 0 || n.hasDynamic
	if inFragment || exists && l.needsCreateElement(at.parent.source) {
		l.reference(n)
		if n.open != "" && n.template == 0 {
			flags := 0
			if n.isRoot {
				flags |= templateRoot
			}
			if isUntouched && !at.inLoop && !n.hasDynamic && at.source.Type != core.Interpolation {
				flags |= templateStatic
			}
			l.register(n, flags, at.source.Namespace)
		}
		if inFragment {
			return
		}
		n.isApart, n.isInserted = true, true
	}
	if n.hasDynamic || n.id != 0 || n.isApart {
		at.parent.node.hasDynamic = true
	}
	n.isApart = n.isApart || !exists
}

// placeInserted tells each child that is made apart where it goes: before a comment if HTML follows it, or at the end.
func (l *lowerer) placeInserted(at *place) {
	children := at.node.children
	lastInHTML := len(children) - 1
	for lastInHTML >= 0 && children[lastInHTML].isApart {
		lastInHTML--
	}
	var index int32
	for i, n := range children {
		if n.isInserted {
			if i < lastInHTML {
				n.anchor, n.isApart = l.newID(), false
			}
			if n.template != 0 {
				n.creation = l.operations.New()
				n.creation.kind, n.creation.target = opInsert, n.id
			}
			if n.creation != nil {
				n.creation.parent, n.creation.anchor, n.creation.index = l.reference(at.node), n.anchor, index
			}
		}
		if n.isInserted || !n.isApart {
			index++
		}
	}
}

// passesRoot reports a node whose only child can be the root of the component.
func passesRoot(n *core.Node) bool {
	return n.Type == core.Root || n.TagType == core.Template || builtInComponent(n.Tag) == hTransition
}

// hasSingleRoot reports one node, or one chain of branches.
func hasSingleRoot(children []*core.Node) bool {
	count, isChain := 0, true
	for _, n := range children {
		if n.IsFiller() {
			continue
		}
		isIf := n.DirectiveWithValue("if") != nil
		if count++; count == 1 {
			isChain = isIf
		} else if !isChain || isIf || elseOf(n) == nil {
			return false
		}
	}
	return true
}

// lowerElement takes the directives that make blocks off an element, one at a time, and then lowers what is left.
func (l *lowerer) lowerElement(at *place, earlier []*core.Node) {
	n := at.source
	var branch, loop, key, fills *core.Prop
	for _, p := range slices.Backward(n.Props) {
		switch {
		case !p.IsDirective:
		case p.Name == "bind":
			if p.Arg.IsName("key") {
				key = p
			}
		case p.Name == "once":
			at.once = true
		case p.Name == "slot":
			fills = p
		case isBranch(p):
			branch = p
		case isLoop(p):
			loop = p
		}
	}
	var dynamicKey *expr
	if key != nil && !at.once && loop == nil && branch == nil && n.TagType != core.Template {
		if value := l.valueOf(key); !l.bindings.isConstant(value) {
			dynamicKey = value
		}
	}
	isSlot := n.TagType == core.Template && fills != nil
	switch {
	case isSlot && at.parent.source.Is(core.Component):
		l.lowerSlotTemplate(at, fills, branch, loop)
	case isSlot:
		l.Fail(&core.ErrSlotMisplaced, fills.Span)
	case branch != nil:
		l.lowerBranch(at, branch, earlier)
	case loop != nil:
		l.lowerLoop(at, loop)
	case dynamicKey != nil && !switchesComponent(n):
		op := l.create(at, opKey)
		at.source = l.wrap(n, isBoundKey)
		op.value, op.body = dynamicKey, l.newBlock(at)
	case fills != nil && n.TagType != core.Component:
		l.Fail(&core.ErrSlotMisplaced, fills.Span)
	case n.TagType == core.SlotOutlet:
		l.lowerOutlet(at)
	case n.TagType == core.Component:
		l.lowerComponent(at, fills, dynamicKey)
	default:
		l.lowerPlainElement(at)
	}
}

func switchesComponent(n *core.Node) bool {
	return core.IsDynamicComponentTag(n.Tag) && slices.ContainsFunc(n.Props, func(p *core.Prop) bool { return p.Binds("is") })
}

func isBranch(p *core.Prop) bool {
	return p.IsDirective && (p.Name == "if" || p.Name == "else-if" || p.Name == "else")
}

func isLoop(p *core.Prop) bool { return p.IsDirective && p.Name == "for" }

func isBoundKey(p *core.Prop) bool { return p.Binds("key") }

func elseOf(n *core.Node) *core.Prop {
	for _, p := range n.Props {
		if isBranch(p) && p.Name != "if" {
			return p
		}
	}
	return nil
}

// wrap returns a <template> around a copy of n that lacks some of its props.
func (l *lowerer) wrap(n *core.Node, isTaken func(*core.Prop) bool) *core.Node {
	inner := l.Node(core.Element, n.Span)
	*inner = *n
	inner.Props = slices.DeleteFunc(l.PropLists.Copy(n.Props), isTaken)
	outer := l.WrapNode(core.Element, inner)
	outer.Tag, outer.TagType = "template", core.Template
	return outer
}

// takenNumbers finds the bindings, such as n1 or x0, that a node's variable must not shadow.
func takenNumbers(bindings bindings) (taken map[int]bool) {
	for name := range bindings {
		if len(name) < 2 || len(name) > 9 || name[1] > '9' || strings.IndexByte("nxr", name[0]) < 0 {
			continue
		}
		if number, err := strconv.Atoi(name[1:]); err == nil {
			if taken == nil {
				taken = map[int]bool{}
			}
			taken[number] = true
		}
	}
	return taken
}
