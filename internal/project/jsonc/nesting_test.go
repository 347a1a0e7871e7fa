package jsonc

import (
	"strings"
	"testing"

	"github.com/esvue/esvue/diag"
)

func TestCheckNesting(t *testing.T) {
	deep := strings.Repeat("[", maxNesting+1)
	for text, refused := range map[string]bool{
		"@":          true,
		`/*"*/@`:     true,
		"// \"\r@":   true,
		"\uFEFF@":    true,
		`['"', @`:    true,
		`["\\", @`:   true,
		`"\"@"`:      false,
		"/*/@*/ 1":   false,
		"1 // @":     false,
		`"unclosed\`: false,
		deep[1:]:     false,
	} {
		err := CheckNesting(&diag.File{Text: strings.ReplaceAll(text, "@", deep)})
		if (err != nil) != refused {
			t.Errorf("%.20q gives %v", text, err)
		}
	}
}
