package sourcemap

import (
	"sort"
	"strings"
	"unicode/utf8"
)

// Lines converts between byte offsets and the lines and UTF-16 columns of one text, both counted from 0.
// It is not safe for concurrent use.
type Lines struct {
	text   string
	starts []int32
	line   int // of the last look-up: the next is usually close by

	// units[i] is the number of UTF-16 code units before byte i*stride, so that a column on a long line takes no long
	// count. It is nil for ASCII text, where a byte is a unit.
	units []int32
}

const stride = 16

// NewLines indexes text. As in JavaScript, LF, CR, CRLF, U+2028 and U+2029 each end a line.
func NewLines(text string) *Lines {
	l := &Lines{text: text, starts: make([]int32, 1, strings.Count(text, "\n")+1)}
	ascii := true
	for i := range len(text) {
		switch c := text[i]; {
		case c > '\r' && c < utf8.RuneSelf:
		case c == '\n', c == '\r' && !strings.HasPrefix(text[i+1:], "\n"):
			l.starts = append(l.starts, int32(i+1))
		case c >= utf8.RuneSelf:
			ascii = false
			if strings.HasPrefix(text[i:], "\u2028") || strings.HasPrefix(text[i:], "\u2029") {
				l.starts = append(l.starts, int32(i+3))
			}
		}
	}
	if !ascii {
		l.units = make([]int32, len(text)/stride+1)
		for i := 1; i < len(l.units); i++ {
			l.units[i] = l.units[i-1] + countUnits(text[(i-1)*stride:i*stride])
		}
	}
	return l
}

// countUnits counts by leading bytes, so text may begin or end in the middle of a character.
func countUnits(text string) (n int32) {
	for i := range len(text) {
		if utf8.RuneStart(text[i]) {
			n++
		}
		if text[i] >= 0xF0 {
			n++ // a surrogate pair
		}
	}
	return n
}

func (l *Lines) unitsBefore(offset int32) int32 {
	if l.units == nil {
		return offset
	}
	return l.units[offset/stride] + countUnits(l.text[offset-offset%stride:offset])
}

func (l *Lines) end(line int) int32 {
	if line+1 < len(l.starts) {
		return l.starts[line+1] - 1
	}
	return int32(len(l.text))
}

// Position finds the line and column of a byte offset, which it clamps to the text.
func (l *Lines) Position(offset int32) (line, column int32) {
	offset = min(max(offset, 0), int32(len(l.text)))
	if offset > l.end(l.line) {
		l.line++
	}
	if offset < l.starts[l.line] || offset > l.end(l.line) {
		l.line = sort.Search(len(l.starts), func(i int) bool { return l.starts[i] > offset }) - 1
	}
	return int32(l.line), l.unitsBefore(offset) - l.unitsBefore(l.starts[l.line])
}

// Offset finds the byte at a line and column, which it clamps to the text and the line.
func (l *Lines) Offset(line, column int32) int32 {
	if int(line) >= len(l.starts) {
		return int32(len(l.text))
	}
	line, column = max(line, 0), max(column, 0)
	start, end := l.starts[line], l.end(int(line))
	if l.units == nil {
		return start + min(column, end-start)
	}
	want := l.unitsBefore(start) + min(column, end-start)
	// The character at the column is the first that takes the count past it.
	return start + int32(sort.Search(int(end-start), func(i int) bool { return l.unitsBefore(start+int32(i)+1) > want }))
}
