package cloud

import (
	"maps"
	"slices"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/fault"
	"github.com/soaksim/soaksim/internal/fault/inject"
)

// update hands change a copy of a resource, and stores the fields, tags and parents that it leaves. An
// update that changes nothing makes no new version.
func (l *Ledger) update(by string, k fakecloud.Key, change func(*fakecloud.Resource) error) (fakecloud.Resource, error) {
	e, err := l.findWritable(k)
	if err != nil {
		return fakecloud.Resource{}, err
	}
	old := e.current()
	draft := clone(old)
	if err := change(&draft); err != nil {
		return fakecloud.Resource{}, err
	}
	added := slices.DeleteFunc(slices.Clone(draft.Parents), func(p fakecloud.Key) bool { return slices.Contains(old.Parents, p) })
	if err := l.checkParents(added); err != nil {
		return fakecloud.Resource{}, err
	}
	if err := l.runAdmit(k.Kind, old, &draft); err != nil {
		return fakecloud.Resource{}, err
	}
	next := *old
	next.Fields = cloneMap(draft.Fields)
	next.Parents = slices.Clone(draft.Parents)
	if l.config.Tags {
		next.Tags = cloneMap(draft.Tags)
	}
	if !maps.Equal(next.Fields, old.Fields) || !maps.Equal(next.Tags, old.Tags) || !slices.Equal(next.Parents, old.Parents) {
		l.store(by, e, &next, history.Updated)
	}
	return l.asRead(&next), nil
}

// delete removes a resource, at once or after the scenario's deleteTime. The resource must have all the
// parents in under, and no children but those that the cloud made.
func (l *Ledger) delete(by string, k fakecloud.Key, under []fakecloud.Key) error {
	e, err := l.findWritable(k)
	switch {
	case err != nil:
		return err
	case !e.isUnder(under):
		return refusal(fakecloud.NotFound, k)
	case e.current().State == fakecloud.Deleting:
		return nil
	}
	if err := l.runAdmit(k.Kind, e.current(), nil); err != nil {
		return err
	}
	if child := e.blockingChild(); child != nil {
		return refusal(fakecloud.InUse, child.key)
	}
	if r := e.current(); r.CloudMade && len(r.Parents) > 0 {
		return refusal(fakecloud.InUse, r.Parents[0])
	}
	duration := inject.DrawLag(l.sim, fault.DeleteTime, e.choiceKey, l.config.DeleteTime)
	fails := l.randomFailure("cloud.deleteFailure", e.choiceKey, l.config.DeleteFailure)
	if duration == 0 && !fails {
		l.remove(by, e)
		return nil
	}
	l.setState(by, e, fakecloud.Deleting, history.Deleting)
	if l.sim.InChaos() {
		l.doubtfulUntil = max(l.doubtfulUntil, l.sim.Now()+duration)
	}
	incarnation := e.incarnation
	l.afterOperation(duration, func() {
		switch {
		case e.current() == nil || e.incarnation != incarnation:
			// The resource has vanished in the meantime.
		case fails:
			l.setState(history.Cloud, e, fakecloud.Ready, history.Restored)
		default:
			l.remove(history.Cloud, e)
		}
	})
	return nil
}

// isUnder reports whether an existing resource has all of these parents.
func (e *entry) isUnder(parents []fakecloud.Key) bool {
	return !slices.ContainsFunc(parents, func(p fakecloud.Key) bool { return !slices.Contains(e.current().Parents, p) })
}

// blockingChild returns a child that keeps the resource from being deleted, or nil.
func (e *entry) blockingChild() *entry {
	for _, c := range e.children {
		if !c.current().CloudMade {
			return c
		}
	}
	return nil
}

// setState stores a version that differs only in its State, and records that as the given change.
func (l *Ledger) setState(by string, e *entry, state fakecloud.State, change history.ResourceChange) {
	next := *e.current()
	next.State = state
	l.store(by, e, &next, change)
}

// remove makes a resource cease to exist, along with the children that the cloud made for it.
func (l *Ledger) remove(by string, e *entry) {
	if !e.current().CloudMade {
		l.kinds[e.key.Kind].count--
	}
	l.store(by, e, nil, history.Deleted)
	for _, companion := range slices.Clone(e.children) {
		l.remove(history.Cloud, companion)
	}
}
