package pipeline

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/esvue/esvue/internal/build/asset"
	"github.com/esvue/esvue/internal/build/urls"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/pipeline/wasm"
)

func (p *Pipeline) isWasm(file string, query urls.Query) bool {
	if filepath.Ext(file) != ".wasm" {
		return false
	}
	_, isChosen := p.Config.Esbuild.Loader[".wasm"]
	return query.Has("init") || !isChosen && !p.isAsset(file, query)
}

// wasmModule returns the script for a WebAssembly file. With "?init" it exports a function that takes the imports, and
// resolves to the instance. Otherwise it imports what the file imports, and exports what that exports.
func (p *Pipeline) wasmModule(file string, query urls.Query) (string, error) {
	inline := asset.InlineIfSmall
	if p.Config.SSR {
		inline = asset.InlineAlways // Node fetches no path
	}
	url, err := p.Assets.URL(file, "", inline)
	if err != nil {
		return "", err
	}
	instantiate := "async imports => (await WebAssembly.instantiate(await (await fetch(" + p.Assets.Expression(url) + ")).arrayBuffer(), imports)).instance"
	if query.Has("init") {
		return exportDefault(instantiate), nil
	}

	binary, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	imports, exports, err := wasm.Read(binary)
	if err != nil {
		return "", fmt.Errorf("%s: %w", p.Config.Relative(file), err)
	}
	var code, table strings.Builder
	seen := map[string]bool{}
	for i, imported := range imports {
		if !seen[imported.Module] {
			seen[imported.Module] = true
			fmt.Fprintf(&code, "import * as import%d from %s\n", i, js.Quote(imported.Module))
			fmt.Fprintf(&table, "%s: import%d, ", js.Quote(imported.Module), i)
		}
	}
	fmt.Fprintf(&code, "const instance = await (%s)({ %s})\n", instantiate, table.String())
	for i, export := range exports {
		value := "instance.exports[" + js.Quote(export.Name) + "]"
		if export.IsGlobal {
			value += ".value"
		}
		fmt.Fprintf(&code, "const export%d = %s\nexport { export%d as %s }\n", i, value, i, js.Quote(export.Name))
	}
	return code.String(), nil
}
