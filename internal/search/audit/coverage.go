package audit

import (
	"slices"

	"github.com/soaksim/soaksim/result"
)

// A coverage is the table of how each kind of object has fared in each circumstance.
type coverage struct {
	// kinds are those of the objects in a play with no fault.
	kinds []string
	// broken holds those that did not get ready in it. No fault is said to have reached them, since none could have made matters worse.
	broken map[string]bool
	cells  []result.Coverage
}

func newCoverage(kinds []result.KindCount, circumstances []circumstance) coverage {
	c := coverage{broken: map[string]bool{}}
	for _, kind := range kinds {
		c.kinds = append(c.kinds, kind.Kind)
		c.broken[kind.Kind] = kind.Ready == 0
	}
	for _, fault := range circumstances {
		for _, kind := range c.kinds {
			c.cells = append(c.cells, result.Coverage{Kind: kind, Fault: string(fault)})
		}
	}
	return c
}

// addPlay counts a play in each cell that it has reached.
func (c *coverage) addPlay(occurrences []occurrence) {
	for i := range c.cells {
		cell := &c.cells[i]
		reaches := func(o occurrence) bool {
			return string(o.circumstance) == cell.Fault && (o.kind == "" || o.kind == cell.Kind)
		}
		if (len(occurrences) == 0 && cell.Fault == string(noFault)) || (slices.ContainsFunc(occurrences, reaches) && !c.broken[cell.Kind]) {
			cell.Plays++
		}
	}
}

// addFailure marks the cells of the circumstances that a symptom has been put down to. A symptom that is of no
// one kind counts for all.
func (c *coverage) addFailure(e explanation, occurrences []occurrence) {
	blamed := slices.Clone(e.circumstances)
	if len(blamed) == 0 {
		blamed = []circumstance{noFault}
	}
	// Where a play had just one thing wrong, that has failed, although it amounts to something less.
	if names := namesOf(occurrences); len(names) == 1 && len(e.circumstances) > 0 {
		blamed = append(blamed, names[0])
	}
	for i := range c.cells {
		cell := &c.cells[i]
		ofItsKind := cell.Kind == e.symptom.kind || !slices.Contains(c.kinds, e.symptom.kind)
		if id := e.cause.report.ID; ofItsKind && slices.Contains(blamed, circumstance(cell.Fault)) && !slices.Contains(cell.Causes, id) {
			cell.Causes = append(cell.Causes, id)
			slices.Sort(cell.Causes)
		}
	}
}
