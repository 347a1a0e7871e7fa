package app

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/bundler/messages"
	"github.com/esvue/esvue/internal/project/paths"
	"github.com/esvue/esvue/internal/testkit"
)

func TestConfigSettings(t *testing.T) {
	root := fixture(t, "config")
	result := mustBuild(t, Options{Root: root})
	wantEqual(t, result.Outdir, filepath.Join(root, "site"))
	wantEqual(t, namesOf(result), "css/main.css index.html js/main.js media/pin.svg")

	page := testkit.Open(t, testkit.Serve(t, result.Outdir)+"/")
	page.WantText("x-facts.my-big-row", `["tide",{"release":"r1","command":"build","secret":6},"staging","by the config",null,"origin/media/pin.svg"]`)
	page.Want("document.title", "Harbour")
	page.WantStyle("x-facts", "text-transform", "uppercase")
	page.WantStyle("x-facts", "margin-left", "7px")
	page.WantStyle("x-facts", "margin-right", "8px")
	page.WantNoProblems()
}

func TestOptionsOverrideConfig(t *testing.T) {
	root := fixture(t, "config")
	result := mustBuild(t, Options{
		Root: root, Outdir: "out", Base: "/mine/", AssetNames: "[name][extname]", Define: map[string]string{"__RELEASE__": `"overridden"`},
	})
	wantEqual(t, result.Outdir, filepath.Join(root, "web", "out"))
	wantEqual(t, namesOf(result), "index.html js/main.js main.css pin.svg")
	if !strings.Contains(contentsOf(t, result, "js/main.js"), "overridden") || !strings.Contains(contentsOf(t, result, "index.html"), "/mine/js/") {
		t.Error("the config's define or base won")
	}
}

func TestConfigForDevelopment(t *testing.T) {
	root := fixture(t, "config")
	project, err := OpenDev(Options{Root: root}, DevStages{})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = project.Close() }()
	server := project.Options().Server
	rewritten, err := server.Proxy[1].Rewrite("/api/users")
	wantEqual(t, fmt.Sprint(server.Port, server.Proxy[0].ChangeOrigin, server.Proxy[1].ChangeOrigin, err)+rewritten, "4100 true false <nil>/users")
	if !slices.Contains(project.ConfigFiles(), filepath.Join(root, "config", "release.ts")) {
		t.Errorf("what the config imports is not among %v", project.ConfigFiles())
	}
}

func TestWhatALoadHookReadsIsWatched(t *testing.T) {
	testkit.Program(t, "node")
	root := testkit.Dir(t, `
-- vite.config.mjs --
import { readFile } from 'node:fs/promises'
export default { plugins: [{ name: 'words', resolveId: id => '\0' + id, load: async id => (id === '\0words' ? await readFile('words.txt', 'utf8') : null) }] }
-- words.txt --
export default 1
`)
	project, err := OpenDev(Options{Root: root}, DevStages{})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = project.Close() }()
	build := project.BuildOptions()
	build.Stdin = &api.StdinOptions{Contents: "import 'words'", ResolveDir: root}
	if err := messages.Error(api.Build(build).Errors); err != nil {
		t.Fatal(err)
	}
	if files, _ := project.Watched(); !slices.Contains(files, filepath.Join(root, "words.txt")) {
		t.Errorf("it is not among %v", files)
	}
}

func TestPluginsStartAgainAfterNodeDies(t *testing.T) {
	testkit.Program(t, "node")
	root := testkit.Dir(t, `
-- vite.config.mjs --
let found
export default { plugins: [
  { name: 'asks', async buildStart() { found = await this.resolve('word') }, load: id => (id === '\0die' ? process.exit(1) : 'alert(' + found.id.length + ')') },
  { name: 'answers', resolveId: id => '\0' + id },
] }
`)
	project, err := OpenDev(Options{Root: root}, DevStages{})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = project.Close() }()
	bundle := func(name string) api.BuildResult {
		build := project.BuildOptions()
		build.Sourcemap, build.Stdin = api.SourceMapNone, &api.StdinOptions{Contents: "import '" + name + "'", ResolveDir: root}
		return api.Build(build)
	}
	if len(bundle("die").Errors) == 0 {
		t.Error("the death was not reported")
	}
	if result := bundle("word"); len(result.Errors) > 0 || !strings.Contains(string(result.OutputFiles[0].Contents), "alert(5)") {
		t.Errorf("got %+v", result)
	}
}

