package resolve

import (
	"path/filepath"
	"testing"

	"github.com/esvue/esvue/internal/project/paths"
	"github.com/esvue/esvue/internal/testkit"
)

const project = `
-- package.json --
{ "name": "self", "type": "module", "exports": { "./own": "./src/a.ts" }, "imports": { "#parts/*": "./src/*", "#dual": "dual" } }
-- tsconfig.json --
{ "compilerOptions": { "baseUrl": ".", "paths": { "~/*": ["src/*"] } } }
-- src/a.ts --
-- src/c#/index.js --
-- src/look.css --
-- src/c#.vue --
-- src/Card.vue --
-- dual/index.js --
-- node_modules/dual/package.json --
{ "main": "common.js", "jsnext:main": "next.js", "style": "look.css", "sideEffects": ["*.css", "./common.js"] }
-- node_modules/dual/common.js --
-- node_modules/dual/next.js --
-- node_modules/dual/look.css --
-- node_modules/exports/package.json --
{ "exports": { ".": { "require": "./r.cjs", "browser": "./b.js" }, "./x/*": "./lib/*.js" } }
-- node_modules/exports/r.cjs --
-- node_modules/exports/b.js --
-- node_modules/exports/lib/y.js --
-- node_modules/maps/package.json --
{ "name": "maps", "main": "node.js", "browser": { "./node.js": "./web.js", "./off.js": false, "fs": false, "http": "dual" },
  "peerDependenciesMeta": { "extra": { "optional": true } } }
-- node_modules/maps/node.js --
-- node_modules/maps/web.js --
-- node_modules/maps/off.js --
-- node_modules/maps/node_modules/dual/index.js --
`

func newResolver(t *testing.T, dedupe ...string) *Resolver {
	t.Helper()
	return New(Options{
		Root: testkit.Dir(t, project), Dedupe: dedupe, FindsComponents: true, Extensions: []string{".js", ".ts"},
		Conditions: []string{"browser"}, MainFields: []string{"browser", "module", "jsnext:main"},
	})
}

func TestResolve(t *testing.T) {
	const app, maps = "src/main.js", "node_modules/maps/web.js"
	r := newResolver(t)
	for _, test := range []struct {
		specifier, importer string
		kind                Kind
		want                string
	}{
		{"./a", app, Import, "src/a.ts"},
		{"./a.js?raw#x", app, Import, "src/a.ts?raw#x"},
		{"./c#", app, Import, "src/c#/index.js"},
		{"./Card", app, Import, "src/Card.vue"},
		{"/src/a", app, Import, "src/a.ts"},
		{"look.css", app, URL, "src/look.css"},
		{"look.css", app, Import, ""},
		{"~/a", app, Import, "src/a.ts"},
		{"src/a", app, Import, "src/a.ts"},
		{"self/own", app, Import, "src/a.ts"},
		{"#parts/a.ts", app, Import, "src/a.ts"},
		{"#dual", app, Import, "node_modules/dual/next.js"},
		{"dual", app, Import, "node_modules/dual/next.js"},
		{"dual", app, Require, "node_modules/dual/next.js"},
		{"dual", app, Style, "node_modules/dual/look.css"},
		{"exports", app, Import, "node_modules/exports/b.js"},
		{"exports", app, Require, "node_modules/exports/r.cjs"},
		{"exports/x/y", app, Import, "node_modules/exports/lib/y.js"},
		{"exports/b.js", app, Import, ""},
		{"maps", app, Import, "node_modules/maps/web.js"},
		{"./off", maps, Import, "disabled"},
		{"fs", maps, Require, "disabled"},
		{"http", maps, Import, "node_modules/maps/node_modules/dual/index.js"},
	} {
		found := r.Resolve(test.specifier, filepath.Join(r.Root, test.importer), test.kind)
		got := ""
		if found.Disabled {
			got = "disabled"
		} else if found.Found() {
			got = paths.Relative(r.Root, found.Path) + found.Suffix
		}
		if got != test.want {
			t.Errorf("%s in %s, kind %d: got %q, want %q", test.specifier, test.importer, test.kind, got, test.want)
		}
	}
}

func TestWhatPackagesSay(t *testing.T) {
	r := newResolver(t, "dual")
	at := func(name string) string { return filepath.Join(r.Root, name) }
	if got := r.Resolve("dual", at("node_modules/maps/web.js"), Import).Path; got != at("node_modules/dual/next.js") {
		t.Errorf("a deduplicated package is %s", got)
	}
	for name, want := range map[string]bool{"next.js": false, "common.js": true, "look.css": true} {
		if got := r.HasSideEffects(at("node_modules/dual/" + name)); got != want {
			t.Errorf("side effects of %s: got %v", name, got)
		}
	}
	if !r.IsESM(at("src/a.ts")) || r.IsESM(at("node_modules/dual/common.js")) {
		t.Error("a package's type is not heeded")
	}
	if got := r.OptionalPeerOf("extra/sub", at("node_modules/maps/web.js")); got != "maps" {
		t.Errorf("the optional peer is that of %q", got)
	}
}
