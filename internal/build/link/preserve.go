package link

import "slices"

// preserveModules gives each module a chunk, which imports the others as the module does.
func (l *Layout) preserveModules() {
	needed, byOwner := newBitset(len(l.graph.all)), map[*Module]*Chunk{}
	for _, p := range l.plans {
		needed.addAll(p.all)
	}
	chunkFor := func(owner *Module) *Chunk {
		if byOwner[owner] == nil {
			byOwner[owner] = l.newChunk(owner.stem())
			byOwner[owner].Facade = owner
		}
		return byOwner[owner]
	}
	for _, p := range l.plans {
		if p.chunk = chunkFor(p.target); p.chunk.plan == nil {
			p.chunk.plan = p
		}
	}
	for _, m := range l.graph.all {
		if needed.has(m) && !m.External {
			l.put(m, chunkFor(m.owner))
		}
	}
	for _, c := range l.Chunks {
		c.steps = c.modules
		l.mirrorImports(c)
	}
}

// mirrorImports follows a module's imports to the chunks that it needs, through the barrels that have none.
func (l *Layout) mirrorImports(c *Chunk) {
	used := l.usedChunks(c)
	seen := map[*Module]bool{}
	var visit func(m *Module, forEffects bool)
	visit = func(m *Module, forEffects bool) {
		for _, child := range m.children {
			if seen[child] {
				continue
			}
			seen[child] = true
			home, runs := l.chunkOf[child.index], forEffects && child.runsWhenImported()
			switch {
			case home == c:
			case home != nil && (slices.Contains(used, home) || runs && child.hasEffects):
				c.needs = appendNew(c.needs, home)
			default:
				visit(child, runs)
			}
		}
	}
	for _, m := range c.modules {
		visit(m, true)
	}
	for _, m := range c.modules {
		visit(&Module{children: m.passes}, true)
	}
	for _, home := range used {
		c.needs = appendNew(c.needs, home)
	}
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
