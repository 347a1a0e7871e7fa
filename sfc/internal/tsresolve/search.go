package tsresolve

import (
	"path/filepath"
	"strings"

	"github.com/esvue/esvue/internal/project/fscache"
	"github.com/esvue/esvue/internal/project/packagejson"
	"github.com/esvue/esvue/internal/project/paths"
	"github.com/esvue/esvue/internal/project/tsconfig"
)

// A search is one pass of TypeScript's algorithm. Each method returns the file that it found, or "".
type search struct {
	*Resolver
	config    *tsconfig.Config // may be nil
	strategy  strategy
	dir       string
	specifier string
	// javaScript marks the second pass, for a module without types.
	javaScript bool
}

func (s search) run() string {
	if paths.IsRelativeImport(s.specifier) {
		return s.relative(filepath.Join(s.dir, s.specifier))
	}
	if path := s.firstOf(s.config.Candidates(s.specifier)); path != "" {
		return path
	}
	if filepath.IsAbs(s.specifier) {
		return s.fileOrFolder(filepath.Clean(s.specifier))
	}
	if s.strategy >= node16 && strings.HasPrefix(s.specifier, "#") {
		return s.packageImport()
	}
	return s.bare()
}

func (s search) firstOf(candidates []string) string {
	for _, candidate := range candidates {
		if path := s.fileOrFolder(candidate); path != "" {
			return path
		}
	}
	return ""
}

// relative also looks at the same place in each of the other "rootDirs".
func (s search) relative(path string) string {
	if found := s.fileOrFolder(path); found != "" || s.config == nil {
		return found
	}
	var candidates []string
	for _, from := range s.config.RootDirs {
		if rest, ok := strings.CutPrefix(path, from+string(filepath.Separator)); ok {
			for _, root := range s.config.RootDirs {
				candidates = append(candidates, filepath.Join(root, rest))
			}
		}
	}
	return s.firstOf(candidates)
}

func (s search) fileOrFolder(path string) string {
	if found := s.file(path); found != "" || s.strategy == classic {
		return found
	}
	return s.folder(path)
}

// file tries path with its extension replaced, and then with one added.
func (s search) file(path string) string {
	if found := s.counterpart(path); found != "" {
		return found
	}
	if s.javaScript {
		return s.firstFile(path, ".js", ".jsx")
	}
	return s.firstFile(path, ".ts", ".tsx", ".d.ts")
}

// counterpart finds the types that belong to a path with an extension: a.ts or a.d.ts for a.js.
func (s search) counterpart(path string) string {
	extension := filepath.Ext(path)
	stem := strings.TrimSuffix(path, extension)
	if s.javaScript {
		if isJavaScript(path) || extension == ".json" {
			return s.firstFile(path, "")
		}
		return ""
	}
	switch extension {
	case "":
		return ""
	case ".ts", ".mts", ".cts", ".tsx":
		return s.firstFile(stem, extension, ".d"+strings.TrimSuffix(extension, "x"))
	case ".js":
		return s.firstFile(stem, ".ts", ".tsx", ".d.ts")
	case ".jsx":
		return s.firstFile(stem, ".tsx", ".ts", ".d.ts")
	case ".mjs":
		return s.firstFile(stem, ".mts", ".d.mts")
	case ".cjs":
		return s.firstFile(stem, ".cts", ".d.cts")
	case ".vue":
		return s.firstFile(stem, ".d.vue.ts", ".vue")
	}
	return s.firstFile(stem, ".d"+extension+".ts")
}

// folder follows a package.json in dir, and falls back on the index file.
func (s search) folder(dir string) string {
	if !s.fs.IsDir(dir) {
		return ""
	}
	if pkg := s.packages.In(dir); pkg != nil {
		entry := pkg.Types
		if entry == "" || s.javaScript {
			entry = pkg.Main
		}
		for _, candidate := range append(versioned(pkg, entry), filepath.Join(dir, entry)) {
			if found := s.entry(dir, candidate); found != "" {
				return found
			}
		}
	}
	return s.file(filepath.Join(dir, "index"))
}

