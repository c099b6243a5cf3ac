// Package reports presents results: as text for a terminal, and as a folder of
// JSON, JUnit, HTML, Markdown and saved failures. It also reads reports back,
// merges those of shards, and compares one with a baseline.
//
// Names, params and messages are escaped in every format, so whatever they contain
// is shown as text and never acts as markup or as a terminal's control sequence.
package reports

import (
	"github.com/soaksim/soaksim/internal/judge/explain"
	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/result"
)

// Name returns a run's scenario, case and swept params, as in "read-lag/no-grace lag=5s".
// No two runs of one target in a report share it.
func Name(run result.Run) string { return verdict.Name(run) }

// Story describes a failure in text: a headline, the events that led to it, and how few
// objects and faults are needed to show it. If everything is true it lists every event,
// and not only the relevant ones. The text ends with a newline.
func Story(f result.Failure, everything bool) string { return explain.Story(f, everything) }

// Compare compares r with a baseline, sets r.Baseline, and judges r again.
//
// An unexpected finding that the baseline has too is accepted, unless it has become
// significantly more frequent. A finding expected as "some" or "any" also fails if it has
// become significantly more frequent. Sampling noise alone causes such a failure in at
// most 1 report in 1,000.
func Compare(r, baseline *result.Report) {
	r.Baseline = verdict.Compare(r, baseline)
	verdict.Judge(r)
}
