package graph

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/base/syncmap"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/plugin"
)

// sheetStart and the CSS as a string are the first line of a sheet's script. Plugins know the name from Vite.
const sheetStart = "const __vite__css = "

// Stages are the pipeline's last steps. They note what esbuild's callbacks do not tell of a module.
type Stages struct {
	notes syncmap.Map[note] // by address, until the module's load has ended
}

type note struct {
	pluginID  string
	component string // its id in Vue's runtime
	Version          // of a component
}

func addressKey(namespace, path, suffix string) string { return namespace + ":" + path + suffix }

// Style returns the statements that add a sheet to the page. name is its path from the root, with its query.
func (*Stages) Style(m *plugin.Module, name, css string) string {
	if m.Namespace != "file" {
		name = addressKey(m.Namespace, pathOf(m), m.Suffix)
	}
	return sheetStart + js.Quote(css) + "\n__esvue.style(" + js.Quote(name) + ", __vite__css);\n"
}

// pathOf knows that a block belongs to its component's file, also when its text is in the file that src names.
func pathOf(m *plugin.Module) string {
	if m.Block != nil && m.Component != nil {
		return m.Component.Path
	}
	return m.Path
}

// Script is the last step of each of the project's own scripts, and of each component.
func (s *Stages) Script(m *plugin.Module) error {
	n := note{pluginID: m.ID()}
	if m.Component != nil && m.Block == nil {
		// The code alone counts: its source map also holds the text of the other blocks.
		n.component, n.Hash, n.Shape = m.Component.ID, hash(m.Code), strconv.FormatUint(m.Component.Script, 36)
		if len(m.WatchDirs) > 0 || slices.ContainsFunc(m.WatchFiles, func(file string) bool { return file != m.Path }) {
			n.Shape += hash(beforeTemplate(m.Code)) // globs and URLs are expanded after the compiler has hashed the script
		}
	}
	s.notes.Set(addressKey(m.Namespace, pathOf(m), m.Suffix), n)
	return nil
}

func (s *Stages) take(args api.OnLoadArgs) note {
	key := addressKey(args.Namespace, args.Path, args.Suffix)
	n, _ := s.notes.Get(key)
	s.notes.Delete(key)
	return n
}

// beforeTemplate returns a compiled component up to the import of its render function's helpers. Where it returns
// more than that, a template edit reloads the component, which is always safe.
func beforeTemplate(code string) string {
	rest := code
	for _, mark := range []string{"function _sfc_render(", ` from "vue"`, "import {"} {
		at := strings.LastIndex(rest, mark)
		if at < 0 {
			return code
		}
		rest = rest[:at]
	}
	return rest
}

// cutSheet parts a sheet's script into its CSS, as a string literal, and the rest.
func cutSheet(code string) (literal, rest string, isSheet bool) {
	before, after, starts := strings.Cut(code, sheetStart)
	literal, after, ends := strings.Cut(after, "\n__esvue.style(")
	return literal, before + after, starts && ends
}

// CSS returns the rules of a sheet.
func (m *Module) CSS() (css string) {
	if literal, _, isSheet := cutSheet(m.code()); isSheet {
		_ = json.Unmarshal([]byte(literal), &css) // one that a plugin has made an expression has no text to give
	}
	return css
}

func hash(text string) string { return strconv.FormatUint(xxhash.Sum64String(text), 36) }
