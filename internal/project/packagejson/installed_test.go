package packagejson

import (
	"path/filepath"
	"testing"

	"github.com/esvue/esvue/internal/project/fscache"
	"github.com/esvue/esvue/internal/testkit"
)

func TestABareFolderIsNotInstalled(t *testing.T) {
	root := testkit.Dir(t, `
-- node_modules/a/package.json --
{ "version": "1.0.0" }
-- app/node_modules/a/left-over --
-- app/node_modules/b/left-over --
`)
	packages, dir := NewCache(new(fscache.FS)), filepath.Join(root, "app")
	if a, b := packages.Installed("a", dir), packages.Installed("b", dir); a == nil || a.Version != "1.0.0" || b != nil {
		t.Errorf("got %v and %v", a, b)
	}
}
