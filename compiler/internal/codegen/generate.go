// Package codegen prints the JavaScript that the vnode and SSR back ends leave in a tree.
package codegen

import (
	"cmp"
	"strconv"
	"sync"

	"github.com/esvue/esvue/compiler/internal/core"
	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/text/sourcemap"
)

// Generate writes the hoists and the function's body first, since only then is it known what they import.
func Generate(ast *core.AST, opts *core.Options) core.Result {
	g := generators.Get().(*generator)
	defer g.release()
	g.File, g.ast, g.opts, g.helpers, g.limit = ast.File, ast, opts, ast.Helpers, core.CodeLimit(ast.File)
	if ast.Root.Codegen == nil {
		g.Fail(&core.ErrNotReady, diag.Span{})
		return core.Result{AST: ast, Diagnostics: g.Diagnostics}
	}
	g.writeHoists()
	hoists := piece{0, len(g.out), g.mappings}
	g.writeBody()
	body := piece{hoists.end, len(g.out), g.mappings[len(hoists.mappings):]}
	if len(g.out) > core.CodeLimit(ast.File) {
		g.Fail(&core.ErrLimit, ast.Root.Span, core.TooMuchCode)
	}
	if g.Diagnostics.HasErrors() {
		return core.Result{AST: ast, Diagnostics: g.Diagnostics}
	}

	start, firstMapping := len(g.out), len(g.mappings)
	g.writeImports()
	g.copy(hoists, start)
	preamble := len(g.out) - start
	if opts.Inline {
		firstMapping = len(g.mappings)
		g.writeFunction(body, start+preamble)
	} else {
		g.writeFunction(body, start)
		preamble = 0
	}
	text := string(g.out[start:])
	mappings := append([]core.Mapping(nil), g.mappings[firstMapping:]...)
	return core.Result{Preamble: text[:preamble], Code: text[preamble:], AST: ast, Mappings: mappings, Helpers: g.helpers}
}

// generators keep their buffers. They are no part of a tree's arena, which is not recycled once a user has seen it.
var generators = sync.Pool{New: func() any { return new(generator) }}

func (g *generator) release() {
	if cap(g.out) <= core.MaxKeptBytes {
		*g = generator{out: g.out[:0], mappings: g.mappings[:0]}
		generators.Put(g)
	}
}

// A piece is out[start:end], with its mappings as they are there.
type piece struct {
	start, end int
	mappings   []core.Mapping
}

// copy writes a piece again, in a text that starts at out[origin].
func (g *generator) copy(p piece, origin int) {
	g.mappings = sourcemap.Append(g.mappings, p.mappings, len(g.out)-origin-p.start)
	g.out = append(g.out, g.out[p.start:p.end]...)
}

func (g *generator) writeHoists() {
	g.pure = true
	for i, hoist := range g.ast.Hoists {
		g.write("const _hoisted_")
		g.out = strconv.AppendInt(g.out, int64(i+1), 10)
		g.write(" = ")
		g.writeExpr(hoist)
		g.write("\n")
	}
	g.pure = false
}

func (g *generator) writeBody() {
	g.depth = 1
	for _, tag := range g.ast.Components {
		g.writeResolved("_component_", tag, core.HelperResolveComponent)
	}
	for _, name := range g.ast.Directives {
		g.writeResolved("_directive_", name, core.HelperResolveDirective)
	}
	for _, name := range g.ast.Filters {
		g.writeResolved("_filter_", name, core.HelperResolveFilter)
	}
	for i := range g.ast.Temps {
		if i == 0 {
			g.newline()
			g.write("let _temp0")
		} else {
			g.write(", _temp" + strconv.Itoa(i))
		}
	}
	if root := g.ast.Root.Codegen; root.Kind == core.BlockStatement {
		g.writeStatements(root)
	} else {
		g.newline()
		g.write("return ")
		g.writeExpr(root)
	}
}

func (g *generator) writeResolved(prefix, name string, resolver core.Helper) {
	a := g.ast.Arena
	g.newline()
	g.write("const ")
	g.write(a.AssetID(prefix, name))
	g.write(" = ")
	g.write(g.helpers.Use(resolver))
	g.write("(")
	g.out = js.AppendQuoted(g.out, name)
	if resolver == core.HelperResolveComponent && g.ast.SelfName != "" && a.Capitalized("", a.Camelize(name)) == g.ast.SelfName {
		g.write(", true")
	}
	g.write(")")
}

func (g *generator) writeImports() {
	runtime := js.Quote(cmp.Or(g.opts.RuntimeModule, "vue"))
	server := ""
	if g.opts.SSR {
		server = js.Quote(cmp.Or(g.opts.SSRRuntimeModule, "vue/server-renderer"))
	}
	switch {
	case g.opts.Module:
		g.writeHelpers(false, "import { ", " as ", " } from ", runtime)
		g.writeHelpers(true, "import { ", " as ", " } from ", server)
	case g.opts.SSR:
		g.writeHelpers(false, "const { ", ": ", " } = ", "require("+runtime+")")
		g.writeHelpers(true, "const { ", ": ", " } = ", "require("+server+")")
	default:
		g.write("const _Vue = " + cmp.Or(g.opts.RuntimeGlobal, "Vue") + "\n")
		g.writeHelpers(false, "const { ", ": ", " } = ", "_Vue")
	}
	for i, path := range g.ast.Imports {
		g.write("import _imports_" + strconv.Itoa(i) + " from ")
		g.out = append(js.AppendQuoted(g.out, path), '\n')
	}
}

// writeHelpers declares the helpers of the runtime, or those of the server renderer, if any are used.
func (g *generator) writeHelpers(server bool, opening, as, closing, from string) {
	start := len(g.out)
	add := func(local string) {
		g.write(opening)
		g.write(local[1:])
		g.write(as)
		g.write(local)
		opening = ", "
	}
	first, end := core.HelperFragment, core.HelperSSRInterpolate
	if server {
		first, end = core.HelperSSRInterpolate, core.HelperEnd
	}
	for h := first; h < end; h++ {
		if g.helpers.Has(h) {
			add(h.Local())
		}
	}
	for i := 0; !server && i < len(g.ast.UserHelpers); i++ {
		add("_" + g.ast.UserHelpers[i])
	}
	if len(g.out) > start {
		g.write(closing)
		g.write(from)
		g.write("\n")
	}
}

func (g *generator) writeFunction(body piece, origin int) {
	name, params := "render", "(_ctx, _cache"
	if g.opts.SSR {
		name, params = "ssrRender", "(_ctx, _push, _parent, _attrs"
	}
	switch {
	case g.opts.Inline:
	case !g.opts.Module:
		g.write("\nreturn function " + name)
	case g.opts.FunctionName != "":
		g.write("\nfunction " + g.opts.FunctionName)
	default:
		g.write("\nexport function " + name)
	}
	g.write(params)
	switch {
	case g.opts.Inline:
		g.write(") => {")
	case g.opts.Bindings != nil:
		g.write(", $props, $setup, $data, $options) {")
	default:
		g.write(") {")
	}
	// Inside the with statement the helpers are declared again, or each use would first look in _ctx.
	if !g.opts.Prefixes() {
		g.write(" with (_ctx) {\n  ")
		g.writeHelpers(false, "const { ", ": ", " } = ", "_Vue")
	}
	g.copy(body, origin)
	g.write("\n}")
	if !g.opts.Prefixes() {
		g.write("}")
	}
}
