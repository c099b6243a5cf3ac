package explain

import (
	"slices"
	"strings"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/result"
)

// Select returns the events of a failure that help to explain it: those about
// its object or about no object, less the routine ones and a teardown that came too late to matter.
func Select(f result.Failure) []history.Event {
	s := selector{violation: f.Violation, owners: map[string]history.Ref{}, missed: map[string]bool{}}
	var kept []history.Event
	for _, e := range f.History.Events {
		s.learn(e)
		if isBackdrop(e, f) {
			continue
		}
		if s.concerned(e) && !s.routine(e) {
			kept = append(kept, e)
		}
		if e.Phase == history.Teardown && precedes(f.Violation, e.At) {
			break
		}
	}
	return kept
}

// isBackdrop reports whether an event brings in a resource that was there before, and that the failure's object never records.
func isBackdrop(e history.Event, f result.Failure) bool {
	r := e.Resource
	if r == nil || r.Change != history.Created || e.By != history.Cloud || r.CloudMade || r.ID == f.Violation.ID {
		return false
	}
	return !slices.ContainsFunc(f.History.Events, func(later history.Event) bool {
		return later.Object != nil && later.Object.Ref == f.Violation.Object && mentions(later, r.ID)
	})
}

// precedes reports whether a violation was established before a teardown at this time did anything.
func precedes(v result.Violation, teardown time.Duration) bool {
	onceSettled := []result.Finding{result.Leak, result.Halted, result.NeedlessHalt, result.Stuck}
	return v.At < teardown || (v.At == teardown && slices.Contains(onceSettled, v.Finding))
}

// Trim returns f with at most limit events, counting the others in EventsOmitted.
// Routine events go first, and then those furthest from the violation and its cause.
func Trim(f result.Failure, limit int) result.Failure {
	total := len(f.History.Events)
	if total <= limit {
		return f
	}
	f.History.Events = Telling(Select(f), f.Violation, limit)
	f.EventsOmitted += total - len(f.History.Events)
	return f
}

type selector struct {
	violation result.Violation
	// owners has the object of each resource whose object is known, by ID.
	owners map[string]history.Ref
	// missed has the resources whose last read failed, by ID.
	missed map[string]bool
}

func (s *selector) learn(e history.Event) {
	if c := e.Call; c != nil && c.Op == history.CloudCreate && c.Name != "" {
		s.owners[c.Name] = c.For
	}
	if e.Object != nil {
		for _, id := range e.Object.IDs {
			s.owners[id] = e.Object.Ref
		}
	}
}

func (s *selector) concerned(e history.Event) bool {
	var about history.Ref
	switch {
	case mentions(e, s.violation.ID):
		return true
	case e.Call != nil && !slices.ContainsFunc(e.Call.Struck, strikesProcess):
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
	return about == history.Ref{} || s.violation.Object == history.Ref{} || about == s.violation.Object
}

// strikesProcess reports whether a fault on one object's call concerns every object.
func strikesProcess(struck string) bool {
	kind, _, _ := strings.Cut(struck, " ")
	return slices.Contains([]string{"crash", "stop", "pause", "clock-step", "watch-break"}, kind)
}

func (s *selector) routine(e history.Event) bool {
	switch {
	case e.Reconcile != nil:
		return true
	case e.Handle != nil:
		return s.violation.Finding != result.HandleLeak
	case e.Fault != nil:
		return e.Fault.Call != nil
	case e.Call != nil:
		return s.routineCall(e.Call) && e.At != s.violation.At
	}
	return false
}

func (s *selector) routineCall(c *history.Call) bool {
	smooth := c.Outcome == history.OK && len(c.Struck) == 0
	switch c.Op {
	case history.CloudCreate, history.CloudUpdate, history.CloudDelete, history.KubeDelete:
		return false
	case history.CloudGet, history.CloudList:
		// The first read that works again ends a run of misses, so it is news.
		recovered := s.missed[c.Name]
		s.missed[c.Name] = !smooth
		return smooth && !recovered
	}
	return len(c.Struck) == 0 && len(c.Sets) == 0
}

// mentions reports whether an event is about the resource with this ID.
func mentions(e history.Event, id string) bool {
	switch {
	case id == "":
		return false
	case e.Call != nil:
		return e.Call.Op.IsCloud() && e.Call.Name == id
	case e.Resource != nil:
		return e.Resource.ID == id
	case e.Object != nil:
		return slices.Contains(e.Object.IDs, id)
	}
	return false
}
