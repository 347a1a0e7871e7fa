// Package syncmap has a typed map for many goroutines.
package syncmap

import (
	"maps"
	"slices"
	"sync"
)

// A Map is a map for many goroutines. Its zero value is ready.
type Map[V any] struct {
	mutex  sync.Mutex
	values map[string]V
}

// Get returns the value of a key, and whether there is one.
func (m *Map[V]) Get(key string) (V, bool) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	value, ok := m.values[key]
	return value, ok
}

// Set gives a key its value.
func (m *Map[V]) Set(key string, value V) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.values == nil {
		m.values = map[string]V{}
	}
	m.values[key] = value
}

// Keys returns the keys, sorted.
func (m *Map[V]) Keys() []string {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return slices.Sorted(maps.Keys(m.values))
}

// Delete removes a key.
func (m *Map[V]) Delete(key string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	delete(m.values, key)
}

// DeleteFunc removes the values that doomed reports.
func (m *Map[V]) DeleteFunc(doomed func(V) bool) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	maps.DeleteFunc(m.values, func(_ string, value V) bool { return doomed(value) })
}

// Clear removes all.
func (m *Map[V]) Clear() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.values = nil
}
