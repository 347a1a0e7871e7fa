// Package testkit supports the tests that build and run real projects: npm packages, temporary folders, Node and
// Chromium. A package that opens pages ends the browser with
//
//	func TestMain(m *testing.M) { testkit.Main(m) }
package testkit

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/esvue/esvue/internal/project/fscache"
)

// Root is the repository's folder.
func Root() string { return root }

// A test starts in its package's folder. The paths in the binary would not do: -trimpath removes them.
var root = func() string {
	start, _ := os.Getwd() // without one, nothing is found
	for dir := range fscache.Ancestors(start) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	return ""
}()

// Dir writes a txtar archive's files to a temporary folder, which it returns. No npm package is visible from it.
func Dir(t testing.TB, archive string) string {
	t.Helper()
	// On macOS the temporary folder is behind a link, and esbuild reports real paths.
	outer, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	dir := filepath.Join(outer, "project")
	check(t, os.Mkdir(dir, 0o777))
	for _, file := range txtar.Parse([]byte(archive)).Files {
		Write(t, dir, file.Name, string(file.Data))
	}
	return dir
}

// Project is Dir with the packages of fixtures/package.json visible. They are in the folder above, so the archive
// may have a node_modules of its own.
func Project(t testing.TB, archive string) string {
	t.Helper()
	dir := Dir(t, archive)
	check(t, os.Symlink(Packages(t), filepath.Join(dir, "..", "node_modules")))
	return dir
}

// Fixture is Project for a copy of a folder under fixtures/, without its packages and output.
func Fixture(t testing.TB, name string) string {
	t.Helper()
	dir := Project(t, "")
	for path, text := range Files(t, filepath.Join(Root(), "fixtures", name), "node_modules", "dist") {
		Write(t, dir, path, text)
	}
	return dir
}

// Write saves a file, by its slash-separated path in dir, and makes its folders.
func Write(t testing.TB, dir, name, text string) {
	t.Helper()
	path := filepath.Join(dir, filepath.FromSlash(name))
	check(t, os.MkdirAll(filepath.Dir(path), 0o777))
	check(t, os.WriteFile(path, []byte(text), 0o666))
}

// Read returns a file's text, by its slash-separated path in dir.
func Read(t testing.TB, dir, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, filepath.FromSlash(name)))
	check(t, err)
	return string(data)
}

// Files returns the text of each file under dir, by slash-separated path, but for folders with a name in skip.
func Files(t testing.TB, dir string, skip ...string) map[string]string {
	t.Helper()
	files := map[string]string{}
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains(skip, entry.Name()):
			return fs.SkipDir
		case entry.Type().IsRegular():
			files[name] = Read(t, dir, name)
		}
		return nil
	}))
	return files
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
