package css

import (
	"slices"
	"strings"

	lex "github.com/tdewolff/parse/v2/css"
)

// ModuleOptions configure a CSS module, as Vite's css.modules does. The zero value works.
type ModuleOptions struct {
	// Root is the project's folder. Names depend on a file's text and its path from Root, and so are the same on
	// every machine. Without it they depend on the file's base name instead. With it and ScopedName, a *.module.* file's text has no part.
	Root string
	// ScopedName is the pattern of names, with [local], [name], [ext], [path], [folder] and [hash], [hash:8],
	// [hash:base64:5] and the like. The default is "_[local]_[hash:base36:8]".
	ScopedName string
	// Rename, in place of ScopedName, returns the name for a local of a file with that CSS.
	Rename func(local, file, css string) string
	// HashPrefix changes every hash.
	HashPrefix string
	// LocalsConvention spells the exported names: "camelCase", "dashes" and "all" add spellings to the names as
	// written, and "camelCaseOnly" and "dashesOnly" replace them.
	LocalsConvention string
	// ExportName, in place of LocalsConvention, returns the name under which a local is exported.
	ExportName func(local, scoped, file string) string
	// Exported is told what each file exports.
	Exported func(file string, exports []Export)
	// GlobalFile says which files are as with Global.
	GlobalFile func(file string) bool
	// Global makes names global unless they are marked with :local.
	Global bool
	// ExportGlobals exports global classes and ids too.
	ExportGlobals bool
	// Load finds and reads the file that composes or @value names, and gives it as plain CSS. Without it, the
	// specifier is a path from the importer's folder.
	Load func(specifier, importer string) (path, css string, err error)
}

// An Export is one key of the object that a CSS module gives to scripts.
type Export struct {
	Name  string
	Value string // for a class, the generated names of it and of what it composes, with spaces between
}

// A module renames what is local to one sheet.
type module struct {
	*sheet
	*ModuleOptions
	graph *moduleGraph
	namer namer

	values   map[string]string // defined by @value
	imported map[string]string // like values, but already renamed by their own module
	order    []string          // the keys of exports
	exports  map[string][]string
	sources  map[string]map[string][]string // the exports of other modules, by specifier
}

func newModule(s *sheet, graph *moduleGraph) *module {
	m := &module{
		sheet: s, ModuleOptions: s.options.Module, graph: graph,
		values: map[string]string{}, imported: map[string]string{}, exports: map[string][]string{},
		sources: map[string]map[string][]string{},
	}
	if m.GlobalFile != nil && m.GlobalFile(s.file.Name) {
		global := *m.ModuleOptions
		global.Global = true
		m.ModuleOptions = &global
	}
	// What scoping and v-bind() make of the same text differs between components, so their names must too.
	salt := ""
	if s.options.Scoped || s.bindsVars() {
		salt = s.options.ID
	}
	m.namer = newNamer(m.ModuleOptions, s.file, salt)
	return m
}

func (m *module) failModule(token int32, message string) {
	m.report(codeModule, m.span(token), message)
}

func (m *module) setExport(name string, words ...string) {
	if _, known := m.exports[name]; !known {
		m.order = append(m.order, name)
	}
	m.exports[name] = words
}

// rename gives the generated name for a local one, both as CSS writes them, and exports it.
func (m *module) rename(written string) string {
	local := unescape(written)
	name := m.namer.name(local)
	if !slices.Contains(m.exports[local], name) {
		m.setExport(local, name)
	}
	return escape(name)
}

func (m *module) exportList() []Export {
	list := make([]Export, 0, len(m.order))
	index := make(map[string]int, len(m.order))
	for _, written := range m.order {
		value := strings.Join(m.exports[written], " ")
		names := spellings(written, m.LocalsConvention)
		if m.ExportName != nil {
			names = []string{m.ExportName(written, value, m.file.Name)}
		}
		for _, name := range names {
			if i, known := index[name]; known {
				list[i].Value = value
			} else {
				index[name], list = len(list), append(list, Export{name, value})
			}
		}
	}
	if m.Exported != nil {
		m.Exported(m.file.Name, list)
	}
	return list
}

