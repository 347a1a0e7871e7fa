package esvue_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
)

const universalApp = `
-- server.js --
import { createSSRApp } from 'vue'
import { renderToString } from 'vue/server-renderer'
import App from './App.vue'
const context = {}
const html = await renderToString(createSSRApp(App), context)
console.log(JSON.stringify({ html, teleported: context.teleports['#far'], modules: [...context.modules].sort() }))
-- main.js --
import { createSSRApp } from 'vue'
import App from './App.vue'
window.before = document.querySelector('#count')
createSSRApp(App).mount('#app')
-- parts/Panel.vue --
<template>
  <section><header><slot name="title" :level="2">untitled</slot></header><slot>empty</slot></section>
</template>
<style scoped>:slotted(b) { color: blue }</style>
-- parts/Late.vue --
<script setup>
const text = await new Promise(done => setTimeout(done, 1, 'late'))
</script>
<template><i>{{ text }}</i></template>
-- parts/Never.vue --
<template><p>never</p></template>
-- App.vue --
<script setup lang="ts">
import { reactive, ref } from 'vue'
import Panel from './parts/Panel.vue'
import Late from './parts/Late.vue'
import Never from './parts/Never.vue'
const count = ref(0), color = ref('red')
const form = reactive({ text: 'a "<b>"', tags: ['y'], pick: 2, note: '</textarea>' })
</script>
<template>
  <main>
    <button id="count" :class="[$style.big, { odd: count % 2 }]" @click="count++; color = 'green'">{{ count }}</button>
    <Panel><template #title="{ level }"><b>level {{ level }}</b></template></Panel>
    <p id="shown" v-show="count" style="margin: 0">shown</p>
    <input id="text" v-model="form.text">
    <input v-for="tag in ['x', 'y']" :key="tag" v-model="form.tags" type="checkbox" :value="tag">
    <select v-model="form.pick"><option v-for="n in 3" :value="n">{{ n }}</option></select>
    <textarea v-model="form.note" />
    <output>{{ form.text }}</output>
    <Transition><em v-if="!count">first</em></Transition>
    <TransitionGroup tag="ul"><li v-for="n in 2 + count" :key="n">{{ n }}</li></TransitionGroup>
    <Suspense><Late /></Suspense>
    <Teleport to="#far"><q>far {{ count }}</q></Teleport>
    <component :is="count > 9 ? Never : 'hr'" />
  </main>
</template>
<style scoped>button { color: v-bind(color) }</style>
<style module>.big { width: 99px }</style>
`

func TestServerRendersAndBrowserHydrates(t *testing.T) {
	eachMode(t, func(t *testing.T, client setup) {
		dir := testkit.Project(t, universalApp)
		server := client
		server.vue.SSR, server.esbuild = true, withoutPackages
		wantContains(t, server.bundle(t, dir, "server.js"), "ssrRender")
		if client.production {
			t.Setenv("NODE_ENV", "production")
		}
		var rendered struct {
			HTML, Teleported string
			Modules          []string
		}
		if err := json.Unmarshal([]byte(testkit.Node(t, dir, "out/server.mjs")), &rendered); err != nil {
			t.Fatal(err)
		}
		if want := []string{"App.vue", "parts/Late.vue", "parts/Panel.vue"}; !slices.Equal(rendered.Modules, want) {
			t.Errorf("ssrContext.modules is %q, want %q", rendered.Modules, want)
		}
		wantContains(t, rendered.HTML, "level 2", "empty", "display:none", `value="a &quot;&lt;b&gt;&quot;"`, "&lt;/textarea&gt;", ">late</i>", ":red")

		// Vue reports each mismatch on the console, in production too.
		page := client.open(t, dir, rendered.HTML+`</div><div id="far">`+rendered.Teleported)
		page.WantStyle("#count", "color", red)
		page.WantStyle("#count", "width", "99px")
		page.WantStyle("b", "color", blue)
		page.Want("[...document.querySelectorAll(':checked')].map(e => e.value)", `["y","2"]`)
		page.Click("#count")
		page.WantText("#far q", "far 1")
		page.WantText("ul", "123")
		page.WantStyle("#count", "color", green)
		page.WantStyle("#shown", "display", "block")
		page.Want("before === document.querySelector('#count.odd')", "true")
		page.WantNoProblems()
	})
}
