package main

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/klauspost/compress/flate"

	"github.com/esvue/esvue/app"
)

// reportRows bounds the report. The largest files are the ones that people act on.
const reportRows = 30

// report prints a build's files with their sizes, then its time.
func (c console) report(result *app.Result, start time.Time) {
	files := slices.DeleteFunc(slices.Clone(result.Files), func(file app.File) bool { return file.Source != "" })
	slices.SortStableFunc(files, func(a, b app.File) int { return cmp.Compare(len(b.Contents), len(a.Contents)) })
	hidden := max(0, len(files)-reportRows)
	copied := len(result.Files) - len(files)
	files = files[:len(files)-hidden]
	slices.Reverse(files)

	folder := filepath.ToSlash(shortPath(result.Outdir)) + "/"
	width := 0
	for _, file := range files {
		width = max(width, utf8.RuneCountInString(file.Path))
	}
	var text strings.Builder
	for i, zipped := range gzipSizes(files) {
		name := fmt.Sprintf("%-*s", width, files[i].Path)
		size := fmt.Sprintf("%11s", kilobytes(len(files[i].Contents)))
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

// gzipLevel, in this library, takes a fraction of gzip's time for sizes a few percent larger. People wait for the report.
const gzipLevel = 5

// gzipSizes gives the size after gzip of each file that servers compress, and 0 for the others.
//
// A bundle is mostly one large file, so files are cut in pieces for all processors to share. Each piece's dictionary
// is the text before it, so the sum is the size of one valid stream.
func gzipSizes(files []app.File) []int {
	const pieceSize, window, headerAndTrailer = 128 << 10, 32 << 10, 18
	type piece struct{ file, start, size int }
	var pieces []piece
	sizes := make([]int, len(files))
	for i, file := range files {
		switch path.Ext(file.Path) {
		case ".js", ".mjs", ".cjs", ".css", ".html", ".svg", ".json", ".wasm":
			sizes[i] = headerAndTrailer
			for start := 0; start < len(file.Contents); start += pieceSize {
				pieces = append(pieces, piece{file: i, start: start})
			}
		}
	}
	inParallel(len(pieces), func(next func() (int, bool)) {
		// None of this can fail: the level is valid, and so is every write to a byteCounter.
		zip, _ := flate.NewWriter(nil, gzipLevel)
		for i, ok := next(); ok; i, ok = next() {
			p := &pieces[i]
			data := files[p.file].Contents
			zip.ResetDict((*byteCounter)(&p.size), data[max(0, p.start-window):p.start])
			_, _ = zip.Write(data[p.start:min(p.start+pieceSize, len(data))])
			_ = zip.Close()
		}
	})
	for _, p := range pieces {
		sizes[p.file] += p.size
	}
	return sizes
}

type byteCounter int

func (c *byteCounter) Write(data []byte) (int, error) {
	*c += byteCounter(len(data))
	return len(data), nil
}

// inParallel runs a worker on each processor. Their calls of next share out the numbers below n.
func inParallel(n int, worker func(next func() (int, bool))) {
	var taken atomic.Int64
	next := func() (int, bool) {
		i := int(taken.Add(1)) - 1
		return i, i < n
	}
	var others sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), n) - 1 {
		others.Go(func() { worker(next) })
	}
	worker(next)
	others.Wait()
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
