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

// A Style says how Text writes.
type Style struct {
	// Color allows ANSI colours. Nothing is said by colour alone.
	Color bool
	// Dir is where Write put the files, or "" if nowhere.
	Dir string
	// Command is the program's name, for hints on how to replay a failure. With "" there are none.
	Command string
}

// A tint is the parameter of an ANSI graphics sequence.
type tint string

const (
	bold   tint = "1"
	faint  tint = "2"
	red    tint = "1;31"
	green  tint = "32"
	yellow tint = "1;33"
)

var verdictTints = map[result.Verdict]tint{result.Passed: green, result.Failed: red, result.Undecided: yellow}

// leaksShown is how many unexpected leaks of a run are spelled out.
const leaksShown = 5

// Text writes a report for a terminal or a log: a table of the runs, what went
// wrong and why, and a last line with the totals and the verdict.
func Text(w io.Writer, r *result.Report, s Style) error {
	p, runs := &printer{Style: s}, describe.Runs(r)
	p.table(r, runs)
	for _, run := range describe.WorstFirst(runs) {
		if run.Verdict != result.Passed {
			p.paragraph(p.verdict(run.Verdict) + "  " + p.paint(bold, run.Name))
			p.explain(run)
		}
	}
	p.expectedLeaks(runs)
	p.faults(r.Runs)
	p.skipped(r.NotApplicable)
	p.warnings(runs)
	if r.Baseline != nil {
		outcome, details := describe.Baseline(r.Baseline)
		p.paragraph(p.paint(bold, "Baseline:") + " " + outcome)
		p.lines(1, details...)
	}
	p.closing(r)
	_, err := io.WriteString(w, p.out.String())
	return err
}

type printer struct {
	Style
	out strings.Builder
}

func (p *printer) paint(t tint, s string) string {
	if !p.Color || t == "" || s == "" {
		return s
	}
	return "\x1b[" + string(t) + "m" + s + "\x1b[0m"
}

func (p *printer) verdict(v result.Verdict) string {
	return p.paint(verdictTints[v], strings.ToUpper(string(v)))
}

func (p *printer) lines(depth int, lines ...string) {
	for _, line := range lines {
		p.out.WriteString(strings.TrimRight(strings.Repeat("  ", depth)+line, " ") + "\n")
	}
}

// paragraph writes lines, if there are any, after an empty one.
func (p *printer) paragraph(lines ...string) {
	if p.out.Len() > 0 && len(lines) > 0 {
		p.out.WriteString("\n")
	}
	p.lines(0, lines...)
}

// explain says why a run did not pass.
func (p *printer) explain(run describe.Run) {
	p.lines(1, run.Why()...)
	for _, note := range run.Obstacles() {
		p.lines(1, note.Text)
		p.lines(2, note.Stack...)
	}
	if run.Misses(result.Leak) && run.LeakCount() > 0 {
		p.lines(1, "Leaked "+humanize.Count(run.LeakCount(), "resource")+":")
		shown := run.Leaks[:min(len(run.Leaks), leaksShown)]
		for _, leak := range shown {
			p.lines(2, describe.Leak(leak))
		}
		if more := moreLeaks(run, len(shown)); more != "" {
			p.lines(2, more)
		}
	}
	for _, f := range run.UnmetFailures() {
		headline, rest, _ := strings.Cut(Story(f, false), "\n")
		p.paragraph("  " + p.paint(red, headline))
		for line := range strings.Lines(rest) {
			p.lines(1, strings.TrimSuffix(line, "\n"))
		}
		p.lines(1, fmt.Sprintf("First seen in iteration %d (seed %d).", f.Iteration, f.Seed))
		if file := describe.SavedFile(f); file != "" && p.Dir != "" && p.Command != "" {
			p.lines(1, "Replay: "+escape.Line(p.Command)+" replay "+escape.Path(inside(p.Dir, file)))
		}
	}
}

func moreLeaks(run describe.Run, shown int) string {
	switch more := run.LeakCount() - shown; {
	case more == 0:
		return ""
	case run.LeakCount() > len(run.Leaks):
		return fmt.Sprintf("and %s more; %s lists the first %s", humanize.Number(more), jsonFile, humanize.Number(len(run.Leaks)))
	default:
		return fmt.Sprintf("and %s more in %s", humanize.Number(more), jsonFile)
	}
}

func (p *printer) expectedLeaks(runs []describe.Run) {
	runs = slices.DeleteFunc(slices.Clone(runs), func(run describe.Run) bool { return len(run.Leaks) == 0 || run.Misses(result.Leak) })
	if len(runs) > 0 {
		p.paragraph(p.paint(bold, "Leaks that were expected or known"))
	}
	for _, run := range runs {
		if more := moreLeaks(run, 1); more != "" {
			run.Name += p.paint(faint, " (this one "+more+")")
		}
		p.lines(1, run.Name)
		p.lines(2, describe.Leak(run.Leaks[0]))
	}
}

func (p *printer) faults(runs []result.Run) {
	firings := describe.Firings(runs...)
	if len(firings) > 0 {
		p.paragraph(p.paint(bold, "Faults"))
	}
	for i, f := range firings {
		if i == 0 || firings[i-1].Scenario != f.Scenario {
			p.lines(1, f.Scenario)
		}
		if line := f.Fault + " " + f.Often(); width(line) <= textWidth-4 {
			p.lines(2, line)
		} else {
			p.lines(2, f.Fault, "  "+f.Often())
		}
	}
}

func (p *printer) skipped(cases []result.NotApplicable) {
	if len(cases) > 0 {
		p.paragraph(p.paint(bold, "Not applicable"))
	}
	for _, n := range cases {
		name, why := describe.Skipped(n)
		p.lines(1, name+": "+why)
	}
}

func (p *printer) warnings(runs []describe.Run) {
	for _, run := range runs {
		notes := run.Warnings()
		if len(notes) > 0 {
			p.paragraph(p.paint(yellow, "Warning") + "  " + run.Name)
		}
		for _, note := range notes {
			p.lines(1, note.Text)
			p.lines(2, note.Stack...)
		}
	}
}

func (p *printer) closing(r *result.Report) {
	lines := describe.Caveats(r)
	if p.Dir != "" {
		lines = append(lines, "Report: "+escape.Path(filepath.Join(p.Dir, htmlFile)))
	}
	last := p.verdict(describe.Overall(r))
	if r.Partial {
		last += " (partial)"
	}
	if r.Shard != nil {
		last += fmt.Sprintf(" (shard %d/%d)", r.Shard.Index, r.Shard.Count)
	}
	p.paragraph(append(lines, last+"  "+describe.Totals(r))...)
}