func TestDefinitionsAreOneExpression(t *testing.T) {
	root := testkit.Dir(t, smallApp)
	testkit.Write(t, root, "src/main.js", "console.log(A, B)")
	code := contentsOf(t, mustBuild(t, Options{Root: root, Define: map[string]string{"A": "f() // note", "B": "g(), 2"}}), "assets/index-#.js")
	if !strings.Contains(code, "=f();") || !strings.Contains(code, "=(g(), 2);") {
		t.Errorf("got %s", code)
	}
	for _, unquoted := range []string{"https://example.com", "1.0.0", "a; b"} {
		wantError(t, Options{Root: root, Define: map[string]string{"A": unquoted}}, "Invalid define value")
	}
}

func TestConfigPlugins(t *testing.T) {
	root := fixture(t, "plugins")
	project, err := Open(Options{Root: root})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = project.Close() }()
	result := project.Build()
	if err := result.Err(); err != nil {
		t.Fatal(err)
	}
	if warnings := messages.List(result.Warnings).Error(); !strings.HasPrefix(warnings, "vite.config.js:21:") || !strings.HasSuffix(warnings, `plugin "virtual", in buildStart: starting`) {
		t.Errorf("got the warnings %s", warnings)
	}
	wantEqual(t, testkit.Read(t, root, "log.txt"), "configResolved build dist\nbuildStart\nbuildEnd\ngenerateBundle true\nwriteBundle true")
	wantEqual(t, contentsOf(t, result, "bytes.bin"), "\x00\xff")
	if names := namesOf(result); strings.Contains(names, "unwanted") {
		t.Errorf("a deleted file is among %s", names)
	}
	if files, _ := project.Watched(); !slices.Contains(files, filepath.Join(root, "extra.txt")) {
		t.Errorf("a plugin's file is not among %v", files)
	}

	page := testkit.Open(t, testkit.Serve(t, result.Outdir)+"/")
	page.WantText("p", "first(typed) pre(typed) normal post END,defined,near,ahoy!,Literal,labelled,1")
	page.WantStyle("p", "order", "2")
	page.WantText("i", "a tip")
	page.WantStyle("i", "order", "4")
	page.Want("fetch(document.querySelector('a').href).then(r => r.text())", "chart")
	page.Want("window.appended + document.querySelector('meta[name=entry]').content", `true"index"</head>`)
	page.WantNoProblems()
}

func TestConfigProblems(t *testing.T) {
	testkit.Program(t, "node")
	for config, want := range map[string]string{
		`{ plugins: [{ name: 'late', resolveFileUrl() {} }] }`:           `"late" uses resolveFileUrl, which esvue does not run. To build without it, pass --skip-plugin=late`,
		`{ build: { lib: { entry: 'a.js' } } }`:                          "needs a name for its global variable",
		`{ build: { rollupOptions: { output: { format: 'system' } } } }`: "build.rollupOptions.output.format \"system\" is not supported",
		`[]`:                     "the config must export an object",
		"{\n  base: missing.a }": "vite.config.mjs:2:9: missing is not defined",
		`process.exit(0)`:        "the Node.js process ended unexpectedly",
		`{ resolve: { alias: [{ find: /style/, replacement() { throw new Error('no alias') } }] } }`:                      "vite.config.mjs:1:76: no alias",
		`{ plugins: [{ name: 'lint', transform(code) { if (code.includes('first')) this.error('too loud', 21) } }] }`:     `src/main.js:2:1: plugin "lint", in transform: too loud`,
		`{ plugins: [{ name: 'out', buildStart() { this.emitFile({ type: 'asset', fileName: '../a', source: '' }) } }] }`: "not inside the output folder",
	} {
		wantError(t, Options{Root: testkit.Dir(t, smallApp+"-- vite.config.mjs --\nexport default "+config)}, want)
	}
	wantError(t, Options{Root: testkit.Dir(t, smallApp), Config: "absent.js"}, "cannot read the config")
}

