package devserver

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/esvue/esvue/app"
	"github.com/esvue/esvue/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// shell is a page that mounts src/App.vue. A project's own files of the same names replace these.
const shell = `
-- index.html --
<!doctype html><title>Test</title><div id="app"></div><script type="module" src="/src/main.ts"></script>
-- src/main.ts --
import { createApp } from 'vue'
import App from './App.vue'
createApp(App).mount('#app')
-- src/App.vue --
<template><h1>hello</h1></template>
`

const overlayText = `(document.querySelector('esvue-overlay')?.shadowRoot.querySelector('dialog').innerText ?? '')`

// A session is a project, its server, and a tab once open has been called.
type session struct {
	*testkit.Page
	t      testing.TB
	dir    string
	server *Server
	url    string
	log    lockedText
}

type lockedText struct {
	sync.Mutex
	text strings.Builder
}

func (l *lockedText) Write(p []byte) (int, error) {
	l.Lock()
	defer l.Unlock()
	return l.text.Write(p)
}

func (l *lockedText) String() string {
	l.Lock()
	defer l.Unlock()
	return l.text.String()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t testing.TB, archive string, options app.Options) *session {
	t.Helper()
	return serveFolder(t, testkit.Project(t, shell+strings.TrimPrefix(archive, "\n")), options)
}

func serveFolder(t testing.TB, dir string, options app.Options) *session {
	t.Helper()
	s := &session{t: t, dir: dir}
	options.Root = dir
	var err error
	s.server, err = New(Options{App: options, Log: &s.log})
	must(t, err)
	web := httptest.NewServer(s.server)
	s.url = web.URL
	t.Cleanup(func() {
		must(t, s.server.Close())
		web.Close()
		if t.Failed() {
			t.Logf("the server's log:\n%s", s.log.String())
		}
	})
	return s
}

// browse starts a project and opens its first page.
func browse(t testing.TB, archive string) *session {
	t.Helper()
	return start(t, archive, app.Options{}).open("/")
}

func (s *session) open(path string) *session {
	s.t.Helper()
	s.Page = testkit.Open(s.t, s.url+path)
	s.mark()
	return s
}

// mark leaves a sign in the page that a reload wipes out.
func (s *session) mark() { s.Eval("window.marked = true") }

func (s *session) wantNoReload() {
	s.t.Helper()
	if s.Eval("window.marked") != "true" {
		s.t.Fatal("the page has reloaded")
	}
}

func (s *session) wantReload() {
	s.t.Helper()
	s.Want("!window.marked && document.readyState", "complete")
	s.mark()
}

func (s *session) wantOverlay(text string) {
	s.t.Helper()
	s.Want(overlayText+".includes(`"+text+"`) || "+overlayText, "true")
}

func (s *session) wantNoOverlay() {
	s.t.Helper()
	s.Want(overlayText, "")
}

func (s *session) path(name string) string { return filepath.Join(s.dir, filepath.FromSlash(name)) }

func (s *session) write(name, text string) { testkit.Write(s.t, s.dir, name, text) }

func (s *session) remove(name string) { must(s.t, os.RemoveAll(s.path(name))) }

// edit replaces pairs of old and new texts in a file.
func (s *session) edit(name string, pairs ...string) {
	s.t.Helper()
	before := testkit.Read(s.t, s.dir, name)
	after := strings.NewReplacer(pairs...).Replace(before)
	if after == before {
		s.t.Fatalf("%s has no %q", name, pairs[0])
	}
	s.write(name, after)
}

// request sends a path as it is written, with pairs of header names and values.
func (s *session) request(method, path string, headers ...string) (*http.Response, string) {
	s.t.Helper()
	r, err := http.NewRequest(method, s.url+path, nil)
	must(s.t, err)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	r.Host, r.Close = r.Header.Get("Host"), r.Header.Get("Upgrade") == ""
	response, err := http.DefaultTransport.RoundTrip(r)
	must(s.t, err)
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode == http.StatusSwitchingProtocols {
		return response, ""
	}
	body, err := io.ReadAll(response.Body)
	must(s.t, err)
	return response, string(body)
}

func (s *session) wantGet(path string, status int, text string, headers ...string) {
	s.t.Helper()
	if response, body := s.request("GET", path, headers...); response.StatusCode != status || !strings.Contains(body, text) {
		s.t.Errorf("%s %q: got %d %.200q, want %d with %q", path, headers, response.StatusCode, body, status, text)
	}
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(45 * time.Second); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never came true: %s", what)
		}
	}
}
