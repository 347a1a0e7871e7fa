package script

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/internal/js"
)

// A destructuredProp is one name in const { key: local = fallback } = defineProps().
type destructuredProp struct {
	local    string
	fallback *js.Node
}

// maxRenamedKey bounds the key in { key: local }, which is written out for each use of the variable.
const maxRenamedKey = 256

// destructureProps reads the pattern. Only a rest element is left of it: without one, the declarator vanishes.
func (c *Compiler) destructureProps(call, pattern *js.Node) (vanishes bool) {
	if c.in.ForbidDestructure {
		c.fail(pattern, codeMacro, "this project's options forbid destructuring props")
	}
	c.props.pattern = pattern
	var rest *js.Node
	for _, member := range pattern.List {
		if member.Kind == js.RestElement {
			rest = member.Left
		} else {
			c.destructureProp(member)
		}
	}
	c.destructured.Sort(js.CompareKeys)
	if rest != nil {
		c.destructureRest(call, pattern, rest)
	}
	return rest == nil
}

func (c *Compiler) destructureProp(member *js.Node) {
	key, local := propertyKey(member), member.Right
	var fallback *js.Node
	if local.Kind == js.AssignmentPattern {
		local, fallback = local.Left, local.Right
	}
	switch {
	case key == "":
		c.fail(member.Left, codeMacro, "a destructured prop cannot have a computed key")
		return
	case local.Kind != js.Identifier:
		c.fail(local, codeMacro, "a destructured prop cannot be destructured further")
		return
	case len(key) > maxRenamedKey && local.Text != key:
		c.fail(member.Left, codeMacro, "the name of a prop that is renamed is longer than the limit of "+strconv.Itoa(maxRenamedKey)+" bytes")
		return
	}
	c.destructured.Put(key, destructuredProp{local.Text, fallback})
	c.propLocals.Put(local.Text, key)
	if local.Text != key {
		c.types[local.Text] = compiler.BindingPropsAliased
		if c.bindings.PropAliases == nil {
			c.bindings.PropAliases = map[string]string{}
		}
		c.bindings.PropAliases[local.Text] = key
	}
}

func (c *Compiler) destructureRest(call, pattern, rest *js.Node) {
	declarer{Compiler: c, inSetup: true}.add(rest, compiler.BindingSetupReactiveConst)
	keys := make([]string, len(c.destructured.Entries))
	for i, e := range c.destructured.Entries {
		keys[i] = js.Quote(e.Name)
	}
	c.helpers |= helperCreatePropsRestProxy
	c.edits.Replace(pattern.Start, pattern.End, rest.Text)
	c.edits.Replace(call.Start, call.End, "_createPropsRestProxy(__props, ["+strings.Join(keys, ", ")+"])")
}

// generateFallback writes a destructured prop's default as Vue's default option takes it: what is not a literal
// goes in a factory. It reports a value that may be a function and must not be taken for one. types may be nil.
func (c *Compiler) generateFallback(fallback *js.Node, types *runtimeTypes) (skipFactory bool) {
	value := js.Unwrap(fallback)
	onlyFunction := types != nil && len(types.names) == 1 && types.has("Function")
	mayBeFunction := types == nil || !onlyFunction && types.has("Function")
	skipFactory = mayBeFunction && (value.Kind.IsFunction() || value.Kind == js.Identifier)
	if skipFactory || onlyFunction || value.Kind.IsLiteral() {
		c.writeNode(&c.options, fallback)
		return skipFactory
	}
	c.options.Write("() => (")
	c.writeNode(&c.options, fallback)
	c.options.Write(")")
	return false
}

// checkFallback reports a default that plainly is not of the prop's type.
func (c *Compiler) checkFallback(key string, fallback *js.Node, types runtimeTypes) {
	value := js.Unwrap(fallback)
	if found := typeOfValue(value); found != "" && len(types.names) > 0 && !types.has("null") && !types.has(found) {
		c.fail(value, codeMacro, "the default of "+js.Quote(key)+" has type "+found+", but the prop has "+strings.Join(types.names, " or "))
	}
}

func typeOfValue(n *js.Node) string {
	switch n.Kind {
	case js.StringLiteral:
		return "String"
	case js.NumericLiteral:
		return "Number"
	case js.BooleanLiteral:
		return "Boolean"
	case js.ObjectExpression:
		return "Object"
	case js.ArrayExpression:
		return "Array"
	case js.FunctionExpression, js.ArrowFunctionExpression:
		return "Function"
	}
	return ""
}

// rewriteDestructuredProps turns each use of a destructured prop into a read of __props, which is reactive.
func (c *Compiler) rewriteDestructuredProps() {
	if len(c.propLocals.Entries) == 0 {
		return
	}
	shadows := shadows{names: &c.propLocals}
	eachUse := func(root *js.Node, visit func(id js.Ident, key string)) {
		c.walker.Identifiers(root, func(id js.Ident) {
			if key := c.propLocals.Find(id.Text); key != nil && id.Reference && !shadows.hide(id) {
				visit(id, *key)
			}
		})
	}
	for i := range c.models.Entries {
		for option := range c.models.Entries[i].Value.propOptions {
			eachUse(option, func(id js.Ident, key string) {
				c.fail(id.Node, codeMacro, "the prop options of defineModel() are evaluated before setup() runs, so they cannot use "+
					js.Quote(id.Text)+": a default can be props => props"+propertyAccess(key))
			})
		}
	}
	eachUse(c.setup.program, c.rewritePropUse)
}

func (c *Compiler) rewritePropUse(id js.Ident, key string) {
	if pattern := c.props.pattern; pattern.Start <= id.Start && id.End <= pattern.End {
		return
	}
	parent, read := id.Parent, "__props"+propertyAccess(key)
	if parent.Kind == js.UpdateExpression || parent.Kind == js.AssignmentExpression && parent.Left == id.Node {
		c.fail(id.Node, codeMacro, js.Quote(id.Text)+" is a prop, so it cannot be assigned")
	}
	if callee := firstArgumentOf(id); callee == cmp.Or(c.vue.watch, "watch") || callee == cmp.Or(c.vue.toRef, "toRef") {
		c.fail(id.Node, codeMacro, callee+"() would get the prop's present value, not the prop: pass () => "+id.Text)
	}
	if parent.Kind == js.AssignmentPattern && parent.Left == id.Node {
		parent = id.Stack[len(id.Stack)-2]
	}
	if parent.Kind == js.ObjectProperty && parent.Has(js.Shorthand) {
		read = id.Text + ": " + read
	}
	c.edits.Replace(id.Start, id.End, read)
}

// firstArgumentOf returns the name of the function that is called with id first, or "".
func firstArgumentOf(id js.Ident) string {
	n, i := id.Node, len(id.Stack)-1
	for ; id.Stack[i].Kind.IsTSWrapper(); i-- {
		n = id.Stack[i]
	}
	if call := id.Stack[i]; argument(call, 0) == n {
		return calleeName(call)
	}
	return ""
}

func propertyAccess(key string) string {
	if js.IsIdentifier(key) {
		return "." + key
	}
	return "[" + js.Quote(key) + "]"
}
