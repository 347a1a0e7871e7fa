package app

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
)

const smallLibrary = `
-- package.json --
{ "name": "@scope/tally", "type": "module" }
-- node_modules/unit/package.json --
{ "name": "unit", "version": "1.2.3", "license": "MIT" }
-- node_modules/unit/LICENSE --
Use it freely.
-- node_modules/unit/index.js --
exports.unit = "knots"
-- src/index.js --
import { unit } from "unit"
import "./look.css"
export { count, add } from "./state/count.js"
export const label = () => import("./label.js").then(module => module.default + " " + unit)
export default process.env.NODE_ENV
-- src/state/count.js --
export let count = 0
export const add = () => count++
-- src/label.js --
export default "lazy"
-- src/look.css --
p { background: url(./dot.png) }
-- src/dot.png --
dot
`

// useLibrary is JavaScript that prints what the library of smallLibrary does.
const useLibrary = `const use = async library => (library.add(), console.log(library.count, await library.label(), library.default));`

func TestLibraryFormats(t *testing.T) {
	t.Parallel()
	root := testkit.Dir(t, smallLibrary)
	result := mustBuild(t, Options{
		Root: root, Entries: []string{"src/index.js"}, External: []string{"unit"}, Globals: map[string]string{"unit": "Units.sea"},
		Library: &Library{Name: "Kit.Tally", Formats: []string{"es", "cjs", "umd", "iife"}},
	})
	wantEqual(t, namesOf(result), "label-#.cjs label-#.js tally.cjs tally.css tally.iife.js tally.js tally.umd.cjs")
	if css := contentsOf(t, result, "tally.css"); !strings.Contains(css, "data:image/png") {
		t.Errorf("the image is not inlined in %s", css)
	}
	testkit.Write(t, root, "use.cjs", useLibrary+`
process.env.NODE_ENV = "the user's"
function asScript(file) {
  const window = { Units: { sea: require("unit") }, process }
  require("vm").runInNewContext(require("fs").readFileSync(file, "utf8"), window)
  return window.Kit.Tally
}
import("./dist/tally.js").then(async es => {
  for (const library of [es, require("./dist/tally.cjs"), require("./dist/tally.umd.cjs"), asScript("dist/tally.umd.cjs"), asScript("dist/tally.iife.js")]) await use(library)
})`)
	wantEqual(t, strings.TrimSpace(testkit.Node(t, root, "use.cjs")), strings.TrimSpace(strings.Repeat("1 lazy knots the user's\n", 5)))
}

func TestPreserveModules(t *testing.T) {
	t.Parallel()
	root := testkit.Dir(t, smallLibrary)
	result := mustBuild(t, Options{Root: root, Entries: []string{"src/index.js"}, External: []string{"unit"}, PreserveModules: true, Library: &Library{Formats: []string{"es", "cjs"}}})
	wantEqual(t, namesOf(result), "index.cjs index.js label.cjs label.js state/count.cjs state/count.js tally.css")
	testkit.Write(t, root, "use.js", useLibrary+`
process.env.NODE_ENV = "set"
const { add } = await import("./dist/state/count.js")
add()
await use(await import("./dist/index.js"))
await use((await import("./dist/index.cjs"))["module.exports"])`)
	wantEqual(t, strings.TrimSpace(testkit.Node(t, root, "use.js")), "2 lazy knots set\n1 lazy knots set")
}

func TestServerBuilds(t *testing.T) {
	t.Parallel()
	root := testkit.Dir(t, smallLibrary)
	options := Options{Root: root, Entries: []string{"src/index.js"}, SSR: true}
	if code := contentsOf(t, mustBuild(t, options), "index.js"); !strings.Contains(code, `from "unit"`) {
		t.Errorf("the package is not left to Node in %s", code)
	}
	options.SSRNoExternal, options.License = []string{"un*"}, DefaultLicense
	result := mustBuild(t, options)
	if code := contentsOf(t, result, "index.js"); !strings.Contains(code, "knots") {
		t.Errorf("the package is not bundled in %s", code)
	}
	if text := contentsOf(t, result, DefaultLicense); !strings.HasSuffix(text, "## unit - 1.2.3 (MIT)\n\nUse it freely.\n") {
		t.Errorf("the licenses are %s", text)
	}
}

