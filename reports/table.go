package reports

import (
	"strings"

	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/internal/text/humanize"
	"github.com/soaksim/soaksim/reports/internal/describe"
	"github.com/soaksim/soaksim/result"
)

const (
	// minNameWidth is the width that run names keep, however much the other columns need.
	minNameWidth = 8
	// maxFindingWidth leaves room for every built-in finding, and most invariants.
	maxFindingWidth = 28
	columnGap       = "  "
)

// The columns of the table of runs, from left to right.
const (
	verdictColumn = iota
	nameColumn
	iterationsColumn
	findingColumn
	countColumn
	rateColumn
	expectedColumn
	columnCount
)

var verdictLabels = map[result.Verdict]string{result.Passed: "pass", result.Failed: "FAIL", result.Undecided: "UNDECIDED"}

// A tableRow is one line of the table of runs, indexed by column.
type tableRow [columnCount]tableCell

// A tableCell is text without padding, and the style in which to show it.
type tableCell struct {
	text  string
	style ansiStyle
}

// writeTable writes the table of runs with which a text report starts.
func (p *printer) writeTable(r *result.Report, runs []describe.Run) {
	if len(runs) == 0 {
		return
	}
	rows := []tableRow{headerRow()}
	for _, run := range runs {
		rows = append(rows, tableRowsOf(run)...)
	}
	widths := columnWidths(rows)
	p.writeParagraph(p.styled(bold, "Target: "+strings.Join(describe.Targets(r), ", ")))
	for _, row := range rows {
		nameOverflows := displayWidth(row[nameColumn].text) > widths[nameColumn]
		verdictOverflows := displayWidth(row[verdictColumn].text) > widths[verdictColumn]
		if nameOverflows || verdictOverflows {
			// The verdict and the name get a line of their own, rather than widen every other row.
			p.writeRow(row, widths[:nameColumn+1])
			row[verdictColumn] = tableCell{}
			row[nameColumn] = tableCell{}
		}
		p.writeRow(row, widths[:])
	}
	p.writeLines(0, p.styled(faint, describe.RatesLegend))
}

func headerRow() tableRow {
	var row tableRow
	for column, title := range [columnCount]string{"", "RUN", "ITERS", "FINDING", "IN", "RATE", "EXPECTED"} {
		row[column] = tableCell{text: title, style: bold}
	}
	return row
}

// tableRowsOf returns a row for each finding that a run reports. Only the first
// gives the run's verdict, name and iterations.
func tableRowsOf(run describe.Run) []tableRow {
	var rows []tableRow
	for _, finding := range run.FindingRows() {
		expected := finding.Expected
		if finding.Remark != "" {
			expected += " (" + finding.Remark + ")"
		}
		var style ansiStyle
		if finding.Unmet {
			style = red
		}
		rows = append(rows, tableRow{
			findingColumn:  {text: escape.Clip(finding.Finding, maxFindingWidth), style: style},
			countColumn:    {text: finding.Count},
			rateColumn:     {text: finding.Rate},
			expectedColumn: {text: expected, style: style},
		})
	}
	rows[0][verdictColumn] = tableCell{text: verdictLabels[run.Verdict], style: verdictStyles[run.Verdict]}
	rows[0][nameColumn] = tableCell{text: run.Name}
	rows[0][iterationsColumn] = tableCell{text: humanize.Number(run.Iterations)}
	return rows
}

// columnWidths makes each column as wide as its widest cell, with two exceptions.
// The verdict column fits "FAIL" but not the rare "UNDECIDED", and the name column
// takes no more than the others leave of textWidth.
func columnWidths(rows []tableRow) [columnCount]int {
	var widths [columnCount]int
	for _, row := range rows {
		for column, cell := range row {
			widths[column] = max(widths[column], displayWidth(cell.text))
		}
	}
	widths[verdictColumn] = len(verdictLabels[result.Failed])
	roomForName := textWidth - len(columnGap)*(columnCount-1)
	for column, width := range widths {
		if column != nameColumn {
			roomForName -= width
		}
	}
	widths[nameColumn] = min(widths[nameColumn], max(roomForName, minNameWidth))
	return widths
}

// writeRow writes as many of a row's cells as there are widths. Numbers are aligned to the right.
func (p *printer) writeRow(row tableRow, widths []int) {
	padded := make([]string, len(widths))
	for column, width := range widths {
		cell := row[column]
		text := p.styled(cell.style, cell.text)
		padding := strings.Repeat(" ", max(width-displayWidth(cell.text), 0))
		if column == iterationsColumn || column == countColumn {
			padded[column] = padding + text
		} else {
			padded[column] = text + padding
		}
	}
	p.writeLines(0, strings.Join(padded, columnGap))
}
