package tsconfig_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/project/tsconfig"
	"github.com/esvue/esvue/internal/testkit"
)

func relative(dir string, paths ...string) string {
	return filepath.ToSlash(strings.ReplaceAll(strings.Join(paths, " "), dir+string(filepath.Separator), ""))
}

func TestForChoosesAmongReferences(t *testing.T) {
	dir := testkit.Dir(t, `
-- [my] app/tsconfig.json --
{ "files": [], "references": [{ "path": "./tsconfig.node.json" }, { "path": "./tsconfig.app.json" }, { "path": "./e2e" }, { "path": "./gone" }] }
-- [my] app/tsconfig.node.json --
{ "include": ["vite.config.*"], "files": ["src/build.ts"] }
-- [my] app/tsconfig.app.json --
{ "extends": "./configs/base.json", "exclude": ["src/**/__tests__/*"], "references": [{ "path": "." }] }
-- [my] app/configs/base.json --
{ "include": ["../src", "${configDir}/pages/*.vue"] }
-- [my] app/e2e/tsconfig.json --
{}
-- [my] app/plain/jsconfig.json --
{}
`)
	dir = filepath.Join(dir, "[my] app")
	cache := tsconfig.NewCache(nil)
	for file, want := range map[string]string{
		"vite.config.ts":       "tsconfig.node.json",
		"src/build.ts":         "tsconfig.node.json",
		"src/deep/App.vue":     "tsconfig.app.json",
		"pages/Home.vue":       "tsconfig.app.json",
		"pages/deep/Home.vue":  "tsconfig.json",
		"src/a/__tests__/x.ts": "tsconfig.json",
		"e2e/a.ts":             "e2e/tsconfig.json",
		"plain/a.js":           "plain/jsconfig.json",
	} {
		if got := relative(dir, cache.For(filepath.Join(dir, file)).Path); got != want {
			t.Errorf("%s is governed by %s, want %s", file, got, want)
		}
	}
}

func TestExtends(t *testing.T) {
	dir := testkit.Dir(t, `
-- app/tsconfig.json --
{ "extends": ["@org/config/dom", "preset", "mapped/strict", "../shared/paths"], "compilerOptions": { "verbatimModuleSyntax": null } }
-- shared/paths.json --
{ "compilerOptions": { "target": "ES2022", "paths": { "lib": ["./lib"], "@/*": ["${configDir}/src/*"] } } }
-- node_modules/@org/config/dom.json --
{ "compilerOptions": { "target": "ES5", "experimentalDecorators": true, "verbatimModuleSyntax": true } }
-- node_modules/preset/tsconfig.json --
{ "compilerOptions": { "module": "ESNext" } }
-- node_modules/mapped/package.json --
{ "exports": { "./*": "./presets/*.json" } }
-- node_modules/mapped/presets/strict.json --
{ "compilerOptions": { "moduleResolution": "Bundler" } }
`)
	c := tsconfig.NewCache(nil).Load(filepath.Join(dir, "app", "tsconfig.json"))
	got := []string{
		c.Emit, c.Module, c.ModuleResolution,
		relative(dir, c.Candidates("lib")...), relative(dir, c.Candidates("@/a/b")...),
	}
	want := []string{`{"compilerOptions":{"experimentalDecorators":true,"target":"ES2022"}}`, "esnext", "bundler", "shared/lib", "app/src/a/b"}
	if diff := cmp.Diff(want, got); diff != "" || len(c.Errors) > 0 || len(c.Sources) != 5 {
		t.Errorf("errors %v, sources %v (-want +got):\n%s", c.Errors, c.Sources, diff)
	}
}

func TestCandidates(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "tsconfig.json", "\uFEFF/* saved on Windows */\r\n"+`{ "compilerOptions": { "baseUrl": "src", "paths": {
		"*": ["any/*"], "@/*": ["*", "gen\\*"], "@/ui/*.css": ["css/*.css"], "@/ui/exact": ["one"], }, }, } // last`)
	c := tsconfig.NewCache(nil).For(filepath.Join(dir, "a.ts"))
	for specifier, want := range map[string]string{
		"x":          "src/any/x src/x",
		"@/a":        "src/a src/gen/a src/@/a",
		"@/ui/a.css": "src/css/a.css src/@/ui/a.css",
		"@/ui/exact": "src/one src/@/ui/exact",
	} {
		if got := relative(dir, c.Candidates(specifier)...); got != want {
			t.Errorf("%s gives %q, want %q (errors: %v)", specifier, got, want, c.Errors)
		}
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"":                             "",
		"// only a comment":            "",
		`{ "extends": "./gone" }`:      `tsconfig.json:1:14: cannot find the config "./gone"`,
		`{ "extends": "./tsconfig" }`:  `tsconfig.json:1:14: extending "./tsconfig" leads back`,
		"{\n  \"a\": 1\n  \"b\": 2\n}": "tsconfig.json:3:3: invalid JSON",
		"\xff\xfe{\x00}\x00":           "tsconfig.json:1:1: the file is encoded as UTF-16",
		strings.Repeat("[", 5_000_000): "tsconfig.json:1:1: this file has more than",
	} {
		dir := t.TempDir()
		testkit.Write(t, dir, "tsconfig.json", text)
		got := ""
		if err := tsconfig.NewCache(nil).For(filepath.Join(dir, "a.ts")).Errors.Err(); err != nil {
			got = relative(dir, err.Error())
		}
		if !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("%.30q gives %q, want %q", text, got, want)
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(`{ "extends": ["./tsconfig", 1], "include": ["[", "**"], "references": [{ "path": "." }, 2], "compilerOptions": { "paths": { "*": ["*"] } } }`)
	f.Add("\uFEFF{ /* a")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		testkit.Write(t, dir, "tsconfig.json", text)
		c := tsconfig.NewCache(nil).For(filepath.Join(dir, "a.ts"))
		c.Candidates("a/b")
		for _, d := range c.Errors {
			if !inside(d) {
				t.Errorf("span %v is outside the file", d.Span)
			}
		}
	})
}

func inside(d diag.Diagnostic) bool {
	return d.File == nil || 0 <= d.Start && d.Start <= d.End && int(d.End) <= len(d.File.Text)
}
