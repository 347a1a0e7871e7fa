package sfc

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/google/go-cmp/cmp"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/internal/testkit/golden"
	"github.com/esvue/esvue/internal/text/sourcemap"
)

// card is a component of a usual size, with some of everything.
const card = `<script setup lang="ts">
import { computed, ref, watch } from 'vue'
import Avatar from './Avatar.vue'
import { formatDate, type Entry, sortEntries } from './entries'

interface Props {
  title: string
  entries?: Entry[]
  size?: 'small' | 'large'
  collapsed?: boolean
}

const { entries = [], size = 'small', collapsed } = defineProps<Props>()
const emit = defineEmits<{ select: [entry: Entry], close: [] }>()
const query = defineModel<string>('query', { default: '' })

const pageSize = 20
const page = ref(0)
const tint = computed(() => (collapsed ? 'gray' : 'teal'))

// Größe: the entries on the present page.
const shown = computed(() => {
  const matching = entries.filter(entry => entry.name.includes(query.value))
  return sortEntries(matching).slice(page.value * pageSize, (page.value + 1) * pageSize)
})

watch(query, () => { page.value = 0 })

function select(entry: Entry) {
  if (entry.locked) throw new Error('locked')
  emit('select', entry)
}
</script>

<template>
  <section class="card" :class="[size, { collapsed }]">
    <header>
      <h2>{{ title }}</h2>
      <button type="button" aria-label="Close" @click.stop="emit('close')">×</button>
    </header>
    <input v-model.trim="query" placeholder="Filter">
    <ul v-if="shown.length">
      <li v-for="entry in shown" :key="entry.id" @click="select(entry)">
        <Avatar :name="entry.name" :size="size"><template #badge>{{ entry.unread }}</template></Avatar>
        <time>{{ formatDate(entry.date) }}</time>
      </li>
    </ul>
    <p v-else>Nothing here.</p>
    <slot name="footer" :page="page" />
  </section>
</template>

<style scoped>
.card { border: 1px solid v-bind(tint); }
.card.collapsed > ul, .card :deep(.badge) { display: none; }
</style>
`

var modes = map[string]Options{
	"production":  {Filename: "Card.vue", Production: true},
	"development": {Filename: "Card.vue"},
	"ssr":         {Filename: "Card.vue", Production: true, SSR: true},
	"maps":        {Filename: "Card.vue", Production: true, SourceMap: true},
}

