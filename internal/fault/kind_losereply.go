package fault

import "github.com/soaksim/soaksim/sim"

func init() {
	register(Kind{Name: "lose-reply", Trigger: CallOnly, Scope: OnCalls, AffectCall: loseReply})
}

// loseReply lets the call take effect, and gives the caller an error that leaves this open.
func loseReply(_ World, _ Firing, effect *sim.FaultEffect) bool {
	effect.LoseReply = true
	return true
}
