package cache

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestTheOldestEntriesGoAndNothingElse(t *testing.T) {
	c := &Cache{dir: t.TempDir(), maxSize: 2500}
	keys := []Key{NewKey("kind", "a", "bc"), NewKey("kind", "ab", "c"), NewKey("kind", "abc")}
	for i, key := range keys {
		c.Put(key, strings.Repeat("x", 1000))
		if err := os.Chtimes(c.fileOf(key), time.Time{}, time.Now().Add(time.Duration(i-9)*time.Minute)); err != nil {
			t.Fatal(err)
		}
	}
	foreign := filepath.Join(c.dir, "kind", "notes.txt")
	if err := os.WriteFile(foreign, make([]byte, 9000), 0o666); err != nil {
		t.Fatal(err)
	}
	c.Trim()
	for i, key := range keys {
		if kept := c.Get(key, new(string)); kept != (i > 0) {
			t.Errorf("entry %d is kept: %v", i, kept)
		}
	}
	if _, err := os.Stat(foreign); err != nil {
		t.Error(err)
	}
}

func TestAFolderThatCannotBeWrittenKeepsNothing(t *testing.T) {
	t.Setenv("ESVUE_CACHE", filepath.Join(os.DevNull, "cache"))
	c, key := Open(""), NewKey("kind")
	if c.Put(key, 1); c.Get(key, new(int)) {
		t.Error("there is an entry")
	}
}
