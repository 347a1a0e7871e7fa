package config

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/project/paths"
)

// normalizeAliases makes relative replacements absolute, and reads "@/" → "src/" as "@" → "src".
func normalizeAliases(aliases []Alias, root string) []Alias {
	aliases = slices.Clone(aliases)
	for i := range aliases {
		alias := &aliases[i]
		target := filepath.ToSlash(alias.Replacement)
		endsInSlash := strings.HasSuffix(target, "/")
		if alias.Pattern == nil && len(alias.Find) > 1 && strings.HasSuffix(alias.Find, "/") && endsInSlash {
			alias.Find, target, endsInSlash = strings.TrimSuffix(alias.Find, "/"), strings.TrimSuffix(target, "/"), false
		}
		if paths.IsRelativeImport(target) {
			target = path.Join(filepath.ToSlash(root), target)
			if endsInSlash {
				target += "/"
			}
		}
		// Vite reads "/src" as a path from the root, as it does in an import.
		if strings.HasPrefix(target, "/") && !paths.Exists(target) && paths.Exists(filepath.Join(root, target)) {
			target = filepath.ToSlash(root) + target
		}
		alias.Replacement = target
	}
	return aliases
}

func (a Alias) apply(specifier string) (string, bool) {
	if a.Rewrite != nil {
		return a.Rewrite(specifier)
	}
	if a.Pattern != nil {
		match := a.Pattern.FindStringSubmatchIndex(specifier)
		if match == nil {
			return "", false
		}
		return specifier[:match[0]] + string(a.Pattern.ExpandString(nil, a.Replacement, specifier, match)) + specifier[match[1]:], true
	}
	rest, ok := strings.CutPrefix(specifier, a.Find)
	if !ok || rest != "" && rest[0] != '/' {
		return "", false
	}
	return a.Replacement + rest, true
}

// ApplyAliases rewrites a specifier by the first alias that matches, which it returns too, or nil.
func (c *Config) ApplyAliases(specifier string) (string, *Alias) {
	for i := range c.Alias {
		if target, ok := c.Alias[i].apply(specifier); ok {
			return target, &c.Alias[i]
		}
	}
	return specifier, nil
}
