// Package expand rewrites the parts of a module that name files in Vite's own ways, so that esbuild can follow them:
// import.meta.glob(), import() of a path with variables, new URL(…, import.meta.url) and workers. It also folds the
// variables of import.meta.env that are not set, which esbuild's definitions cannot list.
package expand

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/project/paths"
	"github.com/esvue/esvue/internal/text/sourcemap"
	"github.com/esvue/esvue/internal/text/splice"
)

// Options configure Module. Any callback may be nil.
type Options struct {
	// Path is the module's absolute path, without a query. Anything else names a virtual module, whose patterns start
	// from Root, and whose generated imports are paths from Root that start with "/".
	Path string
	// Root is the project's absolute folder, where patterns that start with "/" start.
	Root      string
	Syntax    js.Options
	SourceMap bool

	// Alias makes a pattern such as "@/pages/*.vue" absolute, or gives "" if no alias fits. It must not ask whether
	// that file exists.
	Alias func(pattern string) string
	// Asset gives a JavaScript expression for the URL of the file in new URL("specifier", import.meta.url), or "" if
	// there is no such file. The specifier is as written, with its query and fragment. Templates with variables do not
	// come here: they become imports with "?url".
	Asset func(specifier string) (expression string, err error)
	// Worker is like Asset for the script of new Worker(new URL(…)) or new SharedWorker(new URL(…)). isModule says
	// that the call has { type: "module" }.
	Worker func(specifier string, isModule bool) (expression string, err error)
	// Unset reports whether import.meta.env lacks a variable.
	Unset func(name string) bool
}

// A Result is an expanded module.
type Result struct {
	// Code is the input itself unless Changed.
	Code     string
	Changed  bool
	Mappings []sourcemap.Mapping // from Code to the input, if Changed
	// Dirs lists each folder that was read, or looked for: Code is stale once an entry comes or goes in one of them.
	Dirs []string
	// Diagnostics point into the input.
	Diagnostics diag.List
}

// Needed reports whether Module may change code. It costs a few substring searches, and saves parsing most files.
func Needed(code string, unset func(name string) bool) bool {
	for rest := code; ; {
		_, after, found := strings.Cut(rest, "import")
		if !found {
			return false
		}
		rest = strings.TrimLeft(after, spaces)
		if meta, ok := strings.CutPrefix(rest, ".meta"); ok {
			meta = afterCast(strings.TrimLeft(meta, spaces))
			if strings.HasPrefix(meta, ".glob") || strings.HasPrefix(meta, ".url") || mentionsUnset(meta, unset) {
				return true
			}
		} else if argument, ok := strings.CutPrefix(rest, "("); ok && mayHaveVariables(strings.TrimLeft(argument, spaces)) {
			return true
		}
	}
}

// afterCast skips the end of a wrapper such as (import.meta as any), up to the member that is read.
func afterCast(text string) string {
	if strings.HasPrefix(text, "as ") {
		_, text, _ = strings.Cut(text[:min(len(text), 256)], ")") // the bound keeps the search linear
	}
	return strings.TrimLeft(text, ")!"+spaces)
}

const spaces = " \t\r\n"

// mayHaveVariables is false for an argument that is one string, or that does not start with one.
func mayHaveVariables(argument string) bool {
	if argument == "" || argument[0] != '"' && argument[0] != '\'' {
		return argument != "" && strings.Contains("`(/", argument[:1])
	}
	_, after, _ := strings.Cut(argument[1:], argument[:1])
	return !strings.HasPrefix(strings.TrimLeft(after, spaces), ")")
}

// An expander is the state of one call of Module.
type expander struct {
	Options
	file     *diag.File
	dir      string // with forward slashes, like all paths here; Root for a virtual module
	virtual  bool
	packaged bool // the module is in node_modules
	comments js.Comments

	editor      splice.Editor
	header      strings.Builder // what goes before the module's own code
	variables   int
	hasHelper   bool
	done        map[*js.Node]bool // what a node above it has rewritten
	dirs        map[string]bool
	diagnostics diag.List
}

// Module expands a JavaScript or TypeScript module.
func Module(code string, options Options) (result Result) {
	result.Code = code
	if !Needed(code, options.Unset) {
		return result
	}
	e := newExpander(code, options)
	defer diag.Recover(&result.Diagnostics, e.file)
	var parser js.Parser
	program, err := parser.Program(code, 0, len(code), options.Syntax)
	if syntax := (*js.Error)(nil); errors.As(err, &syntax) {
		if !e.packaged { // a package may hold a script that is no valid module; esbuild judges that
			e.fail(&js.Node{Start: int32(syntax.Offset), End: int32(syntax.Offset)}, syntax.Message)
		}
		result.Diagnostics = e.diagnostics
		return result
	}
	e.comments = parser.Comments()
	js.Walk(program, e.visit)
	result.Dirs, result.Diagnostics = slices.Sorted(maps.Keys(e.dirs)), e.diagnostics
	if e.editor.Edited() && !e.diagnostics.HasErrors() {
		if e.header.Len() > 0 {
			e.editor.InsertAfter(program.List[0].Start, e.header.String())
		}
		result.Code, result.Mappings = e.editor.Apply(options.SourceMap)
		result.Changed = true
	}
	return result
}

