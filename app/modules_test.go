package app

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/build/placeholder"
	"github.com/esvue/esvue/internal/bundler/messages"
	"github.com/esvue/esvue/internal/testkit"
)

func modulesOptions(root string) Options {
	return Options{
		Root: root, AssetsInlineLimit: 20,
		Define: map[string]string{"LIMITS": `{"users":25}`, "SUM": "1 + 2"},
		Alias: []Alias{
			{Pattern: regexp.MustCompile(`^image:(\w+)$`), Replacement: "./src/data/$1.png"},
			{Find: "@/", Replacement: "./src/"},
		},
	}
}

func TestModules(t *testing.T) {
	t.Parallel()
	for name, base := range map[string]string{"absolute": "/dist/", "relative": "./"} {
		t.Run(name, func(t *testing.T) {
			options := modulesOptions(fixture(t, "modules"))
			options.Base = base
			result := mustBuild(t, options)
			for _, file := range result.Files {
				for _, text := range []string{"not-for-browsers", ".unused", placeholder.Prefix + "u", options.Root} {
					if strings.Contains(string(file.Contents), text) {
						t.Errorf("%s holds %q", file.Path, text)
					}
				}
			}
			page := testkit.Open(t, testkit.Serve(t, options.Root)+"/dist/")
			const big = "more than the limit of twenty bytes"
			for key, want := range map[string]string{
				"raw": "\"${a}\" </script>\n", "url": `"${a}" </script>`, "title": "Settings", "stamp": "stamp",
				"small": "data:image/png;base64", "css": big, "classes": "true", "env": "built,,true,,25,3",
				"glob": "/src/data/en.js", "dynamic": "hello", "newURL": big,
				"workers": strings.Repeat(",production "+big, 3)[1:],
			} {
				page.Want("String(window.got?."+key+")", want)
			}
			page.WantText("p b", "badge")
			page.WantStyle("p", "color", "rgb(1, 2, 3)")
			page.WantStyle("p", "margin-top", "7px")
			page.Want(`new URL(document.querySelector("video").poster).pathname`, "/dist/stamp.txt")
			page.WantNoProblems()
		})
	}
}

func TestOddPaths(t *testing.T) {
	t.Parallel()
	const folder = "my app #1 (100%) é"
	root := filepath.Join(testkit.Project(t, ""), folder)
	for name, text := range map[string]string{
		"index.html":            `<div id="app"></div><script type="module" src="/src/%23ü%20main.js"></script>`,
		"src/#ü main.js":        `import {createApp} from "vue"; import("@/it's ${a} 50%.vue").then(m => createApp(m.default).mount("#app"))`,
		"src/it's ${a} 50%.vue": `<template><p>hi</p></template><style scoped>p { background: url("画 (1).txt") }</style>`,
		"src/画 (1).txt":         "picture",
	} {
		testkit.Write(t, root, name, text)
	}
	page := visit(t, Options{Root: root, AssetsInlineLimit: -1, Alias: []Alias{{Find: "@", Replacement: "./src"}}, EsbuildFlags: []string{"--sourcemap"}})
	page.WantText("p", "hi")
	page.Want(`fetch(getComputedStyle(document.querySelector("p")).backgroundImage.slice(5, -2)).then(r => r.text())`, "picture")
	page.WantNoProblems()
}

func TestWorkersInACircle(t *testing.T) {
	t.Parallel()
	root := testkit.Dir(t, smallApp)
	testkit.Write(t, root, "src/main.js", `import A from "./a.js?worker"; new A`)
	testkit.Write(t, root, "src/a.js", `import B from "./b.js?worker"; new B`)
	testkit.Write(t, root, "src/b.js", `import A from "./a.js?worker"; new A`)
	wantError(t, Options{Root: root}, "src/a.js > src/b.js > src/a.js")
}

func TestEntries(t *testing.T) {
	t.Parallel()
	root := testkit.Project(t, `
-- src/index.js --
export { default as Card } from "./Card.vue"
export { default as classes } from "./a.module.css"
export { default as picture } from "./picture.png"
-- src/Card.vue --
<template><p>card</p></template>
<style>p { background: url(./picture.png) }</style>
-- src/a.module.css --
.a { top: 1px }
-- src/picture.png --
picture
-- public/unused.txt --
`)
	options := Options{Root: root, Entries: []string{"src/index.js"}, AssetsInlineLimit: -1, EsbuildFlags: []string{"--packages=external"}}
	result := mustBuild(t, options)
	wantEqual(t, namesOf(result), "assets/picture-#.png index.css index.js")
	css := withoutHashes(contentsOf(t, result, "index.css"))
	if !regexp.MustCompile(`^p\{background:url\(\./assets/picture-#\.png\)\}\._a_\w+\{top:1px\}`).MatchString(css) {
		t.Errorf("index.css is %s", css)
	}
	testkit.Write(t, root, "package.json", `{"type":"module"}`)
	script := `import { picture } from "./dist/index.js"; import fs from "node:fs"; console.log(fs.readFileSync(new URL(picture), "utf8"))`
	wantEqual(t, strings.TrimSpace(testkit.Eval(t, root, script)), "picture")

	options.SSR, options.Outdir, options.EsbuildFlags = true, "server", nil
	wantEqual(t, namesOf(mustBuild(t, options)), "assets/picture-#.png index.js")
	script = `import { Card, picture } from "./server/index.js"; import { createSSRApp } from "vue"
		import { renderToString } from "vue/server-renderer"
		console.log(await renderToString(createSSRApp(Card)), picture, typeof Card.ssrRender)`
	wantEqual(t, withoutHashes(strings.TrimSpace(testkit.Eval(t, root, script))), "<p>card</p> /assets/picture-#.png function")

	options = Options{Root: root, Entries: []string{"src/index.js"}, EsbuildFlags: []string{"--format=iife", "--outfile=app.js", "--sourcemap"}}
	wantEqual(t, namesOf(mustBuild(t, options)), "app.css app.css.map app.js app.js.map")
}

