package pipeline

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/build/limits"
	"github.com/esvue/esvue/internal/build/urls"
	"github.com/esvue/esvue/internal/bundler/loaders"
	"github.com/esvue/esvue/internal/bundler/messages"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/node/preprocess"
	"github.com/esvue/esvue/internal/project/fscache"
	"github.com/esvue/esvue/internal/text/charset"
	"github.com/esvue/esvue/plugin"
)

// loadModule takes any module but a component through the load and transform hooks. It leaves Loader at none for a
// file that is esbuild's to read.
func (p *Pipeline) loadModule(module *plugin.Module) (err error) {
	defer messages.Recover(&err)
	loaded, err := p.runLoaders(module)
	if err != nil {
		return err
	}
	file, _ := splitID(module)
	if module.Loader == api.LoaderNone {
		module.Loader = p.loaderOf(file)
	}
	switch _, isChosen := p.Config.Esbuild.Loader[filepath.Ext(file)]; {
	case loaded:
		if !loaders.IsScript(module.Loader) && module.Loader != api.LoaderCSS {
			module.Loader = loaderOfResult(module)
		}
	case module.Namespace != "file":
		return fmt.Errorf("a plugin resolved %q, but none loads it", module.Path)
	case !isText(module.Loader) && (isChosen || !p.isWanted(module.ID(), plugin.Pre)):
		module.Loader = api.LoaderNone
		return nil
	default:
		if err := ReadText(module); err != nil {
			return err
		}
	}
	if err := p.Transform(module); err != nil {
		return err
	}
	return p.DevStage(module)
}

func isText(loader api.Loader) bool {
	return loaders.IsScript(loader) || loader == api.LoaderJSON || loader == api.LoaderCSS
}

// loaderOf returns the loader that the caller chose for a file's extension, or else the one for its language.
func (p *Pipeline) loaderOf(file string) api.Loader {
	if loader, ok := p.Config.Esbuild.Loader[filepath.Ext(file)]; ok {
		return loader
	}
	if preprocess.LangOf(file) != "" {
		return api.LoaderCSS
	}
	// A script may have an extension of the project's own choice, or none.
	if extension := filepath.Ext(file); extension == "" || extension != ".vue" && slices.Contains(p.Config.Extensions, extension) {
		return cmp.Or(loaders.OfFile(file), api.LoaderJS)
	}
	return loaders.OfFile(file)
}

// loaderOfResult tells what a plugin has made of a file that was no script.
func loaderOfResult(module *plugin.Module) api.Loader {
	if module.Loader == api.LoaderJSON && json.Valid([]byte(module.Code)) {
		return api.LoaderJSON
	}
	return api.LoaderJS
}

func (p *Pipeline) runLoaders(module *plugin.Module) (bool, error) {
	c := p.contextFor(module)
	for _, loader := range p.loaders {
		if loaded, err := loader.(plugin.Loader).Load(c, module); loaded || err != nil {
			return loaded, blame(loader, "Load", err)
		}
	}
	return false, nil
}

// loadBuiltIn loads the built-in virtual modules, and the files that a script stands for.
func (p *Pipeline) loadBuiltIn(module *plugin.Module) (bool, error) {
	if module.Block != nil {
		return false, nil
	}
	if module.Namespace != "file" {
		return p.loadVirtual(module), nil
	}
	var code string
	var err error
	switch query := urls.Query(module.Suffix); {
	case query.Has("worker") || query.Has("sharedworker"):
		code, err = p.workerModule(module, query)
	case query.Has("raw"):
		err = ReadText(module)
		code = exportDefault(js.Quote(module.Code))
	case p.isWasm(module.Path, query):
		code, err = p.wasmModule(module.Path, query)
	case p.isAsset(module.Path, query):
		code, err = p.assetModule(module, query)
	default:
		return false, nil
	}
	module.Code, module.Loader = code, api.LoaderJS
	return true, err
}

func (p *Pipeline) loadVirtual(module *plugin.Module) bool {
	switch id := module.Path; {
	case strings.HasPrefix(id, publicPrefix):
		written := id[len(publicPrefix):]
		url, _ := p.Assets.PublicURL(written)
		module.Code = exportDefault(p.Assets.Expression(cmp.Or(url, written)))
	case id == preloadPolyfill:
		module.Code = "export {}"
	case strings.HasPrefix(id, emptyPrefix):
		module.Code = "module.exports = {}"
	case strings.HasPrefix(id, optionalPeerPrefix):
		specifier, importer, _ := strings.Cut(id[len(optionalPeerPrefix):], "?")
		message := fmt.Sprintf("Could not resolve %q imported by %q. Is it installed?", specifier, importer)
		module.Code = "module.exports = {}\nthrow new Error(" + js.Quote(message) + ")"
	case strings.HasPrefix(id, interopPrefix):
		module.Code = p.interopCode(id)
	default:
		return false
	}
	module.Loader = api.LoaderJS
	return true
}

func exportDefault(expression string) string { return "export default " + expression + "\n" }

// ReadText reads a module's file, without its byte order mark.
func ReadText(module *plugin.Module) error {
	text, err := fscache.ReadText(module.Path)
	if err != nil {
		return err
	}
	module.Code = strings.TrimPrefix(text, "\uFEFF")
	return charset.CheckOwn(&diag.File{Name: module.Path, Text: module.Code}).Err()
}

// checkAsJSON checks a file that esbuild will read itself, because of an import attribute.
func checkAsJSON(path string) error {
	module := &plugin.Module{Path: path, Loader: api.LoaderJSON}
	if err := ReadText(module); err != nil {
		return err
	}
	return limits.CheckNesting(module)
}

// splitID returns a module's file name and query. A virtual module has both in its path.
func splitID(module *plugin.Module) (string, urls.Query) {
	if at := strings.IndexByte(module.Path, '?'); at >= 0 && module.Namespace == VirtualNamespace {
		return module.Path[:at], urls.Query(module.Path[at:])
	}
	return module.Path, urls.Query(module.Suffix)
}
