package tstype

import (
	"errors"
	"path/filepath"
	"strings"
	"sync"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/text/charset"
)

const ignoreMark = "@vue-ignore"

// A source is a parsed file. What it says never changes, and it points to no other file.
type source struct {
	file    *diag.File
	top     scope
	names   names
	ignored map[int32]bool // the offsets of the tokens after a comment that holds ignoreMark
	broken  *failure       // why the file could not be read or parsed

	namespaces []*scope // each after the one around it

	growing sync.Mutex // guards outline
	outline *outliner  // nil if the nodes last anyway, as a component's own do
}

func emptySource(file *diag.File) *source {
	s := new(source)
	s.init(file, nil)
	return s
}

func (s *source) init(file *diag.File, scripts []Script) {
	s.file = file
	s.top = scope{source: s, names: &s.names}
	for _, script := range scripts {
		if script.Program != nil {
			s.names.bodies = append(s.names.bodies, script.Program.List)
			s.findIgnored(script.Comments)
		}
	}
}

func (s *source) findIgnored(comments js.Comments) {
	var token int32
	for _, c := range comments {
		if c.Start >= token && strings.Contains(s.file.Text[c.Start:c.End], ignoreMark) {
			token = comments.Skip(s.file.Text, c.End)
			put(&s.ignored, token, true)
		}
	}
}

// ignores reports whether a comment just before node tells the compiler to leave it alone.
func (s *source) ignores(node *js.Node) bool { return s.ignored != nil && s.ignored[node.Start] }

func brokenSource(file *diag.File, offset int, reason string) *source {
	s := emptySource(file)
	at := int32(min(offset, len(file.Text)))
	s.broken = &failure{file: file, span: diag.Span{Start: at, End: at}, code: codeUnresolved, format: "%s", detail: reason}
	return s
}

var parsers = sync.Pool{New: func() any { return new(js.Parser) }}

// parseSource parses a TypeScript file, or the scripts of a .vue file.
func parseSource(file *diag.File, findBlocks func(*diag.File) []Block) *source {
	if problems := charset.CheckOwn(file); problems != nil {
		return brokenSource(problems[0].File, int(problems[0].Start), problems[0].Message)
	}
	var blocks []Block
	if extension := filepath.Ext(file.Name); extension != ".vue" {
		blocks = []Block{{End: len(file.Text), Lang: extension[1:]}}
	} else if findBlocks != nil {
		blocks = findBlocks(file)
	}
	parser := parsers.Get().(*js.Parser)
	defer release(parser)
	ambient := strings.Contains(filepath.Base(file.Name), ".d.")
	scripts := make([]Script, 0, len(blocks))
	for _, block := range blocks {
		options := js.Options{TS: isTypeScript("." + block.Lang), JSX: strings.HasSuffix(block.Lang, "x"), Ambient: ambient, Skim: true}
		program, err := parser.Program(file.Text, block.Start, block.End, options)
		if syntax, ok := errors.AsType[*js.Error](err); ok {
			return brokenSource(file, syntax.Offset, syntax.Message)
		}
		scripts = append(scripts, Script{program, parser.Comments()})
	}
	s := &source{outline: new(outliner)}
	s.init(file, scripts)
	// All names are gathered now, while the parser still has its nodes.
	s.top.declared()
	for i := 0; i < len(s.namespaces); i++ { // the list grows on the way
		s.namespaces[i].declared()
	}
	return s
}

func release(parser *js.Parser) {
	parser.Reset()
	parsers.Put(parser)
}

// whole returns all of a declaration of which the outline may have only the place. Few of a file's types are ever asked
// for, so reading those again costs less than keeping them all.
func (s *source) whole(node *js.Node) *js.Node {
	if node.Kind != js.TSInterfaceDeclaration && node.Kind != js.TSTypeAliasDeclaration || node.Body != nil || node.Type != nil {
		return node
	}
	parser := parsers.Get().(*js.Parser)
	defer release(parser)
	declaration, err := parser.TypeDeclaration(s.file.Text, int(node.Start), int(node.End))
	if err != nil {
		panic(err) // it has been parsed before, by rules that are no looser
	}
	s.growing.Lock()
	defer s.growing.Unlock()
	return s.outline.tree(declaration)
}
