package plugin

import (
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/testkit"
)

func TestMessagesPointIntoTheSource(t *testing.T) {
	for name, test := range map[string]struct {
		files string
		want  []string
	}{
		"template errors, all of them": {
			"<template>\n  <p v-else />\n  <p v-for=\"x\" />\n</template>",
			[]string{"App.vue:2:", "App.vue:3:"},
		},
		"missing import": {
			"<template><p/></template>\n\n<script setup lang=\"ts\">\nconst a: number = 1\nimport  Gone  from './Gone.vue'; use(Gone)\n</script>",
			[]string{`App.vue:5:19 './Gone.vue': Could not resolve`},
		},
		"missing export": {
			"<template><p/></template>\n<script setup>\nimport { gone } from './lib.js'\ngone()\n</script>\n-- lib.js --\nexport {}",
			[]string{`App.vue:3:9 gone: No matching export`},
		},
		"assignment to a constant": {
			"<script setup>\nconst fixed = 1\nfunction f() { /* é */ fixed = 2 }\nf()\n</script>",
			[]string{`App.vue:3:24 fixed: Cannot assign`},
		},
		"missing image": {
			"<script setup>\n</script>\n<template>\n  <img src=\"./gone.png\">\n</template>",
			[]string{`App.vue:4:`, `Could not resolve "./gone.png"`},
		},
		"missing url()": {
			"<template><p/></template>\n<style scoped>\na { top: 0 }\np { background: url(./gone.png) }\n</style>",
			[]string{`App.vue:4:16 url(./gone.png): Could not resolve`},
		},
		"missing url() in a module": {
			"<template><p/></template>\n<style module>\n.p { background: url(./gone.png) }\n</style>",
			[]string{`App.vue:3:17 url(./gone.png): Could not resolve`},
		},
		"missing url() in a src": {
			"<template><p/></template><style scoped src=\"./a.css\" />\n-- a.css --\n\np { background: url(./gone.png) }",
			[]string{`a.css:2:16 url(./gone.png): Could not resolve`},
		},
		"missing src": {
			"<template><p/></template>\n<style src=\"./gone.css\" />\n<style scoped src=\"./lost.css\" />",
			[]string{`App.vue:2:12 ./gone.css: Could not resolve`, `App.vue:3:19 ./lost.css: Could not resolve`},
		},
		"missing template": {
			"\n<template src=\"./gone.html\" />",
			[]string{`App.vue:2:15 ./gone.html: Could not resolve`},
		},
		"error in a template's src": {
			"<template src=\"./view.html\" />\n-- view.html --\n\n<p v-else />",
			[]string{`view.html:2:`},
		},
		"unclosed CSS": {
			"<template><p/></template>\n<style scoped>\np { top: 0\n</style>",
			[]string{`App.vue:3:`},
		},
		"Sass error": {
			"<template><p/></template>\n<style lang=\"scss\">\np { top: $gone }\n</style>",
			[]string{`App.vue:3:9`, "Undefined variable"},
		},
		"Vue's error in Pug": {
			"<template lang=\"pug\">\ndiv\n  p(:a=\"1 +* 2\")\n</template>",
			[]string{`App.vue:3:`},
		},
		"UTF-16": {"\xff\xfe<\x00t\x00", []string{"UTF-16"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := testkit.Project(t, "-- App.vue --\n"+test.files)
			for _, options := range []api.BuildOptions{optionsFor(dir, New(Options{})), production(optionsFor(dir, New(Options{})))} {
				result := api.Build(options)
				wantContains(t, describe(result.Errors), test.want...)
				if len(result.OutputFiles) > 0 {
					t.Error("a failed build has output")
				}
			}
		})
	}
}

func TestMessagesSurviveLaterSteps(t *testing.T) {
	dir := testkit.Dir(t, "-- App.vue --\n<template><p/></template>\n<script setup>\nimport './gone'\nif (a === NaN) b()\n</script>")
	result := api.Build(optionsFor(dir, New(Options{After: func(m *Module) error {
		m.Code = "\n\n\n// added\nfirst();" + m.Code
		return nil
	}})))
	wantContains(t, describe(result.Errors), "App.vue:3:7 './gone'")
	wantContains(t, describe(result.Warnings), "App.vue:4:6 ===")
}

const twoComponents = `
-- App.vue --
<script setup>import Child from './Child.vue'</script>
<template><Child /></template>
-- Child.vue --
<template><p /></template>
`

func TestMissingVueIsOneErrorThatSaysWhatToRun(t *testing.T) {
	options := optionsFor(testkit.Dir(t, twoComponents), New(Options{}))
	options.External = nil
	errors := api.Build(options).Errors
	if len(errors) != 1 || !strings.Contains(errors[0].Notes[0].Text, "npm install") {
		t.Errorf("got %+v", errors)
	}
}

func TestOldVueIsRefused(t *testing.T) {
	for version, refused := range map[string]bool{"2.7.16": true, "3.4.38": true, "3.5.0": false, "3.10.0-beta.1": false} {
		dir := testkit.Dir(t, twoComponents+"-- node_modules/vue/package.json --\n{\"version\": \""+version+"\"}")
		errors := api.Build(optionsFor(dir, New(Options{}))).Errors
		if refused != (len(errors) == 1 && strings.Contains(errors[0].Text, version)) || !refused && len(errors) > 0 {
			t.Errorf("Vue %s: %s", version, describe(errors))
		}
	}
}
