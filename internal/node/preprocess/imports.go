package preprocess

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/css"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/text/sourcemap"
	"github.com/esvue/esvue/internal/text/splice"
)

// Limits on what one sheet's @import rules may bring in. A file that is imported under different conditions is
// repeated, so a few small files could otherwise fill the memory.
const (
	maxImportDepth = 100
	maxImports     = 10_000
	maxInlinedSize = 64 << 20
)

// An importRule is an @import, or a @charset, at the start of a sheet.
type importRule struct {
	diag.Span
	address    string // "" for @charset
	conditions string // as written
	wrappers   []string
}

func mayImport(text string) bool { return strings.Contains(text, "@import") }

// leadingImports finds the rules that count: CSS ignores an @import after anything but @charset and @layer lists.
func leadingImports(text string) (rules []importRule) {
	var statement []token
	finish := func(end int32) (more bool) {
		rule := importRule{Span: diag.Span{Start: statement[0].start, End: end}}
		switch strings.ToLower(statement[0].text) {
		case "@import":
			if len(statement) < 2 || statement[1].kind != css.StringToken && statement[1].kind != css.URLToken {
				return false
			}
			if rule.address, _ = statement[1].address(); len(statement) > 2 {
				rule.conditions = text[statement[2].start:statement[len(statement)-1].end()]
				rule.wrappers = wrappersOf(text, statement[2:])
			}
		case "@layer":
			return true
		case "@charset":
		default:
			return false
		}
		rules = append(rules, rule)
		return true
	}
	for t := range tokens(text, false) {
		switch {
		case t.kind == css.LeftBraceToken:
			return rules
		case t.kind != css.SemicolonToken:
			statement = append(statement, t)
		case len(statement) > 0 && !finish(t.end()):
			return rules
		default:
			statement = statement[:0]
		}
	}
	if len(statement) > 0 {
		finish(statement[len(statement)-1].end())
	}
	return rules
}

// wrappersOf turns an @import's conditions into the at-rules that mean the same, outermost first.
func wrappersOf(text string, conditions []token) []string {
	var layer, supports, media string
	for len(conditions) > 0 {
		first, name := conditions[0], strings.ToLower(conditions[0].text)
		if name == "layer" {
			layer, conditions = "@layer", conditions[1:]
			continue
		}
		last := closing(conditions)
		if name != "layer(" && name != "supports(" || last == 0 {
			media = "@media " + text[first.start:conditions[len(conditions)-1].end()]
			break
		}
		if inside := text[first.end():conditions[last].start]; name == "layer(" {
			layer = "@layer " + inside
		} else {
			supports = "@supports (" + inside + ")"
		}
		conditions = conditions[last+1:]
	}
	return slices.DeleteFunc([]string{media, supports, layer}, func(rule string) bool { return rule == "" })
}

// closing returns the index of the parenthesis that closes list[0], or 0.
func closing(list []token) int {
	depth := 0
	for i, t := range list {
		switch t.kind {
		case css.FunctionToken, css.LeftParenthesisToken:
			depth++
		case css.RightParenthesisToken:
			depth--
		}
		if depth <= 0 {
			return i
		}
	}
	return 0
}

// An inliner joins a sheet with those that it imports, so that PostCSS and scoping see all of it.
type inliner struct {
	*job
	kept    []string // the @import rules that stay, and so must come first
	pieces  []piece
	size    int
	seen    map[string]bool // by file and wrappers
	parents []string
}

// A piece is generated text, or a part of one file with its mappings.
type piece struct {
	text       string
	mappings   []sourcemap.Mapping
	source     sourcemap.Source
	start, end int32 // in source
}

func (j *job) inlineImports() error {
	if !mayImport(j.code) || !j.source.InlineImports && j.runner.postCSS() == nil {
		return nil
	}
	in := &inliner{job: j, seen: map[string]bool{}}
	if err := in.add(sourcemap.Source{Name: j.source.Path, Text: j.code}, "", ""); err != nil || len(in.seen) == 0 {
		return err
	}
	pieces := append([]piece{{text: strings.Join(in.kept, "\n")}}, in.pieces...)
	if j.runner.postCSS() == nil {
		j.advance(joinPieces(pieces))
		return nil
	}
	for _, p := range pieces {
		j.parts = append(j.parts, p.part())
	}
	return nil
}

// part returns a piece for PostCSS. Blanks put its text on the line and column where it is in its file.
func (p piece) part() part {
	switch {
	case p.source.Name != "":
		before := p.source.Text[:p.start]
		blanks := strings.Repeat("\n", strings.Count(before, "\n")) + strings.Repeat(" ", len(before)-strings.LastIndexByte(before, '\n')-1)
		if text := p.source.Text[p.start:p.end]; strings.TrimSpace(text) != "" {
			return part{File: p.source.Name, Text: blanks + text}
		}
		return part{}
	case strings.HasSuffix(p.text, "{"):
		return part{Opens: strings.TrimSuffix(p.text, "{")}
	case strings.HasPrefix(p.text, "}"):
		return part{Closes: len(p.text)}
	}
	return part{Text: p.text}
}

