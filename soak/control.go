package soak

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/internal/worker"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

// playControls finds out why a run got nowhere, if it did, by playing an iteration in which less goes
// wrong. As in an experiment, that is called a control. Its findings are not counted.
func (s *session) playControls(ctx context.Context, t *tally, spec scenarios.Spec) {
	run := &t.run
	if run.Creates == 0 && run.FaultsFired > 0 {
		out, played := s.playControl(ctx, t, withoutFaults(spec))
		run.FaultsPreventedCreates = played && out.Creates > 0
	}
	// A run that has tested nothing is undecided already.
	testedSomething := run.Creates > 0 || run.FaultsPreventedCreates
	if !testedSomething || !slices.ContainsFunc(run.Kinds, func(k result.KindCount) bool { return k.Ready == 0 }) {
		return
	}
	out, _ := s.playControl(ctx, t, withNothingWrong(spec))
	for _, kind := range out.Kinds {
		if kind.Ready == 0 && kind.Objects > kind.Excused {
			run.Kinds = verdict.AddKinds(run.Kinds, result.KindCount{Kind: kind.Kind, Broken: whyBroken(kind.Kind, out, spec)})
		}
	}
}

// playControl plays the first iteration of a spec. If that cannot be judged, it returns false, and neither can the run.
func (s *session) playControl(ctx context.Context, t *tally, spec scenarios.Spec) (worker.Outcome, bool) {
	if t.stopped {
		return worker.Outcome{}, false
	}
	job := worker.Job{Spec: s.target.withOwnSettings(spec), Seed: spec.Seed}
	out, err := s.pool.Do(ctx, job)
	if err != nil {
		// Planning more than finished is what marks an interrupted run as partial.
		t.run.Planned = max(t.run.Planned, t.run.Iterations+1)
		return worker.Outcome{}, false
	}
	if out.Problem != nil {
		out.Problem.Message = "in a play without faults: " + out.Problem.Message
		t.addProblem(playedTrial{trial: trial{job: job}}, out.Problem)
	}
	return out, out.Problem == nil
}

// withoutFaults returns a spec that differs only in having no faults.
func withoutFaults(spec scenarios.Spec) scenarios.Spec {
	spec.Faults = nil
	spec.Swarm = false
	return spec
}

// withNothingWrong returns a spec in which one copy of the objects is left in peace on a cloud that neither
// lags nor fails. The controller's settings stay, as do the features of the cloud.
func withNothingWrong(spec scenarios.Spec) scenarios.Spec {
	calm := scenarios.New(spec.Name)
	calm.Seed = spec.Seed
	calm.Controller = spec.Controller
	// The wait for convergence ends as soon as all is ready, so a long chaos phase would add nothing.
	calm.Duration = time.Second
	calm.Settle = max(calm.Settle, spec.Duration+spec.Settle)
	calm.Workload.DeleteBy = spec.Workload.DeleteBy
	from, to := spec.Cloud, &calm.Cloud
	to.IDs, to.UniqueNames, to.Tags = from.IDs, from.UniqueNames, from.Tags
	to.Tokens, to.TokenLifetime, to.SpentTokens = from.Tokens, from.TokenLifetime, from.SpentTokens
	return calm
}

// whyBroken says what a control showed of a kind that did not get ready. It returns "" if that includes
// a finding which the scenario expects.
func whyBroken(kind string, control worker.Outcome, spec scenarios.Spec) string {
	why := ""
	for _, v := range control.Violations {
		if v.Object.Kind != kind {
			continue
		}
		if want, named := spec.Expect[v.Finding]; named && want != result.None {
			return ""
		}
		if why == "" || v.Finding == result.Stuck {
			why = v.Message
		}
	}
	return cmp.Or(why, "the controller refuses it, or it waits for an object that is paused or refused")
}
