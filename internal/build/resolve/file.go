package resolve

import (
	"os"
	"path/filepath"
	"strings"
)

// atPath resolves an absolute path to a file, and applies the browser map of the package that it lies in.
func (r *Resolver) atPath(path string, kind Kind) Result {
	file := r.fileAt(path, kind)
	if file == "" && r.FindsComponents && kind != Style {
		file = r.componentAt(path)
	}
	if kind == Import || kind == Require {
		if mapped, ok := r.mapFileForBrowser(filepath.Clean(path), file, kind); ok {
			return mapped
		}
	}
	return r.resultOf(file)
}

func (r *Resolver) resultOf(file string) Result {
	if file == "" || r.PreserveSymlinks {
		return Result{Path: file}
	}
	return Result{Path: r.Disk.RealPath(file)}
}

// fileAt returns the file that a path names: as it is, with an extension, or as a folder's entry or index.
func (r *Resolver) fileAt(path string, kind Kind) string {
	onlyFolder := os.IsPathSeparator(path[len(path)-1])
	path = filepath.Clean(path)
	if !onlyFolder {
		if file := r.withExtension(path, kind); file != "" {
			return file
		}
	}
	if !r.Disk.IsDir(path) {
		return ""
	}
	if own := r.manifestIn(path); own != nil {
		return r.entryOf(own, kind)
	}
	return r.indexIn(path, kind)
}

func (r *Resolver) componentAt(path string) string {
	for _, file := range []string{path + ".vue", filepath.Join(path, "index.vue")} {
		if r.Disk.IsFile(file) {
			return file
		}
	}
	return ""
}

func (r *Resolver) indexIn(dir string, kind Kind) string {
	return r.withExtension(filepath.Join(dir, "index"), kind)
}

func (r *Resolver) withExtension(path string, kind Kind) string {
	if r.Disk.IsFile(path) {
		return path
	}
	extension := filepath.Ext(path)
	for _, source := range typeScriptSources(extension) {
		if file := strings.TrimSuffix(path, extension) + source; r.Disk.IsFile(file) {
			return file
		}
	}
	extensions := r.Extensions
	if kind == Style {
		extensions = []string{".css"}
	}
	for _, extension := range extensions {
		if r.Disk.IsFile(path + extension) {
			return path + extension
		}
	}
	return ""
}

// typeScriptSources lists the extensions of the files that TypeScript compiles to one, and imports by.
func typeScriptSources(extension string) []string {
	switch extension {
	case ".js":
		return []string{".ts", ".tsx"}
	case ".jsx":
		return []string{".tsx", ".ts"}
	case ".mjs":
		return []string{".mts"}
	case ".cjs":
		return []string{".cts"}
	}
	return nil
}
