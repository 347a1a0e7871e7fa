package link

import (
	"cmp"
	"fmt"
	"slices"
)

// A Group takes modules into chunks of its own, as one of Rolldown's codeSplitting.groups does. Sizes are bytes of
// source, and a maximum of zero is none.
type Group struct {
	// Names gives the name of the chunk for each module that the group takes.
	Names    map[*Module]string
	Priority int
	// LeaveDependencies keeps the group from also taking what its modules use.
	LeaveDependencies bool

	ByRoots                      bool // modules that different roots load go into different chunks
	OnlyInitial                  bool // it takes only modules that an entry loads
	MinShareCount                int  // of the roots that load a module
	MinModuleSize, MaxModuleSize int
	MinSize, MaxSize             int
}

// A candidate is a chunk that a group asks for.
type candidate struct {
	*Group
	name    string
	modules []*Module
}

// assignGroups is told the numbers of the roots that load a module, in order.
func (l *Layout) assignGroups(loadersOf func(*Module) []int) {
	var candidates []*candidate
	for i := range l.options.Groups {
		group, named := &l.options.Groups[i], map[string]*candidate{}
		for _, m := range l.graph.all {
			name, size := group.Names[m.owner], len(m.owner.Source())
			fits := size >= group.MinModuleSize && (group.MaxModuleSize == 0 || size <= group.MaxModuleSize)
			if name == "" || !fits {
				continue
			}
			loaders := loadersOf(m)
			if len(loaders) < max(group.MinShareCount, 1) || group.OnlyInitial && l.plans[loaders[0]].entry == nil {
				continue
			}
			key := name
			if group.ByRoots {
				key = fmt.Sprint(name, loaders)
			}
			if named[key] == nil {
				named[key] = &candidate{Group: group, name: name}
				candidates = append(candidates, named[key])
			}
			named[key].modules = append(named[key].modules, m)
		}
	}
	slices.SortStableFunc(candidates, func(a, b *candidate) int { return cmp.Compare(b.Priority, a.Priority) })

	// At one priority, asking for a module counts for more than depending on it.
	askedFor := map[*Module]*candidate{}
	for _, c := range slices.Backward(candidates) {
		for _, m := range c.modules {
			askedFor[m] = c
		}
	}
	for _, c := range candidates {
		if modules := l.modulesFor(c, askedFor); sizeOf(modules) >= c.MinSize {
			l.addGroupChunks(c, modules)
		}
	}
}

func (l *Layout) modulesFor(c *candidate, askedFor map[*Module]*candidate) []*Module {
	var modules []*Module
	seen := map[*Module]bool{}
	take := func(m *Module) {
		// A module that awaits stays with its roots, which must know when it is done.
		if !seen[m] && l.chunkOf[m.index] == nil && !m.async {
			seen[m], modules = true, append(modules, m)
		}
	}
	for _, m := range c.modules {
		take(m)
	}
	for i := 0; i < len(modules) && !c.LeaveDependencies; i++ {
		for _, used := range modules[i].uses {
			if other := askedFor[used]; other == nil || other.Priority != c.Priority {
				take(used)
			}
		}
	}
	slices.SortFunc(modules, func(a, b *Module) int { return a.index - b.index })
	return modules
}

// addGroupChunks fills chunks in order up to the largest size, but leaves none below the smallest.
func (l *Layout) addGroupChunks(c *candidate, modules []*Module) {
	var chunk *Chunk
	filled, left := 0, sizeOf(modules)
	for _, m := range modules {
		size := len(m.Source())
		isFull := c.MaxSize > 0 && size > 0 && filled+size > c.MaxSize && filled >= max(c.MinSize, 1) && left >= c.MinSize
		if chunk == nil || isFull {
			chunk, filled = l.newChunk(c.name), 0
			chunk.grouped = true
		}
		l.put(m, chunk)
		filled, left = filled+size, left-size
	}
}

func sizeOf(modules []*Module) int {
	size := 0
	for _, m := range modules {
		size += len(m.Source())
	}
	return size
}