// A mode says how the names in a selector are read.
type mode struct {
	global bool
	within string // the :global(…) or :local(…) around them
}

// rewriteRule renames the names in a rule's selectors, in place, and follows its composes. It reports whether the
// rule ends in global mode.
func (m *module) rewriteRule(index int32, list []selector, nested bool) (global bool) {
	var classes []string // if each selector is one local class
	for i, sel := range list {
		if name, ok := m.soleClass(sel); ok && len(classes) == i {
			classes = append(classes, name)
		}
		list[i], global = m.localize(sel, mode{global: m.Global})
	}
	if len(list) == 1 && len(list[0]) == 0 {
		m.warn(m.nodes[index].name.from, "this rule has no selector left, so it is dropped: write :global(.name)")
		m.nodes[index].removed = true
	}
	for child := range m.children(index) {
		if n := &m.nodes[child]; m.isComposes(n) && !nested && len(classes) == len(list) {
			m.compose(n, classes)
		}
	}
	return global
}

func (m *module) soleClass(sel selector) (name string, ok bool) {
	local := !m.Global
	if len(sel) == 1 && sel[0].text == ":local" && len(sel[0].args) == 1 {
		sel, local = sel[0].args[0], true
	} else if len(sel) == 3 && sel[0].text == ":local" && sel[0].args == nil && sel[1].isDescendant() {
		sel, local = sel[2:], true
	}
	if !local || len(sel) != 1 || sel[0].kind != classPart {
		return "", false
	}
	return unescape(sel[0].text[1:]), true
}

// localize renames the local names of a selector and removes :global and :local. It gives the mode at its end.
func (m *module) localize(sel selector, in mode) (selector, bool) {
	out := make(selector, 0, len(sel)+1)
	for i := 0; i < len(sel); i++ {
		p := sel[i]
		if p.kind != pseudoPart || p.text != ":global" && p.text != ":local" {
			out = append(out, m.localizePart(p, in))
			continue
		}
		if in.within != "" {
			m.failModule(p.at, p.text+" cannot be inside "+in.within+"(…)")
		}
		if p.args == nil {
			in.global = p.text == ":global"
			if (i == 0 || sel[i-1].kind == combinatorPart) && i+1 < len(sel) && sel[i+1].isDescendant() {
				i++
				if i+1 < len(sel) {
					sel[i+1].before = p.before
				}
			}
			continue
		}
		first := len(out)
		for _, arg := range p.args {
			arg, _ = m.localize(arg, mode{global: p.text == ":global", within: p.text})
			out = append(out, arg...)
		}
		if len(out) == first {
			m.failModule(p.at, p.text+"() is empty")
			break
		}
		out[first].before, out[len(out)-1].after = p.before, p.after
	}
	return out, in.global
}

func (m *module) localizePart(p part, in mode) part {
	p.text = m.substitute(p.at, p.text, m.values)
	for i, arg := range p.args {
		p.args[i], _ = m.localize(arg, in)
	}
	if p.kind == classPart || p.kind == idPart {
		mark, name := p.text[:1], p.text[1:]
		_, isImported := m.imported[name]
		switch {
		case isImported:
		case name == "":
			m.failModule(p.at, "a name must follow "+excerpt(mark))
		case !in.global:
			p.text = mark + m.rename(name)
			return p
		case m.ExportGlobals && m.exports[unescape(name)] == nil:
			m.setExport(unescape(name), unescape(name))
		}
	}
	p.text = m.substitute(p.at, p.text, m.imported)
	return p
}

func (m *module) rewriteAtRule(n *node) {
	switch name := strings.ToLower(m.name(n)); {
	case strings.HasSuffix(name, "keyframes"):
		m.rewriteKeyframes(n)
	case name == "scope":
		m.rewriteScope(n)
	default:
		m.editValue(n, m.substitute(n.name.from, m.value(n), m.values))
	}
}

