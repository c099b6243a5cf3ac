package state

import (
	"slices"

	"github.com/soaksim/soaksim/history"
)

// CanRecord reports whether the IDs of an object can refer to resources of a kind.
func CanRecord(o *history.Object, resourceKind string) bool {
	return o.ResourceKind == "" || o.ResourceKind == resourceKind
}

// ExistingResourcesOf returns the cloud resources whose IDs an object holds, leaving out those that no longer exist.
func (s *State) ExistingResourcesOf(o *Object) []*Resource {
	var recorded []*Resource
	for _, id := range o.IDs {
		for _, r := range s.resourcesByID[id] {
			if r.exists() && CanRecord(o.Object, r.Kind) {
				recorded = append(recorded, r)
			}
		}
	}
	return recorded
}

// Recorders returns the existing objects that record the resource of this kind and ID.
func (s *State) Recorders(kind, id string) []*Object {
	return slices.DeleteFunc(slices.Clone(s.objectsByID[id]), func(o *Object) bool { return !CanRecord(o.Object, kind) })
}

// Recorder returns the first of Recorders, or nil.
func (s *State) Recorder(kind, id string) *Object {
	for _, o := range s.objectsByID[id] {
		if CanRecord(o.Object, kind) {
			return o
		}
	}
	return nil
}

// onlyObserves reports whether the object may neither change nor delete what it records.
func (o *Object) onlyObserves() bool { return o.ObserveOnly && o.Orphan }

// IsBystanderOf reports whether the object only observes a resource that is another's, and
// so has no say in whether it stays.
func (o *Object) IsBystanderOf(r *Resource) bool { return o.onlyObserves() && r.Owner != o }

// Leaked returns the resources that nothing accounts for: no object records them, and no [Halt] explains them.
func (s *State) Leaked() []*Resource {
	explained := map[*Resource]bool{}
	for _, halt := range s.Halts() {
		for _, r := range halt.Unrecorded {
			explained[r] = true
		}
	}
	var leaked []*Resource
	for _, r := range s.Resources {
		if s.isUnrecorded(r) && !explained[r] {
			leaked = append(leaked, r)
		}
	}
	return leaked
}

// isUnrecorded reports whether a resource is one that some object ought to record, but none does.
// The controller answers for those that it made or imported, unless it is deleting or has orphaned them.
func (s *State) isUnrecorded(r *Resource) bool {
	imported := r.Preexisting && r.Owner != nil
	if !r.MadeByController() && !imported {
		return false
	}
	return r.DeletedStep == 0 && !r.Orphaned && s.Recorder(r.Kind, r.ID) == nil
}

// DiffersFromSpec reports whether a resource is not as an object wants it. Where the target
// does not say how to read the spec, only a drift fault makes it differ.
func DiffersFromSpec(o *history.Object, r *history.Resource) bool {
	if o.ObserveOnly {
		return false
	}
	if o.Wants == nil {
		return r.Drifted
	}
	for field, want := range o.Wants {
		if r.Fields[field] != want {
			return true
		}
	}
	return false
}
