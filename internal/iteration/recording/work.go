package recording

import (
	"fmt"
	"sync/atomic"
	"time"
)

const (
	// maxEvents bounds the history of one iteration.
	maxEvents = 1_000_000
	// maxSteps bounds loops that leave no trace in the history.
	maxSteps = 50 * maxEvents
	// Either of these is enough work to tell a pace by.
	sampleEvents, sampleSteps = 5_000, 100_000
)

const likelyCauses = "the controller loops without waiting, or the scenario is too large"

// Run returns one of these for an iteration that has grown too large.
var (
	ErrEventLimit = fmt.Errorf("the iteration outgrew the limit of %d events: %s", maxEvents, likelyCauses)
	ErrStepLimit  = fmt.Errorf("the iteration outgrew the limit of %d steps: %s", maxSteps, likelyCauses)
)

// Progress counts the scheduler steps of every Sim in this OS process. A watchdog reads
// it to learn whether the simulation is still moving.
var Progress atomic.Uint64

// Work is an amount of simulating. Limits are set on that and not on real time, so that they are the same on every machine.
type Work struct{ Events, Steps int }

// Work returns the work that has been done so far.
func (s *Sim) Work() Work { return Work{Events: len(s.history.Events), Steps: s.steps} }

// Since returns the work that was added to an earlier total.
func (w Work) Since(earlier Work) Work {
	return Work{Events: w.Events - earlier.Events, Steps: w.Steps - earlier.Steps}
}

// CheckPace takes the work of some virtual time, and returns an error if the whole of a longer time would exceed a
// limit at that pace. Its text is the end of a sentence. Too little work shows no pace, and gives no error.
func (w Work) CheckPace(taken, whole time.Duration) error {
	factor := float64(whole) / float64(max(taken, 1))
	switch {
	case w.Events < sampleEvents && w.Steps < sampleSteps:
		return nil
	case float64(w.Events)*factor > maxEvents:
		return fmt.Errorf("would exceed the limit of %d events in an iteration", maxEvents)
	case float64(w.Steps)*factor > maxSteps:
		return fmt.Errorf("would exceed the limit of %d steps in an iteration", maxSteps)
	}
	return nil
}

// countStep tells the watchdog of a step, or returns an error if the iteration has grown too large.
func (s *Sim) countStep() error {
	switch {
	case len(s.history.Events) > maxEvents:
		return ErrEventLimit
	case s.steps > maxSteps:
		return ErrStepLimit
	}
	s.steps++
	Progress.Add(1)
	return nil
}
