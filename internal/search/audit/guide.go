package audit

import (
	"maps"
	"math/bits"
	"slices"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/search/outline"
	"github.com/soaksim/soaksim/internal/search/shrink"
	"github.com/soaksim/soaksim/scenarios"
)

// A guide keeps, for each thing that the search has seen, the simplest play that reaches it, so that the swarm can go on from
// there. A bug that needs three events is then found one event at a time.
type guide struct {
	kept []keptPlay
	// bySight holds the index in kept for each sight.
	bySight map[uint32]int
	// blind is set to keep nothing, which shows what guidance is worth.
	blind bool
}

// A keptPlay is one that leaves nothing to chance, and so reaches its sight again.
type keptPlay struct {
	sight outline.Sight
	spec  scenarios.Spec
	steps []outline.Step
	// size counts what is out of the ordinary in it.
	size int
	// varied counts the plays that have been made from it.
	varied int
}

func newGuide() *guide { return &guide{bySight: map[uint32]int{}} }

func (g *guide) clone() *guide {
	return &guide{kept: slices.Clone(g.kept), bySight: maps.Clone(g.bySight), blind: g.blind}
}

// consider keeps a play that did no harm, for each sight that it is the first or the simplest to reach while a fault could still follow.
func (g *guide) consider(p judgedPlay) {
	if !p.harmless || g.blind || len(p.Outline.Steps) == 0 {
		return
	}
	for _, sight := range p.Outline.Sights {
		if sight.At >= p.Spec.Duration {
			continue
		}
		// The faults that came later would only lead away from it again.
		firings := slices.DeleteFunc(slices.Clone(p.Outline.Firings), func(e history.Event) bool { return e.At > sight.At })
		size := len(firings) + len(ofConditions(p.Spec))
		i, seen := g.bySight[sight.ID]
		if !seen {
			i = len(g.kept)
			g.bySight[sight.ID] = i
			g.kept = append(g.kept, keptPlay{})
		}
		if !seen || size < g.kept[i].size {
			g.kept[i] = keptPlay{sight: sight, spec: shrink.PinChoices(p.Spec, history.History{Events: firings}), steps: p.Outline.Steps, size: size}
		}
	}
}

// pick returns a kept play. It prefers those that have a major sight, that take little, and that have first moves left.
func (g *guide) pick(d dice) keptPlay {
	kept := &g.kept[d.byRank(len(g.kept), func(i int) int {
		k := g.kept[i]
		rank := 2 * k.size
		if !k.sight.Major {
			rank += 10
		}
		if k.varied >= firstMoves {
			rank += 8 + 2*bits.Len(uint(k.varied/firstMoves))
		}
		return rank
	})]
	picked := *kept
	kept.varied++
	return picked
}
