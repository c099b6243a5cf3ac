package escape

import "strings"

// MarkdownCode writes s as a Markdown code span, inside which markup, links and
// mentions have no effect. It returns "" if s is blank, since a span cannot be empty.
func MarkdownCode(s string) string {
	s = Line(s)
	if strings.TrimSpace(s) == "" {
		return ""
	}
	if !strings.Contains(s, "`") {
		return "`" + s + "`"
	}
	// The spaces keep a backtick at either end of s apart from the fence. Renderers drop them.
	fence := backtickFence(s, 1)
	return fence + " " + s + " " + fence
}

// MarkdownCell is MarkdownCode for a cell of a table, which a vertical bar would end.
// Renderers disagree on how backslashes before a bar are counted, so the bar is not
// escaped but replaced with a character that looks like it.
func MarkdownCell(s string) string { return MarkdownCode(strings.ReplaceAll(s, "|", "¦")) }

// MarkdownBlock writes lines as a fenced Markdown code block. Their control
// characters must already be escaped, as Line does it.
func MarkdownBlock(lines string) string {
	fence := backtickFence(lines, 3)
	return fence + "text\n" + strings.TrimRight(lines, "\n") + "\n" + fence + "\n"
}

// backtickFence returns at least minLength backticks, and more than s has in a row
// anywhere, so that nothing in s can close the fence.
func backtickFence(s string, minLength int) string {
	longestRun := 0
	run := 0
	for _, r := range s {
		if r == '`' {
			run++
		} else {
			run = 0
		}
		longestRun = max(longestRun, run)
	}
	return strings.Repeat("`", max(minLength, longestRun+1))
}
