package reports

import (
	"strings"
	"unicode/utf8"

	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/internal/text/humanize"
	"github.com/soaksim/soaksim/reports/internal/describe"
	"github.com/soaksim/soaksim/result"
)

const (
	// textWidth is the width that the table is fitted to.
	textWidth = 100
	// narrowestName is what names keep, however much the other columns need.
	narrowestName = 8
	// widestFinding leaves room for every built-in finding, and most invariants.
	widestFinding = 28
)

// The columns of the table.
const (
	verdictColumn = iota
	nameColumn
	iterationsColumn
	findingColumn
	countColumn
	rateColumn
	expectedColumn
	columns
)

var shortVerdicts = map[result.Verdict]string{result.Passed: "pass", result.Failed: "FAIL", result.Undecided: "UNDECIDED"}

type row struct {
	cells [columns]string
	tints [columns]tint
}

// table writes a row for each run, which takes a line for each finding that showed.
func (p *printer) table(r *result.Report, runs []describe.Run) {
	if len(runs) == 0 {
		return
	}
	rows := []row{{
		cells: [columns]string{"", "RUN", "ITERS", "FINDING", "IN", "RATE", "EXPECTED"},
		tints: [columns]tint{bold, bold, bold, bold, bold, bold, bold},
	}}
	for _, run := range runs {
		rows = append(rows, rowsOf(run)...)
	}
	widths := fit(rows)
	p.paragraph(p.paint(bold, "Target: "+strings.Join(describe.Targets(r), ", ")))
	for _, row := range rows {
		if width(row.cells[nameColumn]) > widths[nameColumn] || width(row.cells[verdictColumn]) > widths[verdictColumn] {
			p.row(row, widths[:iterationsColumn])
			row.cells[verdictColumn], row.cells[nameColumn] = "", ""
		}
		p.row(row, widths[:])
	}
	p.lines(0, p.paint(faint, describe.Statistics))
}

func rowsOf(run describe.Run) []row {
	var rows []row
	for _, t := range run.Tallies() {
		expected := t.Expected
		if t.Remark != "" {
			expected += " (" + t.Remark + ")"
		}
		r := row{cells: [columns]string{
			findingColumn: escape.Clip(t.Finding, widestFinding), countColumn: t.Count, rateColumn: t.Rate, expectedColumn: expected,
		}}
		if t.Bad {
			r.tints[findingColumn], r.tints[expectedColumn] = red, red
		}
		rows = append(rows, r)
	}
	first := &rows[0]
	first.cells[verdictColumn], first.tints[verdictColumn] = shortVerdicts[run.Verdict], verdictTints[run.Verdict]
	first.cells[nameColumn], first.cells[iterationsColumn] = run.Name, humanize.Number(run.Iterations)
	return rows
}

// fit gives names what the other columns leave. A longer one gets a line of its
// own, as does the rare long verdict, rather than squeeze every other row.
func fit(rows []row) (widths [columns]int) {
	for _, r := range rows {
		for i, cell := range r.cells {
			widths[i] = max(widths[i], width(cell))
		}
	}
	widths[verdictColumn] = len(shortVerdicts[result.Failed])
	left := textWidth - 2*(columns-1) + widths[nameColumn]
	for _, w := range widths {
		left -= w
	}
	widths[nameColumn] = min(widths[nameColumn], max(left, narrowestName))
	return widths
}

func (p *printer) row(r row, widths []int) {
	cells := make([]string, len(widths))
	for i := range cells {
		text, padding := p.paint(r.tints[i], r.cells[i]), strings.Repeat(" ", max(widths[i]-width(r.cells[i]), 0))
		if cells[i] = text + padding; i == iterationsColumn || i == countColumn {
			cells[i] = padding + text
		}
	}
	p.lines(0, strings.Join(cells, "  "))
}

func width(s string) int { return utf8.RuneCountInString(s) }