func TestPackagesWithoutSideEffectsOrForNode(t *testing.T) {
	t.Parallel()
	root := testkit.Dir(t, `
-- package.json --
{ "sideEffects": false }
-- index.html --
<p>text</p><script type="module" src="main.js"></script>
-- main.js --
import { used } from "kit"
import init from "./empty.wasm?init"
init().then(instance => (window.got = used + " " + (instance instanceof WebAssembly.Instance)))
-- node_modules/kit/package.json --
{ "sideEffects": false, "browser": { "os": false } }
-- node_modules/kit/index.js --
export * from "./used.js"
export * from "./unused.js"
-- node_modules/kit/used.js --
import "./used.css"
import fs from "fs"
import os from "os"
export const used = typeof fs.readFile + typeof os.cpus
-- node_modules/kit/unused.js --
import "./unused.css"
export const unused = 1
-- node_modules/kit/used.css --
p { top: 1px }
-- node_modules/kit/unused.css --
p { top: 2px }
`)
	testkit.Write(t, root, "empty.wasm", "\x00asm\x01\x00\x00\x00")
	result := Build(Options{Root: root})
	wantEqual(t, fmt.Sprint(result.Err(), "; ", messages.Error(result.Warnings)),
		`<nil>; node_modules/kit/used.js:2:16: "fs" is part of Node, so it is an empty module in the browser`)
	wantEqual(t, contentsOf(t, result, "assets/index-#.css"), "p{top:1px}\n")
	testkit.Open(t, testkit.Serve(t, result.Outdir)+"/").Want("window.got", "undefinedundefined true")
}

func TestTemplateURLsThatTheServerAnswers(t *testing.T) {
	t.Parallel()
	root := testkit.Project(t, smallApp+`-- src/App.vue --
<template><img src="/api/logo.png"></template>`)
	testkit.Write(t, root, "src/main.js", `import App from "./App.vue"; alert(App)`)
	result := Build(Options{Root: root, Base: "/app/"})
	if code := contentsOf(t, result, "assets/index-#.js"); !strings.Contains(code, `"/api/logo.png"`) || len(result.Warnings) != 1 {
		t.Errorf("the URL is gone, or the warnings are not one: %v", result.Warnings)
	}
}

func TestCodeBehindAnUnsetVariableIsDropped(t *testing.T) {
	result := mustBuild(t, Options{Root: testkit.Dir(t, `
-- .env --
VITE_SET=yes
-- index.html --
<script type="module" src="/main.ts"></script>
-- main.ts --
if (import.meta.env.VITE_MOCKS) import("./mocks")
if (import.meta.env?.VITE_MOCKS === "true") console.log("dropped")
if (import.meta.env.VITE_SET) console.log(import.meta.env.VITE_NAME ?? "unnamed", "import.meta.env.VITE_TEXT")
-- mocks.ts --
console.log("mocks")
`)})
	wantEqual(t, namesOf(result), "assets/index-#.js index.html")
	wantEqual(t, contentsOf(t, result, "assets/index-#.js"), "console.log(\"unnamed\",\"import.meta.env.VITE_TEXT\");\n")
}

func TestURLsThatStartWithAHash(t *testing.T) {
	result := mustBuild(t, Options{AssetsInlineLimit: -1, Alias: []Alias{{Find: "#icons", Replacement: "./art"}}, Root: testkit.Dir(t, `
-- package.json --
{ "imports": { "#art/*": "./art/*" } }
-- index.html --
<link rel="stylesheet" href="main.css">
-- main.css --
p { background: url("#icons/a.svg#part"), url("#art/a.svg"); fill: url(#own); stroke: url(#no/file) }
-- art/a.svg --
<svg/>
`)})
	wantEqual(t, withoutHashes(contentsOf(t, result, "assets/index-#.css")),
		"p{background:url(/assets/a-#.svg#part),url(/assets/a-#.svg);fill:url(#own);stroke:url(#no/file)}\n")
}

func TestImportedSheetInAFolderWithURLCharacters(t *testing.T) {
	result := mustBuild(t, Options{AssetsInlineLimit: -1, Root: testkit.Dir(t, `
-- index.html --
<link rel="stylesheet" href="main.css">
-- main.css --
@import "./c# 100%25/theme.css";
-- c# 100%25/theme.css --
p { background: url(a.svg) }
-- c# 100%25/a.svg --
<svg/>
`)})
	wantEqual(t, withoutHashes(contentsOf(t, result, "assets/index-#.css")), "p{background:url(/assets/a-#.svg)}\n")
}

func TestNodeEnvAndAnEmptyListOfPrefixes(t *testing.T) {
	testkit.Program(t, "node")
	t.Setenv("NODE_ENV", "staging")
	result := mustBuild(t, Options{Root: testkit.Dir(t, `
-- index.html --
<script type="module">console.log(process.env.NODE_ENV, import.meta.env.DEV, import.meta.env.VITE_A)</script>
-- .env --
VITE_A=private
-- vite.config.mjs --
export default { envPrefix: [] }
`)})
	wantEqual(t, contentsOf(t, result, "assets/index-#.js"), `console.log("staging",!0,void 0);`+"\n")
}
