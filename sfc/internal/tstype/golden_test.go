package tstype_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/sfc/internal/tstype"
)

var update = flag.Bool("update", false, "rewrite the .want sections")

// TestGolden unpacks each archive. For a section "x.want", the file "x.ts" stands for a component's script,
// and each macro call in it gives one line.
func TestGolden(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text := testkit.Read(t, ".", path)
			archive, dir := txtar.Parse([]byte(text)), testkit.Dir(t, text)
			globals, _ := filepath.Glob(filepath.Join(dir, "globals", "*.d.ts"))
			cache := tstype.NewCache(tstype.Options{Blocks: blocks, GlobalFiles: globals})
			for i, section := range archive.Files {
				name, ok := strings.CutSuffix(section.Name, ".want")
				if !ok {
					continue
				}
				got := describeFile(t, cache, dir, name+".ts")
				archive.Files[i].Data = []byte(got)
				if diff := cmp.Diff(string(section.Data), got); diff != "" && !*update {
					t.Errorf("%s (-want +got):\n%s", name, diff)
				}
			}
			if *update {
				if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

// blocks stands in for the SFC parser, which is above this package.
func blocks(file *diag.File) (found []tstype.Block) {
	for at := 0; strings.Contains(file.Text[at:], "<script"); {
		at += strings.Index(file.Text[at:], "<script")
		start := at + strings.Index(file.Text[at:], ">") + 1
		at = start + strings.Index(file.Text[start:], "</script>")
		found = append(found, tstype.Block{Start: start, End: at, Lang: "ts"})
	}
	return found
}

// A component is a parsed script.
type component struct {
	file   *diag.File
	script tstype.Script
}

func parse(name, text string) (component, error) {
	var parser js.Parser
	program, err := parser.Program(text, 0, len(text), js.Options{TS: true})
	return component{&diag.File{Name: name, Text: text}, tstype.Script{Program: program, Comments: parser.Comments()}}, err
}

func mustParse(t testing.TB, name, text string) component {
	t.Helper()
	c, err := parse(name, text)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return c
}

func describeFile(t testing.TB, cache *tstype.Cache, dir, name string) string {
	t.Helper()
	c := mustParse(t, filepath.Join(dir, name), testkit.Read(t, dir, name))
	text, _, _ := c.describe(cache)
	return filepath.ToSlash(strings.ReplaceAll(text, dir+string(filepath.Separator), ""))
}

// describe answers each macro call, on a line of its own.
func (c component) describe(cache *tstype.Cache) (text string, errors diag.List, files []string) {
	r := cache.Resolver(c.file, c.script)
	var out strings.Builder
	for _, statement := range c.script.Program.List {
		call := statement.Left
		if statement.Kind != js.ExpressionStatement || !call.Is(js.CallExpression) || call.TypeParams == nil || len(call.TypeParams.List) == 0 {
			continue
		}
		words, failed := ask(r, call.Left.Text, call.TypeParams.List[0])
		if errors = append(errors, failed...); len(failed) > 0 {
			words = []string{"error", failed[0].Error()}
		}
		out.WriteString("[" + strings.Join(words, " ") + "]\n")
	}
	return out.String(), errors, r.Files()
}

func ask(r *tstype.Resolver, macro string, node *js.Node) (words []string, _ diag.List) {
	switch macro {
	case "defineEmits":
		return r.Emits(node)
	case "defineModel":
		return r.RuntimeTypes(node)
	}
	props, failed := r.Props(node)
	for _, prop := range props {
		mark := ":"
		if prop.Optional {
			mark = "?:"
		}
		words = append(words, prop.Key+mark+strings.Join(prop.Types, "|"))
	}
	return words, failed
}
