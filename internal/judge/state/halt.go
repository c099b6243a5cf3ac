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

// Halts returns every halt, each with the unrecorded resources that it explains. One attempt
// explains at most one resource of each kind. A resource that is tied to no object goes to the
// first halt that explains nothing else and that could have made it.
func (s *State) Halts() []Halt {
	var halts []Halt
	for _, o := range s.Objects {
		if s.IsHalted(o) {
			halts = append(halts, Halt{Object: o})
		}
	}
	if len(halts) == 0 {
		return nil
	}

	// The resources that are tied to no object come under nil.
	unrecorded := map[*Object][]*Resource{}
	for _, r := range s.Resources {
		if s.isUnrecorded(r) {
			unrecorded[r.Owner] = append(unrecorded[r.Owner], r)
		}
	}
	for i := range halts {
		halt := &halts[i]
		for _, r := range unrecorded[halt.Object] {
			if r.CreatedStep >= halt.pendingStep && !halt.explainsKind(r.Kind) {
				halt.Unrecorded = append(halt.Unrecorded, r)
			}
		}
		if len(halt.Unrecorded) == 0 {
			unrecorded[nil] = halt.takeOneOf(unrecorded[nil])
		}
	}
	return halts
}

// takeOneOf has a halt explain the oldest of some untied resources that its attempt could have made. It returns the rest.
func (h *Halt) takeOneOf(untied []*Resource) []*Resource {
	i := slices.IndexFunc(untied, func(r *Resource) bool {
		return r.CreatedStep >= h.pendingStep && Fits(history.Part{Kind: h.ResourceKind}, r.Kind)
	})
	if i < 0 {
		return untied
	}
	h.Unrecorded = []*Resource{untied[i]}
	return slices.Delete(untied, i, i+1)
}

func (h *Halt) explainsKind(kind string) bool {
	return slices.ContainsFunc(h.Unrecorded, func(r *Resource) bool { return r.Kind == kind })
}
