package fscache

import (
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"github.com/esvue/esvue/internal/base/nocopy"
)

var readBuffers = sync.Pool{New: func() any { return new([64 << 10]byte) }}

// ReadText is ReadFile for a file that is read once. A source file of ordinary size takes three system calls, where
// os.ReadFile takes about ten: builds read thousands.
func ReadText(path string) (text string, err error) {
	if borrowSmall(path, func(borrowed string) { text = strings.Clone(borrowed) }) {
		return text, nil
	}
	data, err := new(FS).ReadFile(path)
	return nocopy.String(data), err
}

// BorrowText is ReadText without the copy: the text is valid only until use returns.
func BorrowText(path string, use func(text string)) error {
	if borrowSmall(path, use) {
		return nil
	}
	data, err := new(FS).ReadFile(path)
	if err == nil {
		use(nocopy.String(data))
	}
	return err
}

// borrowSmall leaves large files, and all failures, to the ordinary way.
func borrowSmall(path string, use func(text string)) (ok bool) {
	// A short read is the end of a regular file, but not of a pipe such as /dev/stdin.
	if filepath.Ext(path) == "" {
		return false
	}
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	buffer := readBuffers.Get().(*[64 << 10]byte)
	defer readBuffers.Put(buffer)
	n, err := syscall.Read(fd, buffer[:])
	if syscall.Close(fd) != nil || err != nil || n == len(buffer) {
		return false
	}
	use(nocopy.String(buffer[:n]))
	return true
}
