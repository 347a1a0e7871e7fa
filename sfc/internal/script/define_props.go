package script

import (
	"slices"

	"github.com/esvue/esvue/internal/base/table"
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/sfc/internal/tstype"
)

type propsMacro struct {
	called     bool
	typ, value *js.Node
	defaults   *js.Node // the second argument of withDefaults
	pattern    *js.Node // the ObjectPattern, if props are destructured reactively
}

// defineProps declares the props and returns them. It reports whether its statement or declarator goes away.
func (c *Compiler) defineProps(call, target *js.Node) (vanishes bool) {
	c.declareProps(call)
	if target.Is(js.ObjectPattern) && !c.in.PlainDestructure {
		return c.destructureProps(call, target)
	}
	if target != nil {
		c.edits.Replace(call.Start, call.End, "__props")
	}
	return target == nil
}

func (c *Compiler) declareProps(call *js.Node) {
	c.once(call, c.props.called)
	c.props.called = true
	c.props.typ, c.props.value = c.typeOrValue(call)
	keysOf(c.props.value, c.bindProp)
}

// withDefaults wraps a defineProps that has a type, and gives its defaults.
func (c *Compiler) withDefaults(call, target *js.Node) {
	inner := argument(call, 0)
	if calleeName(inner) != defineProps {
		c.fail(call, codeMacro, "the first argument of withDefaults() must be a call of defineProps()")
		return
	}
	c.declareProps(inner)
	c.rejectSpread(call)
	if c.props.value != nil {
		c.fail(call, codeMacro, "withDefaults() is for props that a type declares: put the defaults in the argument of defineProps()")
	}
	if c.props.defaults = argument(call, 1); c.props.defaults == nil {
		c.fail(call, codeMacro, "withDefaults() needs the defaults as its second argument")
	}
	if target.Is(js.ObjectPattern) {
		c.warn(call.Left, codeMacro, "variables destructured from withDefaults() do not follow the props: write const { a = 1 } = defineProps() instead")
	}
	if target != nil {
		c.edits.Replace(call.Start, call.End, "__props")
	}
}

// generateProps writes the props option: those of defineProps, merged with those of the models.
func (c *Compiler) generateProps() {
	var typed []tstype.Prop
	if c.props.typ != nil {
		found, problems := c.typeResolver().Props(c.props.typ)
		typed = found
		c.add(problems...)
	}
	c.generateMerged("props", c.props.value != nil || len(typed) > 0, func() {
		if c.props.value != nil {
			c.generateValueProps()
		} else {
			c.generateTypedProps(typed)
		}
	}, c.generateModelProps)
}

func (c *Compiler) generateValueProps() {
	out := &c.options
	if !slices.ContainsFunc(c.destructured.Entries, func(e table.Entry[destructuredProp]) bool { return e.Value.fallback != nil }) {
		c.writeNode(out, c.props.value)
		return
	}
	c.helpers |= helperMergeDefaults
	out.Write("/*@__PURE__*/_mergeDefaults(")
	c.writeNode(out, c.props.value)
	out.Write(", {")
	for _, e := range c.destructured.Entries {
		if e.Value.fallback == nil {
			continue
		}
		out.Write("\n    ")
		writeKey(out, e.Name)
		if c.generateFallback(e.Value.fallback, nil) {
			out.Write(", ")
			writeKey(out, "__skip_"+e.Name)
			out.Write("true")
		}
		out.Write(",")
	}
	out.Write("\n  })")
}

func (c *Compiler) generateTypedProps(props []tstype.Prop) {
	out := &c.options
	static := c.indexDefaults()
	merged := c.props.defaults != nil && !static
	if merged {
		c.helpers |= helperMergeDefaults
		out.Write("/*@__PURE__*/_mergeDefaults(")
	}
	out.Write("{")
	for _, prop := range props {
		c.bindProp(prop.Key)
		out.Write("\n    ")
		writeKey(out, prop.Key)
		c.generateTypedProp(prop, static)
		out.Write(",")
	}
	out.Write("\n  }")
	if merged {
		out.Write(", ")
		c.writeNode(out, c.props.defaults)
		out.Write(")")
	}
}

// indexDefaults fills c.defaults from withDefaults, and reports whether all its keys are known before run time.
func (c *Compiler) indexDefaults() (static bool) {
	defaults := c.props.defaults
	if !defaults.Is(js.ObjectExpression) || slices.ContainsFunc(defaults.List, func(member *js.Node) bool {
		return member.Kind == js.SpreadElement || member.Has(js.Computed) && !member.Left.Kind.IsLiteral()
	}) {
		return false
	}
	for _, member := range slices.Backward(defaults.List) { // of two with one key, Vue takes the first
		c.defaults.Put(propertyKey(member), member)
	}
	return true
}

func (c *Compiler) generateTypedProp(prop tstype.Prop, staticDefaults bool) {
	out, types := &c.options, newRuntimeTypes(prop.Types)
	var fallback, member *js.Node
	if found := c.destructured.Find(prop.Key); found != nil {
		fallback = found.fallback
	}
	if found := c.defaults.Find(prop.Key); found != nil {
		member = *found
	}
	hasDefault := fallback != nil || member != nil
	typeFirst := !c.in.Production || types.changesValue(hasDefault || !staticDefaults)

	separator := " "
	next := func() {
		out.Write(separator)
		separator = ", "
	}
	out.Write("{")
	if typeFirst {
		next()
		types.write(out)
	}
	if !c.in.Production {
		if prop.Optional {
			out.Write(", required: false")
		} else {
			out.Write(", required: true")
		}
		if types.skipCheck {
			out.Write(", skipCheck: true")
		}
	}
	if fallback != nil {
		next()
		c.checkFallback(prop.Key, fallback, types)
		out.Write("default: ")
		if c.generateFallback(fallback, &types) {
			out.Write(", skipFactory: true")
		}
	} else if member != nil {
		next()
		c.generateDefault(member)
	}
	if !typeFirst && c.in.CustomElement {
		next()
		types.write(out)
	}
	out.Write(" }")
}

// generateDefault writes a member of withDefaults' object under the key "default".
func (c *Compiler) generateDefault(member *js.Node) {
	out := &c.options
	if member.Kind == js.ObjectProperty {
		out.Write("default: ")
		c.writeNode(out, member.Right)
		return
	}
	switch {
	case member.Has(js.Async):
		out.Write("async ")
	case member.Has(js.Getter):
		out.Write("get ")
	case member.Has(js.Setter):
		out.Write("set ")
	}
	if member.Has(js.Generator) {
		out.Write("*")
	}
	out.Write("default(")
	if params := member.List; len(params) > 0 {
		out.Copy(c.source, params[0].Start, params[len(params)-1].End)
	}
	out.Write(") ")
	c.writeNode(out, member.Body)
}
