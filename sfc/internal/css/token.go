package css

import (
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2"
	lex "github.com/tdewolff/parse/v2/css"

	"github.com/esvue/esvue/diag"
)

// A token ends at a byte offset, and starts where the one before it ends.
type token struct {
	kind lex.TokenType
	end  int32
}

// tokenize fills s.tokens, between two tokens of kind ErrorToken that spare every reader a bounds check.
// It departs from the CSS standard where PostCSS does, since that decides what Vue accepts.
func (s *sheet) tokenize() {
	// The spare byte is for the lexer's final NUL.
	s.scratch = append(append(s.scratch[:0], s.source...), 0)
	input := parse.NewInputBytes(s.scratch[:len(s.source)])
	lexer := lex.NewLexer(input)
	at := len(s.source) - len(strings.TrimPrefix(s.source, "\uFEFF"))
	input.Move(at)
	input.Skip()
	s.tokens = append(s.tokens[:0], token{lex.ErrorToken, int32(at)})
	s.closers = s.closers[:0]
	for s.ok() && at < len(s.source) {
		kind, size := s.tryURL(at)
		var data []byte
		if size == 0 {
			kind, data = lexer.Next()
			kind, size = s.amend(kind, at, len(data))
		}
		if size != len(data) {
			input.Move(size - len(data))
			input.Skip()
		}
		if size == 1 { // only such a token is a bracket
			s.nest(kind, at)
		}
		at += size
		s.tokens = append(s.tokens, token{kind, int32(at)})
	}
	s.tokens = append(s.tokens, token{lex.ErrorToken, int32(at)})
}

// tryURL reads "url(…)" as one token, or only its name if a string follows. It spares the lexer, whose search for
// the end of a bad URL would be repeated for each one inside it.
func (s *sheet) tryURL(at int) (kind lex.TokenType, size int) {
	const open = len("url")
	rest := s.source[at:]
	if len(rest) <= open || rest[open] != '(' || !strings.EqualFold(rest[:open], "url") {
		return lex.ErrorToken, 0
	}
	if arg := strings.TrimLeft(rest[open+1:], spaces); arg != "" && isQuote(arg[0]) {
		return lex.IdentToken, open
	}
	return lex.URLToken, s.sizeThrough(at, open, ')', "this url( is never closed")
}

// amend gives the kind and size that we want for the lexer's token at an offset.
func (s *sheet) amend(kind lex.TokenType, at, size int) (lex.TokenType, int) {
	rest := s.source[at:]
	switch kind {
	case lex.FunctionToken:
		return lex.IdentToken, size - 1
	case lex.CustomPropertyNameToken:
		return lex.IdentToken, size
	case lex.UnicodeRangeToken: // the selector u+a
		return lex.IdentToken, 1
	case lex.NumberToken, lex.DimensionToken, lex.PercentageToken:
		if rest[0] == '+' {
			return lex.DelimToken, 1
		}
	case lex.CommentToken:
		if size < len("/**/") || rest[size-2:size] != "*/" {
			s.failAt(at, at+2, "this comment is never closed")
		}
	case lex.StringToken, lex.BadStringToken: // PostCSS lets a string span lines
		return lex.StringToken, s.sizeThrough(at, 0, rest[0], "this string is never closed")
	}
	return kind, size
}

// sizeThrough measures the token at an offset, whose byte at index open is closed by the next unescaped closer.
func (s *sheet) sizeThrough(at, open int, closer byte, unclosed string) int {
	rest := s.source[at:]
	for i := open + 1; i < len(rest); i++ {
		switch rest[i] {
		case '\\':
			i++
		case closer:
			return i + 1
		}
	}
	s.failAt(at, at+open+1, unclosed)
	return len(rest)
}

// nest follows the brackets up to a token, and refuses too many before the rest of the sheet takes any memory.
func (s *sheet) nest(kind lex.TokenType, at int) {
	switch last := len(s.closers) - 1; {
	case kind == lex.LeftParenthesisToken, kind == lex.LeftBracketToken, kind == lex.LeftBraceToken:
		s.closers = append(s.closers, closerOf(kind))
	case last >= 0 && s.closers[last] == kind:
		s.closers = s.closers[:last]
	}
	if len(s.closers) > maxBrackets {
		s.report(codeLimit, diag.Span{Start: int32(at), End: int32(at + 1)}, "brackets are nested deeper than the limit of "+strconv.Itoa(maxBrackets))
	}
}

func isQuote(c byte) bool { return c == '"' || c == '\'' }

// A run is the tokens s.tokens[from:to].
type run struct{ from, to int32 }

func (s *sheet) kind(i int32) lex.TokenType { return s.tokens[i].kind }
func (s *sheet) offset(i int32) int32       { return s.tokens[i-1].end }
func (s *sheet) text(i int32) string        { return s.raw(run{i, i + 1}) }
func (s *sheet) raw(r run) string           { return s.source[s.offset(r.from):s.offset(r.to)] }

// delim gives the character of a one-character token that has no kind of its own, or 0.
func (s *sheet) delim(i int32) byte {
	if s.kind(i) != lex.DelimToken {
		return 0
	}
	return s.source[s.offset(i)]
}

func (s *sheet) isBlank(i int32) bool {
	return s.kind(i) == lex.WhitespaceToken || s.kind(i) == lex.CommentToken
}

// trim drops the spaces and comments at both ends of a run.
func (s *sheet) trim(r run) run {
	for r.to > r.from && s.isBlank(r.to-1) {
		r.to--
	}
	for r.from < r.to && s.isBlank(r.from) {
		r.from++
	}
	return r
}

// isLooseComment reports whether a token is a comment that can go without joining its neighbours.
func (s *sheet) isLooseComment(i int32) bool {
	return s.kind(i) == lex.CommentToken &&
		(s.kind(i-1) == lex.WhitespaceToken || s.kind(i-1) == lex.CommaToken || s.kind(i+1) == lex.WhitespaceToken)
}

// clean gives the text of a run without its loose comments.
func (s *sheet) clean(r run) string {
	if raw := s.raw(r); !strings.Contains(raw, "/*") {
		return raw
	}
	var text strings.Builder
	for i := r.from; i < r.to; i++ {
		if !s.isLooseComment(i) {
			text.WriteString(s.text(i))
		}
	}
	return text.String()
}

// closing finds the parenthesis that matches the one at open, or gives limit.
func (s *sheet) closing(open, limit int32) int32 {
	depth := 0
	for i := open; i < limit; i++ {
		switch s.kind(i) {
		case lex.LeftParenthesisToken:
			depth++
		case lex.RightParenthesisToken:
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return limit
}
