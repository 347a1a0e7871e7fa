package compiler

import "slices"

// enterSlotScope declares the parameters of an element's v-slot.
func (c *walker) enterSlotScope(n *Node) {
	if n.TagType != Component && n.TagType != Template {
		return
	}
	if dir := n.directiveWithValue("slot"); dir != nil {
		c.declare(dir.Exp)
		c.depths.Slot++
	}
}

// A slotMaker makes the function of one slot, whose content is the children of holder. Params and loop may be nil.
type slotMaker func(c *walker, params *Expr, loop *Prop, holder *Node) *Expr

func slotFunction(c *walker, params *Expr, _ *Prop, holder *Node) *Expr {
	if params == nil {
		return c.expr(FunctionExpression, c.ref(ChildList, holder)).with(isSlotFunction)
	}
	return c.expr(FunctionExpression, params, c.ref(ChildList, holder)).with(isSlotFunction)
}

// A slotsBuilder gathers the slots of one component.
type slotsBuilder struct {
	*walker
	makeSlot slotMaker

	fixed       *Expr   // an object of the slots that are always there
	conditional []*Expr // those with v-if or v-for
	lastIf      *Expr
	branchCount int
	isDynamic   bool
	filled      map[string]bool // only with many slots
}

// buildSlots makes a component's object of slots, and tells whether the component must update whenever its parent does.
func (c *walker) buildSlots(n *Node, makeSlot slotMaker) (slots *Expr, dynamic bool) {
	b := slotsBuilder{walker: c, makeSlot: makeSlot, fixed: c.expr(ObjectExpression), isDynamic: c.slotsUseScope(n)}
	own := n.Directive("slot")
	if own != nil {
		b.addFixed(b.slotName(own), makeSlot(c, own.Exp, nil, n))
	}
	hasTemplates := slices.ContainsFunc(n.Children, (*Node).isSlotTemplate)
	switch {
	case own != nil && hasTemplates:
		first := n.Children[slices.IndexFunc(n.Children, (*Node).isSlotTemplate)]
		c.fail(&errSlotMixed, first.Directive("slot").Span)
	case hasTemplates:
		b.addTemplates(n)
	case own == nil:
		b.addDefault(n)
	}

	stability := "1"
	if b.isDynamic {
		stability = "2"
	} else if summarize(n).marks&holdsSlotOutlet != 0 {
		stability = "3" // as stable as the slots that it forwards
	}
	b.addFixed(c.str("_"), c.code(stability))
	if len(b.conditional) == 0 {
		return b.fixed, b.isDynamic
	}
	return c.call(hCreateSlots, b.fixed, c.expr(ArrayExpression, b.conditional...)), true
}

func (b *slotsBuilder) addFixed(name, value *Expr) {
	b.push(b.fixed, name)
	b.push(b.fixed, value)
}

func (b *slotsBuilder) addDefault(holder *Node) {
	fn := b.makeSlot(b.walker, nil, nil, holder)
	if b.opts.VueFilters { // @vue/compat then offers it in Vue 2's form too
		fn.flags |= isUnscopedSlot
	}
	b.addFixed(b.str("default"), fn)
}

func (b *slotsBuilder) slotName(dir *Prop) *Expr {
	if dir.Arg == nil {
		return b.str("default")
	}
	b.isDynamic = b.isDynamic || !dir.Arg.Static
	return dir.Arg
}

func (b *slotsBuilder) addTemplates(n *Node) {
	loose := b.node(Element, n.Span)
	hasLooseContent := false
	var previous *Node
	for _, child := range n.Children {
		if child.isSlotTemplate() {
			b.addTemplate(child, previous)
		} else if child.Type != Comment {
			loose.Children = b.nodeLists.Append(loose.Children, child)
			hasLooseContent = hasLooseContent || !child.isWhitespace()
		}
		if !child.isFiller() {
			previous = child
		}
	}
	switch {
	case !hasLooseContent:
	case b.isFilled("default"):
		b.fail(&errSlotExtraneous, loose.Children[0].Span)
	default:
		b.addDefault(loose)
	}
}

