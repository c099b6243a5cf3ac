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
	// attempts is how often the failure may fail to show again before it counts as flaky.
	attempts = 3
)

// Play plays a spec's first iteration, and returns its history too.
type Play func(scenarios.Spec) (worker.Outcome, error)

type shrinker struct {
	finding result.Finding
	play    Play
	// spec is the smallest so far that shows the finding, and out what it gave.
	spec          scenarios.Spec
	out           worker.Outcome
	plays, events int
}

// Shrink returns the smallest spec that it found, and its outcome. reproduced is
// false if the spec as given does not show the finding.
func Shrink(spec scenarios.Spec, finding result.Finding, play Play) (small scenarios.Spec, out worker.Outcome, reproduced bool) {
	s := &shrinker{finding: finding, play: play, spec: spec}
	for range attempts {
		if reproduced = s.shows(spec); reproduced {
			break
		}
	}
	if !reproduced {
		return spec, s.out, false
	}
	// Shortening first makes every later play cheap.
	s.shorten()
	s.try(pin(s.spec, s.out.History))
	if !s.isolate() {
		s.dropFaults()
		s.dropObjects()
	}
	s.loneFault()
	s.dropFaults()
	s.simplify()
	s.shorten()
	s.dropFaults()
	return s.spec, s.out, true
}

// try keeps a changed spec if it still shows the finding.
func (s *shrinker) try(spec scenarios.Spec) bool {
	return !bytes.Equal(spec.Marshal(), s.spec.Marshal()) && spec.Validate() == nil && s.shows(spec)
}

func (s *shrinker) shows(spec scenarios.Spec) bool {
	if s.plays >= maxPlays || s.events >= maxEvents {
		return false
	}
	out, err := s.play(spec)
	s.plays++
	s.events += out.Events
	if err != nil || out.Problem != nil {
		// A freeze costs seconds each time, so one is enough.
		s.plays = maxPlays
		return false
	}
	// The same finding on another kind of object is another failure.
	now, before := out.Shows(s.finding), s.out.Shows(s.finding)
	if now == nil || (before != nil && now.Object.Kind != before.Object.Kind) {
		return false
	}
	s.spec, s.out = spec, out
	return true
}

// dropFaults removes ever smaller runs of faults, down to each alone.
func (s *shrinker) dropFaults() {
	for size := len(s.spec.Faults); size > 0; size /= 2 {
		for at := 0; at < len(s.spec.Faults); {
			if !s.drop(at, min(at+size, len(s.spec.Faults))) {
				at += size
			}
		}
	}
}

// drop tries without a run of faults. The retries that they caused go too, so it
// then tries with the later faults' counts taken down to match.
func (s *shrinker) drop(from, to int) bool {
	dropped, spec := s.spec.Faults[from:to], s.spec
	spec.Faults = slices.Delete(slices.Clone(spec.Faults), from, to)
	if s.try(spec) {
		return true
	}
	renumbered := false
	for i := from; i < len(spec.Faults); i++ {
		for _, gone := range dropped {
			if f := &spec.Faults[i]; f.Nth > 1 && f.Op == gone.Op && f.Object == gone.Object && (f.Sets == "" || f.Sets == gone.Sets) {
				f.Nth--
				renumbered = true
			}
		}
	}
	return renumbered && s.try(spec)
}

// loneFault tries each fault by itself, at the first call of its kind. Most failures need no more.
func (s *shrinker) loneFault() {
	for _, f := range slices.Backward(s.spec.Faults) {
		f.Nth = min(f.Nth, 1)
		if len(s.spec.Faults) < 2 || s.change(func(c *scenarios.Spec) { c.Faults = []scenarios.Fault{f} }) {
			return
		}
	}
}

func (s *shrinker) dropObjects() {
	if s.isolate() {
		return
	}
	for objects := 1; objects < s.spec.Workload.Objects; objects *= 2 {
		spec := s.spec
		spec.Workload.Objects = objects
		s.try(spec)
	}
}

var durations = []time.Duration{
	time.Second, 2 * time.Second, 5 * time.Second, 10 * time.Second, 30 * time.Second,
	time.Minute, 2 * time.Minute, 5 * time.Minute, 10 * time.Minute, 30 * time.Minute, time.Hour, 3 * time.Hour,
}

func (s *shrinker) shorten() {
	for _, d := range durations {
		if spec := s.spec; d < spec.Duration {
			spec.Duration = d
			s.try(spec)
		}
	}
}
