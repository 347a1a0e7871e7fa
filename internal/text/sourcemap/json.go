package sourcemap

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/esvue/esvue/internal/js"
)

// document is a Map as JSON has it.
type document struct {
	SourceRoot     string    `json:"sourceRoot"`
	Sources        []string  `json:"sources"`
	SourcesContent []*string `json:"sourcesContent"`
	Names          []string  `json:"names"`
	Mappings       string    `json:"mappings"`
}

// JSON encodes the map.
func (m *Map) JSON() []byte {
	e := newEncoder(m.Sources, m.Names, len(m.Segments))
	for _, s := range m.Segments {
		e.add(s)
	}
	return e.finish()
}

var linePairs = sync.Pool{New: func() any { return new([2]Lines) }}

// Encode is New(generated, mappings, source).JSON(), without the Map in between.
func Encode(generated string, mappings []Mapping, source Source) []byte {
	e := newEncoder([]Source{source}, nil, len(mappings))
	pair := linePairs.Get().(*[2]Lines)
	defer linePairs.Put(pair)
	to, from := &pair[0], &pair[1]
	to.index(generated)
	from.index(source.Text)
	for len(mappings) > 0 {
		first := mappings[0]
		e.add(segmentOf(first, to, from))
		count := 1
		if first.Original != Unmapped {
			count += e.addCopied(first, mappings[1:], min(to.plainEnd-first.Generated, from.plainEnd-first.Original))
		}
		mappings = mappings[count:]
	}
	return e.finish()
}

// URL returns a map's JSON as a data URL, for a sourceMappingURL comment.
func URL(encoded []byte) string {
	return "data:application/json;base64," + base64.StdEncoding.EncodeToString(encoded)
}

// Decode reads a version 3 map. Its sourceRoot becomes part of each source's name.
func Decode(data []byte) (*Map, error) {
	var doc document
	if err := json.Unmarshal(data, &doc); err != nil {
		return nil, fmt.Errorf("source map: %w", err)
	}
	if doc.SourceRoot != "" && !strings.HasSuffix(doc.SourceRoot, "/") {
		doc.SourceRoot += "/"
	}
	m := &Map{Names: doc.Names, Sources: make([]Source, len(doc.Sources))}
	for i, name := range doc.Sources {
		m.Sources[i].Name = doc.SourceRoot + name
		if i < len(doc.SourcesContent) && doc.SourcesContent[i] != nil {
			m.Sources[i].Text = *doc.SourcesContent[i]
		}
	}
	if !m.decodeSegments(doc.Mappings) {
		return nil, errors.New(`source map: "mappings" is malformed`)
	}
	slices.SortStableFunc(m.Segments, func(a, b Segment) int {
		return cmp.Or(cmp.Compare(a.GeneratedLine, b.GeneratedLine), cmp.Compare(a.GeneratedColumn, b.GeneratedColumn))
	})
	return m, nil
}

// An encoder writes a map's JSON into one buffer. Through encoding/json that would take longer than compiling.
type encoder struct {
	out  []byte
	last Segment // each field is written as its change from here
}

func newEncoder(sources []Source, names []string, segments int) encoder {
	size := 256 + 6*segments
	for _, source := range sources {
		size += len(source.Name) + len(source.Text)*9/8
	}
	out := append(make([]byte, 0, size), `{"version":3,"sources":[`...)
	for _, source := range sources {
		out = js.AppendQuoted(js.AppendComma(out), source.Name)
	}
	out = append(out, `],"sourcesContent":[`...)
	for _, source := range sources {
		if source.Text == "" {
			out = append(js.AppendComma(out), "null"...)
		} else {
			out = js.AppendQuoted(js.AppendComma(out), source.Text)
		}
	}
	out = append(out, `],"names":[`...)
	for _, name := range names {
		out = js.AppendQuoted(js.AppendComma(out), name)
	}
	return encoder{out: append(out, `],"mappings":"`...)}
}

