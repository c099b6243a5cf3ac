package cloud

import (
	"slices"
	"time"

	"github.com/soaksim/soaksim/fakecloud"
)

// A view tells when one kind of read starts to show a version.
type view func(version) time.Duration

func gets(v version) time.Duration  { return v.getAt }
func lists(v version) time.Duration { return v.listAt }

// nextVersion draws a write's lag. Writes to one resource become visible in order.
func (l *Ledger) nextVersion(e *entry, r *fakecloud.Resource) version {
	v := version{resource: r, getAt: l.sim.Now() + l.lag("cloud.readDelay", e.whom, l.config.ReadDelay)}
	v.listAt = v.getAt
	if l.config.ListDelay != nil {
		v.listAt = l.sim.Now() + l.lag("cloud.listDelay", e.whom, *l.config.ListDelay)
	}
	if n := len(e.versions); n > 0 {
		v.getAt, v.listAt = max(v.getAt, e.versions[n-1].getAt), max(v.listAt, e.versions[n-1].listAt)
	}
	return v
}

// read returns the entry as a view shows it, or nil.
func (l *Ledger) read(e *entry, visibleAt view) *fakecloud.Resource {
	i := len(e.versions) - 1
	for i >= 0 && visibleAt(e.versions[i]) > l.sim.Now() {
		i--
	}
	if i >= 0 && l.sim.Now() < visibleAt(e.versions[i])+l.config.BackwardWindow &&
		l.mishap("cloud.backwardReads", e.whom, l.config.BackwardReads) {
		i--
	}
	if i < 0 {
		return nil
	}
	return e.versions[i].resource
}

func (l *Ledger) get(k fakecloud.Key) (fakecloud.Resource, error) {
	if e := l.find(k); e != nil {
		if r := l.read(e, gets); r != nil && !l.mishap("cloud.falseNotFound", e.whom, l.config.FalseNotFound) {
			return clone(r), nil
		}
	}
	return fakecloud.Resource{}, refuse(fakecloud.NotFound, k)
}

func (l *Ledger) list(q fakecloud.Query) []fakecloud.Resource {
	s := l.kinds[q.Kind]
	s.listed = slices.DeleteFunc(s.listed, func(e *entry) bool {
		last := e.versions[len(e.versions)-1]
		return last.resource == nil && l.sim.Now() >= last.listAt+l.config.BackwardWindow
	})
	var found []fakecloud.Resource
	for _, e := range s.listed {
		if r := l.read(e, lists); r != nil && hasTags(r, q.Tags) {
			found = append(found, clone(r))
		}
	}
	return found
}

func hasTags(r *fakecloud.Resource, tags map[string]string) bool {
	for k, want := range tags {
		if got, ok := r.Tags[k]; !ok || got != want {
			return false
		}
	}
	return true
}

// writable returns the entry of a resource that exists and that writes know of.
func (l *Ledger) writable(k fakecloud.Key) (*entry, error) {
	e := l.find(k)
	if e.truth() == nil || l.sim.Now() < e.writableAt {
		return nil, refuse(fakecloud.NotFound, k)
	}
	return e, nil
}
