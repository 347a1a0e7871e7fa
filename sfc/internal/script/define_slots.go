package script

import "github.com/esvue/esvue/internal/js"

// defineSlots is only a type, and returns the slots.
func (c *Compiler) defineSlots(call, target *js.Node) {
	c.once(call, c.hasSlots)
	c.hasSlots = true
	if len(call.List) > 0 {
		c.fail(call, codeMacro, "defineSlots() takes a type, and no arguments")
	}
	if target != nil {
		c.helpers |= helperUseSlots
		c.edits.Replace(call.Start, call.End, "_useSlots()")
	}
}
