package tstype

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/charset"
	"github.com/esvue/esvue/internal/js"
)

const ignoreMark = "@vue-ignore"

// A source is a parsed file. It never changes, and points to no other file.
type source struct {
	file     *diag.File
	top      scope
	names    names
	comments js.Comments // nil unless one of them holds ignoreMark
	broken   *failure    // why the file could not be read or parsed
}

func newSource(file *diag.File, scripts []Script) *source {
	s := new(source)
	s.init(file, scripts)
	return s
}

func (s *source) init(file *diag.File, scripts []Script) {
	s.file = file
	s.top = scope{source: s, names: &s.names}
	marked := false
	for _, script := range scripts {
		if script.Program != nil {
			s.names.bodies = append(s.names.bodies, script.Program.List)
			marked = marked || slices.ContainsFunc(script.Comments, s.holdsMark)
		}
	}
	if marked {
		for _, script := range scripts {
			s.comments = append(s.comments, script.Comments...)
		}
		slices.SortFunc(s.comments, func(a, b js.Comment) int { return cmp.Compare(a.Start, b.Start) })
	}
}

func (s *source) holdsMark(c js.Comment) bool {
	return strings.Contains(s.file.Text[c.Start:c.End], ignoreMark)
}

// ignores reports whether a comment just before node tells the compiler to leave it alone.
func (s *source) ignores(node *js.Node) bool {
	return s.comments != nil && slices.ContainsFunc(s.comments.Before(s.file.Text, node.Start), s.holdsMark)
}

func brokenSource(file *diag.File, offset int, reason string) *source {
	s := newSource(file, nil)
	at := int32(min(offset, len(file.Text)))
	s.broken = &failure{file: file, span: diag.Span{Start: at, End: at}, code: CodeUnresolved, format: "%s", detail: reason}
	return s
}

var parsers = sync.Pool{New: func() any { return new(js.Parser) }}

// parseSource parses a TypeScript file, or the scripts of a .vue file.
func parseSource(file *diag.File, findBlocks func(*diag.File) []Block) *source {
	// Packages are taken as they come: nobody can save those again.
	if !strings.Contains(file.Name, "node_modules") {
		if problems := charset.Check(file); problems != nil {
			return brokenSource(problems[0].File, int(problems[0].Start), problems[0].Message)
		}
	}
	var blocks []Block
	if extension := filepath.Ext(file.Name); extension != ".vue" {
		blocks = []Block{{End: len(file.Text), Lang: extension[1:]}}
	} else if findBlocks != nil {
		blocks = findBlocks(file)
	}
	parser := parsers.Get().(*js.Parser)
	defer func() {
		parser.Reset()
		parsers.Put(parser)
	}()
	var outline outliner
	ambient := strings.Contains(filepath.Base(file.Name), ".d.")
	scripts := make([]Script, 0, len(blocks))
	for _, block := range blocks {
		options := js.Options{TS: isTypeScript("." + block.Lang), JSX: strings.HasSuffix(block.Lang, "x"), Ambient: ambient}
		program, err := parser.Program(file.Text, block.Start, block.End, options)
		if syntax, ok := errors.AsType[*js.Error](err); ok {
			return brokenSource(file, syntax.Offset, syntax.Message)
		}
		scripts = append(scripts, Script{outline.statement(program), parser.Comments()})
	}
	return newSource(file, scripts)
}
