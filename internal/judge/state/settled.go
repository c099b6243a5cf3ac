package state

import (
	"slices"

	"github.com/soaksim/soaksim/history"
)

// ObjectsSettled reports whether each object is gone, is left alone or waits for one that is, or has converged.
func (s *State) ObjectsSettled() bool {
	obstacles := s.Obstacles()
	return !slices.ContainsFunc(s.Objects, func(o *Object) bool { return !s.isSettled(o, obstacles) })
}

// HasNewLeak reports whether there is a leak that is worth waiting out, so that a controller that cleans up
// slowly is not blamed. One that was there when teardown began has had its wait.
func (s *State) HasNewLeak() bool {
	return slices.ContainsFunc(s.Leaked(), func(r *Resource) bool { return !s.leakedBeforeTeardown[r] })
}

// isSettled reports whether the controller has nothing left that it could do for an object.
func (s *State) isSettled(o *Object, obstacles Obstacles) bool {
	switch {
	case o.Gone || o.Paused || s.IsHalted(o):
		return true
	case s.Phase == history.Teardown:
		return s.MayOutlastTeardown(o) || (o.Deleting && s.WaitsForAnother(o, obstacles))
	case o.Ready && !o.Deleting && !o.Refused:
		return s.hasConverged(o)
	}
	return s.IsLeftAlone(o) || s.WaitsForAnother(o, obstacles)
}

// hasConverged reports whether a ready object is all that it should be.
func (s *State) hasConverged(o *Object) bool {
	_, missing := s.MissingPart(o)
	_, lost := s.LostValue(o)
	rightResources := !missing && s.OutOfLine(o) == nil && s.Superseded(o) == nil
	rightChildren := s.SurplusKind(o) == "" && s.LackingKind(o) == ""
	return !o.Unsynced && !lost && rightResources && rightChildren
}

// ClaimsHealth reports whether an object says that all is well, where the controller answers for that.
func ClaimsHealth(o *history.Object) bool {
	return o.Ready && !o.Unsynced && !o.Refused && !o.Paused && !o.Deleting && !o.Gone
}

// AnyClaimsHealthWrongly reports whether, before the teardown, an object claims health while a resource of its differs from its spec.
func (s *State) AnyClaimsHealthWrongly() bool {
	return s.Phase == history.Settle &&
		slices.ContainsFunc(s.Objects, func(o *Object) bool { return ClaimsHealth(o.Object) && s.OutOfLine(o) != nil })
}
