package jsonc

import (
	"fmt"
	"strings"

	"github.com/esvue/esvue/diag"
)

const maxNesting = 10_000

// CheckNesting refuses JSON that is nested too deep for a recursive parser. It reads on past other errors, as esbuild
// does past comments and single quotes. The error is a diag.Diagnostic.
func CheckNesting(file *diag.File) error {
	depth := 0
	for at := 0; at < len(file.Text); at += tokenLength(file.Text[at:]) {
		switch file.Text[at] {
		case '[', '{':
			depth++
		case ']', '}':
			depth = max(depth-1, 0)
		}
		if depth > maxNesting {
			message := fmt.Sprintf("the JSON is nested more than %d levels deep", maxNesting)
			return diag.Diagnostic{File: file, Span: diag.Span{Start: int32(at), End: int32(at)}, Code: "LIMIT", Message: message}
		}
	}
	return nil
}

// tokenLength returns the length of the string or comment that text starts with, and otherwise 1.
func tokenLength(text string) int {
	switch {
	case text[0] == '"' || text[0] == '\'':
		for at := 1; at < len(text); at++ {
			switch text[at] {
			case '\\':
				at++
			case text[0]:
				return at + 1
			}
		}
	case strings.HasPrefix(text, "//"):
		if end := strings.IndexAny(text, "\r\n\u2028\u2029"); end >= 0 {
			return end
		}
	case strings.HasPrefix(text, "/*"):
		if comment, _, closed := strings.Cut(text[2:], "*/"); closed {
			return len(comment) + len("/**/")
		}
	default:
		return 1
	}
	return len(text)
}
