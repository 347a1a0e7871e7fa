package expand

import (
	"path"
	"slices"
	"strings"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/project/paths"
)

// A variablePath is a path with variables in it. Each stands for a part of one file's or folder's name.
type variablePath struct {
	glob      string
	query     string // with its "?"; without its variables
	variables int    // before the query
}

// readPath reads a string, a template or a concatenation.
func readPath(n *js.Node) (p variablePath) {
	p.add(n)
	return p
}

func (p *variablePath) add(n *js.Node) {
	switch n = js.Unwrap(n); {
	case n.Kind == js.StringLiteral, n.Kind == js.TemplateElement:
		p.addText(js.StringValue(n))
	case n.Kind == js.TemplateLiteral:
		p.addAll(n.List)
	case n.Kind == js.BinaryExpression && n.Text == "+":
		p.addAll([]*js.Node{n.Left, n.Right})
	case n.Kind == js.CallExpression && isMember(n.Left, "concat"):
		p.add(n.Left.Left)
		p.addAll(n.List)
	case p.query == "":
		if p.variables++; !strings.HasSuffix(p.glob, "*") {
			p.glob += "*"
		}
	}
}

func (p *variablePath) addAll(list []*js.Node) {
	for _, n := range list {
		p.add(n)
	}
}

func (p *variablePath) addText(text string) {
	if p.query != "" {
		p.query += text
		return
	}
	if at := strings.IndexByte(text, '?'); at >= 0 {
		text, p.query = text[:at], text[at:]
	}
	p.glob += escapeGlob(text)
}

// candidates lists the files that a path can name, as an object's entries. Their keys are spelled as the path is, so
// that the user's own expression can look them up.
func (e *expander) candidates(at *js.Node, p pattern, value func(specifier string) string) []string {
	files, err := e.find(p, matching{})
	if err != nil {
		e.fail(at, "cannot list the files that this path can name: "+err.Error())
	}
	slices.Sort(files)
	entries := make([]string, len(files))
	for i, file := range files {
		entries[i] = js.Quote(p.written+paths.Relative(p.dir, file)) + ": " + value(e.specifier(file))
	}
	return entries
}

// importHelper loads one of the modules that an import() with variables can name.
const importHelper = `function __esvue_import(modules, path) {` +
	` const load = modules[path.split("?")[0]];` +
	` return load ? load() : Promise.reject(new Error("Unknown variable dynamic import: " + path)); }`

func (e *expander) expandImport(call *js.Node) {
	argument := call.List[0]
	target := readPath(argument)
	if target.variables == 0 && (target.query == "" || isConstant(argument)) || strings.HasPrefix(target.glob, "*") {
		return
	}
	entries := e.importCandidates(call, target)
	if len(entries) == 0 {
		if isDotted(target.glob) { // esbuild would bundle every file below that folder
			e.editor.InsertBefore(argument.Start, `"".concat((`)
			e.editor.InsertAfter(argument.End, "))")
		}
		return
	}
	if !e.hasHelper {
		e.hasHelper = true
		e.header.WriteString(importHelper)
	}
	e.editor.Replace(call.Left.Start, call.Left.End, "__esvue_import")
	e.editor.InsertBefore(e.afterParenthesis(call.Left.End), object(entries)+", ")
}

func isConstant(n *js.Node) bool {
	_, ok := constant(n)
	return ok
}

// afterParenthesis finds the end of the "(" that only space and comments separate from an offset.
func (e *expander) afterParenthesis(at int32) int32 {
	if comments := e.comments.After(e.file.Text, at); len(comments) > 0 {
		at = comments[len(comments)-1].End
	}
	return at + int32(strings.IndexByte(e.file.Text[at:], '(')) + 1
}

// importCandidates gives nothing for an import() that is left to run time, as Vite leaves those of packages.
func (e *expander) importCandidates(call *js.Node, target variablePath) []string {
	if e.packaged || e.isIgnored(call) || strings.HasPrefix(target.glob, "/") || hasScheme(target.glob) {
		return nil
	}
	p, ok := e.locate(target.glob, e.dir)
	if !ok {
		return nil
	}
	const wayOut = " If that is meant, put /* @vite-ignore */ before the path."
	if path.Ext(p.glob) == "" {
		e.warn(call.List[0], "this import is not bundled, since its path does not spell out a file extension."+wayOut)
		return nil
	}
	attributes := ""
	if len(call.List) > 1 {
		attributes = ", " + call.List[1].Source(e.file.Text)
	}
	entries := e.candidates(call.List[0], p, func(specifier string) string {
		return "() => import(" + js.Quote(specifier+target.query) + attributes + ")"
	})
	if len(entries) == 0 {
		e.warn(call.List[0], "no file fits this path, so the import is left to run time."+wayOut)
	}
	return entries
}

// hasScheme reports whether a specifier is a full URL.
func hasScheme(specifier string) bool {
	scheme, _, found := strings.Cut(specifier, ":")
	return strings.HasPrefix(specifier, "//") || found && scheme != "" && !strings.ContainsAny(scheme, "/.?#@~$*")
}