// isFilled reports whether a slot of that name is always there.
func (b *slotsBuilder) isFilled(name string) bool {
	const searched = 64
	items := b.fixed.Items
	for i := 0; i < min(len(items), searched); i += 2 {
		if items[i].isName(name) {
			return true
		}
	}
	if len(items) >= searched && b.filled == nil {
		b.filled = map[string]bool{}
	}
	return b.filled[name]
}

func (b *slotsBuilder) addTemplate(template, previous *Node) {
	dir, loop := template.Directive("slot"), template.directiveWithValue("for")
	name := b.slotName(dir)
	fn := b.makeSlot(b.walker, dir.Exp, loop, template)
	condition := template.directiveWithValue("if")
	otherwise := template.Directive("else-if")
	if otherwise == nil {
		otherwise = template.Directive("else")
	}
	switch {
	case condition != nil:
		b.lastIf = b.slotBranch(condition.Exp, name, fn)
		b.conditional, b.isDynamic = b.exprLists.Append(b.conditional, b.lastIf), true
	case otherwise != nil:
		if previous == nil || !previous.isSlotTemplate() || !b.lastIf.isKind(ConditionalExpression) ||
			previous.directiveWithValue("if") == nil && previous.directiveWithValue("else-if") == nil {
			b.fail(&errElseAlone, otherwise.Span)
			return
		}
		branch := b.slotBranch(otherwise.Exp, name, fn)
		*b.lastIf.last(), b.lastIf = branch, branch
	case loop != nil:
		if b.isDynamic = true; b.loopOf(loop) != nil {
			each := b.loopFunction(loop.Loop, nil, b.slotEntry(name, fn)).with(returnsInBlock)
			b.conditional = b.exprLists.Append(b.conditional, b.call(hRenderList, loop.Loop.Source, each))
		}
	case name.Static && b.isFilled(name.Content):
		b.fail(&errSlotDuplicate, dir.Span)
	default:
		template.pending = fn
		if b.addFixed(name, fn); b.filled != nil && name.Static {
			b.filled[name.Content] = true
		}
	}
}

func (b *slotsBuilder) slotEntry(name, fn *Expr) *Expr {
	return b.expr(ObjectExpression, b.str("name"), name, b.str("fn"), fn)
}

func (b *slotsBuilder) slotBranch(condition, name, fn *Expr) *Expr {
	entry := b.slotEntry(name, fn)
	b.push(entry, b.str("key"))
	b.push(entry, b.str(b.number(b.branchCount)))
	b.branchCount++
	if condition == nil || condition.isBlank() && b.branchCount > 1 { // some preprocessors write v-else=""
		return entry
	}
	return b.expr(ConditionalExpression, condition, entry, b.raw("undefined"))
}

// slotsUseScope reports whether a component's slots may close over variables of an enclosing v-for or v-slot.
func (c *walker) slotsUseScope(n *Node) bool {
	if c.ssr || !c.prefixes {
		return c.depths.Slot > 0 || c.depths.For > 0
	}
	if c.scope.count() == 0 {
		return false
	}
	ref := summarize(n).scopeRef
	if own := n.Directive("slot"); own != nil {
		ref = max(ref, own.scopeRef())
	}
	return ref.within(c.scope.count())
}

func (p *Prop) scopeRef() (ref scopeRef) {
	if p.Arg != nil {
		ref = p.Arg.scopeRef
	}
	if p.Exp != nil {
		ref = max(ref, p.Exp.scopeRef)
	}
	return ref
}

// summarize notes in a finished node which local variables its children mention, and whether they hold a <slot>.
// It does so once, so that nested components take linear time.
func summarize(n *Node) *Node {
	if n.marks&knowsSubtree != 0 {
		return n
	}
	n.marks |= knowsSubtree
	for _, child := range n.Children {
		ref := summarize(child).scopeRef
		switch {
		case child.Exp != nil:
			ref = max(ref, child.Exp.scopeRef)
		case child.Loop != nil:
			ref = max(ref, child.Loop.Source.scopeRef)
		case child.Type == Element:
			for _, p := range child.Props {
				ref = max(ref, p.scopeRef())
			}
		}
		n.scopeRef = max(n.scopeRef, ref)
		if child.is(SlotOutlet) || child.marks&holdsSlotOutlet != 0 {
			n.marks |= holdsSlotOutlet
		}
	}
	return n
}
