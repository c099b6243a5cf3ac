package check

import (
	"slices"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/calls"
	"github.com/soaksim/soaksim/internal/judge/state"
	"github.com/soaksim/soaksim/result"
)

// timeToStoreID is for how long a resource belongs to its object although that has not stored its ID, or has lost it.
// After that a collector may take it for abandoned, unless the object goes on to prove it wrong.
const timeToStoreID = 5 * time.Minute

// A wrongDeleteCheck finds the controller's deletions of resources that it has no claim to.
type wrongDeleteCheck struct {
	// deletedFor is the object for which the latest write was called, or nil. A handler's update can delete too.
	deletedFor *state.Object
	// unrecorded holds, for each resource that was deleted before any object had recorded it, the event of that deletion.
	unrecorded map[*state.Resource]*history.Event
}

func newWrongDeleteCheck() eventCheck {
	c := &wrongDeleteCheck{unrecorded: map[*state.Resource]*history.Event{}}
	return func(s *state.State, e *history.Event) []result.Violation {
		switch {
		case e.Call != nil && calls.IsCloudWrite(e.Call.Op):
			c.deletedFor = s.Object(e.Call.For)
		case e.Resource != nil && e.ByController && (e.Resource.Change == history.Deleting || e.Resource.Change == history.Deleted):
			return c.judgeDeletion(s, e)
		case e.Object != nil && len(c.unrecorded) > 0:
			return c.findLateClaim(s, s.Object(e.Object.Ref))
		}
		return nil
	}
}

// judgeDeletion reports the deletion of a resource that is meant to outlive its object, that was never the
// controller's, or that a live object needs.
func (c *wrongDeleteCheck) judgeDeletion(s *state.State, e *history.Event) []result.Violation {
	r := s.Resource(e.Resource.Kind, e.Resource.ID)
	recorders := s.Recorders(r.Kind, r.ID)
	// While the object that orphans it is still there, the loop below asks that object.
	orphanerRemains := slices.ContainsFunc(recorders, func(o *state.Object) bool { return o.Orphan && !o.IsBystanderOf(r) })
	switch {
	case r.Orphaned && !orphanerRemains:
		return wrongDelete(e, r, r.Owner, "was orphaned on purpose")
	case r.Preexisting && r.Owner == nil && r.CreatedAt > 0:
		return wrongDelete(e, r, nil, "someone else made, and which no object manages")
	case r.Preexisting && r.Owner == nil && !r.Leftover:
		return wrongDelete(e, r, nil, "was there before the controller, and which no object manages"+leftoverHint)
	}
	for _, o := range recorders {
		if !needs(s, o, r) {
			continue
		}
		why := o.Ref.String() + " records and wants"
		if o == c.deletedFor && r.OutdatedStep != 0 && !o.Deleting {
			why += replacesHint
		} else {
			why += rivalHint(s, o, r)
		}
		return wrongDelete(e, r, o, why)
	}
	// An object's own reconcile may take back what it has just made.
	if r.WasRecorded || r.CloudMade || r.Leftover || (r.Owner != nil && r.Owner == c.deletedFor) {
		return nil
	}
	if s.IsAwaitedByOwner(r) && !r.Owner.Deleting && s.Now-r.UnrecordedSince < timeToStoreID {
		return wrongDelete(e, r, r.Owner, "belongs to "+r.Owner.Ref.String()+", before that stored its ID")
	}
	c.unrecorded[r] = e
	return nil
}

// needs reports whether an object that records a resource still wants it.
func needs(s *state.State, o *state.Object, r *state.Resource) bool {
	switch {
	case o.IsBystanderOf(r) || o.IsReplaceable(r) || s.HasSpareFor(o, r):
		return false
	case r.Owner != nil && (r.Owner.Deleting || r.Owner.Gone) && s.AreRelated(o, r.Owner):
		// A parent that shows its child's ID, or a child its parent's, does not keep the resource from going with its owner.
		return false
	}
	return !o.Deleting || o.Orphan
}

// findLateClaim reports a resource whose ID a live object has just stored, and that the controller had already deleted.
func (c *wrongDeleteCheck) findLateClaim(s *state.State, o *state.Object) []result.Violation {
	for _, id := range o.IDs {
		for _, r := range s.ResourcesWithID(id) {
			deletion := c.unrecorded[r]
			if deletion != nil && !o.Deleting && !o.Gone && (r.Owner == nil || r.Owner == o) && state.Records(o.Object, r.Kind, id) {
				return wrongDelete(deletion, r, o, o.Ref.String()+" went on to record")
			}
		}
	}
	return nil
}

// wrongDelete returns the violation for the event of a deletion. harmed is the object that is the worse for it, or
// nil, and why follows the word "which".
func wrongDelete(deletion *history.Event, r *state.Resource, harmed *state.Object, why string) []result.Violation {
	v := resourceViolation(result.WrongDelete, r, deletion.At, deletion.By+" deleted "+r.ID+", which "+why)
	if harmed != nil {
		v.Object = harmed.Ref
	}
	return []result.Violation{v}
}
