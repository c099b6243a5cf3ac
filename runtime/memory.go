package runtime

import (
	"sync"
	"time"

	"github.com/benbjohnson/clock"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// A memo is what this process remembers of an object between reconciles. Losing
// it changes how long the runtime waits, and nothing else.
type memo struct {
	uid types.UID
	// deleted is the external name whose deletion the API has accepted.
	deleted string
	// unseen counts the resources made since a read last showed one.
	unseen int
	// backedOff is set once a pass has been let go by since the last of them.
	backedOff bool

	// A wait is timed here, and not from a stamp, so that no clock's offset can cut it short.
	waitingOn attempt
	timer     <-chan time.Time
	over      bool
	misses    int
}

// waited reports whether d has passed since it was first asked about the attempt as it stands.
func (m *memo) waited(c clock.Clock, a attempt, d time.Duration) bool {
	if m.timer == nil || m.waitingOn.Sends != a.Sends || m.waitingOn.ID != a.ID {
		m.waitingOn, m.timer, m.over, m.misses = a, c.After(d), false, 0
	}
	select {
	case <-m.timer:
		m.over = true
	default:
	}
	return m.over
}

// mustBackOff breaks a loop of creates. Each new external name wakes the
// controller at once, so without it nothing would slow that loop down.
func (m *memo) mustBackOff() bool {
	const loop = 3
	must := m.unseen >= loop && !m.backedOff
	m.backedOff = must
	return must
}

func (m *memo) stopWaiting() { m.timer = nil }

// memos needs no lock on a memo, because one object is never reconciled twice at once.
type memos struct{ byName sync.Map }

func (ms *memos) of(o client.Object) *memo {
	key := client.ObjectKeyFromObject(o)
	if known, ok := ms.byName.Load(key); ok && known.(*memo).uid == o.GetUID() {
		return known.(*memo)
	}
	m := &memo{uid: o.GetUID()}
	ms.byName.Store(key, m)
	return m
}

func (ms *memos) forget(key types.NamespacedName) { ms.byName.Delete(key) }
