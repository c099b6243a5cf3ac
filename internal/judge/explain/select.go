package explain

import (
	"slices"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/fault"
	"github.com/soaksim/soaksim/internal/judge/state"
	"github.com/soaksim/soaksim/result"
)

// Select returns the events of a failure that help to explain it. Those are the events
// about its object, about those that bear on that, or about no object, except for routine ones. The teardown is left
// out if the violation was established before it.
func Select(f result.Failure) []history.Event {
	s := selector{violation: f.Violation, involved: involvedObjects(f), owners: map[string]history.Ref{}, lastReadFailed: map[string]bool{}}
	var kept []history.Event
	for _, e := range f.History.Events {
		s.noteOwners(e)
		if addsUnrelatedResource(e, f) {
			continue
		}
		if s.isRelevant(e) && !s.isRoutine(e) {
			kept = append(kept, e)
		}
		if e.Phase == history.Teardown && establishedBeforeTeardown(f.Violation, e.At) {
			break
		}
	}
	return kept
}

// Trim returns f with at most limit events, counting the others in EventsOmitted.
// Routine events go first, and then those furthest from the violation and its cause.
func Trim(f result.Failure, limit int) result.Failure {
	total := len(f.History.Events)
	if total <= limit {
		return f
	}
	f.History.Events = MostInformative(Select(f), f.Violation, limit)
	f.EventsOmitted += total - len(f.History.Events)
	return f
}

// addsUnrelatedResource reports whether an event adds a resource that was there before the
// controller started, that the violation is not about, and that the failure's object never records.
func addsUnrelatedResource(e history.Event, f result.Failure) bool {
	if !state.AddsPreexisting(&e) || e.Resource.ID == f.Violation.ID {
		return false
	}
	return !slices.ContainsFunc(f.History.Events, func(other history.Event) bool {
		return other.Object != nil && other.Object.Ref == f.Violation.Object && mentionsResource(other, e.Resource.ID)
	})
}

// establishedBeforeTeardown reports whether a violation was established before the teardown
// did anything. Some findings are made when the iteration has settled, which is the same
// virtual instant at which the teardown starts.
func establishedBeforeTeardown(v result.Violation, teardownStart time.Duration) bool {
	madeOnceSettled := []result.Finding{result.Leak, result.Halted, result.NeedlessHalt, result.Stuck, result.StaleStatus, result.LostSecret}
	return v.At < teardownStart || (v.At == teardownStart && slices.Contains(madeOnceSettled, v.Finding))
}

// involvedObjects returns a failure's object, its parent and its children, the Secrets and the namespace of its set, the
// objects that record the same resource, and those whose resources blocked a delete for it.
func involvedObjects(f result.Failure) map[history.Ref]bool {
	object := f.Violation.Object
	involved := map[history.Ref]bool{object: true}
	madeFor := map[string]history.Ref{}
	itsIDs := map[string]bool{f.Violation.ID: true}
	set := 0
	for _, e := range f.History.Events {
		switch o, c := e.Object, e.Call; {
		case o != nil && o.Ref == object:
			involved[o.Parent] = true
			set = o.Set
			for _, id := range o.IDs {
				itsIDs[id] = true
			}
		case o != nil && (o.Parent == object || (o.Supporting && o.Set == set)):
			involved[o.Ref] = true
		case c != nil && c.Op == history.CloudCreate:
			madeFor[c.Name] = c.For
		case c != nil && c.For == object && c.BlockedBy != "":
			involved[madeFor[c.BlockedBy]] = true
		}
	}
	for _, e := range f.History.Events {
		if e.Object != nil && slices.ContainsFunc(e.Object.IDs, func(id string) bool { return itsIDs[id] }) {
			involved[e.Object.Ref] = true
		}
	}
	return involved
}

// A selector decides for each event of a history, in order, whether it helps to explain a violation.
type selector struct {
	violation result.Violation
	// involved holds the objects whose events are relevant.
	involved map[history.Ref]bool
	// owners has the object of each resource whose object is known, by ID.
	owners map[string]history.Ref
	// lastReadFailed has the IDs of the resources whose latest read failed or met a fault.
	lastReadFailed map[string]bool
}

// noteOwners remembers what an event shows about which object a resource belongs to.
func (s *selector) noteOwners(e history.Event) {
	if c := e.Call; c != nil && c.Op == history.CloudCreate && c.Name != "" {
		s.owners[c.Name] = c.For
	}
	if e.Object != nil {
		for _, id := range e.Object.IDs {
			s.owners[id] = e.Object.Ref
		}
	}
}

// isRelevant reports whether an event is about the violation's resource or object, or about
// no object in particular. Every event is relevant to a violation that has no object. So is every
// fault to a stuck object, which may be waiting for another that the fault hit.
func (s *selector) isRelevant(e history.Event) bool {
	var about history.Ref
	switch {
	case mentionsResource(e, s.violation.ID), s.violation.Finding == result.Stuck && showsFault(e):
		return true
	case e.Call != nil && !slices.ContainsFunc(e.Call.Struck, fault.AffectsEveryObject):
		about = e.Call.For
	case e.Object != nil:
		about = e.Object.Ref
	case e.Resource != nil:
		about = s.owners[e.Resource.ID]
	case e.Fault != nil:
		about = e.Fault.Object
	case e.Panic != nil:
		about = e.Panic.Object
	}
	return about == history.Ref{} || s.violation.Object == history.Ref{} || s.involved[about]
}

// isRoutine reports whether an event is too ordinary to be worth a line in the story.
func (s *selector) isRoutine(e history.Event) bool {
	switch {
	case e.Reconcile != nil:
		return true
	case e.Handle != nil:
		return s.violation.Finding != result.HandleLeak
	case e.Fault != nil:
		// A fault that a call set off is shown on that call's line.
		return e.Fault.Call != nil
	case e.Call != nil:
		return s.isRoutineCall(e.Call) && e.At != s.violation.At
	}
	return false
}

// isRoutineCall reports whether a call met no fault, and is either a successful read of the
// cloud or a call to the API server that neither deletes nor sets an annotation. It keeps
// lastReadFailed up to date, so it must see every relevant call in order.
func (s *selector) isRoutineCall(c *history.Call) bool {
	switch c.Op {
	case history.CloudCreate, history.CloudUpdate, history.CloudDelete, history.KubeDelete:
		return false
	case history.CloudGet, history.CloudList:
		// The first read that works again shows when a series of failures ended, so it is not routine.
		failed := c.Outcome != history.OK || len(c.Struck) > 0 || len(c.Missed) > 0 || c.Detail != ""
		previousFailed := s.lastReadFailed[c.Name]
		s.lastReadFailed[c.Name] = failed
		return !failed && !previousFailed
	}
	return len(c.Struck) == 0 && len(c.Sets) == 0
}

// mentionsResource reports whether an event is about the resource with this ID.
func mentionsResource(e history.Event, id string) bool {
	switch {
	case id == "":
		return false
	case e.Call != nil:
		return (e.Call.Op.IsCloud() && e.Call.Name == id) || slices.Contains(e.Call.Missed, id)
	case e.Resource != nil:
		return e.Resource.ID == id
	case e.Object != nil:
		return slices.Contains(e.Object.IDs, id)
	}
	return false
}
