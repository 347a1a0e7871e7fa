package app

import (
	"encoding/json"
	"fmt"
	"path"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/internal/text/sourcemap"
)

func TestLazyCSSLoadsOnceAndInOrder(t *testing.T) {
	t.Parallel()
	options := Options{Root: fixture(t, "lazy")}
	result := mustBuild(t, options)
	wantEqual(t, contentsOf(t, result, "assets/index-#.css"), `@import"data:text/css,i{top:0}";p{color:red}p{top:1px}`+"\n")
	wantEqual(t, contentsOf(t, result, "assets/lazy-#.css"), "p{color:#00f;left:2px}\n")

	page := testkit.Open(t, testkit.Serve(t, result.Outdir)+"/")
	page.Want("window.order?.join()", "first,common")
	page.WantStyle("p", "color", "rgb(255, 0, 0)")
	page.Want("one().then(module => module.color)", "rgb(0, 128, 0)")
	page.Want("two().then(module => module.default.length + module[Symbol.toStringTag])", "0Module")
	page.Want("legacy().then(module => module.answer + module.default.answer)", "84")
	page.Want("same()", "true")
	page.Want("document.styleSheets.length", "3")
	page.Want("order.join()", "first,common")
	page.WantNoProblems()

	options.SingleCSS = true
	if names := namesOf(mustBuild(t, options)); strings.Count(names, ".css") != 1 {
		t.Errorf("SingleCSS gives %s", names)
	}
}

func TestSeveralPagesShareChunks(t *testing.T) {
	t.Parallel()
	result := mustBuild(t, Options{Root: fixture(t, "lazy"), Inputs: []string{"index.html", "other.html"}})
	all := ""
	for _, file := range result.Files {
		if all += string(file.Contents); strings.TrimSpace(string(file.Contents)) == "" {
			t.Errorf("%s is empty", file.Path)
		}
	}
	for _, rule := range []string{"top:1px", "left:2px", "color:red"} {
		if count := strings.Count(all, rule); count != 1 {
			t.Errorf("%s is there %d times", rule, count)
		}
	}
	url := testkit.Serve(t, result.Outdir)
	for name, color := range map[string]string{"/": "rgb(255, 0, 0)", "/other.html": "rgb(0, 0, 255)"} {
		page := testkit.Open(t, url+name)
		page.WantStyle("p", "color", color)
		page.Want("window.one?.().then(module => module.color)", "rgb(0, 128, 0)")
		page.WantStyle("p", "left", "2px")
		page.WantNoProblems()
	}
}

func TestTopLevelAwaitOfALazyModule(t *testing.T) {
	t.Parallel()
	root := fixture(t, "lazy")
	testkit.Write(t, root, "main.js", `import "./common.js"; window.color = (await import("./one.js")).color`)
	visit(t, Options{Root: root}).Want("window.color", "rgb(0, 128, 0)")
}

func TestManifest(t *testing.T) {
	t.Parallel()
	root := fixture(t, "lazy")
	testkit.Write(t, root, "main.js", `import "./reset.css"; import "./common.js"; alert(import("./one.js"), import("./two.js"))`)
	result := mustBuild(t, Options{Root: root, Inputs: []string{"main.js"}, Manifest: DefaultManifest, AssetsInlineLimit: -1})
	var manifest Manifest
	if err := json.Unmarshal([]byte(withoutHashes(contentsOf(t, result, DefaultManifest))), &manifest); err != nil {
		t.Fatal(err)
	}
	for key, want := range (Manifest{
		"main.js": {
			File: "assets/main-#.js", Name: "main", Src: "main.js", IsEntry: true,
			DynamicImports: []string{"one.js", "two.js"}, CSS: []string{"assets/main-#.css"},
		},
		"one.js": {
			File: "assets/one-#.js", Name: "one", Src: "one.js", IsDynamicEntry: true,
			CSS: []string{"assets/lazy-#.css", "assets/one-#.css"}, Assets: []string{"assets/dot-#.png"},
		},
		"dot.png": {File: "assets/dot-#.png", Src: "dot.png"},
	}) {
		if diff := cmp.Diff(want, manifest[key]); diff != "" {
			t.Errorf("%s: %s", key, diff)
		}
	}
}

func TestSameBytesAnywhereAndAtOnce(t *testing.T) {
	t.Parallel()
	results := make([]*Result, 4)
	var wait sync.WaitGroup
	for i := range results {
		options := modulesOptions(fixture(t, "modules"))
		options.Manifest = DefaultManifest
		wait.Go(func() { results[i] = Build(options) })
	}
	wait.Wait()
	for _, result := range results {
		if err := result.Err(); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(testkit.Files(t, results[0].Outdir), testkit.Files(t, result.Outdir)); diff != "" {
			t.Fatal(diff)
		}
	}
}

// A browser keeps a hashed file for ever, so no change may leave a name with other contents.
func TestANameKeepsItsContents(t *testing.T) {
	t.Parallel()
	options := Options{Root: fixture(t, "lazy"), NoWrite: true, AssetsInlineLimit: -1}
	known := map[string]string{}
	for _, name := range []string{"first.js", "dot.png", "one.css", "lazy.css", "two.js", "reset.css"} {
		change := "\nb { top: 9px }"
		if path.Ext(name) == ".js" {
			change = "\nalert(1)"
		}
		testkit.Write(t, options.Root, name, testkit.Read(t, options.Root, name)+change)
		for _, file := range mustBuild(t, options).Files {
			if before, ok := known[file.Path]; ok && before != string(file.Contents) && withoutHashes(file.Path) != file.Path {
				t.Errorf("%s changed with %s", file.Path, name)
			}
			known[file.Path] = string(file.Contents)
		}
	}
}

