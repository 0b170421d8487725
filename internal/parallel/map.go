package parallel

import "sync"

// Map is a map that is safe for concurrent use. Its zero value is empty.
type Map[K comparable, V any] struct{ entries sync.Map }

// Store sets the value of a key.
func (m *Map[K, V]) Store(key K, value V) { m.entries.Store(key, value) }

// Delete removes a key.
func (m *Map[K, V]) Delete(key K) { m.entries.Delete(key) }

// Load returns the value of a key, and whether it has one.
func (m *Map[K, V]) Load(key K) (V, bool) {
	stored, _ := m.entries.Load(key)
	value, found := stored.(V)
	return value, found
}
