package app_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/esvue/esvue/app"
	"github.com/esvue/esvue/internal/testkit"
)

const oneScriptPage = `
-- index.html --
<script type="module" src="/src/main.js"></script>
`

func buildOrFail(t *testing.T, options app.Options) *app.Result {
	t.Helper()
	result := app.Build(options)
	if err := result.Err(); err != nil {
		t.Fatal(err)
	}
	return result
}

func outputHolds(t *testing.T, result *app.Result, text string) bool {
	t.Helper()
	for _, contents := range testkit.Files(t, result.Outdir) {
		if strings.Contains(contents, text) {
			return true
		}
	}
	return false
}

func TestSassWithFunctionsUsesAliasesThatLiveInTheConfig(t *testing.T) {
	t.Parallel()
	for _, options := range []string{`additionalData: text => text, functions: { 'unused()': () => null }`, `importer: () => null`} {
		root := testkit.Project(t, oneScriptPage+`
-- vite.config.mjs --
export default {
  resolve: { alias: [{ find: /^~(?=tokens)/, replacement: import.meta.dirname + '/src/' }] },
  css: { preprocessorOptions: { scss: { `+options+` } } },
}
-- src/main.js --
import './main.scss'
-- src/main.scss --
@use "~tokens" as tokens;
p { top: tokens.$gap }
-- src/tokens.scss --
$gap: 17px;
`)
		if !outputHolds(t, buildOrFail(t, app.Options{Root: root}), "top:17px") {
			t.Errorf("with %s, the sheet lacks the token", options)
		}
	}
}

func TestPrivateValuesStayOutOfTheOutput(t *testing.T) {
	t.Parallel()
	testkit.Program(t, "node")
	result := buildOrFail(t, app.Options{Root: testkit.Dir(t, oneScriptPage+`
-- vite.config.mjs --
export default { envFile: false }
-- .env --
VITE_KEY=private
-- src/main.js --
console.log(import.meta.env.VITE_KEY)
-- public/.env.local --
private
-- public/theme/.git/config --
private
-- public/.well-known/security.txt --
wanted
`)})
	if outputHolds(t, result, "private") || !outputHolds(t, result, "wanted") {
		t.Errorf("the output is %v", testkit.Files(t, result.Outdir))
	}
	if len(result.Warnings) != 1 || !strings.HasSuffix(result.Warnings[0].Text, ".env.local, theme/.git") {
		t.Errorf("the warnings are %v", result.Warnings)
	}
}

func TestOnlyTheProjectSaysWhatIsEmptied(t *testing.T) {
	t.Parallel()
	testkit.Program(t, "node")
	for _, c := range []struct {
		config, flag, folder string
		emptied              bool
	}{
		{"", "", "dist", true},
		{"emptyOutDir: false", "", "dist", false},
		{"outDir: 'site'", "", "site", true},
		{"outDir: '../site'", "", "../site", false},
		{"outDir: '../site', emptyOutDir: true", "", "../site", true},
		{"emptyOutDir: true", "out", "out", false},
	} {
		root := filepath.Join(t.TempDir(), "project")
		testkit.Write(t, root, "index.html", "<p>")
		testkit.Write(t, root, "vite.config.mjs", "export default { build: { "+c.config+" } }")
		testkit.Write(t, filepath.Join(root, c.folder), "notes.txt", "mine")
		if outputHolds(t, buildOrFail(t, app.Options{Root: root, Outdir: c.flag}), "mine") == c.emptied {
			t.Errorf("%+v does not hold", c)
		}
	}
}

func TestAMetafileReplacesOnlyAMetafile(t *testing.T) {
	t.Parallel()
	root := testkit.Dir(t, oneScriptPage+"-- src/main.js --\nalert(1)\n-- package.json --\n{}\n-- notes.json --\n[]")
	before := testkit.Files(t, root)
	for _, name := range []string{"src/main.js", "index.html", "package.json", "notes.json", "src"} {
		if err := app.Build(app.Options{Root: root, Metafile: name}).Err(); err == nil || !strings.Contains(err.Error(), "would replace") {
			t.Errorf("%s gives the error %v", name, err)
		}
	}
	if diff := cmp.Diff(before, testkit.Files(t, root)); diff != "" {
		t.Error(diff)
	}
	for _, name := range []string{"meta.json", "meta.json", "dist/meta.json"} {
		if result := buildOrFail(t, app.Options{Root: root, Metafile: name}); testkit.Read(t, root, name) != result.Metafile {
			t.Errorf("%s is not the metafile", name)
		}
	}
}

func TestALargeAssetIsCopiedWithoutBeingHeld(t *testing.T) {
	t.Parallel()
	root := testkit.Dir(t, oneScriptPage+"-- src/main.js --\nimport url from './film.mp4'\nalert(url)")
	film := bytes.Repeat([]byte("12345678"), 1<<20)
	testkit.Write(t, root, "src/film.mp4", string(film))
	result := buildOrFail(t, app.Options{Root: root})
	file := result.Files[slices.IndexFunc(result.Files, func(file app.File) bool { return strings.HasSuffix(file.Path, ".mp4") })]
	written, err := os.ReadFile(filepath.Join(result.Outdir, file.Path))
	if err != nil || file.Contents != nil || !bytes.Equal(written, film) {
		t.Errorf("%d bytes are held and %d written, with the error %v", len(file.Contents), len(written), err)
	}
}

func TestAnOldVueIsReportedFirst(t *testing.T) {
	t.Parallel()
	root := testkit.Dir(t, `
-- vite.config.mjs --
syntax error
-- node_modules/vue/package.json --
{ "name": "vue", "version": "2.7.16" }
`)
	if err := app.Build(app.Options{Root: root}).Err(); err == nil || !strings.Contains(err.Error(), "is version 2.7.16") {
		t.Errorf("got the error %v", err)
	}
}
