// Package reports presents results: as text for a terminal, and as a folder of
// JSON, JUnit, HTML, Markdown and saved failures. It also reads reports back,
// merges those of shards, and holds one against a baseline.
//
// Whatever names, params and messages contain, they stay text in every format.
package reports

import (
	"github.com/soaksim/soaksim/internal/judge/explain"
	"github.com/soaksim/soaksim/internal/judge/verdict"
	"github.com/soaksim/soaksim/result"
)

// Name returns a run's scenario, case and swept params, as in "read-lag/no-grace lag=5s".
// No two runs of one target in a report share it.
func Name(run result.Run) string { return verdict.Name(run) }

// Story tells a failure: a headline, the events that matter, and how little it
// takes. With everything set it leaves no event out. It ends with a newline.
func Story(f result.Failure, everything bool) string { return explain.Tell(f, everything) }

// Compare holds r against a baseline, sets r.Baseline, and judges r again.
//
// An unexpected finding that the baseline has too is accepted, unless it has become
// significantly more frequent. A finding expected as "some" or "any" fails if it has.
// Sampling noise makes that so for at most 1 report in 1,000.
func Compare(r, baseline *result.Report) {
	r.Baseline = verdict.Compare(r, baseline)
	verdict.Judge(r)
}
