package tstype_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/sfc/internal/tstype"
)

const project = `
-- tsconfig.json --
{ "compilerOptions": { "paths": { "@/*": ["./*"] } } }
-- index.ts --
export * from './Base.vue'
export * from './unrelated'
-- unrelated.ts --
-- Base.vue --
<script lang="ts">
import type { Flag } from './flag'
export interface Base { on: Flag }
</script>
-- main.ts --
import type { Base } from '@/index'
import type { Unused } from './unused'
defineProps<Base>()
`

func TestFilesNameWhatWasReadOrMissed(t *testing.T) {
	dir := testkit.Dir(t, project)
	c := mustParse(t, filepath.Join(dir, "main.ts"), testkit.Read(t, dir, "main.ts"))
	cache := tstype.NewCache(tstype.Options{Blocks: blocks})
	for range 2 { // the second answer comes from the cache
		_, _, files := c.describe(cache)
		for i := range files {
			files[i] = filepath.Base(files[i])
		}
		if diff := cmp.Diff([]string{"Base.vue", "flag.ts", "index.ts", "tsconfig.json"}, files); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
}

func TestRefreshSeesChangesAndParsesOnlyThem(t *testing.T) {
	dir, parses := testkit.Dir(t, project), 0
	cache := tstype.NewCache(tstype.Options{Blocks: func(file *diag.File) []tstype.Block {
		parses++
		return blocks(file)
	}})
	for _, step := range []struct{ flag, want string }{
		{"", "[on:Unknown]\n"},
		{"export type Flag = boolean", "[on:Boolean]\n"},
		{"\uFEFF// saved on Windows\r\nexport type Flag = string\r\n", "[on:String]\n"},
	} {
		if step.flag != "" {
			testkit.Write(t, dir, "flag.ts", step.flag)
			cache.Refresh()
		}
		if got := describeFile(t, cache, dir, "main.ts"); got != step.want {
			t.Errorf("with %q: got %s, want %s", step.flag, got, step.want)
		}
	}
	if parses != 1 {
		t.Errorf("the unchanged component was parsed %d times", parses)
	}
}

func TestUTF16IsNamed(t *testing.T) {
	dir := testkit.Dir(t, "-- main.ts --\ndefineProps<import('./wide').A>()\n")
	testkit.Write(t, dir, "wide.ts", "\xff\xfee\x00x\x00")
	if got := describeFile(t, tstype.NewCache(tstype.Options{}), dir, "main.ts"); !strings.Contains(got, "wide.ts:1:1: the file is encoded as UTF-16") {
		t.Error(got)
	}
}

func TestLinkedCirclesEnd(t *testing.T) {
	dir := testkit.Dir(t, `
-- index.ts --
import type { Loop as A } from './a/index'
import type { Loop as B } from './b/index'
export type Loop = A | B
-- barrel.ts --
export * from './a/barrel'
export * from './b/barrel'
export interface Props { on: boolean }
-- main.ts --
defineProps<import('./barrel').Props>()
defineModel<import('./index').Loop>()
`)
	for _, link := range []string{"a", "b"} {
		if err := os.Symlink(".", filepath.Join(dir, link)); err != nil {
			t.Skip("no symbolic links here:", err)
		}
	}
	got := describeFile(t, tstype.NewCache(tstype.Options{}), dir, "main.ts")
	if want := "[on:Boolean]\n[error main.ts:2:13: this type expands past the limit"; !strings.HasPrefix(got, want) {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSharedBetweenGoroutines(t *testing.T) {
	dir := testkit.Dir(t, testkit.Read(t, "testdata", "imports.txtar"))
	c := mustParse(t, filepath.Join(dir, "src", "relative.ts"), testkit.Read(t, dir, "src/relative.ts"))
	want, cache := testkit.Read(t, dir, "src/relative.want"), tstype.NewCache(tstype.Options{Blocks: blocks})
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			for range 10 {
				if got, _, _ := c.describe(cache); got != want {
					t.Errorf("got %s, want %s", got, want)
				}
				cache.Refresh()
			}
		})
	}
	group.Wait()
}

// wideType has n props that each index an interface of n members.
func wideType(n int) string {
	var theme, props strings.Builder
	for i := range n {
		fmt.Fprintf(&theme, "k%d: boolean\n", i)
		fmt.Fprintf(&props, "p%d: Theme['k%d']\n", i, i)
	}
	return "interface Theme {" + theme.String() + "}\ndefineProps<{" + props.String() + "}>()"
}

func TestWideTypesStayWithinTheLimit(t *testing.T) {
	const n = 20_000
	text, errors, _ := mustParse(t, "wide.ts", wideType(n)).describe(tstype.NewCache(tstype.Options{}))
	if got := strings.Count(text, ":Boolean"); got != n {
		t.Errorf("%d of %d props are Boolean; errors: %v", got, n, errors)
	}
}

func TestSearchesCountAsSteps(t *testing.T) {
	numbered := func(format string, n int) string {
		var text strings.Builder
		for i := range n {
			fmt.Fprintf(&text, format, i)
		}
		return text.String()
	}
	props := "\ndefineProps<{" + numbered("p%d: T;", 12_000) + "}>()"
	for name, declaration := range map[string]string{
		"enum":            "enum T {" + numbered("m%d,", 12_000) + "}",
		"type parameters": "type T<" + numbered("P%d = 1,", 1000) + "> = 1",
	} {
		_, errors, _ := mustParse(t, "long.ts", declaration+props).describe(tstype.NewCache(tstype.Options{}))
		if len(errors) != 1 || errors[0].Code != "TYPE_LIMIT" {
			t.Errorf("%s: got %v", name, errors)
		}
	}
}

func BenchmarkImportedProps(b *testing.B) {
	dir := testkit.Dir(b, testkit.Read(b, "testdata", "imports.txtar"))
	c := mustParse(b, filepath.Join(dir, "src", "aliased.ts"), testkit.Read(b, dir, "src/aliased.ts"))
	cache := tstype.NewCache(tstype.Options{Blocks: blocks})
	b.ReportAllocs()
	for b.Loop() {
		c.describe(cache)
	}
}
