package check

import (
	"strings"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/calls"
	"github.com/soaksim/soaksim/internal/judge/explain"
	"github.com/soaksim/soaksim/internal/judge/state"
	"github.com/soaksim/soaksim/result"
)

// objectViolation returns a violation about an object. Its message is the object's name followed by predicate.
func objectViolation(finding result.Finding, o *state.Object, at time.Duration, predicate string) result.Violation {
	return result.Violation{Finding: finding, At: at, Object: o.Ref, Message: o.Ref.String() + " " + predicate}
}

// resourceViolation returns a violation about a resource. It also names the resource's owner, and where the resource came from.
func resourceViolation(finding result.Finding, r *state.Resource, at time.Duration, message string) result.Violation {
	v := result.Violation{Finding: finding, At: at, Kind: r.Kind, ID: r.ID, Message: message}
	if r.Owner != nil {
		v.Object = r.Owner.Ref
	}
	if r.Preexisting && r.Owner != nil {
		v.Call = "imported"
	}
	if r.CreateCall != nil {
		v.Call = describeCall(r.CreateCall)
	}
	return v
}

// describeCall returns text such as "cloud.create by controller#1 at 00:00.15 (lose-reply)".
func describeCall(e *history.Event) string {
	text := calls.Label(e.Call) + " by " + e.By + " at " + explain.FormatTime(e.At)
	if len(e.Call.Struck) > 0 {
		text += " (" + strings.Join(e.Call.Struck, ", ") + ")"
	}
	return text
}
