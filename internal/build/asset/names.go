package asset

import (
	"cmp"
	"path"
	"strconv"
	"strings"
	"unicode"
)

// FillPattern makes a path for a file called name, such as "logo.png".
func FillPattern(pattern, name, hash string) string {
	extension := path.Ext(name)
	var filled strings.Builder
	for {
		before, rest, _ := strings.Cut(pattern, "[")
		field, after, ok := strings.Cut(rest, "]")
		if !ok {
			return path.Clean(filled.String() + pattern)
		}
		value := "[" + field + "]"
		switch kind, length, _ := strings.Cut(field, ":"); kind {
		case "name":
			value = SafeName(Stem(name))
		case "hash":
			count, _ := strconv.Atoi(length)
			value = hash[:min(max(cmp.Or(count, 8), 1), len(hash))]
		case "extname":
			value = extension
		case "ext":
			value = strings.TrimPrefix(extension, ".")
		case "format":
			value = "es"
		}
		filled.WriteString(before + value)
		pattern = after
	}
}

// Stem returns a name without its extension.
func Stem(name string) string {
	return strings.TrimSuffix(name, path.Ext(name))
}

// SafeName replaces what means something in a URL or on Windows. It drops a leading "_" or ".", which go:embed skips.
func SafeName(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || strings.ContainsRune("-.@", r) {
			return r
		}
		return '_'
	}, name)
	return cmp.Or(strings.TrimLeft(name, "_."), "file")
}
