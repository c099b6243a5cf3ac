package sim

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/soaksim/soaksim/history"
)

// A Process is one life of a controller: the goroutines between a start and an exit.
type Process struct {
	sim    *Sim
	name   string
	ctx    context.Context
	cancel context.CancelFunc

	dead atomic.Bool
	// released is closed when the parked goroutines of a dead process may unwind.
	released chan struct{}
	pauses   int
	held     []func()
	calls    int
}

// Start records the start of a process. Its code runs through Go.
func (s *Sim) Start(name string) *Process {
	p := &Process{sim: s, name: name, released: make(chan struct{})}
	p.ctx, p.cancel = context.WithCancel(context.Background())
	p.record(history.Started)
	return p
}

// Name returns the name under which the process appears in the history. Any goroutine may call it.
func (p *Process) Name() string { return p.name }

// Context is cancelled when the process is asked to stop, or dies. Any goroutine may call it.
func (p *Process) Context() context.Context { return p.ctx }

// Dead reports whether the process has been cut off. Any goroutine may call it.
func (p *Process) Dead() bool { return p.dead.Load() }

// Paused reports whether the process is paused.
func (p *Process) Paused() bool { return p.pauses > 0 }

// After plans do for d from now. A pause holds it back, and death cancels it.
func (p *Process) After(d time.Duration, do func()) {
	p.sim.plan(&task{at: p.sim.now + d, owner: p, do: do})
}

// Pause holds back everything that the process does or hears, for d. Its own
// timers still run, as they would have run out by the time a frozen process woke.
func (p *Process) Pause(d time.Duration) {
	if p.pauses++; p.pauses == 1 {
		p.record(history.Paused)
	}
	p.sim.After(d, func() {
		if p.pauses--; p.pauses > 0 || p.Dead() {
			return
		}
		p.record(history.Resumed)
		for _, do := range p.held {
			p.After(0, do)
		}
		p.held = nil
	})
}

// Terminate asks the process to stop. Its calls go on working until End.
func (p *Process) Terminate() {
	p.record(history.Stopping)
	p.cancel()
}

// End kills the process, and records how it ended unless that is empty. It is
// cut off before its context is cancelled, because controllers write under
// detached contexts and in deferred calls. Its parked goroutines unwind only
// after that, because controller-runtime's priority queue can deadlock when
// workers return while it is shutting down.
func (p *Process) End(how history.Lifecycle) {
	if p.dead.Swap(true) {
		return
	}
	if how != "" {
		p.record(how)
	}
	p.sim.calls -= p.calls
	p.held = nil
	p.sim.quiesce()
	p.cancel()
	p.sim.quiesce()
	close(p.released)
	p.sim.quiesce()
}

// Turn blocks until all else is at rest, runs do (which may be nil) on the
// scheduler's goroutine, and reports whether the process lived to see it. Turns
// of one instant go in the order of their keys. Only the process calls it.
func (p *Process) Turn(key string, do func()) bool {
	done := make(chan struct{})
	p.sim.park(arrival{owner: p, key: key, turn: true, do: finish(do, done)})
	return p.await(done)
}

// Race is Turn, except that the seed picks its place among the calls and races
// of the same instant.
func (p *Process) Race(key string, do func()) bool {
	done := make(chan struct{})
	p.sim.park(arrival{owner: p, key: key, do: func() {
		p.sim.plan(&task{at: p.sim.now, tie: p.sim.Bits("order", key), owner: p, do: finish(do, done)})
	}})
	return p.await(done)
}

func finish(do func(), done chan struct{}) func() {
	return func() {
		if do != nil {
			do()
		}
		close(done)
	}
}

func (p *Process) await(done chan struct{}) bool {
	select {
	case <-done:
		return true
	case <-p.released:
		return false
	}
}

// run does something on behalf of the process, which may be nil for the simulator's own tasks.
func (p *Process) run(do func()) {
	switch {
	case p == nil:
		do()
	case p.Dead():
	case p.Paused():
		p.held = append(p.held, do)
	default:
		do()
	}
}

func (p *Process) record(change history.Lifecycle) {
	p.sim.Record(history.Event{By: p.name, Process: change})
}
