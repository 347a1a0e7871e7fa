package vnode

import (
	"slices"

	"github.com/esvue/esvue/compiler/internal/core"
)

// EnterSlotScope declares the parameters of an element's v-slot.
func EnterSlotScope(c *core.Walker, n *core.Node) {
	if n.TagType != core.Component && n.TagType != core.Template {
		return
	}
	if dir := n.DirectiveWithValue("slot"); dir != nil {
		c.Declare(dir.Exp)
		c.Depths.Slot++
	}
}

// A slotMaker makes the function of one slot, whose content is the children of holder. Params and loop may be nil.
type slotMaker func(c *core.Walker, params *core.Expr, loop *core.Prop, holder *core.Node) *core.Expr

func slotFunction(c *core.Walker, params *core.Expr, _ *core.Prop, holder *core.Node) *core.Expr {
	if params == nil {
		return c.Expr(core.FunctionExpression, c.Ref(core.ChildList, holder)).With(core.IsSlotFunction)
	}
	return c.Expr(core.FunctionExpression, params, c.Ref(core.ChildList, holder)).With(core.IsSlotFunction)
}

// A slotsBuilder gathers the slots of one component.
type slotsBuilder struct {
	*core.Walker
	makeSlot slotMaker

	fixed       *core.Expr   // an object of the slots that are always there
	conditional []*core.Expr // those with v-if or v-for
	lastIf      *core.Expr
	branchCount int
	isDynamic   bool
	filled      map[string]bool // only with many slots
}

// BuildSlots makes a component's object of slots, and tells whether the component must update whenever its parent does.
func BuildSlots(c *core.Walker, n *core.Node, makeSlot slotMaker) (slots *core.Expr, dynamic bool) {
	b := slotsBuilder{Walker: c, makeSlot: makeSlot, fixed: c.Expr(core.ObjectExpression), isDynamic: slotsUseScope(c, n)}
	own := n.Directive("slot")
	if own != nil {
		b.addFixed(b.slotName(own), makeSlot(c, own.Exp, nil, n))
	}
	hasTemplates := slices.ContainsFunc(n.Children, (*core.Node).IsSlotTemplate)
	switch {
	case own != nil && hasTemplates:
		first := n.Children[slices.IndexFunc(n.Children, (*core.Node).IsSlotTemplate)]
		c.Fail(&core.ErrSlotMixed, first.Directive("slot").Span)
	case hasTemplates:
		b.addTemplates(n)
	case own == nil:
		b.addDefault(n)
	}

	stability := "1"
	if b.isDynamic {
		stability = "2"
	} else if summarize(n).Marks&core.HoldsSlotOutlet != 0 {
		stability = "3" // as stable as the slots that it forwards
	}
	b.addFixed(c.Str("_"), c.Code(stability))
	if len(b.conditional) == 0 {
		return b.fixed, b.isDynamic
	}
	return c.Call(core.HelperCreateSlots, b.fixed, c.Expr(core.ArrayExpression, b.conditional...)), true
}

func (b *slotsBuilder) addFixed(name, value *core.Expr) {
	b.Push(b.fixed, name)
	b.Push(b.fixed, value)
}

func (b *slotsBuilder) addDefault(holder *core.Node) {
	fn := b.makeSlot(b.Walker, nil, nil, holder)
	if b.Options.VueFilters { // @vue/compat then offers it in Vue 2's form too
		fn.Flags |= core.IsUnscopedSlot
	}
	b.addFixed(b.Str("default"), fn)
}

func (b *slotsBuilder) slotName(dir *core.Prop) *core.Expr {
	if dir.Arg == nil {
		return b.Str("default")
	}
	b.isDynamic = b.isDynamic || !dir.Arg.Static
	return dir.Arg
}

func (b *slotsBuilder) addTemplates(n *core.Node) {
	loose := b.Node(core.Element, n.Span)
	hasLooseContent := false
	var previous *core.Node
	for _, child := range n.Children {
		if child.IsSlotTemplate() {
			b.addTemplate(child, previous)
		} else if child.Type != core.Comment {
			loose.Children = b.NodeLists.Append(loose.Children, child)
			hasLooseContent = hasLooseContent || !child.IsWhitespace()
		}
		if !child.IsFiller() {
			previous = child
		}
	}
	switch {
	case !hasLooseContent:
	case b.isFilled("default"):
		b.Fail(&core.ErrSlotExtraneous, loose.Children[0].Span)
	default:
		b.addDefault(loose)
	}
}

