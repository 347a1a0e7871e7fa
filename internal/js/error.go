package js

import (
	"strconv"
	"strings"
)

// An Error is the first syntax error in a text. It is the only kind of error that a Parser returns.
type Error struct {
	Offset  int // in bytes, into the whole text
	Message string
	TooDeep bool // the text passed the limit on nesting or on chains
}

func (e *Error) Error() string { return e.Message }

// A failure is an error whose message is not put together yet, since back-tracking drops most of them.
type failure struct {
	offset  int
	message string
	// subject is the text that the message is about; expected is what should have been there.
	subject, expected string
	final             bool // a limit was passed, which back-tracking does not undo
	tooDeep           bool
}

const maxSubject = 40

func (f failure) String() string {
	message := f.message
	if f.subject != "" {
		message += " " + strconv.Quote(strings.ToValidUTF8(f.subject[:min(len(f.subject), maxSubject)], ""))
	}
	if f.expected != "" {
		message += ", expected " + strconv.Quote(f.expected)
	}
	return message
}

func (p *Parser) failed() bool { return p.failure.message != "" }

func (p *Parser) raise(f failure) {
	if !p.failed() {
		p.failure = f
		p.failure.offset = min(f.offset, len(p.src))
	}
	p.tok, p.start, p.end = tEOF, len(p.src), len(p.src)
}

func (p *Parser) fail(offset int, message string) { p.raise(failure{offset: offset, message: message}) }

func (p *Parser) failAt(n *Node, message string) { p.fail(int(n.Start), message) }

// failName reports an error whose message ends in the name of n.
func (p *Parser) failName(n *Node, message string) {
	p.raise(failure{offset: int(n.Start), message: message, subject: n.Text})
}

func (p *Parser) abort(message string) {
	p.raise(failure{offset: p.start, message: message, final: true})
}

func (p *Parser) abortDeep(message string) {
	p.raise(failure{offset: p.start, message: message, final: true, tooDeep: true})
}

func (p *Parser) unexpected() { p.expected("") }

func (p *Parser) expected(what string) {
	message := "unexpected"
	if p.tok == tEOF {
		message = "unexpected end of code"
	}
	p.raise(failure{offset: p.start, message: message, subject: p.text(), expected: what})
}
