package shrink

import (
	"bytes"
	"sync"

	"github.com/soaksim/soaksim/internal/judge/verdict"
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

// A Request asks for a play of a spec's first iteration. Its other fields are those of a worker.Job.
type Request struct {
	Spec              scenarios.Spec
	History, Screened bool
}

// Play answers a request.
type Play func(Request) (worker.Outcome, error)

// Shared returns a Play that makes each screened play only once, for shrinkers that run side by side. The findings of
// one iteration, such as a leak and its duplicate, mostly shrink in the same way. Its outcomes must not be changed.
func Shared(play Play) Play {
	type key struct {
		spec    string
		history bool
	}
	var plays sync.Map
	return func(r Request) (worker.Outcome, error) {
		if !r.Screened {
			return play(r)
		}
		once, _ := plays.LoadOrStore(key{string(r.Spec.Marshal()), r.History}, sync.OnceValues(func() (worker.Outcome, error) { return play(r) }))
		return once.(func() (worker.Outcome, error))()
	}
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
	request := Request{Spec: spec, History: s.needsHistory || !s.screens, Screened: s.screens}
	kept, cutShort := s.keepIfShown(request)
	if !kept && cutShort && s.mayComeLate() {
		request.Screened = false
		kept, _ = s.keepIfShown(request)
	}
	return kept
}

// mayComeLate reports whether the finding could be one that arises only in the part of a wait that screening leaves out.
// A leak and a halt are there by then.
func (s *shrinker) mayComeLate() bool {
	finding := s.goal(&s.outcome).Finding
	return finding != result.Leak && !verdict.IsHalt(finding)
}

// reproduce plays the failure as it was found, and reports whether that shows the finding.
func (s *shrinker) reproduce() bool {
	s.problem = nil
	return s.playAndKeep(s.best) || (s.problem == nil && s.confirm())
}

// confirm plays the best spec whole, for its history, and reports whether that shows the finding.
func (s *shrinker) confirm() bool {
	// A problem in a play that was only tried is none of the failure's.
	s.problem = nil
	for attempt := 0; attempt < attemptsToReproduce && s.problem == nil; attempt++ {
		if kept, _ := s.keepIfShown(Request{Spec: s.best, History: true}); kept {
			return true
		}
	}
	return false
}

// keepIfShown makes one play, and keeps it as the best if it shows the finding.
func (s *shrinker) keepIfShown(r Request) (kept, cutShort bool) {
	out, err := s.play(r)
	s.plays++
	s.events += out.Events
	if err != nil || out.Problem != nil {
		// A freeze costs seconds each time, so one is enough.
		s.plays = maxPlays
		s.problem = out.Problem
		return false, false
	}
	// The same finding on another kind of object is another failure.
	if now := s.goal(&out); now == nil || now.Object.Kind != s.goal(&s.outcome).Object.Kind {
		return false, out.CutShort
	}
	s.best, s.outcome, s.reproduced = r.Spec, out, true
	return true, out.CutShort
}
