// Package recording wraps package sim in what every iteration needs: it writes the
// history, knows the current phase, and offers each call to the fault injector.
//
// As in package sim, a method may be called only on the scheduler's goroutine unless
// it says otherwise.
package recording

import (
	"context"
	"sync"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/scenarios"
	"github.com/soaksim/soaksim/sim"
)

// A Sim is the simulation of one iteration, together with its history.
type Sim struct {
	*sim.Sim
	// InjectFaults, if set, decides what faults do to a call that has just reached its server.
	InjectFaults func(caller *Process, call *history.Call) sim.FaultEffect
	// ObjectOf, if set, tells which object a context is working for. Any goroutine may call it.
	ObjectOf func(ctx context.Context) history.Ref
	// InBackground, if set, tells whether a call comes from a goroutine that may outlast its reconcile. Any goroutine may call it.
	InBackground func(ctx context.Context) bool
	// OnWait, if set, is called by each goroutine that is about to wait for the scheduler.
	OnWait func()

	history history.History
	phase   history.Phase
	steps   int
	// isProcess holds the name of every process that has been started.
	isProcess map[string]bool

	// mu guards labels, which holds the profiler labels for each origin, and origins, which leads back from them.
	mu      sync.Mutex
	labels  map[origin]context.Context
	origins map[goroutineLabel]origin
}

// New returns a Sim in the virtual time of the synctest bubble that the caller is in.
func New(seed int64) *Sim { return newSim(sim.Config{Seed: seed}) }

// NewRealTime returns a Sim that runs on the wall clock, outside any bubble.
func NewRealTime(seed int64) *Sim { return newSim(sim.Config{Seed: seed, RealTime: true}) }

func newSim(config sim.Config) *Sim {
	s := &Sim{isProcess: map[string]bool{}, labels: map[origin]context.Context{}, origins: map[goroutineLabel]origin{}}
	config.OnChoice = s.recordChoice
	config.OnStep = s.countStep
	s.Sim = sim.New(config)
	s.history.Seed = config.Seed
	s.history.Start = time.Now().UTC()
	return s
}

func (s *Sim) recordChoice(what, subject string, value int64) {
	s.history.Choices = append(s.history.Choices, history.Choice{What: what, Whom: subject, Value: value})
}

// Record adds an event to the history. It fills in the time, and whether a process is behind it.
func (s *Sim) Record(e history.Event) {
	e.At = s.Now()
	e.ByController = s.isProcess[e.By]
	s.history.Events = append(s.history.Events, e)
}

// History returns what has happened so far.
func (s *Sim) History() history.History { return s.history }

// EnterPhase starts a phase, and records that.
func (s *Sim) EnterPhase(phase history.Phase) {
	s.phase = phase
	s.Record(history.Event{Phase: phase})
}

// InChaos reports whether this is the chaos phase, the only one with faults and lag.
func (s *Sim) InChaos() bool { return s.phase == history.Chaos }

// Draw is sim.Sim.Draw for a range that a scenario gives.
func (s *Sim) Draw(what, subject string, r scenarios.Range) time.Duration {
	return s.Sim.Draw(what, subject, sim.Range(r))
}
