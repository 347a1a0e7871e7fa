package devserver

import (
	"hash/fnv"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/app"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/merge"
	"github.com/esvue/esvue/internal/paths"
	"github.com/esvue/esvue/plugin"
)

const (
	// Imports with these prefixes, and a module's id after them, give that module its exports and its import.meta.hot.
	selfPrefix = "esvue-self:"
	hotPrefix  = "esvue-hot:"

	hotNamespace = "esvue-hot"
	hotName      = "__esvue_hot"
)

type kind uint8

const (
	kindOpaque  kind = iota // inside a package: the page's registry does not know it
	kindPackage             // a package's exports, as the project's modules see them
	kindScript
	kindComponent
	kindSheet
)

// An address is how esbuild tells modules apart.
type address struct{ namespace, path, suffix string }

// id returns the module's name in esbuild's metafile, and so in the graph and in the page.
func (a address) id(root string) string {
	if a.namespace == "file" {
		return paths.Relative(root, a.path) + a.suffix
	}
	return a.namespace + ":" + a.path + a.suffix
}

// A load is what one run of the loader made of a module.
type load struct {
	address
	kind kind
	version
	script      script
	files, dirs []string // what it was made from
}

// A version identifies a module's code. If two have one shape, the page can swap them and keep all state: they differ
// only in a component's template, or in a sheet's rules.
type version struct {
	Hash  string `json:"hash"`
	Shape string `json:"shape"`
}

// A recorder is the loader's last stages. It makes modules enter themselves in the page's registry, and notes them.
type recorder struct {
	root string

	mu     sync.Mutex
	loads  map[string]*load
	known  map[string]string // hashes, by id
	sheets map[string]string // the statement that adds each, until the script stage has seen it
}

// record runs a build, and returns the modules that it loaded. One that comes out with its known hash goes to esbuild
// empty, which saves the time to parse and print it.
func (r *recorder) record(known map[string]string, build func()) map[string]*load {
	loads := map[string]*load{}
	r.mu.Lock()
	r.loads, r.known, r.sheets = loads, known, map[string]string{}
	r.mu.Unlock()
	build()
	return loads
}

// addressOf knows that a block belongs to its component's file, also when its text is in the file that src names.
func addressOf(m *plugin.Module) address {
	if m.Block != nil && m.Component != nil {
		return address{m.Namespace, m.Component.Path, m.Suffix}
	}
	return address{m.Namespace, m.Path, m.Suffix}
}

func (r *recorder) style(m *plugin.Module, sheet app.Sheet) string {
	id := addressOf(m).id(r.root)
	statement := "__esvue.style(" + js.Quote(id) + ", " + js.Quote(sheet.CSS) + ");\n"
	r.mu.Lock()
	defer r.mu.Unlock()
	r.sheets[id] = statement
	return statement
}

// script only appends to a module, so that its source map stays valid.
func (r *recorder) script(m *plugin.Module) error {
	if m.Loader == api.LoaderJSON {
		module := api.Transform(m.Code, api.TransformOptions{Loader: api.LoaderJSON, Format: api.FormatESModule})
		if len(module.Errors) > 0 {
			return nil // the build reports them, with the file's name
		}
		m.Code, m.Loader, m.Maps = string(module.Code), api.LoaderJS, nil
	}
	l := &load{address: addressOf(m), kind: kindScript, files: slices.Clone(m.WatchFiles), dirs: slices.Clone(m.WatchDirs)}
	l.script, l.Hash = script{m.Code, m.Loader}, hash(m.Code)
	if filepath.IsAbs(m.Path) {
		l.files = append(l.files, slices.Compact([]string{l.path, m.Path})...)
	}
	id := l.id(r.root)
	r.mu.Lock()
	statement, isSheet := r.sheets[id]
	isKnown := r.known[id] == l.Hash
	r.loads[id] = l
	r.mu.Unlock()

	component := ""
	switch {
	case isSheet:
		l.kind, l.Shape = kindSheet, hash(strings.Replace(m.Code, statement, "", 1))
	case m.Component != nil && m.Block == nil:
		l.kind, l.Shape = kindComponent, strconv.FormatUint(m.Component.Script, 36)
		component = m.Component.ID
		if len(m.WatchDirs) > 0 || slices.ContainsFunc(m.WatchFiles, func(file string) bool { return file != m.Path }) {
			l.Shape += hash(beforeTemplate(m.Code)) // globs and URLs are expanded after the compiler has hashed the script
		}
	}

	if isKnown {
		m.Code, m.Maps = "", nil
	} else {
		m.Code += registration(m, l, id, component)
	}
	return nil
}

