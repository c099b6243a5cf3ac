// Package sample builds made-up runs, failures and reports for the tests of the
// packages that judge, explain and present results.
package sample

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/result"
)

// Markup is a name that would run a script if it were ever taken for HTML.
const Markup = `</script><img src=x onerror=alert(1)>`

// Counts gives, for each finding, the number of iterations that showed it.
type Counts = map[result.Finding]int

// Expect gives what a run expects of each finding. One that is left out is expected as "none".
type Expect = map[result.Finding]result.Expectation

// Run returns a run of 1,000 iterations that has no verdict yet. counts and expect may be nil.
func Run(scenario string, counts Counts, expect Expect) result.Run {
	run := result.Run{
		Scenario: scenario, Target: "runtime", Params: map[string]string{}, Seed: 1, Iterations: 1000, Planned: 1000,
		Findings: Counts{}, Expect: Expect{}, Creates: 1000, Reconciles: 21000, VirtualSeconds: 700000, WallSeconds: 3.1,
		Digest: fmt.Sprintf("%032x", 1), Fingerprint: "f1",
	}
	for _, f := range result.Findings() {
		run.Findings[f] = 0
		run.Expect[f] = result.None
	}
	maps.Copy(run.Findings, counts)
	maps.Copy(run.Expect, expect)
	return run
}

// Leaky returns a run in which the first n iterations leaked, with LostReply as its failure.
func Leaky(scenario string, n int, expect result.Expectation) result.Run {
	run := Run(scenario, Counts{result.Leak: n}, Expect{result.Leak: expect})
	for i := range n {
		run.Leaks = append(run.Leaks, result.LeakedResource{
			Kind: "VPC", ID: fmt.Sprintf("vpc-%04d", i), Object: "Network/main",
			Call: "cloud.create by controller#1 at 00:00.21", Iteration: i, Seed: int64(100 + i),
		})
	}
	run.LeakedResources = n
	run.Failures = []result.Failure{LostReply()}
	return run
}

// At returns a copy of run as one point of a matrix. params lists the name and then the
// value of each swept param, as in At(run, "lag", "5s").
func At(run result.Run, params ...string) result.Run {
	run.Params = maps.Clone(run.Params)
	run.Swept = nil
	for pair := range slices.Chunk(params, 2) {
		name, value := pair[0], pair[1]
		run.Params[name] = value
		run.Swept = append(run.Swept, name)
	}
	return run
}

// Report returns a report of the given runs, with their verdicts and its own filled in.
func Report(runs ...result.Run) *result.Report {
	r := &result.Report{Runs: runs}
	verdict.Judge(r)
	return r
}

// WithUserText returns a failed report with s in every field that can hold a user's text.
// Tests use it to check that each format escapes all of them.
func WithUserText(s string) *result.Report {
	invariant := result.Invariant(s)
	ref := history.Ref{Kind: s, Namespace: s, Name: s}
	f := result.Failure{
		Finding: invariant, Scenario: "name: x\n", GracePeriod: time.Minute,
		Violation: result.Violation{Finding: invariant, At: time.Second, Object: ref, Kind: s, ID: s, Call: s, Message: s},
		History: history.History{Logs: []history.Log{{By: s, Text: s}}, Events: []history.Event{
			{Phase: history.Phase(s)},
			{By: s, Process: history.Started},
			{By: s, Process: history.Lifecycle(s)},
			{By: s, Object: &history.Object{Ref: ref, IDs: []string{s}}},
			{By: s, Call: &history.Call{Op: history.Op(s), For: ref, Kind: s, Name: s, Sets: []string{s}, Outcome: s, Struck: []string{s}}},
			{By: s, Resource: &history.Resource{Kind: s, ID: s, Change: history.Created}},
			{Fault: &history.Fault{Kind: s, Op: history.Op(s), For: time.Second}},
			{At: time.Second, By: s, Panic: &history.Panic{Object: ref, Value: s, Stack: s}},
		}},
	}
	panicked := f
	panicked.Finding = result.Panic
	panicked.Violation.Finding = result.Panic
	panicked.Flaky = true

	run := Run(s, Counts{result.Leak: 1, result.Panic: 1, invariant: 1}, nil)
	run.Case = s
	run.Description = s
	run.Target = s
	run.Failures = []result.Failure{panicked, f}
	run.Leaks = []result.LeakedResource{{Kind: s, ID: s, Object: s, Call: s}}
	run.LeakedResources = 1
	run.Faults = []result.FaultCount{{Fault: s}}
	run.Problems = []result.Problem{{Kind: result.ProblemKind(s), Message: s, Stack: s}, {Kind: result.Diverged, Message: s, Stack: s}}
	idle := Run("idle", nil, nil)
	idle.Creates = 0
	idle.Complaint = s

	r := &result.Report{Runs: []result.Run{At(run, s, s), At(run, s, "2"), At(idle, s, s, "b", s), At(idle, s, "2", "b", "2")}}
	r.NotApplicable = []result.NotApplicable{{Scenario: s, Case: s, Target: s, Targets: []string{s}}}
	r.Baseline = verdict.Compare(r, Report(run))
	verdict.Judge(r)
	return r
}

// Audit returns the judged report of an audit that has found a leak on two kinds, and a halt. The text stands
// wherever a report may have a user's.
func Audit(text string) *result.Report {
	cause := func(id string, finding result.Finding, kind, predicate string) result.Cause {
		story := LostReply()
		story.Scenario = "apiVersion: soaksim/v1\nname: " + id + "\n"
		return result.Cause{
			ID: id, Title: kind + " " + predicate, Finding: finding, Target: "runtime", Kind: kind, Needs: result.NeedsLag, LagFrom: time.Second,
			Check: text, Remedy: text, Incident: result.Incident{Scenario: "read-lag", Source: "crossplane-contrib/provider-aws#802"}, Story: story,
		}
	}
	run := Run("audit", nil, nil)
	run.Warnings = []string{text}
	run.Audit = &result.Audit{
		Budget: 1000, Stages: []result.Stage{{Name: "pairs of faults", Played: 600, Possible: 900}, {Name: "swarm", Played: 400}},
		Coverage: []result.Coverage{
			{Kind: "Network", Fault: "edit", Plays: 5}, {Kind: text, Fault: "edit", Plays: 5},
			{Kind: "Network", Fault: "read-lag", Plays: 9, Causes: []string{"leak-network", "halted-network"}}, {Kind: text, Fault: "read-lag"},
		},
	}
	r := &result.Report{Runs: []result.Run{run}, Causes: []result.Cause{
		cause("leak-network", result.Leak, "Network", "leaks"), cause("leak-other", result.Leak, text, "leaks"), cause("halted-network", result.Halted, "Network", "halts"),
	}}
	verdict.Judge(r)
	return r
}