func TestParse(t *testing.T) {
	const source = "<template lang=pug>p</template><script setup generic='T &amp; U'>1</script>" +
		"<style scoped module>:slotted(a){b:v-bind(c)}</style><style src='a.css'/><docs>d</docs><docs/>"
	d, problems := Parse("\ufeff"+source, Options{Filename: "A.vue"})
	span := func(before, text string) diag.Span {
		at := int32(strings.Index(source, before+text) + len(before))
		return diag.Span{Start: at, End: at + int32(len(text))}
	}
	got := []any{d.File.Text, d.Template, d.AST == nil, d.Script == nil, d.ScriptSetup, d.Styles, d.CustomBlocks, d.CSSVars, d.Slotted, len(problems)}
	want := []any{
		source,
		&Block{Type: "template", Content: "p", Span: span("pug>", "p"), Attrs: []Attr{{"lang", "pug"}}, Lang: "pug"}, true, true,
		&Block{Type: "script", Content: "1", Span: span(">", "1"), Attrs: []Attr{{"setup", ""}, {"generic", "T & U"}}},
		[]*Block{
			{Type: "style", Content: ":slotted(a){b:v-bind(c)}", Span: span(">", ":slotted(a){b:v-bind(c)}"),
				Attrs: []Attr{{"scoped", ""}, {"module", ""}}, Scoped: true, Module: "$style"},
			{Type: "style", Span: span("css'/>", ""), Attrs: []Attr{{"src", "a.css"}}, Src: "a.css"},
		},
		[]*Block{{Type: "docs", Content: "d", Span: span("docs>", "d")}},
		[]CSSVar{{Expr: "c", Span: span("v-bind(", "c")}}, true, 0,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestStagesGiveTheSameParts(t *testing.T) {
	options := Options{Filename: "Card.vue", ID: "1d"}
	d, _ := Parse(card, options)
	render := CompileTemplate(TemplateOptions{
		AST: d.AST, ID: "1d", Scoped: true, FunctionName: "_sfc_render", Bindings: CompileScript(d, options).Bindings,
	})
	script := CompileScript(d, options) // after the tree was transformed
	if got, want := script.Code+render.Code+"\n", mustCompile(t, card, options).Code; got != want {
		t.Error(cmp.Diff(want, got))
	}

	options.Production = true
	if script = CompileScript(d, options); !script.Inlined || script.Code != mustCompile(t, card, options).Code {
		t.Errorf("in production:\n%s", script.Code)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for name, options := range modes {
		want := mustCompile(t, card, options).Module
		for _, source := range []string{"\ufeff" + card, strings.ReplaceAll(card, "\n", "\r\n")} {
			got := mustCompile(t, source, options).Module
			if normal := func(code string) string { return strings.Join(strings.Fields(code), " ") }; normal(got) != normal(want) {
				t.Errorf("%s: %s", name, cmp.Diff(want, got))
			}
		}
	}
}

func TestRefusedText(t *testing.T) {
	for source, want := range map[string]string{
		"\xff\xfe<\x00t\x00":             "A.vue:1:1: the file is encoded as UTF-16",
		"\x00<\x00t":                     "A.vue:1:1: the file is encoded as UTF-16",
		"<template>\ncaf\xe9</template>": "A.vue:2:4: the file is not UTF-8",
		strings.Repeat(" ", MaxSize+1):   "A.vue:1:1: the file is larger than 16 MiB",
	} {
		if err := Compile(source, Options{Filename: "A.vue"}).Diagnostics.Err(); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestDiagnosticsAreBounded(t *testing.T) {
	var models strings.Builder
	for i := range 500 {
		fmt.Fprintf(&models, "defineModel<A>('m%d');", i)
	}
	for _, source := range []string{
		"<script setup>" + strings.Repeat("defineProps();", 5000) + "</script>",
		"<script setup lang=ts>type A = A | A;" + models.String() + "</script>",
		strings.Repeat("<template/>", 5000),
		"<template/>" + strings.Repeat("<style scoped>a >>> b {}</style>", 500) + strings.Repeat("<style>a</style>", 500),
	} {
		if problems := Compile(source, Options{}).Diagnostics; !problems.HasErrors() || len(problems) > 101 {
			t.Errorf("%d diagnostics for %.30s", len(problems), source)
		}
	}
}

func TestRenamedPropsHaveALimit(t *testing.T) {
	source := func(size int) string {
		return "<script setup>const { " + strings.Repeat("k", size) + ": a } = defineProps(); a</script>"
	}
	mustCompile(t, source(256), Options{})
	if err := Compile(source(257), Options{}).Diagnostics.Err(); err == nil || !strings.Contains(err.Error(), "limit of 256") {
		t.Errorf("got %v", err)
	}
}

func TestBlocksOutliveTheirTree(t *testing.T) {
	block := mustCompile(t, `<template/><docs class="first  name">a</docs>`, Options{}).CustomBlocks[0]
	mustCompile(t, `<template/><docs class="other  text">a</docs>`, Options{})
	if got, _ := block.Attr("class"); got != "first name" {
		t.Errorf("the class is now %q", got)
	}
}

func TestDeclarationFilesMayUseReservedWords(t *testing.T) {
	dir := testkit.Dir(t, `
-- types.d.ts --
export declare interface package { a: string }
export default interface
B { b: number }
`)
	const source = `<script setup lang="ts">import B, { package as A } from './types'; defineProps<A & B>()</script>`
	code := mustCompile(t, source, Options{Filename: filepath.Join(dir, "A.vue")}).Code
	if !strings.Contains(code, "a: { type: String") || !strings.Contains(code, "b: { type: Number") {
		t.Error(code)
	}
}

func TestNamesStayText(t *testing.T) {
	const name = "it's \"${a}\" <\u2028"
	module := mustCompile(t, card, Options{Filename: `C:\Users\me\` + name + ".vue", SSR: true, HMR: true, Production: true, Devtools: true}).Module
	if !strings.Contains(module, `__name: "it's \"${a}\" <\u2028"`) || strings.Contains(module, "Users") {
		t.Error(module)
	}
	if Compile(card, Options{ID: `"><b>`}).Diagnostics.Err() == nil {
		t.Error("an id that is markup was accepted")
	}
}

func TestHelpersShareOneImport(t *testing.T) {
	const script = `<script setup lang="ts">const model = defineModel()</script>`
	for _, c := range []struct {
		template string
		ssr      bool
		want     string
	}{
		{"<template>{{ model }}</template>", false, `import { useModel as _useModel, defineComponent as _defineComponent, toDisplayString as _toDisplayString } from "vue"`},
		{"<template>{{ model }}</template>", true, `import { useModel as _useModel, defineComponent as _defineComponent } from "vue"`},
		{"<template>text</template>", false, `import { useModel as _useModel, defineComponent as _defineComponent } from "vue"`},
	} {
		result := Compile(script+c.template, Options{Filename: "A.vue", Production: true, SSR: c.ssr})
		if line, _, _ := strings.Cut(result.Module, "\n"); line != c.want {
			t.Errorf("%s, SSR %v: the module starts with %s", c.template, c.ssr, line)
		}
	}
}

func TestDefaultID(t *testing.T) {
	id := func(source string, options Options) string { return Compile(source, options).ID }
	const a, b = "<template>a</template>", "<template>b</template>"
	if id(a, Options{Filename: "/one/A.vue"}) != id(b, Options{Filename: `D:\two\A.vue`}) {
		t.Error("in development the id depends on the folder or the source")
	}
	ids := []string{
		id(a, Options{Name: "A.vue"}), id(a, Options{Name: "b/A.vue"}), id(a, Options{Name: "A.vue", Project: "shop"}),
		id(a, Options{Name: "A.vue", Production: true}), id(b, Options{Name: "A.vue", Production: true}),
	}
	if distinct := slices.Compact(slices.Sorted(slices.Values(ids))); len(distinct) != len(ids) {
		t.Errorf("ids collide: %q", ids)
	}
}

func TestHashesTellWhatChanged(t *testing.T) {
	const source = `<script setup lang="ts">import { used, spare } from './a'; const n = 1</script>
<template>{{ used }} text</template><style>a { b: c }</style><style module>.m {}</style><i18n>old</i18n>`
	options := Options{HMR: true, ImportCustomBlocks: true, SkipStyles: true}
	before := mustCompile(t, source, options).Hashes
	for _, edit := range [][3]string{
		{"text", "other", "template"},
		{"text", "{{ spare }}", "script template"},
		{"n = 1", "n = 2", "script"},
		{"b: c", "b: d", "style0"},
		{"b: c", "b: v-bind(n)", "script style0"},
		{".m", ".n", "script style1"},
		{"old", "new", "script"},
		{"<template>", "\n<!-- moved -->\n<template>", ""},
	} {
		after := mustCompile(t, strings.Replace(source, edit[0], edit[1], 1), options).Hashes
		var changed []string
		for i, differs := range []bool{before.Script != after.Script, before.Template != after.Template, before.Styles[0] != after.Styles[0], before.Styles[1] != after.Styles[1]} {
			if differs {
				changed = append(changed, []string{"script", "template", "style0", "style1"}[i])
			}
		}
		if got := strings.Join(changed, " "); got != edit[2] {
			t.Errorf("%q to %q changed %q, want %q", edit[0], edit[1], got, edit[2])
		}
	}
}

func TestMappingsLeadToTheSource(t *testing.T) {
	for _, production := range []bool{false, true} {
		result := mustCompile(t, card, Options{Filename: "Card.vue", Production: production, SourceMap: true})
		decoded, err := sourcemap.Decode(result.SourceMap("Card.vue"))
		if err != nil {
			t.Fatal(err)
		}
		mappings := decoded.Mappings(result.Module, 0, card)
		for generated, original := range map[string]string{
			"new Error":            "new Error",
			"sortEntries(matching": "sortEntries(matching",
			"__props.entries":      "entries.filter",
			"./Avatar.vue":         "./Avatar.vue",
			"pageSize = 20":        "pageSize = 20",
			"default: ''":          "default: ''",
			"entry.unread":         "entry.unread",
		} {
			at, _ := sourcemap.Original(mappings, int32(strings.Index(result.Module, generated)))
			if int(at) != strings.Index(card, original) {
				t.Errorf("production %v: %q maps to %.20q", production, generated, card[max(at, 0):])
			}
		}
		if at, ok := sourcemap.Original(mappings, int32(strings.Index(result.Module, "export default"))); ok {
			t.Errorf("generated code maps to byte %d", at)
		}
	}
}

func TestFilesBesideTheComponent(t *testing.T) {
	dir := testkit.Dir(t, `
-- views/page.html --
<img src="./logo.png" :alt="label">
-- Base.vue --
`+"\ufeff"+`<script lang="ts">export interface Props { label: string }</script>
`)
	const source = `<script setup lang="ts">import type { Props } from './Base.vue'; defineProps<Props>()</script>
<template src="./views/page.html" />`
	result := mustCompile(t, source, Options{Filename: filepath.Join(dir, "A.vue"), Production: true})
	for _, want := range []string{`"./views/logo.png"`, "$props.label", "render: _sfc_render"} {
		if !strings.Contains(result.Module, want) {
			t.Errorf("no %s in:\n%s", want, result.Module)
		}
	}
	for _, file := range []string{"views/page.html", "Base.vue"} {
		if !slices.Contains(result.Dependencies, filepath.Join(dir, file)) {
			t.Errorf("no %s in %q", file, result.Dependencies)
		}
	}

	missing := Compile(`<template src="./gone.html" />`, Options{Filename: filepath.Join(dir, "A.vue")})
	if !missing.Diagnostics.HasErrors() || !slices.Equal(missing.Dependencies, []string{filepath.Join(dir, "gone.html")}) {
		t.Errorf("got %v, %q", missing.Diagnostics, missing.Dependencies)
	}
}

func TestLoadTemplate(t *testing.T) {
	const source = "<script setup>const a = f()</script><template lang=\"pug\">\n    p\n\n      b\n  </template>"
	options := Options{Filename: "A.vue", Production: true, LoadTemplate: func(b *Block) (*diag.File, error) {
		if b.Content != "\np\n\n  b\n" {
			t.Errorf("not dedented: %q", b.Content)
		}
		return &diag.File{Name: "A.vue", Text: "<p>{{ a }}</p>"}, nil
	}}
	if code := mustCompile(t, source, options).Code; !strings.Contains(code, "_unref(a)") {
		t.Errorf("not inlined:\n%s", code)
	}

	options.LoadTemplate = func(*Block) (*diag.File, error) {
		placed := diag.Diagnostic{File: &diag.File{Name: "part.pug", Text: "a\nb"}, Span: diag.Span{Start: 2, End: 3}, Message: "bad"}
		return nil, errors.Join(placed, errors.New("worse"))
	}
	if got := Compile(source, options).Diagnostics.Err().Error(); got != "part.pug:2:1: bad\nA.vue:1:58: cannot load the template: worse" {
		t.Error(got)
	}

	options.LoadTemplate = func(*Block) (*diag.File, error) { panic("broken") }
	if problems := Compile(source, options).Diagnostics; len(problems) != 1 || problems[0].Code != diag.Internal {
		t.Errorf("after a panic: %v", problems)
	}
}

func TestUnusedComponentsAreShakenOut(t *testing.T) {
	for _, script := range []string{
		`<script setup lang="ts">defineProps<{ a: 1 }>(); defineModel()</script>`,
		`<script setup>defineOptions({ name: "a" }); const { a = 1 } = defineProps(["a"])</script>`,
		`<script>import { defineComponent } from "vue"; export default defineComponent({ props: ["a"] })</script>`,
		`<script>export default class {}</script>`,
		``,
	} {
		result := mustCompile(t, script+`<template><p class="trace">{{ a }}</p></template>`, Options{Production: true})
		unexported := strings.Replace(result.Module, "export default", "const unused =", 1)
		bundle := api.Transform(unexported, api.TransformOptions{Loader: api.LoaderTS, TreeShaking: api.TreeShakingTrue, Format: api.FormatESModule})
		if code := string(bundle.Code); len(bundle.Errors) > 0 || strings.Contains(code, "_sfc_main") || strings.Contains(code, "trace") {
			t.Errorf("%s leaves:\n%s", script, code)
		}
	}
}

func TestNodesThatATransformSawAreNotRecycled(t *testing.T) {
	var kept *compiler.Node
	var options Options
	options.Template.Compiler.NodeTransforms = []compiler.NodeTransform{func(_ *compiler.Context, n *compiler.Node) func() {
		if n.Tag == "time" {
			kept = n
		}
		return nil
	}}
	mustCompile(t, card, options)
	mustCompile(t, "<template><p/></template>", Options{})
	if kept.Tag != "time" {
		t.Errorf("the node is now %q", kept.Tag)
	}
}

// Pooled memory must carry nothing from one file to the next, nor into a result.
func TestResultsDoNotDependOnOtherCompiles(t *testing.T) {
	sources := append(goldenSources(t), card, manyOfEverything(100))
	types := new(TypeCache)
	compile := func(i int) Result {
		return Compile(sources[i], Options{Production: i%2 == 0, SourceMap: true, Types: types})
	}
	first, texts := make([]Result, len(sources)), make([]string, len(sources))
	show := func(r Result) string { return fmt.Sprint(r.Module, r.Mappings, r.Diagnostics) }
	for i := range sources {
		first[i] = compile(i)
		texts[i] = show(first[i])
	}
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for i := range slices.Backward(sources) {
				if show(compile(i)) != texts[i] || show(first[i]) != texts[i] {
					t.Errorf("another result for:\n%s", sources[i])
				}
			}
		})
	}
	group.Wait()
}

func TestManyNames(t *testing.T) {
	code := mustCompile(t, manyOfEverything(100), Options{}).Code
	for _, want := range []string{"const sum99 = () => __props.prop99 + used99", "default: 99", "get used99()", `"update:model99"`, "$setup.sum99"} {
		if !strings.Contains(code, want) {
			t.Errorf("no %s", want)
		}
	}
}

func manyOfEverything(count int) string {
	each := func(text string) string {
		var out strings.Builder
		for i := range count {
			out.WriteString(strings.ReplaceAll(text, "#", fmt.Sprint(i)))
		}
		return out.String()
	}
	return `<script setup lang="ts">` + each("import { used# } from './#'\n") +
		"const {" + each("prop# = #,") + "} = defineProps<{" + each("prop#?: number;") + "}>()\n" +
		each("const model# = defineModel('model#'), value# = await load()\nconst literal# = #\nconst sum# = () => prop# + used#\n") +
		"function all() {\n" + each("const copy# = prop#\n") + "}\n" +
		"</script><template>" + each(`<p :a="used#">{{ sum# }}</p>`) + "</template><style>" + each("a { b: v-bind(value#) }") + "</style>"
}

func goldenSources(t testing.TB) (sources []string) {
	for _, name := range []string{"scripts", "errors", "modules"} {
		sources = append(sources, golden.Inputs(t, "testdata/"+name+".txtar")...)
	}
	return sources
}

func BenchmarkCompile(b *testing.B) {
	run := func(name, source string, options Options) {
		options.Types = new(TypeCache)
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(source)))
			b.ReportAllocs()
			for b.Loop() {
				if result := Compile(source, options); result.Module == "" {
					b.Fatal(result.Diagnostics.Err())
				}
			}
		})
	}
	for _, mode := range []string{"production", "development", "ssr", "maps"} {
		run(mode, card, modes[mode])
	}
	// The two rates are alike if nothing is quadratic.
	run("1000-names", manyOfEverything(1000), Options{})
	run("10000-names", manyOfEverything(10000), Options{})
}
