package preprocess

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/internal/text/sourcemap"
)

// An archive in testdata is a project. Beside a file, NAME.want holds lines that must be in its report, in that
// order, or that must not be if they start with "!". A .vue file holds one block; "@/" is an alias for src.
func TestProjects(t *testing.T) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	for _, archive := range archives {
		t.Run(strings.TrimSuffix(filepath.Base(archive), ".txtar"), func(t *testing.T) {
			checkProject(t, archive, func(string) {})
		})
	}
}

// The same Sass must come out of the native compiler. The fixtures have it under another name, so that only this test finds it.
func TestNativeSass(t *testing.T) {
	embedded := filepath.Join(testkit.Packages(t), "sass-native")
	checkProject(t, "testdata/sass.txtar", func(root string) {
		if err := os.Symlink(embedded, filepath.Join(root, "node_modules", "sass-embedded")); err != nil {
			t.Skip(err)
		}
		if findSassBinary(root) == "" {
			t.Fatal("sass-embedded's program was not found")
		}
	})
}

func checkProject(t *testing.T, archive string, prepare func(root string)) {
	parsed, err := txtar.ParseFile(archive)
	if err != nil {
		t.Fatal(err)
	}
	root := testkit.Project(t, string(txtar.Format(parsed)))
	prepare(root)
	options := Options{Root: root, Production: true}
	if _, prelude, ok := strings.Cut(string(parsed.Comment), "prelude: "); ok {
		options.SassPrelude = strings.TrimSpace(prelude)
	}
	runner := New(options)
	defer runner.Close()
	runner.Warm()
	for _, file := range parsed.Files {
		name, ok := strings.CutSuffix(file.Name, ".want")
		if !ok {
			continue
		}
		whole := reportOf(t, runner, root, name)
		rest := whole
		for line := range strings.Lines(string(file.Data)) {
			want, absent := strings.CutPrefix(strings.TrimSpace(line), "!")
			if _, after, found := strings.Cut(rest, want); absent && strings.Contains(whole, want) || !absent && !found {
				t.Errorf("%s: want %s\n%s", name, line, whole[:min(len(whole), 3000)])
				break
			} else if !absent {
				rest = after
			}
		}
	}
}

func sourceOf(t *testing.T, root, name string) Source {
	source := Source{Path: filepath.Join(root, name), Lang: LangOf(name), Text: testkit.Read(t, root, name)}
	source.Resolve = func(specifier, _ string) string {
		if rest, ok := strings.CutPrefix(specifier, "@/"); ok {
			return filepath.Join(root, "src", rest)
		}
		return ""
	}
	if _, rest, isBlock := strings.Cut(source.Text, ` lang="`); isBlock {
		source.File, source.InlineImports = &diag.File{Name: source.Path, Text: source.Text}, true
		source.Lang, rest, _ = strings.Cut(rest, `">`)
		source.Offset = int32(len(source.Text) - len(rest))
		source.Text, _, _ = strings.Cut(rest, "</")
		if strings.HasPrefix(source.Text, "\n  ") {
			source.Text = strings.ReplaceAll(source.Text, "\n  ", "\n") // as sfc.Parse dedents Pug
		}
	}
	return source
}

// reportOf gives the code on one line, then diagnostics, what is watched, and where the map says "mark" comes from.
func reportOf(t *testing.T, runner *Runner, root, name string) string {
	source := sourceOf(t, root, name)
	run := runner.Style
	if source.Lang == "pug" {
		run = runner.Template
	}
	result := run(source)
	lines := []string{strings.Join(strings.Fields(result.Code), " ")}
	for _, d := range result.Diagnostics {
		lines = append(lines, d.Error())
	}
	for _, path := range slices.Concat(result.Dirs, result.Files) {
		lines = append(lines, "watch "+path)
	}
	if strings.Contains(result.Code, ".mark") {
		source.SourceMap = true
		lines = append(lines, "mark from "+originOf(t, run(source), ".mark"))
	}
	return strings.ReplaceAll(filepath.ToSlash(strings.Join(lines, "\n")), filepath.ToSlash(root)+"/", "")
}

func originOf(t *testing.T, result Result, text string) string {
	if len(result.Maps) != 1 {
		t.Fatalf("got %d maps; %v", len(result.Maps), result.Diagnostics)
	}
	m, err := sourcemap.Decode([]byte(result.Maps[0]))
	if err != nil {
		t.Fatal(err)
	}
	at, ok := m.Find(sourcemap.NewLines(result.Code).Position(int32(strings.Index(result.Code, text))))
	if !ok {
		return "nowhere"
	}
	source := m.Sources[at.Source]
	if source.Text == "" {
		source.Text = testkit.Read(t, "", source.Name)
	}
	return source.Name + ": " + strings.Split(source.Text, "\n")[at.Line]
}

