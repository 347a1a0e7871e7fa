package esvue_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin"
)

const (
	red   = "rgb(255, 0, 0)"
	green = "rgb(0, 128, 0)"
	blue  = "rgb(0, 0, 255)"
	black = "rgb(0, 0, 0)"
)

func TestListShapes(t *testing.T) {
	const render = "function _sfc_render(_ctx, _cache, $props, $setup, $data, $options)"
	fragment := regexp.MustCompile(`_createElementBlock\(_Fragment, null, _renderList\(([\w$.]+), \(item\) => \{[^\x00]*\}\), 128\b`)
	for name, test := range map[string]struct {
		setup
		list string
	}{
		"development":          {setup{}, "$setup.msgList"},
		"production":           {setup{production: true}, "msgList.value"},
		"production, separate": {setup{production: true, vue: plugin.Options{SeparateRender: true}}, "$setup.msgList"},
	} {
		t.Run(name, func(t *testing.T) {
			var code string
			test.vue.After = func(m *plugin.Module) error {
				code = m.Code
				return nil
			}
			dir := testkit.Fixture(t, "demo")
			testkit.Write(t, dir, "main.js", "import { createApp } from 'vue'; import List from './src/components/MessageList.vue'; createApp(List).mount('#app')")
			page := test.open(t, dir, "")

			if match := fragment.FindStringSubmatch(code); match == nil || match[1] != test.list {
				t.Errorf("no keyed fragment over %s in:\n%s", test.list, code)
			}
			if separate := test.list == "$setup.msgList"; strings.Contains(code, render) != separate {
				t.Errorf("want a separate render function: %v, in:\n%s", separate, code)
			}
			page.Eval("document.querySelector('input').value = ''")
			page.Type("input", "Typed,")
			page.WantText("output", "Typed, compile in parallel, ship the same app.")
			page.WantNoProblems()
		})
	}
}

func TestMacrosAndDirectives(t *testing.T) {
	eachMode(t, func(t *testing.T, s setup) {
		page := s.mount(t, `
-- types.ts --
interface Named { label: string }
export interface Props extends Named { step?: number; loud?: boolean }
-- Stepper.vue --
<script lang="ts">
export const limit = 6
</script>
<script setup lang="ts">
import type { Props } from './types'
defineOptions({ inheritAttrs: false })
const { step = 2, loud } = defineProps<Props>()
const emit = defineEmits<{ full: [at: number] }>()
const value = defineModel<number>({ required: true })
function add() {
  if (value.value + step >= limit) emit('full', value.value + step)
  value.value += step
}
defineExpose({ reset: () => (value.value = 0) })
</script>
<template>
  <button id="add" @click.prevent="add">{{ loud ? label.toUpperCase() : label }}</button>
  <slot name="value" :doubled="value * 2" />
</template>
-- Late.vue --
<script setup>
const text = await Promise.resolve('arrived')
</script>
<template><i>{{ text }}</i></template>
-- Old.vue --
<script>
export default { data: () => ({ on: false }), computed: { word() { return this.on ? 'on' : 'off' } } }
</script>
<template><input id="box" type="checkbox" v-model="on"><u>{{ word }}</u></template>
-- Jsx.vue --
<script setup lang="tsx">
const Tag = (props: { n: number }) => <s>{props.n + 1}</s>
</script>
<template><Tag :n="41" /></template>
-- App.vue --
<script setup>
import { ref, useTemplateRef } from 'vue'
import Stepper, { limit } from './Stepper.vue'
import Late from './Late.vue'
import Old from './Old.vue'
import Jsx from './Jsx.vue'
const total = ref(0), full = ref(), stepper = useTemplateRef('child')
const vMark = (el, { value }) => (el.dataset.mark = value)
</script>
<template>
  <Stepper ref="child" v-model="total" label="add" loud :step="3" @full="full = $event">
    <template #value="{ doubled }"><b v-mark="limit">{{ doubled }}</b></template>
  </Stepper>
  <button v-if="full" id="reset" @click="stepper.reset(); full = 0">full at {{ full }}</button>
  <Suspense><Late /></Suspense>
  <Old /><Jsx />
</template>
`)
		page.WantText("#add", "ADD")
		page.WantText("i", "arrived")
		page.WantText("s", "42")
		page.Click("#add")
		page.WantText("b[data-mark='6']", "6")
		page.Click("#add")
		page.WantText("#reset", "full at 6")
		page.Click("#reset")
		page.WantText("b", "0")
		page.Click("#box")
		page.WantText("u", "on")
	})
}

