package graph

import (
	"bytes"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/bundler/merge"
	"github.com/esvue/esvue/internal/js"
)

// Imports of these give a module its own exports, and its import.meta.hot.
const (
	selfSpecifier = "esvue:self"
	hotSpecifier  = "esvue:hot"
	hotName       = "__esvue_hot"
)

// The namespaces of generated modules. A path in all but the first is a module's ID and generatedExtension.
const (
	rootNamespace     = "esvue-root"     // imports the roots of a job
	hotNamespace      = "esvue-hot"      // import.meta.hot
	registryNamespace = "esvue-registry" // what the page has of a module, as CommonJS, whose names esbuild need not know
	importNamespace   = "esvue-import"   // the same as an ES module
	lazyNamespace     = "esvue-lazy"     // what import() resolves to
)

// generatedExtension keeps esbuild from taking the end of an ID, such as ".mjs", for a generated module's format.
const generatedExtension = ".js"

// A Job asks for the script that runs some modules.
type Job struct {
	Roots []*Module

	// Has reports whether importers take a module from the page's registry. Nil stands for an empty page.
	Has func(*Module) bool

	// Apart gives each root a script of its own, with what they share in further files.
	Apart bool
}

// A Piece is what linking a Job gave. After an error it has no Files.
type Piece struct {
	Files            map[string][]byte // scripts and source maps, by name
	Errors, Warnings []api.Message

	// IsModule is set if it cannot run as a plain script, as it imports a URL or uses import.meta.
	IsModule bool

	versions map[*Module]string // the hash of each module in it
}

// ScriptName names, among a piece's files, the script for a root, or with 0 the only one.
func ScriptName(root int) string { return "entry-" + strconv.Itoa(root) + ".js" }

// A job is a Job under way.
type job struct {
	Job
	checking bool // only the names of imports and exports matter

	mu       sync.Mutex
	scans    map[*Module]*scan
	external bool
}

// A scan holds the imports of one module, in the order in which esbuild asks about them.
type scan struct {
	module  *Module
	imports []*Edge
	parsed  bool
}

// setUp settles esbuild's options, and takes the callbacks of the project's plugins.
func (g *Graph) setUp() []api.Message {
	root := g.pages.Config.Root
	options := g.pages.BuildOptions()
	options.Define = merge.Maps(options.Define, map[string]string{"import.meta.hot": hotName, "import.meta.url": "__esvue.url"})
	// Nothing is written there. It lies as deep in the root as its URLs do in the base, for the source maps' sake.
	options.Outdir, options.Outfile = filepath.Join(root, "@esvue", "out"), ""
	options.AbsWorkingDir, options.AbsPaths, options.Metafile = root, 0, false
	options.PublicPath, options.OutExtension = "", nil
	options.EntryNames, options.ChunkNames = "[name]", "chunk-[hash]"
	options.Banner = merge.With(options.Banner, "js", "__esvue.begin();"+options.Banner["js"])
	options.Sourcemap = api.SourceMapExternal

	plugins := options.Plugins
	options.Plugins = []api.Plugin{{Name: "esvue", Setup: func(build api.PluginBuild) {
		g.hooks.collect(build, plugins)
		g.options = *build.InitialOptions // with what the plugins have made of them
		g.options.Plugins = []api.Plugin{{Name: "esvue", Setup: g.connect}}
		g.connect(build)
	}}}
	linker, err := api.Context(withRoots(options, 1))
	if err != nil {
		return err.Errors
	}
	g.linkers[1] = linker
	return nil
}

func withRoots(options api.BuildOptions, count int) api.BuildOptions {
	options.Splitting, options.EntryPoints, options.EntryPointsAdvanced = count > 1, nil, nil
	for i := range count {
		options.EntryPointsAdvanced = append(options.EntryPointsAdvanced, api.EntryPoint{
			InputPath: rootNamespace + ":" + strconv.Itoa(i), OutputPath: strings.TrimSuffix(ScriptName(i), ".js"),
		})
	}
	return options
}

// build runs esbuild for g.job. Its contexts keep parsed modules from one job to the next.
func (g *Graph) build() api.BuildResult {
	count := 1
	if g.job.Apart {
		count = len(g.job.Roots)
	}
	if g.job.checking {
		options := withRoots(g.options, count)
		options.Sourcemap = api.SourceMapNone
		return api.Build(options)
	}
	if g.linkers[count] == nil {
		for other, linker := range g.linkers {
			if other > 1 {
				linker.Dispose()
				delete(g.linkers, other)
			}
		}
		linker, err := api.Context(withRoots(g.options, count))
		if err != nil {
			return api.BuildResult{Errors: err.Errors}
		}
		g.linkers[count] = linker
	}
	return g.linkers[count].Rebuild()
}