func TestSSRManifestAndMetafile(t *testing.T) {
	t.Parallel()
	result := mustBuild(t, Options{Root: fixture(t, "lazy"), Base: "/app/", SSRManifest: DefaultSSRManifest, Metafile: "meta.json", NoWrite: true})
	var manifest map[string][]string
	if err := json.Unmarshal([]byte(withoutHashes(contentsOf(t, result, DefaultSSRManifest))), &manifest); err != nil {
		t.Fatal(err)
	}
	wantEqual(t, strings.Join(manifest["one.js"], " "), "/app/assets/one-#.js /app/assets/lazy-#.css /app/assets/one-#.css")

	var meta struct {
		Outputs map[string]struct{ Bytes int }
	}
	if err := json.Unmarshal([]byte(result.Metafile), &meta); err != nil {
		t.Fatal(err)
	}
	for _, file := range result.Files {
		if got := meta.Outputs["dist/"+file.Path].Bytes; got != len(file.Contents) {
			t.Errorf("the metafile gives %s %d bytes, and it has %d", file.Path, got, len(file.Contents))
		}
	}
}

func TestOutputHooks(t *testing.T) {
	t.Parallel()
	testkit.Program(t, "node")
	root := testkit.Dir(t, `
-- vite.config.mjs --
import path from 'node:path'
const facts = []
let extra, note, css
const plugin = {
  name: 'facts',
  configResolved(config) { css = config.plugins.find(other => other.name === 'vite:css-post') },
  outputOptions: options => ({ ...options, chunkFileNames: ({ moduleIds }) => (moduleIds.some(id => id.endsWith('/vendor.js')) ? 'lib/[name].js' : '[name]-[hash].js') }),
  buildStart() {
    extra = this.emitFile({ type: 'chunk', id: path.resolve('extra.js'), name: 'extra' })
    note = this.emitFile({ type: 'asset', name: 'note.txt', source: 'noted' })
  },
  resolveDynamicImport: specifier => (specifier === 'the-lazy-one' ? path.resolve('lazy.js') : null),
  transform: code => code.replace('NOTE', 'import.meta.ROLLUP_FILE_URL_' + note),
  moduleParsed: ({ id, importedIds }) => void (id.endsWith('/main.js') && facts.push(importedIds.map(other => path.basename(other)).join())),
  banner: chunk => '/*! ' + chunk.name + ' */',
  renderChunk(code, chunk) {
    if (chunk.name !== 'lazy') return
    css.transform('p { order: 3 }', '/added.css')
    chunk.modules['/added.css'] = {}
    return { code: code.replace('PLACE', chunk.name), map: null }
  },
  generateBundle(_, bundle) {
    const lazy = Object.values(bundle).find(file => file.name === 'lazy')
    facts.push(lazy.exports.join(), Object.values(lazy.modules).some(module => module.code?.includes('PLACE')), lazy.map.sources.join(), this.getFileName(extra) in bundle)
    this.emitFile({ type: 'asset', fileName: 'facts.txt', source: facts.join(' ') })
  },
}
export default { plugins: [plugin], build: { sourcemap: true, rolldownOptions: { output: { manualChunks: id => id.endsWith('/vendor.js') && 'vendor' } } } }
-- index.html --
<p></p><script type="module" src="/main.js"></script>
-- main.js --
import './polyfill.js'
import { seen } from './vendor.js'
const [lazy, note] = await Promise.all([import('the-lazy-one'), fetch(NOTE).then(response => response.text())])
document.querySelector('p').textContent = [seen, Object.keys(lazy), lazy.place, note].join()
-- polyfill.js --
window.filled = 'filled first'
-- vendor.js --
export const seen = window.filled
-- lazy.js --
export const place = 'PLACE'
-- extra.js --
console.log('extra')
`)
	result := mustBuild(t, Options{Root: root})
	wantEqual(t, contentsOf(t, result, "facts.txt"), "polyfill.js,vendor.js place true ../lazy.js true")
	if code := contentsOf(t, result, "lib/vendor.js"); !strings.HasPrefix(code, "/*! vendor */\n") {
		t.Errorf("the banner is missing from %s", code)
	}
	page := testkit.Open(t, testkit.Serve(t, result.Outdir)+"/")
	page.WantText("p", "filled first,place,lazy,noted")
	page.WantStyle("p", "order", "3")
	page.WantNoProblems()
}
