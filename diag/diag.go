// Package diag describes problems in users' files: a span, a code and a message.
//
// A position is a byte offset. Only printing pays for lines and columns.
package diag

import (
	"errors"
	"fmt"
	"strings"
)

// A File is a named text that spans point into.
type File struct {
	Name string
	Text string
}

// A Span is the bytes Text[Start:End] of a file. The zero Span stands for generated code.
type Span struct {
	Start int32 `json:"start"`
	End   int32 `json:"end"`
}

// A Code names a kind of problem. Template problems have the names that Vue gives them, such as "X_V_IF_NO_EXPRESSION".
type Code string

// Internal is the code of a fault in esvue itself.
const Internal Code = "INTERNAL"

// A Diagnostic reports a problem in File.Text[Start:End].
type Diagnostic struct {
	File *File // nil when the problem has no place
	Span
	Code    Code
	Message string
	Warning bool // a warning does not stop a build
}

// A Position is a span's start as people read it.
type Position struct {
	Line     int    // from 1
	Column   int    // from 0, in bytes, as in esbuild's messages
	LineText string // without its line break
}

// Position finds the line and column of a byte offset, which it clamps to the text.
func (f *File) Position(offset int32) Position {
	at := min(max(int(offset), 0), len(f.Text))
	start := strings.LastIndexByte(f.Text[:at], '\n') + 1
	line, _, _ := strings.Cut(f.Text[start:], "\n")
	return Position{
		Line:     1 + strings.Count(f.Text[:start], "\n"),
		Column:   at - start,
		LineText: strings.TrimSuffix(line, "\r"),
	}
}

// Error prints "file:line:column: message", with columns from 1.
func (d Diagnostic) Error() string {
	if d.File == nil {
		return d.Message
	}
	at := d.File.Position(d.Start)
	return fmt.Sprintf("%s:%d:%d: %s", d.File.Name, at.Line, at.Column+1, d.Message)
}

// A List holds errors and warnings in the order in which they were found.
type List []Diagnostic

// HasErrors reports whether the list holds more than warnings.
func (l List) HasErrors() bool {
	for i := range l {
		if !l[i].Warning {
			return true
		}
	}
	return false
}

// Err joins the list's errors, and is nil when there are only warnings.
func (l List) Err() error {
	var all []error
	for _, d := range l {
		if !d.Warning {
			all = append(all, d)
		}
	}
	return errors.Join(all...)
}

// Recover turns a panic into an "internal error" in *list. Defer it, directly, at each entry to the library.
func Recover(list *List, file *File) {
	if cause := recover(); cause != nil {
		*list = append(*list, FromPanic(cause, file))
	}
}

// FromPanic describes what recover returned. A callback that has no way to return an error may panic with a Diagnostic.
func FromPanic(cause any, file *File) Diagnostic {
	if d, ok := cause.(Diagnostic); ok {
		return d
	}
	return Diagnostic{File: file, Code: Internal, Message: fmt.Sprintf("internal error: %v", cause)}
}
