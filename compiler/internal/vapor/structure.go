package vapor

import (
	"slices"

	"github.com/esvue/esvue/compiler/internal/core"
	"github.com/esvue/esvue/diag"
)

// lowerBranch starts a chain with a v-if, or adds to the one before it.
func (l *lowerer) lowerBranch(at *place, dir *core.Prop, earlier []*core.Node) {
	parent := at.parent
	at.node.isApart = true
	previous := parent.lastIf
	if dir.Name == "if" {
		parent.chain = 0
	} else if previous == nil || !endsWithOpenBranch(earlier) {
		l.Fail(&core.ErrElseAlone, at.source.Span)
		return
	}
	parent.chain++
	if at.branches += parent.chain; at.branches > core.MaxBranches {
		l.refuseBranches(at.source.Span)
		return
	}
	if dir.Name == "else" {
		previous.otherwise, parent.lastIf = l.branchBlock(at), nil
		return
	}

	var op *operation
	if dir.Name == "if" {
		op = l.create(at, opIf)
		op.set(multiRoot, parent.repeatsContent)
		op.body = l.branchBlock(at)
		op.branchKey = l.nextBranchKey()
	} else {
		op = l.operations.New()
		op.kind, op.Span, op.flags, previous.elseIf = opIf, at.source.Span, previous.flags&(multiRoot|inRootBlock), op
		op.branchKey = l.nextBranchKey()
		op.body = l.branchBlock(at)
	}
	op.value = l.conditionOf(dir)
	op.set(once, at.once || l.bindings.isConstant(op.value))
	parent.lastIf = op
}

// refuseBranches reports only the first branch that is past the limit.
func (l *lowerer) refuseBranches(span diag.Span) {
	if !l.isPastLimit {
		l.FailBranches(span)
	}
	l.isPastLimit = true
}

func (l *lowerer) nextBranchKey() int32 {
	l.branchKey++
	return l.branchKey
}

func (l *lowerer) conditionOf(dir *core.Prop) *expr {
	condition := l.adopt(dir.Exp, core.AsExpression)
	if condition.isBlank() {
		l.Fail(&core.ErrIfNoExp, dir.Span)
		return l.str("", dir.Span)
	}
	return condition
}

// endsWithOpenBranch reports whether the last content among some siblings is a v-if or a v-else-if.
func endsWithOpenBranch(siblings []*core.Node) bool {
	for _, n := range slices.Backward(siblings) {
		if !n.IsFiller() {
			return n.Directive("if") != nil || n.Directive("else-if") != nil
		}
	}
	return false
}

func (l *lowerer) branchBlock(at *place) *block {
	if n := at.source; n.TagType != core.Template || n.Directive("for") != nil {
		at.source = l.wrap(n, isBranch)
	}
	if comments := at.parent.comments; comments != nil {
		at.source.Children, at.parent.comments = append(comments, at.source.Children...), nil
	}
	l.newID() // Vue numbers the block too, and the names of selectors show the numbers
	b := l.newBlock(at)
	children := at.source.Children
	b.isTextOnly = !slices.ContainsFunc(children, func(n *core.Node) bool { return !n.IsText() })
	b.isStatic = len(children) > 0 && b.effects.length+b.operations.length == 0 &&
		!slices.ContainsFunc(b.nodes, func(n *node) bool { return n.template == 0 || n.hasDynamic || n.isApart }) &&
		isPlainHTML(children)
	return b
}

func isPlainHTML(nodes []*core.Node) bool {
	for _, n := range nodes {
		hasBinding := slices.ContainsFunc(n.Props, func(p *core.Prop) bool { return p.IsDirective || p.Name == "ref" })
		if hasBinding || n.Type == core.Interpolation || n.TagType != core.PlainElement || !isPlainHTML(n.Children) {
			return false
		}
	}
	return true
}

func (l *lowerer) lowerLoop(at *place, dir *core.Prop) {
	n, parent := at.source, at.parent
	source, names := l.loopOf(dir)
	if source == nil {
		return
	}
	op := l.create(at, opFor)
	op.value, op.loop, op.key = source, names, l.keyOf(n)
	op.set(once, l.bindings.isConstant(source))
	op.set(onlyChild, !parent.isFragment() && len(parent.source.Children) == 1)
	only := core.OnlyContent(n.Children)
	op.set(componentRows, n.TagType == core.Component || n.Tag == "template" && only != nil && only.Is(core.Component))
	if n.TagType == core.Template {
		op.set(wrappedRows, !animatesChildren(parent.source) && !isOneElement(n.Children))
	} else {
		at.source = l.wrap(n, func(p *core.Prop) bool { return isLoop(p) || isBoundKey(p) })
	}
	at.inLoop, at.repeatsContent = true, true
	l.newID() // as for a branch
	op.body = l.newBlock(at)
}

func isOneElement(nodes []*core.Node) bool {
	return len(nodes) == 1 && nodes[0].Type == core.Element &&
		nodes[0].DirectiveWithValue("if") == nil && nodes[0].DirectiveWithValue("for") == nil
}

// loopOf returns the parts of a v-for, or nil after an error.
func (l *lowerer) loopOf(dir *core.Prop) (source *expr, names *aliases) {
	loop := l.LoopOf(dir)
	if loop == nil {
		return nil, nil
	}
	names = (*aliases)(l.exprLists.Make(len(names)))
	for i, alias := range [...]*core.Expr{loop.Value, loop.Key, loop.Index} {
		names[i] = l.adopt(alias, core.AsParams)
	}
	return l.adopt(loop.Source, core.AsExpression), names
}

func (l *lowerer) keyOf(n *core.Node) *expr {
	if key := n.PropWithValue("key"); key != nil {
		if value := l.valueOf(key); value.kind != exprVerbatim {
			return value
		}
	}
	return nil
}

// setStaticKey gives a root of a block the key that transitions and <KeepAlive> tell it by.
func (l *lowerer) setStaticKey(at *place, keepNumbers bool) {
	if !at.parent.isFragment() {
		return
	}
	key := at.source.Prop("key")
	if key == nil {
		return
	}
	if value := l.valueOf(key); !key.IsDirective || l.bindings.isConstant(value) {
		l.run(l.operateOn(at, opSetBlockKey)).value = l.folded(value, keepNumbers)
	}
}

func (l *lowerer) setRef(at *place) {
	if ref := at.source.Prop("ref"); ref != nil {
		op := l.operateOn(at, opSetRef)
		op.value = l.valueOf(ref)
		op.set(inLoop, at.inLoop)
		l.track(op, l.one(op.value))
	}
}
