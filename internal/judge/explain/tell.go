package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/soaksim/soaksim/history"
	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/internal/text/humanize"
	"github.com/soaksim/soaksim/result"
)

const (
	// maxSteps bounds a story that does not tell everything. Logs come on top.
	maxSteps = 40
	// maxStack bounds the stack of a panic, in lines.
	maxStack = 60
	// maxActor is the widest that the column of actors gets.
	maxActor = 24
)

// Tell writes a failure as lines of text that are safe for a terminal: a
// headline, what happened, and how little it takes.
func Tell(f result.Failure, everything bool) string {
	var steps []step
	if everything {
		for _, e := range f.History.Events {
			steps = append(steps, step{Event: e, text: Line(e)})
		}
	} else {
		steps = narrate(Select(f))
	}
	if len(steps) > 0 && cmp.Or(f.Violation.Finding, f.Finding) != "" {
		steps = markViolation(steps, f.Violation)
	}
	if !everything {
		steps = bound(fold(steps), f.Violation, maxSteps)
	}
	lines := slices.Concat([]string{Headline(f)}, table(withLogs(steps, f.History.Logs)), stack(f), closing(f, everything))
	return strings.Join(lines, "\n") + "\n"
}

// Headline names a failure's finding and says what went wrong.
func Headline(f result.Failure) string {
	finding := strings.ToUpper(string(cmp.Or(f.Violation.Finding, f.Finding)))
	return strings.TrimSpace(escape.Line(finding + "  " + f.Violation.Message))
}

func withLogs(steps []step, logs []history.Log) []step {
	for _, l := range logs {
		steps = append(steps, step{Event: history.Event{At: l.At, By: l.By}, text: "log: " + l.Text})
	}
	slices.SortStableFunc(steps, func(a, b step) int { return cmp.Compare(a.At, b.At) })
	return steps
}

func table(steps []step) []string {
	var timeWidth, actorWidth int
	for _, s := range steps {
		timeWidth = max(timeWidth, len(Stamp(s.At)))
		actorWidth = max(actorWidth, min(utf8.RuneCountInString(s.By), maxActor))
	}
	lines := make([]string, len(steps))
	for i, s := range steps {
		at := Stamp(s.At)
		if s.aside {
			at = "..."
		}
		lines[i] = fmt.Sprintf("  %*s  %-*s  %s", timeWidth, at, actorWidth, escape.Line(s.By), escape.Line(s.text))
	}
	return lines
}

// stack returns that of the panic that the failure is about.
func stack(f result.Failure) []string {
	i := slices.IndexFunc(f.History.Events, func(e history.Event) bool { return e.Panic != nil && e.At >= f.Violation.At })
	if i < 0 || cmp.Or(f.Violation.Finding, f.Finding) != result.Panic {
		return nil
	}
	lines := escape.Lines(f.History.Events[i].Panic.Stack, maxStack)
	for i := range lines {
		lines[i] = "    " + lines[i]
	}
	return lines
}

func closing(f result.Failure, everything bool) []string {
	var lines []string
	if everything && f.EventsOmitted > 0 {
		lines = append(lines, "Left out of this history: "+humanize.Count(f.EventsOmitted, "event")+".")
	}
	if f.Flaky {
		return append(lines, "Flaky: the same iteration did not show this again, so a replay may pass.")
	}
	if enough := enough(f.Before, f.After); enough != "" {
		lines = append(lines, enough)
	}
	return lines
}

// enough says what shrinking took away.
func enough(before, after result.Size) string {
	var parts []string
	verb := " are enough."
	for _, c := range []struct {
		before, after int
		noun          string
	}{{before.Faults, after.Faults, "fault"}, {before.Objects, after.Objects, "object"}} {
		if c.after > 0 && c.after < c.before {
			parts = append(parts, humanize.Number(c.after)+" of "+humanize.Count(c.before, c.noun))
			if len(parts) == 1 && c.after == 1 {
				verb = " is enough."
			}
		}
	}
	var sentences []string
	if before.Faults > 0 && after.Faults == 0 && after.Objects > 0 {
		sentences = append(sentences, "It takes no fault.")
	}
	if len(parts) > 1 {
		verb = " are enough."
	}
	if len(parts) > 0 {
		sentences = append(sentences, strings.Join(parts, " and ")+verb)
	}
	return strings.Join(sentences, " ")
}
