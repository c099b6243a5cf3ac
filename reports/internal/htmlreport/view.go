package htmlreport

import (
	"fmt"
	"maps"
	"slices"

	"github.com/soaksim/soaksim/internal/judge/explain"
	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/internal/text/humanize"
	"github.com/soaksim/soaksim/reports/internal/describe"
	"github.com/soaksim/soaksim/reports/internal/htmlreport/svg"
	"github.com/soaksim/soaksim/reports/internal/htmlreport/sweep"
	"github.com/soaksim/soaksim/reports/internal/htmlreport/timeline"
	"github.com/soaksim/soaksim/result"
)

// How many of a run's leaks the table lists.
const (
	unexpectedLeaks = 50
	expectedLeaks   = 3
)

// A view is what the template shows.
type view struct {
	Verdict          result.Verdict
	Targets, Caveats []string
	Totals           string
	// Runs has the failed and the undecided ones first.
	Runs            []run
	Charts          []sweep.Chart
	Leaks           []leak
	LeakCount       int
	Baseline        string
	BaselineDetails []string
	Skipped         []string
}

type run struct {
	describe.Run
	Anchor   string
	Settings []string
	Firings  []describe.Firing
	Stories  []failure
}

type failure struct {
	Headline, Story, Origin, File string
	// Unmet is set if the finding broke an expectation, and Open if the page starts with it unfolded.
	Unmet, Open bool
	Timeline    *svg.Picture
	Omitted     int
}

type leak struct {
	result.LeakedResource
	Run, Anchor string
	Unexpected  bool
}

func newView(r *result.Report) view {
	v := view{
		Verdict: describe.Overall(r), Targets: describe.Targets(r), Caveats: describe.Caveats(r),
		Totals: describe.Totals(r), Charts: sweep.Charts(r.Runs),
	}
	for i, each := range describe.WorstFirst(describe.Runs(r)) {
		v.Runs = append(v.Runs, newRun(each, fmt.Sprint("run-", i+1)))
		v.LeakCount += each.LeakCount()
	}
	v.Leaks = slices.Concat(leaks(v.Runs, true, unexpectedLeaks), leaks(v.Runs, false, expectedLeaks))
	if r.Baseline != nil {
		v.Baseline, v.BaselineDetails = describe.Baseline(r.Baseline)
	}
	for _, n := range r.NotApplicable {
		name, why := describe.Skipped(n)
		v.Skipped = append(v.Skipped, name+": "+why)
	}
	return v
}

func newRun(r describe.Run, anchor string) run {
	shown := run{Run: r, Anchor: anchor, Firings: describe.Firings(r.Run)}
	for _, name := range slices.Sorted(maps.Keys(r.Params)) {
		shown.Settings = append(shown.Settings, escape.Line(name+"="+r.Params[name]))
	}
	expected := slices.DeleteFunc(slices.Clone(r.Failures), func(f result.Failure) bool { return r.Misses(f.Finding) })
	for i, f := range slices.Concat(r.UnmetFailures(), expected) {
		told := newFailure(f)
		told.Unmet = r.Misses(f.Finding)
		told.Open = i == 0
		shown.Stories = append(shown.Stories, told)
	}
	return shown
}

func newFailure(f result.Failure) failure {
	told := failure{
		Headline: explain.Headline(f), Story: explain.Tell(f, false), File: describe.SavedFile(f),
		Origin: fmt.Sprintf("First seen in iteration %s (seed %d).", humanize.Number(f.Iteration), f.Seed),
	}
	if len(f.History.Events) > 0 {
		picture, omitted := timeline.Draw(f)
		told.Timeline, told.Omitted = &picture, omitted
	}
	return told
}

func leaks(runs []run, unexpected bool, limit int) []leak {
	var all []leak
	for _, r := range runs {
		if r.Misses(result.Leak) == unexpected {
			for _, l := range r.Leaks[:min(len(r.Leaks), limit)] {
				all = append(all, leak{l, r.Name, r.Anchor, unexpected})
			}
		}
	}
	return all
}
