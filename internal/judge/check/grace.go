package check

import (
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/judge/explain"
	"github.com/soaksim/soaksim/internal/judge/state"
	"github.com/soaksim/soaksim/result"
)

// newGraceCheck returns the check of a target's grace period. For that long after a create has
// succeeded, reads may miss the resource, so the controller must not act as if it did not exist:
// it must neither create another, nor let the object go without calling delete.
//
// start is the wall time at which the history began, for comparing stamps with the times of events.
func newGraceCheck(start time.Time, grace time.Duration) eventCheck {
	creates := createLog{}
	return func(s *state.State, e *history.Event) []result.Violation {
		o, _ := creates.observe(s, e)
		mistake := "got another create"
		if e.Object != nil && e.Object.Gone && e.ByController {
			gone := s.Object(e.Object.Ref)
			if !gone.Orphan && !creates.of(gone).deleteCalled {
				o = gone
				mistake = "lost its finalizer without a delete"
			}
		}
		if o == nil {
			return nil
		}
		succeeded, succeededAt := o.Succeeded, o.SucceededAt
		if e.Call != nil && e.Call.Background {
			// The latest stamp may be this very create's, since its reconcile did not wait for it.
			succeeded, succeededAt = o.EarlierSucceeded, o.EarlierSucceededAt
		}
		if succeeded.IsZero() {
			return nil
		}
		// A stamp from a clock that runs ahead does not lengthen the wait that is owed.
		age := e.At - min(succeeded.Sub(start), succeededAt)
		if age >= grace {
			return nil
		}
		message := mistake + " " + explain.FormatDuration(age) + " into its grace period of " + explain.FormatDuration(grace)
		return []result.Violation{objectViolation(result.GraceViolation, o, e.At, message)}
	}
}
