package fault

import (
	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/sim"
)

func init() {
	register(Kind{Name: "late-request", Trigger: CallOnly, Scope: OnProcess, Required: []string{"for"}, AffectCall: landAfterCrash})
}

// landAfterCrash kills the caller just after its request has left, and holds that request up. It may
// then take effect after the next process has looked, and has found that nothing happened.
func landAfterCrash(w World, f Firing, effect *sim.FaultEffect) bool {
	// A watch changes nothing, and ends with its process.
	if f.Call.Op == history.KubeWatch {
		return false
	}
	effect.Before = append(effect.Before, planCrash(w, f).Do)
	effect.RequestDelay += f.Length
	effect.OutlivesCaller = true
	return true
}
