package page

import (
	"bytes"
	"html"
	"strings"

	htmllex "github.com/tdewolff/parse/v2/html"

	"github.com/tdewolff/parse/v2"
)

// An element is a tag of a page, by its offsets. For <script> and <style> it takes in the text and the end tag.
type element struct {
	name               string // in lower case; "/head" for an end tag
	start, end         int
	textStart, textEnd int
	attributes         []attribute
}

// An attribute is page[start:end], with the space before it, and its value page[valueStart:valueEnd], without quotes.
type attribute struct {
	name, value          string // the name in lower case, the value with entities decoded
	start, end           int
	valueStart, valueEnd int
	quoted               bool
}

func (e *element) attribute(name string) *attribute {
	for i := range e.attributes {
		if e.attributes[i].name == name {
			return &e.attributes[i]
		}
	}
	return nil
}

// keyword returns an attribute's value, trimmed and in lower case, or "".
func (e *element) keyword(name string) string {
	if found := e.attribute(name); found != nil {
		return strings.ToLower(strings.TrimSpace(found.value))
	}
	return ""
}

// scanElements lists a page's tags in order. It builds no tree: all that it does not list is left as it is.
func scanElements(page string) []element {
	input := parse.NewInputBytes(maskForLexer(page))
	lexer := htmllex.NewLexer(input)
	var elements []element
	raw := false // the last element is a script or a style that has not ended
	for {
		token, data := lexer.Next()
		end := min(input.Offset(), len(page))
		start := max(end-len(data), 0)
		var last *element
		if len(elements) > 0 {
			last = &elements[len(elements)-1]
		}
		switch token {
		case htmllex.ErrorToken:
			return elements
		case htmllex.StartTagToken:
			name := string(lexer.Text())
			raw = name == "script" || name == "style"
			elements = append(elements, element{name: name, start: start, end: end, textStart: end, textEnd: end})
		case htmllex.AttributeToken:
			last.attributes = append(last.attributes, scanAttribute(page, string(lexer.AttrKey()), start, end, len(lexer.AttrVal())))
			last.end, last.textStart, last.textEnd = end, end, end
		case htmllex.StartTagCloseToken, htmllex.StartTagVoidToken:
			last.end, last.textStart, last.textEnd = end, end, end
		case htmllex.TextToken:
			if raw {
				last.end, last.textEnd = end, end
			}
		case htmllex.EndTagToken:
			if raw {
				last.end, raw = end, false
			} else {
				elements = append(elements, element{name: "/" + strings.ToLower(string(lexer.Text())), start: start, end: end})
			}
		}
	}
}

func scanAttribute(page, name string, start, end, valueLength int) attribute {
	found := attribute{name: name, start: start, end: end, valueStart: end - valueLength, valueEnd: end}
	if value := page[found.valueStart:end]; len(value) >= 2 && (value[0] == '"' || value[0] == '\'') && value[len(value)-1] == value[0] {
		found.valueStart, found.valueEnd, found.quoted = found.valueStart+1, end-1, true
	}
	found.value = html.UnescapeString(page[found.valueStart:found.valueEnd])
	return found
}

// maskForLexer copies a page, which the lexer changes, and hides from it what it would misread: the quotes and brackets
// in a server template's actions, and the names of the elements whose contents it skips.
func maskForLexer(page string) []byte {
	masked := append(make([]byte, 0, len(page)+1), page...)
	for at := 0; at < len(masked); at++ {
		rest := page[at:]
		switch {
		case rest[0] == '<':
			for _, name := range []string{"<svg", "<math", "<xml"} {
				if len(rest) >= len(name) && strings.EqualFold(rest[:len(name)], name) {
					masked[at+1] = 'z'
				}
			}
		case strings.HasPrefix(rest, "{{"):
			at = maskAction(masked, at, "}}")
		case strings.HasPrefix(rest, "[{["):
			at = maskAction(masked, at, "]}]")
		}
	}
	return masked
}

// maskAction blanks the action at start, if it ends before the next line or tag, and returns the last offset it read.
func maskAction(masked []byte, start int, closer string) int {
	for at := start; at < len(masked); at++ {
		if masked[at] == '<' || masked[at] == '\n' {
			return at - 1
		}
		if bytes.HasPrefix(masked[at:], []byte(closer)) {
			copy(masked[start:at], bytes.Repeat([]byte("_"), at-start))
			return at
		}
	}
	return len(masked)
}
