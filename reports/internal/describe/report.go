// Package describe puts results into the words that every format of report shares.
// The text that it returns is plain, not markup, and has its control characters escaped.
package describe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/internal/text/humanize"
	"github.com/soaksim/soaksim/result"
)

// RatesLegend is the sentence under a table that explains how its rates are written.
const RatesLegend = `Rates are of iterations, with a 95% confidence interval; "under" gives the upper end of one.`

// knownVerdict returns v if it is Passed or Failed, and Undecided for any other value.
func knownVerdict(v result.Verdict) result.Verdict {
	if v == result.Passed || v == result.Failed {
		return v
	}
	return result.Undecided
}

// OverallVerdict returns the verdict of a whole report. A report with no runs is undecided.
func OverallVerdict(r *result.Report) result.Verdict {
	if len(r.Runs) == 0 {
		return result.Undecided
	}
	return knownVerdict(r.Verdict)
}

// Targets returns the names of a report's targets, sorted and without repeats.
func Targets(r *result.Report) []string {
	var targets []string
	for _, run := range r.Runs {
		targets = append(targets, escape.Line(run.Target))
	}
	for _, skipped := range r.NotApplicable {
		targets = append(targets, escape.Line(skipped.Target))
	}
	slices.Sort(targets)
	return slices.Compact(targets)
}

// Totals says how many runs and iterations there were, how many runs did not pass, how long they
// took, and whether the build was instrumented. No part of it comes from a user, so it is safe in Markdown as it is.
func Totals(r *result.Report) string {
	var iterations int
	var virtualSeconds, wallSeconds float64
	runsByVerdict := map[result.Verdict]int{}
	for _, run := range r.Runs {
		iterations += run.Iterations
		virtualSeconds += run.VirtualSeconds
		wallSeconds += run.WallSeconds
		runsByVerdict[knownVerdict(run.Verdict)]++
	}
	var notPassed []string
	for _, v := range []result.Verdict{result.Failed, result.Undecided} {
		if runsByVerdict[v] > 0 {
			notPassed = append(notPassed, humanize.Number(runsByVerdict[v])+" "+string(v))
		}
	}
	runs := humanize.Count(len(r.Runs), "run")
	if len(notPassed) > 0 {
		runs += " (" + strings.Join(notPassed, ", ") + ")"
	}
	work := runs + ", " + humanize.Count(iterations, "iteration")
	if IsAudit(r) {
		work = CauseTotals(r) + ", " + humanize.Count(iterations, "play")
	}
	totals := fmt.Sprintf("%s, %s of virtual time in %s", work, humanize.Span(virtualSeconds), humanize.Span(wallSeconds))
	if slices.ContainsFunc(r.Runs, func(run result.Run) bool { return run.Build == result.InstrumentedBuild }) {
		totals += ", with the instrumented build"
	}
	return totals
}

// Caveats returns a sentence for each way in which a report covers less than a whole
// run: it is empty, partial or a shard. No part of them comes from a user.
func Caveats(r *result.Report) []string {
	var caveats []string
	if len(r.Runs) == 0 {
		caveats = append(caveats, "Nothing applied to the target, so nothing was tested.")
	}
	if IsAudit(r) {
		return append(caveats, auditCaveats(r)...)
	}
	if r.Partial {
		var finished, planned int
		for _, run := range r.Runs {
			finished += run.Iterations
			planned += run.Planned
		}
		caveats = append(caveats, fmt.Sprintf("This report is partial: %s of %s finished.",
			humanize.Number(finished), humanize.Count(planned, "planned iteration")))
	}
	if s := r.Shard; s != nil {
		caveats = append(caveats, fmt.Sprintf(`This is shard %d/%d. It judges only "none" and "all"; merging the shards judges the rest.`, s.Index, s.Count))
	}
	return caveats
}

// NotApplicable returns the name of a case that was not run, and which targets it is meant for.
func NotApplicable(skipped result.NotApplicable) (name, reason string) {
	name = verdict.Name(result.Run{Scenario: skipped.Scenario, Case: skipped.Case})
	meantFor := cmp.Or(strings.Join(skipped.Targets, " and "), "other targets")
	return name, escape.Line("meant for " + meantFor + ", not " + skipped.Target)
}

// NotApplicableLines returns a line of the form "name: reason" for each case that did not apply.
func NotApplicableLines(cases []result.NotApplicable) []string {
	var lines []string
	for _, skipped := range cases {
		name, reason := NotApplicable(skipped)
		lines = append(lines, name+": "+reason)
	}
	return lines
}

// Baseline describes the comparison with a baseline. The outcome is one sentence. The details
// have a line for each finding that is new, worse or known, and for each run on one side only.
func Baseline(c *result.Comparison) (outcome string, details []string) {
	for _, change := range c.Worse {
		label := "worse"
		if change.BaselineCount == 0 {
			label = "new"
		}
		details = append(details, label+": "+describeRateChange(change))
	}
	for _, name := range c.MissingRuns {
		details = append(details, "only in the baseline: "+escape.Line(name))
	}
	for _, name := range c.NewRuns {
		details = append(details, "not in the baseline: "+escape.Line(name))
	}
	for _, change := range c.Known {
		details = append(details, "known: "+describeRateChange(change))
	}
	outcome = fmt.Sprintf("%s new or worse, %s known and accepted; %s compared.",
		humanize.Count(len(c.Worse), "finding"), humanize.Number(len(c.Known)), humanize.Count(c.Tests, "rate"))
	return outcome, details
}

// describeRateChange gives a finding's rate in a run, and its rate in the baseline.
func describeRateChange(c result.RateChange) string {
	before := "the baseline has no such run"
	if c.BaselineIterations > 0 {
		before = "was " + humanize.Share(c.BaselineCount, c.BaselineIterations)
	}
	return escape.Line(fmt.Sprintf("%s in %s, %s; %s", c.Finding, c.Run, humanize.Share(c.Count, c.Iterations), before))
}
