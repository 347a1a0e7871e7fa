package css

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/internal/testkit/golden"
	"github.com/esvue/esvue/internal/text/sourcemap"
)

var scoped = Options{ID: "x", Scoped: true}

func compile(source string, options Options) Result {
	return Compile(&diag.File{Name: "a.css", Text: source}, options)
}

func describe(r Result) string {
	var out strings.Builder
	out.WriteString(r.Code)
	for _, export := range r.Exports {
		fmt.Fprintf(&out, "%s = %s\n", export.Name, export.Value)
	}
	for _, path := range r.Dependencies {
		fmt.Fprintln(&out, "reads", path)
	}
	for _, d := range r.Diagnostics {
		fmt.Fprintln(&out, d)
	}
	return out.String()
}

func TestScoping(t *testing.T) {
	for _, path := range []string{"testdata/scoped.txtar", "testdata/errors.txtar"} {
		golden.Run(t, path, func(_ *testing.T, source string) string { return describe(compile(source, scoped)) })
	}
}

func TestModules(t *testing.T) {
	dir := testkit.Dir(t, testkit.Read(t, "testdata", "lib.txtar"))
	golden.Run(t, "testdata/modules.txtar", func(_ *testing.T, source string) string {
		file := &diag.File{Name: filepath.Join(dir, "a.css"), Text: source}
		result := Compile(file, Options{Module: &ModuleOptions{ScopedName: "L_[local]"}})
		return strings.ReplaceAll(describe(result), dir+string(filepath.Separator), "")
	})
}

