package script

import "github.com/esvue/esvue/internal/js"

// defineExpose becomes a call of the expose function in setup()'s context.
func (c *Compiler) defineExpose(call *js.Node) {
	c.once(call, c.hasExpose)
	c.hasExpose = true
	c.edits.Replace(call.Left.Start, call.Left.End, "__expose")
}
