package codegen

import (
	"strconv"

	"github.com/esvue/esvue/compiler/internal/core"
	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/text/sourcemap"
)

// A generator writes a transformed tree into one buffer.
type generator struct {
	core.Reporter
	ast   *core.AST
	opts  *core.Options
	limit int // of len(out); past it, nothing more is written

	out      []byte
	mappings []core.Mapping
	helpers  core.HelperSet
	depth    int
	branches int  // of conditionals, around what is being written
	pure     bool // calls are marked as free of side effects
}

func (g *generator) write(s string) { g.out = append(g.out, s...) }

func (g *generator) writeNumber(n int32) { g.out = strconv.AppendInt(g.out, int64(n), 10) }

// newline indents only so far, or the output of a deep tree would grow with the square of its depth.
func (g *generator) newline() {
	const line = "\n                                                "
	g.write(line[:min(1+2*g.depth, len(line))])
}

// mark says that what is written next comes from a place in the template.
func (g *generator) mark(span diag.Span) {
	if g.opts.SourceMap && span.End > 0 {
		g.mappings = append(g.mappings, core.Mapping{Generated: int32(len(g.out)), Original: span.Start})
	}
}

func (g *generator) openCall(callee string) {
	if g.pure {
		g.write("/*@__PURE__*/")
	}
	g.out = append(append(g.out, callee...), '(')
}

func (g *generator) writeNode(n *core.Node) {
	switch n.Type {
	case core.Text:
		g.mark(n.Span)
		g.out = js.AppendQuoted(g.out, n.Content)
	case core.Comment:
		g.openCall(g.helpers.Use(core.HelperCreateComment))
		g.out = append(js.AppendQuoted(g.out, n.Content), ')')
	case core.Interpolation:
		g.mark(n.Span)
		g.openCall(g.helpers.Use(core.HelperToDisplayString))
		g.writeList([]*core.Expr{n.Exp}, false)
		g.write(")")
	case core.CompoundText:
		for i, part := range n.Children {
			if i > 0 {
				g.write(" + ")
			}
			g.writeNode(part)
		}
	default:
		switch {
		case n.Codegen != nil:
			g.writeExpr(n.Codegen)
		case n.IsSlotTemplate():
			g.Fail(&core.ErrSlotMisplaced, n.Directive("slot").Span)
		default:
			g.Fail(&core.ErrNotReady, n.Span)
		}
	}
}

func (g *generator) writeExpr(e *core.Expr) {
	if len(g.out) > g.limit {
		return
	}
	switch e.Kind {
	case core.RawCode:
		g.write(e.Content)
	case core.SimpleExpression:
		switch {
		case e.Static:
			g.out = js.AppendQuoted(g.out, e.Content)
		case e.IsBlank():
			g.Fail(&core.ErrExpression, e.Span, "it is empty")
		default:
			g.writeCode(e)
		}
	case core.CompoundExpression:
		g.writeCode(e)
		for _, item := range e.Items {
			g.writeExpr(item)
		}
	case core.VNodeCall:
		g.writeVNode(e)
	case core.CallExpression:
		g.mark(e.Span)
		if e.Callee != 0 {
			g.openCall(g.helpers.Use(e.Callee))
		} else {
			g.openCall(e.Content)
		}
		g.writeList(e.Items, false)
		g.write(")")
	case core.ObjectExpression:
		g.writeObject(e.Items)
	case core.ArrayExpression:
		g.write("[")
		g.writeList(e.Items, true)
		g.write("]")
	case core.FunctionExpression:
		g.writeArrow(e)
	case core.ConditionalExpression:
		g.writeConditional(e)
	case core.CacheExpression:
		g.writeCache(e)
	case core.NodeReference:
		g.writeNode(e.Node)
	case core.ChildList:
		g.writeChildren(e.Node.Children)
	case core.BlockStatement:
		g.write("{")
		g.depth++
		g.writeStatements(e)
		g.depth--
		g.newline()
		g.write("}")
	case core.IfStatement:
		g.writeIf(e)
	case core.TemplateLiteral:
		g.writeTemplate(e.Items)
	}
}

func (g *generator) writeCode(e *core.Expr) {
	switch {
	case !g.opts.SourceMap:
	case e.Marks != nil:
		g.mappings = sourcemap.Append(g.mappings, *e.Marks, len(g.out))
	case int(e.End-e.Start) == len(e.Content):
		g.mappings = sourcemap.AppendCopy(g.mappings, e.Content, len(g.out), int(e.Start))
	default:
		g.mark(e.Span)
	}
	g.write(e.Content)
}

// writeList lets a directive's value be empty where JavaScript allows that: at the end, and in an array with holes.
func (g *generator) writeList(items []*core.Expr, holes bool) {
	for i, item := range items {
		if i > 0 {
			g.write(", ")
		}
		if !item.IsBlank() || !holes && i < len(items)-1 {
			g.writeExpr(item)
		}
	}
}

// writeOperand writes an expression where a comma would end it.
func (g *generator) writeOperand(e *core.Expr) {
	if e.Tree.Is(js.SequenceExpression) {
		g.write("(")
		g.writeExpr(e)
		g.write(")")
	} else {
		g.writeExpr(e)
	}
}

func (g *generator) writeChildren(children []*core.Node) {
	g.write("[")
	g.depth++
	for i, child := range children {
		if i > 0 {
			g.write(",")
		}
		g.newline()
		g.writeNode(child)
	}
	g.depth--
	g.newline()
	g.write("]")
}

func (g *generator) writeStatements(block *core.Expr) {
	for _, statement := range block.Items {
		g.newline()
		g.writeExpr(statement)
	}
}

