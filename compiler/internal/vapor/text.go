package vapor

import (
	"strings"

	"github.com/esvue/esvue/compiler/internal/core"
)

// lowerText lowers the text or the interpolation that is child i, and returns the index after what it has taken along.
func (l *lowerer) lowerText(at *place, i int) (end int) {
	parent, siblings := at.parent.source, at.parent.source.Children
	if at.source.Type == core.Text {
		joinsNext := i+1 < len(siblings) && siblings[i+1].Type == core.Interpolation
		if at.node.isApart = joinsNext || at.parent.skipsBlanks; !at.node.isApart {
			l.setStaticText(at, at.source.Content)
		}
		return i + 1
	}

	start := i
	if i > 0 && siblings[i-1].Type == core.Text {
		start--
	}
	for end = i; end < len(siblings) && siblings[end].IsText(); {
		end++
	}
	parts := l.textParts(siblings[start:end])
	inElement := parent.Is(core.PlainElement)
	if text, isLiteral := joinLiterals(parts); isLiteral && parent.Type != core.Root && (inElement || text != "") {
		l.setStaticText(at, text)
		return end
	}
	at.node.open, at.node.isText = " ", inElement
	if op := l.operateOn(at, opSetText); len(parts) > 0 {
		op.values = parts
		l.track(op, parts)
	}
	return end
}

func (l *lowerer) setStaticText(at *place, text string) {
	// The runtime reads a template as HTML if it starts with "<", and otherwise as the text of one node.
	switch parent := at.parent; {
	case parent.isFragment() && !startsWithTag(text):
		at.node.open = l.inLiteral(text)
	case parent.isFragment(), strings.HasPrefix(text, "<") && l.needsCreateElement(parent.source):
		at.node.isApart, at.node.isInserted = true, true
		l.register(at.node, 0, core.HTML)
		l.run(l.operateOn(at, opSetText)).values = l.one(l.str(text, at.source.Span))
	default:
		at.node.open = l.asHTML(text)
	}
}

// startsWithTag reports text that starts with "<", and in which HTML's parser would find markup.
func startsWithTag(text string) bool {
	if !strings.HasPrefix(text, "<") {
		return false
	}
	for rest := range strings.SplitSeq(text[1:], "<") {
		if rest != "" && (strings.IndexByte("/!?", rest[0]) >= 0 || 'a' <= rest[0]|0x20 && rest[0]|0x20 <= 'z') {
			return true
		}
	}
	return false
}

func (l *lowerer) textParts(nodes []*core.Node) []*expr {
	parts := l.exprLists.Make(len(nodes))[:0]
	for _, n := range nodes {
		var part *expr
		if n.Type == core.Text {
			part = l.str(n.Content, n.Span)
		} else {
			part = l.adopt(n.Exp, core.AsExpression)
		}
		if part != nil && part.text != "" {
			parts = append(parts, part)
		}
	}
	return parts
}

func joinLiterals(parts []*expr) (string, bool) {
	for _, part := range parts {
		if _, ok := part.literal(false); !ok {
			return "", false
		}
	}
	var joined strings.Builder
	for _, part := range parts {
		text, _ := part.literal(false)
		joined.WriteString(text)
	}
	return joined.String(), true
}

// isInterpolatedText reports children that are all text, and not all static.
func isInterpolatedText(children []*core.Node) (found bool) {
	for _, n := range children {
		if !n.IsText() {
			return false
		}
		found = found || n.Type == core.Interpolation
	}
	return found
}

// setContent makes some parts the text of an element that is cloned.
func (l *lowerer) setContent(at *place, parts []*expr) {
	if text, isLiteral := joinLiterals(parts); isLiteral {
		at.node.content = l.asHTML(text)
		return
	}
	at.node.content = " "
	l.run(l.operateOn(at, opGetTextChild))
	op := l.operateOn(at, opSetText)
	op.values = parts
	op.set(ofTextChild, true)
	l.track(op, parts)
}

// newTextChild makes a text node, for an element whose content cannot be written as HTML, and the operation that sets it.
func (l *lowerer) newTextChild(at *place, parts []*expr) (*node, *operation) {
	text := *at
	text.node = l.nodes.New()
	text.node.isApart, text.node.isInserted, at.node.hasDynamic = true, true, true
	op := l.operateOn(&text, opSetText)
	op.values = parts
	l.register(text.node, 0, at.source.Namespace)
	return text.node, op
}

// lowerComment moves a comment into the branch that follows it, if one does.
func (l *lowerer) lowerComment(at *place, next *core.Node) {
	switch parent := at.parent; {
	case parent.skipsComments:
		at.node.isApart = true
	case elseOf(next) != nil:
		at.node.isApart = true
		parent.comments = append(parent.comments, at.source)
	default:
		at.node.open, at.node.isComment = l.Concat("<!--", l.asHTML(at.source.Content), "-->"), true
	}
}