// registration returns the statements that enter a module in the page's registry.
func registration(m *plugin.Module, l *load, id, component string) string {
	// The line break ends a comment, and the semicolon a statement, that the file leaves open.
	tail := "\n;"
	exports := "__esvue_self"
	if l.kind == kindScript && isCommonJS(m) {
		exports = "__esvue.fromCommonJS(module.exports)"
	} else {
		tail += "import * as __esvue_self from " + js.Quote(selfPrefix+id) + ";"
		if strings.Contains(m.Code, "import.meta") && strings.Contains(m.Code, ".hot") {
			tail += "import " + hotName + " from " + js.Quote(hotPrefix+id) + ";"
		}
	}
	return tail + "__esvue.ran(" + js.Quote(id) + ", " + exports + `, "` + l.Hash + `", "` + l.Shape + `", ` + js.Quote(component) + ");\n"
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

// isCommonJS finds the scripts whose exports an added import statement would take away.
func isCommonJS(m *plugin.Module) bool {
	if !strings.Contains(m.Code, "exports") {
		return false
	}
	// Only CommonJS gets a wrapper when it is turned into an ES module.
	module := api.Transform(m.Code, api.TransformOptions{Loader: m.Loader, Format: api.FormatESModule})
	return strings.Contains(string(module.Code), "\nexport default require_stdin();")
}

func hash(text string) string {
	h := fnv.New64a()
	_, _ = io.WriteString(h, text) // never fails
	return strconv.FormatUint(h.Sum64(), 36)
}

// setup resolves the imports that script adds.
func (r *recorder) setup(build api.PluginBuild) {
	build.OnResolve(api.OnResolveOptions{Filter: "^esvue-(self|hot):"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		if id, ok := strings.CutPrefix(args.Path, hotPrefix); ok {
			return api.OnResolveResult{Namespace: hotNamespace, Path: id}, nil
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		if l := r.loads[strings.TrimPrefix(args.Path, selfPrefix)]; l != nil {
			return l.resolved(), nil
		}
		return api.OnResolveResult{}, nil
	})
	onLoad(build, hotNamespace, func(id string) string { return "export default __esvue.hot(" + js.Quote(id) + ")" })
}

func (a address) resolved() api.OnResolveResult {
	return api.OnResolveResult{Namespace: a.namespace, Path: a.path, Suffix: a.suffix}
}

// onLoad defines a namespace of generated modules.
func onLoad(build api.PluginBuild, namespace string, generate func(path string) string) {
	build.OnLoad(api.OnLoadOptions{Filter: "^", Namespace: namespace}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		code := generate(args.Path)
		return api.OnLoadResult{Contents: &code}, nil
	})
}

// buildOptions returns what bundles and patches share, with a plugin that redirects imports ahead of the project's own.
func (s *Server) buildOptions(redirect func(api.PluginBuild)) api.BuildOptions {
	options := s.project.BuildOptions()
	options.Plugins = append([]api.Plugin{{Name: "esvue-dev", Setup: func(build api.PluginBuild) {
		s.loads.setup(build)
		redirect(build)
	}}}, options.Plugins...)
	options.Define = merge.With(options.Define, "import.meta.hot", hotName)
	options.Metafile = true
	// Nothing is written there. It lies as deep in the root as its URLs do in the base, for the source maps' sake.
	options.Outdir, options.Outfile = filepath.Join(s.loads.root, ownFolder, "out"), ""
	options.AbsWorkingDir, options.AbsPaths = s.loads.root, 0
	options.PublicPath, options.OutExtension = "", nil
	options.EntryNames, options.ChunkNames = "[name]", "chunk-[hash]"
	return options
}
