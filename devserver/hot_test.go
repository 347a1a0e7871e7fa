package devserver

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/esvue/esvue/app"
	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin"
)

const (
	red   = "rgb(255, 0, 0)"
	green = "rgb(0, 128, 0)"
	blue  = "rgb(0, 0, 255)"
)

const counters = `
-- package.json --
{ "type": "module" }
-- src/App.vue --
<script setup lang="ts">
import { ref } from 'vue'
import Child from './Child.vue'
const n = ref(0)
</script>
<template><button id="outer" @click="n++">{{ n }}</button><Child label="given" /></template>
-- src/Child.vue --
<script setup lang="ts">
import { ref } from 'vue'
import type { Props } from './types'
import greet, { name } from './words'
defineProps<Props>()
const n = ref(0)
const word = 'one'
</script>
<template><div><button id="inner" @click="n++">{{ n }}</button><p>first {{ word }} {{ greet(name) }}</p></div></template>
<style scoped>p { color: red }</style>
-- src/types.ts --
export interface Props { other?: string }
-- src/words.ts --
export * from './name'
export default (who: string) => 'hi ' + who
-- src/name.ts --
import data from './data.json'
export const name = data.name
-- src/data.json --
{ "name": "Ann" }
`

func TestComponentEdits(t *testing.T) {
	s := browse(t, counters)
	s.Click("#outer")
	s.Click("#inner")

	s.edit("src/Child.vue", "first", "second")
	s.WantText("p", "second one hi Ann")
	s.edit("src/Child.vue", "red", "blue")
	s.WantStyle("p", "color", blue)
	s.WantText("#inner", "1")
	s.edit("src/Child.vue", "</style>", "</style><style>p { color: green !important }</style>")
	s.WantStyle("p", "color", green)
	s.edit("src/Child.vue", "<style>p { color: green !important }</style>", "")
	s.WantStyle("p", "color", blue)
	s.Click("#inner")

	s.edit("src/Child.vue", "{ ref }", "{ ref, shallowRef }", "'one'", "shallowRef('two')")
	s.WantText("p", "second two hi Ann")
	s.WantText("#inner", "0")
	s.edit("src/words.ts", "hi ", "bye ")
	s.WantText("p", "second two bye Ann")
	s.edit("src/data.json", "Ann", "Bo")
	s.WantText("p", "second two bye Bo")

	s.Want("document.querySelector('#app div').getAttribute('label')", "given")
	s.edit("src/types.ts", "other", "label")
	s.Want("document.querySelector('#app div').getAttribute('label')", "null")

	s.WantText("#outer", "1")
	s.wantNoReload()
	s.WantNoProblems()

	s.edit("src/main.ts", "createApp(App)", "document.title = 'new'; createApp(App)")
	s.Want("document.title", "new")
}

func TestSaveLoadsOnlyItsOwnModules(t *testing.T) {
	var transformed lockedText
	s := start(t, counters, app.Options{Vue: plugin.Options{After: func(m *plugin.Module) error {
		_, err := fmt.Fprintln(&transformed, filepath.Base(m.Path))
		return err
	}}}).open("/")
	s.WantText("p", "first one hi Ann")
	before := transformed.String()
	s.edit("src/Child.vue", "first", "second")
	s.WantText("p", "second one hi Ann")
	s.open("/").WantText("p", "second one hi Ann")
	if since := strings.TrimPrefix(transformed.String(), before); !strings.Contains(since, "Child.vue") || strings.Contains(since, "App.vue") {
		t.Errorf("a save and a page load have compiled %q", since)
	}
}