func TestModuleComesBeforeScoping(t *testing.T) {
	options := Options{ID: "x", Scoped: true, Module: &ModuleOptions{ScopedName: "L_[local]"}}
	got := compile("@keyframes k {} :global(.a) .b :deep(.c) { animation: k v-bind(d) }", options).Code
	if want := "@keyframes L_k-x {} .a .L_b[data-v-x] .L_c { animation: L_k-x var(--x-d) }"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestModuleOptions(t *testing.T) {
	const source = ".btn--is_XMLBig2x {} :local(.b) {} :global(.c) {}"
	for _, c := range []struct {
		options ModuleOptions
		want    string
	}{
		{ModuleOptions{LocalsConvention: "camelCaseOnly"}, "btnIsXmlBig2X b"},
		{ModuleOptions{LocalsConvention: "dashesOnly"}, "btnIs_XMLBig2x b"},
		{ModuleOptions{LocalsConvention: "camelCase"}, "btn--is_XMLBig2x btnIsXmlBig2X b"},
		{ModuleOptions{LocalsConvention: "dashes"}, "btn--is_XMLBig2x btnIs_XMLBig2x b"},
		{ModuleOptions{Global: true}, "b"},
		{ModuleOptions{ExportGlobals: true}, "btn--is_XMLBig2x b c"},
	} {
		var names []string
		for _, export := range compile(source, Options{Module: &c.options}).Exports {
			names = append(names, export.Name)
		}
		if got := strings.Join(names, " "); got != c.want {
			t.Errorf("%+v: got %s, want %s", c.options, got, c.want)
		}
	}
}

func TestModuleNames(t *testing.T) {
	name := func(root, path, source, pattern string) string {
		file := &diag.File{Name: filepath.Join(root, path), Text: source}
		return Compile(file, Options{Module: &ModuleOptions{Root: root, ScopedName: pattern}}).Exports[0].Value
	}
	first := name("/one", "src/a.module.css", ".a {}\n", "")
	if again := name("/two/deeper", "src/a.module.css", "\uFEFF.a {}\r\n", ""); again != first || len(first) != len("_a_12345678") {
		t.Errorf("the same file is %s in one checkout and %s in another", first, again)
	}
	if name("/one", "lib/a.module.css", ".a {}\n", "") == first || name("/one", "src/a.module.css", ".a { top: 0 }", "") == first {
		t.Errorf("another sheet has the name %s too", first)
	}
	got := name("/one", "2 x/a.module.css", ".b {}", "[path][folder]_[name]_[ext]__[local]___[hash:base64:5]")
	if want := "_2-x-2-x_a-module_css__b___"; !strings.HasPrefix(got, want) || len(got) != len(want)+5 {
		t.Errorf("got %s, want %s and five more", got, want)
	}
}

func TestVars(t *testing.T) {
	const source = `// v-bind(line)
.a { a: v-bind(b); /* v-bind(block) */ c: url(//x.test) v-bind( "d + ')'" ); e: "//" v-bind (f(g)) v-bind(b) v-bind(open`
	var got []string
	for _, v := range Vars(source) {
		if got = append(got, v.Expr); !strings.Contains(source[v.Start:v.End], v.Expr) {
			t.Errorf("%q is at %q", v.Expr, source[v.Start:v.End])
		}
	}
	if want := []string{"b", "d + ')'", "f(g)", "b"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestVarName(t *testing.T) {
	for _, c := range []struct {
		expr            string
		production, ssr bool
		want            string
	}{
		{"a", true, false, "v49f751f8"},
		{`a.b + "é"`, true, false, "v4d70005e"},
		{`a["b"]`, false, false, `7a7a37b1-a\[\"b\"\]`},
		{`a["b"]`, false, true, `7a7a37b1-a\\[\\\"b\\\"\\]`},
		{`'\"'`, false, true, `7a7a37b1-\\'\\\\\\\"\\'`},
		{"a\t\nb", false, false, `7a7a37b1-a__b`},
	} {
		if got := VarName("7a7a37b1", c.expr, c.production, c.ssr); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestSavedFiles(t *testing.T) {
	for _, source := range golden.Inputs(t, "testdata/scoped.txtar") {
		got := compile("\uFEFF"+strings.ReplaceAll(source, "\n", "\r\n"), scoped).Code
		if want := compile(source, scoped).Code; strings.ReplaceAll(got, "\r\n", "\n") != want {
			t.Errorf("with a BOM and CRLF:\n%s\nwithout:\n%s", got, want)
		}
	}
	for source, want := range map[string]string{"\xff\xfe.\x00a\x00": "UTF-16", ".a { content: '\xe9' }": "UTF-8"} {
		if err := compile(source, Options{}).Diagnostics.Err(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want a word of %s", source, err, want)
		}
	}
}

func TestMappings(t *testing.T) {
	const source = ".a {\n  .inner { top: 0 }\n  color: v-bind(c); left: 1px }\n.last {}"
	result := compile(source, Options{ID: "x", Scoped: true, SourceMap: true})
	for generated, original := range map[string]string{".inner": ".inner", "color": "color", "var(": "v-bind", "left": "left", ".last": ".last"} {
		got, _ := sourcemap.Original(result.Mappings, int32(strings.Index(result.Code, generated)))
		if want := strings.Index(source, original); int(got) != want {
			t.Errorf("%s maps to %d, want %d", generated, got, want)
		}
	}
}

func TestWarningsAreBounded(t *testing.T) {
	found := compile(strings.Repeat(":global {}", 500)+".a { composes: b }", Options{Module: &ModuleOptions{}}).Diagnostics
	if len(found) != maxWarnings+1 || !found.HasErrors() {
		t.Errorf("%d diagnostics; errors: %v", len(found), found.Err())
	}
}

func TestLimits(t *testing.T) {
	doubling := "@value v0: 12345678;"
	for i := range 40 {
		doubling += fmt.Sprintf("@value v%d: v%d v%d;", i+1, i, i)
	}
	endless := func(specifier, importer string) (string, string, error) {
		return importer + "x", `.a { composes: a from "next" }`, nil
	}
	for name, source := range map[string]string{
		"size":      strings.Repeat(" ", maxSize+1),
		"blocks":    strings.Repeat("a{", 1000),
		"selectors": strings.Repeat(":is(", 1000) + strings.Repeat(")", 1000) + "{}",
		"brackets":  "a{b:" + strings.Repeat("([)]", 100_000),
		"splits":    ":is(" + strings.Repeat("a,", 5000) + ":deep(b))" + strings.Repeat(" c", 5000) + "{}",
		"values":    doubling,
		"imports":   `.a { composes: a from "next" }`,
	} {
		result := compile(source, Options{ID: "x", Scoped: true, Module: &ModuleOptions{Load: endless}})
		if len(result.Diagnostics) != 1 || result.Diagnostics[0].Code != codeLimit {
			t.Errorf("%s: got %.200v", name, result.Diagnostics.Err())
		}
	}
	if err := compile(strings.Repeat("a{", maxNesting)+strings.Repeat("}", maxNesting), scoped).Diagnostics.Err(); err != nil {
		t.Error(err)
	}
}

func FuzzCompile(f *testing.F) {
	for _, name := range []string{"scoped", "errors", "modules"} {
		for _, source := range golden.Inputs(f, "testdata/"+name+".txtar") {
			f.Add(source)
		}
	}
	f.Fuzz(func(t *testing.T, source string) {
		load := func(specifier, _ string) (string, string, error) {
			if specifier == "" {
				return "", "", errors.New("no such file")
			}
			return "lib.css", "@value brand: red; .base {} .button {}", nil
		}
		for _, options := range []Options{{}, {ID: "x", Scoped: true, SourceMap: true}, {ID: "x", Scoped: true, Module: &ModuleOptions{Load: load}}} {
			result := compile(source, options)
			for _, d := range result.Diagnostics {
				if d.Start < 0 || d.Start > d.End || int(d.End) > len(d.File.Text) {
					t.Errorf("%v has the span %v", d.Message, d.Span)
				}
			}
			for _, m := range result.Mappings {
				if int(m.Generated) > len(result.Code) || int(m.Original) > len(source) {
					t.Errorf("mapping %v is outside the texts", m)
				}
			}
		}
		for _, v := range Vars(source) {
			if v.Start > v.End || int(v.End) > len(source) {
				t.Errorf("%q has the span %v", v.Expr, v.Span)
			}
		}
	})
}

func BenchmarkCompile(b *testing.B) {
	const rule = ".card-%d > a:hover, .list :deep(.item) {\n  color: rgb(0 0 0 / 50%%);\n  margin: 0 auto 1.5rem;\n}\n"
	for _, rules := range []int{20, 5_000, 50_000} {
		var source strings.Builder
		for i := range rules {
			fmt.Fprintf(&source, rule, i)
		}
		for _, c := range []struct {
			name string
			Options
		}{{"plain", Options{}}, {"scoped", scoped}, {"module", Options{Module: &ModuleOptions{}}}} {
			b.Run(fmt.Sprintf("%s/%d", c.name, rules), func(b *testing.B) {
				b.SetBytes(int64(source.Len()))
				b.ReportAllocs()
				for b.Loop() {
					compile(source.String(), c.Options)
				}
			})
		}
	}
}
