package core

import (
	"strconv"
	"strings"

	"github.com/esvue/esvue/compiler/internal/htmlspec"
	"github.com/esvue/esvue/diag"
)

// A parser reads markup into a tree, in one pass and without recursion.
type parser struct {
	*Arena
	Reporter
	opts         *Options
	src          string
	html         bool // HTML's void, raw-text and foreign elements apply
	open, close  string
	keepComments bool

	at      int
	inPre   int
	inVPre  bool
	inXML   bool
	nextTag int // where a search for "<" last ended
}

// An openElement awaits its end tag. Its children so far are pendingNodes[firstChild:].
type openElement struct {
	*Node
	firstChild int
	rawText    bool
}

func Parse(source string, opts *Options) (*AST, diag.List) {
	file := &diag.File{Name: opts.Filename, Text: source}
	p := parser{
		Arena: newArena(), Reporter: Reporter{File: file}, opts: opts, src: source, html: opts.dom,
		open: "{{", close: "}}", nextTag: -1,
		keepComments: opts.Comments == KeepComments || opts.Comments == CommentsInDevelopment && !opts.Production,
	}
	if opts.Delimiters[0] != "" && opts.Delimiters[1] != "" {
		p.open, p.close = opts.Delimiters[0], opts.Delimiters[1]
	}
	root := p.Node(Root, SpanOf(0, len(source)))
	p.pendingNodes, p.openElements = p.pendingNodes[:0], append(p.openElements[:0], openElement{Node: root})

	for p.at < len(p.src) {
		p.parseContent()
	}
	for len(p.openElements) > 1 {
		p.reportUnclosed()
		p.closeElement(len(source), len(source))
	}
	root.Children = p.NodeLists.Copy(p.condense(p.pendingNodes))
	return &AST{File: file, Root: root, Arena: p.Arena}, p.Diagnostics
}

func (p *parser) top() *openElement { return &p.openElements[len(p.openElements)-1] }

func (p *parser) inSFCRoot() bool { return p.opts.SFC && len(p.openElements) == 1 }

func (p *parser) add(n *Node) { p.pendingNodes = append(p.pendingNodes, n) }

// abandon reports a problem after which nothing more can be read.
func (p *parser) abandon(what *Problem, start, end int, details ...string) {
	p.Fail(what, SpanOf(start, min(end, len(p.src))), details...)
	p.at = len(p.src)
}

// parseContent reads text up to the next interpolation or piece of markup, and then that.
func (p *parser) parseContent() {
	if p.nextTag < p.at {
		p.nextTag = p.findMarkup()
	}
	if p.parseText(p.nextTag) {
		return
	}
	switch rest := p.src[p.at:]; {
	case rest == "":
	case rest == "<":
		p.abandon(&errEOFBeforeTagName, p.at, len(p.src))
	case rest[1] == '/':
		p.parseEndTag()
	case rest[1] == '!':
		p.parseDeclaration()
	case rest[1] == '?':
		if p.top().Namespace == HTML {
			p.Fail(&errInstruction, SpanOf(p.at, p.at+2))
		}
		p.skipPast('>')
	default:
		p.parseElement()
	}
}

// findMarkup finds the next "<" that is not plain text.
func (p *parser) findMarkup() int {
	for at := p.at; ; at++ {
		at = indexFrom(p.src, at, '<')
		if at+1 >= len(p.src) {
			return at
		}
		if c := p.src[at+1]; isLetter(c) || c == '/' || c == '!' || c == '?' {
			return at
		}
	}
}

// parseText reads text up to end. If an interpolation starts before that, it reads up to its end instead and says so.
func (p *parser) parseText(end int) (interpolated bool) {
	if !p.inVPre {
		// A delimiter may itself start with "<".
		if i := strings.Index(p.src[p.at:min(end+len(p.open)-1, len(p.src))], p.open); i >= 0 {
			end, interpolated = p.at+i, true
		}
	}
	if end > p.at {
		p.addText(htmlspec.Unescape(p.src[p.at:end], false), p.at, end)
	}
	p.at = end
	if interpolated {
		p.parseInterpolation()
	}
	return interpolated
}

func (p *parser) addText(content string, start, end int) {
	if count := len(p.pendingNodes); count > p.top().firstChild {
		if last := p.pendingNodes[count-1]; last.Type == Text {
			last.Content, last.End = p.Extend(last.Content, content), int32(end)
			return
		}
	}
	n := p.Node(Text, SpanOf(start, end))
	n.Content = content
	p.add(n)
}

