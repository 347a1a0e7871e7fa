package script

import "github.com/esvue/esvue/internal/js"

type emitsMacro struct {
	called, assigned bool
	typ, value       *js.Node
}

// defineEmits declares the events, and returns the emit function in setup()'s context.
func (c *Compiler) defineEmits(call, target *js.Node) {
	c.once(call, c.emits.called)
	c.emits = emitsMacro{called: true, assigned: target != nil}
	c.emits.typ, c.emits.value = c.typeOrValue(call)
	if target != nil {
		c.edits.Replace(call.Start, call.End, "__emit")
	}
}

// generateEmits writes the emits option: the events of defineEmits, merged with one for each model.
func (c *Compiler) generateEmits() {
	var names []string
	if c.emits.typ != nil {
		found, problems := c.typeResolver().Emits(c.emits.typ)
		names = found
		c.add(problems...)
	}
	c.generateMerged("emits", c.emits.value != nil || len(names) > 0, func() {
		if c.emits.value != nil {
			c.writeNode(&c.options, c.emits.value)
		} else {
			c.generateStrings(len(names), func(i int) string { return names[i] })
		}
	}, func() {
		c.generateStrings(len(c.models.Entries), func(i int) string { return "update:" + c.models.Entries[i].Name })
	})
}

func (c *Compiler) generateStrings(count int, item func(int) string) {
	c.options.Write("[")
	for i := range count {
		if i > 0 {
			c.options.Write(", ")
		}
		writeQuoted(&c.options, item(i))
	}
	c.options.Write("]")
}
