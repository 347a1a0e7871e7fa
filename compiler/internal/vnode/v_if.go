package vnode

import (
	"github.com/esvue/esvue/compiler/internal/core"
)

// exitIf adds a finished branch to its If's chain of conditionals.
func exitIf(c *core.Walker, ifNode, branch *core.Node) {
	code := branchBlock(c, branch, c.Code(c.Number(c.Branches)).Constant(core.CanCache))
	c.Branches++
	if branch.Exp != nil {
		label := `"v-if"`
		if c.Options.Production {
			label = `""`
		}
		code = c.Expr(core.ConditionalExpression, branch.Exp, code, c.Call(core.HelperCreateComment, c.Raw(label), c.Raw("true")))
	}
	if c.LastBranch == nil {
		ifNode.Codegen = code
	} else {
		*c.LastBranch.Last() = code
	}
	if branch.Exp != nil {
		c.LastBranch = code
	}
}

func branchBlock(c *core.Walker, branch *core.Node, key *core.Expr) *core.Expr {
	if len(branch.Children) == 1 {
		switch child := branch.Children[0]; child.Type {
		case core.For:
			injectKey(c, child, child.Codegen, key)
			return child.Codegen
		case core.Element:
			block := child.Codegen
			if block.IsCallOf(core.HelperWithMemo) {
				block = *block.Items[1].Last()
			}
			if block.IsKind(core.VNodeCall) {
				block.Flags |= core.IsBlock
			}
			injectKey(c, child, block, key)
			return codegenOf(c, child)
		}
	}
	flag := int32(core.PatchStable)
	if branch.Marks&core.IsTemplateIf == 0 {
		flag |= devRootFlag(c, branch)
	}
	branch.Codegen = fragment(c, keyObject(c, key), c.Ref(core.ChildList, branch), flag).At(branch.Span)
	return branch.Codegen
}

// codegenOf returns what a node compiles to now. If that is nothing, the generator will say so.
func codegenOf(c *core.Walker, n *core.Node) *core.Expr {
	if n.Codegen == nil {
		return c.Ref(core.NodeReference, n)
	}
	return n.Codegen
}
