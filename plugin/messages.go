package plugin

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/text/sourcemap"
	"github.com/esvue/esvue/sfc"
)

// Message puts a diagnostic in esbuild's form.
func Message(d diag.Diagnostic) api.Message {
	message := api.Message{Text: d.Message, Detail: d}
	if d.File != nil {
		message.Location = locate(d.File, d.Span)
	}
	return message
}

// Messages puts an error, which may be nil, in esbuild's form: one message for each that it joins, and a diagnostic
// with its place.
func Messages(err error) []api.Message {
	if err == nil {
		return nil
	}
	var problem diag.Diagnostic
	switch joined, ok := err.(interface{ Unwrap() []error }); {
	case ok:
		var messages []api.Message
		for _, part := range joined.Unwrap() {
			messages = append(messages, Messages(part)...)
		}
		return messages
	case errors.As(err, &problem):
		return []api.Message{Message(problem)}
	}
	return []api.Message{{Text: err.Error(), Detail: err}}
}

func locate(file *diag.File, span diag.Span) *api.Location {
	at := file.Position(span.Start)
	return &api.Location{
		File:     file.Name,
		Line:     at.Line,
		Column:   at.Column,
		Length:   max(0, min(int(span.End-span.Start), len(at.LineText)-at.Column)),
		LineText: at.LineText,
	}
}

// An origin is the text that a loaded module was generated from.
type origin struct {
	path, suffix string // the module's, in esbuild
	file         *diag.File
	span         diag.Span

	// generate, if set, makes the module's code again, with mappings. Only a build with messages pays for that.
	generate func() (string, []sfc.Mapping)
}

func (b *build) remember(o origin) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.loaded = append(b.loaded, o)
}

// maxMoves bounds the messages that are moved for one module, as each takes a pass over its text.
const maxMoves = 500

// explain moves what esbuild says of generated code to the place that the code came from.
func (b *build) explain(result *api.BuildResult) {
	defer func() { b.loaded = nil }()
	if len(result.Errors)+len(result.Warnings) == 0 {
		return
	}
	origins := make(map[string]origin, len(b.loaded))
	for _, o := range b.loaded {
		if o.generate != nil {
			o.generate = sync.OnceValues(o.generate)
		}
		origins[o.path+o.suffix] = o
	}
	moves := map[string]int{}
	move := func(at *api.Location) (moved bool) {
		if at == nil {
			return false
		}
		if moves[at.File]++; moves[at.File] > maxMoves {
			return false
		}
		file, _, _ := strings.Cut(at.File, "?vue&type=script") // package app may set a script apart
		from, ok := origins[b.absolute(file)]
		return ok && b.relocate(at, from)
	}
	for _, message := range slices.Concat(result.Errors, result.Warnings) {
		if _, ours := message.Detail.(diag.Diagnostic); ours {
			continue
		}
		for _, note := range message.Notes {
			move(note.Location)
		}
		// esbuild's own log has printed the message before any plugin could see it.
		if move(message.Location) && b.esbuild.InitialOptions.LogLevel != api.LogLevelSilent {
			fmt.Fprintf(os.Stderr, "%s:%d:%d is the source of: %s\n", message.Location.File, message.Location.Line, message.Location.Column, message.Text)
		}
	}
	result.Errors = b.explainMissingVue(result.Errors)
}

// absolute undoes what esbuild does to a path for its messages.
func (b *build) absolute(shown string) string {
	if filepath.IsAbs(shown) {
		return filepath.Clean(shown)
	}
	return filepath.Join(b.workDir, shown)
}

// relocate moves a location in generated code to its origin, and reports whether it was not there yet.
func (b *build) relocate(at *api.Location, from origin) bool {
	if lineAt(from.file.Text, at.Line) == at.LineText && b.absolute(at.File) == from.file.Name {
		return false
	}
	column := min(at.Column, len(at.LineText))
	token := at.LineText[column:min(column+at.Length, len(at.LineText))]
	span, ok := from.trace(at, token)
	if !ok {
		span = from.search(at.LineText, column, token)
	}
	suggestion := at.Suggestion
	*at = *locate(from.file, span)
	at.Suggestion = suggestion
	if short, err := filepath.Rel(b.workDir, at.File); err == nil {
		at.File = filepath.ToSlash(short)
	}
	return true
}

// trace follows the mappings. Later steps may have added lines, so it starts from the nearest line with that text.
func (o origin) trace(at *api.Location, token string) (diag.Span, bool) {
	if o.generate == nil {
		return diag.Span{}, false
	}
	code, mappings := o.generate()
	offset, distance, number, start := -1, 0, 0, 0
	for line := range strings.Lines(code) {
		number++
		if d := max(number-at.Line, at.Line-number); strings.TrimRight(line, "\r\n") == at.LineText && (offset < 0 || d < distance) {
			offset, distance = start+at.Column, d
		}
		start += len(line)
	}
	original, ok := sourcemap.Original(mappings, int32(offset))
	if offset < 0 || !ok {
		return diag.Span{}, false
	}
	span := diag.Span{Start: original, End: original}
	if strings.HasPrefix(o.file.Text[original:], token) {
		span.End += int32(len(token))
	}
	return span, true
}

// search finds a token of generated text in the origin: in the same line of text, or else anywhere.
func (o origin) search(line string, column int, token string) diag.Span {
	if found := findText(o.file, o.span, line); found.End > found.Start {
		start := found.Start + int32(column)
		return diag.Span{Start: start, End: start + int32(len(token))}
	}
	if found := findText(o.file, o.span, token); found.End > found.Start {
		return found
	}
	return findText(o.file, o.span, strings.Trim(token, `"'`))
}

// findText returns the first place of text within a span of a file, or else the span's start.
func findText(file *diag.File, within diag.Span, text string) diag.Span {
	at := strings.Index(file.Text[within.Start:within.End], text)
	if at < 0 {
		return diag.Span{Start: within.Start, End: within.Start}
	}
	start := within.Start + int32(at)
	return diag.Span{Start: start, End: start + int32(len(text))}
}

// lineAt returns a line of text, counted from 1, or "".
func lineAt(text string, number int) string {
	for line := range strings.Lines(text) {
		if number--; number == 0 {
			return strings.TrimRight(line, "\r\n")
		}
	}
	return ""
}
