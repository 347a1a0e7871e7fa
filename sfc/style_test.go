package sfc_test

import (
	"strings"
	"testing"

	"github.com/esvue/esvue/diag"
	"github.com/esvue/esvue/sfc"
)

func TestCompileStylePointsIntoTheFile(t *testing.T) {
	const before = "<template/>\n<style scoped>"
	compile := func(source string) sfc.StyleResult {
		file := &diag.File{Name: "A.vue", Text: before + source + "</style>"}
		return sfc.CompileStyle(sfc.StyleOptions{
			Source: source, File: file, Offset: int32(len(before)), ID: "data-v-x", Scoped: true, SourceMap: true,
		})
	}
	good := compile(".a {}")
	if good.Code != ".a[data-v-x] {}" || int(good.Mappings[0].Original) != len(before) {
		t.Errorf("got %s with mappings %v", good.Code, good.Mappings)
	}
	if err := compile("\n.a {} }").Diagnostics.Err(); err == nil || !strings.HasPrefix(err.Error(), "A.vue:3:7: ") {
		t.Errorf("got %v, want an error at A.vue:3:7", err)
	}
}

func TestCompileStyleNeedsAnIDToScope(t *testing.T) {
	if result := sfc.CompileStyle(sfc.StyleOptions{Source: ".a {}", Scoped: true}); !result.Diagnostics.HasErrors() {
		t.Errorf("got %s, want an error", result.Code)
	}
}
