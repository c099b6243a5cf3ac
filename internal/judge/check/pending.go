package check

import (
	"slices"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/fault"
	"github.com/soaksim/soaksim/internal/judge/state"
	"github.com/soaksim/soaksim/result"
)

// newPendingCheck returns the check of a target's claim to use the pending stamp. Before each
// create that stamp must be stored and be the newest, and the create before must have a stored outcome.
//
// Stamps are in whole seconds, so one that is written again within a second leaves no trace.
// Equal stamps therefore get the benefit of the doubt.
func newPendingCheck() eventCheck {
	creates := createLog{}
	return func(s *state.State, e *history.Event) []result.Violation {
		o, earlier := creates.observe(s, e)
		var mistake string
		switch {
		case o == nil:
			return nil
		case o.Gone || o.Pending.IsZero() || !isAnnounced(o, e.Call, earlier):
			mistake = "got a create with no pending stamp stored for it"
		case earlier.happened && !fallsBack(earlier.latest, e.Call) && o.Succeeded.Before(earlier.pending) && o.Failed.Before(earlier.pending):
			mistake = "got a create while an earlier one had no stored outcome"
		default:
			return nil
		}
		return []result.Violation{objectViolation(result.PendingViolation, o, e.At, mistake)}
	}
}

// isAnnounced reports whether an object's pending stamp, which it has, is meant for this create.
func isAnnounced(o *state.Object, create *history.Call, earlier pastCreates) bool {
	isNewest := !o.Pending.Before(o.Succeeded) && !o.Pending.Before(o.Failed)
	// A create in the background may land after its own outcome was stored. Its stamp is one that no other create has used.
	return isNewest || (create.Background && !o.Pending.Equal(earlier.pending))
}

// fallsBack reports whether a create tries another action after the cloud has clearly refused the first, as when a
// key that cannot be rotated is made anew. The two are one attempt, and can make only one resource.
func fallsBack(first, second *history.Call) bool {
	// Any other fault, such as a crash, may have kept the refusal from the caller.
	faults := slices.DeleteFunc(slices.Clone(first.Struck), fault.LeavesCallAlone)
	heardRefusal := len(faults) == 0 || (len(faults) == 1 && first.Rejected)
	return first.Action != second.Action && first.Outcome != history.OK && heardRefusal
}