// entry resolves what a package.json in dir names, without reading another.
func (s search) entry(dir, path string) string {
	if path == dir {
		return ""
	}
	if found := s.file(path); found != "" {
		return found
	}
	return s.file(filepath.Join(path, "index"))
}

// versioned returns the paths that "typesVersions" gives a file of the package.
func versioned(pkg *packagejson.Package, file string) []string {
	if file = filepath.ToSlash(filepath.Clean(file)); file == "." {
		file = "index"
	}
	for versions, table := range pkg.TypesVersions.Members() {
		if !packagejson.AdmitsTypeScript(versions) {
			continue
		}
		var aliases tsconfig.Aliases
		for pattern, value := range table.Members() {
			targets := value.Strings()
			for i, target := range targets {
				targets[i] = filepath.Join(pkg.Dir, target)
			}
			aliases = append(aliases, tsconfig.Alias{Pattern: pattern, Targets: targets})
		}
		return aliases.Match(file)
	}
	return nil
}

// bare looks in the importer's own package, and then in each node_modules above it.
func (s search) bare() string {
	name, rest := packagejson.Split(s.specifier)
	if s.strategy >= node16 {
		if own := s.packages.Around(s.dir); own.HasExports() && own.Name == name {
			if path := s.targets(own, own.Exported(rest, s.conditions())); path != "" {
				return path
			}
		}
	}
	for dir := range fscache.Ancestors(s.dir) {
		if path := s.bareIn(dir, name, rest); path != "" {
			return path
		}
	}
	return ""
}

func (s search) bareIn(dir, name, rest string) string {
	if s.strategy == classic {
		if path := s.file(filepath.Join(dir, s.specifier)); path != "" {
			return path
		}
	}
	modules := filepath.Join(dir, "node_modules")
	if !s.fs.IsDir(modules) {
		return ""
	}
	if s.strategy != classic {
		if path := s.inPackage(filepath.Join(modules, name), rest); path != "" || s.javaScript {
			return path
		}
	}
	mangled := strings.Replace(strings.TrimPrefix(name, "@"), "/", "__", 1)
	return s.inPackage(filepath.Join(modules, "@types", mangled), rest)
}

func (s search) inPackage(root, rest string) string {
	if !s.fs.IsDir(root) {
		return ""
	}
	pkg := s.packages.In(root)
	if s.strategy >= node16 && pkg.HasExports() {
		return s.targets(pkg, pkg.Exported(rest, s.conditions()))
	}
	if rest == "" {
		return s.folder(root)
	}
	var candidates []string
	if pkg != nil {
		candidates = versioned(pkg, rest)
	}
	return s.firstOf(append(candidates, filepath.Join(root, rest)))
}

func (s search) packageImport() string {
	pkg := s.packages.Around(s.dir)
	if pkg == nil {
		return ""
	}
	for _, target := range pkg.Imported(s.specifier, s.conditions()) {
		path := s.targets(pkg, []string{target})
		if !paths.IsRelativeImport(target) {
			s.dir, s.specifier = pkg.Dir, target
			path = s.bare()
		}
		if path != "" {
			return path
		}
	}
	return ""
}

// targets tries entries of "exports" or "imports", which name files in full.
func (s search) targets(pkg *packagejson.Package, targets []string) string {
	for _, target := range targets {
		if !strings.HasPrefix(target, "./") {
			continue
		}
		path := filepath.Join(pkg.Dir, target)
		if strings.HasSuffix(path, ".vue") && !s.javaScript {
			if found := s.firstFile(path, ".d.ts"); found != "" {
				return found
			}
		}
		if found := s.counterpart(path); found != "" {
			return found
		}
	}
	return ""
}

func (s search) conditions() []string {
	conditions := []string{"import", "types"}
	if s.strategy == node16 { // Vue does not tell TypeScript that the importer is an ES module
		conditions = []string{"require", "types", "node"}
	}
	if s.config != nil {
		conditions = append(conditions, s.config.CustomConditions...)
	}
	return conditions
}