// isFilled reports whether a slot of that name is always there.
func (b *slotsBuilder) isFilled(name string) bool {
	const searched = 64
	items := b.fixed.Items
	for i := 0; i < min(len(items), searched); i += 2 {
		if items[i].IsName(name) {
			return true
		}
	}
	if len(items) >= searched && b.filled == nil {
		b.filled = map[string]bool{}
	}
	return b.filled[name]
}

func (b *slotsBuilder) addTemplate(template, previous *core.Node) {
	dir, loop := template.Directive("slot"), template.DirectiveWithValue("for")
	name := b.slotName(dir)
	fn := b.makeSlot(b.Walker, dir.Exp, loop, template)
	condition := template.DirectiveWithValue("if")
	otherwise := template.Directive("else-if")
	if otherwise == nil {
		otherwise = template.Directive("else")
	}
	switch {
	case condition != nil:
		b.lastIf = b.slotBranch(condition.Exp, name, fn)
		b.conditional, b.isDynamic = b.ExprLists.Append(b.conditional, b.lastIf), true
	case otherwise != nil:
		if previous == nil || !previous.IsSlotTemplate() || !b.lastIf.IsKind(core.ConditionalExpression) ||
			previous.DirectiveWithValue("if") == nil && previous.DirectiveWithValue("else-if") == nil {
			b.Fail(&core.ErrElseAlone, otherwise.Span)
			return
		}
		branch := b.slotBranch(otherwise.Exp, name, fn)
		*b.lastIf.Last(), b.lastIf = branch, branch
	case loop != nil:
		if b.isDynamic = true; b.LoopOf(loop) != nil {
			each := LoopFunction(b.Walker, loop.Loop, nil, b.slotEntry(name, fn)).With(core.ReturnsInBlock)
			b.conditional = b.ExprLists.Append(b.conditional, b.Call(core.HelperRenderList, loop.Loop.Source, each))
		}
	case name.Static && b.isFilled(name.Content):
		b.Fail(&core.ErrSlotDuplicate, dir.Span)
	default:
		template.Pending = fn
		if b.addFixed(name, fn); b.filled != nil && name.Static {
			b.filled[name.Content] = true
		}
	}
}

func (b *slotsBuilder) slotEntry(name, fn *core.Expr) *core.Expr {
	return b.Expr(core.ObjectExpression, b.Str("name"), name, b.Str("fn"), fn)
}

func (b *slotsBuilder) slotBranch(condition, name, fn *core.Expr) *core.Expr {
	entry := b.slotEntry(name, fn)
	b.Push(entry, b.Str("key"))
	b.Push(entry, b.Str(b.Number(b.branchCount)))
	b.branchCount++
	if condition == nil || condition.IsBlank() && b.branchCount > 1 { // some preprocessors write v-else=""
		return entry
	}
	return b.Expr(core.ConditionalExpression, condition, entry, b.Raw("undefined"))
}

// slotsUseScope reports whether a component's slots may close over variables of an enclosing v-for or v-slot.
func slotsUseScope(c *core.Walker, n *core.Node) bool {
	if c.SSR || !c.Prefixes {
		return c.Depths.Slot > 0 || c.Depths.For > 0
	}
	if c.Scope.Count() == 0 {
		return false
	}
	ref := summarize(n).ScopeRef
	if own := n.Directive("slot"); own != nil {
		ref = max(ref, scopeRef(own))
	}
	return ref.Within(c.Scope.Count())
}

func scopeRef(p *core.Prop) (ref core.ScopeRef) {
	if p.Arg != nil {
		ref = p.Arg.ScopeRef
	}
	if p.Exp != nil {
		ref = max(ref, p.Exp.ScopeRef)
	}
	return ref
}

// summarize notes in a finished node which local variables its children mention, and whether they hold a <slot>.
// It does so once, so that nested components take linear time.
func summarize(n *core.Node) *core.Node {
	if n.Marks&core.KnowsSubtree != 0 {
		return n
	}
	n.Marks |= core.KnowsSubtree
	for _, child := range n.Children {
		ref := summarize(child).ScopeRef
		switch {
		case child.Exp != nil:
			ref = max(ref, child.Exp.ScopeRef)
		case child.Loop != nil:
			ref = max(ref, child.Loop.Source.ScopeRef)
		case child.Type == core.Element:
			for _, p := range child.Props {
				ref = max(ref, scopeRef(p))
			}
		}
		n.ScopeRef = max(n.ScopeRef, ref)
		if child.Is(core.SlotOutlet) || child.Marks&core.HoldsSlotOutlet != 0 {
			n.Marks |= core.HoldsSlotOutlet
		}
	}
	return n
}