func (g *generator) writeVNode(e *core.Expr) {
	items := e.Items[:core.VNodeDirectives+1]
	g.mark(e.Span)
	if items[core.VNodeDirectives] != nil {
		g.write(g.helpers.Use(core.HelperWithDirectives))
		g.write("(")
	}
	// Only a plain element outside SSR can skip the checks that createVNode makes.
	create, createBlock := core.HelperCreateElementVNode, core.HelperCreateElementBlock
	if e.Has(core.IsComponent) || g.opts.SSR {
		create, createBlock = core.HelperCreateVNode, core.HelperCreateBlock
	}
	if e.Has(core.IsBlock) {
		g.helpers.Use(core.HelperOpenBlock)
		if create = createBlock; e.Has(core.DisablesTracking) {
			g.write("(_openBlock(true), ")
		} else {
			g.write("(_openBlock(), ")
		}
	}
	g.openCall(g.helpers.Use(create))
	g.writeExpr(items[core.VNodeTag])

	hasFlag := e.Number != 0 || items[core.VNodeDynamicProps] != nil
	if hasFlag || items[core.VNodeChildren] != nil {
		g.writeArgument(items[core.VNodeProps])
		g.writeArgument(items[core.VNodeChildren])
	} else if items[core.VNodeProps] != nil {
		g.writeArgument(items[core.VNodeProps])
	}
	if hasFlag {
		g.write(", ")
		g.writeNumber(e.Number)
	}
	if items[core.VNodeDynamicProps] != nil {
		g.writeArgument(items[core.VNodeDynamicProps])
	}
	g.write(")")
	if e.Has(core.IsBlock) {
		g.write(")")
	}
	if items[core.VNodeDirectives] != nil {
		g.writeArgument(items[core.VNodeDirectives])
		g.write(")")
	}
}

func (g *generator) writeArgument(e *core.Expr) {
	if e == nil {
		g.write(", null")
		return
	}
	g.write(", ")
	g.writeExpr(e)
}

func (g *generator) writeObject(items []*core.Expr) {
	g.write("{ ")
	for i := 0; i < len(items); i += 2 {
		if i > 0 {
			g.write(", ")
		}
		switch key := items[i]; {
		case !key.Static:
			g.write("[")
			g.writeOperand(key)
			g.write("]")
		case core.IsBareKey(key.Content):
			g.write(key.Content)
		default:
			g.out = js.AppendQuoted(g.out, key.Content)
		}
		g.write(": ")
		g.writeOperand(items[i+1])
	}
	g.write(" }")
}

func (g *generator) writeArrow(e *core.Expr) {
	if e.Has(core.IsSlotFunction) {
		g.write(g.helpers.Use(core.HelperWithCtx))
		g.write("(")
	}
	g.write("(")
	g.writeList(e.Items[:len(e.Items)-1], false)
	g.write(") => ")
	if e.Has(core.ReturnsInBlock) {
		g.write("{")
		g.depth++
		g.newline()
		g.write("return ")
	}
	g.writeExpr(*e.Last())
	if e.Has(core.ReturnsInBlock) {
		g.depth--
		g.newline()
		g.write("}")
	}
	if e.Has(core.IsSlotFunction) {
		if e.Has(core.IsUnscopedSlot) {
			g.write(", undefined, true")
		}
		g.write(")")
	}
}

func (g *generator) writeConditional(e *core.Expr) {
	outer := g.branches
	g.depth++
	for ; e.Kind == core.ConditionalExpression; e = e.Items[2] {
		g.enterBranch(e)
		g.write("(")
		g.writeExpr(e.Items[0])
		g.write(")")
		g.newline()
		g.write("? ")
		g.writeExpr(e.Items[1])
		g.newline()
		g.write(": ")
	}
	g.writeExpr(e)
	g.depth--
	g.branches = outer
}

func (g *generator) enterBranch(e *core.Expr) {
	if g.branches++; g.branches > core.MaxBranches && g.limit > 0 {
		g.limit = 0
		g.FailBranches(e.Items[0].Span)
	}
}

func (g *generator) writeIf(e *core.Expr) {
	outer := g.branches
	for ; e.IsKind(core.IfStatement); e = e.Items[2] {
		g.enterBranch(e)
		g.write("if (")
		g.writeExpr(e.Items[0])
		g.write(") ")
		g.writeExpr(e.Items[1])
		if e.Items[2] != nil {
			g.write(" else ")
		}
	}
	if e != nil {
		g.writeExpr(e)
	}
	g.branches = outer
}

func (g *generator) writeCache(e *core.Expr) {
	slot := func(after string) {
		g.write("_cache[")
		g.writeNumber(e.Number)
		g.write(after)
	}
	if e.Has(core.SpreadsArray) {
		g.write("[...(")
	}
	slot("] || (")
	if e.Has(core.PausesTracking) {
		g.write(g.helpers.Use(core.HelperSetBlockTracking))
		g.write("(-1, true), (")
	}
	slot("] = ")
	g.writeExpr(e.Items[0])
	if e.Has(core.PausesTracking) {
		g.write(").cacheIndex = ")
		g.writeNumber(e.Number)
		g.write(", _setBlockTracking(1), ")
		slot("]")
	}
	g.write(")")
	if e.Has(core.SpreadsArray) {
		g.write(")]")
	}
}

func (g *generator) writeTemplate(parts []*core.Expr) {
	g.write("`")
	for _, part := range parts {
		if part.Kind != core.RawCode {
			g.write("${")
			g.writeExpr(part)
			g.write("}")
			continue
		}
		from := 0
		for i := range len(part.Content) {
			if c := part.Content[i]; c == '`' || c == '$' || c == '\\' {
				g.out = append(append(g.out, part.Content[from:i]...), '\\')
				from = i
			}
		}
		g.write(part.Content[from:])
	}
	g.write("`")
}
