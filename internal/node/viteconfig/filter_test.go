package viteconfig

import (
	"encoding/json"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
)

// Where Go takes a regular expression on, it must answer as JavaScript does.
func TestPatternsMatchAsInJavaScript(t *testing.T) {
	inGo := [][2]string{
		{`\.vue(\?|$)`, ""}, {`^\0virtual:`, ""}, {`\.SVG$`, "gi"}, {`[\\/]node_modules[\\/]`, ""}, {`^b$`, "m"}, {`a.b`, "s"},
		{`a.b`, ""}, {`(?<name>é)\b`, "u"}, {`\/a\-b\d{1,2}`, ""},
	}
	leftToNode := [][2]string{{`a(?!b)`, ""}, {`(a)\1`, ""}, {`a[^]b`, ""}, {`\u00e9`, ""}, {`\A`, ""}, {`b`, "y"}, {`[[:a]`, ""}}
	texts := []string{"/a.vue", "/a.vue?x", "/a.vues", "\x00virtual:a", "a.svg", `C:\node_modules\a`, "a\nb", "éa", "/a-b12"}

	arguments, _ := json.Marshal([]any{inGo, texts})
	var want [][]bool
	printed := testkit.Eval(t, t.TempDir(), "const [patterns, texts] = "+string(arguments)+`
		console.log(JSON.stringify(patterns.map(p => texts.map(text => new RegExp(...p).test(text)))))`)
	if err := json.Unmarshal([]byte(printed), &want); err != nil {
		t.Fatal(err)
	}
	for i, given := range inGo {
		pattern := &Pattern{Source: given[0], Flags: given[1], Test: 1}
		if pattern.Regexp() == nil {
			t.Fatalf("%s is left to Node", given)
		}
		for j, text := range texts {
			if got := pattern.Match(nil, text); got != want[i][j] {
				t.Errorf("%s on %q: got %v", given, text, got)
			}
		}
	}
	for _, given := range leftToNode {
		if compiled := (&Pattern{Source: given[0], Flags: given[1], Test: 1}).Regexp(); compiled != nil {
			t.Errorf("%s became %s", given, compiled)
		}
	}
}

func TestFilters(t *testing.T) {
	filter := &Filter{Include: []*Pattern{{Glob: "**/*.{md,txt}"}, {Text: "?raw"}}, Exclude: []*Pattern{{Glob: "C:/app/drafts/**"}}}
	for id, want := range map[string]bool{"/app/.docs/a.md": true, "C:/app/a.txt": true, "C:/app/drafts/a.md": false, "/a.js?raw": true, "/a.js": false} {
		if got := filter.Match(nil, id); got != want {
			t.Errorf("%s: got %v", id, got)
		}
	}
}
