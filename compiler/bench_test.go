package compiler_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/esvue/esvue/compiler"
)

// pageTemplate makes a template of that many sections, with the usual mix of markup and directives.
func pageTemplate(sections int) string {
	var page strings.Builder
	page.WriteString("<main>\n")
	for i := range sections {
		fmt.Fprintf(&page, `  <section id="part-%d" class="card" :class="{ open: state.open, wide: count > %[1]d }">
    <h2 class="card-title">{{ title }} &middot; {{ format(count) }}</h2>
    <p v-if="state.error" class="error">{{ state.error.message }}</p>
    <ul v-else>
      <li v-for="(row, index) in state.rows" :key="row.id" @click.stop="save(row, index)">
        <UserCard :user="row.user" compact @remove="state.rows.splice(index, 1)">
          <template #badge="{ level }"><span class="badge">{{ level }}</span></template>
        </UserCard>
      </li>
    </ul>
    <label>Name <input v-model.trim="state.name" type="text" placeholder="Your name"></label>
    <footer><a href="/help">Help</a></footer>
  </section>
`, i)
	}
	return page.String() + "</main>\n"
}

var production = compiler.Options{Module: true, Production: true, HoistStatic: true, CacheHandlers: true, Inline: true, Bindings: setupBindings}

func measure(b *testing.B, source string, work func()) {
	b.SetBytes(int64(len(source)))
	b.ReportAllocs()
	for b.Loop() {
		work()
	}
}

func BenchmarkParse(b *testing.B) {
	source := pageTemplate(10)
	measure(b, source, func() {
		ast, _ := compiler.Parse(source, production)
		ast.Release()
	})
}

func BenchmarkTransform(b *testing.B) {
	source := pageTemplate(10)
	measure(b, source, func() {
		b.StopTimer()
		ast, _ := compiler.Parse(source, production)
		b.StartTimer()
		compiler.Transform(ast, production)
		ast.Release()
	})
}

func BenchmarkGenerate(b *testing.B) {
	source := pageTemplate(10)
	ast := compiler.Compile(source, production).AST
	measure(b, source, func() { compiler.Generate(ast, production) })
}

// BenchmarkShapes shows that throughput holds as one template grows tenfold in each direction.
func BenchmarkShapes(b *testing.B) {
	for _, shape := range []struct {
		name string
		make func(n int) string
	}{
		{"long", pageTemplate},
		{"deep", func(n int) string {
			return strings.Repeat(`<UserCard v-for="a in b"><p :c="c">`, n) + strings.Repeat(`</p></UserCard>`, n)
		}},
		{"wide", func(n int) string { return strings.Repeat(`<a v-if="a"/> <b v-else>{{ b }}</b>`, 20*n) }},
		{"attributes", func(n int) string {
			var attributes strings.Builder
			for i := range n / 3 {
				fmt.Fprintf(&attributes, ` a%d="a" :b%[1]d="b.c%[1]d" @d%[1]d="d++"`, i)
			}
			return "<p" + attributes.String() + "/><UserCard" + attributes.String() + "/>"
		}},
	} {
		for _, backend := range []string{"vnodes", "ssr", "vapor"} {
			if backend == "ssr" && shape.name == "deep" { // the server's limit on nested components is tighter
				continue
			}
			opts := production
			opts.SSR, opts.Vapor = backend == "ssr", backend == "vapor"
			for _, n := range []int{90, 900} {
				b.Run(fmt.Sprint(shape.name, "-", backend, "-", n), func(b *testing.B) {
					source := shape.make(n)
					measure(b, source, func() { compiler.Compile(source, opts).AST.Release() })
				})
			}
		}
	}
}
