package app

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin"
)

// printed builds a project's main.js, and returns what that prints under Node.
func printed(t *testing.T, options Options) string {
	t.Helper()
	options.Entries, options.EsbuildFlags = []string{"main.js"}, append(options.EsbuildFlags, "--splitting=false")
	return strings.TrimSpace(testkit.Eval(t, options.Root, contentsOf(t, mustBuild(t, options), "main.js")))
}

// A marker writes its order after each "@" in what it transforms, and has one virtual module.
type marker plugin.Order

func (marker) Name() string            { return "marker" }
func (m marker) Enforce() plugin.Order { return plugin.Order(m) }

func (marker) ResolveID(c plugin.Context, request plugin.Import) (plugin.Resolved, error) {
	switch request.Specifier {
	case "virtual:a":
		return plugin.Resolved{ID: "\x00a.ts"}, nil
	case "moved":
		request.Specifier = "./b.json"
		return c.Resolve(request)
	}
	return plugin.Resolved{}, nil
}

func (marker) Load(_ plugin.Context, module *plugin.Module) (bool, error) {
	if module.ID() != "\x00a.ts" {
		return false, nil
	}
	module.Code = `export default "@" as string`
	return true, nil
}

func (m marker) Transform(_ plugin.Context, module *plugin.Module) error {
	if strings.Contains(module.Code, "refuse") {
		return errors.New("refused")
	}
	mark := map[plugin.Order]string{plugin.Pre: "pre", plugin.Normal: "normal", plugin.Post: "post"}[plugin.Order(m)]
	if strings.Contains(module.Code, "as string") || strings.HasPrefix(module.Code, "{") {
		mark += "(source)"
	}
	module.Code = strings.ReplaceAll(module.Code, "@", " "+mark+"@")
	return nil
}

func TestGoPluginsSeeEveryModuleInOrder(t *testing.T) {
	t.Parallel()
	root := testkit.Dir(t, `
-- main.js --
import a from "virtual:a"
import { b } from "moved"
import c from "./c.txt?raw"
console.log([a, b, c].join("|"))
-- b.json --
{ "b": "@" }
-- c.txt --
@`)
	options := Options{Root: root, Plugins: []plugin.Plugin{marker(plugin.Post), marker(plugin.Normal), marker(plugin.Pre)}}
	wantEqual(t, printed(t, options), "pre(source) normal post@| pre(source) normal post@| pre normal post@")

	testkit.Write(t, root, "c.txt", "refuse")
	options.Entries = []string{"main.js"}
	wantError(t, options, `plugin "marker", in Transform: refused`)
}

func TestAContextStopsABuildThatWaitsForNode(t *testing.T) {
	t.Parallel()
	root := testkit.Dir(t, smallApp+`
-- vite.config.mjs --
export default { plugins: [{ name: 'stuck', transform: () => new Promise(() => setInterval(() => {}, 1000)) }] }
`)
	ctx, stop := context.WithCancel(t.Context())
	result := BuildContext(ctx, Options{Root: root, Plugins: []plugin.Plugin{stopper(stop)}})
	if err := result.Err(); err == nil || err.Error() != context.Canceled.Error() || len(result.Files) > 0 {
		t.Errorf("got %v and %d files", err, len(result.Files))
	}
}

type stopper func()

func (stopper) Name() string { return "stopper" }

func (stop stopper) Transform(plugin.Context, *plugin.Module) error {
	go stop()
	return nil
}

