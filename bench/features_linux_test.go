package bench

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/app"
	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/devserver"
	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin"
	"github.com/esvue/esvue/sfc"
)

func dropTestIDs(_ *compiler.Context, n *compiler.Node) (exit func()) {
	n.Props = slices.DeleteFunc(n.Props, func(p *compiler.Prop) bool { return p.Name == "data-testid" })
	return nil
}

// A mode is a way to compile, as options and, where the command has it, as arguments.
type mode struct {
	name    string
	options sfc.Options
	args    []string
	served  bool // the dev server has it
}

var modes = []mode{
	{"production", sfc.Options{Production: true}, []string{"."}, false},
	{"development", sfc.Options{}, []string{".", "--mode=development"}, true},
	{"ssr", sfc.Options{Production: true, SSR: true}, []string{"src/shelves/Shelf0.vue", "--ssr"}, false},
	{"maps", sfc.Options{Production: true, SourceMap: true}, []string{".", "--sourcemap"}, false},
	{"transform", sfc.Options{Production: true, Template: sfc.TemplateSettings{Compiler: compiler.Options{NodeTransforms: []compiler.NodeTransform{dropTestIDs}}}}, nil, true},
}

// componentsIn returns the text of a folder's components, by path.
func componentsIn(b *testing.B, dir string) map[string]string {
	components := map[string]string{}
	for name, text := range testkit.Files(b, dir) {
		if strings.HasSuffix(name, ".vue") {
			components[filepath.Join(dir, name)] = text
		}
	}
	return components
}

// compiling calls sfc.Compile on one goroutine, with a new cache of types for each round.
func compiling(b *testing.B, components map[string]string, options sfc.Options, encodeMaps bool) trial {
	return call(func() {
		options.Types = new(sfc.TypeCache)
		for options.Filename = range components {
			result := sfc.Compile(components[options.Filename], options)
			if check(b, result.Diagnostics.Err()); encodeMaps {
				result.SourceMap(options.Filename)
			}
		}
	})
}

func pluginBuild(dir string, options sfc.Options) api.BuildOptions {
	build := api.BuildOptions{
		AbsWorkingDir: dir, EntryPoints: []string{"src/main.ts"}, Outdir: "dist", Bundle: true, Format: api.FormatESModule,
		MinifySyntax: options.Production, MinifyWhitespace: options.Production, MinifyIdentifiers: options.Production,
		Plugins: []api.Plugin{plugin.New(plugin.Options{SSR: options.SSR, Template: options.Template})},
	}
	if options.SourceMap {
		build.Sourcemap = api.SourceMapLinked
	}
	return build
}

func checkBuild(b *testing.B, result api.BuildResult) {
	if len(result.Errors) > 0 {
		b.Fatal(result.Errors[0].Text)
	}
}

// serving times a dev server from its start until it has a bundle for the page.
func serving(b *testing.B, dir string, options sfc.Options) trial {
	return call(func() {
		server, err := devserver.New(devserver.Options{App: app.Options{Root: dir, Vue: plugin.Options{Template: options.Template}}, Log: io.Discard})
		check(b, err)
		answer := httptest.NewRecorder()
		server.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "http://localhost/@esvue/entry.js?name=index.html", nil))
		check(b, server.Close())
		if !strings.Contains(answer.Body.String(), "entry-0.js") {
			b.Fatalf("no bundle: %s", answer.Body)
		}
	})
}

// raceInterfaces takes a project through each interface that has the mode.
func raceInterfaces(b *testing.B, bundle, dir string, m mode) {
	var contenders []contender
	if components := componentsIn(b, dir); len(components) > 0 {
		contenders = append(contenders,
			contender{"library", compiling(b, components, m.options, m.options.SourceMap)},
			contender{"plugin", call(func() { checkBuild(b, api.Build(pluginBuild(dir, m.options))) })})
	}
	if m.args != nil {
		contenders = append(contenders, contender{"command", only("ms", process(b, dir, nil, bundle, m.args...))})
	}
	if m.served {
		contenders = append(contenders, contender{"server", serving(b, dir, m.options)})
	}
	race(b, contenders...)
}

