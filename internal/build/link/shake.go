package link

import (
	"slices"

	"github.com/evanw/esbuild/pkg/api"
)

// A shaker marks what the roots need. A module is reached if its side effects count, and included if it is in the output.
type shaker struct {
	*binder
	barrels *barrels
	edges   map[[2]*Module]bool
	keepAll bool
}

func shake(g *Graph, b *binder) {
	s := &shaker{binder: b, barrels: newBarrels(b.known), edges: map[[2]*Module]bool{}, keepAll: g.options.Build.TreeShaking == api.TreeShakingFalse}
	for number, cycle := range stronglyConnected(b.known, func(m *Module) []*Module { return m.children }) {
		for _, m := range cycle {
			m.cycle, m.cycleSize = number, len(cycle)
		}
	}
	s.mark()
	if len(g.roots) > len(b.bundler.entries) && s.thin() {
		s.unmark()
		s.mark()
	}
	s.sortModules()
	for _, r := range g.roots {
		s.settleRoot(r)
	}
	for _, m := range g.all {
		s.settleModule(m)
	}
	g.timeCycles()
	g.pruneChildren()
}

func (s *shaker) mark() {
	for _, r := range slices.Clone(s.roots) {
		s.markRoot(r, r.entry.Signature != NoExports, nil)
	}
	s.markAsync()
}

// unmark forgets what mark has found, but for the assignments, which stay the same.
func (s *shaker) unmark() {
	clear(s.edges)
	for _, m := range s.known {
		m.reached, m.included, m.used, m.async, m.uses, m.passes, m.waitsFor = false, false, false, false, nil, nil, nil
		for _, p := range m.parts {
			p.live = false
			for _, index := range p.declares {
				p.symbols[index].live = false
			}
		}
	}
	for _, r := range s.roots {
		r.live, r.whole, r.importers, r.needs = false, false, nil, &Module{owner: r.target}
	}
	s.roots = s.roots[:len(s.bundler.entries)]
}

// markRoot keeps a root's side effects, and either all its exports or the named ones.
func (s *shaker) markRoot(r *root, whole bool, names []string) {
	if !r.live {
		r.live = true
		s.depend(r.needs, r.start)
		if r.target.runner != nil {
			s.depend(r.needs, r.target.runner)
		}
		if r.object != nil {
			s.use(r.needs, r.object)
		}
		names = append(names, "then") // import() calls it
	}
	if r.whole {
		return
	}
	r.whole = whole
	for _, name := range names {
		r.wanted[name] = true
	}
	for _, e := range r.exports {
		if r.keeps(e) {
			s.use(r.needs, e.symbol)
		}
	}
}

func (r *root) keeps(e export) bool { return r.whole || r.entry == nil && r.wanted[e.name] }

func (s *shaker) reach(m *Module) {
	if m.reached {
		return
	}
	m.reached = true
	for _, child := range m.children {
		if child.runsWhenImported() {
			s.reach(child)
		}
	}
	if m.Style || m.External {
		s.include(m)
	}
	for _, p := range m.parts {
		if p.kind != partUnprintable && (s.keepAll && m.Namespace != helperNamespace || p.timing() == effectful) {
			s.markPart(p)
		}
	}
}

func (m *Module) runsWhenImported() bool { return !m.Scoped && (m.SideEffects || m.Style) }

func (s *shaker) include(m *Module) {
	if !m.included {
		m.included = true
		s.reach(m)
		for _, child := range m.children {
			s.dependOnRunner(m, child)
		}
	}
}

// dependOnRunner makes user wait for m, if that gives a wrapped ES module's variables their values.
func (s *shaker) dependOnRunner(user, m *Module) {
	if m == m.owner.runner && !m.owner.commonJS {
		s.depend(user, m)
	}
}

// depend notes that user cannot be loaded without m, and reports whether that is news.
func (s *shaker) depend(user, m *Module) bool {
	edge := [2]*Module{user, m}
	if user == m || s.edges[edge] {
		return false
	}
	s.edges[edge] = true
	user.uses = append(user.uses, m)
	s.include(m)
	return true
}

