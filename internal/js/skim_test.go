package js

import (
	"fmt"
	"strings"
	"testing"
)

// checkSkim holds that skimming changes no verdict.
func checkSkim(t *testing.T, p *Parser, src string, opts Options) {
	t.Helper()
	whole := parseEmbedded(t, p, (*Parser).Program, src, opts)
	opts.Skim = true
	if skimmed := parseEmbedded(t, p, (*Parser).Program, src, opts); fmt.Sprint(skimmed) != fmt.Sprint(whole) {
		t.Errorf("%q: skimming gives %v, and parsing %v", src, skimmed, whole)
	}
}

func TestSkimFindsTheSameErrors(t *testing.T) {
	var p Parser
	for _, c := range append(syntaxCases(t), syntaxCase{language: "js", src: "f({ a = 1 })"}) {
		checkSkim(t, &p, c.src, languages[c.language])
		checkSkim(t, &p, "function f() {\n"+c.src+"\n}", languages[c.language])
	}
}

func TestSkimKeepsNamesAndPlaces(t *testing.T) {
	statements := []string{
		"interface A<T> extends B { a: T }", "type C<T> = T[];", "function f() { return [1, 2] }", "const g = () => { h() }",
	}
	src := strings.Join(statements, "\n")
	root, err := new(Parser).Program(src, 0, len(src), Options{TS: true, Skim: true})
	if err != nil {
		t.Fatal(err)
	}
	for i, statement := range root.List {
		var names []string
		Walk(statement, func(n, _ *Node) bool {
			if n.Kind == Identifier {
				names = append(names, n.Text)
			}
			return true
		})
		if got := statement.Source(src); got != statements[i] || strings.Join(names, " ") != "ACfg"[i:i+1] {
			t.Errorf("%q has the names %q, and the text %q", statements[i], names, got)
		}
	}
}
