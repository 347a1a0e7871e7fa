package css

import (
	"errors"
	"iter"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2"
	lex "github.com/tdewolff/parse/v2/css"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/project/fscache"
)

// A moduleGraph holds the modules that one entry takes names from. As in Vite, their CSS goes before the entry's.
type moduleGraph struct {
	entry   string
	paths   []string
	loaded  map[string]map[string][]string // exports by path; nil while the file is being compiled
	depth   int
	imports strings.Builder // their @import rules
	rules   strings.Builder // the rest of them
}

// readDefinitions reads and removes @value, :import(…) and :export.
func (m *module) readDefinitions() {
	for i := range m.nodes {
		if n := &m.nodes[i]; n.kind == atRuleNode && strings.EqualFold(m.name(n), "value") && m.ok() {
			n.removed = true
			m.defineValue(n)
		}
	}
	for i := range m.children(0) {
		n := &m.nodes[i]
		if n.kind != ruleNode {
			continue
		}
		from, isImport := argumentOf(":import", m.value(n))
		if n.removed = isImport || m.value(n) == ":export"; !n.removed {
			continue
		}
		for child := range m.children(i) {
			switch d := &m.nodes[child]; {
			case d.kind != declarationNode:
			case isImport:
				m.imported[m.raw(d.name)] = strings.Join(m.importName(d, from, m.value(d)), " ")
			default:
				m.setExport(m.raw(d.name), m.expand(d, m.value(d)))
			}
		}
	}
}

// defineValue reads "name: value" or "a, b as c from './file.css'".
func (m *module) defineValue(n *node) {
	names, from := cutFrom(m.value(n))
	if from == "" {
		size := wordSize(names)
		value := strings.Trim(strings.TrimPrefix(strings.TrimLeft(names[size:], spaces), ":"), spaces)
		if size == 0 || value == "" {
			m.failModule(n.name.from, "@value needs a name and a value, as in @value gap: 4px")
			return
		}
		m.values[names[:size]] = m.expand(n, value)
		m.setExport(names[:size], m.values[names[:size]])
		return
	}
	for item := range strings.SplitSeq(strings.Trim(names, "()"), ",") {
		words := strings.Fields(item)
		if len(words) != 1 && (len(words) != 3 || words[1] != "as") {
			m.failModule(n.name.from, "@value imports a name or name as alias, not "+excerpt(item))
			return
		}
		alias, value := words[len(words)-1], strings.Join(m.importName(n, from, words[0]), " ")
		m.imported[alias] = value
		m.setExport(alias, value)
	}
}

// cutFrom splits "names from source", where the source is a string or one word. Other text has no source.
func cutFrom(text string) (names, source string) {
	start := strings.LastIndexAny(text, spaces) + 1
	if n := len(text); n > 1 && isQuote(text[n-1]) {
		start = strings.LastIndexByte(text[:n-1], text[n-1])
	} else if wordSize(text[start:]) != len(text)-start {
		return text, ""
	}
	rest, found := strings.CutSuffix(strings.TrimRight(text[:max(start, 0)], spaces), "from")
	if names = strings.TrimRight(rest, spaces); !found || names == rest {
		return text, ""
	}
	return names, text[start:]
}

func wordSize(text string) int {
	size := 0
	for size < len(text) && isNameByte(text[size]) {
		size++
	}
	return size
}

func (m *module) expand(n *node, text string) string {
	return m.substitute(n.name.from, m.substitute(n.name.from, text, m.values), m.imported)
}

