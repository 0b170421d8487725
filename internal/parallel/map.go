package parallel

import "sync"

// Map is a map that is safe for concurrent use. Its zero value is empty.
type Map[K comparable, V any] struct{ entries sync.Map }

func (m *Map[K, V]) Store(key K, value V) { m.entries.Store(key, value) }

func (m *Map[K, V]) Delete(key K) { m.entries.Delete(key) }

func (m *Map[K, V]) Load(key K) (V, bool) {
	stored, _ := m.entries.Load(key)
	value, found := stored.(V)
	return value, found
}
