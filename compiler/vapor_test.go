package compiler_test

import (
	"strings"
	"testing"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/internal/text/sourcemap"
)

func TestUsersTransformsRunAheadOfVapor(t *testing.T) {
	code := compileWith(t, `<p data-test="a" v-t="key"/><template v-unless="b"><i/></template><u v-twice><b/></u>`, compiler.Options{
		Vapor: true,
		NodeTransforms: []compiler.NodeTransform{func(c *compiler.Context, n *compiler.Node) func() {
			if n.Tag == "b" {
				c.Remove(n)
			} else if n.Prop("data-test") != nil {
				n.Props = n.Props[1:]
			}
			return nil
		}},
		StructuralDirectives: map[string]compiler.StructuralDirective{
			"unless": func(_ *compiler.Context, n *compiler.Node, dir *compiler.Prop) func() {
				n.Props = append(n.Props, &compiler.Prop{IsDirective: true, Name: "if", Exp: compiler.Code("!" + dir.Exp.Content)})
				return nil
			},
			"twice": func(*compiler.Context, *compiler.Node, *compiler.Prop) func() { return nil },
		},
		DirectiveTransforms: map[string]compiler.DirectiveTransform{
			"t": func(c *compiler.Context, _ *compiler.Node, dir *compiler.Prop) compiler.DirectiveResult {
				text := compiler.Call(c.Helper("toValue"), dir.Exp)
				return compiler.DirectiveResult{Props: []compiler.Property{{Key: compiler.String("title"), Value: text}}}
			},
		},
	})
	wantParts(t, code, `_template("<p>")`, `_template("<u>", 2)`, "toValue as _toValue", `"title", _toValue(_ctx.key)`, "_createIf(() => (!_ctx.b)")
}

func TestVaporRefusesWhatNeedsVNodes(t *testing.T) {
	opts := transforms(func(c *compiler.Context, n *compiler.Node) func() {
		if n.Tag == "p" {
			c.Hoist(compiler.Code("1"))
		}
		return nil
	})
	opts.Vapor = true
	if found := compiler.Compile("<p/>", opts).Diagnostics; len(found) != 1 || !strings.Contains(found[0].Message, "cannot apply Context.Hoist") {
		t.Errorf("got %v", found)
	}
}

func TestVaporInStages(t *testing.T) {
	opts := compiler.Options{Vapor: true}
	ast, _ := compiler.Parse(pageTemplate(2), opts)
	if found := compiler.Transform(ast, opts); len(found) > 0 {
		t.Fatal(found)
	}
	want := compileWith(t, pageTemplate(2), opts)
	for range 2 {
		if got := compiler.Generate(ast, opts).Code; got != want {
			t.Errorf("got:\n%s\nwant:\n%s", got, want)
		}
	}
}

func TestVaporMappings(t *testing.T) {
	const source = `<A v-if="ready" @done="list.push(é, item)"><p v-for="row in rows">{{ row.name }}</p></A>`
	result := compiler.Compile(source, compiler.Options{Vapor: true, SourceMap: true})
	for generated, original := range map[string]string{"_ctx.ready": "ready", "push(": "push(", "_ctx.item": "item", "_ctx.rows": "rows", "name)": "name "} {
		at, _ := sourcemap.Original(result.Mappings, int32(strings.Index(result.Code, generated)))
		if want := strings.Index(source, original); int(at) != want {
			t.Errorf("%s maps to %d, want %d", generated, at, want)
		}
	}
}
