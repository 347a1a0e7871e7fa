package graph

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/bundler/loaders"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/pipeline"
)

// requiredQuery marks the module that require() gets for a JSON file.
const requiredQuery = "?required"

// content is what one load made of a module.
type content struct {
	result    api.OnLoadResult
	version   Version // of its code alone
	component string  // its id in Vue's runtime
	commonJS  bool
	pass      int // the one in which it was loaded
}

func (c *content) code() string {
	if c.result.Contents == nil {
		return ""
	}
	return *c.result.Contents
}

// load takes a stale module through the pipeline. Loads of different modules may run at once.
func (g *Graph) load(m *Module) {
	m.loading.Lock()
	defer m.loading.Unlock()
	if !m.stale {
		return
	}
	g.mu.Lock()
	args := m.args
	g.mu.Unlock()

	next := content{result: g.hooks.load(args), pass: g.pass}
	n := g.stages.take(args)
	files, dirs := next.result.WatchFiles, next.result.WatchDirs
	next.result.WatchFiles, next.result.WatchDirs = nil, nil // esbuild would read each, watching or not
	if args.Namespace == "file" {
		files = append(slices.Clip(files), args.Path)
	}
	g.mu.Lock()
	g.addReader(m, files, dirs)
	if !m.loaded {
		g.news[m] = true
	}
	g.mu.Unlock()

	m.stale = false
	if len(next.result.Errors) > 0 {
		m.result.Errors, m.pass = next.result.Errors, g.pass // what it was still says how pages take its next version
		return
	}
	m.Kind = g.describe(m, &next, n)
	if m.loaded && !m.InPackage && next.version != m.version && m.Kind != Sheet {
		m.Relinked = m.Relinked || relinks(&m.content, &next)
	}
	m.content, m.loaded = next, true
	m.setVersion()
}

// describe fills in what follows from a load's result.
func (g *Graph) describe(m *Module, c *content, n note) Kind {
	if c.result.Loader == api.LoaderJSON {
		format := api.FormatESModule
		if m.args.Suffix == requiredQuery {
			format = api.FormatCommonJS
		}
		// After an error it stays as it is, for esbuild to report with the file's name.
		if module := api.Transform(c.code(), api.TransformOptions{Loader: api.LoaderJSON, Format: format}); len(module.Errors) == 0 {
			c.result.Contents, c.result.Loader = new(string(module.Code)), api.LoaderJS
		}
	}
	if c.result.Contents != nil && c.result.Loader == api.LoaderNone {
		c.result.Loader = api.LoaderJS
	}
	if c.result.Contents == nil || !loaders.IsScript(c.result.Loader) {
		c.version.Hash = hash(fmt.Sprint(stampOf(m.args.Path), c.code()))
		return Opaque
	}
	if m.InPackage {
		g.keepDevelopmentBuild(c)
	}
	if m.args.Namespace == "file" && n.pluginID != "" {
		m.PluginID = n.pluginID
	}
	if n.component != "" {
		c.version, c.component = n.Version, n.component
		return Component
	}
	c.version.Hash = hash(c.code())
	if _, rest, isSheet := cutSheet(c.code()); isSheet {
		c.version.Shape = hash(rest)
		return Sheet
	}
	c.commonJS = isCommonJS(m, c)
	return Script
}

// keepDevelopmentBuild keeps a definition of NODE_ENV from a package, as Vite does. Vue has no hot updates in production.
func (g *Graph) keepDevelopmentBuild(c *content) {
	const name, development = "process.env.NODE_ENV", `"development"`
	if config := g.pages.Config; config.Esbuild.Define[name] != development && !config.Production {
		c.result.Contents = new(strings.ReplaceAll(c.code(), name+" ", development+strings.Repeat(" ", len(name)-len(development)+1)))
	}
}

// setVersion tells apart the same code with imports that lead elsewhere.
func (m *Module) setVersion() {
	m.Version = m.version
	if m.redirects > 0 {
		m.Hash += "." + strconv.Itoa(m.redirects)
		if m.Shape != "" {
			m.Shape += "." + strconv.Itoa(m.redirects)
		}
	}
}