func TestStyles(t *testing.T) {
	eachMode(t, func(t *testing.T, s setup) {
		page := s.mount(t, `
-- Child.vue --
<template><div><p id="inner">a</p><em>b</em><slot /></div></template>
<style scoped>:slotted(q) { color: blue }</style>
-- base.css --
.wide { width: 123px }
-- App.vue --
<script setup>
import { ref, useCssModule } from 'vue'
import Child from './Child.vue'
const size = ref(10), named = useCssModule('named')
</script>
<template>
  <p id="own" @click="size++">own</p>
  <Child><q>slotted</q></Child>
  <h1 :class="$style.title">module</h1>
  <h2 :class="named.title">named</h2>
  <h3 class="title">plain</h3>
</template>
<style scoped>
p { color: red; margin-left: v-bind("size + 'px'") }
:deep(em) { color: green }
</style>
<style module>.title { composes: wide from './base.css'; color: green }</style>
<style module="named">.title { color: blue }</style>
`)
		for selector, color := range map[string]string{"#own": red, "#inner": black, "em": green, "q": blue, "h1": green, "h2": blue, "h3": black} {
			page.WantStyle(selector, "color", color)
		}
		page.WantStyle("h1", "width", "123px")
		page.WantStyle("#own", "margin-left", "10px")
		page.Click("#own")
		page.WantStyle("#own", "margin-left", "11px")

		page.Want("/^data-v-[0-9a-f]{8}$/.test(App.__scopeId) && own.hasAttribute(App.__scopeId)", "true")
		page.Want("Object.keys(App.__cssModules)", `["$style","named"]`)
		page.Want("App.__file", map[bool]string{false: "App.vue", true: "undefined"}[s.production])
	})
}

func TestUnusedComponentsAreShakenOut(t *testing.T) {
	dir := testkit.Project(t, `
-- main.js --
import { Used } from './index.js'
console.log(Used)
-- index.js --
export { default as Used } from './Used.vue'
export { default as Setup } from './Setup.vue'
export { default as Options } from './Options.vue'
export { default as Bare } from './Bare.vue'
-- Used.vue --
<template><p>kept</p></template>
-- Setup.vue --
<script setup lang="ts">defineProps<{ unusedProp: string }>()</script>
<template><p class="unused-setup">{{ unusedProp }}</p></template>
<style scoped>p { color: red }</style>
-- Options.vue --
<script>export default { name: 'unused-options' }</script>
<template><p>{{ 1 }}</p></template>
<style module>.a { color: red }</style>
-- Bare.vue --
<template><div><p>unused-bare</p></div></template>
`)
	code := setup{production: true, esbuild: func(o *api.BuildOptions) { minified(o); withoutPackages(o) }}.bundle(t, dir, "main.js")
	wantContains(t, code, "kept")
	wantLacks(t, code, "unused", "data-v-", "__cssModules")
}

func TestBlocksWithSrc(t *testing.T) {
	eachMode(t, func(t *testing.T, s setup) {
		s.esbuild = func(o *api.BuildOptions) { o.Alias = map[string]string{"parts": "./parts"} }
		page := s.mount(t, `
-- parts/view.html --
<p id="app-p" @click="n++">{{ n }}</p><Other /><Third />
-- parts/logic.ts --
import Other from '../Other.vue'
import Third from '../Third.vue'
export default { components: { Other, Third }, data: () => ({ n: 1 as number }) }
-- parts/shared.css --
p { color: red; background: url(./dot.svg) }
-- parts/global.css --
p { margin-left: 7px }
-- parts/dot.svg --
<svg xmlns="http://www.w3.org/2000/svg"/>
-- Other.vue --
<template><div><p id="other-p">other</p></div></template>
<style scoped src="parts/shared.css"></style>
<style src="./parts/global.css"></style>
-- Third.vue --
<template><div><p id="third-p">third</p></div></template>
-- App.vue --
<template src="parts/view.html"></template>
<script src="./parts/logic.ts"></script>
<style scoped src="./parts/shared.css" />
<style src="parts/global.css" />
`)
		page.Click("#app-p")
		page.WantText("#app-p", "2")
		page.WantStyle("#app-p", "color", red)
		page.WantStyle("#other-p", "color", red)
		page.WantStyle("#third-p", "color", black)
		page.WantStyle("#third-p", "margin-left", "7px")
		page.Want("[...document.styleSheets[0].cssRules].filter(rule => rule.style.marginLeft).length", "1")
	})
}

func TestCustomElement(t *testing.T) {
	eachMode(t, func(t *testing.T, s setup) {
		s.vue.Template.Compiler.IsCustomElement = func(tag string) bool { return strings.HasPrefix(tag, "x-") }
		page := s.mount(t, `
-- more.css --
p { margin-left: 9px }
-- dot.svg --
<svg xmlns="http://www.w3.org/2000/svg"/>
-- Badge.ce.vue --
<script setup lang="ts">defineProps<{ count: number }>()</script>
<template><p>{{ count + 1 }}</p></template>
<style>
@import './more.css';
p { color: red; background: url(./dot.svg) }
</style>
-- App.vue --
<script setup>
import { defineCustomElement } from 'vue'
import Badge from './Badge.ce.vue'
customElements.define('x-badge', defineCustomElement(Badge))
</script>
<template><p>outside</p><div v-html="'<x-badge count=2></x-badge>'" /><x-unknown /></template>
`)
		const inside = "document.querySelector('x-badge').shadowRoot.querySelector('p')"
		page.Want(inside+".textContent", "3")
		page.Want("getComputedStyle("+inside+").color", red)
		page.Want("getComputedStyle("+inside+").marginLeft", "9px")
		page.Want("getComputedStyle("+inside+").backgroundImage.includes('data:image/svg')", "true")
		page.WantStyle("p", "color", black)
	})
}

