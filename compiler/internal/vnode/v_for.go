package vnode

import (
	"github.com/esvue/esvue/compiler/internal/core"
)

func exitFor(c *core.Walker, forNode, n *core.Node) {
	source := forNode.Loop.Source
	stable := source.Kind == core.SimpleExpression && source.ConstType > core.NotConstant
	keyProp := n.Prop("key")
	key := c.ValueOf(keyProp)
	body := loopBody(c, forNode, n, key, stable)

	list := c.Call(core.HelperRenderList, source)
	if memo := n.DirectiveWithValue("memo"); memo != nil {
		c.Push(list, LoopFunction(c, forNode.Loop, c.Raw("_cached"), memoizedItem(c, body, memo.Exp, key)))
		c.Push(list, c.Raw("_cache"))
		c.Push(list, c.Raw(c.Number(int(c.NextCacheSlot()))))
	} else {
		c.Push(list, LoopFunction(c, forNode.Loop, nil, body).With(core.ReturnsInBlock))
	}

	switch {
	case stable:
		forNode.Codegen = fragment(c, nil, list, core.PatchStable)
	case keyProp != nil:
		forNode.Codegen = fragment(c, nil, list, core.PatchKeyed).With(core.DisablesTracking)
	default:
		forNode.Codegen = fragment(c, nil, list, core.PatchUnkeyed).With(core.DisablesTracking)
	}
	forNode.Codegen.Span = n.Span
}

// loopBody is what one item of the loop on element n renders.
func loopBody(c *core.Walker, forNode, n *core.Node, key *core.Expr, stable bool) *core.Expr {
	if n.TagType == core.Template {
		for _, child := range forNode.Children {
			if misplaced := child.PropWithValue("key"); child.Type == core.Element && misplaced != nil {
				c.Fail(&core.ErrForKeyPlacement, misplaced.Span)
			}
		}
	}
	if len(forNode.Children) != 1 || forNode.Children[0].Type != core.Element {
		var props *core.Expr
		if key != nil {
			props = keyObject(c, key)
		}
		return fragment(c, props, c.Ref(core.ChildList, forNode), core.PatchStable)
	}
	child := forNode.Children[0]
	if n.TagType == core.Template && key != nil {
		injectKey(c, child, child.Codegen, key)
	}
	if block := child.Codegen; block.IsKind(core.VNodeCall) {
		if !stable || block.Has(core.RequiresBlock) {
			block.Flags |= core.IsBlock
		} else if block.Flags &^= core.IsBlock; block.Has(core.NeedsPatch) {
			block.Number |= core.PatchNeedPatch
		}
	}
	return codegenOf(c, child)
}

// LoopFunction makes renderList's callback. Parameters that the loop leaves out get names of underscores.
func LoopFunction(c *core.Walker, loop *core.Loop, fourth, body *core.Expr) *core.Expr {
	items := [...]*core.Expr{loop.Value, loop.Key, loop.Index, fourth, nil}
	count := 4
	for count > 0 && items[count-1] == nil {
		count--
	}
	for i := range count {
		if items[i] == nil {
			items[i] = c.Raw("___"[:i+1])
		}
	}
	items[count] = body
	return c.Expr(core.FunctionExpression, items[:count+1]...)
}
