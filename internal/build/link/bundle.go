package link

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/base/nocopy"
)

// esbuild sees each import() as an external marker, so it neither splits nor wraps anything for it. To have the targets
// in the bundle all the same, the importer gains an import of a keeper:
//
//	import("./a.js")    import("esvue:lazy:0")
//	                    import "esvue:keeper"    →    import * as n0 from "0"; __esvue_keep(0, n0)
//
// esbuild resolves all of a file's imports before it loads any, so the targets are known by then. The one entry point is
// a keeper too, of the entries.
const (
	keeperSpecifier = "esvue:keeper"
	keeperImport    = "\nimport \"" + keeperSpecifier + "\""
	keepFunction    = "__esvue_keep"
	lazyPrefix      = "esvue:lazy:"
)

// KeeperNamespace is where esbuild places a message about a keeper.
const KeeperNamespace = "esvue-keeper"

// A request is an import as it was resolved.
type request struct {
	key    requestKey
	result api.OnResolveResult
	target *Module
}

type requestKey struct {
	kind                  api.ResolveKind
	specifier, attributes string
}

// A bundler runs esbuild, and records what the plugins answer. That record is the module graph. It also answers for
// the plugins in the rare second run, so that they see each module once.
type bundler struct {
	options Options
	entries []Entry

	mutex    sync.Mutex
	modules  map[string]*Module
	keepers  map[string]*Module
	kept     []*request // by the number in markers and keepers
	numbers  map[*Module]int
	resolved map[Entry]*request
	injected []*Module

	// What earlier runs have taught.
	rerun    bool
	answers  map[*Module]map[requestKey]*request
	atEntry  []*request       // the targets that the entry point keeps
	noKeeper map[*Module]bool // esbuild wraps all that a wrapped module imports, so those cannot have one
}

// An origin is the plugin data of a loaded module. It tells the module's imports from a plugin's own calls of Resolve.
type origin struct {
	module *Module
	data   any
}

// skipPlugins is the plugin data that leaves a specifier to esbuild's own resolver.
type skipPlugins struct{}

func newBundler(options Options) *bundler {
	return &bundler{
		options: options, modules: map[string]*Module{}, numbers: map[*Module]int{}, resolved: map[Entry]*request{},
		noKeeper: map[*Module]bool{},
	}
}

// bundle runs esbuild until the output holds every root, which takes one run for all but a few programs.
func (b *bundler) bundle() (*Graph, []*piece, api.BuildResult) {
	for {
		b.entries, b.keepers = b.options.Entries(), map[string]*Module{}
		result := api.Build(b.buildOptions())
		if len(result.Errors) > 0 {
			if !b.learnFromErrors(result.Errors) {
				return nil, nil, result
			}
		} else {
			graph, pieces, err := b.read(result)
			if err != nil {
				result.Errors = []api.Message{{Text: err.Error()}}
			}
			// A wrapped keeper that awaits makes its importer fail to parse.
			if !b.learnFromOutput(pieces) {
				return graph, pieces, result
			}
		}
		b.prepareRerun()
	}
}

func (b *bundler) buildOptions() api.BuildOptions {
	build := b.options.Build
	build.EntryPoints, build.EntryPointsAdvanced, build.Stdin = []string{keeperSpecifier}, nil, nil
	build.Bundle, build.Splitting, build.Format, build.GlobalName = true, false, api.FormatESModule, ""
	build.MinifyWhitespace, build.MinifyIdentifiers, build.LineLimit = false, false, 0
	build.Outfile, build.EntryNames, build.OutExtension = "", bundleName, nil
	build.Outdir = cmp.Or(build.Outdir, "dist")
	build.Banner, build.Footer, build.SourceRoot = nil, nil, ""
	build.Write, build.Metafile = false, false
	build.AbsPaths |= api.CodeAbsPath
	build.Charset = cmp.Or(build.Charset, api.CharsetUTF8)
	build.Supported = maps.Clone(build.Supported)
	if build.Supported == nil {
		build.Supported = map[string]bool{}
	}
	build.Supported["dynamic-import"], build.Supported["import-meta"] = true, true
	if build.LegalComments != api.LegalCommentsNone {
		build.LegalComments = api.LegalCommentsInline
	}
	if build.Sourcemap != api.SourceMapNone {
		build.Sourcemap = api.SourceMapExternal
	}
	build.Plugins = []api.Plugin{{Name: "link", Setup: b.setUpFirst}}
	for _, plugin := range b.options.Build.Plugins {
		build.Plugins = append(build.Plugins, b.observe(plugin))
	}
	build.Plugins = append(build.Plugins, api.Plugin{Name: "link", Setup: b.setUpLast})
	return build
}

