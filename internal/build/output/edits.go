package output

import (
	"cmp"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/sourcemap"
	"github.com/esvue/esvue/internal/splice"
)

// edits are changes to a finished file. Unlike splice's, they move the positions of a map that the file already has,
// and lose none.
type edits struct {
	text    string
	list    []edit
	assets  []string // the paths of the assets that the file refers to
	applied string   // the last result of apply, until the next edit
}

type edit struct {
	start, end int
	text       string
}

func (e *edits) replace(start, end int, text string) {
	e.list, e.applied = append(e.list, edit{start, end, text}), ""
}

func (e *edits) apply() string {
	if len(e.list) == 0 {
		return e.text
	}
	if e.applied != "" {
		return e.applied
	}
	slices.SortStableFunc(e.list, func(a, b edit) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	editor := splice.Editor{Source: e.text}
	for _, edit := range e.list {
		editor.Replace(int32(edit.start), int32(edit.end), edit.text)
	}
	e.applied, _ = editor.Apply(false)
	return e.applied
}

// moveMap turns the map of the text into that of edited, which apply returned, and puts up before its sources' paths.
func (e *edits) moveMap(encoded []byte, edited, up string) ([]byte, error) {
	if len(e.list) == 0 && up == "" {
		return encoded, nil
	}
	decoded, err := sourcemap.Decode(encoded)
	if err != nil {
		return nil, err
	}
	for i, source := range decoded.Sources {
		if !strings.Contains(source.Name, ":") {
			decoded.Sources[i].Name = up + source.Name
		}
	}
	before, after := sourcemap.NewLines(e.text), sourcemap.NewLines(edited)
	pending, shift := e.list, 0
	kept := decoded.Segments[:0]
	for _, segment := range decoded.Segments {
		at := int(before.Offset(segment.GeneratedLine, segment.GeneratedColumn))
		for len(pending) > 0 && pending[0].end <= at {
			shift += len(pending[0].text) - (pending[0].end - pending[0].start)
			pending = pending[1:]
		}
		if len(pending) > 0 && (pending[0].start < at || pending[0].start == at && pending[0].text == "") {
			continue // its text is gone
		}
		segment.GeneratedLine, segment.GeneratedColumn = after.Position(int32(at + shift))
		kept = append(kept, segment)
	}
	decoded.Segments = kept
	return decoded.JSON(), nil
}

func mapComment(url string, isCSS bool) string {
	if isCSS {
		return "/*# sourceMappingURL=" + url + " */\n"
	}
	return "//# sourceMappingURL=" + url + "\n"
}
