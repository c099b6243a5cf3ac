package cloud

import (
	"slices"
	"time"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/cloud/transaction"
	"github.com/soaksim/soaksim/internal/fault"
	"github.com/soaksim/soaksim/internal/fault/inject"
)

// A view tells when one kind of read starts to show a version.
type view func(version) time.Duration

func visibleToGets(v version) time.Duration  { return v.getAt }
func visibleToLists(v version) time.Duration { return v.listAt }

// nextVersion returns the version that a write makes, with its lags drawn. A version never becomes visible
// before an earlier one.
func (l *Ledger) nextVersion(e *entry, r *fakecloud.Resource) version {
	v := version{resource: r, getAt: l.sim.Now() + inject.DrawLag(l.sim, fault.ReadDelay, e.choiceKey, l.config.ReadDelay)}
	v.listAt = v.getAt
	if l.config.ListDelay != nil {
		v.listAt = l.sim.Now() + inject.DrawLag(l.sim, fault.ListDelay, e.choiceKey, *l.config.ListDelay)
	}
	if n := len(e.versions); n > 0 {
		v.getAt = max(v.getAt, e.versions[n-1].getAt)
		v.listAt = max(v.listAt, e.versions[n-1].listAt)
	}
	return v
}

// read returns the newest version of an entry that a view shows by now, or nil if the resource seems not
// to exist. A read can also go backwards, and miss a version that has only just become visible. One
// that a fault has put behind sees what reads saw that long ago.
func (l *Ledger) read(e *entry, visibleAt view, show transaction.Showing, behind time.Duration) *fakecloud.Resource {
	now := max(0, l.sim.Now()-behind)
	i := newestVisible(e, visibleAt, now)
	justBecameVisible := i >= 0 && now < visibleAt(e.versions[i])+l.config.BackwardWindow
	if justBecameVisible && l.randomFailure("cloud.backwardReads", e.choiceKey, l.config.BackwardReads) {
		i--
	}
	if i < 0 {
		return nil
	}
	return l.shownOf(e.versions[i], show)
}

// newestVisible returns the index of the newest version that a view shows at a time, or -1.
func newestVisible(e *entry, visibleAt view, at time.Duration) int {
	i := len(e.versions) - 1
	for i >= 0 && visibleAt(e.versions[i]) > at {
		i--
	}
	return i
}

// shownOf returns what a read that shows such resources finds in a version, or nil.
func (l *Ledger) shownOf(v version, show transaction.Showing) *fakecloud.Resource {
	switch {
	case v.resource != nil && show != transaction.SoftDeleted:
		return v.resource
	case show != transaction.Existing:
		return l.softDeleted(v)
	}
	return nil
}

// get serves a get call. Even a resource that is visible can be missed, with the probability
// falseNotFound. It notes a miss in the call's record.
func (l *Ledger) get(k fakecloud.Key, show transaction.Showing, record *history.Call) (fakecloud.Resource, error) {
	if e := l.find(k); e != nil {
		if r := l.read(e, visibleToGets, show, record.Behind); r != nil && !l.randomFailure("cloud.falseNotFound", e.choiceKey, l.config.FalseNotFound) {
			return l.asRead(r), nil
		}
		if e.current() != nil && show != transaction.SoftDeleted {
			record.Missed = []string{k.ID}
		}
	}
	return fakecloud.Resource{}, refusal(fakecloud.NotFound, k)
}

// list serves a list call. It first forgets the deleted resources that no list can show any more. It
// notes in the call's record which resources it misses. matches may be nil.
func (l *Ledger) list(q fakecloud.Query, show transaction.Showing, matches func(fakecloud.Resource) bool, record *history.Call) []fakecloud.Resource {
	s := l.kinds[q.Kind]
	s.listed = slices.DeleteFunc(s.listed, func(e *entry) bool {
		last := e.versions[len(e.versions)-1]
		return last.resource == nil && l.softDeleted(last) == nil && l.sim.Now() >= last.listAt+l.config.BackwardWindow
	})
	selected := func(r *fakecloud.Resource) bool {
		return r != nil && hasTags(r, q.Tags) && (matches == nil || matches(*r))
	}
	var found []fakecloud.Resource
	for _, e := range s.listed {
		if r := l.read(e, visibleToLists, show, record.Behind); selected(r) {
			found = append(found, l.asRead(r))
		} else if truth := e.current(); show != transaction.SoftDeleted && selected(truth) && len(record.Missed) < maxMissed {
			record.Missed = append(record.Missed, truth.ID)
		}
	}
	return found
}

// maxMissed bounds the IDs that the record of one list says it missed.
const maxMissed = 5

// asRead returns a copy of a resource, without the field that only its create returns.
func (l *Ledger) asRead(r *fakecloud.Resource) fakecloud.Resource {
	shown := clone(r)
	if field := l.kinds[r.Kind].SecretField; field != "" {
		delete(shown.Fields, field)
	}
	return shown
}

func hasTags(r *fakecloud.Resource, tags map[string]string) bool {
	for k, want := range tags {
		if got, ok := r.Tags[k]; !ok || got != want {
			return false
		}
	}
	return true
}

// findWritable returns the entry of a resource that exists, and whose write delay is over. Otherwise it
// answers NotFound.
func (l *Ledger) findWritable(k fakecloud.Key) (*entry, error) {
	e := l.find(k)
	if e.current() == nil || l.sim.Now() < e.writableAt {
		return nil, refusal(fakecloud.NotFound, k)
	}
	return e, nil
}
