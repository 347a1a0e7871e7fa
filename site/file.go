package site

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"strconv"
	"sync"
	"time"

	"github.com/esvue/esvue/internal/web/media"
)

// A file is what has been worked out about one version of a file.
type file struct {
	name        string
	size        int64
	modified    time.Time
	contentType string
	caching     string

	hash    func() (string, error)
	encoded [len(encodings)]func() ([]byte, error) // nil bytes: the encoding gains nothing
}

func (h *handler) fileFor(name string, info fs.FileInfo) *file {
	if known, ok := h.files.Load(name); ok {
		if f := known.(*file); f.size == info.Size() && f.modified.Equal(info.ModTime()) {
			return f
		}
		h.files.CompareAndDelete(name, known)
	}
	f := &file{name: name, size: info.Size(), modified: info.ModTime(), contentType: media.ContentType(name), caching: "no-cache"}
	if f.contentType == "" {
		f.contentType = cmp.Or(mime.TypeByExtension(path.Ext(name)), "application/octet-stream")
	}
	if h.options.Immutable(name) {
		f.caching = "public, max-age=31536000, immutable"
	}
	f.hash = sync.OnceValues(func() (string, error) { return hashFile(h.fsys, name) })
	for i, encoding := range encodings {
		f.encoded[i] = sync.OnceValues(func() ([]byte, error) { return h.encode(f, encoding) })
	}
	shared, _ := h.files.LoadOrStore(name, f)
	return shared.(*file)
}

func hashFile(fsys fs.FS, name string) (string, error) {
	opened, err := fsys.Open(name)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	_, err = io.Copy(hash, opened)
	return base64.RawURLEncoding.EncodeToString(hash.Sum(nil)[:15]), errors.Join(err, opened.Close())
}

// send answers with a file, unless it returns an error.
func (h *handler) send(w http.ResponseWriter, r *http.Request, f *file) (err error) {
	defer func() {
		if err != nil {
			h.files.CompareAndDelete(f.name, f) // the next request tries again
		}
	}()
	tag, err := f.hash()
	if err != nil {
		return err
	}
	encoding, encoded, err := f.negotiate(r)
	if err != nil {
		return err
	}

	header := w.Header()
	var content io.ReadSeeker
	if encoded != nil {
		content, tag = bytes.NewReader(encoded), tag+"-"+encoding
		w = encodedWriter{w, encoding, len(encoded)}
	} else {
		opened, err := h.fsys.Open(f.name)
		if err != nil {
			return err
		}
		defer func() { _ = opened.Close() }() // it was only read
		if content, err = seekable(opened); err != nil {
			return err
		}
	}
	header.Set("Etag", `"`+tag+`"`)
	header.Set("Content-Type", f.contentType)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Add("Vary", "Accept-Encoding")
	if header.Get("Cache-Control") == "" {
		header.Set("Cache-Control", f.caching)
	}
	// No time is given: after a rollback, an older file would count as not modified.
	http.ServeContent(w, r, f.name, time.Time{}, content)
	return nil
}

// seekable reads a file into memory if it cannot seek, as those of a zip archive cannot.
func seekable(opened fs.File) (io.ReadSeeker, error) {
	if seeker, ok := opened.(io.ReadSeeker); ok {
		return seeker, nil
	}
	data, err := io.ReadAll(opened)
	return bytes.NewReader(data), err
}

// An encodedWriter names the encoding only in a response that has the file as its body.
type encodedWriter struct {
	http.ResponseWriter
	encoding string
	length   int
}

func (w encodedWriter) WriteHeader(status int) {
	if status == http.StatusOK {
		w.Header().Set("Content-Encoding", w.encoding)
		w.Header().Set("Content-Length", strconv.Itoa(w.length))
	}
	w.ResponseWriter.WriteHeader(status)
}
