package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/esvue/esvue/internal/testkit"
)

func TestTheCommandsOwnLogIsNoChange(t *testing.T) {
	dir := testkit.Dir(t, "-- main.js --\n-- tee.txt --\n12:00 Built\n12:00 Watching\n-- quote.js --\n// Watching\nwatch()\n")
	out, err := os.Create(filepath.Join(dir, "out.txt"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = out.Close() }()
	var b buildCommand
	b.stdout, b.stderr = console{Writer: io.Discard, last: new(lastWrite)}, console{Writer: out, last: new(lastWrite)}
	say(b.stdout, "Built\nWatching\n")
	for name, want := range map[string]bool{"out.txt": true, "piped.log": true, "tee.txt": true, "quote.js": false, "main.js": false, "deleted.js": false} {
		if got := b.isLog(filepath.Join(dir, name)); got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

// A writerFunc lets a test act on what the command prints.
type writerFunc func(text string)

func (f writerFunc) Write(text []byte) (int, error) {
	f(string(text))
	return len(text), nil
}

func TestWhatAFailingBuildWritesDoesNotKeepItBuilding(t *testing.T) {
	testkit.Program(t, "node")
	dir := testkit.Dir(t, `
-- index.html --
-- vite.config.mjs --
import fs from 'node:fs'
export default { plugins: [{ name: 'stamp', buildStart() { fs.appendFileSync('builds.txt', '.'); this.error('failed') } }] }
`)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	waits := 0
	stdout := writerFunc(func(text string) {
		// The first write may be the file that was missing, so it brings a second build.
		if !strings.HasPrefix(text, "Watching") {
			return
		}
		if waits++; waits == 2 {
			time.AfterFunc(4*pipeDelay, stop)
		}
	})
	runBuild(ctx, []string{dir, "--watch"}, stdout, io.Discard)
	if builds := testkit.Read(t, dir, "builds.txt"); builds != ".." {
		t.Errorf("got %d builds", len(builds))
	}
}
