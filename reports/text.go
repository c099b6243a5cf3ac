package reports

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/internal/text/humanize"
	"github.com/soaksim/soaksim/reports/internal/describe"
	"github.com/soaksim/soaksim/result"
)

// A Style holds the options of Text.
type Style struct {
	// Color allows ANSI colours. Nothing is said by colour alone.
	Color bool
	// Dir is the folder in which Write put the report's files, or "" if it was not called.
	Dir string
	// Command is the program's name, for hints on how to replay a failure. With "" there are no hints.
	Command string
	// Package is the folder that those hints give to --package, or "".
	Package string
}

// maxLeaksShown is how many of a run's unexpected leaks are listed one by one.
const maxLeaksShown = 5

// Text writes a report for a terminal or a log: a table of the runs, what went
// wrong and why, and a last line with the totals and the verdict. For an audit it writes the causes, and what was covered.
func Text(w io.Writer, r *result.Report, s Style) error {
	p := &printer{Style: s}
	if describe.IsAudit(r) {
		p.writeAudit(r)
	} else {
		p.writeRuns(r)
	}
	_, err := io.WriteString(w, p.out.String())
	return err
}

// writeRuns writes the text of any report but an audit's.
func (p *printer) writeRuns(r *result.Report) {
	runs := describe.Runs(r)
	p.writeTable(r, runs)
	for _, run := range describe.WorstFirst(runs) {
		if run.Verdict != result.Passed {
			p.writeParagraph(p.styledVerdict(run.Verdict) + "  " + p.styled(bold, run.Name))
			p.writeExplanation(run)
		}
	}
	p.writeExpectedLeaks(runs)
	p.writeKinds(r.Runs)
	p.writeFaults(r.Runs)
	p.writeNotApplicable(r.NotApplicable)
	p.writeWarnings(runs)
	if r.Baseline != nil {
		outcome, details := describe.Baseline(r.Baseline)
		p.writeParagraph(p.styled(bold, "Baseline:") + " " + outcome)
		p.writeLines(1, details...)
	}
	p.writeTotals(r)
}

// plainExplanation says why a run did not pass, for the formats that are saved as files.
// It has no colours, and names saved failures relative to the report's folder.
func plainExplanation(run describe.Run) string {
	var p printer
	p.writeExplanation(run)
	for _, failure := range run.UnmetFailures() {
		if file := describe.SavedFile(failure.File); file != "" {
			p.writeLines(1, "Saved beside this report: "+file)
		}
	}
	return p.out.String()
}

// writeExplanation says why a run did not pass: the reasons for its verdict, the problems
// that stopped iterations, its unexpected leaks, and the story of each unexpected finding.
func (p *printer) writeExplanation(run describe.Run) {
	p.writeLines(1, run.VerdictReasons()...)
	p.writeNotes(run.FatalProblems())
	if run.IsUnmet(result.Leak) && run.LeakCount() > 0 {
		p.writeUnexpectedLeaks(run)
	}
	for _, failure := range run.UnmetFailures() {
		p.writeFailure(failure)
	}
}

func (p *printer) writeNotes(notes []describe.Note) {
	for _, note := range notes {
		p.writeLines(1, note.Text)
		p.writeLines(2, note.Stack...)
	}
}

func (p *printer) writeUnexpectedLeaks(run describe.Run) {
	p.writeLines(1, "Leaked "+humanize.Count(run.LeakCount(), "resource")+":")
	shown := run.Leaks[:min(len(run.Leaks), maxLeaksShown)]
	for _, leak := range shown {
		p.writeLines(2, describe.Leak(leak))
	}
	if rest := remainingLeaksNote(run, len(shown)); rest != "" {
		p.writeLines(2, rest)
	}
}

// writeFailure writes the story of a failure and, if it was saved, the command that replays it.
func (p *printer) writeFailure(failure result.Failure) {
	headline, rest, _ := strings.Cut(Story(failure, false /* everything */), "\n")
	p.writeParagraph(indentation + p.styled(red, headline))
	for line := range strings.Lines(rest) {
		p.writeLines(1, strings.TrimSuffix(line, "\n"))
	}
	p.writeLines(1, fmt.Sprintf("First seen in iteration %d (seed %d).", failure.Iteration, failure.Seed))
	p.writeReplayHint(describe.SavedFile(failure.File))
}

