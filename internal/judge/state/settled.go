package state

import (
	"slices"

	"github.com/soaksim/soaksim/history"
)

// Settled reports whether there is no point in waiting longer: each object is gone, is held up
// by a [Halt], or has converged, and nothing new has leaked. A leak keeps the wait going, so that a
// controller that cleans up slowly is not blamed. One that was there when teardown began has had its wait.
func (s *State) Settled() bool {
	halts := s.Halts()
	for _, o := range s.Objects {
		if !s.isSettled(o, halts) {
			return false
		}
	}
	return !slices.ContainsFunc(s.Leaked(), func(r *Resource) bool { return !s.leakedBeforeTeardown[r] })
}

// isSettled reports whether the controller has nothing left that it could do for an object.
func (s *State) isSettled(o *Object, halts []Halt) bool {
	if o.Gone || s.IsHalted(o) {
		return true
	}
	claimsHealth := o.Ready && !o.Deleting
	if claimsHealth && !s.isUpToDate(o) {
		return false
	}
	if s.WaitsForHalt(o, halts) {
		return true
	}
	// During teardown, every other object has to go.
	return s.Phase != history.Teardown && claimsHealth && len(s.ExistingResourcesOf(o)) > 0
}

// isUpToDate reports whether an object is synced, and its resources are as its spec wants them.
func (s *State) isUpToDate(o *Object) bool {
	differs := func(r *Resource) bool { return DiffersFromSpec(o.Object, r.Resource) }
	return !o.Unsynced && !slices.ContainsFunc(s.ExistingResourcesOf(o), differs)
}
