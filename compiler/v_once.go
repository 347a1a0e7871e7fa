package compiler

// enterOnce reports whether the element's v-once takes effect: one inside another does not.
func (c *walker) enterOnce(n *Node) bool {
	if n.marks&sawOnce != 0 || c.depths.Once > 0 || c.opts.SSR {
		return false
	}
	n.marks |= sawOnce
	c.depths.Once++
	return true
}

// exitOnce caches n, which is the element or the If or For around it.
func (c *walker) exitOnce(n *Node) {
	c.depths.Once--
	if n.Codegen != nil {
		n.Codegen = c.Cache(n.Codegen).with(pausesTracking)
	}
}
