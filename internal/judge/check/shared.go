package check

import (
	"cmp"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/judge/state"
	"github.com/soaksim/soaksim/result"
)

// findSharedResources reports a resource that two live objects manage. While the controller is at work, both
// must say that they are ready, since it may be about to refuse one. After settling, recording it is enough.
func findSharedResources(s *state.State, e *history.Event) []result.Violation {
	switch {
	case e.Object != nil && e.Object.Ready:
		return findRival(s, s.Object(e.Object.Ref), func(o *state.Object) bool { return o.Ready && manages(o) })
	case e.Phase == history.Teardown:
		var found []result.Violation
		for _, o := range s.Objects {
			found = append(found, findRival(s, o, manages)...)
		}
		return found
	}
	return nil
}

// manages reports whether an object is live, and lays a sole claim to what it records.
func manages(o *state.Object) bool {
	return !o.Gone && !o.Deleting && !o.Refused && !o.Shared && !o.LaysNoClaim()
}

// findRival reports another object that records one of o's resources, if both are claimants and neither descends from the other.
func findRival(s *state.State, o *state.Object, isClaimant func(*state.Object) bool) []result.Violation {
	if !isClaimant(o) {
		return nil
	}
	for _, r := range s.ExistingResourcesOf(o) {
		for _, other := range s.Recorders(r.Kind, r.ID) {
			if other != o && isClaimant(other) && !s.AreRelated(o, other) {
				hint := sharedHint
				if o.Ref.Kind != other.Ref.Kind {
					hint = cmp.Or(rivalHint(s, o, r), rivalHint(s, other, r), hint)
				}
				message := other.Ref.String() + " and " + o.Ref.String() + " both manage " + r.ID + hint
				v := resourceViolation(result.SharedResource, r, s.Now, message)
				v.Object = o.Ref
				return []result.Violation{v}
			}
		}
	}
	return nil
}