const bundleName = "esvue-bundle"

// IsBundledCSS reports whether one of a graph's Files is the CSS that esbuild has bundled itself, or its map.
func IsBundledCSS(path string) bool { return strings.HasPrefix(filepath.Base(path), bundleName+".") }

func (b *bundler) read(result api.BuildResult) (*Graph, []*piece, error) {
	graph := &Graph{options: b.options}
	var sourceMap []byte
	var folder string
	for _, file := range result.OutputFiles {
		switch filepath.Base(file.Path) {
		case bundleName + ".js":
			graph.code = nocopy.String(file.Contents)
		case bundleName + ".js.map":
			sourceMap, folder = file.Contents, filepath.Dir(file.Path)
		default:
			graph.Files = append(graph.Files, file)
		}
	}
	if sourceMap != nil {
		var err error
		if graph.mapping, err = readMapping(sourceMap, graph.code, folder); err != nil {
			return nil, nil, err
		}
	}
	if b.options.Loaded != nil {
		if err := b.options.Loaded(); err != nil {
			return nil, nil, err
		}
	}
	for _, m := range b.modules {
		if b.options.Describe != nil {
			m.Traits = b.options.Describe(m)
		}
		m.External = m.External && !m.Style
		m.SideEffects = m.SideEffects && !m.NoSideEffects
	}
	pieces, err := cut(graph, b.modulesByComment())
	return graph, pieces, err
}

// modulesByComment finds modules by the path comments of esbuild, which mention attributes only where they must.
func (b *bundler) modulesByComment() map[string]*Module {
	named := maps.Clone(b.modules)
	maps.Copy(named, b.keepers)
	for name, m := range b.modules {
		if plain := moduleName(m.Path, m.Namespace, m.Suffix); plain != name && !m.External && named[plain] == nil {
			named[plain] = m
		}
	}
	return named
}

// learnFromErrors reports whether the errors may be the keepers' doing: they make what an import() awaits look
// awaited by its importer, which then cannot be required.
func (b *bundler) learnFromErrors(errors []api.Message) (again bool) {
	if !slices.ContainsFunc(errors, func(message api.Message) bool { return strings.Contains(message.Text, "top-level await") }) {
		return false
	}
	for _, keeper := range b.keepers {
		if keeper.owner != nil {
			b.withdrawKeeper(keeper.owner)
			again = true
		}
	}
	return again
}

func (b *bundler) withdrawKeeper(importer *Module) {
	b.noKeeper[importer] = true
	b.atEntry = append(b.atEntry, importer.lazyRequests()...)
}

// learnFromOutput reports whether something is missing from the output, and notes what.
func (b *bundler) learnFromOutput(pieces []*piece) (again bool) {
	isKept := map[int]bool{}
	for _, piece := range pieces {
		for _, call := range piece.keeps {
			isKept[call.number] = true
		}
		if len(piece.keeps) > 0 && slices.ContainsFunc(piece.parts, func(p *part) bool { return p.is(shapeESMWrapper) }) {
			b.withdrawKeeper(piece.module.owner)
			again = true
		}
	}
	keep := func(number int) {
		if !isKept[number] {
			isKept[number], again = true, true
			b.atEntry = append(b.atEntry, b.kept[number])
		}
	}
	for _, piece := range pieces {
		for _, site := range piece.sites {
			keep(site.number)
		}
		if b.options.NameExports && piece.module.source != nil {
			keep(b.number(piece.module.request()))
		}
	}
	return again || len(b.options.Entries()) > len(b.entries)
}

// request returns an import that leads to a loaded module.
func (m *Module) request() *request {
	result := api.OnResolveResult{Path: m.Path, Namespace: m.Namespace, Suffix: m.Suffix}
	if !m.SideEffects {
		result.SideEffects = api.SideEffectsFalse
	}
	return &request{key: requestKey{attributes: m.attributes}, result: result, target: m}
}

func (m *Module) lazyRequests() []*request {
	var lazy []*request
	for _, r := range m.requests {
		if r.key.kind == api.ResolveJSDynamicImport && !r.target.External {
			lazy = append(lazy, r)
		}
	}
	return lazy
}

