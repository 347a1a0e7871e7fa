package preprocess

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/esvue/esvue/internal/base/timing"
	"github.com/esvue/esvue/internal/testkit"
)

// wantSameAsAlone compiles sheets at once, and returns how often the tool ran. Asking for maps keeps each sheet alone.
func wantSameAsAlone(t *testing.T, root, lang string, sheets []string) (runs int) {
	t.Helper()
	timings := new(timing.Recorder)
	runner := New(Options{Root: root, Timings: timings, Production: true, Config: Config{Loaded: true, Tailwind: true}})
	defer runner.Close()
	compile := func(i int, view *View) string {
		path := filepath.Join(root, fmt.Sprintf("folder%d", i%2), "A.vue")
		result := runner.Style(Source{Path: path, Lang: lang, Text: sheets[i], View: view, SourceMap: view == nil})
		_, css := SplitImports(result.Code)
		return strings.Join(strings.Fields(css), " ") + fmt.Sprint(result.Diagnostics.Err())
	}
	together, view := make([]string, len(sheets)), new(View)
	var wait sync.WaitGroup
	for i := range sheets {
		wait.Go(func() { together[i] = compile(i, view) })
	}
	wait.Wait()
	runner.CollectTimings()
	for _, measured := range timings.Take() {
		if measured.Kind == timing.Preprocessor {
			runs += measured.Calls
		}
	}
	for i, got := range together {
		if want := compile(i, nil); got != want {
			t.Errorf("%s\n got %s\nwant %s", sheets[i], got, want)
		}
	}
	return runs
}

func TestSassSharesAPreludeOnlyWhereThatChangesNothing(t *testing.T) {
	t.Parallel()
	root := testkit.Project(t, `
-- _theme.scss --
$gap: 1px !default;
@mixin pad { padding: $gap }
.base { top: 0 }
-- _counter.scss --
$n: 0;
@function bump($by: "#{1}") { $n: $n + 1 !global; @return $n }
@function next() { @return bump() }
-- images/_icons.scss --
@mixin icon { mask: url(dot.png) }
-- images/dot.png --
`)
	var sheets []string
	for i := range 20 {
		sheets = append(sheets, fmt.Sprintf(`@import "../theme"; $own: %d; a { $gap: 2px; top: $gap * $own; @include pad; content: "é" }`, i))
	}
	if runs := wantSameAsAlone(t, root, "scss", sheets); runs > len(sheets)/2 {
		t.Errorf("Sass ran %d times for %d sheets", runs, len(sheets))
	}

	sheets = nil
	for _, sheet := range []string{
		`@import "../theme"; $gap: 5px; a { @include pad }`, `@import "../theme"; @if true { $gap: 6px } a { @include pad }`,
		`@import "../theme"; a { @extend .base }`, `@import "../theme"; @mixin pad { top: 9px } a { @include pad }`,
		`@import "../theme"; a { @include pad } // end`, `@use "../theme" with ($gap: 3px); a { @include theme.pad }`,
		`@use "../theme"; theme.$gap: 4px; a { @include theme.pad }`, `@use "../counter"; a { order: counter.next() }`,
		`@use "../counter"; a { order: counter.$n }`,
		`@use "../images/icons"; a { @include icons.icon }`, `$gap: 7px; @import "../theme"; a { @include pad }`,
		`@use "../theme" as t; a { top: $missing }`, `@use "../theme" as t; a { top: t.$gap }`,
	} {
		sheets = append(sheets, sheet, sheet, sheet)
	}
	wantSameAsAlone(t, root, "scss", sheets)
}

func TestTailwindBuildsItsDesignSystemOnceForManyBlocks(t *testing.T) {
	t.Parallel()
	root := testkit.Project(t, `
-- main.css --
@import "tailwindcss";
@utility sweep { @property --angle { syntax: "<angle>"; inherits: false; initial-value: 0deg } rotate: var(--angle) }
@theme { --animate-nod: nod 1s; @keyframes nod { to { top: 0 } } }
@utility nod { animation: var(--animate-nod) }
`)
	var sheets []string
	for _, body := range []string{
		"a { @apply m-1 }", "a { @apply shadow md:p-2 } b { @apply font-bold }", "a { @apply text-sm }", "a { @apply leading-4 text-sm }",
		"a { @apply sweep; /* @apply shadow; */ }", "a { @apply nod }", "a { @apply bg-red-500/50; color: --alpha(red / 5%) }", "a { @apply before:block }",
	} {
		sheets = append(sheets, `@reference "../main.css";`+body, `@reference "../main.css";`+body)
	}
	if runs := wantSameAsAlone(t, root, "css", sheets); runs > len(sheets)/2 {
		t.Errorf("Tailwind ran %d times for %d sheets", runs, len(sheets))
	}
}

func FuzzSplitSass(f *testing.F) {
	f.Add("$a: 1; @use 'b' with ($c: 2); // d\n@import 'e', 'f'; $g: 3; h { $i: #{4}; @include j.k { l: m() } } @mixin n($o) { @extend p }")
	f.Fuzz(func(t *testing.T, code string) {
		effectsOf([]string{code}).leakFrom(code)
		if source, ok := splitSass(code); ok && source.prelude+source.body != code {
			t.Errorf("the parts are %q and %q", source.prelude, source.body)
		}
	})
}
