package compiler

import "slices"

// locals are the variables in scope at a point of the walk, outermost first.
type locals struct {
	names []string
	first map[string]int // indexes the names past those that are searched
}

const searchedLocals = 16

func (l *locals) count() int { return len(l.names) }

func (l *locals) declare(name string) {
	if len(l.names) >= searchedLocals && l.find(name) == 0 {
		if l.first == nil {
			l.first = map[string]int{}
		}
		l.first[name] = len(l.names)
	}
	l.names = append(l.names, name)
}

// keep forgets all but the outermost count.
func (l *locals) keep(count int) {
	for i := max(count, searchedLocals); i < len(l.names); i++ {
		if l.first[l.names[i]] == i {
			delete(l.first, l.names[i])
		}
	}
	l.names = l.names[:count]
}

// find returns the outermost variable of a name, or zero.
func (l *locals) find(name string) scopeRef {
	if i := slices.Index(l.names[:min(len(l.names), searchedLocals)], name); i >= 0 {
		return scopeRefAt(i)
	}
	if i, ok := l.first[name]; ok {
		return scopeRefAt(i)
	}
	return 0
}
