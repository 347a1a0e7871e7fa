package main

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/esvue/esvue/app"
	"github.com/esvue/esvue/internal/web/gzipsize"
)

// reportRows bounds the report. The largest files are the ones that people act on.
const reportRows = 30

// report prints a build's files with their sizes, then its time.
func (c console) report(result *app.Result, start time.Time) {
	files := slices.DeleteFunc(slices.Clone(result.Files), func(file app.File) bool { return file.Public })
	slices.SortStableFunc(files, func(a, b app.File) int { return cmp.Compare(sizeOf(b), sizeOf(a)) })
	hidden := max(0, len(files)-reportRows)
	copied := len(result.Files) - len(files)
	files = files[:len(files)-hidden]
	slices.Reverse(files)

	folder := filepath.ToSlash(shortPath(result.Outdir)) + "/"
	width := 0
	for _, file := range files {
		width = max(width, utf8.RuneCountInString(file.Path))
	}
	contents := make([][]byte, len(files))
	for i, file := range files {
		if gzipsize.Applies(file.Path) {
			contents[i] = file.Contents // nil for a file that is too large to wait for
		}
	}
	var text strings.Builder
	for i, zipped := range gzipsize.Of(contents) {
		name := fmt.Sprintf("%-*s", width, files[i].Path)
		size := fmt.Sprintf("%11s", kilobytes(sizeOf(files[i])))
		say(&text, "  %s%s %s", c.paint(dim, folder), c.paint(colorOf(files[i].Path), name), c.paint(bold, size))
		if zipped > 0 {
			text.WriteString(c.paint(dim, fmt.Sprintf("   gzip %10s", kilobytes(zipped))))
		}
		text.WriteByte('\n')
	}
	if hidden > 0 {
		say(&text, "  %s\n", c.paint(dim, "and "+count(hidden, "smaller file")))
	}
	if copied > 0 {
		say(&text, "  %s\n", c.paint(dim, "and "+count(copied, "public file")))
	}
	say(c, "\n%s\n%s\n", &text, c.paint(green, fmt.Sprintf("Built in %d ms", time.Since(start).Milliseconds())))
}

func sizeOf(file app.File) int {
	if file.Source != "" {
		if info, err := os.Stat(file.Source); err == nil {
			return int(info.Size())
		}
	}
	return len(file.Contents)
}

func kilobytes(bytes int) string { return fmt.Sprintf("%.2f kB", float64(bytes)/1000) }

func colorOf(name string) string {
	switch path.Ext(name) {
	case ".js", ".mjs", ".cjs":
		return cyan
	case ".css":
		return magenta
	}
	return green
}

// shortPath gives a path from the working directory, if it is inside it.
func shortPath(path string) string {
	if here, err := filepath.Abs("."); err == nil {
		if short, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(short) {
			return short
		}
	}
	return path
}
