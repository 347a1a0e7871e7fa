package dotenv

import (
	"fmt"
	"strings"
)

// maxWork bounds the bytes that all expansion scans, since a value is scanned again after each substitution.
const maxWork = 32 * maxSize

// expandAll replaces $NAME and ${NAME} in each value, by the rules of dotenv-expand.
func (v *variables) expandAll() error {
	for _, name := range v.order {
		entry := v.byName[name]
		if given := v.process[name]; given != "" && given != entry.value {
			entry.value = given
		} else if value, ok := v.expand(entry.value); ok {
			entry.value = value
		} else {
			return problem(entry.path, entry.line, fmt.Sprintf("%s refers to itself, or expands past the limit of %d MB", name, maxSize>>20))
		}
		entry.value = strings.ReplaceAll(entry.value, `\$`, "$")
		v.byName[name] = entry
	}
	return nil
}

func (v *variables) expand(text string) (string, bool) {
	seen := map[string]bool{}
	for {
		start, end := findReference(text)
		if start < 0 {
			return text, true
		}
		if v.work += len(text) + 256; v.work > maxWork || len(text) > maxSize {
			return "", false
		}
		seen[text] = true
		name, operator, word := splitReference(strings.Trim(text[start+1:end], "{}"))
		switch value := v.lookup(name); {
		case operator == '+' && value == "":
			word = ""
		case operator != '+' && value != "" && !seen[value]:
			word = value
		}
		text = text[:start] + word + text[end:]
		if entry, ok := v.byName[name]; ok && text == entry.value {
			return text, true
		}
	}
}

// findReference finds the first $NAME, or ${…} with no braces inside, that has no backslash before it; or gives -1.
func findReference(text string) (start, end int) {
	for i := 0; i+1 < len(text); i++ {
		if text[i] != '$' || i > 0 && text[i-1] == '\\' {
			continue
		}
		if text[i+1] == '{' {
			if size := strings.IndexAny(text[i+2:], "{}"); size > 0 && text[i+2+size] == '}' {
				return i, i + size + 3
			}
			continue
		}
		end := i + 1
		for end < len(text) && isNameByte(text[end], end == i+1) {
			end++
		}
		if end > i+1 {
			return i, end
		}
	}
	return -1, -1
}

func isNameByte(c byte, first bool) bool {
	return c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' || !first && '0' <= c && c <= '9'
}

// splitReference reads "NAME", "NAME:-default" or "NAME:+alternative". The colon makes no difference.
func splitReference(text string) (name string, operator byte, word string) {
	at := strings.IndexAny(text, "+-")
	if at < 0 {
		return text, 0, ""
	}
	return strings.TrimSuffix(text[:at], ":"), text[at], text[at+1:]
}
