package graph

import (
	"slices"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/bundler/loaders"
	"github.com/esvue/esvue/internal/js"
)

// parse returns nil for code that does not parse.
func (c *content) parse() *js.Node {
	code := c.code()
	program, err := new(js.Parser).Program(code, 0, len(code), loaders.Syntax(c.result.Loader))
	if err != nil {
		return nil
	}
	return program
}

func isImportOrExport(statement *js.Node) bool {
	return statement.Is(js.ImportDeclaration) || statement.Is(js.ExportAllDeclaration) ||
		statement.Is(js.ExportNamedDeclaration) || statement.Is(js.ExportDefaultDeclaration)
}

// relinks reports whether an edit has changed the names that a module imports or exports.
func relinks(before, after *content) bool {
	sameShape := before.version.Shape != "" && before.version.Shape == after.version.Shape
	return !sameShape && !slices.Equal(before.links(), after.links())
}

// links lists a script's exported names, and its statements that import.
func (c *content) links() []string {
	program := c.parse()
	if program == nil {
		return []string{c.code()} // any change may be one
	}
	var links []string
	for _, statement := range program.List {
		if isImportOrExport(statement) && !statement.Is(js.ExportDefaultDeclaration) && statement.Left == nil {
			links = append(links, statement.Source(c.code()))
		} else {
			links = append(links, exportsOf(statement)...)
		}
	}
	return links
}

// Exports lists the names that a module's own statements export.
func (m *Module) Exports() (names []string) {
	if program := m.parse(); program != nil {
		for _, statement := range program.List {
			names = append(names, exportsOf(statement)...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func exportsOf(statement *js.Node) (names []string) {
	switch declared := statement.Left; {
	case statement.Is(js.ExportDefaultDeclaration):
		return []string{"default"}
	case !statement.Is(js.ExportNamedDeclaration):
	case declared == nil:
		for _, specifier := range statement.List {
			names = append(names, js.StringValue(specifier.Right))
		}
	case declared.Is(js.VariableDeclaration):
		for _, name := range js.AppendBindings(nil, declared) {
			names = append(names, name.Text)
		}
	case declared.Left != nil:
		return []string{declared.Left.Text}
	}
	return names
}

// ImportsOnly reports whether m takes nothing from one of its imports but some of names.
func (m *Module) ImportsOnly(imported *Module, names []string) bool {
	program := m.parse()
	isWhole := func(e *Edge) bool { return e.To == imported && e.args.Kind != api.ResolveJSImportStatement }
	if program == nil || slices.ContainsFunc(m.Imports, isWhole) {
		return false
	}
	for _, statement := range program.List {
		if !isImportOrExport(statement) || !statement.Right.Is(js.StringLiteral) {
			continue
		}
		if e := m.edges[request{js.StringValue(statement.Right), api.ResolveJSImportStatement}]; e == nil || e.To != imported {
			continue
		}
		isOther := func(specifier *js.Node) bool { return !slices.Contains(names, js.ImportedName(specifier)) }
		if statement.Is(js.ExportAllDeclaration) || slices.ContainsFunc(statement.List, isOther) {
			return false
		}
	}
	return true
}
