package app

import (
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
)

func TestVueGetsItsOwnRuntimeInOrder(t *testing.T) {
	t.Parallel()
	const project = `
-- main.js --
import "vue/vue.esm-bundler.js"
-- node_modules/vue/vue.esm-bundler.js --
import "@vue/runtime-dom"; console.log("vue")
-- node_modules/@vue/runtime-dom/index.js --
import "@vue/runtime-core"; console.log("dom")
-- node_modules/@vue/runtime-core/index.js --
import "@vue/reactivity"; console.log("core")
-- node_modules/@vue/reactivity/index.js --
console.log("reactivity")
`
	for nested, want := range map[string]string{
		"": "reactivity core dom vue",
		"-- node_modules/@vue/runtime-dom/node_modules/@vue/runtime-core/index.js --\nconsole.log('own')": "own dom vue",
		"-- node_modules/@vue/runtime-core/node_modules/@vue/reactivity/index.js --\nconsole.log('own')":  "own core dom vue",
		// What is parsed ahead of need, and then not needed, must not run.
		"-- node_modules/@vue/runtime-core/package.json --\n{ \"main\": \"alone.js\" }\n" +
			"-- node_modules/@vue/runtime-core/alone.js --\nconsole.log('alone')": "alone dom vue",
	} {
		root := testkit.Dir(t, project+nested)
		script := contentsOf(t, mustBuild(t, Options{Root: root, Entries: []string{"main.js"}}), "main.js")
		if strings.Contains(script, "ahead:") {
			t.Errorf("the script names what was parsed ahead:\n%s", script)
		}
		wantEqual(t, strings.Join(strings.Fields(testkit.Eval(t, root, script)), " "), want)
	}
}
