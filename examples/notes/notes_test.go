package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// copyOfWeb returns a folder with a copy of web/, which sees the fixtures' packages.
func copyOfWeb(t *testing.T) string {
	dir := testkit.Project(t, "")
	for name, text := range testkit.Files(t, "web", "node_modules", "dist") {
		testkit.Write(t, dir, "web/"+name, text)
	}
	return dir
}

func goTool(t *testing.T, args ...string) {
	t.Helper()
	if out, err := exec.Command("go", args...).CombinedOutput(); err != nil {
		t.Fatalf("go %s: %v\n%s", args, err, out)
	}
}

func addNote(page *testkit.Page) {
	page.Type("input", "milk\r")
	page.WantText("li span", "milk")
	page.WantStyle("li", "display", "flex")
}

func TestDevelopment(t *testing.T) {
	dir := copyOfWeb(t)
	t.Chdir(dir)
	web, err := newFrontend()
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(routes(web))
	defer server.Close()
	defer func() {
		if err := web.close(); err != nil {
			t.Error(err)
		}
	}()

	page := testkit.Open(t, server.URL)
	addNote(page)
	page.Type("input", "bre")
	testkit.Write(t, dir, "web/src/App.vue", strings.Replace(testkit.Read(t, dir, "web/src/App.vue"), "<h1>Notes", "<h1>Jottings", 1))
	page.WantText("h1", "Jottings")
	page.Want("document.querySelector('input').value", "bre")
	page.WantNoProblems()
}

func TestProduction(t *testing.T) {
	dir := copyOfWeb(t)
	builder, binary := filepath.Join(dir, "build.exe"), filepath.Join(dir, "notes.exe")
	goTool(t, "build", "-o", builder, "build.go")
	build := exec.Command(builder)
	build.Dir = dir
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}

	// An overlay lets the compiler see the output where go:embed looks, without writing to the repository.
	files := map[string]string{}
	for name := range testkit.Files(t, filepath.Join(dir, "web", "dist")) {
		files[filepath.Join("web", "dist", name)] = filepath.Join(dir, "web", "dist", name)
	}
	overlay, err := json.Marshal(map[string]any{"Replace": files})
	if err != nil {
		t.Fatal(err)
	}
	testkit.Write(t, dir, "overlay.json", string(overlay))
	goTool(t, "build", "-tags=production", "-overlay="+filepath.Join(dir, "overlay.json"), "-o", binary, ".")

	server := exec.Command(binary, "-listen=127.0.0.1:0")
	server.Dir = t.TempDir()
	log, err := server.StderrPipe()
	if err = errors.Join(err, server.Start()); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = server.Process.Kill(), server.Wait() }()
	line, err := bufio.NewReader(log).ReadString('\n')
	_, url, ok := strings.Cut(strings.TrimSpace(line), "serving at ")
	if !ok {
		t.Fatalf("the server said %q, %v", line, err)
	}
	page := testkit.Open(t, url)
	addNote(page)
	page.WantNoProblems()
}
