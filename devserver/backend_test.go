package devserver

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/esvue/esvue/app"
	"github.com/esvue/esvue/internal/testkit"
)

func TestPageFromAnotherOrigin(t *testing.T) {
	dir := testkit.Project(t, shell+`-- src/App.vue --
<template><h1>hello</h1><img src="./dot.svg"></template>
-- src/dot.svg --
<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>
-- src/extra.js --
import App from './App.vue'
addEventListener('DOMContentLoaded', () => (window.sameApp = document.querySelector('#app').__vue_app__._component.render === App.render))
-- src/site.css --
h1 { color: red }
`)
	web := httptest.NewUnstartedServer(nil)
	s := &session{t: t, dir: dir, url: "http://" + web.Listener.Addr().String()}
	var err error
	s.server, err = New(Options{Log: &s.log, App: app.Options{
		Root: dir, Inputs: []string{"src/main.ts", "src/extra.js", "src/site.css"}, AssetsInlineLimit: -1, Server: app.Server{Origin: s.url},
	}})
	must(t, err)
	web.Config.Handler = s.server
	web.Start()
	defer web.Close()
	defer func() { must(t, s.server.Close()) }()
	backend := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `<!doctype html><script type="module" src="%s/@vite/client"></script><link rel="stylesheet" href="%[1]s/src/site.css">
			<script type="module" src="%[1]s/src/main.ts"></script><script type="module" src="%[1]s/src/extra.js"></script><div id="app"></div>`, s.url)
	}))
	defer backend.Close()

	s.Page = testkit.Open(t, backend.URL)
	s.mark()
	s.WantStyle("h1", "color", red)
	s.Want("window.sameApp", "true")
	s.Want("document.querySelector('img').naturalWidth", "7")
	s.edit("src/site.css", "red", "blue")
	s.WantStyle("h1", "color", blue)
	s.edit("src/App.vue", "hello", "<b>again")
	s.wantOverlay("src/App.vue:1:")
	s.edit("src/App.vue", "<b>", "")
	s.WantText("h1", "again")
	s.wantNoReload()
	s.WantNoProblems()
	s.wantGet("/src/dot.svg", 200, "<svg")
}

func TestCORS(t *testing.T) {
	s := start(t, "-- vite.config.js --\nexport default { server: { cors: { origin: [/\\.mine\\.test$/], credentials: true } } }", app.Options{})
	s.wantGet("/", 403, "origin", "Origin", "http://localhost:1")
	response, _ := s.request("OPTIONS", "/", "Origin", "http://a.mine.test", "Access-Control-Request-Method", "PUT", "Access-Control-Request-Headers", "x-a")
	var got []string
	for _, name := range []string{"Origin", "Credentials", "Methods", "Headers"} {
		got = append(got, response.Header.Get("Access-Control-Allow-"+name))
	}
	if text := strings.Join(got, " "); response.StatusCode != 204 || text != "http://a.mine.test true PUT x-a" {
		t.Errorf("got %d, %s", response.StatusCode, text)
	}
}

func TestProxyHooksAndOptions(t *testing.T) {
	target := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Set-Cookie", "a=1; Domain=api.test; Path=/v1; HttpOnly")
		w.Header().Set("Location", "http://"+r.Host+"/next")
		_, _ = fmt.Fprintf(w, "%s key=%s for=%s", r.RequestURI, r.Header.Get("Key"), r.Header.Get("X-Forwarded-For"))
	}))
	defer target.Close()
	s := start(t, fmt.Sprintf(`
-- vite.config.js --
export default { appType: 'mpa', server: { proxy: {
  '^/api/(?!own)': {
    target: %q, changeOrigin: true, xfwd: true, autoRewrite: true, cookieDomainRewrite: '', cookiePathRewrite: { '/v1': '/api' },
    rewrite: path => path.replace('/api', '/v1'),
    bypass: ({ url }) => ({ '/api/page': '/index.html', '/api/none': false })[url],
    configure(proxy) {
      proxy.on('proxyReq', outgoing => outgoing.setHeader('key', outgoing.path))
      proxy.on('proxyRes', answer => (answer.headers.status = answer.statusCode))
    },
  },
} } }
`, target.URL), app.Options{})
	s.wantGet("/api/page", 200, "<title>Test")
	s.wantGet("/api/none", 404, "")
	s.wantGet("/api/own", 404, "")
	response, body := s.request("POST", "/api/a?b")
	got := strings.Join([]string{body, response.Header.Get("Set-Cookie"), response.Header.Get("Location"), response.Header.Get("Status")}, " | ")
	if want := "/v1/a?b key=/v1/a?b for=127.0.0.1 | a=1; Path=/api; HttpOnly | " + s.url + "/next | 200"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestUnknownServerSettingsAreRefused(t *testing.T) {
	s := start(t, "-- vite.config.js --\nexport default { server: { middlewareMode: true, proxy: { '/a': { target: 'http://localhost', agent: { keepAlive: true } } } } }", app.Options{})
	for _, name := range []string{"server.middlewareMode is not supported", `server.proxy["/a"].agent is not supported`} {
		if !strings.Contains(s.log.String(), name) {
			t.Errorf("the log lacks %q", name)
		}
	}
}
