package main

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
)

func TestTheCommandsOwnLogIsNoChange(t *testing.T) {
	dir := testkit.Dir(t, "-- main.js --\n")
	out, err := os.Create(filepath.Join(dir, "out.txt"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = out.Close() }()
	var b buildCommand
	b.stdout, b.stderr = console{Writer: io.Discard}, console{Writer: out}
	for name, want := range map[string]bool{"out.txt": true, "piped.log": true, "main.js": false, "deleted.js": false} {
		if got := b.isLog(filepath.Join(dir, name)); got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
