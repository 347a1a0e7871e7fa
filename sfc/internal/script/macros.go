package script

import (
	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/internal/js"
)

// The macros. They work as a top-level statement or as a top-level variable's value, and nowhere else.
const (
	defineProps   = "defineProps"
	withDefaults  = "withDefaults"
	defineEmits   = "defineEmits"
	defineModel   = "defineModel"
	defineExpose  = "defineExpose"
	defineOptions = "defineOptions"
	defineSlots   = "defineSlots"
)

func isMacro(name string) bool {
	switch name {
	case defineProps, withDefaults, defineEmits, defineModel, defineExpose, defineOptions, defineSlots:
		return true
	}
	return false
}

// expandMacros reads the macro calls in a top-level statement, and puts in their place what they return.
func (c *Compiler) expandMacros(statements []*js.Node, i int) {
	switch n := statements[i]; n.Kind {
	case js.ExpressionStatement:
		if c.expandMacro(js.Unwrap(n.Left), nil) {
			c.removeStatement(statements, i)
		}
	case js.VariableDeclaration:
		for at, declarator := range n.List {
			switch {
			case !c.expandMacro(js.Unwrap(declarator.Right), declarator.Left):
			case len(n.List) == 1:
				c.removeStatement(statements, i)
			default:
				c.removeItem(n.List, at)
			}
		}
	}
}

// expandMacro handles an expression if it is a macro call; target is the pattern that gets its value, or nil.
// It reports whether nothing is left for setup() to do there.
func (c *Compiler) expandMacro(call, target *js.Node) (vanishes bool) {
	switch calleeName(call) {
	case defineProps:
		return c.defineProps(call, target)
	case withDefaults:
		c.withDefaults(call, target)
	case defineEmits:
		c.defineEmits(call, target)
	case defineOptions:
		c.defineOptions(call, target)
	case defineSlots:
		c.defineSlots(call, target)
	case defineModel:
		c.defineModel(call)
		return false
	case defineExpose:
		if target == nil {
			c.defineExpose(call)
		}
		return false
	default:
		return false
	}
	return target == nil
}

// once reports a second call of a macro.
func (c *Compiler) once(call *js.Node, calledBefore bool) {
	if calledBefore {
		c.fail(call, codeMacro, calleeName(call)+"() can be called only once")
	}
}

// typeOrValue returns the arguments of a macro that takes a type or a value, and reports a call with both.
func (c *Compiler) typeOrValue(call *js.Node) (typ, value *js.Node) {
	typ, value = typeArgument(call), argument(call, 0)
	if typ != nil && value != nil {
		c.fail(call, codeMacro, calleeName(call)+"() takes a type or an argument, not both")
	}
	c.rejectSpread(call)
	return typ, value
}

func (c *Compiler) rejectSpread(call *js.Node) {
	for _, n := range call.List {
		if n.Kind == js.SpreadElement {
			c.fail(n, codeMacro, "the arguments of "+calleeName(call)+"() cannot be spread")
		}
	}
}

// checkHoistedArguments reports the variables of setup() in arguments that move out of it, into the options.
func (c *Compiler) checkHoistedArguments() {
	c.checkHoisted(c.props.value, defineProps)
	c.checkHoisted(c.props.defaults, withDefaults)
	c.checkHoisted(c.props.pattern, defineProps)
	c.checkHoisted(c.emits.value, defineEmits)
	c.checkHoisted(c.definedOptions, defineOptions)
	for i := range c.models.Entries {
		for option := range c.models.Entries[i].Value.propOptions {
			c.checkHoisted(option, defineModel)
		}
	}
}

func (c *Compiler) checkHoisted(root *js.Node, macro string) {
	if root == nil {
		return
	}
	c.walker.Identifiers(root, func(id js.Ident) {
		if !id.Reference || id.Local {
			return
		}
		if d := c.declared.Find(id.Text); d != nil && d.inSetup && d.kind != compiler.BindingLiteralConst {
			c.fail(id.Node, codeMacro, macro+"() is evaluated before setup() runs, so it cannot use "+js.Quote(id.Text)+
				": import that, or declare it in a plain <script>")
		}
	})
}