// Link loads what a job needs, and bundles it.
func (g *Graph) Link(request Job) *Piece { return g.link(request, false) }

func (g *Graph) link(request Job, checking bool) *Piece {
	g.job = &job{Job: request, checking: checking, scans: map[*Module]*scan{}}
	defer func() { g.job = nil }()
	result := g.build()
	// Vue's plugin can place a problem in a component's source only if it has loaded that in this pass.
	if g.reloadBlamed(result.Errors) {
		g.job.scans = map[*Module]*scan{}
		result = g.build()
	}
	g.hooks.end(&result)
	for i, problem := range result.Errors {
		// esbuild says this of every error that a plugin gives, and may name a module of our own.
		result.Errors[i].Notes = slices.DeleteFunc(problem.Notes, func(note api.Note) bool { return strings.HasSuffix(note.Text, "was triggered by this import") })
		result.Errors[i].PluginName = ""
	}

	piece := &Piece{Errors: result.Errors, Warnings: result.Warnings, IsModule: g.job.external, versions: map[*Module]string{}}
	for m, scan := range g.job.scans {
		piece.versions[m] = m.Hash
		if !checking && (scan.parsed || len(result.Errors) == 0) {
			g.setImports(m, scan.imports)
		}
	}
	if len(piece.Errors) > 0 {
		return piece
	}
	piece.Files = map[string][]byte{}
	for _, file := range result.OutputFiles {
		piece.Files[filepath.Base(file.Path)] = file.Contents
	}
	piece.IsModule = piece.IsModule || bytes.Contains(piece.Files[ScriptName(0)], []byte("import.meta"))
	return piece
}

// reloadBlamed makes stale the components from earlier passes that errors lie in, and reports whether there are any.
func (g *Graph) reloadBlamed(errors []api.Message) (found bool) {
	for _, problem := range errors {
		if problem.Location == nil {
			continue
		}
		if m := g.modules[problem.Location.File]; m != nil && m.Kind == Component && m.pass != g.pass {
			m.stale, found = true, true
		}
	}
	return found
}

// Modules lists the modules in a piece, in no order.
func (p *Piece) Modules() []*Module {
	modules := make([]*Module, 0, len(p.versions))
	for m := range p.versions {
		modules = append(modules, m)
	}
	return modules
}

// IsCurrent reports whether linking a piece's job again would give the same.
func (g *Graph) IsCurrent(p *Piece) bool {
	modules := p.Modules()
	g.Refresh(modules)
	return len(p.Errors) == 0 && !slices.ContainsFunc(modules, func(m *Module) bool { return m.Hash != p.versions[m] || m.IsBroken() })
}

// mostChecked is how many modules of packages Check follows "export *" into. That takes in Vue's runtime.
const mostChecked = 8

// Check finds the names that some modules import and that are not exported. Linking cannot, for what a page already has.
func (g *Graph) Check(modules []*Module) []api.Message {
	if len(modules) == 0 {
		return nil
	}
	seen, fromPackages := map[*Module]bool{}, 0
	var follow func(*Module)
	follow = func(m *Module) {
		for _, e := range m.Imports {
			if e.To == nil || e.isLazy() || seen[e.To] || m.InPackage && fromPackages >= mostChecked {
				continue
			}
			if m.InPackage {
				fromPackages++
			}
			if seen[e.To] = true; strings.Contains(e.To.code(), "export *") {
				follow(e.To)
			}
		}
	}
	for _, m := range modules {
		seen[m] = true
		follow(m)
	}
	return g.link(Job{Roots: modules, Has: func(m *Module) bool { return !seen[m] }}, true).Errors
}

// connect gives esbuild the graph's callbacks.
func (g *Graph) connect(build api.PluginBuild) {
	build.OnResolve(api.OnResolveOptions{Filter: "^"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) { return g.onResolve(args), nil })
	build.OnLoad(api.OnLoadOptions{Filter: "^"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) { return g.onLoad(args), nil })
}

