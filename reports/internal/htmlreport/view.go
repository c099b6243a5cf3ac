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

// How many of one run's leaks the page lists, depending on whether they broke an expectation.
const (
	maxUnexpectedLeaks = 50
	maxExpectedLeaks   = 3
)

// A pageView is the data of the template in page.html.
type pageView struct {
	Verdict          result.Verdict
	Targets, Caveats []string
	Totals           string
	// Audit is set for an audit, which has none of the sections below.
	Audit *auditView
	// Runs has the failed and the undecided ones first.
	Runs []runView
	// Charts show how the rates of findings vary with the params of a matrix.
	Charts []sweep.Chart
	// Leaks are the ones that the page lists, out of LeakCount in all.
	Leaks     []leakView
	LeakCount int
	// Baseline is the outcome of the comparison with a baseline, or "" if there was none.
	Baseline        string
	BaselineDetails []string
	// NotApplicable has a line for each case that is meant for other targets.
	NotApplicable []string
}

// A runView is one run, as the table of runs and the run's own section show it.
type runView struct {
	describe.Run
	// Anchor is the HTML id of the run's section.
	Anchor string
	// ParamTexts has "name=value" for each param, sorted by name.
	ParamTexts  []string
	KindLines   []string
	FaultTotals []describe.FaultTotal
	// FailureViews has the failures that broke an expectation first.
	FailureViews []failureView
}

// A failureView is the collapsible section about one failure.
type failureView struct {
	Headline, Story string
	// FirstSeen is a sentence that gives the failure's iteration and seed.
	FirstSeen string
	// File is the saved scenario that replays the failure, or "".
	File string
	// Unmet is set if the finding broke an expectation.
	Unmet bool
	// Open is set if the section starts out expanded.
	Open bool
	// Timeline is nil if the failure has no events.
	Timeline *svg.Picture
	// UnmarkedEvents counts the relevant events that the timeline has no room for.
	UnmarkedEvents int
}

// A leakView is one row of the table of leaked resources.
type leakView struct {
	result.LeakedResource
	// Run is the name of the run that leaked the resource.
	Run        string
	Unexpected bool
}

func newPageView(r *result.Report) pageView {
	page := pageView{
		Verdict:       describe.OverallVerdict(r),
		Targets:       describe.Targets(r),
		Caveats:       describe.Caveats(r),
		Totals:        describe.Totals(r),
		Charts:        sweep.Charts(r.Runs),
		NotApplicable: describe.NotApplicableLines(r.NotApplicable),
	}
	if describe.IsAudit(r) {
		page.Audit = newAuditView(r)
		return page
	}
	runs := describe.WorstFirst(describe.Runs(r))
	for i, run := range runs {
		page.Runs = append(page.Runs, newRunView(run, fmt.Sprint("run-", i+1)))
		page.LeakCount += run.LeakCount()
	}
	page.Leaks = newLeakViews(runs)
	if r.Baseline != nil {
		page.Baseline, page.BaselineDetails = describe.Baseline(r.Baseline)
	}
	return page
}

func newRunView(run describe.Run, anchor string) runView {
	view := runView{Run: run, Anchor: anchor, KindLines: describe.KindLines(run.Run), FaultTotals: describe.FaultTotals(run.Run)}
	for _, name := range slices.Sorted(maps.Keys(run.Params)) {
		view.ParamTexts = append(view.ParamTexts, escape.Line(name+"="+run.Params[name]))
	}
	expectedFailures := slices.DeleteFunc(slices.Clone(run.Failures), func(f result.Failure) bool { return run.IsUnmet(f.Finding) })
	for i, failure := range slices.Concat(run.UnmetFailures(), expectedFailures) {
		section := newFailureView(failure)
		section.Unmet = run.IsUnmet(failure.Finding)
		section.Open = i == 0
		view.FailureViews = append(view.FailureViews, section)
	}
	return view
}

func newFailureView(failure result.Failure) failureView {
	view := failureView{
		Headline:  explain.Headline(failure),
		Story:     explain.Story(failure, false /* allEvents */),
		FirstSeen: fmt.Sprintf("First seen in iteration %s (seed %d).", humanize.Number(failure.Iteration), failure.Seed),
		File:      describe.SavedFile(failure.File),
	}
	if len(failure.History.Events) > 0 {
		picture, unmarked := timeline.Draw(failure)
		view.Timeline = &picture
		view.UnmarkedEvents = unmarked
	}
	return view
}

// newLeakViews returns the first few leaks of each run, with the unexpected ones before all others.
func newLeakViews(runs []describe.Run) []leakView {
	var unexpected, expected []leakView
	for _, run := range runs {
		isUnexpected := run.IsUnmet(result.Leak)
		for i, leak := range run.Leaks {
			view := leakView{LeakedResource: leak, Run: run.Name, Unexpected: isUnexpected}
			switch {
			case isUnexpected && i < maxUnexpectedLeaks:
				unexpected = append(unexpected, view)
			case !isUnexpected && i < maxExpectedLeaks:
				expected = append(expected, view)
			}
		}
	}
	return slices.Concat(unexpected, expected)
}
