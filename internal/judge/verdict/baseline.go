package verdict

import (
	"slices"

	"github.com/soaksim/soaksim/internal/judge/stats"
	"github.com/soaksim/soaksim/result"
)

// falseAlarms bounds the chance that sampling noise alone makes any rate of a
// report look higher than the baseline's.
const falseAlarms = 0.001

// A Status is how a finding of a run compares with the baseline.
type Status int

// The statuses. A finding that the baseline has nothing to say about is Unremarked.
const (
	Unremarked Status = iota
	Known
	Worse
)

// Standing looks a finding up in a comparison, which may be nil. Only an entry
// with the run's present counts applies.
func Standing(c *result.Comparison, run result.Run, f result.Finding) (result.RateChange, Status) {
	if c == nil || run.Findings[f] == 0 {
		return result.RateChange{}, Unremarked
	}
	name := Name(run)
	applies := func(c result.RateChange) bool {
		return c.Finding == f && c.Run == name && c.Target == run.Target && c.Count == run.Findings[f] && c.Iterations == run.Iterations
	}
	if i := slices.IndexFunc(c.Worse, applies); i >= 0 {
		return c.Worse[i], Worse
	}
	if i := slices.IndexFunc(c.Known, applies); i >= 0 && Expected(run, f) == result.None {
		return c.Known[i], Known
	}
	return result.RateChange{}, Unremarked
}

// Compare holds the counts of r against those of a baseline.
func Compare(r, baseline *result.Report) *result.Comparison {
	then := byKey(baseline.Runs)
	c := &result.Comparison{NewRuns: absent(r.Runs, baseline.Runs), MissingRuns: absent(baseline.Runs, r.Runs)}
	var rates []rate
	for _, run := range r.Runs {
		rates = append(rates, comparableRates(run, then[Key(run)])...)
	}
	for _, rate := range rates {
		if rate.tested() {
			c.Tests++
		}
	}
	// Bonferroni's correction holds however the findings depend on each other, as leaks and duplicates do.
	level := falseAlarms / float64(max(c.Tests, 1))
	if r.Shard != nil {
		level /= float64(r.Shard.Count)
	}
	for _, rate := range rates {
		switch {
		case rate.Count == 0:
		case rate.forbidden && rate.BaselineCount == 0,
			rate.tested() && stats.PHigher(rate.Count, rate.Iterations, rate.BaselineCount, rate.BaselineIterations) <= level:
			c.Worse = append(c.Worse, rate.RateChange)
		case rate.forbidden:
			c.Known = append(c.Known, rate.RateChange)
		}
	}
	return c
}

// A rate is a finding that the baseline has a say in. It is forbidden if none is expected.
type rate struct {
	result.RateChange
	forbidden bool
}

// tested reports whether the rate could differ at all. Fisher's test takes the total
// of both counts as given, so to leave out the others by that total costs no validity.
func (r rate) tested() bool {
	total := r.Count + r.BaselineCount
	return r.Iterations > 0 && r.BaselineIterations > 0 && total > 0 && total < r.Iterations+r.BaselineIterations
}

func comparableRates(now, then result.Run) []rate {
	var rates []rate
	name := Name(now)
	for _, f := range Findings(now) {
		if want := Expected(now, f); want == result.None || want == result.Some || want == result.Any {
			rates = append(rates, rate{result.RateChange{
				Run: name, Target: now.Target, Finding: f, Count: now.Findings[f], Iterations: now.Iterations,
				BaselineCount: then.Findings[f], BaselineIterations: then.Iterations,
			}, want == result.None})
		}
	}
	return rates
}

func byKey(runs []result.Run) map[string]result.Run {
	index := make(map[string]result.Run, len(runs))
	for _, run := range runs {
		index[Key(run)] = run
	}
	return index
}

// absent names the runs that others lacks. Where only a param that is not swept
// tells the two sides apart, the name gives every param.
func absent(runs, others []result.Run) []string {
	keys, names := byKey(others), map[string]bool{}
	for _, other := range others {
		names[FullName(other)] = true
	}
	var missing []string
	for _, run := range runs {
		switch _, present := keys[Key(run)]; {
		case present:
		case names[FullName(run)]:
			missing = append(missing, Key(run))
		default:
			missing = append(missing, FullName(run))
		}
	}
	return missing
}