// substitute replaces each whole word of text that has a value. Vite does so inside strings too.
func (m *module) substitute(token int32, text string, values map[string]string) string {
	if len(values) == 0 {
		return text
	}
	var out strings.Builder
	for text != "" {
		size := wordSize(text)
		if size == 0 {
			size = 1
			if text[0] == '$' {
				size += wordSize(text[1:])
			}
		}
		if value, ok := values[text[:size]]; ok && m.spend(token, len(value)) {
			out.WriteString(value)
		} else {
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	return out.String()
}

func (m *module) isComposes(n *node) bool {
	return n.kind == declarationNode && (strings.EqualFold(m.name(n), "composes") || strings.EqualFold(m.name(n), "compose-with"))
}

// compose adds the names that a composes declaration lists to the exports of its rule's classes.
func (m *module) compose(n *node, classes []string) {
	n.removed = true
	var names []string
	for item := range strings.SplitSeq(m.value(n), ",") {
		list, from := cutFrom(strings.Trim(item, spaces))
		for name := range strings.FieldsSeq(list) {
			if composed := m.composed(n, name, from); m.spend(n.name.from, 16*len(composed)) {
				names = append(names, composed...)
			}
		}
	}
	for _, class := range classes {
		all := slices.Concat(m.exports[class], names)
		if !m.spend(n.name.from, 16*len(all)) {
			return
		}
		seen := make(map[string]bool, len(all))
		m.setExport(class, slices.DeleteFunc(all, func(name string) bool {
			repeated := seen[name]
			seen[name] = true
			return repeated
		})...)
	}
}

func (m *module) composed(n *node, name, from string) []string {
	if inner, ok := argumentOf("global", name); ok {
		name, from = inner, "global"
	}
	name = unescape(name)
	if from == "global" {
		return []string{name}
	}
	if from != "" {
		return m.importName(n, from, name)
	}
	if value, ok := m.imported[name]; ok {
		return []string{value}
	}
	if m.exports[name] == nil {
		m.failModule(n.value.from, "composes names the class "+excerpt(name)+", which no rule before it has")
	}
	return m.exports[name]
}

// importName gives one export of another module.
func (m *module) importName(n *node, from, name string) []string {
	if path, ok := m.values[from]; ok {
		from = path
	}
	specifier := strings.Trim(from, `"'`)
	words, ok := m.load(n, specifier)[name]
	if !ok {
		m.failModule(n.value.from, excerpt(specifier)+" has no class or value "+excerpt(name))
	}
	return words
}

// load compiles another module, once, and gives its exports.
func (m *module) load(n *node, specifier string) map[string][]string {
	if exports, ok := m.sources[specifier]; ok || !m.ok() {
		return exports
	}
	load, g := m.Load, m.graph
	if load == nil {
		load = readBeside
	}
	path, text, err := load(specifier, m.file.Name)
	if path != "" && !slices.Contains(g.paths, path) {
		g.paths = append(g.paths, path)
	}
	exports, started := g.loaded[path]
	var placed diag.Diagnostic
	switch {
	case errors.As(err, &placed) && placed.File != nil:
		m.diagnostics, m.failed = append(m.diagnostics, placed), true
	case err != nil:
		m.failModule(n.value.from, "cannot load "+excerpt(specifier)+": "+err.Error())
	case started && exports == nil:
		m.failModule(n.value.from, excerpt(specifier)+" is part of a cycle of CSS modules")
	case g.depth >= maxNesting:
		m.failNesting(n.value.from, "imports of CSS modules")
	case !started:
		exports = m.compileDependency(&diag.File{Name: path, Text: text})
	}
	m.sources[specifier] = exports
	return exports
}

func readBeside(specifier, importer string) (path, css string, err error) {
	path = filepath.Join(filepath.Dir(importer), specifier)
	css, err = fscache.ReadText(path)
	return path, css, err
}

func (m *module) compileDependency(file *diag.File) map[string][]string {
	g, options := m.graph, m.options
	options.SourceMap = false
	g.loaded[file.Name] = nil
	g.depth++
	s := open(file, options)
	defer s.release()
	dependency := newModule(s, g)
	s.rewrite(dependency)
	g.depth--
	m.diagnostics, m.failed = append(m.diagnostics, s.diagnostics...), s.failed
	if !s.ok() {
		return nil
	}
	s.rebaseURLs(filepath.Dir(g.entry))
	for i := range s.children(0) {
		s.out.Reset(false)
		s.printNode(i)
		switch n := &s.nodes[i]; {
		case n.kind == atRuleNode && strings.EqualFold(s.name(n), "charset"):
		case n.kind == atRuleNode && strings.EqualFold(s.name(n), "import"):
			g.imports.WriteString(strings.TrimSuffix(string(s.out.Bytes), ";") + ";\n")
		default:
			g.rules.Write(s.out.Bytes)
		}
	}
	g.rules.WriteByte('\n')
	g.loaded[file.Name] = dependency.exports
	return dependency.exports
}

// rebaseURLs keeps the sheet's URLs pointing at the same files when its text moves to another folder.
func (s *sheet) rebaseURLs(to string) {
	from := filepath.Dir(s.file.Name)
	prefix, err := filepath.Rel(to, from)
	if err != nil || prefix == "." {
		return
	}
	rebase := func(target string) string {
		name, _, _ := strings.Cut(strings.ReplaceAll(target, "#", "?"), "?")
		if decoded, err := url.PathUnescape(name); err == nil {
			name = decoded
		}
		// A name that is no file here is an alias or a package, and means the same from anywhere.
		if _, err := os.Stat(filepath.Join(from, name)); err != nil || name == "" || name[0] == '/' {
			return target
		}
		return "./" + filepath.ToSlash(prefix) + "/" + strings.TrimPrefix(target, "./")
	}
	for i := range s.nodes {
		if n := &s.nodes[i]; n.kind == declarationNode {
			n.edit(mapURLs(s.value(n), strings.Contains(s.value(n), "image-set("), rebase))
		} else if n.kind == atRuleNode && strings.EqualFold(s.name(n), "import") {
			n.edit(mapURLs(s.value(n), true, rebase))
		}
	}
}

// mapURLs changes each url() of a value and, if stringsToo is set, each string.
func mapURLs(value string, stringsToo bool, change func(string) string) string {
	var out strings.Builder
	for kind, text := range tokensOf(value) {
		target, open, end := text, "", ""
		if kind == lex.URLToken {
			_, target, _ = strings.Cut(strings.TrimSuffix(text, ")"), "(")
			open, end = "url(", ")"
		}
		if kind == lex.URLToken || kind == lex.StringToken && stringsToo {
			target = unescape(strings.Trim(target, spaces+`"'`))
			if changed := change(target); changed != target {
				text = open + `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\a `).Replace(changed) + `"` + end
			}
		}
		out.WriteString(text)
	}
	return out.String()
}

// tokensOf lexes a value that edits may have changed.
func tokensOf(value string) iter.Seq2[lex.TokenType, string] {
	return func(yield func(lex.TokenType, string) bool) {
		lexer := lex.NewLexer(parse.NewInputString(value))
		for at := 0; at < len(value); {
			kind, data := lexer.Next()
			end := min(at+len(data), len(value))
			if kind == lex.ErrorToken || !yield(kind, value[at:end]) {
				return
			}
			at = end
		}
	}
}

// components is like tokensOf, but yields a function and its arguments as one.
func components(value string) iter.Seq2[lex.TokenType, string] {
	return func(yield func(lex.TokenType, string) bool) {
		start, end, depth := 0, 0, 0
		for kind, text := range tokensOf(value) {
			end += len(text)
			if kind == lex.FunctionToken || kind == lex.LeftParenthesisToken {
				depth++
			} else if kind == lex.RightParenthesisToken && depth > 0 {
				kind, depth = lex.FunctionToken, depth-1
			}
			if depth == 0 || end == len(value) {
				if !yield(kind, value[start:end]) {
					return
				}
				start = end
			}
		}
	}
}
