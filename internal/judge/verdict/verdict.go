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

// rangeConfidence is that of the interval that must miss an expected range for a run to fail.
const rangeConfidence = 0.999

// Judge sets the verdict of each run, and of the report, from the counts
// and from the comparison with a baseline, if there was one.
func Judge(report *result.Report) {
	report.FormatVersion, report.Partial, report.Verdict = result.FormatVersion, false, result.Passed
	if len(report.Runs) == 0 {
		report.Verdict = result.Undecided
	}
	for i := range report.Runs {
		run := &report.Runs[i]
		judgeRun(run, report.Shard != nil, report.Baseline)
		report.Partial = report.Partial || run.Iterations < run.Planned
		if run.Verdict == result.Failed || (run.Verdict == result.Undecided && report.Verdict == result.Passed) {
			report.Verdict = run.Verdict
		}
	}
	report.Passed = report.Verdict == result.Passed
}

// Order returns a run's findings as reports show them: the built-in ones first.
func Order(counts map[result.Finding]int) []result.Finding {
	builtIn := result.Findings()
	own := slices.DeleteFunc(slices.Sorted(maps.Keys(counts)), func(f result.Finding) bool { return slices.Contains(builtIn, f) })
	return slices.Concat(builtIn, own)
}

// Findings returns, in Order, every finding that a run counted or expects something of.
func Findings(run result.Run) []result.Finding {
	all := map[result.Finding]int{}
	for f := range run.Expect {
		all[f] = 0
	}
	maps.Copy(all, run.Findings)
	return Order(all)
}

// Fatal reports whether a problem kept an iteration from being judged.
func Fatal(p result.Problem) bool {
	return p.Kind != result.Diverged && p.Kind != result.StrayGoroutine
}

// Doubt returns the reason that a fatal problem adds to its run.
func Doubt(p result.Problem) string {
	return fmt.Sprintf("iteration %d (seed %d): %s", p.Iteration, p.Seed, p.Message)
}

// Expected returns what a run expects of a finding, which by default is none.
func Expected(run result.Run, f result.Finding) result.Expectation {
	return cmp.Or(run.Expect[f], result.None)
}

func judgeRun(run *result.Run, shard bool, baseline *result.Comparison) {
	whole := !shard && run.Iterations >= run.Planned
	broken, risen := judgeFindings(run, whole, baseline)
	doubts := doubts(run, whole)
	run.Reasons = slices.Concat(broken, risen, doubts)
	switch {
	case run.Iterations > 0 && run.Creates == 0:
		run.Verdict, run.Reasons = result.Undecided, append([]string{nothingCreated(run)}, doubts...)
	case len(broken) > 0:
		run.Verdict = result.Failed
	case len(doubts) > 0:
		run.Verdict = result.Undecided
	case len(risen) > 0:
		run.Verdict = result.Failed
	default:
		run.Verdict = result.Passed
	}
	run.Passed = run.Verdict == result.Passed
}

// judgeFindings sets a run's Rates and Unmet. It words the expectations that were
// broken apart from those that held but whose rates have risen above the baseline's.
func judgeFindings(run *result.Run, whole bool, baseline *result.Comparison) (broken, risen []string) {
	run.Unmet, run.Rates = nil, map[result.Finding]result.Interval{}
	for _, f := range Findings(*run) {
		count, want := run.Findings[f], Expected(*run, f)
		low, high := stats.Interval(count, run.Iterations, humanize.Confidence)
		run.Rates[f] = result.Interval{Low: low, High: high}

		reason := fmt.Sprintf("%s in %d of %d iterations", f, count, run.Iterations)
		change, standing := Standing(baseline, *run, f)
		switch {
		case standing == Known:
			continue
		case !holds(want, count, run.Iterations, whole):
			broken = append(broken, reason+"; expected "+string(want)+against(change, standing))
		case standing == Worse:
			risen = append(risen, reason+against(change, standing))
		default:
			continue
		}
		run.Unmet = append(run.Unmet, f)
	}
	return broken, risen
}

func against(c result.RateChange, s Status) string {
	switch {
	case s != Worse:
		return ""
	case c.BaselineIterations == 0:
		return "; the baseline has no such run"
	case c.BaselineCount == 0:
		return fmt.Sprintf("; the baseline had none in %d", c.BaselineIterations)
	}
	return fmt.Sprintf("; significantly more than the baseline's %d of %d", c.BaselineCount, c.BaselineIterations)
}

// holds judges an expectation. Part of a run can refute only none and all.
func holds(want result.Expectation, count, n int, whole bool) bool {
	switch want {
	case result.Any:
		return true
	case result.All:
		return count == n
	case result.Some:
		return count > 0 || !whole
	}
	if wantLow, wantHigh, ok := stats.ParseRates(want); ok {
		low, high := stats.Interval(count, n, rangeConfidence)
		return !whole || (low <= wantHigh && high >= wantLow)
	}
	return count == 0
}

func doubts(run *result.Run, whole bool) []string {
	var all []string
	for _, p := range run.Problems {
		if Fatal(p) {
			all = append(all, Doubt(p))
		}
	}
	if run.Iterations < run.Planned {
		all = append(all, fmt.Sprintf("only %d of %d iterations finished", run.Iterations, run.Planned))
	}
	for _, f := range run.Faults {
		if whole && f.Fired == 0 {
			all = append(all, fmt.Sprintf("the fault %s fired in no iteration, so what it guards against was not tested", f.Fault))
		}
	}
	return all
}

func nothingCreated(run *result.Run) string {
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
