package pipeline

import (
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/plugin"
)

// In an ES module by Node's rules, the default import of CommonJS is all of module.exports, also if that has the mark
// __esModule. esbuild does not read the "type" of package.json for the files that a plugin resolves, but it knows the
// extension .mjs. So such an import goes through a module that has that extension, and passes all on. The
// linker needs none: see Describe.
const (
	interopPrefix = "\x00commonjs:"
	interopSuffix = ".mjs"
)

func (p *Pipeline) interopID(id string) string {
	return interopPrefix + p.Config.Relative(filepath.FromSlash(id)) + interopSuffix
}

func (p *Pipeline) interopCode(id string) string {
	file := p.Config.Absolute(strings.TrimSuffix(strings.TrimPrefix(id, interopPrefix), interopSuffix))
	from := js.Quote(filepath.ToSlash(file))
	return "export * from " + from + "\nexport { default } from " + from + "\n"
}

// needsNodeInterop reports whether an import goes from an ES module by its package's type to CommonJS that may have the mark.
func (p *Pipeline) needsNodeInterop(request plugin.Import, id string) bool {
	isImport := request.Kind == api.ResolveJSImportStatement || request.Kind == api.ResolveJSDynamicImport
	extension := filepath.Ext(id)
	if !isImport || extension != ".js" && extension != ".cjs" || p.Config.LegacyInterop || p.linking.Load() || !filepath.IsAbs(id) {
		return false
	}
	importer, _, _ := strings.Cut(filepath.FromSlash(request.Importer), viewQuery)
	files, file := p.Files(), filepath.FromSlash(id)
	if files.IsESM(file) || !filepath.IsAbs(importer) || filepath.Ext(importer) == ".mjs" || !files.IsESM(importer) {
		return false
	}
	return files.MayBeMarkedCommonJS(file)
}