func TestPostCSSConfigForms(t *testing.T) {
	const plugin = `
-- node_modules/stamp/index.js --
module.exports = ({ text = 'plain' } = {}) => ({ postcssPlugin: 'stamp', Once: root => void root.append({ text }) })
module.exports.postcss = true
-- node_modules/yaml/index.js --
exports.parse = text => ({ plugins: { stamp: { text: text.trim().split(': ').pop() } } })
`
	for name, config := range map[string]string{
		"package.json":       `{ "postcss": { "plugins": { "stamp": { "text": "done" } } } }`,
		".postcssrc":         "\uFEFF" + `{ "plugins": { "absent": false, "stamp": { "text": "done" } } }`,
		".postcssrc.yml":     "plugins:\n  stamp:\n    text: done",
		"postcss.config.cjs": `module.exports = { plugins: [require('stamp')({ text: 'done' }), false] }`,
		"postcss.config.mjs": `export default { plugins: [['stamp', { text: 'done' }]] }`,
		"postcss.config.ts":  `export default async (context: any) => ({ plugins: { stamp: { text: context.env && 'done' } } })`,
	} {
		root := testkit.Project(t, "-- package.json --\n{}\n-- web/a.css --\n-- "+name+" --\n"+config+plugin)
		runner := New(Options{Root: filepath.Join(root, "web")})
		result := runner.Style(Source{Path: filepath.Join(root, "web", "a.css"), Text: "a {}"})
		if !strings.Contains(result.Code, "/* done */") || !slices.Contains(runner.ConfigFiles(), filepath.Join(root, name)) {
			t.Errorf("%s: got %q, %v", name, result.Code, result.Diagnostics)
		}
		runner.Close()
	}
}

func TestMissingPackagesAreNamed(t *testing.T) {
	testkit.Program(t, "node")
	root := testkit.Dir(t, "-- a.vue --\n")
	runner := New(Options{Root: root, Config: Config{Loaded: true, Tailwind: true}})
	defer runner.Close()
	runner.sass.binary = func() string { return "" } // whatever is on this machine's PATH
	for lang, name := range map[string]string{"scss": "sass", "less": "less", "styl": "stylus", "pug": "pug", "css": "@tailwindcss/vite"} {
		source := Source{Path: filepath.Join(root, "a.vue"), Lang: lang, Text: "a { @apply b }"}
		result := runner.Style(source)
		if lang == "pug" {
			result = runner.Template(source)
		}
		if err := result.Diagnostics.Err(); err == nil || !strings.Contains(err.Error(), `run "npm install -D `+name+`"`) {
			t.Errorf("%s: got %v", lang, err)
		}
	}
}

func TestPlainCSSNeedsNoNode(t *testing.T) {
	root := testkit.Dir(t, "-- b.css --\nb {}\n")
	t.Setenv("PATH", "")
	runner := New(Options{Root: root})
	defer runner.Close()
	runner.Warm()
	source := Source{Path: filepath.Join(root, "a.css"), Text: `@import "b.css";`}
	if runner.Needed(source) {
		t.Error("a plain file is needed")
	}
	source.InlineImports = true
	if result := runner.Style(source); result.Code != "b {}\n" {
		t.Errorf("got %q, %v", result.Code, result.Diagnostics)
	}
}

func TestAnImportsURLsStartAtItsFile(t *testing.T) {
	root := testkit.Dir(t, "-- in/a b.png --\n-- in/a(1).png --\n-- in/it's.png --\n-- in/é.png --\n-- in/100%.png --\n")
	runner := New(Options{Root: root})
	for address, isRelative := range map[string]bool{
		`a%20b.png`: true, `a\ b.png`: true, `a\20 b.png?v=1`: true, `a\(1\).png`: true, `'it\'s.png'`: true, `%C3%A9.png`: true,
		`100%.png`: true, `"it#{$n}.png"`: true, `"it@{n}.png"`: true, `"#{$n}.png"`: false, `"package-#{$n}/a.png"`: false,
	} {
		testkit.Write(t, root, "in/part.css", "a { b: url("+address+") }")
		code := runner.Style(Source{Path: filepath.Join(root, "a.css"), Text: `@import "in/part.css";`, InlineImports: true}).Code
		if strings.Contains(code, "./in/") != isRelative || strings.Replace(code, "./in/", "", 1) != "a { b: url("+address+") }\n" {
			t.Errorf("%s became %s", address, code)
		}
	}
}

func TestImportsThatMultiplyAreRefused(t *testing.T) {
	var archive strings.Builder
	for level := range 26 {
		next := string(rune('b' + level))
		archive.WriteString("-- " + string(rune('a'+level)) + ".css --\n@import '" + next + "' print; @import '" + next + "' screen;\n")
	}
	root := testkit.Dir(t, archive.String())
	result := New(Options{Root: root}).Style(Source{Path: filepath.Join(root, "in.css"), Text: "@import 'a';", InlineImports: true})
	if err := result.Diagnostics.Err(); err == nil || !strings.Contains(err.Error(), "past the limit") {
		t.Errorf("got %v", err)
	}
}

func FuzzImportsAndURLs(f *testing.F) {
	f.Add(`@charset "x"; @layer a; @import url( "a.css" ) layer(b) supports(c: d) print; a { b: url(./c) image-set("d" 1x) }`)
	f.Add("// it's\n@import 'a' layer(; url('")
	f.Fuzz(func(t *testing.T, text string) {
		at := int32(0)
		for _, rule := range leadingImports(text) {
			if rule.Start < at || rule.End < rule.Start || int(rule.End) > len(text) {
				t.Fatalf("the rule at %v is out of place", rule.Span)
			}
			at = rule.End
		}
		for token := range urlTokens(text, len(text)%2 == 0) {
			if address, start := token.address(); !strings.HasPrefix(text[start:], address) {
				t.Fatalf("%q is not at %d", cmp.Or(address, token.text), start)
			}
		}
	})
}
