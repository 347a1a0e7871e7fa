package tsconfig_test

import (
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/project/tsconfig"
	"github.com/esvue/esvue/internal/testkit"
)

func TestCheckFollowsReferencesAndBases(t *testing.T) {
	root := testkit.Dir(t, `
-- tsconfig.json --
{ "references": [{ "path": "./tsconfig.app.json" }] }
-- tsconfig.app.json --
{ "extends": ["./missing.json", "./shared/base.json"] }
`)
	if err := tsconfig.NewCache(nil).Check(root); err != nil {
		t.Error(err)
	}
	testkit.Write(t, root, "shared/base.json", strings.Repeat("[", 200_000))
	if err := tsconfig.NewCache(nil).Check(root); err == nil || !strings.Contains(err.Error(), "base.json") {
		t.Errorf("got the error %v", err)
	}
}
