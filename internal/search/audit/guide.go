package audit

import (
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/fault"
	"github.com/soaksim/soaksim/internal/search/outline"
	"github.com/soaksim/soaksim/internal/search/shrink"
	"github.com/soaksim/soaksim/scenarios"
)

// A guide keeps the plays that have reached something new, so that the swarm can go on from there. A bug that
// needs three events is then found one event at a time.
type guide struct {
	seen map[uint32]bool
	kept []keptPlay
	// blind is set to keep nothing, which shows what guidance is worth.
	blind bool
}

// A keptPlay is one that leaves nothing to chance, and so reaches its new sight again.
type keptPlay struct {
	spec  scenarios.Spec
	steps []outline.Step
	// newAt is when it reached that sight.
	newAt time.Duration
	// varied counts the plays that have been made from it.
	varied int
}

func newGuide() *guide { return &guide{seen: map[uint32]bool{}} }

func (g *guide) clone() *guide {
	return &guide{seen: maps.Clone(g.seen), kept: slices.Clone(g.kept), blind: g.blind}
}

// consider keeps a play if it did no harm, and reached something new while a fault could still follow.
func (g *guide) consider(p judgedPlay) {
	if !p.harmless || g.blind || len(p.Outline.Steps) == 0 {
		return
	}
	newAt := time.Duration(-1)
	for _, sight := range p.Outline.Sights {
		if !g.seen[sight.ID] && sight.At < p.Spec.Duration {
			g.seen[sight.ID] = true
			if newAt < 0 {
				newAt = sight.At
			}
		}
	}
	if newAt >= 0 {
		spec := shrink.PinChoices(p.Spec, history.History{Events: p.Outline.Firings})
		g.kept = append(g.kept, keptPlay{spec: spec, steps: p.Outline.Steps, newAt: newAt})
	}
}

// pick returns a kept play, and prefers those that have been varied least.
func (g *guide) pick(r *rand.Rand) keptPlay {
	best := &g.kept[r.IntN(len(g.kept))]
	for range 2 {
		if other := &g.kept[r.IntN(len(g.kept))]; other.varied < best.varied {
			best = other
		}
	}
	best.varied++
	return *best
}

// vary returns a kept play with one choice changed. Mostly that is one more fault, at or soon after what was new in it.
func (d dice) vary(kept keptPlay) scenarios.Spec {
	spec := kept.spec
	switch roll := d.Float64(); {
	case roll < 0.7:
		step := d.stepFrom(kept)
		spec = withFaultAt(spec, d.faultAt(step), step)
		spec.Duration = max(spec.Duration, (step.At + aftermath).Truncate(time.Second))
	case roll < 0.85:
		with(d.faultAtMoment(spec.Duration))(&spec)
	case roll < 0.95:
		d.lag(oneOf(d, fault.Lags()...))(&spec)
	default:
		spec.Seed = d.seed()
	}
	return spec
}

// stepFrom draws one of the steps from a kept play's new sight on, and prefers the near ones and those of a low rank.
func (d dice) stepFrom(kept keptPlay) outline.Step {
	from := slices.IndexFunc(kept.steps, func(step outline.Step) bool { return step.At >= kept.newAt })
	if from < 0 {
		from = len(kept.steps) - 1
	}
	steps := kept.steps[from:]
	return steps[d.byRank(len(steps), func(i int) int { return i/2 + rankOfStep(steps[i]) })]
}

// faultAt draws a fault for a step, and prefers those of a low rank.
func (d dice) faultAt(step outline.Step) scenarios.Fault {
	faults := d.world.faultsAt(step)
	return faults[d.byRank(len(faults), func(i int) int { return faults[i].rank })].Fault
}

// byRank draws a number below n. Each two steps up in rank halve the chance.
func (d dice) byRank(n int, rank func(i int) int) int {
	const mostHalvings = 16
	weight := func(i int) int { return 1 << max(0, mostHalvings-rank(i)/2) }
	total := 0
	for i := range n {
		total += weight(i)
	}
	left := d.IntN(total)
	for i := range n {
		left -= weight(i)
		if left < 0 {
			return i
		}
	}
	return n - 1
}
