package app

import (
	"crypto/sha256"
	"encoding/base32"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/esvue/esvue/internal/fscache"
	"github.com/esvue/esvue/internal/nocopy"
	"github.com/esvue/esvue/internal/packagejson"
	"github.com/esvue/esvue/internal/paths"
	"github.com/esvue/esvue/internal/tsconfig"
)

// A store holds what loading found beside the scripts that esbuild bundles.
type store struct {
	assets       table[*asset]       // by id; in development, by path in the output
	served       table[string]       // in development, by source and name, the path of an asset's latest version
	sheets       table[*sheet]       // by id
	pageModules  table[pageModule]   // by path in pageNamespace
	preprocessed table[preprocessed] // by module id, and whether a map was wanted
	transformed  table[transformed]  // likewise, and by phase
	files, dirs  table[struct{}]     // to watch; no output may replace one of the files

	// steady is set during a Build, which may run esbuild twice. What tools and plugins have made then holds to its end.
	steady atomic.Bool
}

func (s *store) clear() {
	s.assets.clear()
	s.sheets.clear()
	s.pageModules.clear()
	s.preprocessed.clear()
	s.transformed.clear()
	s.files.clear()
	s.dirs.clear()
}

// watch records the files and folders that a module or page was made from.
func (p *Project) watch(files, dirs []string) {
	s := &p.store
	for _, file := range files {
		if !p.inPackage(file) {
			s.files.set(file, struct{}{})
		}
	}
	for _, dir := range dirs {
		if !p.inPackage(dir) {
			s.dirs.set(dir, struct{}{})
		}
	}
}

// A table is a map for many goroutines. Its zero value is ready.
type table[V any] struct {
	mutex  sync.Mutex
	values map[string]V
}

func (t *table[V]) get(key string) (V, bool) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	value, ok := t.values[key]
	return value, ok
}

func (t *table[V]) set(key string, value V) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.values == nil {
		t.values = map[string]V{}
	}
	t.values[key] = value
}

func (t *table[V]) keys() []string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return slices.Sorted(maps.Keys(t.values))
}

func (t *table[V]) delete(key string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	delete(t.values, key)
}

func (t *table[V]) deleteFunc(doomed func(V) bool) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	maps.DeleteFunc(t.values, func(_ string, value V) bool { return doomed(value) })
}

func (t *table[V]) clear() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.values = nil
}

// A disk remembers answers about files. It is replaced whole when one changes.
type disk struct {
	fscache.FS
	tsconfigs *tsconfig.Cache
	packages  *packagejson.Cache
	resolved  fscache.Memo[request, resolution]
}

func newDisk() *disk {
	d := &disk{}
	d.tsconfigs, d.packages = tsconfig.NewCache(&d.FS), packagejson.NewCache(&d.FS)
	return d
}

// digest hashes texts to 52 capital letters and digits, which differ on file systems that ignore case too.
func digest(texts ...string) string {
	hash := sha256.New()
	for _, text := range texts {
		hash.Write(nocopy.Bytes(text))
		hash.Write([]byte{0})
	}
	return base32.StdEncoding.EncodeToString(hash.Sum(nil))[:52]
}

// inPackage reports whether a file belongs to an installed package. Root itself may lie in node_modules.
func (p *Project) inPackage(path string) bool {
	return paths.InNodeModules(strings.TrimPrefix(path, p.options.Root))
}