func (s *shaker) use(user *Module, used *symbol) {
	home := used.module
	if home == nil {
		return
	}
	if !used.live {
		used.live = true
		if own := home.namespace; own != nil && own.symbol == used && !own.isWritten {
			own.isWritten = true
			s.redeclare(used, namespaceObject(own.members)).kind = partNamespace
		}
		for _, p := range used.parts {
			s.markPart(p)
		}
	}
	for _, p := range used.parts {
		if p.module != home {
			s.depend(user, p.module)
		}
	}
	if user == home {
		return
	}
	if home.runner != nil && user != home.runner {
		home.runner.used = true // it runs for its exports, and so is no polyfill
	}
	if s.markUsed(home, used); home == home.owner.remnant {
		s.markUsed(home.owner, used)
		s.depend(home, home.owner)
	}
	if isNew := s.depend(user, home); isNew && user.owner != home.owner && home.owner.Namespace != helperNamespace {
		for _, effect := range s.barrels.between(user.owner, home.owner) {
			user.passes = append(user.passes, effect)
			s.reach(effect)
			s.dependOnRunner(user, effect)
		}
	}
}

// markUsed notes that another module uses one of m's symbols, and keeps the styles that are scoped to that.
func (s *shaker) markUsed(m *Module, used *symbol) {
	if !m.used {
		m.used = true
		m.scoped = nil
		for _, child := range m.children {
			if child.Scoped {
				m.scoped = append(m.scoped, child)
			}
		}
	}
	for _, style := range m.scoped {
		if (style.ScopeExport == "" || s.barrels.mayExport(m, style.ScopeExport, used)) && s.depend(m, style) {
			s.markUsed(style, used)
		}
	}
}

func (s *shaker) markPart(p *part) {
	if p.live {
		return
	}
	p.live = true
	s.include(p.module)
	if m := p.module; m != m.owner && len(m.children) > 0 && m.children[0].SideEffects && m.children[0] == m.children[0].owner.runner {
		s.depend(m, m.children[0]) // it calls the same wrapper, which is pure only the second time
	}
	s.markUses(p)
	if p.evals {
		for _, other := range p.module.parts {
			for _, index := range other.declares {
				other.symbols[index].pinned = true
				s.use(p.module, other.symbols[index])
			}
		}
	}
}

// markUses follows the marks of a part. It is called again when a flag that hid some of them is assigned.
func (s *shaker) markUses(p *part) {
	isFalsy := func(flag *symbol) bool {
		if flag.isAlwaysFalsy() {
			flag.watchers = append(flag.watchers, p)
		}
		return flag.isAlwaysFalsy()
	}
	p.foldedMarks(isFalsy, func(m mark) {
		switch m.kind {
		case markName:
			used := p.symbols[m.value]
			s.use(p.module, used)
			if m.flags&isAssigned != 0 && !used.assigned {
				used.assigned = true
				for _, watcher := range slices.Compact(used.watchers) {
					s.markUses(watcher)
				}
			}
		case markSite:
			s.markSite(p.module, p.sites[m.value])
		}
	})
}

func (s *shaker) markSite(importer *Module, at *site) {
	r := at.root
	if !r.live {
		s.roots = append(s.roots, r)
	}
	if count := len(r.importers); count == 0 || r.importers[count-1] != importer {
		r.importers = append(r.importers, importer)
	}
	if s.preload != nil {
		s.use(importer, s.preload)
	}
	s.markRoot(r, at.whole, slices.Clone(at.names))
}

// markAsync finds the modules that await, and those that wait for them. All of these keep their place in every root.
func (s *shaker) markAsync() {
	var async []*Module
	parents := map[*Module][]*Module{}
	for _, m := range s.known {
		if m.async = m.awaits(); m.async {
			async = append(async, m)
		}
	}
	if len(async) == 0 {
		return
	}
	for _, m := range s.known {
		for _, child := range m.children {
			parents[child] = append(parents[child], m)
		}
	}
	cycles := map[int][]*Module{}
	for i := 0; i < len(async); i++ {
		cycles[async[i].cycle] = append(cycles[async[i].cycle], async[i])
		for _, parent := range parents[async[i]] {
			if !parent.async && parent.wrapper == nil {
				parent.async = true
				async = append(async, parent)
			}
		}
	}
	for _, m := range async {
		for _, child := range m.children {
			if child.async && child.cycle == m.cycle {
				m.waitsFor = append(m.waitsFor, child)
			} else if child.async {
				m.waitsFor = append(m.waitsFor, cycles[child.cycle]...)
			}
		}
	}
	// Including one may make another live, with a root of its own.
	for done, progress := map[*Module]bool{}, true; progress; {
		progress = false
		for _, m := range async {
			if !m.reached || done[m] {
				continue
			}
			done[m], progress = true, true
			s.include(m)
			for _, awaited := range m.waitsFor {
				s.depend(m, awaited)
			}
			if len(parents[m]) > 0 || !s.isSoleEntry(m) {
				s.use(m, s.scheduler)
			}
		}
	}
}

func (m *Module) awaits() bool {
	return slices.ContainsFunc(m.parts, func(p *part) bool { return p.awaits })
}

