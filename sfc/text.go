package sfc

import (
	"strings"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/text/charset"
)

// MaxSize is the size, in bytes, of the largest file that is compiled.
const MaxSize = 16 << 20

// The codes of this package's diagnostics.
const (
	codeLimit diag.Code = "SFC_LIMIT"
	codeBlock diag.Code = "SFC_BLOCK"
)

func blockProblem(file *diag.File, span diag.Span, message string) diag.Diagnostic {
	return diag.Diagnostic{File: file, Span: span, Code: codeBlock, Message: message}
}

// appendBounded adds problems until the list is long enough, and after that only its first error.
func appendBounded(list diag.List, problems ...diag.Diagnostic) diag.List {
	const enough = 100 // printing each takes a pass over the file
	for _, d := range problems {
		if len(list) < enough || !d.Warning && !list.HasErrors() {
			list = append(list, d)
		}
	}
	return list
}

// openText takes the bytes of a file for the text that is parsed, or says why they are not.
func openText(name, source string) (*diag.File, diag.List) {
	file := &diag.File{Name: name, Text: strings.TrimPrefix(source, "\ufeff")}
	if len(source) > MaxSize {
		file.Text = "" // its first line may be as large
		return file, diag.List{{File: file, Code: codeLimit, Message: "the file is larger than 16 MiB, the limit for a component"}}
	}
	return file, charset.Check(file)
}

// baseName returns what follows the last slash or backslash, so that the output is the same on any system.
func baseName(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }

// dedent removes the indentation that all lines with text share.
func dedent(text string) string {
	indent := len(text)
	for line := range strings.Lines(text) {
		if rest := strings.TrimLeft(line, " \t\r\n"); rest != "" {
			indent = min(indent, len(line)-len(rest))
		}
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(line[min(indent, len(strings.TrimRight(line, "\r\n"))):])
	}
	return out.String()
}
