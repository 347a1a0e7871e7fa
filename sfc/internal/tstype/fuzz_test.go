package tstype_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/sfc/internal/tstype"
)

// FuzzResolve checks that no script makes the resolver panic or hang, or report a place outside its file.
// The script can import itself as "./self".
func FuzzResolve(f *testing.F) {
	for _, name := range []string{"local.txtar", "beyond.txtar", "errors.txtar"} {
		for _, section := range txtar.Parse([]byte(testkit.Read(f, "testdata", name))).Files {
			if strings.HasSuffix(section.Name, ".ts") {
				f.Add(string(section.Data))
			}
		}
	}
	f.Add("import type { B } from './self'\nimport * as all from './self'\nexport interface A { a: all.B }\nexport { A as B }\nexport * from './self'\ndefineProps<B>()")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		c, err := parse(filepath.Join(dir, "main.ts"), text)
		if err != nil {
			return
		}
		testkit.Write(t, dir, "self.ts", text)
		_, errors, _ := c.describe(tstype.NewCache(tstype.Options{}))
		for _, d := range errors {
			if d.Start < 0 || d.Start > d.End || int(d.End) > len(d.File.Text) {
				t.Errorf("span %v is outside %s", d.Span, d.File.Name)
			}
		}
	})
}
