package plugin

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/internal/text/sourcemap"
)

// optionsFor builds App.vue, and leaves vue an import.
func optionsFor(dir string, plugin api.Plugin) api.BuildOptions {
	return api.BuildOptions{
		AbsWorkingDir: dir,
		EntryPoints:   []string{"App.vue"},
		Outdir:        "out",
		Bundle:        true,
		Format:        api.FormatESModule,
		External:      []string{"vue"},
		Plugins:       []api.Plugin{plugin},
	}
}

func production(options api.BuildOptions) api.BuildOptions {
	options.Define = map[string]string{"process.env.NODE_ENV": `"production"`}
	return options
}

// output joins all that a build made. It must have succeeded.
func output(t *testing.T, result api.BuildResult) string {
	t.Helper()
	if len(result.Errors) > 0 {
		t.Errorf("the build failed:\n%s", describe(result.Errors))
	}
	var all strings.Builder
	for _, file := range result.OutputFiles {
		all.Write(file.Contents)
	}
	return all.String()
}

// describe gives "file:line:column marked text: message" for each message.
func describe(messages []api.Message) string {
	var lines []string
	for _, message := range messages {
		line := message.Text
		if at := message.Location; at != nil {
			line = fmt.Sprintf("%s:%d:%d %s: %s", at.File, at.Line, at.Column, at.LineText[at.Column:at.Column+at.Length], line)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func wantContains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

const scopedApp = `
-- App.vue --
<script setup>const word = 'hello'</script>
<template><p :class="$style.a">{{ word }}</p></template>
<style scoped>p { color: red }</style>
<style module>.a { margin: 0 }</style>
`

func TestModeFollowsTheBuild(t *testing.T) {
	dir, shared := testkit.Dir(t, scopedApp), New(Options{})
	for _, test := range []struct {
		env          string
		minify, want bool
	}{{"", false, false}, {"", true, true}, {`"development"`, true, false}, {`'production'`, false, true}} {
		options := optionsFor(dir, shared)
		options.MinifyWhitespace, options.MinifyIdentifiers, options.MinifySyntax = test.minify, test.minify, test.minify
		if test.env != "" {
			options.Define = map[string]string{"process.env.NODE_ENV": test.env}
		}
		if got := !strings.Contains(output(t, api.Build(options)), "__file"); got != test.want {
			t.Errorf("%+v: production is %v", test, got)
		}
	}
}

func TestFeatureFlagsYieldToTheCaller(t *testing.T) {
	options := optionsFor(testkit.Dir(t, "-- App.vue --\n<script>export default [__VUE_OPTIONS_API__, __VUE_PROD_DEVTOOLS__, __VUE_PROD_HYDRATION_MISMATCH_DETAILS__]</script>"), New(Options{}))
	wantContains(t, output(t, api.Build(options)), "[true, false, false]")
	options.Define = map[string]string{"__VUE_OPTIONS_API__": "false"}
	wantContains(t, output(t, api.Build(options)), "[false, false, false]")
	if len(options.Define) != 1 {
		t.Errorf("the caller's map became %v", options.Define)
	}
}

func TestOutputHoldsNothingOfTheMachine(t *testing.T) {
	scopeID := regexp.MustCompile(`data-v-\w+`)
	for _, mode := range []func(api.BuildOptions) api.BuildOptions{production, func(o api.BuildOptions) api.BuildOptions { return o }} {
		build := func(name string, save func(string) string) string {
			dir := testkit.Dir(t, scopedApp+"-- package.json --\n{\"name\": \""+name+"\"}")
			testkit.Write(t, dir, "App.vue", save(testkit.Read(t, dir, "App.vue")))
			return output(t, api.Build(mode(optionsFor(dir, New(Options{})))))
		}
		asOnWindows := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
		first := build("shop", strings.Clone)
		if again := build("shop", asOnWindows); again != first {
			t.Errorf("another checkout gives:\n%s\nand not:\n%s", again, first)
		}
		if other := build("blog", strings.Clone); scopeID.FindString(other) == scopeID.FindString(first) {
			t.Errorf("two apps share the scope id %q", scopeID.FindString(first))
		}
	}
}

func TestNameFrom(t *testing.T) {
	for path, want := range map[string]string{
		"/work/app/src/A.vue":                  "src/A.vue",
		"/work/lib/B.vue":                      "../lib/B.vue",
		"/work/app/node_modules/ui/C.vue":      "node_modules/ui/C.vue",
		"/home/me/store/node_modules/ui/C.vue": "node_modules/ui/C.vue",
	} {
		if got := nameFrom(filepath.FromSlash("/work/app"), filepath.FromSlash(path)); got != want {
			t.Errorf("%s is named %s, want %s", path, got, want)
		}
	}
}

// compileLog notes which files are compiled: the plugin asks CustomElement once for each.
type compileLog struct {
	mu    sync.Mutex
	names []string
}

func (l *compileLog) note(path string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.names = append(l.names, filepath.Base(path))
	return false
}

func (l *compileLog) take() string {
	defer func() { l.names = nil }()
	return strings.Join(slices.Sorted(slices.Values(l.names)), " ")
}

func TestRebuildCompilesOnlyWhatChanged(t *testing.T) {
	dir := testkit.Dir(t, `
-- App.vue --
<script setup>
import Typed from './Typed.vue'
import Split from './Split.vue'
</script>
<template><Typed /><Split />first</template>
-- Typed.vue --
<script setup lang="ts">
import type { Props } from './types'
defineProps<Props>()
</script>
-- types.ts --
export interface Props { aaa: string }
-- Split.vue --
<template src="./view.html" />
<style scoped src="./look.css" />
-- view.html --
<p>one</p>
-- look.css --
p { top: 1px }
`)
	var log compileLog
	context, err := api.Context(optionsFor(dir, New(Options{CustomElement: log.note})))
	if err != nil {
		t.Fatal(err)
	}
	defer context.Dispose()
	for _, step := range []struct{ file, old, new, compiled string }{
		{"App.vue", "first", "first", "App.vue Split.vue Typed.vue"},
		{"App.vue", "first", "first", ""},
		{"App.vue", "first", "second", "App.vue"},
		{"types.ts", "aaa", "bbb", "Typed.vue"},
		{"view.html", "one", "two", "Split.vue"},
		{"look.css", "1px", "2px", ""},
	} {
		// Each edit keeps the file's size and time, as one does that follows another within the clock's tick.
		path := filepath.Join(dir, step.file)
		before, err := os.Stat(path)
		if err != nil {
			t.Fatal(err)
		}
		testkit.Write(t, dir, step.file, strings.Replace(testkit.Read(t, dir, step.file), step.old, step.new, 1))
		if err := os.Chtimes(path, before.ModTime(), before.ModTime()); err != nil {
			t.Fatal(err)
		}
		wantContains(t, output(t, context.Rebuild()), step.new)
		if got := log.take(); got != step.compiled {
			t.Errorf("after %+v, compiled %q", step, got)
		}
	}
}

func TestSassPartialsAreWatchedAndReread(t *testing.T) {
	dir := testkit.Project(t, "-- App.vue --\n<template><p/></template><style lang=scss>@use './part';</style>\n-- _part.scss --\np { top: 1px + 1 }")
	var watched []string
	context, err := api.Context(optionsFor(dir, New(Options{AfterStyle: func(m *Module) error {
		watched = m.WatchFiles
		return nil
	}})))
	if err != nil {
		t.Fatal(err)
	}
	defer context.Dispose()
	for _, px := range []int{1, 1, 20} {
		testkit.Write(t, dir, "_part.scss", fmt.Sprintf("p { top: %dpx + 1 }", px))
		wantContains(t, output(t, context.Rebuild()), fmt.Sprintf("top: %dpx", px+1))
		if !slices.Contains(watched, filepath.Join(dir, "_part.scss")) {
			t.Errorf("watched only %q", watched)
		}
	}
}

func TestStepsRunInOrder(t *testing.T) {
	replace := func(old, new string) Step {
		return func(m *Module) error {
			m.Code = strings.ReplaceAll(m.Code, old, new)
			return nil
		}
	}
	var ids sync.Map
	dir := testkit.Dir(t, "-- App.vue --\n<template lang=shout><p>A</p></template><style scoped lang=shout>p { top: A }</style>")
	code := output(t, api.Build(optionsFor(dir, New(Options{
		Before: replace("A", "B"),
		Preprocess: func(m *Module) error {
			ids.Store(strings.TrimPrefix(m.ID(), filepath.ToSlash(dir)), true)
			return replace("B", "C")(m)
		},
		After:      replace(`"C"`, `"script done"`),
		AfterStyle: replace("] { top: C", "] { top: style-done"),
	}))))
	wantContains(t, code, "script done", "top: style-done")
	if _, ok := ids.Load("/App.vue?vue&type=style&index=0&scoped=true&lang.shout"); !ok {
		t.Error("the style block has another id")
	}
}

func TestAfterStyleTakesSheetsOver(t *testing.T) {
	result := api.Build(optionsFor(testkit.Dir(t, scopedApp), New(Options{AfterStyle: func(m *Module) error {
		m.Code, m.Loader = fmt.Sprintf("inject(%q)\n%s", m.Code, m.Exports), api.LoaderJS
		return nil
	}})))
	wantContains(t, output(t, result), `inject("p[data-v-`, `inject("._a_`, `"a": "_a_`)
	if len(result.OutputFiles) != 1 {
		t.Errorf("got %d files, want the script alone", len(result.OutputFiles))
	}
}

func TestBlockBuildsWithoutItsComponent(t *testing.T) {
	dir := testkit.Dir(t, scopedApp)
	options := optionsFor(dir, New(Options{}))
	options.EntryPoints = []string{filepath.Join(dir, "App.vue") + "?vue&type=style&index=0"}
	wantContains(t, output(t, api.Build(options)), "p[data-v-")
	options.EntryPoints = []string{"./App.vue?vue&type=style&index=2"}
	wantContains(t, describe(api.Build(options).Errors), "has no block")
}

func TestHashesTellWhatChanged(t *testing.T) {
	dir := testkit.Dir(t, scopedApp)
	build := func(old, new string) (c Component) {
		testkit.Write(t, dir, "App.vue", strings.Replace(testkit.Read(t, dir, "App.vue"), old, new, 1))
		wantContains(t, output(t, api.Build(optionsFor(dir, New(Options{HMR: true, After: func(m *Module) error {
			c = *m.Component
			return nil
		}})))), "__hmrId")
		return c
	}
	before := build("", "")
	for _, edit := range [][3]string{{"{{ word }}", "{{ word }}!", "template"}, {"red", "blue", "style"}, {"hello", "bye", "script"}} {
		after := build(edit[0], edit[1])
		changed := map[string]bool{"id": after.ID != before.ID, "script": after.Script != before.Script, "template": after.Template != before.Template, "style": after.Styles[0] != before.Styles[0]}
		maps.DeleteFunc(changed, func(_ string, is bool) bool { return !is })
		if len(changed) != 1 || !changed[edit[2]] {
			t.Errorf("an edit of the %s changed %v", edit[2], changed)
		}
		before = after
	}
}

func TestMapsOfStepsAreComposed(t *testing.T) {
	addLines := func(m *Module) error {
		code := "\n\n\n" + m.Code
		m.Maps = append(m.Maps, string(sourcemap.New(code, sourcemap.AppendCopy(nil, m.Code, 3, 0), sourcemap.Source{Name: "input", Text: m.Code}).JSON()))
		m.Code = code
		return nil
	}
	options := optionsFor(testkit.Dir(t, "-- App.vue --\n<script setup>\n  marker()\n</script>"), New(Options{Before: addLines, After: addLines}))
	options.Sourcemap = api.SourceMapExternal
	result := api.Build(options)
	output(t, result)
	composed, err := sourcemap.Decode(result.OutputFiles[0].Contents)
	if err != nil {
		t.Fatal(err)
	}
	code := string(result.OutputFiles[1].Contents)
	at, ok := composed.Find(sourcemap.NewLines(code).Position(int32(strings.Index(code, "marker"))))
	if !ok || at.Line != 1 || at.Column != 2 || composed.Sources[at.Source].Name != "../App.vue" {
		t.Errorf("marker maps to %+v in %+v", at, composed.Sources)
	}
}

func TestNoMapsUnlessWanted(t *testing.T) {
	wantNone := func(m *Module) error {
		if m.WantsMap || len(m.Maps) > 0 {
			return errors.New("a map was made")
		}
		return nil
	}
	wantContains(t, output(t, api.Build(optionsFor(testkit.Dir(t, scopedApp), New(Options{After: wantNone, AfterStyle: wantNone})))), "hello")
}

func TestVirtualAndRawComponents(t *testing.T) {
	options := optionsFor(testkit.Dir(t, `
-- App.vue --
<script>
export { default as Made } from 'virtual:Made.vue'
export { default as text } from './Raw.vue?raw'
export default {}
</script>
-- Raw.vue --
<template>as written</template>
`), New(Options{Before: func(m *Module) error {
		if m.Namespace == "made" {
			m.Code = "<template><p>made up</p></template><style scoped>p { top: 0 }</style>"
		}
		return nil
	}}))
	options.Loader = map[string]api.Loader{".vue": api.LoaderText}
	options.Plugins = append(options.Plugins, api.Plugin{Name: "virtual", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: "^virtual:"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			return api.OnResolveResult{Path: args.Path, Namespace: "made"}, nil
		})
	}})
	wantContains(t, output(t, api.Build(options)), `"made up"`, "p[data-v-", "<template>as written</template>")
}

