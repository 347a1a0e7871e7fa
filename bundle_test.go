// These tests run what esvue makes on the real vue package, in Node and in Chromium, and try the product as a whole.
package esvue_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// A setup is one way to build a project with the bare plugin.
type setup struct {
	production bool
	vue        plugin.Options
	esbuild    func(*api.BuildOptions)
}

// eachMode runs a test for each shape of the output.
func eachMode(t *testing.T, test func(t *testing.T, s setup)) {
	t.Run("development", func(t *testing.T) { test(t, setup{}) })
	t.Run("production", func(t *testing.T) { test(t, setup{production: true}) })
}

// bundle builds an entry into dir/out, and returns its script.
func (s setup) bundle(t *testing.T, dir, entry string) string {
	t.Helper()
	mode := `"development"`
	if s.production {
		mode = `"production"`
	}
	options := api.BuildOptions{
		AbsWorkingDir: dir,
		EntryPoints:   []string{entry},
		Outdir:        "out",
		OutExtension:  map[string]string{".js": ".mjs"},
		Bundle:        true,
		Write:         true,
		Format:        api.FormatESModule,
		Define:        map[string]string{"process.env.NODE_ENV": mode, "__VUE_PROD_HYDRATION_MISMATCH_DETAILS__": "true"},
		Loader:        map[string]api.Loader{".svg": api.LoaderDataURL},
		Plugins:       []api.Plugin{plugin.New(s.vue)},
	}
	if s.esbuild != nil {
		s.esbuild(&options)
	}
	result := api.Build(options)
	if problems := append(result.Errors, result.Warnings...); len(problems) > 0 {
		t.Fatal(strings.Join(api.FormatMessages(problems, api.FormatMessagesOptions{}), ""))
	}
	return testkit.Read(t, dir, "out/"+strings.TrimSuffix(filepath.Base(entry), filepath.Ext(entry))+".mjs")
}

// open builds main.js and loads it in a page, whose #app starts with the given HTML.
func (s setup) open(t *testing.T, dir, html string) *testkit.Page {
	t.Helper()
	testkit.Write(t, dir, "out/main.css", "")
	s.bundle(t, dir, "main.js")
	testkit.Write(t, dir, "out/index.html", `<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="main.css">`+
		`<div id="app">`+html+`</div><script type="module" src="main.mjs"></script>`)
	return testkit.Open(t, testkit.Serve(t, filepath.Join(dir, "out")))
}

// mount opens a project's App.vue. The page must end the test with no warning or error.
func (s setup) mount(t *testing.T, archive string) *testkit.Page {
	t.Helper()
	page := s.open(t, testkit.Project(t, mountApp+archive), "")
	t.Cleanup(page.WantNoProblems)
	return page
}

const mountApp = `
-- main.js --
import { createApp } from 'vue'
import App from './App.vue'
window.App = App
createApp(App).mount('#app')
`

func withoutPackages(options *api.BuildOptions) { options.Packages = api.PackagesExternal }

func minified(options *api.BuildOptions) {
	options.MinifyWhitespace, options.MinifyIdentifiers, options.MinifySyntax = true, true, true
}

func wantContains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%.4000s", part, text)
		}
	}
}

func wantLacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%.4000s", part, text)
		}
	}
}
