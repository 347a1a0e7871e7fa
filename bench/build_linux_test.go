package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/plugin"
	"github.com/esvue/esvue/sfc"
)

// precompiled makes a copy of the shop that esbuild can build alone: the least that any plugin could take.
func precompiled(b *testing.B, size int) string {
	dir, _ := workspace(b)
	writeShop(b, dir, size)
	for i := range size {
		name := shelfFile(i)
		result := sfc.Compile(testkit.Read(b, dir, name), sfc.Options{Filename: filepath.Join(dir, name), Production: true})
		check(b, result.Diagnostics.Err())
		testkit.Write(b, dir, name, strings.Replace(result.Module, sfc.StyleQuery(0), ".css", 1))
		testkit.Write(b, dir, name+".css", result.Styles[0].CSS)
	}
	return dir
}

func BenchmarkBuild(b *testing.B) {
	bundle := command(b)
	for _, size := range []int{20, 1000, 10000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			dir, packages := workspace(b)
			writeShop(b, dir, size)
			esbuild, err := filepath.Glob(filepath.Join(packages, "@esbuild", "*", "bin", "esbuild"))
			check(b, err)
			contenders := []contender{
				{"esvue", process(b, dir, nil, bundle)},
				{"floor", process(b, precompiled(b, size), nil, esbuild[0], "src/main.ts", "--bundle", "--minify", "--format=esm", "--loader:.vue=ts", "--outdir=dist")},
			}
			if size <= 1000 {
				vite := filepath.Join(packages, "vite", "bin", "vite.js")
				contenders = append(contenders, contender{"vite", process(b, dir, nil, "node", vite, "build", "--config=peer.config.js", "--outDir=out")})
			}
			race(b, contenders...)
		})
	}
}

func dropTestIDs(_ *compiler.Context, n *compiler.Node) (exit func()) {
	n.Props = slices.DeleteFunc(n.Props, func(p *compiler.Prop) bool { return p.Name == "data-testid" })
	return nil
}

// features are the ways to compile, each as options and, where the command has it, as arguments.
var features = []struct {
	name    string
	options sfc.Options
	args    []string
}{
	{"production", sfc.Options{Production: true}, []string{"."}},
	{"development", sfc.Options{}, []string{".", "--mode=development"}},
	{"ssr", sfc.Options{Production: true, SSR: true}, []string{"src/shelves/Shelf0.vue", "--ssr"}},
	{"maps", sfc.Options{Production: true, SourceMap: true}, []string{".", "--sourcemap"}},
	{"transform", sfc.Options{Production: true, Template: sfc.TemplateSettings{Compiler: compiler.Options{NodeTransforms: []compiler.NodeTransform{dropTestIDs}}}}, nil},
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

// BenchmarkFeatures builds 1,000 components in each way, through the command and through the plugin.
func BenchmarkFeatures(b *testing.B) {
	dir, _ := workspace(b)
	writeShop(b, dir, 1000)
	bundle := command(b)
	for _, f := range features {
		b.Run(f.name, func(b *testing.B) {
			contenders := []contender{{"plugin", call(func() { checkBuild(b, api.Build(pluginBuild(dir, f.options))) })}}
			if f.args != nil {
				contenders = append(contenders, contender{"command", only("ms", process(b, dir, nil, bundle, f.args...))})
			}
			race(b, contenders...)
		})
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

// BenchmarkLargeInputs builds projects that are large in one way only.
func BenchmarkLargeInputs(b *testing.B) {
	bundle := command(b)
	b.Run("4 MB of scoped CSS", func(b *testing.B) {
		dir, _ := workspace(b)
		var text strings.Builder
		for i := 0; text.Len() < 4<<20; i++ {
			fmt.Fprintf(&text, ".row-%d > a:hover, .grid :deep(.cell-%[1]d) { margin: 0 %[1]dpx; color: #123 }\n", i)
		}
		source := "<template><p/></template><style scoped>" + text.String() + "</style>"
		testkit.Write(b, dir, "Wide.vue", source)
		testkit.Write(b, dir, "src/main.ts", "export { default } from '../Wide.vue'")
		race(b,
			contender{"library", call(func() { check(b, sfc.Compile(source, sfc.Options{}).Diagnostics.Err()) })},
			contender{"plugin", call(func() { checkBuild(b, api.Build(pluginBuild(dir, sfc.Options{Production: true}))) })},
			contender{"command", only("ms", process(b, dir, nil, bundle, "src/main.ts"))})
	})
	b.Run("glob of 5000 files", func(b *testing.B) {
		dir, _ := workspace(b)
		for i := range 5000 {
			testkit.Write(b, dir, fmt.Sprintf("words/%d/%d.js", i%50, i), fmt.Sprint("export default ", i))
		}
		check(b, os.WriteFile(filepath.Join(dir, "main.js"), []byte("console.log(import.meta.glob('./words/**/*.js', { eager: true }))"), 0o666))
		race(b, contender{"command", only("ms", process(b, dir, nil, bundle, "main.js"))})
	})
}
