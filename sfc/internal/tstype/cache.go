package tstype

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/project/fscache"
	"github.com/esvue/esvue/internal/project/paths"
	"github.com/esvue/esvue/sfc/internal/tsresolve"
)

// A Block is a <script> of a .vue file: the bytes Text[Start:End], and its lang attribute.
type Block struct {
	Start, End int
	Lang       string
}

// Options configure a Cache.
type Options struct {
	// Blocks finds the scripts of an imported .vue file.
	Blocks func(file *diag.File) []Block
	// GlobalFiles are the paths of files whose ambient declarations every component sees.
	GlobalFiles []string
}

// A Cache holds the files that types are imported from. It is safe for concurrent use.
type Cache struct {
	options Options
	view    atomic.Pointer[view]
	parsed  sync.Map // path to *source; outlives a view, as a source points to no other file
}

// NewCache returns an empty cache.
func NewCache(options Options) *Cache {
	c := &Cache{options: options}
	c.Refresh()
	return c
}

// Refresh makes later Resolvers look at the disk again. Files whose text is unchanged are not parsed again.
func (c *Cache) Refresh() {
	v := &view{cache: c, workDir: sync.OnceValues(os.Getwd)}
	v.paths = tsresolve.New(&v.fs)
	c.view.Store(v)
}

// A view is all that depends on the state of the disk between two calls of Refresh.
type view struct {
	cache   *Cache
	workDir func() (string, error)
	fs      fscache.FS
	paths   *tsresolve.Resolver

	sources fscache.Memo[string, *source]
	imports fscache.Memo[importKey, *imported]
	barrels fscache.Memo[barrelKey, *barrel]
}

type importKey struct {
	importer, specifier string
	loose               bool
}

// An imported is the outcome of an import.
type imported struct {
	source *source  // nil if there is no such file
	files  []string // what the outcome depends on
}

func (v *view) absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	dir, _ := v.workDir() // without one, the path stays relative and reading it reports the cause
	return filepath.Join(dir, path)
}

func (v *view) resolveImport(importer, specifier string, loose bool) *imported {
	specifier = strings.Clone(specifier) // the cache must not point into a component's text
	return v.imports.Get(importKey{importer, specifier, loose}, func() *imported {
		resolve := v.paths.Resolve
		if loose {
			resolve = v.paths.ResolveLoosely
		}
		result := new(imported)
		if path := resolve(importer, specifier); path != "" {
			result.source = v.source(path)
			result.files = append(result.files, result.source.file.Name)
		} else if path := v.paths.Expected(importer, specifier); path != "" {
			result.files = append(result.files, path)
		}
		if !paths.IsRelativeImport(specifier) {
			if config := v.paths.Config(importer); config != nil {
				result.files = append(result.files, config.Sources...)
			}
		}
		return result
	})
}

// source returns the types of the file at path. Those of "a.vue" or "a.css" are in "a.d.vue.ts" or "a.d.css.ts", if it exists.
func (v *view) source(path string) *source {
	return v.sources.Get(path, func() *source {
		extension := filepath.Ext(path)
		if isTypeScript(extension) {
			return v.read(path)
		}
		if declarations := strings.TrimSuffix(path, extension) + ".d" + extension + ".ts"; v.fs.IsFile(declarations) {
			return v.source(declarations)
		}
		if extension == ".vue" {
			return v.read(path)
		}
		return emptySource(&diag.File{Name: path})
	})
}

func isTypeScript(extension string) bool {
	return extension == ".ts" || extension == ".tsx" || extension == ".mts" || extension == ".cts"
}

func (v *view) read(path string) *source {
	text, err := fscache.ReadText(path)
	if err != nil {
		v.cache.parsed.Delete(path)
		return brokenSource(&diag.File{Name: path}, 0, err.Error())
	}
	if kept, ok := v.cache.parsed.Load(path); ok && kept.(*source).file.Text == text {
		return kept.(*source)
	}
	parsed := parseSource(&diag.File{Name: path, Text: text}, v.cache.options.Blocks)
	v.cache.parsed.Store(path, parsed)
	return parsed
}
