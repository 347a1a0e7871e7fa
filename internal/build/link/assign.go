package link

import (
	"encoding/binary"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// SplitOptions steer which modules share a chunk.
type SplitOptions struct {
	Groups []Group
	// Inline puts all that one entry leads to into its chunk. An import() still runs its modules only when it is called.
	Inline      bool
	InlineEntry int // the place of that entry
	// PreserveModules gives each module a chunk. It needs Options.NameExports.
	PreserveModules bool
	// ShortExports gives short names to what chunks export only to each other.
	ShortExports bool
}

// A Layout is one way to split a graph. A graph can have several.
type Layout struct {
	// Chunks lists the entries' chunks first.
	Chunks []*Chunk

	graph    *Graph
	options  SplitOptions
	plans    []*plan
	planOf   map[*root]*plan
	chunkOf  []*Chunk // by a module's index, as are the next two
	deferred []bool
	runs     []*run
}

// A Chunk is a script of the output.
type Chunk struct {
	Name           string
	Entry          *Entry  // nil unless it is an entry's
	Facade         *Module // the module whose exports it has, if any
	IsDynamicEntry bool
	// NoCode marks a chunk that holds at most styles. No code imports it, and unless it is a root's it is no file.
	NoCode bool

	Modules                 []*Module // in the order in which they run, styles too
	Imports, DynamicImports []*Chunk
	OwnStylesAt             int // how many of the Imports have styles that go before its own
	Externals               []*Module
	Exports                 []string
	Placeholders            []string // the globals with PlaceholderPrefix that its code mentions

	// What the caller sets before rendering.
	FileName                     string
	Fills                        map[string]string // the expression for each placeholder that is called
	Preloads                     map[*Chunk]string // for each dynamic import, the preload function's arguments after the first
	Banner, Intro, Outro, Footer string

	modules  []*Module // with the helper modules
	external *Module   // an external stands among the chunks, since it is imported in turn with them
	grouped  bool
	plan     *plan    // of the root whose exports it has
	needs    []*Chunk // what it imports, in order
	steps    []*Module
	objects  []*plan // the roots whose namespace objects it makes
	exports  []export
	aliases  map[*symbol]string
	imported map[*Chunk][]*symbol
}

// A plan says how a root is loaded.
type plan struct {
	*root
	chunk      *Chunk
	all        bitset           // the modules that it needs
	loaded     bitset           // those that have surely run whenever it is loaded; nil stands for all
	order      []*Module        // the rest, as ES modules would run them
	steps      []*Module        // of those, the ones that its own chunk holds or calls
	underCycle map[*Module]bool // those of them that a cycle imports, and so can look at before they have run
	hasAdopted bool             // its chunk is one that it shares
	access     *symbol          // what import() takes from the chunk, if the chunk's own namespace will not do
}

// Split gives each module to a chunk.
func (g *Graph) Split(options SplitOptions) *Layout {
	count := len(g.all)
	l := &Layout{graph: g, options: options, planOf: map[*root]*plan{}, chunkOf: make([]*Chunk, count), deferred: make([]bool, count), runs: make([]*run, count)}
	for _, r := range g.roots {
		l.planOf[r] = &plan{root: r}
		l.plans = append(l.plans, l.planOf[r])
	}
	for _, m := range g.all {
		if m.External && m.included {
			l.chunkOf[m.index] = &Chunk{external: m, modules: []*Module{m}}
		}
	}
	inParallel(l.plans, func() func(*plan) { return l.findNeeds })
	if options.Inline {
		l.keepPlansOf(l.plans[options.InlineEntry])
	}
	if options.PreserveModules {
		l.preserveModules()
	} else {
		l.findLoaded()
		inParallel(l.plans, func() func(*plan) { return l.findOrder })
		l.assign()
		l.keepOrder()
	}
	l.connect()
	return l
}

// keepPlansOf drops the roots that an entry does not lead to.
func (l *Layout) keepPlansOf(entry *plan) {
	kept, loaded := []*plan{entry}, slices.Clone(entry.all)
	for count := 0; count < len(kept); {
		count = len(kept)
		l.plans = slices.DeleteFunc(l.plans, func(p *plan) bool {
			isReached := slices.ContainsFunc(p.importers, loaded.has)
			if isReached {
				kept = append(kept, p)
				loaded.addAll(p.all)
			}
			return isReached
		})
	}
	l.plans = kept
}

func (l *Layout) findNeeds(p *plan) {
	p.all = newBitset(len(l.graph.all))
	reached := newBitset(len(l.graph.all))
	var reach, include func(*Module)
	follow := func(m *Module) {
		for _, used := range m.uses {
			include(used)
		}
		for _, effect := range m.passes {
			reach(effect)
		}
	}
	include = func(m *Module) {
		if p.all.add(m) {
			reach(m)
			follow(m)
		}
	}
	reach = func(m *Module) {
		if !reached.add(m) {
			return
		}
		for _, child := range m.children {
			if child.runsWhenImported() {
				reach(child)
			}
		}
		if m.hasEffects {
			include(m)
		}
	}
	follow(p.needs)
}

// findLoaded narrows what each dynamic import finds loaded to what all the roots that can make it have, until nothing
// changes. A module that awaits never counts: the import may be what it waits for.
func (l *Layout) findLoaded() {
	size := len(l.graph.all)
	async, holders := newBitset(size), map[*Module][]*plan{}
	for _, m := range l.graph.all {
		if m.async {
			async.add(m)
		}
	}
	importers := newBitset(size)
	for _, p := range l.plans {
		if p.entry != nil {
			p.loaded = newBitset(size)
		}
		for _, m := range p.importers {
			importers.add(m)
		}
	}
	for _, p := range l.plans {
		for index := range p.all.common(importers) {
			holders[l.graph.all[index]] = append(holders[l.graph.all[index]], p)
		}
	}
	for changed := true; changed; {
		changed = false
		loadedAt := map[*Module]bitset{}
		for _, p := range l.plans {
			var loaded bitset
			for _, importer := range p.importers {
				if loadedAt[importer] == nil {
					loadedAt[importer] = loadedByAll(holders[importer], async)
				}
				loaded = loaded.intersect(loadedAt[importer])
			}
			if loaded != nil && !slices.Equal(loaded, p.loaded) {
				p.loaded, changed = loaded, true
			}
		}
	}
}

func loadedByAll(plans []*plan, async bitset) bitset {
	var all bitset
	for _, p := range plans {
		if p.loaded == nil {
			continue
		}
		if all == nil {
			all = async.complement()
		}
		for i := range all {
			all[i] &= p.loaded[i] | p.all[i]
		}
	}
	return all
}

// findOrder walks a root's imports depth first. Helpers, which nothing imports, go first.
func (l *Layout) findOrder(p *plan) {
	seen := newBitset(len(l.graph.all))
	var imported []*Module
	cycles := 0 // how many of the open modules are in one
	p.underCycle = map[*Module]bool{}
	var visit func(*Module)
	visit = func(m *Module) {
		if !seen.add(m) {
			return
		}
		cycles += min(m.cycleSize-1, 1)
		for _, child := range m.children {
			visit(child)
		}
		if cycles -= min(m.cycleSize-1, 1); p.all.has(m) && !p.loaded.has(m) {
			imported = append(imported, m)
			if cycles > 0 && m.SideEffects && m.hasStatements() {
				p.underCycle[m] = true
			}
		}
		if m.remnant != nil {
			visit(m.remnant)
		}
	}
	visit(p.start)
	for index := range p.all.common(seen.complement()) {
		if m := l.graph.all[index]; !p.loaded.has(m) {
			p.order = append(p.order, m)
		}
	}
	p.order = append(p.order, imported...)
}

// assign puts the modules that the same roots load into one chunk. Each root has a chunk of its own, which may stay empty.
func (l *Layout) assign() {
	if l.options.Inline {
		l.assignInline()
		return
	}
	loaders := make([][]byte, len(l.graph.all)) // the numbers of the roots that load each module
	for number, p := range l.plans {
		for _, m := range p.order {
			loaders[m.index] = binary.BigEndian.AppendUint32(loaders[m.index], uint32(number))
		}
	}
	byLoaders := map[string]*Chunk{}
	for number, p := range l.plans {
		p.chunk = l.newChunk("")
		p.chunk.plan = p
		byLoaders[string(binary.BigEndian.AppendUint32(nil, uint32(number)))] = p.chunk
	}
	l.assignGroups(func(m *Module) (numbers []int) {
		for encoded := range slices.Chunk(loaders[m.index], 4) {
			numbers = append(numbers, int(binary.BigEndian.Uint32(encoded)))
		}
		return numbers
	})
	for _, m := range l.graph.all {
		key := loaders[m.index]
		if key == nil || l.chunkOf[m.index] != nil {
			continue
		}
		if byLoaders[string(key)] == nil {
			byLoaders[string(key)] = l.newChunk("")
		}
		l.put(m, byLoaders[string(key)])
	}
	l.freeOwnChunks()
}

func (l *Layout) assignInline() {
	only := l.newChunk("")
	only.plan = l.plans[0]
	for _, p := range l.plans {
		p.chunk = only
		for _, m := range p.order {
			if l.chunkOf[m.index] == nil {
				l.put(m, only)
			}
		}
	}
}

func (l *Layout) newChunk(name string) *Chunk {
	l.Chunks = append(l.Chunks, &Chunk{Name: name})
	return l.Chunks[len(l.Chunks)-1]
}

func (l *Layout) put(m *Module, c *Chunk) {
	l.chunkOf[m.index], c.modules = c, append(c.modules, m)
}

// freeOwnChunks moves modules out of a root's own chunk if another chunk could not import them there. A group might lead to
// the chunk when its root is not wanted, and a chunk that awaits may be waiting for its importer.
func (l *Layout) freeOwnChunks() {
	blocked, behindGroup := map[*Chunk]bool{}, map[*Chunk]bool{}
	var follow func(*Chunk)
	follow = func(c *Chunk) {
		if !behindGroup[c] {
			behindGroup[c] = true
			for _, used := range l.usedChunks(c) {
				follow(used)
			}
		}
	}
	check := func(user *Module, from *Chunk) {
		for _, used := range user.uses {
			if home := l.chunkOf[used.index]; home != from && home.plan != nil && home.plan.start.async {
				blocked[home] = true
			}
		}
	}
	for _, c := range l.Chunks {
		for _, m := range c.modules {
			check(m, c)
		}
		if c.grouped {
			follow(c)
		}
	}
	for _, p := range l.plans {
		check(p.needs, p.chunk)
	}
	for _, p := range l.plans {
		if !blocked[p.chunk] && !behindGroup[p.chunk] {
			continue
		}
		modules, shared := p.chunk.modules, l.newChunk("")
		p.chunk.modules = nil
		for _, m := range modules {
			if m == p.start && m.async && m.cycleSize == 1 {
				l.put(m, p.chunk)
			} else {
				l.put(m, shared)
			}
		}
	}
}

// stem names a chunk after a module.
func (m *Module) stem() string {
	name, _, _ := strings.Cut(path.Base(filepath.ToSlash(m.Path)), "?")
	return strings.TrimSuffix(name, path.Ext(name))
}
