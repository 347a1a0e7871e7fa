package sfc

import (
	"strings"
	"testing"

	"github.com/esvue/esvue/compiler"
)

const editable = "<script setup>\nconst a = 1\n</script>\n<template><p>{{ a }}</p></template>\n<style>p { color: red }</style>"

func TestCompileScriptUsesTheCallersDescriptor(t *testing.T) {
	for name, c := range map[string]struct {
		edit func(d *Descriptor)
		want string
	}{
		"script":       {func(d *Descriptor) { d.ScriptSetup.Content = "let a = use()" }, "_unref(a)"},
		"lang":         {func(d *Descriptor) { d.ScriptSetup.Lang = "ts" }, "_defineComponent("},
		"added script": {func(d *Descriptor) { d.Script = &Block{Content: "export default { name: 'N' }"} }, "name: 'N'"},
		"template":     {func(d *Descriptor) { d.Template.Content = "<b/>" }, `Block("b")`},
		"tree":         {func(d *Descriptor) { d.AST.Root.Children[0].Tag = "i" }, `Block("i"`},
		"used tree":    {func(d *Descriptor) { compiler.Transform(d.AST, compiler.Options{}) }, `Block("p"`},
		"no template":  {func(d *Descriptor) { d.Template = nil }, "return () => {}"},
		"style":        {func(d *Descriptor) { d.Styles[0].Content = "p { top: v-bind(a) }" }, "_useCssVars("},
	} {
		t.Run(name, func(t *testing.T) {
			options := Options{Filename: "A.vue", Production: true, SourceMap: true}
			d, _ := Parse(editable, options)
			c.edit(d)
			for range 2 {
				result := CompileScript(d, options)
				if !strings.Contains(result.Code, c.want) {
					t.Fatalf("no %s in:\n%s%v", c.want, result.Code, result.Diagnostics)
				}
				for _, m := range result.Mappings {
					if int(m.Original) > len(editable) {
						t.Fatalf("mapping %v is outside the file", m)
					}
				}
			}
		})
	}
}

func TestCompileScriptDoesNotParseAgain(t *testing.T) {
	asked := 0
	options := Options{Production: true}
	options.Template.Compiler.BuiltInComponent = func(string) string { asked++; return "" } // the parser asks it of <p>
	d, _ := Parse(editable, options)
	byParser := asked
	if result := CompileScript(d, options); !result.Inlined || byParser == 0 || asked != byParser {
		t.Errorf("asked %d times while parsing, and %d in all", byParser, asked)
	}
}

func TestProblemInAnEditedScript(t *testing.T) {
	d, _ := Parse(editable, Options{Filename: "A.vue"})
	d.ScriptSetup.Content = "\n\nconst = 1"
	if err := CompileScript(d, Options{}).Diagnostics.Err(); err == nil || !strings.HasPrefix(err.Error(), "A.vue:3:7:") {
		t.Errorf("got %v", err)
	}
}
