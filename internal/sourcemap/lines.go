package sourcemap

import (
	"encoding/binary"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"
)

// Lines converts between byte offsets and the lines and UTF-16 columns of one text, both counted from 0.
// It is not safe for concurrent use.
type Lines struct {
	text   string
	starts []int32

	// The last look-up's line, text[start:end], which is usually the next one's too.
	line       int
	start, end int32

	// units[i] is the number of UTF-16 code units before byte i*stride, so that a column on a long line takes no long
	// count. It is nil for ASCII text, where a byte is a unit.
	units []int32
}

const stride = 16

// NewLines indexes text. As in JavaScript, LF, CR, CRLF, U+2028 and U+2029 each end a line.
func NewLines(text string) *Lines {
	l := &Lines{text: text, starts: make([]int32, 1, strings.Count(text, "\n")+1)}
	ascii := isASCII(text)
	l.addStarts("\n")
	if strings.Count(text, "\r") > strings.Count(text, "\r\n") || !ascii && (strings.Contains(text, "\u2028") || strings.Contains(text, "\u2029")) {
		l.addStarts("\r")
		l.addStarts("\u2028")
		l.addStarts("\u2029")
		slices.Sort(l.starts)
	}
	if !ascii {
		l.units = make([]int32, len(text)/stride+1)
		for i := 1; i < len(l.units); i++ {
			l.units[i] = l.units[i-1] + countUnits(text[(i-1)*stride:i*stride])
		}
	}
	return l
}

func (l *Lines) addStarts(lineEnd string) {
	for at := 0; ; {
		i := strings.Index(l.text[at:], lineEnd)
		if i < 0 {
			return
		}
		if at += i + len(lineEnd); lineEnd != "\r" || !strings.HasPrefix(l.text[at:], "\n") {
			l.starts = append(l.starts, int32(at))
		}
	}
}

func isASCII(text string) bool {
	var all uint64
	for ; len(text) >= 8; text = text[8:] {
		all |= binary.LittleEndian.Uint64([]byte(text[:8]))
	}
	for i := range len(text) {
		all |= uint64(text[i])
	}
	return all&0x8080808080808080 == 0
}

// countUnits counts by leading bytes, so text may begin or end in the middle of a character.
func countUnits(text string) (n int32) {
	if isASCII(text) {
		return int32(len(text))
	}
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

func (l *Lines) endOf(line int) int32 {
	if line+1 < len(l.starts) {
		return l.starts[line+1] - 1
	}
	return int32(len(l.text))
}

// Position finds the line and column of a byte offset, which it clamps to the text.
func (l *Lines) Position(offset int32) (line, column int32) {
	if offset < l.start || offset >= l.end {
		offset = l.seek(offset)
	}
	if l.units == nil {
		return int32(l.line), offset - l.start
	}
	return int32(l.line), l.unitsBefore(offset) - l.unitsBefore(l.start)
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
	l.start, l.end = l.starts[l.line], l.endOf(l.line)+1
	return offset
}

// Offset finds the byte at a line and column, which it clamps to the text and the line.
func (l *Lines) Offset(line, column int32) int32 {
	if int(line) >= len(l.starts) {
		return int32(len(l.text))
	}
	line, column = max(line, 0), max(column, 0)
	start, end := l.starts[line], l.endOf(int(line))
	if l.units == nil {
		return start + min(column, end-start)
	}
	want := l.unitsBefore(start) + min(column, end-start)
	// The character at the column is the first that takes the count past it.
	return start + int32(sort.Search(int(end-start), func(i int) bool { return l.unitsBefore(start+int32(i)+1) > want }))
}
