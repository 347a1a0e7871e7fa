package pipeline

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/build/resolve"
	"github.com/esvue/esvue/internal/bundler/loaders"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/node/preprocess"
	"github.com/esvue/esvue/internal/project/fscache"
	"github.com/esvue/esvue/internal/project/paths"
	"github.com/esvue/esvue/plugin"
)

// A package's index may pass on thousands of icons, of which an app imports ten. If the package says that its files have no
// side effects, the others need not be loaded. So
//
//	import { Home } from "icons"
//
// leads to a view of the index: a module with only `export { default as Home } from "./Home.js"`. Its id is the index's,
// with viewQuery and the names.
const viewQuery = "?only="

// IsView reports whether a module's query is that of a view.
func IsView(query string) bool { return strings.HasPrefix(query, viewQuery) }

// manyReExports is the size from which a barrel repays the parse of it, and of each module that imports it.
const manyReExports = 24

// A barrel is a module whose exports mostly come from others.
type barrel struct {
	exports map[string]reExport // by name; the zero value for one that the module declares
	always  []string            // the imports that may have an effect, as statements
	stars   []string            // the specifiers of export *
}

type reExport struct {
	from, name string // name is "*" for a namespace
	place      int    // of its import, among the module's
}

// viewFor returns the query of a view that serves an import as well as the file that it resolves to, or "".
func (p *Pipeline) viewFor(specifier, file string, importer *importerData) string {
	_, passedOn, inView := strings.Cut(importer.id, viewQuery)
	if paths.IsRelativeImport(specifier) && !inView {
		return ""
	}
	index := p.barrelAt(filepath.ToSlash(file))
	if index == nil {
		return ""
	}
	importer.once.Do(func() { importer.imports = importsOf(importer.code, importer.loader) })
	names := slices.Clone(importer.imports[specifier])
	if at := slices.Index(names, passesAll); at >= 0 && inView {
		names = slices.Replace(names, at, at+1, strings.Split(passedOn, ",")...)
	}
	needsWhole := func(name string) bool {
		export, exists := index.exports[name]
		return exists && export.from == "" || !js.IsIdentifier(name)
	}
	if len(names) == 0 || slices.ContainsFunc(names, needsWhole) {
		return ""
	}
	slices.Sort(names)
	return viewQuery + strings.Join(slices.Compact(names), ",")
}

// barrelAt returns nil for a module that is no large barrel of a package.
func (p *Pipeline) barrelAt(id string) *barrel {
	memo := p.barrels.Load()
	if memo == nil || loaders.OfFile(id) != api.LoaderJS || !p.Config.Resolve.InPackage(id) || p.Config.Esbuild.IgnoreAnnotations || p.Config.Esbuild.TreeShaking == api.TreeShakingFalse {
		return nil
	}
	return memo.Get(id, func() *barrel {
		text, _ := fscache.ReadText(id) // loading reports the error
		count := strings.Count(text, "from")
		mayBeBarrel := count >= manyReExports && len(text)/count < 400 || strings.Contains(text, "export *") && len(text) < 2000
		if !mayBeBarrel {
			return nil
		}
		code, err := p.Load(id)
		if err != nil {
			return nil
		}
		return p.parseBarrel(filepath.FromSlash(id), code)
	})
}

func (p *Pipeline) parseBarrel(file, code string) *barrel {
	program, err := new(js.Parser).Program(code, 0, len(code), js.Options{Skim: true})
	if err != nil {
		return nil
	}
	b := &barrel{exports: map[string]reExport{}}
	imported := map[string]reExport{} // by local name
	var lists []*js.Node
	for place, statement := range program.List {
		from, isImport := sourceOf(statement)
		switch {
		case isImport && statement.Body != nil:
			return nil // import attributes
		case statement.Is(js.ImportDeclaration) && len(statement.List) == 0 && !p.isPureImport(from, file):
			b.always = append(b.always, "import "+js.Quote(from))
		case isImport && !p.isPureImport(from, file):
			// The linker keeps a barrel's bare imports with all that it passes on, and the others only if it is used itself.
			b.always = append(b.always, "import {} from "+js.Quote(from))
		}
		switch {
		case statement.Is(js.ExportAllDeclaration):
			b.stars = append(b.stars, from)
		case statement.Is(js.ImportDeclaration):
			for _, specifier := range statement.List {
				imported[specifier.Right.Text] = reExport{from, js.ImportedName(specifier), place}
			}
		case isImport:
			for _, specifier := range statement.List {
				b.exports[js.StringValue(specifier.Right)] = reExport{from, js.ImportedName(specifier), place}
			}
		case statement.Is(js.ExportNamedDeclaration) && statement.Left == nil:
			lists = append(lists, statement)
		case !b.declare(statement):
			return nil
		}
	}
	for _, list := range lists {
		for _, specifier := range list.List {
			b.exports[js.StringValue(specifier.Right)] = imported[specifier.Left.Text]
		}
	}
	return b
}