// writeReplayHint writes the command that replays a saved file, if there is one.
func (p *printer) writeReplayHint(file string) {
	if file == "" || p.Dir == "" || p.Command == "" {
		return
	}
	command := escape.Line(p.Command) + " replay " + escape.Path(pathIn(p.Dir, file))
	if p.Package != "" {
		command += " --package " + escape.Path(p.Package)
	}
	p.writeLines(1, "Replay: "+command)
}

// remainingLeaksNote says how many leaks a run has besides those shown, and where
// to find them. It returns "" if there are none.
func remainingLeaksNote(run describe.Run, shown int) string {
	remaining := run.LeakCount() - shown
	switch {
	case remaining == 0:
		return ""
	case run.LeakCount() > len(run.Leaks):
		return fmt.Sprintf("and %s more; %s lists the first %s", humanize.Number(remaining), jsonFile, humanize.Number(len(run.Leaks)))
	default:
		return fmt.Sprintf("and %s more in %s", humanize.Number(remaining), jsonFile)
	}
}

// writeExpectedLeaks shows one leak of each run whose leaks broke no expectation.
func (p *printer) writeExpectedLeaks(runs []describe.Run) {
	runs = slices.DeleteFunc(slices.Clone(runs), func(run describe.Run) bool {
		return len(run.Leaks) == 0 || run.IsUnmet(result.Leak)
	})
	if len(runs) > 0 {
		p.writeParagraph(p.styled(bold, "Leaks that were expected or known"))
	}
	for _, run := range runs {
		title := run.Name
		if rest := remainingLeaksNote(run, 1); rest != "" {
			title += p.styled(faint, " (this one "+rest+")")
		}
		p.writeLines(1, title)
		p.writeLines(2, describe.Leak(run.Leaks[0]))
	}
}

// writeKinds says how far the objects of each kind got.
func (p *printer) writeKinds(runs []result.Run) {
	lines := describe.KindLines(runs...)
	if len(lines) > 0 {
		p.writeParagraph(p.styled(bold, "Kinds"))
	}
	p.writeLines(1, lines...)
}

// writeFaults says, scenario by scenario, how often each declared fault fired.
func (p *printer) writeFaults(runs []result.Run) {
	totals := describe.FaultTotals(runs...)
	if len(totals) > 0 {
		p.writeParagraph(p.styled(bold, "Faults"))
	}
	for i, total := range totals {
		if i == 0 || totals[i-1].Scenario != total.Scenario {
			p.writeLines(1, total.Scenario)
		}
		oneLine := total.Fault + " " + total.HowOften()
		if displayWidth(oneLine) <= textWidth-2*len(indentation) {
			p.writeLines(2, oneLine)
		} else {
			p.writeLines(2, total.Fault)
			p.writeLines(3, total.HowOften())
		}
	}
}

// writeNotApplicable lists the cases that were not run because they are meant for other targets.
func (p *printer) writeNotApplicable(cases []result.NotApplicable) {
	if len(cases) > 0 {
		p.writeParagraph(p.styled(bold, "Not applicable"))
	}
	p.writeLines(1, describe.NotApplicableLines(cases)...)
}

func (p *printer) writeWarnings(runs []describe.Run) {
	for _, run := range runs {
		warnings := run.Warnings()
		if len(warnings) > 0 {
			p.writeParagraph(p.styled(yellow, "Warning") + "  " + run.Name)
		}
		p.writeNotes(warnings)
	}
}

// writeTotals ends the text with the report's caveats, the path of report.html, and
// a line with the overall verdict and the totals.
func (p *printer) writeTotals(r *result.Report) {
	lines := describe.Caveats(r)
	if p.Dir != "" {
		lines = append(lines, "Report: "+escape.Path(filepath.Join(p.Dir, htmlFile)))
	}
	verdict := p.styledVerdict(describe.OverallVerdict(r))
	if r.Partial {
		verdict += " (partial)"
	}
	if r.Shard != nil {
		verdict += fmt.Sprintf(" (shard %d/%d)", r.Shard.Index, r.Shard.Count)
	}
	lines = append(lines, verdict+"  "+describe.Totals(r))
	p.writeParagraph(lines...)
}
