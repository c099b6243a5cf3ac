// Package audit searches for what can go wrong with a controller, with no scenario to say where to look.
//
// The search has two halves. The opening is systematic: no fault, then users and restarts, then single
// faults. It does not depend on the seed, and every shard plays it, because the rest is planned from it.
// The rest is cut into rounds, of pairs of faults or of the swarm. Each round starts from what the opening
// has taught, and learns nothing from the other rounds. So rounds can go to any shard, and the causes
// depend neither on the shards nor on the number of jobs.
//
// Every play is an ordinary scenario of one iteration.
package audit

import (
	"context"
	"slices"
	"time"

	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/internal/search/shrink"
	"github.com/soaksim/soaksim/internal/worker"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

// The stages of the search, as reports name them.
const (
	stageNoFault = "no fault"
	stageUsers   = "users and restarts"
	stageSingles = "single faults"
	stagePairs   = "pairs of faults"
	stageSwarm   = "swarm"
)

const (
	// openingPercent is the most of the budget that the opening takes, and pairsPercent the most of the remainder that pairs take.
	openingPercent = 60
	pairsPercent   = 60
	// roundLength is the most plays in a round.
	roundLength = 500
)

// DefaultBudget is how many plays an audit makes, unless it is given a budget or a time.
const DefaultBudget = 10_000

// A Config says what to audit, and how to play it.
type Config struct {
	Target string
	// Settings gives the controller's settings, the cloud's features and bounds, and the seed.
	Settings scenarios.Spec
	Can      Abilities
	// Budget is the most plays of the search, and Deadline the time after which none begins. Either may be zero.
	Budget   int
	Deadline time.Time
	Shard    result.Shard
	// Jobs is how many plays can run at once.
	Jobs int
	// Play plays the play of this number, and Replay one that serves to explain a failure. Both return its
	// outline. They are called from many goroutines, and fail only if the context ends.
	Play   func(ctx context.Context, number int, r shrink.Request) (worker.Outcome, error)
	Replay func(ctx context.Context, r shrink.Request) (worker.Outcome, error)
	// OnPlayed is called for each play of the search, in order, and OnCause for each cause when it is first found.
	OnPlayed func(Played)
	OnCause  func(result.Cause)
}

// Abilities say which faults and conditions a target can be given, of those that not every target can.
type Abilities struct {
	Pages, Operations, Namespaces, Clock bool
	// Immediate is set if no create or delete can take time, or fail later.
	Immediate bool
	// ClearableHalts is set if the controller halts, and a person can record an ID and release the object.
	ClearableHalts bool
	// IDAnnotations are the annotations in which objects keep their IDs.
	IDAnnotations []string
}

// A Played is a play of the search, and what came of it.
type Played struct {
	Number int
	Stage  string
	Spec   scenarios.Spec
	worker.Outcome
	// Counts is false for a play of the opening that another shard counts.
	Counts bool
}

// A search is the state of one audit.
type search struct {
	Config
	world    world
	stages   []result.Stage
	coverage coverage
	// found holds the causes of the opening and of all rounds so far, one for each ID.
	found []*cause
	// freezes counts the plays that hung or ran into a limit, and stopped says why the search cannot go on.
	freezes int
	stopped string
}

// Search audits a target. If the context ends, it returns what it has found so far.
func Search(ctx context.Context, c Config) (result.Audit, []result.Cause) {
	s := newSearch(c)
	if o := s.playOpening(ctx); o != nil {
		s.playRounds(ctx, o)
	}
	causes := []result.Cause{}
	for _, found := range s.found {
		found.report.LagFrom = s.findLeastLag(ctx, found)
		causes = append(causes, found.report)
	}
	return result.Audit{Budget: c.Budget, Stages: s.stages, Coverage: s.coverage.cells, Stopped: s.stopped}, verdict.JoinCauses(causes)
}

func newSearch(c Config) *search {
	s := &search{Config: c, world: newWorld(c.Settings, c.Can)}
	for _, name := range []string{stageNoFault, stageUsers, stageSingles, stagePairs, stageSwarm} {
		s.stages = append(s.stages, result.Stage{Name: name})
	}
	return s
}

func (s *search) stage(name string) *result.Stage {
	return &s.stages[slices.IndexFunc(s.stages, func(stage result.Stage) bool { return stage.Name == name })]
}

// goesOn reports whether another play may begin.
func (s *search) goesOn(ctx context.Context) bool {
	return ctx.Err() == nil && s.stopped == "" && (s.Deadline.IsZero() || time.Now().Before(s.Deadline))
}

// playRounds spends what the opening has left of the budget. Rounds of pairs and of the swarm take turns, so
// that both get some of a limited time.
func (s *search) playRounds(ctx context.Context, o *opening) {
	pairs := o.planPairs()
	s.stage(stagePairs).Possible = len(pairs)
	const endless = 1 << 30
	swarmLeft := endless
	if s.Budget > 0 {
		pairs = pairs[:min(len(pairs), (s.Budget-o.played)*pairsPercent/100)]
		swarmLeft = s.Budget - o.played - len(pairs)
	}
	first := o.played
	for round := 0; (len(pairs) > 0 || swarmLeft > 0) && s.goesOn(ctx); round++ {
		ours := round%s.Shard.Count == s.Shard.Index
		var length int
		if len(pairs) > 0 && (round%2 == 0 || swarmLeft == 0) {
			length = min(len(pairs), roundLength)
			if ours {
				s.playPairs(ctx, o.known.clone(), first, pairs[:length])
			}
			pairs = pairs[length:]
		} else {
			length = min(swarmLeft, roundLength)
			if ours {
				s.playSwarm(ctx, o.known.clone(), o.guide.clone(), first, length)
			}
			swarmLeft -= length
		}
		first += length
	}
}
