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

// A Run is a result.Run that is ready to be shown: it has a name, and its Verdict is
// always Passed, Failed or Undecided.
type Run struct {
	result.Run
	// Name includes the target if the report has several.
	Name string
	// baseline is the whole report's comparison with a baseline, or nil.
	baseline *result.Comparison
}

// Runs returns the runs of a report.
func Runs(r *result.Report) []Run {
	nameOf := verdict.Name
	if len(Targets(r)) > 1 {
		nameOf = verdict.FullName
	}
	runs := make([]Run, len(r.Runs))
	for i, run := range r.Runs {
		run.Verdict = knownVerdict(run.Verdict)
		runs[i] = Run{Run: run, Name: nameOf(run), baseline: r.Baseline}
	}
	return runs
}

// Build names the build in which a run was played.
func Build(run result.Run) string { return escape.Line(string(cmp.Or(run.Build, result.PlainBuild))) }

// WorstFirst returns the failed runs, then the undecided ones, and then the rest.
func WorstFirst(runs []Run) []Run {
	order := []result.Verdict{result.Failed, result.Undecided, result.Passed}
	return slices.SortedStableFunc(slices.Values(runs), func(a, b Run) int {
		return cmp.Compare(slices.Index(order, a.Verdict), slices.Index(order, b.Verdict))
	})
}

// A FindingRow is one row of the table of runs: how often a run showed a finding,
// beside what was expected. Its values are already written out as text.
type FindingRow struct {
	Finding string
	// Count is the number of iterations that showed the finding, and Rate their share of all iterations.
	Count, Rate string
	Expected    string
	// Remark is "unmet", "advisory" or empty. After a comparison with a baseline it may also be "new", "worse" or "known".
	Remark string
	// Unmet is set if the finding fails the run, as it does with the remarks "unmet", "new" and "worse".
	Unmet bool
}

// FindingRows returns a row for each finding that showed or was expected to. There is
// always at least one row: a clean run gets one that bounds the rate of anything going
// wrong, and a run without iterations gets one that says so.
func (r Run) FindingRows() []FindingRow {
	if r.Iterations == 0 {
		return []FindingRow{{Finding: "(not run)"}}
	}
	var rows []FindingRow
	for _, finding := range verdict.Findings(r.Run) {
		count := r.Findings[finding]
		expected := verdict.Expected(r.Run, finding)
		mayBeAbsent := expected == result.None || expected == result.Any
		if count == 0 && mayBeAbsent {
			continue
		}
		rows = append(rows, FindingRow{
			Finding:  escape.Line(string(finding)),
			Count:    humanize.Number(count),
			Rate:     humanize.Rate(count, r.Iterations),
			Expected: escape.Line(string(expected)),
			Remark:   r.remarkOn(finding),
			Unmet:    r.IsUnmet(finding),
		})
	}
	if len(rows) == 0 {
		return []FindingRow{{Finding: "(nothing)", Count: "0", Rate: humanize.Rate(0, r.Iterations), Expected: string(result.None)}}
	}
	return rows
}

// remarkOn says in a word how a finding compares with the baseline or, failing that, with its expectation.
func (r Run) remarkOn(finding result.Finding) string {
	change, status := verdict.BaselineStatus(r.baseline, r.Run, finding)
	switch {
	case status == verdict.Known:
		return "known"
	case status == verdict.Worse && change.BaselineCount == 0:
		return "new"
	case status == verdict.Worse:
		return "worse"
	case r.IsUnmet(finding):
		return "unmet"
	case slices.Contains(r.Advisory, finding):
		return "advisory"
	}
	return ""
}

// IsUnmet reports whether the run's expectation of a finding is unmet.
func (r Run) IsUnmet(f result.Finding) bool { return slices.Contains(r.Unmet, f) }

// VerdictReasons gives the reasons for a verdict other than passed.
func (r Run) VerdictReasons() []string {
	reasons := make([]string, len(r.Reasons))
	for i, reason := range r.Reasons {
		reasons[i] = escape.Line(reason)
	}
	return reasons
}