// isCommonJS finds the scripts whose exports an added import statement would take away.
func isCommonJS(m *Module, c *content) bool {
	code := c.code()
	if extension := filepath.Ext(m.args.Path); extension == ".mjs" || extension == ".mts" || !strings.Contains(code, "exports") {
		return false
	}
	if program := c.parse(); program != nil && slices.ContainsFunc(program.List, isImportOrExport) {
		return false
	}
	if m.InPackage {
		return true
	}
	// Only CommonJS gets a wrapper when it is turned into an ES module.
	module := api.Transform(code, api.TransformOptions{Loader: c.result.Loader, Format: api.FormatESModule})
	return strings.Contains(string(module.Code), "\nexport default require_stdin();")
}

// registration returns the statements that enter a module in the page's registry. They follow its code, so that its
// source map stays valid.
func (m *Module) registration() string {
	id := js.Quote(m.ID)
	// The line break ends a comment, and the semicolon a statement, that the file leaves open.
	if m.commonJS {
		return "\n;__esvue.ranCommonJS(" + id + `, module.exports, "` + m.Hash + `");` + "\n"
	}
	text := "\n;import * as __esvue_self from " + js.Quote(selfSpecifier) + ";"
	if code := m.code(); strings.Contains(code, "import.meta") && strings.Contains(code, ".hot") {
		text += "import " + hotName + " from " + js.Quote(hotSpecifier) + ";"
	}
	return text + "__esvue.ran(" + id + `, __esvue_self, "` + m.Hash + `", "` + m.Shape + `", ` + js.Quote(m.component) + ");\n"
}

// Refresh loads again those of some modules that are stale.
func (g *Graph) Refresh(modules []*Module) {
	// A block is made from what its component was compiled to.
	var components []*Module
	for _, m := range modules {
		if m.stale && m.Kind == Component {
			components = append(components, m)
		}
	}
	g.loadAll(components)
	for _, m := range components {
		g.renewBlocks(m)
	}
	g.loadAll(modules)
}

func (g *Graph) loadAll(modules []*Module) {
	var loads sync.WaitGroup
	for _, m := range modules {
		if m.stale {
			loads.Go(func() { g.load(m) })
		}
	}
	loads.Wait()
}

// dependsOnImporter reports whether an edit of an import's module may change what the same specifier leads to: one of a
// component's blocks, or the part of a package's index that the module takes.
func dependsOnImporter(e *Edge) bool {
	return isBlock(e.args.Path) || pipeline.IsView(e.To.args.Suffix)
}

func isBlock(specifier string) bool { return strings.Contains(specifier, "?vue&type=") }

// renewBlocks hands a component's new compilation to the blocks that it had. They stay as they are while it has errors.
func (g *Graph) renewBlocks(component *Module) {
	for _, e := range component.Imports {
		switch {
		case e.To == nil || !isBlock(e.args.Path):
		case len(component.result.Errors) > 0:
			e.To.stale = false
		default:
			g.resolveEdge(component, e.args)
			e.To.stale = e.To.stale || e.To.File() == component.File()
		}
	}
}

// resolveEdge asks the plugins where an import leads.
func (g *Graph) resolveEdge(importer *Module, args api.OnResolveArgs) *Edge {
	args.PluginData = importer.result.PluginData
	e := &Edge{args: args, result: g.hooks.resolve(args)}
	e.args.PluginData = nil
	// require() gets JSON as it is, and import an ES module that is made of it.
	if args.Kind == api.ResolveJSRequireCall && strings.HasSuffix(e.result.Path, ".json") && e.result.Suffix == "" && !e.result.External {
		e.result.Suffix = requiredQuery
	}
	if target, ok := targetOf(e.result, args.With); ok {
		e.To = g.add(target)
	}
	e.result.PluginData, e.result.WatchFiles, e.result.WatchDirs = nil, nil, nil
	return e
}

// resolveAgain finds the imports that lead elsewhere, or nowhere, since files have come or gone.
func (g *Graph) resolveAgain(m *Module) (imports []*Edge, redirected bool) {
	imports = slices.Clone(m.Imports)
	for i, e := range imports {
		if e.To == nil || dependsOnImporter(e) || m.InPackage && e.To.InPackage {
			continue
		}
		if now := g.resolveEdge(m, e.args); now.To != nil {
			imports[i], redirected = now, redirected || now.To != e.To
		} else {
			imports[i] = &Edge{To: e.To, args: e.args, broken: true}
		}
	}
	return imports, redirected
}
