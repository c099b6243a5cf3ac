package reports

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"unicode"
	"unicode/utf16"

	"github.com/soaksim/soaksim/internal/judge/explain"
	"github.com/soaksim/soaksim/result"
)

// maxEvents and maxLogs bound the history of each failure in report.json.
const (
	maxEvents = 300
	maxLogs   = 300
)

// renderJSON returns the contents of report.json. It does not change r.
func renderJSON(r *result.Report) ([]byte, error) {
	stored := *r
	stored.Runs = make([]result.Run, len(r.Runs))
	for i, run := range r.Runs {
		stored.Runs[i] = runToStore(run)
	}
	stored.Causes = slices.Clone(r.Causes)
	for i, c := range r.Causes {
		stored.Causes[i].Story = failureToStore(c.Story)
	}
	data, err := json.MarshalIndent(stored, "", "  ")
	if err != nil {
		return nil, err
	}
	return append(escapeNonGraphic(data), '\n'), nil
}

// runToStore returns a copy of run as report.json holds it: with a bounded number
// of leaks, events and log lines, and without the random choices of its histories.
func runToStore(run result.Run) result.Run {
	run.Leaks = run.Leaks[:min(len(run.Leaks), result.MaxLeaks)]
	run.Failures = slices.Clone(run.Failures)
	for i, failure := range run.Failures {
		run.Failures[i] = failureToStore(failure)
	}
	if run.Params == nil {
		// Scripts can then rely on an object, and need not handle null.
		run.Params = map[string]string{}
	}
	return run
}

func failureToStore(failure result.Failure) result.Failure {
	failure = explain.Trim(failure, maxEvents)
	failure.History.Choices = nil
	failure.History.Logs = failure.History.Logs[:min(len(failure.History.Logs), maxLogs)]
	return failure
}

// escapeNonGraphic writes as \u escapes the invisible characters that encoding/json
// leaves raw in strings, such as DEL, C1 controls and direction overrides, so that
// the file is safe to print on a terminal. It keeps line feeds, which are the
// encoder's layout: those inside strings are already escaped.
func escapeNonGraphic(data []byte) []byte {
	var out bytes.Buffer
	for _, r := range string(data) {
		if r == '\n' || unicode.IsGraphic(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.Bytes()
}