// editValue ends the rewriting of a value by putting in what is imported.
func (m *module) editValue(n *node, value string) {
	if value = m.substitute(n.name.from, value, m.imported); value != m.value(n) {
		n.edit(value)
	}
}

func (m *module) rewriteKeyframes(n *node) {
	name, global := m.substitute(n.name.from, m.value(n), m.values), m.Global
	if inner, ok := argumentOf(":global", name); ok {
		name, global = inner, true
	} else if inner, ok := argumentOf(":local", name); ok {
		name, global = inner, false
	}
	if _, isImported := m.imported[name]; global || isImported || name == "" || isQuote(name[0]) {
		m.editValue(n, name)
	} else {
		n.edit(m.rename(name))
	}
}

// argumentOf gives x for the text "function(x)".
func argumentOf(function, text string) (string, bool) {
	rest, isCall := strings.CutPrefix(text, function)
	rest, opens := strings.CutPrefix(strings.TrimLeft(rest, spaces), "(")
	rest, closes := strings.CutSuffix(rest, ")")
	return strings.Trim(rest, spaces), isCall && opens && closes
}

// rewriteScope renames the selectors of "@scope (…) to (…)".
func (m *module) rewriteScope(n *node) {
	var text strings.Builder
	for at := n.value.from; at < n.value.to; at++ {
		text.WriteString(m.text(at))
		if m.kind(at) != lex.LeftParenthesisToken {
			continue
		}
		end := m.closing(at, n.value.to)
		list := m.parseSelectors(run{at + 1, end})
		if !m.ok() {
			return
		}
		for i, sel := range list {
			list[i], _ = m.localize(sel, mode{global: m.Global})
		}
		text.WriteString(m.printSelectors(list))
		at = end - 1
	}
	n.edit(text.String())
}

func (m *module) rewriteDeclaration(n *node, global bool) {
	if m.isComposes(n) { // its rule has removed those that are valid
		m.failModule(n.name.from, "composes needs a rule that is not nested, and whose selector is one local class")
		return
	}
	value := m.substitute(n.name.from, m.value(n), m.values)
	if property := strings.ToLower(m.name(n)); strings.HasSuffix(strings.TrimSuffix(property, "-name"), "animation") {
		value = m.localizeAnimations(value, global)
	}
	m.editValue(n, value)
}

// localizeAnimations renames the keyframes in the value of animation or animation-name.
func (m *module) localizeAnimations(value string, global bool) string {
	var out strings.Builder
	var keywords []string // of the current animation; a second use of one is a name
	for kind, text := range components(value) {
		_, isImported := m.imported[text]
		switch lower := strings.ToLower(text); {
		case kind == lex.CommaToken:
			keywords = keywords[:0]
		case kind == lex.FunctionToken:
			if name, ok := argumentOf("global", text); ok {
				text = name
			} else if name, ok := argumentOf("local", text); ok {
				text = m.rename(name)
			}
		case kind != lex.IdentToken && kind != lex.CustomPropertyNameToken, global, isImported, isWideKeyword(lower):
		case isAnimationKeyword(lower) && !slices.Contains(keywords, lower):
			keywords = append(keywords, lower)
		default:
			text = m.rename(text)
		}
		out.WriteString(text)
	}
	return out.String()
}

func isWideKeyword(word string) bool {
	switch word {
	case "none", "initial", "inherit", "unset", "revert", "revert-layer":
		return true
	}
	return false
}

func isAnimationKeyword(word string) bool {
	switch word {
	case "normal", "reverse", "alternate", "alternate-reverse", "forwards", "backwards", "both", "infinite",
		"paused", "running", "ease", "ease-in", "ease-out", "ease-in-out", "linear", "step-start", "step-end":
		return true
	}
	return false
}
