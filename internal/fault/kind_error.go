package fault

import (
	"cmp"
	"time"

	"github.com/soaksim/soaksim/sim"
)

func init() {
	register(Kind{
		Name: "error", Trigger: CallOnly, Scope: OnCalls,
		Optional: []string{"definite", "as", "for"}, Validate: validateForm,
		AffectCall: failCall,
	})
}

// failCall keeps the call from taking effect. The caller cannot tell that from a lost
// reply, unless the scenario makes the error definite or a matter of throttling.
func failCall(_ World, f Firing, effect *sim.FaultEffect) bool {
	switch {
	case f.Definite:
		effect.Error = sim.ErrRejected
	case f.As == asThrottled:
		wait := cmp.Or(f.Length, defaultRetryAfter)
		effect.Error = &ThrottledError{RetryAfter: (wait + time.Second - 1).Truncate(time.Second)}
	default:
		effect.Error = ambiguousError(f, effect)
	}
	return true
}
