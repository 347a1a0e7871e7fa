package app

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/esvue/esvue/internal/testkit"
)

func TestPages(t *testing.T) {
	t.Parallel()
	archive, err := txtar.ParseFile("testdata/pages.txtar")
	if err != nil {
		t.Fatal(err)
	}
	root := testkit.Dir(t, string(txtar.Format(archive)))
	for _, file := range archive.Files {
		name, ok := strings.CutSuffix(file.Name, ".want")
		if !ok {
			continue
		}
		t.Run(name, func(t *testing.T) {
			options := Options{Root: root, Inputs: []string{name}, NoWrite: true, Base: "/app/", AssetsInlineLimit: -1}
			if strings.Contains(name, "relative") {
				options.Base = "./"
			}
			wantEqual(t, withoutHashes(contentsOf(t, mustBuild(t, options), name)), string(file.Data))
		})
	}
}

func TestPageWithBOMAndCRLF(t *testing.T) {
	t.Parallel()
	root := testkit.Dir(t, smallApp)
	testkit.Write(t, root, "index.html", "\uFEFF<head>\r\n<script type=module src=src/main.js></script>\r\n</head>\r\n<p>привет")
	want := "<head>\r\n" + `  <script type="module" crossorigin src="/assets/index-#.js"></script>` + "\r\n" +
		`  <link rel="stylesheet" crossorigin href="/assets/index-#.css">` + "\r\n</head>\r\n<p>привет"
	wantEqual(t, withoutHashes(contentsOf(t, mustBuild(t, Options{Root: root}), "index.html")), want)
}

func TestBadInputNamesItsPlace(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ file, text, want string }{
		{"index.html", "<p>\n<script type=module src=gone.js></script>", `index.html:2:25: there is no file for "gone.js"`},
		{"index.html", "<p>\n<script type=module>let = = 1</script>", "index.html:2:"},
		{"index.html", "\xFF\xFE<\x00p\x00", "index.html:1:1: the file is encoded as UTF-16"},
		{"src/main.js", "// ok\nalert('caf\xE9')", "src/main.js:2:11: the file is not UTF-8"},
		{"src/style.css", "\n@import './gone.css';", `src/style.css:2:10: Could not resolve "./gone.css"`},
		{"src/style.css", "a {}\np { color: red", "src/style.css:2:"},
	} {
		root := testkit.Dir(t, smallApp)
		testkit.Write(t, root, test.file, test.text)
		wantError(t, Options{Root: root}, test.want)
	}
	wantError(t, Options{Root: t.TempDir()}, "nothing to build")
	wantError(t, Options{Root: testkit.Dir(t, smallApp), EnvPrefix: []string{""}}, "prefix")
}

func TestEnvValuesStayText(t *testing.T) {
	t.Parallel()
	root := testkit.Dir(t, `
-- index.html --
<meta charset="utf-8"><title>%VITE_X%</title>
<p title="%VITE_X%" lang=%VITE_X%>%VITE_X%</p>
<script>/* it's %VITE_X% */ var seen = ["%VITE_X%", '%VITE_X%', `+"`%VITE_X%`"+`], list = %VITE_LIST% // %VITE_X%</script>
<script type="module">seen.push(import.meta.env.VITE_X, "%VITE_X%")</script>
`)
	const value = `"a \"b\" 'c' </script> ${d} ` + "`" + ` */ \\ & \u2028 z"`
	page := visit(t, Options{Root: root, Define: map[string]string{"import.meta.env.VITE_X": value, "import.meta.env.VITE_LIST": `[1,"<"]`}})
	page.Want(`(p => [...seen, document.title, p.title, p.lang, p.textContent].filter(text => text === `+value+`).length)(document.querySelector("p"))`, "9")
	page.Want("list.join()", "1,<")
	page.WantNoProblems()
}
