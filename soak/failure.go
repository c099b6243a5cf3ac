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

// explain shrinks the first failure of each of a run's findings.
func (s *session) explain(ctx context.Context, t *tally) {
	findings := slices.DeleteFunc(verdict.Order(t.run.Findings), func(f result.Finding) bool { return t.run.Findings[f] == 0 })
	failures := make([]result.Failure, len(findings))
	var wg sync.WaitGroup
	for i, f := range findings {
		wg.Go(func() { failures[i] = s.shrink(ctx, t, f) })
	}
	wg.Wait()
	t.run.Failures = failures
}

func (s *session) shrink(ctx context.Context, t *tally, finding result.Finding) result.Failure {
	first := t.first[finding]
	found := *first.spec
	found.Seed, found.Iterations = first.job.Seed, 1
	small, out, reproduced := shrink.Shrink(found, finding, func(spec scenarios.Spec) (worker.Outcome, error) {
		return s.pool.Do(ctx, worker.Job{Spec: s.target.resolve(spec), Seed: spec.Seed, History: true})
	})
	if !reproduced {
		out = first.Outcome
	}
	failure := s.failure(small, out, finding)
	failure.Iteration, failure.Seed, failure.Before = first.iteration, first.job.Seed, size(found, first.Outcome)
	failure.Flaky = !reproduced && ctx.Err() == nil
	failure.Scenario = string(saved(small, t.run, failure).Marshal())
	return explain.Trim(failure, keptEvents)
}

// failure describes one finding of an iteration as it was played.
func (s *session) failure(spec scenarios.Spec, out worker.Outcome, finding result.Finding) result.Failure {
	f := result.Failure{
		Finding: finding, Seed: spec.Seed, Violation: *out.Shows(finding),
		Before: size(spec, out), After: size(spec, out), History: out.History,
	}
	f.History.Choices = nil
	if grace := s.target.resolve(spec).Controller.GracePeriod; grace != nil {
		f.GracePeriod = *grace
	}
	return f
}

func size(spec scenarios.Spec, out worker.Outcome) result.Size {
	s := result.Size{Objects: spec.Workload.Objects, Duration: spec.Duration}
	for _, fired := range out.Fired {
		s.Faults += fired
	}
	return s
}

// saved makes a shrunk run a scenario of its own. It expects none of its finding,
// and tolerates the others that its run did.
func saved(spec scenarios.Spec, run result.Run, f result.Failure) scenarios.Spec {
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