func TestCustomBlocks(t *testing.T) {
	const project = `
-- fr.json --
{ "hello": "salut" }
-- App.vue --
<template><p>{{ $options.messages ?? 'none' }}</p></template>
<i18n locale="en">{ "hello": "hi" }</i18n>
<docs>Not <b>code</b>.</docs>
<i18n locale="fr" src="./fr.json" />
<side>export default window.sideEffect = 'ran'</side>
`
	setup{}.mount(t, project).WantText("p", "none")

	page := setup{vue: plugin.Options{CustomBlock: func(m *plugin.Module) error {
		switch m.Block.Type {
		case "i18n":
			locale, err := json.Marshal(m.Block.Attrs["locale"])
			m.Code, m.Loader = "export default c => { (c.messages ??= {})["+string(locale)+"] = "+m.Code+" }", api.LoaderJS
			return err
		case "side":
			m.Loader = api.LoaderJS
		}
		return nil
	}}}.mount(t, project)
	page.Want("App.messages", `{"en":{"hello":"hi"},"fr":{"hello":"salut"}}`)
	page.Want("window.sideEffect", "ran")
}

func TestFiltersOnCompat(t *testing.T) {
	eachMode(t, func(t *testing.T, s setup) {
		s.vue.Template.Compiler.VueFilters = true
		s.esbuild = func(o *api.BuildOptions) { o.Alias = map[string]string{"vue": "@vue/compat"} }
		page := s.open(t, testkit.Project(t, mountApp+`
-- App.vue --
<script>
export default {
  data: () => ({ price: 3, bits: 1 }),
  filters: { currency: (n, sign = '$') => sign + n.toFixed(2), wrap: text => '[' + text + ']' },
}
</script>
<template><p :title="price | currency">{{ price | currency('€') | wrap }} {{ (bits | 2) || 0 }}</p></template>
`), "")
		page.WantText("p", "[€3.00] 3")
		page.Want("document.querySelector('p').title", "$3.00")
	})
}

func TestPreprocessors(t *testing.T) {
	s := setup{production: true, vue: plugin.Options{SassPrelude: "$gap: 5px;\n"}}
	page := s.mount(t, `
-- _colors.scss --
$main: red;
-- file.scss --
h4 { margin-left: $gap * 2 }
-- App.vue --
<script setup>
import './file.scss'
const word = 'from Pug'
</script>
<template lang="pug">
  div
    h1 {{ word }}
    h2(:class="$style.less") b
    h3 c
    h4 d
</template>
<style scoped lang="scss">
@use './colors';
div { h1 { color: colors.$main; margin-left: $gap } }
</style>
<style module lang="less">@c: green; .less { color: @c }</style>
<style lang="stylus">
h3
  color blue
</style>
`)
	page.WantText("h1", "from Pug")
	for selector, color := range map[string]string{"h1": red, "h2": green, "h3": blue} {
		page.WantStyle(selector, "color", color)
	}
	page.WantStyle("h1", "margin-left", "5px")
	page.WantStyle("h4", "margin-left", "10px")
}

func TestOddTextStaysText(t *testing.T) {
	const text = "'\"`${alert(1)}*/</script>\\n\u2028é漢"
	attribute := strings.NewReplacer(`"`, "&quot;", "<", "&lt;").Replace(text)
	names := []string{"with space #1 100%", "漢字", "it's `${a}` $&\u2028"}
	if runtime.GOOS != "windows" {
		names = append(names, `a"b</script>`, "why?vue&type=style")
	}
	eachMode(t, func(t *testing.T, s setup) {
		s.vue.HMR = !s.production
		s.esbuild = func(o *api.BuildOptions) { o.Sourcemap = api.SourceMapLinked }
		dir := testkit.Project(t, "")
		imports := ""
		for i, name := range names {
			testkit.Write(t, dir, name+".vue", `<script setup>const a = 1</script>`+
				`<template><p title="`+attribute+`" :class="$style.a">`+attribute+`</p></template>`+
				`<style scoped>p { color: red }</style><style module>.a { margin-left: 3px }</style>`)
			imports += fmt.Sprintf("import C%d from %q; all.push(C%[1]d)\n", i, "./"+name+".vue")
		}
		testkit.Write(t, dir, "main.js", "import { createApp, h } from 'vue'; const all = window.all = []\n"+imports+
			"createApp(() => all.map(c => h(c))).mount('#app')")
		page := s.open(t, dir, "")
		for i, name := range names {
			p := fmt.Sprintf("p:nth-child(%d)", i+1)
			page.WantText(p, text)
			page.Want("document.querySelector('"+p+"').title", text)
			page.WantStyle(p, "color", red)
			page.WantStyle(p, "margin-left", "3px")
			if !s.production {
				page.Want(fmt.Sprintf("all[%d].__file", i), name+".vue")
			}
		}
		page.WantNoProblems()
	})
}