func TestModulesAsViteCompilesThem(t *testing.T) {
	t.Parallel()
	const marked = `
-- main.js --
import all, { name } from "marked"
console.log(typeof all, name)
-- package.json --
{ "type": "module" }
-- node_modules/marked/index.js --
module.exports = require("./inner.js")
-- node_modules/marked/inner.js --
exports.__esModule = true; exports.default = () => {}; exports.name = "n"
`
	for name, test := range map[string]struct{ files, want string }{
		"CommonJS by Node's rules": {marked, "object n"},
		"legacy interop":           {marked + "-- vite.config.js --\nexport default { legacy: { inconsistentCjsInterop: true } }", "function n"},
		"decorator metadata": {`
-- main.js --
import "./a.ts"
-- tsconfig.json --
{ "compilerOptions": { "experimentalDecorators": true, "emitDecoratorMetadata": true } }
-- a.ts --
Reflect.metadata = (key, value) => () => console.log(key, [value].flat().map(type => type === Clock ? "Clock" : type?.name).join())
const mark = (...all: unknown[]) => {}
class Clock {}
interface Shape {}
enum Side { Left = "l" }
@mark export class Alarm {
  @mark hour?: 1 | 2 | null
  constructor(private clock: Clock, shape: Shape, ...sides: Side[]) {}
  async ring(@mark times: number[]) {}
}
`, "design:type Number\ndesign:returntype Promise\ndesign:paramtypes Array\ndesign:type Function\ndesign:paramtypes Clock,Object,String"},
		"class fields by each file's tsconfig": {`
-- main.js --
import a from "./a.ts"
import b from "./new/a.ts"
console.log("x" in new a, "x" in new b)
-- tsconfig.json --
{}
-- a.ts --
export default class { x!: 1 }
-- new/tsconfig.json --
{ "compilerOptions": { "target": "ES2022" } }
-- new/a.ts --
export default class { x!: 1 }
`, "false true"},
		"treeshake.moduleSideEffects": {`
-- main.js --
import {} from "./kept.js"
import {} from "./dropped.js"
-- kept.js --
console.log("kept")
-- dropped.js --
console.log("dropped")
-- vite.config.mjs --
export default { build: { rolldownOptions: { treeshake: { moduleSideEffects: id => !id.endsWith('dropped.js') } } } }
`, "kept"},
		"a missing optional peer": {`
-- main.js --
import { load } from "kit"
load().catch(error => console.log(error.message))
-- node_modules/kit/package.json --
{ "name": "kit", "peerDependenciesMeta": { "extra": { "optional": true } } }
-- node_modules/kit/index.js --
export const load = () => import("extra")
`, `Could not resolve "extra" imported by "kit". Is it installed?`},
		"aliases, resolvers and variables of the config": {`
-- main.js --
import a from "custom/x"
import { sep } from "node:path"
console.log(a, sep, import.meta.env.VITE_A, import.meta.env.BASE_URL)
-- x.js --
export default "x"
-- .env --
VITE_A=$FROM_CONFIG
-- vite.config.mjs --
process.env.FROM_CONFIG = 'set'
export default {
  base: '/app',
  resolve: { alias: [{ find: 'custom', replacement: '.', customResolver(id, importer) { return this.resolve(id, importer) } }, { find: 'node:path', replacement: 'gone' }] },
  build: { rolldownOptions: { external: ['node:path'] } },
}
`, "x / set /app"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wantEqual(t, printed(t, Options{Root: testkit.Dir(t, test.files)}), test.want)
		})
	}
}

func TestWebAssemblyIsAModule(t *testing.T) {
	t.Parallel()
	root := testkit.Dir(t, "-- main.js --\nimport { run } from './a.wasm'; run()\n-- log.js --\nexport const log = console.log")
	// It imports log(i32) from "./log.js", and exports run(), which calls that with 7.
	testkit.Write(t, root, "a.wasm", "\x00asm\x01\x00\x00\x00"+"\x01\x08\x02\x60\x01\x7f\x00\x60\x00\x00"+"\x02\x10\x01\x08./log.js\x03log\x00\x00"+
		"\x03\x02\x01\x01"+"\x07\x07\x01\x03run\x00\x01"+"\x0a\x08\x01\x06\x00\x41\x07\x10\x00\x0b")
	wantEqual(t, printed(t, Options{Root: root}), "7")

	testkit.Write(t, root, "a.wasm", "\x00asm\x01\x00\x00\x00\x02\x7f")
	wantError(t, Options{Root: root, Entries: []string{"main.js"}}, "a.wasm: the file is no WebAssembly module")
}

