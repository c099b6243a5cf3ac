package cloud

import (
	"maps"
	"slices"

	"github.com/soaksim/soaksim/fakecloud"
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/calls"
	"github.com/soaksim/soaksim/internal/fault"
	"github.com/soaksim/soaksim/internal/fault/inject"
)

// update hands change a copy of a resource, and stores the name, fields, tags and parents that it leaves.
func (l *Ledger) update(by string, k fakecloud.Key, change func(*fakecloud.Resource) error) (fakecloud.Resource, error) {
	e, next, err := l.draftUpdate(k, change)
	if err != nil {
		return fakecloud.Resource{}, err
	}
	l.storeIfChanged(by, e, next)
	l.endWork(l.beginWork(history.CloudUpdate, e), false)
	return l.asRead(next), nil
}

// updateSlowly is update for a change whose operation takes time, and may fail. A change that is going to
// succeed is stored at once. One that is not is noted in the call's record.
func (l *Ledger) updateSlowly(by string, k fakecloud.Key, change func(*fakecloud.Resource) error, record *history.Call) (fakecloud.Resource, error) {
	e, next, err := l.draftUpdate(k, change)
	if err != nil {
		return fakecloud.Resource{}, err
	}
	if next.State == fakecloud.Creating {
		// The change becomes part of the create, and so must not seem to be done before that is.
		l.storeIfChanged(by, e, next)
		l.latestWork = e.creation
		return l.asRead(next), nil
	}
	fails := l.randomFailure("cloud.updateFailure", e.choiceKey, l.config.UpdateFailure)
	if fails {
		record.Detail = calls.GoingToFail
	} else {
		l.storeIfChanged(by, e, next)
	}
	w := l.beginWork(history.CloudUpdate, e)
	if duration := inject.DrawLag(l.sim, fault.UpdateTime, e.choiceKey, l.config.UpdateTime); duration > 0 || fails {
		l.afterOperation(duration, func() { l.endWork(w, fails) })
	} else {
		l.endWork(w, false)
	}
	return l.asRead(e.current()), nil
}

// repair is update for a resource whose create has failed. It starts that create again.
func (l *Ledger) repair(by string, k fakecloud.Key, change func(*fakecloud.Resource) error) (fakecloud.Resource, error) {
	e, next, err := l.draftUpdate(k, change)
	if err != nil {
		return fakecloud.Resource{}, err
	}
	plan := l.planCreate(k.Kind, e.choiceKey)
	next.State = plan.firstState()
	e.broken = false
	l.store(by, e, next, history.Updated)
	l.startCreate(e, plan)
	return l.asRead(next), nil
}

// draftUpdate returns the state that a change would give a resource, if the cloud accepts it. It stores nothing.
func (l *Ledger) draftUpdate(k fakecloud.Key, change func(*fakecloud.Resource) error) (*entry, *fakecloud.Resource, error) {
	e, err := l.findWritable(k)
	if err != nil {
		return nil, nil, err
	}
	old := e.current()
	draft := clone(old)
	if err := change(&draft); err != nil {
		return nil, nil, err
	}
	added := slices.DeleteFunc(slices.Clone(draft.Parents), func(p fakecloud.Key) bool { return slices.Contains(old.Parents, p) })
	if err := l.checkParents(added); err != nil {
		return nil, nil, err
	}
	if err := l.runAdmit(k.Kind, old, &draft); err != nil {
		return nil, nil, err
	}
	next := *old
	next.Fields = cloneMap(draft.Fields)
	next.Parents = slices.Clone(draft.Parents)
	if l.config.Tags {
		next.Tags = cloneMap(draft.Tags)
	}
	if s := l.kinds[k.Kind]; !s.NamedIDs && (draft.Name != old.Name || s.NameScope != nil) {
		next.Name = draft.Name
		err = l.checkName(&next)
	}
	return e, &next, err
}

// storeIfChanged stores the result of an update. One that changes nothing makes no new version.
func (l *Ledger) storeIfChanged(by string, e *entry, next *fakecloud.Resource) {
	old := e.current()
	if next.Name != old.Name || !maps.Equal(next.Fields, old.Fields) || !maps.Equal(next.Tags, old.Tags) || !slices.Equal(next.Parents, old.Parents) {
		l.store(by, e, next, history.Updated)
	}
}
