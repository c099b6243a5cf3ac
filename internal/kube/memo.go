package kube

import "sync"

// maxMemo bounds a memo, which starts afresh when it is full.
const maxMemo = 4096

// A memo remembers results across the Servers of one Types. It never changes what they answer.
type memo[V any] struct {
	mu    sync.Mutex
	known map[string]V
}

func (m *memo[V]) find(key []byte) (V, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	result, ok := m.known[string(key)]
	return result, ok
}

func (m *memo[V]) remember(key []byte, result V) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.known == nil || len(m.known) == maxMemo {
		m.known = map[string]V{}
	}
	m.known[string(key)] = result
}
