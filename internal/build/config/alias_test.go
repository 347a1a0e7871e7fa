package config

import (
	"testing"

	"github.com/esvue/esvue/internal/build/urls"
)

func TestAliases(t *testing.T) {
	t.Parallel()
	c := &Config{}
	c.Alias = normalizeAliases([]Alias{
		{Find: "@/ui", Replacement: "kit"},
		{Find: "@", Replacement: "./src"},
		{Find: "@/hidden", Replacement: "never"},
		{Find: "/@/", Replacement: "./src/"},
		{Find: "drive", Replacement: "C:/work/lib"},
	}, "/project")
	for specifier, want := range map[string]string{
		"@/ui/a": "kit/a", "@/hidden": "/project/src/hidden", "@scope/a": "@scope/a", "/@/a": "/project/src/a", "drive/a": "C:/work/lib/a",
	} {
		if got, _ := c.ApplyAliases(specifier); got != want {
			t.Errorf("%s gives %s, want %s", specifier, got, want)
		}
	}
	if urls.IsRemote("C://work/a.js") || urls.IsRemote(`C:\work\a.js`) {
		t.Error("a drive letter is taken for a scheme")
	}
}
