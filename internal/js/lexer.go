package js

import (
	"strings"
	"unicode/utf8"
)

const (
	strayCharacter = "this character cannot be used here"
	unclosedString = "this string is never closed"
	invalidEscape  = "this escape sequence is not valid"
)

// A cursor is the current token. It is a plain value, so that looking ahead is a copy.
type cursor struct {
	tok        token
	newline    bool // a line break precedes the token
	escaped    bool // the token is a word with \u escapes
	start, end int
	prevEnd    int // the end of the token before
}

// next moves to the next token. What depends on the grammar (regular expressions, templates, JSX, and
// operators that start with >) the parser scans when it gets there.
func (p *Parser) next() {
	src, i := p.src, p.end
	p.prevEnd, p.newline, p.escaped = i, false, false
	for uint(i) < uint(len(src)) {
		c := src[i]
		if c == ' ' {
			i++
			continue
		}
		p.start = i
		if tok := singles[c]; tok != tEOF {
			p.tok, p.end = tok, i+1
			return
		}
		if nameBytes[c] == 1 {
			for i++; uint(i) < uint(len(src)) && nameBytes[src[i]] != 0; {
				i++
			}
			if uint(i) < uint(len(src)) && (src[i] >= utf8.RuneSelf || src[i] == '\\') {
				p.scanUnusualWord()
				return
			}
			p.tok, p.end = classifyWord(src[p.start:i]), i
			return
		}
		if c == '\n' {
			p.newline = true
			i++
			continue
		}
		if i = p.scanOther(c); i < 0 {
			return
		}
	}
	p.tok, p.start, p.end = tEOF, len(src), len(src)
}

// scanOther scans what starts with c. It returns the offset after a comment or a space, or -1 for a token.
func (p *Parser) scanOther(c byte) int {
	switch second := p.byteAt(p.start + 1); {
	case c == '.' && !isDigit(second):
		if p.set(tDot, 1); second == '.' && p.byteAt(p.start+2) == '.' {
			p.set(tEllipsis, 3)
		}
	case c == '"' || c == '\'':
		p.scanString(c)
	case c == '/' && second == '/':
		return p.skipLineComment()
	case c == '/' && second == '*':
		return p.skipBlockComment()
	case c == '.' || isDigit(c):
		p.scanNumber()
	case c == '#':
		p.scanPrivateName()
	case c <= ' ' || c >= utf8.RuneSelf || c == '\\':
		r, size := utf8.DecodeRuneInString(p.src[p.start:])
		if IsSpace(r) {
			p.newline = p.newline || isLineBreak(r)
			return p.start + size
		}
		p.scanUnusualWord()
	default:
		p.scanOperator(c, second)
	}
	return -1
}

func (p *Parser) set(tok token, size int) { p.tok, p.end = tok, p.start+size }

// byteAt returns the byte at offset i, or 0 past the end.
func (p *Parser) byteAt(i int) byte {
	if uint(i) < uint(len(p.src)) {
		return p.src[i]
	}
	return 0
}

func (p *Parser) scanOperator(c, second byte) {
	switch {
	case c == '=' && second == '>':
		p.set(tArrow, 2)
	case c == '=' && second != '=':
		p.set(tAssign, 1)
	case c == '!' && second != '=':
		p.set(tBang, 1)
	case c == '=' || c == '!':
		if p.set(tEquality, 2); p.byteAt(p.end) == '=' {
			p.end++
		}
	case c == '?' && second == '.' && !isDigit(p.byteAt(p.start+2)):
		p.set(tQuestionDot, 2)
	case c == '?' && second != '?':
		p.set(tQuestion, 1)
	case c == '<' && second == '=':
		p.set(tCompare, 2)
	case (c == '+' || c == '-') && second == c:
		p.set(tUpdate, 2)
	default:
		p.scanArithmetic(c, second)
	}
}

// arithmetic holds, for a character, its operator when it stands alone and when it is doubled.
var arithmetic = [256][2]token{
	'+': {tPlus}, '-': {tMinus}, '/': {tSlash}, '%': {tPercent}, '^': {tCaret}, '*': {tStar, tPower},
	'&': {tAmpersand, tAnd}, '|': {tBar, tOr}, '<': {tLess, tShiftLeft}, '?': {tQuestion, tCoalesce},
}

