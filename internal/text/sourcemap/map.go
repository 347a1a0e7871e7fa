package sourcemap

import "sort"

// A Map is a version 3 source map, decoded. Unlike a []Mapping it may have several sources.
type Map struct {
	Sources  []Source
	Names    []string
	Segments []Segment // in order of generated line and column
}

// A Source is a file that a Map points into.
type Source struct {
	Name string
	Text string // empty when the map does not carry it
}

// A Segment is one entry of a Map. Lines and UTF-16 columns count from 0.
type Segment struct {
	GeneratedLine, GeneratedColumn int32

	Source       int32 // index in Sources, or Unmapped
	Line, Column int32
	Name         int32 // index in Names, or Unmapped
}

// New makes the Map of text that was generated from one source.
func New(generated string, mappings []Mapping, source Source) *Map {
	to, from := NewLines(generated), NewLines(source.Text)
	segments := make([]Segment, len(mappings))
	for i, m := range mappings {
		segments[i] = segmentOf(m, to, from)
	}
	return &Map{Sources: []Source{source}, Segments: segments}
}

func segmentOf(m Mapping, to, from *Lines) Segment {
	s := Segment{Source: Unmapped, Name: Unmapped}
	s.GeneratedLine, s.GeneratedColumn = to.Position(m.Generated)
	if m.Original != Unmapped {
		s.Source = 0
		s.Line, s.Column = from.Position(m.Original)
	}
	return s
}

// Mappings is the reverse of New: it gives byte offsets from generated into original, the text of Sources[source].
// What comes from other sources is Unmapped.
func (m *Map) Mappings(generated string, source int, original string) []Mapping {
	to, from := NewLines(generated), NewLines(original)
	out := make([]Mapping, len(m.Segments))
	for i, s := range m.Segments {
		out[i] = Mapping{to.Offset(s.GeneratedLine, s.GeneratedColumn), Unmapped}
		if int(s.Source) == source {
			out[i].Original = from.Offset(s.Line, s.Column)
		}
	}
	return out
}

// Find returns the segment that covers a generated line and column, if that text has a source.
func (m *Map) Find(line, column int32) (Segment, bool) {
	i := sort.Search(len(m.Segments), func(i int) bool {
		s := &m.Segments[i]
		return s.GeneratedLine > line || s.GeneratedLine == line && s.GeneratedColumn > column
	}) - 1
	if i < 0 || m.Segments[i].GeneratedLine != line || m.Segments[i].Source == Unmapped {
		return Segment{Source: Unmapped, Name: Unmapped}, false
	}
	return m.Segments[i], true
}

// Through returns m with Sources[source], which was itself generated, traced back through its map, earlier.
func (m *Map) Through(source int, earlier *Map) *Map {
	out := &Map{Segments: make([]Segment, len(m.Segments))}
	out.Sources = append(out.Sources, m.Sources[:source]...)
	out.Sources = append(out.Sources, m.Sources[source+1:]...)
	firstSource, firstName := int32(len(out.Sources)), int32(len(m.Names))
	out.Sources = append(out.Sources, earlier.Sources...)
	out.Names = append(append(out.Names, m.Names...), earlier.Names...)

	for i, s := range m.Segments {
		if int(s.Source) > source {
			s.Source--
		} else if int(s.Source) == source {
			found, ok := earlier.Find(s.Line, s.Column)
			s.Source, s.Line, s.Column = Unmapped, found.Line, found.Column
			if ok {
				s.Source = firstSource + found.Source
			}
			if found.Name != Unmapped {
				s.Name = firstName + found.Name
			}
		}
		out.Segments[i] = s
	}
	return out
}
