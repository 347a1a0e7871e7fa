package sfc

import (
	"slices"
	"strings"
	"testing"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/testkit/golden"
)

func FuzzCompile(f *testing.F) {
	for i, source := range append(goldenSources(f), card) {
		f.Add(source, uint8(i))
	}
	for _, file := range []string{"directives", "markup", "ssr", "vapor"} {
		for _, markup := range golden.Inputs(f, "../compiler/testdata/"+file+".txtar") {
			source := "<template>" + markup + "</template><script setup>let loose; const { maybe } = use()</script>"
			f.Add(source, uint8(len(markup))&7)
			f.Add(source, uint8(len(markup))&1|8)
		}
	}
	f.Fuzz(func(t *testing.T, source string, mode uint8) {
		options := Options{
			Filename: "A.vue", Production: mode&1 != 0, SSR: mode&2 != 0, CustomElement: mode&4 != 0, Vapor: mode&8 != 0,
			SourceMap: true, HMR: true, ImportCustomBlocks: true,
			LoadTemplate: func(b *Block) (*diag.File, error) { return &diag.File{Name: "a.html", Text: b.Content}, nil },
		}
		result := Compile(source, options)
		for _, problem := range result.Diagnostics {
			if problem.Code == diag.Internal || problem.Start < 0 || problem.Start > problem.End || int(problem.End) > len(problem.File.Text) {
				t.Fatalf("%s at %v", problem.Message, problem.Span)
			}
		}
		if result.Diagnostics.HasErrors() {
			return
		}
		previous := int32(0)
		for _, m := range result.Mappings {
			if m.Generated < previous || int(m.Generated) > len(result.Module) || int(m.Original) > len(result.File.Text) {
				t.Fatalf("bad mapping %v after %d", m, previous)
			}
			previous = m.Generated
		}
		if problem := firstSyntaxError(result); problem != "" && scriptsAreValid(source, result.Lang) {
			t.Fatalf("%s in:\n%s", problem, result.Module)
		}
	})
}

// firstSyntaxError leaves out what, as with Vue, only the bundler finds: names that clash, assignments to constants,
// and TypeScript in the template of a JavaScript component.
func firstSyntaxError(result Result) string {
	problems := syntaxErrors(result.Module, result.Lang)
	if len(problems) > 0 && result.Lang[0] == 'j' {
		problems = syntaxErrors(result.Module, "t"+result.Lang[1:])
	}
	for _, problem := range problems {
		if !strings.Contains(problem.Text, "already been declared") && !strings.HasPrefix(problem.Text, "Cannot assign to") {
			return problem.Text
		}
	}
	return ""
}

// scriptsAreValid tells a fault of the compiler from one of the user's that it passed on.
func scriptsAreValid(source, lang string) bool {
	d, _ := Parse(source, Options{})
	return !slices.ContainsFunc([]*Block{d.Script, d.ScriptSetup}, func(b *Block) bool {
		return b != nil && len(syntaxErrors(b.Content+"\nexport {}", lang)) > 0
	})
}
