package compiler_test

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/esvue/esvue/compiler"
	"github.com/rogpeppe/go-internal/txtar"
)

var update = flag.Bool("update", false, "rewrite the golden files")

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
	for word := range strings.FieldsSeq(words) {
		switch word {
		case "dev":
			opts.Production = false
		case "ssr":
			opts.SSR = true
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

// TestGolden reads pairs of sections: a template, and what becomes of it.
func TestGolden(t *testing.T) {
	for _, file := range goldenFiles(t) {
		archive := readArchive(t, file)
		for pair := range slices.Chunk(archive.Files, 2) {
			t.Run(filepath.Base(file)+"/"+pair[0].Name, func(t *testing.T) {
				got := describe(compiler.Compile(strings.TrimSuffix(string(pair[0].Data), "\n"), optionsFor(t, pair[0].Name)))
				if *update {
					pair[1].Data = []byte(got)
				} else if got != string(pair[1].Data) {
					t.Errorf("got:\n%s\nwant:\n%s", got, pair[1].Data)
				}
			})
		}
		if *update {
			if err := os.WriteFile(file, txtar.Format(archive), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func goldenFiles(t testing.TB) []string {
	files, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(files) == 0 {
		t.Fatalf("no golden files: %v", err)
	}
	return files
}

func readArchive(t testing.TB, file string) *txtar.Archive {
	archive, err := txtar.ParseFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return archive
}
