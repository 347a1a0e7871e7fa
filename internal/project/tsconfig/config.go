// Package tsconfig finds and reads the tsconfig.json or jsconfig.json that governs a file.
package tsconfig

import (
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/project/packagejson"
)

// A Config is one config file with all that it extends. It is shared and must not be changed. Its paths are absolute.
type Config struct {
	Path string

	BaseURL          string
	Paths            Aliases
	RootDirs         []string
	CustomConditions []string

	Module, ModuleResolution, Target string // in lower case

	// Emit is the text of a config that extends nothing, with the options that change what TypeScript compiles to.
	Emit string

	// DecoratorMetadata says that it has both experimentalDecorators and emitDecoratorMetadata.
	DecoratorMetadata bool

	// Sources holds Path and each file that it extends, for watching.
	Sources []string
	// Errors holds what is wrong in those files. The rest of the Config is what could be read in spite of it.
	Errors diag.List

	files, include, exclude []string // globs with forward slashes
	references              []string
}

// An Alias is an entry of "paths". Its pattern and each of its targets may hold one "*".
type Alias struct {
	Pattern string
	Targets []string
}

// Aliases is a "paths" table, in the order of its file.
type Aliases []Alias

// Match returns the targets of the best entry for specifier, with the star filled in: an exact entry, or else the one
// with the longest prefix. It returns nil if none fits.
func (aliases Aliases) Match(specifier string) []string {
	var best *Alias
	longest, star := -1, ""
	for i := range aliases {
		alias := &aliases[i]
		if alias.Pattern == specifier {
			best, star = alias, "*"
			break
		}
		if prefix, matched, ok := packagejson.MatchStar(alias.Pattern, specifier); ok && len(prefix) > longest {
			best, longest, star = alias, len(prefix), matched
		}
	}
	if best == nil {
		return nil
	}
	targets := make([]string, len(best.Targets))
	for i, target := range best.Targets {
		if at := strings.LastIndexByte(target, '*'); at >= 0 {
			target = filepath.Clean(target[:at] + star + target[at+1:])
		}
		targets[i] = target
	}
	return targets
}

// Candidates returns the paths that "paths" and "baseUrl" give a bare specifier, in the order in which to try them.
// They may lack an extension or name a folder. A nil Config has none.
func (c *Config) Candidates(specifier string) []string {
	if c == nil {
		return nil
	}
	candidates := c.Paths.Match(specifier)
	if c.BaseURL != "" {
		candidates = append(candidates, filepath.Join(c.BaseURL, specifier))
	}
	return candidates
}

// takesIn reports whether "files", "include" and "exclude" take in the file at path.
func (c *Config) takesIn(path string) bool {
	path = filepath.ToSlash(path)
	return matchAny(c.files, path) || matchAny(c.include, path) && !matchAny(c.exclude, path)
}

func matchAny(globs []string, path string) bool {
	for _, glob := range globs {
		if doublestar.MatchUnvalidated(glob, path) {
			return true
		}
	}
	return false
}

// globsFor turns one of TypeScript's patterns, which knows only "*", "?" and "**", into doublestar's.
// A pattern that names a folder takes in all below it.
func globsFor(pattern string) []string {
	var glob strings.Builder
	for _, r := range filepath.ToSlash(pattern) {
		if strings.ContainsRune(`[]{}\`, r) {
			glob.WriteByte('\\')
		}
		glob.WriteRune(r)
	}
	return []string{glob.String(), strings.TrimSuffix(glob.String(), "/") + "/**"}
}
