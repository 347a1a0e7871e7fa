package fscache

import (
	"path/filepath"
	"sync"
	"syscall"

	"github.com/esvue/esvue/internal/nocopy"
)

var readBuffers = sync.Pool{New: func() any { return new([64 << 10]byte) }}

// ReadText is ReadFile for a file that is read once. A source file of ordinary size takes three system calls, where
// os.ReadFile takes about ten: builds read thousands.
func ReadText(path string) (string, error) {
	// A short read is the end of a regular file, but not of a pipe such as /dev/stdin.
	if filepath.Ext(path) != "" {
		if text, ok := readSmall(path); ok {
			return text, nil
		}
	}
	data, err := new(FS).ReadFile(path)
	return nocopy.String(data), err
}

// readSmall leaves large files, and all failures, to the ordinary way.
func readSmall(path string) (text string, ok bool) {
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return "", false
	}
	buffer := readBuffers.Get().(*[64 << 10]byte)
	defer readBuffers.Put(buffer)
	n, err := syscall.Read(fd, buffer[:])
	if syscall.Close(fd) != nil || err != nil || n == len(buffer) {
		return "", false
	}
	return string(buffer[:n]), true
}
