package tsconfig

import (
	"path/filepath"

	"github.com/esvue/esvue/internal/project/fscache"
	"github.com/esvue/esvue/internal/project/packagejson"
)

// A Cache reads each config once. It is safe for concurrent use. It never sees a later change: make one for each build.
type Cache struct {
	fs       *fscache.FS
	packages *packagejson.Cache

	documents fscache.Memo[string, *document]
	configs   fscache.Memo[string, *Config]
	projects  fscache.Memo[string, []*Config] // by folder
}

// NewCache returns an empty cache that reads from fs, or from a view of its own if fs is nil.
func NewCache(fs *fscache.FS) *Cache {
	if fs == nil {
		fs = new(fscache.FS)
	}
	return &Cache{fs: fs, packages: packagejson.NewCache(fs)}
}

// For returns the config that governs the file at an absolute path, or nil. Of the nearest tsconfig.json or
// jsconfig.json, that is the first of its references that includes the file, and otherwise that config itself.
func (c *Cache) For(file string) *Config {
	configs := c.Project(filepath.Dir(file))
	if len(configs) == 0 {
		return nil
	}
	for _, reference := range configs[1:] {
		if reference.takesIn(file) {
			return reference
		}
	}
	return configs[0]
}

// Project returns the nearest config in or above an absolute folder, followed by all that it refers to, at any depth.
func (c *Cache) Project(dir string) []*Config {
	return c.projects.Get(dir, func() []*Config {
		for _, name := range [...]string{"tsconfig.json", "jsconfig.json"} {
			if path := filepath.Join(dir, name); c.fs.IsFile(path) {
				return c.appendWithReferences(nil, path, map[string]bool{})
			}
		}
		if parent := filepath.Dir(dir); parent != dir {
			return c.Project(parent)
		}
		return nil
	})
}

func (c *Cache) appendWithReferences(configs []*Config, path string, seen map[string]bool) []*Config {
	if !c.fs.IsFile(path) || seen[c.fs.RealPath(path)] {
		return configs
	}
	seen[c.fs.RealPath(path)] = true
	config := c.Load(path)
	configs = append(configs, config)
	for _, reference := range config.references {
		configs = c.appendWithReferences(configs, reference, seen)
	}
	return configs
}

// Load returns the config in the file at an absolute path. It is never nil: see Config.Errors.
func (c *Cache) Load(path string) *Config {
	return c.configs.Get(path, func() *Config { return c.load(path) })
}
