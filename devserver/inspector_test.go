package devserver

import (
	"encoding/json"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/esvue/esvue/app"
	"github.com/esvue/esvue/plugin"
)

const inspectedProject = `
-- vite.config.js --
const replacing = (name, from, to, enforce) => ({ name, enforce, transform: (code, id) => (id.endsWith('.vue') ? code.replace(from, to) : null) })
export default { plugins: [replacing('early', 'EARLY', 'soon', 'pre'), replacing('idle', 'ABSENT', ''), replacing('late', 'LATE', 'at last')] }
-- package.json --
{ "name": "shop" }
-- index.html --
<script type="module" src="/main.js"></script>
-- main.js --
import App from './App.vue'
import './node_modules/kit/Button.vue'
console.log(App, () => import('./Lazy.vue'))
-- App.vue --
<script setup>
const price = 'EARLY LATE'
</script>
<template>
  <h1 title="é😀">€</h1><p>{{ price }}</p><img src="/logo.png" onerror="alert(1)">
</template>
<style scoped>p { color: red }</style>
-- public/logo.png --
-- Lazy.vue --
<script setup>import Inner from './Inner.vue'</script>
<template src="./lazy.html" />
-- lazy.html --
<Inner />
-- Inner.vue --
<template><i /></template>
-- Unused.vue --
<template>secret</template>
-- node_modules/kit/Button.vue --
<template><button /></template>
`

func TestInspector(t *testing.T) {
	var served atomic.Pointer[string]
	s := start(t, inspectedProject, app.Options{Vue: plugin.Options{After: func(m *plugin.Module) error {
		if strings.HasSuffix(m.Path, "App.vue") {
			served.CompareAndSwap(nil, new(m.Code))
		}
		return nil
	}}})
	path := s.server.InspectorPath()
	s.wantGet(path+"?get=components", http.StatusOK, `["App.vue","Lazy.vue"]`)
	s.wantGet(path+"?get=components", http.StatusForbidden, "not allowed", "Origin", "https://other.test")
	for _, name := range []string{"Unused.vue", "node_modules/kit/Button.vue", "package.json", "../project/App.vue"} {
		s.wantGet(path+"?get=stages&name="+name, http.StatusNotFound, "no such component")
	}
	s.wantGet(path+"?get=stages&name=Lazy.vue", http.StatusOK, `"tag":"Inner"`)
	s.wantGet(path+"?get=components", http.StatusOK, `["App.vue","Inner.vue","Lazy.vue"]`)

	var stages struct {
		Steps    []struct{ Name, Code string }
		Compiled int
	}
	_, text := s.request(http.MethodGet, path+"?get=stages&name=App.vue")
	must(t, json.Unmarshal([]byte(text), &stages))
	if got, want := stages.Steps[stages.Compiled].Code, *served.Load(); got != want {
		t.Errorf("the inspector shows\n%s\nand the server compiled\n%s", got, want)
	}
	if testing.Short() {
		return
	}

	s.open(path)
	s.Want("[...document.querySelectorAll('#step option')].map(option => option.text)", `["the file","early","Vue's compiler","idle (no change)","late"]`)
	s.Want("document.images.length", "0")
	const litIn = "(id => [...CSS.highlights.get('lit')].filter(range => document.getElementById(id).contains(range.startContainer)).join(''))"
	s.Eval("[...document.querySelectorAll('#nodes button')].find(row => row.title == '<p>').focus()")
	s.Want(litIn+"('source')", "<p>{{ price }}</p>")
	s.Do(chromedp.KeyEvent(kb.ArrowDown))
	s.Want(litIn+"('source')", "{{ price }}")
	s.Want(litIn+"('code').includes('price')", "true")

	for target, code := range map[string]string{"ssr": "_sfc_ssrRender", "vapor": "_template("} {
		s.Click("label:has([value=" + target + "])")
		s.Want("document.querySelector('#code').textContent.includes('"+code+"')", "true")
	}
	s.edit("App.vue", "<p>", "<p v-else>")
	s.Want("document.querySelector('#problems').textContent.startsWith('App.vue:5:')", "true")
	s.WantNoProblems()
}
