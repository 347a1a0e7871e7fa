// Package paths relates the paths of files to each other, to imports and to URLs.
package paths

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// Within reports whether a clean path is dir or lies beneath it.
func Within(dir, path string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && (rest == "" || os.IsPathSeparator(rest[0]) || dir != "" && os.IsPathSeparator(dir[len(dir)-1]))
}

// Relative returns the way from a folder to a file, with forward slashes. For a file on another drive it is all of the path.
func Relative(dir, file string) string {
	if way, err := filepath.Rel(dir, file); err == nil {
		file = way
	}
	return filepath.ToSlash(file)
}

// RealFolder makes a folder's path absolute and follows its links, as esbuild does for the files inside.
func RealFolder(path string) (string, error) {
	folder, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return "", fmt.Errorf("there is no folder %s", folder)
	}
	return filepath.EvalSymlinks(folder)
}

// IsRelativeImport reports whether a specifier starts from the importer's folder.
func IsRelativeImport(specifier string) bool {
	first, _, _ := strings.Cut(specifier, "/")
	return first == "." || first == ".."
}

// ToURL is Node's pathToFileURL.
func ToURL(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// FromURL returns the file that a URL's path names, whatever its scheme. Other text is returned as it is.
func FromURL(text string) string {
	u, err := url.Parse(text)
	if err != nil || len(u.Scheme) < 2 { // one letter is a drive
		return text
	}
	path := cmp.Or(u.Path, u.Opaque)
	if filepath.VolumeName(strings.TrimPrefix(path, "/")) != "" {
		path = strings.TrimPrefix(path, "/")
	}
	return filepath.FromSlash(path)
}

// InNodeModules reports whether a path leads through a node_modules folder.
func InNodeModules(path string) bool {
	return strings.Contains(filepath.ToSlash(path), "/node_modules/")
}

// Exists reports whether there is a file or folder at a path.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
