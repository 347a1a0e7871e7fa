package css

import (
	"iter"
	"strconv"
	"strings"

	lex "github.com/tdewolff/parse/v2/css"

	"github.com/esvue/esvue/internal/text/casing"
)

type nodeKind uint8

const (
	ruleNode nodeKind = iota
	atRuleNode
	declarationNode
	commentNode
)

// A node is one statement. Nodes lie in source order, each block's descendants right after it; the first is the root.
// Positions are indexes of tokens.
type node struct {
	kind  nodeKind
	gap   int32 // where the spaces and stray semicolons before it start
	name  run   // the property or the at-keyword; it starts the node, and is empty for a rule
	value run   // the selector, prelude or value, without "!important"
	body  run   // what is between the braces; zero without a block
	end   int32 // after its semicolon or closing brace
	next  int32 // the index of the first node after its descendants

	// What rewriting decided.
	edited  bool   // text stands for value
	removed bool   // it is not printed
	wrapper string // if not empty, its declarations move into a first child rule with this selector
	text    string
}

func (n *node) hasBlock() bool { return n.body.from != 0 }

func (n *node) edit(text string) { n.text, n.edited = text, true }

// children yields the indexes of a node's children that are still there.
func (s *sheet) children(parent int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for i := parent + 1; i < s.nodes[parent].next; i = s.nodes[i].next {
			if !s.nodes[i].removed && !yield(i) {
				return
			}
		}
	}
}

// value gives a node's value as edited so far, without loose comments.
func (s *sheet) value(n *node) string {
	if n.edited {
		return n.text
	}
	return s.clean(n.value)
}

// name gives an at-rule's name without "@", or a property without the mark of an Internet Explorer hack.
func (s *sheet) name(n *node) string {
	name := s.raw(n.name)
	if name != "" && (name[0] == '@' || name[0] == '*' || name[0] == '_') {
		return name[1:]
	}
	return name
}

// parse builds s.nodes. It accepts what PostCSS accepts, which is far more than CSS.
func (s *sheet) parse() {
	s.nodes = append(s.nodes[:0], node{kind: atRuleNode, name: run{1, 1}, value: run{1, 1}})
	if s.tokenize(); !s.ok() {
		return
	}
	end := s.parseStatements(1, 0)
	if s.ok() && s.kind(end) == lex.RightBraceToken {
		s.fail(end, `this "}" closes nothing`)
	}
	s.nodes[0].body, s.nodes[0].next = run{1, end}, int32(len(s.nodes))
}

// parseStatements reads up to a closing brace or the end, and gives its position.
func (s *sheet) parseStatements(at int32, depth int) int32 {
	gap, afterRule := at, -1
	for s.ok() {
		n := node{gap: gap, name: run{at, at}}
		switch s.kind(at) {
		case lex.ErrorToken, lex.RightBraceToken:
			return at
		case lex.WhitespaceToken:
			at++
			continue
		case lex.SemicolonToken:
			if at++; afterRule >= 0 { // Vue keeps one semicolon after a rule
				s.nodes[afterRule].end, gap, afterRule = at, at, -1
			} else {
				s.untidy = true
			}
			continue
		case lex.CommentToken:
			n.kind, n.value, n.end = commentNode, run{at, at + 1}, at+1
			// The map that such a comment names does not describe what we print.
			n.removed = depth == 0 && strings.HasPrefix(s.text(at), "/*# sourceMappingURL=")
			s.untidy = s.untidy || n.removed
		default:
			if s.source[s.offset(at)] == '@' {
				s.parseAtRule(&n)
			} else {
				s.parseRuleOrDeclaration(&n)
			}
		}
		index := len(s.nodes)
		s.nodes = append(s.nodes, n)
		if n.hasBlock() {
			s.parseBlock(index, depth+1)
		}
		s.nodes[index].next = int32(len(s.nodes))
		at, gap, afterRule = s.nodes[index].end, s.nodes[index].end, -1
		if n.kind == ruleNode {
			afterRule = index
		}
	}
	return at
}

func (s *sheet) parseBlock(index, depth int) {
	start, from := s.nodes[index].name.from, s.nodes[index].body.from
	if depth > maxNesting {
		s.failNesting(start, "blocks")
		return
	}
	to := s.parseStatements(from, depth)
	if s.ok() && s.kind(to) != lex.RightBraceToken {
		s.fail(start, `this block is never closed: a "}" is missing`)
	}
	s.nodes[index].body.to, s.nodes[index].end = to, to+1
}

func (s *sheet) parseAtRule(n *node) {
	at := n.name.from + 1
	if s.kind(at-1) != lex.AtKeywordToken && (s.delim(at) == '/' || !s.isWord(at) && s.kind(at) != lex.ColonToken) {
		s.fail(at-1, `a name must follow "@"`)
		return
	}
	n.kind, n.name.to = atRuleNode, at
	stop, _, _ := s.scanStatement(at, atRuleNode)
	n.value, n.end = s.trim(run{at, stop}), stop
	switch s.kind(stop) {
	case lex.SemicolonToken:
		n.end++
	case lex.LeftBraceToken:
		n.body.from = stop + 1
	}
}

