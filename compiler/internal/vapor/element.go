package vapor

import (
	"bytes"
	"slices"
	"strings"

	"github.com/esvue/esvue/compiler/internal/constant"
	"github.com/esvue/esvue/compiler/internal/core"
	"github.com/esvue/esvue/compiler/internal/htmlspec"
	"github.com/esvue/esvue/internal/js"
)

// needsCreateElement reports an element that cloning would not give: a custom one, or a <template> as such.
func (l *lowerer) needsCreateElement(n *core.Node) bool {
	return n.Is(core.PlainElement) && (n.Tag == "template" || l.Options.IsCustomTag(n.Tag))
}

func (l *lowerer) lowerPlainElement(at *place) {
	n, parent := at.source, at.parent.source
	isCreated := l.needsCreateElement(n)
	// A browser would move such an element, so it gets a template of its own.
	isMisnested := parent.Type == core.Element && !htmlspec.MayContain(parent.Tag, n.Tag)
	if isMisnested {
		at.open = nil
	}

	var textChild *node
	if at.skipsText = isInterpolatedText(n.Children); at.skipsText && isCreated {
		var op *operation
		textChild, op = l.newTextChild(at, l.textParts(n.Children))
		l.track(op, op.values)
	} else if at.skipsText {
		l.setContent(at, l.textParts(n.Children))
	}
	if len(n.Children) > 0 {
		at.node.children = l.lowerChildren(at)
		if textChild != nil {
			at.node.children = l.nodeLists.Append(at.node.children, textChild)
		}
		l.placeInserted(at)
	}

	l.TransformAssetURLs(n)
	props := propsBuilder{lowerer: l, at: at, asComponent: isCreated}
	props.build(n.Props)
	if isCreated {
		op := l.createComponent(at, &props)
		op.set(plainElement|asset, true)
		l.countUse(op.name)
	} else {
		l.writeTags(at, &props)
		if isMisnested {
			l.reference(at.node)
			l.register(at.node, 0, n.Namespace)
			at.node.isApart, at.node.isInserted = true, true
		}
	}
	l.setStaticKey(at, isCreated)
	l.setRef(at)
}

// writeTags makes an element's start and end tags, and effects for the props that cannot be written there.
func (l *lowerer) writeTags(at *place, props *propsBuilder) {
	n := at.source
	tag := l.inLiteral(n.Tag)
	html := append(append(l.scratch[:0], '<'), tag...)
	if scope := l.Options.ScopeID; scope != "" {
		html = appendInLiteral(append(html, ' '), scope)
	}
	if props.isDynamic {
		op := l.operateOn(at, opSetDynamicProps)
		op.name, op.groups = n.Tag, props.groups
		l.trackOwn(at, op, props.expressions)
	}
	for i := 0; !props.isDynamic && len(props.groups) > 0 && i < len(props.groups[0].props); i++ {
		p := props.groups[0].props[i]
		var isWritten bool
		if html, isWritten = appendProp(html, n, p); !isWritten {
			op := l.operateOn(at, opSetProp)
			op.name, op.prop = n.Tag, p
			l.trackOwn(at, op, p.values)
		}
	}
	l.scratch = append(html, '>')
	at.node.open = l.Keep(append(l.Room(len(l.scratch)), l.scratch...))
	at.node.isRoot = at.isSingleRoot
	at.node.keepsBreak = n.Namespace == core.HTML && (n.Tag == "pre" || n.Tag == "textarea")
	if needsEndTag(at) {
		at.node.close = l.Concat("</", tag, ">")
	}
}

// appendProp writes a prop into a start tag if its value is known, and if an attribute means the same.
func appendProp(html []byte, n *core.Node, p *prop) (_ []byte, isWritten bool) {
	name, first := p.key.text, p.values[0]
	if strings.ContainsFunc(name, endsAttributeName) {
		return html, false
	}
	if first.kind == exprVerbatim && strings.Contains(first.text, "_imports_") {
		html = appendInLiteral(append(html, ' '), name)
		return append(append(append(html, `=\"" + `...), first.text...), ` + "\"`...), true
	}
	if len(p.values) == 1 && first.isString() && name != "indeterminate" && !isPropertyOnly(n, name) {
		return appendAttribute(html, name, first.text, false), true
	}
	if p.mode != 0 {
		return html, false
	}
	var text string
	switch {
	case name == "class", name == "style":
		if text, isWritten = foldedText(name, p.values); text != "" {
			html = appendAttribute(html, name, text, true)
		}
	case isBooleanAttribute(name):
		value, known := first.evaluate()
		_, isBool := value.(bool)
		_, isNumber := value.(float64)
		isWritten = known && (isBool || constant.IsNullish(value) || isNumber && name == "hidden")
		if isWritten && constant.IsTruthy(value) {
			html = appendAttribute(html, name, "", false)
		}
	}
	return html, isWritten
}

func endsAttributeName(r rune) bool {
	return r <= ' ' || r == '"' || r == '\'' || r == '/' || '<' <= r && r <= '>'
}

func appendAttribute(html []byte, name, value string, escapesAmpersands bool) []byte {
	html = appendInLiteral(append(html, ' '), name)
	if value == "" {
		return html
	}
	if escapesAmpersands {
		value = strings.ReplaceAll(value, "&", "&amp;")
	}
	if !strings.ContainsFunc(value, needsQuotes) {
		return appendInLiteral(append(html, '='), value)
	}
	html = appendInLiteral(append(html, `=\"`...), strings.ReplaceAll(value, `"`, "&quot;"))
	return append(html, `\"`...)
}