// declare notes what a statement of the barrel's own exports. It reports false for one that is no declaration, since that
// may prepare what is passed on.
func (b *barrel) declare(statement *js.Node) bool {
	switch declaration := statement.Left; {
	case statement.Is(js.ExportDefaultDeclaration):
		b.exports["default"] = reExport{}
	case statement.Is(js.ExportNamedDeclaration) && declaration.Is(js.VariableDeclaration):
		for _, name := range js.AppendBindings(nil, declaration) {
			b.exports[name.Text] = reExport{}
		}
	case statement.Is(js.ExportNamedDeclaration):
		b.exports[declaration.Left.Text] = reExport{}
	default:
		return statement.Is(js.VariableDeclaration) || statement.Is(js.FunctionDeclaration) || statement.Is(js.EmptyStatement)
	}
	return true
}

// isPureImport reports whether leaving an import of a barrel out loses no effect.
func (p *Pipeline) isPureImport(specifier, importer string) bool {
	if !paths.IsRelativeImport(specifier) || preprocess.LangOf(specifier) != "" {
		return false
	}
	file := filepath.Join(filepath.Dir(importer), specifier)
	if !loaders.IsScript(loaders.OfFile(file)) {
		file = p.Files().Resolve(specifier, importer, resolve.Import).Path
	}
	return file != "" && !p.hasSideEffects(file)
}

// view returns the code of the view that has some names.
func (b *barrel) view(names []string) string {
	var code strings.Builder
	for _, statement := range b.always {
		code.WriteString(statement + "\n")
	}
	missing := false
	slices.SortStableFunc(names, func(x, y string) int { return b.exports[x].place - b.exports[y].place })
	for _, name := range names {
		switch export, exists := b.exports[name]; {
		case !exists:
			missing = true
		case export.name == "*":
			fmt.Fprintf(&code, "export * as %s from %s\n", name, js.Quote(export.from))
		default:
			fmt.Fprintf(&code, "export { %s as %s } from %s\n", js.Quote(export.name), name, js.Quote(export.from))
		}
	}
	for _, from := range b.stars {
		if missing {
			fmt.Fprintf(&code, "export * from %s\n", js.Quote(from))
		}
	}
	return code.String() + "export {}\n"
}

// loadView reports false for a module that is no view. Plugins have seen the barrel, and see none of its views.
func (p *Pipeline) loadView(module *plugin.Module) bool {
	names, isView := strings.CutPrefix(module.Suffix, viewQuery)
	if !isView {
		return false
	}
	index := p.barrelAt(filepath.ToSlash(module.Path))
	if index != nil {
		module.Code, module.Loader = index.view(strings.Split(names, ",")), api.LoaderJS
	}
	return index != nil
}

// passesAll stands for export * among the names that a module imports. Like "*" for a namespace, it is no identifier.
const passesAll = "export *"

// importsOf lists, for each specifier of a script, the names that it takes from there.
func importsOf(code string, loader api.Loader) map[string][]string {
	syntax := loaders.Syntax(loader)
	syntax.Skim = true
	program, err := new(js.Parser).Program(code, 0, len(code), syntax)
	if err != nil {
		return nil
	}
	imports := map[string][]string{}
	for _, statement := range program.List {
		from, isImport := sourceOf(statement)
		if !isImport || statement.Has(js.TypeOnly) {
			continue
		}
		if statement.Is(js.ExportAllDeclaration) {
			imports[from] = append(imports[from], passesAll)
		}
		for _, specifier := range statement.List {
			if !specifier.Has(js.TypeOnly) {
				imports[from] = append(imports[from], js.ImportedName(specifier))
			}
		}
	}
	return imports
}

// sourceOf returns the specifier of an import, or of an export from another module.
func sourceOf(statement *js.Node) (string, bool) {
	isModuleStatement := statement.Is(js.ImportDeclaration) || statement.Is(js.ExportNamedDeclaration) || statement.Is(js.ExportAllDeclaration)
	if !isModuleStatement || statement.Right == nil {
		return "", false
	}
	return js.StringValue(statement.Right), true
}
