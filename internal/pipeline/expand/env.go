package expand

import (
	"strings"
	"unicode"

	"github.com/esvue/esvue/internal/js"
)

// mentionsUnset reports whether the text after "import.meta" names a variable that is not set.
func mentionsUnset(text string, unset func(string) bool) bool {
	text, isEnv := strings.CutPrefix(text, ".env")
	name, isMember := strings.CutPrefix(strings.TrimPrefix(text, "?"), ".")
	if !isEnv || !isMember || unset == nil {
		return false
	}
	if end := strings.IndexFunc(name, func(r rune) bool { return r != '_' && r != '$' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }); end >= 0 {
		name = name[:end]
	}
	return unset(name)
}

func (e *expander) isUnset(n *js.Node) bool {
	isNamed := (n.Kind == js.MemberExpression || n.Kind == js.OptionalMemberExpression) && !n.Has(js.Computed)
	return isNamed && e.Unset != nil && isImportMeta(n.Left, "env") && e.Unset(n.Right.Text)
}

// isRead reports whether only the value of a member counts: it is surely not assigned to, deleted or called.
func isRead(n, parent *js.Node) bool {
	switch parent.Kind {
	case js.IfStatement, js.ConditionalExpression, js.LogicalExpression, js.BinaryExpression, js.SwitchStatement,
		js.VariableDeclarator, js.ReturnStatement, js.OptionalMemberExpression:
		return true
	case js.UnaryExpression:
		return parent.Text != "delete"
	case js.CallExpression, js.AssignmentExpression:
		return parent.Left != n
	}
	return false
}
