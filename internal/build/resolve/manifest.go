package resolve

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/esvue/esvue/internal/project/fscache"
	"github.com/esvue/esvue/internal/project/packagejson"
	"github.com/esvue/esvue/internal/project/paths"
)

// A manifest is a package.json, with the fields that many imports ask for made ready.
type manifest struct {
	*packagejson.Package
	isESM bool

	// The browser map, by absolute path and by specifier. "" stands for false.
	browserFiles, browserPackages map[string]string

	// If listsSideEffects, only the files that match one of sideEffects have any.
	listsSideEffects bool
	sideEffects      []string
}

func (r *Resolver) manifestIn(dir string) *manifest {
	found := r.Packages.In(dir)
	if found == nil {
		return nil
	}
	return r.manifests.Get(found, func() *manifest {
		m := &manifest{Package: found, isESM: found.Field("type").Text() == "module"}
		m.readSideEffects()
		if slices.Contains(r.MainFields, "browser") {
			m.readBrowserMap(r.Disk)
		}
		return m
	})
}

// ownerOf returns the nearest package in or above a folder, or nil.
func (r *Resolver) ownerOf(dir string) *manifest {
	return r.owners.Get(dir, func() *manifest {
		own, parent := r.manifestIn(dir), filepath.Dir(dir)
		if own != nil || parent == dir || filepath.Base(dir) == "node_modules" {
			return own
		}
		return r.ownerOf(parent)
	})
}

func (m *manifest) readSideEffects() {
	field := m.Field("sideEffects")
	m.listsSideEffects = field.Kind() == 'f' || field.Kind() == '['
	if field.Kind() != '[' {
		return
	}
	for _, pattern := range field.Strings() {
		if !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		m.sideEffects = append(m.sideEffects, path.Clean(pattern))
	}
}

func (m *manifest) readBrowserMap(disk *fscache.FS) {
	m.browserFiles, m.browserPackages = map[string]string{}, map[string]string{}
	for key, value := range m.Field("browser").Members() {
		replacement := value.Text()
		if value.Kind() != 'f' && replacement == "" {
			continue
		}
		// A file may be written without "./", as "lib/node.js".
		if path.Ext(replacement) != "" && !paths.IsRelativeImport(replacement) && disk.IsFile(filepath.Join(m.Dir, replacement)) {
			replacement = "./" + replacement
		}
		if !paths.IsRelativeImport(key) {
			m.browserPackages[key] = replacement
		}
		if paths.IsRelativeImport(key) || path.Ext(key) != "" {
			m.browserFiles[filepath.Join(m.Dir, key)] = replacement
		}
	}
}

// HasSideEffects reports whether a file must run when it is imported, as far as its package.json says.
func (r *Resolver) HasSideEffects(file string) bool {
	owner := r.ownerOf(filepath.Dir(file))
	if owner == nil || !owner.listsSideEffects {
		return true
	}
	inside := filepath.ToSlash(file[len(owner.Dir)+1:])
	return slices.ContainsFunc(owner.sideEffects, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, inside) })
}

// IsESM reports whether Node would take a script for an ES module, by its extension or its package's type.
func (r *Resolver) IsESM(file string) bool {
	switch filepath.Ext(file) {
	case ".mjs", ".mts":
		return true
	case ".js", ".jsx", ".ts", ".tsx":
		owner := r.ownerOf(filepath.Dir(file))
		return owner != nil && owner.isESM
	}
	return false
}

// MayBeMarkedCommonJS reports whether a script looks like CommonJS that sets __esModule, or exports another file's
// exports. Looking for the marks of ES modules spares it a parse.
func (r *Resolver) MayBeMarkedCommonJS(file string) bool {
	return r.commonJS.Get(file, func() bool {
		code, _ := fscache.ReadText(file) // whoever loads it reports the error
		has := func(text string) bool { return strings.Contains(code, text) }
		exportStatements := []string{"\nexport ", "\nexport{", ";export ", ";export{", "}export ", "}export{"}
		if strings.HasPrefix(code, "export ") || slices.ContainsFunc(exportStatements, has) {
			return false
		}
		return has("exports") && (has("__esModule") || has("require("))
	})
}
