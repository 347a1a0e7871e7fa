// Package gzipsize says quickly how large files are after gzip.
package gzipsize

import (
	"bytes"
	"path"
	"slices"

	"github.com/klauspost/compress/flate"

	"github.com/esvue/esvue/internal/base/parallel"
)

// level, in this library, takes a fraction of gzip's time for sizes a few percent larger. People wait for the report.
const level = 5

var spareCompressor = make(chan *flate.Writer, 1)

// Warm touches a compressor's tables while a build is starting, and so leaves a processor idle. For a small app, the
// first touch is half of the report's time.
func Warm() {
	zip := newCompressor()
	compress(zip, nil, bytes.Repeat([]byte("Any text will do. "), 100))
	spareCompressor <- zip
}

func newCompressor() *flate.Writer {
	select {
	case zip := <-spareCompressor:
		return zip
	default:
		zip, _ := flate.NewWriter(nil, level) // the level is valid
		return zip
	}
}

// compress returns the size of data after the text that comes before it.
func compress(zip *flate.Writer, before, data []byte) int {
	var size byteCounter
	zip.ResetDict(&size, before)
	_, _ = zip.Write(data) // a byteCounter takes all
	_ = zip.Close()
	return int(size)
}

// Applies reports whether servers compress a file of this name.
func Applies(name string) bool {
	return slices.Contains([]string{".js", ".mjs", ".cjs", ".css", ".html", ".svg", ".json", ".wasm"}, path.Ext(name))
}

// Of gives the size after gzip of each file's contents, and 0 for nil.
//
// A bundle is mostly one large file, so files are cut in pieces for all processors to share. Each piece's dictionary
// is the text before it, so the sum is the size of one valid stream.
func Of(files [][]byte) []int {
	const pieceSize, window, headerAndTrailer = 128 << 10, 32 << 10, 18
	type piece struct{ file, start, size int }
	var pieces []piece
	total := 0
	sizes := make([]int, len(files))
	for i, file := range files {
		if file != nil {
			sizes[i], total = headerAndTrailer, total+len(file)
		}
		for start := 0; start < len(file); start += pieceSize {
			pieces = append(pieces, piece{file: i, start: start})
		}
	}
	parallel.Run(len(pieces), 1+total/pieceSize, func(next func() (int, bool)) {
		zip := newCompressor()
		for i, ok := next(); ok; i, ok = next() {
			p := &pieces[i]
			data := files[p.file]
			p.size = compress(zip, data[max(0, p.start-window):p.start], data[p.start:min(p.start+pieceSize, len(data))])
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
