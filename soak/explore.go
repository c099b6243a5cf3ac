package soak

import (
	"context"
	"fmt"
	"slices"

	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/internal/search/explore"
	"github.com/soaksim/soaksim/internal/worker"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

// maxPlacements bounds the placements that are played for one spec. The rest are only counted.
const maxPlacements = 200_000

// Explore plays each spec once without its faults, and then with every placement
// of up to depth faults at the calls of the chaos phase: a crash before and after, a stop, an error, a
// lost reply, a late request, a missed read, and a user's edit, delete and replacement. A later fault goes at each call that follows the
// earlier ones, be it a call that only they bring about.
// Of the placements of several faults that lead to the same state, only the first is played.
//
// Each run of the report has an iteration for each placement that was played, the empty one first.
// Any finding but result.Halted and result.NeedlessHalt fails it, unless the spec
// tolerates that finding.
func Explore(ctx context.Context, t *Target, specs []scenarios.Spec, depth int, o Options) (*result.Report, error) {
	if depth < 1 {
		return nil, fmt.Errorf("the depth must be at least 1, not %d", depth)
	}
	s, err := newSession(t, specs, Options{Jobs: o.Jobs, NoShrink: o.NoShrink, NoSkip: o.NoSkip, Progress: o.Progress})
	if err != nil {
		return nil, err
	}
	defer s.pool.Close()
	report := &result.Report{Runs: []result.Run{}}
	for _, spec := range specs {
		if t.Applies(spec) {
			report.Runs = append(report.Runs, s.explore(ctx, spec, depth))
		}
	}
	verdict.Judge(report)
	return report, nil
}

// explore tries every placement of up to depth faults in one spec, level by level. The histories
// of one level show the calls at which the next can add a fault.
func (s *session) explore(ctx context.Context, spec scenarios.Spec, depth int) result.Run {
	spec.Faults = nil
	spec.Swarm = false
	tally := s.newTally(spec, true /* hasFaults */)
	for finding, want := range tally.run.Expect {
		// A rate among placements is not the rate that a scenario expects.
		if want != result.None {
			tally.run.Expect[finding] = result.Any
		}
	}

	tally.run.Planned = 1
	placements := [][]scenarios.Fault{nil}
	reached := map[explore.State]bool{}
	for level := 0; len(placements) > 0 && !tally.stopped; level++ {
		placements = s.exploreLevel(ctx, tally, spec, placements, reached, level < depth)
	}
	s.playControls(ctx, tally, spec)
	s.shrinkFailures(ctx, tally)
	return tally.finish()
}

// exploreLevel plays a spec once with each placement as its faults. If goDeeper is set, it
// returns the placements that have one more fault, and adds the states that they lead to to reached.
func (s *session) exploreLevel(
	ctx context.Context, tally *tally, spec scenarios.Spec, placements [][]scenarios.Fault, reached map[explore.State]bool, goDeeper bool,
) [][]scenarios.Fault {
	firstIteration := tally.run.Iterations
	s.progress.Total += len(placements)
	nthTrial := func(n int) (trial, bool) {
		if n == len(placements) {
			return trial{}, false
		}
		placed := spec
		placed.Faults = placements[n]
		job := worker.Job{Spec: s.target.withOwnSettings(placed), Seed: spec.Seed, History: goDeeper, Outline: goDeeper, Writes: goDeeper}
		return trial{iteration: firstIteration + n, spec: &placed, job: job}, true
	}
	var deeper [][]scenarios.Fault
	s.playTrials(ctx, tally, nthTrial, func(p playedTrial) {
		tally.run.Placements = append(tally.run.Placements, placementOf(p))
		if !goDeeper {
			return
		}
		menu := explore.Menu{Lag: explore.GeneralBound(spec), UsersObjects: p.Outline.UsersObjects}
		for _, next := range menu.NextFaults(p.History, p.Writes) {
			// Single faults are few, and are all played so that the report lists each.
			if reached[next.LeadsTo] && len(p.spec.Faults) > 0 && !s.options.NoSkip {
				tally.run.Skipped++
				continue
			}
			tally.run.Planned++
			if tally.run.Planned <= maxPlacements {
				reached[next.LeadsTo] = true
				deeper = append(deeper, append(slices.Clone(p.spec.Faults), next.Fault))
			}
		}
	})
	return deeper
}

// placementOf returns the report's record of a trial: its faults, and the findings that they gave.
func placementOf(p playedTrial) result.Placement {
	placed := result.Placement{Faults: []string{}, Findings: p.Findings()}
	for _, f := range p.spec.Faults {
		placed.Faults = append(placed.Faults, f.String())
	}
	return placed
}
