package charset

import (
	"fmt"
	"strings"
	"testing"

	"github.com/esvue/esvue/diag"
)

func TestCheck(t *testing.T) {
	for text, want := range map[string]string{
		"":                "<nil>",
		"\uFEFFé \uFFFD":  "<nil>",
		"\xff\xfea\x00":   "a:1:1: the file is encoded as UTF-16",
		"\x00a\x00b":      "a:1:1: the file is encoded as UTF-16",
		"\uFFFD\ncaf\xe9": "a:2:4: the file is not UTF-8",
	} {
		if got := fmt.Sprint(Check(&diag.File{Name: "a", Text: text}).Err()); !strings.HasPrefix(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}
