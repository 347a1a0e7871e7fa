// Package fscache remembers what the file system said, so that a build asks each question once.
//
// Nothing is ever forgotten: to see changes, start a new FS. All of it is safe for concurrent use.
package fscache

import (
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"sync"
)

// maxFileSize is the size in bytes of the largest file that ReadFile reads.
const maxFileSize = 64 << 20

// A Memo computes one value for each key, once. Its zero value is ready.
type Memo[K comparable, V any] struct {
	mu      sync.RWMutex
	entries map[K]*entry[V]
}

type entry[V any] struct {
	once  sync.Once
	value V
}

// Get returns the value of key, from compute on the first call. Only callers with the same key wait for compute,
// which must therefore never lead back to its own key.
func (m *Memo[K, V]) Get(key K, compute func() V) V {
	m.mu.RLock()
	e := m.entries[key]
	m.mu.RUnlock()
	if e == nil {
		e = m.add(key)
	}
	e.once.Do(func() { e.value = compute() })
	return e.value
}

func (m *Memo[K, V]) add(key K) *entry[V] {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.entries == nil {
		m.entries = map[K]*entry[V]{}
	}
	if m.entries[key] == nil {
		m.entries[key] = new(entry[V])
	}
	return m.entries[key]
}

// An FS is a view of the disk. Its zero value is ready. Paths are absolute and clean.
type FS struct {
	stats     Memo[string, stat]
	realPaths Memo[string, string]
}

type stat struct {
	size                  int64
	isFile, isDir, isLink bool
}

func (f *FS) stat(path string) stat {
	return f.stats.Get(path, func() stat {
		info, err := os.Lstat(path)
		isLink := err == nil && info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0 // a Windows junction is irregular
		if isLink {
			info, err = os.Stat(path)
		}
		if err != nil {
			return stat{}
		}
		return stat{size: info.Size(), isFile: info.Mode().IsRegular(), isDir: info.IsDir(), isLink: isLink}
	})
}

// IsFile reports whether path is a regular file, or a link to one.
func (f *FS) IsFile(path string) bool { return f.stat(path).isFile }

// IsDir reports whether path is a folder, or a link to one.
func (f *FS) IsDir(path string) bool { return f.stat(path).isDir }

// RealPath returns path with its links followed.
func (f *FS) RealPath(path string) string {
	return f.realPaths.Get(path, func() string {
		if f.stat(path).isLink {
			if target, err := filepath.EvalSymlinks(path); err == nil {
				return target
			}
		}
		parent := filepath.Dir(path)
		if parent == path {
			return path
		}
		if target := f.RealPath(parent); target != parent {
			return filepath.Join(target, filepath.Base(path))
		}
		return path
	})
}

// ReadFile reads a file of at most maxFileSize bytes. Callers cache what they make of the text, so FS does not.
func (f *FS) ReadFile(path string) ([]byte, error) {
	if f.stat(path).size > maxFileSize {
		return nil, fmt.Errorf("%s is larger than the limit of %d MB", path, maxFileSize>>20)
	}
	return os.ReadFile(path)
}

// Asked returns the paths that have been looked at, each with whether it was there.
func (f *FS) Asked() map[string]bool {
	f.stats.mu.RLock()
	asked := make(map[string]bool, len(f.stats.entries))
	for path := range f.stats.entries {
		asked[path] = false
	}
	f.stats.mu.RUnlock()
	for path := range asked {
		asked[path] = f.IsFile(path) || f.IsDir(path)
	}
	return asked
}

// Ancestors yields dir and each folder above it.
func Ancestors(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := dir; yield(at); {
			parent := filepath.Dir(at)
			if parent == at {
				return
			}
			at = parent
		}
	}
}
