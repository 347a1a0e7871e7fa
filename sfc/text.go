package sfc

import (
	"strings"
	"unicode/utf8"

	"github.com/esvue/esvue/diag"
)

// MaxSize is the size, in bytes, of the largest file that is compiled.
const MaxSize = 16 << 20

// The codes of this package's diagnostics.
const (
	codeEncoding diag.Code = "SFC_ENCODING"
	codeLimit    diag.Code = "SFC_LIMIT"
	codeBlock    diag.Code = "SFC_BLOCK"
)

// openText takes the bytes of a file for the text that is parsed, or says why they are not.
func openText(name, source string) (*diag.File, diag.List) {
	file := &diag.File{Name: name, Text: strings.TrimPrefix(source, "\ufeff")}
	// What is refused is not shown either: its file keeps only the text before the problem.
	refuse := func(at int, code diag.Code, message string) (*diag.File, diag.List) {
		file.Text = file.Text[:at]
		return file, diag.List{{File: file, Span: diag.Span{Start: int32(at), End: int32(at)}, Code: code, Message: message}}
	}
	switch start := source[:min(len(source), 2)]; {
	case len(source) > MaxSize:
		return refuse(0, codeLimit, "the file is larger than 16 MiB, the limit for a component")
	case start == "\xff\xfe", start == "\xfe\xff", strings.Contains(start, "\x00"):
		return refuse(0, codeEncoding, "the file is encoded as UTF-16 or UTF-32: save it as UTF-8")
	case !utf8.ValidString(file.Text):
		return refuse(firstInvalid(file.Text), codeEncoding, "the file is not UTF-8 here, perhaps Latin-1 or Windows-1252: save it as UTF-8")
	}
	return file, nil
}

func firstInvalid(text string) int {
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], string(utf8.RuneError)) {
			return i
		}
	}
	return len(text)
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
