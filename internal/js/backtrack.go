package js

// A checkpoint is a place that the parser can go back to.
type checkpoint struct {
	cursor
	comments, looseDefaults int
	failed                  bool
}

func (p *Parser) mark() checkpoint {
	return checkpoint{p.cursor, len(p.comments), p.looseDefaults, p.failed()}
}

// rewind goes back to c, and forgets an error since then.
func (p *Parser) rewind(c checkpoint) {
	if c.failed || p.failure.final {
		return
	}
	reached := p.end
	if p.failed() {
		reached, p.failure = p.failure.offset, failure{}
	}
	p.cursor, p.comments, p.looseDefaults = c.cursor, p.comments[:c.comments], c.looseDefaults
	if p.rereads -= max(reached-c.end, 0); p.rereads < 0 {
		p.abort("the code is too ambiguous to parse: add parentheses around its arrow functions and comparisons")
	}
}

// A guess is what the parser tries to read where the grammar is ambiguous.
type guess uint8

const (
	guessTypeArguments guess = iota
	guessGenericArrow
	guessReturnType
	guessReturnTypeBeforeColon
	guessConstraint
)

type attempt struct {
	guess  guess
	offset int
}

// try runs parse, and goes back unless that succeeds and returns true. A speculation that fails inside
// another is remembered, since the parser will come by again.
func (p *Parser) try(g guess, parse func() bool) bool {
	c := p.mark()
	if p.deadEnds != nil && p.deadEnds[attempt{g, c.start}] {
		return false
	}
	p.speculating++
	ok := parse() && !p.failed()
	p.speculating--
	if !ok {
		p.noteDeadEnd(attempt{g, c.start})
		p.rewind(c)
	}
	return ok
}

func (p *Parser) noteDeadEnd(a attempt) {
	if p.speculating > 0 {
		if p.deadEnds == nil {
			p.deadEnds = map[attempt]bool{}
		}
		p.deadEnds[a] = true
	}
}

// lookahead reports what test finds from the next token on, and stays at the current one.
func (p *Parser) lookahead(test func() bool) bool {
	c := p.mark()
	p.next()
	ok := test()
	p.rewind(c)
	return ok
}

// peek returns the token after the current one.
func (p *Parser) peek() cursor {
	c := p.mark()
	p.next()
	ahead := p.cursor
	p.rewind(c)
	return ahead
}
