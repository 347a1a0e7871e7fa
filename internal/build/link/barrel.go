package link

import (
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
)

// A module without side effects is left out if all that is taken from it is passed on from others. What it imports for
// its side effects alone still belongs to those exports:
//
//	import "./button.css"
//	export { default } from "./button.js"
//
// esbuild's output does not show which modules an import went through, so the source of the candidates is read here.
type barrels struct {
	parser    js.Parser
	importers map[*Module][]*Module
	read      map[*Module]*barrel
	routes    map[*Module]map[*Module][]*Module // by a module, for each that passes it on: the next ones on the way there
}

// A barrel is what a module's source says of its imports.
type barrel struct {
	passesOn map[*Module]bool
	bare     []*Module
	isParsed bool
	locals   map[string]string // the variable of each export that is declared or listed
}

func newBarrels(modules []*Module) *barrels {
	b := &barrels{importers: map[*Module][]*Module{}, read: map[*Module]*barrel{}, routes: map[*Module]map[*Module][]*Module{}}
	for _, m := range modules {
		for _, imported := range m.Imports {
			b.importers[imported] = append(b.importers[imported], m)
		}
	}
	return b
}

// between returns what must run for the sake of the barrels through which user imports from source.
func (b *barrels) between(user, source *Module) []*Module {
	if slices.Contains(user.Imports, source) {
		return nil
	}
	routes := b.routesTo(source)
	var effects, pending []*Module
	for _, imported := range user.Imports {
		if routes[imported] != nil {
			pending = append(pending, imported)
		}
	}
	for i := 0; i < len(pending); i++ {
		current := pending[i]
		for _, imported := range b.read[current].bare {
			if imported.SideEffects || imported.Style || imported.Scoped {
				effects = append(effects, current.childFor(imported))
			}
		}
		for _, next := range routes[current] {
			if next.wrapper != nil && !next.commonJS {
				effects = append(effects, current.childFor(next))
			}
			if routes[next] != nil && !slices.Contains(pending, next) {
				pending = append(pending, next)
			}
		}
	}
	return effects
}

// mayExport reports whether a symbol may be one of m's exports: it is not if it is surely another. esbuild adds a number
// to a name that is taken.
func (b *barrels) mayExport(m *Module, export string, s *symbol) bool {
	isOther := false
	for name, local := range b.barrelOf(m).locals {
		if suffix, ok := strings.CutPrefix(s.name, local); ok && strings.Trim(suffix, "0123456789") == "" {
			if name == export {
				return true
			}
			isOther = suffix == "" || isOther
		}
	}
	return !isOther
}

// childFor returns the module that runs for an import of m.
func (m *Module) childFor(imported *Module) *Module {
	if imported.runner != nil && slices.Contains(m.children, imported.runner) {
		return imported.runner
	}
	return imported
}

func (b *barrels) routesTo(source *Module) map[*Module][]*Module {
	if b.routes[source] != nil {
		return b.routes[source]
	}
	routes := map[*Module][]*Module{}
	for pending := []*Module{source}; len(pending) > 0; pending = pending[1:] {
		for _, importer := range b.importers[pending[0]] {
			if importer == source || !b.barrelOf(importer).passesOn[pending[0]] {
				continue
			}
			if routes[importer] == nil {
				pending = append(pending, importer)
			}
			routes[importer] = append(routes[importer], pending[0])
		}
	}
	b.routes[source] = routes
	return routes
}

func (b *barrels) barrelOf(m *Module) *barrel {
	if b.read[m] != nil && (len(m.scoped) == 0 || b.read[m].isParsed) {
		return b.read[m]
	}
	found := &barrel{passesOn: map[*Module]bool{}, locals: map[string]string{}}
	b.read[m] = found
	code := m.Source()
	mayPassOn := slices.ContainsFunc([]string{"export {", "export{", "export *", "export*"}, func(sign string) bool { return strings.Contains(code, sign) })
	if !mayPassOn && !slices.ContainsFunc(m.scoped, func(style *Module) bool { return style.ScopeExport != "" }) {
		return found
	}
	found.isParsed = true
	language, _ := m.language()
	language.Skim = true
	defer b.parser.Reset()
	program, err := b.parser.Program(code, 0, len(code), language)
	if err != nil {
		for _, imported := range m.Imports {
			found.passesOn[imported] = true
		}
		found.bare = m.Imports
		return found
	}
	found.readStatements(m, program.List)
	return found
}

func (found *barrel) readStatements(m *Module, statements []*js.Node) {
	targets, origins := map[string]*Module{}, map[string]*Module{}
	for _, r := range m.requests {
		if r.key.kind == api.ResolveJSImportStatement {
			targets[r.key.specifier] = r.target
		}
	}
	var exported []string
	for _, n := range statements {
		switch {
		case n.Kind == js.ImportDeclaration:
			target := targets[js.StringValue(n.Right)]
			if target != nil && strings.TrimSpace(m.Source()[n.Start:n.Right.Start]) == "import" {
				found.bare = append(found.bare, target)
			}
			for _, specifier := range n.List {
				origins[specifier.Right.Text] = target
			}
		case n.Kind == js.ExportNamedDeclaration && n.Left != nil:
			for _, name := range js.AppendBindings(js.AppendBindings(nil, n.Left), n.Left.Left) {
				found.locals[name.Text] = name.Text
			}
		case n.Kind != js.ExportNamedDeclaration && n.Kind != js.ExportAllDeclaration:
		case n.Right != nil:
			found.passesOn[targets[js.StringValue(n.Right)]] = true
		default:
			for _, specifier := range n.List {
				exported = append(exported, specifier.Left.Text)
				found.locals[keyName(specifier.Right)] = specifier.Left.Text
			}
		}
	}
	for _, name := range exported {
		found.passesOn[origins[name]] = true
	}
}
