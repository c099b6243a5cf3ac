// Package verdict turns the counts of runs into verdicts.
package verdict

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/soaksim/soaksim/internal/judge/stats"
	"github.com/soaksim/soaksim/internal/text/humanize"
	"github.com/soaksim/soaksim/result"
)

// rangeConfidence is the confidence level for judging an expected range such as 3%..7%. A run
// fails only if the interval of its rate at this level lies wholly outside the range.
const rangeConfidence = 0.999

// Judge sets the verdict of each run, and of the report, from the counts
// and from the comparison with a baseline, if there was one.
func Judge(report *result.Report) {
	report.FormatVersion = result.FormatVersion
	report.Partial = false
	report.Verdict = result.Passed
	if len(report.Runs) == 0 {
		report.Verdict = result.Undecided
	}
	for i := range report.Runs {
		run := &report.Runs[i]
		if run.Audit != nil {
			judgeAudit(run, report.Causes)
		} else {
			judgeRun(run, report.Shard != nil, report.Baseline)
		}
		report.Partial = report.Partial || run.Iterations < run.Planned
		// The report gets the worst verdict of its runs. Failed is worse than Undecided.
		if run.Verdict == result.Failed || (run.Verdict == result.Undecided && report.Verdict == result.Passed) {
			report.Verdict = run.Verdict
		}
	}
	report.Passed = report.Verdict == result.Passed
}

// SortedFindings lists findings as reports show them: every built-in one, and then the other keys of
// counts, sorted.
func SortedFindings(counts map[result.Finding]int) []result.Finding {
	builtIn := result.Findings()
	invariants := slices.DeleteFunc(slices.Sorted(maps.Keys(counts)), func(f result.Finding) bool { return slices.Contains(builtIn, f) })
	return slices.Concat(builtIn, invariants)
}

// Findings returns, as SortedFindings sorts them, the built-in findings and every other one that a run
// counted or has an expectation for.
func Findings(run result.Run) []result.Finding {
	all := map[result.Finding]int{}
	for f := range run.Expect {
		all[f] = 0
	}
	maps.Copy(all, run.Findings)
	return SortedFindings(all)
}

// IsFatal reports whether a problem kept an iteration from being judged.
func IsFatal(p result.Problem) bool {
	return p.Kind != result.Diverged && p.Kind != result.StrayGoroutine
}

// ProblemReason returns the line that a fatal problem adds to the reasons why its run is undecided.
func ProblemReason(p result.Problem) string {
	return fmt.Sprintf("iteration %d (seed %d): %s", p.Iteration, p.Seed, p.Message)
}

// Expected returns what a run expects of a finding, which by default is none.
func Expected(run result.Run, f result.Finding) result.Expectation {
	return cmp.Or(run.Expect[f], result.None)
}

// judgeRun sets the verdict of one run, and the reasons for it. A broken expectation fails
// even a run that is otherwise undecided, but a rate above the baseline's does not. A run that
// created nothing is always undecided, unless its faults are why.
func judgeRun(run *result.Run, isShard bool, baseline *result.Comparison) {
	complete := !isShard && run.Iterations >= run.Planned
	broken, worsened := judgeFindings(run, complete, baseline)
	undecided := undecidedReasons(run, complete)
	untested := brokenKindReasons(run)
	run.Reasons = slices.Concat(broken, worsened, undecided, untested)
	switch {
	case run.Iterations > 0 && run.Creates == 0 && !run.FaultsPreventedCreates:
		run.Verdict = result.Undecided
		run.Reasons = append([]string{NothingCreatedReason(run)}, undecided...)
	case len(broken) > 0:
		run.Verdict = result.Failed
	case len(undecided) > 0 || len(untested) > 0:
		run.Verdict = result.Undecided
	case len(worsened) > 0:
		run.Verdict = result.Failed
	default:
		run.Verdict = result.Passed
	}
	run.Passed = run.Verdict == result.Passed
}

// judgeFindings sets a run's Rates and Unmet, and returns a reason for each unmet finding.
// broken has those whose expectation did not hold, and worsened those whose expectation held
// but whose rate is above the baseline's. complete is false for a shard or an unfinished run.
func judgeFindings(run *result.Run, complete bool, baseline *result.Comparison) (broken, worsened []string) {
	run.Unmet = nil
	run.Rates = map[result.Finding]result.Interval{}
	for _, f := range Findings(*run) {
		count := run.Findings[f]
		want := Expected(*run, f)
		low, high := stats.Interval(count, run.Iterations, humanize.Confidence)
		run.Rates[f] = result.Interval{Low: low, High: high}

		reason := fmt.Sprintf("%s in %d of %d iterations", f, count, run.Iterations)
		change, status := BaselineStatus(baseline, *run, f)
		switch {
		case status == Known:
			continue
		case !expectationHolds(want, count, run.Iterations, complete):
			broken = append(broken, reason+"; expected "+string(want)+baselineRemark(change, status))
		case status == Worse:
			worsened = append(worsened, reason+baselineRemark(change, status))
		default:
			continue
		}
		run.Unmet = append(run.Unmet, f)
	}
	return broken, worsened
}

// baselineRemark returns the end of a reason, which says what the baseline had. It is empty
// unless the finding is worse than there.
func baselineRemark(change result.RateChange, status Status) string {
	switch {
	case status != Worse:
		return ""
	case change.BaselineIterations == 0:
		return "; the baseline has no such run"
	case change.BaselineCount == 0:
		return fmt.Sprintf("; the baseline had none in %d", change.BaselineIterations)
	}
	return fmt.Sprintf("; significantly more than the baseline's %d of %d", change.BaselineCount, change.BaselineIterations)
}

// expectationHolds reports whether a finding that showed in count of n iterations meets want.
// A run that is not complete can break only the expectations none and all.
func expectationHolds(want result.Expectation, count, n int, complete bool) bool {
	switch want {
	case result.Any:
		return true
	case result.All:
		return count == n
	case result.Some:
		return count > 0 || !complete
	}
	// A range holds if it overlaps the confidence interval of the measured rate.
	if wantLow, wantHigh, ok := stats.ParseRates(want); ok {
		low, high := stats.Interval(count, n, rangeConfidence)
		return !complete || (low <= wantHigh && high >= wantLow)
	}
	return count == 0
}

// undecidedReasons lists what keeps a run from proving anything: fatal problems, unfinished
// iterations and, in a complete run, faults that never fired.
func undecidedReasons(run *result.Run, complete bool) []string {
	var all []string
	for _, p := range run.Problems {
		if IsFatal(p) {
			all = append(all, ProblemReason(p))
		}
	}
	if run.Iterations < run.Planned {
		all = append(all, fmt.Sprintf("only %d of %d iterations finished", run.Iterations, run.Planned))
	}
	for _, f := range run.Faults {
		if complete && f.Fired == 0 && !f.Optional {
			all = append(all, fmt.Sprintf("the fault %s fired in no iteration, so what it guards against was not tested", f.Fault))
		}
	}
	return all
}

// NothingCreatedReason explains a run in which the controller created no resource, with the
// likely cause if one is known.
func NothingCreatedReason(run *result.Run) string {
	reason := "the controller never created a resource, so nothing was tested"
	switch {
	case run.Reconciles == 0:
		reason += ": no reconcile ever began"
		if run.Complaint != "" {
			reason += ", and " + run.Complaint
		}
	case run.Complaint != "":
		reason += ": " + run.Complaint
	}
	return reason
}
