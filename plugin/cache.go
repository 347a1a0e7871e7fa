package plugin

import (
	"hash/crc32"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/esvue/esvue/internal/project/fscache"
)

// A cache keeps, for each module, what was last made of it. An entry holds while the module's text is the same and
// the other files that were read for it are unchanged. Its zero value is ready.
type cache[V any] struct {
	mu      sync.Mutex
	entries map[cacheKey]*entry[V]
}

type cacheKey struct {
	settings
	kind, path string
}

type entry[V any] struct {
	text   string
	value  V
	read   []string
	stamps []stamp // one for each file in read
}

func (c *cache[V]) get(key cacheKey, text string, now *files) (value V, read []string, ok bool) {
	c.mu.Lock()
	found := c.entries[key]
	c.mu.Unlock()
	if found == nil || found.text != text || !slices.EqualFunc(found.read, found.stamps, now.unchanged) {
		return value, nil, false
	}
	return found.value, found.read, true
}

func (c *cache[V]) put(key cacheKey, text string, value V, read []string, now *files) {
	stamps := make([]stamp, len(read))
	for i, path := range read {
		// A file that was saved during the build may have been read before that.
		if stamps[i] = now.stamp(path); stamps[i].modified.After(now.start) {
			return
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil {
		c.entries = map[cacheKey]*entry[V]{}
	}
	c.entries[key] = &entry[V]{text, value, read, stamps}
}

// A stamp tells one version of a file from another. That of a missing file is zero.
type stamp struct {
	size     int64
	modified time.Time

	// File systems keep time coarsely, so a second save soon after may leave the same time. A fresh file is hashed.
	hashed bool
	hash   uint32
}

const coarsestFileClock = 2 * time.Second

// files is one build's view of the disk.
type files struct {
	start  time.Time
	stamps fscache.Memo[string, stamp]
	hashes fscache.Memo[string, uint32]
}

func (f *files) stamp(path string) stamp {
	return f.stamps.Get(path, func() stamp {
		info, err := os.Stat(path)
		if err != nil {
			return stamp{}
		}
		s := stamp{size: info.Size(), modified: info.ModTime()}
		if s.hashed = f.start.Sub(s.modified) < coarsestFileClock; s.hashed {
			s.hash = f.hash(path)
		}
		return s
	})
}

func (f *files) hash(path string) uint32 {
	return f.hashes.Get(path, func() uint32 {
		data, _ := new(fscache.FS).ReadFile(path) // whoever needs the text reports the error
		return crc32.ChecksumIEEE(data)
	})
}

func (f *files) unchanged(path string, then stamp) bool {
	now := f.stamp(path)
	return now.size == then.size && now.modified.Equal(then.modified) && (!then.hashed || f.hash(path) == then.hash)
}