func (g *Graph) onResolve(args api.OnResolveArgs) api.OnResolveResult {
	from, isScanned := args.PluginData.(*scan)
	switch {
	case args.Kind == api.ResolveEntryPoint && strings.HasPrefix(args.Path, rootNamespace+":"):
		return api.OnResolveResult{Namespace: rootNamespace, Path: args.Path[len(rootNamespace)+1:]}
	case args.Namespace == rootNamespace:
		place, _ := strconv.Atoi(args.Path) // written by generate
		return g.job.Roots[place].address()
	case args.Namespace == importNamespace:
		return api.OnResolveResult{Namespace: registryNamespace, Path: args.Importer}
	case !isScanned:
		return g.hooks.resolve(args) // a plugin's own question
	case args.Path == selfSpecifier:
		from.parsed = true
		return from.module.address()
	case args.Path == hotSpecifier:
		return generated(hotNamespace, from.module)
	}

	e := from.module.edges[request{args.Path, args.Kind}]
	if known := e; known == nil || known.broken || dependsOnImporter(known) {
		if e = g.resolveEdge(from.module, args); e.To == nil && !e.result.External && known != nil {
			from.imports = append(from.imports, &Edge{To: known.To, args: e.args, broken: true})
			return e.result
		}
	}
	from.imports = append(from.imports, e)
	switch has := g.job.Has; {
	case e.To == nil:
		g.job.mu.Lock()
		defer g.job.mu.Unlock()
		g.job.external = g.job.external || !e.isLazy()
		return e.result
	case e.isLazy():
		return generated(lazyNamespace, e.To)
	case has == nil || !has(e.To):
		return e.result
	case !e.To.commonJS && (strings.HasSuffix(args.Importer, ".mjs") || strings.HasSuffix(args.Importer, ".mts")):
		// Such a file takes the whole of CommonJS for its default export.
		return generated(importNamespace, e.To)
	}
	return generated(registryNamespace, e.To)
}

func (m *Module) address() api.OnResolveResult {
	return api.OnResolveResult{Namespace: m.args.Namespace, Path: m.args.Path, Suffix: m.args.Suffix}
}

func generated(namespace string, m *Module) api.OnResolveResult {
	return api.OnResolveResult{Namespace: namespace, Path: m.ID + generatedExtension}
}

func (g *Graph) onLoad(args api.OnLoadArgs) api.OnLoadResult {
	if code, ok := g.generate(args.Namespace, args.Path); ok {
		return api.OnLoadResult{Contents: &code}
	}
	args, _ = targetOf(api.OnResolveResult{Path: args.Path, Namespace: args.Namespace, Suffix: args.Suffix, PluginData: args.PluginData}, args.With)
	m := g.add(args)
	g.load(m)
	result := m.result
	from := &scan{module: m}
	g.job.mu.Lock()
	g.job.scans[m] = from
	g.job.mu.Unlock()

	result.PluginData = from
	switch {
	case len(result.Errors) > 0:
		return api.OnLoadResult{Errors: result.Errors}
	case m.Kind != Opaque && !g.job.checking:
		result.Contents = new(m.code() + m.registration())
	}
	return result
}

// generate returns the code of a module in one of the graph's own namespaces.
func (g *Graph) generate(namespace, path string) (code string, ok bool) {
	id := js.Quote(strings.TrimSuffix(path, generatedExtension))
	switch namespace {
	case rootNamespace:
		if g.job.Apart {
			return "import " + js.Quote(path), true
		}
		var imports strings.Builder
		for place := range g.job.Roots {
			imports.WriteString(`import "` + strconv.Itoa(place) + "\"\n")
		}
		return imports.String(), true
	case hotNamespace:
		return "export default __esvue.hot(" + id + ")", true
	case registryNamespace:
		return "module.exports = __esvue.require(" + id + ")", true
	case importNamespace:
		return `export * from "registry"; export default __esvue.require(` + id + ").default", true
	case lazyNamespace:
		// Where nothing takes the result of import(), esbuild only runs the module, and "then" is never called.
		return "await __esvue.load(" + id + "); export const then = (done, fail) => __esvue.load(" + id + ").then(done, fail)", true
	}
	return "", false
}

// Borrowers lists the project's modules in a piece that import others of the project's from the page's registry.
func (p *Piece) Borrowers() []*Module {
	isBorrowed := func(e *Edge) bool {
		_, inPiece := p.versions[e.To]
		return e.To != nil && !inPiece && !e.isLazy() && !e.To.InPackage
	}
	return slices.DeleteFunc(p.Modules(), func(m *Module) bool { return m.InPackage || !slices.ContainsFunc(m.Imports, isBorrowed) })
}
