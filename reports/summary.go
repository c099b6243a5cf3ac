package reports

import (
	"fmt"
	"strings"

	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/internal/text/humanize"
	"github.com/soaksim/soaksim/reports/internal/describe"
	"github.com/soaksim/soaksim/result"
)

// The bytes that the sections of summary.md may take. Together they stay well under
// the 65,536 characters of a GitHub comment.
const (
	notPassedTableBudget = 8_000
	explanationsBudget   = 18_000
	passedTableBudget    = 14_000
	// listBudget is for each of the bulleted lists.
	listBudget = 2_500
	// oneExplanationBudget keeps a single run from using up explanationsBudget.
	oneExplanationBudget = explanationsBudget / 2
)

// The lengths, in characters, at which a table cell and a line are cut off.
const (
	maxCellLength = 120
	maxLineLength = 300
)

const markdownTableHeader = "| Verdict | Run | Iterations | Finding | In | Rate | Expected |\n|---|---|--:|---|--:|---|---|\n"

// renderSummary returns the contents of summary.md, which is meant for a comment on
// a pull request. Text that comes from users appears only as code, so it cannot add
// markup, links or mentions.
func renderSummary(r *result.Report) ([]byte, error) {
	if describe.IsAudit(r) {
		return []byte(auditSummary(r)), nil
	}
	var notPassedRows, explanations, passedRows, warnings []string
	for _, run := range describe.WorstFirst(describe.Runs(r)) {
		if run.Verdict == result.Passed {
			passedRows = append(passedRows, markdownRows(run))
		} else {
			notPassedRows = append(notPassedRows, markdownRows(run))
			explanations = append(explanations, explanationSection(run))
		}
		for _, warning := range run.Warnings() {
			warnings = append(warnings, run.Name+": "+warning.Text)
		}
	}
	summary := joinNonEmpty("\n",
		summaryHeading(r),
		joinWithinBudget(markdownTableHeader, notPassedRows, notPassedTableBudget),
		joinWithinBudget("", explanations, explanationsBudget),
		baselineSection(r.Baseline),
		bulletList("### Warnings\n\n", warnings),
		collapsed(humanize.Count(len(passedRows), "run")+" passed", joinWithinBudget(markdownTableHeader, passedRows, passedTableBudget)),
		collapsed("Kinds", bulletList("", describe.KindLines(r.Runs...))),
		collapsed("Faults", bulletList("", faultLines(r.Runs))),
		collapsed("Not applicable", bulletList("", describe.NotApplicableLines(r.NotApplicable))),
		describe.RatesLegend+"\n",
	)
	return []byte(summary), nil
}

// summaryHeading gives the overall verdict, the targets, the totals and the caveats.
func summaryHeading(r *result.Report) string {
	text := "## soaksim: " + string(describe.OverallVerdict(r))
	if targets := describe.Targets(r); len(targets) > 0 {
		text += " on " + escape.MarkdownCode(escape.Clip(strings.Join(targets, ", "), maxCellLength))
	}
	text += "\n\n" + describe.Totals(r) + ".\n"
	for _, caveat := range describe.Caveats(r) {
		text += "\n**" + caveat + "**\n"
	}
	return text
}

// joinWithinBudget returns header and the items that fit in a budget of bytes, and
// then says how many it left out. It returns "" if there are no items.
func joinWithinBudget(header string, items []string, budget int) string {
	if len(items) == 0 {
		return ""
	}
	text := header
	omitted := 0
	for _, item := range items {
		if len(text)+len(item) > budget {
			omitted++
		} else {
			text += item
		}
	}
	if omitted > 0 {
		text += fmt.Sprintf("\nAnd %s more in %s.\n", humanize.Number(omitted), htmlFile)
	}
	return text
}

// collapsed hides body under a title that the reader can click. It returns "" for an empty body.
func collapsed(title, body string) string {
	if body == "" {
		return ""
	}
	return "<details><summary>" + title + "</summary>\n\n" + body + "\n</details>\n"
}

func markdownCell(s string) string { return escape.MarkdownCell(escape.Clip(s, maxCellLength)) }

// markdownRows returns a table row for each finding that a run reports. Only the
// first gives the run's verdict, name and iterations.
func markdownRows(run describe.Run) string {
	verdict := string(run.Verdict)
	if run.Verdict != result.Passed {
		verdict = "**" + verdict + "**"
	}
	const emptyRunCells = "| |"
	runCells := verdict + " | " + markdownCell(run.Name) + " | " + humanize.Number(run.Iterations)
	var rows strings.Builder
	for _, finding := range run.FindingRows() {
		expected := markdownCell(finding.Expected)
		if finding.Remark != "" {
			expected += " **" + finding.Remark + "**"
		}
		fmt.Fprintf(&rows, "| %s | %s | %s | %s | %s |\n", runCells, markdownCell(finding.Finding), finding.Count, finding.Rate, expected)
		runCells = emptyRunCells
	}
	return rows.String()
}

// explanationSection returns a heading and a code block that say why a run did not pass.
func explanationSection(run describe.Run) string {
	name := escape.MarkdownCode(escape.Clip(run.Name, maxCellLength))
	return "### " + name + ": " + string(run.Verdict) + "\n\n" + clippedBlock(plainExplanation(run)) + "\n"
}

// clippedBlock returns indented text as a code block, as far as oneExplanationBudget allows.
func clippedBlock(text string) string {
	var body strings.Builder
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(strings.TrimPrefix(line, indentation), "\n")
		line = escape.Clip(line, maxLineLength)
		if body.Len()+len(line) > oneExplanationBudget {
			body.WriteString("...\n")
			break
		}
		body.WriteString(line + "\n")
	}
	return escape.MarkdownBlock(body.String())
}

// bulletList returns header and a bullet for each line, as far as listBudget allows.
// It returns "" if there are no lines.
func bulletList(header string, lines []string) string {
	bullets := make([]string, len(lines))
	for i, line := range lines {
		bullets[i] = "- " + escape.MarkdownCode(escape.Clip(line, maxLineLength)) + "\n"
	}
	return joinWithinBudget(header, bullets, listBudget)
}

// baselineSection gives the outcome of the comparison with a baseline, or "" if there was none.
func baselineSection(comparison *result.Comparison) string {
	if comparison == nil {
		return ""
	}
	outcome, details := describe.Baseline(comparison)
	return "### Baseline\n\n" + outcome + "\n" + bulletList("\n", details)
}

// faultLines says, for each fault that a scenario declares, how often it fired.
func faultLines(runs []result.Run) []string {
	var lines []string
	for _, total := range describe.FaultTotals(runs...) {
		lines = append(lines, total.Scenario+": "+total.Fault+" "+total.HowOften())
	}
	return lines
}
