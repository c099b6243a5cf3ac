package recording

import (
	"sync/atomic"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/controller/instrument"
	"github.com/soaksim/soaksim/sim"
)

// A Process is one life of a controller. Its start, pauses, calls and end go into the history.
type Process struct {
	*sim.Process
	sim *Sim
	// turns counts how often the scheduler has let one of the process's goroutines begin a reconcile or go on after a call.
	turns atomic.Uint64
}

// StartProcess records the start of a process. Its code is then run with Go.
func (s *Sim) StartProcess(name string) *Process {
	p := &Process{Process: s.Sim.StartProcess(name), sim: s}
	s.isProcess[name] = true
	p.record(history.Started)
	return p
}

// PauseFor pauses the process for d. Pauses that overlap are recorded as one.
func (p *Process) PauseFor(d time.Duration) {
	if !p.Paused() {
		p.record(history.Paused)
	}
	p.Pause()
	p.sim.After(d, func() {
		p.Resume()
		if !p.Paused() && !p.Dead() {
			p.record(history.Resumed)
		}
	})
}

// Terminate asks the process to stop. Its calls go on working until it ends.
func (p *Process) Terminate() {
	p.record(history.Stopping)
	p.Process.Terminate()
}

// End records that the process has exited or crashed, and kills it. It does nothing to a dead one.
func (p *Process) End(how history.Lifecycle) {
	if !p.Dead() {
		p.record(how)
		p.Kill()
	}
}

// Do is sim.Process.Do, after a call of the Sim's OnWait. Only the goroutines of the process call it.
func (p *Process) Do(key string, do func()) bool {
	p.notifyWait()
	return p.Process.Do(key, do)
}

// DoInSeededOrder is the method of sim.Process, after a call of the Sim's OnWait. Only the goroutines of the process call it.
func (p *Process) DoInSeededOrder(key string, do func()) bool {
	p.notifyWait()
	defer p.beginTurn()
	return p.Process.DoInSeededOrder(key, do)
}

// beginTurn gives a goroutine that the scheduler has just let go on a stream of random numbers that no other has.
func (p *Process) beginTurn() { instrument.SeedGoroutine(p.Name(), p.turns.Add(1)) }

func (p *Process) notifyWait() {
	if p.sim.OnWait != nil && !p.Dead() {
		p.sim.OnWait()
	}
}

func (p *Process) record(change history.Lifecycle) {
	p.sim.Record(history.Event{By: p.Name(), Process: change})
}
