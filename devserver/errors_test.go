package devserver

import (
	"flag"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/esvue/esvue/app"
	"github.com/esvue/esvue/internal/testkit"
)

var screenshot = flag.String("screenshot", "", "a file for TestOverlay's picture, such as ../docs/overlay.png")

func TestOverlay(t *testing.T) {
	s := serveFolder(t, testkit.Fixture(t, "demo"), app.Options{}).open("/")
	s.write("src/Total.vue", "<template>\n  <p v-if=\"items.length >\">{{ items.length }} items</p>\n</template>\n")
	s.write("src/main.ts", "import './Total.vue'\n"+testkit.Read(t, s.dir, "src/main.ts"))
	s.wantOverlay("src/Total.vue:2:")
	s.wantOverlay(`<p v-if="items.length >">`)
	if *screenshot != "" {
		s.Screenshot(*screenshot)
	}
	if log := s.log.String(); !strings.Contains(log, "Total.vue:2:") {
		t.Errorf("the log lacks the error: %s", log)
	}
}

func TestMendingKeepsState(t *testing.T) {
	s := browse(t, counters)
	s.Click("#inner")
	markup := `<img src=x onerror="window.injected = 1">`
	s.edit("src/Child.vue", "<p>", markup+"<b><p>")
	s.wantOverlay("src/Child.vue:9:")
	s.wantOverlay(markup)
	s.Want("document.querySelector('esvue-overlay').shadowRoot.querySelector('img')", "null")
	s.edit("src/Child.vue", markup+"<b><p>", "<p>mended ")
	s.WantText("p", "mended first one hi Ann")
	s.wantNoOverlay()

	words := testkit.Read(t, s.dir, "src/words.ts")
	s.remove("src/words.ts")
	s.wantOverlay("./words")
	s.write("src/words.ts", words)
	s.wantNoOverlay()
	s.WantText("#inner", "1")
	s.wantNoReload()
}

func TestMissingExportIsFound(t *testing.T) {
	s := browse(t, counters)
	s.edit("src/Child.vue", "{ name }", "{ nome as name }")
	s.wantOverlay("nome")
	s.edit("src/Child.vue", "nome as name", "name", "first", "second")
	s.WantText("p", "second one hi Ann")
	s.wantNoOverlay()
}

func TestBrokenAtStart(t *testing.T) {
	for name, texts := range map[string][2]string{
		"src/App.vue":    {"<template><h1></template>", "<template><h1>hello</h1></template>"},
		"vite.config.js": {"export default {", "export default {}"},
		"index.html":     {"", `<div id="app"></div><script type="module" src="/src/main.ts"></script>`},
	} {
		t.Run(name, func(t *testing.T) {
			dir := testkit.Project(t, shell)
			if texts[0] == "" {
				must(t, os.Remove(filepath.Join(dir, name)))
			} else {
				testkit.Write(t, dir, name, texts[0])
			}
			s := serveFolder(t, dir, app.Options{}).open("/")
			s.wantOverlay(name)
			s.write(name, texts[1])
			s.WantText("h1", "hello")
			s.wantNoOverlay()
		})
	}
}

func TestRecoveryFromThrownErrors(t *testing.T) {
	s := browse(t, counters+"-- src/name.ts --\nexport const name = missing.name\n")
	s.edit("src/name.ts", "missing.name", "'Cy'")
	s.WantText("p", "first one hi Cy")
	for _, word := range []string{"two", "three"} {
		before := len(s.Problems())
		s.edit("src/Child.vue", "const word", "missing(); const word")
		eventually(t, "setup throws", func() bool { return len(s.Problems()) > before })
		s.edit("src/Child.vue", "missing(); const word = ", "const word = '"+word+"' || ")
		s.WantText("p", "first "+word+" hi Cy")
	}
}

func TestTabsReconnectAfterARestart(t *testing.T) {
	dir := testkit.Project(t, shell)
	var current atomic.Pointer[Server]
	restart := func() {
		server, err := New(Options{App: app.Options{Root: dir}, Log: io.Discard})
		must(t, err)
		t.Cleanup(func() { must(t, server.Close()) })
		current.Store(server)
	}
	restart()
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { current.Load().ServeHTTP(w, r) }))
	t.Cleanup(web.Close)
	page := testkit.Open(t, web.URL)
	page.WantText("h1", "hello")

	must(t, current.Load().Close())
	testkit.Write(t, dir, "src/App.vue", "<template><h1>again</h1></template>")
	restart()
	page.WantText("h1", "again")
}

func TestDeadChildIsReportedAndRestarted(t *testing.T) {
	s := browse(t, `
-- vite.config.js --
const transform = code => (code.includes('FATAL') ? process.exit(3) : code.replace('WORD', 'plugged'))
export default { plugins: [{ name: 'mortal', transform }] }
-- src/App.vue --
<template><h1>one WORD</h1></template>
`)
	s.WantText("h1", "one plugged")
	s.edit("src/App.vue", "one", "FATAL")
	s.wantOverlay("exit status 3")
	s.edit("src/App.vue", "FATAL", "two")
	s.WantText("h1", "two plugged")
	s.wantNoOverlay()
}
