package describe

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/internal/text/humanize"
	"github.com/soaksim/soaksim/result"
)

// A Run is a run of a report, with its name and its verdict as reports give them.
type Run struct {
	result.Run
	// Name includes the target if the report has several.
	Name     string
	baseline *result.Comparison
}

// Runs returns the runs of a report.
func Runs(r *result.Report) []Run {
	name := verdict.Name
	if len(Targets(r)) > 1 {
		name = verdict.FullName
	}
	runs := make([]Run, len(r.Runs))
	for i, run := range r.Runs {
		run.Verdict = Verdict(run.Verdict)
		runs[i] = Run{run, name(run), r.Baseline}
	}
	return runs
}

// WorstFirst returns the failed runs, then the undecided ones, and then the rest.
func WorstFirst(runs []Run) []Run {
	order := []result.Verdict{result.Failed, result.Undecided, result.Passed}
	return slices.SortedStableFunc(slices.Values(runs), func(a, b Run) int {
		return cmp.Compare(slices.Index(order, a.Verdict), slices.Index(order, b.Verdict))
	})
}

// A Tally is how often a run showed a finding, beside what it expected.
type Tally struct {
	Finding, Count, Rate, Expected string
	// Remark is "unmet", "new", "worse", "known" or empty. Bad is set for the first three.
	Remark string
	Bad    bool
}

// Tallies covers the findings that showed or should have. For a clean run there
// is one, which gives the bound on the rate of anything going wrong.
func (r Run) Tallies() []Tally {
	var tallies []Tally
	for _, f := range verdict.Findings(r.Run) {
		count, want := r.Findings[f], verdict.Expected(r.Run, f)
		if r.Iterations == 0 || (count == 0 && (want == result.None || want == result.Any)) {
			continue
		}
		tallies = append(tallies, Tally{
			Finding: escape.Line(string(f)), Count: humanize.Number(count), Rate: humanize.Rate(count, r.Iterations),
			Expected: escape.Line(string(want)), Remark: r.remark(f), Bad: r.Misses(f),
		})
	}
	switch {
	case r.Iterations == 0:
		return []Tally{{Finding: "(not run)"}}
	case len(tallies) == 0:
		return []Tally{{Finding: "(nothing)", Count: "0", Rate: humanize.Rate(0, r.Iterations), Expected: string(result.None)}}
	}
	return tallies
}

func (r Run) remark(f result.Finding) string {
	switch change, standing := verdict.Standing(r.baseline, r.Run, f); {
	case standing == verdict.Known:
		return "known"
	case standing == verdict.Worse && change.BaselineCount == 0:
		return "new"
	case standing == verdict.Worse:
		return "worse"
	case r.Misses(f):
		return "unmet"
	}
	return ""
}

// Misses reports whether the run's expectation of a finding is unmet.
func (r Run) Misses(f result.Finding) bool { return slices.Contains(r.Unmet, f) }

// Why gives the reasons for a verdict other than passed.
func (r Run) Why() []string {
	reasons := make([]string, len(r.Reasons))
	for i, reason := range r.Reasons {
		reasons[i] = escape.Line(reason)
	}
	return reasons
}

// UnmetFailures returns the failures of the findings whose expectation is unmet.
func (r Run) UnmetFailures() []result.Failure {
	return slices.DeleteFunc(slices.Clone(r.Failures), func(f result.Failure) bool { return !r.Misses(f.Finding) })
}

// LeakCount is how many resources leaked, listed or not.
func (r Run) LeakCount() int { return max(r.LeakedResources, len(r.Leaks)) }

// maxStack bounds the stack of a problem, in lines.
const maxStack = 60

// A Note is something to say about a run, with the stack that goes with it, if any.
type Note struct {
	Text  string
	Stack []string
}

// Obstacles returns the problems that kept iterations from being judged.
func (r Run) Obstacles() []Note {
	var notes []Note
	for _, p := range r.Problems {
		if verdict.Fatal(p) {
			text := fmt.Sprintf("%s in iteration %d (seed %d)", p.Kind, p.Iteration, p.Seed)
			if !slices.Contains(r.Reasons, verdict.Doubt(p)) {
				text += ": " + p.Message
			}
			notes = append(notes, Note{escape.Line(text), escape.Lines(p.Stack, maxStack)})
		}
	}
	return notes
}

// Warnings returns what leaves the verdict standing, but limits what it is worth.
func (r Run) Warnings() []Note {
	var notes []Note
	for _, p := range r.Problems {
		if !verdict.Fatal(p) {
			text := fmt.Sprintf("%s in iteration %d (seed %d): %s", p.Kind, p.Iteration, p.Seed, p.Message)
			notes = append(notes, Note{escape.Line(text), escape.Lines(p.Stack, maxStack)})
		}
	}
	if r.UntiedCreates > 0 {
		notes = append(notes, Note{Text: fmt.Sprintf("%s of %s could not be tied to an object, and went unchecked for duplicates",
			humanize.Number(r.UntiedCreates), humanize.Count(r.Creates, "create"))})
	}
	for _, f := range r.Failures {
		if f.Flaky {
			notes = append(notes, Note{Text: escape.Line(fmt.Sprintf(
				"%s is flaky: iteration %d (seed %d) did not show it again", f.Finding, f.Iteration, f.Seed))})
		}
	}
	return notes
}

// Leak describes a leaked resource and the call that made it.
func Leak(l result.LeakedResource) string {
	return escape.Line(fmt.Sprintf("%s for %s: %s, iteration %d",
		l.ID, cmp.Or(l.Object, "an unknown object"), cmp.Or(l.Call, "an unknown call"), l.Iteration))
}

var savedFile = regexp.MustCompile(`^failures/[a-z0-9][a-z0-9-]*\.yaml$`)

// SavedFile returns where a failure was saved, relative to the report, or "". A
// report that was read could name any file, so only the names that we give count.
func SavedFile(f result.Failure) string { return savedFile.FindString(f.File) }
