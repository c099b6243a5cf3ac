package check

import (
	"slices"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/judge/state"
	"github.com/soaksim/soaksim/result"
)

// newLostSecretCheck returns the check that finds a ready object without a value that the cloud returned
// only once. It looks after settling, and at an object that changes or goes after it has been so for longer than limit.
func newLostSecretCheck(limit time.Duration) eventCheck {
	type loss struct {
		since   time.Duration
		message string
	}
	losses := map[*state.Object]loss{}
	return func(s *state.State, e *history.Event) []result.Violation {
		var found []result.Violation
		switch {
		case e.Phase == history.Teardown:
			for _, o := range s.Objects {
				if message := describeLoss(s, o); message != "" {
					found = append(found, objectViolation(result.LostSecret, o, s.Now, message))
				}
			}
		case e.Object != nil && e.Object.Kept != nil:
			o := s.Object(e.Object.Ref)
			earlier, wasLost := losses[o]
			if wasLost && e.At-earlier.since > limit {
				found = append(found, objectViolation(result.LostSecret, o, earlier.since+limit, earlier.message))
			}
			if message := describeLoss(s, o); message == "" {
				delete(losses, o)
			} else if !wasLost {
				losses[o] = loss{since: e.At, message: message}
			}
		}
		return found
	}
}

// describeLoss says which value a ready object lacks, or returns "" if it lacks none or is not ready.
func describeLoss(s *state.State, o *state.Object) string {
	field, lost := s.LostValue(o)
	if !lost || !o.Ready || o.Paused || o.Deleting || o.Gone {
		return ""
	}
	resources := s.ExistingResourcesOf(o)
	holder := slices.IndexFunc(resources, func(r *state.Resource) bool { return r.Fields[field] != "" })
	switch {
	case field == "":
		return "is ready, but has not kept what the create of " + resources[0].ID + " returned"
	case holder < 0:
		return "should keep the " + field + " of " + resources[0].ID + ", which has no such field (see Field in soak.Kind.Keeps)"
	case o.Kept[field] != "":
		return "is ready, but what it keeps is not the " + field + " of " + resources[holder].ID
	}
	return "is ready, but has not kept the " + field + " of " + resources[holder].ID
}