func TestNewAndDeletedFiles(t *testing.T) {
	s := browse(t, `
-- src/App.vue --
<script setup>
import value from './value'
const names = Object.values(import.meta.glob('./parts/**/*.js', { eager: true, import: 'default' }))
</script>
<template><h1>{{ names.join() }}</h1><h2>{{ value }}</h2></template>
-- src/parts/a.js --
export default 'a'
-- src/value/index.js --
export default 'folder'
`)
	s.write("src/parts/deep/er/b.js", "export default 'b'")
	s.WantText("h1", "a,b")
	s.write("src/parts/deep/er/b.tmp", "export default 'c'")
	must(t, os.Rename(s.path("src/parts/deep/er/b.tmp"), s.path("src/parts/deep/er/b.js")))
	s.WantText("h1", "a,c")
	s.remove("src/parts/deep")
	s.WantText("h1", "a")
	s.Eval("document.querySelector('h2').kept = true")
	s.edit("src/App.vue", "{{ value }}</h2>", "{{ value }}</h2><i>more</i>")
	s.WantText("i", "more")
	s.Want("document.querySelector('h2').kept", "true")

	s.write("src/Né w#.vue", "<template><b>new</b></template><style>b { color: red }</style>")
	s.edit("src/App.vue", "import value", "import New from './Né w#.vue'\nimport value", "<h1>", "<New /><h1>")
	s.WantStyle("b", "color", red)
	s.edit("src/Né w#.vue", "new", "newer")
	s.WantText("b", "newer")
	s.wantNoReload()

	s.write("src/value.js", "export default 'file'")
	s.WantText("h2", "file")
}

func TestLazyChunks(t *testing.T) {
	s := browse(t, `
-- src/App.vue --
<script setup>
import { defineAsyncComponent, ref } from 'vue'
import { word } from './shared'
const Lazy = defineAsyncComponent(() => import('./Lazy.vue'))
const shown = ref(false)
</script>
<template><h1 @click="shown = true">{{ word }}</h1><Lazy v-if="shown" /></template>
<style>p { color: red }</style>
-- src/Lazy.vue --
<script setup>
import { word } from './shared'
import './once'
</script>
<template><p>old {{ word }}</p></template>
<style>p { color: green }</style>
-- src/once.js --
window.runs = (window.runs ?? 0) + 1
-- src/shared.js --
export const word = 'one'
`)
	s.WantText("h1", "one")
	s.edit("src/Lazy.vue", "old", "new", "green", "blue")
	s.edit("src/shared.js", "one", "two")
	s.WantText("h1", "two")
	s.Want("window.runs", "undefined")

	s.Click("h1")
	s.WantText("p", "new two")
	s.WantStyle("p", "color", blue)
	s.Want("window.runs", "1")
	s.wantNoReload()
	s.WantNoProblems()
}

func TestSheets(t *testing.T) {
	s := browse(t, `
-- src/App.vue --
<script setup>
import { ref } from 'vue'
import './a.css'
import './b.css'
import logo from './logo.svg?no-inline'
const n = ref(0)
</script>
<template><h1 @click="n++">{{ n }}</h1><h2 :class="$style.title">title</h2><img :src="logo"></template>
<style module>.title { color: red }</style>
-- src/a.css --
@import './imported.css';
h1 { color: red }
-- src/b.css --
h1 { color: blue }
-- src/imported.css --
h1 { width: 100px }
-- src/logo.svg --
<svg xmlns="http://www.w3.org/2000/svg" width="10" height="10"/>
`)
	s.WantStyle("h1", "color", blue)
	s.Click("h1")
	s.edit("src/imported.css", "100px", "200px")
	s.WantStyle("h1", "width", "200px")
	s.WantStyle("h1", "color", blue)
	s.WantText("h1", "1")

	s.edit("src/App.vue", "color: red", "color: green")
	s.WantStyle("h2", "color", green)
	s.edit("src/App.vue", "a.css", "b.css", "b.css", "a.css")
	s.WantStyle("h1", "color", red)
	s.edit("src/App.vue", "import './a.css'", "")
	s.WantStyle("h1", "color", blue)
	s.edit("src/App.vue", "import './b.css'", "import './a.css'")
	s.WantStyle("h1", "color", red)
	s.edit("src/logo.svg", `width="10"`, `width="20"`)
	s.Want("document.querySelector('img').naturalWidth", "20")
	s.wantNoReload()
}

