package bench

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/esvue/esvue/internal/testkit"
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
