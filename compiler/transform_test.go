package compiler_test

import (
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/internal/text/sourcemap"
)

func compileWith(t *testing.T, source string, opts compiler.Options) string {
	t.Helper()
	opts.Module = true
	result := compiler.Compile(source, opts)
	if err := result.Diagnostics.Err(); err != nil {
		t.Fatal(err)
	}
	return result.Code
}

func transforms(list ...compiler.NodeTransform) compiler.Options {
	return compiler.Options{NodeTransforms: list}
}

func wantParts(t *testing.T, code string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(code, part) {
			t.Errorf("missing %s in:\n%s", part, code)
		}
	}
}

func TestExitStepsRunAfterChildrenLastFirst(t *testing.T) {
	var steps []string
	trace := func(name string) compiler.NodeTransform {
		return func(_ *compiler.Context, n *compiler.Node) func() {
			if n.Type != compiler.Element {
				return nil
			}
			steps = append(steps, name+"<"+n.Tag)
			return func() { steps = append(steps, name+">"+n.Tag) }
		}
	}
	compileWith(t, `<a><b/></a>`, transforms(trace("1"), trace("2")))
	if got, want := strings.Join(steps, " "), "1<a 2<a 1<b 2<b 2>b 1>b 2>a 1>a"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestContextTellsWhereTheWalkIs(t *testing.T) {
	var got []string
	compileWith(t, `<A v-slot="{ row }" v-once><i v-if="a"/><i v-else/><p v-for="cell in row"><b v-pre/></p></A><b/>`,
		transforms(func(c *compiler.Context, n *compiler.Node) func() {
			if n.Tag == "b" || n.Type == compiler.For {
				got = append(got, fmt.Sprint(c.Parent().Tag, c.ChildIndex(), c.Depths(), c.InScope("row"), c.InScope("cell"), c.Node() == n))
			}
			return nil
		}))
	want := []string{"A1 {1 1 0 1} true true true", "p0 {1 1 1 1} true true true", "1 {0 0 0 0} false false true"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRemoveAndReplaceDuringTheWalk(t *testing.T) {
	var seen string
	code := compileWith(t, `<p><a/><b/><i/><u/><s/><q/></p>`, transforms(func(c *compiler.Context, n *compiler.Node) func() {
		seen += n.Tag
		switch n.Tag {
		case "b":
			siblings := slices.Clone(c.Parent().Children)
			c.Remove(siblings[0])
			c.Remove(siblings[2])
		case "u":
			return func() { c.Remove(n) }
		case "s":
			c.Replace(&compiler.Node{Type: compiler.Element, Tag: "em"})
		}
		return nil
	}))
	if seen != "pabusq" {
		t.Errorf("walked %s", seen)
	}
	wantParts(t, strings.Join(strings.Fields(code), ""), `[_createElementVNode("b"),_createElementVNode("em"),_createElementVNode("q")]`)
}

func TestContextAddsToTheModule(t *testing.T) {
	everything := func(c *compiler.Context, _ *compiler.Node, _ *compiler.Prop) compiler.DirectiveResult {
		c.AddIdentifiers("local")
		value := compiler.Call(c.Helper("markRaw"), c.Import("./a.svg"), compiler.Code(c.Component("x-y")), compiler.Code(c.Directive("z")),
			c.Hoist(compiler.Code("[]")), c.Cache(compiler.Code("{}")), c.ProcessExpression(compiler.Code("local + other")),
			compiler.String(c.BuiltInComponent("keep-alive")))
		return compiler.DirectiveResult{Props: []compiler.Property{{Key: compiler.String("all"), Value: value}}}
	}
	code := compileWith(t, `<p v-all/>`, compiler.Options{DirectiveTransforms: map[string]compiler.DirectiveTransform{"all": everything}})
	wantParts(t, code, "markRaw as _markRaw", `import _imports_0 from "./a.svg"`, "const _hoisted_1 = []",
		`_component_x_y = _resolveComponent("x-y")`, `_directive_z = _resolveDirective("z")`,
		`_markRaw(_imports_0, _component_x_y, _directive_z, _hoisted_1, _cache[0] || (_cache[0] = {}), local + _ctx.other, "KeepAlive")`)
}

func TestAugmentAndOverrideDirectives(t *testing.T) {
	code := compileWith(t, `<p @click.stop="go" v-show="a"/>`, compiler.Options{DirectiveTransforms: map[string]compiler.DirectiveTransform{
		"on": func(c *compiler.Context, n *compiler.Node, dir *compiler.Prop) compiler.DirectiveResult {
			result := c.BuiltInDirective(n, dir)
			result.Props[0].Value = compiler.Call("traced", result.Props[0].Value)
			return result
		},
		"show": func(*compiler.Context, *compiler.Node, *compiler.Prop) compiler.DirectiveResult {
			return compiler.DirectiveResult{NeedRuntime: true, Runtime: "fade"}
		},
	}})
	wantParts(t, code, `onClick: traced(_withModifiers(_ctx.go, ["stop"]))`, "[[fade, _ctx.a]]")
}

func TestStructuralDirectiveOnATemplate(t *testing.T) {
	repeat := func(_ *compiler.Context, n *compiler.Node, dir *compiler.Prop) func() {
		n.Props = append(n.Props, &compiler.Prop{IsDirective: true, Name: "for", Exp: compiler.Code("i in " + dir.Value)})
		return nil
	}
	for _, ssr := range []bool{false, true} {
		code := compileWith(t, `<template v-repeat="times"><b>{{ i }}</b></template>`,
			compiler.Options{SSR: ssr, StructuralDirectives: map[string]compiler.StructuralDirective{"repeat": repeat}})
		wantParts(t, code, "enderList(_ctx.times, (i) =>", "(i)")
		if strings.Contains(code, "template") {
			t.Errorf("the <template> is rendered:\n%s", code)
		}
	}
}

func TestHoistHookAndOwnBuiltIns(t *testing.T) {
	var parents []string
	code := compileWith(t, `<main><p :a="a"><b/></p><stage/></main>`, compiler.Options{
		HoistStatic:      true,
		OnHoist:          func(_ *compiler.Context, parent *compiler.Node) { parents = append(parents, parent.Tag) },
		BuiltInComponent: func(tag string) string { return map[string]string{"stage": "Stage"}[tag] },
		RuntimeModule:    "canvas-vue",
	})
	wantParts(t, code, `Stage as _Stage } from "canvas-vue"`, "_createVNode(_Stage)")
	if !slices.Equal(parents, []string{"p"}) {
		t.Errorf("hook saw %q", parents)
	}
}

func TestUsersDiagnosticsAndPanics(t *testing.T) {
	result := compiler.Compile("<p>\n<blink/></p>", transforms(func(c *compiler.Context, n *compiler.Node) func() {
		if n.Tag == "blink" {
			c.Warn(n.Span, "no blinking")
		}
		return nil
	}))
	if d := result.Diagnostics; len(d) != 1 || d[0].Error() != ":2:1: no blinking" || result.Code == "" {
		t.Errorf("got %v and code %q", d, result.Code)
	}
	result = compiler.Compile("<p/>", transforms(func(*compiler.Context, *compiler.Node) func() { panic("oops") }))
	wantParts(t, fmt.Sprint(result.Diagnostics.Err()), "internal error: oops")
}

func TestStagesAlone(t *testing.T) {
	const source = `<ul><li v-for="row in rows" @click.stop="pick(row)">{{ row }}</li></ul>`
	opts := compiler.Options{Module: true}
	ast, diagnostics := compiler.Parse(source, opts)
	if early := compiler.Generate(ast, opts); len(diagnostics) > 0 || !early.Diagnostics.HasErrors() {
		t.Fatalf("parse gave %v, and an untransformed tree gave %q", diagnostics, early.Code)
	}
	if err := compiler.Transform(ast, opts).Err(); err != nil {
		t.Fatal(err)
	}
	if got, want := compiler.Generate(ast, opts).Code, compileWith(t, source, opts); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
	if !compiler.Transform(ast, opts).HasErrors() {
		t.Error("a tree was transformed twice")
	}
	tree, err := json.Marshal(ast)
	if err != nil {
		t.Fatal(err)
	}
	wantParts(t, string(tree), `"type":"FOR"`, `"source":{"type":"SIMPLE_EXPRESSION","content":"_ctx.rows"}`, `"type":"VNODE_CALL"`)
}

func TestBaseCompileKnowsNoDOM(t *testing.T) {
	code := compiler.BaseCompile(`<br v-show="a" @tap.stop="b">c</br>`, compiler.Options{Module: true}).Code
	wantParts(t, code, `"br", { onTap: _ctx.b }`, `_createTextVNode("c")`)
}

func TestMappingsLeadToEachToken(t *testing.T) {
	const source = `<p v-if="ready" @click="list.push(é, item)">{{ user.name }}</p>`
	result := compiler.Compile(source, compiler.Options{Module: true, HoistStatic: true, SourceMap: true})
	for generated, original := range map[string]string{"_ctx.ready": "ready", "push(": "push(", "_ctx.item": "item", "name)": "name "} {
		at, _ := sourcemap.Original(result.Mappings, int32(strings.Index(result.Code, generated)))
		if want := strings.Index(source, original); int(at) != want {
			t.Errorf("%s maps to %d, want %d", generated, at, want)
		}
	}
}

func TestRecycledTreesInManyGoroutines(t *testing.T) {
	want := compileWith(t, pageTemplate(3), compiler.Options{HoistStatic: true})
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			for i := range 20 {
				compiler.Compile(pageTemplate(i), compiler.Options{SSR: true}).AST.Release()
				result := compiler.Compile(pageTemplate(3), compiler.Options{Module: true, HoistStatic: true})
				if result.AST.Release(); result.Code != want {
					t.Errorf("got:\n%s", result.Code)
				}
			}
		})
	}
	group.Wait()
}

