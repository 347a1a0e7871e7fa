package script

import (
	"slices"

	"github.com/esvue/esvue/internal/js"
)

// A table holds values by name, in the order in which the names first came. Its zero value is ready.
type table[T any] struct {
	entries []entry[T]
	index   map[string]int // filled only once there are more than smallTable entries
}

type entry[T any] struct {
	name  string
	value T
}

// smallTable is the size up to which a search is quicker than keeping a map.
const smallTable = 32

// find returns the value of a name, or nil. It is valid until the next put.
func (t *table[T]) find(name string) *T {
	if len(t.entries) > smallTable {
		if i, ok := t.index[name]; ok {
			return &t.entries[i].value
		}
		return nil
	}
	for i := range t.entries {
		if t.entries[i].name == name {
			return &t.entries[i].value
		}
	}
	return nil
}

// put sets the value of a name, and returns the one that it had.
func (t *table[T]) put(name string, value T) (old T, existed bool) {
	if found := t.find(name); found != nil {
		old, *found = *found, value
		return old, true
	}
	t.entries = append(t.entries, entry[T]{name, value})
	if len(t.entries) > smallTable {
		if t.index == nil {
			t.index = map[string]int{}
		}
		for i := len(t.index); i < len(t.entries); i++ {
			t.index[t.entries[i].name] = i
		}
	}
	return old, false
}

// sortAsObject puts the entries in the order in which a JavaScript object lists its keys.
func (t *table[T]) sortAsObject() {
	slices.SortStableFunc(t.entries, func(a, b entry[T]) int { return js.CompareKeys(a.name, b.name) })
	for i := range len(t.index) {
		t.index[t.entries[i].name] = i
	}
}

func (t *table[T]) reset() {
	clear(t.entries)
	t.entries, t.index = t.entries[:0], emptied(t.index)
}

// emptied returns m for reuse, or nil if it has grown so large that clearing it would slow every later component.
func emptied[V any](m map[string]V) map[string]V {
	if len(m) > 512 {
		return nil
	}
	clear(m)
	return m
}
