package fault

import (
	"github.com/soaksim/soaksim/sim"
)

func init() {
	register(Kind{Name: "pause", Trigger: CallOrMoment, Scope: OnProcess, Required: []string{"for"}, Plan: planPause})
}

// planPause freezes a process for a while, as a suspended machine or a long garbage collection would.
func planPause(w World, f Firing) *Action {
	return onProcess(w, f, func(p Process) {
		p.Pause(f.Length)
		if renewDeadline := p.RenewDeadline(); renewDeadline > 0 && f.Length > renewDeadline {
			// A real leader that was frozen starts its renewal deadline only when it wakes,
			// and works on until that passes, although another may be leading by then.
			p.KeepLeading(w.Sim().Draw(f.Key+".overlap", "", sim.Range{Max: renewDeadline}))
		}
	})
}
