package state

import (
	"cmp"

	"github.com/soaksim/soaksim/history"
)

// applyResource takes in a change to a resource.
func (t *Tracker) applyResource(e *history.Event) {
	if e.Resource.Change == history.Created {
		t.addResource(e)
	}
	r := t.state.Resource(e.Resource.Kind, e.Resource.ID)
	r.Resource = e.Resource
	r.Reads = append(r.Reads, Version[history.Resource]{At: r.GetAt, State: e.Resource})
	switch r.Change {
	case history.Deleting, history.Deleted:
		r.vanished = r.DeletedStep == 0 && !e.ByController
		r.DeletedStep = cmp.Or(r.DeletedStep, t.step)
	case history.Restored:
		r.DeletedStep = 0
	}
	if r.OutdatedStep == 0 && r.Owner != nil && isOutdatedByChange(r) {
		r.OutdatedStep = t.step
	}
}

// isOutdatedByChange reports whether the latest change to a resource has left it unfit for its owner. Either it
// has drifted or is broken, or the controller has just worked from the spec as it was before an edit.
func isOutdatedByChange(r *Resource) bool {
	o := r.Owner
	if r.Drifted || r.Broken || o.editStep == 0 {
		return r.Drifted || r.Broken
	}
	for field, want := range wantsOf(o.Object, r.Resource) {
		if got, has := r.Fields[field]; has && got != want {
			return true
		}
	}
	return r.Change == history.Created && o.reconcileStep > 0 && o.editStep > o.reconcileStep
}

// addResource adds the resource that an event creates, and finds its owner.
func (t *Tracker) addResource(e *history.Event) {
	s := &t.state
	r := &Resource{
		Resource:        e.Resource,
		CreatedAt:       e.At,
		UnrecordedSince: e.At,
		CreatedStep:     t.step,
		Preexisting:     AddsPreexisting(e),
	}
	if r.MadeByController() && t.lastCloudCall != nil {
		r.CreateCall = t.lastCloudCall
		r.setOwner(s.Object(t.lastCloudCall.Call.For))
	}
	s.Resources = append(s.Resources, r)
	s.resourcesByID[r.ID] = append(s.resourcesByID[r.ID], r)
	for _, o := range s.objectsByID[r.ID] {
		t.inferKind(o)
	}
	if recorder := s.Recorder(r.Kind, r.ID); recorder != nil {
		r.setOwner(cmp.Or(r.Owner, recorder))
		r.WasRecorded = true
	}
	if r.Owner != nil && r.MadeByController() {
		r.Owner.readySinceCreate = false
	}
}

// AddsPreexisting reports whether an event adds a resource that was there before the controller started.
func AddsPreexisting(e *history.Event) bool {
	return e.Resource != nil && e.Resource.Change == history.Created && e.By == history.Cloud && !e.Resource.CloudMade
}
