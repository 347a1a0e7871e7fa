package link

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// connect settles which chunk each root is loaded by, and what chunks import from each other.
func (l *Layout) connect() {
	if !l.options.Inline && !l.options.PreserveModules {
		// A chunk goes to the root that starts in it, before one that only leads to it.
		for _, p := range l.plans {
			l.adopt(p, l.chunkOf[p.start.index])
		}
		for _, p := range l.plans {
			if needs := p.chunk.needs; len(needs) > 0 {
				l.adopt(p, needs[len(needs)-1])
			}
		}
	}
	for _, p := range l.plans {
		if p.entry == nil && (p.chunk.plan != p || p.object != nil) {
			l.giveObject(p)
		}
	}
	l.findImports()
	if l.hideExtraExports() {
		l.findImports()
	}
	for _, c := range l.Chunks {
		l.nameExports(c)
		c.NoCode = len(c.exports) == 0 && !l.hasCode(c, map[*Chunk]bool{})
	}
	for _, p := range l.plans {
		p.chunk.IsDynamicEntry = p.chunk.IsDynamicEntry || p.entry == nil && !l.options.Inline
	}
	l.Chunks = slices.DeleteFunc(l.Chunks, (*Chunk).isUseless)
	for _, c := range l.Chunks {
		l.describe(c)
	}
	slices.SortStableFunc(l.Chunks, func(a, b *Chunk) int { return cmp.Compare(a.rank(), b.rank()) })
}

func (c *Chunk) rank() int {
	if c.Entry != nil {
		return 0
	}
	return 1
}

// adopt spares a root a chunk that would only pass on another, if importing that one comes to the same.
func (l *Layout) adopt(p *plan, other *Chunk) {
	own, isTaken := p.chunk, other.plan != nil || other.grouped
	isBlank := func(m *Module) bool { return len(m.parts) == 0 && !m.Style && !m.async }
	holdsSome := func(modules []*Module) bool {
		return slices.ContainsFunc(modules, func(m *Module) bool { return !isBlank(m) })
	}
	if other == own || other.external != nil || p.hasAdopted || holdsSome(own.modules) || holdsSome(own.steps) || p.entry != nil && isTaken {
		return
	}
	for _, c := range own.needs {
		if c != other && !slices.Contains(other.needs, c) {
			return
		}
	}
	if through := l.loadingOrder(p, own); !slices.Equal(through[:len(through)-1], l.loadingOrder(p, other)) {
		return
	}
	for _, m := range own.modules {
		l.put(m, other)
	}
	own.plan, own.needs, own.modules, own.steps, p.chunk, p.hasAdopted = nil, nil, nil, nil, other, true
	if !isTaken {
		other.plan = p
	}
}

// giveObject makes import() take a root's namespace from among the exports of its chunk.
func (l *Layout) giveObject(p *plan) {
	p.access = p.object
	if p.access == nil {
		p.access = &symbol{name: identifierFrom(p.target.stem()) + "_exports", added: true}
	}
	p.chunk.objects = append(p.chunk.objects, p)
}

// hideExtraExports deals with the chunks that export more than their roots may, and reports whether it added any.
func (l *Layout) hideExtraExports() (added bool) {
	for _, p := range l.plans {
		c := p.chunk
		if c.plan != p || p.access != nil || !l.hasExtraExports(c) {
			continue
		}
		switch {
		case p.entry == nil && p.whole:
			l.giveObject(p)
			added = true
		case p.entry == nil || l.options.PreserveModules || l.options.Inline:
		case p.entry.Signature == Strict || p.entry.Signature == ExportsOnly && len(p.exports) > 0:
			c.plan, p.chunk = nil, l.newChunk("")
			p.chunk.plan, p.chunk.needs = p, []*Chunk{c}
			added = true
		}
	}
	return added
}

func (l *Layout) hasExtraExports(c *Chunk) bool {
	own := map[*symbol]bool{}
	for _, e := range c.plan.exports {
		own[e.symbol] = true
	}
	for s := range c.aliases {
		if !own[s] {
			return true
		}
	}
	return false
}

// ownExports returns the exports that a chunk has on behalf of its root.
func (c *Chunk) ownExports() []export {
	if c.plan == nil || c.plan.access != nil {
		return nil
	}
	return c.plan.exports
}

