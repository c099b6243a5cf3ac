package state

import (
	"slices"

	"github.com/soaksim/soaksim/history"
)

// ExistingResourcesOf returns the cloud resources whose IDs an object holds, leaving out those that no longer exist.
func (s *State) ExistingResourcesOf(o *Object) []*Resource {
	var recorded []*Resource
	for _, id := range o.IDs {
		for _, r := range s.resourcesByID[id] {
			if r.exists() && Records(o.Object, r.Kind, id) {
				recorded = append(recorded, r)
			}
		}
	}
	return recorded
}

// Recorders returns the existing objects that record the resource of this kind and ID.
func (s *State) Recorders(kind, id string) []*Object {
	return slices.DeleteFunc(slices.Clone(s.objectsByID[id]), func(o *Object) bool { return !Records(o.Object, kind, id) })
}

// Recorder returns the first of Recorders, or nil.
func (s *State) Recorder(kind, id string) *Object {
	for _, o := range s.objectsByID[id] {
		if Records(o.Object, kind, id) {
			return o
		}
	}
	return nil
}

// LaysNoClaim reports whether the object has no claim of its own to what it records: it may neither change
// nor delete that, or it borrows it.
func (o *Object) LaysNoClaim() bool { return (o.ObserveOnly && o.Orphan) || o.Borrows }

// IsBystanderOf reports whether the object records a resource that is not its own, because it only observes that or was
// refused. It then has no say in whether the resource stays.
func (o *Object) IsBystanderOf(r *Resource) bool {
	return (o.LaysNoClaim() || o.turnedAway) && r.Owner != o
}

// IsAwaitedByOwner reports whether the owner of a resource has yet to store its ID: it exists, and has nothing else in its place.
func (s *State) IsAwaitedByOwner(r *Resource) bool {
	o := r.Owner
	if r.WasRecorded || o == nil || o.Gone {
		return false
	}
	// An object that is ready with all that it needs waits for nothing, and may make things that it never records.
	_, missing := s.MissingPart(o)
	if (o.Ready && !missing) || !Fits(history.Part{Kind: o.ResourceKind}, r.Kind) {
		return false
	}
	rivals := s.ExistingResourcesOf(o)
	for _, made := range o.Made {
		if made.CreatedStep > r.CreatedStep && !slices.Contains(rivals, made) {
			rivals = append(rivals, made)
		}
	}
	rivals = slices.DeleteFunc(rivals, func(other *Resource) bool {
		return other.Kind != r.Kind || other.DeletedStep != 0 || o.IsReplaceable(other)
	})
	return len(rivals) < Needs(o.Object, r.Kind)
}

// Superseded returns a resource that an object has replaced and still has, or nil.
func (s *State) Superseded(o *Object) *Resource {
	if !o.EditReplaces {
		return nil
	}
	all := slices.DeleteFunc(s.ExistingResourcesOf(o), func(r *Resource) bool { return r.DeletedStep != 0 })
	for _, r := range all {
		ofItsKind := len(slices.DeleteFunc(slices.Clone(all), func(other *Resource) bool { return other.Kind != r.Kind }))
		needed := Needs(o.Object, r.Kind)
		if o.Parts == nil {
			needed = max(needed, o.idsWhenFirstReady)
		}
		if r.OutdatedStep != 0 && ofItsKind > needed {
			return r
		}
	}
	return nil
}

// IsReplaceable reports whether r is broken, or else whether the object's kind says that an edit replaces its
// resource, and r is one that is due for that.
func (o *Object) IsReplaceable(r *Resource) bool {
	return r.Broken || (o.EditReplaces && r.OutdatedStep != 0)
}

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
	// The controller has had no chance to store an ID on an object that has been paused since.
	if r.Owner != nil && r.Owner.Paused && s.IsAwaitedByOwner(r) {
		return false
	}
	return r.DeletedStep == 0 && !r.Orphaned && s.Recorder(r.Kind, r.ID) == nil
}
