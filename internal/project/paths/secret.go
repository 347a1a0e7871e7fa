package paths

import "strings"

// IsSecret reports whether a path is, or leads through, a .env* file or a .git folder.
func IsSecret(name string) bool {
	for part := range strings.FieldsFuncSeq(strings.ToLower(name), func(c rune) bool { return c == '/' || c == '\\' }) {
		// Windows ignores dots and spaces at the end of a name, and what follows a colon.
		part, _, _ = strings.Cut(part, ":")
		part = strings.TrimRight(part, ". ")
		if part == ".git" || strings.HasPrefix(part, ".env") {
			return true
		}
	}
	return false
}
