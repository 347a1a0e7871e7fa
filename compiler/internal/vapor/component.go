package vapor

import (
	"slices"
	"strings"

	"github.com/esvue/esvue/compiler/internal/core"
	"github.com/esvue/esvue/internal/js"
)

// selfSuffix marks the tag by which a component may mean itself.
const selfSuffix = "__self"

func (l *lowerer) lowerComponent(at *place, fills *core.Prop, dynamicKey *expr) {
	n := at.source
	if len(n.Children) > 0 {
		l.lowerSlots(at, fills)
		if builtInComponent(n.Tag) == hTransition {
			l.checkTransition(n)
		}
	}
	l.TransformAssetURLs(n)
	props := propsBuilder{lowerer: l, at: at, asComponent: true}
	props.build(n.Props)
	op := l.createComponent(at, &props)
	op.slots, op.key = at.slots, dynamicKey
	l.resolveComponent(op, n)
	l.setStaticKey(at, true)
	l.setRef(at)
}

func (l *lowerer) createComponent(at *place, props *propsBuilder) *operation {
	op := l.create(at, opComponent)
	op.name, op.groups, op.namespace = at.source.Tag, props.groups, at.source.Namespace
	op.set(singleRoot, at.isSingleRoot)
	return op
}

// resolveComponent finds what a tag stands for: the value of "is", a built-in, a binding, or a name that the app knows.
func (l *lowerer) resolveComponent(op *operation, n *core.Node) {
	if is := n.Prop("is"); is != nil {
		if core.IsDynamicComponentTag(n.Tag) && (is.IsDirective || is.HasValue) {
			op.value = l.valueOf(is)
			return
		}
		if name, found := strings.CutPrefix(is.Value, "vue:"); found && !is.IsDirective {
			op.name = name
		}
	}
	tag := op.name
	if l.BuiltInComponent(tag) == core.HelperUserBuiltIn {
		op.name = l.Helper(l.Options.BuiltInComponent(tag))
		return
	}
	if name := l.setupName(tag); name != "" {
		op.name = name
		return
	}
	if builtInComponent(tag) != 0 {
		return
	}
	if dot := strings.IndexByte(tag, '.'); dot > 0 {
		if namespace := l.setupName(tag[:dot]); namespace != "" {
			op.name = l.Concat(namespace, tag[dot:])
			l.ParseExpression(l.Code(op.name).At(n.Span), core.AsExpression, &l.Reporter)
			return
		}
	}
	if self := l.AST.SelfName; self != "" && l.Capitalized("", l.Camelize(tag)) == self {
		op.name = l.Concat(tag, selfSuffix)
	}
	op.set(asset, true)
	l.Component(op.name)
	l.countUse(op.name)
	if !op.has(inRootBlock) || l.HasUsers { // only a single use, in the root block, resolves it in place
		l.countUse(op.name)
	}
}

func (l *lowerer) countUse(tag string) {
	count, _ := l.uses.Add(tag, 0)
	*count++
}

// setupName gives the binding of <script setup> that a tag or a directive names, or "".
func (l *lowerer) setupName(name string) string {
	switch {
	case len(l.bindings) == 0 || l.Options.Bindings.OptionsAPI:
		return ""
	case l.bindings[name] != 0:
		return name
	}
	if name = l.Camelize(name); l.bindings[name] != 0 {
		return name
	}
	if name = l.Capitalized("", name); l.bindings[name] != 0 {
		return name
	}
	return ""
}

// builtInComponent gives the export of the runtime that a tag stands for, or none.
func builtInComponent(tag string) helper {
	if len(tag) < len("teleport") || strings.IndexByte("tksv", tag[0]|0x20) < 0 {
		return 0
	}
	if tag == "Suspense" || tag == "suspense" {
		return hSuspense
	}
	switch name := strings.TrimPrefix(strings.ToLower(tag), "vapor"); name {
	case "teleport":
		return hTeleport
	case "keepalive":
		return hKeepAlive
	case "transition":
		return hTransition
	case "transitiongroup", "transition-group", "-transition-group":
		return hTransitionGroup
	}
	return 0
}

func animatesChildren(n *core.Node) bool {
	builtIn := builtInComponent(n.Tag)
	return builtIn == hTransition || builtIn == hTransitionGroup
}

// checkTransition makes sure of a single child, and tells the transition if that is only hidden, never removed.
func (l *lowerer) checkTransition(n *core.Node) {
	content := withoutFiller(n.Children)
	if !rendersOneNode(content) {
		l.Fail(&core.ErrTransition, core.SpanOfAll(n.Children))
		return
	}
	child := content[0]
	if child.DirectiveWithValue("if") == nil && child.Directive("show") != nil {
		n.Props = append(n.Props, &core.Prop{Name: "persisted"})
	}
}

