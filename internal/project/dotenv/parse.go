package dotenv

import "strings"

const blanks = " \t"

// parse lists the assignments of a file. Like Node's util.parseEnv, which Vite uses, it skips every other line.
func parse(text string) []variable {
	// A lone CR ends a line, as it does for dotenv. Node drops it, which joins a secret to the public value above it.
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, "\uFEFF"))
	var list []variable
	for number := 1; text != ""; {
		line, rest, _ := strings.Cut(text, "\n")
		name, _, isAssignment := strings.Cut(line, "=")
		valueStart := len(name) + 1
		name = strings.Trim(strings.TrimPrefix(strings.Trim(name, blanks), "export "), blanks)
		if isAssignment && name != "" && name[0] != '#' {
			entry := variable{name: name, line: number}
			entry.value, rest = parseValue(strings.TrimLeft(text[valueStart:], blanks))
			list = append(list, entry)
		}
		number += strings.Count(text[:len(text)-len(rest)], "\n")
		text = rest
	}
	return list
}

// parseValue reads the value that text starts with, and gives the lines after it.
func parseValue(text string) (value, rest string) {
	line, rest, _ := strings.Cut(text, "\n")
	if line == "" || !strings.Contains("\"'`", line[:1]) {
		value, _, _ = strings.Cut(line, "#")
		return strings.TrimRight(value, blanks), rest
	}
	value, after, closed := strings.Cut(text[1:], text[:1])
	if !closed {
		return line, rest
	}
	if text[0] == '"' {
		value = strings.ReplaceAll(value, `\n`, "\n")
	}
	_, rest, _ = strings.Cut(after, "\n")
	return value, rest
}
