package cloud

import (
	"time"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/history"
)

// A tombstone is what a soft delete leaves of a resource. To the history the resource is deleted, so a
// tombstone is never a leak.
type tombstone struct {
	// resource has the State fakecloud.Deleted.
	resource  *fakecloud.Resource
	deletedAt time.Duration
}

// newTombstone returns what the deletion of a resource leaves, or nil if its kind leaves nothing.
func (l *Ledger) newTombstone(r *fakecloud.Resource) *tombstone {
	if !l.kinds[r.Kind].SoftDelete {
		return nil
	}
	left := *r
	left.State = fakecloud.Deleted
	return &tombstone{resource: &left, deletedAt: l.sim.Now()}
}

// softDeleted returns the resource of a version's tombstone, or nil if it has none or that has expired.
func (l *Ledger) softDeleted(v version) *fakecloud.Resource {
	if v.tombstone == nil {
		return nil
	}
	retention := l.kinds[v.tombstone.resource.Kind].Retention
	if retention > 0 && l.sim.Now()-v.tombstone.deletedAt >= retention {
		return nil
	}
	return v.tombstone.resource
}

// tombstoneOf returns an entry's resource if that is truly soft-deleted now, or nil. The entry may be nil.
func (l *Ledger) tombstoneOf(e *entry) *fakecloud.Resource {
	if e == nil {
		return nil
	}
	return l.softDeleted(e.versions[len(e.versions)-1])
}

// purge removes a tombstone, which frees its name.
func (l *Ledger) purge(k fakecloud.Key) error {
	e := l.find(k)
	left := l.tombstoneOf(e)
	if left == nil {
		return refusal(fakecloud.NotFound, k)
	}
	l.addVersion(e, l.nextVersion(e, nil))
	w := l.beginWork(history.CloudDelete, e)
	w.first = left
	l.endWork(w, false)
	return nil
}

// recoverDeleted makes a soft-deleted resource exist again, under its old ID.
func (l *Ledger) recoverDeleted(by, choiceKey string, k fakecloud.Key) (fakecloud.Resource, error) {
	left := l.tombstoneOf(l.find(k))
	if left == nil {
		return fakecloud.Resource{}, refusal(fakecloud.NotFound, k)
	}
	if err := l.checkRoom(k.Kind, left.Parents); err != nil {
		return fakecloud.Resource{}, err
	}
	back := *left
	back.State = fakecloud.Ready
	l.endWork(l.beginWork(history.CloudCreate, l.add(by, choiceKey, &back)), false)
	return l.asRead(&back), nil
}
