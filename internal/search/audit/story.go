package audit

import (
	"context"
	"slices"

	"github.com/soaksim/soaksim/internal/search/outline"
	"github.com/soaksim/soaksim/internal/search/shrink"
	"github.com/soaksim/soaksim/internal/worker"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

// A story is a failing play, cut down to what one symptom takes.
type story struct {
	spec        scenarios.Spec
	outcome     worker.Outcome
	occurrences []occurrence
	// symptoms has the gravest first.
	symptoms []symptom
	flaky    bool
}

// shorten returns the shortest story of a symptom. If the search is interrupted, that is the play as it was found.
func (s *search) shorten(ctx context.Context, p *Played, found symptom) story {
	goal := func(out *worker.Outcome) *result.Violation { return s.violationOf(out, found) }
	replay := func(r shrink.Request) (worker.Outcome, error) { return s.Replay(ctx, r) }
	spec, out, reproduced := shrink.ToMildest(shrink.Failure{Spec: p.Spec, Outcome: p.Outcome, Goal: goal}, replay)
	if !reproduced {
		out = p.Outcome
	} else if plainer, isRace := s.findRace(ctx, spec, found); isRace {
		if raceSpec, raceOut, again := shrink.ToMildest(shrink.Failure{Spec: plainer, Outcome: out, Goal: goal}, replay); again {
			spec, out = raceSpec, raceOut
		}
	}
	occurrences := occurrencesIn(spec, out.Outline)
	return story{spec: spec, outcome: out, occurrences: occurrences, symptoms: s.symptomsOf(&out, occurrences), flaky: !reproduced && ctx.Err() == nil}
}

// findRace looks for a play with less in it that shows a story's symptom under another seed. Where a controller has a race, any fault may
// happen to move a call into it, and would be blamed. Such a story does not survive a change of its seed, which is tried first.
func (s *search) findRace(ctx context.Context, spec scenarios.Spec, found symptom) (plainer scenarios.Spec, isRace bool) {
	const seedsToConfirm, seedsWithNothing, seedsWithoutFaults = 2, 24, 8
	// withSeed returns the play under the first of some seeds at which showing the symptom is as wanted.
	withSeed := func(spec scenarios.Spec, seeds int, wanted bool) (scenarios.Spec, bool) {
		for seed := range int64(seeds) {
			spec.Seed = seed + 2
			if s.shows(ctx, spec, found) == wanted {
				return spec, true
			}
		}
		return spec, false
	}
	if len(declaredIn(spec)) == 0 {
		return spec, false
	}
	if _, isFragile := withSeed(spec, seedsToConfirm, false); !isFragile {
		return spec, false
	}
	if calm, shows := withSeed(s.world.perfect(), seedsWithNothing, true); shows || len(spec.Faults) == 0 {
		return calm, shows
	}
	spec.Faults = nil
	return withSeed(spec, seedsWithoutFaults, true)
}

// shows reports whether a play has a symptom.
func (s *search) shows(ctx context.Context, spec scenarios.Spec, wanted symptom) bool {
	out, err := s.Replay(ctx, shrink.Request{Spec: spec})
	return err == nil && out.Problem == nil && s.violationOf(&out, wanted) != nil
}

// circumstancesOf returns what a story takes to show a symptom, less what goes without saying beside the rest: that
// time passes, and that an object is deleted if the trouble is with its deletion. Any restore loses what was done since
// its backup, so what else led up to that does not count.
func (short story) circumstancesOf(s symptom) []circumstance {
	all := namesOf(short.occurrences)
	if slices.Contains(all, restore) {
		return []circumstance{restore}
	}
	isOfDeletion := func(c circumstance) bool {
		return c == failedDelete || c == lostDeleteReply || c == namespaceDeletion || c == foregroundDeletion
	}
	ofDeletion := s.manner == outline.LeftBehind || s.manner == outline.Deleting || slices.ContainsFunc(all, isOfDeletion)
	rest := slices.DeleteFunc(slices.Clone(all), func(c circumstance) bool { return c == longWait || (c == deletion && ofDeletion) })
	if len(rest) == 0 {
		return all[:min(1, len(all))]
	}
	return rest
}
