package fault

import "github.com/soaksim/soaksim/sim"

func init() {
	register(Kind{
		Name: "delay", Trigger: CallOnly, Scope: OnCalls,
		Required: []string{"for"}, Optional: []string{"when"},
		AffectCall: delayCall,
	})
}

// delayCall makes the reply late or, with "when: before", the request.
func delayCall(_ World, f Firing, effect *sim.FaultEffect) bool {
	if f.Before {
		effect.RequestDelay += f.Length
	} else {
		effect.ReplyDelay += f.Length
	}
	return true
}
