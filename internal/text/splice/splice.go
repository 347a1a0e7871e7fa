// Package splice edits text by replacing spans of it, and keeps track of where each piece of the result came from.
package splice

import (
	"cmp"
	"slices"
	"sort"

	"github.com/esvue/esvue/internal/base/nocopy"
	"github.com/esvue/esvue/internal/text/sourcemap"
)

// An Editor collects edits to Source, in any order, at byte offsets of the unedited text.
// An edit inside a span that another edit replaces is lost with it.
type Editor struct {
	Source string

	edits  []edit
	sorted bool
}

type edit struct {
	start, end int32
	kind       kind
	text       string
}

// A kind orders the edits that start at one offset.
type kind uint8

const (
	after kind = iota
	before
	replace
)

// Reset forgets all edits and keeps their memory for another source.
func (e *Editor) Reset(source string) {
	clear(e.edits)
	e.Source, e.edits = source, e.edits[:0]
}

// Replace puts text in place of Source[start:end]. With start == end it is InsertBefore.
func (e *Editor) Replace(start, end int32, text string) {
	if start == end {
		e.InsertBefore(start, text)
		return
	}
	e.add(edit{start, end, replace, text})
}

// Remove drops Source[start:end].
func (e *Editor) Remove(start, end int32) { e.Replace(start, end, "") }

// InsertAfter adds text that belongs to what ends at offset. Insertions at one offset keep their order.
func (e *Editor) InsertAfter(offset int32, text string) { e.add(edit{offset, offset, after, text}) }

// InsertBefore adds text that belongs to what starts at offset. Insertions at one offset keep their order.
func (e *Editor) InsertBefore(offset int32, text string) { e.add(edit{offset, offset, before, text}) }

func (e *Editor) add(change edit) {
	e.edits, e.sorted = append(e.edits, change), false
}

// Edited reports whether there are any edits.
func (e *Editor) Edited() bool { return len(e.edits) > 0 }

// Apply returns the edited text and, if asked, its mappings to Source.
func (e *Editor) Apply(mapped bool) (string, []sourcemap.Mapping) {
	out := Buffer{Mapped: mapped, Bytes: make([]byte, 0, len(e.Source)+len(e.Source)/8)}
	e.Write(&out, 0, int32(len(e.Source)))
	return nocopy.String(out.Bytes), out.Mappings
}

// Write adds Source[start:end] to out, with the edits that belong to it. Writing spans in another order moves them.
func (e *Editor) Write(out *Buffer, start, end int32) {
	if !e.sorted {
		slices.SortStableFunc(e.edits, func(a, b edit) int {
			return cmp.Or(int(a.start-b.start), int(a.kind)-int(b.kind), int(b.end-a.end))
		})
		e.sorted = true
	}
	at := start
	for _, change := range e.edits[sort.Search(len(e.edits), func(i int) bool { return e.edits[i].start >= start }):] {
		if change.start > end || change.start == end && change.kind != after && int(end) < len(e.Source) {
			break
		}
		if change.start < at || change.start == start && change.kind == after && start > 0 {
			at = max(at, change.end)
			continue
		}
		out.Copy(e.Source, at, change.start)
		out.WriteAt(change.text, change.start)
		at = change.end
	}
	if at < end {
		out.Copy(e.Source, at, end)
	}
}
