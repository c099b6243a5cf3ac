package soak

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/soaksim/soaksim/internal/judge/explain"
	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/internal/search/shrink"
	"github.com/soaksim/soaksim/internal/worker"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

// keptEvents bounds the history of a failure in a report.
const keptEvents = 1000

// shrinkFailures shrinks the first failure of each of a run's findings, and adds them to the run.
func (s *session) shrinkFailures(ctx context.Context, t *tally) {
	findings := slices.DeleteFunc(verdict.SortedFindings(t.run.Findings), func(f result.Finding) bool { return t.run.Findings[f] == 0 })
	failures := make([]result.Failure, len(findings))
	problems := make([]*result.Problem, len(findings))
	// Once one replay has met a problem, the others would only wait for the same.
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	play := shrink.Shared(func(r shrink.Request) (worker.Outcome, error) { return s.pool.Do(ctx, s.jobFor(r)) })
	var wg sync.WaitGroup
	for i, f := range findings {
		wg.Go(func() {
			failures[i], problems[i] = s.shrinkFailure(ctx, t, f, play)
			if problems[i] != nil {
				stop()
			}
		})
	}
	wg.Wait()
	t.run.Failures = failures
	for i, f := range findings {
		t.addProblem(t.first[f], problems[i])
	}
}

// jobFor returns the job that answers a request for a play.
func (s *session) jobFor(r shrink.Request) worker.Job {
	return worker.Job{Spec: s.target.withOwnSettings(r.Spec), Seed: r.Spec.Seed, History: r.History, Screened: r.Screened}
}

// shrinkFailure cuts down the first iteration that showed a finding, and returns it with a scenario that
// replays it. It also returns the problem, such as a freeze, that kept the iteration from being played again, or nil.
func (s *session) shrinkFailure(ctx context.Context, t *tally, finding result.Finding, play shrink.Play) (result.Failure, *result.Problem) {
	first := t.first[finding]
	found := *first.spec
	found.Seed = first.job.Seed
	found.Iterations = 1
	cutDown := shrink.Shrink
	if s.options.NoShrink {
		cutDown = shrink.Reproduce
	}
	goal := func(out *worker.Outcome) *result.Violation { return out.FirstViolation(finding) }
	small, out, reproduced := cutDown(shrink.Failure{Spec: found, Outcome: first.Outcome, Goal: goal}, play)
	problem := out.Problem
	if !reproduced {
		out = first.Outcome
	}
	failure := s.newFailure(small, out, finding)
	failure.Iteration = first.iteration
	failure.Seed = first.job.Seed
	failure.Before = first.Size(found)
	failure.Flaky = !reproduced && problem == nil && ctx.Err() == nil
	failure.Scenario = string(savedScenario(small, t.run, failure).Marshal())
	return explain.Trim(failure, keptEvents), problem
}

// newFailure describes one finding of an iteration as it was played, with no shrinking.
func (s *session) newFailure(spec scenarios.Spec, out worker.Outcome, finding result.Finding) result.Failure {
	f := result.Failure{
		Finding: finding, Seed: spec.Seed, Violation: *out.FirstViolation(finding),
		Before: out.Size(spec), After: out.Size(spec), History: out.History,
	}
	return s.finishFailure(f, spec)
}

// finishFailure takes the random choices out of a failure's history, and adds the grace period of the run.
func (s *session) finishFailure(f result.Failure, spec scenarios.Spec) result.Failure {
	f.History.Choices = nil
	if grace := s.target.withOwnSettings(spec).Controller.GracePeriod; grace != nil {
		f.GracePeriod = *grace
	}
	return f
}

// savedScenario turns a shrunk spec into a scenario of its own, named after its run and finding. It
// expects none of that finding, so that it fails until the bug is fixed, and tolerates the other findings
// that its run did.
func savedScenario(spec scenarios.Spec, run result.Run, f result.Failure) scenarios.Spec {
	spec.Name = run.Scenario
	if run.Case != "" {
		spec.Name += "-" + run.Case
	}
	for _, param := range run.Swept {
		spec.Name += "-" + run.Params[param]
	}
	spec.Name += "-" + string(f.Finding)
	spec.Description = fmt.Sprintf("From iteration %d on %s: %s", f.Iteration, run.Target, f.Violation.Message)
	spec.Targets = []string{run.Target}
	expect := map[result.Finding]result.Expectation{f.Finding: result.None}
	for other, want := range spec.Expect {
		if other != f.Finding && want != result.None {
			expect[other] = result.Any
		}
	}
	spec.Expect = expect
	return spec
}
