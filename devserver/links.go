package devserver

import (
	"slices"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/loaders"
)

// A script is a module's code as the loader's stages left it.
type script struct {
	code   string
	loader api.Loader
}

// relinks reports whether an edit has changed the names that a module imports or exports. Only a whole build can tell
// whether those still fit the other modules'.
func relinks(before, after *load) bool {
	sameShape := before.Shape != "" && before.Shape == after.Shape
	return !sameShape && !slices.Equal(before.script.links(), after.script.links())
}

// links lists what a script imports and exports by name.
func (s script) links() (names []string) {
	program, err := new(js.Parser).Program(s.code, 0, len(s.code), loaders.Syntax(s.loader))
	if err != nil {
		return []string{s.code} // any change may be one
	}
	for _, statement := range program.List {
		switch declared := statement.Left; {
		case statement.Is(js.ExportDefaultDeclaration):
			names = append(names, "default")
		case statement.Is(js.ImportDeclaration), statement.Is(js.ExportAllDeclaration), statement.Is(js.ExportNamedDeclaration) && declared == nil:
			names = append(names, statement.Source(s.code))
		case !statement.Is(js.ExportNamedDeclaration):
		case declared.Is(js.VariableDeclaration):
			for _, declarator := range declared.List {
				names = append(names, declarator.Left.Source(s.code))
			}
		case declared.Left != nil:
			names = append(names, declared.Left.Source(s.code))
		}
	}
	return names
}
