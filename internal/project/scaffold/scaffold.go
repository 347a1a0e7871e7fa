// Package scaffold writes a new project: a Vue app with a router, alone or inside a Go server.
package scaffold

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/template"
)

// The app's files, and those that a Go server adds or replaces. They are templates with the delimiters [[ and ]]. The
// ending ".tmpl" hides a file from tools that would act on it here.
//
//go:embed all:template
var templates embed.FS

// WebFolder holds the app in a project with a Go server.
const WebFolder = "web"

// Options describe a new project.
type Options struct {
	Go bool // put a Go server around the app

	// Version is the one of esvue that the Go server requires. Source, if set, is a folder that replaces it.
	Version, Source string
}

// Write makes a project in dir, which may exist. If any of the project's files does, it writes nothing.
func Write(dir string, options Options) error {
	name, err := NameOf(dir)
	if err != nil {
		return err
	}
	files, err := render(name, options)
	if err != nil {
		return err
	}
	names := slices.Sorted(maps.Keys(files))
	var taken []string
	for _, name := range names {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			taken = append(taken, name)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if taken != nil {
		return fmt.Errorf("nothing was written, as %s already has %s", dir, strings.Join(taken, ", "))
	}
	for _, name := range names {
		if err := create(filepath.Join(dir, name), files[name]); err != nil {
			return err
		}
	}
	return nil
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// NameOf makes of a folder's name one that npm and Go both take. A Go server's binary has it too.
func NameOf(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	name := strings.Trim(notInName.ReplaceAllString(strings.ToLower(filepath.Base(dir)), "-"), "-")
	// Go keeps some for itself, and a binary cannot have the name of the app's folder.
	if slices.Contains([]string{"", "go", "toolchain", "main", "all", "std", "cmd", "tool", "work", WebFolder}, name) {
		name = "app"
	}
	return name, err
}

// render returns the text of each file, by its path in the project.
func render(name string, options Options) (map[string]string, error) {
	values := struct {
		Options
		Name string
	}{options, name}
	files := map[string]string{}
	add := func(from, to string) error {
		return fs.WalkDir(templates, from, func(file string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			parsed, err := template.New(entry.Name()).Delims("[[", "]]").ParseFS(templates, file)
			if err != nil {
				return err
			}
			var text strings.Builder
			err = parsed.Execute(&text, values)
			files[path.Join(to, strings.TrimSuffix(file[len(from):], ".tmpl"))] = text.String()
			return err
		})
	}
	if !options.Go {
		return files, add("template/app", ".")
	}
	files[WebFolder+"/dist/.gitkeep"] = "" // go:embed needs the folder before the first build
	return files, errors.Join(add("template/app", WebFolder), add("template/go", "."))
}

func create(name, text string) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
