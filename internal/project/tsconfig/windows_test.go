package tsconfig_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/esvue/esvue/internal/project/tsconfig"
	"github.com/esvue/esvue/internal/testkit"
)

func TestBackslashesSeparateOnEverySystem(t *testing.T) {
	dir := testkit.Dir(t, `
-- tsconfig.json --
{ "files": [], "references": [{ "path": ".\\config\\app.json" }] }
-- config/app.json --
{ "extends": ".\\base.json", "include": ["..\\src\\**\\*"] }
-- config/base.json --
{ "compilerOptions": { "paths": { "@/*": ["..\\src\\parts\\*"] } } }
`)
	config := tsconfig.NewCache(nil).For(filepath.Join(dir, "src", "main.ts"))
	if got, want := config.Candidates("@/a"), []string{filepath.Join(dir, "src", "parts", "a")}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
