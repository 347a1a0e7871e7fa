package expand

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/project/paths"
	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/internal/testkit/golden"
	"github.com/esvue/esvue/internal/text/sourcemap"
)

// project makes files in a folder whose name looks like a pattern, and gives the options for its src/main.ts.
func project(t testing.TB) Options {
	root := filepath.Join(testkit.Dir(t, ""), "[my] {app}")
	for name := range strings.FieldsSeq(`top.js src/main.ts src/lang/de.js src/lang/en.js src/img/a.png
		src/pages/a.vue src/pages/a-b.vue src/pages/a/b.vue src/pages/Z.vue src/pages/_draft.vue src/pages/[id].vue
		src/pages/.hidden.vue src/pages/.cache/c.vue src/pages/node_modules/dep.vue`) {
		testkit.Write(t, root, name, "export default "+js.Quote(name))
	}
	return Options{
		Path: filepath.Join(root, "src", "main.ts"), Root: root, Syntax: js.Options{TS: true},
		Alias: func(pattern string) string {
			if rest, ok := strings.CutPrefix(pattern, "@/"); ok {
				return root + "/src/" + rest
			}
			return ""
		},
		Asset: func(specifier string) (string, error) {
			if strings.Contains(specifier, "missing") {
				return "", nil
			}
			return fmt.Sprintf("asset(%q)", specifier), nil
		},
		Worker: func(specifier string, isModule bool) (string, error) {
			if strings.Contains(specifier, "missing") {
				return "", errors.New("no such worker")
			}
			return fmt.Sprintf("worker(%q, %t)", specifier, isModule), nil
		},
	}
}

func TestModule(t *testing.T) {
	options := project(t)
	golden.Run(t, "testdata/modules.txtar", func(t *testing.T, code string) string {
		result := Module(code, options)
		out := "(unchanged)\n"
		if result.Changed {
			out = strings.Replace(result.Code, importHelper, "(helper)\n", 1)
			for _, problem := range api.Transform(result.Code, api.TransformOptions{Loader: api.LoaderTS}).Errors {
				t.Error(problem.Text)
			}
		}
		for _, d := range result.Diagnostics {
			out += strings.TrimPrefix(d.Error(), options.Path+":") + "\n"
		}
		return out
	})
}

func TestExpandedCodeRuns(t *testing.T) {
	options := project(t)
	testkit.Write(t, options.Root, "package.json", `{ "type": "module" }`)
	testkit.Write(t, options.Root, "src/run.js", Module(`
		const load = async code => (await import("@/lang/" + code + ".js")).default
		console.log(await load("de"), await load("xx").catch(error => error.message))
		import.meta.glob("./lang/e*.js", { import: "default" })["./lang/en.js"]().then(console.log)
		console.log(Object.values(import.meta.glob("/*.js", { eager: true, import: "default" }))[0])`, options).Code)
	got := strings.TrimSpace(testkit.Node(t, options.Root, "src/run.js"))
	if want := "src/lang/de.js Unknown variable dynamic import: @/lang/xx.js\ntop.js\nsrc/lang/en.js"; got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestDirsAndLinks(t *testing.T) {
	options := project(t)
	src := filepath.Dir(options.Path)
	for link, target := range map[string]string{"lang/loop": ".", "lang/img": "../img", "lang/broken.png": "nowhere"} {
		if err := os.Symlink(target, filepath.Join(src, link)); err != nil {
			t.Skip("no symbolic links here:", err)
		}
	}
	result := Module(`Object.keys(import.meta.glob(["./lang/**/*.png", "./later/*", "./pages/*.md"]))`, options)
	if want := `({"./lang/img/a.png": 0})`; !strings.Contains(result.Code, want) {
		t.Errorf("got %s, want %s", result.Code, want)
	}
	var got []string
	for _, dir := range result.Dirs {
		got = append(got, paths.Relative(src, dir))
	}
	if want := []string{"lang", "lang/img", "lang/loop", "later", "pages"}; !slices.Equal(got, want) {
		t.Errorf("got folders %v, want %v", got, want)
	}
}

func TestImportMetaBehindACast(t *testing.T) {
	options := project(t)
	for code, want := range map[string]string{
		`(import.meta as any).glob("/top.js")`:                `import("../top.js")`,
		`(import.meta as unknown as Meta) .glob("/top.js")`:   `import("../top.js")`,
		`import.meta!.glob("/top.js")`:                        `import("../top.js")`,
		`new URL("./a.png", (import.meta as ImportMeta).url)`: `asset("./a.png")`,
	} {
		if got := Module(code, options).Code; !strings.Contains(got, want) {
			t.Errorf("%s became %s", code, got)
		}
	}
}

func TestVirtualModule(t *testing.T) {
	options := project(t)
	options.Path = "virtual:routes"
	if got, want := Module(`import.meta.glob("/top.js")`, options).Code, `"/top.js": () => import("/top.js")`; !strings.Contains(got, want) {
		t.Errorf("got %s, want %s", got, want)
	}
	if result := Module(`import.meta.glob("./top.js")`, options); !result.Diagnostics.HasErrors() {
		t.Errorf("got %s, want an error", result.Code)
	}
}

func TestImportOfAPackageIsHiddenFromEsbuild(t *testing.T) {
	options := project(t)
	options.Path = filepath.Join(options.Root, "src", "pages", "node_modules", "index.js")
	result := Module("import(`./${name}.vue`)", options)
	build := api.Build(api.BuildOptions{
		Stdin:  &api.StdinOptions{Contents: result.Code, ResolveDir: filepath.Dir(options.Path)},
		Bundle: true, MinifySyntax: true, Format: api.FormatESModule,
	})
	if len(build.Errors)+len(build.Warnings)+len(result.Diagnostics) > 0 {
		t.Errorf("%s gives %v %v %v", result.Code, build.Errors, build.Warnings, result.Diagnostics)
	}
}

func TestMappings(t *testing.T) {
	options := project(t)
	options.SourceMap = true
	const code = "before(import.meta.glob('./lang/*', { eager: true }), import(`./lang/${inside}.js`), after)"
	result := Module(code, options)
	for _, name := range []string{"before", "inside", "after"} {
		got, _ := sourcemap.Original(result.Mappings, int32(strings.Index(result.Code, name)))
		if want := strings.Index(code, name); int(got) != want {
			t.Errorf("%s maps to %d, want %d", name, got, want)
		}
	}
}

func TestNeeded(t *testing.T) {
	for code, want := range map[string]bool{
		`import a from "a"; import("./b.js"); import( './c.js' ); import(d); import.meta.env.DEV`: false,
		"import.meta\n  .glob('./*')": true,
		`import("./a/" + b)`:          true,
		"import (`./${a}`)":           true,
	} {
		if got := Needed(code, nil); got != want {
			t.Errorf("%s: got %t", code, got)
		}
	}
}

func BenchmarkGlob(b *testing.B) {
	options := project(b)
	for i := range 2000 {
		testkit.Write(b, options.Root, fmt.Sprintf("src/many/%d/%d.js", i%50, i), "")
	}
	b.ReportAllocs()
	for b.Loop() {
		Module(`import.meta.glob("./many/**/*.js")`, options)
	}
}
