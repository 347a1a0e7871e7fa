package app

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
)

// everyKind has a file of each kind that a build reads, and an "é" in each.
const everyKind = `
-- index.html --
<title>é</title><script type="module" src="/src/main.ts"></script>
-- .env --
VITE_A="é
b"
-- package.json --
{ "description": "é" }
-- tsconfig.json --
{
  // é
  "compilerOptions": { "paths": { "@/*": ["./src/*"] }, },
}
-- src/main.ts --
import App from "@/App.vue"
import data from "./data.json"
import "./style.css"
console.log(App, data, import.meta.env.VITE_A, "é")
-- src/data.json --
{ "word": "é" }
-- src/style.css --
@import "./part.css";
p::after { content: "é" }
-- src/part.css --
p::before { content: "é" }
-- src/types.ts --
export interface Props {
  "é": string
}
-- src/App.vue --
<script setup lang="ts">
import type { Props } from "@/types"
defineProps<Props>()
const text = ` + "`a\nb`" + `
</script>
<template>
  <pre title="a
b" :id="text
  + 1">
 é
  {{ text }}</pre>
  <textarea>
x
y</textarea>
</template>
<style scoped>
pre,
p { color: v-bind(text) }
</style>
`

// builtCode joins the scripts and sheets that a project builds to.
func builtCode(t *testing.T, root string) string {
	t.Helper()
	result := mustBuild(t, Options{Root: root, NoWrite: true, EsbuildFlags: []string{"--external:vue"}})
	return contentsOf(t, result, "assets/index-#.js") + contentsOf(t, result, "assets/index-#.css")
}

func TestBOMAndCRLFInEveryFileGiveTheSameApp(t *testing.T) {
	t.Parallel()
	root := testkit.Project(t, everyKind)
	want := builtCode(t, root)
	for name, text := range testkit.Files(t, root) {
		testkit.Write(t, root, name, "\uFEFF"+strings.ReplaceAll(text, "\n", "\r\n"))
	}
	wantEqual(t, builtCode(t, root), want)
}

func TestOtherEncodingsAreNamedInEveryFile(t *testing.T) {
	t.Parallel()
	root := testkit.Project(t, everyKind)
	for name, text := range testkit.Files(t, root) {
		latin1 := strings.ReplaceAll(text, "é", "\xE9")
		utf16 := []byte("\xFF\xFE")
		for _, c := range []byte(latin1) {
			utf16 = append(utf16, c, 0)
		}
		for encoding, saved := range map[string]string{"Latin-1": latin1, "UTF-16": string(utf16)} {
			testkit.Write(t, root, name, saved)
			err := Build(Options{Root: root, NoWrite: true, EsbuildFlags: []string{"--external:vue"}}).Err()
			if err == nil || !strings.Contains(err.Error(), encoding) || !strings.Contains(err.Error(), name) {
				t.Errorf("%s in %s: %v", name, encoding, err)
			}
		}
		testkit.Write(t, root, name, text)
	}
}

func TestUpperCaseHTML(t *testing.T) {
	t.Parallel()
	root := testkit.Dir(t, smallApp)
	testkit.Write(t, root, "index.html", `<HTML><HEAD><LINK REL="STYLESHEET" HREF="/src/more.css"></HEAD><BODY><SCRIPT TYPE="MODULE" SRC="/src/main.js"></SCRIPT></BODY></HTML>`)
	testkit.Write(t, root, "src/more.css", "b { top: 0 }")
	wantContains(t, builtCode(t, root), `"first"`, "b{top:0}")
}

func wantContains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %s in:\n%s", part, text)
		}
	}
}

func TestPathsWrittenOnWindows(t *testing.T) {
	t.Parallel()
	root := testkit.Project(t, `
-- index.html --
<link rel="stylesheet" href=".\src\style.css"><script type="module" src="src\main.ts"></script>
-- tsconfig.json --
{ "files": [], "references": [{ "path": ".\\config\\app.json" }] }
-- config/app.json --
{ "extends": "./base.json", "include": ["..\\src\\**\\*"] }
-- config/base.json --
{ "compilerOptions": { "baseUrl": "..\\src", "paths": { "@/*": [".\\parts\\*"] } } }
-- src/main.ts --
import App from "./parts/App.vue"
console.log(App)
-- src/style.css --
b { top: 0 }
-- src/parts/App.vue --
<script setup lang="ts">defineProps<import("@/types").Props>()</script>
-- src/parts/types.ts --
export type Props = { found: boolean }
`)
	wantContains(t, builtCode(t, root), "found:{type:Boolean}", "b{top:0}")
}

