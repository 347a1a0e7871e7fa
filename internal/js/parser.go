package js

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/esvue/esvue/internal/base/slab"
)

// The limits bound the height of a tree, so that neither the parser nor a recursive walk can overflow
// the stack, and the time that back-tracking takes.
const (
	// maxNesting is how deep statements, expressions, patterns, types and JSX elements can nest.
	maxNesting = 2000
	// maxChain is how many operators, calls and member accesses can follow one another in an expression.
	maxChain = 10000
	// A text may be read again this many times over, plus rereadAllowance bytes.
	maxRereads      = 32
	rereadAllowance = 1 << 18
)

// Options choose the language.
type Options struct {
	TS  bool
	JSX bool
	// Ambient reads a declaration file (.d.ts), where everything is as if marked declare. It needs TS.
	Ambient bool
	// Skim checks all the code, but leaves functions' blocks empty, and interfaces and aliases with only their names.
	// The memory of what it drops is used again at once.
	Skim bool
	// MaxChain, if not zero, replaces the limit on chains. A tree past the usual limit must not be walked.
	MaxChain int
}

// A Parser parses any number of texts, and owns their nodes until Reset. Its zero value is ready;
// it is not safe for concurrent use. Each method parses src[start:end] and gives offsets into src.
//
// Only Program reads strict code: as in Vue, the rest are read as parts of a classic script.
type Parser struct {
	// The input.
	src      string // cut off at the end of the range
	ts, jsx  bool
	skim     bool
	maxChain int

	// What back-tracking restores.
	cursor
	comments []Comment
	// looseDefaults counts the {a = 1} that have not turned out to be patterns.
	looseDefaults int
	// failure is the first error. From then on the token is tEOF, so every loop ends and every function
	// returns, with nodes that nobody will see.
	failure failure

	// What each parsing function restores by itself.
	context   context
	nesting   int
	chain     int
	labels    []label
	labelBase int     // where the labels of the current function start
	pending   []*Node // the items of the lists being parsed

	// Back-tracking's own state.
	speculating int
	rereads     int              // how many more bytes may be read again
	deadEnds    map[attempt]bool // the guesses known to be wrong

	nodes       slab.Slab[Node]
	lists       slab.Slab[*Node]
	commentSlab slab.Slab[Comment]
}

// A context says what the code around the current token allows.
type context uint16

const (
	strict context = 1 << iota
	module
	ambient
	inClass
	canAwait
	canYield
	canReturn
	canBreak
	canContinue
	canNewTarget
	canSuper
	canSuperCall
	noArguments // in a class field or a static block

	// inherited is what a function keeps of the context around it; an arrow function keeps lexical too.
	inherited = strict | module | ambient | inClass
	lexical   = canNewTarget | canSuper | canSuperCall | noArguments
)

func (p *Parser) in(c context) bool { return p.context&c != 0 }

// Program parses a module.
func (p *Parser) Program(src string, start, end int, opts Options) (*Node, error) {
	p.begin(src, start, end, opts, strict|module|canAwait)
	return p.conclude(p.parseProgram(start))
}

// Statements parses the statements of an event handler into a Program.
func (p *Parser) Statements(src string, start, end int, opts Options) (*Node, error) {
	p.begin(src, start, end, opts, 0)
	return p.conclude(p.parseProgram(start))
}

// Expression parses one expression, which may be a sequence.
func (p *Parser) Expression(src string, start, end int, opts Options) (*Node, error) {
	p.begin(src, start, end, opts, 0)
	return p.conclude(p.parseExpression(0))
}

// Params parses a function's parameters, written without parentheses, into a Params node.
func (p *Parser) Params(src string, start, end int, opts Options) (*Node, error) {
	p.begin(src, start, end, opts, 0)
	n := p.node(Params, start)
	n.End = int32(end)
	p.parseParamList(n, tEOF, false)
	p.checkDistinctParams(n)
	return p.conclude(n)
}

// TypeDeclaration parses an interface or a type alias, as leniently as a declaration file has it.
func (p *Parser) TypeDeclaration(src string, start, end int) (*Node, error) {
	p.begin(src, start, end, Options{TS: true, Ambient: true}, strict|module|canAwait)
	for p.atWord("declare") {
		p.next()
	}
	if p.atWord("type") {
		return p.conclude(p.parseTypeAlias())
	}
	return p.conclude(p.parseInterface())
}

// Comments returns the comments of the text that was parsed last. They stay valid until Reset.
func (p *Parser) Comments() Comments { return p.commentSlab.Copy(p.comments) }

// Reset takes back every node that the parser has returned, to use their memory again.
func (p *Parser) Reset() {
	p.src, p.failure = "", failure{}
	p.nodes.Reset()
	p.lists.Reset()
	p.commentSlab.Reset()
}

func (p *Parser) begin(src string, start, end int, opts Options, c context) {
	if opts.Ambient {
		c |= ambient
	}
	p.src, p.ts, p.jsx, p.context = src[:end], opts.TS, opts.JSX, c
	p.skim, p.maxChain = opts.Skim, cmp.Or(opts.MaxChain, maxChain)
	p.cursor = cursor{start: start, end: start}
	p.comments, p.looseDefaults, p.failure = p.comments[:0], 0, failure{}
	p.chain, p.rereads, p.deadEnds = 0, rereadAllowance+min(end-start, math.MaxInt/2/maxRereads)*maxRereads, nil
	if end >= math.MaxInt32 {
		p.abort("the text is larger than 2 GB")
	} else if p.in(module) && strings.HasPrefix(p.src[start:], "#!") {
		p.end = p.skipLineComment()
	}
	p.next()
}

