package core

import (
	"slices"
)

// enterIf wraps an element in an If node and returns that, or moves it into the If before it and returns nil.
func (c *Walker) enterIf(n *Node, dir *Prop) *Node {
	branch := c.Node(IfBranch, n.Span)
	if dir.Name != "else" {
		if branch.Exp = dir.Exp; dir.Exp == nil || IsBlank(dir.Exp.Content) {
			c.Fail(&ErrIfNoExp, dir.Span)
			branch.Exp = c.Code("true")
		}
		c.Process(branch.Exp, AsExpression)
	}
	if n.TagType == Template {
		branch.Marks |= IsTemplateIf
	}
	if n.TagType == Template && n.Directive("for") == nil {
		branch.Children = n.Children
	} else {
		branch.Children = c.Only(n)
	}
	if key := n.PropWithValue("key"); key != nil {
		branch.Props = c.PropLists.Append(nil, key)
	}
	if dir.Name != "if" {
		c.attachBranch(n, branch)
		return nil
	}
	ifNode := c.WrapNode(If, branch)
	c.Replace(ifNode)
	c.lastIf, c.LastBranch, c.branchKeys = ifNode, nil, nil
	return ifNode
}

func (c *Walker) attachBranch(n, branch *Node) {
	siblings := c.Parent.Children
	first := c.Index
	for first > 0 && siblings[first-1] != &movedBranch && siblings[first-1].IsFiller() {
		first--
	}
	ifNode := c.lastIf
	if first == 0 || siblings[first-1] != ifNode && siblings[first-1] != &movedBranch {
		c.Fail(&ErrElseAlone, n.Span)
		c.Visit(branch) // for the errors in it
		c.Current = nil
		return
	}
	if ifNode.Children[len(ifNode.Children)-1].Exp == nil {
		c.Fail(&ErrElseAlone, n.Span)
	}
	if len(ifNode.Children) > MaxBranches { // the generator would say so, but only after the rest has been walked
		c.FailBranches(n.Span)
		c.Parent.Children, c.Current = siblings[:c.Index], nil
		return
	}
	c.checkBranchKey(ifNode.Children[len(ifNode.Children)-1], branch)

	// Development keeps the comments between branches, but not where they would be a second child of <Transition>.
	if !c.Options.Production && DomComponent(c.Parent.Tag) != HelperTransition {
		var comments []*Node
		for _, sibling := range siblings[first:c.Index] {
			if sibling.Type == Comment {
				comments = c.NodeLists.Append(comments, sibling)
			}
		}
		if comments != nil {
			branch.Children = slices.Concat(comments, branch.Children)
		}
	}
	c.Drop(first, &movedBranch)

	ifNode.Children, ifNode.End = c.NodeLists.Append(ifNode.Children, branch), branch.End
	c.Visit(branch)
	c.Backend.ExitBranch(c, ifNode, branch)
	c.Current = nil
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
func (c *Walker) checkBranchKey(previous, branch *Node) {
	if key, ok := keyOfBranch(previous); ok {
		if c.branchKeys == nil {
			c.branchKeys = map[branchKey]bool{}
		}
		c.branchKeys[key] = true
	}
	if key, ok := keyOfBranch(branch); ok && c.branchKeys[key] {
		c.Fail(&errIfSameKey, branch.Props[0].Span)
	}
}
