package constant

import (
	"strings"

	"github.com/esvue/esvue/internal/text/casing"
)

// ParseStyle reads the declarations of a style attribute as Vue's runtime does, which is not quite as CSS does:
// a semicolon ends a declaration unless the next parenthesis after it is a closing one.
func ParseStyle(text string) *Object {
	style := new(Object)
	parseStyleInto(style, text)
	return style
}

func parseStyleInto(style *Object, text string) {
	text = withoutComments(text)
	start, parenthesis := 0, -1
	for i := 0; i <= len(text); i++ {
		if i < len(text) {
			if text[i] != ';' {
				continue
			}
			if parenthesis < i {
				parenthesis = len(text)
				if next := strings.IndexAny(text[i:], "()"); next >= 0 {
					parenthesis = i + next
				}
			}
			if parenthesis < len(text) && text[parenthesis] == ')' {
				continue
			}
		}
		if name, value, _ := strings.Cut(text[start:i], ":"); value != "" {
			style.set(strings.TrimSpace(name), strings.TrimSpace(value))
		}
		start = i + 1
	}
}

func withoutComments(text string) string {
	if !strings.Contains(text, "/*") {
		return text
	}
	var out []byte
	var quote byte
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text):
			out = append(out, c)
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case strings.HasPrefix(text[i:], "/*"):
			size := strings.Index(text[i+2:], "*/")
			if size < 0 {
				return string(out) + text[i:]
			}
			i += size + 3
			continue
		}
		out = append(out, text[i])
	}
	return string(out)
}

// Style writes the value of a :style as the text of the attribute.
func Style(v Value) string {
	if text, isText := v.(string); isText {
		return text
	}
	style := new(Object)
	mergeStyle(style, v)
	var out strings.Builder
	for name, value := range style.all {
		switch value.(type) {
		case string, float64:
			out.WriteString(propertyName(name) + ":" + String(value) + ";")
		}
	}
	return out.String()
}

func mergeStyle(style *Object, v Value) {
	switch v := v.(type) {
	case string:
		parseStyleInto(style, v)
	case []Value:
		for _, item := range v {
			mergeStyle(style, item)
		}
	case *Object:
		for name, value := range v.all {
			style.set(name, value)
		}
	}
}

func propertyName(name string) string {
	if strings.HasPrefix(name, "--") {
		return name
	}
	name = casing.Hyphenate(name)
	if vendor, _, found := strings.Cut(name, "-"); found && (vendor == "webkit" || vendor == "moz" || vendor == "ms") {
		return "-" + name
	}
	return name
}

// Class writes the value of a :class as the text of the attribute.
func Class(v Value) string {
	var names []string
	switch v := v.(type) {
	case string:
		names = append(names, v)
	case []Value:
		for _, item := range v {
			if name := Class(item); name != "" {
				names = append(names, name)
			}
		}
	case *Object:
		for name, on := range v.all {
			if IsTruthy(on) {
				names = append(names, name)
			}
		}
	}
	return strings.TrimSpace(strings.Join(names, " "))
}

// IsPlainStyle reports a :style that means the same when it is written out as the text of the attribute.
func IsPlainStyle(v Value) bool {
	object, isObject := v.(*Object)
	if !isObject {
		_, isText := v.(string)
		return isText
	}
	for name, value := range object.all {
		text, isText := value.(string)
		_, isNumber := value.(float64)
		if name == "" || strings.ContainsAny(name, ";:") || !isText && !isNumber || strings.Contains(text, ";") {
			return false
		}
	}
	return true
}
