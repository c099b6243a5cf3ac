package soak

import (
	"context"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/internal/worker"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

// A Replayed is the outcome of Replay: one iteration, with its whole history.
type Replayed struct {
	// Report has one run, with a Failure and its whole history for each finding that showed.
	Report *result.Report
	// History is what happened, whether or not anything went wrong.
	History history.History
	// Unmatched lists the faults that no longer fire. They do not
	// count against the verdict: the controller may simply have changed.
	Unmatched []string
}

// Replay plays the first iteration of a spec, usually a saved failure. With logs
// set, histories hold the controller's own log lines.
func Replay(ctx context.Context, t *Target, spec scenarios.Spec, logs bool) (*Replayed, error) {
	spec.Targets = nil
	spec.Iterations = 1
	s, err := newSession(t, []scenarios.Spec{spec}, Options{Jobs: 1})
	if err != nil {
		return nil, err
	}
	defer s.pool.Close()

	tally := s.newTally(spec, len(spec.Faults) > 0)
	tally.run.Planned = 1
	replayed := &Replayed{}
	job := worker.Job{Spec: t.withOwnSettings(spec), Seed: spec.Seed, History: true, Logs: logs}
	onlyTrial := func(n int) (trial, bool) { return trial{spec: &spec, job: job}, n == 0 }
	s.playTrials(ctx, tally, onlyTrial, func(p playedTrial) { replayed.History = p.History })
	for _, finding := range verdict.SortedFindings(tally.run.Findings) {
		if p, showed := tally.first[finding]; showed {
			tally.run.Failures = append(tally.run.Failures, s.newFailure(spec, p.Outcome, finding))
		}
	}

	s.playControls(ctx, tally, spec)
	run := tally.finish()
	replayed.Unmatched = removeUnfiredFaults(&run)
	replayed.Report = judgeReplay(run)
	return replayed, nil
}

// removeUnfiredFaults takes the faults that never fired out of a run, so that they do not leave
// it undecided. It returns them, unless no iteration finished and so none had its chance.
func removeUnfiredFaults(run *result.Run) []string {
	var fired []result.FaultCount
	var unfired []string
	for _, f := range run.Faults {
		if f.Fired > 0 {
			fired = append(fired, f)
		} else if run.Iterations > 0 {
			unfired = append(unfired, f.Fault)
		}
	}
	run.Faults = fired
	return unfired
}

// judgeReplay returns the report of a replayed run. An ordinary run in which nothing was created
// is undecided. A replay that shows an unexpected finding fails all the same, because shrinking
// may have cut a failure down to one that comes before any create.
func judgeReplay(run result.Run) *result.Report {
	report := &result.Report{Runs: []result.Run{run}}
	verdict.Judge(report)
	judged := &report.Runs[0]
	if len(judged.Unmet) > 0 {
		judged.Verdict = result.Failed
		report.Verdict = result.Failed
		if judged.Creates == 0 {
			judged.Reasons = nil
		}
	}
	return report
}
