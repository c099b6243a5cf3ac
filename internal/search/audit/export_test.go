package audit

import (
	"context"
	"math/rand/v2"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/search/outline"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

// Swarm makes the play with no fault, and then one round of the swarm, with or without guidance.
func Swarm(ctx context.Context, c Config, length int, guided bool) {
	s := newSearch(c)
	o := s.playWithNoFault(ctx)
	if !guided {
		o.guide = &guide{blind: true}
	}
	s.playSwarm(ctx, o.known, o.guide, o.played, length)
}

// Draw returns plays of the swarm for a target whose play with no fault has this outline. Every other one varies the one before.
func Draw(c Config, calm outline.Outline, count int) []scenarios.Spec {
	w := newWorld(c.Settings, c.Can)
	w.learn(calm)
	d := dice{Rand: rand.New(rand.NewPCG(1, 1)), world: &w, known: &knownCauses{}}
	var specs []scenarios.Spec
	for len(specs) < count {
		fresh := w.keepWithinBounds(d.fresh())
		specs = append(specs, fresh, w.keepWithinBounds(d.vary(keptPlay{spec: fresh, steps: calm.Steps})))
	}
	return specs
}

// FirstMoves returns the kinds of fault that are tried first, where the workload has made these objects.
func FirstMoves(usersObjects []history.Ref) []scenarios.FaultKind {
	w := newWorld(scenarios.New("audit"), Abilities{})
	w.learn(outline.Outline{UsersObjects: usersObjects})
	var kinds []scenarios.FaultKind
	for i := range firstMoves {
		if f, applies := (dice{Rand: rand.New(rand.NewPCG(1, 1)), world: &w}).firstMove(keptPlay{varied: i}); applies {
			kinds = append(kinds, f.Kind)
		}
	}
	return kinds
}

// NeedOf returns what a fault needs, or "" if an audit does not know it.
func NeedOf(f scenarios.Fault) result.Need {
	if c := ofFault(f, f.Op).circumstance; c.position() >= 0 {
		return needOf([]circumstance{c})
	}
	return ""
}

// Incidents returns those that the remedies link to.
func Incidents() []result.Incident {
	var all []result.Incident
	for _, r := range remedies {
		if r.incident != (result.Incident{}) {
			all = append(all, r.incident)
		}
	}
	return all
}

// HarmsWithoutRemedy returns the titles of the harms for which there is no remedy in some circumstance.
func HarmsWithoutRemedy() []string {
	var lacking []string
	for h, predicate := range predicates {
		if remedyFor(symptom{finding: h.finding, manner: h.manner}, []circumstance{noFault}).harms == nil {
			lacking = append(lacking, predicate)
		}
	}
	return lacking
}
