package compiler_test

import (
	"fmt"
	"slices"

	"github.com/esvue/esvue/compiler"
)

func Example_stripTestIDs() {
	strip := func(_ *compiler.Context, n *compiler.Node) (exit func()) {
		if p := n.Prop("data-testid"); p != nil {
			n.Props = slices.DeleteFunc(n.Props, func(other *compiler.Prop) bool { return other == p })
		}
		return nil
	}
	result := compiler.Compile(`<button data-testid="save" type="submit">Save</button>`, compiler.Options{
		Module:         true,
		NodeTransforms: []compiler.NodeTransform{strip},
	})
	fmt.Println(result.Code)
	// Output:
	// import { openBlock as _openBlock, createElementBlock as _createElementBlock } from "vue"
	//
	// export function render(_ctx, _cache) {
	//   return (_openBlock(), _createElementBlock("button", { type: "submit" }, "Save"))
	// }
}

// v-visible hides an element but keeps its space. It compiles to a style, so nothing is left for run time.
func Example_directive() {
	visible := func(c *compiler.Context, _ *compiler.Node, dir *compiler.Prop) compiler.DirectiveResult {
		if dir.Exp == nil {
			c.Error(dir.Span, "v-visible needs a condition")
			return compiler.DirectiveResult{}
		}
		visibility := compiler.Conditional(dir.Exp, compiler.Code("null"), compiler.String("hidden"))
		style := compiler.Object(compiler.Property{Key: compiler.String("visibility"), Value: visibility})
		return compiler.DirectiveResult{Props: []compiler.Property{{Key: compiler.String("style"), Value: style}}}
	}
	result := compiler.Compile(`<p v-visible="ready" />`, compiler.Options{
		Module:              true,
		Inline:              true,
		DirectiveTransforms: map[string]compiler.DirectiveTransform{"visible": visible},
	})
	fmt.Println(result.Code)
	// Output:
	// (_ctx, _cache) => {
	//   return (_openBlock(), _createElementBlock("p", { style: _normalizeStyle({ visibility: (_ctx.ready)
	//     ? null
	//     : "hidden" }) }, null, 4))
	// }
}

// v-unless runs ahead of v-if, so it can simply become one; a v-else after it then works too.
func Example_structuralDirective() {
	unless := func(c *compiler.Context, n *compiler.Node, dir *compiler.Prop) (exit func()) {
		if dir.Exp == nil {
			c.Error(dir.Span, "v-unless needs a condition")
			return nil
		}
		dir.Name, dir.Exp.Content = "if", "!("+dir.Exp.Content+")"
		n.Props = append(n.Props, dir)
		return nil
	}
	result := compiler.Compile(`<a v-unless="user.known" /><b v-else />`, compiler.Options{
		Module:               true,
		Inline:               true,
		StructuralDirectives: map[string]compiler.StructuralDirective{"unless": unless},
	})
	fmt.Println(result.Code)
	// Output:
	// (_ctx, _cache) => {
	//   return (!(_ctx.user.known))
	//     ? (_openBlock(), _createElementBlock("a", { key: 0 }))
	//     : (_openBlock(), _createElementBlock("b", { key: 1 }))
	// }
}

func Example_listComponents() {
	ast, diagnostics := compiler.Parse(`<AppShell><nav><router-link to="/" /></nav><UserCard v-if="user" /></AppShell>`, compiler.Options{})
	if err := diagnostics.Err(); err != nil {
		fmt.Println(err)
		return
	}
	var list func(n *compiler.Node)
	list = func(n *compiler.Node) {
		if n.TagType == compiler.Component {
			fmt.Println(n.Tag)
		}
		for _, child := range n.Children {
			list(child)
		}
	}
	list(ast.Root)
	// Output:
	// AppShell
	// router-link
	// UserCard
}
