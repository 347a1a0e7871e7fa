package link

import (
	"strings"
	"unicode/utf8"
)

// A printer writes code, with or without its blanks.
type printer struct {
	out    []byte
	minify bool

	semicolon   bool // one is due, unless a "}" follows
	afterRegExp bool
	afterBlank  bool

	tracker *tracker // nil without source maps
}

type byteClass uint8

const (
	classPunctuation byteClass = iota
	classWord
	classBlank
	classQuote
	classSlash
	classSemicolon
)

var byteClasses = func() (classes [256]byteClass) {
	for c := range classes {
		if c >= utf8.RuneSelf || c == '\\' || strings.IndexByte(laterLetters, byte(c)) >= 0 {
			classes[c] = classWord
		}
	}
	classes[' '], classes['\n'], classes['\t'] = classBlank, classBlank, classBlank
	classes['"'], classes['\''], classes['`'] = classQuote, classQuote, classQuote
	classes['/'], classes[';'] = classSlash, classSemicolon
	return classes
}()

// token writes text as it is, apart from the one before if they would otherwise read as one.
func (p *printer) token(text string) {
	p.separate(text[0])
	p.out = append(p.out, text...)
}

func (p *printer) separate(next byte) {
	if !p.minify {
		return
	}
	if p.semicolon && next != '}' {
		p.out = append(p.out, ';')
	}
	if len(p.out) > 0 && p.wouldJoin(p.out[len(p.out)-1], next) {
		p.out = append(p.out, ' ')
	}
	p.semicolon, p.afterRegExp, p.afterBlank = false, false, false
}

func (p *printer) wouldJoin(last, next byte) bool {
	if byteClasses[next] == classWord {
		return byteClasses[last] == classWord || p.afterRegExp
	}
	if !p.afterBlank {
		return false
	}
	switch last {
	case '+', '/':
		return next == last
	case '-':
		return next == '-' || next == '>' && p.out[len(p.out)-2] == '-' // "-->" opens a comment in a script
	case '<':
		return next == '!' || next == '/' // and so does "<!--"; "</script" ends the script
	}
	return next == '.' && last >= '0' && last <= '9'
}

// code writes the linker's own code, which has no regular expressions and no templates with values.
func (p *printer) code(texts ...string) {
	for _, text := range texts {
		p.copy(text, 0, int32(len(text)), false)
	}
}

// raw writes text that is not for the printer to read.
func (p *printer) raw(text string) {
	if text != "" {
		p.endStatement()
		p.out = append(p.out, text...)
	}
}

func (p *printer) endStatement() {
	if p.semicolon {
		p.out, p.semicolon = append(p.out, ';'), false
	}
}

// verbatim writes text[from:to] as one token. If mapped, the text is esbuild's output.
func (p *printer) verbatim(text string, from, to int32, mapped bool) {
	p.separate(text[from])
	if mapped {
		p.tracker.copied(from, to, len(p.out))
	}
	p.out = append(p.out, text[from:to]...)
}

// copy writes text[from:to], which lies between marks.
func (p *printer) copy(text string, from, to int32, mapped bool) {
	if !p.minify && from < to {
		p.verbatim(text, from, to, mapped)
		return
	}
	for from < to {
		end := from + 1
		switch byteClasses[text[from]] {
		case classBlank:
			p.afterBlank, from = true, end
			continue
		case classSemicolon:
			p.endStatement()
			p.semicolon, from = true, end
			continue
		case classQuote:
			for ; text[end] != text[from]; end++ {
				if text[end] == '\\' {
					end++
				}
			}
			end++
		case classSlash:
			if comment := commentAt(text[from:to]); comment != "" {
				p.comment(comment)
				from += int32(len(comment))
				continue
			}
		default:
			for end < to && byteClasses[text[end]] <= classWord {
				end++
			}
		}
		p.verbatim(text, from, end, mapped)
		from = end
	}
}

func commentAt(text string) string {
	if strings.HasPrefix(text, "/*") {
		return text[:len("/*")+strings.Index(text[len("/*"):], "*/")+len("*/")]
	}
	if strings.HasPrefix(text, "//") {
		line, _, _ := strings.Cut(text, "\n")
		return line
	}
	return ""
}

// comment writes a comment if it is a legal one, which esbuild leaves only between statements.
func (p *printer) comment(text string) {
	if p.afterBlank = true; isLegalComment(text) {
		p.raw(text + "\n")
	}
}
