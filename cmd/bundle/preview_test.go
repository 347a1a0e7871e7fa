package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
)

func TestPreviewFollowsTheConfig(t *testing.T) {
	testkit.Program(t, "node")
	backend := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { say(w, "backend %s", r.URL) }))
	defer backend.Close()
	dir := testkit.Dir(t, `
-- vite.config.js --
export default ({ mode, isPreview }) => ({
  base: '/my app/',
  build: { outDir: 'built' },
  server: { headers: { 'X-From': 'server' }, proxy: { '/api': { target: '`+backend.URL+`', rewrite: path => path.slice(4) } } },
  preview: { headers: { 'X-From': mode + ' ' + isPreview }, allowedHosts: ['shop.test'] },
  plugins: [{ name: 'mock', configurePreviewServer() {} }],
})
-- built/index.html --
<title>Built</title>
-- secret.txt --
`)
	if err := os.Symlink("../secret.txt", filepath.Join(dir, "built", "link.txt")); err != nil {
		t.Fatal(err)
	}
	var stderr strings.Builder
	url := startServing(t, runPreview, &stderr, dir, "--port", "0", "--host", "127.0.0.1")
	if !strings.Contains(stderr.String(), `"mock" uses configurePreviewServer`) {
		t.Errorf("printed %q", &stderr)
	}
	wantAnswer(t, url+"users/7", "", "<title>Built")
	wantAnswer(t, url, "shop.test", "X-From: production true")
	wantAnswer(t, url, "other.test", "403 Forbidden")
	wantAnswer(t, url+"link.txt", "", "404 Not Found")
	wantAnswer(t, strings.TrimSuffix(url, "my%20app/")+"api/a", "", "backend /a")
}

func TestPreviewNeedsOutput(t *testing.T) {
	var stderr strings.Builder
	status := runPreview(t.Context(), []string{testkit.Dir(t, ""), "--port=0"}, io.Discard, &stderr)
	if status != exitFailed || !strings.Contains(stderr.String(), `run "bundle build" first`) {
		t.Errorf("status %d, %q", status, &stderr)
	}
}