// isSoleEntry reports whether just one root starts at m, and that one is an entry.
func (s *shaker) isSoleEntry(m *Module) bool {
	count := 0
	for _, entry := range s.bundler.entries {
		if s.bundler.resolved[entry].target == m {
			count++
		}
	}
	return count == 1 && s.lazy[lazyKey{target: m}] == nil
}

// sortModules numbers the modules in the order in which they run, if the roots are loaded one after the other.
func (s *shaker) sortModules() {
	seen := map[*Module]bool{}
	var visit func(*Module)
	visit = func(m *Module) {
		if seen[m] {
			return
		}
		seen[m] = true
		for _, child := range m.children {
			visit(child)
		}
		m.index, s.all = len(s.all), append(s.all, m)
		if m.Namespace != helperNamespace {
			s.Modules = append(s.Modules, m)
		}
		if m.remnant != nil {
			visit(m.remnant)
		}
	}
	for _, m := range s.known {
		if m.owner.Namespace == helperNamespace {
			visit(m)
		}
	}
	for _, r := range s.roots {
		visit(r.start)
	}
	for _, m := range s.known {
		visit(m)
	}
}

func (s *shaker) settleRoot(r *root) {
	r.exports = slices.DeleteFunc(r.exports, func(e export) bool { return !r.keeps(e) })
	if !r.whole {
		r.stars = nil
	}
	// An import() gives the very object that a static import of the namespace does.
	if own := r.target.namespace; r.entry == nil && r.object == nil && r.whole && own != nil && own.symbol.live {
		r.object = own.symbol
		s.use(r.needs, r.object)
	}
	if r.object != nil {
		r.exports = nil
	}
}

func (s *shaker) settleModule(m *Module) {
	m.parts = slices.DeleteFunc(m.parts, func(p *part) bool { return !p.live || p.kind == partUnprintable })
	for _, p := range m.parts {
		m.timing = max(m.timing, p.timing())
		if slices.ContainsFunc(p.marks, func(at mark) bool { return at.kind == markBranch }) {
			folded := make([]mark, 0, len(p.marks))
			p.foldedMarks((*symbol).isAlwaysFalsy, func(at mark) { folded = append(folded, at) })
			p.marks = folded
		}
	}
	m.hasEffects = m.included && (m.timing >= inTurn || m.Style || m.External || m.async)
	if m.timing = min(m.timing, inTurn); !m.SideEffects {
		m.timing = min(m.timing, afterSetup)
	}
	if m.async {
		m.timing = inTurn
	}
}

// timeCycles keeps all of a cycle in turn if some of it is: that code can tell which variables are set yet.
func (g *Graph) timeCycles() {
	isTimed := map[int]bool{}
	for _, m := range g.all {
		if m.timing == inTurn {
			isTimed[m.cycle] = true
		}
	}
	for _, m := range g.all {
		if isTimed[m.cycle] && m.hasStatements() {
			m.timing = inTurn
		}
	}
}

// pruneChildren drops the imports that lead to nothing in the output, such as most of a barrel's. Each root walks the rest.
func (g *Graph) pruneChildren() {
	matters := make([]bool, len(g.all))
	for _, cycle := range stronglyConnected(g.all, func(m *Module) []*Module { return m.children }) {
		leads := slices.ContainsFunc(cycle, func(m *Module) bool {
			return m.included || m.remnant != nil || slices.ContainsFunc(m.children, func(child *Module) bool { return matters[child.index] })
		})
		for _, m := range cycle {
			matters[m.index] = leads
		}
	}
	for _, m := range g.all {
		m.children = slices.DeleteFunc(m.children, func(child *Module) bool { return !matters[child.index] })
	}
}

// stronglyConnected groups the nodes that lead to each other, by Tarjan's algorithm. A group comes after those it leads to.
func stronglyConnected[T comparable](nodes []T, next func(T) []T) [][]T {
	const finished = int(^uint(0) >> 1)
	numbers := make(map[T]int, len(nodes))
	var stack []T
	var groups [][]T
	var visit func(T) int
	visit = func(node T) int {
		if number, ok := numbers[node]; ok {
			return number
		}
		depth, own := len(stack), len(numbers)
		numbers[node], stack = own, append(stack, node)
		lowest := own
		for _, other := range next(node) {
			lowest = min(lowest, visit(other))
		}
		if lowest == own {
			for _, member := range stack[depth:] {
				numbers[member] = finished
			}
			groups, stack = append(groups, slices.Clone(stack[depth:])), stack[:depth]
		}
		return lowest
	}
	for _, node := range nodes {
		visit(node)
	}
	return groups
}
