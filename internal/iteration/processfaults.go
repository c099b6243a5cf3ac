package iteration

import (
	"cmp"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/controller"
	"github.com/soaksim/soaksim/internal/fault/inject"
	"github.com/soaksim/soaksim/scenarios"
)

const (
	// terminationGrace is a Pod's default wait between SIGTERM and SIGKILL.
	terminationGrace = 30 * time.Second
	// renewDeadline is how long a manager, by default, tries to renew a lease that it has lost.
	renewDeadline = 10 * time.Second
)

// onProcess aims a fault at the caller, or at a moment at any running process.
func (w *world) onProcess(act func(*replica, inject.Firing)) inject.Actor {
	return func(f inject.Firing) (func(), history.Ref) {
		r := w.fleet.of(f.Process)
		if running := w.fleet.running(); r == nil && len(running) > 0 {
			r = running[w.sim.Pick(f.Key+".process", "", len(running))]
		}
		if r == nil {
			return nil, history.Ref{}
		}
		return func() {
			if !r.Process.Dead() {
				act(r, f)
			}
		}, history.Ref{}
	}
}

func (w *world) crash(r *replica, _ inject.Firing) { w.fleet.end(r, history.Crashed) }

func (w *world) stop(r *replica, f inject.Firing) {
	if r.stopping {
		return
	}
	r.stopping = true
	r.Process.Terminate()
	w.sim.After(cmp.Or(f.Length, terminationGrace), func() { w.fleet.end(r, history.Crashed) })
}

func (w *world) pause(r *replica, f inject.Firing) {
	r.Process.Pause(f.Length)
	if w.spec.Controller.LeaderElection && f.Length > renewDeadline {
		// A frozen leader starts its renewal deadline only when it wakes, and works on until then.
		r.denial.Store(int64(w.sim.Draw(f.Key+".overlap", "", scenarios.Between(0, renewDeadline))))
	}
}

func (w *world) breakWatches(r *replica, f inject.Firing) {
	// One a step, since each informer then draws its backoff.
	for _, watch := range r.watches {
		w.sim.After(0, func() {
			controller.ReseedJitter()
			watch.Break()
		})
	}
	if f.Expire {
		w.cluster.server.Compact()
	}
}
