package preprocess

import (
	"iter"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"

	"github.com/esvue/esvue/internal/text/splice"
)

type token struct {
	kind  css.TokenType
	text  string
	start int32
}

func (t token) end() int32 { return t.start + int32(len(t.text)) }

// tokens yields all but white space and comments.
func tokens(text string, lineComments bool) iter.Seq[token] {
	return func(yield func(token) bool) {
		input := parse.NewInputString(text)
		lexer := css.NewLexer(input)
		for at := 0; ; {
			kind, data := lexer.Next()
			if kind == css.ErrorToken {
				return
			}
			t := token{kind, text[at : at+len(data)], int32(at)}
			at += len(data)
			if lineComments && t.text == "/" && strings.HasPrefix(text[at:], "/") {
				comment, _, _ := strings.Cut(text[at:], "\n")
				input.Move(len(comment))
				input.Skip()
				at += len(comment)
			} else if kind != css.WhitespaceToken && kind != css.CommentToken && !yield(t) {
				return
			}
		}
	}
}

// address returns the text of a string or url() token, without what surrounds it, and its offset.
func (t token) address() (string, int32) {
	text := t.text
	if t.kind != css.StringToken {
		_, text, _ = strings.Cut(text, "(")
		text = strings.TrimLeft(text, " \t\r\n")
	}
	closer := byte(')')
	if strings.HasPrefix(text, `"`) || strings.HasPrefix(text, "'") {
		closer, text = text[0], text[1:]
	}
	start := t.end() - int32(len(text))
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case closer:
			text = text[:i]
		}
	}
	if closer == ')' {
		text = strings.TrimRight(text, " \t\r\n")
	}
	return text, start
}

// rebase makes the relative URLs of an imported file right for the job's own file. It only puts a path before each,
// which also suits URLs that end in variables.
func (j *job) rebase(e *splice.Editor, file string) {
	dir := filepath.Dir(file)
	way, err := filepath.Rel(filepath.Dir(j.source.Path), dir)
	if err != nil || way == "." {
		return
	}
	way = strings.NewReplacer("#", "%23", "?", "%3F", "%", "%25", " ", `\ `, "(", `\(`, ")", `\)`, `"`, `\"`, "'", `\'`).Replace(filepath.ToSlash(way)) + "/"
	if !strings.HasPrefix(way, "../") {
		way = "./" + way
	}
	for t := range urlTokens(e.Source, !isPlain(LangOf(file))) {
		address, start := t.address()
		if strings.HasPrefix(address, "./") {
			e.Replace(start, start+int32(len("./")), way)
		} else if j.isRelative(address, dir) {
			e.InsertBefore(start, way)
		}
	}
}

// isRelative tells a path in dir from aliases, packages, variables and whole URLs.
func (j *job) isRelative(address, dir string) bool {
	first, isStart := firstName(unescape(address))
	if first == "" || len(first) > 255 || strings.Contains(first, ":") {
		return false
	}
	decoded, err := url.PathUnescape(first)
	if err != nil {
		decoded = first
	}
	if isStart {
		entries, _ := os.ReadDir(dir) // a file has just been read from it
		return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return strings.HasPrefix(entry.Name(), decoded) })
	}
	exists := func(name string) bool {
		path := filepath.Join(dir, name)
		return j.finder.fs.IsFile(path) || j.finder.fs.IsDir(path)
	}
	return exists(first) || exists(decoded)
}

// firstName returns the first part of a path. isStart says that a variable of Sass or Less gives the rest of that name.
func firstName(address string) (name string, isStart bool) {
	for i := range len(address) {
		if rest := address[i:]; strings.HasPrefix(rest, "#{") || strings.HasPrefix(rest, "@{") {
			return address[:i], true
		} else if strings.IndexByte("/?#", rest[0]) >= 0 {
			return address[:i], false
		}
	}
	return address, false
}

// urlTokens yields the tokens that hold an address which ends up in the output.
func urlTokens(text string, lineComments bool) iter.Seq[token] {
	return func(yield func(token) bool) {
		var previous token
		depth := 0 // of parentheses, from the start of a function that takes addresses as strings
		for t := range tokens(text, lineComments) {
			isURL := false
			switch t.kind {
			case css.URLToken, css.BadURLToken:
				address, _ := t.address()
				isURL = previous.text != "@import" || !strings.HasSuffix(address, ".less")
			case css.StringToken:
				isURL = depth == 1
			case css.FunctionToken, css.LeftParenthesisToken:
				if name := strings.ToLower(t.text); depth > 0 || strings.HasSuffix(name, "image-set(") || name == "data-uri(" {
					depth++
				}
			case css.RightParenthesisToken:
				depth = max(depth-1, 0)
			}
			if t.kind == css.StringToken && previous.text == "@import" {
				address, _ := t.address()
				isURL = strings.HasSuffix(address, ".css")
			}
			if isURL && !yield(t) {
				return
			}
			previous = t
		}
	}
}
