package describe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/soaksim/soaksim/internal/text/escape"
	"github.com/soaksim/soaksim/internal/text/humanize"
	"github.com/soaksim/soaksim/result"
)

// A Search says what the audit of one target has covered.
type Search struct {
	Run
	// Stages has a line for each stage. Left says what the search left untried, or is "".
	Stages []string
	Left   string
	Kinds  []string
	Rows   []CoverageRow
}

// A CoverageRow says how each kind of object fared under one fault.
type CoverageRow struct {
	Fault string
	Cells []CoverageCell
}

// A CoverageCell is a result.Coverage that is ready to be shown.
type CoverageCell struct {
	// Outcome is Held, Failed or NeverReached.
	Outcome string
	Plays   int
	// Causes has the numbers of the causes.
	Causes []int
}

// The outcomes of a cell.
const (
	Held         = "held"
	Failed       = "failed"
	NeverReached = "never reached"
)

// String returns the outcome, with the numbers of any causes, as in "failed (1, 3)".
func (c CoverageCell) String() string {
	if len(c.Causes) == 0 {
		return c.Outcome
	}
	return c.Outcome + " (" + strings.ReplaceAll(strings.Trim(fmt.Sprint(c.Causes), "[]"), " ", ", ") + ")"
}

// AllHeld reports whether every kind held under the row's fault.
func (r CoverageRow) AllHeld() bool {
	return !slices.ContainsFunc(r.Cells, func(c CoverageCell) bool { return c.Outcome != Held })
}

// Searches returns what each audit of a report has covered.
func Searches(r *result.Report) []Search {
	var searches []Search
	for _, run := range Runs(r) {
		if run.Audit == nil {
			continue
		}
		search := Search{Run: run}
		search.describeStages(r.Shard != nil)
		for _, cell := range run.Audit.Coverage {
			search.addCell(cell, r.Causes)
		}
		searches = append(searches, search)
	}
	return searches
}

// describeStages sets Stages and Left. What a shard has not played may be another's share, so it has left nothing.
func (s *Search) describeStages(isShard bool) {
	var left []string
	for _, stage := range s.Audit.Stages {
		name, played := escape.Line(stage.Name), humanize.Count(stage.Played, "play")
		switch {
		case stage.Played < stage.Possible && !isShard:
			played = humanize.Number(stage.Played) + " of " + humanize.Count(stage.Possible, "play")
			left = append(left, name+" ("+humanize.Number(stage.Possible-stage.Played)+")")
		case stage.Played == 0 && !isShard:
			left = append(left, name+" (all)")
		}
		s.Stages = append(s.Stages, name+": "+played)
	}
	switch {
	case len(left) == 0:
	case s.Audit.Stopped != "":
		s.Left = "Left untried: " + strings.Join(left, ", ") + "."
	default:
		s.Left = "Left untried, for lack of budget or time: " + strings.Join(left, ", ") + ". The likeliest to fail were tried first."
	}
}

// addCell adds a cell to the table. The cells of one fault come together.
func (s *Search) addCell(c result.Coverage, causes []result.Cause) {
	if kind := escape.Line(c.Kind); !slices.Contains(s.Kinds, kind) {
		s.Kinds = append(s.Kinds, kind)
	}
	if fault := escape.Line(c.Fault); len(s.Rows) == 0 || s.Rows[len(s.Rows)-1].Fault != fault {
		s.Rows = append(s.Rows, CoverageRow{Fault: fault})
	}
	cell := CoverageCell{Outcome: Held, Plays: c.Plays}
	for i, cause := range causes {
		if cause.Target == s.Target && slices.Contains(c.Causes, cause.ID) {
			cell.Causes = append(cell.Causes, i+1)
		}
	}
	switch {
	case len(c.Causes) > 0:
		cell.Outcome = Failed
	case c.Plays == 0:
		cell.Outcome = NeverReached
	}
	row := &s.Rows[len(s.Rows)-1]
	row.Cells = append(row.Cells, cell)
}
