package pipeline

import (
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/paths"
	"github.com/esvue/esvue/internal/sourcemap"
	"github.com/esvue/esvue/internal/splice"
	"github.com/esvue/esvue/plugin"
)

// loosenBarrel lets esbuild drop what a package's index only passes on. Component libraries end theirs with the like of
// "const install = all.install". esbuild takes that read for a side effect, and so keeps every component.
func loosenBarrel(module *plugin.Module) error {
	code := module.Code
	// Most files are ruled out without parsing: a barrel has no code of its own.
	if module.Loader != api.LoaderJS || !strings.HasPrefix(filepath.Base(module.Path), "index.") || !paths.InNodeModules(module.Path) ||
		!strings.Contains(code, " = ") || strings.Contains(code, "=>") || strings.Contains(code, "function ") {
		return nil
	}
	var parser js.Parser
	program, err := parser.Program(code, 0, len(code), js.Options{})
	if err != nil {
		return nil // for esbuild to judge
	}
	edits := splice.Editor{Source: code}
	for _, read := range importedReads(program) {
		edits.InsertBefore(read.Start, "/* @__PURE__ */ (() => ")
		edits.InsertAfter(read.End, ")()")
	}
	if !edits.Edited() {
		return nil
	}
	edited, mappings := edits.Apply(module.WantsMap)
	if module.Code = edited; module.WantsMap {
		module.Maps = append(module.Maps, string(sourcemap.Encode(edited, mappings, sourcemap.Source{Name: module.Path, Text: code})))
	}
	return nil
}

// importedReads lists each "imported.name" that a top-level variable starts as.
func importedReads(program *js.Node) (reads []*js.Node) {
	imported := map[string]bool{}
	for _, statement := range program.List {
		if statement.Is(js.ExportNamedDeclaration) && statement.Left != nil {
			statement = statement.Left
		}
		for _, part := range statement.List {
			switch value := part.Right; {
			case statement.Is(js.ImportDeclaration):
				imported[value.Text] = true
			case statement.Is(js.VariableDeclaration) && value.Is(js.MemberExpression) && !value.Has(js.Computed) &&
				value.Left.Is(js.Identifier) && imported[value.Left.Text]:
				reads = append(reads, value)
			}
		}
	}
	return reads
}