// scanArithmetic scans an operator that = can turn into an assignment.
func (p *Parser) scanArithmetic(c, second byte) {
	switch forms := arithmetic[c]; {
	case forms[0] == tEOF:
		p.fail(p.start, strayCharacter)
		return
	case second == c && forms[1] != tEOF:
		p.set(forms[1], 2)
	default:
		p.set(forms[0], 1)
	}
	if p.byteAt(p.end) == '=' {
		p.tok = tOperatorAssign
		p.end++
	}
}

// rescanGreater extends a > to the longest operator that it starts.
func (p *Parser) rescanGreater() {
	for p.end-p.start < 3 && p.byteAt(p.end) == '>' {
		p.tok = tShiftRight
		p.end++
	}
	if p.byteAt(p.end) == '=' {
		if p.tok == tGreater {
			p.tok = tCompare
		} else {
			p.tok = tOperatorAssign
		}
		p.end++
	}
}

func (p *Parser) skipLineComment() int {
	text := p.src[p.start:]
	// An ordinary line costs only vectorised searches, and the window keeps a file with no \n linear.
	size := 0
	for size < len(text) {
		window := text[size:min(size+256, len(text))]
		if i := strings.IndexByte(window, '\n'); i >= 0 {
			window = window[:i+1]
		}
		if i := indexLineBreak(text[size:], len(window)); i >= 0 {
			size += i
			break
		}
		size += len(window)
	}
	return p.addComment(size)
}

// indexLineBreak returns the offset of the first line break that starts within s[:limit], or -1.
func indexLineBreak(s string, limit int) int {
	found := -1
	if i := strings.IndexByte(s[:limit], '\n'); i >= 0 {
		found, limit = i, i
	}
	if i := strings.IndexByte(s[:limit], '\r'); i >= 0 {
		found, limit = i, i
	}
	for at := 0; ; at++ {
		i := strings.IndexByte(s[at:limit], "\u2028"[0])
		if i < 0 {
			return found
		}
		at += i
		if r, _ := utf8.DecodeRuneInString(s[at:]); isLineBreak(r) {
			return at
		}
	}
}

func (p *Parser) skipBlockComment() int {
	// Searching for the slash is quicker than for both characters: doc comments are full of stars.
	text, size := p.src[p.start:], len("/**")
	for {
		i := strings.IndexByte(text[min(size, len(text)):], '/')
		if i < 0 {
			p.fail(p.start, "this comment is never closed")
			return -1
		}
		if size += i + 1; text[size-2] == '*' {
			break
		}
	}
	p.newline = p.newline || indexLineBreak(text, size) >= 0
	return p.addComment(size)
}

func (p *Parser) addComment(size int) (end int) {
	p.comments = append(p.comments, Comment{int32(p.start), int32(p.start + size)})
	return p.start + size
}

// scanUnusualWord scans a word that has escapes or letters outside ASCII.
func (p *Parser) scanUnusualWord() {
	if !p.scanNameFrom(p.start) {
		return
	}
	switch tok := classifyWord(p.word()); {
	case !p.escaped:
		p.tok = tok // only the space after it may have been unusual
	case tok > tStrictReserved:
		p.tok = tEscapedKeyword
	default:
		p.tok = tName
	}
}

func (p *Parser) scanPrivateName() {
	if p.scanNameFrom(p.start + 1) {
		p.tok = tPrivateName
	}
}

func (p *Parser) scanNameFrom(start int) bool {
	i := start
	for i < len(p.src) {
		r, size := utf8.DecodeRuneInString(p.src[i:])
		if r == '\\' && p.byteAt(i+1) == 'u' {
			r, size = decodeEscape(p.src[i+1:])
			size++
			p.escaped = true
		}
		if r < 0 || !isNamePart(r) || i == start && !isNameStart(r) {
			break
		}
		i += size
	}
	if p.end = i; i == start {
		p.fail(p.start, strayCharacter)
	}
	return i > start
}

// text returns the current token as it is written.
func (p *Parser) text() string { return p.src[p.start:p.end] }

// word returns the name that the current token spells.
func (p *Parser) word() string {
	if p.escaped {
		return unescape(p.text())
	}
	return p.text()
}

