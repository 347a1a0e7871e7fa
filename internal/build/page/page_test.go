package page

import (
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/tools/txtar"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/build/config"
	"github.com/esvue/esvue/internal/pipeline"
)

func TestVariablesInAPagesScriptsStayText(t *testing.T) {
	c := &config.Config{Env: map[string]string{"X": `"'\t` + "`" + `"`}}
	for _, script := range []string{
		`a = '%X%'`, `a = /'/.test(b) ? '%X%' : b`, `a = b.split(/[/"]/) + "%X%"`, `a = b / 2 + '/%X%'`, `/*/ ' */ a = '%X%'`,
		"a = `${b ? `%X%` : c}`", "a = `${{ b }.b + '`'} %X%`",
	} {
		got, _ := fillEnv(c, &diag.File{Text: "<script>" + script + "</script>"})
		if want := "<script>" + strings.Replace(script, "%X%", `\u0027\u0009\u0060`, 1) + "</script>"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func FuzzPage(f *testing.F) {
	archive, err := txtar.ParseFile("../../../app/testdata/pages.txtar")
	if err != nil {
		f.Fatal(err)
	}
	for _, file := range archive.Files {
		f.Add(string(file.Data))
	}
	f.Add("<script><!--<script></script>--></script><a b='{{ '>' }}' c=/><style>a{b:url(x.png)}")
	root := f.TempDir()
	for _, name := range []string{"x.png", "main.js", "a.css"} {
		if err := os.WriteFile(root+"/"+name, nil, 0o666); err != nil {
			f.Fatal(err)
		}
	}
	c, err := config.Load(f.Context(), config.Options{Root: root, NoConfig: true}, false)
	if err != nil {
		f.Fatal(err)
	}
	pages := New(f.Context(), c, pipeline.DevStages{})
	f.Cleanup(pages.Close)

	f.Fuzz(func(t *testing.T, text string) {
		at := 0
		rising := func(offsets ...int) {
			for _, offset := range offsets {
				if offset < at || offset > len(text) {
					t.Fatalf("offset %d follows %d in a page of %d bytes", offset, at, len(text))
				}
				at = offset
			}
		}
		for _, e := range scanElements(text) {
			rising(e.start)
			for _, a := range e.attributes {
				rising(a.start, a.valueStart, a.valueEnd, a.end)
			}
			if e.name[0] != '/' {
				rising(e.textStart, e.textEnd)
			}
			rising(e.end)
		}
		page, err := pages.Parse("index.html", text)
		if err != nil || !utf8.ValidString(text) {
			return
		}
		entry, _ := pages.modules.Get("index.html")
		untouched := entry.code == "" && !strings.ContainsAny(text, "%.&\\@") && !strings.Contains(strings.ToLower(text), "vite-ignore")
		if untouched && page.Head+page.Tail != text {
			t.Fatalf("the page became %q", page.Head+page.Tail)
		}
	})
}
