package script

import (
	"slices"

	"github.com/esvue/esvue/compiler"
	"github.com/esvue/esvue/internal/js"
)

// A model is one call of defineModel.
type model struct {
	typ, options *js.Node
	// split says that all keys of the options are known, so that get and set can stay in setup() while the others
	// go to the prop. Otherwise both get all of them.
	split bool
}

func isAccessor(option *js.Node) bool {
	key := propertyKey(option)
	return key == "get" || key == "set"
}

// propOptions yields the options that are known to go to the prop alone.
func (m *model) propOptions(yield func(*js.Node) bool) {
	if !m.split {
		return
	}
	for _, option := range m.options.List {
		if !isAccessor(option) && !yield(option) {
			return
		}
	}
}

// defineModel declares a prop and its update event, and becomes a call of useModel.
func (c *Compiler) defineModel(call *js.Node) {
	c.rejectSpread(call)
	first := js.Unwrap(argument(call, 0))
	name, named := stringConstant(first)
	m := model{typ: typeArgument(call), options: argument(call, 1)}
	if !named {
		name, m.options = "modelValue", first
	}
	m.split = m.options.Is(js.ObjectExpression) && !slices.ContainsFunc(m.options.List, func(option *js.Node) bool {
		return option.Kind == js.SpreadElement || option.Has(js.Computed)
	})
	if _, existed := c.models.Put(name, m); existed {
		c.fail(call, codeMacro, "there is already a model named "+js.Quote(name))
	}
	c.types[name] = compiler.BindingProps
	c.helpers |= helperUseModel

	if m.options == nil || m.split && !slices.ContainsFunc(m.options.List, isAccessor) {
		c.edits.Replace(call.Start, call.End, "_useModel(__props, "+js.Quote(name)+")")
		return
	}
	opening := "_useModel(__props, "
	if !named {
		opening += js.Quote(name) + ", "
	}
	c.edits.Replace(call.Start, c.argumentsStart(call), opening)
	if m.split {
		for i, option := range m.options.List {
			if !isAccessor(option) {
				c.edits.Remove(option.Start, memberEnd(m.options, i))
			}
		}
	}
}

func stringConstant(n *js.Node) (value string, ok bool) {
	if n.Is(js.TemplateLiteral) && len(n.List) == 1 {
		return js.StringValue(n.List[0]), true
	}
	if n.Is(js.StringLiteral) {
		return js.StringValue(n), true
	}
	return "", false
}

// argumentsStart returns the offset after a call's opening parenthesis.
func (c *Compiler) argumentsStart(call *js.Node) int32 {
	at := call.Left.End
	if call.TypeParams != nil {
		at = call.TypeParams.End
	}
	for at = c.nextToken(&c.setup, at); c.source[at] == ')'; {
		at = c.nextToken(&c.setup, at+1)
	}
	return at + 1
}

// memberEnd returns where an object's member ends, with its comma.
func memberEnd(object *js.Node, i int) int32 {
	if i+1 < len(object.List) {
		return object.List[i+1].Start
	}
	return object.End - 1
}

// generateModelProps writes an object with two props for each model: its value and its modifiers.
func (c *Compiler) generateModelProps() {
	out := &c.options
	out.Write("{")
	for i := range c.models.Entries {
		name, m := c.models.Entries[i].Name, &c.models.Entries[i].Value
		out.Write("\n    ")
		writeQuoted(out, name)
		out.Write(": ")
		c.generateModelProp(m)
		out.Write(",\n    ")
		writeQuoted(out, compiler.ModifiersProp(name, c.in.Vapor))
		out.Write(": {},")
	}
	out.Write("\n  }")
}

func (c *Compiler) generateModelProp(m *model) {
	out := &c.options
	var types runtimeTypes
	typed := false
	if m.typ != nil {
		names, problems := c.typeResolver().RuntimeTypes(m.typ)
		c.add(problems...)
		types = newRuntimeTypes(names)
		typed = c.keepsTypes(types, m.options != nil)
	}
	switch {
	case typed:
		out.Write("{ ")
		types.write(out)
		if types.skipCheck && !c.in.Production {
			out.Write(", skipCheck: true")
		}
		if m.options != nil {
			out.Write(", ...")
			c.generateModelOptions(m)
		}
		out.Write(" }")
	case m.options != nil:
		c.generateModelOptions(m)
	default:
		out.Write("{}")
	}
}

func (c *Compiler) generateModelOptions(m *model) {
	if !m.split {
		c.writeNode(&c.options, m.options)
		return
	}
	separator := " "
	c.options.Write("{")
	for option := range m.propOptions {
		c.options.Write(separator)
		c.writeNode(&c.options, option)
		separator = ", "
	}
	c.options.Write(" }")
}
