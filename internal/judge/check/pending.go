package check

import (
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/result"
)

// pendingViolations compares stamps with "not before", because a stamp that is
// written again within the same second leaves no trace.
func pendingViolations() observer {
	all := attempts{}
	return func(w *World, e *history.Event) []result.Violation {
		o, earlier := all.see(w, e)
		var why string
		switch {
		case o == nil:
			return nil
		case o.Gone || o.Pending.IsZero() || o.Pending.Before(o.Succeeded) || o.Pending.Before(o.Failed):
			why = "got a create with no pending stamp stored for it"
		case earlier.made && o.Succeeded.Before(earlier.pending) && o.Failed.Before(earlier.pending):
			why = "got a create while an earlier one had no stored outcome"
		default:
			return nil
		}
		return []result.Violation{o.violation(result.PendingViolation, e.At, why)}
	}
}
