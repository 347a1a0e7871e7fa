package vnode

import (
	"github.com/esvue/esvue/compiler/internal/core"
)

// exitOnce caches n, which is the element or the If or For around it.
func exitOnce(c *core.Walker, n *core.Node) {
	c.Depths.Once--
	if n.Codegen != nil {
		n.Codegen = c.Cache(n.Codegen).With(core.PausesTracking)
	}
}
