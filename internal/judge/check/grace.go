package check

import (
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/judge/explain"
	"github.com/soaksim/soaksim/result"
)

func graceViolations(start time.Time, grace time.Duration) observer {
	all := attempts{}
	return func(w *World, e *history.Event) []result.Violation {
		o, _ := all.see(w, e)
		act := "got another create"
		if e.Object != nil && e.Object.Gone && byController(e) {
			if gone := w.byRef[e.Object.Ref]; !gone.Orphan && !all.of(gone).deleted {
				o, act = gone, "lost its finalizer without a delete"
			}
		}
		if o == nil || o.Succeeded.IsZero() {
			return nil
		}
		// A stamp from a fast clock does not lengthen the wait that is owed.
		age := e.At - min(o.Succeeded.Sub(start), o.succeededAt)
		if age >= grace {
			return nil
		}
		return []result.Violation{o.violation(result.GraceViolation, e.At,
			act+" "+explain.Length(age)+" into its grace period of "+explain.Length(grace))}
	}
}