// Doubts gives what keeps an audit from proving anything, whether or not a cause fails it.
func (r Run) Doubts() []string {
	var doubts []string
	for _, doubt := range verdict.DoubtsAboutAudit(r.Run) {
		doubts = append(doubts, escape.Line(doubt))
	}
	return doubts
}

// UnmetFailures returns the failures of the findings whose expectation is unmet.
func (r Run) UnmetFailures() []result.Failure {
	return slices.DeleteFunc(slices.Clone(r.Failures), func(f result.Failure) bool { return !r.IsUnmet(f.Finding) })
}

// LeakCount returns how many resources leaked, including those beyond the end of the Leaks list.
func (r Run) LeakCount() int { return max(r.LeakedResources, len(r.Leaks)) }

// maxStackLines bounds the stack trace of a problem.
const maxStackLines = 60

// A Note is a problem or a warning about a run, with the lines of its stack trace, if it has one.
type Note struct {
	Text  string
	Stack []string
}

// problemNote returns a note with the given text and the problem's stack trace.
func problemNote(text string, problem result.Problem) Note {
	return Note{Text: escape.Line(text), Stack: escape.Lines(problem.Stack, maxStackLines)}
}

// FatalProblems returns the problems that kept iterations from being judged.
func (r Run) FatalProblems() []Note {
	var notes []Note
	for _, problem := range r.Problems {
		if verdict.IsFatal(problem) {
			text := fmt.Sprintf("%s in iteration %d (seed %d)", problem.Kind, problem.Iteration, problem.Seed)
			// The message is left out if the verdict's reasons already give it.
			if !slices.Contains(r.Reasons, verdict.ProblemReason(problem)) {
				text += ": " + problem.Message
			}
			notes = append(notes, problemNote(text, problem))
		}
	}
	return notes
}

// Warnings returns what does not change the verdict but limits what it is worth: problems
// that are not fatal, what went untested or unchecked, advisory findings, and failures that did not repeat.
func (r Run) Warnings() []Note {
	var notes []Note
	for _, problem := range r.Problems {
		if !verdict.IsFatal(problem) {
			text := fmt.Sprintf("%s in iteration %d (seed %d): %s", problem.Kind, problem.Iteration, problem.Seed, problem.Message)
			notes = append(notes, problemNote(text, problem))
		}
	}
	for _, warning := range r.Run.Warnings {
		notes = append(notes, Note{Text: escape.Line(warning)})
	}
	if r.UntiedCreates > 0 {
		notes = append(notes, Note{Text: fmt.Sprintf("%s of %s could not be tied to an object, and went unchecked for duplicates",
			humanize.Number(r.UntiedCreates), humanize.Count(r.Creates, "create"))})
	}
	for _, f := range r.Failures {
		if slices.Contains(r.Advisory, f.Finding) {
			notes = append(notes, Note{Text: escape.Line(fmt.Sprintf("%s, which fails only a strict run: %s", f.Finding, f.Violation.Message))})
		}
		if f.Flaky {
			notes = append(notes, Note{Text: escape.Line(fmt.Sprintf(
				"%s is flaky: iteration %d (seed %d) did not show it again", f.Finding, f.Iteration, f.Seed))})
		}
	}
	return notes
}

// Leak describes a leaked resource and the call that made it.
func Leak(leak result.LeakedResource) string {
	return escape.Line(fmt.Sprintf("%s for %s: %s, iteration %d",
		leak.ID, cmp.Or(leak.Object, "an unknown object"), cmp.Or(leak.Call, "an unknown call"), leak.Iteration))
}

var savedFilePattern = regexp.MustCompile(`^failures/[a-z0-9][a-z0-9-]*\.yaml$`)

// SavedFile returns the name of a saved failure, which is relative to the report's
// folder, or "" if it cannot be one. A report that was read from disk could name any file,
// so a name counts only if it has the form that soaksim gives.
func SavedFile(name string) string { return savedFilePattern.FindString(name) }