// eachUse calls use for each mention of a top-level name or a global in a chunk, with the floor of its place.
func (l *Layout) eachUse(c *Chunk, use func(s *symbol, floor uint16)) {
	for _, m := range c.modules {
		for _, p := range m.parts {
			for _, at := range p.marks {
				switch at.kind {
				case markName, markPlaceholder:
					use(p.symbols[at.value], at.floor)
				case markSite:
					for _, s := range l.symbolsAt(c, p.sites[at.value]) {
						use(s, at.floor)
					}
				}
			}
		}
		if r := l.runStartedBy(m); r != nil {
			use(r.handle, 0)
			if m.async {
				use(l.graph.scheduler, 0)
			}
			for _, awaited := range m.waitsFor {
				use(l.runs[awaited.index].handle, 0)
			}
		}
	}
	for _, handle := range l.handlesOf(c.steps) {
		use(handle, 0)
	}
	for _, e := range c.ownExports() {
		use(e.symbol, 0)
	}
	for _, p := range c.objects {
		use(p.access, 0)
		for _, e := range p.exports {
			use(e.symbol, 0)
		}
	}
}

func (l *Layout) handlesOf(steps []*Module) []*symbol {
	var handles []*symbol
	for _, m := range steps {
		if r := l.runStartedBy(m); r != nil {
			handles = append(handles, r.handle)
		}
	}
	return handles
}

// isAtHand reports whether an import() in c needs no import of a chunk.
func (l *Layout) isAtHand(c *Chunk, p *plan) bool {
	return l.options.Inline || p.chunk == c && p.access != nil && !p.start.async
}

// symbolsAt returns what the code for an import() mentions.
func (l *Layout) symbolsAt(c *Chunk, at *site) []*symbol {
	p := l.planOf[at.root]
	var symbols []*symbol
	if l.graph.preload != nil {
		symbols = append(symbols, l.graph.preload)
	}
	if l.isAtHand(c, p) {
		symbols = append(symbols, p.access)
	}
	if l.options.Inline {
		symbols = append(symbols, l.handlesOf(p.steps)...)
	}
	return symbols
}

// homeOf returns the chunk that declares a symbol, or nil if that needs no import.
func (l *Layout) homeOf(s *symbol) *Chunk {
	if s.module == nil {
		return nil
	}
	return l.chunkOf[s.module.index]
}

func (l *Layout) findImports() {
	inParallel(l.Chunks, func() func(*Chunk) { return l.findImportsOf })
	for _, c := range l.Chunks {
		for _, home := range c.needs {
			for _, s := range c.imported[home] {
				if home.external == nil {
					home.aliases[s] = ""
				}
			}
		}
	}
	for _, c := range l.Chunks {
		for _, p := range c.objects {
			if !l.options.Inline {
				c.aliases[p.access] = ""
			}
		}
	}
}

func (l *Layout) findImportsOf(c *Chunk) {
	c.aliases, c.imported, c.Placeholders = map[*symbol]string{}, map[*Chunk][]*symbol{}, nil
	seen := map[*symbol]bool{}
	l.eachUse(c, func(s *symbol, _ uint16) {
		home := l.homeOf(s)
		if home == c || seen[s] {
			return
		}
		seen[s] = true
		if home == nil {
			if strings.HasPrefix(s.name, PlaceholderPrefix) {
				c.Placeholders = append(c.Placeholders, s.name)
			}
			return
		}
		if c.imported[home] == nil {
			c.needs = appendNew(c.needs, home)
		}
		c.imported[home] = append(c.imported[home], s)
	})
}