// add appends a sheet. wrappers tells its conditions from others, and conditions are those of the nearest @import.
func (in *inliner) add(sheet sourcemap.Source, wrappers, conditions string) error {
	in.parents = append(in.parents, sheet.Name)
	defer func() { in.parents = in.parents[:len(in.parents)-1] }()
	if in.size += len(sheet.Text); len(in.parents) > maxImportDepth || len(in.seen) > maxImports || in.size > maxInlinedSize {
		return fmt.Errorf("@import rules go past the limit of %d levels, %d files or %d MB", maxImportDepth, maxImports, maxInlinedSize>>20)
	}
	rules := leadingImports(sheet.Text)
	e := splice.Editor{Source: sheet.Text}
	in.rebase(&e, sheet.Name)
	write := func(start, end int32) piece {
		out := splice.Buffer{Mapped: in.source.SourceMap}
		e.Write(&out, start, end)
		return piece{string(out.Bytes), out.Mappings, sheet, start, end}
	}
	at := int32(0)
	for _, rule := range rules {
		in.pieces = append(in.pieces, write(at, rule.Start))
		if at = rule.End; rule.address == "" {
			continue
		}
		if path := in.target(rule.address, sheet.Name); path == "" { // for the bundler to keep, or to report
			text := strings.TrimSuffix(write(rule.Start, rule.End).text, ";")
			if rule.conditions == "" && conditions != "" {
				text += " " + conditions
			}
			in.kept = append(in.kept, text+";")
		} else if err := in.follow(path, rule, wrappers, conditions); err != nil {
			return err
		}
	}
	in.pieces = append(in.pieces, write(at, int32(len(sheet.Text))))
	return nil
}

func (in *inliner) target(address, importer string) string {
	if strings.HasPrefix(address, "//") || strings.Contains(address, "://") || strings.HasPrefix(address, "data:") {
		return ""
	}
	address, _, _ = strings.Cut(address, "?")
	return in.finder.find(cssDialect(), address, filepath.Dir(importer))
}

func (in *inliner) follow(path string, rule importRule, wrappers, conditions string) error {
	wrappers += strings.Join(rule.wrappers, "{") + "{"
	key := path + "\x00" + strings.Trim(wrappers, "{")
	repeated := in.seen[key] || slices.Contains(in.parents, path)
	if in.seen[key] = true; repeated {
		return nil
	}
	text, err := in.read(path)
	if err != nil {
		return err
	}
	if lang := LangOf(path); !isPlain(lang) {
		compiled := in.runner.run(Source{Path: path, Lang: lang, Text: text, Resolve: in.source.Resolve}, (*job).preprocess)
		in.watch(compiled.Files...)
		if text = compiled.Code; compiled.Diagnostics.HasErrors() {
			return compiled.Diagnostics.Err()
		}
	}
	for _, wrapper := range rule.wrappers {
		in.pieces = append(in.pieces, piece{text: wrapper + " {"})
	}
	err = in.add(sourcemap.Source{Name: path, Text: text}, wrappers, cmp.Or(rule.conditions, conditions))
	in.pieces = append(in.pieces, piece{text: strings.Repeat("}", len(rule.wrappers))})
	return err
}

// joinPieces starts each piece on a line of its own, so that its map only moves down.
func joinPieces(pieces []piece) (string, *sourcemap.Map) {
	var out strings.Builder
	joined, indexes, lines := &sourcemap.Map{}, map[string]int32{}, int32(0)
	mapped := slices.ContainsFunc(pieces, func(p piece) bool { return len(p.mappings) > 0 })
	for _, p := range pieces {
		if strings.TrimSpace(p.text) == "" {
			continue
		}
		text := p.text
		if !strings.HasSuffix(text, "\n") {
			text += "\n"
		}
		out.WriteString(text)
		if len(p.mappings) > 0 {
			index, known := indexes[p.source.Name]
			if !known {
				index = int32(len(joined.Sources))
				indexes[p.source.Name], joined.Sources = index, append(joined.Sources, p.source)
			}
			for _, s := range sourcemap.New(text, p.mappings, p.source).Segments {
				if s.GeneratedLine += lines; s.Source != sourcemap.Unmapped {
					s.Source = index
				}
				joined.Segments = append(joined.Segments, s)
			}
		}
		if mapped {
			added, _ := sourcemap.NewLines(text).Position(int32(len(text)))
			lines += added
		}
	}
	return out.String(), joined
}
