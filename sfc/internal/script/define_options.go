package script

import (
	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/text/casing"
)

// defineOptions gives further options, which are merged into the component.
func (c *Compiler) defineOptions(call, target *js.Node) {
	c.once(call, c.definedOptions != nil)
	c.rejectSpread(call)
	if call.TypeParams != nil {
		c.fail(call, codeMacro, "defineOptions() takes no type")
	}
	if target != nil {
		c.fail(call, codeMacro, "defineOptions() returns nothing to assign")
	}
	if len(call.List) == 0 {
		return
	}
	c.definedOptions = js.Unwrap(call.List[0])
	if c.definedOptions.Kind != js.ObjectExpression {
		return
	}
	for _, member := range c.definedOptions.List {
		switch name := optionName(member); name {
		case "props", "emits", "expose", "slots":
			c.fail(member, codeMacro, "defineOptions() cannot set "+name+": use define"+casing.Capitalize(name)+"()")
		}
	}
}