func TestConfigsAreCheckedBeforeTheyAreBundled(t *testing.T) {
	testkit.Program(t, "node")
	deep := nested("[", "1", "]", 50_000)
	for _, test := range []struct{ config, file, text, want string }{
		{"", "vite.config.ts", "export default " + deep, "vite.config.ts:1:"},
		{"import './part.js'", "part.js", "import.meta.url; " + deep, "the code is nested more than 2000"},
		{"import './part.json'", "part.json", deep, "part.json:1:10001: the JSON is nested"},
		{"", "postcss.config.js", "export default " + deep, "the code is nested more than 2000"},
		{"", "vite.config.js", "\xff\xfee\x00", "vite.config.js:1:1: the file is encoded as UTF-16"},
	} {
		root := testkit.Dir(t, smallApp)
		if testkit.Write(t, root, test.file, test.text); test.config != "" {
			testkit.Write(t, root, "vite.config.js", test.config)
		}
		wantError(t, Options{Root: root}, test.want)
	}
}

func TestBackslashesInTsconfig(t *testing.T) {
	for _, config := range []string{
		`{ "compilerOptions": { "paths": { "@/*": [".\\src\\@\\*"] } } }`,
		`{ "compilerOptions": { "baseUrl": ".\\src" } }`,
		`{ "files": [], "references": [{ "path": ".\\config\\app.json" }] }`,
		`{ "extends": ".\\config\\app.json" }`,
	} {
		root := testkit.Dir(t, smallApp+`-- config/app.json --
{ "include": ["..\\src"], "compilerOptions": { "paths": { "@/*": ["..\\src\\@\\*"] } } }
-- src/@/word.ts --
console.log("found")
-- tsconfig.json --
`+config)
		testkit.Write(t, root, "src/main.js", "import '@/word'; import('@/word.ts')")
		if err := Build(Options{Root: root}).Err(); err != nil {
			t.Errorf("%s: %v", config, err)
		}
	}
}

func TestAnOldTargetKeepsLazyChunks(t *testing.T) {
	testkit.Program(t, "node")
	page := visit(t, Options{Root: testkit.Dir(t, `
-- vite.config.mjs --
export default { base: './', build: { target: 'es2015', minify: 'terser', terserOptions: { compress: { drop_console: true } } } }
-- index.html --
<p></p><script type="module" src="/main.js"></script>
-- main.js --
console.error('dropped')
import('./lazy.js').then(async lazy => (document.querySelector('p').textContent = await lazy?.text()))
-- lazy.js --
import './lazy.css'
export const text = async () => 'loaded ' + import.meta.url.includes('lazy')
-- lazy.css --
p { order: 3 }
`)})
	page.WantText("p", "loaded true")
	page.WantStyle("p", "order", "3")
	page.WantNoProblems()
}

func TestSkipPlugins(t *testing.T) {
	testkit.Program(t, "node")
	root := testkit.Dir(t, smallApp+`-- vite.config.cjs --
import absent, { named } from 'not-installed'
module.exports = { plugins: [absent(), named(), { name: 'vite:old-config', config() { throw 1 } }, { name: 'vite:old-chunks', renderChunk() {} }] }
`)
	wantError(t, Options{Root: root}, `cannot find "not-installed"`)
	mustBuild(t, Options{Root: root, SkipPlugins: []string{"not-installed", "vite:old"}})
}

func TestJSXPluginLoadsOnlyForJSX(t *testing.T) {
	root := testkit.Project(t, smallApp+`-- vite.config.mjs --
import jsx from '@vitejs/plugin-vue-jsx'
export default { plugins: [jsx({ word: 'compiled' })] }
-- node_modules/@vitejs/plugin-vue-jsx/index.js --
require('fs').writeFileSync('loaded', '')
module.exports = ({ word }) => ({ transform: code => code.replace(/<b v-show=\{\w+\} \/>/, JSON.stringify(word)) })
-- src/Row.vue --
<script lang="tsx">export default { render: (shown: boolean) => <b v-show={shown} /> }</script>
`)
	if mustBuild(t, Options{Root: root}); paths.Exists(filepath.Join(root, "loaded")) {
		t.Error("the plugin was loaded for an app without JSX")
	}
	testkit.Write(t, root, "src/main.js", "import Row from './Row.vue'; console.log(Row)")
	if code := contentsOf(t, mustBuild(t, Options{Root: root}), "assets/index-#.js"); !strings.Contains(code, `"compiled"`) {
		t.Errorf("the plugin did not see the component's JSX:\n%s", code)
	}
}

