package soak

import (
	"context"
	"slices"
	"time"

	"github.com/soaksim/soaksim/internal/iteration"
	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/internal/worker"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

// Options say how to run. The zero value uses every core.
type Options struct {
	// Jobs is the number of child processes that play iterations side by side.
	Jobs int
	// Shard, if set, runs only its part of each run's iterations. Only Run and Audit take it.
	Shard *result.Shard
	// For, if set, replaces the iteration counts: the runs share this much wall time. Only Run and Audit take it.
	For time.Duration
	// NoShrink reports each failure as it was found, which is quicker and gives a longer story. Only Run and Explore take it.
	NoShrink bool
	// NoSkip has Explore play every placement, even one that leads to the same state as another.
	NoSkip bool
	// Progress, if set, is called after each iteration, from one goroutine at a time.
	Progress func(Progress)
}

// Progress says how far a call has come.
type Progress struct {
	Scenario, Case string
	// Done and Total count iterations. Total is 0 where it is not known.
	Done, Total int
}

// Run runs each spec that applies to the target, and shrinks the first failure
// of each finding. An error means bad input, and that nothing was run. If the
// context ends, the report is partial.
func Run(ctx context.Context, t *Target, specs []scenarios.Spec, o Options) (*result.Report, error) {
	s, err := newSession(t, specs, o)
	if err != nil {
		return nil, err
	}
	defer s.pool.Close()

	report := &result.Report{Shard: o.Shard, Runs: []result.Run{}, NotApplicable: notApplicable(t, specs)}
	specs = slices.DeleteFunc(slices.Clone(specs), func(spec scenarios.Spec) bool { return !t.Applies(spec) })
	for _, spec := range specs {
		if o.For == 0 {
			s.progress.Total += s.iterationsOfShard(spec.Iterations)
		}
	}
	deadline := time.Now().Add(o.For)
	for i, spec := range specs {
		// Under For, each run gets an equal share of the time that is left.
		budget := time.Until(deadline) / time.Duration(len(specs)-i)
		tally := s.playRun(ctx, spec, budget)
		s.playControls(ctx, tally, spec)
		s.shrinkFailures(ctx, tally)
		report.Runs = append(report.Runs, tally.finish())
	}
	verdict.Judge(report)
	return report, nil
}

// notApplicable lists the cases that are meant for other targets, each once however many runs its matrix makes.
func notApplicable(t *Target, specs []scenarios.Spec) []result.NotApplicable {
	var skipped []result.NotApplicable
	for _, spec := range specs {
		listed := slices.ContainsFunc(skipped, func(n result.NotApplicable) bool { return n.Scenario == spec.Name && n.Case == spec.Case })
		if !t.Applies(spec) && !listed {
			skipped = append(skipped, result.NotApplicable{Scenario: spec.Name, Case: spec.Case, Target: t.Name, Targets: spec.Targets})
		}
	}
	return skipped
}

// iterationsOfShard returns how many of a run's iterations are this shard's.
func (s *session) iterationsOfShard(iterations int) int {
	return (iterations - s.shard.Index + s.shard.Count - 1) / s.shard.Count
}

// playRun plays a run's iterations: all that are this shard's or, under Options.For, as many as begin
// within the budget.
func (s *session) playRun(ctx context.Context, spec scenarios.Spec, budget time.Duration) *tally {
	tally := s.newTally(spec, len(spec.Faults) > 0)
	tally.run.Fingerprint = fingerprint(s.target, spec, s.options.For > 0)
	planned := s.iterationsOfShard(spec.Iterations)
	until := time.Now().Add(budget)
	resolved := s.target.withOwnSettings(spec)
	issued, complete := s.playTrials(ctx, tally, func(n int) (trial, bool) {
		more := n < planned
		if s.options.For > 0 {
			more = n == 0 || time.Now().Before(until)
		}
		number := n*s.shard.Count + s.shard.Index
		job := worker.Job{Spec: resolved, Seed: iteration.Seed(spec.Seed, number)}
		return trial{iteration: number, spec: &spec, job: job}, more
	}, nil)
	tally.run.Planned = planned
	if s.options.For > 0 {
		tally.run.Planned = issued
		if !complete {
			// Planning more than finished is what marks an interrupted run as partial.
			tally.run.Planned = max(issued, tally.run.Iterations+1)
		}
	}
	return tally
}
