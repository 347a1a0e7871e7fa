package link

import (
	"cmp"
	"math"
	"slices"
)

// Loading a root runs the chunks that it shares, and then its own. Mostly that is as good as the order of ES modules.
// Where it is not, the module that would run too early is deferred: its chunk only wraps it in a function, and each root
// calls that in turn.
//
//	import "./polyfill.js"      import { run } from "./shared.js"
//	import "./shared.js"        ...the code of polyfill.js
//	main()                      run(); main()
//
// So the order is right whatever the chunks are, and no request is added.

// A run is deferred modules that always run one after the other, in one function.
type run struct {
	handle  *symbol
	modules []*Module
}

// schedulerSource runs the modules that await, and those that wait for them, as the language does: each starts when
// its imports are done, and of those that become ready at once the one that was asked for first.
const schedulerSource = `function SCHEDULE(body, imports, awaits) {
  let run = () => {
    if (!run.done) {
      run.done = new Promise((resolve, reject) => {
        run.resolve = resolve, run.reject = reject;
      });
      run.order = SCHEDULE.count = (SCHEDULE.count || 0) + 1, run.parents = [], run.waits = 0;
      for (let other of imports()) other.pending && (run.waits++, other.parents.push(run), other.done.catch(run.reject));
      run.pending = !0;
      run.waits || run.start([]);
    }
    return run.done;
  }, finish = (ready) => {
    run.pending = !1, run.resolve();
    for (let parent of run.parents) --parent.waits || ready.push(parent);
  };
  return run.start = (ready) => {
    try {
      awaits ? body().then(() => {
        for (finish(ready = []); ready.length; ) ready.sort((a, b) => b.order - a.order).pop().start(ready);
      }, run.reject) : (body(), finish(ready));
    } catch (error) {
      run.reject(error);
    }
  }, run;
}`

// keepOrder settles what each chunk imports and what is deferred, and then the steps of each root.
func (l *Layout) keepOrder() {
	if l.options.Inline {
		l.deferInline()
	} else {
		l.deferShared()
	}
	for _, p := range l.plans {
		p.steps = slices.DeleteFunc(slices.Clone(p.order), func(m *Module) bool {
			if l.deferred[m.index] {
				return !m.async && !m.hasStatements()
			}
			return l.chunkOf[m.index] != p.chunk || p.chunk.plan != p
		})
		if p.chunk.plan == p {
			p.chunk.steps = p.steps
		}
	}
	l.joinRuns()
	for _, c := range l.Chunks {
		if c.plan == nil {
			c.steps = slices.DeleteFunc(slices.Clone(c.modules), func(m *Module) bool { return l.deferred[m.index] })
		}
	}
}

func (l *Layout) deferInline() {
	entry := l.plans[0]
	for _, p := range l.plans {
		for _, m := range p.order {
			if m.External {
				entry.chunk.needs = appendNew(entry.chunk.needs, l.chunkOf[m.index])
			} else if p != entry || m.async && !entry.runsInPlace(m) {
				l.deferred[m.index] = true
			}
		}
	}
}

// runsInPlace reports whether an async module can await in its root's chunk, since nothing comes after it.
func (p *plan) runsInPlace(m *Module) bool { return m == p.start && m.cycleSize == 1 }

func (l *Layout) deferShared() {
	for _, c := range l.Chunks {
		c.needs = l.usedChunks(c)
		for _, m := range c.modules {
			l.deferred[m.index] = m.async && (c.plan == nil || !c.plan.runsInPlace(m))
		}
	}
	for _, p := range l.plans {
		l.sortOwnChunk(p)
	}
	for _, cycle := range stronglyConnected(l.Chunks, func(c *Chunk) []*Chunk { return c.needs }) {
		for _, c := range cycle {
			for _, m := range c.modules {
				l.deferred[m.index] = l.deferred[m.index] || len(cycle) > 1 && c.plan == nil
			}
		}
	}
	times := make([]int, len(l.graph.all))
	for changed := true; changed; {
		changed = false
		for _, p := range l.plans {
			for l.deferEarly(p, times) {
				changed = true
			}
		}
	}
}

// usedChunks lists the other chunks whose symbols a chunk uses, in the order of their modules.
func (l *Layout) usedChunks(c *Chunk) []*Chunk {
	var used []*Module
	for _, m := range c.modules {
		used = append(used, m.uses...)
	}
	if c.plan != nil {
		used = append(used, c.plan.needs.uses...)
	}
	slices.SortFunc(used, func(a, b *Module) int { return a.index - b.index })
	var chunks []*Chunk
	seen := map[*Chunk]bool{c: true}
	for _, m := range used {
		if home := l.chunkOf[m.index]; !seen[home] {
			seen[home], chunks = true, append(chunks, home)
		}
	}
	return chunks
}

