package app

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/paths"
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
		if strings.HasPrefix(target, "/") && !exists(target) && exists(filepath.Join(root, target)) {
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

// applyAliases rewrites a specifier by the first alias that matches, which it returns too, or nil.
func applyAliases(aliases []Alias, specifier string) (string, *Alias) {
	for i := range aliases {
		if target, ok := aliases[i].apply(specifier); ok {
			return target, &aliases[i]
		}
	}
	return specifier, nil
}

// nativeAliases returns the aliases that esbuild can apply itself. That is quicker, and keeps what package.json and
// tsconfig.json say of the file. esbuild takes the longest match, so one that an earlier alias hides is left out.
func nativeAliases(aliases []Alias) map[string]string {
	native := map[string]string{}
	for i, alias := range aliases {
		find := alias.Find
		if alias.Pattern != nil || alias.Rewrite != nil || alias.Replacement == "" || path.Clean(find) != find ||
			find[0] == '.' || find[0] == '/' || strings.Contains(find, `\`) || filepath.IsAbs(find) {
			continue
		}
		if _, earlier := applyAliases(aliases[:i], find); earlier == nil {
			native[find] = alias.Replacement
		}
	}
	return native
}