func TestBlocksInOtherFiles(t *testing.T) {
	s := browse(t, `
-- src/App.vue --
<template src="./app.html" /><script src="./app.js" /><style scoped src="./card.css" />
-- src/app.html --
<h1 @click="n++">{{ word }} {{ n }}</h1><Other />
-- src/app.js --
import Other from './Other.vue'
export default { components: { Other }, data: () => ({ n: 0, word: 'one' }) }
-- src/Other.vue --
<template><div><h2>other</h2></div></template><style scoped src="./card.css" /><style src="./plain.css" />
-- src/card.css --
h1, h2 { color: red }
-- src/plain.css --
h2 { width: 10px }
`)
	s.Click("h1")
	for _, color := range [][]string{{"red", "blue", blue}, {"blue", "green", green}} {
		s.edit("src/card.css", color[0], color[1])
		s.WantStyle("h1", "color", color[2])
		s.WantStyle("h2", "color", color[2])
	}
	s.edit("src/plain.css", "10px", "20px")
	s.WantStyle("h2", "width", "20px")
	s.edit("src/app.html", "{{ word }}", "({{ word }})")
	s.WantText("h1", "(one) 1")
	s.edit("src/app.js", "one", "two")
	s.WantText("h1", "(two) 0")
	s.wantNoReload()
}

func TestOtherKindsOfModule(t *testing.T) {
	s := browse(t, `
-- index.html --
<link rel="stylesheet" href="/src/page.css"><div id="app"></div><my-tag></my-tag>
<script type="module">import '/src/main.ts'; document.title = 'inline'</script>
-- src/App.vue --
<script setup>
import { defineCustomElement, ref } from 'vue'
import Tag from './Tag.ce.vue'
import Jsx from './Jsx'
import text from './text.md?raw'
import Echo from './echo?worker'
import { linked } from '../../outside/linked'
if (!customElements.get('my-tag')) customElements.define('my-tag', defineCustomElement(Tag))
const heard = ref('')
new Echo().onmessage = event => (heard.value = event.data)
const wide = '10px', wider = '20px'
</script>
<template><h1>{{ text.trim() }} {{ heard }} {{ linked }} <Jsx /></h1></template>
<style>h1 { width: v-bind(wide) }</style>
-- src/page.css --
h1 { color: red }
-- src/Tag.ce.vue --
<template><b>tag</b></template><style>b { color: red }</style>
-- src/Jsx.tsx --
export default () => <i>d1</i>
-- src/text.md --
a1
-- src/echo.js --
import { word } from './word'
postMessage(word)
-- src/word.js --
export const word = 'b1'
-- ../outside/linked.js --
export const linked = 'c1'
`)
	want := "a1 b1 c1 d1"
	for file, letter := range map[string]string{"src/text.md": "a", "src/word.js": "b", "../outside/linked.js": "c", "src/Jsx.tsx": "d"} {
		s.WantText("h1", want)
		s.edit(file, letter+"1", letter+"2")
		want = strings.Replace(want, letter+"1", letter+"2", 1)
	}
	s.WantText("h1", want)
	s.edit("src/page.css", "red", "blue")
	s.WantStyle("h1", "color", blue)
	s.edit("src/App.vue", "v-bind(wide)", "v-bind(wider)")
	s.WantStyle("h1", "width", "20px")
	s.edit("src/Tag.ce.vue", "red", "blue")
	s.Want("getComputedStyle(document.querySelector('my-tag').shadowRoot.querySelector('b')).color", blue)
	s.wantNoReload()
	s.edit("index.html", "'inline'", "'edited'")
	s.Want("document.title", "edited")
}

func TestCustomBlocks(t *testing.T) {
	s := browse(t, `
-- vite.config.js --
const transform = (code, id) => (id.includes('type=label') ? 'export default c => { c.label = ' + JSON.stringify(code) + ' }' : null)
export default { plugins: [{ name: 'labels', transform }] }
-- src/App.vue --
<script setup>import data from './data.json' with { type: 'json' }; import Child from './Child.vue'</script>
<template><Child /><h2>{{ data }}</h2></template>
-- src/Child.vue --
<template><h1>first {{ $options.label }}</h1></template>
<label>one</label>
<docs>No plugin wants this.</docs>
-- src/data.json --
1
`)
	s.WantText("h1", "first one")
	s.edit("src/Child.vue", "first", "second")
	s.WantText("h1", "second one")
	s.edit("src/Child.vue", ">one<", ">two<")
	s.WantText("h1", "second two")
	s.wantNoReload()

	// An import attribute takes a file past the loader.
	s.write("src/data.json", "2")
	s.WantText("h2", "2")
}

