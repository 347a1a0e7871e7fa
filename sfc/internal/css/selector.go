package css

import (
	"strings"

	lex "github.com/tdewolff/parse/v2/css"
)

type partKind uint8

const (
	wordPart partKind = iota // a tag, "&", or anything else that selects and has no kind of its own
	classPart
	idPart
	attributePart
	universalPart
	pseudoPart
	combinatorPart // the descendant combinator has the text " "
)

// A part is a simple selector or a combinator.
type part struct {
	kind   partKind
	after  bool   // a space that is no combinator follows it
	at     int32  // its first token
	before string // the space that is no combinator before it
	text   string
	args   []selector // of a pseudo-class with parentheses, where there is at least one
}

func (p *part) isDescendant() bool { return p.kind == combinatorPart && p.text == " " }

// A selector is one item of a list with commas.
type selector []part

// A selectorParser reads the tokens s.tokens[at:to].
type selectorParser struct {
	*sheet
	at, to int32
}

// parseSelectors reads a selector list. The result is good until the next call.
func (s *sheet) parseSelectors(r run) []selector {
	s.parts = s.parts[:0]
	p := selectorParser{s, r.from, r.to}
	list := p.parseList(0)
	if p.at < p.to {
		p.unexpected()
	}
	return list
}

func (p *selectorParser) peek() lex.TokenType {
	if p.at >= p.to || !p.ok() {
		return lex.ErrorToken
	}
	return p.kind(p.at)
}

func (p *selectorParser) atSelectorEnd() bool {
	kind := p.peek()
	return kind == lex.ErrorToken || kind == lex.CommaToken || kind == lex.RightParenthesisToken
}

func (p *selectorParser) unexpected() {
	if strings.HasPrefix(p.source[p.offset(p.at):], "//") {
		p.failWord(p.at)
	}
	p.fail(p.at, "unexpected "+excerpt(p.text(p.at))+" in a selector")
}

func (p *selectorParser) parseList(depth int) []selector {
	list := []selector{p.parseSelector(depth)}
	for p.peek() == lex.CommaToken {
		p.at++
		list = append(list, p.parseSelector(depth))
	}
	return list
}

func (p *selectorParser) parseSelector(depth int) selector {
	base := len(p.pending)
	for {
		space := p.skipSpace()
		var last *part
		if len(p.pending) > base {
			last = &p.pending[len(p.pending)-1]
		}
		switch {
		case p.atSelectorEnd():
			if last != nil {
				last.after = space != ""
			} else if space != "" {
				p.pending = append(p.pending, part{at: p.at, before: space})
			}
			return p.takeParts(base)
		case last == nil:
		case space == "":
			if p.peek() == lex.LeftParenthesisToken { // a call of a Less mixin, say
				from := p.at
				p.at = min(p.closing(from, p.to)+1, p.to)
				p.pending = append(p.pending, part{at: from, text: p.raw(run{from, p.at})})
				continue
			}
		case last.kind == combinatorPart:
			last.after, space = true, ""
		case !p.atCombinator():
			p.pending, space = append(p.pending, part{kind: combinatorPart, at: p.at, text: " "}), ""
		}
		next := p.parsePart(depth)
		next.before = space
		p.pending = append(p.pending, next)
	}
}

// takeParts moves the pending parts from base on to the sheet's arena, with room for what scoping adds.
func (p *selectorParser) takeParts(base int) selector {
	start := len(p.parts)
	p.parts = append(append(p.parts, p.pending[base:]...), part{}, part{})
	p.pending = p.pending[:base]
	return p.parts[start : len(p.parts)-2 : len(p.parts)]
}

func (p *selectorParser) skipSpace() (space string) {
	for ; p.at < p.to; p.at++ {
		if p.kind(p.at) == lex.WhitespaceToken {
			space = p.text(p.at)
		} else if !p.isLooseComment(p.at) {
			break
		}
	}
	return space
}

func (p *selectorParser) atCombinator() bool {
	c := p.delim(p.at)
	return c == '>' || c == '+' || c == '~' || c == '/' || p.kind(p.at) == lex.ColumnToken
}

// parsePart reads one part, and always moves on or fails.
func (p *selectorParser) parsePart(depth int) part {
	from, kind := p.at, wordPart
	switch token := p.peek(); {
	case token == lex.ColonToken:
		return p.parsePseudo(depth)
	case token == lex.LeftBracketToken:
		kind = attributePart
		p.skipAttribute()
	case token == lex.LeftParenthesisToken:
		p.at = min(p.closing(from, p.to)+1, p.to)
	case token == lex.StringToken, token == lex.CommentToken, p.delim(from) == '&':
		p.at++
	case p.atCombinator():
		kind = combinatorPart
		p.skipCombinator()
	default:
		kind = p.skipQualifiedName()
	}
	return part{kind: kind, at: from, text: p.raw(run{from, p.at})}
}

