package compiler

import (
	"strconv"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/sourcemap"
)

// A generator writes a transformed tree into one buffer.
type generator struct {
	reporter
	ast   *AST
	opts  *Options
	limit int // of len(out); past it, nothing more is written

	out      []byte
	mappings []Mapping
	helpers  helperSet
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
		g.mappings = append(g.mappings, Mapping{Generated: int32(len(g.out)), Original: span.Start})
	}
}

func (g *generator) openCall(callee string) {
	if g.pure {
		g.write("/*@__PURE__*/")
	}
	g.out = append(append(g.out, callee...), '(')
}

func (g *generator) writeNode(n *Node) {
	switch n.Type {
	case Text:
		g.mark(n.Span)
		g.out = js.AppendQuoted(g.out, n.Content)
	case Comment:
		g.openCall(g.helpers.use(hCreateComment))
		g.out = append(js.AppendQuoted(g.out, n.Content), ')')
	case Interpolation:
		g.mark(n.Span)
		g.openCall(g.helpers.use(hToDisplayString))
		g.writeList([]*Expr{n.Exp}, false)
		g.write(")")
	case CompoundText:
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
		case n.isSlotTemplate():
			g.fail(&errSlotMisplaced, n.Directive("slot").Span)
		default:
			g.fail(&errNotReady, n.Span)
		}
	}
}

func (g *generator) writeExpr(e *Expr) {
	if len(g.out) > g.limit {
		return
	}
	switch e.Kind {
	case RawCode:
		g.write(e.Content)
	case SimpleExpression:
		switch {
		case e.Static:
			g.out = js.AppendQuoted(g.out, e.Content)
		case e.isBlank():
			g.fail(&errExpression, e.Span, "it is empty")
		default:
			g.writeCode(e)
		}
	case CompoundExpression:
		g.writeCode(e)
		for _, item := range e.Items {
			g.writeExpr(item)
		}
	case VNodeCall:
		g.writeVNode(e)
	case CallExpression:
		g.mark(e.Span)
		if e.callee != 0 {
			g.openCall(g.helpers.use(e.callee))
		} else {
			g.openCall(e.Content)
		}
		g.writeList(e.Items, false)
		g.write(")")
	case ObjectExpression:
		g.writeObject(e.Items)
	case ArrayExpression:
		g.write("[")
		g.writeList(e.Items, true)
		g.write("]")
	case FunctionExpression:
		g.writeArrow(e)
	case ConditionalExpression:
		g.writeConditional(e)
	case CacheExpression:
		g.writeCache(e)
	case NodeReference:
		g.writeNode(e.Node)
	case ChildList:
		g.writeChildren(e.Node.Children)
	case BlockStatement:
		g.write("{")
		g.depth++
		g.writeStatements(e)
		g.depth--
		g.newline()
		g.write("}")
	case IfStatement:
		g.writeIf(e)
	case TemplateLiteral:
		g.writeTemplate(e.Items)
	}
}

func (g *generator) writeCode(e *Expr) {
	switch {
	case !g.opts.SourceMap:
	case e.marks != nil:
		g.mappings = sourcemap.Append(g.mappings, *e.marks, len(g.out))
	case int(e.End-e.Start) == len(e.Content):
		g.mappings = sourcemap.AppendCopy(g.mappings, e.Content, len(g.out), int(e.Start))
	default:
		g.mark(e.Span)
	}
	g.write(e.Content)
}

// writeList lets a directive's value be empty where JavaScript allows that: at the end, and in an array with holes.
func (g *generator) writeList(items []*Expr, holes bool) {
	for i, item := range items {
		if i > 0 {
			g.write(", ")
		}
		if !item.isBlank() || !holes && i < len(items)-1 {
			g.writeExpr(item)
		}
	}
}

// writeOperand writes an expression where a comma would end it.
func (g *generator) writeOperand(e *Expr) {
	if e.ast.Is(js.SequenceExpression) {
		g.write("(")
		g.writeExpr(e)
		g.write(")")
	} else {
		g.writeExpr(e)
	}
}

