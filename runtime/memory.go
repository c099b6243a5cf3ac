package runtime

import (
	"sync"
	"time"

	"github.com/benbjohnson/clock"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// An objectMemory is what this process remembers of an object between reconciles. Losing it
// changes how long the runtime waits, and nothing else.
type objectMemory struct {
	uid types.UID
	// deletedName is the external name whose deletion the API has accepted, and deleteFinished
	// is set once a later delete has found no such resource.
	deletedName    string
	deleteFinished bool
	// unseenCreates counts the resources created since a read last showed one.
	unseenCreates int
	// skippedLastCreate is what skipThisCreate last returned.
	skippedLastCreate bool

	// The remaining fields describe the current wait for a resource to appear. It is timed
	// here, and not from a timestamp on the object, so that an offset between clocks cannot
	// cut it short. waitingOn is the attempt as it was when the wait began.
	waitingOn attempt
	// timer is nil when there is no wait, and timerFired records that it has fired.
	timer      <-chan time.Time
	timerFired bool
	// misses counts the reads that have missed the resource during the wait.
	misses int
}

// waitElapsed reports whether the wait for an attempt's resource is over, without blocking.
// The first call starts a wait of length d. The wait starts again if the attempt has been sent
// again or its ID has changed.
func (m *objectMemory) waitElapsed(c clock.Clock, a attempt, d time.Duration) bool {
	if m.timer == nil || m.waitingOn.Sends != a.Sends || m.waitingOn.ID != a.ID {
		m.waitingOn = a
		m.timer = c.After(d)
		m.timerFired = false
		m.misses = 0
	}
	select {
	case <-m.timer:
		m.timerFired = true
	default:
	}
	return m.timerFired
}

// countMiss counts a read that missed an attempt's resource. It reports whether reads have now
// kept missing it for the whole window, and at least as many times as needed.
func (m *objectMemory) countMiss(c clock.Clock, a attempt, window time.Duration, needed int) bool {
	waitIsOver := m.waitElapsed(c, a, window)
	m.misses++
	return waitIsOver && m.misses >= needed
}

// skipThisCreate reports whether this reconcile must skip its create, and remembers the answer.
// After several creates whose resources were never seen, every second call returns true.
// Storing each new external name causes a watch event, which starts the next reconcile at once
// and bypasses the rate limiter. So nothing else would slow such a loop of creates down.
func (m *objectMemory) skipThisCreate() bool {
	const maxUnseenCreates = 3
	skip := m.unseenCreates >= maxUnseenCreates && !m.skippedLastCreate
	m.skippedLastCreate = skip
	return skip
}

func (m *objectMemory) stopWaiting() { m.timer = nil }

// objectMemories holds the objectMemory of each object. An objectMemory needs no lock of its
// own, because one object is never reconciled twice at once.
type objectMemories struct{ byName sync.Map }

// of returns what is remembered of o. It starts afresh for a new object that has an earlier
// one's name.
func (ms *objectMemories) of(o client.Object) *objectMemory {
	key := client.ObjectKeyFromObject(o)
	if known, ok := ms.byName.Load(key); ok && known.(*objectMemory).uid == o.GetUID() {
		return known.(*objectMemory)
	}
	m := &objectMemory{uid: o.GetUID()}
	ms.byName.Store(key, m)
	return m
}

func (ms *objectMemories) forget(key types.NamespacedName) { ms.byName.Delete(key) }
