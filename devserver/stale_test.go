package devserver

import (
	"os"
	"testing"

	"github.com/esvue/esvue/app"
)

func TestWhatWasNotFoundIsAnInput(t *testing.T) {
	s := browse(t, counters)
	s.Click("#outer")
	for _, file := range []string{".generated/a.js", "../outside/b.js"} {
		s.write("src/name.ts", "export { name } from '../"+file+"'")
		s.wantOverlay(file)
		s.write(file, "export const name = '"+file+"'")
		s.WantText("p", "first one hi "+file)
		s.wantNoOverlay()
	}
	s.wantNoReload()
}

func TestLinksAndTheirTargets(t *testing.T) {
	s := start(t, `
-- src/App.vue --
<script setup>import word from './theme/word'</script>
<template><h1>{{ word }}</h1></template>
-- .themes/a/word.js --
export default 'a'
-- .themes/b/word.js --
export default 'b'
`, app.Options{})
	must(t, os.Symlink("../.themes/a", s.path("src/theme")))
	s.open("/").WantText("h1", "a")
	s.edit(".themes/a/word.js", "'a'", "'A'")
	s.WantText("h1", "A")
	must(t, os.Symlink("../.themes/b", s.path("src/next")))
	must(t, os.Rename(s.path("src/next"), s.path("src/theme")))
	s.WantText("h1", "b")
	s.wantNoReload()
}

func TestPackagesHoweverTheyArrive(t *testing.T) {
	s := browse(t, `
-- src/App.vue --
<script setup>import word from 'late'</script>
<template><h1>{{ word }}</h1></template>
`)
	s.wantOverlay("late")
	s.write("node_modules/late/lib/word.js", "export default 'one'")
	s.write("node_modules/late/package.json", `{"main": "lib/word.js"}`)
	s.WantText("h1", "one")
	// Nothing watches this file.
	s.write("node_modules/late/lib/word.js", "export default 'patched'")
	s.open("/").WantText("h1", "patched")
}

func TestNewImportsKeepState(t *testing.T) {
	s := browse(t, counters+`-- node_modules/kit/key.js --
export const key = Symbol()
-- node_modules/kit/give.js --
import { key } from './key.js'
window.given = key
-- node_modules/kit/take.js --
import { ref } from 'vue'
import { key } from './key.js'
export default ref(window.given === key)
-- src/lazy.js --
export { default } from 'kit/take.js'
`)
	s.Click("#outer")
	s.edit("src/Child.vue", "const word", "import 'kit/give.js'\nconst word", "first", "second")
	s.WantText("p", "second one hi Ann")
	s.edit("src/Child.vue", "const word", "import('./lazy').then(lazy => (window.same = lazy.default.value))\nconst word")
	s.Want("window.same", "true")
	s.WantText("#outer", "1")
	s.wantNoReload()
	s.WantNoProblems()
}

func TestAcceptExports(t *testing.T) {
	s := browse(t, `
-- src/main.ts --
import { a } from './parts'
window.log = ['main ' + a]
-- src/parts.js --
export const a = 1, b = 1
import.meta.hot.acceptExports(['a'], next => log.push('accepted ' + next.a))
`)
	s.edit("src/parts.js", "a = 1", "a = 2", "['a']", "['b']")
	s.Want("log.join()", "main 1,accepted 2")
	s.edit("src/parts.js", "a = 2", "a = 3")
	s.Want("log.join()", "main 3")
}
