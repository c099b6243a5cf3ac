package cloud

import (
	"slices"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/history"
)

// A readersView shows other resources as gets see them, for a kind whose RelationsLag. It implements fakecloud.Truth.
type readersView struct{ ledger *Ledger }

// Find shows a resource that gets do not see yet as it was created, since it is for writeDelay to hide a new ID from writes.
func (v readersView) Find(k fakecloud.Key) (fakecloud.Resource, bool) {
	e := v.ledger.find(k)
	if e == nil {
		return fakecloud.Resource{}, false
	}
	r := e.versions[max(0, newestVisible(e, visibleToGets, v.ledger.sim.Now()))].resource
	if r == nil {
		return fakecloud.Resource{}, false
	}
	return clone(r), true
}

func (v readersView) All(kind string) []fakecloud.Resource {
	var all []fakecloud.Resource
	for _, e := range v.ledger.entries {
		if e.key.Kind != kind {
			continue
		}
		if r, seen := v.Find(e.key); seen {
			all = append(all, r)
		}
	}
	return all
}

// formerChild returns a resource that gets still show as blocking the delete of this one, or nil.
func (l *Ledger) formerChild(parent *entry) *entry {
	if !l.kinds[parent.key.Kind].RelationsLag {
		return nil
	}
	for _, e := range l.entries {
		r, seen := readersView{l}.Find(e.key)
		if seen && !r.CloudMade && !l.kinds[r.Kind].DeletedWithParent && slices.Contains(r.Parents, parent.key) {
			return e
		}
	}
	return nil
}

// lostBy returns the ID of a resource that an entry still names, although a fault has taken it away, or "".
func (l *Ledger) lostBy(e *entry) string {
	for _, k := range e.vanished {
		if r := e.current(); r != nil && slices.Contains(l.kinds[r.Kind].Uses(*r), k) {
			return k.ID
		}
	}
	return ""
}

// mendUsersOf ends the drift of the resources that had lost one which is now back under the same ID.
func (l *Ledger) mendUsersOf(k fakecloud.Key) {
	for _, e := range l.entries {
		if i := slices.Index(e.vanished, k); i >= 0 {
			e.vanished = slices.Delete(e.vanished, i, i+1)
			if e.current() != nil {
				l.recordChange(history.Cloud, e, history.Updated)
			}
		}
	}
}

// usersOf returns the existing resources that use one.
func (l *Ledger) usersOf(k fakecloud.Key) []*entry {
	var users []*entry
	for _, e := range l.entries {
		if uses, r := l.kinds[e.key.Kind].Uses, e.current(); uses != nil && r != nil && slices.Contains(uses(*r), k) {
			users = append(users, e)
		}
	}
	return users
}