func (g *generator) writeChildren(children []*Node) {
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

func (g *generator) writeStatements(block *Expr) {
	for _, statement := range block.Items {
		g.newline()
		g.writeExpr(statement)
	}
}

func (g *generator) writeVNode(e *Expr) {
	items := e.Items[:vnodeDirectives+1]
	g.mark(e.Span)
	if items[vnodeDirectives] != nil {
		g.write(g.helpers.use(hWithDirectives))
		g.write("(")
	}
	// Only a plain element outside SSR can skip the checks that createVNode makes.
	create, createBlock := hCreateElementVNode, hCreateElementBlock
	if e.has(isComponent) || g.opts.SSR {
		create, createBlock = hCreateVNode, hCreateBlock
	}
	if e.has(isBlock) {
		g.helpers.use(hOpenBlock)
		if create = createBlock; e.has(disablesTracking) {
			g.write("(_openBlock(true), ")
		} else {
			g.write("(_openBlock(), ")
		}
	}
	g.openCall(g.helpers.use(create))
	g.writeExpr(items[vnodeTag])

	hasFlag := e.number != 0 || items[vnodeDynamicProps] != nil
	if hasFlag || items[vnodeChildren] != nil {
		g.writeArgument(items[vnodeProps])
		g.writeArgument(items[vnodeChildren])
	} else if items[vnodeProps] != nil {
		g.writeArgument(items[vnodeProps])
	}
	if hasFlag {
		g.write(", ")
		g.writeNumber(e.number)
	}
	if items[vnodeDynamicProps] != nil {
		g.writeArgument(items[vnodeDynamicProps])
	}
	g.write(")")
	if e.has(isBlock) {
		g.write(")")
	}
	if items[vnodeDirectives] != nil {
		g.writeArgument(items[vnodeDirectives])
		g.write(")")
	}
}

func (g *generator) writeArgument(e *Expr) {
	if e == nil {
		g.write(", null")
		return
	}
	g.write(", ")
	g.writeExpr(e)
}

func (g *generator) writeObject(items []*Expr) {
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
		case isBareKey(key.Content):
			g.write(key.Content)
		default:
			g.out = js.AppendQuoted(g.out, key.Content)
		}
		g.write(": ")
		g.writeOperand(items[i+1])
	}
	g.write(" }")
}

func isBareKey(name string) bool {
	for i := range len(name) {
		if !isIdentifierByte(name[i]) {
			return false
		}
	}
	return name != "" && !isDigit(name[0])
}

func (g *generator) writeArrow(e *Expr) {
	if e.has(isSlotFunction) {
		g.write(g.helpers.use(hWithCtx))
		g.write("(")
	}
	g.write("(")
	g.writeList(e.Items[:len(e.Items)-1], false)
	g.write(") => ")
	if e.has(returnsInBlock) {
		g.write("{")
		g.depth++
		g.newline()
		g.write("return ")
	}
	g.writeExpr(*e.last())
	if e.has(returnsInBlock) {
		g.depth--
		g.newline()
		g.write("}")
	}
	if e.has(isSlotFunction) {
		if e.has(isUnscopedSlot) {
			g.write(", undefined, true")
		}
		g.write(")")
	}
}

func (g *generator) writeConditional(e *Expr) {
	outer := g.branches
	g.depth++
	for ; e.Kind == ConditionalExpression; e = e.Items[2] {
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

func (g *generator) enterBranch(e *Expr) {
	if g.branches++; g.branches > maxBranches && g.limit > 0 {
		g.limit = 0
		g.failBranches(e.Items[0].Span)
	}
}

func (g *generator) writeIf(e *Expr) {
	outer := g.branches
	for ; e.isKind(IfStatement); e = e.Items[2] {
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

func (g *generator) writeCache(e *Expr) {
	slot := func(after string) {
		g.write("_cache[")
		g.writeNumber(e.number)
		g.write(after)
	}
	if e.has(spreadsArray) {
		g.write("[...(")
	}
	slot("] || (")
	if e.has(pausesTracking) {
		g.write(g.helpers.use(hSetBlockTracking))
		g.write("(-1, true), (")
	}
	slot("] = ")
	g.writeExpr(e.Items[0])
	if e.has(pausesTracking) {
		g.write(").cacheIndex = ")
		g.writeNumber(e.number)
		g.write(", _setBlockTracking(1), ")
		slot("]")
	}
	g.write(")")
	if e.has(spreadsArray) {
		g.write(")]")
	}
}

func (g *generator) writeTemplate(parts []*Expr) {
	g.write("`")
	for _, part := range parts {
		if part.Kind != RawCode {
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