func (b *bundler) prepareRerun() {
	b.rerun, b.answers = true, map[*Module]map[requestKey]*request{}
	for _, m := range b.modules {
		b.answers[m] = map[requestKey]*request{}
		for _, r := range m.requests {
			b.answers[m][r.key] = r
		}
	}
	slices.SortStableFunc(b.atEntry, func(x, y *request) int { return strings.Compare(x.target.name, y.target.name) })
}

// setUpFirst answers for keepers, and for what an earlier run has recorded.
func (b *bundler) setUpFirst(build api.PluginBuild) {
	filter := "^" + keeperSpecifier + "$"
	if b.rerun {
		filter = "^"
	}
	build.OnResolve(api.OnResolveOptions{Filter: "^", Namespace: KeeperNamespace}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		number, err := strconv.Atoi(args.Path)
		b.mutex.Lock()
		defer b.mutex.Unlock()
		result := b.kept[number].result
		if result.Warnings = nil; b.kept[number].target.SideEffects {
			result.SideEffects = api.SideEffectsTrue
		}
		return result, err
	})
	build.OnResolve(api.OnResolveOptions{Filter: filter}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		from, _ := args.PluginData.(origin)
		if args.Path == keeperSpecifier {
			return b.resolveKeeper(from.module), nil
		}
		if r := b.answers[from.module][keyOf(args)]; r != nil {
			return b.answer(r), nil
		}
		return api.OnResolveResult{}, nil
	})
	build.OnLoad(api.OnLoadOptions{Filter: "^", Namespace: KeeperNamespace}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		if importer := args.PluginData.(*Module); importer != nil {
			return b.keeperOf(importer.lazyRequests(), ""), nil
		}
		return b.loadEntries(build), nil
	})
	if b.rerun {
		build.OnLoad(api.OnLoadOptions{Filter: "^"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			if m := b.moduleOf(args); m.source != nil {
				return b.withKeeper(m), nil
			}
			return api.OnLoadResult{}, nil
		})
	}
}

func (b *bundler) resolveKeeper(importer *Module) api.OnResolveResult {
	keeper := &Module{Path: "entries", Namespace: KeeperNamespace, owner: importer}
	if importer != nil {
		keeper.Path = strconv.Quote(importer.name)
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.keepers[moduleName(keeper.Path, KeeperNamespace, "")] = keeper
	return api.OnResolveResult{Path: keeper.Path, Namespace: KeeperNamespace, PluginData: importer}
}

func (b *bundler) loadEntries(build api.PluginBuild) api.OnLoadResult {
	var requests []*request
	var errors []api.Message
	var bare strings.Builder
	for _, entry := range b.entries {
		if b.resolved[entry] == nil {
			options := api.ResolveOptions{Kind: api.ResolveEntryPoint, ResolveDir: b.options.Build.AbsWorkingDir, Importer: entry.Importer}
			if filepath.IsAbs(entry.Importer) {
				options.ResolveDir = filepath.Dir(entry.Importer)
			}
			found := build.Resolve(entry.Specifier, options)
			if found.External {
				found.Errors = append(found.Errors, api.Message{Text: fmt.Sprintf("The entry %q cannot be external", entry.Specifier)})
			}
			if len(found.Errors) > 0 {
				errors = append(errors, found.Errors...)
				continue
			}
			found.SideEffects = true
			b.resolved[entry] = b.record(nil, requestKey{}, resultOf(found))
		}
		if entry.Signature == NoExports {
			// To give it a namespace, esbuild would wrap a script that has neither imports nor exports.
			fmt.Fprintf(&bare, "import \"%d\"\n", b.number(b.resolved[entry]))
		} else {
			requests = append(requests, b.resolved[entry])
		}
	}
	// A mention keeps esbuild from giving a variable the name of a global that rendering may add.
	result := b.keeperOf(append(requests, b.atEntry...), bare.String()+keepFunction+"("+strings.Join(renderedGlobals, ", ")+")")
	result.Errors = errors
	return result
}

func (b *bundler) keeperOf(requests []*request, code string) api.OnLoadResult {
	var keeper strings.Builder
	for i, r := range requests {
		fmt.Fprintf(&keeper, "import * as __esvue_n%[1]d from \"%[2]d\"%[3]s\n%[4]s(%[2]d, __esvue_n%[1]d)\n", i, b.number(r), r.key.attributes, keepFunction)
	}
	code = keeper.String() + code
	return api.OnLoadResult{Contents: &code, Loader: api.LoaderJS}
}

func (b *bundler) number(r *request) int {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	number, ok := b.numbers[r.target]
	if !ok {
		number = len(b.kept)
		b.numbers[r.target], b.kept = number, append(b.kept, r)
	}
	return number
}
