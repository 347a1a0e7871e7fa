// Package packagejson reads the fields of package.json that lead to a package's files.
package packagejson

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/project/fscache"
	"github.com/esvue/esvue/internal/project/jsonc"
)

// A Package is a folder with a package.json.
type Package struct {
	Dir                             string
	Name, Version                   string
	Main, Types, TSConfig           string
	Exports, Imports, TypesVersions jsonc.Value

	root jsonc.Value
}

// Field returns any top-level field.
func (p *Package) Field(name string) jsonc.Value { return p.root.Get(name) }

// DependsOn reports whether the package lists another among its dependencies, for development or not.
func (p *Package) DependsOn(name string) bool {
	return p.Field("dependencies").Get(name).Kind() != 0 || p.Field("devDependencies").Get(name).Kind() != 0
}

// A Cache reads each package.json once. It is safe for concurrent use.
type Cache struct {
	fs       *fscache.FS
	packages fscache.Memo[string, *Package]
}

// NewCache returns a cache that reads from fs.
func NewCache(fs *fscache.FS) *Cache { return &Cache{fs: fs} }

// In returns the package whose folder is dir, or nil. As for TypeScript, a broken package.json is an empty one.
func (c *Cache) In(dir string) *Package {
	return c.packages.Get(dir, func() *Package {
		path := filepath.Join(dir, "package.json")
		if !c.fs.IsFile(path) {
			return nil
		}
		text, _ := c.fs.ReadFile(path)
		root, _ := jsonc.Parse(&diag.File{Name: path, Text: string(text)})
		return newPackage(dir, root)
	})
}

func newPackage(dir string, root jsonc.Value) *Package {
	p := &Package{Dir: dir, root: root}
	for key, value := range root.Members() {
		switch key {
		case "name":
			p.Name = value.Text()
		case "version":
			p.Version = value.Text()
		case "main":
			p.Main = value.Text()
		case "typings":
			p.Types = value.Text()
		case "types":
			if p.Types == "" {
				p.Types = value.Text()
			}
		case "tsconfig":
			p.TSConfig = value.Text()
		case "exports":
			p.Exports = value
		case "imports":
			p.Imports = value
		case "typesVersions":
			p.TypesVersions = value
		}
	}
	return p
}

// Around returns the nearest package in or above dir, or nil.
func (c *Cache) Around(dir string) *Package {
	for at := range fscache.Ancestors(dir) {
		if p := c.In(at); p != nil {
			return p
		}
	}
	return nil
}

// Split divides "@scope/name/a/b" into "@scope/name" and "a/b".
func Split(specifier string) (name, rest string) {
	name, rest, _ = strings.Cut(specifier, "/")
	if strings.HasPrefix(name, "@") && rest != "" {
		second, after, _ := strings.Cut(rest, "/")
		return specifier[:len(name)+1+len(second)], after
	}
	return name, rest
}

// HasExports reports whether p, which may be nil, has an "exports" field.
func (p *Package) HasExports() bool {
	return p != nil && p.Exports.Kind() != 0 && p.Exports.Kind() != 'n'
}

// Exported returns what "exports" offers for the part of a specifier after the package's name, best first.
// The targets are as written: "./dist/a.js".
func (p *Package) Exported(rest string, conditions []string) []string {
	subpath := "."
	if rest != "" {
		subpath = "./" + rest
	}
	for key := range p.Exports.Members() {
		if strings.HasPrefix(key, ".") {
			return lookUp(p.Exports, subpath, conditions)
		}
	}
	if rest != "" {
		return nil
	}
	targets, _ := appendTargets(nil, p.Exports, conditions)
	return targets
}

// Imported returns what "imports" offers for a "#name", best first. A target may name another package.
func (p *Package) Imported(specifier string, conditions []string) []string {
	return lookUp(p.Imports, specifier, conditions)
}

// lookUp applies the most specific key of table.
func lookUp(table jsonc.Value, subpath string, conditions []string) []string {
	var best jsonc.Value
	var bestKey, bestPrefix, star string
	for key, value := range table.Members() {
		if key == subpath {
			targets, _ := appendTargets(nil, value, conditions)
			return targets
		}
		pattern := key
		if strings.HasSuffix(key, "/") {
			pattern += "*"
		}
		prefix, matched, ok := MatchStar(pattern, subpath)
		if ok && (len(prefix) > len(bestPrefix) || len(prefix) == len(bestPrefix) && len(key) > len(bestKey)) {
			best, bestKey, bestPrefix, star = value, key, prefix, matched
		}
	}
	targets, _ := appendTargets(nil, best, conditions)
	for i, target := range targets {
		if strings.HasSuffix(bestKey, "/") {
			target += "*"
		}
		targets[i] = strings.ReplaceAll(target, "*", star)
	}
	return targets
}

// appendTargets lists every target that the conditions allow, since TypeScript moves on when a file is missing.
// A null closes the list.
func appendTargets(targets []string, value jsonc.Value, conditions []string) (_ []string, closed bool) {
	switch value.Kind() {
	case 'n':
		return targets, true
	case '"':
		return append(targets, value.Text()), false
	}
	choices := value.List()
	for condition, choice := range value.Members() {
		if condition == "default" || slices.Contains(conditions, condition) || isTypesRange(condition, conditions) {
			choices = append(choices, choice)
		}
	}
	for _, choice := range choices {
		if targets, closed = appendTargets(targets, choice, conditions); closed {
			break
		}
	}
	return targets, closed
}

func isTypesRange(condition string, conditions []string) bool {
	versions, ok := strings.CutPrefix(condition, "types@")
	return ok && slices.Contains(conditions, "types") && AdmitsTypeScript(versions)
}

// MatchStar matches text against a pattern with a "*". It returns what precedes the star, and what the star stood for.
func MatchStar(pattern, text string) (prefix, star string, ok bool) {
	prefix, suffix, ok := strings.Cut(pattern, "*")
	if !ok || len(text) < len(prefix)+len(suffix) || !strings.HasPrefix(text, prefix) || !strings.HasSuffix(text, suffix) {
		return "", "", false
	}
	return prefix, text[len(prefix) : len(text)-len(suffix)], true
}
