package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/internal/text/humanize"
	"github.com/soaksim/soaksim/reports/internal/describe"
	"github.com/soaksim/soaksim/result"
)

// The bytes that the parts of summary.md may take. Together they stay well under
// the 65,536 characters of a GitHub comment.
const (
	troubleBudget = 8_000
	storyBudget   = 18_000
	passedBudget  = 14_000
	listBudget    = 2_500
	// longestCell and longestLine are in characters.
	longestCell = 120
	longestLine = 300
)

const tableHead = "| Verdict | Run | Iterations | Finding | In | Rate | Expected |\n|---|---|--:|---|--:|---|---|\n"

// renderSummary writes Markdown in which users' text appears only as code.
func renderSummary(r *result.Report) ([]byte, error) {
	var troubled, stories, passed, warnings []string
	for _, run := range describe.WorstFirst(describe.Runs(r)) {
		if run.Verdict == result.Passed {
			passed = append(passed, tableRows(run))
		} else {
			troubled, stories = append(troubled, tableRows(run)), append(stories, storyBlock(run))
		}
		for _, note := range run.Warnings() {
			warnings = append(warnings, run.Name+": "+note.Text)
		}
	}
	parts := []string{
		heading(r),
		within(tableHead, troubled, troubleBudget),
		within("", stories, storyBudget),
		baselineList(r.Baseline),
		within("### Warnings\n\n", bullets(warnings), listBudget),
		folded(humanize.Count(len(passed), "run")+" passed", within(tableHead, passed, passedBudget)),
		folded("Faults", within("", faultBullets(r.Runs), listBudget)),
		folded("Not applicable", within("", skippedBullets(r.NotApplicable), listBudget)),
		describe.Statistics + "\n",
	}
	return []byte(strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), "\n")), nil
}

func heading(r *result.Report) string {
	text := "## soaksim: " + string(describe.Overall(r))
	if targets := describe.Targets(r); len(targets) > 0 {
		text += " on " + escape.Code(escape.Clip(strings.Join(targets, ", "), longestCell))
	}
	text += "\n\n" + describe.Totals(r) + ".\n"
	for _, caveat := range describe.Caveats(r) {
		text += "\n**" + caveat + "**\n"
	}
	return text
}

// within joins as many items as fit in a budget of bytes, and counts the rest.
func within(head string, items []string, budget int) string {
	if len(items) == 0 {
		return ""
	}
	text, omitted := head, 0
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

func folded(title, body string) string {
	if body == "" {
		return ""
	}
	return "<details><summary>" + title + "</summary>\n\n" + body + "\n</details>\n"
}

func tableRows(run describe.Run) string {
	cell := func(s string) string { return escape.Cell(escape.Clip(s, longestCell)) }
	verdict := string(run.Verdict)
	if run.Verdict != result.Passed {
		verdict = "**" + verdict + "**"
	}
	var rows strings.Builder
	lead := verdict + " | " + cell(run.Name) + " | " + humanize.Number(run.Iterations)
	for _, t := range run.Tallies() {
		expected := cell(t.Expected)
		if t.Remark != "" {
			expected += " **" + t.Remark + "**"
		}
		fmt.Fprintf(&rows, "| %s | %s | %s | %s | %s |\n", lead, cell(t.Finding), t.Count, t.Rate, expected)
		lead = "| |"
	}
	return rows.String()
}

func storyBlock(run describe.Run) string {
	var text strings.Builder
	for line := range strings.Lines(explanation(run)) {
		line = escape.Clip(strings.TrimSuffix(strings.TrimPrefix(line, "  "), "\n"), longestLine)
		if text.Len()+len(line) > storyBudget/2 {
			text.WriteString("...\n")
			break
		}
		text.WriteString(line + "\n")
	}
	return "### " + escape.Code(escape.Clip(run.Name, longestCell)) + ": " + string(run.Verdict) + "\n\n" + escape.Block(text.String()) + "\n"
}

func bullets(lines []string) []string {
	items := make([]string, len(lines))
	for i, line := range lines {
		items[i] = "- " + escape.Code(escape.Clip(line, longestLine)) + "\n"
	}
	return items
}

func baselineList(c *result.Comparison) string {
	if c == nil {
		return ""
	}
	outcome, details := describe.Baseline(c)
	return "### Baseline\n\n" + outcome + "\n" + within("\n", bullets(details), listBudget)
}

func faultBullets(runs []result.Run) []string {
	var lines []string
	for _, f := range describe.Firings(runs...) {
		lines = append(lines, f.Scenario+": "+f.Fault+" "+f.Often())
	}
	return bullets(lines)
}

func skippedBullets(cases []result.NotApplicable) []string {
	var lines []string
	for _, n := range cases {
		name, why := describe.Skipped(n)
		lines = append(lines, name+": "+why)
	}
	return bullets(lines)
}
