package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/result"
)

const (
	// maxSteps is the most lines that a shortened story has, not counting the controller's logs.
	maxSteps = 40
	// maxStackLines is the most lines of a panic's stack that a story shows.
	maxStackLines = 60
	// maxActorWidth is the widest that the column of actors gets.
	maxActorWidth = 24
)

// Story writes a failure as lines of text that are safe for a terminal: a headline, what
// happened, and what shrinking showed to be enough to cause it. With allEvents it lists every
// event of the history. Otherwise it lists the relevant ones, shortened to maxSteps lines.
func Story(f result.Failure, allEvents bool) string {
	var steps []step
	if allEvents {
		for _, e := range f.History.Events {
			steps = append(steps, step{Event: e, text: Line(e)})
		}
	} else {
		steps = toSteps(Select(f))
	}
	if len(steps) > 0 && findingOf(f) != "" {
		steps = insertViolation(steps, f.Violation)
	}
	if !allEvents {
		steps = fitInLines(collapseRepeats(steps), f.Violation, maxSteps)
	}
	steps = insertLogs(steps, f.History.Logs)
	lines := slices.Concat([]string{Headline(f)}, formatSteps(steps), panicStack(f), closingLines(f, allEvents))
	return strings.Join(lines, "\n") + "\n"
}

// Headline names a failure's finding and says what went wrong.
func Headline(f result.Failure) string {
	finding := strings.ToUpper(string(findingOf(f)))
	return strings.TrimSpace(escape.Line(finding + "  " + f.Violation.Message))
}

// findingOf returns the finding that a failure's violation names or, if it names none, the failure's own.
func findingOf(f result.Failure) result.Finding { return cmp.Or(f.Violation.Finding, f.Finding) }

// insertLogs adds the controller's log lines to the steps, each at its time.
func insertLogs(steps []step, logs []history.Log) []step {
	for _, l := range logs {
		steps = append(steps, step{Event: history.Event{At: l.At, By: l.By}, text: "log: " + l.Text})
	}
	slices.SortStableFunc(steps, func(a, b step) int { return cmp.Compare(a.At, b.At) })
	return steps
}

// formatSteps lays the steps out in three columns: time, actor and text.
func formatSteps(steps []step) []string {
	var timeWidth, actorWidth int
	for _, s := range steps {
		timeWidth = max(timeWidth, len(FormatTime(s.At)))
		actorWidth = max(actorWidth, min(utf8.RuneCountInString(s.By), maxActorWidth))
	}
	lines := make([]string, len(steps))
	for i, s := range steps {
		at := FormatTime(s.At)
		if s.isRemark {
			at = "..."
		}
		lines[i] = fmt.Sprintf("  %*s  %-*s  %s", timeWidth, at, actorWidth, escape.Line(s.By), escape.Line(s.text))
	}
	return lines
}

// panicStack returns the indented stack of the panic that a failure is about, or nil if it is about something else.
func panicStack(f result.Failure) []string {
	i := slices.IndexFunc(f.History.Events, func(e history.Event) bool { return e.Panic != nil && e.At >= f.Violation.At })
	if i < 0 || findingOf(f) != result.Panic {
		return nil
	}
	lines := escape.Lines(f.History.Events[i].Panic.Stack, maxStackLines)
	for i := range lines {
		lines[i] = "    " + lines[i]
	}
	return lines
}
