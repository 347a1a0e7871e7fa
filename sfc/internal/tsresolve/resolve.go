// Package tsresolve finds the file that holds an import's types, by TypeScript's rules.
//
// esbuild's resolver cannot do this: it looks for code, and knows nothing of declaration files, "types" or @types.
package tsresolve

import (
	"path/filepath"
	"strings"

	"github.com/esvue/esvue/internal/project/fscache"
	"github.com/esvue/esvue/internal/project/packagejson"
	"github.com/esvue/esvue/internal/project/paths"
	"github.com/esvue/esvue/internal/project/tsconfig"
)

// A Resolver answers each question once, and never sees a later change. It is safe for concurrent use.
// All paths are absolute.
type Resolver struct {
	fs       *fscache.FS
	configs  *tsconfig.Cache
	packages *packagejson.Cache

	configByFile fscache.Memo[string, *tsconfig.Config]
	answers      fscache.Memo[search, string]
}

// New returns a Resolver that reads from fs.
func New(fs *fscache.FS) *Resolver {
	return &Resolver{fs: fs, configs: tsconfig.NewCache(fs), packages: packagejson.NewCache(fs)}
}

// Config returns the config that governs a file, or nil.
func (r *Resolver) Config(file string) *tsconfig.Config {
	return r.configByFile.Get(file, func() *tsconfig.Config { return r.configs.For(file) })
}

// Resolve returns the file that Vue's compiler would read for an import in the file importer, or "".
// For a module without types, that is its JavaScript.
func (r *Resolver) Resolve(importer, specifier string) string {
	if paths.IsRelativeImport(specifier) {
		if path := r.nearby(filepath.Join(filepath.Dir(importer), specifier)); path != "" {
			return path
		}
	}
	config := r.Config(importer)
	return r.answer(importer, specifier, config, strategyOf(config))
}

// ResolveLoosely also finds what a bundler finds though the project's config would not, and .vue files named
// without their extension.
func (r *Resolver) ResolveLoosely(importer, specifier string) string {
	path := r.Resolve(importer, specifier)
	if path != "" && !isJavaScript(path) {
		return path
	}
	config := r.Config(importer)
	for _, strategy := range [...]strategy{bundler, node10} {
		for _, suffix := range [...]string{"", ".vue", "/index.vue"} {
			if found := r.answer(importer, specifier+suffix, config, strategy); found != "" && !isJavaScript(found) {
				return found
			}
		}
	}
	return path
}

// Expected returns where the file of an unresolved import is most likely to be created, or "".
func (r *Resolver) Expected(importer, specifier string) string {
	var path string
	if paths.IsRelativeImport(specifier) {
		path = filepath.Join(filepath.Dir(importer), specifier)
	} else if config := r.Config(importer); config != nil {
		if targets := config.Paths.Match(specifier); len(targets) > 0 {
			path = targets[0]
		}
	}
	if extension := filepath.Ext(path); path != "" && extension != ".vue" && extension != ".ts" {
		path = strings.TrimSuffix(path, ".js") + ".ts"
	}
	return path
}

// nearby is the short cut that Vue takes for a relative import before it asks TypeScript. It follows no links.
func (r *Resolver) nearby(path string) string {
	extensions := []string{"", ".ts", ".tsx", ".d.ts", ".mts", ".d.mts", ".cts", ".d.cts"}
	switch filepath.Ext(path) {
	case ".mjs":
		extensions = []string{"", ".mts", ".d.mts", ".ts", ".tsx", ".d.ts"}
	case ".cjs":
		extensions = []string{"", ".cts", ".d.cts", ".ts", ".tsx", ".d.ts"}
	}
	if isJavaScript(path) {
		path = strings.TrimSuffix(path, filepath.Ext(path))
	}
	if found := r.firstFile(path, extensions...); found != "" || !r.fs.IsDir(path) {
		return found
	}
	return r.firstFile(filepath.Join(path, "index"), ".ts", ".tsx", ".d.ts")
}

func (r *Resolver) firstFile(stem string, extensions ...string) string {
	for _, extension := range extensions {
		if path := stem + extension; r.fs.IsFile(path) {
			return path
		}
	}
	return ""
}

func isJavaScript(path string) bool {
	switch filepath.Ext(path) {
	case ".js", ".jsx", ".mjs", ".cjs":
		return true
	}
	return false
}

// A strategy is a value of "moduleResolution".
type strategy uint8

const (
	classic strategy = iota // files only, and of packages only @types
	node10                  // no "exports" or "imports"
	node16
	bundler
)

func strategyOf(config *tsconfig.Config) strategy {
	if config == nil {
		return node10
	}
	switch config.ModuleResolution {
	case "classic":
		return classic
	case "node", "node10":
		return node10
	case "node16", "nodenext":
		return node16
	case "bundler":
		return bundler
	}
	switch {
	case config.Module == "preserve":
		return bundler
	case strings.HasPrefix(config.Module, "node"):
		return node16
	case config.Module == "commonjs", config.Module == "" && (config.Target == "" || config.Target == "es5"):
		return node10
	}
	return classic
}

func (r *Resolver) answer(importer, specifier string, config *tsconfig.Config, strategy strategy) string {
	s := search{Resolver: r, config: config, strategy: strategy, dir: filepath.Dir(importer), specifier: specifier}
	return r.answers.Get(s, func() string {
		path := s.run()
		if path == "" {
			s.javaScript = true
			path = s.run()
		}
		if path == "" {
			return ""
		}
		return r.fs.RealPath(path)
	})
}
