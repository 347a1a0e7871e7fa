package asset

import (
	"cmp"
	"path"
	"strconv"
	"strings"
	"unicode"
)

// Fields are the values for a pattern of file names.
type Fields struct {
	Dir, Name, Extension, Format string
	// Hash returns that many characters.
	Hash func(length int) string
}

// FieldsOf returns the fields for a file called name, such as "logo.png".
func FieldsOf(name, hash string) Fields {
	return Fields{Name: SafePath(Stem(name)), Extension: path.Ext(name), Hash: func(length int) string { return hash[:min(length, len(hash))] }}
}

// Fill makes a path from a pattern.
func (f Fields) Fill(pattern string) string {
	var filled strings.Builder
	for {
		before, rest, _ := strings.Cut(pattern, "[")
		field, after, ok := strings.Cut(rest, "]")
		if !ok {
			return strings.TrimPrefix(path.Clean(filled.String()+pattern), "/")
		}
		value := "[" + field + "]"
		switch kind, length, _ := strings.Cut(field, ":"); kind {
		case "dir":
			value = f.Dir
		case "name":
			value = f.Name
		case "hash":
			count, _ := strconv.Atoi(length)
			value = f.Hash(min(max(cmp.Or(count, 8), 1), maxHashLength))
		case "extname":
			value = f.Extension
		case "ext":
			value = strings.TrimPrefix(f.Extension, ".")
		case "format":
			value = f.Format
		}
		filled.WriteString(before + value)
		pattern = after
	}
}

const maxHashLength = 50

// SafePath is SafeName for each part of a path.
func SafePath(name string) string {
	parts := strings.Split(name, "/")
	for i, part := range parts {
		parts[i] = SafeName(part)
	}
	return path.Join(parts...)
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
