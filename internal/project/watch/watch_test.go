package watch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"github.com/esvue/esvue/internal/project/paths"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T) (*Watcher, string) {
	w, err := New()
	must(t, err)
	t.Cleanup(func() { must(t, w.Close()) })
	return w, t.TempDir()
}

func write(t *testing.T, path string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte("text"), 0o644))
}

// until gathers batches until each path, or a folder above it, has been reported.
func until(t *testing.T, w *Watcher, wanted ...string) (seen []string) {
	t.Helper()
	for wanted = slices.Clone(wanted); len(wanted) > 0; {
		select {
		case batch := <-w.Changes():
			must(t, batch.Err)
			seen = append(seen, batch.Paths...)
			for _, changed := range batch.Paths {
				wanted = slices.DeleteFunc(wanted, func(path string) bool { return paths.Within(changed, path) })
			}
		case <-time.After(20 * time.Second):
			t.Fatalf("never reported: %q; reported: %q", wanted, seen)
		}
	}
	return seen
}

func TestSavesByRenameKeepBeingSeen(t *testing.T) {
	w, dir := start(t)
	file, temporary := filepath.Join(dir, "a.vue"), filepath.Join(dir, "a.tmp")
	write(t, file)
	must(t, w.Files(file))
	for range 3 {
		write(t, temporary)
		must(t, os.Rename(temporary, file))
		if seen := until(t, w, file); slices.Contains(seen, temporary) {
			t.Errorf("reported a file that nobody asked for: %q", seen)
		}
	}
}

func TestFileInFolderThatComesAndGoes(t *testing.T) {
	w, dir := start(t)
	file := filepath.Join(dir, "a", "b", "c.ts")
	must(t, w.Files(file))
	for range 3 {
		write(t, file)
		until(t, w, file)
		write(t, file)
		until(t, w, file)
		must(t, os.RemoveAll(filepath.Join(dir, "a")))
		until(t, w, file)
	}
}

func TestTreeFollowsNewAndMovedFolders(t *testing.T) {
	w, dir := start(t)
	must(t, w.Tree(dir, nil))
	write(t, filepath.Join(dir, "old", "deep", "a.ts"))
	until(t, w, filepath.Join(dir, "old"))
	must(t, os.Rename(filepath.Join(dir, "old"), filepath.Join(dir, "new")))
	until(t, w, filepath.Join(dir, "new"))
	file := filepath.Join(dir, "new", "deep", "a.ts")
	write(t, file)
	if seen := until(t, w, file); !slices.Contains(seen, file) {
		t.Errorf("got %q, want %q", seen, file)
	}
}

func TestTreeSkips(t *testing.T) {
	w, dir := start(t)
	var skipped []string
	for _, name := range []string{"node_modules", ".git", "dist"} {
		skipped = append(skipped, filepath.Join(dir, name, "x"))
		write(t, filepath.Join(dir, name, "x"))
	}
	must(t, w.Tree(dir, func(dir string) bool { return filepath.Base(dir) == "dist" }))
	last := filepath.Join(dir, ".env")
	for _, file := range append(skipped, last) {
		write(t, file)
	}
	if seen := until(t, w, last); !slices.Equal(seen, []string{last}) {
		t.Errorf("got %q, want only %q", seen, last)
	}
}

func TestBurstLosesNothing(t *testing.T) {
	w, dir := start(t)
	must(t, w.Folders(dir))
	var files []string
	for i := range 500 {
		files = append(files, filepath.Join(dir, fmt.Sprint(i, ".vue")))
		write(t, files[i])
	}
	until(t, w, files...)
}

func TestOnlyUnfinishedSavesWait(t *testing.T) {
	dir := t.TempDir()
	full, empty, gone := filepath.Join(dir, "full"), filepath.Join(dir, "empty"), filepath.Join(dir, "gone")
	write(t, full)
	must(t, os.WriteFile(empty, nil, 0o644))
	for _, c := range []struct {
		path          string
		created, want bool
	}{{full, false, false}, {empty, false, true}, {gone, false, true}, {gone, true, false}} {
		if got := halfSaved(c.path, map[string]bool{c.path: c.created}); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestPollingFindsWhatGivesNoNotice(t *testing.T) {
	root, elsewhere := t.TempDir(), t.TempDir()
	file, link := filepath.Join(root, "a.txt"), filepath.Join(elsewhere, "a.txt")
	w, err := New()
	if err != nil {
		t.Fatal(err)
	}
	w.Poll(time.Millisecond)
	if err := errors.Join(os.WriteFile(file, []byte("1"), 0o600), os.Link(file, link), w.Tree(root, nil), os.WriteFile(link, []byte("22"), 0o600)); err != nil {
		t.Fatal(err)
	}
	if batch := <-w.Changes(); !slices.Equal(batch.Paths, []string{file}) {
		t.Errorf("got %v", batch)
	}
	if err := w.Close(); err != nil {
		t.Error(err)
	}
}

func TestListing(t *testing.T) {
	root := t.TempDir()
	at := func(name string) string { return filepath.Join(root, filepath.FromSlash(name)) }
	if err := os.CopyFS(root, fstest.MapFS{"old/a": {}, "kept": {}, "gone": {}}); err != nil {
		t.Fatal(err)
	}
	listing := Listing{}
	listing.Add(root, nil)
	if err := errors.Join(os.Rename(at("old"), at("new")), os.Remove(at("gone"))); err != nil {
		t.Fatal(err)
	}
	got := listing.Update([]string{at("gone"), at("kept"), at("never"), at("new"), at("new/a"), at("old")}, nil)
	want := []Event{{"unlink", at("gone")}, {"change", at("kept")}, {"addDir", at("new")}, {"add", at("new/a")}, {"unlink", at("old/a")}, {"unlinkDir", at("old")}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
