package tsconfig

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/project/fscache"
	"github.com/esvue/esvue/internal/project/jsonc"
	"github.com/esvue/esvue/internal/project/packagejson"
)

// Codes of the problems in Config.Errors, beside those of invalid JSON.
const (
	codeUnreadable  diag.Code = "TSCONFIG_UNREADABLE"
	codeMissingBase diag.Code = "TSCONFIG_MISSING_BASE"
	codeCycle       diag.Code = "TSCONFIG_CYCLE"
)

// A document is one file as written.
type document struct {
	file   *diag.File
	root   jsonc.Value
	errors diag.List
}

func (c *Cache) document(path string) *document {
	return c.documents.Get(path, func() *document {
		text, err := c.fs.ReadFile(path)
		doc := &document{file: &diag.File{Name: path, Text: string(text)}}
		if err != nil {
			doc.errors = diag.List{{Code: codeUnreadable, Message: err.Error()}}
		} else if doc.root, err = jsonc.Parse(doc.file); err != nil {
			doc.errors = diag.List{err.(diag.Diagnostic)}
		}
		return doc
	})
}

// A setting is a value, with the folder of the file that set it.
type setting struct {
	jsonc.Value
	dir string
}

// A loader gathers the settings of one Config.
type loader struct {
	cache  *Cache
	config *Config
	dir    string // what ${configDir} stands for

	fields, options map[string]setting
	open            map[string]bool // by real path: true while a file's bases are read, false afterwards
}

func (c *Cache) load(path string) *Config {
	config := &Config{Path: path}
	l := loader{c, config, filepath.Dir(path), map[string]setting{}, map[string]setting{}, map[string]bool{}}
	l.gather(path)
	l.readOptions()
	l.readFileSets()
	for _, reference := range c.document(path).root.Get("references").List() {
		target := l.absolute(l.dir, reference.Get("path").Text())
		if !strings.HasSuffix(target, ".json") {
			target = filepath.Join(target, "tsconfig.json")
		}
		config.references = append(config.references, target)
	}
	return config
}

// gather visits files from the strongest to the weakest, so the first value of a setting stands and no file is needed twice.
func (l *loader) gather(path string) {
	doc, dir, id := l.cache.document(path), filepath.Dir(path), l.cache.fs.RealPath(path)
	l.open[id] = true
	l.config.Sources = append(l.config.Sources, path)
	l.config.Errors = append(l.config.Errors, doc.errors...)
	fill(l.fields, doc.root, dir)
	fill(l.options, doc.root.Get("compilerOptions"), dir)

	for _, base := range slices.Backward(doc.root.Get("extends").List()) {
		fail := func(code diag.Code, format string) {
			l.config.Errors = append(l.config.Errors,
				diag.Diagnostic{File: doc.file, Span: base.Span(), Code: code, Message: fmt.Sprintf(format, base.Text())})
		}
		target := l.cache.findBase(dir, l.slashed(base.Text()))
		if target == "" {
			fail(codeMissingBase, "cannot find the config %q that this one extends")
		} else if open, seen := l.open[l.cache.fs.RealPath(target)]; open {
			fail(codeCycle, "extending %q leads back to this config")
		} else if !seen {
			l.gather(target)
		}
	}
	l.open[id] = false
}

func fill(settings map[string]setting, object jsonc.Value, dir string) {
	own := map[string]bool{}
	for name, value := range object.Members() {
		if _, set := settings[name]; !set || own[name] {
			settings[name], own[name] = setting{value, dir}, true
		}
	}
}

// findBase resolves an entry of "extends", or returns "".
func (c *Cache) findBase(dir, specifier string) string {
	if filepath.IsAbs(specifier) {
		return c.configAt(filepath.Clean(specifier))
	}
	if strings.HasPrefix(specifier, ".") {
		if path := c.configAt(filepath.Join(dir, specifier)); path != "" {
			return path
		}
	}
	name, rest := packagejson.Split(specifier)
	for at := range fscache.Ancestors(dir) {
		if root := filepath.Join(at, "node_modules", name); c.fs.IsDir(root) {
			if path := c.configInPackage(root, rest); path != "" {
				return c.fs.RealPath(path)
			}
		}
	}
	return ""
}