func TestSassPartial(t *testing.T) {
	s := browse(t, `
-- src/App.vue --
<template><h1>hello</h1></template>
<style lang="scss">@use './colors'; h1 { color: colors.$main }</style>
-- src/_colors.scss --
$main: red;
`)
	s.WantStyle("h1", "color", red)
	s.edit("src/_colors.scss", "red", "(")
	s.wantOverlay("_colors.scss:1")
	s.edit("src/_colors.scss", "(", "blue")
	s.WantStyle("h1", "color", blue)
	s.wantNoReload()
}

func TestNewTailwindClasses(t *testing.T) {
	for version, files := range map[string]string{
		"3": `-- src/main.css --
@tailwind utilities;
-- postcss.config.cjs --
module.exports = { plugins: [require('tailwindcss3')({ content: [__dirname + '/src/**/*.vue'] })] }
`,
		"4": `-- src/main.css --
@import "tailwindcss";
-- vite.config.js --
import tailwindcss from '@tailwindcss/vite'
export default { plugins: [tailwindcss()] }
`,
	} {
		t.Run(version, func(t *testing.T) {
			s := browse(t, files+`-- src/App.vue --
<script setup>import './main.css'</script>
<template><h1 class="w-[10px]">hello</h1></template>
`)
			s.WantStyle("h1", "width", "10px")
			s.edit("src/App.vue", "10px", "20px")
			s.WantStyle("h1", "width", "20px")
			s.write("src/new/New.vue", `<template><h2 class="w-[30px]" /></template>`)
			s.edit("src/App.vue", "import", "import New from './new/New.vue'; import", "<h1", "<New /><h1")
			s.WantStyle("h2", "width", "30px")
			s.wantNoReload()
		})
	}
}

func TestImportMetaHot(t *testing.T) {
	s := browse(t, `
-- src/main.ts --
import './self'
import './refuser'
import { value } from './dependency'
const log = ((window as any).log ??= [])
log.push('main ' + value)
import.meta.hot?.accept('./dependency.js', next => log.push('accepted ' + next.value))
import.meta.hot?.accept(['./unrelated', './refuser'], ([, next]) => log.push('passed on ' + next.value))
-- src/self.js --
export const value = 1
if (import.meta.hot) {
  import.meta.hot.dispose(data => (data.before = value))
  import.meta.hot.accept(next => log.push('self ' + import.meta.hot.data.before + ' to ' + next.value))
}
-- src/dependency.js --
export const value = await Promise.resolve('a')
-- src/refuser.js --
export const value = 'x'
import.meta.hot.accept(() => import.meta.hot.invalidate())
`)
	want := "main a"
	for _, c := range [][]string{
		{"src/self.js", "= 1", "= 2", "self 1 to 2"},
		{"src/self.js", "= 2", "= 3", "self 2 to 3"},
		{"src/dependency.js", "'a'", "'b'", "accepted b"},
		{"src/refuser.js", "'x'", "'y'", "passed on y"},
	} {
		s.Want("log.join()", want)
		s.edit(c[0], c[1], c[2])
		want += "," + c[3]
	}
	s.Want("log.join()", want)
	s.wantNoReload()
	s.WantNoProblems()
}

func TestPiniaStore(t *testing.T) {
	s := browse(t, `
-- src/main.ts --
import { createApp } from 'vue'
import { createPinia } from 'pinia'
import App from './App.vue'
createApp(App).use(createPinia()).mount('#app')
-- src/App.vue --
<script setup>
import { useCounter } from './store'
const counter = useCounter()
</script>
<template><h1 @click="counter.add()">{{ counter.n }} {{ counter.label }}</h1></template>
-- src/store.js --
import { acceptHMRUpdate, defineStore } from 'pinia'
export const useCounter = defineStore('counter', {
  state: () => ({ n: 0 }),
  getters: { label: () => 'ones' },
  actions: { add() { this.n += 1 } },
})
if (import.meta.hot) import.meta.hot.accept(acceptHMRUpdate(useCounter, import.meta.hot))
`)
	s.Click("h1")
	s.edit("src/store.js", "ones", "tens", "+= 1", "+= 10")
	s.WantText("h1", "1 tens")
	s.Click("h1")
	s.WantText("h1", "11 tens")
	s.edit("src/store.js", "tens", "more")
	s.WantText("h1", "11 more")
	s.wantNoReload()
}

