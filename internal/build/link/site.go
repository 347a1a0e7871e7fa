package link

import (
	"strconv"
	"strings"

	"github.com/esvue/esvue/internal/js"
)

// A site is an import() of a bundled module.
type site struct {
	number int      // of the target
	names  []string // the exports that are taken from the result
	whole  bool     // the result is used in other ways
	root   *root
}

// lazyNumber returns the number in the marker of an import().
func lazyNumber(n *js.Node) (int, bool) {
	if !n.Is(js.CallExpression) || n.Left.Kind != js.Import || !n.List[0].Is(js.StringLiteral) {
		return 0, false
	}
	digits, isMarker := strings.CutPrefix(js.StringValue(n.List[0]), lazyPrefix)
	number, err := strconv.Atoi(digits)
	return number, isMarker && err == nil
}

// narrow notes which exports n takes from an import() right under it, in these forms:
//
//	import("a");
//	(await import("a")).b
//	let {b} = await import("a")
//	import("a").then(({b}) => {})
//	import("a").then(a => a.b)
func (s *scanner) narrow(n *js.Node) {
	var call, taker *js.Node
	switch n.Kind {
	case js.ExpressionStatement:
		if call = n.Left; call.Kind == js.AwaitExpression {
			call = call.Left
		}
	case js.MemberExpression:
		if n.Left.Kind == js.AwaitExpression {
			call, taker = n.Left.Left, n
		}
	case js.VariableDeclarator:
		if n.Left.Kind == js.ObjectPattern && n.Right.Is(js.AwaitExpression) && len(n.Left.List) > 0 {
			call, taker = n.Right.Left, n.Left
		}
	case js.CallExpression:
		isThen := n.Left.Kind == js.MemberExpression && !n.Left.Has(js.Computed) && n.Left.Right.Text == "then"
		if isThen && len(n.List) > 0 && n.List[0].Kind == js.ArrowFunctionExpression && len(n.List[0].List) == 1 {
			param, body := n.List[0].List[0], n.List[0].Body
			call, taker = n.Left.Left, param
			if param.Kind == js.Identifier && body.Kind == js.MemberExpression && body.Left.Is(js.Identifier) && body.Left.Text == param.Text {
				taker = body
			}
		}
	}
	if _, isLazy := lazyNumber(call); !isLazy {
		return
	}
	if names, ok := takenNames(taker); ok {
		s.narrowed, s.taken = call, names
	}
}

// takenNames returns the properties that a member expression or a pattern reads, if they are all known.
func takenNames(n *js.Node) (names []string, ok bool) {
	switch {
	case n == nil:
		return nil, true
	case n.Kind == js.MemberExpression:
		return []string{n.Right.Text}, !n.Has(js.Computed)
	case n.Kind != js.ObjectPattern:
		return nil, false
	}
	for _, property := range n.List {
		if property.Kind != js.ObjectProperty || property.Has(js.Computed) {
			return nil, false
		}
		names = append(names, keyName(property.Left))
	}
	return names, true
}

func keyName(key *js.Node) string {
	if key.Kind == js.StringLiteral {
		return js.StringValue(key)
	}
	return key.Text
}