func needsQuotes(r rune) bool {
	return r == '"' || r == '\'' || r == '`' || '<' <= r && r <= '>' || (r <= ' ' || r >= 0x80) && js.IsSpace(r)
}

// foldedText gives the text of a class or a style that is bound to constants.
func foldedText(name string, parts []*expr) (text string, known bool) {
	if !slices.ContainsFunc(parts, func(e *expr) bool { return !e.isString() }) {
		return "", false
	}
	var values []constant.Value
	for _, part := range parts {
		value, known := part.evaluate()
		if !known || name == "style" && !constant.IsPlainStyle(value) {
			return "", false
		}
		values = append(values, value)
	}
	switch {
	case name == "class":
		return constant.Class(values), true
	case len(values) == 1:
		return constant.Style(values[0]), true
	}
	return constant.Style(values), true
}

// isBooleanAttribute leaves out those that the runtime of Vue 3.6 does not know as such.
func isBooleanAttribute(name string) bool {
	switch name {
	case "disablepictureinpicture", "disableremoteplayback", "playsinline", "webkitdirectory":
		return false
	}
	return name == "hidden" || htmlspec.IsBooleanAttribute(name)
}

// isPropertyOnly reports a prop that has no effect as an attribute.
func isPropertyOnly(n *core.Node, name string) bool {
	return name == "value" && (n.Tag == "textarea" || n.Tag == "select") || isCheckboxValue(n, name)
}

func isCheckboxValue(n *core.Node, name string) bool {
	if n.Tag != "input" || name != "true-value" && name != "false-value" {
		return false
	}
	if kind := n.PropWithValue("type"); kind != nil {
		return kind.IsDirective || kind.Value == "checkbox"
	}
	return n.HasDynamicKeys()
}

// An openTag is an ancestor, in the same template, whose end tag is written. That tag must close the right element.
type openTag struct {
	tag      string
	inInline bool // this element or an outer one is inline, and so its end tag would not close a block in it
	outer    *openTag
}

func (o *openTag) includes(tag string) bool {
	for ; o != nil; o = o.outer {
		if o.tag == tag {
			return true
		}
	}
	return false
}

// tagsOpenIn returns the end tags that follow an element's children.
func (l *lowerer) tagsOpenIn(at *place) *openTag {
	tag := at.source.Tag
	switch {
	case l.needsCreateElement(at.source):
		return nil
	case at.skipsText || !needsEndTag(at) || at.open.includes(tag):
		return at.open
	}
	open := l.openTags.New()
	*open = openTag{tag, htmlspec.IsInlineTag(tag) || at.open != nil && at.open.inInline, at.open}
	return open
}

// needsEndTag is false where HTML's parser would close the element in the same place anyway.
func needsEndTag(at *place) bool {
	tag := at.source.Tag
	if at.atRoot || htmlspec.IsVoidTag(tag) {
		return false
	}
	if !at.isLast {
		return true
	}
	isSticky := htmlspec.IsFormattingTag(tag) || htmlspec.NeedsEndTag(tag)
	if open := at.open; open != nil && (isSticky || open.includes(tag) || open.inInline && htmlspec.IsBlockTag(tag)) {
		return true
	}
	return !at.isRightmost && (isSticky || tag == at.parent.source.Tag)
}

// register makes a template of a node's HTML.
func (l *lowerer) register(n *node, flags int, namespace core.Namespace) {
	l.scratch = appendHTML(append(l.scratch[:0], byte(flags), byte(namespace)), n)
	key := l.Keep(append(l.Room(len(l.scratch)), l.scratch...))
	found, _ := l.templates.Add(key, template{key[2:], flags, namespace, int32(len(l.templates.Entries))})
	n.template = found.index + 1
}

func appendHTML(html []byte, n *node) []byte {
	html = append(html, n.open...)
	start := len(html)
	html = append(html, n.content...)
	for _, child := range n.children {
		if child.anchor != 0 {
			html = append(html, "<!>"...)
		} else if !child.isApart {
			html = appendHTML(html, child)
		}
	}
	if n.keepsBreak && (bytes.HasPrefix(html[start:], []byte(`\n`)) || bytes.HasPrefix(html[start:], []byte(`\r\n`))) {
		html = slices.Insert(html, start, '\\', 'n')
	}
	return append(html, n.close...)
}

// appendInLiteral appends text as it stands between the quotes of a string literal.
func appendInLiteral(dst []byte, text string) []byte {
	if isPlainText(text) {
		return append(dst, text...)
	}
	start := len(dst)
	dst = js.AppendQuoted(dst, text)
	return slices.Delete(dst[:len(dst)-1], start, start+1)
}

func isPlainText(text string) bool {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			return false
		}
	}
	return true
}

func (l *lowerer) inLiteral(text string) string {
	if isPlainText(text) {
		return text
	}
	quoted := l.Quote(text)
	return quoted[1 : len(quoted)-1]
}

func (l *lowerer) asHTML(text string) string {
	return l.inLiteral(l.Keep(htmlspec.AppendEscaped(l.Room(len(text)+16), text)))
}

// assignNamespaces knows an element of SVG or MathML by its tag alone, since a template is parsed apart from its parent.
func assignNamespaces(parent *core.Node) {
	for _, n := range parent.Children {
		switch {
		case n.Type != core.Element:
			continue
		case parent.Namespace != core.HTML && !core.HoldsHTML(parent, n.Tag):
			n.Namespace = parent.Namespace
		case htmlspec.IsSVGTag(n.Tag):
			n.Namespace = core.SVG
		case htmlspec.IsMathMLTag(n.Tag):
			n.Namespace = core.MathML
		}
		assignNamespaces(n)
	}
}
