package cloud

import (
	"cmp"
	"slices"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/fault"
	"github.com/soaksim/soaksim/internal/fault/inject"
)

// delete removes a resource, at once or after the scenario's deleteTime. The resource must have all the
// parents in under, and no children but those that go with it.
func (l *Ledger) delete(by string, k fakecloud.Key, under []fakecloud.Key) error {
	e, err := l.findWritable(k)
	switch {
	case err != nil:
		return err
	case !hasParents(e.current(), under):
		return refusal(fakecloud.NotFound, k)
	case e.current().State == fakecloud.Deleting:
		l.latestWork = e.deletion
		return nil
	}
	if err := l.runAdmit(k.Kind, e.current(), nil); err != nil {
		return err
	}
	if child := cmp.Or(l.blockingChild(e), l.formerChild(e)); child != nil {
		return refusal(fakecloud.InUse, child.key)
	}
	if r := e.current(); r.CloudMade && len(r.Parents) > 0 {
		return refusal(fakecloud.InUse, r.Parents[0])
	}
	duration := inject.DrawLag(l.sim, fault.DeleteTime, e.choiceKey, l.config.DeleteTime)
	fails := l.randomFailure("cloud.deleteFailure", e.choiceKey, l.config.DeleteFailure)
	w := l.beginWork(history.CloudDelete, e)
	e.deletion = w
	if (duration == 0 && !fails) || l.kinds[k.Kind].Immediate {
		l.remove(by, e)
		l.endWork(w, false)
		return nil
	}
	l.setState(by, e, fakecloud.Deleting, history.Deleting)
	if l.sim.InChaos() {
		l.doubtfulUntil = max(l.doubtfulUntil, l.sim.Now()+duration)
	}
	incarnation := e.incarnation
	l.afterOperation(duration, func() {
		vanished := e.current() == nil || e.incarnation != incarnation
		switch {
		case vanished:
		case fails && e.broken:
			l.setState(history.Cloud, e, fakecloud.Failed, history.Restored)
		case fails:
			l.setState(history.Cloud, e, fakecloud.Ready, history.Restored)
		default:
			l.remove(history.Cloud, e)
		}
		l.endWork(w, fails && !vanished)
	})
	return nil
}

// hasParents reports whether a resource has all of these parents.
func hasParents(r *fakecloud.Resource, parents []fakecloud.Key) bool {
	return !slices.ContainsFunc(parents, func(p fakecloud.Key) bool { return !slices.Contains(r.Parents, p) })
}

// blockingChild returns a resource that keeps this one from being deleted, or nil. It is a child that would
// not go with it, or that of a descendant which would.
func (l *Ledger) blockingChild(e *entry) *entry {
	visited := []*entry{e} // Updates can make two resources each other's parents.
	for i := 0; i < len(visited); i++ {
		for _, child := range visited[i].children {
			switch {
			case child.current().CloudMade || slices.Contains(visited, child) && l.kinds[child.key.Kind].DeletedWithParent:
			case l.kinds[child.key.Kind].DeletedWithParent:
				visited = append(visited, child)
			default:
				return child
			}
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

// remove makes a resource cease to exist, along with its children.
func (l *Ledger) remove(by string, e *entry) {
	if !e.current().CloudMade {
		l.kinds[e.key.Kind].count--
	}
	l.store(by, e, nil, history.Deleted)
	for len(e.children) > 0 {
		l.remove(history.Cloud, e.children[0])
	}
}