func withoutFiller(nodes []*core.Node) []*core.Node {
	return slices.DeleteFunc(slices.Clone(nodes), func(n *core.Node) bool {
		return n.Type == core.Comment || n.Type == core.Text && core.IsBlank(n.Content)
	})
}

func rendersOneNode(content []*core.Node) bool {
	return len(content) > 0 && hasSingleRoot(content) && !slices.ContainsFunc(content, func(n *core.Node) bool {
		return n.DirectiveWithValue("for") != nil || n.Is(core.Template) && !rendersOneNode(withoutFiller(n.Children))
	})
}

// lowerSlots lowers a component's children. Those outside a <template v-slot> fill one slot together.
func (l *lowerer) lowerSlots(at *place, fills *core.Prop) {
	n := at.source
	at.skipsComments = animatesChildren(n) || slices.ContainsFunc(n.Children, (*core.Node).IsSlotTemplate)
	loose := slices.IndexFunc(n.Children, func(child *core.Node) bool {
		switch child.Type {
		case core.Comment:
			return !at.skipsComments
		case core.Text:
			return !core.IsBlank(child.Content)
		}
		return !child.IsSlotTemplate()
	})
	at.skipsBlanks = loose < 0
	own := l.newSlot(at, fills)

	l.SeenNames.Reset()
	for _, s := range at.slots {
		if !s.isStatic() {
			continue
		}
		if _, repeated := l.SeenNames.Add(s.name.text, 0); repeated {
			l.Fail(&core.ErrSlotDuplicate, s.Span)
		}
	}
	switch {
	case fills != nil && len(at.slots) > 0:
		l.Fail(&core.ErrSlotMixed, fills.Span)
	case loose < 0:
	case l.SeenNames.Find("default") != nil:
		l.Fail(&core.ErrSlotExtraneous, n.Children[loose].Span)
	default:
		at.slots = l.slotLists.Append(at.slots, own)
	}
}

// newSlot makes a slot of the children of a place. The v-slot may be nil.
func (l *lowerer) newSlot(at *place, dir *core.Prop) *slot {
	s := l.slots.New()
	s.body = l.newBlock(at)
	if dir != nil {
		s.Span, s.name = dir.Span, l.adopt(dir.Arg, core.AsExpression)
		if params := l.adopt(dir.Exp, core.AsParams); !params.isBlank() {
			s.body.params = params
		}
	}
	if s.name == nil {
		s.name = l.str("default", s.Span)
	}
	return s
}

func (l *lowerer) lowerSlotTemplate(at *place, dir, branch, loop *core.Prop) {
	owner := at.parent
	at.node.isApart, at.repeatsContent = true, loop != nil
	s := l.newSlot(at, dir)
	s.name, s.last = l.folded(s.name, false), s
	switch {
	case branch != nil && branch.Name != "else":
		s.condition = l.conditionOf(branch)
	case branch == nil && loop != nil:
		s.source, s.loop = l.loopOf(loop)
		s.key = l.keyOf(at.source)
	}
	if branch == nil || branch.Name == "if" {
		owner.slots, owner.chain = l.slotLists.Append(owner.slots, s), 0
		return
	}
	if len(owner.slots) == 0 || owner.slots[len(owner.slots)-1].last.condition == nil {
		l.Fail(&core.ErrElseAlone, branch.Span)
		return
	}
	if owner.chain++; owner.chain+at.branches > core.MaxBranches {
		l.refuseBranches(branch.Span)
	}
	first := owner.slots[len(owner.slots)-1]
	first.last.otherwise, first.last = s, s
}

func (l *lowerer) lowerOutlet(at *place) {
	n := at.source
	op := l.create(at, opOutlet)
	passed := l.PropLists.Make(len(n.Props))[:0]
	for _, p := range n.Props {
		switch {
		case !p.IsDirective && !p.HasValue:
			continue
		case p.Sets("name"):
			op.value = l.valueOf(p)
			continue
		case !p.IsDirective:
			p.Name = l.Camelize(p.Name)
		case p.Name == "bind" && p.Arg.IsStatic():
			p.Arg.Content = l.Camelize(p.Arg.Content)
		}
		passed = append(passed, p)
	}
	props := propsBuilder{lowerer: l, at: at, asComponent: true}
	props.build(passed)
	op.groups = props.groups
	if len(n.Children) == 0 {
		l.setRef(at)
		return
	}
	at.source = l.Node(core.Element, n.Span)
	at.source.Tag, at.source.TagType, at.source.Children = "template", core.Template, n.Children
	l.newID() // as for a branch
	op.body = l.newBlock(at)
}

// sortSlots puts a run of static slots in the order that an object with their names would have.
func sortSlots(slots []*slot) {
	slices.SortStableFunc(slots, func(a, b *slot) int { return js.CompareKeys(a.name.text, b.name.text) })
}
