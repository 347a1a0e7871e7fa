package core

import (
	"strings"
)

// The classes of bytes that the parser tells apart.
const (
	IsWhitespace = 1 << iota
	endsTagName
	endsAttributeName
	notInName
	isShorthand

	space = IsWhitespace | endsTagName | endsAttributeName
)

var charClass = [256]uint8{
	' ': space, '\t': space, '\n': space, '\f': space, '\r': space,
	'/': endsTagName | endsAttributeName, '>': endsTagName | endsAttributeName, '=': endsAttributeName,
	'"': notInName, '\'': notInName, '<': notInName,
	':': isShorthand, '.': isShorthand, '@': isShorthand, '#': isShorthand,
}

func isSpace(c byte) bool { return charClass[c]&IsWhitespace != 0 }

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func skipSpace(s string, at int) int {
	for at < len(s) && isSpace(s[at]) {
		at++
	}
	return at
}

func isAllSpace(s string) bool { return skipSpace(s, 0) == len(s) }

// trimSpace also tells how much it took from the start.
func trimSpace(s string) (trimmed string, offset int) {
	offset = skipSpace(s, 0)
	end := len(s)
	for end > offset && isSpace(s[end-1]) {
		end--
	}
	return s[offset:end], offset
}

func trimFirstNewline(s string) string {
	if rest, found := strings.CutPrefix(s, "\r\n"); found {
		return rest
	}
	return strings.TrimPrefix(s, "\n")
}

// indexFrom finds c in s from an offset on, or else returns len(s).
func indexFrom(s string, from int, c byte) int {
	if i := strings.IndexByte(s[from:], c); i >= 0 {
		return from + i
	}
	return len(s)
}

// condense applies Vue's rules for white space to a list of siblings, in place.
func (p *parser) condense(nodes []*Node) []*Node {
	kept := nodes[:0]
	for i, n := range nodes {
		switch {
		case n.Type != Text:
		case p.inPre > 0:
			n.Content = strings.ReplaceAll(n.Content, "\r\n", "\n")
		case isAllSpace(n.Content):
			if i == 0 || i == len(nodes)-1 || !p.opts.PreserveWhitespace && isLayout(kept[len(kept)-1], n, nodes[i+1]) {
				continue
			}
			n.Content = " "
		case !p.opts.PreserveWhitespace:
			n.Content = p.condenseText(n.Content)
		}
		kept = append(kept, n)
	}
	return kept
}

// isLayout reports white space that only lays out the source: beside a comment, or a line break between elements.
func isLayout(before, gap, after *Node) bool {
	if before.Type == Interpolation || after.Type == Interpolation {
		return false
	}
	return before.Type == Comment || after.Type == Comment || gap.Content != "" && gap.Content[0] == '\n' || strings.ContainsAny(gap.Content, "\n\r")
}

// condenseText turns each run of white space into one space.
func (a *Arena) condenseText(s string) string {
	at := 0
	for at < len(s) && (!isSpace(s[at]) || s[at] == ' ' && (at+1 == len(s) || !isSpace(s[at+1]))) {
		at++
	}
	if at == len(s) {
		return s
	}
	out := append(a.Room(len(s)), s[:at]...)
	for at < len(s) {
		if isSpace(s[at]) {
			out, at = append(out, ' '), skipSpace(s, at)
		} else {
			out, at = append(out, s[at]), at+1
		}
	}
	return a.Keep(out)
}
