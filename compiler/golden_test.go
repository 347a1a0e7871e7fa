package compiler_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/internal/testkit/golden"
)

var setupBindings = &compiler.Bindings{
	Types: map[string]compiler.BindingType{
		"count": compiler.BindingSetupRef, "maybe": compiler.BindingSetupMaybeRef, "loose": compiler.BindingSetupLet,
		"save": compiler.BindingSetupConst, "state": compiler.BindingSetupReactiveConst, "LIMIT": compiler.BindingLiteralConst,
		"title": compiler.BindingProps, "alias": compiler.BindingPropsAliased,
		"UserCard": compiler.BindingSetupConst, "Forms": compiler.BindingSetupMaybeRef, "vFocus": compiler.BindingSetupConst,
	},
	PropAliases: map[string]string{"alias": "data-id"},
}

// optionsFor reads the words in brackets at the end of a case's name.
func optionsFor(t *testing.T, name string) compiler.Options {
	opts := compiler.Options{Filename: "Case.vue", Module: true, HoistStatic: true, CacheHandlers: true, Production: true}
	_, words, _ := strings.Cut(strings.TrimSuffix(name, "]"), "[")
	for word := range strings.FieldsFuncSeq(words, func(r rune) bool { return r == '_' }) {
		switch word {
		case "dev":
			opts.Production = false
		case "ssr":
			opts.SSR = true
		case "vapor":
			opts.Vapor = true
		case "setup":
			opts.Bindings = setupBindings
		case "inline":
			opts.Bindings, opts.Inline = setupBindings, true
		case "scoped":
			opts.ScopeID, opts.NoSlotted = "data-v-1", true
		case "vars":
			opts.SSRCSSVars = `{ "--c": color }`
		case "function":
			opts.Module, opts.CacheHandlers = false, false
		case "assets":
			opts.AssetURLs = &compiler.AssetURLs{}
		case "absolute":
			opts.AssetURLs = &compiler.AssetURLs{IncludeAbsolute: true, Dir: "../views", Tags: map[string][]string{"*": {"icon"}, "img": {"src"}}}
		case "base":
			opts.AssetURLs = &compiler.AssetURLs{Base: "https://cdn.example/app/"}
		case "filters":
			opts.VueFilters = true
		case "preserve":
			opts.PreserveWhitespace, opts.Comments = true, compiler.KeepComments
		case "brackets":
			opts.Delimiters = [2]string{"<%", "%>"}
		case "custom":
			opts.IsCustomElement = func(tag string) bool { return strings.HasPrefix(tag, "x-") }
		default:
			t.Fatalf("unknown option %q", word)
		}
	}
	return opts
}

// describe gives a result's diagnostics, each with the text that it points at, or else its code without the helpers' imports.
func describe(result compiler.Result) string {
	var out strings.Builder
	for _, d := range result.Diagnostics {
		out.WriteString(d.Error() + " (" + string(d.Code) + " at «" + d.File.Text[d.Start:d.End] + "»)\n")
	}
	for line := range strings.Lines(result.Preamble + result.Code) {
		if !strings.HasPrefix(line, "import {") && line != "\n" {
			out.WriteString(strings.TrimSuffix(line, "\n") + "\n")
		}
	}
	return out.String()
}

func TestGolden(t *testing.T) {
	for _, file := range goldenFiles(t) {
		golden.Run(t, file, func(t *testing.T, source string) string {
			return describe(compiler.Compile(strings.TrimSuffix(source, "\n"), optionsFor(t, t.Name())))
		})
	}
}

func goldenFiles(t testing.TB) []string {
	files, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(files) == 0 {
		t.Fatalf("no golden files: %v", err)
	}
	return files
}
