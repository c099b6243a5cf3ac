package sim

import (
	"context"
	"sync/atomic"
	"time"
)

// A Process is one life of the program under test, from a start to an exit or a
// crash. Its code runs on ordinary goroutines. Go cannot kill those, so killing a
// process cuts it off instead: nothing that it asks for afterwards takes effect.
//
// The process's own goroutines use Call and the methods that start with Do. Unless they say
// otherwise, the other methods are for functions that the scheduler runs.
type Process struct {
	sim    *Sim
	name   string
	ctx    context.Context
	cancel context.CancelFunc

	dead atomic.Bool
	// released is closed when the waiting goroutines of a dead process may return.
	released chan struct{}
	// pauses counts how often Pause has been called with no matching Resume yet.
	pauses int
	// held is what came due for the process while it was paused.
	held []func()
	// callsInFlight counts the process's requests to servers (see Call) that await a reply.
	callsInFlight int
}

// StartProcess returns a new process. Give each a name of its own, since what processes ask
// of the scheduler at one instant is ordered by their names first, and then by key.
func (s *Sim) StartProcess(name string) *Process {
	ctx, cancel := context.WithCancel(context.Background())
	return &Process{sim: s, name: name, ctx: ctx, cancel: cancel, released: make(chan struct{})}
}

// Name returns the name that the process was started with. Any goroutine may call it.
func (p *Process) Name() string { return p.name }

// Context is cancelled when the process is terminated or killed. Any goroutine may call it.
func (p *Process) Context() context.Context { return p.ctx }

// Dead reports whether the process has been killed. Any goroutine may call it.
func (p *Process) Dead() bool { return p.dead.Load() }

// Paused reports whether the process is paused.
func (p *Process) Paused() bool { return p.pauses > 0 }

// After has the scheduler call do on behalf of the process when d has passed. It
// comes late if the process is paused then, and not at all if the process is dead.
func (p *Process) After(d time.Duration, do func()) {
	p.sim.plan(&task{at: p.sim.now + d, process: p, do: do})
}

// Pause holds back all that the process sends or receives, and the functions given to
// its After, until Resume. Timers from package time still fire, which comes close to
// life: a frozen process finds them expired when it wakes. Pauses may overlap, and
// each needs its own Resume.
func (p *Process) Pause() { p.pauses++ }

// Resume ends a Pause. If that was the last, what was held back now goes ahead in its order.
func (p *Process) Resume() {
	p.pauses--
	if p.Paused() {
		return
	}
	for _, do := range p.held {
		p.After(0, do)
	}
	p.held = nil
}

// Terminate asks the process to stop, as SIGTERM does, by cancelling its context.
// Its requests to servers go on working until it is killed.
func (p *Process) Terminate() { p.cancel() }

// Kill ends the process at once, as SIGKILL does. It does nothing to a dead one.
func (p *Process) Kill() {
	// First cut the process off: once it is marked dead, nothing that it asks for is served.
	// This comes before the cancellation, because programs react to that by writing, in
	// deferred functions and under detached contexts.
	wasDead := p.dead.Swap(true)
	if wasDead {
		return
	}
	p.sim.callsInFlight -= p.callsInFlight
	p.held = nil
	p.sim.waitUntilIdle()

	// Then cancel its context, and let its goroutines shut down as far as they can.
	p.cancel()
	p.sim.waitUntilIdle()

	// Last, release the goroutines that were waiting for the scheduler. Doing so sooner can
	// deadlock a work queue whose consumers return while it is shutting down, as it does
	// controller-runtime's priority queue.
	close(p.released)
	p.sim.waitUntilIdle()
}

// Do is how a goroutine of the process acts on the outside world when no server is
// involved, as when it writes to a disk. It blocks until every other goroutine is
// blocked too, and has the scheduler run do, which takes no virtual time. It returns
// false if the process was killed first.
//
// Goroutines that get here at the same instant go one at a time, ordered by the name
// of their process and then by key. So the key should tell them apart in a way that
// repeats, as a file's name does. With a nil do, that order is the only effect.
func (p *Process) Do(key string, do func()) bool {
	done := make(chan struct{})
	p.sim.submit(request{process: p, key: key, needsOwnStep: true, do: thenClose(do, done)})
	return p.waitUnlessKilled(done)
}

// DoAtOnce is like Do, except that it does not wait for other goroutines to block, nor for a pause to end.
// It is for a goroutine that holds a mutex on which another may be waiting, since that one never counts as
// blocked. do runs on the calling goroutine while the scheduler stands still, and must not kill a process.
// Goroutines that get here at the same instant go in an order that does not repeat.
func (p *Process) DoAtOnce(do func()) bool {
	s := p.sim
	s.working.Lock()
	if !s.running || p.Dead() {
		s.working.Unlock()
		return p.Do("", do)
	}
	defer s.working.Unlock()
	s.now = time.Since(s.start)
	do()
	s.wakeUp()
	return true
}

// DoInSeededOrder is like Do, except that it takes a random place among the Calls and
// other such requests of the same instant. The key names that random choice. Use it
// where a real system could go in any order.
func (p *Process) DoInSeededOrder(key string, do func()) bool {
	done := make(chan struct{})
	// Only the scheduler may make a random choice. So the request asks it to draw a place
	// in the queue of tasks, and do runs when that task's turn comes.
	p.sim.submit(request{process: p, key: key, do: func() {
		p.sim.plan(&task{at: p.sim.now, tieBreak: p.sim.Bits("order", key), process: p, do: thenClose(do, done)})
	}})
	return p.waitUnlessKilled(done)
}

// thenClose returns a function that calls do, unless it is nil, and then closes done.
func thenClose(do func(), done chan struct{}) func() {
	return func() {
		if do != nil {
			do()
		}
		close(done)
	}
}

// waitUnlessKilled returns true once done is closed, or false once the process has been killed.
func (p *Process) waitUnlessKilled(done chan struct{}) bool {
	select {
	case <-done:
		return true
	case <-p.released:
		return false
	}
}

// runOrHold calls do now, keeps it for later if the process is paused, or drops it
// if the process is dead. The receiver is nil for the simulation's own tasks.
func (p *Process) runOrHold(do func()) {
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