func (p *Parser) conclude(root *Node) (*Node, error) {
	if p.tok != tEOF {
		p.unexpected()
	}
	if p.looseDefaults > 0 && !p.failed() {
		Walk(root, func(n, _ *Node) bool {
			if n.Kind == ObjectExpression {
				p.rejectDefaults(n)
			}
			return true
		})
	}
	if p.failed() {
		return nil, &Error{Offset: p.failure.offset, Message: p.failure.String(), TooDeep: p.failure.tooDeep}
	}
	return root, nil
}

// descend enters one level of nesting, and returns what the matching ascend needs.
func (p *Parser) descend() (outerChain int) {
	if p.nesting++; p.nesting > maxNesting {
		p.abortNesting()
	}
	outerChain, p.chain = p.chain, 0
	return outerChain
}

func (p *Parser) abortNesting() {
	p.abortDeep("the code is nested more than " + strconv.Itoa(maxNesting) + " levels deep")
}

func (p *Parser) ascend(outerChain int) {
	p.nesting--
	p.chain = max(p.chain, outerChain)
}

// link starts a node around left. Loops build such chains without descending, so they have their own limit.
func (p *Parser) link(kind Kind, start int, left *Node) *Node {
	if p.chain++; p.chain > p.maxChain {
		p.abortDeep("the code chains more than " + strconv.Itoa(p.maxChain) + " operations")
	}
	n := p.node(kind, start)
	n.Left = left
	return n
}

func (p *Parser) eat(tok token) bool {
	if p.tok != tok {
		return false
	}
	p.next()
	return true
}

func (p *Parser) expect(tok token) {
	p.require(tok)
	p.next()
}

// require fails unless the current token is tok, and stays at it.
func (p *Parser) require(tok token) {
	if p.tok != tok {
		p.expected(spellings[tok])
	}
}

// atWord reports whether the current token is the given contextual keyword.
func (p *Parser) atWord(word string) bool { return p.src[p.start:p.end] == word }

func (p *Parser) eatWord(word string) bool { return p.atWord(word) && p.eat(p.tok) }

func (p *Parser) expectWord(word string) {
	if !p.eatWord(word) {
		p.expected(word)
	}
}

// eatFlag sets flag on n if tok is next.
func (p *Parser) eatFlag(tok token, n *Node, flag Flags) {
	if p.eat(tok) {
		n.Flags |= flag
	}
}

// before reports whether a list that closer ends has more to come.
func (p *Parser) before(closer token) bool { return p.tok != closer && p.tok != tEOF }

// separate takes the comma after an item of n's list, unless closer is next.
func (p *Parser) separate(n *Node, closer token) {
	if p.eat(tComma) {
		if p.tok == closer {
			n.Flags |= TrailingComma
		}
	} else if p.tok != closer {
		p.expected(spellings[closer])
	}
}

// atStatementEnd reports whether a semicolon is next, written or implied.
func (p *Parser) atStatementEnd() bool {
	return p.newline || p.tok == tSemicolon || p.tok == tCloseBrace || p.tok == tEOF
}

// finishStatement takes the semicolon and ends n.
func (p *Parser) finishStatement(n *Node) *Node {
	if !p.eat(tSemicolon) && !p.atStatementEnd() {
		p.unexpected()
	}
	return p.finish(n)
}

func (p *Parser) node(kind Kind, start int) *Node {
	n := p.nodes.New()
	n.Kind, n.Start = kind, int32(start)
	return n
}

// open starts a node at the current token and moves past that.
func (p *Parser) open(kind Kind) *Node {
	n := p.node(kind, p.start)
	p.next()
	return n
}

// finish ends n at the last token taken.
func (p *Parser) finish(n *Node) *Node {
	n.End = int32(p.prevEnd)
	return n
}

// leaf makes a node of the current token.
func (p *Parser) leaf(kind Kind) *Node {
	n := p.nodes.New()
	n.Kind, n.Start, n.End, n.Text = kind, int32(p.start), int32(p.end), p.src[p.start:p.end]
	if p.escaped {
		n.Text = unescape(n.Text)
	}
	p.next()
	return n
}

// invalid fails at the current token, and returns a node to stand in for what was wanted.
func (p *Parser) invalid() *Node {
	p.unexpected()
	return p.node(Invalid, p.start)
}

func (p *Parser) clone(n *Node) *Node {
	twin := p.nodes.New()
	twin.Kind, twin.Start, twin.End, twin.Text = n.Kind, n.Start, n.End, n.Text
	return twin
}

func (p *Parser) push(item *Node) { p.pending = append(p.pending, item) }

// collect returns the items pushed since len(p.pending) was base.
func (p *Parser) collect(base int) []*Node {
	items := p.pending[base:]
	if len(items) == 0 {
		return nil
	}
	list := p.lists.Make(len(items))
	for i, item := range items {
		list[i], items[i] = item, nil
	}
	p.pending = p.pending[:base]
	return list
}

// parseList parses n's comma-separated items, and the closer after them.
func (p *Parser) parseList(n *Node, closer token, parseItem func(*Parser) *Node) *Node {
	base := len(p.pending)
	for p.before(closer) {
		p.push(parseItem(p))
		p.separate(n, closer)
	}
	n.List = p.collect(base)
	p.expect(closer)
	return p.finish(n)
}

// parseSeries parses one or more comma-separated items.
func (p *Parser) parseSeries(parseItem func(*Parser) *Node) []*Node {
	base := len(p.pending)
	for more := true; more; more = p.eat(tComma) {
		p.push(parseItem(p))
	}
	return p.collect(base)
}
