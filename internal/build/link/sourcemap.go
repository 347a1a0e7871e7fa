package link

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/text/sourcemap"
)

// A mapping is esbuild's source map, with each segment's offset in the output.
type mapping struct {
	*sourcemap.Map
	offsets []int32
}

// readMapping decodes the map of code, which is in folder. The names of files become absolute paths.
func readMapping(encoded []byte, code, folder string) (*mapping, error) {
	decoded, err := sourcemap.Decode(encoded)
	if err != nil {
		return nil, err
	}
	for i := range decoded.Sources {
		source := &decoded.Sources[i]
		source.Text = strings.TrimSuffix(source.Text, keeperImport)
		if first, _, _ := strings.Cut(source.Name, "/"); !strings.Contains(first, ":") && !filepath.IsAbs(source.Name) {
			source.Name = filepath.Join(folder, source.Name)
		}
	}
	lines := sourcemap.NewLines(code)
	offsets := make([]int32, len(decoded.Segments))
	for i, segment := range decoded.Segments {
		offsets[i] = lines.Offset(segment.GeneratedLine, segment.GeneratedColumn)
	}
	return &mapping{decoded, offsets}, nil
}

// A tracker moves the segments of esbuild's map along as a chunk is printed.
type tracker struct {
	*mapping
	next   int // the first segment that is not dealt with
	placed []placedSegment
}

type placedSegment struct {
	offset  int32 // in the chunk
	segment int32 // or sourcemap.Unmapped
	name    string
}

// seek goes to where a part starts.
func (t *tracker) seek(offset int32) {
	t.next, _ = slices.BinarySearch(t.offsets, offset)
}

// copied notes that the output's bytes from..to are now at the chunk's offset. Of the segments of text that was left out
// before them, the last one counts.
func (t *tracker) copied(from, to int32, offset int) {
	for ; t.next < len(t.offsets) && t.offsets[t.next] < to; t.next++ {
		t.place(placedSegment{offset: int32(offset) + max(t.offsets[t.next]-from, 0), segment: int32(t.next)})
	}
}

// replaced notes that other text for the output's bytes from..to starts at the chunk's offset. name is what a variable
// was called.
func (t *tracker) replaced(from, to int32, offset int, name string) {
	t.copied(from, from+1, offset)
	if last := len(t.placed) - 1; last >= 0 && int(t.placed[last].offset) == offset {
		t.placed[last].name = name
	}
	for t.next < len(t.offsets) && t.offsets[t.next] < to {
		t.next++
	}
}

// unmapped notes that the linker's own code starts at the chunk's offset.
func (t *tracker) unmapped(offset int) {
	if last := len(t.placed) - 1; last >= 0 && t.placed[last].segment != sourcemap.Unmapped {
		t.place(placedSegment{offset: int32(offset), segment: sourcemap.Unmapped})
	}
}

func (t *tracker) place(segment placedSegment) {
	if last := len(t.placed) - 1; last >= 0 && t.placed[last].offset == segment.offset {
		t.placed = t.placed[:last]
	}
	t.placed = append(t.placed, segment)
}

// finish returns the map of the chunk's code.
func (t *tracker) finish(code string) *sourcemap.Map {
	result := &sourcemap.Map{Segments: make([]sourcemap.Segment, len(t.placed))}
	lines := sourcemap.NewLines(code)
	sources, names := map[int32]int32{}, map[string]int32{}
	for i, placed := range t.placed {
		segment := sourcemap.Segment{Source: sourcemap.Unmapped, Name: sourcemap.Unmapped}
		if placed.segment != sourcemap.Unmapped {
			segment = t.Segments[placed.segment]
		}
		segment.GeneratedLine, segment.GeneratedColumn = lines.Position(placed.offset)
		if segment.Source != sourcemap.Unmapped {
			segment.Source = intern(sources, segment.Source, &result.Sources, t.Sources[segment.Source])
			if segment.Name != sourcemap.Unmapped {
				placed.name = t.Names[segment.Name]
			}
			if placed.name != "" {
				segment.Name = intern(names, placed.name, &result.Names, placed.name)
			}
		}
		result.Segments[i] = segment
	}
	return result
}

// intern returns the index in list of the item for a key, which it adds the first time.
func intern[K comparable, T any](indexes map[K]int32, key K, list *[]T, item T) int32 {
	index, ok := indexes[key]
	if !ok {
		index = int32(len(*list))
		indexes[key], *list = index, append(*list, item)
	}
	return index
}