func newExpander(code string, options Options) *expander {
	e := &expander{
		Options: options, file: &diag.File{Name: options.Path, Text: code}, virtual: !filepath.IsAbs(options.Path),
		done: map[*js.Node]bool{}, dirs: map[string]bool{},
	}
	e.Path, e.Root, e.dir = filepath.ToSlash(e.Path), filepath.ToSlash(e.Root), filepath.ToSlash(filepath.Dir(e.Path))
	if e.virtual {
		e.dir = e.Root
	}
	e.packaged = paths.InNodeModules(strings.TrimPrefix(e.Path, e.Root))
	e.editor.Reset(code)
	return e
}

func (e *expander) visit(n, parent *js.Node) bool {
	switch {
	case n.Kind == js.CallExpression && isImportMeta(n.Left, "glob"):
		e.expandGlob(n, parent)
		return false
	case n.Kind == js.CallExpression && (isImportMeta(n.Left, "globEager") || isImportMeta(n.Left, "globEagerDefault")):
		e.fail(n.Left, "Vite has removed import.meta."+n.Left.Right.Text+": use import.meta.glob with { eager: true }")
	case n.Kind == js.CallExpression && n.Left.Kind == js.Import && len(n.List) > 0:
		e.expandImport(n)
	case isNew(n, "Worker") || isNew(n, "SharedWorker"):
		e.expandWorker(n)
	case isRelativeURL(n) && !e.done[n]:
		e.expandURL(n)
	case e.isUnset(n) && isRead(n, parent):
		e.editor.Replace(n.Start, n.End, "undefined")
		return false
	}
	return true
}

func isImportMeta(n *js.Node, property string) bool {
	n = js.Unwrap(n)
	if !isMember(n, property) {
		return false
	}
	object := js.Unwrap(n.Left)
	return object.Kind == js.MetaProperty && object.Right.Text == "meta"
}

func isMember(n *js.Node, property string) bool {
	return n.Is(js.MemberExpression) && !n.Has(js.Computed) && n.Right.Text == property
}

// constant gives the value of a string, or of a template without variables.
func constant(n *js.Node) (string, bool) {
	switch n = js.Unwrap(n); {
	case n.Is(js.StringLiteral):
		return js.StringValue(n), true
	case n.Is(js.TemplateLiteral) && len(n.List) == 1:
		return js.StringValue(n.List[0]), true
	}
	return "", false
}

// isIgnored reports whether a node holds the comment by which users leave a path to run time.
func (e *expander) isIgnored(n *js.Node) bool {
	first, _ := slices.BinarySearchFunc(e.comments, n.Start, func(c js.Comment, at int32) int { return int(c.Start - at) })
	for _, c := range e.comments[first:] {
		if c.Start >= n.End {
			break
		}
		if strings.Contains(e.file.Text[c.Start:c.End], "@vite-ignore") {
			return true
		}
	}
	return false
}

// importAtTop imports one export of a module, or all of them if name is empty, and gives the variable that holds it.
// As in Vite, it runs before the module's own imports.
func (e *expander) importAtTop(specifier, name string) string {
	variable := "__esvue_glob_" + strconv.Itoa(e.variables)
	e.variables++
	clause := "* as " + variable
	if name != "" {
		clause = "{ " + js.Quote(name) + " as " + variable + " }"
	}
	e.header.WriteString("import " + clause + " from " + js.Quote(specifier) + ";")
	return variable
}

// specifier is how the module imports a file.
func (e *expander) specifier(file string) string {
	if e.virtual {
		return "/" + paths.Relative(e.Root, file)
	}
	return dotted(paths.Relative(e.dir, file))
}

func isDotted(path string) bool {
	return strings.HasPrefix(path, "./") || strings.HasPrefix(path, "../")
}

func dotted(path string) string {
	if isDotted(path) || filepath.IsAbs(path) {
		return path
	}
	return "./" + path
}

func (e *expander) fail(n *js.Node, message string) { e.report(n, message, false) }

// warn stays quiet about packages, which users cannot change.
func (e *expander) warn(n *js.Node, message string) {
	if !e.packaged {
		e.report(n, message, true)
	}
}

func (e *expander) report(n *js.Node, message string, warning bool) {
	e.diagnostics = append(e.diagnostics, diag.Diagnostic{
		File: e.file, Span: diag.Span{Start: n.Start, End: n.End}, Code: "IMPORT", Message: message, Warning: warning,
	})
}