func TestUnusualModules(t *testing.T) {
	s := browse(t, `
-- src/App.vue --
<script setup>
import legacy from './legacy.cjs'
import shout from 'old-package'
import { extra } from './Extra.vue'
import { ping } from './ping'
import { modern } from './uses.mjs'
import { same } from 'both/a.mjs'
import { also } from 'both/b.cjs'
</script>
<template><h1>{{ shout(legacy()) }} {{ same(also(modern(extra))) }} {{ ping() }}</h1></template>
-- src/legacy.cjs --
module.exports = () => 'a' // the last line is a comment
-- src/Extra.vue --
<script>
export const extra = 'b'
export default {}
</script>
-- src/ping.js --
import { pong } from './pong'
export const word = 'c'
export const ping = () => pong()
-- src/pong.js --
import { word } from './ping'
export const pong = () => word
-- src/uses.mjs --
import shout from 'old-package'
import { same } from 'both/a.mjs'
import { also } from 'both/b.cjs'
export const modern = text => same(also(text))
-- node_modules/both/a.mjs --
export const same = value => value
-- node_modules/both/b.cjs --
exports.also = value => value
-- node_modules/old-package/index.js --
module.exports = text => text.toUpperCase()
`)
	s.WantText("h1", "A b c")
	s.edit("src/legacy.cjs", "'a'", "'x'")
	s.WantText("h1", "X b c")
	s.edit("src/Extra.vue", "'b'", "'y'")
	s.WantText("h1", "X y c")
	s.edit("src/uses.mjs", "also(text)", "also(shout(text))")
	s.WantText("h1", "X Y c")
	s.edit("src/ping.js", "'c'", "'z'")
	s.WantText("h1", "X Y z")
	s.wantNoReload()
}

func TestChangesThatReload(t *testing.T) {
	s := browse(t, `
-- src/App.vue --
<script setup>const words = import.meta.env.VITE_A + ' ' + typeof FROM_CONFIG</script>
<template><h1>{{ words }}</h1></template>
-- public/a.txt --
a
`)
	s.WantText("h1", "undefined undefined")
	s.write(".env.development", "VITE_A=env")
	s.WantText("h1", "env undefined")
	s.write("vite.config.js", "export default { define: { FROM_CONFIG: '1' } }")
	s.WantText("h1", "env number")
	s.edit("vite.config.js", "'1'", "'1' ! ")
	s.wantOverlay("vite.config.js")
	s.edit("vite.config.js", "'1' ! ", "'true'")
	s.WantText("h1", "env boolean")
	s.edit("index.html", "Test", "Changed")
	s.Want("document.title + document.readyState", "Changedcomplete")
	s.mark()
	s.write("public/a.txt", "b")
	s.wantReload()
}

func TestEachTabIsUpdated(t *testing.T) {
	s := browse(t, counters)
	s.edit("src/Child.vue", "first", "second")
	s.WantText("p", "second one hi Ann")
	other := testkit.Open(t, s.url+"/some/route")
	other.WantText("p", "second one hi Ann")
	s.edit("src/data.json", "Ann", "Bo")
	s.WantText("p", "second one hi Bo")
	other.WantText("p", "second one hi Bo")
	s.wantNoReload()
}

func TestBranchSwitch(t *testing.T) {
	branch := func(word string) map[string]string {
		files := map[string]string{}
		for i := range 400 {
			files[fmt.Sprintf("src/parts/%s%d/%d.js", word, i%7, i)] = "export default '" + word + "'"
		}
		return files
	}
	s := browse(t, `
-- src/App.vue --
<script setup>const all = Object.values(import.meta.glob('./parts/**/*.js', { eager: true, import: 'default' }))</script>
<template><h1>{{ all.length }} {{ [...new Set(all)].join() }}</h1></template>
`)
	for _, word := range []string{"main", "topic"} {
		s.remove("src/parts")
		for name, text := range branch(word) {
			s.write(name, text)
		}
		s.WantText("h1", "400 "+word)
	}
}
