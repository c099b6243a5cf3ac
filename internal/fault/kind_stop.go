package fault

import (
	"cmp"
	"time"
)

func init() {
	register(Kind{Name: "stop", Trigger: CallOrMoment, Scope: OnProcess, Optional: []string{"for"}, Plan: planStop})
}

// defaultTerminationGrace is a Pod's default wait between SIGTERM and SIGKILL.
const defaultTerminationGrace = 30 * time.Second

// planStop asks a process to stop, and kills it if it is still there when its time is up.
func planStop(w World, f Firing) *Action {
	return onProcess(w, f, func(p Process) {
		if p.Terminate() {
			w.Sim().After(cmp.Or(f.Length, defaultTerminationGrace), p.Crash)
		}
	})
}
