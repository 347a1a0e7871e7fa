package link

import "slices"

// A large module, such as Vue's runtime, holds much that only dynamic imports use. That moves into a helper module, its
// remnant, which the entries then do not load.

// minRemnantSize is the number of bytes, before minifying, that repay the request which a remnant may cost.
const minRemnantSize = 3000

// thin makes the remnants, and reports whether there are any. The graph must then be shaken again.
func (s *shaker) thin() (found bool) {
	staying := map[*part]bool{}
	var keep func(*part)
	keepSymbol := func(used *symbol) {
		for _, p := range used.parts {
			keep(p)
		}
	}
	atEntry := map[*Module]bool{}
	var enter func(*Module)
	keep = func(p *part) {
		if staying[p] || !p.live {
			return
		}
		staying[p] = true
		enter(p.module)
		p.foldedMarks((*symbol).isAlwaysFalsy, func(m mark) {
			if m.kind == markName {
				keepSymbol(p.symbols[m.value])
			}
		})
	}
	enter = func(m *Module) {
		if atEntry[m] {
			return
		}
		atEntry[m] = true
		for _, p := range m.parts {
			if p.live && !p.canMove() {
				keep(p)
			}
		}
	}
	for _, m := range s.effectsAtEntries() {
		enter(m)
	}
	for _, r := range s.roots {
		for _, e := range r.exports {
			if r.entry != nil {
				keepSymbol(e.symbol)
			}
		}
	}
	for _, m := range slices.Clone(s.known) {
		if atEntry[m] && m.owner == m && s.moveToRemnant(m, staying) {
			found = true
		}
	}
	return found
}

// effectsAtEntries lists the modules that the entries run whether or not their symbols are used.
func (s *shaker) effectsAtEntries() []*Module {
	var reached, effects []*Module
	seen := map[*Module]bool{}
	for _, r := range s.roots {
		if r.entry != nil {
			reached, effects = append(reached, r.start), append(effects, r.start)
		}
	}
	for i := 0; i < len(reached); i++ {
		for _, child := range reached[i].children {
			if child.runsWhenImported() && !seen[child] {
				seen[child], reached = true, append(reached, child)
			}
		}
		if slices.ContainsFunc(reached[i].parts, func(p *part) bool { return p.live && p.timing() >= inTurn }) {
			effects = append(effects, reached[i])
		}
	}
	return effects
}

// canMove reports whether a part may run later than its module, and in another chunk. Only its own chunk can assign a variable.
func (p *part) canMove() bool {
	m := p.module
	if p.kind == partNamespace || p.kind == partStatement || p.shape != nil || m.cycleSize > 1 || m.async || m.evals || m.wrapper != nil {
		return false
	}
	declaresMutable := slices.ContainsFunc(p.declares, func(index int32) bool { return p.symbols[index].mutated })
	assigns := slices.ContainsFunc(p.marks, func(at mark) bool { return at.kind == markName && at.flags&isAssigned != 0 })
	return !declaresMutable && !assigns && p.timing() <= afterSetup
}

func (s *shaker) moveToRemnant(m *Module, staying map[*part]bool) bool {
	moves := func(p *part) bool { return p.live && !staying[p] && p.kind != partUnprintable }
	size := 0
	for _, p := range m.parts {
		if moves(p) {
			size += int(p.end - p.start)
		}
	}
	if size < minRemnantSize {
		return false
	}
	m.remnant = s.helperModule(m)
	m.remnant.cycle, m.remnant.cycleSize = -len(s.known), 1
	m.parts = slices.DeleteFunc(m.parts, func(p *part) bool {
		if !moves(p) {
			return false
		}
		p.module, m.remnant.parts = m.remnant, append(m.remnant.parts, p)
		for _, index := range p.declares {
			p.symbols[index].module = m.remnant
		}
		return true
	})
	return true
}
