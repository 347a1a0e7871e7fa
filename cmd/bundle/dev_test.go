package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/esvue/esvue/app"
	"github.com/esvue/esvue/internal/testkit"
)

func TestDevServesOnLoopbackUntilInterrupted(t *testing.T) {
	backend := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { say(w, "backend %s", r.URL) }))
	defer backend.Close()
	dir := testkit.Dir(t, "-- index.html --\n<title>Page</title>\n")
	ctx, interrupt := context.WithCancel(t.Context())
	printed, stdout := io.Pipe()
	status := make(chan int, 1)
	go func() {
		status <- runDev(ctx, []string{dir, "--port=0", "--proxy=/api=" + backend.URL}, stdout, io.Discard)
		_ = stdout.Close()
	}()
	defer func() {
		interrupt()
		if got := <-status; got != exitOK {
			t.Errorf("exit status %d", got)
		}
	}()

	line, _ := bufio.NewReader(printed).ReadString('\n')
	url := strings.TrimPrefix(strings.TrimSpace(line), "Serving at ")
	if !strings.HasPrefix(url, "http://127.0.0.1:") {
		t.Fatalf("printed %q", line)
	}
	for path, want := range map[string]string{"": "<title>Page", "api/a": "backend /api/a"} {
		response, err := http.Get(url + path)
		if err != nil {
			t.Fatal(err)
		}
		body, err := io.ReadAll(response.Body)
		_ = response.Body.Close()
		if !strings.Contains(string(body), want) {
			t.Errorf("/%s: got %q, %v", path, body, err)
		}
	}
}

func TestDevRefusesWrongCalls(t *testing.T) {
	for arg, want := range map[string]string{
		"--port=70000": "from 0 to 65535", "--proxy=/api": "--proxy=/api=http", "--prot=1": "--port", "main.ts": "neither",
	} {
		var stderr strings.Builder
		if status := runDev(t.Context(), []string{arg}, io.Discard, &stderr); status != exitUsage || !strings.Contains(stderr.String(), want) {
			t.Errorf("%s: status %d, %q", arg, status, stderr.String())
		}
	}
}

func TestDevMovesOnFromABusyPortUnlessItWasAskedFor(t *testing.T) {
	busy, err := (&listener{}).listen()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = busy.Close() }()
	port := busy.Addr().(*net.TCPAddr).Port
	if _, err := (&listener{port: port}).listen(); err == nil || !strings.Contains(err.Error(), fmt.Sprint(port)) {
		t.Errorf("got %v", err)
	}
	next, err := (&listener{settings: app.Server{Port: port}, port: anyPort}).listen()
	if err != nil {
		t.Fatal(err)
	}
	_ = next.Close()
}