func (p *parser) parseInterpolation() {
	start := p.at + len(p.open)
	size := strings.Index(p.src[start:], p.close)
	if size < 0 {
		p.abandon(&errOpenInterp, p.at, start, strconv.Quote(p.close))
		return
	}
	n := p.Node(Interpolation, SpanOf(p.at, start+size+len(p.close)))
	p.at = int(n.End)
	content, offset := trimSpace(p.src[start : start+size])
	n.Exp = p.expression(htmlspec.Unescape(content, false), SpanOf(start+offset, start+offset+len(content)), AsExpression)
	p.add(n)
}

func (p *parser) expression(content string, span diag.Span, form Syntax) *Expr {
	e := p.Code(content).At(span)
	if p.opts.Prefixes() {
		p.ParseExpression(e, form, &p.Reporter)
	}
	return e
}

// parseDeclaration reads what starts with "<!".
func (p *parser) parseDeclaration() {
	start := p.at
	switch rest := p.src[start:]; {
	case strings.HasPrefix(rest, "<!--"):
		size := strings.Index(rest[2:], "-->") // the dashes of "<!-->" both open and close it
		if size < 0 {
			p.abandon(&errEOFInComment, start, start+4)
			return
		}
		p.at += 2 + size + 3
		p.addComment(rest[4:max(4, 2+size)], start)
	case strings.HasPrefix(rest, "<![CDATA["):
		content, _, closed := strings.Cut(rest[9:], "]]>")
		if !closed {
			p.abandon(&errEOFInCDATA, start, start+9)
			return
		}
		p.at += 9 + len(content) + 3
		if p.top().Namespace == HTML {
			p.Fail(&errCDATA, SpanOf(start, start+9))
		} else {
			p.addText(content, start+9, p.at-3)
		}
	default:
		p.skipPast('>')
	}
}

func (p *parser) addComment(content string, start int) {
	if p.keepComments {
		n := p.Node(Comment, SpanOf(start, p.at))
		n.Content = content
		p.add(n)
	}
}

func (p *parser) skipPast(c byte) { p.at = min(indexFrom(p.src, p.at, c)+1, len(p.src)) }

func (p *parser) skipSpace() { p.at = skipSpace(p.src, p.at) }

func (p *parser) parseElement() {
	start := p.at
	if len(p.openElements) > maxDepth {
		p.abandon(&ErrLimit, start, start+1, "elements nest more than ", strconv.Itoa(maxDepth), " deep")
		p.openElements = p.openElements[:1]
		return
	}
	for p.at++; p.at < len(p.src) && charClass[p.src[p.at]]&endsTagName == 0; {
		p.at++
	}
	n := p.Node(Element, SpanOf(start, p.at))
	n.Tag = p.src[start+1 : p.at]
	if p.html {
		n.Namespace = namespaceOf(n.Tag, p.top().Node)
	}
	if !p.parseAttributes(n) {
		return
	}
	n.Inner = SpanOf(p.at, p.at)
	raw, escapable := p.contentModel(n)
	p.add(n)
	p.openElements = append(p.openElements, openElement{Node: n, firstChild: len(p.pendingNodes), rawText: raw})
	if p.isPre(n) {
		p.inPre++
	}
	p.inXML = p.inXML || n.Namespace != HTML

	switch {
	case n.SelfClosing || p.html && htmlspec.IsVoidTag(n.Tag):
		p.closeElement(p.at, p.at)
	case raw:
		p.parseRawText(n, escapable)
	}
}

func (p *parser) isPre(n *Node) bool { return n.Tag == "pre" && n.Namespace == HTML && p.html }

// contentModel tells whether an element holds no markup and, if so, whether it holds entities and interpolations.
func (p *parser) contentModel(n *Node) (raw, escapable bool) {
	if p.inSFCRoot() {
		lang := n.PropWithValue("lang")
		return n.Tag != "template" || lang != nil && !lang.IsDirective && lang.Value != "" && lang.Value != "html", false
	}
	if p.html && !p.inXML && len(n.Tag) >= len("style") {
		switch n.Tag[:2] { // these two letters count in lower case only
		case "sc", "st":
			return strings.EqualFold(n.Tag, "script") || strings.EqualFold(n.Tag, "style"), false
		case "te", "ti":
			return strings.EqualFold(n.Tag, "textarea") || strings.EqualFold(n.Tag, "title"), true
		}
	}
	return false, false
}