func TestMapsSurviveTheLastStep(t *testing.T) {
	t.Parallel()
	root := fixture(t, "lazy")
	testkit.Write(t, root, "main.js", testkit.Read(t, root, "main.js")+"import dot from './dot.png'\nalert(import.meta.env, dot)\n  confirm('é')")
	result := mustBuild(t, Options{Root: root, AssetsInlineLimit: -1, EsbuildFlags: []string{"--sourcemap", "--charset=utf8"}})
	for _, test := range []struct{ file, token, want string }{
		{"assets/index-#.js", "confirm", "../../main.js:11:3"},
		{"assets/two-#.js", "throw", "../../two.js:3:3"},
	} {
		code := contentsOf(t, result, test.file)
		if !strings.HasSuffix(withoutHashes(code), "//# sourceMappingURL="+path.Base(test.file)+".map\n") {
			t.Errorf("%s does not name its map", test.file)
		}
		decoded, err := sourcemap.Decode([]byte(contentsOf(t, result, test.file+".map")))
		if err != nil {
			t.Fatal(err)
		}
		found, _ := decoded.Find(sourcemap.NewLines(code).Position(int32(strings.Index(code, test.token))))
		wantEqual(t, fmt.Sprintf("%s:%d:%d", decoded.Sources[found.Source].Name, found.Line+1, found.Column+1), test.want)
	}
}

func TestFixedNames(t *testing.T) {
	t.Parallel()
	root := testkit.Dir(t, smallApp+"-- src/a/x.png --\none\n-- src/b/x.png --\ntwo\n-- src/_unused.png --\n-- src/_hidden.js --\nalert(1)")
	testkit.Write(t, root, "src/main.js", `import a from "./a/x.png"; import b from "./b/x.png"; import "./_unused.png"; alert(a + b); import("./_hidden.js")`)
	result := mustBuild(t, Options{Root: root, AssetsInlineLimit: -1, EntryNames: "js/app.js", ChunkNames: "js/[name].js", AssetNames: "[ext]/[name][extname]"})
	wantEqual(t, namesOf(result), "index.html js/app.js js/hidden.js png/x.png png/x2.png")
}

func TestAPageThatSharesOnlyData(t *testing.T) {
	t.Parallel()
	root := fixture(t, "lazy")
	testkit.Write(t, root, "main.js", `import data from "./data.json"; import("./data.json").then(module => (window.same = module.default === data))`)
	visit(t, Options{Root: root}).Want("window.same", "true")
}

func TestEachOfSeveralPagesRunsInOrder(t *testing.T) {
	page := visit(t, Options{Inputs: []string{"index.html", "other.html"}, Root: testkit.Dir(t, `
-- index.html --
<p></p><script type="module" src="/main.js"></script>
-- other.html --
<script type="module">import "./both.js"; import("./common.js")</script>
-- main.js --
import "./setup.js"
import "./main.css"
import { api } from "./api.js"
import { both } from "./both.js"
Promise.all([import("./lazy.js"), import("./common.js")]).then(([lazy, common]) => {
  document.querySelector("p").textContent = [api, both, lazy.default, common.default]
})
-- main.css --
p { order: 1; z-index: 1 }
-- setup.js --
globalThis.address = "/v1"
-- api.js --
export const api = globalThis.address ?? "too early"
-- both.js --
export const both = String("both")
-- common.js --
import { both } from "./both.js"
export default both + "!"
-- lazy.js --
import "./lazy.css"
import { api } from "./api.js"
export default api + "/lazy"
-- lazy.css --
p { order: 2 }
`)})
	page.WantText("p", "/v1,both,/v1/lazy,both!")
	page.WantStyle("p", "order", "2")
	page.WantStyle("p", "z-index", "1")
	page.WantNoProblems()
}

func TestAsyncComponentsWithoutSplitting(t *testing.T) {
	page := visit(t, Options{EsbuildFlags: []string{"--splitting=false"}, Root: testkit.Project(t, `
-- index.html --
<div id="app"></div><script type="module" src="/main.js"></script>
-- main.js --
import { createApp, defineAsyncComponent, h } from "vue"
const parts = [() => import("./Late.vue"), () => import("./plain.js")].map(defineAsyncComponent)
createApp({ render: () => h("main", parts.map(part => h(part))) }).mount("#app")
-- plain.js --
export default { render: () => "plain" }
-- Late.vue --
<template><p>late</p></template>
<style>p { order: 2 }</style>
`)})
	page.WantText("main", "lateplain")
	page.WantStyle("p", "order", "2")
	page.WantNoProblems()
}

func TestPluginsSeeAModuleOnceThoughEsbuildRunsTwice(t *testing.T) {
	t.Parallel()
	result := mustBuild(t, Options{Root: testkit.Project(t, `
-- index.html --
<script type="module" src="/main.js"></script>
-- main.js --
console.log("call COUNT", await import("./lazy.js"))
-- lazy.js --
export default 1
-- vite.config.mjs --
let calls = 0
export default { plugins: [{ name: 'count', transform: code => code.includes('COUNT') ? code.replace('COUNT', ++calls) : null }] }
`)})
	if script := contentsOf(t, result, "assets/index-#.js"); !strings.Contains(script, `"call 1"`) {
		t.Errorf("got %s", script)
	}
}
