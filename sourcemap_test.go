package esvue_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin"
)

const throwing = `<template>
  <p title="😀 é">漢字 {{ where === 'template' ? fail('template') : '' }}</p>
  <button id="inline" @click="count++, fail('inline handler')">😀</button>
  <button id="method" @click="handle">b</button>
</template>

<script setup lang="ts">
import { ref } from 'vue'
import { fail } from '../fail'
const { where } = defineProps<{ where: string }>()
const count = ref<number>(0)
/* 😀 */ if (where === 'setup') fail('setup')
function handle(event: Event): void {
	if (where) throw new Error('handler')
}
</script>

<style scoped>
p { margin: 0 }
  /* 😀 */ button:hover { color: red }
</style>
<style lang="scss">
$gap: 4px;
.outer {
  .inner { padding: $gap }
}
</style>
`

// placeOf gives the line and UTF-16 column, from 0, of a text in throwing.
func placeOf(text string) string {
	before := throwing[:strings.Index(throwing, text)]
	column := len(utf16.Encode([]rune(before[strings.LastIndexByte(before, '\n')+1:])))
	return fmt.Sprintf("../my src/Throws #1.vue:%d:%d\n", strings.Count(before, "\n"), column)
}

// lookUp asks Node's own reader of source maps where a JavaScript expression's [line, column], from 0, came from.
func lookUp(t *testing.T, dir, output, position string) string {
	return testkit.Eval(t, dir, `
		import fs from 'node:fs'
		import { SourceMap } from 'node:module'
		const lines = fs.readFileSync('out/`+output+`', 'utf8').split('\n')
		const find = text => (line => [line, lines[line].indexOf(text)])(lines.findIndex(line => line.includes(text)))
		const at = new SourceMap(JSON.parse(fs.readFileSync('out/`+output+`.map', 'utf8'))).findEntry(...`+position+`)
		console.log([decodeURIComponent(at.originalSource), at.originalLine, at.originalColumn].join(':'))`)
}

func TestThrowsInAMinifiedBundleMapToTheirSource(t *testing.T) {
	for name, test := range map[string]struct {
		separate bool
		source   string
	}{
		"inlined":      {false, throwing},
		"separate":     {true, throwing},
		"BOM and CRLF": {false, "\ufeff" + strings.ReplaceAll(throwing, "\n", "\r\n")},
	} {
		t.Run(name, func(t *testing.T) {
			dir := testkit.Project(t, `
-- fail.js --
export function fail(message) {
  const error = new Error(message)
  Error.captureStackTrace(error, fail)
  throw error
}
-- main.js --
import { createApp } from 'vue'
import Throws from './my src/Throws #1.vue'
window.thrown = {}
for (const where of ['handlers', 'template', 'setup']) {
  const app = createApp(Throws, { where })
  app.config.errorHandler = error => (thrown[error.message] = error.stack.match(/:(\d+):(\d+)/).slice(1).map(n => n - 1))
  app.mount(document.body.appendChild(document.createElement('div')))
}
`)
			testkit.Write(t, dir, "my src/Throws #1.vue", test.source)
			page := setup{production: true, vue: plugin.Options{SeparateRender: test.separate}, esbuild: func(o *api.BuildOptions) {
				minified(o)
				o.Sourcemap = api.SourceMapLinked
			}}.open(t, dir, "")
			page.Click("#inline")
			page.Click("#method")
			page.Want("'handler' in thrown", "true")

			for message, text := range map[string]string{
				"setup":          "fail('setup')",
				"template":       "fail('template')",
				"inline handler": "fail('inline handler')",
				"handler":        "new Error('handler')",
			} {
				if got := lookUp(t, dir, "main.mjs", page.Eval("thrown['"+message+"']")); got != placeOf(text) {
					t.Errorf("the throw in the %s maps to %q, want %q", message, got, placeOf(text))
				}
			}
			for generated, text := range map[string]string{"button[": "button:hover", ".outer .inner": ".inner {"} {
				if got := lookUp(t, dir, "main.css", "find('"+generated+"')"); got != placeOf(text) {
					t.Errorf("%s maps to %q, want %q", generated, got, placeOf(text))
				}
			}
		})
	}
}
