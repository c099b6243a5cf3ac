// Package shrink cuts a failing iteration down to the fewest faults and objects,
// and the shortest time, that still show its finding. Every step is a change to
// the scenario, so what is left is an ordinary scenario.
package shrink

import (
	"slices"
	"time"

	"github.com/soaksim/soaksim/internal/worker"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

// A Goal returns the violation that shrinking is to keep, or nil if an outcome does not have it.
type Goal func(*worker.Outcome) *result.Violation

// A Failure is a play that is to be shrunk.
type Failure struct {
	Spec scenarios.Spec
	// Outcome is what it gave, which shows the Goal. It need not have the history.
	Outcome worker.Outcome
	Goal    Goal
}

// A shrinker tries one change after another, and keeps each under which the finding still shows.
type shrinker struct {
	goal Goal
	play Play
	// softens is set if a fault may give way to one of another kind.
	softens bool
	// screens is set while plays are screened, and needsHistory while a later step reads the best one's history.
	screens, needsHistory bool

	// best is the smallest spec so far that shows the finding, and outcome what it gave.
	best    scenarios.Spec
	outcome worker.Outcome
	// reproduced is set once the finding has shown in a play of the shrinker's own.
	reproduced bool

	// plays and events count the work done, against maxPlays and maxEvents.
	plays, events int
	// problem is what stopped a play, and the shrinking with it.
	problem *result.Problem
}

// Shrink returns the smallest spec that it found, and its outcome, with the history. reproduced is
// false if the failure does not show again. If that is because a play of it met a problem,
// such as a freeze, the outcome has that.
func Shrink(f Failure, play Play) (small scenarios.Spec, out worker.Outcome, reproduced bool) {
	return shrinkAndConfirm(f, shrinker{play: play})
}

// ToMildest is like Shrink, and also puts a milder fault in the place of each that it can, so that
// what is left shows the least that has to go wrong.
func ToMildest(f Failure, play Play) (small scenarios.Spec, out worker.Outcome, reproduced bool) {
	return shrinkAndConfirm(f, shrinker{play: play, softens: true})
}

// Reproduce is Shrink without any change to the spec.
func Reproduce(f Failure, play Play) (same scenarios.Spec, out worker.Outcome, reproduced bool) {
	s := shrinker{goal: f.Goal, play: play, best: f.Spec, outcome: f.Outcome}
	return s.result(f, s.confirm())
}

// shrinkAndConfirm shrinks with screened plays. If what is left then does not show the finding in a whole play, it
// starts again with whole plays. Those all have their history, so even a failure that seldom repeats gets its story.
func shrinkAndConfirm(f Failure, fresh shrinker) (small scenarios.Spec, out worker.Outcome, reproduced bool) {
	fresh.goal, fresh.best, fresh.outcome = f.Goal, f.Spec, f.Outcome
	s := fresh
	s.screens = true
	reproduced = s.shrink()
	if !reproduced && s.reproduced && s.problem == nil {
		s = fresh
		reproduced = s.shrink()
	}
	return s.result(f, reproduced)
}

func (s *shrinker) result(f Failure, reproduced bool) (scenarios.Spec, worker.Outcome, bool) {
	if !reproduced {
		return f.Spec, worker.Outcome{Problem: s.problem}, false
	}
	return s.best, s.outcome, true
}

// longIteration is the number of events from which a play takes longer than several short ones together.
const longIteration = 1000

// shrink takes every step, and reports whether what is left shows the finding.
func (s *shrinker) shrink() bool {
	s.needsHistory = true
	// A long iteration is played again only if nothing shorter will do.
	if s.outcome.Events < longIteration && !s.reproduce() {
		return false
	}
	s.tryFewCopies()
	s.shorten()
	if !s.reproduced && !s.reproduce() {
		return false
	}
	if s.hasSeveralSets() && s.isolate() {
		s.needsHistory = false
		s.shorten()
	} else {
		s.try(PinChoices(s.best, s.outcome.History))
	}
	if s.hasSeveralSets() {
		s.dropFaults()
		s.dropObjects()
	}

	s.needsHistory = false
	s.tryEachFaultAlone()
	s.dropFaults()
	if s.softens {
		s.softenFaults()
	}
	s.simplify()
	s.shorten()
	s.dropFaults()
	isComplete := !s.outcome.CutShort && len(s.outcome.History.Events) > 0
	return isComplete || s.confirm()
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
func (s *shrinker) shorten() { s.shortenWith(s.best.Workload.Objects) }

// manyCopies is the least number of copies at which a play of just one costs little in comparison.
const manyCopies = 5

// tryFewCopies tries the first of many copies of the objects, which often fails like any other, and then the first 4, 16 and so on.
func (s *shrinker) tryFewCopies() {
	if s.best.Workload.Objects >= manyCopies {
		s.shortenWith(1)
	}
	for objects := 4; 4*objects <= s.best.Workload.Objects; objects *= 4 {
		s.tryChange(func(c *scenarios.Spec) { c.Workload.Objects = objects })
	}
}

func (s *shrinker) shortenWith(objects int) {
	for _, d := range append(slices.Clone(roundDurations), s.best.Duration) {
		spec := s.best
		spec.Duration, spec.Workload.Objects = d, objects
		if d <= s.best.Duration && s.try(spec) {
			return
		}
	}
}
