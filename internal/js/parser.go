package js

// Options choose the language.
type Options struct {
	TS  bool
	JSX bool
}

// An Error is the first syntax error in a text. It is the only kind of error that a Parser returns.
type Error struct {
	Offset  int // in bytes, into the whole text
	Message string
}

func (e *Error) Error() string { return e.Message }

// A Parser parses any number of texts, and owns their nodes until Reset. Its zero value is ready;
// it is not safe for concurrent use. Each method parses src[start:end] and gives offsets into src.
type Parser struct{}

// Program parses a module.
func (p *Parser) Program(src string, start, end int, opts Options) (*Node, error) {
	return nil, &Error{}
}

// Expression parses one expression, which may be a sequence.
func (p *Parser) Expression(src string, start, end int, opts Options) (*Node, error) {
	return nil, &Error{}
}

// Params parses a function's parameters, written without parentheses, into a Params node.
func (p *Parser) Params(src string, start, end int, opts Options) (*Node, error) {
	return nil, &Error{}
}

// Statements parses the statements of an event handler into a Program.
func (p *Parser) Statements(src string, start, end int, opts Options) (*Node, error) {
	return nil, &Error{}
}

// Comments returns the comments of the text that was parsed last. They stay valid until Reset.
func (p *Parser) Comments() Comments { return nil }

// Reset takes back every node that the parser has returned, to use their memory again.
func (p *Parser) Reset() {}
