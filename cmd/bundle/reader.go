package main

import (
	"strings"
	"syscall"
	"unsafe"

	"github.com/esvue/esvue/internal/fscache"
)

// A fileReader reads many small files, each in three system calls and with no copy; os.ReadFile takes about ten.
// Its zero value is ready.
type fileReader struct {
	free []byte // the rest of a chunk; the texts that were cut from it are never written again
}

func (r *fileReader) read(path string) (string, error) {
	if text, ok := r.readSmall(path); ok {
		return text, nil
	}
	data, err := new(fscache.FS).ReadFile(path)
	return string(data), err
}

// readSmall leaves large files, and all failures, to the ordinary way.
func (r *fileReader) readSmall(path string) (text string, ok bool) {
	const chunkSize, leastRoom = 512 << 10, 32 << 10
	// A short read is the end of a regular file, but not of a pipe such as /dev/stdin.
	if !strings.HasSuffix(path, ".vue") {
		return "", false
	}
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return "", false
	}
	if len(r.free) < leastRoom {
		r.free = make([]byte, chunkSize)
	}
	n, err := syscall.Read(fd, r.free)
	if syscall.Close(fd) != nil || err != nil || n == len(r.free) {
		return "", false
	}
	text = unsafe.String(&r.free[0], n)
	r.free = r.free[n:]
	return text, true
}