func TestNodeTransformsInJavaScript(t *testing.T) {
	t.Parallel()
	root := testkit.Project(t, `
-- main.js --
import { createSSRApp } from "vue"
import { renderToString } from "vue/server-renderer"
import App from "./App.vue"
console.log(await renderToString(createSSRApp(App)))
-- App.vue --
<template>
  <p data-test="a" :title="'&lt;'"><kit-button /><i remove>x</i>{{ 1 + 1 }}</p>
</template>
<style scoped>p { top: 0 }</style>
-- button.js --
export default () => "button"
-- vite.config.mjs --
import vue from '@vitejs/plugin-vue'
function transform(node, context) {
  if (node.type === 0) return () => context.components.delete('kit-button') && context.imports.push({ exp: '_component_kit_button', path: '/button.js' })
  if (node.props?.some(prop => prop.name === 'remove')) return context.removeNode()
  node.props &&= node.props.filter(prop => prop.name !== 'data-test')
}
export default { plugins: [vue({ features: { componentIdGenerator: path => path.slice(0, 3) }, template: { compilerOptions: { nodeTransforms: [transform] } } })] }
`)
	wantEqual(t, printed(t, Options{Root: root}), `<p title="&lt;" data-v-App>button2</p>`)
}

func TestPagesTakeANonceAndFurtherAssets(t *testing.T) {
	t.Parallel()
	root := testkit.Dir(t, `
-- index.html --
<head><style>a{}</style></head><x-icon path="a.svg" /><script>import("./b.js")</script><script type="module">console.log(1)</script>
-- a.svg --
<svg/>
-- b.js --
-- vite.config.mjs --
export default { html: { cspNonce: '"N', additionalAssetSources: { 'x-icon': { srcAttributes: ['path'] } } } }
`)
	page := withoutHashes(contentsOf(t, mustBuild(t, Options{Root: root}), "index.html"))
	for _, want := range []string{
		`<meta property="csp-nonce" nonce="&#34;N"><style nonce="&#34;N">`, `<script nonce="&#34;N" type="module"`, `path="data:image/svg+xml`,
		`<script nonce="&#34;N">import("/assets/b-#.js")`,
	} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %s:\n%s", want, page)
		}
	}
}

func TestPostCSSKnowsEachRulesFile(t *testing.T) {
	t.Parallel()
	root := testkit.Project(t, `
-- main.js --
import css from "./a.css?inline"
import names from "./c.module.css"
console.log(css, names)
-- a.css --
@import "./theme/b.css" print;
a { content: file }
-- theme/b.css --
b { content: file; mask: icon }
-- theme/dot.png --
-- c.module.css --
.one { top: 0 }
-- vite.config.mjs --
const Declaration = d => void (d.value = d.value.replace(/^file$/, JSON.stringify(d.source.input.file.split('/').at(-1))).replace(/^icon$/, 'url(./dot.png)'))
export default { css: {
  postcss: { plugins: [{ postcssPlugin: 'files', Declaration }] },
  modules: { localsConvention: name => name.toUpperCase(), generateScopedName: 'x-[local]' },
} }
`)
	wantEqual(t, printed(t, Options{Root: root}), `@media print{b{content:"b.css";mask:url(data:image/png;base64,)}}a{content:"a.css?inline"} { ONE: 'x-one' }`)
}

func TestPluginsKnowAComponentsTypeScriptByItsOwnID(t *testing.T) {
	t.Parallel()
	root := testkit.Project(t, `
-- main.js --
import A from "./A.vue"
console.log(A.name, A.marked)
-- A.vue --
<script lang="ts">export default { name: "__NAME__" as string }</script>
-- vite.config.mjs --
import vue from '@vitejs/plugin-vue'
export default { plugins: [vue(), {
  name: 'scripts', transform: { filter: { id: /\.ts$/ }, handler: code => code.replace('__NAME__', 'named') },
}, {
  name: 'components', transform: (code, id) => id.endsWith('.vue') ? code + '\n_sfc_main.marked = true' : null,
}] }
`)
	wantEqual(t, printed(t, Options{Root: root}), "named true")
}

func TestAStarInTheProjectsPathIsNoGlob(t *testing.T) {
	t.Parallel()
	root := testkit.Dir(t, "-- a*b/vite.config.mjs --\nexport default { define: { A: 1 } }\n-- a*b/main.js --\nconsole.log(A)")
	wantEqual(t, printed(t, Options{Root: root + "/a*b"}), "1")
}
