package bench

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
)

// copyLibraries copies the sources of component libraries into a project.
func copyLibraries(b *testing.B, dir, packages string, libraries ...string) {
	for _, library := range libraries {
		check(b, os.CopyFS(filepath.Join(dir, library), os.DirFS(filepath.Join(packages, library))))
	}
	testkit.Write(b, dir, "tsconfig.json", `{ "compilerOptions": { "moduleResolution": "bundler", "paths": { "@/*": ["./reka-ui/src/*"] } } }`)
}

// published makes a project of three libraries, and returns their components' text by path.
func published(b *testing.B) (dir string, components map[string]string) {
	dir, packages := workspace(b)
	copyLibraries(b, dir, packages, "reka-ui/src", "primevue", "buefy/src")
	return dir, componentsIn(b, dir)
}

func BenchmarkCompile(b *testing.B) {
	dir, components := published(b)
	files, bundle := slices.Sorted(maps.Keys(components)), command(b)
	b.Logf("%d components, %d bytes", len(files), len(strings.Join(slices.Collect(maps.Values(components)), "")))
	b.Setenv("NODE_ENV", "production")
	peer := func(name string, threads int) contender {
		args := append([]string{filepath.Join(testkit.Root(), "bench", "testdata", "peer.mjs"), name, fmt.Sprint(threads)}, files...)
		return contender{name, func() figures {
			ms, err := strconv.ParseFloat(strings.TrimSpace(testkit.Node(b, dir, args...)), 64)
			check(b, err)
			return figures{"ms": ms}
		}}
	}
	for _, threads := range []int{1, 2} {
		b.Run(fmt.Sprint("threads=", threads), func(b *testing.B) {
			ours := process(b, dir, []string{fmt.Sprint("GOMAXPROCS=", threads)}, bundle, append([]string{"compile", "--json"}, files...)...)
			contenders := []contender{{"esvue", only("ms", ours)}, peer("vize", threads)}
			if threads == 1 {
				contenders = append(contenders, peer("vue", 1))
			}
			race(b, contenders...)
		})
	}
	b.Run("one tiny file", func(b *testing.B) {
		testkit.Write(b, dir, "Tiny.vue", "<template><p>{{ text }}</p></template>")
		race(b, contender{"esvue", only("ms", process(b, dir, nil, bundle, "compile", "Tiny.vue"))})
	})
}

// BenchmarkLibrary compares the modes of sfc.Compile on real components.
func BenchmarkLibrary(b *testing.B) {
	_, components := published(b)
	var contenders []contender
	for _, m := range modes {
		contenders = append(contenders, contender{m.name, compiling(b, components, m.options, false)})
		if m.options.SourceMap {
			contenders = append(contenders, contender{m.name + "-as-JSON", compiling(b, components, m.options, true)})
		}
	}
	race(b, contenders...)
}
