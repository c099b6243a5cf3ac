package soak

import (
	"context"
	"slices"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/internal/worker"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

// A Replayed is one iteration, told in full.
type Replayed struct {
	// Report has one run, with a Failure and its whole history for each finding that showed.
	Report *result.Report
	// History is what happened, whether or not anything went wrong.
	History history.History
	// Unmatched lists the faults that no longer strike anything. They do not
	// count against the verdict: the controller may simply have changed.
	Unmatched []string
}

// Replay plays the first iteration of a spec, usually a saved failure. With logs
// set, histories hold the controller's own log lines.
func Replay(ctx context.Context, t *Target, spec scenarios.Spec, logs bool) (*Replayed, error) {
	spec.Targets, spec.Iterations = nil, 1
	s, err := newSession(t, []scenarios.Spec{spec}, Options{Jobs: 1})
	if err != nil {
		return nil, err
	}
	defer s.pool.Close()

	tally := newTally(t, spec, len(spec.Faults) > 0)
	tally.run.Planned = 1
	replayed := &Replayed{}
	job := worker.Job{Spec: t.resolve(spec), Seed: spec.Seed, History: true, Logs: logs}
	s.play(ctx, tally, func(n int) (trial, bool) { return trial{spec: &spec, job: job}, n == 0 }, func(p played) { replayed.History = p.History })
	for _, f := range verdict.Order(tally.run.Findings) {
		if p, showed := tally.first[f]; showed {
			tally.run.Failures = append(tally.run.Failures, s.failure(spec, p.Outcome, f))
		}
	}

	run := tally.finish()
	faults := run.Faults
	run.Faults = nil
	for _, f := range faults {
		if f.Fired > 0 {
			run.Faults = append(run.Faults, f)
		} else if run.Iterations > 0 {
			replayed.Unmatched = append(replayed.Unmatched, f.Fault)
		}
	}
	replayed.Report = &result.Report{Runs: []result.Run{run}}
	verdict.Judge(replayed.Report)
	if run := &replayed.Report.Runs[0]; len(run.Unmet) > 0 {
		// A halt can come before any create. It is no less the failure that was saved.
		run.Verdict, replayed.Report.Verdict = result.Failed, result.Failed
		run.Reasons = slices.DeleteFunc(run.Reasons, func(string) bool { return run.Creates == 0 })
	}
	return replayed, nil
}