func TestCompilerOptionsAndTransformsPassThrough(t *testing.T) {
	var options Options
	options.Template.Compiler.Delimiters = [2]string{"[[", "]]"}
	options.Template.Compiler.NodeTransforms = []compiler.NodeTransform{func(c *compiler.Context, n *compiler.Node) func() {
		if n.Tag == "b" {
			n.Tag = "strong"
		}
		return nil
	}}
	options.AbsoluteAssets = true
	build := optionsFor(testkit.Dir(t, "-- App.vue --\n<template><b>[[ word ]]</b><img src=\"/logo.png\"></template>"), New(options))
	build.External = append(build.External, "*.png")
	wantContains(t, output(t, api.Build(build)), `"strong"`, "_ctx.word", `from "/logo.png"`)
}

func TestFailingStepsBecomeErrors(t *testing.T) {
	dir := testkit.Dir(t, scopedApp)
	for want, options := range map[string]Options{
		"internal error: boom": {After: func(*Module) error { panic("boom") }},
		"plain":                {AfterStyle: func(*Module) error { return errors.New("plain") }},
		"App.vue:1:1 script: placed": {Before: func(m *Module) error {
			return errors.Join(diag.Diagnostic{File: &diag.File{Name: m.Path, Text: m.Code}, Span: diag.Span{Start: 1, End: 7}, Message: "placed"})
		}},
	} {
		wantContains(t, describe(api.Build(optionsFor(dir, New(options))).Errors), want)
	}
}

func TestManyBuildsAtOnce(t *testing.T) {
	dirs, shared := []string{testkit.Dir(t, scopedApp), testkit.Dir(t, strings.Replace(scopedApp, "hello", "other", 1))}, New(Options{})
	var builds sync.WaitGroup
	for i := range 24 {
		builds.Go(func() {
			build := func(plugin api.Plugin) string {
				options := optionsFor(dirs[i%2], plugin)
				if i%3 == 0 {
					options = production(options)
				}
				if i%4 == 0 {
					options.Sourcemap = api.SourceMapInline
				}
				return output(t, api.Build(options))
			}
			if got, want := build(shared), build(New(Options{})); got != want {
				t.Errorf("a shared plugin gives:\n%s\nand one alone:\n%s", got, want)
			}
		})
	}
	builds.Wait()
}
