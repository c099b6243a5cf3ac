package state

import (
	"cmp"
	"slices"

	"github.com/soaksim/soaksim/history"
)

// applyObject takes in a write to an object.
func (t *Tracker) applyObject(e *history.Event) {
	s := &t.state
	o := s.Object(e.Object.Ref)
	// An object that comes back from a backup is the same one. Any other that takes a name is new.
	if o == nil || (o.Gone && e.By != history.Backup) {
		o = &Object{Object: &history.Object{}, MainKind: e.Object.ResourceKind, createdStep: t.step, idleSince: never, lastCloudCall: e.At}
		s.objectsByRef[e.Object.Ref] = o
		s.Objects = append(s.Objects, o)
	}
	o.Previous = o.Object
	o.Object, o.stored = e.Object, e.Object
	o.Versions = append(o.Versions, Version[history.Object]{At: e.At, State: e.Object})
	// A stamp that comes back from a backup, or that is put back after its removal, is no new attempt.
	if !o.Pending.IsZero() && !o.Pending.Equal(o.lastPending) {
		o.lastPending = o.Pending
		o.EarlierSucceeded, o.EarlierSucceededAt = o.Previous.Succeeded, o.SucceededAt
		if e.By != history.Backup {
			o.pendingStep = t.step
		}
	}
	if !o.Succeeded.Equal(o.Previous.Succeeded) {
		o.SucceededAt = e.At
	}
	t.inferKind(o)
	t.noteFlags(o)
	t.indexUnderParent(o)
	t.reindexIDs(o)
	t.updateRecordedResources(o, e.By)
	if !e.ByController && !o.Gone {
		t.noteLostIDs(o)
	}
	if o.Edits > o.Previous.Edits {
		o.editStep = t.step
		for _, r := range append(s.ExistingResourcesOf(o), o.Made...) {
			r.OutdatedStep = cmp.Or(r.OutdatedStep, t.step)
		}
	}
}

// noteFlags notes the time of each change to an object whose length matters.
func (t *Tracker) noteFlags(o *Object) {
	now := t.state.Now
	if o.Unsynced && !o.Previous.Unsynced {
		o.UnsyncedSince = now
	}
	if o.Halted && !o.Previous.Halted {
		o.haltedSince = now
	}
	o.readySinceCreate = o.readySinceCreate || o.Ready
	if o.Ready && !o.wasReady {
		o.wasReady = true
		o.idsWhenFirstReady = len(o.IDs)
	}
	o.turnedAway = (o.turnedAway || o.Refused) && !o.wasReady
	// That the controller left a paused object alone does not show that it has halted on it.
	if o.Previous.Paused {
		o.idleSince = never
		o.lastCloudCall = now
	}
}

// indexUnderParent lists an object among the children of its parent, if that is a new one.
func (t *Tracker) indexUnderParent(o *Object) {
	if o.Parent != (history.Ref{}) && o.Parent != o.parent {
		o.parent = o.Parent
		t.state.childrenByParent[o.parent] = append(t.state.childrenByParent[o.parent], o)
	}
}

// reindexIDs lists an object under the IDs that it records now, in place of those that it recorded before.
func (t *Tracker) reindexIDs(o *Object) {
	index := t.state.objectsByID
	for _, id := range o.Previous.IDs {
		index[id] = slices.DeleteFunc(index[id], func(other *Object) bool { return other == o })
	}
	if !o.Gone {
		for _, id := range o.IDs {
			index[id] = append(index[id], o)
		}
	}
}

// updateRecordedResources works out what a write to an object, by the given actor, means for the resources that it records.
func (t *Tracker) updateRecordedResources(o *Object, by string) {
	recorded := t.state.ExistingResourcesOf(o)
	for _, r := range recorded {
		updateOwner(r, o)
		r.WasRecorded = true
		if o.IsBystanderOf(r) {
			continue
		}
		// A restore removes an object only to make it again.
		r.Orphaned = (o.Deleting || o.Gone) && o.Orphan && by != history.Backup
		if slices.ContainsFunc(recorded, func(other *Resource) bool { return other != r && other.Kind == r.Kind }) {
			r.HasSibling = true
		}
	}
}

// updateOwner works out whose a resource is, now that an object records it.
func updateOwner(r *Resource, o *Object) {
	switch {
	case o.turnedAway:
		// A user may have written any ID on an object that the controller then refused.
		if r.Owner == o && !r.MadeByController() {
			r.setOwner(nil)
		}
	case r.Owner == nil || (r.Owner.LaysNoClaim() && !o.LaysNoClaim()):
		r.setOwner(o)
	case r.Owner != o && r.MadeByController() && !r.WasRecorded && !o.LaysNoClaim():
		// One object's reconcile can work for another, as in a controller that syncs them all at once.
		r.setOwner(o)
	}
}

// setOwner gives a resource to an object, which may be nil.
func (r *Resource) setOwner(o *Object) {
	if r.Owner != nil {
		r.Owner.Made = slices.DeleteFunc(r.Owner.Made, func(made *Resource) bool { return made == r })
	}
	r.Owner = o
	if o != nil && r.MadeByController() {
		o.Made = append(o.Made, r)
	}
}

// noteLostIDs notes the resources whose IDs someone other than the controller has just taken from an object, as a restore may.
func (t *Tracker) noteLostIDs(o *Object) {
	for _, id := range o.Previous.IDs {
		for _, r := range t.state.resourcesByID[id] {
			if r.Owner == o && t.state.Recorder(r.Kind, id) == nil {
				r.WasRecorded = false
				r.UnrecordedSince = t.state.Now
			}
		}
	}
}
