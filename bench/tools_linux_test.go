package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/esvue/esvue/app"
	"github.com/esvue/esvue/internal/testkit"
	"github.com/esvue/esvue/sfc"
)

// A feature is what real apps add to bare components: files, and a change to the text of each component.
type feature struct {
	name     string
	files    map[string]string
	old, new string
	cached   bool // the disk cache stays between rounds
}

func features() []feature {
	var theme, index strings.Builder
	icons := map[string]string{"node_modules/icons/package.json": `{ "sideEffects": false }`}
	for i := range 3000 {
		fmt.Fprintf(&theme, "$tone-%d: color.mix(#123456, white, %d%%);\n", i, i%100)
		fmt.Fprintf(&index, "export { default as Icon%d } from './%[1]d.js'\n", i)
		icons[fmt.Sprintf("node_modules/icons/%d.js", i)] = fmt.Sprintf("export default () => 'M%d 0'", i)
	}
	icons["node_modules/icons/index.js"] = index.String()

	sass := feature{
		name: "Sass", files: map[string]string{"src/_theme.scss": "@use 'sass:color';\n" + theme.String()},
		old: "<style scoped>", new: "<style scoped lang=\"scss\">@use '../theme';\np { color: theme.$tone-7 }",
	}
	tailwind := feature{
		name: "Tailwind", old: "<style scoped>", new: "<style scoped>@reference '../main.css';\np { @apply m-2 shadow md:p-1 }",
		files: map[string]string{
			"src/main.css":    `@import "tailwindcss";`,
			"vite.config.mjs": "import tailwind from '@tailwindcss/vite'\nexport default { plugins: [tailwind()] }",
		},
	}
	again := func(f feature) feature {
		f.name, f.cached = f.name+" again", true
		return f
	}
	return []feature{
		{name: "bare components"},
		{name: "icons", files: icons, old: "const props", new: "import { Icon7 } from 'icons'\nconsole.log(Icon7)\nconst props"},
		sass, again(sass), tailwind, again(tailwind),
		{name: "a Vite plugin", files: map[string]string{
			"vite.config.mjs": "export default { plugins: [{ name: 'edit', transform: code => code.replace('script-0', 'script-1') }] }",
		}},
	}
}

// BenchmarkFeatures takes a small and a large app with each feature through each interface.
func BenchmarkFeatures(b *testing.B) {
	bundle := command(b)
	for _, f := range features() {
		for _, size := range []int{20, 1000} {
			b.Run(fmt.Sprint(f.name, "/", size), func(b *testing.B) { raceFeature(b, bundle, f, size) })
		}
	}
}

func raceFeature(b *testing.B, bundle string, f feature, size int) {
	dir := testkit.Project(b, "")
	writeShop(b, dir, size)
	for name, text := range f.files {
		testkit.Write(b, dir, name, text)
	}
	for i := range size {
		testkit.Write(b, dir, shelfFile(i), strings.Replace(testkit.Read(b, dir, shelfFile(i)), f.old, f.new, 1))
	}
	cache := filepath.Join(b.TempDir(), "cache")
	b.Setenv("ESVUE_CACHE", cache)
	entrant := func(name string, t trial) contender {
		return contender{name, func() figures {
			if !f.cached {
				check(b, os.RemoveAll(cache))
			}
			return t()
		}}
	}

	contenders := []contender{
		entrant("command", only("ms", process(b, dir, nil, bundle, "."))),
		entrant("api", call(func() { check(b, app.Build(app.Options{Root: dir}).Err()) })),
		entrant("server", serving(b, dir, sfc.Options{})),
	}
	if f.files["vite.config.mjs"] == "" { // the bare plugin reads none
		build := func() { checkBuild(b, api.Build(pluginBuild(dir, sfc.Options{Production: true}))) }
		contenders = append(contenders, entrant("plugin", call(build)))
	}
	race(b, contenders...)
}
