package audit

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/soaksim/soaksim/internal/search/explore"
	"github.com/soaksim/soaksim/internal/search/outline"
	"github.com/soaksim/soaksim/scenarios"
)

// A pair is a play of the opening with a second fault, at one of its steps. There can be a million, so it
// only points to those.
type pair struct {
	first  *judgedPlay
	step   *outline.Step
	second *scenarios.Fault
	rank   int
}

// planPairs returns each fault at each call that follows a harmless first fault, the most promising first. Those are
// the calls that come soonest, and those that only the first fault brings about.
func (o *opening) planPairs() []pair {
	var pairs []pair
	// The faults at a step depend only on its call and its object.
	menus := map[uint32][]rankedFault{}
	for i := range o.harmless {
		first := &o.harmless[i]
		if len(first.Spec.Faults) > 0 && len(first.Outline.Firings) == 0 {
			continue
		}
		since, distance := lastFiring(first.Outline), 0
		for j := range first.Outline.Steps {
			step := &first.Outline.Steps[j]
			if step.At < since || step.Repeat > 0 {
				continue
			}
			rank := first.rank + rankOfStep(*step) + min(distance/2, 3)
			if o.usualCalls[step.Class] && !step.Struck {
				rank++
			}
			distance++
			if menus[step.Class] == nil {
				menus[step.Class] = o.world.faultsAt(*step)
			}
			for k, second := range menus[step.Class] {
				if !step.Struck || canStrikeTogether(first.Spec.Faults[len(first.Spec.Faults)-1], second.Fault) {
					pairs = append(pairs, pair{first: first, step: step, second: &menus[step.Class][k].Fault, rank: rank + second.rank})
				}
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(a.rank, b.rank) })
	return pairs
}

// canStrikeTogether reports whether a second fault is tried at the very call of the first: a user may act while a call fails.
func canStrikeTogether(first, second scenarios.Fault) bool {
	return explore.IsUserAction(second) && !explore.IsUserAction(first)
}

// lastFiring returns when the last fault of a play fired, or 0.
func lastFiring(o outline.Outline) time.Duration {
	if len(o.Firings) == 0 {
		return 0
	}
	return o.Firings[len(o.Firings)-1].At
}

// playPairs plays a round of pairs.
func (s *search) playPairs(ctx context.Context, known *knownCauses, first int, pairs []pair) {
	plays := make([]play, len(pairs))
	for i, p := range pairs {
		plays[i] = play{stage: stagePairs, spec: s.world.keepWithinBounds(withFaultAt(p.first.Spec, *p.second, *p.step))}
	}
	s.playAll(ctx, known, first, plays)
}
