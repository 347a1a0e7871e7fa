package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"strings"
	"testing"

	"github.com/esvue/esvue/app"
	"github.com/esvue/esvue/internal/testkit"
)

func TestDevServesOnLoopbackUntilInterrupted(t *testing.T) {
	backend := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { say(w, "backend %s", r.URL) }))
	defer backend.Close()
	dir := testkit.Dir(t, "-- index.html --\n<title>Page</title>\n")
	url := startServing(t, runDev, io.Discard, dir, "--port=0", "--proxy=/api="+backend.URL)
	wantAnswer(t, url, "", "<title>Page")
	wantAnswer(t, url+"api/a", "", "backend /api/a")
}

// startServing runs a command that listens on loopback until the test ends, and returns the URL that it prints.
func startServing(t *testing.T, command func(context.Context, []string, io.Writer, io.Writer) int, stderr io.Writer, args ...string) string {
	printed, stdout := io.Pipe()
	status := make(chan int, 1)
	go func() {
		status <- command(t.Context(), args, stdout, stderr)
		_ = stdout.Close()
	}()
	t.Cleanup(func() {
		if got := <-status; got != exitOK {
			t.Errorf("exit status %d", got)
		}
	})
	line, _ := bufio.NewReader(printed).ReadString('\n')
	go func() { _, _ = io.Copy(io.Discard, printed) }()
	url := strings.TrimPrefix(strings.TrimSpace(line), "Serving at ")
	if !strings.HasPrefix(url, "http://127.0.0.1:") {
		t.Fatalf("printed %q", line)
	}
	return url
}

// wantAnswer looks for a text in the status, headers and body of an answer. host may be "".
func wantAnswer(t *testing.T, url, host, want string) {
	t.Helper()
	request, _ := http.NewRequest(http.MethodGet, url, nil)
	request.Host = host
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	if answer, err := httputil.DumpResponse(response, true); !strings.Contains(string(answer), want) {
		t.Errorf("%s: got %q, %v; want %q", url, answer, err, want)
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
