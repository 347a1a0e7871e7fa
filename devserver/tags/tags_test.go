package tags

import (
	"strings"
	"testing"
	"testing/fstest"
)

const manifest = `{
	"src/a.ts": {"file": "a.js", "imports": ["_shared.js"], "css": ["a.css"], "dynamicImports": ["src/lazy.ts"]},
	"src/b.ts": {"file": "b \"#<.js", "imports": ["_shared.js"]},
	"_shared.js": {"file": "shared.js", "imports": ["_cycle.js"], "css": ["shared.css"]},
	"_cycle.js": {"file": "cycle.js", "imports": ["_shared.js"]},
	"src/lazy.ts": {"file": "lazy.js", "css": ["lazy.css"]},
	"src/print.css": {"file": "print.css"}
}`

func TestFromManifest(t *testing.T) {
	tags, err := FromManifest(fstest.MapFS{".vite/manifest.json": {Data: []byte(manifest)}}, "/app")
	if err != nil {
		t.Fatal(err)
	}
	got, err := tags("./src/a.ts", "src/b.ts", "src/print.css")
	want := `<link rel="stylesheet" href="/app/shared.css">` +
		`<link rel="stylesheet" href="/app/a.css">` +
		`<link rel="stylesheet" href="/app/print.css">` +
		`<script type="module" src="/app/a.js"></script>` +
		`<script type="module" src="/app/b%20%22%23%3C.js"></script>` +
		`<link rel="modulepreload" href="/app/shared.js">` +
		`<link rel="modulepreload" href="/app/cycle.js">`
	if string(got) != want || err != nil {
		t.Errorf("got %s, %v\nwant %s", got, err, want)
	}
	if _, err := tags("src/c.ts"); err == nil || !strings.Contains(err.Error(), `"src/c.ts"`) {
		t.Errorf("an unknown entry gave %v", err)
	}
}

func TestMissingManifest(t *testing.T) {
	if _, err := FromManifest(fstest.MapFS{}, "/"); err == nil || !strings.Contains(err.Error(), "--manifest") {
		t.Errorf("got %v", err)
	}
}
