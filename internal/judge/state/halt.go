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
// Where the target says how a halt shows, the object's word is enough.
func (s *State) IsHalted(o *Object) bool {
	switch {
	case o.Gone || o.Ready || o.Paused:
		return false
	case o.Halted:
		return s.Now-o.haltedSince >= s.haltPatience
	case !o.Incomplete() || len(s.Running) == 0:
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
			if len(halt.Unrecorded) == 0 && r.Owner == nil && Fits(history.Part{Kind: o.ResourceKind}, r.Kind) && isCandidate(r) {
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
