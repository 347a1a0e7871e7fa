package devserver

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/esvue/esvue/app"
	"github.com/esvue/esvue/internal/testkit"
)

func TestRoutes(t *testing.T) {
	s := start(t, `
-- admin/index.html --
<title>Admin</title>
-- about.html --
<title>About</title>
-- public/robots.txt --
robots
-- public/static/index.html --
static page
`, app.Options{Base: "/my app/", Inputs: []string{"index.html", "admin/index.html", "about.html"}})
	s.wantGet("/my%20app/", 200, `src="/my%20app/@esvue/client/main.js"`)
	s.wantGet("/my%20app/users/7", 200, "<title>Test")
	s.wantGet("/my%20app/users/a.b", 200, "<title>Test", "Accept", "text/html")
	s.wantGet("/my%20app/admin/", 200, "<title>Admin")
	s.wantGet("/my%20app/about", 200, "<title>About")
	s.wantGet("/my%20app/robots.txt", 200, "robots")
	s.wantGet("/my%20app/static/", 200, "static page")
	s.wantGet("/my%20app/missing.png", 404, "")
	s.wantGet("/my%20app/data", 404, "", "Accept", "application/json")
	s.wantGet("/elsewhere", 404, "/my app/")
	s.wantGet("/?a=1", 302, "/my%20app/?a=1")
	if response, _ := s.request("POST", "/my%20app/"); response.StatusCode != 405 {
		t.Errorf("POST: got %d", response.StatusCode)
	}
}

func TestOnlyOutputAndPublicFilesAreServed(t *testing.T) {
	dir := testkit.Project(t, shell+`-- .env --
A=SECRET
-- .git/config --
SECRET
-- .private/page.html --
SECRET
-- src/unused.ts --
SECRET
-- public/.env.local --
SECRET
-- public/.git/config --
SECRET
`)
	must(t, os.Symlink("../.env", dir+"/public/link.txt"))
	must(t, os.Symlink("../src", dir+"/public/folder"))
	s := serveFolder(t, dir, app.Options{})
	for _, path := range []string{
		"/.env", "/.git/config", "/.private/page.html", "/@id/../.env", "/@id/" + dir + "/src/unused.ts", "/@fs" + dir + "/src/unused.ts", "/src/unused.ts?raw", "/src/unused.ts", "/.env.local", "/link.txt", "/folder/unused.ts",
		"/../.env", "/%2e%2e/.env", "/..%5c.env", "/" + dir + "/.env", "/@assets/../.env", "/@esvue/client/../server.go",
		"/@esvue/entry.js?name=.env", "/@esvue/entry.js?name=src/unused.ts",
	} {
		if response, body := s.request("GET", path); response.StatusCode == 200 && !strings.Contains(body, "<title>Test") || strings.Contains(body, "SECRET") {
			t.Errorf("%s: got %d %q", path, response.StatusCode, body)
		}
	}
}

func TestForeignHostsAndOrigins(t *testing.T) {
	s := start(t, "", app.Options{Server: app.Server{AllowedHosts: []string{"mine.test", ".team.test"}}})
	for host, status := range map[string]int{
		"localhost:1": 200, "app.LOCALHOST": 200, "[::1]:80": 200, "mine.test": 200, "team.test": 200, "a.team.test:5": 200,
		"other.test": 403, "a.mine.test": 403, "notteam.test": 403, "localhost.other.test": 403, "127.0.0.1.other.test": 403,
	} {
		s.wantGet("/", status, "", "Host", host)
	}
	upgrade := []string{"Connection", "Upgrade", "Upgrade", "websocket", "Sec-WebSocket-Version", "13", "Sec-WebSocket-Key", "AAAAAAAAAAAAAAAAAAAAAA=="}
	for _, origin := range []string{"http://other.test", "null", "http://localhost.other.test", s.url + ".other.test"} {
		s.wantGet("/", 403, "origin", "Origin", origin)
		s.wantGet("/@esvue/socket", 403, "origin", append(upgrade, "Origin", origin)...)
	}
	s.wantGet("/@esvue/socket", 403, "host", append(upgrade, "Host", "other.test", "Origin", "http://other.test")...)
	s.wantGet("/@esvue/socket", 101, "", append(upgrade, "Origin", s.url)...)
	s.wantGet("/", 200, "", "Origin", "https://mine.test")
}

// backend echoes requests, and WebSocket messages.
func backend(t *testing.T) *httptest.Server {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Upgrade") == "" {
			_, _ = fmt.Fprintf(w, "%s %s host=%s key=%s", r.Method, r.RequestURI, r.Host, r.Header.Get("Key"))
		} else if conn, err := websocket.Accept(w, r, nil); err == nil {
			stream := websocket.NetConn(r.Context(), conn, websocket.MessageText)
			_, _ = io.Copy(stream, stream)
			_ = conn.CloseNow()
		}
	}))
	t.Cleanup(server.Close)
	return server
}

func echo(t *testing.T, url string) *websocket.Conn {
	conn, _, err := websocket.Dial(t.Context(), url, nil)
	must(t, err)
	t.Cleanup(func() { _ = conn.CloseNow() })
	must(t, conn.Write(t.Context(), websocket.MessageText, []byte("ping")))
	if _, answer, err := conn.Read(t.Context()); string(answer) != "ping" {
		t.Fatalf("got %q, %v", answer, err)
	}
	return conn
}

