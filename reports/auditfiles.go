package reports

import (
	"fmt"
	"strings"

	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/reports/internal/describe"
	"github.com/soaksim/soaksim/result"
)

// addAudit adds a test case for each cause of an audit, and one for the search of each target. A cause that does not fail
// the audit is skipped, so that it is seen without being red.
func (s *junitSuites) addAudit(r *result.Report) {
	for _, c := range describe.Causes(r) {
		testCase := junitCase{Name: c.ID, Class: c.Target + ".audit"}
		outcome := &junitOutcome{Message: c.Title, Type: c.Status, Text: plainCause(c)}
		if c.Fails {
			testCase.Failure = outcome
		} else {
			testCase.Skipped = &junitOutcome{Message: c.Status + ": " + c.Title, Text: outcome.Text}
		}
		s.addCase("audit", testCase)
	}
	for _, search := range describe.Searches(r) {
		var covered, doubts printer
		covered.writeCoverage(search)
		covered.writeNotes(search.Warnings())
		testCase := junitCase{Name: "search", Class: junitClassName(search.Target, "audit"), Time: junitSeconds(search.WallSeconds), Output: covered.out.String()}
		if len(search.Doubts()) > 0 {
			doubts.writeDoubts(search.Run)
			testCase.Error = &junitOutcome{Message: strings.Join(search.Doubts(), "; "), Type: string(result.Undecided), Text: doubts.out.String()}
		}
		s.addCase("audit", testCase)
	}
}

// auditSummary returns the summary.md of an audit.
func auditSummary(r *result.Report) string {
	const header = "| | Status | Cause | Needs | ID |\n|--:|---|---|---|---|\n"
	var rows, stories, doubts, warnings, tables []string
	for _, c := range describe.Causes(r) {
		status := c.Status
		if c.Fails {
			status = "**" + status + "**"
			stories = append(stories, collapsed(fmt.Sprint("Cause ", c.Number), clippedBlock(c.Title+"\n"+plainCause(c)))+"\n")
		}
		rows = append(rows, fmt.Sprintf("| %d | %s | %s | %s | %s |\n", c.Number, status, markdownCell(c.Title), markdownCell(c.Needs), markdownCell(c.ID)))
	}
	for _, search := range describe.Searches(r) {
		doubts = append(doubts, search.Doubts()...)
		for _, warning := range search.Warnings() {
			warnings = append(warnings, warning.Text)
		}
		var p printer
		p.writeLines(0, escape.Line(search.Target))
		p.writeCoverage(search)
		tables = append(tables, clippedBlock(p.out.String()))
	}
	if unseen := describe.UnseenLine(r); unseen != "" {
		warnings = append(warnings, unseen)
	}
	return joinNonEmpty("\n",
		summaryHeading(r),
		joinWithinBudget(header, rows, notPassedTableBudget),
		bulletList("### Undecided\n\n", doubts),
		joinWithinBudget("", stories, explanationsBudget),
		bulletList("### Warnings\n\n", warnings),
		collapsed("Covered", joinWithinBudget("", tables, passedTableBudget)),
	)
}
