package compiler

import "slices"

// enterIf wraps an element in an If node and returns that, or moves it into the If before it and returns nil.
func (c *walker) enterIf(n *Node, dir *Prop) *Node {
	branch := c.node(IfBranch, n.Span)
	if dir.Name != "else" {
		if branch.Exp = dir.Exp; dir.Exp == nil || isBlank(dir.Exp.Content) {
			c.fail(&errIfNoExp, dir.Span)
			branch.Exp = c.code("true")
		}
		c.process(branch.Exp, asExpression)
	}
	if n.TagType == Template {
		branch.marks |= isTemplateIf
	}
	if n.TagType == Template && n.Directive("for") == nil {
		branch.Children = n.Children
	} else {
		branch.Children = c.only(n)
	}
	if key := n.propWithValue("key"); key != nil {
		branch.Props = c.propLists.Append(nil, key)
	}
	if dir.Name != "if" {
		c.attachBranch(n, branch)
		return nil
	}
	ifNode := c.wrapNode(If, branch)
	c.Replace(ifNode)
	c.lastIf, c.lastBranch, c.branchKeys = ifNode, nil, nil
	return ifNode
}

func (c *walker) attachBranch(n, branch *Node) {
	siblings := c.parent.Children
	first := c.index
	for first > 0 && siblings[first-1] != &movedBranch && siblings[first-1].isFiller() {
		first--
	}
	ifNode := c.lastIf
	if first == 0 || siblings[first-1] != ifNode && siblings[first-1] != &movedBranch {
		c.fail(&errElseAlone, n.Span)
		c.visit(branch) // for the errors in it
		c.current = nil
		return
	}
	if ifNode.Children[len(ifNode.Children)-1].Exp == nil {
		c.fail(&errElseAlone, n.Span)
	}
	if len(ifNode.Children) > maxBranches { // the generator would say so, but only after the rest has been walked
		c.failBranches(n.Span)
		c.parent.Children, c.current = siblings[:c.index], nil
		return
	}
	c.checkBranchKey(ifNode.Children[len(ifNode.Children)-1], branch)

	// Development keeps the comments between branches, but not where they would be a second child of <Transition>.
	if !c.opts.Production && domComponent(c.parent.Tag) != hTransition {
		var comments []*Node
		for _, sibling := range siblings[first:c.index] {
			if sibling.Type == Comment {
				comments = c.nodeLists.Append(comments, sibling)
			}
		}
		if comments != nil {
			branch.Children = slices.Concat(comments, branch.Children)
		}
	}
	c.drop(first, &movedBranch)

	ifNode.Children, ifNode.End = c.nodeLists.Append(ifNode.Children, branch), branch.End
	c.visit(branch)
	c.backend.ExitBranch(c, ifNode, branch)
	c.current = nil
}

// A branchKey is the key of a branch: a string, or the code of an expression.
type branchKey struct {
	text    string
	isBound bool
}

func keyOfBranch(branch *Node) (key branchKey, ok bool) {
	if len(branch.Props) == 0 {
		return key, false
	}
	p := branch.Props[0]
	if p.IsDirective {
		return branchKey{p.Exp.Content, true}, p.Exp.Kind == SimpleExpression
	}
	return branchKey{p.Value, false}, true
}

// checkBranchKey compares, as Vue does, a key as it is written with the earlier ones as they were transformed.
func (c *walker) checkBranchKey(previous, branch *Node) {
	if key, ok := keyOfBranch(previous); ok {
		if c.branchKeys == nil {
			c.branchKeys = map[branchKey]bool{}
		}
		c.branchKeys[key] = true
	}
	if key, ok := keyOfBranch(branch); ok && c.branchKeys[key] {
		c.fail(&errIfSameKey, branch.Props[0].Span)
	}
}

// exitIf adds a finished branch to its If's chain of conditionals.
func (c *walker) exitIf(ifNode, branch *Node) {
	code := c.branchBlock(branch, c.code(c.number(c.branches)).constant(CanCache))
	c.branches++
	if branch.Exp != nil {
		label := `"v-if"`
		if c.opts.Production {
			label = `""`
		}
		code = c.expr(ConditionalExpression, branch.Exp, code, c.call(hCreateComment, c.raw(label), c.raw("true")))
	}
	if c.lastBranch == nil {
		ifNode.Codegen = code
	} else {
		*c.lastBranch.last() = code
	}
	if branch.Exp != nil {
		c.lastBranch = code
	}
}

func (c *walker) branchBlock(branch *Node, key *Expr) *Expr {
	if len(branch.Children) == 1 {
		switch child := branch.Children[0]; child.Type {
		case For:
			c.injectKey(child, child.Codegen, key)
			return child.Codegen
		case Element:
			block := child.Codegen
			if block.isCallOf(hWithMemo) {
				block = *block.Items[1].last()
			}
			if block.isKind(VNodeCall) {
				block.flags |= isBlock
			}
			c.injectKey(child, block, key)
			return c.codegenOf(child)
		}
	}
	flag := int32(patchStable)
	if branch.marks&isTemplateIf == 0 {
		flag |= c.devRootFlag(branch)
	}
	branch.Codegen = c.fragment(c.keyObject(key), c.ref(ChildList, branch), flag).at(branch.Span)
	return branch.Codegen
}

// codegenOf returns what a node compiles to now. If that is nothing, the generator will say so.
func (c *walker) codegenOf(n *Node) *Expr {
	if n.Codegen == nil {
		return c.ref(NodeReference, n)
	}
	return n.Codegen
}
