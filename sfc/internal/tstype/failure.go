package tstype

import (
	"fmt"
	"strings"

	"github.com/esvue/esvue/diag"
)

// The codes of this package's diagnostics.
const (
	codeUnresolved diag.Code = "TYPE_UNRESOLVED"
	codeLimit      diag.Code = "TYPE_LIMIT"
)

const (
	// maxDepth bounds how many types are open at once, which also ends cycles.
	maxDepth = 2000
	// maxSteps bounds the types visited and the members and keys produced for one component.
	maxSteps = 2_000_000
	// fileCost is the steps that each imported file counts for: folders that link to themselves hold endless files.
	fileCost = 400
)

// A failure says why a type has no answer. Inference discards most of them, so their text is made late.
type failure struct {
	file   *diag.File
	span   diag.Span
	code   diag.Code
	format string
	detail string // the argument of format, if it has one
	inBase bool   // found below an extends clause
}

func fail(at typ, format, detail string) *failure {
	f := &failure{file: at.scope.source.file, code: codeUnresolved, format: format, detail: detail}
	if at.node != nil {
		f.span = diag.Span{Start: at.node.Start, End: at.node.End}
	}
	return f
}

// failType is a failure that quotes the type's text.
func failType(at typ, format string) *failure {
	f := fail(at, format, "")
	text := f.file.Text[f.span.Start:f.span.End]
	if f.detail = text; len(text) > 60 {
		f.detail = strings.ToValidUTF8(text[:60], "") + "…"
	}
	return f
}

func overLimit(at typ, format string, limit int) *failure {
	f := fail(at, format, fmt.Sprint(limit))
	f.code = codeLimit
	return f
}

func tooLarge(at typ) *failure {
	return overLimit(at, "this type expands past the limit of %s steps", maxSteps)
}

// diagnostic words the failure, met while resolving the macro argument root.
func (f *failure) diagnostic(root typ) diag.Diagnostic {
	message := f.format
	if strings.Contains(message, "%") {
		message = fmt.Sprintf(f.format, f.detail)
	}
	if component := root.scope.source.file; f.file != component {
		message += fmt.Sprintf(" (needed by %s:%d)", component.Name, component.Position(root.node.Start).Line)
	}
	if f.inBase && f.code != codeLimit {
		message += "; to treat a base type's members as plain attributes, write /* @vue-ignore */ after \"extends\""
	}
	return diag.Diagnostic{File: f.file, Span: f.span, Code: f.code, Message: message}
}

// enter accounts for one more open type. Unless it fails, call leave.
func (r *Resolver) enter(t typ) *failure {
	if failed := r.spend(t, 1); failed != nil {
		return failed
	}
	if r.depth == maxDepth {
		return overLimit(t, "this type refers to itself, or is nested past the limit of %s levels", maxDepth)
	}
	r.depth++
	return nil
}

func (r *Resolver) leave() { r.depth-- }

func (r *Resolver) spend(t typ, steps int) *failure {
	if r.steps += steps; r.exhausted() {
		return tooLarge(t)
	}
	return nil
}

// scanned accounts for a search through a list, in which an item costs a small part of a step.
func (r *Resolver) scanned(items int) { r.steps += items / 64 }

func (r *Resolver) exhausted() bool { return r.steps > maxSteps }
