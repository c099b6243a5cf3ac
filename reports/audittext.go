package reports

import (
	"fmt"
	"go/doc/comment"
	"strings"
	"text/tabwriter"

	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/reports/internal/describe"
	"github.com/soaksim/soaksim/result"
)

var statusStyles = map[string]ansiStyle{"new": red, "halt": yellow, "accepted": faint}

// writeAudit writes the text of an audit. The short list of causes comes last, where a terminal leaves it in sight.
func (p *printer) writeAudit(r *result.Report) {
	groups, searches := describe.Groups(r), describe.Searches(r)
	for _, g := range groups {
		if g.Status != "accepted" {
			p.writeParagraph(p.styled(bold, g.Numbers+". "+g.Title))
			p.writeGroup(g)
		}
	}
	for _, search := range searches {
		p.writeParagraph(p.styled(bold, "Covered on "+escape.Line(search.Target)))
		p.writeCoverage(search)
	}
	p.writeWarnings(describe.Runs(r))
	for _, search := range searches {
		if doubts := search.Doubts(); len(doubts) > 0 {
			p.writeParagraph(p.styledVerdict(result.Undecided) + "  " + escape.Line(search.Target))
			p.writeDoubts(search.Run)
		}
	}
	p.writeList(groups)
	if unseen := describe.UnseenLine(r); unseen != "" {
		p.writeParagraph(unseen)
	}
	p.writeTotals(r)
}

// writeList writes a line for each group of causes.
func (p *printer) writeList(groups []describe.Group) {
	var numbersWidth, statusWidth int
	for _, g := range groups {
		numbersWidth, statusWidth = max(numbersWidth, len(g.Numbers)), max(statusWidth, len(g.Status))
	}
	if len(groups) > 0 {
		p.writeParagraph(p.styled(bold, "Causes"))
	}
	for _, g := range groups {
		status := p.styled(statusStyles[g.Status], fmt.Sprintf("%-*s", statusWidth, g.Status))
		p.writeLines(1, fmt.Sprintf("%*s. %s  %s", numbersWidth, g.Numbers, status, g.Title))
	}
}

// writeGroup writes the first cause of a group, and only names the others.
func (p *printer) writeGroup(g describe.Group) {
	p.writeCause(g.Cause)
	for _, other := range g.Others {
		p.writeLines(1, "Likewise "+other.ID+": "+other.Findings)
		p.writeReplayHint(describe.SavedFile(other.Story.File))
	}
}

// writeCause writes all of a cause but its title.
func (p *printer) writeCause(c describe.Cause) {
	p.writeLines(1, c.ID+": "+c.Findings+"; needs "+c.Needs, "")
	for line := range strings.Lines(Story(c.Story, false /* everything */)) {
		p.writeLines(1, strings.TrimSuffix(line, "\n"))
	}
	p.writeLines(1, "")
	if c.Check != "" {
		p.writeWrapped("The target may be at fault. " + c.Check)
	}
	p.writeWrapped("Remedy: " + c.Remedy)
	if c.Incident != "" {
		p.writeLines(1, "Like: "+c.IncidentURL+" (the scenario "+c.Incident+")")
	}
	p.writeReplayHint(describe.SavedFile(c.Story.File))
}

// writeDoubts says what kept an audit from finishing, or some of its plays from being judged.
func (p *printer) writeDoubts(run describe.Run) {
	p.writeLines(1, run.Doubts()...)
	p.writeNotes(run.FatalProblems())
	for _, problem := range run.Problems {
		p.writeReplayHint(describe.SavedFile(problem.File))
	}
}

// writeCoverage writes the stages of a search, and its table. The faults under which every kind held share one row.
func (p *printer) writeCoverage(search describe.Search) {
	var table strings.Builder
	columns := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
	fmt.Fprint(columns, "FAULT\t"+strings.Join(search.Kinds, "\t"))
	var held []string
	for _, row := range search.Rows {
		if row.AllHeld() {
			held = append(held, row.Fault)
			continue
		}
		fmt.Fprint(columns, "\n", row.Fault)
		for _, cell := range row.Cells {
			fmt.Fprint(columns, "\t", cell)
		}
	}
	_ = columns.Flush() // A strings.Builder cannot fail.
	if len(held) < len(search.Rows) {
		p.writeLines(1, strings.Split(table.String(), "\n")...)
	}
	if len(held) > 0 {
		p.writeWrapped("Every kind held under: " + strings.Join(held, ", ") + ".")
	}
	p.writeWrapped("Played: " + strings.Join(search.Stages, "; ") + ".")
	if search.Left != "" {
		p.writeWrapped(search.Left)
	}
}

// writeWrapped writes an indented paragraph, broken into lines that fit.
func (p *printer) writeWrapped(text string) {
	wrapper := comment.Printer{TextWidth: textWidth - len(indentation), TextPrefix: indentation}
	p.out.Write(wrapper.Text(&comment.Doc{Content: []comment.Block{&comment.Paragraph{Text: []comment.Text{comment.Plain(text)}}}}))
}

// plainCause returns a cause as text, for the formats that are saved as files.
func plainCause(c describe.Cause) string {
	var p printer
	p.writeCause(c)
	if file := describe.SavedFile(c.Story.File); file != "" {
		p.writeLines(1, "Saved beside this report: "+file)
	}
	return p.out.String()
}
