package tsresolve_test

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/project/fscache"
	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/sfc/internal/tsresolve"
)

func relative(dir, path string) string {
	return cmp.Or(filepath.ToSlash(strings.TrimPrefix(path, dir+string(filepath.Separator))), "-")
}

func TestResolve(t *testing.T) {
	dir := testkit.Dir(t, testkit.Read(t, "testdata", "project.txtar"))
	r := tsresolve.New(new(fscache.FS))
	for line := range strings.Lines(testkit.Read(t, dir, "cases")) {
		fields := strings.Fields(line)
		importer, specifier := filepath.Join(dir, fields[0]), fields[1]
		strict, loose := relative(dir, r.Resolve(importer, specifier)), relative(dir, r.ResolveLoosely(importer, specifier))
		if strict != fields[2] || loose != fields[len(fields)-1] {
			t.Errorf("got %s and %s for: %s", strict, loose, line)
		}
	}
}

// A package in pnpm's store finds its own dependencies only from its real path.
func TestLinks(t *testing.T) {
	dir := testkit.Dir(t, `
-- node_modules/.pnpm/a@1/node_modules/a/index.d.ts --
-- node_modules/.pnpm/b@1/node_modules/b/index.d.ts --
`)
	for link, target := range map[string]string{
		"node_modules/a":                        ".pnpm/a@1/node_modules/a",
		"node_modules/.pnpm/a@1/node_modules/b": "../../b@1/node_modules/b",
		"node_modules/loop":                     "loop",
	} {
		if err := os.Symlink(filepath.FromSlash(target), filepath.Join(dir, link)); err != nil {
			t.Skip("no symbolic links here:", err)
		}
	}
	r, main := tsresolve.New(new(fscache.FS)), filepath.Join(dir, "main.ts")
	if got := relative(dir, r.Resolve(r.Resolve(main, "a"), "b")); got != "node_modules/.pnpm/b@1/node_modules/b/index.d.ts" {
		t.Errorf("b is at %s", got)
	}
	if got := r.Resolve(main, "loop"); got != "" {
		t.Errorf("a link to itself is at %s", got)
	}
}
