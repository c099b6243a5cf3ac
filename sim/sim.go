// Package sim provides virtual time, seeded choices, processes and the scheduler
// that puts their calls in one order. It knows no Kubernetes and no cloud.
//
// synctest gives virtual time but does not order goroutines. So whatever a
// process does to the outside parks first. The scheduler waits until every
// goroutine is blocked, does one thing, and waits again. Servers therefore run
// only on the scheduler's goroutine and need no locks. Unless a method says
// otherwise, only that goroutine may call it.
package sim

import (
	"cmp"
	"container/heap"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing/synctest"
	"time"

	"github.com/soaksim/soaksim/history"
)

// MaxEvents bounds the history of one iteration.
const MaxEvents = 1_000_000

// maxSteps bounds loops that leave no trace in the history.
const maxSteps = 50 * MaxEvents

// ErrLimit is what Run returns for an iteration that outgrows MaxEvents.
var ErrLimit = fmt.Errorf("the iteration outgrew the limit of %d events: the controller loops without waiting, or the scenario is too large", MaxEvents)

// Progress counts the steps of every Sim in this OS process, for a watchdog.
var Progress atomic.Uint64

// A Sim is the clock, the scheduler and the history of one iteration.
type Sim struct {
	*Source
	// Strike, if set, decides what faults do to a call that has just arrived.
	Strike func(p *Process, call *history.Call) Blow
	// Subject, if set, tells which object a context is working for. Any goroutine calls it.
	Subject func(ctx context.Context) history.Ref
	// OnPark, if set, is called by each goroutine that is about to wait for the scheduler.
	OnPark func()

	history history.History
	phase   history.Phase
	quiesce func()
	now     time.Duration
	agenda  agenda
	seq     uint64
	turns   []arrival
	calls   int
	stopped atomic.Bool

	mu       sync.Mutex
	arrivals []arrival
	wake     chan struct{}
	byLabel  map[label]*Process
}

// An arrival is a goroutine that has parked.
type arrival struct {
	owner *Process
	key   string
	// turn marks a wait that takes no time and no choice. Turns come before all else.
	turn bool
	do   func()
}

// New returns a Sim for the synctest bubble that the caller is in.
func New(seed int64) *Sim {
	source := NewSource(seed)
	// Whole-second stamps would tie unrealistically if every iteration began on the second.
	time.Sleep(time.Duration(source.Pick("start", "", int(time.Second))))
	return newSim(seed, source, synctest.Wait)
}

// NewRealTime returns a Sim that runs on the wall clock, outside any bubble. It
// still serves one call at a time, but in no repeatable order.
func NewRealTime(seed int64) *Sim {
	return newSim(seed, NewSource(seed), func() {})
}

func newSim(seed int64, source *Source, quiesce func()) *Sim {
	return &Sim{
		Source:  source,
		history: history.History{Seed: seed, Start: time.Now()},
		quiesce: quiesce,
		wake:    make(chan struct{}, 1),
		byLabel: map[label]*Process{},
	}
}

// Now returns the time since the start, as of the current step.
func (s *Sim) Now() time.Duration { return s.now }

// Record adds an event to the history, at the current time.
func (s *Sim) Record(e history.Event) {
	e.At = s.now
	s.history.Events = append(s.history.Events, e)
}

// History returns what has happened so far.
func (s *Sim) History() history.History {
	h := s.history
	h.Start = h.Start.UTC()
	h.Choices = s.choices
	return h
}

// Enter starts a phase.
func (s *Sim) Enter(p history.Phase) {
	s.phase = p
	s.Record(history.Event{Phase: p})
}

// Chaos reports whether faults and lag are in force.
func (s *Sim) Chaos() bool { return s.phase == history.Chaos }

// Busy reports whether a call is in flight.
func (s *Sim) Busy() bool { return s.calls > 0 }

// After plans do for d from now.
func (s *Sim) After(d time.Duration, do func()) { s.plan(&task{at: s.now + d, do: do}) }

// Stop makes Run return after its current step or wait. Any goroutine may call it.
func (s *Sim) Stop() { s.stopped.Store(true) }

// Run schedules until Stop is called.
func (s *Sim) Run() error {
	timer := time.NewTimer(time.Hour)
	defer timer.Stop()
	for steps := 0; !s.stopped.Load(); steps++ {
		if len(s.history.Events) > MaxEvents || steps > maxSteps {
			return ErrLimit
		}
		Progress.Add(1)
		s.quiesce()
		s.now = time.Since(s.history.Start)
		s.admit()
		switch {
		case len(s.turns) > 0:
			turn := s.turns[0]
			s.turns = slices.Delete(s.turns, 0, 1)
			turn.owner.run(turn.do)
		case len(s.agenda) == 0:
			<-s.wake
		case s.agenda[0].at <= s.now:
			t := heap.Pop(&s.agenda).(*task)
			t.owner.run(t.do)
		default:
			timer.Reset(s.agenda[0].at - s.now)
			select {
			case <-timer.C:
			case <-s.wake:
			}
		}
	}
	return nil
}

func (s *Sim) plan(t *task) {
	s.seq++
	t.seq = s.seq
	heap.Push(&s.agenda, t)
}

// park hands a goroutine's wish to the scheduler. Any goroutine may call it.
func (s *Sim) park(a arrival) {
	if s.OnPark != nil {
		s.OnPark()
	}
	s.mu.Lock()
	s.arrivals = append(s.arrivals, a)
	s.mu.Unlock()
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// admit takes in the goroutines that parked since the last step, in an order
// that does not depend on which of them ran first.
func (s *Sim) admit() {
	select {
	case <-s.wake:
	default:
	}
	s.mu.Lock()
	arrivals := s.arrivals
	s.arrivals = nil
	s.mu.Unlock()

	slices.SortStableFunc(arrivals, compareArrivals)
	waiting := len(s.turns)
	for _, a := range arrivals {
		if a.turn {
			s.turns = append(s.turns, a)
		} else {
			a.owner.run(a.do)
		}
	}
	if len(s.turns) > waiting {
		slices.SortStableFunc(s.turns, compareArrivals)
	}
}

func compareArrivals(a, b arrival) int {
	return cmp.Or(cmp.Compare(a.owner.name, b.owner.name), cmp.Compare(a.key, b.key))
}