func (p *selectorParser) skipCombinator() {
	if p.delim(p.at) != '/' {
		for p.at < p.to && p.atCombinator() && p.delim(p.at) != '/' {
			p.at++
		}
	} else if p.at+2 < p.to && p.kind(p.at+1) == lex.IdentToken && p.delim(p.at+2) == '/' {
		p.at += 3
	} else {
		p.unexpected()
	}
}

// skipQualifiedName passes a tag, class, id or "*", with its namespace.
func (p *selectorParser) skipQualifiedName() partKind {
	kind := wordPart
	if p.delim(p.at) != '|' {
		kind = p.skipName()
	}
	if p.at < p.to && p.delim(p.at) == '|' {
		p.at++
		kind = p.skipName()
	}
	return kind
}

func (p *selectorParser) skipName() partKind {
	if p.at < p.to && p.delim(p.at) == '*' {
		p.at++
		return universalPart
	}
	if !p.atName() {
		p.unexpected()
		return wordPart
	}
	first := p.source[p.offset(p.at)]
	for p.at++; p.atName(); p.at++ {
		if c := p.source[p.offset(p.at)]; c == '.' || c == '#' {
			break
		}
	}
	switch first {
	case '.':
		return classPart
	case '#':
		return idPart
	}
	return wordPart
}

func (p *selectorParser) atName() bool {
	switch p.peek() {
	case lex.DelimToken:
		return strings.IndexByte("&*!+>~|/", p.delim(p.at)) < 0
	case lex.ErrorToken, lex.CommaToken, lex.ColumnToken:
		return false
	case lex.AtKeywordToken, lex.LeftBraceToken, lex.RightBraceToken:
		return true
	}
	return p.isWord(p.at)
}

func (p *selectorParser) parsePseudo(depth int) part {
	from := p.at
	for p.peek() == lex.ColonToken {
		p.at++
	}
	if !p.atName() {
		p.fail(from, `the name of a pseudo-class or pseudo-element must follow ":"`)
		return part{}
	}
	p.skipName()
	pseudo := part{kind: pseudoPart, at: from, text: p.raw(run{from, p.at})}
	if p.peek() != lex.LeftParenthesisToken {
		return pseudo
	}
	if depth >= maxNesting {
		p.failNesting(from, "selectors")
		return pseudo
	}
	p.at++
	pseudo.args = p.parseList(depth + 1)
	if p.peek() == lex.RightParenthesisToken {
		p.at++
	} else {
		p.fail(from, `a ")" is missing in this selector`)
	}
	return pseudo
}

// skipAttribute passes "[…]", and rejects what Vue's selector parser rejects there.
func (p *selectorParser) skipAttribute() {
	hasName, hasOperator, hasValue := false, false, false
	for p.at++; p.peek() != lex.RightBracketToken; p.at++ {
		valid := true
		switch kind := p.peek(); {
		case kind == lex.WhitespaceToken, kind == lex.CommentToken, kind == lex.ColumnToken:
		case kind != lex.ErrorToken && strings.HasSuffix(p.text(p.at), "=") && len(p.text(p.at)) <= 2 && kind != lex.IdentToken:
			valid, hasOperator = hasName && !hasValue, true
		case kind == lex.StringToken:
			valid, hasValue = hasOperator, true
		case p.atName():
			hasName, hasValue = true, hasName && hasOperator
		default:
			valid = strings.IndexByte("*|~+>", p.delim(p.at)) >= 0 && kind != lex.ErrorToken
		}
		if !valid {
			p.unexpected()
			return
		}
	}
	p.at++
}

func appendSelectors(out []byte, list []selector) []byte {
	for i, sel := range list {
		if i > 0 {
			out = append(out, ',')
		}
		for j := range sel {
			p := &sel[j]
			out = append(append(out, p.before...), p.text...)
			if p.args != nil {
				out = append(appendSelectors(append(out, '('), p.args), ')')
			}
			if p.after {
				out = append(out, ' ')
			}
		}
	}
	return out
}

func (s *sheet) printSelectors(list []selector) string {
	s.scratch = appendSelectors(s.scratch[:0], list)
	return string(s.scratch)
}