func TestManyLocals(t *testing.T) {
	var loops string
	for i := range 40 {
		loops += fmt.Sprintf(`<i v-for="v%d in all">`, i)
	}
	source := loops + `<b v-for="(v39, late) in all">{{ late }}</b>{{ [v0, v20, v39, late] }}` + strings.Repeat("</i>", 40) + "{{ v39 }}"
	wantParts(t, compileWith(t, source, compiler.Options{}), "_toDisplayString(late)", "[v0, v20, v39, _ctx.late]", "(_ctx.v39)")
}

// Each of these took memory in the square of its size.
func TestMemoryIsLinear(t *testing.T) {
	const count = 5000
	for name, source := range map[string]string{
		"event modifiers": "<p @keyup" + strings.Repeat(".a.stop.once", count) + `="f"/>`,
		"model modifiers": "<A v-model" + strings.Repeat(".trim", count) + `="f"/>`,
		"style":           `<p style="` + strings.Repeat("a: b(1);", count) + `"/>`,
		"filters":         "{{ '" + strings.Repeat("a", 10*count) + "'" + strings.Repeat("|f", 1000) + " }}",
		"constant text":   "<p>" + strings.Repeat("<i/>", 20) + "{{ '" + strings.Repeat("a", 10*count) + "'" + strings.Repeat("+1", count) + " }}</p>",
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		compileWith(t, source, compiler.Options{HoistStatic: true, VueFilters: true})
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; used > 300*uint64(len(source)) {
			t.Errorf("%s: %d bytes for %d", name, used, len(source))
		}
	}
}

