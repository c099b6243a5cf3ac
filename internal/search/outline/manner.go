package outline

import (
	"slices"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/judge/state"
	"github.com/soaksim/soaksim/result"
)

// A Manner tells apart violations of one finding that come from different mistakes. It is empty for the
// usual one: a leak whose ID was never stored, or an object that is stuck before it is ready.
type Manner string

// The manners.
const (
	// Forgotten is a leak whose object once had its ID, and lost it.
	Forgotten Manner = "forgotten"
	// LeftBehind is a leak whose object had its ID to the end or tried to delete it as it went, or an object that stays when the user's have gone.
	LeftBehind Manner = "left-behind"
	// Deleting is an object that was deleted, and never went.
	Deleting Manner = "deleting"
	// NotItsOwn is the deletion of a resource that no object has ever had.
	NotItsOwn Manner = "not-its-own"
)

// mannerOf returns the manner of a violation, given the state at the end of its history. triedToDelete holds the IDs that
// the controller has asked the cloud to delete, for an object that was being deleted.
func mannerOf(end *state.State, v result.Violation, triedToDelete map[string]bool) Manner {
	r, o := end.Resource(v.Kind, v.ID), end.Object(v.Object)
	switch {
	case v.Finding == result.Leak && triedToDelete[v.ID]:
		return LeftBehind
	case v.Finding == result.Leak && r != nil && r.Owner != nil:
		return mannerOfLeak(r)
	case v.Finding == result.WrongDelete && r != nil && r.Preexisting && r.Owner == nil:
		return NotItsOwn
	case v.Finding == result.Stuck && o != nil:
		return mannerOfStuck(end, o, v)
	}
	return ""
}

func mannerOfLeak(r *state.Resource) Manner {
	records := func(v state.Version[history.Object]) bool { return slices.Contains(v.State.IDs, r.ID) }
	versions := r.Owner.Versions
	first := slices.IndexFunc(versions, records)
	if first < 0 {
		return ""
	}
	// A restore takes an object away that nobody has deleted.
	loses := func(v state.Version[history.Object]) bool { return !records(v) && !v.State.Deleting && !v.State.Gone }
	if slices.ContainsFunc(versions[first:], loses) {
		return Forgotten
	}
	return LeftBehind
}

func mannerOfStuck(end *state.State, o *state.Object, v result.Violation) Manner {
	switch {
	case slices.ContainsFunc(o.Versions, func(then state.Version[history.Object]) bool { return then.State.Deleting && then.At < v.At }) && !o.Gone:
		return Deleting
	case v.At == end.Now && !o.Gone:
		return LeftBehind
	}
	return ""
}
