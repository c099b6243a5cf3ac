package soak

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"time"

	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/internal/worker"
	"github.com/soaksim/soaksim/result"
	"github.com/soaksim/soaksim/scenarios"
)

// A tally adds up the iterations of one run. Its size does not grow with them.
type tally struct {
	run    result.Run
	began  time.Time
	digest worker.Digest
	// first holds the first iteration that showed each finding.
	first map[result.Finding]playedTrial
	// stopped is set once an iteration could not be played or judged. No later one is counted.
	stopped bool
}

// newTally returns the tally of a run before its first iteration. hasFaults says whether the run
// injects any, which changes what it expects by default.
func (s *session) newTally(spec scenarios.Spec, hasFaults bool) *tally {
	t := s.target
	run := result.Run{
		Scenario: spec.Name, Case: spec.Case, Description: spec.Description, Params: spec.Params, Swept: spec.Swept,
		Target: t.Name, Build: s.facts.Build, Seed: spec.Seed, Findings: map[result.Finding]int{}, Expect: t.expectations(spec, hasFaults),
		Advisory: advisoryFindings(spec), Warnings: append(spec.Warnings(), s.facts.Warnings...),
	}
	if run.Params == nil {
		run.Params = map[string]string{}
	}
	for f := range run.Expect {
		run.Findings[f] = 0
	}
	builtInSwarm := spec.Swarm && sameFaults(spec.Faults, scenarios.SwarmFaults())
	for _, f := range spec.Faults {
		run.Faults = append(run.Faults, result.FaultCount{Fault: f.String(), Optional: builtInSwarm})
	}
	return &tally{run: run, began: time.Now(), first: map[result.Finding]playedTrial{}}
}

func sameFaults(a, b []scenarios.Fault) bool {
	return slices.EqualFunc(a, b, func(x, y scenarios.Fault) bool { return x.String() == y.String() })
}

// fingerprint hashes all that a run asks for, so that a merge can check that its shards played the same
// run. In a run that is limited by time, the number of iterations does not count.
func fingerprint(t *Target, spec scenarios.Spec, timed bool) string {
	if timed {
		spec.Iterations = 1
	}
	sum := sha256.Sum256(t.withOwnSettings(spec).Marshal())
	return hex.EncodeToString(sum[:8])
}

// add counts one iteration. One with a problem stops the tally instead.
func (t *tally) add(p playedTrial) {
	t.addProblem(p, p.Warning)
	if p.Problem != nil {
		t.addProblem(p, p.Problem)
		t.stopped = true
		return
	}
	run := &t.run
	run.Iterations++
	run.Creates += p.Creates
	run.UntiedCreates += p.Untied
	run.Reconciles += p.Reconciles
	run.Kinds = verdict.AddKinds(run.Kinds, p.Kinds...)
	run.VirtualSeconds += p.Virtual.Round(time.Second).Seconds() // Whole numbers add up the same in any order.
	t.digest = t.digest.Add(p.Digest)
	if run.Complaint == "" {
		run.Complaint = p.Complaint
	}
	for i, fired := range p.Fired {
		run.FaultsFired += fired
		if i < len(run.Faults) && fired > 0 {
			run.Faults[i].Fired += fired
			run.Faults[i].Iterations++
		}
	}
	for _, f := range p.Findings() {
		run.Findings[f]++
		if run.Findings[f] == 1 {
			t.first[f] = p
		}
	}
	t.addLeaks(p)
	for _, warning := range p.RunWarnings {
		if !slices.Contains(run.Warnings, warning) && len(run.Warnings) < maxWarnings {
			run.Warnings = append(run.Warnings, warning)
		}
	}
}

// maxWarnings bounds the warnings that the iterations of one run can add.
const maxWarnings = 50

// addLeaks counts the resources that an iteration leaked, and lists them while the run's list has room.
func (t *tally) addLeaks(p playedTrial) {
	run := &t.run
	for _, v := range p.Violations {
		if v.Finding != result.Leak {
			continue
		}
		run.LeakedResources++
		if len(run.Leaks) < result.MaxLeaks {
			run.Leaks = append(run.Leaks, result.LeakedResource{
				Kind: v.Kind, ID: v.ID, Object: v.Object.String(), Call: v.Call, Iteration: p.iteration, Seed: p.job.Seed,
			})
		}
	}
}

// addProblem adds an iteration's problem to the run, unless it is nil or the run has one of its kind.
func (t *tally) addProblem(p playedTrial, problem *result.Problem) {
	if problem == nil || slices.ContainsFunc(t.run.Problems, func(known result.Problem) bool { return known.Kind == problem.Kind }) {
		return
	}
	problem.Iteration = p.iteration
	problem.Seed = p.job.Seed
	t.run.Problems = append(t.run.Problems, *problem)
}

// finish returns the run with its totals, but with no verdict yet.
func (t *tally) finish() result.Run {
	t.run.Digest = t.digest.String()
	t.run.WallSeconds = time.Since(t.began).Round(time.Millisecond).Seconds()
	if t.run.Creates > 0 {
		t.run.Complaint = ""
	}
	return t.run
}
