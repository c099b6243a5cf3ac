package state

import (
	"slices"

	"github.com/soaksim/soaksim/history"
)

// IsLeftAlone reports whether the controller has good reason to get no further with an object. It is halted or
// paused or, unless it has to go, it has been refused or lacks a resource that may not be created.
func (s *State) IsLeftAlone(o *Object) bool {
	switch {
	case o.Gone:
		return false
	case o.Paused || s.IsHalted(o):
		return true
	case o.Deleting || s.Phase == history.End:
		return false
	case o.NoCreate && !o.Refused:
		_, missing := s.MissingPart(o)
		return missing
	}
	return o.Refused
}

// Obstacles holds the objects that are left alone, by the number of their set. Each is a Halt that has the
// unrecorded resources which it explains, if any.
type Obstacles map[int][]Halt

// Obstacles returns the obstacles as they stand.
func (s *State) Obstacles() Obstacles {
	obstacles := Obstacles{}
	add := func(halt Halt) {
		set := s.SetOf(halt.Object)
		obstacles[set] = append(obstacles[set], halt)
	}
	for _, halt := range s.Halts() {
		add(halt)
	}
	for _, o := range s.Objects {
		if s.IsLeftAlone(o) && !s.IsHalted(o) {
			add(Halt{Object: o})
		}
	}
	return obstacles
}

// WaitsForAnother reports whether an object can only be waiting for one of the same set that is left alone.
// It is not ready, and is the other's parent or has yet to create something that may depend on the other; or it
// is being deleted, and the other holds that up.
func (s *State) WaitsForAnother(o *Object, obstacles Obstacles) bool {
	isChildOfOurs := func(r *Resource) bool {
		return slices.ContainsFunc(r.Parents, func(id string) bool { return slices.Contains(o.IDs, id) })
	}
	for _, other := range obstacles[s.SetOf(o)] {
		switch {
		case !o.Deleting:
			// A controller's own children have no manifest that could show what they depend on.
			mayDepend := o.RefersToOthers || o.Set == 0 || s.IsHalted(other.Object)
			if !o.Ready && ((mayDepend && !o.triedToCreate) || slices.Contains(s.ancestorsOf(other.Object), o)) {
				return true
			}
		case o.Supporting || slices.Contains(s.ancestorsOf(other.Object), o):
			return true
		case slices.ContainsFunc(append(s.ExistingResourcesOf(other.Object), other.Unrecorded...), isChildOfOurs):
			return true
		}
	}
	return false
}
