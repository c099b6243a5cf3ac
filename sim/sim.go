// Package sim runs a concurrent program in virtual time, so that one seed always
// gives the same run. It provides a scheduler, seeded random choices, processes
// that can be paused and killed, and calls that can fail on their way. It knows
// nothing of Kubernetes or of clouds: to test a controller, use package soak.
//
// Package testing/synctest provides the virtual time, but does not decide which
// of several ready goroutines runs first. So a goroutine never acts on anything
// outside its process directly. It asks the scheduler to, through [Process.Call]
// or [Process.Do], and waits. The scheduler waits until every goroutine is
// blocked, does one thing, and waits again.
//
// The scheduler runs on the goroutine that calls [Sim.Run], and so does every
// function that is handed to it. Servers therefore need no locks. Unless a
// method says otherwise, call it only from such a function, or before Run.
package sim

import (
	"cmp"
	"container/heap"
	"slices"
	"sync"
	"sync/atomic"
	"testing/synctest"
	"time"
)

// A Config says how to set up a Sim. The zero value is valid.
type Config struct {
	// Seed decides every random choice.
	Seed int64
	// RealTime runs the Sim on the wall clock, outside any synctest bubble. It still
	// serves one call at a time, but not in a repeatable order.
	RealTime bool
	// OnChoice, if set, is called with the result of each random choice.
	OnChoice func(what, subject string, value int64)
	// OnStep, if set, is called before each step of the scheduler. An error from it
	// ends Run, which is how to put a limit on a program that may loop for ever.
	OnStep func() error
}

// A Sim is the clock, the scheduler and the random choices of one run.
type Sim struct {
	config Config
	// timesChosen counts the choices made so far, by the hash of what they decided and for which subject.
	timesChosen map[uint64]uint64

	start time.Time
	now   time.Duration
	// working is held by Run, except while it waits, so that Process.DoAtOnce can take its place then.
	// It guards running, which is set during Run.
	working sync.Mutex
	running bool

	tasks        taskQueue
	tasksPlanned uint64
	// waitingForStep holds the requests of Process.Do, which are served before any task.
	waitingForStep []request
	callsInFlight  int
	stopped        atomic.Bool

	// mu guards submitted, to which the goroutines of processes add.
	mu        sync.Mutex
	submitted []request
	// wake interrupts the scheduler's sleep when a request has been submitted.
	wake chan struct{}
}

// A request is something that a goroutine of a process has asked the scheduler to do.
type request struct {
	process *Process
	// key orders the requests that one process submits at the same instant.
	key string
	// needsOwnStep is set if do may wake the goroutine, which must then block again before anything else is done.
	// Otherwise do only plans a task, and runs as soon as the request is collected.
	needsOwnStep bool
	do           func()
}

// New returns a Sim. Unless the Config asks for real time, call it inside
// synctest.Test, whose clock it then uses.
func New(config Config) *Sim {
	s := &Sim{
		config:      config,
		timesChosen: map[uint64]uint64{},
		wake:        make(chan struct{}, 1),
	}
	if !config.RealTime {
		// Every bubble starts on a whole second. Timestamps that are rounded to seconds
		// would then be equal more often than in life, so the run starts a little later.
		time.Sleep(time.Duration(s.Pick("start", "", int(time.Second))))
	}
	s.start = time.Now()
	return s
}

// Now returns the time from the start of the run to the current step.
func (s *Sim) Now() time.Duration { return s.now }

// Busy reports whether a live process is waiting for the reply to a call, background calls aside, or
// a call that outlives its process has yet to take effect.
func (s *Sim) Busy() bool { return s.callsInFlight > 0 }

// After has the scheduler call do when d has passed.
func (s *Sim) After(d time.Duration, do func()) { s.plan(&task{at: s.now + d, do: do}) }

// Stop makes Run return after its current step or wait. Any goroutine may call it.
func (s *Sim) Stop() { s.stopped.Store(true) }

// Run is the scheduler. It returns nil once Stop has been called, or else the error from Config.OnStep.
func (s *Sim) Run() error {
	s.working.Lock()
	s.running = true
	defer func() {
		s.running = false
		s.working.Unlock()
	}()
	timer := time.NewTimer(time.Hour)
	defer timer.Stop()
	for !s.stopped.Load() {
		if s.config.OnStep != nil {
			if err := s.config.OnStep(); err != nil {
				return err
			}
		}
		s.step(timer)
	}
	return nil
}

// step waits until every goroutine is blocked, and then does one thing. If
// nothing is due, it sleeps on the timer until something is.
func (s *Sim) step(timer *time.Timer) {
	s.waitUntilIdle()
	s.now = time.Since(s.start)
	s.collectRequests()
	switch {
	case len(s.waitingForStep) > 0:
		next := s.waitingForStep[0]
		s.waitingForStep = slices.Delete(s.waitingForStep, 0, 1)
		next.process.runOrHold(next.do)
	case len(s.tasks) == 0:
		s.sleep(nil)
	case s.tasks[0].at <= s.now:
		next := heap.Pop(&s.tasks).(*task)
		next.process.runOrHold(next.do)
	default:
		timer.Reset(s.tasks[0].at - s.now)
		s.sleep(timer.C)
	}
}

// sleep waits for a request, or for an alarm, which may be nil.
func (s *Sim) sleep(alarm <-chan time.Time) {
	s.working.Unlock()
	defer s.working.Lock()
	select {
	case <-alarm:
	case <-s.wake:
	}
}

// waitUntilIdle returns once every other goroutine is blocked. In real time it returns at once.
func (s *Sim) waitUntilIdle() {
	if s.config.RealTime {
		return
	}
	if s.running {
		s.working.Unlock()
		defer s.working.Lock()
	}
	synctest.Wait()
}

// plan adds a task to the queue.
func (s *Sim) plan(t *task) {
	s.tasksPlanned++
	t.sequence = s.tasksPlanned
	heap.Push(&s.tasks, t)
}

// submit leaves a request for the scheduler, and wakes the scheduler if it is
// asleep. It does not wait for the request to be served. Any goroutine may call it.
func (s *Sim) submit(r request) {
	s.mu.Lock()
	s.submitted = append(s.submitted, r)
	s.mu.Unlock()
	s.wakeUp()
}

// wakeUp ends the scheduler's sleep. Any goroutine may call it.
func (s *Sim) wakeUp() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// collectRequests takes in the requests that were submitted since the last step.
// It sorts them, so that it does not matter which goroutine happened to run first.
func (s *Sim) collectRequests() {
	select {
	case <-s.wake:
	default:
	}
	s.mu.Lock()
	requests := s.submitted
	s.submitted = nil
	s.mu.Unlock()

	slices.SortStableFunc(requests, compareRequests)
	alreadyWaiting := len(s.waitingForStep)
	for _, r := range requests {
		if r.needsOwnStep {
			s.waitingForStep = append(s.waitingForStep, r)
		} else {
			r.process.runOrHold(r.do)
		}
	}
	if len(s.waitingForStep) > alreadyWaiting {
		slices.SortStableFunc(s.waitingForStep, compareRequests)
	}
}

// compareRequests orders requests by the name of their process, and then by key.
func compareRequests(a, b request) int {
	return cmp.Or(cmp.Compare(a.process.name, b.process.name), cmp.Compare(a.key, b.key))
}