// sortOwnChunk puts a root's own modules into its order, and makes its chunk import all else that has effects, in turn.
func (l *Layout) sortOwnChunk(p *plan) {
	own, first := p.chunk, map[*Chunk]int{}
	isListed, isTimed := map[*Chunk]bool{own: true}, map[*Chunk]bool{}
	for _, c := range own.needs {
		isListed[c] = true
	}
	own.modules = own.modules[:0]
	for position, m := range p.order {
		c := l.chunkOf[m.index]
		if c == own {
			own.modules = append(own.modules, m)
		}
		if matters := m.hasEffects || m.timing > anyTime; first[c] == 0 || matters && !isTimed[c] {
			first[c], isTimed[c] = position+1, matters
		}
		if m.hasEffects && !isListed[c] {
			isListed[c], own.needs = true, append(own.needs, c)
		}
	}
	slices.SortStableFunc(own.needs, func(a, b *Chunk) int { return cmp.Compare(first[a], first[b]) })
}

// loadingOrder lists the chunks that run when a root imports c, in that order.
func (l *Layout) loadingOrder(p *plan, c *Chunk) []*Chunk {
	var order []*Chunk
	seen := map[*Chunk]bool{}
	var visit func(*Chunk)
	visit = func(c *Chunk) {
		if seen[c] || c != p.chunk && slices.ContainsFunc(c.modules, p.loaded.has) {
			return
		}
		seen[c] = true
		for _, next := range c.needs {
			visit(next)
		}
		order = append(order, c)
	}
	visit(c)
	return order
}

// inOwnChunk is the time of the modules that a root's own chunk holds or calls. They are in the right order.
const inOwnChunk = math.MaxInt

// deferEarly defers the modules that loading a root would run too early, and reports whether there were any.
func (l *Layout) deferEarly(p *plan, times []int) (found bool) {
	isLate := func(m *Module) bool { return l.deferred[m.index] || l.chunkOf[m.index] == p.chunk }
	usesLate := func(m *Module) bool {
		return slices.ContainsFunc(m.uses, func(used *Module) bool { return isLate(used) && !p.loaded.has(used) })
	}
	clock := 0
	for _, c := range l.loadingOrder(p, p.chunk) {
		for _, m := range c.modules {
			clock++
			times[m.index] = clock
			// A group brings along modules that the root has no use for.
			if !isLate(m) && !m.External && !p.all.has(m) && (m.timing > anyTime || usesLate(m)) {
				l.deferred[m.index], found = true, true
			}
		}
	}
	var lastInTurn, lastSetup, lastInCycle int
	for _, m := range p.order {
		if m.External {
			continue // nothing can defer it
		}
		time := times[m.index]
		isEarly := m.timing == inTurn && time < lastInTurn || m.timing == afterSetup && time < lastSetup || p.underCycle[m] && time < lastInCycle
		if m == m.owner.remnant && p.loaded.has(m.owner) {
			isEarly = false // its turn was long ago
		}
		if !isLate(m) && (isEarly || usesLate(m)) {
			l.deferred[m.index], found = true, true
		}
		if isLate(m) {
			time = inOwnChunk
		}
		if m.timing == inTurn {
			lastInTurn = max(lastInTurn, time)
		}
		if m.timing == inTurn && m.cycleSize > 1 {
			lastInCycle = max(lastInCycle, time)
		}
		if m.timing == inTurn && !m.used {
			lastSetup = max(lastSetup, time)
		}
	}
	return found
}

func (m *Module) hasStatements() bool { return slices.ContainsFunc(m.parts, (*part).isStatement) }

// isStatement reports whether a part does something when its module runs.
func (p *part) isStatement() bool {
	return p.kind != partFunction && p.kind != partNamespace && p.kind != partVariable
}

// joinRuns gives the deferred modules their functions: one for all that follow each other in every root.
func (l *Layout) joinRuns() {
	varies := &Module{}
	next, previous := map[*Module]*Module{}, map[*Module]*Module{}
	note := func(neighbours map[*Module]*Module, m, neighbour *Module) {
		if known, ok := neighbours[m]; ok && known != neighbour {
			neighbour = varies
		}
		neighbours[m] = neighbour
	}
	for _, p := range l.plans {
		var before *Module
		for _, m := range p.steps {
			if l.deferred[m.index] || m.async || m.hasStatements() {
				note(previous, m, before)
				note(next, before, m)
				before = m
			}
		}
		note(next, before, nil)
	}
	for _, p := range l.plans {
		for _, m := range p.steps {
			if !l.deferred[m.index] || l.runs[m.index] != nil {
				continue
			}
			before := previous[m]
			joins := before != nil && before != varies && next[before] == m && l.deferred[before.index] &&
				l.chunkOf[before.index] == l.chunkOf[m.index] && !before.async && !m.async
			if joins {
				l.runs[m.index] = l.runs[before.index]
			} else {
				l.runs[m.index] = &run{handle: &symbol{name: "run_" + identifierFrom(m.stem()), module: m, added: true}}
			}
			l.runs[m.index].modules = append(l.runs[m.index].modules, m)
		}
	}
}

// runStartedBy returns the run that begins with m, or nil.
func (l *Layout) runStartedBy(m *Module) *run {
	if r := l.runs[m.index]; r != nil && r.modules[0] == m {
		return r
	}
	return nil
}