// nameExports lists a chunk's exports. The names depend on the chunk alone, so its hash does too.
func (l *Layout) nameExports(c *Chunk) {
	taken := map[string]bool{"default": true, "then": true}
	add := func(name string, s *symbol) {
		taken[name], c.aliases[s] = true, cmp.Or(c.aliases[s], name)
		c.exports = append(c.exports, export{name, s})
	}
	for _, e := range c.ownExports() {
		add(e.name, e.symbol)
	}
	if l.options.PreserveModules && c.ownExports() == nil && c.Facade.namespace != nil {
		for _, m := range c.Facade.namespace.members {
			if s := l.graph.symbols[m.code]; s != nil && s.live && l.homeOf(s) == c {
				add(m.name, s)
			}
		}
	}
	var short shortNames
	name := func(s *symbol) {
		if alias, isExported := c.aliases[s]; !isExported || alias != "" {
			return
		}
		alias := s.name
		if l.options.ShortExports {
			alias = short.next(taken)
		}
		for number := 2; taken[alias]; number++ {
			alias = s.name + strconv.Itoa(number)
		}
		add(alias, s)
	}
	for _, m := range c.modules {
		for _, p := range m.parts {
			for _, index := range p.declares {
				name(p.symbols[index])
			}
		}
		if r := l.runStartedBy(m); r != nil {
			name(r.handle)
		}
	}
	for _, p := range c.objects {
		name(p.access)
	}
}

func (l *Layout) hasCode(c *Chunk, seen map[*Chunk]bool) bool {
	if c.external != nil || slices.ContainsFunc(c.modules, func(m *Module) bool { return len(m.parts) > 0 }) || len(l.handlesOf(c.steps)) > 0 {
		return true
	}
	seen[c] = true
	return slices.ContainsFunc(c.needs, func(other *Chunk) bool { return !seen[other] && l.hasCode(other, seen) })
}

// IsFile reports whether the chunk is a script that others load.
func (c *Chunk) IsFile() bool { return !c.NoCode || c.plan != nil || c.IsDynamicEntry }

func (c *Chunk) isUseless() bool {
	return !c.IsFile() && !slices.ContainsFunc(c.modules, func(m *Module) bool { return m.Style })
}

func (l *Layout) describe(c *Chunk) {
	seen := map[*Module]bool{}
	targets := map[*Chunk]bool{c: true}
	for _, m := range slices.Backward(c.modules) {
		if !seen[m.owner] {
			seen[m.owner], c.Modules = true, append(c.Modules, m.owner)
		}
	}
	slices.Reverse(c.Modules)
	for _, m := range c.modules {
		for _, p := range m.parts {
			for _, at := range p.marks {
				if at.kind != markSite {
					continue
				}
				if target := l.planOf[p.sites[at.value].root].chunk; !targets[target] {
					targets[target], c.DynamicImports = true, append(c.DynamicImports, target)
				}
			}
		}
	}
	for _, other := range c.needs {
		if other.external != nil {
			c.Externals = append(c.Externals, other.external)
		} else if !other.isUseless() {
			c.Imports = append(c.Imports, other)
		}
	}
	l.placeOwnStyles(c)
	for _, e := range c.exports {
		c.Exports = append(c.Exports, e.name)
	}
	if c.plan == nil {
		c.Name = cmp.Or(c.Name, c.Modules[len(c.Modules)-1].stem())
		return
	}
	c.Entry, c.Facade, c.Name = c.plan.entry, c.plan.target, c.plan.target.stem()
	if c.Entry != nil {
		c.Name = cmp.Or(c.Entry.Name, c.Name)
	}
}

// placeOwnStyles puts a root's styles after those of its imports, as Vite does, but before the chunks of nothing but
// styles that it imports later.
func (l *Layout) placeOwnStyles(c *Chunk) {
	c.OwnStylesAt = len(c.Imports)
	if c.plan == nil {
		return
	}
	isLater, isAfterOwn := map[*Chunk]bool{}, false
	for _, m := range c.plan.order {
		home := l.chunkOf[m.index]
		if _, isSeen := isLater[home]; m.Style && !isSeen {
			isAfterOwn = isAfterOwn || home == c
			isLater[home] = isAfterOwn && !home.IsFile()
		}
	}
	var later []*Chunk
	c.Imports = slices.DeleteFunc(c.Imports, func(other *Chunk) bool {
		if isLater[other] {
			later = append(later, other)
		}
		return isLater[other]
	})
	c.OwnStylesAt, c.Imports = len(c.Imports), append(c.Imports, later...)
}

// PreloadChunk returns the chunk that holds Options.Preload, or nil.
func (l *Layout) PreloadChunk() *Chunk {
	if l.graph.preload == nil {
		return nil
	}
	return l.homeOf(l.graph.preload)
}
