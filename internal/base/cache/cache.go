// Package cache keeps the results of slow work on disk, between runs. Any number of processes may share a folder.
// No failure of it is an error: a damaged, full or read-only cache only makes the work happen again.
package cache

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/esvue/esvue/internal/project/fscache"
)

const (
	// maxSize bounds the folder. Past it, the entries that were used longest ago go.
	maxSize = 256 << 20

	// An entry's time stamp tells when it was last used, to within this.
	useResolution = 24 * time.Hour

	// Only files with this extension are ever removed, since the folder may be one that holds others.
	extension = ".esvue-cache"
)

// A Cache is a folder of entries. A nil Cache keeps nothing.
type Cache struct {
	dir     string
	maxSize int64
	written atomic.Bool
}

// Open returns the cache in the folder that ESVUE_CACHE names, or else under the node_modules nearest to root. It returns
// nil if the variable is "off", or there is no such folder.
func Open(root string) *Cache {
	switch dir := os.Getenv("ESVUE_CACHE"); dir {
	case "off":
		return nil
	case "":
	default:
		return &Cache{dir: dir, maxSize: maxSize}
	}
	for dir := range fscache.Ancestors(root) {
		if info, err := os.Stat(filepath.Join(dir, "node_modules")); err == nil && info.IsDir() {
			return &Cache{dir: filepath.Join(dir, "node_modules", ".cache", "esvue"), maxSize: maxSize}
		}
	}
	return nil
}

// ownVersion tells this program from any other build of it, by the id that Go's linker derives from its contents and puts
// near its start. Time stamps would not do: "go run" links anew each time. It is "" if the program cannot be read.
var ownVersion = sync.OnceValue(func() string {
	path, _ := os.Executable()
	program, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = program.Close() }()
	start, _ := io.ReadAll(io.LimitReader(program, 32<<10))
	if len(start) == 0 {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256(start))
})

// A Key names an entry.
type Key struct{ kind, hash string }

// NewKey returns the key for a kind of work, such as "sass", with all that is known of its inputs before it runs.
func NewKey(kind string, inputs ...string) Key {
	hash := sha256.New()
	for _, input := range append(inputs, ownVersion()) {
		_, _ = fmt.Fprintf(hash, "%d:%s", len(input), input) // a hash takes all
	}
	return Key{kind, hex.EncodeToString(hash.Sum(nil))}
}

func (c *Cache) fileOf(key Key) string { return filepath.Join(c.dir, key.kind, key.hash+extension) }

// checksum covers the key too, so that an entry under another's name is refused.
func checksum(key Key, body []byte) []byte {
	sum := sha256.Sum256(append([]byte(key.hash), body...))
	return sum[:]
}

// Get decodes an entry into value, and reports whether there was a sound one.
func (c *Cache) Get(key Key, value any) bool {
	if c == nil || ownVersion() == "" {
		return false
	}
	file := c.fileOf(key)
	data, err := os.ReadFile(file)
	if err != nil || len(data) < sha256.Size {
		return false
	}
	sum, body := data[:sha256.Size], data[sha256.Size:]
	if !bytes.Equal(sum, checksum(key, body)) || json.Unmarshal(body, value) != nil {
		return false
	}
	if info, err := os.Stat(file); err == nil && time.Since(info.ModTime()) > useResolution {
		_ = os.Chtimes(file, time.Time{}, time.Now())
	}
	return true
}

// Put stores a value, whole or not at all.
func (c *Cache) Put(key Key, value any) {
	body, err := json.Marshal(value)
	if c == nil || err != nil {
		return
	}
	file := c.fileOf(key)
	_ = os.MkdirAll(filepath.Dir(file), 0o777)
	draft, err := os.CreateTemp(filepath.Dir(file), "draft-*"+extension)
	if err != nil {
		return
	}
	c.written.Store(true)
	_, err = draft.Write(append(checksum(key, body), body...))
	if draft.Close() != nil || err != nil || os.Rename(draft.Name(), file) != nil {
		_ = os.Remove(draft.Name())
	}
}

// Holds reports whether work of a kind has been cached.
func (c *Cache) Holds(kind string) bool {
	if c == nil {
		return false
	}
	_, err := os.Stat(filepath.Join(c.dir, kind))
	return err == nil
}

// Trim brings the folder back under its limit, if anything has been added to it.
func (c *Cache) Trim() {
	if c == nil || !c.written.Swap(false) {
		return
	}
	type entry struct {
		path string
		fs.FileInfo
	}
	var entries []entry
	var size int64
	files, _ := fs.Glob(os.DirFS(c.dir), "*/*"+extension)
	for _, name := range files {
		path := filepath.Join(c.dir, name)
		if info, err := os.Lstat(path); err == nil {
			entries, size = append(entries, entry{path, info}), size+info.Size()
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return a.ModTime().Compare(b.ModTime()) })
	for _, oldest := range entries {
		if size <= c.maxSize {
			return
		}
		if os.Remove(oldest.path) == nil {
			size -= oldest.Size()
		}
	}
}
