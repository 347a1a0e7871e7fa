package site

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/andybalholm/brotli"
)

type encoding struct {
	name      string // as in Accept-Encoding
	extension string // of a precompressed file
	writer    func(io.Writer) io.WriteCloser
}

// encodings are in order of preference. Their levels are the default ones, as a file's first visitor waits for them.
var encodings = [...]encoding{
	{"br", ".br", func(w io.Writer) io.WriteCloser { return brotli.NewWriter(w) }},
	{"gzip", ".gz", func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) }},
}

// Files are compressed between these sizes: a smaller one gains nothing, and a larger one would hold too much memory.
const (
	minCompressed = 256
	maxCompressed = 64 << 20
)

// negotiate returns the file in the encoding that suits a request best, or nil bytes if it is to be sent as it is.
func (f *file) negotiate(r *http.Request) (name string, encoded []byte, err error) {
	if r.Header.Get("Range") != "" {
		return "", nil, nil // clients mean bytes of the file itself
	}
	accepted := strings.Join(r.Header.Values("Accept-Encoding"), ",")
	best := 0.0
	for i, encoding := range encodings {
		quality := qualityOf(encoding.name, accepted)
		if quality <= best {
			continue
		}
		data, err := f.encoded[i]()
		if err != nil {
			return "", nil, err
		}
		if data != nil {
			name, encoded, best = encoding.name, data, quality
		}
	}
	return name, encoded, nil
}

// qualityOf returns the weight that a header such as "gzip, br;q=0.5" gives an encoding.
func qualityOf(name, accepted string) float64 {
	others := 0.0
	for item := range strings.SplitSeq(strings.ToLower(accepted), ",") {
		coding, parameter, _ := strings.Cut(item, ";")
		quality := 1.0
		if number, ok := strings.CutPrefix(strings.TrimSpace(parameter), "q="); ok {
			quality, _ = strconv.ParseFloat(number, 64) // nonsense counts as a refusal
		}
		switch strings.TrimSpace(coding) {
		case name:
			return quality
		case "*":
			others = quality
		}
	}
	return others
}

// encode returns the build's precompressed file, or else compresses the file if that pays.
func (h *handler) encode(f *file, encoding encoding) ([]byte, error) {
	if f.size > maxCompressed {
		return nil, nil
	}
	if h.stat(f.name+encoding.extension) != nil {
		return fs.ReadFile(h.fsys, f.name+encoding.extension)
	}
	if f.size < minCompressed || !isCompressible(f.contentType) {
		return nil, nil
	}
	data, err := fs.ReadFile(h.fsys, f.name)
	if err != nil {
		return nil, err
	}
	var compressed bytes.Buffer
	writer := encoding.writer(&compressed)
	_, err = writer.Write(data)
	if err = errors.Join(err, writer.Close()); err != nil || compressed.Len() >= len(data) {
		return nil, err
	}
	return bytes.Clone(compressed.Bytes()), nil
}

var compressibleTypes = []string{"text/", "json", "xml", "wasm", "font/ttf", "font/otf", "fontobject", "image/x-icon", "image/bmp"}

func isCompressible(contentType string) bool {
	return slices.ContainsFunc(compressibleTypes, func(part string) bool { return strings.Contains(contentType, part) })
}
