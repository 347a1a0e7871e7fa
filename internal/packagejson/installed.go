package packagejson

import (
	"path/filepath"
	"strings"

	"github.com/esvue/esvue/internal/fscache"
)

// Installed returns the folder of the named package that an import in dir would reach, or "". It may be a link.
func Installed(fs *fscache.FS, name, dir string) string {
	for at := range fscache.Ancestors(dir) {
		if folder := filepath.Join(at, "node_modules", name); fs.IsDir(folder) {
			return folder
		}
	}
	return ""
}

// InNodeModules reports whether a path leads through a node_modules folder.
func InNodeModules(path string) bool {
	return strings.Contains(filepath.ToSlash(path), "/node_modules/")
}
