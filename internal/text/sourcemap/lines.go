package sourcemap

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/esvue/esvue/internal/text/swar"
)

// Lines converts between byte offsets and the lines and UTF-16 columns of one text, both counted from 0.
// It is not safe for concurrent use.
type Lines struct {
	text   string
	starts []int32
	extra  []int32 // the offsets of the bytes that add no UTF-16 unit

	// The last look-up's line, which is usually the next one's too. In text[start:plainEnd] a byte is a unit.
	line            int
	start, plainEnd int32
}

// NewLines indexes text. As in JavaScript, LF, CR, CRLF, U+2028 and U+2029 each end a line.
func NewLines(text string) *Lines {
	l := new(Lines)
	l.index(text)
	return l
}

// index starts on another text, in the memory of the last.
func (l *Lines) index(text string) {
	*l = Lines{text: text, starts: append(l.starts[:0], 0), extra: l.extra[:0]}
	at := 0
	for ; at+swar.Size <= len(text); at += swar.Size {
		word := swar.Load(text[at:])
		for found := word.Equal('\n') | word.Equal('\r') | word.NotASCII(); found != 0; found = found.Rest() {
			l.note(at + found.First())
		}
	}
	for ; at < len(text); at++ {
		l.note(at)
	}
}

// note records what the byte at i means for lines and columns.
func (l *Lines) note(i int) {
	text := l.text
	switch c := text[i]; {
	case c == '\n', c == '\r' && !strings.HasPrefix(text[i+1:], "\n"):
		l.starts = append(l.starts, int32(i+1))
	case utf8.RuneStart(c), i > 0 && text[i-1] >= 0xF0: // the latter stands for the second half of a surrogate pair
	default:
		l.extra = append(l.extra, int32(i))
		if before := text[:i+1]; strings.HasSuffix(before, "\u2028") || strings.HasSuffix(before, "\u2029") {
			l.starts = append(l.starts, int32(i+1))
		}
	}
}

func (l *Lines) unitsBefore(offset int32) int32 {
	extra, _ := slices.BinarySearch(l.extra, offset)
	return offset - int32(extra)
}

func (l *Lines) endOf(line int) int32 {
	if line+1 < len(l.starts) {
		return l.starts[line+1] - 1
	}
	return int32(len(l.text))
}

// Position finds the line and column of a byte offset, which it clamps to the text.
func (l *Lines) Position(offset int32) (line, column int32) {
	if offset < l.start || offset >= l.plainEnd {
		if offset = l.seek(offset); offset >= l.plainEnd {
			return int32(l.line), l.unitsBefore(offset) - l.unitsBefore(l.start)
		}
	}
	return int32(l.line), offset - l.start
}

func (l *Lines) seek(offset int32) (clamped int32) {
	offset = min(max(offset, 0), int32(len(l.text)))
	if offset > l.endOf(l.line) {
		l.line++
	}
	if offset < l.starts[l.line] || offset > l.endOf(l.line) {
		next, _ := slices.BinarySearch(l.starts, offset+1)
		l.line = next - 1
	}
	l.start, l.plainEnd = l.starts[l.line], l.endOf(l.line)+1
	if len(l.extra) > 0 {
		if i, _ := slices.BinarySearch(l.extra, l.start); i < len(l.extra) {
			l.plainEnd = min(l.plainEnd, l.extra[i])
		}
	}
	return offset
}

// Offset finds the byte at a line and column, which it clamps to the text and the line.
func (l *Lines) Offset(line, column int32) int32 {
	if int(line) >= len(l.starts) {
		return int32(len(l.text))
	}
	line, column = max(line, 0), max(column, 0)
	start, end := l.starts[line], l.endOf(int(line))
	if len(l.extra) == 0 {
		return start + min(column, end-start)
	}
	want := l.unitsBefore(start) + min(column, end-start)
	// The character at the column is the first that takes the count past it.
	offset := start + int32(sort.Search(int(end-start), func(i int) bool { return l.unitsBefore(start+int32(i)+1) > want }))
	if offset > start && l.text[offset-1] >= 0xF0 {
		offset-- // the column is between the halves of a pair
	}
	return offset
}
