package kube

import "sync"

// maxCacheEntries bounds a sharedCache, which is emptied when it is full.
const maxCacheEntries = 4096

// A sharedCache remembers the results of an expensive computation for all the Servers of one
// Types. It is safe for concurrent use, and never changes what a Server answers.
type sharedCache[V any] struct {
	mu      sync.Mutex
	results map[string]V
}

func (m *sharedCache[V]) get(key []byte) (V, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	result, ok := m.results[string(key)]
	return result, ok
}

func (m *sharedCache[V]) put(key []byte, result V) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.results == nil || len(m.results) == maxCacheEntries {
		m.results = map[string]V{}
	}
	m.results[string(key)] = result
}