func TestProxy(t *testing.T) {
	target := backend(t)
	down := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer down.Close()
	s := start(t, fmt.Sprintf(`
-- vite.config.js --
export default { server: { proxy: {
  '/v1': { target: '%s/root', changeOrigin: true, headers: { key: 'k' }, rewrite: path => path.replace('/v1', '') },
} } }
`, target.URL), app.Options{Base: "/app/", Server: app.Server{Proxy: []app.Proxy{
		{Path: "/api", Target: target.URL},
		{Path: `^/\w+/socket$`, Target: strings.Replace(target.URL, "http", "ws", 1)},
		{Path: "/down", Target: down.URL},
		{Path: "/wrong", Target: "no url"},
	}}})
	s.wantGet("/api/a%2Fb?x=1;y", 200, "GET /api/a%2Fb?x=1;y host="+strings.TrimPrefix(s.url, "http://"))
	s.wantGet("/v1/users?x=1", 200, "GET /root/users?x=1 host="+strings.TrimPrefix(target.URL, "http://")+" key=k")
	s.wantGet("/down", 502, "the proxy for /down failed")
	s.wantGet("/wrong", 502, "is not a URL")
	s.wantGet("/api", 403, "origin", "Origin", "http://other.test")
	if _, body := s.request("DELETE", "/api/1"); !strings.HasPrefix(body, "DELETE /api/1 ") {
		t.Errorf("got %q", body)
	}
	echo(t, s.url+"/chat/socket")
}

func TestTagsUnderAPrefix(t *testing.T) {
	dir := testkit.Project(t, shell+"-- src/extra.ts --\nimport { ref } from 'vue'\ndocument.title = ref('extra').value\n")
	must(t, os.Remove(dir+"/index.html"))
	server, err := New(Options{App: app.Options{Root: dir, Base: "/static/"}, Log: io.Discard})
	must(t, err)
	mux := http.NewServeMux()
	mux.Handle("/static/", server)
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		first, firstErr := server.Tags("src/main.ts")
		second, secondErr := server.Tags("./src/extra.ts")
		if firstErr != nil || secondErr != nil {
			t.Error(firstErr, secondErr)
		}
		_, _ = fmt.Fprintf(w, `<!doctype html>%s<div id="app"></div>%s`, first, second)
	})
	web := httptest.NewServer(mux)
	defer web.Close()
	defer func() { must(t, server.Close()) }()

	page := testkit.Open(t, web.URL)
	page.WantText("h1", "hello")
	page.Want("document.title", "extra")
	page.Eval("window.marked = true")
	testkit.Write(t, dir, "src/App.vue", "<template><h1>edited</h1></template>")
	page.WantText("h1", "edited")
	page.Want("window.marked", "true")
	page.WantNoProblems()
	if _, err := server.Tags("src/missing.ts"); err == nil {
		t.Error("a missing entry gave no error")
	}
}

func TestSourceMaps(t *testing.T) {
	s := start(t, "-- src/App.vue --\n<script setup>\nconst a = 1\nnew Error('here')\n</script>\n", app.Options{})
	_, script := s.request("GET", "/@esvue/entry.js?name=index.html")
	file := regexp.MustCompile(`/@esvue/[^"]+/entry-0\.js`).FindString(script)
	s.wantGet(file, 200, "sourceMappingURL=entry-0.js.map")
	s.wantGet(file+".map", 200, `"../../src/App.vue"`)
	s.wantGet(file+".map", 200, `\nconst a = 1\n`)
}

func TestCloseEndsEverything(t *testing.T) {
	target := backend(t)
	dir := testkit.Project(t, shell+`-- vite.config.js --
import fs from 'node:fs'
fs.writeFileSync(new URL('../pid', import.meta.url), String(process.pid))
export default { plugins: [{ name: 'stays', transform() {} }] }
`)
	ours := regexp.MustCompile(`esvue/(devserver\.\(|internal/(watch|node)|app\.)|fsnotify|httputil|evanw/esbuild`)
	running := func() string {
		stacks := make([]byte, 1<<20)
		return strings.Join(ours.FindAllString(string(stacks[:runtime.Stack(stacks, true)]), -1), " ")
	}

	s := serveFolder(t, dir, app.Options{Server: app.Server{Proxy: []app.Proxy{{Path: "/socket", Target: target.URL}}}})
	s.wantGet("/@esvue/entry.js?name=index.html", 200, "entry-0.js")
	proxied := echo(t, s.url+"/socket")
	tab, _, err := websocket.Dial(t.Context(), s.url+"/@esvue/socket", nil)
	must(t, err)
	defer func() { _ = tab.CloseNow() }()
	if running() == "" {
		t.Fatal("the pattern finds none of the server's goroutines")
	}

	must(t, s.server.Close())
	eventually(t, "no goroutine is left", func() bool { return running() == "" })
	for _, conn := range []*websocket.Conn{proxied, tab} {
		if _, _, err := conn.Read(context.Background()); err == nil {
			t.Error("a WebSocket is still open")
		}
	}
	if alive := testkit.Eval(t, dir, "try { process.kill("+testkit.Read(t, dir, "../pid")+", 0); console.log('alive') } catch {}"); alive != "" {
		t.Error("the child process is still running")
	}
	s.wantGet("/", 503, "closed")
}
