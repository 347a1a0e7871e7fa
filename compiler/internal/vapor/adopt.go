package vapor

import (
	"slices"
	"strings"

	"github.com/esvue/esvue/compiler/internal/core"
	"github.com/esvue/esvue/internal/js"
)

// Backend is what the walk of the users' transforms calls. The tree is lowered only after that walk.
type Backend struct{}

// Enter does nothing: users see each node as it was parsed.
func (Backend) Enter(*core.Walker, *core.Node) *core.Node { return nil }

// Exit dissolves each <template> that a user's structural directive has left without a purpose.
func (Backend) Exit(_ *core.Walker, n, _ *core.Node) {
	isBare := func(child *core.Node) bool {
		return child.Is(core.Template) && !slices.ContainsFunc(child.Props, func(p *core.Prop) bool {
			return isBranch(p) || isLoop(p) || p.IsDirective && p.Name == "slot"
		})
	}
	if !slices.ContainsFunc(n.Children, isBare) {
		return
	}
	var children []*core.Node
	for _, child := range n.Children {
		if isBare(child) {
			children = append(children, child.Children...)
		} else {
			children = append(children, child)
		}
	}
	n.Children = children
}

// ExitStructure is never called, since the walk leaves v-if and v-for on their elements.
func (Backend) ExitStructure(*core.Walker, core.Structure) {}

// ExitBranch is never called either.
func (Backend) ExitBranch(*core.Walker, *core.Node, *core.Node) {}

// Directive refuses to hand a built-in directive to a user's transform: here it is operations, not props.
func (Backend) Directive(_ *core.Walker, name string) core.PropsTransform {
	if !core.IsBuiltInDirective(name) {
		return nil
	}
	return func(c *core.Walker, _ *core.Node, dir *core.Prop) core.DirectiveResult {
		c.Fail(&core.ErrVNodesOnly, dir.Span, "Context.BuiltInDirective")
		return core.DirectiveResult{}
	}
}

// adopt takes over an expression of the tree, or one that a transform made. It passes nil on.
func (l *lowerer) adopt(e *core.Expr, form core.Syntax) *expr {
	switch {
	case e == nil:
		return nil
	case e.Static:
		return l.str(e.Content, e.Span)
	case e.Has(core.IsAssetURL) && e.Content == `""`:
		return l.str("", e.Span)
	case e.Has(core.IsAssetURL):
		return l.newExpr(exprVerbatim, l.codeOf(e), e.Span)
	case e.Kind != core.SimpleExpression:
		e = l.Code(l.codeOf(e)).At(e.Span)
	}
	l.ParseExpression(e, form, &l.Reporter)
	var adopted *expr
	switch {
	case e.Tree != nil:
		adopted = l.newExpr(exprTree, e.Content, e.Span)
		adopted.tree = e.Tree
	case e.Has(core.IsInvalid) || e.IsBlank():
		adopted = l.newExpr(exprVerbatim, e.Content, e.Span)
	case strings.IndexByte(e.Content, '.') >= 0: // the front end gives a plain path no tree
		adopted = l.parse(e.Content, e.Span)
	default:
		adopted = l.newExpr(exprName, e.Content, e.Span)
	}
	adopted.isExact = int(e.End-e.Start) == len(e.Content)
	return adopted
}

// codeOf prints an expression that a transform has put together.
func (l *lowerer) codeOf(e *core.Expr) string {
	items := make([]string, len(e.Items))
	for i, item := range e.Items {
		if items[i] = "null"; item != nil {
			items[i] = l.codeOf(item)
		}
	}
	switch e.Kind {
	case core.SimpleExpression, core.RawCode, core.CompoundExpression:
		if e.Static {
			return js.Quote(e.Content)
		}
		return e.Content + strings.Join(items, "")
	case core.CallExpression:
		return e.Content + "(" + strings.Join(items, ", ") + ")"
	case core.ArrayExpression:
		return "[" + strings.Join(items, ", ") + "]"
	case core.ConditionalExpression:
		return "((" + items[0] + ") ? (" + items[1] + ") : (" + items[2] + "))"
	case core.ObjectExpression:
		var members []string
		for pair := range slices.Chunk(items, 2) {
			members = append(members, "["+pair[0]+"]: "+pair[1])
		}
		return "{ " + strings.Join(members, ", ") + " }"
	}
	l.Fail(&core.ErrVNodesOnly, e.Span, "this kind of expression")
	return "null"
}

// valueOf gives the value of an attribute or of a v-bind, which for :some-name alone is someName.
func (l *lowerer) valueOf(p *core.Prop) *expr {
	switch {
	case !p.IsDirective:
		return l.str(p.Value, p.ValueSpan)
	case p.Exp != nil:
		return l.adopt(p.Exp, core.AsExpression)
	case !p.Arg.Static:
		l.Fail(&core.ErrBindSameName, p.Arg.Span)
		return l.str("", p.Span)
	}
	return l.adopt(l.Code(l.Camelize(p.Arg.Content)).At(p.Arg.Span), core.AsExpression)
}

// addUserDirective applies a user's transform of a directive.
func (l *lowerer) addUserDirective(b *propsBuilder, transform core.DirectiveTransform, dir *core.Prop) {
	l.Current = b.at.source
	result := transform(l.Context(), b.at.source, dir)
	for _, property := range result.Props {
		p := l.newProp(l.adopt(property.Key, core.AsExpression), l.adopt(property.Value, core.AsExpression))
		if b.asComponent || !p.key.isString() || !core.IsHandlerName(p.key.text) {
			b.add(p)
			continue
		}
		p.key = l.str(strings.ToLower(p.key.text[2:3])+p.key.text[3:], dir.Span)
		l.run(l.operateOn(b.at, opSetEvent)).prop = p
	}
	if result.NeedRuntime {
		l.addCustomDirective(b.at, dir, result.Runtime)
	}
}
