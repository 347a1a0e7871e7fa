package app

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
)

func nested(open, inner, end string, depth int) string {
	return strings.Repeat(open, depth) + inner + strings.Repeat(end, depth)
}

// importing makes a project whose script imports one file, and returns its options.
func importing(t *testing.T, name, text string) Options {
	t.Helper()
	root := testkit.Dir(t, smallApp)
	if rest, ok := strings.CutPrefix(name, "src/"); ok {
		testkit.Write(t, root, "src/main.js", "import * as all from './"+rest+"'; console.log(all)")
	}
	testkit.Write(t, root, name, text)
	return Options{Root: root, NoWrite: true}
}

// Most of these would overflow the stack in esbuild, which no caller can recover from.
func TestDeepNestingIsRefused(t *testing.T) {
	t.Parallel()
	const depth = 1_000_000
	const code, brackets, containers = "the code is nested more than 2000", "brackets are nested deeper", "more than 100000 objects"
	for _, test := range []struct{ file, text, want string }{
		{"src/a.js", "x = " + nested("[", "1", "]", depth), "src/a.js:1:"},
		{"src/a.js", "x = " + nested("!", "y", "", depth), code},
		{"src/a.js", nested("if (a) ", ";", "", depth), code},
		{"src/a.js", nested("", "a", ".b()", depth), "chains more than 30000"},
		{"src/a.ts", "let x: " + nested("A<", "1", ">", depth), code},
		{"src/a.tsx", nested("<a>", "", "</a>", depth), code},
		{"src/a.json", nested("[", "1", "]", depth), "src/a.json:1:10001: the JSON is nested more than 10000"},
		{"src/node_modules/a/index.js", "x = " + nested("[", "1", "]", depth), code},
		{"src/node_modules/a/data.json", nested(`{"a":`, "1", "}", depth), "the JSON is nested more than 10000"},
		{"src/a.css", nested("a{", "b:c", "}", depth), brackets},
		{"src/a.css", "a{b:" + nested("c(", "1", ")", depth) + "}", brackets},
		{"src/a.css", nested(":is(", "a", ")", depth) + "{b:c}", brackets},
		{"index.html", "<script type=module>" + nested("(", "1", ")", depth) + "</script>", code},
		{"index.html", nested("<a>", "", "</a>", depth), "more than 200000 tags"},
		{"tsconfig.json", `{"a":` + nested("[", "1", "]", depth) + "}", containers},
		{"package.json", `{"a":` + nested("[", "1", "]", depth) + "}", containers},
	} {
		wantError(t, importing(t, test.file, test.text), test.want)
	}

	options := importing(t, "src/a.json", nested("[", "1", "]", depth))
	testkit.Write(t, options.Root, "src/main.js", `import a from "./a.json" with { type: "json" }; console.log(a)`)
	wantError(t, options, "the JSON is nested")
}

func TestLargeFlatFilesBuild(t *testing.T) {
	t.Parallel()
	mustBuild(t, importing(t, "src/a.js", "export default "+strings.Repeat("a + ", 20_000)+"1"))
	mustBuild(t, importing(t, "src/a.json", `["`+strings.Repeat("[", 50_000)+`"]`))
	mustBuild(t, importing(t, "src/a.css", strings.Repeat("a[b]{c:d(e)}", 5000)))
}

func TestHugeFilesAreRefusedUnread(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"src/a.js", "src/a.css", "src/a.json", "index.html", "tsconfig.json", "package.json"} {
		options := importing(t, name, "")
		if err := os.Truncate(filepath.Join(options.Root, name), 65<<20); err != nil {
			t.Fatal(err)
		}
		wantError(t, options, "larger than the limit of 64 MB")
	}
}
