package app

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/esvue/esvue/internal/base/timing"
	"github.com/esvue/esvue/internal/testkit"
)

const cachedApp = `
-- main.js --
import "./a/a.scss"
import "./b/b.scss"
import "./block.css"
console.log(import.meta.env.VITE_A)
-- a/a.scss --
@use "colors"; @use "kit"; @use "@/sizes"; a { color: colors.$main; top: sizes.$top; left: $left }
-- b/b.scss --
@use "colors"; b { color: colors.$main; left: $left }
-- block.css --
@reference "./theme.css"; i { @apply text-brand }
-- theme.css --
@theme { --color-brand: #000 }
-- _colors.scss --
$main: #000;
-- one/_sizes.scss --
$top: 1px;
-- two/_sizes.scss --
$top: 2px;
-- node_modules/kit/package.json --
{ "sass": "one.scss" }
-- node_modules/kit/one.scss --
.kit { top: 1px }
-- node_modules/kit/two.scss --
.kit { top: 2px }
`

// randomEdit returns a file and its new text, which is "" if it is to go.
func randomEdit(random *rand.Rand) (name, text string) {
	digit, folder := random.IntN(10), []string{"one", "two"}[random.IntN(2)]
	edits := [][2]string{
		{"_colors.scss", fmt.Sprintf("$main: #00%d;\n", digit)},
		{"a/_colors.scss", fmt.Sprintf("$main: #%d00; u { mask: url(a.scss) }", digit)},
		{"a/_colors.scss", ""},
		{folder + "/_sizes.scss", fmt.Sprintf("$top: %dpx;\n", digit)},
		{"node_modules/kit/package.json", fmt.Sprintf(`{ "sass": "%s.scss" }`, folder)},
		{"node_modules/kit/" + folder + ".scss", fmt.Sprintf(".kit { top: %dpx }\n", digit)},
		{"theme.css", fmt.Sprintf("@theme { --color-brand: #0%d0 }\n", digit)},
		{".env", fmt.Sprintf("VITE_A=%d", digit)},
		{"vite.config.mjs", cachedConfig(folder, digit%2)},
	}
	edit := edits[random.IntN(len(edits))]
	return edit[0], edit[1]
}

func cachedConfig(folder string, left int) string {
	return fmt.Sprintf(`import tailwind from '@tailwindcss/vite'
export default { plugins: [tailwind()], resolve: { alias: { '@': import.meta.dirname + '/%s' } },
  css: { preprocessorOptions: { scss: { additionalData: '$left: %dpx;' } } } }`, folder, left)
}

func TestTheCacheNeverChangesTheOutput(t *testing.T) {
	root, dir := testkit.Project(t, cachedApp), t.TempDir()
	testkit.Write(t, root, "vite.config.mjs", cachedConfig("one", 0))
	hits := 0
	build := func(cache string) []File {
		t.Setenv("ESVUE_CACHE", cache)
		result := mustBuild(t, Options{Root: root, Entries: []string{"main.js"}, NoWrite: true, Timings: true})
		for _, measured := range result.Timings {
			if measured.Kind == timing.CacheHit {
				hits += measured.Calls
			}
		}
		return result.Files
	}
	build(dir)
	random, stamp := rand.New(rand.NewPCG(1, 6)), time.Now()
	steps := 10
	if testing.Short() {
		steps = 2
	}
	for step := range steps {
		name, text := randomEdit(random)
		if file := filepath.Join(root, name); text == "" {
			_ = os.Remove(file) // it may not be there
		} else {
			testkit.Write(t, root, name, text)
			_ = os.Chtimes(file, stamp, stamp)
		}
		if step%4 == 3 {
			damage(t, dir, random)
		}
		if diff := cmp.Diff(build("off"), build(dir)); diff != "" {
			t.Fatalf("after step %d, an edit to %s:\n%s", step, name, diff)
		}
	}
	if hits == 0 {
		t.Error("the cache was never used")
	}
}

// damage changes the CSS in some of a cache's entries.
func damage(t *testing.T, dir string, random *rand.Rand) {
	t.Helper()
	for name, text := range testkit.Files(t, dir) {
		if random.IntN(2) == 0 {
			testkit.Write(t, dir, name, strings.Replace(text, "color:", "colon:", 1))
		}
	}
}

func TestOnlyTheUsedPartsOfABarrelAreLoaded(t *testing.T) {
	t.Parallel()
	root := testkit.Dir(t, `
-- main.js --
import { Icon1, Inner as Renamed, all } from "icons"
import { Icon2 } from "./again.js"
console.log(Icon1, Icon2, Renamed, all.default)
-- again.js --
export { Icon2 } from "icons"
-- node_modules/icons/package.json --
{ "sideEffects": ["./setup.js"] }
-- node_modules/icons/index.js --
import "./setup.js"
import * as all from "./1.js"
export * from "./list.js"
export { all }
export const own = 1
-- node_modules/icons/setup.js --
console.log("set up")
-- node_modules/icons/1.js --
export default "one"
-- node_modules/icons/2.js --
export default "two"
-- node_modules/icons/3.js --
loading this is an error
`)
	list := `import Inner from "./2.js"; export { Inner }`
	for i := range 30 {
		list += fmt.Sprintf("\nexport { default as Icon%d } from './%d.js'", i+1, min(i+1, 3))
	}
	testkit.Write(t, root, "node_modules/icons/list.js", list)
	wantEqual(t, printed(t, Options{Root: root}), "set up\none two two one")

	testkit.Write(t, root, "main.js", `import * as icons from "icons"; console.log(icons)`)
	wantError(t, Options{Root: root, Entries: []string{"main.js"}}, "3.js")
}
