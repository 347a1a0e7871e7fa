// Package charset refuses files that are not UTF-8, with a message that names the likely encoding.
package charset

import (
	"strings"
	"unicode/utf8"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/project/paths"
)

// Check gives one error for a file that is not UTF-8, and otherwise nil. The error's file ends where the problem
// starts, so that no code frame shows garbled text.
func Check(file *diag.File) diag.List {
	text := file.Text
	at, message := 0, "the file is encoded as UTF-16 or UTF-32: save it as UTF-8"
	if start := text[:min(len(text), 2)]; start != "\xff\xfe" && start != "\xfe\xff" && !strings.Contains(start, "\x00") {
		if utf8.ValidString(text) {
			return nil
		}
		at, message = firstInvalid(text), "the file is not UTF-8 here, perhaps Latin-1 or Windows-1252: save it as UTF-8"
	}
	shown := &diag.File{Name: file.Name, Text: text[:at]}
	return diag.List{{File: shown, Span: diag.Span{Start: int32(at), End: int32(at)}, Code: "ENCODING", Message: message}}
}

func firstInvalid(text string) int {
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], string(utf8.RuneError)) {
			return i
		}
	}
	return len(text)
}

// CheckOwn is Check for a project's own files. Packages are taken as they come: nobody can save those again.
func CheckOwn(file *diag.File) diag.List {
	if paths.InNodeModules(file.Name) {
		return nil
	}
	return Check(file)
}