func (p *parser) parseRawText(n *Node, escapable bool) {
	name := n.Tag
	if len(p.openElements) > 2 || !p.opts.SFC {
		name = strings.ToLower(name)
	}
	end := p.findEndTag(name)
	if escapable {
		for p.parseText(end) {
			if p.at > end {
				end = p.findEndTag(name)
			}
		}
	} else if end > p.at {
		p.addText(p.src[p.at:end], p.at, end)
	}
	p.at = end
}

// findEndTag finds where raw text ends. A name with capitals is never found, as in Vue.
func (p *parser) findEndTag(name string) int {
search:
	for at := p.at; ; at++ {
		at = indexFrom(p.src, at, '<')
		after := at + 2 + len(name)
		if after >= len(p.src) {
			return len(p.src)
		}
		if p.src[at+1] != '/' || p.src[after] != '>' && !isSpace(p.src[after]) {
			continue
		}
		for i := range len(name) {
			if c := p.src[at+2+i]; c|0x20 != name[i] && (c < 0x80 || c != name[i]) {
				continue search
			}
		}
		return at
	}
}

func (p *parser) parseEndTag() {
	start := p.at
	p.at += 2
	p.skipSpace()
	nameStart := p.at
	switch {
	case p.at == len(p.src):
		p.abandon(&errEOFBeforeTagName, start, len(p.src))
		return
	case p.src[p.at] == '>':
		p.at++
		p.Fail(&errNoEndTagName, SpanOf(start, p.at))
		return
	case !isLetter(p.src[p.at]):
		p.skipPast('>')
		p.addComment(strings.TrimSuffix(p.src[nameStart:p.at], ">"), start)
		return
	}
	for p.at < len(p.src) && p.src[p.at] != '>' && !isSpace(p.src[p.at]) {
		p.at++
	}
	if p.at == len(p.src) {
		p.abandon(&errEOFInTag, start, len(p.src))
		return
	}
	name := p.src[nameStart:p.at]
	p.skipPast('>')
	p.closeElementNamed(name, start)
}

func (p *parser) closeElementNamed(name string, tagStart int) {
	depth := len(p.openElements) - 1
	if p.top().Tag != name {
		if p.html && htmlspec.IsVoidTag(name) {
			return
		}
		for depth > 0 && !strings.EqualFold(p.openElements[depth].Tag, name) {
			depth--
		}
	}
	if depth == 0 {
		p.Fail(&errStrayEndTag, SpanOf(tagStart, p.at), "</", name, ">")
		if len(p.Diagnostics) >= maxDiagnostics {
			p.at = len(p.src) // each of these searches all open elements
		}
		return
	}
	if depth < len(p.openElements)-1 {
		p.reportUnclosed()
	}
	for depth < len(p.openElements)-1 {
		p.closeElement(tagStart, tagStart)
	}
	p.closeElement(tagStart, p.at)
}

func (p *parser) reportUnclosed() {
	n := p.top()
	p.Fail(&errNoEndTag, SpanOf(int(n.Start), int(n.Start)+1+len(n.Tag)), "<", n.Tag, ">")
}

// closeElement finishes the innermost open element, whose end tag is src[tagStart:end].
func (p *parser) closeElement(tagStart, end int) {
	open := *p.top()
	n := open.Node
	p.openElements = p.openElements[:len(p.openElements)-1]
	n.Inner.End, n.End = int32(tagStart), int32(end)
	if !p.inVPre {
		n.TagType = p.tagTypeOf(n)
	}

	children := p.pendingNodes[open.firstChild:]
	if !open.rawText {
		children = p.condense(children)
	}
	pre := p.isPre(n)
	if len(children) > 0 && children[0].Type == Text && (pre || n.Tag == "textarea" && n.Namespace == HTML && p.html) {
		children[0].Content = trimFirstNewline(children[0].Content)
	}
	n.Children = p.NodeLists.Copy(children)
	p.pendingNodes = p.pendingNodes[:open.firstChild]

	if pre {
		p.inPre--
	}
	if n.Marks&IsVPre != 0 {
		p.inVPre = false
	}
	if p.top().Namespace == HTML {
		p.inXML = false
	}
}