func (c *Cache) configInPackage(root, rest string) string {
	var targets []string
	pkg := c.packages.In(root)
	if pkg.HasExports() {
		targets = pkg.Exported(rest, []string{"require", "types", "node"})
	}
	if pkg != nil && rest == "" && pkg.TSConfig != "" {
		targets = append(targets, pkg.TSConfig)
	}
	for _, target := range append(targets, rest) {
		if path := c.configAt(filepath.Join(root, target)); strings.HasSuffix(path, ".json") {
			return path
		}
	}
	return ""
}

func (c *Cache) configAt(path string) string {
	for _, candidate := range [...]string{path, path + ".json", filepath.Join(path, "tsconfig.json")} {
		if c.fs.IsFile(candidate) {
			return candidate
		}
	}
	return ""
}

// slashed takes a backslash as a separator on every system, as TypeScript does.
func (l *loader) slashed(path string) string {
	return strings.ReplaceAll(path, `\`, "/")
}

// absolute resolves a path as written in a config whose folder is dir.
func (l *loader) absolute(dir, path string) string {
	path = l.slashed(path)
	if rest, ok := strings.CutPrefix(path, "${configDir}"); ok {
		return filepath.Join(l.dir, rest)
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

func (l *loader) paths(s setting) []string {
	paths := s.Strings()
	for i, path := range paths {
		paths[i] = l.absolute(s.dir, path)
	}
	return paths
}

func (l *loader) emitOptions() string {
	options := map[string]any{}
	for _, name := range []string{
		"experimentalDecorators", "importsNotUsedAsValues", "preserveValueImports", "target", "useDefineForClassFields", "verbatimModuleSyntax",
		"jsx", "jsxFactory", "jsxFragmentFactory", "jsxImportSource",
	} {
		switch value := l.options[name]; value.Kind() {
		case 't', 'f':
			options[name] = value.Kind() == 't'
		case '"':
			options[name] = value.Text()
		}
	}
	if options["target"] == nil && options["useDefineForClassFields"] == nil {
		options["useDefineForClassFields"] = false // TypeScript's default target is older than class fields; esbuild's is not
	}
	text, _ := json.Marshal(map[string]any{"compilerOptions": options}) // strings and booleans always encode
	return string(text)
}

func (l *loader) readOptions() {
	c := l.config
	c.Module = strings.ToLower(l.options["module"].Text())
	c.ModuleResolution = strings.ToLower(l.options["moduleResolution"].Text())
	c.Target = strings.ToLower(l.options["target"].Text())
	c.Emit = l.emitOptions()
	c.DecoratorMetadata = l.options["experimentalDecorators"].Kind() == 't' && l.options["emitDecoratorMetadata"].Kind() == 't'
	c.CustomConditions = l.options["customConditions"].Strings()
	c.RootDirs = l.paths(l.options["rootDirs"])
	if base := l.options["baseUrl"]; base.Kind() == '"' {
		c.BaseURL = l.absolute(base.dir, base.Text())
	}
	table := l.options["paths"]
	for pattern, targets := range table.Members() {
		c.Paths = append(c.Paths, Alias{pattern, l.paths(setting{targets, cmp.Or(c.BaseURL, table.dir)})})
	}
}

func (l *loader) readFileSets() {
	globs := func(field string) (all []string) {
		for _, pattern := range l.paths(l.fields[field]) {
			all = append(all, globsFor(pattern)...)
		}
		return all
	}
	c := l.config
	c.files, c.include, c.exclude = globs("files"), globs("include"), globs("exclude")
	if l.fields["files"].Kind() != '[' && l.fields["include"].Kind() != '[' {
		c.include = globsFor(l.dir)
	}
}
