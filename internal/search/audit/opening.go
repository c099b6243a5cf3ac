package audit

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/result"
)

// likelyRank is the highest rank of the plays that go ahead of all others, whatever they need.
const likelyRank = 3

// An opening is the systematic half of the search, and what it has taught.
type opening struct {
	world *world
	known *knownCauses
	guide *guide
	// played counts its plays, and limit is the most that it may make.
	played, limit int
	// harmless holds the plays with one fault that did no harm, to which a second can be added.
	harmless []judgedPlay
	// usualCalls holds the class of each call that is made with no fault.
	usualCalls map[uint32]bool
}

// playOpening plays the stages up to that of single faults. It returns nil if the search cannot go on from there.
func (s *search) playOpening(ctx context.Context) *opening {
	o := s.playWithNoFault(ctx)
	if o == nil {
		return nil
	}
	bases := s.world.bases()
	plays := s.world.conditions()
	var basePlays []play
	for _, b := range bases {
		p := s.world.newPlay(b.spec, 0)
		// What a lag brings about may need less than that, which only the plays between can show.
		p.scouts = p.stage == stageSingles
		basePlays = append(basePlays, p)
	}
	first := o.played
	for _, p := range s.playPlanned(ctx, o, basePlays) {
		if again := basePlays[p.Number-first]; again.scouts && !p.harmless {
			again.scouts, again.rank = false, -1
			plays = append(plays, again)
		}
		plays = append(plays, o.placeFaults(bases[p.Number-first], p)...)
	}
	for _, p := range s.playPlanned(ctx, o, s.choose(o, plays)) {
		if p.harmless {
			o.harmless = append(o.harmless, p)
		}
	}
	return o
}

// playWithNoFault makes the first play, and learns from it how the target behaves. It returns nil if nothing works.
func (s *search) playWithNoFault(ctx context.Context) *opening {
	o := &opening{world: &s.world, known: &knownCauses{}, guide: newGuide(), limit: math.MaxInt, usualCalls: map[uint32]bool{}}
	if s.Budget > 0 {
		o.limit = max(1, s.Budget*openingPercent/100)
	}
	s.stage(stageNoFault).Possible++
	p := <-s.start(ctx, 0, play{stage: stageNoFault, spec: s.world.perfect()}, false /* screened */)
	o.played++
	switch {
	case p == nil:
		return nil
	case !s.count(p):
		s.stopped = "the play with no fault could not be judged"
		return nil
	case p.Creates == 0:
		s.stopped = verdict.NothingCreatedReason(&result.Run{Reconciles: p.Reconciles, Complaint: p.Complaint}) +
			". Check that Setup adds the controller, that the fixtures give it its credentials, and that the description has its hosts and routes"
		return nil
	}
	s.world.learn(p.Outline)
	s.coverage = newCoverage(p.Kinds, s.world.possibleCircumstances())
	s.explain(ctx, o.known, p)
	o.guide.consider(judgedPlay{Played: *p, harmless: true})
	if !slices.ContainsFunc(p.Kinds, func(k result.KindCount) bool { return k.Ready > 0 }) {
		s.stopped = "no object becomes ready even with no fault, so no fault was tried"
		return nil
	}
	return o
}

// choose returns the plays that the opening has room for, with the likely ones first. Among those, and among the rest,
// what needs less goes first, so that a failure is put down to the least that brings it about.
func (s *search) choose(o *opening, plays []play) []play {
	slices.SortStableFunc(plays, func(a, b play) int { return cmp.Compare(a.rank, b.rank) })
	room := min(len(plays), o.limit-o.played)
	for _, left := range plays[room:] {
		s.stage(left.stage).Possible++
	}
	plays = plays[:room]
	order := func(p play) []int {
		return []int{min(max(p.rank-likelyRank, 0), 1), verdict.RankOf(needOf(declaredIn(p.spec)))}
	}
	slices.SortStableFunc(plays, func(a, b play) int { return slices.Compare(order(a), order(b)) })
	return plays
}

// playPlanned plays the first of some plays, as many as the opening has room for.
func (s *search) playPlanned(ctx context.Context, o *opening, plays []play) []judgedPlay {
	for _, p := range plays {
		s.stage(p.stage).Possible++
	}
	plays = plays[:min(len(plays), o.limit-o.played)]
	judged := s.playAll(ctx, o.known, o.played, plays)
	o.played += len(plays)
	for _, p := range judged {
		o.guide.consider(p)
	}
	return judged
}