// BenchmarkModes takes an app of 1,000 components through each mode.
func BenchmarkModes(b *testing.B) {
	dir, _ := workspace(b)
	writeShop(b, dir, 1000)
	bundle := command(b)
	for _, m := range modes {
		b.Run(m.name, func(b *testing.B) { raceInterfaces(b, bundle, dir, m) })
	}
	b.Run("rebuild", func(b *testing.B) {
		context, failure := api.Context(pluginBuild(dir, sfc.Options{}))
		if failure != nil {
			b.Fatal(failure)
		}
		defer context.Dispose()
		text := testkit.Read(b, dir, shelfFile(7))
		race(b, contender{"plugin", call(func() {
			text = strings.Replace(text, "template-", "template-x", 1)
			testkit.Write(b, dir, shelfFile(7), text)
			checkBuild(b, context.Rebuild())
		})})
	})
}

// BenchmarkInputs takes projects that are extreme in one way each through a production build and the dev server.
func BenchmarkInputs(b *testing.B) {
	bundle := command(b)
	run := func(name string, write func(dir, packages string) (main string)) {
		b.Run(name, func(b *testing.B) {
			dir, packages := workspace(b)
			testkit.Write(b, dir, "index.html", `<script type="module" src="/src/main.ts"></script>`)
			testkit.Write(b, dir, "src/main.ts", write(dir, packages))
			raceInterfaces(b, bundle, dir, mode{options: sfc.Options{Production: true}, args: []string{"."}, served: true})
		})
	}
	alone := func(name, component string) {
		run(name, func(dir, _ string) string {
			testkit.Write(b, dir, "src/A.vue", component)
			return "import A from './A.vue'; console.log(A)"
		})
	}
	alone("one tiny component", "<template><p>{{ text }}</p></template>")
	var rules strings.Builder
	for i := 0; rules.Len() < 4<<20; i++ {
		fmt.Fprintf(&rules, ".row-%d > a:hover, .grid :deep(.cell-%[1]d) { margin: 0 %[1]dpx; color: #123 }\n", i)
	}
	alone("4 MB of scoped CSS", "<template><p/></template><style scoped>"+rules.String()+"</style>")
	run("imported types of reka-ui", func(dir, packages string) string {
		copyLibraries(b, dir, packages, "reka-ui/src")
		return "import * as all from '../reka-ui/src'; console.log(all)"
	})
	run("glob of 5000 files", func(dir, _ string) string {
		for i := range 5000 {
			testkit.Write(b, dir, fmt.Sprintf("src/words/%d/%d.js", i%50, i), fmt.Sprint("export default ", i))
		}
		return "console.log(import.meta.glob('./words/**/*.js', { eager: true }))"
	})
	run("1000 lazy components", func(dir, _ string) string {
		var main strings.Builder
		for i := range 1000 {
			testkit.Write(b, dir, fmt.Sprintf("src/%d.vue", i), fmt.Sprintf("<template><p>{{ text }} %d</p></template><style scoped>p { order: %[1]d }</style>", i))
			fmt.Fprintf(&main, "console.log(() => import('./%d.vue'))\n", i)
		}
		return "import { createApp } from 'vue'; console.log(createApp)\n" + main.String()
	})
}

// BenchmarkShapes compiles one file, and then one that is ten times as long, deep or wide, each in a new process.
func BenchmarkShapes(b *testing.B) {
	bundle, dir := command(b), testkit.Dir(b, "")
	for _, shape := range []struct {
		name        string
		open, close string
		count       int
	}{
		{"long", `<section :class="{ open }"><h2>{{ title }}</h2><Row v-for="row in rows" :key="row.id" @click="pick(row)" /></section>`, "", 2000},
		{"deep", `<Row v-for="row in rows"><p :title="title">`, "</p></Row>", 90},
		{"wide", `<a v-if="a" /> <b v-else>{{ b }}</b>`, "", 2000},
	} {
		b.Run(shape.name, func(b *testing.B) {
			var contenders []contender
			for _, times := range []int{1, 10} {
				name, n := fmt.Sprint(times, "x"), shape.count*times
				check(b, os.WriteFile(filepath.Join(dir, name+".vue"), []byte("<template>"+strings.Repeat(shape.open, n)+strings.Repeat(shape.close, n)+"</template>"), 0o666))
				contenders = append(contenders, contender{name, process(b, dir, nil, bundle, "compile", name+".vue")})
			}
			race(b, contenders...)
		})
	}
}
