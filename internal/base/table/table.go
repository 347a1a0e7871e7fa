// Package table holds values by name, in order, and finds one in constant time however many there are.
package table

import "slices"

// A Table holds values by name, in the order in which the names first came. Its zero value is ready.
type Table[T any] struct {
	Entries []Entry[T]
	index   map[string]int // filled only once there are more than smallTable entries
}

// An Entry is a name and its value.
type Entry[T any] struct {
	Name  string
	Value T
}

// smallTable is the size up to which a search is quicker than keeping a map.
const smallTable = 32

// Find returns the value of a name, or nil. It is valid until the next Put.
func (t *Table[T]) Find(name string) *T {
	if len(t.Entries) > smallTable {
		if i, ok := t.index[name]; ok {
			return &t.Entries[i].Value
		}
		return nil
	}
	for i := range t.Entries {
		if t.Entries[i].Name == name {
			return &t.Entries[i].Value
		}
	}
	return nil
}

// Reset empties the table, and keeps its memory.
func (t *Table[T]) Reset() {
	if len(t.index) > 0 {
		t.index = Emptied(t.index)
	}
	clear(t.Entries)
	t.Entries = t.Entries[:0]
}

// Emptied returns m for reuse, or nil if it has grown so large that clearing it would slow every later component.
func Emptied[V any](m map[string]V) map[string]V {
	if len(m) > 1024 {
		return nil
	}
	clear(m)
	return m
}

// Sort orders the entries by name, and keeps the order of those that compare equal.
func (t *Table[T]) Sort(compare func(a, b string) int) {
	slices.SortStableFunc(t.Entries, func(a, b Entry[T]) int { return compare(a.Name, b.Name) })
	for i := range len(t.index) {
		t.index[t.Entries[i].Name] = i
	}
}

// Add enters a name with a value, unless the name is there. It returns the place of the name's value, as Find does.
func (t *Table[T]) Add(name string, value T) (place *T, existed bool) {
	if found := t.Find(name); found != nil {
		return found, true
	}
	t.Entries = append(t.Entries, Entry[T]{name, value})
	if len(t.Entries) > smallTable {
		if t.index == nil {
			t.index = map[string]int{}
		}
		for i := len(t.index); i < len(t.Entries); i++ {
			t.index[t.Entries[i].Name] = i
		}
	}
	return &t.Entries[len(t.Entries)-1].Value, false
}

// Put sets the value of a name, and returns the one that it had.
func (t *Table[T]) Put(name string, value T) (old T, existed bool) {
	place, existed := t.Add(name, value)
	if existed {
		old, *place = *place, value
	}
	return old, existed
}