func (s *sheet) parseRuleOrDeclaration(n *node) {
	start := n.name.from
	stop, hasColon, open := s.scanStatement(start, ruleNode)
	switch {
	case open != 0:
		s.fail(open, "this "+strconv.Quote(s.text(open))+" is never closed")
	case s.kind(stop) == lex.LeftBraceToken:
		n.value, n.body.from = s.trim(run{start, stop}), stop+1
	case !hasColon:
		s.failWord(start)
	default:
		whole := s.trim(run{start, stop})
		n.kind, n.end = declarationNode, whole.to
		if s.kind(stop) == lex.SemicolonToken {
			n.end = stop + 1
		}
		s.parseDeclaration(n, whole)
	}
}

// scanStatement finds the ";", "{", "}" or end that stops a statement outside its brackets, whether a colon came
// before it, and the outermost bracket that is still open there, if any.
func (s *sheet) scanStatement(at int32, of nodeKind) (stop int32, hasColon bool, open int32) {
	isCustom := of != atRuleNode && strings.HasPrefix(s.text(at), "--")
	closers := make([]lex.TokenType, 0, 16)
	for ; ; at++ {
		switch kind := s.kind(at); {
		case kind == lex.ErrorToken:
			return at, hasColon, open
		case kind == lex.LeftParenthesisToken, kind == lex.LeftBracketToken,
			kind == lex.LeftBraceToken && (isCustom && hasColon || of == atRuleNode && open != 0):
			if closers = append(closers, closerOf(kind)); open == 0 {
				open = at
			}
		case open != 0:
			if kind == closers[len(closers)-1] {
				if closers = closers[:len(closers)-1]; len(closers) == 0 {
					open = 0
				}
			}
		case kind == lex.ColonToken:
			hasColon = true
		case kind == lex.SemicolonToken, kind == lex.LeftBraceToken, kind == lex.RightBraceToken:
			return at, hasColon, 0
		}
	}
}

func closerOf(opener lex.TokenType) lex.TokenType {
	switch opener {
	case lex.LeftParenthesisToken:
		return lex.RightParenthesisToken
	case lex.LeftBracketToken:
		return lex.RightBracketToken
	}
	return lex.RightBraceToken
}

func (s *sheet) parseDeclaration(n *node, whole run) {
	at := whole.from
	for at < whole.to && !s.isWord(at) { // hacks such as ":zoom: 1"
		at++
	}
	if at == whole.to {
		s.failWord(whole.from)
		return
	}
	for at < whole.to && s.kind(at) != lex.ColonToken && !s.isBlank(at) {
		at++
	}
	for n.name.to = at; at < whole.to && s.kind(at) != lex.ColonToken; at++ {
		if s.kind(at) == lex.LeftParenthesisToken {
			at = min(s.closing(at, whole.to), whole.to-1)
		} else if s.isWord(at) && strings.ContainsFunc(s.text(at), func(r rune) bool { return r < 0x80 && casing.IsWord(byte(r)) }) {
			if strings.HasPrefix(s.raw(whole), "//") {
				at = whole.from
			}
			s.failWord(at)
			return
		}
	}
	n.value = s.withoutImportant(s.trim(run{min(at+1, whole.to), whole.to}))
	if !strings.HasPrefix(s.text(whole.from), "--") {
		s.checkSemicolon(n.value)
	}
}

func (s *sheet) withoutImportant(value run) run {
	if value.to-value.from >= 2 && strings.EqualFold(s.text(value.to-1), "important") {
		if rest := s.trim(run{value.from, value.to - 1}); s.delim(rest.to-1) == '!' {
			return s.trim(run{rest.from, rest.to - 1})
		}
	}
	return value
}

// checkSemicolon rejects a value with a colon outside parentheses: it has swallowed the next declaration.
func (s *sheet) checkSemicolon(value run) {
	depth := 0
	for at := value.from; at < value.to; at++ {
		switch s.kind(at) {
		case lex.LeftParenthesisToken:
			depth++
		case lex.RightParenthesisToken:
			depth--
		case lex.ColonToken:
			if depth != 0 || s.text(at-1) == "progid" && at > value.from {
				continue
			}
			if at == value.from {
				s.fail(at, "one colon is enough after a property")
				return
			}
			property := s.trim(run{value.from, at}).to - 1
			last := max(s.trim(run{value.from, max(property, value.from)}).to-1, value.from)
			s.failAt(int(s.offset(last+1)), int(s.offset(last+1)), `a ";" is missing here`)
			return
		}
	}
}

// isWord reports whether a token is anything but space, a comment, a string or the punctuation of statements.
func (s *sheet) isWord(i int32) bool {
	switch s.kind(i) {
	case lex.ErrorToken, lex.WhitespaceToken, lex.CommentToken, lex.StringToken, lex.AtKeywordToken,
		lex.ColonToken, lex.SemicolonToken, lex.LeftBraceToken, lex.RightBraceToken,
		lex.LeftBracketToken, lex.RightBracketToken, lex.LeftParenthesisToken, lex.RightParenthesisToken:
		return false
	}
	return true
}

func (s *sheet) failWord(at int32) {
	if strings.HasPrefix(s.source[s.offset(at):], "//") {
		s.fail(at, `CSS has no "//" comments: write /* … */, or use a preprocessor`)
		return
	}
	s.fail(at, "unexpected "+excerpt(s.text(at))+": expected a rule, or a property, a colon and a value")
}

// excerpt quotes users' text for a message.
func excerpt(text string) string {
	const most = 60
	if len(text) > most {
		text = strings.ToValidUTF8(text[:most], "") + "…"
	}
	return strconv.Quote(text)
}