func TestSheetsHaveTheirOwnMinifyingAndTarget(t *testing.T) {
	testkit.Program(t, "node")
	for _, test := range []struct {
		build, flag, want string
	}{
		{`{}`, "", "p{inset:0}\n"},
		{`{ cssTarget: 'chrome61' }`, "", "p{top:0;right:0;bottom:0;left:0}\n"},
		{`{ target: 'chrome61', cssTarget: 'chrome120' }`, "", "p{inset:0}\n"},
		{`{ cssMinify: false }`, "", "p {\n  inset: 0;\n}\n"},
		{`{ cssMinify: false }`, "--minify", "p{inset:0}\n"},
		{`{ minify: false, cssMinify: 'lightningcss' }`, "", "p{inset:0}\n"},
	} {
		root := testkit.Dir(t, smallApp+"-- vite.config.mjs --\nexport default { build: "+test.build+" }")
		testkit.Write(t, root, "src/style.css", "p { inset: 0 }")
		result := mustBuild(t, Options{Root: root, EsbuildFlags: strings.Fields(test.flag)})
		wantEqual(t, contentsOf(t, result, "assets/index-#.css"), test.want)
	}
}

func TestOptionsOfPluginVue(t *testing.T) {
	root := testkit.Project(t, smallApp+"-- src/Text.vue --\nno component")
	configure := func(options string) Options {
		testkit.Write(t, root, "vite.config.mjs", `import vue from '@vitejs/plugin-vue'
import * as compiler from 'vue/compiler-sfc'
const text = { name: 'text', transform: (code, id) => (id.endsWith('Text.vue') ? 'export default ' + JSON.stringify(code) : null) }
export default { plugins: [vue({ exclude: '**/Text.vue', `+options+` }), text] }`)
		return Options{Root: root}
	}
	testkit.Write(t, root, "src/main.js", "import text from './Text.vue'; console.log(text)")
	if code := contentsOf(t, mustBuild(t, configure("compiler")), "assets/index-#.js"); !strings.Contains(code, "no component") {
		t.Errorf("the excluded file did not reach the other plugin:\n%s", code)
	}
	wantError(t, configure("compiler: { ...compiler, parse() {} }"), "plugin-vue's compiler is not supported")
}

func TestInlineScriptsAndStylesMeetThePlugins(t *testing.T) {
	result := mustBuild(t, Options{Root: testkit.Project(t, `
-- vite.config.mjs --
export default {
  css: { postcss: { plugins: [{ postcssPlugin: 'brand', Declaration: d => void (d.value = d.value.replace('brand', 'teal')) }] } },
  plugins: [{ name: 'word', transform: (code, id) => (id.endsWith('.js') ? code.replace('WORD', '"changed"') : null) }],
}
-- index.html --
<style>p { color: brand }</style><style type="text/x-own">p { color: brand }</style><script type="module">console.log(WORD)</script>
`)})
	if page := contentsOf(t, result, "index.html"); !strings.Contains(page, `<style>p { color: teal }</style><style type="text/x-own">p { color: brand }</style>`) {
		t.Errorf("got the page %s", page)
	}
	wantEqual(t, contentsOf(t, result, "assets/index-#.js"), "console.log(\"changed\");\n")
}

func TestVirtualComponents(t *testing.T) {
	result := mustBuild(t, Options{Root: testkit.Project(t, `
-- vite.config.mjs --
export default { plugins: [{
  name: 'icons',
  resolveId: id => (/^.?.?icons?[/:-]/.test(id) ? id + '.vue' : null),
  load: id => (id.endsWith('.vue') ? '<template><i>drawn</i></template><style scoped>i { order: 1 }</style>' : null),
}] }
-- index.html --
<script type="module">
import a from '/@icons/a'; import b from '~icons/b'; import c from 'icons:c'; import d from '/icon-d'
console.log(a, b, c, d)
</script>
`)})
	wantEqual(t, fmt.Sprint(strings.Count(contentsOf(t, result, "assets/index-#.js"), "drawn"), strings.Count(contentsOf(t, result, "assets/index-#.css"), "data-v-")), "4 4")
}
