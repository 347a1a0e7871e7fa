package paths

import (
	"path/filepath"
	"testing"
)

func TestWithin(t *testing.T) {
	for _, c := range []struct {
		dir, path string
		want      bool
	}{{"/a", "/a", true}, {"/a", "/a/b", true}, {"/", "/a", true}, {"C:/", "C:/a", true}, {"/a", "/ab", false}, {"C:/a", "D:/a/b", false}} {
		if got := Within(filepath.FromSlash(c.dir), filepath.FromSlash(c.path)); got != c.want {
			t.Errorf("%s in %s: got %v", c.path, c.dir, got)
		}
	}
}

func TestURLs(t *testing.T) {
	for path, want := range map[string]string{"/a b/#1%?é.vue": "file:///a%20b/%231%25%3F%C3%A9.vue", "C:/app/A.vue": "file:///C:/app/A.vue"} {
		if got := ToURL(filepath.FromSlash(path)); got != want {
			t.Errorf("%s became %s, want %s", path, got, want)
		}
	}
	if path := filepath.Join(t.TempDir(), "a b#c%d?é.scss"); FromURL(ToURL(path)) != path {
		t.Errorf("%s came back as %s", path, FromURL(ToURL(path)))
	}
	if got := FromURL(`C:\a\b.scss`); got != `C:\a\b.scss` {
		t.Errorf("a path with a drive became %s", got)
	}
}