func (e *encoder) add(s Segment) {
	out, last := e.out, &e.last
	if s.GeneratedLine == last.GeneratedLine && out[len(out)-1] != '"' {
		out = append(out, ',')
	}
	for ; last.GeneratedLine < s.GeneratedLine; last.GeneratedLine++ {
		out, last.GeneratedColumn = append(out, ';'), 0
	}
	out, last.GeneratedColumn = appendVLQ(out, s.GeneratedColumn-last.GeneratedColumn), s.GeneratedColumn
	if s.Source != Unmapped {
		out, last.Source = appendVLQ(out, s.Source-last.Source), s.Source
		out, last.Line = appendVLQ(out, s.Line-last.Line), s.Line
		out, last.Column = appendVLQ(out, s.Column-last.Column), s.Column
		if s.Name != Unmapped {
			out, last.Name = appendVLQ(out, s.Name-last.Name), s.Name
		}
	}
	e.out = out
}

// addCopied adds the mappings that follow first in short, equal steps through both texts, and returns their number. That is
// most of a script's, and they need no look-ups: for room bytes after first, both texts go on in ASCII on the same line.
func (e *encoder) addCopied(first Mapping, rest []Mapping, room int32) (count int) {
	out, done := e.out, int32(0)
	for _, m := range rest {
		distance := m.Generated - first.Generated
		step := uint32(distance - done)
		if distance >= room || m.Original-first.Original != distance || step >= vlqMore/2 {
			break
		}
		digit := digits[step<<1]
		out, done = append(out, ',', digit, 'A', 'A', digit), distance
		count++
	}
	e.out = out
	e.last.GeneratedColumn += done
	e.last.Column += done
	return count
}

func (e *encoder) finish() []byte { return append(e.out, `"}`...) }

func (m *Map) decodeSegments(text string) (ok bool) {
	var last Segment
	fields := [...]*int32{&last.GeneratedColumn, &last.Source, &last.Line, &last.Column, &last.Name}
	for line := range strings.SplitSeq(text, ";") {
		for rest := range strings.SplitSeq(line, ",") {
			n := 0
			for ; rest != "" && n < len(fields); n++ {
				var change int32
				if change, rest, ok = cutVLQ(rest); !ok {
					return false
				}
				if *fields[n] += change; *fields[n] < 0 {
					return false
				}
			}
			s := last
			if n < 4 {
				s.Source, s.Line, s.Column = Unmapped, 0, 0
			}
			if n < 5 {
				s.Name = Unmapped
			}
			if rest != "" || n == 2 || n == 3 || int(s.Source) >= len(m.Sources) || int(s.Name) >= len(m.Names) {
				return false
			}
			if n > 0 {
				m.Segments = append(m.Segments, s)
			}
		}
		last.GeneratedLine++
		last.GeneratedColumn = 0
	}
	return true
}

const (
	digits   = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	vlqBits  = 5
	vlqMore  = 1 << vlqBits
	vlqValue = vlqMore - 1
)

func appendVLQ(out []byte, n int32) []byte {
	v := uint32(n) << 1
	if n < 0 {
		v = uint32(-n)<<1 | 1
	}
	for ; v >= vlqMore; v >>= vlqBits {
		out = append(out, digits[v&vlqValue|vlqMore])
	}
	return append(out, digits[v])
}

func cutVLQ(text string) (n int32, rest string, ok bool) {
	var v uint32
	for i := 0; i < len(text) && i*vlqBits < 32; i++ {
		digit := strings.IndexByte(digits, text[i])
		if digit < 0 {
			break
		}
		v |= uint32(digit&vlqValue) << (i * vlqBits)
		if digit&vlqMore == 0 {
			if n = int32(v >> 1); v&1 != 0 {
				n = -n
			}
			return n, text[i+1:], true
		}
	}
	return 0, "", false
}
