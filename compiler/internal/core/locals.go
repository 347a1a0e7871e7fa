package core

import (
	"slices"
)

// locals are the variables in scope at a point of the walk, outermost first.
type locals struct {
	Names []string
	first map[string]int // indexes the names past those that are searched
}

const searchedLocals = 16

func (l *locals) Count() int { return len(l.Names) }

func (l *locals) Declare(name string) {
	if len(l.Names) >= searchedLocals && l.find(name) == 0 {
		if l.first == nil {
			l.first = map[string]int{}
		}
		l.first[name] = len(l.Names)
	}
	l.Names = append(l.Names, name)
}

// Keep forgets all but the outermost count.
func (l *locals) Keep(count int) {
	for i := max(count, searchedLocals); i < len(l.Names); i++ {
		if l.first[l.Names[i]] == i {
			delete(l.first, l.Names[i])
		}
	}
	l.Names = l.Names[:count]
}

// find returns the outermost variable of a name, or zero.
func (l *locals) find(name string) ScopeRef {
	if i := slices.Index(l.Names[:min(len(l.Names), searchedLocals)], name); i >= 0 {
		return scopeRefAt(i)
	}
	if i, ok := l.first[name]; ok {
		return scopeRefAt(i)
	}
	return 0
}
