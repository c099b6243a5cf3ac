// Package describe puts results into the words that every format of report
// shares. All that it returns is free of control characters, and none of it is markup.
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

// Statistics explains how rates are written.
const Statistics = `Rates are of iterations, with a 95% confidence interval; "under" gives the upper end of one.`

// Verdict returns v, or Undecided for anything that is not a verdict.
func Verdict(v result.Verdict) result.Verdict {
	if v == result.Passed || v == result.Failed {
		return v
	}
	return result.Undecided
}

// Overall returns the verdict of a report. One with no runs decides nothing.
func Overall(r *result.Report) result.Verdict {
	if len(r.Runs) == 0 {
		return result.Undecided
	}
	return Verdict(r.Verdict)
}

// Targets names the targets of a report.
func Targets(r *result.Report) []string {
	var targets []string
	for _, run := range r.Runs {
		targets = append(targets, escape.Line(run.Target))
	}
	for _, n := range r.NotApplicable {
		targets = append(targets, escape.Line(n.Target))
	}
	slices.Sort(targets)
	return slices.Compact(targets)
}

// Totals says how much was run, and how the runs ended. It holds no text of a user's.
func Totals(r *result.Report) string {
	var iterations int
	var virtual, wall float64
	ended := map[result.Verdict]int{}
	for _, run := range r.Runs {
		iterations, virtual, wall = iterations+run.Iterations, virtual+run.VirtualSeconds, wall+run.WallSeconds
		ended[Verdict(run.Verdict)]++
	}
	var counts []string
	for _, v := range []result.Verdict{result.Failed, result.Undecided} {
		if ended[v] > 0 {
			counts = append(counts, humanize.Number(ended[v])+" "+string(v))
		}
	}
	runs := humanize.Count(len(r.Runs), "run")
	if len(counts) > 0 {
		runs += " (" + strings.Join(counts, ", ") + ")"
	}
	return fmt.Sprintf("%s, %s, %s of virtual time in %s",
		runs, humanize.Count(iterations, "iteration"), humanize.Span(virtual), humanize.Span(wall))
}

// Caveats says in what ways a report is less than a whole run. They hold no text of a user's.
func Caveats(r *result.Report) []string {
	var caveats []string
	if len(r.Runs) == 0 {
		caveats = append(caveats, "Nothing applied to the target, so nothing was tested.")
	}
	if r.Partial {
		var finished, planned int
		for _, run := range r.Runs {
			finished, planned = finished+run.Iterations, planned+run.Planned
		}
		caveats = append(caveats, fmt.Sprintf("This report is partial: %s of %s finished.",
			humanize.Number(finished), humanize.Count(planned, "planned iteration")))
	}
	if s := r.Shard; s != nil {
		caveats = append(caveats, fmt.Sprintf(`This is shard %d/%d. It judges only "none" and "all"; merging the shards judges the rest.`, s.Index, s.Count))
	}
	return caveats
}

// Skipped names a case that did not apply, and says why.
func Skipped(n result.NotApplicable) (name, why string) {
	name = verdict.Name(result.Run{Scenario: n.Scenario, Case: n.Case})
	return name, escape.Line("meant for " + cmp.Or(strings.Join(n.Targets, " and "), "other targets") + ", not " + n.Target)
}

// Baseline gives the outcome of a comparison: a sentence, and a line for each thing to know.
func Baseline(c *result.Comparison) (outcome string, details []string) {
	for _, change := range c.Worse {
		label := "worse"
		if change.BaselineCount == 0 {
			label = "new"
		}
		details = append(details, label+": "+rateChange(change))
	}
	for _, name := range c.MissingRuns {
		details = append(details, "only in the baseline: "+escape.Line(name))
	}
	for _, name := range c.NewRuns {
		details = append(details, "not in the baseline: "+escape.Line(name))
	}
	for _, change := range c.Known {
		details = append(details, "known: "+rateChange(change))
	}
	return fmt.Sprintf("%s new or worse, %s known and accepted; %s compared.",
		humanize.Count(len(c.Worse), "finding"), humanize.Number(len(c.Known)), humanize.Count(c.Tests, "rate")), details
}

func rateChange(c result.RateChange) string {
	was := "the baseline has no such run"
	if c.BaselineIterations > 0 {
		was = "was " + humanize.Share(c.BaselineCount, c.BaselineIterations)
	}
	return escape.Line(fmt.Sprintf("%s in %s, %s; %s", c.Finding, c.Run, humanize.Share(c.Count, c.Iterations), was))
}

// A Firing says how often a fault of a scenario fired, over all the runs that declare it.
type Firing struct {
	Scenario, Fault string
	// Fired counts firings, In the iterations with any, and Of all iterations.
	Fired, In, Of int
}

// Often words the counts.
func (f Firing) Often() string {
	if f.Fired == 0 {
		return "never fired in " + humanize.Count(f.Of, "iteration")
	}
	return fmt.Sprintf("fired %s, in %s of %s", humanize.Count(f.Fired, "time"), humanize.Number(f.In), humanize.Count(f.Of, "iteration"))
}

// Firings adds up the faults of runs, by scenario.
func Firings(runs ...result.Run) []Firing {
	type key struct {
		Firing
		place int
	}
	var all []Firing
	index := map[key]int{}
	for _, run := range runs {
		for place, f := range run.Faults {
			k := key{Firing{Scenario: escape.Line(run.Scenario), Fault: escape.Line(f.Fault)}, place}
			if _, seen := index[k]; !seen {
				index[k], all = len(all), append(all, k.Firing)
			}
			sum := &all[index[k]]
			sum.Fired, sum.In, sum.Of = sum.Fired+f.Fired, sum.In+f.Iterations, sum.Of+run.Iterations
		}
	}
	return all
}
