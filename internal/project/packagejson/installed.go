package packagejson

import (
	"path/filepath"

	"github.com/esvue/esvue/internal/project/fscache"
)

// Folder returns the folder of the named package that an import in dir would reach, or "". It may be a link.
func Folder(fs *fscache.FS, name, dir string) string {
	for at := range fscache.Ancestors(dir) {
		if folder := filepath.Join(at, "node_modules", name); fs.IsDir(folder) {
			return folder
		}
	}
	return ""
}

// Installed returns the nearest copy of a package that has a package.json, or nil. A failed install can leave a bare folder.
func (c *Cache) Installed(name, dir string) *Package {
	for at := range fscache.Ancestors(dir) {
		if p := c.In(filepath.Join(at, "node_modules", name)); p != nil {
			return p
		}
	}
	return nil
}
