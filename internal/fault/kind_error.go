package fault

import "github.com/soaksim/soaksim/sim"

func init() {
	register(Kind{Name: "error", Trigger: CallOnly, Scope: OnCalls, Optional: []string{"definite"}, AffectCall: failCall})
}

// failCall keeps the call from taking effect. The caller cannot tell that from a lost
// reply, unless the scenario makes the error definite.
func failCall(_ World, f Firing, effect *sim.FaultEffect) bool {
	effect.Error = sim.ErrAmbiguous
	if f.Definite {
		effect.Error = sim.ErrRejected
	}
	return true
}
