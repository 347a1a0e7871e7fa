package compiler_test

import (
	"testing"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/internal/testkit/golden"
)

// FuzzCompile looks for panics and stray spans. That accepted input gives valid code is fuzzed on whole files, in sfc.
func FuzzCompile(f *testing.F) {
	for _, file := range goldenFiles(f) {
		for _, source := range golden.Inputs(f, file) {
			f.Add(source, uint8(len(source)), false)
			f.Add(source, uint8(len(source))&^4, true)
		}
	}
	f.Fuzz(func(t *testing.T, source string, mode uint8, vapor bool) {
		on := func(bit int) bool { return mode>>bit&1 != 0 }
		result := compiler.Compile(source, compiler.Options{
			Module: !on(0), CacheHandlers: !on(0), Production: on(1), SSR: on(2), Inline: on(3), VueFilters: on(4), PreserveWhitespace: on(5), SFC: on(6) && on(7),
			Vapor: vapor, HoistStatic: true, SourceMap: true, Bindings: setupBindings, AssetURLs: &compiler.AssetURLs{IncludeAbsolute: on(6)},
		})
		for _, d := range result.Diagnostics {
			if d.Code == diag.Internal || d.Start < 0 || d.Start > d.End || int(d.End) > len(source) {
				t.Fatalf("%s at %v", d.Message, d.Span)
			}
		}
		for _, m := range result.Mappings {
			if int(m.Generated) > len(result.Code) || int(m.Original) > len(source) {
				t.Fatalf("mapping %v is outside the texts", m)
			}
		}
		result.AST.Release()
	})
}
