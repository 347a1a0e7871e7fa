package lowercss

import (
	"strings"
	"testing"
)

func TestLower(t *testing.T) {
	for sheet, want := range map[string]string{
		"a{color:red;b{color:blue}color:green;top:0}":    "a{color:red;b{color:blue}&{color:green};&{top:0}}",
		"a{@media print{top:0}--x:{a:b}}":                "a{@media print{top:0}&{--x:{a:b}}}",
		"@page{@top-left{top:0}margin:0}a{}b:hover{x:y}": "@page{@top-left{top:0}margin:0}a{}b:hover{x:y}",
		"a{color:light-dark(rgb(0,0,0),#fff)}":           "a{color:var(" + light + ",rgb(0,0,0)) var(" + dark + ",#fff)}",
		`a{content:"light-dark(a,b)"}`:                   `a{content:"light-dark(a,b)"}`,
		"a{color-scheme:only dark}":                      "a{color-scheme:only dark" + darkScheme + "}",
		"a{color-scheme:light dark}": "a{color-scheme:light dark" + lightScheme + ";@media (prefers-color-scheme:dark){" +
			darkScheme[1:] + "}}",
	} {
		if got := Lower(sheet, Options{Nesting: true, LightDark: true}); got != want {
			t.Errorf("%s\n got %s\nwant %s", sheet, got, want)
		}
		if got := Lower(sheet, Options{}); got != sheet {
			t.Errorf("%s becomes %s for browsers that lack nothing", sheet, got)
		}
	}
}

func FuzzLower(f *testing.F) {
	f.Add("a{b{c:d}color-scheme:light dark;\ne:light-dark(f(1,2),g);--h:{i:j}}@keyframes k{to{l:m}}")
	f.Fuzz(func(t *testing.T, sheet string) {
		if lowered := Lower(sheet, Options{Nesting: true, LightDark: true}); strings.Count(lowered, "\n") != strings.Count(sheet, "\n") {
			t.Errorf("lines have moved in %q", lowered)
		}
	})
}