func TestDeepCodeIsNotWrittenAsJSON(t *testing.T) {
	ast := compiler.Compile(`<p v-if="a"/>`+strings.Repeat(`<p v-else-if="a"/>`, 6000), compiler.Options{SSR: true}).AST
	if _, err := ast.MarshalJSON(); err == nil || !strings.Contains(err.Error(), "limit of 5000") {
		t.Errorf("got %v", err)
	}
}

func TestLimits(t *testing.T) {
	var attributes strings.Builder
	for i := range 1001 {
		fmt.Fprintf(&attributes, " a%d", i)
	}
	for name, c := range map[string]struct {
		source string
		opts   compiler.Options
	}{
		"depth":                {source: strings.Repeat("<div>", 1_000_000)},
		"attributes":           {source: "<p" + attributes.String() + "/>"},
		"assignments":          {`<p @a="` + strings.Repeat("loose = ", 60) + `1"/>`, compiler.Options{Module: true, Inline: true, Bindings: setupBindings}},
		"branches":             {source: `<p v-if="a"/>` + strings.Repeat(`<p v-else-if="a"/>`, 10_000)},
		"far more branches":    {source: `<p v-if="a"/>` + strings.Repeat(`<p v-else-if="a"/>`, 20_000)},
		"branches in branches": {source: strings.Repeat(`<p v-if="a"/>`+strings.Repeat(`<p v-else-if="a"/>`, 4000)+"<i v-else>", 3) + "</i></i></i>"},
		"server's branches":    {`<p v-if="a"/>` + strings.Repeat(`<p v-else-if="a"/>`, 10_000), compiler.Options{SSR: true}},
		"many assignments":     {strings.Repeat(`<p @a="`+strings.Repeat("loose = ", 11)+`1"/>`, 1000), compiler.Options{Module: true, Inline: true, Bindings: setupBindings}},
		"repeated model":       {`<select v-model="` + strings.Repeat("a", 20_000) + `">` + strings.Repeat("<option/>", 10_000) + "</select>", compiler.Options{SSR: true}},
		"copied text":          {strings.Repeat("<A>", 500) + strings.Repeat("a", 1<<20) + strings.Repeat("</A>", 500), compiler.Options{SSR: true}},
		"Vapor's branches":     {`<p v-if="a"/>` + strings.Repeat(`<p v-else-if="a"/>`, 20_000), compiler.Options{Vapor: true}},
		"Vapor's assignments":  {`<p @a="` + strings.Repeat("loose = ", 60) + `1"/>`, compiler.Options{Vapor: true, Inline: true, Bindings: setupBindings}},
		"server":               {strings.Repeat("<A>", 1900) + strings.Repeat("</A>", 1900), compiler.Options{SSR: true}},
	} {
		if found := compiler.Compile(c.source, c.opts).Diagnostics; len(found) != 1 || found[0].Code != "LIMIT" {
			t.Errorf("%s: got %v", name, found)
		}
	}
	compileWith(t, strings.Repeat("<A>", 2000)+strings.Repeat("</A>", 2000), compiler.Options{HoistStatic: true})
}

func TestReleaseTwice(t *testing.T) {
	file, _ := compiler.Parse("<template><p/></template>", compiler.Options{SFC: true})
	block := file.Block(file.Root.Children[0])
	block.Release()
	file.Release()
	file.Release()

	// Memory that was handed back twice would now serve two trees.
	first, _ := compiler.Parse("<a/>", compiler.Options{})
	second, _ := compiler.Parse("<b/>", compiler.Options{})
	first.Release()
	if tag := second.Root.Children[0].Tag; tag != "b" {
		t.Errorf("the second tree now holds <%s>", tag)
	}
}
