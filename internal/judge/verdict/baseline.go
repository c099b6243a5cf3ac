package verdict

import (
	"slices"

	"github.com/soaksim/soaksim/internal/judge/stats"
	"github.com/soaksim/soaksim/result"
)

// falseAlarmRate bounds the chance that sampling noise alone makes any rate of a
// report look higher than the baseline's.
const falseAlarmRate = 0.001

// A Status is how a finding of a run compares with the baseline.
type Status int

const (
	// NotListed means that the comparison has no entry for the finding, so that only the run's
	// expectation counts.
	NotListed Status = iota
	// Known means that the finding is unexpected, but accepted because the baseline has it too.
	Known
	// Worse means that the finding is new, or significantly more frequent than in the baseline.
	Worse
)

// BaselineStatus returns how a finding of a run compares with the baseline, and the entry of the
// comparison that says so. The comparison may be nil. An entry applies only if it has the
// run's present counts.
func BaselineStatus(comparison *result.Comparison, run result.Run, f result.Finding) (result.RateChange, Status) {
	if comparison == nil || run.Findings[f] == 0 {
		return result.RateChange{}, NotListed
	}
	name := Name(run)
	applies := func(change result.RateChange) bool {
		sameRun := change.Run == name && change.Target == run.Target
		sameCounts := change.Count == run.Findings[f] && change.Iterations == run.Iterations
		return sameRun && change.Finding == f && sameCounts
	}
	if i := slices.IndexFunc(comparison.Worse, applies); i >= 0 {
		return comparison.Worse[i], Worse
	}
	if i := slices.IndexFunc(comparison.Known, applies); i >= 0 && Expected(run, f) == result.None {
		return comparison.Known[i], Known
	}
	return result.RateChange{}, NotListed
}

// Compare compares the counts of each run of a report with those of the same run in a
// baseline.
func Compare(report, baseline *result.Report) *result.Comparison {
	baselineRuns := indexByKey(baseline.Runs)
	comparison := &result.Comparison{NewRuns: runsMissingFrom(report.Runs, baseline.Runs), MissingRuns: runsMissingFrom(baseline.Runs, report.Runs)}
	var rates []comparedRate
	for _, run := range report.Runs {
		rates = append(rates, comparableRates(run, baselineRuns[Key(run)])...)
	}
	for _, rate := range rates {
		if rate.testable() {
			comparison.Tests++
		}
	}
	// The tests, and the shards, share the chance of a false alarm equally. This is Bonferroni's
	// correction, which holds even where findings depend on each other, as leaks and duplicates do.
	level := falseAlarmRate / float64(max(comparison.Tests, 1))
	if report.Shard != nil {
		level /= float64(report.Shard.Count)
	}
	for _, rate := range rates {
		switch {
		case rate.Count == 0:
			// A finding that did not show is neither worse nor in need of being accepted.
		case rate.forbidden && rate.BaselineCount == 0, rate.significantlyHigher(level):
			comparison.Worse = append(comparison.Worse, rate.RateChange)
		case rate.forbidden:
			comparison.Known = append(comparison.Known, rate.RateChange)
		}
	}
	return comparison
}

// A comparedRate holds the counts of one finding of one run, in the report and in the
// baseline.
type comparedRate struct {
	result.RateChange
	// forbidden is set if the run expects none of the finding.
	forbidden bool
}

// testable reports whether the two rates could differ at all. They cannot if a side has no
// iterations, or if the finding showed in none or in all of both. Fisher's test takes the
// total of both counts as given, so leaving rates out by that total does not make the other
// tests invalid.
func (r comparedRate) testable() bool {
	total := r.Count + r.BaselineCount
	return r.Iterations > 0 && r.BaselineIterations > 0 && total > 0 && total < r.Iterations+r.BaselineIterations
}

// significantlyHigher reports whether the rate is above the baseline's at a significance level.
func (r comparedRate) significantlyHigher(level float64) bool {
	return r.testable() && stats.PHigher(r.Count, r.Iterations, r.BaselineCount, r.BaselineIterations) <= level
}

// comparableRates pairs the counts of a run with those of its baseline, which is the zero Run
// if there is none. It leaves out findings that are expected in all iterations or at a given
// rate, those that are only advisory, and those that the baseline never counted.
func comparableRates(run, baseline result.Run) []comparedRate {
	var rates []comparedRate
	name := Name(run)
	for _, f := range Findings(run) {
		if slices.Contains(run.Advisory, f) || neverCounted(baseline, f) {
			continue
		}
		if want := Expected(run, f); want == result.None || want == result.Some || want == result.Any {
			change := result.RateChange{
				Run: name, Target: run.Target, Finding: f, Count: run.Findings[f], Iterations: run.Iterations,
				BaselineCount: baseline.Findings[f], BaselineIterations: baseline.Iterations,
			}
			rates = append(rates, comparedRate{RateChange: change, forbidden: want == result.None})
		}
	}
	return rates
}

// neverCounted reports whether a run was made before a finding existed. Only an invariant or one of the strict findings can be that new.
func neverCounted(run result.Run, f result.Finding) bool {
	_, counted := run.Findings[f]
	alwaysExisted := slices.Contains(result.Findings(), f) && !slices.Contains(result.StrictFindings(), f)
	return run.Iterations > 0 && !counted && !alwaysExisted
}

func indexByKey(runs []result.Run) map[string]result.Run {
	index := make(map[string]result.Run, len(runs))
	for _, run := range runs {
		index[Key(run)] = run
	}
	return index
}

// runsMissingFrom names the runs that others lacks. If one of the others has the same name,
// because the two differ only in a param that is not swept, the name lists every param.
func runsMissingFrom(runs, others []result.Run) []string {
	keys := indexByKey(others)
	names := map[string]bool{}
	for _, other := range others {
		names[FullName(other)] = true
	}
	var missing []string
	for _, run := range runs {
		_, present := keys[Key(run)]
		switch {
		case present:
		case names[FullName(run)]:
			missing = append(missing, Key(run))
		default:
			missing = append(missing, FullName(run))
		}
	}
	return missing
}
