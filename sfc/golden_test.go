package sfc

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/testkit/golden"
)

// optionsFor reads options from the words of a name. "fixed" marks a case that Vue's own compiler gets wrong.
func optionsFor(name string) Options {
	words := strings.Split(name, ".")
	has := func(word string) bool { return slices.Contains(words, word) }
	options := Options{
		Filename: "/home/me/app/src/Case.vue", Name: "src/Case.vue", ID: "1d",
		Production: has("prod"), SSR: has("ssr"), Vapor: has("vapor"), CustomElement: has("ce"), HMR: has("hmr"),
		SeparateRender: has("separate"), Devtools: has("devtools"), ImportCustomBlocks: has("blocks"),
	}
	if has("plain") {
		options.PropsDestructure = DestructurePlain
	} else if has("forbid") {
		options.PropsDestructure = DestructureError
	}
	return options
}

// runGolden compares what show makes of each .vue file in an archive with the section after it.
func runGolden(t *testing.T, name string, show func(t *testing.T, source string, options Options) string) {
	golden.Run(t, "testdata/"+name+".txtar", func(t *testing.T, source string) string {
		return show(t, source, optionsFor(path.Base(t.Name())))
	})
}

func showProblems(problems diag.List) string {
	var out strings.Builder
	for _, problem := range problems {
		if problem.Warning {
			out.WriteString("warning: ")
		}
		_, text, _ := strings.Cut(problem.Error(), ".vue:")
		fmt.Fprintln(&out, text)
	}
	return out.String()
}

// syntaxErrors has esbuild read a module.
func syntaxErrors(module, lang string) []api.Message {
	loaders := map[string]api.Loader{"js": api.LoaderJS, "jsx": api.LoaderJSX, "ts": api.LoaderTS, "tsx": api.LoaderTSX}
	return api.Transform(module, api.TransformOptions{Loader: loaders[lang]}).Errors
}

// mustCompile also checks that the module is valid.
func mustCompile(t testing.TB, source string, options Options) Result {
	t.Helper()
	result := Compile(source, options)
	if err := result.Diagnostics.Err(); err != nil {
		t.Fatal(err)
	}
	if problems := syntaxErrors(result.Module, result.Lang); len(problems) > 0 {
		t.Fatalf("%s in:\n%s", problems[0].Text, result.Module)
	}
	return result
}

func TestScripts(t *testing.T) {
	runGolden(t, "scripts", func(t *testing.T, source string, options Options) string {
		d, _ := Parse(source, options)
		result := CompileScript(d, options)
		if whole := mustCompile(t, source, options); !strings.HasPrefix(whole.Module, result.Code) {
			t.Errorf("the module does not start with the script:\n%s", whole.Module)
		}
		var out strings.Builder
		for line := range strings.Lines(result.Code) {
			if line = strings.TrimRight(line, " \n"); line != "" {
				fmt.Fprintln(&out, line)
			}
		}
		byType := map[string][]string{}
		for _, name := range slices.Sorted(maps.Keys(result.Bindings.Types)) {
			kind := result.Bindings.Types[name].String()
			byType[kind] = append(byType[kind], name)
		}
		for _, kind := range slices.Sorted(maps.Keys(byType)) {
			fmt.Fprintf(&out, "// %s: %s\n", kind, strings.Join(byType[kind], " "))
		}
		return out.String() + showProblems(result.Diagnostics)
	})
}

func TestErrors(t *testing.T) {
	runGolden(t, "errors", func(t *testing.T, source string, options Options) string {
		result := Compile(source, options)
		if !result.Diagnostics.HasErrors() || result.Module != "" {
			t.Errorf("accepted as:\n%s", result.Module)
		}
		return showProblems(result.Diagnostics)
	})
}

func TestModules(t *testing.T) {
	runGolden(t, "modules", func(t *testing.T, source string, options Options) string {
		result := mustCompile(t, source, options)
		return result.Module[len(result.Code):]
	})
}