func (p *Parser) scanString(quote byte) {
	src := p.src
	for i := p.start + 1; i < len(src); i++ {
		switch src[i] {
		case quote:
			p.tok, p.end = tString, i+1
			return
		case '\\':
			size, ok := p.checkEscape(i, p.in(strict))
			if !ok {
				p.fail(i, invalidEscape)
				return
			}
			i += size
		case '\n', '\r':
			i = len(src)
		}
	}
	p.fail(p.start, unclosedString)
}

// checkEscape returns the size of what follows the backslash at offset i, and whether it is allowed.
func (p *Parser) checkEscape(i int, noOctal bool) (size int, ok bool) {
	r, size := decodeEscape(p.src[i+1:])
	c := p.byteAt(i + 1)
	octal := isDigit(c) && (c != '0' || isDigit(p.byteAt(i+2)))
	return size, r != badEscape && (!noOctal || !octal)
}

// scanTemplateText scans from the current ` or } to the next ${ or `, and makes that the current token.
func (p *Parser) scanTemplateText(tagged bool) (last bool) {
	src := p.src
	for i := p.end; i < len(src); i++ {
		switch c := src[i]; {
		case c == '`':
			p.start, p.end = i, i+1
			return true
		case c == '$' && p.byteAt(i+1) == '{':
			p.start, p.end = i, i+2
			return false
		case c == '\\':
			if _, ok := p.checkEscape(i, true); !ok && !tagged {
				p.fail(i, invalidEscape)
				return true
			}
			i++
		}
	}
	p.fail(p.start, "this template literal is never closed")
	return true
}

// rescanRegExp extends the current / or /= to a regular expression.
func (p *Parser) rescanRegExp() {
	inClass, escaped := false, false
	for i, r := range p.src[p.start+1:] {
		if isLineBreak(r) {
			break
		}
		switch {
		case escaped || r == '\\':
			escaped = !escaped
		case r == '[' || r == ']':
			inClass = r == '['
		case r == '/' && !inClass:
			p.scanRegExpFlags(p.start + i + 2)
			return
		}
	}
	p.fail(p.start, "this regular expression is never closed")
}

func (p *Parser) scanRegExpFlags(start int) {
	for p.end = start; nameBytes[p.byteAt(p.end)] != 0; p.end++ {
		flag, before := p.src[p.end:p.end+1], p.src[start:p.end]
		if !strings.Contains("dgimsuvy", flag) || strings.Contains(before, flag) ||
			strings.Contains("uv", flag) && strings.ContainsAny(before, "uv") {
			p.fail(p.end, "this regular expression flag is unknown, repeated or in conflict with another")
			return
		}
	}
}

func (p *Parser) scanNumber() {
	p.set(tNumber, 0)
	var valid bool
	integer := true
	switch base := radix(p.src[p.start:]); {
	case base != 10:
		p.end += 2
		valid = p.skipDigits(base)
	case p.src[p.start] == '0' && (isDigit(p.byteAt(p.start+1)) || p.byteAt(p.start+1) == '_'):
		p.skipDigits(10)
		valid, integer = !p.in(strict) && !strings.Contains(p.text(), "_"), false
		if strings.ContainsAny(p.text(), "89") {
			valid = p.skipFraction() && valid
		}
	default:
		p.skipDigits(10)
		digitsEnd := p.end
		valid = p.skipFraction()
		integer = p.end == digitsEnd
	}
	if integer && p.byteAt(p.end) == 'n' {
		p.tok = tBigInt
		p.end++
	}
	if !valid || nameBytes[p.byteAt(p.end)] != 0 {
		p.fail(p.start, "this number is not well formed")
	}
}

// skipFraction skips a number's fraction and exponent, if any, and reports whether they are well formed.
func (p *Parser) skipFraction() bool {
	if p.byteAt(p.end) == '.' {
		p.end++
		p.skipDigits(10)
	}
	if p.byteAt(p.end)|0x20 != 'e' {
		return true
	}
	if p.end++; p.byteAt(p.end) == '+' || p.byteAt(p.end) == '-' {
		p.end++
	}
	return p.skipDigits(10)
}

// skipDigits skips digits and the separators between them, and reports whether there were any.
func (p *Parser) skipDigits(base int) bool {
	start := p.end
	for digitValue(p.byteAt(p.end)) < base {
		if p.end++; p.byteAt(p.end) == '_' && digitValue(p.byteAt(p.end+1)) < base {
			p.end++
		}
	}
	return p.end > start
}