func TestLinkedPackagesAndLinksInACircle(t *testing.T) {
	t.Parallel()
	const store = "node_modules/.pnpm/kit@1/node_modules/"
	outer := testkit.Project(t, `
-- app/index.html --
<script type="module" src="/src/main.js"></script>
-- app/src/main.js --
import Kit from "kit/Kit.vue"
import Shared from "shared/Shared.vue"
import Again from "../../shared/Shared.vue"
console.log(Kit, Shared, Again, import.meta.glob("./**/*.txt", { eager: true, query: "?raw" }))
-- app/src/note.txt --
globbed
-- `+store+`kit/Kit.vue --
<script setup lang="ts">import type { Props } from "hidden"; import word from "hidden"; defineProps<Props>()</script>
<template>{{ word }}</template>
-- node_modules/.pnpm/hidden@1/node_modules/hidden/index.js --
export default "from the store"
-- node_modules/.pnpm/hidden@1/node_modules/hidden/index.d.ts --
export type Props = { stored: boolean }
-- shared/Shared.vue --
<template><p>from the workspace</p></template><style>b { top: 0 }</style>
`)
	for link, target := range map[string]string{
		store + "hidden":          "node_modules/.pnpm/hidden@1/node_modules/hidden",
		"app/node_modules/kit":    store + "kit",
		"app/node_modules/shared": "shared",
		"app/src/circle":          "app/src",
		"app/src/self.js":         "app/src/self.js",
		"app/public/circle":       "app/public",
	} {
		link = filepath.Join(outer, link)
		if err := os.MkdirAll(filepath.Dir(link), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.Symlink(filepath.Join(outer, target), link); err != nil {
			t.Fatal(err)
		}
	}
	root := filepath.Join(outer, "app")
	code := builtCode(t, root)
	wantContains(t, code, "from the store", "stored:{type:Boolean}", "b{top:0}", "globbed")
	if copies := strings.Count(code, "from the workspace"); copies != 1 {
		t.Errorf("%d copies of a component that has two paths", copies)
	}
	testkit.Write(t, root, "src/main.js", `import "./self.js"`)
	wantError(t, Options{Root: root}, `"./self.js"`)
}

func TestHostileFileNamesStayText(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows allows no such names")
	}
	t.Parallel()
	const folder = "a\"b'c`${d}\u2028*/<"
	const name = folder + "/script>x"
	root := testkit.Project(t, `
-- index.html --
<div id="app"></div><script type="module" src="/main.js"></script>
-- main.js --
import { createApp } from "vue"
const [[name, load]] = Object.entries(import.meta.glob("./parts/**/*.vue"))
window.found = name
load().then(module => createApp(module.default).mount("#app"))
`)
	testkit.Write(t, root, "parts/"+name+".vue", `<template><p :class="$style.a" title="&quot;&lt;/script>${a}*/&#x2028;">hi</p></template>`+
		`<style module>.a { top: 1px }</style><style scoped>p { left: 2px }</style>`)
	for _, flags := range [][]string{nil, {"--minify=false", "--sourcemap=inline"}} {
		page := visit(t, Options{Root: root, EsbuildFlags: flags})
		page.WantText("p", "hi")
		page.Want("found", "./parts/"+name+".vue")
		page.Want(`(p => p.title + getComputedStyle(p).top + getComputedStyle(p).left)(document.querySelector("p"))`, "\"</script>${a}*/\u20281px2px")
		page.WantNoProblems()
	}
}

func TestBlankTsconfig(t *testing.T) {
	for _, name := range []string{"tsconfig.json", "jsconfig.json"} {
		result := mustBuild(t, Options{Root: testkit.Dir(t, smallApp+"-- "+name+" --\n// for the editor\n")})
		wantEqual(t, contentsOf(t, result, "assets/index-#.js"), "console.log(\"first\");\n")
	}
}
