// Package shrink cuts a failing iteration down to the fewest faults and objects,
// and the shortest time, that still show its finding. Every step is a change to
// the scenario, so what is left is an ordinary scenario.
package shrink

import (
	"bytes"
	"slices"
	"time"

	"github.com/soaksim/soaksim/internal/worker"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

// The effort is bounded in work and not in time, so that the result is the same on every machine.
const (
	maxPlays  = 300
	maxEvents = 1_000_000
	// attemptsToReproduce is how many plays the failure gets to show again before it counts as flaky.
	attemptsToReproduce = 3
)

// Play plays a spec's first iteration, and returns its history too.
type Play func(scenarios.Spec) (worker.Outcome, error)

// A Goal returns the violation that shrinking is to keep, or nil if an outcome does not have it.
type Goal func(*worker.Outcome) *result.Violation

// A shrinker tries one change after another, and keeps each under which the finding still shows.
type shrinker struct {
	goal Goal
	play Play
	// softens is set if a fault may give way to one of another kind.
	softens bool
	// best is the smallest spec so far that shows the finding, and outcome what it gave.
	best    scenarios.Spec
	outcome worker.Outcome
	// plays and events count the work done, against maxPlays and maxEvents.
	plays, events int
	// problem is what stopped a play, and the shrinking with it.
	problem *result.Problem
}

// Shrink returns the smallest spec that it found, and its outcome. reproduced is
// false if the spec as given does not show the finding. If that is because a play of it met a problem,
// such as a freeze, the outcome has that.
func Shrink(spec scenarios.Spec, finding result.Finding, play Play) (small scenarios.Spec, out worker.Outcome, reproduced bool) {
	s := &shrinker{goal: func(out *worker.Outcome) *result.Violation { return out.FirstViolation(finding) }, play: play}
	return s.shrink(spec)
}

// ToMildest is Shrink for any goal. It also puts a milder fault in the place of each that it can, so that
// what is left shows the least that has to go wrong.
func ToMildest(spec scenarios.Spec, goal Goal, play Play) (small scenarios.Spec, out worker.Outcome, reproduced bool) {
	s := &shrinker{goal: goal, play: play, softens: true}
	return s.shrink(spec)
}

func (s *shrinker) shrink(spec scenarios.Spec) (small scenarios.Spec, out worker.Outcome, reproduced bool) {
	s.best = spec
	for range attemptsToReproduce {
		reproduced = s.playAndKeep(spec)
		if reproduced {
			break
		}
	}
	if !reproduced {
		return spec, worker.Outcome{Problem: s.problem}, false
	}
	// Shortening first makes every later play cheap.
	s.shorten()
	s.try(PinChoices(s.best, s.outcome.History))
	if !s.isolate() {
		s.dropFaults()
		s.dropObjects()
	}
	s.tryEachFaultAlone()
	s.dropFaults()
	if s.softens {
		s.softenFaults()
	}
	s.simplify()
	s.shorten()
	s.dropFaults()
	return s.best, s.outcome, true
}

// try makes a changed spec the best one if it is valid and still shows the finding, and reports whether it
// did.
func (s *shrinker) try(spec scenarios.Spec) bool {
	return !bytes.Equal(spec.Marshal(), s.best.Marshal()) && spec.Validate() == nil && s.playAndKeep(spec)
}

// playAndKeep plays a spec. If that shows the finding, it makes the spec the best one and returns true.
// Once the limits of work are reached, it plays nothing.
func (s *shrinker) playAndKeep(spec scenarios.Spec) bool {
	if s.plays >= maxPlays || s.events >= maxEvents {
		return false
	}
	out, err := s.play(spec)
	s.plays++
	s.events += out.Events
	if err != nil || out.Problem != nil {
		// A freeze costs seconds each time, so one is enough.
		s.plays = maxPlays
		s.problem = out.Problem
		return false
	}
	// The same finding on another kind of object is another failure.
	now, before := s.goal(&out), s.goal(&s.outcome)
	if now == nil || (before != nil && now.Object.Kind != before.Object.Kind) {
		return false
	}
	s.best = spec
	s.outcome = out
	return true
}

// dropFaults tries to do without all the faults, then without each half of them, and so on down to each
// single one.
func (s *shrinker) dropFaults() {
	for size := len(s.best.Faults); size > 0; size /= 2 {
		for at := 0; at < len(s.best.Faults); {
			if !s.tryWithout(at, min(at+size, len(s.best.Faults))) {
				at += size
			}
		}
	}
}

// tryWithout tries to do without the faults from one index up to another. The retries that they caused go
// too, which moves later calls forward. So if that fails, it tries again with the "nth" of each later
// fault lowered to match.
func (s *shrinker) tryWithout(from, to int) bool {
	dropped := s.best.Faults[from:to]
	spec := s.best
	spec.Faults = slices.Delete(slices.Clone(spec.Faults), from, to)
	if s.try(spec) {
		return true
	}
	renumbered := false
	for i := from; i < len(spec.Faults); i++ {
		for _, gone := range dropped {
			f := &spec.Faults[i]
			countsSameCalls := f.Op == gone.Op && f.Object == gone.Object && (f.Sets == "" || f.Sets == gone.Sets)
			if countsSameCalls && f.Nth > 1 {
				f.Nth--
				renumbered = true
			}
		}
	}
	return renumbered && s.try(spec)
}

// tryEachFaultAlone tries each fault by itself, at the first call of its kind. Most failures need no more.
func (s *shrinker) tryEachFaultAlone() {
	for _, f := range slices.Backward(s.best.Faults) {
		f.Nth = min(f.Nth, 1)
		if len(s.best.Faults) < 2 || s.tryChange(func(c *scenarios.Spec) { c.Faults = []scenarios.Fault{f} }) {
			return
		}
	}
}

// dropObjects tries the failing object alone and, failing that, 1, 2, 4 and more copies of the objects.
func (s *shrinker) dropObjects() {
	if s.isolate() {
		return
	}
	for objects := 1; objects < s.best.Workload.Objects; objects *= 2 {
		spec := s.best
		spec.Workload.Objects = objects
		s.try(spec)
	}
}

// roundDurations are the lengths of the chaos phase that shorten tries.
var roundDurations = []time.Duration{
	time.Second, 2 * time.Second, 5 * time.Second, 10 * time.Second, 30 * time.Second,
	time.Minute, 2 * time.Minute, 5 * time.Minute, 10 * time.Minute, 30 * time.Minute, time.Hour, 3 * time.Hour,
}

// shorten finds the shortest of the round durations in which the finding still shows.
func (s *shrinker) shorten() {
	for _, d := range roundDurations {
		if d < s.best.Duration {
			spec := s.best
			spec.Duration = d
			s.try(spec)
		}
	}
}
