package soak

import (
	"context"
	"fmt"
	"slices"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/fault/inject"
	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/internal/search/shrink"
	"github.com/soaksim/soaksim/internal/worker"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

// maxPlacements bounds what is tried for one spec. The rest are only counted.
const maxPlacements = 200_000

// explored are the faults that Explore tries at each call.
var explored = []scenarios.Fault{
	{Kind: scenarios.Crash, When: scenarios.Before},
	{Kind: scenarios.Crash, When: scenarios.After},
	{Kind: scenarios.Error},
	{Kind: scenarios.LoseReply},
}

// Explore plays each spec once without its faults, and then with every placement
// of up to depth faults: a crash before and after, an error and a lost reply, at
// each call of the chaos phase. A later fault goes at each call that follows the
// earlier ones, be it a call that only they bring about.
//
// Each run of the report has an iteration for each placement, the empty one first.
// Any finding but the two halts fails it, unless the spec tolerates that finding.
func Explore(ctx context.Context, t *Target, specs []scenarios.Spec, depth int, o Options) (*result.Report, error) {
	if depth < 1 {
		return nil, fmt.Errorf("the depth must be at least 1, not %d", depth)
	}
	s, err := newSession(t, specs, Options{Jobs: o.Jobs, Progress: o.Progress})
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

func (s *session) explore(ctx context.Context, spec scenarios.Spec, depth int) result.Run {
	spec.Faults, spec.Swarm = nil, false
	tally := newTally(s.target, spec, true)
	for f, want := range tally.run.Expect {
		// A rate among placements is not the rate that a scenario expects.
		if want != result.None {
			tally.run.Expect[f] = result.Any
		}
	}

	tally.run.Planned = 1
	level := [][]scenarios.Fault{nil}
	for d := 0; len(level) > 0 && !tally.stopped; d++ {
		var deeper [][]scenarios.Fault
		done := tally.run.Iterations
		s.progress.Total += len(level)
		s.play(ctx, tally, func(n int) (trial, bool) {
			if n == len(level) {
				return trial{}, false
			}
			placed := spec
			placed.Faults = level[n]
			return trial{iteration: done + n, spec: &placed, job: worker.Job{Spec: s.target.resolve(placed), Seed: spec.Seed, History: d < depth}}, true
		}, func(p played) {
			tally.run.Placements = append(tally.run.Placements, placement(p))
			if d == depth {
				return
			}
			for _, f := range nextFaults(p.History) {
				if tally.run.Planned++; tally.run.Planned <= maxPlacements {
					deeper = append(deeper, append(slices.Clone(p.spec.Faults), f))
				}
			}
		})
		level = deeper
	}
	s.explain(ctx, tally)
	return tally.finish()
}

func placement(p played) result.Placement {
	placed := result.Placement{Faults: []string{}, Findings: p.Findings()}
	for _, f := range p.spec.Faults {
		placed.Faults = append(placed.Faults, f.String())
	}
	return placed
}

// nextFaults returns the faults to try at the calls that follow the last one struck.
func nextFaults(h history.History) []scenarios.Fault {
	var faults []scenarios.Fault
	var locator inject.Locator
	for _, e := range h.Events {
		if e.Phase == history.Settle {
			break
		}
		if e.Call == nil {
			continue
		}
		place := locator.Locate(e.Call)
		if len(e.Call.Struck) > 0 {
			faults = faults[:0]
			continue
		}
		for _, f := range explored {
			faults = append(faults, shrink.AtPlace(f, place))
		}
	}
	return faults
}
