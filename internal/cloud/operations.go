package cloud

import (
	"cmp"
	"time"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/cloud/transaction"
	"github.com/soaksim/soaksim/internal/fault"
	"github.com/soaksim/soaksim/internal/fault/inject"
)

// A work is the progress of one create, update or delete. It becomes an operation if a protocol asks for one.
type work struct {
	op    history.Op
	entry *entry
	// first and last are the resource when the work began and when it ended.
	first, last  *fakecloud.Resource
	done, failed bool
	beganAt      time.Duration
	endedAt      time.Duration
	// The rest is set once the work is an operation.
	id, action string
	labels     map[string]string
	// lag is how long polls take to see its beginning, and its end.
	lag time.Duration
	// lifetime is for how long after its end the cloud remembers it. Zero means for ever.
	lifetime time.Duration
}

// beginWork notes that a write to an existing resource has been accepted.
func (l *Ledger) beginWork(op history.Op, e *entry) *work {
	l.latestWork = &work{op: op, entry: e, first: e.current(), beganAt: l.sim.Now()}
	return l.latestWork
}

func (l *Ledger) endWork(w *work, failed bool) {
	w.done, w.failed = true, failed
	w.endedAt = l.sim.Now()
	w.last = cmp.Or(w.entry.current(), w.first)
	l.busyUntil = max(l.busyUntil, w.endedAt+w.lag)
}

// publish makes a work an operation that can be polled, unless it is one already.
func (l *Ledger) publish(w *work, action string, ids fakecloud.IDFormat, lifetime time.Duration, labels map[string]string) {
	if w.id != "" {
		return
	}
	w.id = l.drawID(ids, "operation-", "operation "+w.entry.choiceKey, func(id string) bool { return l.operations[id] != nil })
	w.action, w.labels = action, labels
	w.lifetime = cmp.Or(l.config.OperationLifetime, lifetime)
	w.lag = inject.DrawLag(l.sim, fault.OperationDelay, w.entry.choiceKey, l.config.OperationDelay)
	l.busyUntil = max(l.busyUntil, l.sim.Now()+w.lag)
	l.operations[w.id] = w
}

// pollOperation returns an operation as it was a while ago. It notes in the call's record what a story
// should know of the answer.
func (l *Ledger) pollOperation(id string, record *history.Call) (transaction.Operation, bool) {
	w := l.operations[id]
	switch {
	case w == nil:
		return transaction.Operation{}, false
	case l.sim.Now() < w.beganAt+w.lag:
		record.Detail = "polls do not see the operation yet"
		return transaction.Operation{}, false
	case w.done && w.lifetime > 0 && l.sim.Now()-(w.endedAt+w.lag) >= w.lifetime:
		record.Detail = "the operation has expired"
		return transaction.Operation{}, false
	}
	seen := l.operationAt(w, l.sim.Now()-w.lag)
	if seen.Failed {
		record.Detail = "the operation on " + w.entry.key.ID + " has failed"
	}
	return seen, true
}

// operationAt returns the state that an operation had at a time since it began.
func (l *Ledger) operationAt(w *work, at time.Duration) transaction.Operation {
	wallTime := func(at time.Duration) time.Time { return time.Now().Add(at - l.sim.Now()) }
	o := transaction.Operation{ID: w.id, Op: w.op, Action: w.action, Resource: clone(w.first), Began: wallTime(w.beganAt), Labels: w.labels}
	if w.done && w.endedAt <= at {
		o.Done, o.Failed = true, w.failed
		o.Resource, o.Ended = clone(w.last), wallTime(w.endedAt)
	}
	return o
}
