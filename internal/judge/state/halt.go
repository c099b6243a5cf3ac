package state

import (
	"slices"
	"time"

	"github.com/soaksim/soaksim/history"
)

const (
	// HaltPatience is how long after a reconcile the cloud must go uncalled for an object
	// before a running iteration takes it for halted. It outlasts a poll and a first retry.
	HaltPatience = 90 * time.Second
	// haltPatienceWithoutReconcile is the same where no reconcile has been seen. It outlasts
	// controller-runtime's longest backoff, which is 1000 seconds.
	haltPatienceWithoutReconcile = 20 * time.Minute
)

// A Halt is an object on which the controller has stopped working, because it announced a
// create and cannot tell what came of it. It waits for a human.
type Halt struct {
	*Object
	// Unrecorded holds what that create did make, and that no object records. It is empty if the halt was needless.
	Unrecorded []*Resource
}

// IsHalted reports whether the controller has halted on an object: its create has no recorded
// outcome, it is not ready, and a running controller has long since stopped calling the cloud for it.
func (s *State) IsHalted(o *Object) bool {
	if o.Gone || o.Ready || !o.Incomplete() || len(s.Running) == 0 {
		return false
	}
	reconciledAndLeftAlone := s.Now-o.idleSince >= s.haltPatience
	longLeftAlone := s.Now-max(o.lastCloudCall, s.runningSince) >= haltPatienceWithoutReconcile
	return reconciledAndLeftAlone || longLeftAlone
}

// HaltOf returns the halt of the object of this name, and false if that is not halted.
func (s *State) HaltOf(ref history.Ref) (Halt, bool) {
	o := s.Object(ref)
	if o == nil || !s.IsHalted(o) {
		return Halt{}, false
	}
	halts := s.Halts()
	return halts[slices.IndexFunc(halts, func(h Halt) bool { return h.Object == o })], true
}

// Halts returns every halt, each with the unrecorded resources that it explains. One attempt
// explains at most one resource of each kind. A resource that is tied to no object goes to the
// first halt that explains nothing else and that could have made it.
func (s *State) Halts() []Halt {
	var halts []Halt
	explained := map[*Resource]bool{}
	for _, o := range s.Objects {
		if !s.IsHalted(o) {
			continue
		}
		halt := Halt{Object: o}
		isCandidate := func(r *Resource) bool {
			return r.CreatedStep >= o.pendingStep && !explained[r] && s.isUnrecorded(r) && !halt.explainsKind(r.Kind)
		}
		for _, r := range s.Resources {
			if r.Owner == o && isCandidate(r) {
				explained[r] = true
				halt.Unrecorded = append(halt.Unrecorded, r)
			}
		}
		for _, r := range s.Resources {
			if len(halt.Unrecorded) == 0 && r.Owner == nil && CanRecord(o.Object, r.Kind) && isCandidate(r) {
				explained[r] = true
				halt.Unrecorded = append(halt.Unrecorded, r)
			}
		}
		halts = append(halts, halt)
	}
	return halts
}

func (h Halt) explainsKind(kind string) bool {
	return slices.ContainsFunc(h.Unrecorded, func(r *Resource) bool { return r.Kind == kind })
}

// WaitsForHalt reports whether an object can only be waiting for a halted one of the same set.
// Either it has not begun to create, or it is being deleted and its resource is a parent of the
// halted one's. halts is the result of Halts.
func (s *State) WaitsForHalt(o *Object, halts []Halt) bool {
	isChildOfOurs := func(r *Resource) bool {
		return slices.ContainsFunc(r.Parents, func(id string) bool { return slices.Contains(o.IDs, id) })
	}
	for _, halt := range halts {
		if halt.Set != o.Set {
			continue
		}
		if !o.Deleting && !o.triedToCreate {
			return true
		}
		if o.Deleting && slices.ContainsFunc(append(s.ExistingResourcesOf(halt.Object), halt.Unrecorded...), isChildOfOurs) {
			return true
		}
	}
	return false
}
