package fault

import "github.com/soaksim/soaksim/sim"

func init() {
	register(Kind{
		Name: "lose-reply", Trigger: CallOnly, Scope: OnCalls,
		Optional: []string{"as", "for"}, Validate: validateLostReply,
		AffectCall: loseReply,
	})
}

func validateLostReply(given map[string]string) []Problem {
	if given["as"] == asThrottled {
		return []Problem{{Field: "as", Message: "a throttled call has no effect, so it is an error and not a lost reply"}}
	}
	return validateForm(given)
}

// loseReply lets the call take effect, and gives the caller an error that leaves this open.
func loseReply(_ World, f Firing, effect *sim.FaultEffect) bool {
	effect.LoseReply = true
	effect.LostReplyError = ambiguousError(f, effect)
	return true
}
