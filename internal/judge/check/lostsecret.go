package check

import (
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
		case e.Object != nil:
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
	loss, lost := s.LostValue(o)
	if !lost || !o.Ready || o.Paused || o.Deleting || o.Gone {
		return ""
	}
	value := "the " + loss.Field + " of " + loss.Resource.ID
	switch {
	case loss.Field == "":
		return "is ready, but has not kept what the create of " + loss.Resource.ID + " returned"
	case loss.Resource.Fields[loss.Field] == "":
		return "should keep " + value + ", which has no such field (see Field in soak.Kind.Keeps)"
	case loss.Value != "":
		return "is ready, but what it keeps is not " + value
	}
	return "is ready, but has not kept " + value
}
